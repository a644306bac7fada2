"""Comparison of a recomputed file or JSON value with the committed one.

One machine gives the same bytes twice. Another CPU or Python may differ in a float's last bits or
a pixel's intensity, so those have a tolerance. Text has none.
"""

import csv
import json
import math
import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
lazy import pypdfium2
lazy from PIL import Image

lazy from pipeline.paper import typesetting

_PIXEL_TOLERANCE = 48  # of a color channel's 255
_SVG_TOLERANCE = 0.015  # points; an SVG file's coordinates are rounded to 0.01
_MAX_VALUE_LENGTH = 90  # characters of one value in a message
# These keys hold the hash or the image of a figure file, which is compared separately.
_FIGURE_KEYS = {"sha256", "image/png"}


class Tolerance(NamedTuple):
    """Two floats match if they are within either tolerance, as in `math.isclose`."""

    relative: float
    absolute: float


# Recorded floats have nine or ten digits, and the last may round the other way.
RECORDED_FLOAT_TOLERANCE = Tolerance(relative=2e-8, absolute=1e-13)


class Difference(NamedTuple):
    """Two values that differ, and the keys and indexes that lead to them. None means absent."""

    path: tuple[str | int, ...]
    old: Any
    new: Any

    def format_values(self) -> str:
        """Return "was OLD, and is now NEW". Long values are cut to around their first mismatch."""
        texts = ["nothing" if value is None else str(value).strip() for value in self[1:]]
        start = 0
        if max(map(len, texts)) > _MAX_VALUE_LENGTH:
            common_prefix = list(takewhile(lambda pair: pair[0] == pair[1], zip(*texts)))
            start = max(len(common_prefix) - _MAX_VALUE_LENGTH // 3, 0)
        old_text, new_text = (_extract_excerpt(text, start) for text in texts)
        return f"was {old_text}, and is now {new_text}"

    def __str__(self) -> str:
        """Return a phrase such as "rows[0][3] was 5/216, and is now 5/162"."""
        steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.path)
        return f"{''.join(steps).lstrip('.')} {self.format_values()}"


def _extract_excerpt(text: str, start: int) -> str:
    """Return `_MAX_VALUE_LENGTH` characters of `text` from `start`, with "..." for each cut."""
    end = start + _MAX_VALUE_LENGTH
    prefix, suffix = "..." if start else "", "..." if len(text) > end else ""
    return prefix + " ".join(text[start:end].split()) + suffix


def truncate_lines(lines: list[str], max_count: int) -> list[str]:
    """Return the first `max_count` of `lines`, and a line that counts any others."""
    if len(lines) <= max_count:
        return lines
    return [*lines[:max_count], f"and {len(lines) - max_count} more"]


def find_differences(
    old: Any,
    new: Any,
    path: tuple[str | int, ...] = (),
    tolerance: Tolerance = RECORDED_FLOAT_TOLERANCE,
) -> Iterator[Difference]:
    """Yield each difference between the JSON values `old` and `new`, which are at `path`."""
    if isinstance(old, list) and isinstance(new, list):
        old, new = dict(enumerate(old)), dict(enumerate(new))
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            if key not in old or key not in new:
                yield Difference((*path, key), old.get(key), new.get(key))
            elif key not in _FIGURE_KEYS:
                yield from find_differences(old[key], new[key], (*path, key), tolerance)
    elif isinstance(old, float) and isinstance(new, float):
        is_close = math.isclose(old, new, rel_tol=tolerance.relative, abs_tol=tolerance.absolute)
        if not (is_close or (math.isnan(old) and math.isnan(new))):
            yield Difference(path, old, new)
    elif old != new:
        yield Difference(path, old, new)


def _parse_csv_cell(text: str) -> float | str:
    try:
        return float(text) if math.isfinite(float(text)) else text
    except ValueError:
        return text


def _load_content(path: Path) -> Any:
    """Return a file as a JSON value: parsed JSON, CSV rows, a document's text, or lines."""
    if path.suffix in (".json", ".ipynb"):
        return json.loads(path.read_bytes())
    if path.suffix == ".csv":
        rows = csv.reader(path.read_text("utf-8").splitlines())
        return [list(map(_parse_csv_cell, row)) for row in rows]
    if path.name in (document.name for document in typesetting.DOCUMENTS):
        # Another TeX version writes other bytes, and may hyphenate differently.
        text = "".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path))
        return "".join(filter(str.isalnum, text))
    return path.read_text("utf-8").split("\n")


def _load_pixels(path: Path) -> np.ndarray:
    """Return a PNG file, or the first page of a PDF file, as an array [row, column, channel]."""
    is_pdf = path.suffix == ".pdf"
    image = pypdfium2.PdfDocument(path)[0].render(2).to_pil() if is_pdf else Image.open(path)
    return np.asarray(image.convert("RGB"), dtype=int)


def _is_same_raster(old_path: Path, new_path: Path) -> bool:
    old, new = _load_pixels(old_path), _load_pixels(new_path)
    return old.shape == new.shape and bool(np.abs(old - new).max() <= _PIXEL_TOLERANCE)


def _split_svg(path: Path) -> tuple[list[str], list[float]]:
    """Return the text between the numbers of an SVG file, and the numbers.

    An embedded image is dropped, as the figure's PNG file has it too.
    """
    svg = re.sub(r'base64,[^"]*', "", path.read_text("utf-8"))
    tokens = re.split(r"(-?\d+(?:\.\d+)?)", svg)
    return tokens[::2], list(map(float, tokens[1::2]))


def _is_same_svg(old_path: Path, new_path: Path) -> bool:
    (old_markup, old_numbers), (new_markup, new_numbers) = map(_split_svg, (old_path, new_path))
    return old_markup == new_markup and all(
        abs(old - new) < _SVG_TOLERANCE for old, new in zip(old_numbers, new_numbers)
    )


def compare_files(old_path: Path, new_path: Path) -> list[Difference]:
    """Return the differences between two files. The path of a line or a CSV row is its index."""
    if not old_path.exists():
        return [Difference((), None, "a file")]
    try:
        if old_path.read_bytes() == new_path.read_bytes():
            return []
        if old_path.parent.name in ("figures", "slides") and old_path.suffix != ".csv":
            is_same_image = _is_same_svg if old_path.suffix == ".svg" else _is_same_raster
            if is_same_image(old_path, new_path):
                return []
            return [Difference((), "one image", "another")]
        return list(find_differences(_load_content(old_path), _load_content(new_path)))
    except OSError, ValueError, pypdfium2.PdfiumError:
        return [Difference((), "corrupt", "valid")]
