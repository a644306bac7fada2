"""Monte Carlo simulation of a policy, with seeded dice."""

import numpy as np

from hotdice._common import progress
from hotdice._numerics.parallel import map_parallel
from hotdice.dice import Dice, spell
from hotdice.yahtzee._evaluation.policies import Policy, compute_bonus_offsets
from hotdice.yahtzee._kernels.policy_steps import simulate_turns
from hotdice.yahtzee._solvers.hands import HANDS
from hotdice.yahtzee._solvers.states import (
    Array,
    get_state_masks,
    group_masks_by_turns_left,
    list_all_entries,
)
from hotdice.yahtzee.moves import Entry, Keep
from hotdice.yahtzee.rules import Rules

BLOCK_SIZE = 250_000  # the number of games that are simulated in lockstep

# One turn of one game. `hands` is (roll, keep, roll, keep, roll), padded with -1 if it ends early.
TURN_DTYPE = np.dtype(
    [("state", "u4"), ("hands", "i2", 5), ("entry", "u2"), ("reward", "u2")], align=True
)


def generate_dice(seed: int, block: int, game_count: int, turn_index: int) -> Array:
    """Return the faces [game, roll, die] of one turn. A roll of n dice uses the first n.

    The dice of a game depend only on `seed` and the game's index, so all policies are simulated
    with common random numbers.
    """
    rng = np.random.default_rng([block, turn_index, seed])
    return rng.integers(1, 7, (game_count, 3, 5), np.uint8)


def simulate_games(policy: Policy, game_count: int, seed: int, block: int = 0) -> Array:
    """Return the `TURN_DTYPE` records [turn, game] of the first `game_count` games of `block`."""
    rules, space, compute_moves = policy
    state_masks = get_state_masks(space)
    bonus_offsets = compute_bonus_offsets(rules, space).astype(np.uint16)
    turn_count = len(group_masks_by_turns_left(space)) - 1
    states = np.full(game_count, len(space.upper_totals) - 1)  # [game], from the initial state
    turns = np.zeros((turn_count, game_count), TURN_DTYPE)

    def advance_games(records: Array, dice: Array) -> None:
        """Simulate one turn of every game. Games with the same mask share one policy table."""

        def advance_group(games: Array) -> None:
            masks = state_masks[states[games[:1]]]
            simulate_turns(space, masks[0], compute_moves(masks), games, dice, records, states)

        sorted_games = np.argsort(states, kind="stable")
        group_starts = np.flatnonzero(np.diff(state_masks[states[sorted_games]])) + 1
        map_parallel(advance_group, np.split(sorted_games, group_starts))
        records["reward"] += bonus_offsets[states] - bonus_offsets[records["state"]]

    with progress.report_progress("Playing Yahtzee") as set_progress:
        for turn_index, records in enumerate(turns):
            advance_games(records, generate_dice(seed, block, game_count, turn_index))
            set_progress((turn_index + 1) / turn_count)
    return turns


def decode_moves(rules: Rules, turns: Array) -> list[tuple[Dice, Entry | Keep]]:
    """Return (roll, move) for each decision in the `TURN_DTYPE` records of one game."""
    moves: list[tuple[Dice, Entry | Keep]] = []
    for turn in turns:
        hands = [HANDS[hand] for hand in turn["hands"] if hand >= 0]
        moves += [(dice, Keep(spell(keep))) for dice, keep in zip(hands[::2], hands[1::2])]
        moves.append((hands[-1], list_all_entries(rules)[turn["entry"]]))
    return moves
