"""A NumPy array in place of any public argument gives a result or an `InputError`."""

import inspect
from contextlib import suppress
from dataclasses import asdict
from functools import partial

import numpy as np
import pytest

from hotdice import Farkle, InputError, Yahtzee, rulebook
from hotdice.farkle import goals, moves, opponents, strategies
from hotdice.yahtzee import extremes, outcomes, solve, target, ties
from hotdice.yahtzee import moves as yahtzee_moves
from hotdice.yahtzee import strategies as yahtzee_strategies

FARKLE = Farkle("classic", target=600)
YAHTZEE = Yahtzee(boxes=["sixes", "chance"])
TIE_RULE = "larger-earlier"
ROLL = (1, 2, 3, 6, 6)
FARKLE_POSITION = {
    "score": 0,
    "farkles": 0,
    "on_board": False,
    "target": 600,
    "opponent": 500,
    "opponent_farkles": 0,
    "opponent_on_board": True,
    "last_turn": False,
}
SCORECARD = {"open": "chance", "upper": 6, "yahtzee": 0}
OPPONENT = {"opponent": 6, "opponent_open": "chance", "opponent_upper": 6, "opponent_yahtzee": 0}


def list_player_calls():
    """Return (function, valid keywords). Each function's other parameters have defaults."""
    simulation, distribution = FARKLE.simulate(games=2), FARKLE.distribution()
    return [
        (Farkle, asdict(FARKLE.rules)),
        (Yahtzee, asdict(YAHTZEE.rules)),
        (FARKLE.solve, FARKLE_POSITION),
        (FARKLE.solve, {"score": 0, "opponents": [0, 500], "approximate": True}),
        (FARKLE.advise, {"dice": "1", "held": 300, "turns": 2}),
        (FARKLE.chart, {}),
        (FARKLE.review, {"text": "bank 500", **FARKLE_POSITION}),
        (FARKLE.review, {"text": "bank 500", "turns": 2, "opponents": None}),
        (FARKLE.distribution, {}),
        (FARKLE.table, {"turns": 1}),
        (FARKLE.evaluate, {"strategy": "best"}),
        (FARKLE.simulate, {"games": 2}),
        (FARKLE.card, {"source": "bank = 300"}),
        (YAHTZEE.solve, {"score": 6, **SCORECARD, **OPPONENT}),
        (YAHTZEE.solve, {"filled": "sixes", "upper": 6, "score": 6, "target": 20}),
        (YAHTZEE.advise, {"dice": ROLL}),
        (YAHTZEE.review, {"text": "12366 sixes"}),
        (YAHTZEE.distribution, {}),
        (YAHTZEE.expectations, {}),
        (YAHTZEE.covariance, {}),
        (YAHTZEE.evaluate, {"strategy": "best"}),
        (YAHTZEE.evaluate, {"estimate": lambda positions: 0}),
        (YAHTZEE.simulate, {"games": 2}),
        (Yahtzee().card, {}),
        (YAHTZEE.price, {"advice": 'keep = { if = "rerolls = 1", dice = "all five" }'}),
        (simulation.log, {}),
        (simulation.save, {"folder": "games"}),
        (distribution.at_least, {"score": 300}),
        (distribution.save, {"file": "turn.csv"}),
        (FARKLE.card("bank = 300").save, {"file": "card.toml"}),
        (rulebook.preset, {"typed": "classic", "game": "farkle"}),
    ]


def list_solver_calls():
    """Like `list_player_calls`, with the rules, positions and moves already bound."""
    rules, turn = FARKLE.rules, goals.solve(FARKLE.rules)
    yahtzee_rules, yahtzee_turn = YAHTZEE.rules, solve.turn(YAHTZEE.rules)
    start = yahtzee_moves.start(yahtzee_rules)
    return [
        (partial(goals.value, rules), {}),
        (partial(strategies.best, rules), {}),
        (partial(strategies.quota, rules), {}),
        (partial(moves.legal_moves, rules, moves.Position()), {"dice": (1, 5), "held": 300}),
        (partial(opponents.Outlook, rules), {"scores": [0, 500, 0]}),
        (turn.roll, {"dice": 2, "held": 300}),
        (turn.bank, {"held": 300}),
        (turn.can_bank, {"dice": 2, "held": 300}),
        (turn.best, {"dice": 2, "held": 300}),
        (turn.chart, {"dice": 2, "up_to": 300}),
        (partial(yahtzee_moves.legal_moves, yahtzee_rules, start), {"dice": ROLL, "rerolls": 1}),
        (yahtzee_turn.boxes, {"dice": ROLL}),
        (yahtzee_turn.keeps, {"dice": ROLL, "rerolls": 1}),
        (yahtzee_turn.moves, {"dice": ROLL, "rerolls": 1}),
        (yahtzee_turn.roll, {"dice": ROLL, "rerolls": 1}),
        (yahtzee_turn.keep, {"keep": (6, 6), "rerolls": 1}),
        (yahtzee_turn.worth, {"move": yahtzee_moves.Keep("66"), "rerolls": 1}),
        (
            partial(yahtzee_strategies.move, yahtzee_turn),
            {"dice": ROLL, "rerolls": 1, "ties": TIE_RULE},
        ),
        (partial(outcomes.distribution, yahtzee_rules), {"ties": TIE_RULE, "zero_in": "sixes"}),
        (partial(outcomes.yahtzees, yahtzee_rules), {"ties": TIE_RULE}),
        (partial(extremes.highest, yahtzee_rules), {"ties": TIE_RULE}),
        (partial(extremes.lowest, yahtzee_rules), {"ties": TIE_RULE}),
        (partial(extremes.earliest_turns, yahtzee_rules), {"ties": TIE_RULE}),
        (partial(target.chance, yahtzee_rules, start), {"need": 20}),
        (partial(target.turn, yahtzee_rules, start), {"need": 20}),
        (partial(target.chances, yahtzee_rules), {"up_to": 20}),
        (partial(ties.zero_range, yahtzee_rules), {"row": "sixes"}),
    ]


def build_arrays(value):
    """Return empty, 0-d, 1-d and 2-d arrays, of integers and of copies of `value`."""
    is_plain = isinstance(value, int | str | tuple | list)
    elements = [3, value] if is_plain else [3]
    return [
        np.array([]),
        *(
            np.array(nested)
            for item in elements
            for nested in (item, [item], [item] * 2, [[item] * 2] * 2)
        ),
    ]


@pytest.mark.slow
@pytest.mark.parametrize("list_calls", [list_player_calls, list_solver_calls])
def test_array_argument_gives_result_or_input_error(list_calls, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    failures = {}
    for function, keywords in list_calls():
        function(**keywords)
        defaults = {
            name: parameter.default
            for name, parameter in inspect.signature(function).parameters.items()
            if parameter.default is not parameter.empty
        }
        for name, value in (defaults | keywords).items():
            for array in build_arrays(value):
                try:
                    with suppress(InputError):
                        function(**keywords | {name: array})
                except Exception as error:
                    function_name = getattr(function, "func", function).__qualname__
                    failures[f"{function_name}({name}=)"] = f"{array!r}: {error!r}"
    assert failures == {}


def test_dice_accept_array():
    assert YAHTZEE.advise(np.array(ROLL)) == YAHTZEE.advise(ROLL)
    assert FARKLE.advise(np.array(5), held=300) == FARKLE.advise(5, held=300)
