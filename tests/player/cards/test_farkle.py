"""Farkle cards: their TOML files, their printed instructions, and fitting."""

import json
import re
from itertools import product

import pypdfium2
import pytest

from hotdice import Farkle, InputError
from hotdice.dice import throws
from hotdice.farkle import moves
from hotdice.farkle._cards.card import observe_position
from hotdice.farkle.moves import Position
from hotdice.player import cli
from hotdice.player.cards.card import list_shipped_cards
from hotdice.player.cards.farkle import load_card_and_strategy


def build_policy_from_text(text):
    """Return a policy that is parsed from the printed `text` of a card alone."""
    rows = {
        name: [float(cell.replace(",", "").replace("never", "inf")) for cell in cells.split()]
        for name, cells in re.findall(r"^(Bonus|Bank at(?:, [A-Z])?) +([\d, never]+)$", text, re.M)
    }
    rule_lines = re.findall(r"\b([A-Z])\. If (.*?)\.", " ".join(text.split()))

    def is_true(clause, position):
        number = int(re.search(r"\d[\d,]*", clause)[0].replace(",", ""))
        return {
            "you have N or more farkles in a row": position.farkles >= number,
            "you need N or less": position.target - position.score <= number,
            "your opponent needs N or less": position.target - position.opponent <= number,
            "you are behind by N or more": position.opponent - position.score >= number,
            "you are ahead by N or more": position.score - position.opponent >= number,
        }[re.sub(r"\d[\d,]*", "N", clause)]

    def choose_move(position, legal):
        banks = [move for move in legal if move.then == "bank"]
        best_bank = max(banks, key=lambda move: move.points, default=None)
        keep = max(
            (move for move in legal if move.then == "roll"),
            key=lambda move: (move.points + rows["Bonus"][move.left - 1], move.points),
        )
        if position.last_turn:
            return (
                best_bank
                if best_bank and position.score + best_bank.points > position.opponent
                else keep
            )
        if best_bank and position.score + best_bank.points >= position.target:
            return best_bank
        matching_suffixes = (
            f", {letter}"
            for letter, line in rule_lines
            if all(is_true(clause, position) for clause in line.split(" and "))
        )
        threshold = rows["Bank at" + next(matching_suffixes, "")][keep.left - 1]
        return best_bank if best_bank and best_bank.points >= threshold else keep

    return choose_move


@pytest.mark.slow
@pytest.mark.parametrize("name", list_shipped_cards("farkle"))
def test_card_moves_match_printed_instructions(name):
    rules = Farkle("minimal" if "minimal" in name else "facebook").rules
    printed_card, card = load_card_and_strategy(name, rules, "its own")
    choose_from_text, used_rows = build_policy_from_text(printed_card.words), set()
    legal_move_lists = [
        legal
        for held, dice in [(0, 6), (100, 5), (150, 4), (250, 3), (350, 2), (700, 5), (2000, 6)]
        for throw in throws(dice)
        if (legal := moves.legal_moves(rules, Position(), throw, held))
    ]
    legal_move_lists = {
        tuple(move[1:] for move in legal): legal for legal in legal_move_lists
    }.values()
    scores = (0, 2000, 5000, 7000, 8000, 9000, 9500)
    for score, opponent, farkles in product(scores, (*scores, 10_000), (0, 2)):
        is_last_turn = opponent == 10_000
        position = Position(
            score=score, opponent=opponent, farkles=farkles, target=10_000, last_turn=is_last_turn
        )
        row_index, need = map(int, card.select_thresholds(observe_position(position, True)))
        used_rows.add(row_index)
        thresholds = card.threshold_rows[row_index]
        assert all(
            card.choose_move(thresholds, need, legal) == choose_from_text(position, legal)
            for legal in legal_move_lists
        )
    assert len(used_rows) == len(card.threshold_rows)


@pytest.mark.slow
def test_head_card_equals_fitted_card_and_loses_under_two_points():
    game = Farkle("facebook")
    assert game.card().words == game.card("head").words
    assert 0 < game.evaluate("head").loss < 2 and game.evaluate("head", "average").loss < 2


@pytest.mark.slow
@pytest.mark.parametrize(
    "overrides", [{"dice": 5, "full_house": 1500}, {"must_roll_hot_dice": True}, {"penalty": 5000}]
)
def test_fitted_card_is_near_optimal_under_house_rules(overrides):
    game = Farkle("facebook", **overrides)
    card = game.card()
    evaluation = game.evaluate(card, "average")
    assert 0 <= evaluation.loss < 0.02 * evaluation.best
    assert ("farkles in a row" in card.words) >= ("penalty" in overrides)


@pytest.mark.slow
def test_save_writes_one_page_or_toml(tmp_path):
    card = Farkle("facebook").card("two-player")
    card.save(tmp_path / "card.pdf")
    (page,) = pypdfium2.PdfDocument(tmp_path / "card.pdf")
    assert [round(side) for side in page.get_size()] == [595, 842]
    assert "Bank at, A" in page.get_textpage().get_text_range()
    card.save(tmp_path / "card.toml")
    assert Farkle("facebook").card(tmp_path / "card.toml") == card
    with pytest.raises(InputError, match=r"\.pdf, \.png or \.toml"):
        card.save(tmp_path / "card.doc")
    conditions = "need = 100000000\nahead = 100000000\nopponent_need = 100000000"
    oversized_card = "bank = 1\n" + f"[[rule]]\n{conditions}\nbank = 9\n" * 20
    with pytest.raises(InputError, match="does not fit one A4 page"):
        Farkle().card(oversized_card).save(tmp_path / "long.png")


@pytest.mark.parametrize("name", ["card.toml", "card.pdf"])
def test_save_overwrites_only_with_replace(name, tmp_path):
    (file := tmp_path / name).write_text("mine")
    card = Farkle().card("bank = 300")
    with pytest.raises(InputError, match="exists"):
        card.save(file)
    assert file.read_text() == "mine"
    card.save(file, replace=True)
    card.save(file)  # identical bytes need no `replace`
    assert file.read_bytes() != b"mine"


def test_saved_page_includes_rules_goal_and_notes(tmp_path):
    Farkle("minimal", exact_finish=True).card("two-player").save(tmp_path / "card.pdf")
    (page,) = pypdfium2.PdfDocument(tmp_path / "card.pdf")
    text = " ".join(page.get_textpage().get_text_range().split())
    assert "rules: minimal with exact_finish = true. Goal: win" in text
    assert "made for the rules facebook" in text and "past it is a bust" in text
    assert "skip any line about farkles" in text


def test_card_notes_name_made_for_rules(tmp_path):
    house = Farkle("minimal", singles=[100, 0, 0, 0, 100, 0], must_roll_hot_dice=True)
    house.card().save(file := tmp_path / "card.toml")
    assert not house.card(file).notes and not house.evaluate(file, "race", target=300).card.notes
    assert "made for the rules minimal with singles = [100" in Farkle().card(file).notes[0]
    assert "made for the rules facebook" in Farkle().evaluate("head").notes[0]


@pytest.mark.parametrize("name", list_shipped_cards("farkle"))
def test_card_with_other_dice_count_suggests_fitting(name):
    with pytest.raises(InputError, match=f"^{name} is for the 6 dice .* fits one to any rules"):
        Farkle(dice=5).card(name)


def test_card_file_accepts_utf16_and_crlf(tmp_path):
    text = 'title = "Mine 👩\u200d🔬"\nbank = 300\n[[rule]]\nfarkles = 2\nbank = "Never"\n'
    (file := tmp_path / "card.toml").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    assert Farkle("facebook").card(file) == Farkle("facebook").card(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("bank = 300\nbonsu = 1", "line 2: unknown key 'bonsu'; did you mean bonus"),
        ("finish = true", "never says when to bank"),
        ("\nbank = [300, 400]", "line 2: these rules have 6 dice"),
        ("bank = -50", "line 1: bank must be a whole number"),
        ("bank = 300\nbank = 400", "line 2: a key is set twice"),
        ("bank = 300\nfinish = 1", "line 2: finish must be true or false"),
        ('game = "yahtzee"\nbank = 300', "line 1: this is a card for 'yahtzee'"),
        ("bank = 300\n[rule]\nneed = 500", r"line 2: start each rule with a line \[\[rule\]\]"),
        ("bank = 300\n[[rule]]\nbank = 400", "line 2: a rule has bank and 1 to 3"),
        (
            "bank = 1\n[[rule]]\nneed = 5\nbank = 4\n[[rule]]\nbank = 4\nneed = 0",
            "line 7: need must",
        ),
        ("bank = 1\n[[rule]]\nneed = 5\nbank = 4\n[[rule]]\nbehnd = 4", "line 6: unknown key"),
        ('bank = 300\nmade_for = "yatzy"', "line 2: yatzy is a preset of Yahtzee"),
        ('bank = 300\nmade_for = "rules.toml"', "line 2: unknown preset"),
        ('bank = 300\nmade_for = { base = "zilch", dice = 9 }', "line 2: dice must be"),
        ("bank = 300\nmade_for = { dice = 5 }", 'line 2: .*base = "classic" or base = "facebook"'),
        ('bank = 300\ngoal = "winn"', "line 2: unknown goal 'winn'; did you mean win"),
        ("heads", "not a card.*head, two-player"),
        ("missing.toml", "missing.toml: cannot read it"),
    ],
)
def test_invalid_card_error_names_cause_and_line(text, message):
    with pytest.raises(InputError, match=message):
        Farkle("facebook").evaluate(text)


@pytest.mark.slow
def test_commands_print_card_value_as_json(capsys):
    for command in ("evaluate", "card"):
        assert cli.run(["farkle", command, "bank = 300", "--rules=facebook", "--json"]) == 0
        assert json.loads(capsys.readouterr().out)["value"] == pytest.approx(447.511409)
