"""Whole logs: formatting variants, the order of turns, and errors with their line numbers."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from hotdice import Yahtzee, rulebook
from hotdice._common import parsing
from hotdice.player.logs.lines import ClassifiedLines
from hotdice.player.logs.parser import MAX_THROW_COUNT, parse_log
from hotdice.player.logs.source import LogSource
from hotdice.player.review import farkle_validator, yahtzee_validator

PRESET_BY_GAME = {"farkle": "facebook", "yahtzee": "forced-joker"}
TEXT_TRANSFORMS = {
    "title": lambda text: f"Friday night\n============\n{text}",
    "dated title": lambda text: f"2026-12-25, game 3\n25/12/2026\n12:15\n2026 Yahtzee\n{text}",
    "3.": lambda text: re.sub(r"(?m)^(?=\d)", "3. ", text),
    "3:": lambda text: re.sub(r"(?m)^(?=\d)", "13:", text),
    "Turn 3": lambda text: re.sub(r"(?m)^(?=\d)", "Turn 3: ", text),
    "uppercase": str.upper,
    "spaced dice": lambda text: re.sub(r"(?<=\d)(?=\d)", " ", text),
    "dice with commas": lambda text: re.sub(r"(?<=\d)(?=\d)", ",", text),
    "semicolons": lambda text: text.replace(",", ";"),
    "unspaced commas": lambda text: text.replace(", ", ","),
    "tabs": lambda text: text.replace(" ", "\t"),
    "comma before bank": lambda text: text.replace(" bank", ", bank"),
    "ANSI colors": lambda text: re.sub(r"(?m)^(.+)$", "\x1b[32m\\1\x1b[0m", text),
}


def parse_throws(game, text):
    """Return the throw records of `text`, without their line and turn numbers."""
    module = farkle_validator if game == "farkle" else yahtzee_validator
    dialect = module.build_dialect(rulebook.load(PRESET_BY_GAME[game]).rules)
    log = parse_log(ClassifiedLines(LogSource(text, "log"), game), dialect)
    return [replace(throw, line_number=0, turn_number=0) for throw in log.throws]


@pytest.mark.parametrize("variant", TEXT_TRANSFORMS)
@pytest.mark.parametrize("game", ["farkle", "yahtzee"])
def test_parser_ignores_formatting(hotdice, game, variant):
    text = Path(f"{game}.txt").read_text()
    assert parse_throws(game, TEXT_TRANSFORMS[variant](text)) == parse_throws(game, text)


@pytest.mark.parametrize(
    ("line", "box"),
    [
        ("3 3 3 4 4 3 of a kind", "three-of-a-kind"),
        ("3 3 3 4 4 3-of-a-kind (17)", "three-of-a-kind"),
        ("33344 4s", "fours"),
        ("3 3 3 4 4 3's", "threes"),
        ("33344, 3K", "three-of-a-kind"),
        ("33344 -> Full House = 25", "full-house"),
        ("33344 score in 2 pairs", "two-pairs"),
    ],
)
def test_parser_separates_dice_from_box_name(line, box):
    (throw,) = parse_throws("yahtzee", line)
    assert (throw.dice, throw.terminator) == ((3, 3, 3, 4, 4), box)


@pytest.mark.parametrize(
    "log",
    [
        "turn,roll1,box\n2,66666,chance\n1,66666,yahtzee",
        "turn,roll,keep,box\n2,66612,666,\n,66666,,chance\n1,66666,,yahtzee",
        "2. 66666 chance\n1. 66666 yahtzee",
    ],
)
def test_parser_sorts_turns_by_number(log):
    assert Yahtzee(joker="free").review(text=log).score == 180


def test_forced_joker_applies_to_sorted_turns():
    log = "turn,roll1,box\n3,66666,chance\n2,66666,yahtzee\n1,11236,sixes"
    assert Yahtzee().review(text=log).score == 186


@pytest.mark.parametrize(
    ("game", "turn", "expected_error"),
    [
        ("farkle", "152347 keep 1 bank", "not 7"),
        ("farkle", "1523446 keep 1", "too many dice"),
        ("farkle", "152344 keep 1, 222566 keep 222", "too many dice"),
        ("farkle", "15234 keep 1", "too few dice"),
        ("farkle", "152344 keep 11", "cannot keep 11: the dice rolled"),
        ("farkle", "152344 keep 12", "must score"),
        ("farkle", "152344 keep none, 152344", "at least one"),
        ("farkle", "152344, 15234", "say which dice"),
        ("farkle", "152344 keep 15 bank", "cannot bank 150: the minimum is 300"),
        ("farkle", "152344 farkle", "not a farkle"),
        ("farkle", "223446 keep 22 bank", "it is a farkle"),
        ("farkle", "444423 keep 4444 bnak", "did you mean bank?"),
        ("farkle", "444423 keep 4444 bank 1,000", "says 1,000 points"),
        ("farkle", "444423 keep 4444 bank, 15 keep 15", "more dice follow"),
        ("farkle", "1. 152344 keep 1\n2. 444423 bank", "only the last turn"),
        ("yahtzee", "11347 chance", "not 7"),
        ("yahtzee", "113466 chance", "too many dice"),
        ("yahtzee", "1134 chance", "too few dice"),
        ("yahtzee", "11346 keep 35", "cannot keep 35"),
        ("yahtzee", "11346 keep 34, 35566 chance", "lacks the kept dice 34"),
        ("yahtzee", "11346, 566 chance", "say which dice"),
        ("yahtzee", "11346 keep 34, chance", "expected the next roll"),
        ("yahtzee", "11346 keep 1, 11346 keep 1, 11346 keep 1, 11346 aces", "three rolls"),
        ("yahtzee", "11346 chance, 11346 aces", "dice follow"),
        ("yahtzee", "11346 chanse", "did you mean chance?"),
        ("yahtzee", "1134 chanse", "did you mean chance?"),
        ("yahtzee", "11346 pair", "no box one-pair"),
        ("yahtzee", "11346 chance 16", "says 16 points"),
        ("yahtzee", "1. 11346 keep 34\n2. 11346 chance", "only the last turn"),
        ("yahtzee", "l1346 keep 34", "expected dice"),
    ],
)
def test_invalid_turn_error_has_line_number(hotdice, game, turn, expected_error):
    valid_turn = {"farkle": "444423 bank", "yahtzee": "66666 yahtzee"}[game]
    for first_line in ("A title", valid_turn):  # an invalid turn must not extend the title
        Path("log.txt").write_text(f"{first_line}\n\n{turn}\n")
        message = hotdice.run_failing(f"{game} review log.txt --rules {PRESET_BY_GAME[game]}")
        assert "log.txt, line 3: " in message and expected_error in message


@pytest.mark.parametrize(
    ("data", "expected_error"),
    [
        (b"11346 aces\n11346 ones", "line 2: Aces is used twice: it was filled on line 1"),
        (b"66666 yahtzee\n66666 chance", "line 2: the joker rule sends 66666 to Sixes"),
        (b"11346 aces\nwe had tea", "line 2: expected dice"),
        (b"", "found no turn"),
        (b"\x89PNG\0\0\0\rIHDR", "not a text file"),
        pytest.param(b"#" * (parsing.MAX_FILE_BYTES + 1), "too large", id="large"),
        pytest.param(b"11346 keep 1," * (MAX_THROW_COUNT + 1), "too long", id="long"),
    ],
)
def test_review_rejects_invalid_file(hotdice, data, expected_error):
    Path("log.txt").write_bytes(data)
    assert expected_error in hotdice.run_failing("yahtzee review log.txt")


def test_review_rejects_utf8_with_invalid_byte(hotdice):
    Path("log.txt").write_bytes("Zoë: ⚅⚁⚅⚃⚀ sixes\nZoë: 11346 aces # caf".encode() + b"\xe9")
    assert "log.txt: " in hotdice.run_failing("yahtzee review log.txt")
