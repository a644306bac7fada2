"""The Bellman backup through one turn: the recurrence of `yahtzee/turn.py`, compiled.

Every Yahtzee solver calls it. Given the Q-value of each action, it works backward over the 462
hands of up to five dice:

    roll, no reroll left = the maximum Q-value of its actions          `maximize_over_actions`
    keep                 = the mean of its six extensions by one die   `evaluate_keeps`
    roll, a reroll left  = the maximum value of its keeps              `maximize_over_keeps`

The value of the turn is that of the empty keep before the first roll. The kernels' parameters are:

    hand_values      [hand, lane]    the output
    q_values         [action, lane]
    actions_by_roll  [roll, slot]    a roll's actions are in its first action_counts[roll] slots
    action_counts    [roll]
    worst_case                       take the minimum over the six faces instead of the mean

A lane holds a float64, a uint32 or a big integer, according to the dtype of the arrays.
"""

from collections import Counter

import numpy as np

from hotdice._numerics.big_integers import BIG_INTEGER_LANES, BigIntegerVector
from hotdice._numerics.jit import compile_kernel
from hotdice._numerics.simd import (
    FloatVector,
    add,
    allocate_aligned,
    convert_like,
    convert_to_float,
    divide_by_six,
    lanewise_max,
    lanewise_min,
    make_broadcast,
    make_load,
    multiply,
    store,
)
from hotdice.dice import orderings
from hotdice.yahtzee._solvers.hands import (
    DISTINCT_FACE_COUNTS,
    EMPTY_HAND,
    HAND_COUNT,
    HAND_MINUS_DIE,
    HAND_PLUS_DIE,
    HANDS,
    ROLL_COUNT,
)
from hotdice.yahtzee._solvers.states import Array

LANE_COUNT = 16  # the elements of one SIMD vector
load = make_load(FloatVector(LANE_COUNT), BigIntegerVector(BIG_INTEGER_LANES))
broadcast = make_broadcast(FloatVector(LANE_COUNT))

# A roll's multiplicity is its number of orderings: 30 for 11223, and for any other two pairs.
_ROLLS_BY_MULTIPLICITY = np.array(
    sorted(range(ROLL_COUNT), key=lambda roll: orderings(HANDS[roll])), np.uint16
)
# [group]: (a multiplicity, the number of rolls that have it), by increasing multiplicity.
_MULTIPLICITY_GROUPS = np.array(sorted(Counter(map(orderings, HANDS[:ROLL_COUNT])).items()))


@compile_kernel
def maximize_over_actions(
    hand_values: Array, q_values: Array, actions_by_roll: Array, action_counts: Array
) -> None:
    """Set the value of each roll to the maximum Q-value of its actions."""
    for roll in range(ROLL_COUNT):
        maximum = load(q_values, actions_by_roll[roll, 0])
        for slot in range(1, action_counts[roll]):
            maximum = lanewise_max(maximum, load(q_values, actions_by_roll[roll, slot]))
        store(hand_values, roll, maximum)


@compile_kernel
def evaluate_keeps(hand_values: Array, worst_case: bool) -> None:
    """Set the value of each keep to its expectation over the rolls, or with `worst_case` to the
    minimum. Larger keeps come first, so each keep averages over one die only."""
    for keep in range(ROLL_COUNT, HAND_COUNT):
        result = load(hand_values, HAND_PLUS_DIE[keep, 0])
        for face in range(1, 6):
            next_value = load(hand_values, HAND_PLUS_DIE[keep, face])
            result = lanewise_min(result, next_value) if worst_case else add(result, next_value)
        store(hand_values, keep, result if worst_case else divide_by_six(result))


@compile_kernel
def evaluate_keeps_scalar(hand_values: Array) -> None:
    """Apply `evaluate_keeps` to a single state, whose `hand_values` has the shape [hand]."""
    for keep in range(ROLL_COUNT, HAND_COUNT):
        total = 0.0
        for face in range(6):
            total += hand_values[HAND_PLUS_DIE[np.uint64(keep), face]]
        hand_values[np.uint64(keep)] = total / 6


@compile_kernel
def maximize_over_keeps(hand_values: Array, keep_values: Array, min_hand: int) -> None:
    """Set the value of each hand from index `min_hand` up to the maximum of `keep_values` over its
    subsets. The two arrays may be the same.

    Smaller hands come first, so a hand compares only itself and the hands with one die removed:
    the maximum for 446 is the largest of keep_values[446] and the maxima for 44 and 46.
    """
    for hand in range(EMPTY_HAND, min_hand - 1, -1):
        maximum = load(keep_values, hand)
        for die in range(DISTINCT_FACE_COUNTS[np.uint64(hand)]):
            subset = HAND_MINUS_DIE[np.uint64(hand), die]
            maximum = lanewise_max(maximum, load(hand_values, subset))
        store(hand_values, hand, maximum)


@compile_kernel
def allocate_hand_values(layer_count: int) -> Array:
    """Return a float64 buffer [layer, hand, lane] for `solve_turn`."""
    buffer = allocate_aligned(layer_count * HAND_COUNT, LANE_COUNT)
    return buffer.reshape((layer_count, HAND_COUNT, LANE_COUNT))


@compile_kernel
def solve_turn(
    layers: Array, q_values: Array, actions_by_roll: Array, action_counts: Array, worst_case: bool
) -> None:
    """Fill `layers[r]` with the value of each roll with r rerolls left, and of each keep that leads
    to such a roll. Given one layer instead of three, it works in place, which is faster."""
    maximize_over_actions(layers[0], q_values, actions_by_roll, action_counts)
    evaluate_keeps(layers[0], worst_case)
    for rerolls in range(1, 3):
        maximize_over_keeps(layers[rerolls % len(layers)], layers[(rerolls - 1) % len(layers)], 0)
        evaluate_keeps(layers[rerolls % len(layers)], worst_case)


@compile_kernel
def compute_turn_value(
    hand_values: Array, q_values: Array, actions_by_roll: Array, action_counts: Array
) -> None:
    """Store the expected value of the turn in `hand_values[EMPTY_HAND]`.

    The other rows are scratch space. The expectation over the first roll is one sum weighted by
    multiplicity, which saves a sixth of the work of `solve_turn`.
    """
    maximize_over_actions(hand_values, q_values, actions_by_roll, action_counts)
    evaluate_keeps(hand_values, False)
    maximize_over_keeps(hand_values, hand_values, 0)
    evaluate_keeps(hand_values, False)
    maximize_over_keeps(hand_values, hand_values, ROLL_COUNT)  # the loop below does the rolls

    scalar_type = hand_values.dtype.type
    zero = broadcast(scalar_type(0))
    weighted_sum = convert_to_float(zero)  # float64 holds any such sum of uint32 values exactly
    group_start = 0
    for group in range(len(_MULTIPLICITY_GROUPS)):
        multiplicity, group_size = _MULTIPLICITY_GROUPS[group, 0], _MULTIPLICITY_GROUPS[group, 1]
        group_sum = convert_to_float(zero)
        for index in range(group_start, group_start + group_size):
            roll = _ROLLS_BY_MULTIPLICITY[np.uint64(index)]
            maximum = load(hand_values, roll)
            for die in range(DISTINCT_FACE_COUNTS[roll]):
                maximum = lanewise_max(maximum, load(hand_values, HAND_MINUS_DIE[roll, die]))
            group_sum = add(group_sum, convert_to_float(maximum))
        weight = convert_to_float(broadcast(scalar_type(multiplicity)))
        weighted_sum = add(weighted_sum, multiply(group_sum, weight))
        group_start += group_size
    for _ in range(5):  # there are 6^5 ordered rolls
        weighted_sum = divide_by_six(weighted_sum)
    store(hand_values, EMPTY_HAND, convert_like(zero, weighted_sum))
