"""The goals that a Yahtzee player can optimize, and the optimal turn for each.

>>> from hotdice.yahtzee.moves import Position
>>> from hotdice.yahtzee.rules import PRESETS
>>> last = Position(frozenset(["chance"]))
>>> round(GOALS["average"].solver(PRESETS["plain"], last, Aim()).value, 2)
23.33
>>> round(GOALS["target"].solver(PRESETS["plain"], last, Aim(need=25)).value, 3)
0.417
>>> round(GOALS["win"].solver(PRESETS["plain"], last, Aim(need=0, opponent=last)).value, 3)
0.482

With 44455 and one reroll, scoring the Full House maximizes the expected points of this turn:

>>> from hotdice.yahtzee.moves import start
>>> turn = GOALS["turn"].solver(PRESETS["plain"], start(PRESETS["plain"]), Aim())
>>> turn.roll((4, 4, 4, 5, 5), rerolls=1), round(turn.keep((4, 4, 4), rerolls=1), 2)
(25.0, 20.69)
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from itertools import compress, product
from typing import NamedTuple

import numpy as np

from hotdice._common import goal
from hotdice._common.tables import Table
from hotdice.yahtzee import opponents, solve, target
from hotdice.yahtzee._solvers.states import encode_position
from hotdice.yahtzee.moves import FINISHED, Position, check, upper_totals
from hotdice.yahtzee.rules import UPPER, Rules
from hotdice.yahtzee.turn import Turn
lazy from hotdice.yahtzee import exact

__all__ = ["GOALS", "Aim", "Goal", "table"]


class Aim(NamedTuple):
    """The inputs of a goal besides the player's own position: the points that they `need` to reach
    the target or the opponent's score, and the position of their `opponent`."""

    need: int = 0
    opponent: Position = FINISHED


def _get_default_kind(rules: Rules, position: Position, aim: Aim) -> str:
    """Return the kind of a solved value. Only the goal "win" can be "approximate" instead."""
    return "floating-point"


@dataclass(frozen=True, kw_only=True)
class Goal(goal.Goal):
    """An objective of Yahtzee: its `name`, the `meaning` and `unit` of its values, the keywords of
    a position that it `reads`, and its `solver`, which returns the optimal `Turn` for the rules, a
    position and an `Aim`. `has_target` and `has_opponent` say which inputs it takes."""

    solver: Callable[[Rules, Position, Aim], Turn]
    value: Callable[[Rules, Position, Aim], float]  # also defined for a terminal state
    kind: Callable[[Rules, Position, Aim], str] = _get_default_kind
    fraction: Callable[[Rules, Position], Fraction] | None = None
    has_target: bool = False
    has_opponent: bool = False

    @property
    def needs_score(self) -> bool:
        """Whether the values depend on the score so far."""
        return self.has_target or self.has_opponent


def _compute_exact_value(rules: Rules, position: Position) -> Fraction:
    """Call `exact.value`. Naming it in `GOALS` would resolve the lazy import, and load numba."""
    return exact.value(rules, position)


def _build_myopic_turn(rules: Rules, position: Position, zero: float | Fraction) -> Turn:
    """Return the turn that maximizes its own reward. Its values have the type of `zero`."""
    return Turn.for_points(rules, position, to_come=lambda rules, next_position: zero)


def _compute_myopic_value(rules: Rules, position: Position) -> Fraction:
    check(rules, position)
    if not position.open:
        return Fraction(0)
    return Fraction(_build_myopic_turn(rules, position, Fraction(0)).value)


def _build_match(position: Position, aim: Aim) -> opponents.Match:
    return opponents.Match(position, aim.opponent, -aim.need)


def _get_win_kind(rules: Rules, position: Position, aim: Aim) -> str:
    is_solved = opponents.is_solved(rules, _build_match(position, aim))
    return "floating-point" if is_solved else "approximate"


_POSITION_FIELDS = ("open", "upper", "yahtzee")
GOALS = {
    definition.name: definition
    for definition in (
        Goal(
            name="average",
            meaning="expected points still to come",
            unit="points",
            reads=_POSITION_FIELDS,
            solver=lambda rules, position, _: solve.turn(rules, position),
            value=lambda rules, position, _: solve.value(rules, position),
            fraction=_compute_exact_value,
        ),
        Goal(
            name="target",
            meaning="chance of reaching the target",
            unit="chance",
            reads=(*_POSITION_FIELDS, "score", "target"),
            solver=lambda rules, position, aim: target.turn(rules, position, aim.need),
            value=lambda rules, position, aim: target.chance(rules, position, aim.need),
            has_target=True,
        ),
        Goal(
            name="win",
            meaning="chance of winning, a tie counting half",
            unit="chance",
            reads=(
                *_POSITION_FIELDS,
                "score",
                "opponent",
                *(f"opponent_{key}" for key in _POSITION_FIELDS),
            ),
            solver=lambda rules, position, aim: opponents.turn(rules, _build_match(position, aim)),
            value=lambda rules, position, aim: opponents.chance(rules, _build_match(position, aim)),
            kind=_get_win_kind,
            has_opponent=True,
        ),
        Goal(
            name="turn",
            meaning="expected points of this turn alone, bonuses included",
            unit="points",
            reads=_POSITION_FIELDS,
            solver=lambda rules, position, _: _build_myopic_turn(rules, position, 0.0),
            value=lambda rules, position, _: float(_compute_myopic_value(rules, position)),
            fraction=_compute_myopic_value,
        ),
    )
}
"""Each `Goal` by name."""


def table(rules: Rules) -> Table:
    """Tabulate the state value of every non-terminal position, with the empty scorecard first.
    The columns are `open` (the boxes, joined by commas), `upper`, `yahtzee` and `value`."""
    # The rows come in groups that differ only in the upper total.
    open_labels, yahtzee_points, masks, totals_by_group = [], [], [], []
    for is_open in product((True, False), repeat=len(rules.boxes)):
        open_boxes = list(compress(rules.boxes, is_open))
        if not open_boxes:
            continue
        filled_boxes = frozenset(rules.boxes).difference(open_boxes)
        totals = sorted(upper_totals(filled_boxes.intersection(UPPER)))
        for yahtzee in sorted({0, rules.yahtzee}) if "yahtzee" in filled_boxes else [0]:
            mask, _ = encode_position(rules, Position(frozenset(open_boxes), 0, yahtzee))
            open_labels.append(",".join(open_boxes))
            yahtzee_points.append(yahtzee)
            masks.append(mask)
            totals_by_group.append(totals)
    group_sizes = [len(totals) for totals in totals_by_group]
    row_masks, row_totals = np.repeat(masks, group_sizes), np.concatenate(totals_by_group)
    capped_totals = row_totals.clip(max=rules.upper_threshold)
    columns = {
        "open": np.array(open_labels, object).repeat(group_sizes),
        "upper": row_totals,
        "yahtzee": np.repeat(yahtzee_points, group_sizes),
        "value": solve.get_value_table(rules)[row_masks, capped_totals],
    }
    return Table(columns, f"Yahtzee: {GOALS['average'].meaning}")
