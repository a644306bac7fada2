"""Farkle rule sets that are small enough for the naive solver, and positions for its states."""

from dataclasses import replace

import pytest

from hotdice.farkle.moves import Position
from hotdice.farkle.rules import PRESETS, Rules

FACEBOOK, ZILCH, MINIMAL, CLASSIC = (
    PRESETS[name] for name in ("facebook", "zilch", "minimal", "classic")
)
SMALL_RULES = {
    "facebook": Rules(target=400, floor=-100, penalty=100, bank_minimum=150),
    "zilch": replace(ZILCH, target=350, floor=-50),
    "minimal": replace(MINIMAL, target=500),
    "classic": replace(CLASSIC, target=200, opening_minimum=150),
    "forced": Rules(must_roll_hot_dice=True, target=200, penalty=0, bank_minimum=150),
    "board-and-penalty": Rules(target=150, floor=-50, bank_minimum=0, opening_minimum=100),
    "odd-scores": Rules(
        singles=(90, 0, 0, 0, 60, 0),
        triples=(600, 210, 300, 420, 510, 600),
        bank_minimum=100,
        penalty=0,
        target=200,
    ),
}
parametrize_small_rules = pytest.mark.parametrize("rules", SMALL_RULES.values(), ids=SMALL_RULES)


def make_position(mover, opponent=(0, 0, None), **fields):
    """Return the position for two player states, each (score, farkles in a row, on the board)."""
    score, farkles, on_board = mover
    opponent_score, opponent_farkles, opponent_on_board = opponent
    return Position(
        score=score,
        farkles=farkles,
        on_board=on_board,
        opponent=opponent_score,
        opponent_farkles=opponent_farkles,
        opponent_on_board=opponent_on_board,
        **fields,
    )
