"""Iterative policy evaluation of a fixed policy, the *challenger*, against the optimal player.

The outcomes of both players' turns are known. So the equation of `two_players` holds for each of
them with an expectation in place of the maximum, and the same Gauss-Seidel sweeps solve it.
"""

from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from hotdice._cache.memoization import cache_on_disk
from hotdice.farkle import grid
from hotdice.farkle._solvers import two_players
from hotdice.farkle._solvers.two_players import PayoffTable
from hotdice.farkle.grid import Floats, Ints
from hotdice.farkle.moves import Position
from hotdice.farkle.rules import Rules

CONVERGENCE_TOLERANCE = 1e-6  # on the largest change of a win probability in one sweep


class PackedOutcomes(NamedTuple):
    """Rows of outcomes as a ragged array: the arguments of `TurnBatch.evaluate_outcomes`."""

    probabilities: Floats
    starts: Ints  # [row]
    lengths: Ints  # [row]

    def select_rows(self, rows: Ints) -> PackedOutcomes:
        """Return the given `rows`, which may repeat, without copying the probabilities."""
        return PackedOutcomes(self.probabilities, self.starts[rows], self.lengths[rows])

    def __repr__(self) -> str:
        """Return a digest of the contents, because `cache_on_disk` keys arguments by `repr`."""
        return sha256(self.probabilities.tobytes() + self.lengths.tobytes()).hexdigest()


def pack_outcomes(outcomes: Floats, dtype: type = float) -> PackedOutcomes:
    """Pack `outcomes[..., t]`, without the trailing entries that are far below the tolerance."""
    outcome_count = outcomes.shape[-1]
    rows = outcomes.reshape(-1, outcome_count)
    tail_lengths = (rows[:, ::-1] > CONVERGENCE_TOLERANCE / 1000).argmax(axis=1)
    lengths = outcome_count - tail_lengths
    probabilities: Floats = rows[np.arange(outcome_count) < lengths[:, None]].astype(dtype)
    return PackedOutcomes(probabilities, np.cumsum(lengths) - lengths, lengths)


class OptimalOpponent:
    """The solved game and the outcomes of its optimal policy, which all challengers share."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.payoffs = PayoffTable(rules, two_players.solve_win_probabilities(rules))
        self._outcomes_by_wavefront = {  # keyed by the wavefront's first state
            states[0]: pack_outcomes(
                self.payoffs.build_batch(states).compute_outcomes(), np.float32
            )
            for states in two_players.list_wavefronts(rules)
        }

    def evaluate_challenger(
        self, challenger: PackedOutcomes, terminal_values: Floats | None = None
    ) -> tuple[Floats, Floats]:
        """Return the mover's win probabilities: with the challenger to move, and with its opponent.

        `challenger` has a row for each player state, or for each state. It plays a last turn
        optimally, unless `terminal_values` gives the probability that this turn fails, in the
        layout of a payoff table's columns from the target up.
        """
        challenger_to_move = PayoffTable(self.rules, self.payoffs.get_win_probabilities())
        optimal_to_move = PayoffTable(self.rules, self.payoffs.get_win_probabilities())
        if terminal_values is not None:
            challenger_to_move.table[..., challenger_to_move.score_count :] = terminal_values
        states_per_row = self.payoffs.player_state_count**2 // len(challenger.starts)

        def update_wavefront(states: Ints) -> float:
            # Each player's turn leads to states in which the other player is to move.
            outcomes = challenger.select_rows(states // states_per_row)
            challenger_values = optimal_to_move.build_batch(states).evaluate_outcomes(*outcomes)
            outcomes = self._outcomes_by_wavefront[states[0]]
            optimal_values = challenger_to_move.build_batch(states).evaluate_outcomes(*outcomes)
            return max(
                challenger_to_move.update_states(states, challenger_values),
                optimal_to_move.update_states(states, optimal_values),
            )

        two_players.sweep_until_converged(
            self.rules, update_wavefront, CONVERGENCE_TOLERANCE, "Playing against perfect play"
        )
        return challenger_to_move.get_win_probabilities(), optimal_to_move.get_win_probabilities()


def evaluate_challengers(rules: Rules, challengers: Sequence[Floats], start: Position) -> Floats:
    """Return the win probabilities from `start`, at [challenger, 0 to move first or 1 for second].

    Each challenger is its outcomes at [mode, score, t] of the race. Last turns are optimal.
    """
    own_state = grid.get_state_index(rules, start)
    opponent_state = grid.get_state_index(rules, start.swapped(), "the opponent's")
    packed = [pack_outcomes(outcomes[:, :-1]) for outcomes in challengers]
    return _evaluate_packed_challengers(rules, packed, own_state, opponent_state)


@cache_on_disk
def _evaluate_packed_challengers(
    rules: Rules,
    challengers: list[PackedOutcomes],
    own_state: tuple[int, int],
    opponent_state: tuple[int, int],
) -> Floats:
    opponent, win_probabilities = OptimalOpponent(rules), []
    for challenger in challengers:
        challenger_values, optimal_values = opponent.evaluate_challenger(challenger)
        moving_first = challenger_values[*own_state, *opponent_state]
        moving_second = 1 - optimal_values[*opponent_state, *own_state]
        win_probabilities.append([moving_first, moving_second])
    return np.array(win_probabilities)
