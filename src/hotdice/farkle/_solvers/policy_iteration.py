"""One player and no turn limit: policy iteration for the long-run average and for the race.

Each iteration computes the greedy policy of the current values, by one Bellman backup (see
`batch`), and then evaluates that policy exactly, by solving a linear system. A policy is
represented by the outcomes of its turns. Scores are in steps.

The long-run average is an average-reward problem. With p for the farkle probability and r for the
expected points of a turn, the average reward g and the bias (relative value) h of a policy satisfy

    g + h[mode] = r[mode] + p[mode] * h[mode after a farkle],    h[0] = 0.

The race is a stochastic shortest path problem with a cost of 1 for each turn:

    turns[state] = 1 + expectation of turns[next state],    turns[any mode, target] = 0.
"""

import numpy as np

from hotdice._cache.memoization import cache_on_disk
from hotdice._common import progress
from hotdice._common.errors import InputError
from hotdice.farkle import grid
from hotdice.farkle._solvers.batch import build_points_batch, build_turn_batch
from hotdice.farkle.grid import Floats
from hotdice.farkle.rules import Rules
from hotdice.farkle.turn import Turn

MAX_RACE_SCORES = 3_000  # the limit on `grid.count_race_scores`
MAX_EXPECTED_TURNS = 100_000  # beyond this, the race's linear system is ill-conditioned
MIN_BANK_PROBABILITY = 0.01  # of one turn, in a game with no turn limit
_CONVERGENCE_TOLERANCE = 1e-12  # on the relative change of the values in one iteration
_MAX_ITERATIONS = 100


def validate_bank_probability(rules: Rules) -> None:
    """Raise `InputError` if no policy banks a turn with a probability of `MIN_BANK_PROBABILITY`."""
    max_bank_probability = Turn(rules, lambda _: 1, on_board=False).value
    if max_bank_probability < MIN_BANK_PROBABILITY:
        raise InputError(
            f"under these rules fewer than {MIN_BANK_PROBABILITY:.0%} of turns can bank the "
            f"minimum of {rules.minimum(on_board=False):,}, so the game would hardly ever end"
        )


@cache_on_disk
def solve_average_reward(rules: Rules) -> Floats:
    """Return `evaluate_average_policy` of the optimal policy."""
    validate_bank_probability(rules)
    solution = np.zeros(1 + grid.build_modes(rules).size)
    for _ in range(_MAX_ITERATIONS):
        previous_solution, bias = solution, solution[1:]
        policy = compute_greedy_average_policy(rules, bias)
        solution = evaluate_average_policy(rules, policy)
        residual = abs(solution - previous_solution).max()
        if residual <= _CONVERGENCE_TOLERANCE * abs(solution).max():
            return solution
    raise _make_convergence_error("the long-run average", residual)


def compute_greedy_average_policy(rules: Rules, bias: Floats) -> Floats:
    """Return the outcomes, at [mode, t], of the policy that is greedy for `bias[mode]`."""
    return build_points_batch(rules, bias).compute_outcomes()


def evaluate_average_policy(rules: Rules, policy: Floats) -> Floats:
    """Return the average reward at [0] and the bias at [1 + mode], both in points.

    policy   [mode, t]: the outcomes of each turn
    """
    modes = grid.build_modes(rules)
    farkle_probabilities = policy[:, 0]
    expected_banks = (policy * np.arange(policy.shape[1])).sum(axis=1)
    rewards = (expected_banks - farkle_probabilities * modes.penalty) * rules.step
    identity = np.eye(modes.size)
    coefficients = identity - farkle_probabilities[:, None] * identity[modes.after_farkle]
    coefficients[:, 0] = 1  # h[0] is 0, so the unknown g takes its column
    return np.insert(np.linalg.solve(coefficients, rewards), 1, 0.0)


@cache_on_disk
def solve_race(rules: Rules) -> Floats:
    """Return the minimum expected turns to the target, at [mode, score].

    The last column is the target.
    """
    score_count = grid.count_race_scores(rules)
    if score_count > MAX_RACE_SCORES:
        raise grid.make_size_error(rules, "the race")
    validate_bank_probability(rules)
    points_needed = np.arange(score_count, -1, -1) * rules.step
    expected_turns = np.tile(points_needed / Turn(rules).value, (grid.build_modes(rules).size, 1))
    with progress.report_progress("Solving the race") as set_progress:
        for iteration in range(_MAX_ITERATIONS):
            previous_turns = expected_turns
            policy = compute_greedy_race_policy(rules, expected_turns)
            expected_turns = evaluate_race_policy(rules, policy)
            if not 0 <= expected_turns.min() <= expected_turns.max() <= MAX_EXPECTED_TURNS:
                raise InputError(
                    f"under these rules the race lasts over {MAX_EXPECTED_TURNS:,} turns"
                )
            set_progress(1 - 0.7 ** (iteration + 1))  # the number of iterations is unknown
            residual = abs(expected_turns - previous_turns).max()
            if residual <= _CONVERGENCE_TOLERANCE * expected_turns.max():
                return expected_turns
    raise _make_convergence_error("the race", residual)


def compute_greedy_race_policy(rules: Rules, expected_turns: Floats) -> Floats:
    """Return the outcomes, at [mode, score, t], that minimize the next state's `expected_turns`."""
    return build_turn_batch(rules, -expected_turns, rules.exact_finish).compute_outcomes()


def evaluate_race_policy(rules: Rules, policy: Floats) -> Floats:
    """Return the expected turns to the target at [mode, score], whose last column is the target.

    The modes within a farkle streak are eliminated, so each linear system has one unknown for each
    score. Back substitution then gives the eliminated modes.

    policy   [mode, score, t]: the outcomes of each turn; the first two axes broadcast
    """
    modes, score_count = grid.build_modes(rules), grid.count_race_scores(rules)
    outcome_count = policy.shape[-1]
    outcomes = np.broadcast_to(policy, (modes.size, score_count + 1, outcome_count))[:, :-1]
    scores, expected_turns = np.arange(score_count), np.zeros((modes.size, score_count + 1))
    penalized_scores = np.maximum(scores - modes.penalty.max(), 0)
    banked_scores = scores[:, None] + np.arange(1, outcome_count)  # [score, t - 1]
    for base_mode in range(0, modes.size, modes.streak_count):  # on the board, and then off it
        streak_modes = range(base_mode, base_mode + modes.streak_count)
        costs, bank_matrix, penalty_probabilities = _aggregate_streak(
            outcomes[streak_modes.start : streak_modes.stop]
        )
        # turns[base_mode] = costs + bank_matrix @ turns[0]
        #                    + penalty_probabilities * turns[base_mode, penalized_scores]
        coefficients = np.eye(score_count)
        coefficients[scores, penalized_scores] -= penalty_probabilities
        if base_mode == 0:
            expected_turns[0, :-1] = np.linalg.solve(coefficients - bank_matrix, costs)
        else:
            constants = costs + bank_matrix @ expected_turns[0, :-1]
            expected_turns[base_mode, :-1] = np.linalg.solve(coefficients, constants)

        turns_after_bank = expected_turns[0].take(banked_scores, mode="clip")
        for mode in reversed(streak_modes[1:]):
            farkle_terms = outcomes[mode, :, 0] * expected_turns[modes.apply_farkle(mode, scores)]
            bank_terms = (outcomes[mode, :, 1:] * turns_after_bank).sum(axis=1)
            expected_turns[mode, :-1] = 1 + farkle_terms + bank_terms
    return expected_turns


def _aggregate_streak(outcomes: Floats) -> tuple[Floats, Floats, Floats]:
    """Combine the turns up to the first bank, or to the end of a farkle streak, into one step.

    `outcomes` has shape [farkles in a row, score, t]. Return the expected number of turns at
    [score], the probability of a bank at [score, next score], and that of no bank at [score].
    """
    _, score_count, outcome_count = outcomes.shape
    scores, expected_turns = np.arange(score_count), np.zeros(score_count)
    bank_matrix, reach_probabilities = np.zeros((score_count, score_count)), np.ones(score_count)
    for turn_outcomes in outcomes:
        expected_turns += reach_probabilities
        for t in range(1, min(score_count, outcome_count)):
            bank_matrix[scores[:-t], scores[t:]] += reach_probabilities[:-t] * turn_outcomes[:-t, t]
        reach_probabilities = reach_probabilities * turn_outcomes[:, 0]
    return expected_turns, bank_matrix, reach_probabilities


def _make_convergence_error(problem_name: str, residual: float) -> InputError:
    return InputError(
        f"under these rules policy iteration for {problem_name} did not converge: "
        f"max_iterations={_MAX_ITERATIONS}, residual={residual:.1e}"
    )
