"""One optimal policy out of many: the greedy action under a tie-breaking rule.

Actions have a total order: larger keeps first, and among keeps of one size the lower faces first;
boxes in scorecard order. Of the greedy actions, "larger-earlier" selects the first in that order
and "smaller-later" selects the last.

>>> from hotdice.yahtzee import solve
>>> from hotdice.yahtzee.rules import Rules
>>> turn = solve.turn(Rules(boxes=("yahtzee",)))
>>> [move(turn, (1, 1, 2, 2, 3), rerolls=2, ties=ties) for ties in TIE_RULES]
[(1, 1), (2, 2)]
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from typing import Any

from hotdice.dice import Dice, spell
from hotdice.yahtzee.moves import (
    TIE_RULES,
    TOLERANCE,
    Entry,
    Keep,
    is_last_tie_selected,
    parse_keep,
    rolls_after,
)
from hotdice.yahtzee.turn import Turn

__all__ = ["TIE_RULES", "decisions", "final_rolls", "move"]


def move(turn: Turn, dice: Dice, rerolls: int, ties: str) -> Any:
    """Return the greedy action under the tie rule `ties`: a keep's dice, or at `rerolls` = 0 an
    entry."""
    q_values = turn.moves(dice, rerolls)
    max_value = max(q_values.values())
    greedy_actions = [action for action, q in q_values.items() if max_value - q <= TOLERANCE]
    return greedy_actions[-1 if is_last_tie_selected(ties) else 0]


@cache
def _list_roll_probabilities(keep: str, number_type: type) -> list[tuple[Dice, Any]]:
    """Return the items of `rolls_after` for the digits `keep`, converted to `number_type`."""
    probabilities = rolls_after(parse_keep(Keep(keep)))
    return [(roll, number_type(probability)) for roll, probability in probabilities.items()]


def decisions(
    strategy: Callable[[Dice, int], Entry | Keep], number: type = Fraction
) -> Iterator[tuple[Dice, int, Entry | Keep, Any]]:
    """Propagate probabilities through one turn of the policy `strategy(dice, rerolls)`.

    Yield each reachable decision as (dice, rerolls left, action, reach probability). The
    probabilities have the type `number`, such as Fraction or float.
    """
    keep_probabilities = {"": number(1)}
    for rerolls in (2, 1, 0):
        roll_probabilities: dict[Dice, Any] = defaultdict(number)
        for keep, keep_probability in keep_probabilities.items():
            for roll, conditional_probability in _list_roll_probabilities(keep, number):
                roll_probabilities[roll] += keep_probability * conditional_probability
        keep_probabilities = defaultdict(number)
        for roll, roll_probability in roll_probabilities.items():
            action = strategy(roll, rerolls)
            if isinstance(action, Keep):
                keep_probabilities[action.keep] += roll_probability
            yield roll, rerolls, action, roll_probability


def final_rolls(turn: Turn, ties: str) -> dict[Dice, Fraction]:
    """Return the distribution of the last roll of `turn` under the greedy policy for `ties`."""

    def select_action(dice: Dice, rerolls: int) -> Any:
        action = move(turn, dice, rerolls, ties)
        return Keep(spell(action)) if rerolls else action

    return {
        dice: probability
        for dice, rerolls, _, probability in decisions(select_action)
        if rerolls == 0
    }
