"""Simulated games of a tabular Yahtzee policy, and the log of any simulated game."""

from collections.abc import Callable, Iterable

import numpy as np

from hotdice.dice import Dice, spell
from hotdice.player.evaluation.evaluation import LogFormatter
from hotdice.player.logs.header import format_header
from hotdice.yahtzee._evaluation import simulation
from hotdice.yahtzee._evaluation.policies import Array, Policy
from hotdice.yahtzee.moves import Entry, Keep, Position, start
from hotdice.yahtzee.rules import Rules


class SimulatedGames:
    """`game_count` games of a policy, simulated in blocks. Only the latest block is cached, because
    `seed` reproduces any other. A policy cannot be pickled, so an unpickled copy gets it from
    `build_policy`."""

    def __init__(
        self,
        build_policy: Callable[[], Policy],
        game_count: int,
        seed: int,
        policy: Policy | None = None,
    ) -> None:
        self._build_policy, self._game_count, self._seed = build_policy, game_count, seed
        self._cached_policy = policy
        self._cached_blocks: dict[int, Array] = {}  # at most one

    def __reduce__(self) -> tuple[object, ...]:
        return SimulatedGames, (self._build_policy, self._game_count, self._seed)

    def compute_scores(self) -> Array:
        """Return the final scores: [game]."""
        block_count = (self._game_count - 1) // simulation.BLOCK_SIZE + 1
        blocks = map(self._simulate_block, range(block_count))
        return np.concatenate([turns["reward"].sum(axis=0, dtype=np.int64) for turns in blocks])

    def format_turns(self, game_index: int) -> str:
        """Return the lines of one game's log that follow the header."""
        block_index, offset = divmod(game_index, simulation.BLOCK_SIZE)
        turns = self._simulate_block(block_index)[:, offset]
        return format_moves(simulation.decode_moves(self._get_policy().rules, turns))

    def _get_policy(self) -> Policy:
        if self._cached_policy is None:
            self._cached_policy = self._build_policy()
        return self._cached_policy

    def _simulate_block(self, block_index: int) -> Array:
        """Return the turn records of one block: [turn, game]."""
        if block_index not in self._cached_blocks:
            remaining_count = self._game_count - block_index * simulation.BLOCK_SIZE
            size = min(simulation.BLOCK_SIZE, remaining_count)
            turns = simulation.simulate_games(self._get_policy(), size, self._seed, block_index)
            self._cached_blocks = {block_index: turns}
        return self._cached_blocks[block_index]


def format_log(
    rules: Rules, start_state: Position, format_turns: LogFormatter, game_index: int
) -> str:
    """Return a self-contained log of one game, which `review` reads without options."""
    players = {}
    if start_state != start(rules):
        players["Strategy"] = {
            "filled": [box for box in rules.boxes if box not in start_state.open],
            "upper": start_state.upper,
            "yahtzee": start_state.yahtzee,
        }
    return format_header(rules, "average", players) + format_turns(game_index)


def format_moves(moves: Iterable[tuple[Dice, Entry | Keep]]) -> str:
    """Format each roll with its move, one turn to a line.

    >>> format_moves([((1, 2, 3, 6, 6), Keep("66")), ((2, 2, 6, 6, 6), Entry("full-house", 25))])
    '12366 keep 66, 22666 full house 25\\n'
    """
    text = ""
    for dice, move in moves:
        if isinstance(move, Keep):
            text += f"{spell(dice)} keep {move.keep or 'none'}, "
        else:
            text += f"{spell(dice)} {move.box.replace('-', ' ')} {move.points}\n"
    return text
