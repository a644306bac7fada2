"""The formatted reference and URL of each source, loaded from paper/references.bib."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from pybtex.database.input.bibtex import Parser
from pybtex.exceptions import PybtexError
from pybtex.richtext import Text

from compendium.project import REFERENCES, BuildError

_VENUE_FIELDS = (
    "howpublished journal booktitle series volume number pages institution school publisher"
)
_ASCII_PUNCTUATION = str.maketrans("“”‘’\N{NO-BREAK SPACE}", "\"\"'' ")


@dataclass(frozen=True)
class Reference:
    """A source. `text` is Markdown, and ends with `url` unless that is empty."""

    text: str
    url: str


def _build_reference(latex_fields: Mapping[str, str]) -> Reference:
    """Format the fields of one BibTeX entry."""
    fields = {
        name.lower(): str(Text.from_latex(latex_fields[name])).translate(_ASCII_PUNCTUATION)
        for name in latex_fields
    }
    if {"volume", "number"} <= fields.keys():
        fields["volume"] += f"({fields.pop('number')})"
    venue = [fields[name] for name in _VENUE_FIELDS.split() if name in fields]
    if fields.get("year", "") not in " ".join(venue):
        venue.append(fields["year"])
    title = f"*{fields['title']}*" if "title" in fields else ""
    parts = [fields.get("author"), title, ", ".join(venue), fields.get("note")]
    text = " ".join(f"{part.rstrip('.')}." for part in parts if part)
    if "url" in latex_fields:
        url = latex_fields["url"]
    elif "doi" in latex_fields:
        url = f"https://doi.org/{latex_fields['doi']}"
    else:
        return Reference(text, "")
    return Reference(f"{text} <{url}>", url)


@cache
def load_references() -> dict[str, Reference]:
    """Return every reference, by BibTeX key."""
    try:
        entries = Parser(person_fields=()).parse_string(REFERENCES.read_text("utf-8-sig")).entries
        return {cite: _build_reference(entry.fields) for cite, entry in entries.items()}
    except PybtexError as error:
        raise BuildError(f"paper/references.bib: {error}") from None


def find(cite: str) -> Reference:
    """Return the reference with the key `cite`, or an empty one. The audit reports unknown keys."""
    return load_references().get(cite, Reference("", ""))
