"""Yahtzee cards: their TOML format, their printed instructions, and the shipped cards."""

import re
from pathlib import Path

import pypdfium2
import pytest
from support import yahtzee_card_oracles

from hotdice import Farkle, InputError, Yahtzee
from hotdice.player.cards.card import list_shipped_cards
from hotdice.player.cards.yahtzee import load_strategy

MANUAL_PATH = Path(__file__).parents[3] / "docs" / "cards.md"
CANONICAL_CARD = """keep = [
    { if = ["run >= 4", "large-straight open"], dice = "longest run" },
    { dice = "234 345" },
]
[par]
three-of-a-kind = 20
"""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("run >= 4", "Run≥4"),
        ("run >= 4", "run > 3"),
        ("large-straight open", "Large Straight  OPEN"),
        ("longest run", "Longest-Run"),
        ("234 345", "432, 345"),
        ("three-of-a-kind", '"3 of a kind"'),
        ("= 20", "= [20]"),
        ("\n", "\r\n"),
        ("keep =", "\ufeff# Mine\ngame = 'Yahtzee'\nkeep ="),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_load_strategy_ignores_spelling_and_encoding(old, new, encoding, tmp_path):
    (file := tmp_path / "mine.toml").write_bytes(CANONICAL_CARD.replace(old, new).encode(encoding))
    assert load_strategy(file) == load_strategy(CANONICAL_CARD)


def test_load_strategy_accepts_every_toml_table_syntax():
    spellings = [
        'keep = { if = "chance open", dice = "high dice" }',
        'keep = [{ if = ["chance open"], dice = "high dice" }]',
        '[[keep]]\ndice = "high dice"\nif = "chance open"',
    ]
    assert len({*map(load_strategy, spellings)}) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('kep = { dice = "pair" }', "line 1: unknown key 'kep'; did you mean keep"),
        ('keep = { dice = "top fase" }', "did you mean top face"),
        ("keep = { dice = 66 }", "a name in quotes"),
        ('keep = { dice = "67" }', "one to five dice from 1 to 6"),
        ('keep = { if = "chance open" }', "needs one action"),
        ('keep = "pair"', "must be a list"),
        ('keep = { dice = "pair", if = "chanse open" }', "unknown box"),
        ('keep = { dice = "pair", if = "points > 3" }', "unknown quantity for a keep"),
        ('keep = { dice = "pair", if = "run >= 3 and boxes < 2" }', "put several in a list"),
        ('keep = { dice = "pair", if = "boxes = 5 to 2" }', "never holds"),
        ('keep = { dice = "pair", if = ["run>1", "run>2", "run>3", "run>4"] }', "at most 3"),
        ('keep = { dice = "pairs", if = "own box open" }', "dice of one face"),
        ('[[keep]]\ndice = "top face"\n[[keep]]\ndice = "pair"', "line 3: this rule is never"),
        ('box = { score = "chance", if = "count = 3" }', "about an upper box"),
        ('box = { score = "chance", avoid = "aces" }', "needs one action"),
        ("[par]\naces = 2\ntwos = 2.5", "line 3: a number of twos must be a whole number"),
        ("[par]\naces = 2\nones = 3", "lists aces twice"),
        ("[par]\nupper = 2", "no par for three-of-a-kind"),
        ('[[keep_table]]\ncolumns = ["always"]\npair = [1, 2]', "one number for each column"),
        ("upper_weight = nan", "above 0"),
        ("upper_weight = 2.125", "two decimals"),
        ('game = "farkle"\nbank = 300', "not for Yahtzee"),
    ],
)
def test_invalid_card_error_names_cause(text, message):
    with pytest.raises(InputError, match=message):
        Yahtzee().card(text)


def test_instructions_format_rules_and_pars():
    text = " ".join(Yahtzee("plain", boxes=["three-of-a-kind"]).card(CANONICAL_CARD).words.split())
    assert (
        "1. Keep a run of four or five, if Large Straight is open. "
        "2. Keep 234 or 345. If none applies, reroll all five."
    ) in text
    assert "Par: Three of a Kind 20." in text


@pytest.mark.parametrize(
    ("pattern", "conditions", "expected"),
    [
        ("one face", ["count >= 2", "alike <= 2"], "a pair, if the roll has no three alike."),
        ("one face", ["count >= 2", "face >= 5"], "two or more alike, if that face is 5 or 6."),
        ("top face", ["alike = 3 to 4"], "three or four alike."),
        ("top face", ["alike >= 2"], "the commonest face, if the roll has a pair or better."),
        ("pairs", ["count >= 4"], "two pairs, a full house, or four or five alike."),
        ("longest run", ["run <= 3"], "the longest run, if the roll has at most 3 in a row."),
    ],
)
def test_instructions_name_pattern_by_size(pattern, conditions, expected):
    card = Yahtzee().card(f'keep = [{{ dice = "{pattern}", if = {conditions} }}]')
    assert f"1. Keep {expected}" in " ".join(card.words.split())


def test_manual_example_cards_parse():
    farkle, *yahtzee = re.findall(r"```toml\n(.*?)```", MANUAL_PATH.read_text("utf-8"), re.DOTALL)
    assert "My way" in Farkle("facebook").card(farkle).words
    assert len([*map(Yahtzee().card, yahtzee)]) == 2


def test_length_counts_every_printed_number():
    page = Yahtzee().card()
    tables = [block for block in page._instructions if not isinstance(block, str)]
    cells = [cell for table in tables for row in table.rows for cell in row[1:] if cell]
    assert page.length.numbers == len(cells) + len(Yahtzee().rules.boxes)


def test_card_under_other_rules_raises_or_warns():
    with pytest.raises(InputError, match="has no One Pair or Two Pairs. Under these rules, use"):
        Yahtzee("yatzy").card()
    assert "made for the rules free-joker" in Yahtzee(boxes=["chance"]).evaluate("page").notes[0]
    assert Yahtzee("kniffel").card().notes and not Yahtzee().card().notes


@pytest.mark.slow
@pytest.mark.parametrize("name", list_shipped_cards("yahtzee"))
def test_shipped_card_fits_one_a4_page(name, tmp_path):
    Yahtzee("yacht").card(name).save(tmp_path / "card.pdf")
    (page,) = pypdfium2.PdfDocument(tmp_path / "card.pdf")
    assert page.get_size() == pytest.approx((595, 842), abs=1)
    text = page.get_textpage().get_text_range()
    assert "rules: yacht. Goal: average" in text and "made for the rules free-joker" in text


@pytest.mark.slow
@pytest.mark.parametrize(("name", "min_value"), [("eight-rules", 245), ("page", 250)])
def test_card_moves_match_printed_instructions(name, min_value):
    game = Yahtzee("free-joker")
    function = yahtzee_card_oracles.STRATEGIES[name]
    card_games, function_games = (
        game.simulate(strategy, games=1000, seed=5) for strategy in (name, function)
    )
    assert [*map(card_games.log, range(1000))] == [*map(function_games.log, range(1000))]
    evaluation = game.evaluate(name)
    assert (
        evaluation.value > min_value
        and abs(card_games.value - evaluation.value) < 3.5 * card_games.error
    )


@pytest.mark.slow
def test_published_card_value_matches_independent_result():
    assert Yahtzee("free-joker").evaluate("published").value == pytest.approx(243.177734, abs=1e-6)


@pytest.mark.slow
def test_commands_save_evaluate_and_reject_cards(hotdice):
    Path("small.toml").write_text('boxes = ["sixes", "full-house", "chance"]')
    card_result = hotdice.run_json("yahtzee card eight-rules --save mine.toml --rules small.toml")
    assert (
        card_result["value"]
        == hotdice.run_json("yahtzee evaluate mine.toml --rules small.toml")["value"]
    )
    assert (
        card_result["card"]["length"]["rules"] == 8 and "Par: Aces" in card_result["card"]["words"]
    )
    assert "saved as .pdf" in hotdice.run_failing("yahtzee card --save card.doc")
    assert "eight-rules" in hotdice.run_failing("yahtzee evaluate nine-rules")
