"""The command's input: the accepted formats, and the errors for invalid arguments and rules."""

import codecs
from pathlib import Path

import pytest

from hotdice import Farkle, rulebook
from hotdice._common import parsing
from hotdice.yahtzee.rules import BOXES

FILE_ENCODERS = {
    "byte-order mark": lambda text: codecs.BOM_UTF8 + text.encode(),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-16, no BOM": lambda text: text.encode("utf-16-le"),
    "Windows-1252": lambda text: f"# Zoë\n{text}".encode("cp1252"),
    "blank lines": lambda text: text.replace("\n", "\n\n \t\n").encode(),
    "comments": lambda text: text.replace("\n", " # 1, 2; keep\n# 11346 chance\n").encode(),
    "no final newline": lambda text: text.rstrip().encode(),
}


@pytest.mark.parametrize("dice", ["1 1 3 4 6", "'1 1 3 4 6'", "1,1,3,4,6", "6, 4, 3, 1, 1"])
@pytest.mark.parametrize("game", ["farkle", "yahtzee"])
def test_dice_argument_accepts_separators(hotdice, game, dice):
    command = {"farkle": "farkle advise --held 100", "yahtzee": "yahtzee advise"}[game]
    assert hotdice.run_json(f"{command} {dice}") == hotdice.run_json(f"{command} 11346")


def test_integer_option_accepts_thousands_separator(hotdice):
    for raw_value in ("10500", "10,500"):
        assert (
            hotdice.run_json(f"farkle advise 1 --held {raw_value}")["moves"][0]["points"] == 10_600
        )


def test_box_option_accepts_aliases(hotdice):
    for box in BOXES:
        assert {parsing.parse_box(name) for name in (box, box.upper(), box.replace("-", " "))} == {
            box
        }
    arguments = "--open 'Ones, 3 of a kind,FH' --open '6s,Small Straight,4K' --upper 0 --yahtzee 0"
    assert hotdice.run_json(f"yahtzee solve {arguments}")["position"]["open"] == [
        *("aces", "sixes", "three-of-a-kind", "four-of-a-kind", "full-house", "small-straight")
    ]


@pytest.mark.parametrize("variant", FILE_ENCODERS)
@pytest.mark.parametrize("game", ["farkle", "yahtzee"])
def test_input_file_accepts_encodings_and_line_endings(hotdice, game, variant):
    Path("log").write_bytes(FILE_ENCODERS[variant](Path(f"{game}.txt").read_text()))
    assert hotdice.run_json(f"{game} review log")["score"] == {"farkle": 7150, "yahtzee": 300}[game]
    Path("house").write_bytes(FILE_ENCODERS[variant](Path(f"{game}-house.toml").read_text()))
    assert rulebook.load("house").rules == rulebook.load(f"{game}-house.toml").rules


@pytest.mark.parametrize(
    ("command", "expected_error"),
    [
        ("farkle advise 117", "1 to 6, not 7"),
        ("farkle advise 1123456", "too many dice"),
        ("farkle advise one", "not dice"),
        ("farkle advise ''", "too few dice"),
        ("farkle advise", "Missing argument"),
        ("farkle advice 1", "No such command"),
        ("farkle advise 1 --hold 50", "No such option"),
        ("farkle advise 1 --held -50", "held must be a whole number from 0"),
        ("farkle advise 1 --held lots", "'lots' is not a whole number"),
        ("farkle advise 1 --held 10,50", "not a whole number"),
        ("farkle advise 1 --held 10.500", "not a whole number"),
        ("farkle advise 1 --held 75", "hold 75: every score is a multiple of 50"),
        ("farkle solve --goal rase", "did you mean race?"),
        ("farkle solve --goal total", "add --turns"),
        ("farkle solve --goal total --turns -1", "turns must be"),
        ("farkle solve --goal total --turns 1,000,000", "to 1,000,"),
        ("farkle solve --goal race --target 900,000,000", "too large"),
        ("farkle solve --goal win --target 900,000,000", "too large"),
        ("farkle solve --goal target --turns 2 --target 9,000,000,000", "to 1,000,000,000"),
        ("farkle advise 123456 --score 10,000", "the game is over: 10,000 has reached"),
        (
            "farkle chart --score 0 --rules minimal --target 2000 --opponent 2000",
            "the game is over",
        ),
        ("farkle advise 123456 --score 10000 --opponent 10500", "is over"),
        ("yahtzee advise 11346 --open fours full-house", "full-house is a box, not dice"),
        ("farkle solve --goal race --turns 10", "belongs to the goal total or target"),
        ("farkle solve --farkles 3 --rules facebook", "farkles in a row"),
        ("farkle solve --rules facebok", "did you mean facebook?"),
        ("farkle solve --rules yatzy", "a preset of Yahtzee"),
        ("farkle solve --rules yahtzee-house.toml", "line 2: forced-joker is a preset of Yahtzee"),
        ("farkle solve --rules missing.toml", "missing.toml: cannot read"),
        ("farkle review .", "cannot read"),
        ("farkle chart --save chart.doc", ".pdf or .png"),
        ("yahtzee advise 11347", "not 7"),
        ("yahtzee advise 113466", "too many dice"),
        ("yahtzee advise 1134", "too few dice"),
        ("yahtzee advise 11346 --rerolls 3", "from 0 to 2"),
        ("yahtzee advise 11346 --open fuors", "did you mean fours?"),
        ("yahtzee advise 11346 --open qqq", "sixes, three-of-a-kind"),  # no box for pairs
        ("yahtzee advise 11346 --open aces,ones", "aces twice"),
        ("yahtzee advise 11346 --open pair", "no box one-pair"),
        ("yahtzee advise 11346 --open ''", "game is over"),
        ("yahtzee advise 11346 --upper 5", "cannot make an upper total of 5"),
        ("yahtzee solve --open 1s,2s,3s,4s,5s --upper 40", "(sixes) cannot make"),
        ("yahtzee solve --yahtzee 50", "not filled"),
        ("yahtzee solve --target -1", "whole number from 0"),
        ("yahtzee solve --target 9,000,000,000", "to 1,000,000,000"),
        ("yahtzee solve --open chance --upper 60 --score 0 --target 200", "score so far"),
        ("yahtzee solve --target 200 --exact", "not for a target"),
        ("yahtzee solve --goal wim", "did you mean win?"),
        ("yahtzee solve --goal average --opponent 20", "belongs to the goal win, not average"),
        ("yahtzee solve --opponent 0 --target 200", "--target belongs to the goal target, not win"),
        ("yahtzee solve --goal target", "add --target"),
        ("yahtzee solve --opponent-open sixes --opponent-yahtzee 5", "on the opponent's scorecard"),
        ("yahtzee solve --opponent-open chance,chance", "list chance twice"),
        ("yahtzee solve --opponent-open none --opponent-upper 63 --opponent 70", "score of 70"),
    ],
)
def test_command_rejects_invalid_arguments(hotdice, command, expected_error):
    assert expected_error in hotdice.run_failing(command)
    assert expected_error in hotdice.run_failing(f"{command} --json")


@pytest.mark.parametrize(
    ("game", "rule", "expected_error"),
    [
        ("farkle", "three_pair = 500", "did you mean three_pairs?"),
        ("farkle", "Bank-Minimum = 500", "did you mean bank_minimum?"),
        ("farkle", "[rules]\nstraight = 0", "unknown key 'rules'"),
        ("farkle", "straight = -1", "straight must be a whole number"),
        ("farkle", 'straight = "lots"', "straight must be a whole number"),
        ("farkle", "straight = 1500.5", "straight must be a whole number"),
        ("farkle", "straight = true", "straight must be a whole number"),
        ("farkle", "straight = 1,500", "not TOML"),
        ("farkle", "straight = lots", "not TOML"),
        ("farkle", "straight =", "not TOML"),
        ("farkle", "triples = [1, 2]", "list of 6"),
        ("farkle", "base = 3", "unknown preset"),
        ("farkle", "singles = [100, 10, 10, 10, 50, 10]", "never ends"),
        ("yahtzee", "upper_bonsu = 50", "did you mean upper_bonus?"),
        ("yahtzee", "upper_bonus = -5", "upper_bonus must be"),
        ("yahtzee", 'boxes = ["aces", "chanse"]', "did you mean chance?"),
        ("yahtzee", 'joker = "wild"', "joker must be one of"),
    ],
)
def test_invalid_rule_error_has_line_number(hotdice, game, rule, expected_error):
    valid_rule = {"farkle": "penalty = 0", "yahtzee": "extra_bonus = 0"}[game]
    Path("house.toml").write_text(f"# Ours\n{valid_rule}\n{rule}\n")
    message = hotdice.run_failing(f"{game} solve --rules house.toml")
    assert "house.toml, line 3: " in message and expected_error in message


@pytest.mark.parametrize("key", ["upper_bonus", "joker", "straight", "bank_minimum"])
def test_misspelled_key_determines_game(hotdice, key):
    Path("house.toml").write_text(f"{key}s = 50")
    assert f"did you mean {key}?" in hotdice.run_failing("rules house.toml")


def test_empty_rules_file_is_rejected(hotdice):
    Path("house.toml").touch()
    assert "sets no rule" in hotdice.run_failing("farkle solve --rules house.toml")


def test_custom_scores_are_solved_in_units_of_their_gcd(hotdice):
    Path("tenth.toml").write_text(
        'base = "minimal"\nsingles = [10, 0, 0, 0, 5, 0]\ntriples = [100, 20, 30, 40, 50, 60]'
    )
    value = hotdice.run_json("farkle solve --rules tenth.toml")["value"]
    assert value == pytest.approx(Farkle("minimal").solve().value / 10)
    Path("fine.toml").write_text('base = "facebook"\nstraight = 1_000_001')
    assert "greatest common divisor" in hotdice.run_failing("farkle solve --rules fine.toml")


@pytest.mark.parametrize("preset", rulebook.SUMMARIES)
def test_printed_preset_round_trips(hotdice, preset):
    Path("copy.toml").write_text(hotdice.run_text(f"rules {preset}"))
    assert rulebook.load("copy.toml").rules == rulebook.load(preset).rules
    assert (
        hotdice.run_json("rules --rules copy.toml")["keys"]
        == hotdice.run_json(f"rules {preset}")["keys"]
    )
    assert preset in [row["name"] for row in hotdice.run_json("rules")["presets"]]
