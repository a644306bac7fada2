"""Evaluate the predicates of a compiled card in all states of one mask.

The states of a mask are sorted by upper total, and `i` is an index among them. Given the mask, a
predicate depends only on the upper total, and is true on one interval of `i`.
"""

import numpy as np

from hotdice._numerics.jit import compile_kernel
from hotdice.yahtzee._cards.compiler import (
    BONUS,
    LEAD,
    OPEN_BOXES,
    OPEN_UPPER_BOXES,
    CompiledCard,
    PairLists,
)
from hotdice.yahtzee._solvers.states import Array, StateSpace

NO_RULE = 0xFFFF  # a sentinel among keeps: no keep rule applies


@compile_kernel
def find_true_intervals(card: CompiledCard, space: StateSpace, mask: int) -> Array:
    """Return [predicate, 2]: (start, stop), such that it is true for start <= i < stop."""
    upper_totals = space.upper_totals[space.state_start[mask] : space.state_stop[mask]]
    open_count = open_upper_count = 0
    for box in range(space.box_count):
        open_count += mask >> box & 1
        open_upper_count += (mask & space.upper_bits) >> box & 1
    zero_lead_total = card.zero_lead_totals[mask & space.upper_bits]

    bits, minima, maxima = (
        card.predicate_bits,
        card.predicate_ranges[:, :, 0],
        card.predicate_ranges[:, :, 1],
    )
    intervals = np.zeros((len(bits), 2), np.int64)
    for predicate in range(len(bits)):
        if ~mask & bits[predicate, 0] or mask & bits[predicate, 1]:
            continue
        if not minima[predicate, OPEN_BOXES] <= open_count <= maxima[predicate, OPEN_BOXES]:
            continue
        if open_upper_count < minima[predicate, OPEN_UPPER_BOXES]:
            continue
        if open_upper_count > maxima[predicate, OPEN_UPPER_BOXES]:
            continue
        min_total = space.upper_threshold if maxima[predicate, BONUS] < 1 else 0  # "bonus won"
        max_total = space.upper_threshold - (minima[predicate, BONUS] > 0)  # "bonus to win"
        min_total = max(min_total, zero_lead_total + minima[predicate, LEAD])
        max_total = min(max_total, zero_lead_total + maxima[predicate, LEAD])
        intervals[predicate, 0] = np.searchsorted(upper_totals, min_total)
        intervals[predicate, 1] = np.searchsorted(upper_totals, max_total + 1)
    return intervals


@compile_kernel
def find_next_breakpoint(lists: PairLists, intervals: Array, i: int, limit: int) -> int:
    """Return the first index after `i` at which a predicate of `lists` changes, at most `limit`."""
    for row in range(len(lists.pairs)):
        predicate = lists.pairs[row, 0]
        start, stop = intervals[predicate, 0], intervals[predicate, 1]
        if start < stop and i < stop:
            limit = min(limit, start if i < start else stop)
    return limit


@compile_kernel
def evaluate_decision_lists(
    results: Array, lists: PairLists, intervals: Array, i: int, default: int
) -> None:
    """Set results[n] to the value of the first pair of list n whose predicate is true in state
    `i`, or to `default` if there is none."""
    offsets, pairs = lists
    for list_index in range(len(results)):
        results[list_index] = default
        for row in range(offsets[list_index], offsets[list_index + 1]):
            predicate = pairs[row, 0]
            if intervals[predicate, 0] <= i < intervals[predicate, 1]:
                results[list_index] = pairs[row, 1]
                break
