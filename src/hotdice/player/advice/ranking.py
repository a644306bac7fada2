"""Legal moves ranked by action value. Values that differ only by rounding error share a rank."""

from dataclasses import dataclass, field, replace

from hotdice._common.goal import Goal
from hotdice._common.noise import group_ties


@dataclass(frozen=True)
class Move:
    """One legal move: its text (`words`) and its action `value`. `loss` is the difference from the
    best move's value, and tied moves share a `rank`. If the value depends on an omitted keyword, it
    is None; `value_range` then has its minimum and maximum, and `loss` is the maximum over all
    cases. If such a keyword decides whether the move is legal, `legal_if` has the required value.

    Farkle sets `keep`, `then` ("bank" or "roll") and `points`, the turn's points after the keep.
    `then` is "bust" for a keep that passes a target which must be hit exactly.
    Yahtzee sets either `keep` ("" rerolls all five) or `box` and the `points` written there.
    """

    words: str
    value: float | None
    loss: float = 0.0
    rank: int = 1
    keep: str | None = None
    then: str | None = None
    box: str | None = None
    points: int | None = None
    value_range: tuple[float, float] | None = None
    legal_if: dict[str, int] | None = field(default=None, hash=False)


def rank_moves(moves: list[Move], goal: Goal) -> tuple[Move, ...]:
    """Return `moves` best first, with `loss` and `rank` set (competition ranking: 1, 1, 3).
    Tied moves get one common value, and keep their input order."""
    values = [move.value or 0.0 for move in moves]
    tie_groups = group_ties(values, goal.tied, descending=not goal.lower_is_better)
    ranking: list[Move] = []
    for indices in tie_groups:
        value, best_value = values[indices[0]], values[tie_groups[0][0]]
        loss, rank = abs(best_value - value), len(ranking) + 1
        ranking += [
            replace(moves[index], value=value, loss=loss, rank=rank) for index in sorted(indices)
        ]
    return tuple(ranking)


def is_loss_tied(goal: Goal, scale: float, one: float, other: float) -> bool:
    """Return whether two losses tie. A loss is a difference of values of magnitude up to `scale`,
    and has their rounding error. A loss of 0 marks a best move, and ties only with 0."""
    return bool(one) == bool(other) and goal.tied(scale + one, scale + other)
