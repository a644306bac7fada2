"""Two players who each maximize their win probability: a zero-sum stochastic game.

The state is both players' (mode, score). With T(bank, farkle) for the optimal value of a turn,

    win[me, you] = T(t -> 1 - win[you, me after banking t], 1 - win[you, me after a farkle])

The terminal value of banking the target is 1, minus the opponent's probability of passing that
score if the rules have a last turn.

The solver is Gauss-Seidel value iteration. A bank increases the sum of the scores, so a sweep
visits *bands* of states in descending order of that sum. Within a band, only farkles link states:

- With a penalty, the longest farkle streaks come first. Only the penalty leads back to a smaller
  sum, so sweeps repeat until the *residual*, the largest change in a sweep, is within the
  tolerance. `extrapolation` halves the number of sweeps.
- With no penalty, each band is iterated to convergence, and one sweep suffices.

A *player state* is the flat index of [mode, score], and a *state* is the flat index of [mover,
opponent]. A *wavefront* is an array of the states of one band that are updated in one batch.
"""

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache, partial
from math import log

import numpy as np

from hotdice._cache.memoization import cache_on_disk
from hotdice._common import progress
from hotdice._common.errors import InputError
from hotdice.farkle import grid
from hotdice.farkle._solvers import backward_induction, policy_iteration
from hotdice.farkle._solvers.batch import Boundary, TurnBatch, validate_table_size
from hotdice.farkle._solvers.extrapolation import Extrapolator
from hotdice.farkle.grid import TIE_TOLERANCE, Floats, Ints
from hotdice.farkle.moves import has_last_turn
from hotdice.farkle.rules import Rules
from hotdice.farkle.turn import Turn, reach

CONVERGENCE_TOLERANCE = 1e-9  # on the residual, in win probability
ROUNDING_MARGIN = 1e-11  # interval iteration widens each backup by this, to cover rounding error
MAX_EXPECTED_TURNS = 300  # of the one-player race; longer games need too many sweeps
_MAX_SECANT_ITERATIONS = 8  # between two plain backups
_MIN_SECANT_STEP = 1e-13  # a smaller change of a farkle value leaves its derivative unchanged
_MAX_DERIVATIVE = 0.9  # below 1, so that the linear system of a mirrored pair is nonsingular
_PROGRESS_LABEL = "Solving the two-player game"


@cache_on_disk
def solve_win_probabilities(rules: Rules) -> Floats:
    """Return the mover's win probability, at [mode, score, opponent's mode, opponent's score].

    Scores are in steps from the floor. Entries that are off the board with a score above 0 are
    invalid states, and have arbitrary values.
    """
    payoffs = PayoffTable(rules, _estimate_win_probabilities(rules))
    if not rules.penalty:
        update_pairs = partial(_solve_mirrored_pairs, payoffs)
        sweep_until_converged(rules, update_pairs, CONVERGENCE_TOLERANCE, _PROGRESS_LABEL)
        return payoffs.get_win_probabilities()

    def update_wavefront(states: Ints) -> float:
        return payoffs.update_states(states, payoffs.compute_backup(states))

    sweep_order = np.concatenate(list_wavefronts(rules))
    modes = grid.build_modes(rules)
    extrapolator = Extrapolator(payoffs.table, payoffs.build_batch, sweep_order, modes)
    extrapolator.initialize_values()
    sweep_until_converged(
        rules, update_wavefront, CONVERGENCE_TOLERANCE, _PROGRESS_LABEL, extrapolator.correct_values
    )
    return payoffs.get_win_probabilities()


def run_interval_iteration(rules: Rules) -> Iterator[tuple[Floats, Floats]]:
    """Yield a lower and an upper bound on `solve_win_probabilities` after each sweep, forever.

    The bounds start at 0 and 1. The game is zero-sum, so a backup of the opponent's upper bound is
    a lower bound for the mover, and conversely.
    """
    shape = _estimate_win_probabilities(rules).shape  # also validates the size of the game
    lower, upper = PayoffTable(rules, np.zeros(shape)), PayoffTable(rules, np.ones(shape))
    while True:
        for states in list_wavefronts(rules):
            lower.update_states(states, upper.compute_backup(states) - ROUNDING_MARGIN)
            upper.update_states(states, lower.compute_backup(states) + ROUNDING_MARGIN)
        yield lower.get_win_probabilities(), upper.get_win_probabilities()


def _estimate_win_probabilities(rules: Rules) -> Floats:
    """Return initial values: a sigmoid of the mover's lead in expected turns to the target.

    Raise `InputError` if the game is too large or too long to solve.
    """
    modes, score_count = grid.build_modes(rules), grid.count_race_scores(rules)
    validate_table_size(rules, "two players", (modes.size * score_count) ** 2, score_count)
    expected_turns = policy_iteration.solve_race(rules)[:, :-1]
    if expected_turns.max() > MAX_EXPECTED_TURNS:
        raise InputError(
            f"under these rules a player can need {expected_turns.max():,.0f} turns to reach the "
            f"target; the two-player game is limited to {MAX_EXPECTED_TURNS}"
        )
    lead = 0.5 - np.subtract.outer(expected_turns, expected_turns)  # moving first is half a turn
    standardized_lead = lead / np.sqrt(np.add.outer(expected_turns, expected_turns))
    # Rounded, because the last bits of `expected_turns` and of tanh depend on the CPU.
    return np.round(0.5 + 0.5 * np.tanh(0.9 * standardized_lead), 6)


class PayoffTable:
    """The state values, stored so that each row of `table` is the payoff array of a turn.

    `table` holds the win probability of the waiting player, who has just moved, at [mover's mode,
    mover's score, waiting player's mode, waiting player's score]. Its last axis continues from the
    target with `compute_terminal_values`.
    """

    def __init__(self, rules: Rules, win_probabilities: Floats) -> None:
        modes, score_count = grid.build_modes(rules), win_probabilities.shape[1]
        self.rules, self.score_count = rules, score_count
        self.player_state_count = modes.size * score_count
        scores = np.arange(score_count)
        by_mode = [compute_terminal_values(rules, mode, scores) for mode in range(modes.size)]
        terminal_values = np.array(by_mode)[:, :, None].repeat(modes.size, axis=2)
        self.table = np.concatenate([1 - win_probabilities, terminal_values], axis=3)

        # These three arrays are indexed by player state.
        player_modes, self._scores = _split_index(np.arange(self.player_state_count), score_count)
        self._minimums = modes.minimum[player_modes]
        farkle_states = modes.apply_farkle(player_modes, self._scores)
        self._farkle_offsets = np.ravel_multi_index(farkle_states, self.table.shape[2:])

    def get_win_probabilities(self) -> Floats:
        """Return the mover's win probabilities, in the layout of `solve_win_probabilities`."""
        return 1 - self.table[..., : self.score_count]

    def build_batch(self, states: Ints) -> TurnBatch:
        """Return the turns that start from `states`, with terminal values from this table."""
        _, _, mode_count, column_count = self.table.shape
        movers, opponents = _split_index(states, self.player_state_count)
        farkle_indices = opponents * (mode_count * column_count) + self._farkle_offsets[movers]
        return TurnBatch(
            self.rules,
            self.table,
            row=opponents * mode_count,  # a bank leads to mode 0
            start=self._scores[movers],
            minimum=self._minimums[movers],
            farkle_value=self.table.take(farkle_indices),
            is_exact_finish=self.rules.exact_finish,
        )

    def solve_batch(self, batch: TurnBatch) -> Floats:
        """Return the optimal values of a result of `build_batch`."""
        if self._boundary_builder is None:
            return batch.compute_values()
        return batch.compute_values(self._boundary_builder.build_boundary(batch))

    def compute_backup(self, states: Ints) -> Floats:
        """Return the mover's win probabilities in `states` after one Bellman backup."""
        return self.solve_batch(self.build_batch(states))

    def update_states(self, states: Ints, win_probabilities: Floats) -> float:
        """Store the mover's `win_probabilities` in `states`, and return the largest change."""
        terminal_column_count = self.table.shape[3] - self.score_count
        indices = states + states // self.score_count * terminal_column_count
        flat_table, values = self.table.reshape(-1), (1 - win_probabilities).clip(0, 1)
        residual = abs(values - flat_table[indices]).max()
        flat_table[indices] = values
        return float(residual)

    @cached_property
    def _boundary_builder(self) -> _BoundaryBuilder | None:
        hot_dice_never_farkle = grid.classes(self.rules, "best").farkle[-1] == 0
        if has_last_turn(self.rules) and hot_dice_never_farkle:
            return _BoundaryBuilder(self.rules, self.table.shape)
        return None


def _split_index(flat_indices: Ints, row_length: int) -> tuple[Ints, Ints]:
    """Return `np.divmod(flat_indices, row_length)`, several times faster."""
    rows = flat_indices // row_length
    return rows, flat_indices - rows * row_length


@lru_cache(1)
def list_bands(rules: Rules) -> list[list[Ints]]:
    """Return the valid states in sweep order, as bands that are each a list of wavefronts."""
    modes, score_count = grid.build_modes(rules), grid.count_race_scores(rules)
    player_states = np.arange(modes.size * score_count, dtype=np.int32)
    player_modes, scores = np.divmod(player_states, score_count)
    points = scores * rules.step + grid.get_min_score(rules)
    is_valid = modes.is_on_board(player_modes) | (points <= 0)
    states = np.flatnonzero(is_valid[:, None] & is_valid)

    # A bank adds at least the minimum, so that many consecutive sums can share a band.
    band_keys = np.add.outer(scores, scores).ravel()[states] // int(modes.minimum[0])
    streaks = player_modes % modes.streak_count
    streak_sums = np.add.outer(streaks, streaks).ravel()[states]
    bands = zip(_group_by_key(states, band_keys), _group_by_key(streak_sums, band_keys))
    return [_group_by_key(band_states, band_streak_sums) for band_states, band_streak_sums in bands]


def list_wavefronts(rules: Rules) -> list[Ints]:
    """Return the wavefronts of all bands, in sweep order."""
    return [wavefront for band in list_bands(rules) for wavefront in band]


def _group_by_key(items: Ints, keys: Ints) -> list[Ints]:
    """Split `items` into groups with equal `keys`, in descending order of key."""
    order = np.argsort(keys, kind="stable")
    group_starts = np.flatnonzero(np.diff(keys[order])) + 1
    return np.split(items[order], group_starts)[::-1]


def sweep_until_converged(
    rules: Rules,
    update_wavefront: Callable[[Ints], float],
    tolerance: float,
    progress_label: str,
    extrapolate: Callable[[float], None] | None = None,
) -> None:
    """Run Gauss-Seidel sweeps until the residual is at most `tolerance`.

    `update_wavefront(states)` updates those states in place and returns its largest change.
    `extrapolate(residual)` is called between two sweeps.
    """
    bands = list_bands(rules)
    with progress.report_progress(progress_label) as set_progress:
        if not rules.penalty:
            for band_index, band in enumerate(bands):
                while max(map(update_wavefront, band)) > tolerance / 10:
                    pass
                set_progress((band_index / len(bands)) ** 2)
            return
        residual, fraction_done = 1.0, 0.0
        while residual > tolerance:
            # Convergence is roughly geometric, so progress is the logarithm of the residual.
            start_fraction = max(fraction_done, log(residual) / log(tolerance))
            # An estimate of one sweep's share of the work, for the progress report only.
            sweep_fraction = min(0.2 if extrapolate else 0.05, 1 - start_fraction)
            residual = 0.0
            for band_index, band in enumerate(bands):
                residual = max(residual, *map(update_wavefront, band))
                fraction_done = start_fraction + sweep_fraction * (band_index / len(bands)) ** 2
                set_progress(fraction_done)
            if extrapolate and residual > tolerance:
                extrapolate(residual)


def _solve_mirrored_pairs(payoffs: PayoffTable, states: Ints) -> float:
    """Solve a wavefront of a game with no penalty, and return the change in its last update.

    A farkle leads to the mirrored state, with the players swapped. So each mirrored pair is a
    system of two equations, which the secant method solves. A turn's value is nearly linear in its
    farkle value, and the last two iterates give the derivative.
    """
    movers, opponents = _split_index(states, payoffs.player_state_count)
    mirror = np.searchsorted(states, opponents * payoffs.player_state_count + movers)
    derivatives = np.full(len(states), 0.2)  # about the probability of a farkle
    farkle_values, values = np.zeros(0), np.zeros(0)
    for iteration in range(_MAX_SECANT_ITERATIONS):
        previous_farkle_values, previous_values = farkle_values, values
        batch = payoffs.build_batch(states)
        farkle_values, values = batch.turns.farkle_value, payoffs.solve_batch(batch)
        stored_values = 1 - farkle_values[mirror]
        residuals = values - stored_values
        if abs(residuals).max() <= CONVERGENCE_TOLERANCE / 10:
            break
        if iteration:
            input_changes = farkle_values - previous_farkle_values
            has_changed = abs(input_changes) > _MIN_SECANT_STEP
            np.divide(values - previous_values, input_changes, out=derivatives, where=has_changed)
        derivatives = derivatives.clip(0, _MAX_DERIVATIVE)
        # The linearized pair, correction + derivative * correction[mirror] = residual, is solved
        # by Cramer's rule.
        determinants = 1 - derivatives * derivatives[mirror]
        corrections = (residuals - derivatives * residuals[mirror]) / determinants
        payoffs.update_states(states, values - residuals + corrections)
    return payoffs.update_states(states, values)


def compute_terminal_values(rules: Rules, opponent_mode: int, opponent_score: int | Ints) -> Floats:
    """Return the win probability after a bank that reaches the target.

    The result has the shape of `opponent_score`, and a last axis for the steps above the target.
    """
    if not has_last_turn(rules):
        return np.ones((*np.shape(opponent_score), 1))
    return _reindex_by_score(rules, _compute_lead_survival(rules)[opponent_mode], opponent_score)


def _compute_lead_survival(rules: Rules) -> Floats:
    """Return the probability that the last turn does not pass the leader, at [its mode, lead]."""
    probabilities = backward_induction.solve_target_probabilities(rules, 1, reach(rules))[1]
    return 1 - probabilities[:, backward_induction.compute_max_penalty(rules, 1) + 1 :]


def _reindex_by_score(rules: Rules, values_by_lead: Floats, opponent_score: int | Ints) -> Floats:
    """Convert `values_by_lead` to [*opponent_score.shape, leader's steps above the target]."""
    lead_at_target = grid.count_race_scores(rules) - np.asarray(opponent_score)[..., None]
    return values_by_lead.take(lead_at_target + np.arange(reach(rules)), mode="clip")


class _BoundaryBuilder:
    """Builds a batch's `Boundary`, for rules with a last turn and hot dice that never farkle.

    From the target up, the payoff depends only on the lead. Where it is so high that no throw with
    a risk of a farkle can be optimal, the player rolls only hot dice. No farkle can follow, so the
    state values of hot dice are the same in every turn, and are solved once.
    """

    def __init__(self, rules: Rules, table_shape: tuple[int, ...]) -> None:
        self._score_count = table_shape[1]
        self._min_farkle_probability = grid.classes(rules, "best").farkle[:-1].min()
        self._payoffs_by_lead = np.maximum.accumulate(_compute_lead_survival(rules), axis=1)
        self._hot_dice_values = np.zeros(table_shape)
        for mode, payoffs in enumerate(self._payoffs_by_lead):
            by_lead = _solve_hot_dice_values(rules, payoffs)
            by_score = _reindex_by_score(rules, by_lead, np.arange(self._score_count))
            self._hot_dice_values[mode, :, :, self._score_count :] = by_score[:, None]

    def build_boundary(self, batch: TurnBatch) -> Boundary:
        """Return the boundary of `batch`, a result of `PayoffTable.build_batch`."""
        turns, mode_count = batch.turns, len(self._payoffs_by_lead)
        opponent_modes, opponent_scores = _split_index(turns.row // mode_count, self._score_count)
        # An upper bound on the value of a risky roll: every throw that scores wins the game.
        roll_bounds = 1 - self._min_farkle_probability * (1 - turns.farkle_value) - TIE_TOLERANCE
        leads_by_mode = [np.searchsorted(payoffs, roll_bounds) for payoffs in self._payoffs_by_lead]
        banking_leads = np.array(leads_by_mode)[opponent_modes, np.arange(len(roll_bounds))]
        banking_scores = np.maximum(opponent_scores + banking_leads, self._score_count)
        depths = np.maximum(banking_scores - turns.start, turns.minimum)
        return Boundary(depths, self._hot_dice_values.reshape(turns.payoffs.shape))


def _solve_hot_dice_values(rules: Rules, payoffs_by_lead: Floats) -> Floats:
    """Return the state value of hot dice at [lead], if banking is legal and a farkle pays 0."""
    min_bank = grid.count_steps(rules, rules.minimum())

    def get_payoffs(points: Ints) -> Floats:
        return payoffs_by_lead.take(points // rules.step - min_bank, mode="clip")

    turn = Turn(rules, get_payoffs)
    held = (min_bank + np.arange(len(payoffs_by_lead))) * rules.step
    return np.array([turn.best(rules.dice, points) for points in held.tolist()])
