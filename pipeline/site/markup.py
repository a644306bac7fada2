"""HTML fragments with the same markup as Sphinx's, for the pages that are generated as HTML."""

from collections.abc import Sequence
from html import escape
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin


class Cell(NamedTuple):
    """A table cell."""

    html: str
    is_right_aligned: bool = False
    column_span: int = 1


type Rows = Sequence[Sequence[Cell]]


def render_inline_math(tex: str) -> str:
    return rf'<span class="math notranslate nohighlight">\({escape(tex)}\)</span>'


def render_display_math(tex: str) -> str:
    return rf'<div class="math notranslate nohighlight">\[{escape(tex)}\]</div>'


def _render_math_token(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    return render_inline_math(tokens[index].content)


_MARKDOWN_PARSER = MarkdownIt().use(dollarmath_plugin)
_MARKDOWN_PARSER.add_render_rule("math_inline", _render_math_token)


def render_inline_markdown(markdown: str) -> str:
    """Return the HTML of one line of `markdown`, such as a caption or a value."""
    return _MARKDOWN_PARSER.renderInline(markdown)


def render_table(header_rows: Rows, body_rows: Rows) -> str:
    header = f"<thead>{_render_rows(header_rows, 'th')}</thead>"
    body = f"<tbody>{_render_rows(body_rows, 'td')}</tbody>"
    return f'<div class="table-wrapper"><table class="docutils">{header}{body}</table></div>'


def _render_rows(rows: Rows, cell_tag: str) -> str:
    html = ""
    for row in rows:
        html += "<tr>"
        for cell in row:
            alignment = "text-right" if cell.is_right_aligned else "text-left"
            colspan = f' colspan="{cell.column_span}"' if cell.column_span > 1 else ""
            html += f'<{cell_tag} class="{alignment}"{colspan}><p>{cell.html}</p></{cell_tag}>'
        html += "</tr>"
    return html
