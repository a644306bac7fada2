"""Printable pages, as PDF or PNG: a strategy card, and Farkle's banking chart.

Both layouts draw on a `_Page`. A card is flowed text in points; a chart has fixed positions in
inches.
"""

import io
import textwrap
from collections.abc import Mapping, Sequence
from functools import cache

lazy from matplotlib.figure import Figure
lazy from matplotlib.font_manager import FontProperties, findfont, get_font
lazy from matplotlib.patches import FancyBboxPatch, Rectangle
lazy from matplotlib.textpath import text_to_path

from hotdice._common import files
from hotdice._common.errors import InputError
from hotdice._common.files import FilePath
from hotdice._common.rendering import Blocks, TextTable, escape_control_characters

PAGE_FORMATS = ("pdf", "png")


def _make_font(size: float, bold: bool) -> FontProperties:
    return FontProperties(family="DejaVu Sans", size=size, weight="bold" if bold else "normal")


def _sanitize_text(text: str) -> str:
    """Return `text` with control characters escaped, and "?" for each glyph that the font lacks."""
    glyphs = get_font(findfont(_make_font(_FONT_SIZE, bold=True))).get_charmap()
    lines = map(escape_control_characters, text.split("\n"))
    return "\n".join(
        "".join(character if ord(character) in glyphs else "?" for character in line)
        for line in lines
    )


class _Page:
    """A blank page. The origin is the top left corner, and y increases downwards."""

    def __init__(self, width: float, height: float, units_per_inch: float) -> None:
        self.figure = Figure(figsize=(width / units_per_inch, height / units_per_inch))
        self.axes = self.figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
        self.axes.set_axis_off()

    def draw_text(
        self,
        x: float,
        y: float,
        text: str,
        size: float,
        *,
        bold: bool = False,
        ha: str = "left",
        va: str = "center",
    ) -> None:
        """Draw `text` at a font `size` in points. `ha` and `va` are matplotlib's alignments."""
        font, text = _make_font(size, bold), _sanitize_text(text)
        self.axes.text(x, y, text, font=font, ha=ha, va=va, linespacing=1.3, parse_math=False)

    def draw_stripe(self, x: float, y: float, width: float, height: float, color: str) -> None:
        """Draw the background of a table row."""
        self.axes.add_patch(Rectangle((x, y), width, height, facecolor=color))

    def save(self, file: FilePath, file_format: str, replace: bool) -> None:
        """Write the page. The file has no timestamp, so equal pages give equal bytes."""
        metadata = {"CreationDate": None} if file_format == "pdf" else {}
        buffer = io.BytesIO()
        self.figure.savefig(buffer, format=file_format, dpi=200, metadata=metadata)
        files.save_file(file, buffer.getvalue(), replace)


# A strategy card, on A4 paper. Lengths are in points.

_CARD_WIDTH, _CARD_HEIGHT, _CARD_MARGIN = 595.28, 841.89, 42.0
_TEXT_WIDTH = _CARD_WIDTH - 2 * _CARD_MARGIN
_FONT_SIZE, _LINE_HEIGHT, _DESCENT = 10, 12.0, 3.0
_BLOCK_GAP, _COLUMN_GAP = 7.0, 10.0


def save_card_page(
    file: FilePath, title: str, blocks: Blocks, file_format: str, replace: bool
) -> None:
    """Write `blocks` under `title`. Raise InputError if they overflow one page."""
    page = _CardPage()
    page.add_paragraph(title, bold=True)
    for block in filter(None, blocks):
        if isinstance(block, str):
            page.add_paragraph(block)
        else:
            page.add_table(block)
        page.cursor_y += _BLOCK_GAP
    page.save(file, file_format, replace)


class _CardPage(_Page):
    """A page that is filled from the top. The next block starts at `cursor_y`."""

    def __init__(self) -> None:
        super().__init__(_CARD_WIDTH, _CARD_HEIGHT, units_per_inch=72)
        self.cursor_y = _CARD_MARGIN

    def add_paragraph(self, text: str, bold: bool = False) -> None:
        lines = _wrap_text(text, _TEXT_WIDTH, bold)
        self.cursor_y = self._draw_lines(_CARD_MARGIN, self.cursor_y, lines, bold, "left")

    def add_table(self, table: TextTable) -> None:
        widths = _compute_column_widths(table)
        for row_index, cells in enumerate([table.header, *table.rows]):
            x, top, bold = _CARD_MARGIN, self.cursor_y, row_index == 0
            for cell, width, alignment in zip(cells, widths, table.align):
                left = x + _COLUMN_GAP / 2
                anchor_x, ha = (left, "left") if alignment == "<" else (left + width, "right")
                bottom = self._draw_lines(anchor_x, top, _wrap_text(cell, width, bold), bold, ha)
                self.cursor_y = max(self.cursor_y, bottom)
                x += width + _COLUMN_GAP
            if row_index % 2 == 0:
                self.draw_stripe(_CARD_MARGIN, top, x - _CARD_MARGIN, self.cursor_y - top, "0.92")

    def _draw_lines(self, x: float, y: float, lines: list[str], bold: bool, ha: str) -> float:
        """Draw `lines` downwards from `y`, and return the y of their bottom edge."""
        for line in lines:
            y += _LINE_HEIGHT
            if y > _CARD_HEIGHT - _CARD_MARGIN:
                raise InputError("this card does not fit one A4 page at 10 pt; save it as .toml")
            self.draw_text(x, y - _DESCENT, line, _FONT_SIZE, bold=bold, ha=ha, va="baseline")
        return y


@cache
def _measure_width(text: str, bold: bool = False) -> float:
    font = _make_font(_FONT_SIZE, bold)
    return text_to_path.get_text_width_height_descent(text, font, False)[0] if text else 0


def _wrap_text(text: str, max_width: float, bold: bool) -> list[str]:
    """Break `text` greedily into lines of at most `max_width`. A word is never split."""
    lines: list[str] = []
    for paragraph in _sanitize_text(text).split("\n"):
        lines.append("")
        for word in paragraph.split():
            if lines[-1] and _measure_width(f"{lines[-1]} {word}", bold) > max_width + 1e-6:
                lines.append("")
            lines[-1] = f"{lines[-1]} {word}".strip()
    return lines


def _compute_column_widths(table: TextTable) -> list[float]:
    """Return the width of each column. The widest shrinks until the table fits the page."""
    widths = []
    for column, header_lines in enumerate(table.wrap_headings()):
        header_widths = [_measure_width(line, bold=True) for line in header_lines]
        widths.append(max(header_widths + [_measure_width(row[column]) for row in table.rows]))
    while sum(widths) + _COLUMN_GAP * len(widths) > _TEXT_WIDTH and max(widths) > _COLUMN_GAP:
        widths[widths.index(max(widths))] -= 1
    return widths


# The banking chart, on a page that fits both A4 and Letter paper. Lengths are in inches.

_CHART_WIDTH, _CHART_HEIGHT, _CHART_MARGIN = 8.27, 11.0, 0.8
_ROW_HEIGHT, _DIE_SIZE = 0.72, 0.3
_COLUMN_XS = (3.7, 5.7)  # the left edges of the one or two columns of advice


def get_chart_format(file: FilePath) -> str:
    """Return the format that the suffix of `file` selects, one of `PAGE_FORMATS`."""
    return files.validate_suffix(file, "a chart", *PAGE_FORMATS)


def save_chart_page(
    file: FilePath,
    heading: str,
    chart: TextTable,
    legend: str,
    scoring: Mapping[str, str],
    replace: bool,
) -> None:
    """Write `chart`, which has a row for each number of dice, above the `scoring` rules."""
    file_format = get_chart_format(file)
    page = _Page(_CHART_WIDTH, _CHART_HEIGHT, units_per_inch=1)
    page.draw_text(_CHART_MARGIN, 0.9, "When to bank", 28, bold=True)
    wrapped_heading = "\n".join(textwrap.fill(line, 90) for line in heading.split("\n"))
    page.draw_text(_CHART_MARGIN, 1.25, wrapped_heading, 10, va="top")

    dice_title, *column_titles = chart.header
    page.draw_text(_CHART_MARGIN + 0.1, 2.3, dice_title, 12, bold=True)
    for x, title in zip(_COLUMN_XS, column_titles):
        page.draw_text(x, 2.3, title, 12 if len(column_titles) == 1 else 11, bold=True)
    for row_index, (dice_count, *cells) in enumerate(chart.rows):
        _draw_chart_row(page, row_index, int(dice_count), cells)
    page.draw_text(_CHART_MARGIN, 7.0, textwrap.fill(legend, 100), 9, va="top")

    page.draw_text(_CHART_MARGIN, 7.65, "For these rules", 12, bold=True)
    for index, (rule, value) in enumerate(scoring.items()):
        column, row = divmod(index, (len(scoring) + 1) // 2)
        x, y = _CHART_MARGIN + 4.2 * column, 8.0 + row * 0.25
        page.draw_text(x, y, rule, 10)
        page.draw_text(x + 1.4, y, value, 10, bold=True)
    page.save(file, file_format, replace)


def _draw_chart_row(page: _Page, row_index: int, dice_count: int, cells: Sequence[str]) -> None:
    y = 2.5 + (row_index + 0.5) * _ROW_HEIGHT
    if row_index % 2 == 0:
        width = _CHART_WIDTH - 2 * _CHART_MARGIN
        page.draw_stripe(_CHART_MARGIN, y - _ROW_HEIGHT / 2, width, _ROW_HEIGHT, "0.93")
    page.draw_text(_CHART_MARGIN + 0.1, y, str(dice_count), 22, bold=True)
    for die_index in range(dice_count):
        corner = (_CHART_MARGIN + 0.5 + die_index * (_DIE_SIZE + 0.06), y - _DIE_SIZE / 2)
        style = "round,pad=0,rounding_size=0.06"
        page.axes.add_patch(FancyBboxPatch(corner, _DIE_SIZE, _DIE_SIZE, style, facecolor="w"))
    for x, text in zip(_COLUMN_XS, cells):
        page.draw_text(x, y, *_fit_chart_cell(text, column_count=len(cells)))


def _fit_chart_cell(text: str, column_count: int) -> tuple[str, int]:
    """Return `text` wrapped to its column, and the largest font size at which it fits."""
    # `line_length` and `total_length` count the characters of all columns together.
    size, line_length = (20, 22) if column_count == 1 else (14, 30)
    total_length = len(text) * column_count
    if total_length >= 100:
        size, line_length = 7, 68
    elif total_length > line_length:
        size, line_length = 12, 40
    text = textwrap.shorten(text, 320 // column_count, placeholder=" (more on screen)")
    return textwrap.fill(text, line_length // column_count), size
