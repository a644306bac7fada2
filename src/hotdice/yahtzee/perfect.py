"""The whole two-player game, solved by minimax: the recurrence of `opponents`, from the start.

That is feasible only without an upper bonus, or with few boxes. Thirteen boxes with no bonus take
billions of values, and 8 GB. With only Chance on each scorecard, the second player is favored:

>>> from hotdice.yahtzee.rules import Rules
>>> round(solve(Rules(boxes=("chance",))).chance, 6)
0.481964
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hotdice._common.errors import InputError
from hotdice.yahtzee._solvers.curves import WIN_PAYOFF
from hotdice.yahtzee._solvers.stages import FIXED_POINT, FIXED_POINT_TURN_ERROR
from hotdice.yahtzee._solvers.states import Array
from hotdice.yahtzee.moves import start
from hotdice.yahtzee.opponents import Games
from hotdice.yahtzee.rules import Rules
lazy from hotdice.yahtzee._solvers.matches import compute_regrets
lazy from hotdice.yahtzee._solvers.minimax import MinimaxSolver

__all__ = ["Solution", "solve"]

_MAX_STAGE_SIZE = 1_000_000_000  # values before one turn: 4 GB


class Solution(NamedTuple):
    """The first player's win probability under minimax play (`chance`), a proved bound on its
    rounding `error`, and the number of `values` of W that were solved.

    `losses["win"]` and `losses["average"]` are [game, round, seat]: the regret of each policy of
    `opponents.simulate` in that turn. That is the win probability that it would lose against a
    minimax opponent, in expectation over the turn's dice.
    """

    chance: float
    error: float
    values: int
    losses: dict[str, Array]


def solve(rules: Rules, played: Sequence[Games] = ()) -> Solution:
    """Solve the game, and compute the regret in every turn of the games `played`, which are indexed
    consecutively. The result is not cached.

    >>> from hotdice.yahtzee.opponents import simulate
    >>> from hotdice.yahtzee.rules import Rules
    >>> rules = Rules(boxes=("sixes", "chance"))
    >>> losses = solve(rules, [simulate(rules, "win", "average", games=10)]).losses
    >>> bool(losses["win"].sum() < losses["average"].sum())
    True
    """
    if not all(isinstance(games, Games) and games.rules == rules for games in played):
        raise InputError("played must be results of opponents.simulate with the same rules")
    solver = MinimaxSolver(rules, start(rules), start(rules), range(1), WIN_PAYOFF)
    histories = [games.matches(game) for games in played for game in range(len(games.results))]
    round_count = len(rules.boxes)
    regrets = np.empty((2, len(histories), round_count, 2))  # [policy, game, round, seat]

    # Only two stages fit in memory, so each turn is evaluated while its next stage is available.
    stages = solver.generate_stages("Solving the game for two", FIXED_POINT, _MAX_STAGE_SIZE)
    for turn, next_stage in zip(reversed(range(2 * round_count)), stages):
        round_index, seat = divmod(turn, 2)
        for game, history in enumerate(histories):
            q_values = solver.compute_q_values(next_stage, seat, *history[turn])
            regrets[:, game, round_index, seat] = compute_regrets(rules, *history[turn], q_values)
    (initial_stage,) = stages
    return Solution(
        chance=float(initial_stage.get_values(*initial_stage.first_states, np.array([0]))[0]),
        error=2 * round_count * FIXED_POINT_TURN_ERROR,
        values=solver.value_count,
        losses={"win": regrets[0], "average": regrets[1]},
    )
