"""Resolve a document's references to recorded values, tables, figures and bibliography entries."""

import re

from compendium import references, results
from compendium.project import BuildError, list_notebooks
from compendium.results import Record
from pipeline.site import figures, markup
from pipeline.site.links import get_result_url
from pipeline.site.values import ValueCatalog, render_table_card


class ResultResolver:
    """Renders each referenced result, and tracks it for the document's cards and bibliography."""

    def __init__(self, catalog: ValueCatalog) -> None:
        self._catalog = catalog
        self._records_by_kind = {
            kind: results.collect_records(f"{kind}s") for kind in ("table", "figure", "claim")
        }
        self._value_keys: list[str] = []
        self._table_names: list[str] = []
        self._citation_keys: list[str] = []
        self._pending_notebooks: set[str] = set()  # the sources of the values since the last \src

    def render_value(self, key: str) -> str:
        """Return the value `key` as an HTML link."""
        self._register_value(key)
        return self._catalog.render_link(key)

    def render_math_value(self, key: str) -> str:
        """Return the value `key` as a link in math-mode TeX."""
        record = self._register_value(key)
        url = get_result_url("value", key, record)
        return rf"\href{{{url}}}{{{_convert_to_math_mode(record['text'])}}}"

    def render_notebook_link(self, name: str) -> str:
        if name not in list_notebooks():
            raise BuildError(f"there is no notebook {name}")
        return _format_notebook_link(name)

    def flush_source_notebooks(self) -> str:
        """Return links to the notebooks of the values rendered since the previous call."""
        links = [_format_notebook_link(name) for name in sorted(self._pending_notebooks)]
        self._pending_notebooks.clear()
        noun = "Notebooks" if len(links) > 1 else "Notebook"
        return f' <small class="source">({noun} {", ".join(links)})</small>'

    def render_result_link(self, kind: str, name: str, label_html: str = "") -> str:
        """Return a link to the result `name`. The default label is its notebook's number."""
        record = self._get_record(kind, name)
        label = label_html or record["notebook"][:2]
        return f'<a href="{get_result_url(kind, name, record)}">{label}</a>'

    def render_float_body(self, kind: str, name: str) -> str:
        """Return the table or figure `name`, without its caption."""
        record = self._get_record(kind, name)
        if kind == "figure":
            image = figures.render_image(name, record, "figures")
            return f'<a href="figures/{name}.png">{image}</a>'
        self._table_names.append(name)
        return f'<div data-about="{results.anchor(kind, name)}">{_render_table(record)}</div>'

    def render_caption(self, kind: str, name: str) -> str:
        record = self._get_record(kind, name)
        title = record["title"] if record["title"].endswith((".", "?")) else f"{record['title']}."
        return markup.render_inline_markdown(f"{title} {record['caption']}")

    def render_citation(self, keys: list[str], note: str) -> str:
        """Return "[1, 2, note]". References are numbered by first citation, as in unsrtnat."""
        for key in keys:
            if key not in references.load_references():
                raise BuildError(f"paper/references.bib has no entry {key}")
            if key not in self._citation_keys:
                self._citation_keys.append(key)
        links = [
            f'<a href="#{results.anchor("source", key)}">{self._citation_keys.index(key) + 1}</a>'
            for key in sorted(keys, key=self._citation_keys.index)
        ]
        return f"[{', '.join([*links, note] if note else links)}]"

    def render_bibliography(self) -> str:
        """Return the numbered list of the references cited so far."""
        items = [
            f'<li><p id="{results.anchor("source", key)}">'
            f"{markup.render_inline_markdown(references.find(key).text)}</p></li>"
            for key in self._citation_keys
        ]
        return f'<ol class="references">{"".join(items)}</ol>'

    def render_cards(self) -> str:
        """Return the pop-up cards of the values and tables rendered so far."""
        table_cards = [
            render_table_card(name, self._get_record("table", name)) for name in self._table_names
        ]
        return self._catalog.render_cards(self._value_keys) + "".join(table_cards)

    def _get_record(self, kind: str, name: str) -> Record:
        if name not in self._records_by_kind.get(kind, {}):
            raise BuildError(f"no notebook records the {kind} {name}")
        return self._records_by_kind[kind][name]

    def _register_value(self, key: str) -> Record:
        record = self._catalog.get_record(key)
        self._value_keys.append(key)
        self._pending_notebooks.add(record["notebook"])
        return record


def _convert_to_math_mode(text: str) -> str:
    r"""Return a value's `text` as math-mode TeX: `2 $\pm$ 1%` becomes `\text{2 }\pm\text{ 1}\%`."""
    tex = ""
    for token in filter(None, re.split(r"(\$.*?\$|%)", text)):
        if token.startswith("$"):
            tex += token.strip("$")
        elif token == "%":
            tex += r"\%"
        else:
            tex += rf"\text{{{token.replace('-', '−')}}}"
    return tex


def _format_notebook_link(name: str) -> str:
    return f'<a href="notebooks/{name}.html">{name[:2]}</a>'


def _render_table(record: Record) -> str:
    """Return a recorded table as HTML, with its numeric columns right-aligned."""
    numeric_flags = [results.is_numeric(column) for column in zip(*record["rows"])]

    def build_cells(row: list[str]) -> list[markup.Cell]:
        return [
            markup.Cell(markup.render_inline_markdown(text), is_right_aligned=is_numeric)
            for text, is_numeric in zip(row, numeric_flags)
        ]

    body_rows = [build_cells(row) for row in record["rows"]]
    return markup.render_table([build_cells(record["header"])], body_rows)
