"""Queries: the keywords select the goal, and one that has no effect gets a note or an error."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from hotdice import Farkle, InputError, Yahtzee
from hotdice.dice import throws
from hotdice.farkle import _limits, moves
from hotdice.farkle.rules import Rules


@pytest.mark.parametrize(
    ("position", "goal"),
    [
        ({}, "turn"),
        ({"on_board": True}, "turn"),
        ({"farkles": 2}, "average"),
        ({"turns": 2, "farkles": 2}, "total"),
        ({"turns": 2, "target": 500}, "target"),
        ({"score": 0}, "race"),
        ({"target": 500}, "race"),
        ({"score": 300, "farkles": 1}, "race"),
        ({"score": 300, "opponent": 400}, "win"),
        ({"score": 300, "opponents": 400}, "win"),
    ],
)
def test_farkle_keywords_select_goal(hotdice, position, goal):
    Path("short.toml").write_text('base = "facebook"\ntarget = 500\nfloor = -500')
    options = " ".join(f"--{key} {value}" for key, value in position.items())
    options = options.replace("on_board True", "on-board")
    result = hotdice.run_json(f"farkle solve --rules short.toml {options}")
    keywords = {key: [value] if key == "opponents" else value for key, value in position.items()}
    game = Farkle("short.toml")
    assert result == game.solve(**keywords).as_dict() == game.solve(goal, **keywords).as_dict()


@pytest.mark.parametrize(
    ("options", "goal"),
    [
        ("", "average"),
        ("--score 200 --target 220", "target"),
        ("--score 200 --opponent 220 --opponent-open none", "win"),
    ],
)
def test_yahtzee_keywords_select_goal(hotdice, options, goal):
    command = f"yahtzee advise 11346 --open chance --yahtzee 0 {options}"
    assert hotdice.run_json(command) == hotdice.run_json(f"{command} --goal {goal}")


def test_yahtzee_endgame_reads_both_scorecards(hotdice):
    own_options = "--open large-straight,chance --yahtzee 0 --score 100"
    opponent_options = "--opponent-open FH --opponent-open 4K --opponent-yahtzee 0 --opponent 120"
    result = hotdice.run_json(f"yahtzee solve {own_options} {opponent_options}")
    assert (result["kind"], result["notes"]) == ("floating-point", [])
    assert result["value"] == approx(0.5014985679, abs=5e-11)
    assert result["position"]["opponent_open"] == ["four-of-a-kind", "full-house"]
    command = "yahtzee solve --open none --opponent-open none --opponent 200 --score"
    terminal_values = [hotdice.run_json(f"{command} {score}")["value"] for score in (199, 200, 201)]
    assert terminal_values == [0, 0.5, 1]


def test_yahtzee_query_accepts_german_box_names(hotdice):
    command = "yahtzee solve --rules kniffel --open Sechser --yahtzee 50 --upper 10 --exact"
    assert hotdice.run_json(command)["fraction"] == "2510639615/181398528"


FACEBOOK = "--rules facebook"
NOTES = [
    (f"farkle advise 123456 --goal turn --score 9800 {FACEBOOK}", "no score to reach"),
    (f"farkle advise 123456 --goal turn --farkles 2 {FACEBOOK}", "leaves out the penalty"),
    ("farkle solve --farkles 2", "these rules have no penalty"),
    (f"farkle solve --on-board {FACEBOOK}", "no opening minimum"),
    ("farkle solve --score 300 --target 1000", "No game gives a score of 300"),
    ("farkle advise 11346 --held 150", "5 dice with 150 points held"),
    ("farkle advise 123346 --held 200", "6 dice with 200 points held"),
    ("farkle chart --turns 1 --target 100000", "below 1e-15"),
    ("farkle advise 123456 --turns 1 --target 100000", "below 1e-15"),
    ("farkle solve --turns 1 --target 100000", "below 1e-15"),
    ("farkle chart --turns 1 --target 500 --score 600", "only ties"),
    (
        "yahtzee solve --open yahtzee --score 0 --opponent 0 --opponent-open yahtzee,chance",
        "played turn about",
    ),
    ("yahtzee advise 11346 --score 100", "score plays no part"),
    ("yahtzee solve --open chance --upper 0 --yahtzee 0 --score 200 --target 210", "at most 155"),
]


@pytest.mark.parametrize(("command", "note"), NOTES)
def test_query_notes_ignored_or_unreachable_input(hotdice, command, note):
    assert any(note in actual for actual in hotdice.run_json(command)["notes"])
    assert note in " ".join(hotdice.run_text(command).split())


@pytest.mark.parametrize(
    "command",
    [
        "farkle advise 114 --held 150",
        "farkle advise 123456 --held 1500",
        "farkle solve --rules classic --on-board",
        "farkle solve --goal total --turns 2 --farkles 2 --rules facebook",
        "yahtzee advise 11346",
        "yahtzee solve --open sixes --upper 45 --yahtzee 50 --score 200 --target 220",
        "yahtzee solve --open chance --rules plain",
    ],
)
def test_valid_query_has_no_notes(hotdice, command):
    result = hotdice.run_json(command)
    assert (result["notes"], result["kind"]) == ([], "floating-point")


@pytest.mark.parametrize(
    "command",
    [
        *(command for command, _ in NOTES),
        "farkle advise 114",
        "farkle advise 114 --held 150",
        "farkle solve --opponent 500",
        "farkle solve --goal turn --turns 3",
        "farkle chart --save farkle.txt --force",
        "farkle evaluate head --opponents 0,0",
        "farkle evaluate head --goal total",
        "farkle card head --rules exact.toml",
        "farkle card head --save farkle-house.toml",
        "farkle review farkle.txt",
        "farkle review farkle.txt --rules classic --goal total",
        "farkle review farkle.txt --rules facebook --goal target",
        "yahtzee advise 12346 --open aces,sixes,chance",
        "yahtzee solve --open sixes --goal win",
        "yahtzee evaluate four-rules --rules yatzy",
        "yahtzee review last-dice.txt",
        "yahtzee review joined.txt",
        "review farkle.txt",
        "review farkle.txt --rules classic",
        "review farkle.txt --rules facebook --goal target",
        "review last-dice.txt --rules plain",
        "page --save page.html",
    ],
)
def test_messages_name_only_options_of_their_command(hotdice, command):
    Path("exact.toml").write_text('base = "facebook"\nexact_finish = true')
    Path("last-dice.txt").write_text("11346 chance\n22246 twos")
    Path("joined.txt").write_text('@player "Ann" {"open": ["sixes"]}\n"Ann": 66612 sixes')
    _, stdout, stderr = hotdice.run(command)
    subcommand = command.split()[: 2 if command.startswith(("farkle", "yahtzee")) else 1]
    help_options = extract_options(hotdice.run_text(f"{' '.join(subcommand)} --help"))
    assert stdout + stderr and extract_options(stdout + stderr) <= help_options


def extract_options(text):
    return {*re.findall(r"(?<![\w-])--[a-z][a-z-]*", text)}


@pytest.mark.parametrize("changes", [{}, {"dice": 5, "full_house": 1500}])
def test_is_reachable_matches_forward_search(changes):
    rules = Farkle("facebook", **changes).rules

    @cache
    def list_transitions(dice):
        return {
            (move.left, move.points)
            for throw in throws(dice)
            for move in moves.legal_moves(rules, moves.Position(), throw)
        }

    reachable = {(rules.dice, 0)}
    for held in range(0, 1001, 50):
        for dice in range(1, rules.dice + 1):
            assert _limits.is_reachable(rules, dice, held) == ((dice, held) in reachable)
            if (dice, held) in reachable:
                reachable |= {(left, held + points) for left, points in list_transitions(dice)}


def test_yahtzee_score_must_include_upper_bonus(hotdice):
    command = "yahtzee solve --open chance --upper 63 --yahtzee 0 --target 100 --score"
    assert "leaves out the upper bonus of 35" in hotdice.run_failing(f"{command} 63")
    assert hotdice.run_json(f"{command} 98")["value"] == approx(1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Farkle("facebook", straigth=0), "did you mean straight"),
        (lambda: Farkle("facebook").solve(scor=0), "did you mean score"),
        (lambda: Farkle("facebook").advise([1, 15]), "not 15"),
        (lambda: Farkle("facebook").advise("1", held=50.5), "whole number"),
        (lambda: Farkle("facebook").review(), "a file or text"),
        (lambda: Yahtzee().advise("11346", rerolls=True), "whole number"),
        (lambda: Farkle("classic").solve(on_board="no"), "true or false, not 'no'"),
        (lambda: Farkle("facebook").solve(score=0, opponent=0, last_turn=1), "true or false"),
        (lambda: Farkle("facebook").solve(3), "unknown goal"),
        (lambda: Farkle("facebook").table(score=500), "takes no score"),
        (lambda: Farkle("facebook").distribution().at_least("300"), "must be a number"),
        (lambda: Farkle(source="classic"), "unknown key"),
        (lambda: Yahtzee().expectations(target=250), "unknown keyword"),
        (lambda: Farkle("facebook").solve("race", target=10**5000), "a value that large"),
        (lambda: Yahtzee().solve(open=5), "open must be boxes"),
        (lambda: Yahtzee().solve(exact="no"), "true or false"),
        (lambda: Yahtzee().solve(open="aces", filled="twos"), "not both"),
        (lambda: Yahtzee().solve(filled="pair"), "no box one-pair"),
        (lambda: Yahtzee().distribution(ties="random"), "tie rule"),
        (
            lambda: Farkle("facebook", exact_finish=True).solve("target", turns=1, target=500),
            "exact_finish",
        ),
    ],
)
def test_api_rejects_invalid_query(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_yahtzee_filled_is_complement_of_open(hotdice):
    filled = "--filled 1s,2s,3s,4s,5s --filled 3K,4K,FH,SS,LS --upper 40"
    assert hotdice.run_json(f"yahtzee advise 11346 {filled}") == hotdice.run_json(
        "yahtzee advise 11346 --open sixes,yahtzee,chance --upper 40"
    )


def test_integer_validation_accepts_numpy_integers_and_rejects_booleans():
    assert repr(Rules(straight=np.int64(1500), singles=[100, 0, 0, 0, 50, 0])) == repr(Rules())
    with pytest.raises(InputError, match="whole number"):
        Farkle("facebook").solve("total", turns=True)
