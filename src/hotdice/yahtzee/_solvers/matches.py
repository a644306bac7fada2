"""Monte Carlo simulation of two-player games, and the regret of a turn against minimax play.

The policy "win" is greedy for `opponents.estimate`, and "average" for the expected score.
"""

from functools import lru_cache

import numpy as np

from hotdice._common import progress
from hotdice._numerics.parallel import map_parallel
from hotdice.yahtzee import solve
from hotdice.yahtzee._kernels.actions import build_legal_actions
from hotdice.yahtzee._kernels.matches import (
    GameBatch,
    ValueTables,
    compute_greedy_action_probabilities,
    compute_policy_q_values,
    simulate_turns,
)
from hotdice.yahtzee._kernels.transitions import allocate_hand_probabilities
from hotdice.yahtzee._kernels.turn import allocate_hand_values
from hotdice.yahtzee._solvers import curves
from hotdice.yahtzee._solvers.states import (
    Aggregation,
    Array,
    StateSpace,
    build_state_space,
    encode_position,
)
from hotdice.yahtzee.moves import Position
from hotdice.yahtzee.rules import Rules

_GAMES_PER_BATCH = 250  # a batch is one task of `map_parallel`


@lru_cache(maxsize=1)
def _get_state_space(rules: Rules) -> StateSpace:
    return build_state_space(rules, aggregation=Aggregation.BONUS_DECIDED)


@lru_cache(maxsize=1)
def _get_value_tables(rules: Rules) -> ValueTables:
    codes, spans = curves.read_all_codes(rules), curves.get_spans(rules)
    return ValueTables(codes, spans, solve.get_value_table(rules))


def simulate_games(
    rules: Rules, plays_to_win: list[bool], game_count: int, seed: int
) -> tuple[Array, Array, Array]:
    """Return the entries [game, turn], and the first player's final lead and total luck [game].

    `plays_to_win[seat]` selects the policy "win" instead of "average".
    """
    space, tables = _get_state_space(rules), _get_value_tables(rules)
    turn_count = 2 * len(rules.boxes)
    all_uniforms = np.random.default_rng(seed).random((game_count, turn_count))

    def simulate_batch(first_game: int) -> tuple[Array, Array, Array]:
        uniforms = all_uniforms[first_game : first_game + _GAMES_PER_BATCH]
        shape = (len(uniforms), 2)
        batch = GameBatch(np.full(shape, space.masks[-1]), np.full(shape, 0), np.full(shape, 0))
        entries, luck = np.empty(uniforms.shape, np.uint16), np.zeros(len(uniforms))
        for turn in range(turn_count):
            seat = turn % 2
            entries[:, turn], mover_luck = simulate_turns(
                space, tables, batch, seat, plays_to_win[seat], uniforms[:, turn].copy()
            )
            luck += -mover_luck if seat else mover_luck
        set_progress(first_game / game_count)
        return entries, batch.scores[:, 0] - batch.scores[:, 1], luck

    with progress.report_progress("Playing games") as set_progress:
        results = map_parallel(simulate_batch, range(0, game_count, _GAMES_PER_BATCH))
    entries, leads, luck = map(np.concatenate, zip(*results))
    return entries, leads, luck


def compute_regrets(
    rules: Rules, position: Position, opponent_position: Position, lead: int, entry_values: Array
) -> Array:
    """Return the win probability that one turn loses under the policies "win" and "average".

    `entry_values[entry]` is the mover's minimax Q-value, from `MinimaxSolver.compute_q_values`.
    """
    space, tables = _get_state_space(rules), _get_value_tables(rules)
    masks, totals = zip(encode_position(rules, position), encode_position(rules, opponent_position))
    batch = GameBatch(np.array([masks]), np.array([totals]), np.array([[lead, 0]]))
    actions = build_legal_actions(space, masks[0])
    buffers = allocate_hand_values(3), allocate_hand_probabilities()
    minimax_q_values = entry_values[actions.entries]

    def evaluate_greedy_policy(q_values: Array) -> float:
        probabilities = compute_greedy_action_probabilities(actions, q_values, *buffers)
        return (probabilities * minimax_q_values).sum()

    policy_q_values = compute_policy_q_values(space, tables, batch, game=0, seat=0, actions=actions)
    policy_values = np.array([evaluate_greedy_policy(q_values) for q_values in policy_q_values])
    return (evaluate_greedy_policy(minimax_q_values) - policy_values).clip(min=0)
