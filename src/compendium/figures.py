"""The matplotlib style of every figure, legible in greyscale, and rendering to each format."""

import csv
import io
import logging
import re
from collections.abc import Iterable, Mapping
from typing import Any

import matplotlib
import numpy as np
from cycler import cycler
from matplotlib.figure import Figure
from matplotlib.text import Text

from compendium.project import BuildError

# The width and the minimum font size of a saved figure.
WIDTH_INCHES = 6.3
CAPTION_POINTS = 9
# A 16:9 slide has the same width, as in beamer. Scaled to fill a 13.3-inch screen, its font size is
# 25 points. A taller figure keeps its height.
_SLIDE_INCHES, _SLIDE_POINTS = WIDTH_INCHES * 9 / 16, 12
# The paper's text width and font size, as set in paper/preamble.tex.
_PAPER_INCHES, _PAPER_POINTS = 5.8, 10
# matplotlib bundles Computer Modern, so TeX is not needed. STIX is the fallback for other glyphs.
_ROMAN_FONTS, _BOLD_FONTS = (["cmr10", "STIXGeneral"], ["cmb10", "STIXGeneral"])
_MISSING_GLYPH = re.compile(r'[<>|_"{}\\]')  # cmr10 maps these to other glyphs

_FOOTER_POINTS = 7
_SVG_COORDINATES = re.compile(r' (?:d|x|y)="[^"]*"')
_SVG_ID = re.compile(r'(?:(?<=id=")|(?<=href="#)|(?<=url\(#))\w+[0-9a-f]{10}\b')
_DECIMAL = re.compile(r"-?\d+\.\d+")

# fontTools warns about the timestamps of the Computer Modern files whenever it embeds them.
logging.getLogger("fontTools").setLevel(logging.ERROR)

# The Okabe-Ito palette, for colour-blind readers. Each line also has its own dash pattern.
BLUE, RED, BLACK, GREEN, ORANGE, PINK = COLOURS = (
    "#0072B2", "#D55E00", "#000000", "#009E73", "#E69F00", "#CC79A7",
)  # fmt: skip
GREY, PALE = "#666666", "#D9D9D9"
DASHES = ("-", "--", ":", "-.", (0, (7, 1.5)), (0, (3, 1, 1, 1, 1, 1)))

_STYLE: Any = {
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=COLOURS) + cycler(linestyle=DASHES),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": CAPTION_POINTS + 1,
    "font.size": CAPTION_POINTS,
    "grid.color": PALE,
    "grid.linewidth": 0.5,
    "image.cmap": "cividis",
    "legend.frameon": False,
    "legend.handlelength": 2.6,
    "lines.linewidth": 1.8,
    "lines.markersize": 5,
    "pdf.fonttype": 42,
    "savefig.dpi": 200,
    "svg.hashsalt": "hotdice",
}


def _apply_style() -> None:
    """Replace the settings of the local matplotlibrc, but keep those that the notebook changed.

    This runs once, at import, so the notebook's later settings also apply.
    """
    current: Any = matplotlib.rcParams
    initial: Any = matplotlib.rcParamsOrig
    overrides = {
        key: current[key] for key in current if key != "backend" and current[key] != initial[key]
    }
    matplotlib.rcdefaults()
    current.update(_STYLE | overrides)


_apply_style()


def axes(
    rows: int = 1, columns: int = 1, height: float = 3.0, **options: Any
) -> tuple[Figure, Any]:
    """Return a figure of the standard width and its axes. `options` go to `Figure.subplots`."""
    figure = Figure(figsize=(WIDTH_INCHES, height), layout="constrained")
    return figure, figure.subplots(rows, columns, **options)


def render_files(
    figure: Figure, footer: str, data: Mapping[str, Iterable[Any]]
) -> dict[str, bytes]:
    """Add `footer`, validate the figure, and return its PDF, PNG and CSV of `data`, by suffix."""
    figure.supxlabel(
        footer, x=0.995, ha="right", color=GREY, fontsize=CAPTION_POINTS, parse_math=False
    )
    if figure.get_figwidth() != WIDTH_INCHES:
        raise BuildError(f"a figure must be {WIDTH_INCHES} inches wide; create it with `axes`")
    for text in figure.findobj(Text):
        if text.get_text() and float(text.get_fontsize()) < CAPTION_POINTS:
            raise BuildError(f"{text.get_text()!r} is smaller than {CAPTION_POINTS} points")
    png = io.BytesIO()
    figure.savefig(png, format="png", metadata={"Software": None})
    return {"pdf": _render_pdf(figure), "png": png.getvalue(), "csv": _render_csv(data)}


def render_svg(figure: Figure) -> bytes:
    """Render as SVG after `render_files`. Glyphs become paths, so the file needs no font."""
    layout_engine, buffer = figure.get_layout_engine(), io.StringIO()
    figure.set_layout_engine("none")  # the layout is already computed, and is the slowest step
    figure.savefig(buffer, format="svg", metadata={"Creator": None, "Date": None})
    figure.set_layout_engine(layout_engine)
    # Rounding the coordinates to 0.01 point halves the file size.
    svg = _SVG_COORDINATES.sub(
        lambda attribute: _DECIMAL.sub(_round_coordinate, attribute[0]), buffer.getvalue()
    )
    # matplotlib's ids are hashes of floats whose last bits depend on the CPU, so renumber them.
    id_numbers: dict[str, int] = {}
    svg = _SVG_ID.sub(lambda match: f"id{id_numbers.setdefault(match[0], len(id_numbers))}", svg)
    return svg.encode()


def _round_coordinate(decimal: re.Match[str]) -> str:
    return f"{round(float(decimal[0]), 2) + 0:g}"  # adding 0 turns -0.0 into 0.0


def render_slide_pdf(figure: Figure) -> bytes:
    """Render for a slide after `render_files`: large fonts, and 16:9 unless `figure` is taller."""
    footer = figure.supxlabel(figure.get_supxlabel(), x=0.995, ha="right", fontsize=_FOOTER_POINTS)
    font_scale = _SLIDE_POINTS / CAPTION_POINTS
    sizes = {text: float(text.get_fontsize()) for text in figure.findobj(Text)}
    for text, size in sizes.items():
        if text is not footer:
            text.set_fontsize(size * font_scale)
    figure.set_figheight(max(_SLIDE_INCHES, figure.get_figheight()))
    return _render_pdf(figure, bbox_inches="tight")  # a legend or a label may overflow the page


def render_paper_pdf(figure: Figure, height: float) -> bytes:
    """Render for the paper after `render_files`: its width and font, and no footer."""
    figure.supxlabel("").set_in_layout(False)
    figure.set_size_inches(_PAPER_INCHES, height)
    for text in figure.findobj(Text):
        if _MISSING_GLYPH.search(re.sub(r"\$.*?\$", "", text.get_text())):
            raise BuildError(f"for the paper, put the symbols of {text.get_text()!r} between $ $")
        family = _BOLD_FONTS if text.get_fontweight() == "bold" else _ROMAN_FONTS
        text.set(family=family, weight="normal", size=_PAPER_POINTS, math_fontfamily="cm")
    for ax in figure.axes:  # for any ticks that the new size adds
        ax.tick_params(labelsize=_PAPER_POINTS, labelfontfamily=_ROMAN_FONTS)
    return _render_pdf(figure)


def _render_pdf(figure: Figure, **options: Any) -> bytes:
    """Render as a reproducible PDF, which has no timestamp or version in its metadata."""
    empty_metadata = {"Creator": None, "Producer": None, "CreationDate": None}
    pdf = io.BytesIO()
    figure.savefig(pdf, format="pdf", metadata=empty_metadata, **options)
    return pdf.getvalue()


def _render_csv(data: Mapping[str, Iterable[Any]]) -> bytes:
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    writer.writerow(data)
    for row in zip(*data.values(), strict=True):
        writer.writerow(f"{x:.9g}" if isinstance(x, float | np.floating) else x for x in row)
    return buffer.getvalue().encode()
