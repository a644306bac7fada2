"""Advice for a position with unknown keywords.

The caller computes the action values in every position that is consistent with the query. This
module partitions those positions into cases, each of which has a move that is best throughout. It
starts with one group for each position, and merges groups greedily along one keyword at a time, so
that every case is a Cartesian product of values and can be stated as a conjunction.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from hotdice._common.goal import Goal
from hotdice._common.noise import group_ties
from hotdice.player.advice.ranking import Move, is_loss_tied, rank_moves
from hotdice.player.advice.unknowns import Domains, format_condition

type Action = Any  # an element of either game's `legal_moves`
type MoveBuilder = Callable[[Action, float | None], Move]  # (action, action value) -> Move

_LEGALITY_KEYWORDS = ("on_board", "yahtzee")  # no other unknown changes the legal actions


class Valuation(NamedTuple):
    """The action values of one position, in which the unknown keywords have this `assignment`."""

    assignment: dict[str, int]
    q_values: dict[Action, float]  # empty after a farkle
    best_value: float

    def list_best_actions(self, goal: Goal) -> list[Action]:
        """Return the actions whose values tie with `best_value`, in the order of `q_values`."""
        return [
            action for action, value in self.q_values.items() if goal.tied(value, self.best_value)
        ]


@dataclass(frozen=True)
class Case:
    """Positions that share a best move. `when` maps each deciding keyword to its values in this
    case, and `words` is that condition as text. `moves` are ranked as in `Advice`."""

    when: dict[str, list[int]]
    words: str
    moves: tuple[Move, ...]


@dataclass
class _Group:
    """The positions in the Cartesian product of `values_by_keyword`."""

    values_by_keyword: dict[str, list[int]]
    valuations: list[Valuation]
    best_actions: set[Action]  # best in all `valuations`


def group_into_cases(
    valuations: list[Valuation], domains: Domains, goal: Goal, build_move: MoveBuilder
) -> tuple[Case, ...]:
    """Partition `valuations` into cases. If some action is best in all of them, return one case,
    whose `when` is empty."""
    groups = [
        _Group(
            values_by_keyword={keyword: [value] for keyword, value in valuation.assignment.items()},
            valuations=[valuation],
            best_actions=set(valuation.list_best_actions(goal)),
        )
        for valuation in valuations
    ]
    is_farkle = not valuations[0].q_values
    if is_farkle or set.intersection(*(group.best_actions for group in groups)):
        return (Case({}, "", _rank_by_maximum_loss(valuations, goal, build_move)),)
    for keyword in reversed(domains):
        groups = _merge_groups(groups, keyword)
    return tuple(_build_case(group, domains, goal, build_move) for group in groups)


def _merge_groups(groups: list[_Group], keyword: str) -> list[_Group]:
    """Merge the groups that differ only in `keyword`, and have a best action in common."""
    merged: list[_Group] = []
    mask: dict[str, list[int]] = {keyword: []}
    for group in groups:
        for earlier in reversed(merged):
            is_aligned = earlier.values_by_keyword | mask == group.values_by_keyword | mask
            if is_aligned and earlier.best_actions & group.best_actions:
                earlier.values_by_keyword[keyword] += group.values_by_keyword[keyword]
                earlier.valuations += group.valuations
                earlier.best_actions &= group.best_actions
                break
        else:
            merged.append(group)
    return merged


def _build_case(group: _Group, domains: Domains, goal: Goal, build_move: MoveBuilder) -> Case:
    conditions = {
        keyword: values
        for keyword, values in group.values_by_keyword.items()
        if len(values) < len(domains[keyword])
    }
    text = " and ".join(
        format_condition(keyword, values, domains[keyword])
        for keyword, values in conditions.items()
    )
    return Case(conditions, text, _rank_by_maximum_loss(group.valuations, goal, build_move))


def _rank_by_maximum_loss(
    valuations: list[Valuation], goal: Goal, build_move: MoveBuilder
) -> tuple[Move, ...]:
    """Rank the actions by their maximum loss over `valuations` (minimax regret)."""
    if len(valuations) == 1:
        q_values = valuations[0].q_values
        return rank_moves([build_move(action, value) for action, value in q_values.items()], goal)
    actions = dict.fromkeys(action for valuation in valuations for action in valuation.q_values)
    moves = [_summarize_action(action, valuations, goal, build_move) for action in actions]
    scale = max(abs(valuation.best_value) for valuation in valuations)
    is_tied = partial(is_loss_tied, goal, scale)
    tie_groups = group_ties([move.loss for move in moves], is_tied, descending=False)
    if tie_groups:  # only a move that is legal in every position may have rank 1
        always_legal = [index for index in tie_groups[0] if not moves[index].legal_if]
        sometimes_legal = [index for index in tie_groups[0] if moves[index].legal_if]
        tie_groups[:1] = [always_legal, sometimes_legal]
    ranking: list[Move] = []
    for indices in tie_groups:
        rank = len(ranking) + 1
        ranking += [replace(moves[index], rank=rank) for index in sorted(indices)]
    return tuple(ranking)


def _summarize_action(
    action: Action, valuations: list[Valuation], goal: Goal, build_move: MoveBuilder
) -> Move:
    """Return `action` with its value range and maximum loss, over the positions that allow it."""
    legal_valuations = [valuation for valuation in valuations if action in valuation.q_values]
    values = [valuation.q_values[action] for valuation in legal_valuations]
    loss = max(
        0.0 if goal.tied(value, valuation.best_value) else abs(valuation.best_value - value)
        for value, valuation in zip(values, legal_valuations)
    )
    legal_if: dict[str, int] | None = None
    if len(legal_valuations) < len(valuations):
        assignment = legal_valuations[0].assignment
        legal_if = {key: assignment[key] for key in _LEGALITY_KEYWORDS if key in assignment}
    minimum, maximum = min(values), max(values)
    if goal.tied(minimum, maximum):
        return replace(build_move(action, minimum), loss=loss, legal_if=legal_if)
    move = build_move(action, None)
    return replace(move, loss=loss, legal_if=legal_if, value_range=(minimum, maximum))
