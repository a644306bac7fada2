"""The index of keys: every recorded value, table and figure, with its description."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

lazy import jupytext

from compendium import results
from compendium.project import NOTEBOOKS, PAPER, BuildError, list_notebooks
from compendium.results import Record
from pipeline.paper import macros

KINDS = ("value", "table", "figure")
HEADLINES_FILE = PAPER / "headlines.toml"


class Key(NamedTuple):
    """A row of the index. The field names are the columns of hotdice-keys.csv."""

    kind: str  # one of `KINDS`
    name: str
    notebook: str
    about: str  # a value's description, or the title of a table or figure
    text: str  # a value's formatted text; otherwise empty
    accuracy: str  # a value's kind of number, such as "exact"; otherwise empty


def _iterate_sentences(notebook: str) -> Iterator[str]:
    """Yield the sentences of a notebook's prose, without tables, headings and display math."""
    for cell in jupytext.read(NOTEBOOKS / f"{notebook}.py").cells:
        if cell.cell_type != "markdown":
            continue
        prose = re.sub(r"(?s)\$\$.*?\$\$", "\n\n", cell.source)
        for paragraph in re.split(r"\n\n|(?:^|\n)(?:-|\d+\.) ", prose):  # a list item counts as one
            if not paragraph.lstrip().startswith(("|", "#", "<", "```")):
                plain_text = macros.strip_links(" ".join(paragraph.replace("**", "").split()))
                yield from re.split(r"(?<=[.?!]) (?=[A-Z])", plain_text)


def _find_quoting_sentences() -> dict[str, str]:
    """Return, by key, the first sentence in any notebook that has the key as a placeholder."""
    sentences: dict[str, str] = {}
    for notebook in list_notebooks():
        for sentence in _iterate_sentences(notebook):
            for key in results.PLACEHOLDER.findall(sentence):
                sentences.setdefault(key, sentence)
    return sentences


def describe_values() -> dict[str, Record]:
    """Return the `text`, `kind`, `what` and `notebook` of every value, by key.

    `what` defaults to the first sentence that quotes the value, or else names its notebook.
    """
    records, sentences = results.collect_records("values"), _find_quoting_sentences()
    descriptions = {}
    for key, record in records.items():
        is_exercise = results.is_exercise_key(key)
        role = "An answer to an exercise" if is_exercise else "A step of the working"
        template = sentences.get(key, f"{role} in notebook {record['notebook']}")
        descriptions[key] = {
            "text": record["text"],
            "kind": record.get("kind", "published"),
            "what": record.get("what") or results.fill_placeholders(template, records),
            "notebook": record["notebook"],
        }
    return descriptions


def read_headlines() -> dict[str, list[str]]:
    """Return the keys of the headline values, by heading."""
    try:
        return tomllib.loads(HEADLINES_FILE.read_text("utf-8-sig"))
    except ValueError as error:
        raise BuildError(f"paper/{HEADLINES_FILE.name}: {error}") from None


def find_undescribed_keys(quoted_keys: Iterable[str]) -> Iterator[str]:
    """Yield an error for each headline key, and each of `quoted_keys`, that has no description.

    A headline key needs an explicit `what`. For any other, a sentence that quotes it suffices.
    """
    records, sentences = results.collect_records("values"), _find_quoting_sentences()
    headline_keys = [key for group in read_headlines().values() for key in group]
    for key in dict.fromkeys([*headline_keys, *quoted_keys]):
        if key not in records:
            if key in headline_keys:
                yield f"paper/{HEADLINES_FILE.name} lists {key}, which no notebook records"
        elif not records[key].get("what") and (key in headline_keys or key not in sentences):
            yield f"notebooks/{records[key]['notebook']}.py: say what {key} is, with what="


def build_index() -> list[Key]:
    """Return a row for every value, then for every table, then for every figure."""
    value_rows = [
        Key("value", name, value["notebook"], value["what"], value["text"], value["kind"])
        for name, value in describe_values().items()
    ]
    table_and_figure_rows = [
        Key(kind, name, record["notebook"], record.get("title", ""), "", "")
        for kind in ("table", "figure")
        for name, record in results.collect_records(f"{kind}s").items()
    ]
    return value_rows + table_and_figure_rows
