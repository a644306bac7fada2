"""`hotdice page`, which writes the page. The other modules here test it in a browser."""

import json
import re
from pathlib import Path

import pytest

from hotdice import rulebook
from hotdice.player import web


def test_page_command_writes_self_contained_file(hotdice):
    Path("small.toml").write_text('boxes = ["aces", "chance"]')
    result = hotdice.run_json("page --rules small.toml --save new/Page.HTML")
    text = Path("new/Page.HTML").read_text("utf-8")
    assert (result["game"], result["goals"], result["notes"]) == ("yahtzee", ["average"], [])
    assert result["bytes"] == len(text.encode())
    assert "default-src 'none'" in text
    assert not re.search(r'(?m)^(import|export) |\b(src|href)="(?!data:)', text)


@pytest.mark.parametrize(
    ("options", "expected_message"),
    [
        ("--save x.html", "--rules classic for Farkle or --rules forced-joker for Yahtzee"),
        ("--rules zilch", "--save"),
        ("--rules zilch --save farkle-house.toml", "saved as .html"),
        ("--rules zilsh --save x.html", "did you mean zilch"),
        ("--rules boxed --save x.html", "classic for Farkle"),
    ],
)
def test_page_command_rejects_invalid_options(hotdice, options, expected_message):
    files_before = {path: path.read_bytes() for path in Path().iterdir()}
    assert expected_message in hotdice.run_failing(f"page {options}")
    assert files_before == {path: path.read_bytes() for path in Path().iterdir()}


def test_page_command_reports_write_error(hotdice):
    Path("small.toml").write_text('boxes = ["chance"]')
    status, _, error = hotdice.run("page --rules small.toml --save farkle.txt/x.html")
    assert status == 1
    assert "cannot write it" in error


def test_page_command_maps_game_name_to_boxed_rules(hotdice):
    assert hotdice.run_json("page --rules Yahtzee --save x.html")["rules"] == "forced-joker"


def test_page_command_overwrites_only_with_force(hotdice):
    Path("small.toml").write_text('boxes = ["chance"]')
    Path("x.html").write_text("mine")
    command = "page --rules small.toml --save x.html"
    assert "--force" in hotdice.run_failing(command)
    assert Path("x.html").read_text() == "mine"
    assert hotdice.run_json(f"{command} --force") == hotdice.run_json(
        command
    )  # identical content needs no --force


def test_storage_keys_match_version_1():
    keys = json.loads(Path(__file__).with_name("keys-version-1.json").read_text())
    assert {name: web.compute_storage_key(rulebook.load(name)) for name in keys} == keys
    assert web.compute_storage_key(rulebook.load("kniffel")) not in keys.values()


@pytest.mark.slow
def test_page_command_reports_large_size_and_unavailable_goals(hotdice, monkeypatch):
    monkeypatch.setattr(web, "SIZE_WARNING_BYTES", 100_000)
    Path("long.toml").write_text('base = "minimal"\ntarget = 1000000')
    result = hotdice.run_json("page --rules long.toml --save x.html")
    assert result["goals"] == ["turn"]
    assert Path("x.html").exists()
    win_note, race_note, size_note = result["notes"]
    assert '"to win"' in win_note
    assert "too large" in race_note
    assert re.match(r"These rules need 0.\d MB", size_note)
    Path("long.toml").write_text('base = "minimal"\ntarget = 1000000\nexact_finish = true')
    assert "no goal" in hotdice.run_failing("page --rules long.toml --save x.html")
