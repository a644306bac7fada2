"""The discrete state space of a rule set, as the solvers use it.

step         the unit of points: every score is a multiple of `rules.step`
turn state   (t, n): t steps held in this turn, and n dice to throw
action       the effect of one keep: its reward in steps, and the dice left
throw class  all the throws of n dice that have the same legal actions
mode         the state between turns apart from the score: farkles in a row, and on the board

One die scores with a 1 or a 5, so it has two throw classes, with rewards of two steps and one:

>>> from hotdice.farkle.rules import PRESETS
>>> throw_classes = classes(PRESETS["facebook"], "every")
>>> first_actions = throw_classes.first[:-1][throw_classes.row == 0]
>>> throw_classes.gain[first_actions].tolist()
[2, 1]
"""

from collections import Counter
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hotdice._common.errors import InputError
from hotdice.dice import Dice, throws
from hotdice.farkle.moves import FARKLE, Position, is_on_board, play
from hotdice.farkle.rules import FARKLES, Rules, dice_left, legal_keeps

__all__ = ["Classes", "classes"]

type Floats = NDArray[np.float64]
type Ints = NDArray[np.int64]
type Action = tuple[int, int]  # the reward in steps, and the row of the next throw
type ClassKey = tuple[int, tuple[Action, ...]]  # the row of a throw class, and its legal actions

NEGLIGIBLE = 1e-15
"""An upper bound on the probability that a turn passes its truncation depth, under any policy."""
TIE_TOLERANCE = 1e-14  # relative: values that differ by no more than this are tied
MAX_STEPS = 50_000  # in one turn


class Classes(NamedTuple):
    """The scoring throws, merged into classes with equal legal actions. Row n - 1 is for n dice.

    farkle   [row]: the probability of a farkle
    row      [class]: the row of the class, in ascending order
    chance   [class]: the probability of the class
    first    [class + 1]: class i has the actions from first[i] up to first[i + 1]
    gain     [action]: the reward in steps, in descending order within a class
    left     [action]: the row of the next throw
    """

    farkle: Floats
    row: Ints
    chance: Floats
    first: Ints
    gain: Ints
    left: Ints

    def offsets(self) -> Ints:
        """Return the offset of each action's next state in a flattened [t, row] table.

        The result has shape [action, class]. A class with fewer actions repeats its last one.
        """
        max_action_count = np.diff(self.first).max()
        index_in_class = np.arange(max_action_count)[:, None]
        action = np.minimum(self.first[:-1] + index_in_class, self.first[1:] - 1)
        return (self.gain * len(self.farkle) + self.left)[action]


@cache
def classes(rules: Rules, keeps: Literal["every", "best"]) -> Classes:
    """Return the throw classes of `rules`.

    With `keeps="every"`, each legal keep is an action. With `keeps="best"`, only the largest reward
    for each number of dice left is. That is optimal if values never decrease with the points held.
    """
    class_counts: Counter[ClassKey] = Counter()  # of ordered throws
    farkle_counts = np.zeros(rules.dice)
    for row in range(rules.dice):
        for throw, ordering_count in throws(row + 1).items():
            actions = _list_actions(rules, throw)
            if keeps == "best":
                actions = _drop_dominated_actions(actions)
            if actions:
                class_counts[row, actions] += ordering_count
            else:
                farkle_counts[row] += ordering_count
    _validate_farkle_risk(list(class_counts), farkle_counts)
    all_actions = [action for _, actions in class_counts for action in actions]
    rewards, next_rows = np.array(all_actions).T.copy()
    return Classes(
        farkle=farkle_counts / 6 ** np.arange(1, rules.dice + 1),
        row=np.array([row for row, _ in class_counts]),
        chance=np.array([count / 6 ** (row + 1) for (row, _), count in class_counts.items()]),
        first=np.cumsum([0] + [len(actions) for _, actions in class_counts]),
        gain=rewards,
        left=next_rows,
    )


@lru_cache(maxsize=4096)
def _list_actions(rules: Rules, throw: Dice) -> tuple[Action, ...]:
    """Return the distinct legal actions of `throw`, in descending order of reward."""
    actions = {
        (points // rules.step, dice_left(len(throw), len(keep), rules.dice) - 1)
        for keep, points in legal_keeps(rules, throw).items()
    }
    return tuple(sorted(actions, reverse=True))


def _drop_dominated_actions(actions: tuple[Action, ...]) -> tuple[Action, ...]:
    """Return the first of `actions`, which has the largest reward, for each number of dice left."""
    action_by_row: dict[int, Action] = {}
    for reward, next_row in actions:
        action_by_row.setdefault(next_row, (reward, next_row))
    return tuple(action_by_row.values())


def _validate_farkle_risk(class_keys: list[ClassKey], farkle_counts: Floats) -> None:
    """Raise `InputError` if a player can stay forever among the rows that never farkle.

    A row is removed from that set if one of its throw classes has no action that stays in the set.
    """
    safe_rows = set(np.flatnonzero(farkle_counts == 0).tolist())
    for _ in range(len(safe_rows)):
        for row, actions in class_keys:
            if safe_rows.isdisjoint(next_row for _, next_row in actions):
                safe_rows.discard(row)
    if safe_rows:
        raise InputError("the best turn never ends: these rules let a player roll on with no risk")


class Modes(NamedTuple):
    """The modes of a rule set. Only distinctions that affect play under the rules are kept.

    A *streak* is a number of farkles in a row. Modes 0 to `streak_count - 1` are on the board, by
    streak; any further modes are off the board, by streak. A bank always leads to mode 0.
    """

    streak_count: int
    after_farkle: Ints  # [mode]: the next mode after a farkle
    penalty: Ints  # [mode]: the steps lost by a farkle
    minimum: Ints  # [mode]: the minimum bank, in steps

    @property
    def size(self) -> int:
        """The number of modes."""
        return len(self.penalty)

    def get_index(self, farkles: int, on_board: bool) -> int:
        """Return the mode of a player with `farkles` farkles in a row."""
        streak = farkles % self.streak_count
        if on_board or self.size == self.streak_count:
            return streak
        return self.streak_count + streak

    def is_on_board(self, mode: Any) -> Any:
        """Return whether `mode`, an integer or an array, is on the board."""
        return mode < self.streak_count

    def apply_farkle(self, mode: Any, score_index: Any) -> tuple[Any, Any]:
        """Return the next (mode, score index) after a farkle. Score index 0 is the floor."""
        return self.after_farkle[mode], np.maximum(score_index - self.penalty[mode], 0)


def list_mode_positions(rules: Rules) -> list[Position]:
    """Return a representative position for each mode."""
    streaks = range(FARKLES if rules.penalty else 1)
    has_opening_minimum = rules.minimum(on_board=False) > rules.minimum()
    board_flags = [True, False] if has_opening_minimum else [True]
    return [Position(farkles=streak, on_board=flag) for flag in board_flags for streak in streaks]


@cache
def build_modes(rules: Rules) -> Modes:
    """Return the modes of `rules`. Their farkle transitions are derived from `moves.play`."""
    positions = list_mode_positions(rules)
    rewards, next_positions = zip(*(play(rules, position, FARKLE) for position in positions))
    next_modes = [positions.index(replace(position, score=0)) for position in next_positions]
    minimums = [rules.minimum(is_on_board(position)) for position in positions]
    return Modes(
        streak_count=FARKLES if rules.penalty else 1,
        after_farkle=np.array(next_modes),
        penalty=count_steps(rules, -np.array(rewards)),
        minimum=count_steps(rules, np.array(minimums)),
    )


def get_mode(rules: Rules, position: Position) -> int:
    """Return the mode of the player to move in `position`."""
    return build_modes(rules).get_index(position.farkles, is_on_board(position))


def get_state_index(rules: Rules, position: Position, owner: str = "the") -> tuple[int, int]:
    """Return the (mode, score index) of the player to move. Score index 0 is the floor.

    Raise `InputError`, with a message that starts with `owner`, if the score is below the floor.
    """
    min_score = get_min_score(rules)
    if position.score < min_score:
        raise InputError(
            f"{owner} score of {position.score:,} is below the floor of {rules.floor:,}"
        )
    return get_mode(rules, position), (position.score - min_score) // rules.step


def count_steps(rules: Rules, points: Any) -> Any:
    """Return `points`, an integer or an array, in steps, rounded up."""
    return -(-points // rules.step)  # ceiling division


def get_min_score(rules: Rules) -> int:
    """Return the minimum score of the race and of the multiplayer games: score index 0."""
    return rules.floor if rules.penalty else 0


def count_race_scores(rules: Rules) -> int:
    """Return the number of scores from the minimum up to, but excluding, the target."""
    return count_steps(rules, rules.target - get_min_score(rules))


def make_size_error(rules: Rules, problem_name: str) -> InputError:
    """Return the error for a problem whose state space under `rules` is too large to solve."""
    return InputError(
        f"the grid is too large for {problem_name}: there are too many scores in steps of "
        f"{rules.step:,} (the greatest common divisor of the scores, penalty and floor); "
        "use rounder scores, a smaller penalty or a lower target"
    )
