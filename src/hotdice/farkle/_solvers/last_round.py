"""The last round, in which each player but the leader has one turn.

The *leader* is the player with the highest score. Scores are in steps, from a common origin.

The round is solved by backward induction over the players, from the last. To win, a player must
pass the leader, and then not be passed by any later player.
"""

from collections.abc import Sequence

import numpy as np

from hotdice.farkle import grid
from hotdice.farkle._solvers.batch import TurnBatch
from hotdice.farkle.grid import Floats
from hotdice.farkle.rules import Rules
from hotdice.farkle.turn import reach


def prepend_player(
    rules: Rules, next_values: Floats, score: int, minimum: int, min_leading_score: int = 0
) -> Floats:
    """Return the win probabilities of a last round with one more player, who plays first.

    next_values   [seat, row, leading score]: the win probabilities after the new player's turn.
                  Seat 0 is the leader, and the others follow in playing order. Rows are independent
                  problems.

    The new player has `score` and the minimum bank `minimum`, and is seat 1 of the result. Entries
    for leading scores below `min_leading_score` are 0. The result has the axes of `next_values`,
    with one more seat.
    """
    rows = np.arange(next_values.shape[1])[:, None]
    leading_scores = np.arange(min_leading_score, next_values.shape[2])
    # A bank that does not pass the leader has the value of a farkle, so it is made illegal.
    min_banks = np.maximum(leading_scores - score + 1, minimum)
    # A bank makes the new player the leader, so its payoff is seat 0's value at the new score.
    batch = TurnBatch(rules, next_values[0], rows, score, min_banks, farkle_value=0.0)
    # The shapes are [row, leading score] and [seat, row, leading score].
    farkle_probabilities, bank_terms = batch.compute_expectations(next_values)
    farkle_terms = farkle_probabilities * next_values[..., min_leading_score:]

    # The next leader is the old leader after a farkle, and the new player after a bank.
    values = np.zeros((len(next_values) + 1, *next_values.shape[1:]))
    values[0, :, min_leading_score:] = farkle_terms[0]
    values[1, :, min_leading_score:] = bank_terms[0]
    values[2:, :, min_leading_score:] = farkle_terms[1:] + bank_terms[1:]
    return values


def solve_win_probabilities(rules: Rules, players: Sequence[tuple[int, int]]) -> Floats:
    """Return the win probabilities at [seat, leading score - target].

    Seat 0 is the leader. The other seats are `players`, each a (mode, score), in playing order. The
    last column is beyond every player's truncation depth.
    """
    target_index, minimums = grid.count_race_scores(rules), grid.build_modes(rules).minimum
    max_depth = reach(rules)
    values = np.ones((1, 1, target_index + max_depth))  # with no player left, the leader wins
    for mode, score in reversed(players):
        values = prepend_player(rules, values, score, minimums[mode], target_index)
    return values[:, 0, target_index:]
