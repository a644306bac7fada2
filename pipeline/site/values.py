"""The HTML of a recorded value: its link, its pop-up card, and the note at the link's target.

theme/static/values.js shows the card `about-ANCHOR` for a link to the anchor `ANCHOR`.
"""

from collections.abc import Iterable
from html import escape

from bs4 import BeautifulSoup, Tag

from compendium import results
from compendium.project import BuildError
from compendium.results import Record
from pipeline.paper import keys
from pipeline.site.links import get_result_url
from pipeline.site.markup import render_inline_markdown


class ValueCatalog:
    """The records and descriptions of all recorded values, by key."""

    def __init__(self) -> None:
        self._records = results.collect_records("values")
        self._index = {entry.name: entry for entry in keys.build_index() if entry.kind == "value"}

    def get_record(self, key: str) -> Record:
        """Return the record of `key`. Raise BuildError if there is none."""
        if key not in self._records:
            raise BuildError(f"no notebook records the value {key}")
        return self._records[key]

    def render_link(self, key: str) -> str:
        """Return the value's text, linked to the cell that records it."""
        record = self.get_record(key)
        text = render_inline_markdown(record["text"])
        return f'<a class="number" href="{get_result_url("value", key, record)}">{text}</a>'

    def render_cards(self, value_keys: Iterable[str]) -> str:
        """Return one hidden card for each distinct key in `value_keys`."""
        return "".join(
            _render_card("value", key, self.get_record(key), self._describe_value(key))
            for key in dict.fromkeys(value_keys)
        )

    def add_cell_notes(self, soup: BeautifulSoup) -> None:
        """Replace each value's anchor with a note under its cell, visible when it is the `:target`.

        A cell can record a value without printing it, so a bare anchor would show only code.
        """
        keys_by_anchor = {results.anchor("value", key): key for key in self._records}
        for cell in soup.select("div.cell"):
            for anchor in cell.select("a[id^=value-]"):
                key = keys_by_anchor[str(anchor["id"])]
                lines = [
                    f"<mark>{render_inline_markdown(self._records[key]['text'])}</mark>",
                    *self._describe_value(key),
                    "<small>The cell above gives it.</small>",
                ]
                note = f'<div class="value" id="{anchor["id"]}">{_join_lines(lines)}</div>'
                _remove_anchor(anchor, cell)
                cell.append(BeautifulSoup(note, "html.parser"))

    def _describe_value(self, key: str) -> list[str]:
        """Return two lines of HTML: the value's description, then its accuracy and key."""
        entry = self._index[key]
        details = f"<small>{escape(entry.accuracy.capitalize())} · <code>{key}</code></small>"
        return [render_inline_markdown(entry.about), details]


def render_table_card(name: str, record: Record) -> str:
    """Return the card that all cells of the table `name` share, since a cell has no key."""
    lines = [
        render_inline_markdown(record["title"]),
        f"<small>{render_inline_markdown(record['caption'])}</small>",
        f"<small>Table <code>{escape(name)}</code></small>",
    ]
    return _render_card("table", name, record, lines)


def _render_card(kind: str, key: str, record: Record, lines: list[str]) -> str:
    link_text = f"See it derived in notebook {record['notebook'][:2]}"
    link = f'<a href="{get_result_url(kind, key, record)}">{link_text}</a>'
    content = _join_lines([*lines, link])
    return f'<div class="card" id="about-{results.anchor(kind, key)}" hidden>{content}</div>'


def _join_lines(lines: list[str]) -> str:
    return "".join(f"<span>{line}</span>" for line in lines if line)


def _remove_anchor(anchor: Tag, cell: Tag) -> None:
    """Remove `anchor`, and each ancestor below `cell` that is then empty."""
    ancestors = list(anchor.parents)
    anchor.extract()
    for ancestor in ancestors:
        if ancestor is cell or ancestor.get_text().strip() or ancestor.find(["a", "img"]):
            break
        ancestor.extract()
