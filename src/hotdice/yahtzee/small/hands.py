"""One turn of Yahtzee, for a batch of states: the Bellman backup, and its forward counterpart.

A turn has three decisions: a keep, another keep, and an entry. Values propagate backwards through
them, by an expectation where the dice decide and a maximum where the player does. Probabilities
propagate forwards.

A *hand* is a multiset of at most five dice, so every roll and every keep is a hand. Rerolling three
dice is the same as throwing one die three times. Each step therefore needs only the hands with one
die more or one die fewer, and the 462 x 252 matrix P(roll | keep) is never formed.

After the keep 6666, the last die makes a Yahtzee with probability 1/6:

>>> import numpy as np
>>> keep_probabilities = np.zeros((len(HANDS), 1))
>>> keep_probabilities[NUMBER[6, 6, 6, 6]] = 1
>>> throw_the_rest(keep_probabilities)[NUMBER[6, 6, 6, 6, 6]].round(4)
array([0.1667])
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hotdice.dice import FACES, Dice, keeps, throws

__all__ = [
    "HANDS",
    "KEEPS",
    "NUMBER",
    "ROLLS",
    "Decision",
    "average",
    "best_keep",
    "solve_turn",
    "throw_the_rest",
]

type Array = NDArray[Any]
type Divide = Callable[[Array, int], Array]

ROLLS = list(throws(5))
"""The 252 rolls of five dice."""
HANDS = [hand for size in (5, 4, 3, 2, 1, 0) for hand in throws(size)]
"""The 462 hands, by decreasing size. The rolls come first, so a roll has one index in both."""
NUMBER = {hand: index for index, hand in enumerate(HANDS)}
"""The index of each hand in `HANDS`, and so on a hand, keep or roll axis."""
EMPTY_HAND = NUMBER[()]
ZERO_ROW = len(HANDS)  # the index of the row that `append_zero_row` adds


def append_zero_row(array: Array) -> Array:
    """Return a copy of `array` [hand, state] with a row of zeros at `ZERO_ROW`. Index lists are
    padded with that row, as it changes neither a sum nor a maximum of nonnegative numbers."""
    return np.vstack([array, np.zeros_like(array[0])])


def pad_actions(actions: list[int], slot_count: int) -> list[int]:
    """Repeat the last of `actions` up to `slot_count`, so that the legal actions of all rolls fit
    one array. A repeated action changes neither the maximum nor the first or last maximizer."""
    return actions + actions[-1:] * (slot_count - len(actions))


def _list_supersets(hand: Dice) -> list[int]:
    """Return the indices of the six hands that add one die to `hand`."""
    return [NUMBER[tuple(sorted((*hand, face)))] for face in FACES]


def _list_subsets(hand: Dice) -> list[int]:
    """Return the indices of the distinct hands that remove one die from `hand`, padded to its size.

    >>> _list_subsets((1, 1, 5)) == [NUMBER[1, 1], NUMBER[1, 5], ZERO_ROW]
    True
    """
    subsets = [NUMBER[keep] for keep in keeps(hand) if len(keep) == len(hand) - 1]
    return subsets + [ZERO_ROW] * (len(hand) - len(subsets))


def _list_keeps(roll: Dice) -> list[int]:
    """Return the indices of the keeps of `roll` in increasing order, padded to 2^5 slots."""
    return pad_actions(sorted(NUMBER[keep] for keep in keeps(roll)), 2**5)


# By hand size: the slice of `HANDS` with that size, and its neighbours as [neighbour, hand].
SLICES = {size: slice(NUMBER[(1,) * size], NUMBER[(6,) * size] + 1) for size in range(6)}
SUPERSETS = {size: np.transpose(list(map(_list_supersets, throws(size)))) for size in range(5)}
SUBSETS = {size: np.transpose(list(map(_list_subsets, throws(size)))) for size in range(1, 6)}

KEEPS = np.transpose([_list_keeps(roll) for roll in ROLLS])
"""[slot, roll]: the legal keeps of each roll, larger keeps first. Keeping all five is a pass."""


def average(of_rolls: Array, divide: Divide = np.divide) -> Array:
    """Return the action values [keep, state], given the values `of_rolls` [roll, state].

    This is the expectation step: the value of a hand is the mean over its six supersets.
    `divide` does the division by 6, which `proof` rounds down.
    """
    values = np.empty((len(HANDS), of_rolls.shape[1]), of_rolls.dtype)  # [hand, state]
    values[SLICES[5]] = of_rolls
    for size in (4, 3, 2, 1, 0):
        superset_values = values.take(SUPERSETS[size], axis=0)  # [face, hand, state]
        values[SLICES[size]] = divide(superset_values.sum(axis=0), 6)
    return values


def best_keep(of_keeps: Array) -> Array:
    """Return the values [roll, state], given nonnegative action values `of_keeps` [keep, state].

    This is the maximization step: the best keep in a hand is the whole hand, or the best keep in
    one of its subsets.
    """
    values = append_zero_row(of_keeps)  # [hand, state]
    for size in (1, 2, 3, 4, 5):
        best_subset_values = values.take(SUBSETS[size], axis=0).max(axis=0)
        values[SLICES[size]] = np.maximum(values[SLICES[size]], best_subset_values)
    return values[SLICES[5]]


def throw_the_rest(of_keeps: Array) -> Array:
    """Return the probabilities [roll, state], given the probabilities `of_keeps` [keep, state].

    This is the transpose of `average`. A hand is either kept, or made from one of its subsets by
    a die that shows the missing face, which has probability 1/6.
    """
    probabilities = append_zero_row(of_keeps)  # [hand, state]
    for size in (1, 2, 3, 4, 5):
        probabilities[SLICES[size]] += probabilities.take(SUBSETS[size], axis=0).sum(axis=0) / 6
    return probabilities[SLICES[5]]


class Decision(NamedTuple):
    """One decision stage of a turn: the legal actions (`menu`), the action values (`of_moves`) and
    the value of each roll (`of_rolls`)."""

    menu: Array  # [slot, roll]: the index of a legal action
    of_moves: Array  # [action, state]
    of_rolls: Array  # [roll, state]: the maximum of `of_moves` over the roll's legal actions

    def is_best(self, tolerance: float) -> Array:
        """Return [slot, roll, state]: whether the action is greedy, to within `tolerance`."""
        return self.of_moves.take(self.menu, axis=0) >= self.of_rolls - tolerance


def solve_turn(
    menu: Array, of_entries: Array, divide: Divide = np.divide
) -> tuple[Array, list[Decision]]:
    """Apply the Bellman backup. Return the values [state], and the decisions in the order of play.

    `menu` [slot, roll] holds the legal entries, and `of_entries` [entry, state] their nonnegative
    action values. `divide` is passed to `average`.
    """
    roll_values = of_entries.take(menu, axis=0).max(axis=0)  # R_0
    decisions = [Decision(menu, of_entries, roll_values)]
    for _rerolls in (1, 2):
        keep_values = average(roll_values, divide)  # K_1, then K_2
        roll_values = best_keep(keep_values)  # R_1, then R_2
        decisions.insert(0, Decision(KEEPS, keep_values, roll_values))
    state_values = average(roll_values, divide)[EMPTY_HAND]  # K_3(no dice)
    return state_values, decisions
