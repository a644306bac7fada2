"""The record of each release, in a directory named for its commit.

Every file was produced by that commit, and is never regenerated from later code:

    promises.json     documented names, options, result keys, and the JSON output of commands
    api*.txt          doctests of the Python API
    saved-games.json  the page's `localStorage` in mid-game, and the scores that it displayed
    all others        rules files, logs, sheets and cards that the release read or wrote
"""

import json
from pathlib import Path

import pytest

RELEASE_DIRECTORY = Path(__file__).parent
PROJECT_ROOT = RELEASE_DIRECTORY.parents[1]
RECORDS = {
    path.parent.name: json.loads(path.read_text("utf-8"))
    for path in sorted(RELEASE_DIRECTORY.glob("*/promises.json"))
}
# The releases whose default Farkle rules were Facebook's. Their examples need the upgrade steps of
# CHANGELOG.md; those of every other release run unchanged.
LEGACY_RELEASES = ("ea6f633", "f325163")
ANY_VALUE = "..."  # in a record, replaces prose: the key is required, and its wording may change


def parametrize_section(section):
    """Run a test with `expected` set to this section of each record that has it."""
    sections = {name: record[section] for name, record in RECORDS.items() if section in record}
    assert sections, f"no record has the section {section!r}"
    return pytest.mark.parametrize("expected", sections.values(), ids=sections)


def find_differences(expected, actual, path="$"):
    """List the JSON paths at which `actual` departs from `expected`. Extra keys are allowed."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        differences = [f"{path}.{key}: missing" for key in expected if key not in actual]
        for key in filter(actual.__contains__, expected):
            differences += find_differences(expected[key], actual[key], f"{path}.{key}")
        return differences
    if isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        return [
            difference
            for index, pair in enumerate(zip(expected, actual))
            for difference in find_differences(*pair, f"{path}[{index}]")
        ]
    if isinstance(expected, float) and isinstance(actual, float):
        is_equal = actual == (pytest.approx(expected, abs=1e-9) if expected else 0)
    else:
        is_equal = expected == ANY_VALUE or (type(actual) is type(expected) and actual == expected)
    return [] if is_equal else [f"{path}: expected {expected!r}, got {actual!r}"]
