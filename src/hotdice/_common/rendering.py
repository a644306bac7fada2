"""Rendering of paragraphs and tables, as text for a terminal and as HTML for Jupyter."""

import re
import unicodedata
from collections.abc import Sequence
from textwrap import TextWrapper
from typing import Literal, NamedTuple
lazy from html import escape

lazy from rich.box import SIMPLE_HEAD
lazy from rich.cells import cell_len
lazy from rich.console import Console
lazy from rich.table import Table

_COLUMN_GAP = 2  # spaces
_DEFAULT_WIDTH = 80  # characters
_WRAPPED_HEADING_WIDTH = 7  # characters
# Unicode general categories: control, format, surrogate, line separator, paragraph separator.
_CONTROL_CATEGORIES = ("Cc", "Cf", "Cs", "Zl", "Zp")


class TextTable(NamedTuple):
    """A table of strings.

    `align` has one character for each column: `<` for left, `>` for right. `bold_rows` holds row
    indices. With `wrap_header`, a long heading wraps instead of widening its column.
    """

    header: Sequence[str]
    align: str
    rows: Sequence[Sequence[str]]
    bold_rows: Sequence[int] = ()
    wrap_header: bool = False

    def wrap_headings(self) -> list[list[str]]:
        """Return the lines of each column's heading."""
        wrapper = _make_wrapper(_WRAPPED_HEADING_WIDTH)
        return [wrapper.wrap(heading) if self.wrap_header else [heading] for heading in self.header]


type Blocks = list[str | TextTable]  # a string is a paragraph


def _make_wrapper(width: int) -> TextWrapper:
    return TextWrapper(width, break_long_words=False, break_on_hyphens=False)


def escape_control_characters(text: str) -> str:
    r"""Escape each control character, so that `text` cannot carry terminal or bidi commands.

    The surrogate escapes of a file name that is not UTF-8 are decoded as Latin-1.

    >>> print(escape_control_characters("caf\udce9 \x1b[2J"))
    café \x1b[2J
    """

    def escape_character(match: re.Match[str]) -> str:
        character = match[0]
        if "\udc80" <= character <= "\udcff":  # a surrogate escape: read its byte as Latin-1
            character = chr(ord(character) - 0xDC00)
        is_control = unicodedata.category(character) in _CONTROL_CATEGORIES
        return ascii(character)[1:-1] if is_control else character

    # Some scripts need the zero-width non-joiner and joiner, so those two pass unchanged.
    return re.sub("[^ -~\u200c\u200d]", escape_character, text)


def _sanitize_blocks(blocks: Blocks) -> Blocks:
    """Return the non-empty `blocks`, with control characters escaped."""

    def sanitize_block(block: str | TextTable) -> str | TextTable:
        if isinstance(block, str):
            return "\n".join(map(escape_control_characters, block.split("\n")))
        header, *rows = (
            list(map(escape_control_characters, row)) for row in (block.header, *block.rows)
        )
        return block._replace(header=header, rows=rows)

    return [sanitize_block(block) for block in blocks if block]


def _get_alignment_name(symbol: str) -> Literal["left", "right"]:
    return "left" if symbol == "<" else "right"


def render_text(blocks: Blocks, width: int | None = _DEFAULT_WIDTH, styled: bool = False) -> str:
    """Render `blocks` for a terminal. If `width` is None, use the width of the terminal."""
    console = Console(
        width=width,
        color_system="auto" if styled else None,
        force_jupyter=False,
        markup=False,
        emoji=False,
        highlight=False,
    )
    max_width = console.width if console.width > 0 else _DEFAULT_WIDTH
    return "\n\n".join(
        "\n".join(map(_make_wrapper(max_width).fill, block.split("\n")))
        if isinstance(block, str)
        else _render_text_table(block, console, max_width)
        for block in _sanitize_blocks(blocks)
    )


def _render_text_table(table: TextTable, console: Console, max_width: int) -> str:
    widths = _compute_column_widths(table, max_width)
    rich_table = Table(box=SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0))
    for heading, symbol, width in zip(table.header, table.align, widths):
        justify = _get_alignment_name(symbol)
        rich_table.add_column(heading, justify=justify, width=width, overflow="fold")
    for index, row in enumerate(table.rows):
        rich_table.add_row(*row, style="bold" if index in table.bold_rows else None)
    console.size = (_compute_table_width(widths), 25)  # so that rich shrinks no column itself
    with console.capture() as capture:
        console.print(rich_table)
    return "\n".join(line.rstrip() for line in capture.get().splitlines())


def _compute_table_width(column_widths: list[int]) -> int:
    return sum(column_widths) + _COLUMN_GAP * (len(column_widths) - 1) + 1


def _compute_column_widths(table: TextTable, max_width: int) -> list[int]:
    """Shrink the widest columns until the table fits `max_width`, without splitting a word."""
    columns = [(*heading, *cells) for heading, *cells in zip(table.wrap_headings(), *table.rows)]
    widths = [max(map(cell_len, column)) for column in columns]
    min_widths = [max(map(cell_len, " ".join(column).split()), default=0) for column in columns]
    for _ in range(_compute_table_width(widths) - max_width):
        shrinkable = [index for index, width in enumerate(widths) if width > min_widths[index]]
        if not shrinkable:
            break
        widths[max(shrinkable, key=widths.__getitem__)] -= 1
    return widths


def render_html(blocks: Blocks) -> str:
    """Render `blocks` as HTML for Jupyter."""
    return "\n".join(
        f"<p>{escape(block)}</p>".replace("\n", "<br>")
        if isinstance(block, str)
        else _render_html_table(block)
        for block in _sanitize_blocks(blocks)
    )


def _render_html_table(table: TextTable) -> str:
    def render_row(cells: Sequence[str], tag: str, is_bold: bool) -> str:
        weight = ";font-weight:bold" if is_bold else ""
        elements = (
            f'<{tag} style="text-align:{_get_alignment_name(symbol)}{weight}">'
            f"{escape(cell)}</{tag}>"
            for cell, symbol in zip(cells, table.align)
        )
        return f"<tr>{''.join(elements)}</tr>"

    head = render_row(table.header, "th", is_bold=True)
    body = "".join(
        render_row(cells, "td", index in table.bold_rows) for index, cells in enumerate(table.rows)
    )
    return f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"
