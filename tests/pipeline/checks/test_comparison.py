"""The comparison of JSON values and of files."""

import math

import pytest

from compendium.project import FIGURES
from pipeline.checks import comparison


@pytest.mark.parametrize(
    "old, new, expected",
    [
        ({"a": [1, 2.0]}, {"a": [1, 2.5]}, ["a[1] was 2.0, and is now 2.5"]),
        ([1], [1, 2], ["[1] was nothing, and is now 2"]),
        ({"a": 1}, {"b": 1}, ["a was 1, and is now nothing", "b was nothing, and is now 1"]),
        ([math.nan], [math.nan], []),
        ([math.nan], [1.0], ["[0] was nan, and is now 1.0"]),
        ({"sha256": "a"}, {"sha256": "b"}, []),
    ],
)
def test_find_differences_names_path_and_values(old, new, expected):
    assert list(map(str, comparison.find_differences(old, new))) == expected


def test_find_differences_applies_tolerance_to_nested_floats():
    old, new = {"a": [0.0]}, {"a": [1e-9]}
    assert list(comparison.find_differences(old, new))
    tolerance = comparison.Tolerance(relative=0, absolute=1e-8)
    assert not list(comparison.find_differences(old, new, tolerance=tolerance))


@pytest.mark.parametrize(
    "new_cell, is_match", [("0.123456788", True), ("0.12345700", False), ("", False)]
)
def test_compare_files_tolerates_only_last_digit_of_float(tmp_path, new_cell, is_match):
    old_path, new_path = tmp_path / "old.csv", tmp_path / "new.csv"
    old_path.write_text("x\n0.123456789\n")
    new_path.write_text(f"x\n{new_cell}\n")
    assert bool(comparison.compare_files(old_path, new_path)) != is_match


@pytest.mark.parametrize("suffix", ["png", "pdf"])
def test_compare_files_compares_figures_by_pixels(tmp_path, suffix):
    figure_path, padded_path = FIGURES / f"farkle-risk.{suffix}", tmp_path / f"padded.{suffix}"
    padded_path.write_bytes(figure_path.read_bytes() + b"\n")
    assert not comparison.compare_files(figure_path, padded_path)
    assert comparison.compare_files(figure_path, FIGURES / f"farkle-triples.{suffix}")
