"""The index of every hand of up to five dice, and lookup tables between hands."""

import numpy as np

from hotdice.dice import FACES, Dice, keeps, throws
from hotdice.yahtzee._solvers.states import Array

# The hands by decreasing size: the 252 rolls come first, and the empty hand last.
HANDS: list[Dice] = [hand for size in range(5, -1, -1) for hand in throws(size)]
HAND_INDEX = {hand: index for index, hand in enumerate(HANDS)}
HAND_COUNT = len(HANDS)
ROLL_COUNT = len(throws(5))
EMPTY_HAND = HAND_INDEX[()]


def _build_index_table(hand_lists: list[list[Dice]]) -> tuple[Array, Array]:
    """Return a zero-padded row of sorted hand indices for each list, and the length of each row."""
    table = np.zeros((len(hand_lists), max(map(len, hand_lists))), np.uint16)
    for row, hands in zip(table, hand_lists):
        row[: len(hands)] = sorted(HAND_INDEX[tuple(sorted(hand))] for hand in hands)
    return table, np.array([len(hands) for hands in hand_lists], np.uint8)


def _list_hands_plus_die(hand: Dice) -> list[Dice]:
    return [(*hand, face) for face in FACES] if len(hand) < 5 else []


def _list_hands_minus_die(hand: Dice) -> list[Dice]:
    return [keep for keep in keeps(hand) if len(keep) == len(hand) - 1]


# [keep, face - 1]: the hand with one more die of that face.
HAND_PLUS_DIE, _ = _build_index_table([_list_hands_plus_die(hand) for hand in HANDS])
# [hand, :DISTINCT_FACE_COUNTS[hand]]: the hands with one of its dice removed.
HAND_MINUS_DIE, DISTINCT_FACE_COUNTS = _build_index_table(
    [_list_hands_minus_die(hand) for hand in HANDS]
)
# [roll, :KEEP_COUNTS[roll]]: its keeps, in the order of `moves.list_sorted_keeps`.
KEEPS_BY_ROLL, KEEP_COUNTS = _build_index_table([keeps(roll) for roll in HANDS[:ROLL_COUNT]])
# [roll]: its face if it is five alike, and otherwise 0.
FIVE_ALIKE_FACE = np.array([roll[0] if len(set(roll)) == 1 else 0 for roll in throws(5)], np.uint8)
