"""A Yahtzee policy that is a Python function: its exact score distribution, and its simulation.

This is plain Python on the public `legal_moves` and `play`, so it also checks the compiled cards.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from hotdice._common import progress
from hotdice.dice import Dice
from hotdice.yahtzee._evaluation import simulation
from hotdice.yahtzee._evaluation.policies import Array
from hotdice.yahtzee.moves import Entry, Keep, Position, entries, legal_moves, play, start
from hotdice.yahtzee.rules import Rules
from hotdice.yahtzee.strategies import decisions

type Move = Entry | Keep
# (state, dice, rerolls left, legal moves) -> one of those moves
type PolicyFunction = Callable[[Position, Dice, int, tuple[Move, ...]], Move]
type MoveCallback = Callable[[MoveRecord, float], None]  # (move, its reach probability)
# [state][score]: the joint probability of reaching the state and having scored that much
type _JointDistribution = dict[Position, Array]


class MoveRecord(NamedTuple):
    position: Position
    dice: Dice
    rerolls: int
    move: Move


class FunctionPolicy:
    """A policy that calls `function` at every decision, and caches none of its moves."""

    def __init__(self, rules: Rules, function: PolicyFunction) -> None:
        self._rules, self._function = rules, function
        # Filtering these is several times as fast as calling `legal_moves` at each decision.
        self._get_first_turn_moves = cache(self._list_first_turn_moves)

    def compute_score_distribution(self, start_state: Position, on_move: MoveCallback) -> Array:
        """Return the probability of each final score, [score], by a forward pass over the turns.
        Call `on_move` for every move that the policy can reach."""
        joint: _JointDistribution = {start_state: np.ones(1)}
        turn_count = len(start_state.open)
        with progress.report_progress("Evaluating the strategy") as set_progress:
            for turn_index in range(turn_count):
                joint = self._propagate_turn(joint, on_move)
                set_progress((turn_index + 1) / turn_count)
        marginal = np.zeros(1)
        for probabilities in joint.values():
            marginal = _add_shifted(marginal, probabilities, shift=0)
        return marginal

    def simulate_games(
        self, start_state: Position, game_count: int, seed: int
    ) -> Iterator[tuple[int, list[MoveRecord]]]:
        """Yield each game's score and moves. The dice are those of `simulation.simulate_games`."""
        with progress.report_progress("Playing Yahtzee") as set_progress:
            for block_index, first_game in enumerate(range(0, game_count, simulation.BLOCK_SIZE)):
                block_size = min(simulation.BLOCK_SIZE, game_count - first_game)
                faces_by_turn = [
                    simulation.generate_dice(seed, block_index, block_size, turn_index)
                    for turn_index in range(len(start_state.open))
                ]
                faces_by_game = np.stack(faces_by_turn, axis=1)  # [game, turn, roll, die]
                for finished_count, faces in enumerate(faces_by_game, first_game + 1):
                    yield self._play_game(start_state, faces.tolist())
                    set_progress(finished_count / game_count)

    def _list_first_turn_moves(self, dice: Dice) -> tuple[list[Entry], list[Keep]]:
        moves = legal_moves(self._rules, start(self._rules), dice, rerolls=1)
        return (
            [move for move in moves if isinstance(move, Entry)],
            [move for move in moves if isinstance(move, Keep)],
        )

    def _choose_move(self, state: Position, dice: Dice, rerolls: int) -> Move:
        candidate_entries, keeps = self._get_first_turn_moves(dice)
        if dice[0] == dice[-1]:  # only the entries of five of a kind depend on the scorecard
            candidate_entries = entries(self._rules, state, dice)
        moves: list[Move] = [entry for entry in candidate_entries if entry.box in state.open]
        if rerolls:
            moves += keeps
        return self._function(state, dice, rerolls, tuple(moves))

    def _propagate_turn(
        self, joint: _JointDistribution, on_move: MoveCallback
    ) -> _JointDistribution:
        """Return the joint distribution of state and score, one turn after `joint`."""
        next_joint: _JointDistribution = defaultdict(lambda: np.zeros(0))
        for state, score_probabilities in joint.items():
            reach_probability = float(score_probabilities.sum())
            entry_probabilities: dict[Entry, float] = defaultdict(float)
            turn_policy = partial(self._choose_move, state)
            for dice, rerolls, move, probability in decisions(turn_policy, float):
                on_move(MoveRecord(state, dice, rerolls, move), reach_probability * probability)
                if isinstance(move, Entry):
                    entry_probabilities[move] += probability
            for entry, probability in entry_probabilities.items():
                reward, next_state = play(self._rules, state, entry)
                next_joint[next_state] = _add_shifted(
                    next_joint[next_state], probability * score_probabilities, reward
                )
        return next_joint

    def _play_game(
        self, state: Position, faces: list[list[list[int]]]
    ) -> tuple[int, list[MoveRecord]]:
        """Return the score and moves of the game whose dice are `faces[turn][roll][die]`."""
        score = 0
        records: list[MoveRecord] = []
        for rolls in faces:
            kept_faces: list[int] = []
            for rerolls, rolled_faces in zip((2, 1, 0), rolls):
                dice = tuple(sorted((kept_faces + rolled_faces)[:5]))
                move = self._choose_move(state, dice, rerolls)
                records.append(MoveRecord(state, dice, rerolls, move))
                if isinstance(move, Entry):
                    break
                kept_faces = [int(face) for face in move.keep]
            reward, state = play(self._rules, state, move)
            score += reward
        return score, records


def _add_shifted(total: Array, addend: Array, shift: int) -> Array:
    """Add `addend[i]` to `total[shift + i]`, and return `total`, or a zero-padded copy if it is too
    short.

    >>> _add_shifted(np.array([1.0, 1.0]), np.array([0.5, 0.25]), shift=1).tolist()
    [1.0, 1.5, 0.25]
    """
    end = shift + len(addend)
    if end > len(total):
        total = np.append(total, np.zeros(end - len(total)))
    total[shift:end] += addend
    return total
