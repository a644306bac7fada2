"""The commands, Python examples and stored files of each release give the recorded results."""

import copy
import dataclasses
import doctest
import json
import shutil
import tomllib
from pathlib import Path

import pytest
from release.records import LEGACY_RELEASES, RECORDS, RELEASE_DIRECTORY, find_differences

from hotdice import InputError, rulebook

LEGACY_REQUIRED_OPTIONS = {
    "farkle chart --rules classic": "--off-board",
    "yahtzee advise 11223": "--upper 0",
    "yahtzee advise 4 4 4 5 5": "--yahtzee 0",
    "yahtzee solve --exact --open chance": "--upper 0 --yahtzee 0",
    "yahtzee advise 34555 --goal win": "--opponent-open large-straight,yahtzee,chance",
}
LEGACY_INVALID_COMMAND = "farkle advise 114 --score 9,800"  # three dice imply points held
# The Farkle rules files with no `base`. CHANGELOG.md gives their upgrade step.
FILES_WITHOUT_BASE = {"e2252a2": ["farkle-no-base.toml"]}


def upgrade_legacy_command(command):
    if command.startswith("farkle") and "--rules" not in command:
        command += " --rules facebook"
    if command.startswith("farkle advise") and "--goal" not in command:
        command += " --goal turn"
    for prefix, options in LEGACY_REQUIRED_OPTIONS.items():
        if command.startswith(prefix):
            command += f" {options}"
    return command


def remove_legacy_prose(answer):
    """Delete the prose that later records replace with `ANY_VALUE`."""
    answer.pop("notes", None)
    answer.get("card", {}).pop("words", None)
    if "presets" in answer:
        answer["presets"] = [
            {key: row[key] for key in ("game", "name")} for row in answer["presets"]
        ]


def normalize_answer(answer):
    """Parse TOML text, whose comments may change, and key the presets, whose number may grow.
    A page's size depends on its scripts, so only its type is compared."""
    if "bytes" in answer:
        answer["bytes"] = type(answer["bytes"]).__name__
    for owner in (answer, answer.get("card", {})):
        if "toml" in owner:
            owner["toml"] = tomllib.loads(owner["toml"])
    if "presets" in answer:
        answer["presets"] = {preset["name"]: preset for preset in answer["presets"]}
    return answer


def copy_release_files(release):
    shutil.copytree(RELEASE_DIRECTORY / release, ".", dirs_exist_ok=True)


def migrate_rules_files(release, hotdice):
    """Replace each file that needs a `base` with the output of `hotdice rules FILE`."""
    for name in FILES_WITHOUT_BASE.get(release, []):
        Path(name).write_text(hotdice.run_text(f"rules {name}"), "utf-8")


@pytest.mark.parametrize(
    ("actual", "expected_paths"),
    [
        ({"a": [1.0 + 1e-12], "notes": [], "extra": 2}, []),
        ({"a": [1], "notes": []}, ["$.a[0]"]),
        ({"a": [1.000001], "notes": []}, ["$.a[0]"]),
        ({"a": [1.0, 1.0], "notes": []}, ["$.a"]),
        ({"a": [1.0]}, ["$.notes"]),
        ([], ["$"]),
    ],
)
def test_find_differences_reports_changed_paths(actual, expected_paths):
    differences = find_differences({"a": [1.0], "notes": "..."}, actual)
    assert [difference.partition(":")[0] for difference in differences] == expected_paths


@pytest.mark.slow
@pytest.mark.parametrize("release", RECORDS)
def test_commands_give_recorded_json(release, hotdice):
    copy_release_files(release)
    migrate_rules_files(release, hotdice)
    differences = []
    for command, expected in copy.deepcopy(RECORDS[release]["answers"]).items():
        if release in LEGACY_RELEASES:
            if command == LEGACY_INVALID_COMMAND:
                assert "--held" in hotdice.run_failing(command)
                continue
            command = upgrade_legacy_command(command)
            remove_legacy_prose(expected)
        actual = normalize_answer(hotdice.run_json(command))
        differences += find_differences(normalize_answer(expected), actual, f"{command}: $")
    assert differences == []


@pytest.mark.parametrize("release", [name for name in RECORDS if "errors" in RECORDS[name]])
def test_invalid_commands_name_recorded_cause(release, hotdice):
    copy_release_files(release)
    for command, fragments in RECORDS[release]["errors"].items():
        message = hotdice.run_failing(command)
        assert [fragment for fragment in fragments if fragment not in message] == [], message


@pytest.mark.parametrize("release", [name for name in RECORDS if "rule_sets" in RECORDS[name]])
def test_presets_and_rules_files_load_recorded_rules(release, hotdice):
    copy_release_files(release)
    migrate_rules_files(release, hotdice)
    expected = RECORDS[release]["rule_sets"]
    actual = {}
    for source in expected:
        book = rulebook.load(source)
        rules = dataclasses.asdict(book.rules)
        actual[source] = {"game": book.game, "base": book.base, "rules": rules}
    assert find_differences(expected, json.loads(json.dumps(actual))) == []


@pytest.mark.parametrize(
    ("release", "name"),
    [(release, name) for release, names in FILES_WITHOUT_BASE.items() for name in names],
)
def test_rules_file_without_base_opens_only_in_rules_command(release, name, hotdice):
    copy_release_files(release)
    with pytest.raises(InputError, match='base = "classic".*base = "facebook"'):
        rulebook.load(name)
    expected = RECORDS[release]["answers"][f"rules {name}"]
    assert find_differences(expected, hotdice.run_json(f"rules {name}")) == []
    assert tomllib.loads(hotdice.run_text(f"rules {name}"))["base"] == "facebook"


@pytest.mark.slow
@pytest.mark.parametrize(
    "path",
    sorted(RELEASE_DIRECTORY.glob("*/api*.txt")),
    ids=lambda path: f"{path.parent.name}-{path.stem}",
)
def test_python_examples_give_recorded_output(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    copy_release_files(path.parent.name)
    source = path.read_text("utf-8")
    if path.parent.name in LEGACY_RELEASES:
        source = source.replace("Farkle()", 'Farkle("facebook")')
    examples = doctest.DocTestParser().get_doctest(source, {}, path.name, str(path), 0)
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.IGNORE_EXCEPTION_DETAIL)
    results = runner.run(examples)
    assert results.failed == 0
    assert results.attempted > 10
