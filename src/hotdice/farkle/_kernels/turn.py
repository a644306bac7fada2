"""The backward induction and the forward pass of `farkle.turn`, vectorized over turns.

A *block* is `LANE_COUNT` turns, one in each SIMD lane. A table of turn states has shape [state,
lane]. The state (t, n) is row `t * stride + n`, where `stride` is `rules.dice + 1` and n = 0 is the
terminal state of banking t steps. An action leads from row `t * stride` to that row plus its
offset. `load` and `store` move one row, and `broadcast` makes a row from a scalar.

The *outcomes* of a turn are a distribution over t: entry t is the probability of banking t steps,
and entry 0 is the probability of a farkle. Indices are cast to `uint64` in inner loops, so that
numba emits no check for negative indices.
"""

from typing import NamedTuple

import numpy as np
from numpy import uint64

from hotdice._numerics import simd
from hotdice._numerics.jit import compile_kernel
from hotdice._numerics.simd import (
    add,
    allocate_aligned,
    greater_equal,
    is_all_zero,
    lanewise_max,
    multiply,
    store,
    subtract,
)
from hotdice.farkle._solvers.action_table import ActionTable
from hotdice.farkle.grid import TIE_TOLERANCE, Floats, Ints

LANE_COUNT = 16  # with more, the accumulators spill from the registers of a CPU without AVX-512
load = simd.make_load(simd.FloatVector(LANE_COUNT))
broadcast = simd.make_broadcast(simd.FloatVector(LANE_COUNT))


class TurnArrays(NamedTuple):
    """The turns of a `TurnBatch`. Banking t steps has the value payoffs[row, start + t]."""

    payoffs: Floats  # [row, column]
    is_exact_finish: bool  # whether passing the last column is a farkle
    row: Ints  # [turn]
    start: Ints  # [turn]
    minimum: Ints  # [turn]: the minimum bank, in steps
    farkle_value: Floats  # [turn]: the terminal value of a farkle


class Job(NamedTuple):
    """The other inputs of `solve_blocks`, and its output buffers. Unused arrays are empty."""

    depths: Ints  # [turn]: the truncation depth
    hot_dice_values: Floats  # [row, column]: see `batch.Boundary`
    tables: Floats  # [table, row, column]: other payoffs, under which to evaluate the same policy
    values: Floats  # output, [turn]
    outcomes: Floats  # output, [turn, t]
    expectations: Floats  # output, [turn, 1 + table]: P(farkle), then sum of P(bank t) * payoff


@compile_kernel
def compute_depths(turns: TurnArrays, min_farkle_probability: float, max_depth: int) -> Ints:
    """Return a truncation depth for each turn: a t from which banking is always optimal.

    Banking is optimal if a roll would be no better even if every scoring throw led to the maximum
    payoff. Depths are capped at `max_depth`. One throw's reward is below `max_depth`, so payoffs
    from `2 * max_depth` steps on are unreachable and are not read.
    """
    depths, lane_maxima = np.empty(len(turns.row), np.int64), np.empty(LANE_COUNT)
    for turn in range(len(depths)):
        start, farkle_value = turns.start[turn], turns.farkle_value[turn]
        payoffs = turns.payoffs[turns.row[turn], start : start + 2 * max_depth]
        # Reduce full vectors, aligned to the end, and then the lanes and the leading remainder.
        running_max = broadcast(farkle_value)
        for index in range(len(payoffs) % LANE_COUNT, len(payoffs), LANE_COUNT):
            running_max = lanewise_max(running_max, load(payoffs, index))
        store(lane_maxima, 0, running_max)
        max_payoff = farkle_value
        for lane in range(LANE_COUNT):
            leading_payoff = payoffs[lane] if lane < len(payoffs) else max_payoff
            max_payoff = max(max_payoff, lane_maxima[lane], leading_payoff)

        min_loss = min_farkle_probability * (max_payoff - farkle_value)
        roll_bound = max_payoff - max(min_loss, TIE_TOLERANCE * abs(max_payoff))
        t = len(payoffs)
        while t > 0 and payoffs[t - 1] >= roll_bound:
            t -= 1
        if t < len(payoffs):
            depths[turn] = min(max(t, turns.minimum[turn]), max_depth)
        else:
            depths[turn] = max_depth
    return depths


@compile_kernel
def solve_blocks(actions: ActionTable, turns: TurnArrays, job: Job, blocks: Ints) -> None:
    """Fill the output buffers of `job` for the turns in `blocks`.

    blocks   [block, lane]: turn indices, in descending order of depth
    """
    stride = len(actions.farkle_probability) + 1
    max_stop = job.depths[blocks[0, 0]] + actions.max_reward
    needs_forward_pass = len(job.outcomes) + len(job.expectations) > 0
    level_0_action_count = int(np.int64(actions.spans[0, -1, 2]))
    state_values = allocate_aligned((max_stop + 1) * stride, LANE_COUNT)
    probabilities = allocate_aligned(max_stop * stride if needs_forward_pass else 0, LANE_COUNT)
    suffix_buffer = allocate_aligned(level_0_action_count if needs_forward_pass else 0, LANE_COUNT)
    levels, farkle_values = np.empty(max_stop, np.int64), np.empty(LANE_COUNT)
    roll_bounds = allocate_aligned(stride, LANE_COUNT)
    for block in blocks:
        depth = job.depths[block[0]]
        stop = depth + actions.max_reward
        for lane in range(LANE_COUNT):
            farkle_values[lane] = turns.farkle_value[block[lane]]
        _fill_terminal_values(turns, block, depth, stop, stride, state_values)
        _fill_boundary_values(
            actions, turns, job.hot_dice_values, block, depth, farkle_values, state_values
        )
        _run_backward_induction(
            actions, depth, farkle_values, state_values, levels, roll_bounds, roll_bounds[:0]
        )
        for lane in range(LANE_COUNT):
            job.values[block[lane]] = state_values[stride - 1, lane]  # t = 0, with all the dice
        if needs_forward_pass:
            _run_forward_pass(actions, depth, state_values, levels, suffix_buffer, probabilities)
            _write_outcomes(turns, job, block, stop, stride, probabilities)


@compile_kernel
def solve_roll_values(
    actions: ActionTable, payoffs: Floats, minimum: int, farkle_value: float, depth: int
) -> Floats:
    """Return the action value of rolling at [t, n - 1], for one turn truncated at `depth`.

    States in which banking is optimal are included.

    payoffs   [t]: the terminal value of banking
    """
    stride, stop = len(actions.farkle_probability) + 1, depth + actions.max_reward
    zeros, farkle_values = np.zeros(LANE_COUNT, np.int64), np.full(LANE_COUNT, farkle_value)
    turns = TurnArrays(payoffs.reshape(1, -1), False, zeros, zeros, zeros + minimum, farkle_values)
    block = zeros  # every lane solves turn 0
    state_values = allocate_aligned((stop + 1) * stride, LANE_COUNT)
    roll_values = allocate_aligned(depth * stride, LANE_COUNT)
    levels, roll_bounds = np.empty(stop, np.int64), allocate_aligned(stride, LANE_COUNT)
    _fill_terminal_values(turns, block, depth, stop, stride, state_values)
    no_table = np.empty((0, 0))
    _fill_boundary_values(actions, turns, no_table, block, depth, farkle_values, state_values)
    _run_backward_induction(
        actions, depth, farkle_values, state_values, levels, roll_bounds, roll_values
    )
    return roll_values.reshape(depth, stride, LANE_COUNT)[:, 1:, 0]


@compile_kernel
def _fill_terminal_values(
    turns: TurnArrays, block: Ints, depth: int, stop: int, stride: int, state_values: Floats
) -> None:
    """Write the terminal value of banking into the states (t, 0), for t below `stop`.

    A bank below the minimum has the value -inf, or from `depth` on the value of a farkle.

    state_values   [state, lane]
    """
    payoffs, column_count = turns.payoffs, turns.payoffs.shape[1]
    constant_from = 0  # from this t on, the payoff is constant in every lane
    for lane in range(LANE_COUNT):
        constant_from = max(constant_from, min(column_count - turns.start[block[lane]], stop))
    for lane in range(LANE_COUNT):
        turn = block[lane]
        row, start = turns.row[turn], turns.start[turn]
        payoff_count = max(min(column_count - start, stop), 0)
        padding = (
            turns.farkle_value[turn] if turns.is_exact_finish else payoffs[row, column_count - 1]
        )
        for t in range(payoff_count):
            state_values[uint64(t * stride), lane] = payoffs[row, uint64(start + t)]
        for t in range(payoff_count, constant_from + 1):
            state_values[uint64(t * stride), lane] = padding
    for t in range(constant_from + 1, stop):
        store(state_values, t * stride, load(state_values, constant_from * stride))
    for lane in range(LANE_COUNT):
        farkle_value = turns.farkle_value[block[lane]]
        for t in range(min(turns.minimum[block[lane]], stop)):
            state_values[uint64(t * stride), lane] = -np.inf if t < depth else farkle_value


@compile_kernel
def _fill_boundary_values(
    actions: ActionTable,
    turns: TurnArrays,
    hot_dice_values: Floats,
    block: Ints,
    depth: int,
    farkle_values: Floats,
    state_values: Floats,
) -> None:
    """Write the boundary condition: a reachable state from `depth` on banks as soon as it can.

    hot_dice_values   [row, column]: the state values of hot dice on the boundary; or empty
    farkle_values     [lane]
    state_values      [state, lane], with the terminal values already written
    """
    dice_count, stop = len(actions.farkle_probability), depth + actions.max_reward
    stride, last_column = dice_count + 1, turns.payoffs.shape[1] - 1
    for n in range(1, dice_count):
        for t in range(depth, depth + max(actions.max_reward_into[n - 1], 1)):
            store(state_values, t * stride + n, load(state_values, t * stride))
    for t in range(depth, stop):
        bank_value = load(state_values, t * stride)
        farkle_loss = subtract(bank_value, load(farkle_values, 0))
        expected_loss = multiply(broadcast(1 - actions.hot_dice_survival), farkle_loss)
        store(state_values, t * stride + dice_count, subtract(bank_value, expected_loss))
    if len(hot_dice_values):
        for lane in range(LANE_COUNT):
            row, start = turns.row[block[lane]], turns.start[block[lane]]
            for t in range(depth, stop):
                column = uint64(min(start + t, last_column))
                state_values[uint64(t * stride + dice_count), lane] = hot_dice_values[row, column]


@compile_kernel
def _run_backward_induction(
    actions: ActionTable,
    depth: int,
    farkle_values: Floats,
    state_values: Floats,
    levels: Ints,
    roll_bounds: Floats,
    roll_values: Floats,
) -> None:
    """Solve every state below `depth`, each t at the highest valid pruning level.

    `action_table` defines the levels and their conditions.

    farkle_values   [lane]
    state_values    [state, lane]: the terminal and boundary values on entry; completed
    levels          [t]: output, the pruning level that was used
    roll_bounds     [n, lane]: a buffer for the last computed value of rolling n dice. From level 1
                    up, it is an upper bound at smaller t, so the roll is skipped if banking is
                    at least as good as the bound.
    roll_values     [state, lane]: output, the action value of rolling, which disables pruning; or
                    empty
    """
    spans, offset, weight = actions.spans, actions.offset, actions.weight
    dice_count, is_chain_end = len(actions.farkle_probability), actions.is_chain_end
    stride, stop = dice_count + 1, depth + actions.max_reward
    should_store_rolls = len(roll_values) > 0
    invalid_from = np.empty(stride, np.int64)  # [level]: from this t up, level + 1 is invalid
    for n in range(stride):
        invalid_from[n] = stop if n < dice_count else 0
        store(roll_bounds, n, broadcast(np.inf))
    for t in range(stop - 2, depth - 1, -1):
        bank_value = load(state_values, t * stride)
        decrease = subtract(bank_value, load(state_values, t * stride + stride))
        if _exceeds_tolerance(decrease, bank_value):
            invalid_from[0] = t - actions.max_reward

    for t in range(depth - 1, -1, -1):
        base, level = t * stride, 0
        while t < invalid_from[level] and not should_store_rolls:
            level += 1
        levels[t] = level
        # `violation` is the largest violation at this t of the two conditions of level 1: no value
        # decreases from t to t + 1, and hot dice have at least the `max_value` of fewer dice.
        max_value = load(state_values, base)
        decrease = subtract(max_value, load(state_values, base + stride))
        violation = lanewise_max(decrease, broadcast(0.0))
        for n in range(1, stride):
            can_bank = not (actions.must_roll_hot_dice and n == dice_count)
            if level and can_bank and _is_at_most(load(roll_bounds, n), load(state_values, base)):
                store(state_values, base + n, load(state_values, base))
                continue

            # The expectation over throws: the farkle, the classes with one action, then the chains.
            farkle_probability = broadcast(actions.farkle_probability[n - 1])
            roll_value = multiply(farkle_probability, load(farkle_values, 0))
            for action in range(spans[level, n - 1, 0], spans[level, n - 1, 1]):
                q_value = load(state_values, uint64(base) + offset[action])
                roll_value = add(roll_value, multiply(broadcast(weight[action]), q_value))
            running_max = broadcast(-np.inf)
            for action in range(spans[level, n - 1, 1], spans[level, n - 1, 2]):
                q_value = load(state_values, uint64(base) + offset[action])
                running_max = lanewise_max(running_max, q_value)
                if weight[action]:
                    roll_value = add(roll_value, multiply(broadcast(weight[action]), running_max))
                    if is_chain_end[action]:
                        running_max = broadcast(-np.inf)
            store(roll_bounds, n, roll_value if level else broadcast(np.inf))
            if should_store_rolls:
                store(roll_values, base + n, roll_value)

            if can_bank and _is_at_most(roll_value, load(state_values, base)):
                store(state_values, base + n, load(state_values, base))
                continue
            value = lanewise_max(roll_value, load(state_values, base)) if can_bank else roll_value
            store(state_values, base + n, value)
            decrease = subtract(value, load(state_values, base + stride + n))
            violation = lanewise_max(decrease, violation)
            if n < dice_count:
                max_value = lanewise_max(max_value, value)
                invalid_from[n] = t - actions.max_reward_into[n - 1]  # some lane rolls n dice
        if not actions.must_roll_hot_dice:
            hot_dice_deficit = subtract(max_value, load(state_values, base + dice_count))
            violation = lanewise_max(hot_dice_deficit, violation)
        if _exceeds_tolerance(violation, load(state_values, base + dice_count)):
            invalid_from[0] = t - actions.max_reward


@compile_kernel
def _run_forward_pass(
    actions: ActionTable,
    depth: int,
    state_values: Floats,
    levels: Ints,
    suffix_buffer: Floats,
    probabilities: Floats,
) -> None:
    """Compute the reach probability of each state under the greedy policy.

    Ties go to the largest reward, and to banking.

    The probability of each action in a chain takes two passes. In the first, an action that attains
    the running maximum gets its suffix weight, and any other gets 0. In the second, in reverse,
    each action subtracts the largest later result. With the action values (5, 3, 7) and the weights
    (0.1, 0.2, 0.4), the first pass gives (0.7, 0, 0.4), and the second gives (0.3, 0, 0.4).

    state_values, levels   the outputs of `_run_backward_induction`
    suffix_buffer          [action, lane]: a buffer for the first pass
    probabilities          [state, lane]: output. The state (t, 0) is a bank of t steps, and (0, 0)
                           is a farkle.
    """
    spans, offset, suffix_weight = actions.spans, actions.offset, actions.suffix_weight
    dice_count, is_chain_end = len(actions.farkle_probability), actions.is_chain_end
    stride, stop = dice_count + 1, depth + actions.max_reward
    farkle_total = broadcast(0.0)
    for state in range(stop * stride):
        store(probabilities, state, broadcast(0.0))
    store(probabilities, dice_count, broadcast(1.0))
    for t in range(depth):
        base, level = t * stride, levels[t]
        for n in range(1, stride):
            probability = load(probabilities, base + n)
            tolerance = _compute_tolerance(load(state_values, base + n))
            if is_all_zero(probability):
                continue
            if not (actions.must_roll_hot_dice and n == dice_count):
                bank_bound = add(load(state_values, base), tolerance)
                bank_mask = greater_equal(bank_bound, load(state_values, base + n))
                bank_probability = multiply(probability, bank_mask)
                _accumulate_row(probabilities, base, bank_probability)
                probability = subtract(probability, bank_probability)
            if is_all_zero(probability):
                continue

            # From here on, `probability` is that of reaching this state and rolling.
            farkle_probability = broadcast(actions.farkle_probability[n - 1])
            farkle_total = add(farkle_total, multiply(probability, farkle_probability))
            start, end = spans[level, n - 1, 1], spans[level, n - 1, 2]
            for action in range(spans[level, n - 1, 0], start):
                transition = multiply(probability, broadcast(suffix_weight[action]))
                _accumulate_row(probabilities, uint64(base) + offset[action], transition)

            running_max = broadcast(-np.inf)
            for action in range(start, end):
                q_value = load(state_values, uint64(base) + offset[action])
                maximum_mask = greater_equal(add(q_value, tolerance), running_max)
                masked_weight = multiply(maximum_mask, broadcast(suffix_weight[action]))
                store(suffix_buffer, action - start, masked_weight)
                if is_chain_end[action]:
                    running_max = broadcast(-np.inf)
                else:
                    running_max = lanewise_max(running_max, q_value)

            later_weight = broadcast(0.0)
            for distance in range(uint64(1), end - start + uint64(1)):
                if is_chain_end[end - distance]:
                    later_weight = broadcast(0.0)
                weight = lanewise_max(later_weight, load(suffix_buffer, end - start - distance))
                transition = multiply(probability, subtract(weight, later_weight))
                _accumulate_row(probabilities, uint64(base) + offset[end - distance], transition)
                later_weight = weight

    for t in range(depth, stop):  # boundary states bank
        for n in range(1, stride):
            if t < depth + actions.max_reward_into[n - 1]:
                _accumulate_row(probabilities, t * stride, load(probabilities, t * stride + n))
    store(probabilities, 0, farkle_total)


@compile_kernel
def _write_outcomes(
    turns: TurnArrays, job: Job, block: Ints, stop: int, stride: int, probabilities: Floats
) -> None:
    """Write `job.outcomes`, or else `job.expectations`, for the turns in `block`.

    probabilities   [state, lane], for t below `stop`: the output of `_run_forward_pass`
    """
    outcomes, expectations, tables = job.outcomes, job.expectations, job.tables
    last_column = turns.payoffs.shape[1] - 1
    for lane in range(LANE_COUNT):
        turn = block[lane]
        row, start = turns.row[turn], turns.start[turn]
        # Each bank from `min_bank` up to `end` has its own payoff column.
        min_bank = min(max(turns.minimum[turn], 1), stop)
        end = max(min(last_column - start + 1, stop), min_bank)
        farkle_probability = overflow_probability = 0.0
        for t in range(min_bank):
            farkle_probability += probabilities[t * stride, lane]
        for t in range(end, stop):
            overflow_probability += probabilities[uint64(t * stride), lane]
        if turns.is_exact_finish:
            farkle_probability += overflow_probability
            overflow_probability = 0.0
        if len(outcomes):
            outcomes[turn, 0] = farkle_probability
            for t in range(min_bank, end if turns.is_exact_finish else stop):
                outcomes[turn, uint64(t)] = probabilities[uint64(t * stride), lane]
        else:
            expectations[turn, 0] = farkle_probability
            for table in range(len(tables)):
                total = overflow_probability * tables[table, row, last_column]
                for t in range(min_bank, end):
                    probability = probabilities[uint64(t * stride), lane]
                    total += probability * tables[table, row, uint64(start + t)]
                expectations[turn, 1 + table] = total


@compile_kernel
def compute_expected_payoffs(
    turns: TurnArrays, probabilities: Floats, starts: Ints, lengths: Ints
) -> Floats:
    """Return the expected terminal value of each turn, given its outcomes.

    probabilities     the concatenated outcomes
    starts, lengths   [turn]: the slice of `probabilities` that holds the turn's outcomes
    """
    expected_payoffs = np.empty(len(turns.row))
    for turn in range(len(expected_payoffs)):
        payoffs = turns.payoffs[turns.row[turn], turns.start[turn] :]
        farkle_value, outcomes = turns.farkle_value[turn], probabilities[starts[turn] :]
        total = outcomes[0] * farkle_value
        for t in range(1, lengths[turn]):
            payoff = payoffs[uint64(min(t, len(payoffs) - 1))]
            is_bust = turns.is_exact_finish and t >= len(payoffs)
            total += outcomes[t] * (farkle_value if is_bust else payoff)
        expected_payoffs[turn] = total
    return expected_payoffs


@compile_kernel
def _accumulate_row(table: Floats, row: int, values: Floats) -> None:
    """Add `values` to `table[row]`."""
    store(table, row, add(load(table, row), values))


@compile_kernel
def _compute_tolerance(values: Floats) -> Floats:
    """Return `TIE_TOLERANCE * abs(values)`."""
    magnitudes = lanewise_max(values, subtract(broadcast(0.0), values))
    return multiply(magnitudes, broadcast(TIE_TOLERANCE))


@compile_kernel
def _is_at_most(values: Floats, limits: Floats) -> bool:
    """Return whether `values <= limits` in every lane."""
    return is_all_zero(subtract(greater_equal(limits, values), broadcast(1.0)))


@compile_kernel
def _exceeds_tolerance(differences: Floats, values: Floats) -> bool:
    """Return whether `differences` exceeds the rounding error of `values` in some lane."""
    return not _is_at_most(differences, _compute_tolerance(values))
