"""Fit the cells of a card's tables to a sample of decisions.

The priority of a move is linear in the cells, and the card takes the move with the highest. The
cells, called weights here, are fitted in two stages:

1. Gradient descent fits real weights to a softmax policy, whose temperature is annealed.
2. Coordinate descent optimizes the rounded weights for the argmax policy.

In both, a `penalty` for each nonzero weight keeps the tables sparse.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from hotdice._numerics.jit import compile_kernel
from hotdice.yahtzee._solvers.states import Array
from pipeline.card_search.yahtzee_sample import Candidates

ITERATION_COUNT, BATCH_SIZE = 1500, 8000  # of gradient descent; a batch is a set of decisions
_MAX_MOVES = 64  # in one decision
_MAX_STEP = 64  # of one weight, in coordinate descent
_STEP_PENALTY = 0.002  # in points per game for each unit of a step, against fitting sampling noise

type Penalty = float | Array  # in points per game: one for all cells, or [cell]
type Term = tuple[int, Array]  # (cell, its coefficients [candidate])
type ActionTerms = tuple[Candidates, Array, Sequence[Term]]  # with the intercepts [candidate]


class Dataset(NamedTuple):
    """Decisions, their moves in the card's order, and a sparse design matrix A[move, cell].

    The priorities of the moves are intercepts + A @ weights.
    """

    move_offsets: Array  # the moves of decision d are move_offsets[d] : move_offsets[d + 1]
    decisions: Array  # [move]
    losses: Array  # [move]
    intercepts: Array  # [move]
    # A in CSR format, by move.
    row_offsets: Array
    row_cells: Array
    row_coefficients: Array
    # A in CSC format, by cell.
    column_offsets: Array
    column_moves: Array
    column_coefficients: Array


def build_dataset(actions: Iterable[ActionTerms], cell_count: int) -> Dataset:
    """Assemble a dataset from the candidates of each pattern or box, in the card's order."""
    decisions, losses, intercepts, nonzeros, candidate_count = [], [], [], [], 0
    for candidates, action_intercepts, terms in actions:
        decisions.append(candidates.decisions)
        losses.append(candidates.losses)
        intercepts.append(action_intercepts)
        for cell, coefficients in terms:
            indices = np.flatnonzero(coefficients)
            cells = np.full(len(indices), cell, np.int16)
            nonzeros.append((candidate_count + indices, cells, coefficients[indices]))
        candidate_count += len(action_intercepts)

    # The moves are the candidates, stably sorted by decision.
    candidate_decisions = np.concatenate(decisions)
    candidate_by_move = np.argsort(candidate_decisions, kind="stable")
    move_by_candidate = np.empty(candidate_count, np.int32)
    move_by_candidate[candidate_by_move] = np.arange(candidate_count)

    # Convert the design matrix from COO format to CSR, and that to CSC.
    coo_candidates, coo_cells, coo_coefficients = map(np.concatenate, zip(*nonzeros))
    row_offsets, row_order = _sort_by_key(move_by_candidate[coo_candidates], candidate_count)
    row_moves, row_cells = move_by_candidate[coo_candidates[row_order]], coo_cells[row_order]
    row_coefficients = coo_coefficients[row_order].astype(np.int8)
    column_offsets, column_order = _sort_by_key(row_cells, cell_count)
    return Dataset(
        move_offsets=np.append(0, np.bincount(candidate_decisions).cumsum()),
        decisions=candidate_decisions[candidate_by_move].astype(np.int32),
        losses=np.concatenate(losses)[candidate_by_move],
        intercepts=np.concatenate(intercepts)[candidate_by_move].astype(float),
        row_offsets=row_offsets,
        row_cells=row_cells,
        row_coefficients=row_coefficients,
        column_offsets=column_offsets,
        column_moves=row_moves[column_order],
        column_coefficients=row_coefficients[column_order],
    )


@compile_kernel
def _sort_by_key(keys: Array, key_count: int) -> tuple[Array, Array]:
    """Return the offset of each key's run, and the stable argsort of `keys`, by counting sort."""
    offsets = np.zeros(key_count + 1, np.int64)
    for key in keys:
        offsets[key + 1] += 1
    offsets = offsets.cumsum()
    next_slots, order = offsets.copy(), np.empty(len(keys), np.int32)
    for index in range(len(keys)):
        order[next_slots[keys[index]]] = index
        next_slots[keys[index]] += 1
    return offsets, order


@compile_kernel
def _estimate_gradient(
    dataset: Dataset, batch: Array, weights: Array, temperature: float, game_count: int
) -> Array:
    """Return the gradient [cell] of the expected loss minus `temperature` times the entropy.

    The policy is softmax(priorities / temperature), so the gradient is 0 if the priorities equal
    the action values. It is estimated from the decisions in `batch`; `dataset` has those of
    `game_count` games.
    """
    move_offsets, row_offsets = dataset.move_offsets, dataset.row_offsets
    cells, coefficients = dataset.row_cells, dataset.row_coefficients
    gradient = np.zeros(len(weights))
    priorities, odds, costs = np.empty(_MAX_MOVES), np.empty(_MAX_MOVES), np.empty(_MAX_MOVES)
    for decision in batch:
        first_move = move_offsets[decision]
        move_count = move_offsets[decision + 1] - first_move
        max_priority = -np.inf
        for j in range(move_count):
            priorities[j] = dataset.intercepts[first_move + j]
            for term in range(row_offsets[first_move + j], row_offsets[first_move + j + 1]):
                priorities[j] += coefficients[term] * weights[cells[term]]
            max_priority = max(max_priority, priorities[j])

        # A cost is loss + temperature * log(probability), up to a constant of the decision.
        total_odds = total_cost = 0.0
        for j in range(move_count):
            costs[j] = dataset.losses[first_move + j] * game_count + priorities[j] - max_priority
            odds[j] = np.exp((priorities[j] - max_priority) / temperature)
            total_odds += odds[j]
            total_cost += odds[j] * costs[j]

        for j in range(move_count):
            # The derivative with respect to this move's priority.
            derivative = odds[j] / total_odds * (costs[j] - total_cost / total_odds) / temperature
            if abs(derivative) > 1e-6:
                for term in range(row_offsets[first_move + j], row_offsets[first_move + j + 1]):
                    gradient[cells[term]] += derivative * coefficients[term]
    decision_count = len(move_offsets) - 1
    return gradient * decision_count / (len(batch) * game_count)


def run_gradient_descent(
    dataset: Dataset,
    weights: Array,
    game_count: int,
    penalty: Penalty,
    temperatures: tuple[float, float],
    seed: int,
) -> Array:
    """Return real weights, fitted by Adam from the initial `weights`.

    The temperature decays geometrically from temperatures[0] to temperatures[1]. The regularizer,
    penalty * |w| / (|w| + 1), is a smooth count of the nonzero weights. It is applied by soft
    thresholding, and ramped up over the first half of the iterations.
    """
    rng, weights = np.random.default_rng(seed), weights.astype(float)
    first_moment, second_moment = np.zeros((2, len(weights)))
    decision_count = len(dataset.move_offsets) - 1
    for iteration, temperature in enumerate(np.geomspace(*temperatures, ITERATION_COUNT), 1):
        batch = np.sort(rng.integers(decision_count, size=BATCH_SIZE))
        gradient = _estimate_gradient(dataset, batch, weights, temperature, game_count)
        first_moment = 0.9 * first_moment + 0.1 * gradient
        second_moment = 0.99 * second_moment + 0.01 * gradient**2
        unbiased_second_moment = second_moment / (1 - 0.99**iteration)
        step_sizes = 0.15 * temperature / (np.sqrt(unbiased_second_moment) + 1e-6)
        weights -= step_sizes * first_moment

        ramp = min(1, 2 * iteration / ITERATION_COUNT)
        thresholds = step_sizes * penalty * ramp / (abs(weights) + 1) ** 2
        weights = np.sign(weights) * np.maximum(abs(weights) - thresholds, 0)
    return weights


@compile_kernel
def _compute_priorities(dataset: Dataset, weights: Array) -> Array:
    """Return the priorities [move] for integer `weights`.

    The j-th move of a decision has j / 1024 subtracted, so that a tie goes to the earlier move.
    """
    priorities = dataset.intercepts.copy()
    for move in range(len(priorities)):
        priorities[move] -= (move - dataset.move_offsets[dataset.decisions[move]]) / 1024
        for term in range(dataset.row_offsets[move], dataset.row_offsets[move + 1]):
            priorities[move] += dataset.row_coefficients[term] * weights[dataset.row_cells[term]]
    return priorities


@compile_kernel
def _compute_step_losses(dataset: Dataset, priorities: Array, cell: int) -> Array:
    """Return [_MAX_STEP + k]: the loss, up to a constant, if k is added to the weight of `cell`.

    This is an exact line search. The choice in a decision changes at one k, where its best move
    with the cell crosses its best move without. So the loss is a prefix sum of those changes.
    """
    loss_changes = np.zeros(2 * _MAX_STEP + 2)
    term, stop = dataset.column_offsets[cell], dataset.column_offsets[cell + 1]
    while term < stop:
        decision = dataset.decisions[dataset.column_moves[term]]
        coefficient = dataset.column_coefficients[term]
        best_with = best_without = -1
        for move in range(dataset.move_offsets[decision], dataset.move_offsets[decision + 1]):
            if term < stop and dataset.column_moves[term] == move:
                term += 1
                if best_with < 0 or priorities[move] > priorities[best_with]:
                    best_with = move
            elif best_without < 0 or priorities[move] > priorities[best_without]:
                best_without = move
        if best_without >= 0:
            crossing = np.ceil((priorities[best_without] - priorities[best_with]) / coefficient)
            index = int(min(max(crossing + _MAX_STEP, 0), 2 * _MAX_STEP + 1))
            loss_difference = dataset.losses[best_with] - dataset.losses[best_without]
            loss_changes[index] += loss_difference * np.sign(coefficient)
    return loss_changes[:-1].cumsum()


def run_coordinate_descent(dataset: Dataset, weights: Array, penalty: Penalty) -> Array:
    """Round `weights`, then set each in turn to its best integer value, until convergence."""
    weights, steps = np.round(weights).astype(np.int64), np.arange(-_MAX_STEP, _MAX_STEP + 1)
    priorities = _compute_priorities(dataset, weights)
    penalties = np.broadcast_to(penalty, len(weights))
    has_converged = False
    while not has_converged:
        has_converged = True
        for cell in range(len(weights)):
            is_zeroing = weights[cell] + steps == 0
            objectives = _compute_step_losses(dataset, priorities, cell)
            objectives += np.where(is_zeroing, -penalties[cell], _STEP_PENALTY * abs(steps))
            if objectives.min() < objectives[_MAX_STEP] - 1e-9:
                step = steps[objectives.argmin()]
                terms = slice(dataset.column_offsets[cell], dataset.column_offsets[cell + 1])
                priorities[dataset.column_moves[terms]] += step * dataset.column_coefficients[terms]
                weights[cell] += step
                has_converged = False
    return weights
