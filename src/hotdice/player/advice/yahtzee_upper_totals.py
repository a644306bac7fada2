"""A Yahtzee turn, vectorized over the upper total. Each value is an array with one element for each
total, so all totals together cost about as much as one."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from hotdice.yahtzee import solve
from hotdice.yahtzee.moves import Entry, Position, play
from hotdice.yahtzee.rules import Rules
from hotdice.yahtzee.turn import Turn


class _VectorizedTurn(Turn):
    """A `Turn` whose maximum over actions is elementwise."""

    def _compute_maximum(self, q_values: Iterable[Any]) -> Any:
        return np.maximum.reduce(list(q_values))


def solve_vectorized_turn(
    rules: Rules, position: Position, upper_totals: Sequence[int], includes_later_turns: bool
) -> Turn:
    """Return the turn that maximizes expected points from `position`, with each of `upper_totals`
    as its upper total. Without `includes_later_turns`, only this turn's reward counts."""
    totals, threshold = np.array(upper_totals), rules.upper_threshold

    def compute_q_values(entry: Entry) -> Any:
        _, next_state = play(rules, position, entry)
        next_totals = totals + next_state.upper - position.upper
        earns_bonus = (totals < threshold) & (next_totals >= threshold)
        rewards = entry.points + entry.extra_bonus + np.where(earns_bonus, rules.upper_bonus, 0.0)
        if not includes_later_turns:
            return rewards
        next_values = solve.values_by_upper(rules, next_state.open, next_state.yahtzee)
        return rewards + next_values[next_totals.clip(max=threshold)]

    return _VectorizedTurn(rules, position, compute_q_values)
