"""An equilibrium of three players with no penalty, by iterated best response.

Scores are in steps, and a player with a score of 0 is off the board. A *value table* holds win
probabilities at [seat, mover's score, second player's, third player's], where seat 0 is the mover.
Its last axis continues past the target, so `values[2, b, c]` is the payoff array of every turn
against the scores b and c.

A bank increases the sum of the scores, and a farkle only rotates them: (a, b, c) becomes (b, c, a).
So the three rotations of a triple are solved together, and triples are solved in *wavefronts* of
equal sum, in descending order. A wavefront is an array of scores at [seat, rotation, triple].

Given its payoffs, the policy of a turn is determined by one number: the *assumed farkle value* for
which it is optimal. The *regret* of a state is what the mover would gain by the best change to that
one turn. In an equilibrium every regret is 0.
"""

from collections.abc import Iterator

import numpy as np

from hotdice._cache.memoization import cache_on_disk
from hotdice._common import progress
from hotdice.farkle import grid
from hotdice.farkle._solvers import last_round, policy_iteration
from hotdice.farkle._solvers.batch import TurnBatch
from hotdice.farkle.grid import Floats, Ints
from hotdice.farkle.moves import has_last_turn
from hotdice.farkle.rules import Rules
from hotdice.farkle.turn import reach

REGRET_TOLERANCE = 1e-11  # a state has converged if its regret is at most this
MAX_SCORES = 200  # below the target: 8 million states
MAX_ENTRIES = 35_000_000  # for each seat, including the scores past the target
_MAX_ITERATIONS = 12  # of best response
_SIMULTANEOUS_ITERATIONS = 3  # in the later iterations, only the largest regret is removed
_IMPROVEMENT_TOLERANCE = 1e-13  # policy iteration stops at a smaller improvement


def is_within_size_limit(rules: Rules) -> bool:
    """Return whether the value table of `rules` is small enough to solve."""
    score_count = grid.count_race_scores(rules)
    return score_count <= MAX_SCORES and score_count**2 * _count_columns(rules) <= MAX_ENTRIES


@cache_on_disk
def solve_equilibrium(rules: Rules) -> Floats:
    """Return the solution at [4, mover's score, second player's, third player's].

    Entries 0 to 2 are the win probabilities by seat, and entry 3 is the assumed farkle value.
    """
    progress.print_notice(
        "Solving the game for three players, which can take minutes and is then cached. "
        "For a quick estimate instead, add --approximate."
    )
    policy_iteration.validate_bank_probability(rules)
    values, score_count = build_terminal_table(rules), grid.count_race_scores(rules)
    solution = np.empty((4, score_count, score_count, score_count))
    progress_label = f"Solving {score_count**3:,} positions for three players"
    for wavefront in _iterate_wavefronts(rules, progress_label):
        _solve_wavefront(rules, wavefront, values, solution[3])
    solution[:3] = values[..., :score_count]
    return solution


def load_equilibrium(rules: Rules) -> tuple[Floats, Floats]:
    """Return the solution as a value table, and as a table of assumed farkle values."""
    solution, values = solve_equilibrium(rules), build_terminal_table(rules)
    values[..., : solution.shape[3]] = solution[:3]
    return values, solution[3]


def _solve_wavefront(rules: Rules, wavefront: Ints, values: Floats, policy_table: Floats) -> None:
    """Run iterated best response on each triple, and write to `values` and `policy_table`.

    If the best responses cycle, the result is the iterate with the smallest maximum regret.
    `policy_table` receives the assumed farkle values.
    """
    assumed_values = _estimate_farkle_values(values, wavefront)  # [rotation, triple]
    is_updated = np.ones(assumed_values.shape, bool)
    farkle_probabilities, bank_terms = np.empty(assumed_values.shape), np.empty(wavefront.shape)
    smallest_regrets = np.full(wavefront.shape[2], np.inf)  # [triple]
    for iteration in range(_MAX_ITERATIONS):
        # Evaluate the three policies of each triple, and compute their regrets.
        batch = build_batch(rules, values, wavefront[:, is_updated], assumed_values[is_updated])
        expectations = batch.compute_expectations(values)
        farkle_probabilities[is_updated], bank_terms[:, is_updated] = expectations
        win_probabilities = evaluate_policy_profile(farkle_probabilities, bank_terms)
        regrets = compute_regrets(rules, values, wavefront, win_probabilities)
        max_regrets = regrets.max(axis=0)

        # Store the best iterate so far.
        is_improved = max_regrets < smallest_regrets
        values[:, *wavefront[..., is_improved]] = win_probabilities[..., is_improved]
        policy_table[*wavefront[..., is_improved]] = assumed_values[:, is_improved]
        smallest_regrets = np.minimum(smallest_regrets, max_regrets)
        is_active = max_regrets > REGRET_TOLERANCE
        if not is_active.any():
            return

        # Switch to best responses. Three equal scores are a single state, so ties for the maximum
        # regret must switch together.
        if iteration < _SIMULTANEOUS_ITERATIONS:
            is_updated = regrets > REGRET_TOLERANCE
        else:
            is_updated = regrets == max_regrets
        assumed_values = np.where(is_updated, get_farkle_values(win_probabilities), assumed_values)

        # Drop the triples that have converged.
        wavefront, smallest_regrets = wavefront[..., is_active], smallest_regrets[is_active]
        assumed_values, is_updated = assumed_values[:, is_active], is_updated[:, is_active]
        farkle_probabilities = farkle_probabilities[:, is_active]
        bank_terms = bank_terms[..., is_active]


def _estimate_farkle_values(values: Floats, scores: Ints) -> Floats:
    """Extrapolate the farkle values at `scores[seat, ...]` from the seven solved neighbors.

    A neighbor has one or more scores one step higher. The estimate is kept below 1, or all three
    players might choose to farkle forever.
    """
    (a, b, c), payoffs, max_score = scores, values[2], values.shape[1] - 1

    def compute_difference(second_score: Ints, third_score: Ints) -> Floats:
        return payoffs[second_score, third_score, a] - payoffs[second_score, third_score, a + 1]

    next_b, next_c = np.minimum(b + 1, max_score), np.minimum(c + 1, max_score)
    has_next_b, has_next_c = b < max_score, c < max_score
    difference = (
        compute_difference(next_b, c) * has_next_b
        + compute_difference(b, next_c) * has_next_c
        - compute_difference(next_b, next_c) * (has_next_b & has_next_c)
    )
    return (payoffs[b, c, a + 1] + difference).clip(0, 0.99)


def build_batch(rules: Rules, values: Floats, scores: Ints, farkle_values: Floats) -> TurnBatch:
    """Return the turns from `scores[seat, ...]`, with payoffs from the value table `values`."""
    (mover_score, second_score, third_score), minimums = scores, grid.build_modes(rules).minimum
    return TurnBatch(
        rules,
        values[2],
        row=second_score * values.shape[1] + third_score,
        start=mover_score,
        minimum=np.where(mover_score > 0, minimums[0], minimums[-1]),
        farkle_value=farkle_values,
        is_exact_finish=rules.exact_finish,
    )


def evaluate_policy_profile(farkle_probabilities: Floats, bank_terms: Floats) -> Floats:
    """Return the win probabilities at [seat, rotation, ...], given one policy for each rotation.

    The arguments are the result of `TurnBatch.compute_expectations`. With indices modulo 3,

        win[seat, r] = bank_terms[seat - 1, r] + farkle_probabilities[r] * win[seat - 1, r + 1].

    Three farkles return to the same state, so the solution is a geometric series.
    """
    total, reach_probabilities = np.zeros(bank_terms.shape), np.ones(farkle_probabilities.shape)
    for farkle_count in range(3):
        shifts = (farkle_count + 1, -farkle_count)
        total += reach_probabilities * np.roll(bank_terms, shifts, axis=(0, 1))
        reach_probabilities = reach_probabilities * _rotate_by(farkle_probabilities, farkle_count)
    return total / (1 - reach_probabilities)


def get_farkle_values(win_probabilities: Floats) -> Floats:
    """Return each mover's win probability after a farkle, at [rotation, ...]."""
    return _rotate_by(win_probabilities[2], 1)


def compute_regrets(
    rules: Rules, values: Floats, scores: Ints, win_probabilities: Floats
) -> Floats:
    """Return the movers' regrets at [rotation, ...].

    `scores` and `win_probabilities` are at [seat, rotation, ...]. The value table `values` gives
    the states after a bank.
    """
    best_responses = build_batch(rules, values, scores, get_farkle_values(win_probabilities))
    return best_responses.compute_values() - win_probabilities[0]


def _rotate_by(by_rotation: Floats, farkle_count: int) -> Floats:
    """Return, for each rotation, the entry of the rotation after `farkle_count` farkles."""
    return np.roll(by_rotation, -farkle_count, axis=0)


def stack_rotations(scores: Ints) -> Ints:
    """Expand `scores` from [seat, ...] to [seat, rotation, ...]."""
    return np.stack([np.roll(scores, -rotation, axis=0) for rotation in range(3)], axis=1)


def _iterate_wavefronts(rules: Rules, progress_label: str) -> Iterator[Ints]:
    """Yield the wavefronts in descending order of the sum of the scores, and report progress."""
    score_count, state_count = grid.count_race_scores(rules), 0
    a, b = np.indices((score_count, score_count)).reshape(2, -1)
    with progress.report_progress(progress_label) as set_progress:
        for score_sum in range(3 * score_count - 3, -1, -1):
            c = score_sum - a - b
            # The canonical rotation of a triple is the lexicographically smallest.
            is_canonical = (a <= b) & ((a < c) | (a == b) & (a == c))
            is_selected = is_canonical & (c < score_count)
            yield stack_rotations(np.array([a[is_selected], b[is_selected], c[is_selected]]))
            state_count += 3 * is_selected.sum()
            set_progress(min(state_count / score_count**3, 1) ** 1.4)  # later turns are deeper


def _count_columns(rules: Rules) -> int:
    """Return the length of a value table's last axis."""
    return grid.count_race_scores(rules) + (reach(rules) if has_last_turn(rules) else 1)


def build_terminal_table(rules: Rules) -> Floats:
    """Return a value table with the terminal values from the target up, and 0 elsewhere."""
    score_count, column_count = grid.count_race_scores(rules), _count_columns(rules)
    values = np.zeros((3, score_count, score_count, column_count))
    if not has_last_turn(rules):
        values[2, ..., score_count] = 1
        return values
    last_round_values = _solve_last_rounds(rules)
    for mover_score in range(score_count):
        gaps = slice(mover_score, mover_score + score_count)  # in descending order of second score
        leads = slice(score_count - mover_score, column_count - mover_score)
        values[:, mover_score, :, score_count:] = last_round_values[:, gaps, leads][:, ::-1]
    return values


@cache_on_disk
def _solve_last_rounds(rules: Rules) -> Floats:
    """Return the win probabilities of every last round, at [seat, gap + score_count - 1, lead].

    The gap is the mover's score minus the second player's, and the lead is the leader's score minus
    the mover's. Only these differences matter: a bank that passes the leader also meets any opening
    minimum.
    """
    score_count, lead_count = grid.count_race_scores(rules), _count_columns(rules)
    minimum, leader_only = grid.build_modes(rules).minimum[0], np.ones((1, 1, lead_count))
    last_turn_values = last_round.prepend_player(rules, leader_only, 0, minimum)[:, 0]
    values = np.empty((3, 2 * score_count - 1, lead_count))
    with progress.report_progress("Solving the last round") as set_progress:
        for gap_index, gap in enumerate(range(1 - score_count, score_count)):
            next_values = last_turn_values.take([np.arange(lead_count) + gap], axis=1, mode="clip")
            leader_first = last_round.prepend_player(rules, next_values, 0, minimum)
            values[:, gap_index] = leader_first[[1, 2, 0], 0]  # the leader is in the last seat
            set_progress(gap_index / values.shape[1])
    return values


def compute_equilibrium_regrets(rules: Rules) -> Floats:
    """Return the solution's regret at [mover's score, second player's, third player's]."""
    values, policy_table = load_equilibrium(rules)
    regrets = np.empty(policy_table.shape)
    for wavefront in _iterate_wavefronts(rules, "Checking every turn"):
        regrets[*wavefront] = compute_regrets(rules, values, wavefront, values[:, *wavefront])
    return regrets


def evaluate_deviation(rules: Rules, heuristic_values: Floats | None = None) -> Floats:
    """Return each seat's win probability if that player alone deviates from the solution.

    The deviating player is greedy for the value table `heuristic_values`, or by default plays the
    best response for the entire game. The result is at [seat, *scores], below the target.
    """
    values, policy_table = load_equilibrium(rules)
    deviation_values = values.copy()  # each seat's entry is for the game in which it deviates
    for wavefront in _iterate_wavefronts(rules, "Evaluating deviations from the solution"):
        batch = build_batch(rules, values, wavefront, policy_table[*wavefront])
        farkle_probabilities, bank_terms = batch.compute_expectations(deviation_values)

        # After the mover's farkle, an opponent banks, or both farkle and the state recurs. So the
        # farkle value is exit_values + return_probabilities * (the mover's state value).
        second_farkles = _rotate_by(farkle_probabilities, 1)
        third_farkles = _rotate_by(farkle_probabilities, 2)
        exit_values = _rotate_by(bank_terms[1], 1) + second_farkles * _rotate_by(bank_terms[0], 2)
        return_probabilities = second_farkles * third_farkles
        farkle_index = 2, wavefront[1], wavefront[2], wavefront[0]
        if heuristic_values is None:
            first_values = _solve_best_response(
                rules,
                deviation_values,
                wavefront,
                values[farkle_index],
                exit_values,
                return_probabilities,
            )
        else:
            greedy = build_batch(rules, heuristic_values, wavefront, heuristic_values[farkle_index])
            first_values = _evaluate_stationary_policy(
                greedy, deviation_values, exit_values, return_probabilities
            )
        second_values = bank_terms[0] + farkle_probabilities * _rotate_by(first_values, 1)
        third_values = bank_terms[1] + farkle_probabilities * _rotate_by(second_values, 1)
        deviation_values[:, *wavefront] = first_values, second_values, third_values
    return deviation_values[..., : len(policy_table)]


def _evaluate_stationary_policy(
    batch: TurnBatch, values: Floats, exit_values: Floats, return_probabilities: Floats
) -> Floats:
    """Return the win probability of a mover who plays the turn in `batch` at each recurrence."""
    farkle_probabilities, (bank_terms,) = batch.compute_expectations(values[2:])
    cycle_probabilities = farkle_probabilities * return_probabilities
    return (bank_terms + farkle_probabilities * exit_values) / (1 - cycle_probabilities)


def _solve_best_response(
    rules: Rules,
    values: Floats,
    wavefront: Ints,
    farkle_values: Floats,
    exit_values: Floats,
    return_probabilities: Floats,
) -> Floats:
    """Return the mover's maximum win probability, by policy iteration from `farkle_values`.

    Each iteration strictly improves every active state, so the loop terminates.
    """
    state_values, is_active = np.zeros(farkle_values.shape), np.ones(farkle_values.shape, bool)
    while is_active.any():
        scores = wavefront[:, is_active]
        greedy = build_batch(rules, values, scores, farkle_values[is_active])
        state_values[is_active] = _evaluate_stationary_policy(
            greedy, values, exit_values[is_active], return_probabilities[is_active]
        )
        farkle_values = exit_values + return_probabilities * state_values
        backup = build_batch(rules, values, scores, farkle_values[is_active]).compute_values()
        is_active[is_active] = backup > state_values[is_active] + _IMPROVEMENT_TOLERANCE
    return state_values
