"""The loading of presets, rules files and `Rules` objects, and the formatting of rules."""

import shlex
from pathlib import Path

import pytest

from hotdice import Farkle, InputError, Yahtzee, rulebook
from hotdice.farkle.rules import Rules as FarkleRules
from hotdice.yahtzee.rules import Rules as YahtzeeRules


def test_default_rules_are_boxed_preset(hotdice):
    assert Farkle().name == Farkle("boxed").name == "classic"
    assert Yahtzee().name == Yahtzee("boxed").name == "forced-joker"
    assert hotdice.run_json("farkle odds") == hotdice.run_json("farkle odds --rules boxed")
    assert "say classic for Farkle or forced-joker" in hotdice.run_failing("rules boxed")


# A value for each key in which `classic` and `facebook` differ.
AMBIGUOUS_KEY_LINES = [
    "triples = [1000, 200, 300, 400, 500, 600]",
    'four_or_more = "doubling"',
    "three_pairs = 500",
    "four_and_pair = 500",
    "two_triples = 2000",
    "bank_minimum = 350",
    "opening_minimum = 1000",
    "penalty = 1000",
    "last_turn = true",
]


# `flat_values` alone is valid only under `classic`.
@pytest.mark.parametrize("line", ["straight = 1000", "flat_values = [500, 1000, 1500]"])
@pytest.mark.parametrize("command", ["farkle odds", "review farkle.txt", "page --save page.html"])
def test_load_rejects_farkle_file_with_ambiguous_base(hotdice, command, line):
    Path("house.toml").write_text(line)
    message = hotdice.run_failing(f"{command} --rules house.toml")
    assert "house.toml: the file names no base" in message
    assert 'base = "classic"' in message and 'base = "facebook"' in message


@pytest.mark.parametrize("omitted_line", AMBIGUOUS_KEY_LINES)
def test_ambiguous_base_error_names_omitted_key(tmp_path, omitted_line):
    path = tmp_path / "house.toml"
    path.write_text("\n".join(line for line in AMBIGUOUS_KEY_LINES if line != omitted_line))
    with pytest.raises(InputError, match=f"differ in {omitted_line.split()[0]}, which"):
        Farkle(path)


def test_load_accepts_farkle_file_whose_base_is_irrelevant(tmp_path):
    path, text = tmp_path / "house.toml", "\n".join(AMBIGUOUS_KEY_LINES)
    rule_sets = set()
    for base_line in ("", 'base = "classic"', 'base = "facebook"'):
        path.write_text(f"{base_line}\n{text}")
        rule_sets.add(Farkle(path).rules)
    assert len(rule_sets) == 1


@pytest.mark.parametrize("changes", ["straight = 1000", "dice = 5\nlow_straight = 500"])
def test_rules_command_adds_facebook_base_to_farkle_file(hotdice, changes):
    Path("house.toml").write_text(changes)
    migrated_text = hotdice.run_text("rules house.toml")
    assert 'base = "facebook"' in migrated_text.splitlines()
    Path("migrated.toml").write_text(migrated_text)
    Path("expected.toml").write_text(f'base = "facebook"\n{changes}')
    assert Farkle("migrated.toml").rules == Farkle("expected.toml").rules


@pytest.mark.parametrize(
    "text",
    [
        '{"base": "classic", "straight": 1000}',
        ' {\n"straight": 1000, "base": "Boxed"} ',
        'classic {"straight": 1000}',
    ],
)
def test_inline_rules_match_rules_directive(hotdice, text):
    expected = Farkle("classic", straight=1000)
    assert (Farkle(text).rules, Farkle(text).name) == (expected.rules, expected.name)
    odds = hotdice.run_json(f"farkle odds --rules {shlex.quote(text)}")
    assert odds == expected.odds().as_dict()
    review = Farkle().review(text=f"@rules {' '.join(text.split())}\n123456 bank")
    assert (review.rules, review.score) == (expected.name, 1000)


def test_inline_rules_determine_game(hotdice):
    text = '{"base": "yatzy", "boxes": ["två par"], "four_alike_two_pairs": true}'
    assert Yahtzee(text).rules.boxes == ("two-pairs",)
    assert "four_alike_two_pairs = true" in hotdice.run_text(f"rules '{text}'")
    hotdice.run_text(f"page --rules '{text}' --save page.html")
    assert "four alike count as two pairs" in Path("page.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("text", "expected_error"),
    [
        ('{"straight": 1000}', '{"base": "classic"} or {"base": "facebook"}'),
        ("{}", "needs a preset"),
        ('{"base": 3}', "needs a preset"),
        ('{"base": "farkle-house.toml"}', "needs a preset"),
        ('{"base": "clasic"}', "did you mean classic?"),
        ('{"base": "yatzy"}', "yatzy is a preset of Yahtzee"),
        ('{"base": "classic", "strait": 1000}', "did you mean straight?"),
        ('{"base": "classic", "straight": null}', "straight must be a whole number"),
        ('{"base": "classic", "straight": 1000, "straight": 500}', "'straight' is set twice"),
        ('{"base": "classic", "dice": 5, "straight": 1000}', "straight takes six dice"),
        ('zilch {"base": "classic"}', "the base is given twice"),
        ("{base: classic}", "is not JSON"),
        ('{"base": "classic"} {"straight": 1000}', "expected keys and values"),
        ('{"base": ' + "[" * 100_000, "is not JSON"),
    ],
    ids=lambda value: value[:40],
)
def test_inline_rules_reject_invalid_text(hotdice, text, expected_error):
    assert expected_error in hotdice.run_failing(f"farkle odds --rules {shlex.quote(text)}")


def test_load_prefers_existing_file_to_inline_rules(hotdice):
    Path("house{1}.toml").write_text('base = "zilch"')
    assert Farkle("house{1}.toml").rules == Farkle("zilch").rules


def test_rules_file_base_can_be_boxed(hotdice):
    Path("house.toml").write_text('base = "boxed"\nstraight = 1000')
    assert rulebook.load("house.toml").rules == Farkle(straight=1000).rules


def test_rules_command_lists_makers_and_compares_scores(hotdice):
    lines = [line.split() for line in hotdice.run_text("rules").splitlines()]
    assert ["classic", "PlayMonster"] in [line[:2] for line in lines]
    assert ["Three", "1s", "1,000", "1,000", "1,000", "300"] in lines
    presets = hotdice.run_json("rules")["presets"]
    assert [row["name"] for row in presets if row["boxed"]] == ["classic", "forced-joker"]


def test_rules_name_states_non_default_joker():
    assert 'joker = "free"' in Yahtzee(YahtzeeRules(upper_bonus=50)).name
    assert Yahtzee(upper_bonus=50).name == "forced-joker with upper_bonus = 50"
    assert Yahtzee(YahtzeeRules()).name == "free-joker"


def test_load_rejects_name_of_both_preset_and_file(hotdice):
    Path("classic").write_text('base = "zilch"\nstraight = 1000')
    assert "write ./classic" in hotdice.run_failing("farkle odds --rules classic")
    assert Farkle("./classic").rules.straight == 1000
    assert Farkle().rules == rulebook.preset("classic").rules


def test_rules_command_rejects_two_rule_sets(hotdice):
    assert "not both zilch and classic" in hotdice.run_failing("rules zilch --rules classic")


@pytest.mark.parametrize("key", ["straight", "three_pairs", "two_triples", "six_alike"])
def test_load_rejects_six_dice_score_with_five_dice(hotdice, key):
    Path("five.toml").write_text(f"dice = 5\n{key} = 2000")
    assert f"line 2: {key} takes six dice" in hotdice.run_failing("farkle odds --rules five.toml")
    with pytest.raises(InputError, match="takes six dice"):
        Farkle(dice=5, **{key: 2000})


def test_template_loads_after_change_to_five_dice(hotdice):
    Path("five.toml").write_text(hotdice.run_text("rules classic").replace("dice = 6", "dice = 5"))
    assert Farkle("five.toml").rules == Farkle(dice=5).rules
    assert Farkle(FarkleRules(dice=5, straight=2000)).rules.dice == 5


def test_in_words_lists_only_active_rules():
    classic = rulebook.in_words(rulebook.load("classic", "farkle"))
    assert (classic["Straight"], classic["Last turn"]) == ("1500", "yes")
    assert classic["Flat values"] == "1000, 2000, 3000" and "Penalty" not in classic
    five_dice = rulebook.in_words(rulebook.load("facebook", "farkle", dice=5))
    assert five_dice["Dice"] == "5" and not {"Straight", "Flat values"} & five_dice.keys()
