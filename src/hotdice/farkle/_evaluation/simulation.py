"""Farkle played throw by throw, under any policy that chooses among the legal moves.

`evaluate_turn_policy` enumerates the throws of one turn with their probabilities. `SimulatedGames`
samples throws from a seed.
"""

from array import array
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, lru_cache, partial
from random import Random
from typing import NamedTuple

import numpy as np

from hotdice._common import progress
from hotdice._common.errors import InputError
from hotdice._common.noise import compute_complement, find_first_maximum
from hotdice.dice import spell, throws
from hotdice.farkle import goals, grid, moves
from hotdice.farkle._cards.card import MIN_REACH_PROBABILITY
from hotdice.farkle._solvers import two_players
from hotdice.farkle._solvers.action_table import build_action_table
from hotdice.farkle.goals import Goal
from hotdice.farkle.grid import TIE_TOLERANCE, Floats
from hotdice.farkle.moves import FARKLE, Move, Position, has_last_turn
from hotdice.farkle.rules import Rules
from hotdice.farkle.turn import Turn, TurnState, reach, run_forward_pass
lazy from hotdice.farkle._kernels.turn import solve_roll_values

type Moves = tuple[Move, ...]
type TurnPolicy = Callable[[str, int, Moves], Move]  # of the dice, the points held and legal moves
type Policy = Callable[[Position], TurnPolicy]  # of the position at the start of the turn
type QFunction = Callable[[Move], float]  # action values, signed so that higher is better

AVERAGE_GAME_TURNS = 10  # in one simulated game for the long-run average
MAX_RACE_TURNS = 10_000  # in one simulated race
_MOVE_RADIX = 128  # exceeds the number of legal moves of any throw


class ThrowRecord(NamedTuple):
    """One decision: the `dice`, the points `held` before them, the legal moves, and the `move`."""

    dice: str
    held: int
    legal_moves: Moves
    move: Move


class TurnRecord(NamedTuple):
    """One turn of a game. `is_own` is false for a turn of the opponent."""

    is_own: bool
    position: Position
    throws: list[ThrowRecord]


class ThrowTable:
    """The sorted throws at [dice count][throw index], and a cache of their legal moves."""

    def __init__(self, rules: Rules) -> None:
        dice_counts = range(rules.dice + 1)
        self.dice = [list(map(spell, throws(n))) for n in dice_counts]
        self.probabilities = [[count / 6**n for count in throws(n).values()] for n in dice_counts]
        # Each throw index, repeated once for each ordering, so that a uniform draw is a fair throw.
        self.sample_space = [
            np.repeat(range(len(throws(n))), list(throws(n).values())).tolist() for n in dice_counts
        ]
        self._keeps = [[moves.rank_keeps(rules, throw) for throw in throws(n)] for n in dice_counts]
        self._list_keep_moves = lru_cache(50_000)(partial(moves.list_keep_moves, rules))
        self.get_legal_moves = lru_cache(200_000)(self._list_legal_moves)

    def _list_legal_moves(
        self, dice_count: int, throw_index: int, held: int, on_board: bool, need: int | None
    ) -> Moves:
        legal_moves: Moves = ()
        for keep, points, left in self._keeps[dice_count][throw_index]:
            legal_moves += self._list_keep_moves(keep, held + points, left, on_board, need)
        return legal_moves


get_throw_table = lru_cache(2)(ThrowTable)


def evaluate_turn_policy(
    rules: Rules,
    position: Position,
    turn_policy: TurnPolicy,
    on_decision: Callable[[ThrowRecord, float], None] | None = None,
    min_probability: float = MIN_REACH_PROBABILITY,
) -> tuple[Floats, int]:
    """Return the turn's outcomes at [steps banked], and the number of calls of `turn_policy`.

    `on_decision` receives each decision and its probability. A turn state with a reach probability
    of at most `min_probability` counts as a farkle.
    """
    table, step, call_count = get_throw_table(rules), rules.step, 0
    on_board, need = moves.is_on_board(position), moves.exact_need(rules, position)

    def expand_state(t: int, n: int, reach_probability: float) -> list[tuple[TurnState, float]]:
        """Return (next state, probability) for each throw. n = 0 is a bank; farkles are omitted."""
        nonlocal call_count
        if reach_probability <= min_probability:
            return []
        held, transitions = t * step, []
        for index, (dice, throw_probability) in enumerate(
            zip(table.dice[n], table.probabilities[n])
        ):
            legal_moves = table.get_legal_moves(n, index, held, on_board, need)
            if not legal_moves:
                continue
            move = turn_policy(dice, held, legal_moves)
            call_count += 1
            probability = reach_probability * throw_probability
            if on_decision:
                on_decision(ThrowRecord(dice, held, legal_moves, move), probability)
            if move.then == "roll":
                transitions.append(((move.points // step, move.left), probability))
            elif move.then == "bank":
                transitions.append(((move.points // step, 0), probability))
        return transitions

    banks = run_forward_pass((0, rules.dice), 1.0, expand_state)
    outcomes = np.bincount([0, *banks], [0.0, *banks.values()]).astype(float)
    outcomes[0] = compute_complement(outcomes.sum())
    return outcomes, call_count


def build_optimal_q_functions(rules: Rules, goal: Goal) -> Callable[[Position], QFunction]:
    """Return a function from a position to the optimal action values of its turn."""

    @cache
    def load_payoff_table() -> Floats:
        """Load the two-player table once; `goal.solver` would read it from disk for each turn."""
        return two_players.PayoffTable(rules, two_players.solve_win_probabilities(rules)).table

    @lru_cache(8192)
    def solve_position(position: Position) -> QFunction:
        if goal.has_opponent and not is_last_turn(position):
            next_values = load_payoff_table()[grid.get_state_index(rules, position.swapped())]
            return _build_q_function(goals.build_turn(rules, position, next_values))
        return _build_q_function(goal.solver(rules, position))

    def get_q_function(position: Position) -> QFunction:
        if not goal.has_target:  # the score is irrelevant, so all scores share a canonical position
            position = replace(position, score=0, on_board=moves.is_on_board(position))
        return solve_position(position)

    return get_q_function


def _build_q_function(turn: Turn) -> QFunction:
    """Return `turn.worth` as a lookup in a table from the kernel, negated if lower is better."""
    rules, step, sign = turn.rules, turn.rules.step, -1 if turn.lower_is_better else 1
    actions, truncation_depth = build_action_table(rules), reach(rules)
    max_t = truncation_depth // 4 + 1  # the last row of the table; few turns hold more steps
    depth = max_t + truncation_depth
    held = step * np.arange(depth + actions.max_reward)
    payoffs, farkle_value = sign * turn.payoffs(held), sign * turn.farkle
    minimum = grid.count_steps(rules, turn.minimum)

    # If the payoff becomes constant, one row has the values of all later rows.
    last_change = np.flatnonzero(payoffs[1:] != payoffs[:-1]).max(initial=0)
    constant_from = int(max(last_change + 1, minimum))
    has_constant_tail = constant_from < depth and not rules.must_roll_hot_dice
    if has_constant_tail:
        max_t, depth = constant_from, constant_from + 1
    roll_values = solve_roll_values(actions, payoffs, minimum, farkle_value, depth)
    get_roll_value = roll_values[: max_t + 1].copy().item
    get_bank_value = payoffs[: max_t + 1].copy().item

    def get_q_value(move: Move) -> float:
        t = move.points // step
        if t > max_t:
            if not has_constant_tail:
                return sign * turn.worth(move)
            t = max_t
        if move.then == "roll":
            return get_roll_value(t, move.left - 1)
        return get_bank_value(t) if move.then == "bank" else farkle_value

    return get_q_value


def build_greedy_policy(get_q_function: Callable[[Position], QFunction]) -> Policy:
    """Return the greedy policy. Ties go to the first legal move: the most points, then a bank."""

    def build_turn_policy(position: Position) -> TurnPolicy:
        q_function = get_q_function(position)
        return lambda dice, held, legal: find_first_maximum(legal, q_function, TIE_TOLERANCE)

    return build_turn_policy


def is_last_turn(position: Position) -> bool:
    """Return whether the turn from `position` is the last of a two-player game."""
    return position.last_turn or position.opponent >= (position.target or 0)


class _GameRunner:
    """The game loop for one goal: the order of turns, the terminal test and the result."""

    def __init__(self, rules: Rules, goal: Goal) -> None:
        self.rules, self.goal, self.throw_table = rules, goal, get_throw_table(rules)
        self._get_transition = lru_cache(50_000)(self._compute_transition)

    def _compute_transition(self, position: Position, banked_points: int) -> tuple[int, Position]:
        """Return the reward and the next position. `banked_points` is 0 for a farkle."""
        move = Move("", "bank", banked_points, 0) if banked_points else FARKLE
        reward, next_position = moves.apply_move(self.rules, position, move)
        if self.goal.is_long_run:  # the score would grow without bound
            next_position = replace(next_position, score=position.score)
        return reward, next_position

    def play_game(
        self, position: Position, play_turn: Callable[[Position, bool], Move]
    ) -> tuple[float, Position]:
        """Play one game from `position`, and return its result and its final position.

        `play_turn(position, is_own)` plays one turn and returns its last move.
        """
        rules, goal = self.rules, self.goal
        is_own, total_reward, turn_count = True, 0, 0
        while True:
            previous_position, move = position, play_turn(position, is_own)
            banked_points = move.points if move.then == "bank" else 0
            reward, position = self._get_transition(previous_position, banked_points)
            total_reward, turn_count = total_reward + reward, turn_count + 1
            if goal.is_one_turn:
                return banked_points, position
            if goal.is_long_run:
                if turn_count == AVERAGE_GAME_TURNS:
                    return total_reward / AVERAGE_GAME_TURNS, position
            elif goal.has_turn_limit:
                if position.turns == 0 and position.target is not None:
                    return int(position.score >= position.target), position
                if position.turns == 0:
                    return total_reward, position
            elif goal.has_opponent:
                if is_last_turn(previous_position):
                    return int((position.score > position.opponent) == is_own), position
                if position.score >= rules.target and not has_last_turn(rules):
                    return int(is_own), position
                position, is_own = position.swapped(), not is_own
            elif position.score >= rules.target:
                return turn_count, position
            elif turn_count == MAX_RACE_TURNS:
                raise InputError(
                    f"the strategy never banks enough to finish: after {turn_count:,} turns a race "
                    f"stood at score={position.score}, farkles={position.farkles}"
                )


_get_game_runner = lru_cache(2)(_GameRunner)


class SimulatedGames:
    """Seeded games from `start`. `values` holds their results, and `replay` returns their turns.

    A game is one turn, the turns left, or a race. For the long-run average it is
    `AVERAGE_GAME_TURNS` turns, and the farkle streak carries over to the next game. An opponent
    plays optimally. An instance holds only data, so it can be pickled.
    """

    def __init__(
        self, rules: Rules, goal: Goal, start: Position, policy: Policy, game_count: int, seed: int
    ) -> None:
        self.rules, self.goal = rules, goal
        self._history = array("H")  # for each throw: throw index * _MOVE_RADIX + move index
        self._starts: list[tuple[int, Position]] = []  # each game's history offset and position
        runner, history, random = _get_game_runner(rules, goal), self._history, Random(seed).random
        table, own_policy = runner.throw_table, lru_cache(8192)(policy)
        optimal_policy = build_greedy_policy(build_optimal_q_functions(rules, goal))
        opponent_policy = lru_cache(8192)(optimal_policy)

        def sample_turn(position: Position, is_own: bool) -> Move:
            """Play one turn, append its throws' codes to `history`, and return the last move."""
            on_board, need = moves.is_on_board(position), moves.exact_need(rules, position)
            turn_policy = own_policy(position) if is_own else opponent_policy(position)
            dice_count, held = rules.dice, 0
            while True:
                sample_space = table.sample_space[dice_count]
                throw_index = sample_space[int(random() * len(sample_space))]
                legal_moves = table.get_legal_moves(dice_count, throw_index, held, on_board, need)
                if not legal_moves:
                    history.append(throw_index * _MOVE_RADIX)
                    return FARKLE
                move = turn_policy(table.dice[dice_count][throw_index], held, legal_moves)
                history.append(throw_index * _MOVE_RADIX + legal_moves.index(move))
                if move.then != "roll":
                    return move
                dice_count, held = move.left, move.points

        results = []
        with progress.report_progress(f"Playing {game_count:,} games") as set_progress:
            for game_index in range(game_count):
                self._starts.append((len(history), start))
                result, final_position = runner.play_game(start, sample_turn)
                results.append(result)
                if goal.is_long_run:
                    start = final_position
                if game_index % 100 == 0:
                    set_progress(game_index / game_count)
        self.values = np.array(results)

    def replay(self, game_index: int) -> list[TurnRecord]:
        """Return the turns of one game, decoded from the history."""
        runner, (offset, start) = _get_game_runner(self.rules, self.goal), self._starts[game_index]
        table, turns = runner.throw_table, []

        def decode_turn(position: Position, is_own: bool) -> Move:
            """Append the turn at `offset` of the history to `turns`, and return its last move."""
            nonlocal offset
            on_board, need = moves.is_on_board(position), moves.exact_need(self.rules, position)
            records: list[ThrowRecord] = []
            turns.append(TurnRecord(is_own, position, records))
            dice_count, held = self.rules.dice, 0
            while True:
                throw_index, move_index = divmod(self._history[offset], _MOVE_RADIX)
                offset += 1
                legal_moves = table.get_legal_moves(dice_count, throw_index, held, on_board, need)
                move = legal_moves[move_index] if legal_moves else FARKLE
                dice = table.dice[dice_count][throw_index]
                records.append(ThrowRecord(dice, held, legal_moves, move))
                if move.then != "roll":
                    return move
                dice_count, held = move.left, move.points

        runner.play_game(start, decode_turn)
        return turns

    def __iter__(self) -> Iterator[list[TurnRecord]]:
        return map(self.replay, range(len(self.values)))
