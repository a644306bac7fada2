"""The solved tables, in the layout that the web page reads.

A *player state* is a valid pair of a mode and a score: a player who is off the board has no score
above 0. Player states are indexed by mode, and within a mode by ascending score.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hotdice.farkle import grid
from hotdice.farkle._solvers import backward_induction, policy_iteration, two_players
from hotdice.farkle.grid import Floats, Ints
from hotdice.farkle.rules import Rules
from hotdice.farkle.turn import reach


class Mode(NamedTuple):
    """One mode of `grid.Modes`, in points."""

    farkles: int
    on_board: bool
    minimum: int  # the minimum bank
    penalty: int  # the points lost by a farkle
    after_farkle: int  # the next mode after a farkle; a bank leads to mode 0
    first_player: int  # the index of the player state with this mode and the minimum score


def describe_modes(rules: Rules) -> list[Mode]:
    """Return a record for each mode of `rules`."""
    modes, score_counts = grid.build_modes(rules), _count_scores_by_mode(rules)
    return [
        Mode(
            farkles=mode % modes.streak_count,
            on_board=modes.is_on_board(mode),
            minimum=int(modes.minimum[mode]) * rules.step,
            penalty=int(modes.penalty[mode]) * rules.step,
            after_farkle=int(modes.after_farkle[mode]),
            first_player=int(score_counts[:mode].sum()),
        )
        for mode in range(modes.size)
    ]


def get_min_score(rules: Rules) -> int:
    """Return the score of the first player state of each mode."""
    return grid.get_min_score(rules)


def export_expected_turns(rules: Rules) -> Floats:
    """Return the minimum expected turns to the target, at [player state]."""
    return _flatten_player_states(rules, policy_iteration.solve_race(rules))


def export_win_probabilities(rules: Rules) -> Floats:
    """Return the mover's win probability, at [mover's player state, opponent's player state]."""
    by_mover = _flatten_player_states(rules, two_players.solve_win_probabilities(rules))
    return _flatten_player_states(rules, by_mover.transpose(1, 2, 0)).T


def export_last_turn_probabilities(rules: Rules) -> Floats:
    """Return the maximum probability of banking at least t steps in one turn, at [t]."""
    probabilities = backward_induction.solve_target_probabilities(rules, 1, reach(rules))
    return probabilities[1, 0, backward_induction.compute_max_penalty(rules, 1) :]


def build_action_tree(rules: Rules) -> dict[str, list[float]]:
    """Return the legal actions of every throw class, as a forest with shared prefixes.

    A node represents its own action and those of its ancestors. The maximum over a class's actions
    is then a running maximum from the root, at about one comparison for each class.

    parent   [node]: the parent's index, or -1
    offset   [node]: the offset of the action's next state in a flattened [t, row] table
    chance   [node]: the probability of the class with exactly this node's actions
    stop     [row]: one past the last node of the row
    farkle   [row]: the probability of a farkle
    """
    classes = grid.classes(rules, "every")
    offsets = (classes.gain * rules.dice + classes.left).tolist()
    action_sets = [frozenset(offsets[start:stop]) for start, stop in pairwise(classes.first)]
    tree: dict[str, list[float]] = {"parent": [], "offset": [], "chance": [], "stop": []}
    for row in range(rules.dice):
        node_by_path: dict[frozenset[int], int] = {frozenset(): -1}
        class_indices = np.flatnonzero(classes.row == row)
        for class_index in sorted(class_indices, key=lambda index: len(action_sets[index])):
            actions = action_sets[class_index]
            # Extend the longest existing path that is a subset of this class's actions.
            path = max((subset for subset in node_by_path if subset <= actions), key=len)
            for offset in sorted(actions - path):
                tree["parent"].append(node_by_path[path])
                path = path | {offset}
                node_by_path[path] = len(tree["offset"])
                tree["offset"].append(offset)
                tree["chance"].append(0)
            tree["chance"][node_by_path[path]] += float(classes.chance[class_index])
        tree["stop"].append(len(tree["offset"]))
    return tree | {"farkle": classes.farkle.tolist()}


def _count_scores_by_mode(rules: Rules) -> Ints:
    """Return the number of valid scores below the target, at [mode]."""
    modes = grid.build_modes(rules)
    negative_count = -grid.get_min_score(rules) // rules.step
    is_on_board = modes.is_on_board(np.arange(modes.size))
    return negative_count + np.where(is_on_board, grid.count_steps(rules, rules.target), 1)


def _flatten_player_states(rules: Rules, table: Floats) -> Floats:
    """Convert `table` from [mode, score, ...] to [player state, ...]."""
    score_counts = _count_scores_by_mode(rules)
    return np.concatenate([rows[:count] for rows, count in zip(table, score_counts)])
