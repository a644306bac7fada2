"""Exact policy evaluation: the score distribution of a policy, and the losses of its moves.

The *loss* of a move is its regret, V*(s) - Q*(s, move). Its *cost* is its loss times its reach
probability. By the performance difference lemma, the costs of all moves of a policy sum to its loss
over the whole game.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hotdice._common.noise import select_largest
from hotdice.dice import Dice, spell
from hotdice.yahtzee._evaluation.policies import Policy, compute_bonus_offsets, get_optimal_values
from hotdice.yahtzee._kernels.policy_steps import propagate_transitions, solve_state_turn
from hotdice.yahtzee._kernels.transitions import allocate_hand_probabilities, propagate_keeps
from hotdice.yahtzee._solvers.distributions import compute_score_distribution
from hotdice.yahtzee._solvers.hands import HAND_INDEX, HANDS, ROLL_COUNT
from hotdice.yahtzee._solvers.markov_chain import generate_transitions
from hotdice.yahtzee._solvers.states import (
    Aggregation,
    Array,
    StateSpace,
    build_state_space,
    encode_position,
    get_scored_bit,
    get_state_masks,
    list_all_entries,
)
from hotdice.yahtzee.moves import Entry, Keep, Position, parse_keep, upper_totals
from hotdice.yahtzee.rules import Rules
from hotdice.yahtzee.turn import TOLERANCE

# A turn rolls at most 15 dice, so a smaller probability within a turn is rounding error.
_MIN_PROBABILITY = 6.0**-16

type LossFunction = Callable[[Position, Dice, int, Entry | Keep], float]


class Choice(NamedTuple):
    """A move of a policy, its loss, and the probability that a game contains it."""

    position: Position
    dice: Dice
    rerolls: int
    move: Entry | Keep
    loss: float
    reach_probability: float

    @property
    def cost(self) -> float:
        return self.loss * self.reach_probability


def _decode_position(rules: Rules, space: StateSpace, mask: int, state: int) -> Position:
    """Return the position with the lowest upper total among those that `state` aggregates."""
    open_boxes = frozenset(box for index, box in enumerate(rules.boxes) if mask >> index & 1)
    upper_total = min(
        total
        for total in upper_totals(frozenset(rules.boxes) - open_boxes)
        if space.state_index[mask, min(total, space.upper_threshold)] == state
    )
    return Position(open_boxes, upper_total, rules.yahtzee if mask & get_scored_bit(rules) else 0)


class ForwardPass:
    """The forward pass over the Markov chain of a policy. Its arrays are [state]:

    optimal_values       the state value under optimal play
    reach_probabilities  the probability that a game visits the state
    one_turn_values      the value of one turn of the policy, followed by optimal play

    The last two are complete once `iterate_transitions` is exhausted.
    """

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.optimal_values = get_optimal_values(policy.rules, policy.space)
        self.reach_probabilities, self.one_turn_values = np.zeros((2, len(self.optimal_values)))
        self.reach_probabilities[-1] = 1  # the initial state
        self._bonus_offsets = compute_bonus_offsets(policy.rules, policy.space)

    def iterate_transitions(self) -> Iterator[Array]:
        """Yield the transitions of each turn, from the first turn to the last."""
        _, space, compute_moves = self.policy
        for transitions in generate_transitions(space, compute_moves, keep_all_ends_turn=True):
            propagate_transitions(
                transitions,
                self._bonus_offsets,
                self.optimal_values,
                self.reach_probabilities,
                self.one_turn_values,
            )
            yield transitions

    def find_costliest_choices(self, count: int) -> list[Choice]:
        """Return the `count` choices with the largest cost, by branch and bound.

        The cost of a turn bounds that of each of its choices, so few states are expanded. Tied
        choices are ordered by state index, then by rerolls left, then by roll.
        """
        turn_costs = self.reach_probabilities * (self.optimal_values - self.one_turn_values)
        tolerances = self.reach_probabilities * TOLERANCE
        cost_bounds = turn_costs + tolerances
        suboptimal_states = np.flatnonzero(turn_costs > tolerances)
        order = np.argsort(-cost_bounds[suboptimal_states], kind="stable")

        masks = get_state_masks(self.policy.space)
        terminal_values = self.optimal_values + self._bonus_offsets
        ranked: list[tuple[int, Choice]] = []  # (state, choice)
        for state in suboptimal_states[order].tolist():
            if len(ranked) == count and cost_bounds[state] < ranked[-1][1].cost:
                break
            choices = self._expand_state(int(masks[state]), state, terminal_values, count)
            ranked += [(state, choice) for choice in choices]
            ranked.sort(key=lambda pair: pair[0])
            ranked = select_largest(ranked, lambda pair: pair[1].cost, count=count)
        return [choice for _, choice in ranked]

    def _expand_state(
        self, mask: int, state: int, terminal_values: Array, count: int
    ) -> list[Choice]:
        """Return the `count` costliest choices in the turn of `state`.

        `moves`, `probabilities`, `ends_turn`, `losses` and `costs` are [rerolls left, roll].
        """
        rules, space, compute_moves = self.policy
        moves = compute_moves(np.array([mask]))[state - space.state_start[mask]]
        hand_values, q_values, entries = solve_state_turn(space, mask, state, terminal_values)
        probabilities = allocate_hand_probabilities()
        propagate_keeps(probabilities, moves, True)
        probabilities = probabilities[:, :ROLL_COUNT]

        # A policy that keeps all five dice chooses its entry at that roll, not after the last roll.
        ends_turn = moves < ROLL_COUNT
        probabilities[0] -= (probabilities * ends_turn)[1:].sum(axis=0)
        entry_values = q_values[moves[0]]
        keep_values = [
            np.where(ends_turn[rerolls], entry_values, hand_values[rerolls - 1, moves[rerolls]])
            for rerolls in (1, 2)
        ]
        losses = hand_values[:, :ROLL_COUNT] - [entry_values, *keep_values]
        is_mistake = (losses > TOLERANCE) & (probabilities > _MIN_PROBABILITY)
        costs = np.where(is_mistake, probabilities * losses, 0)

        position, choices = _decode_position(rules, space, mask, state), []
        for flat_index in select_largest(np.flatnonzero(costs).tolist(), costs.item, count=count):
            rerolls, roll = divmod(flat_index, ROLL_COUNT)
            move: Entry | Keep = list_all_entries(rules)[entries[moves[0, roll]]]
            if rerolls and not ends_turn[rerolls, roll]:
                move = Keep(spell(HANDS[moves[rerolls, roll]]))
            loss = losses[rerolls, roll]
            reach_probability = probabilities[rerolls, roll] * self.reach_probabilities[state]
            choices.append(Choice(position, HANDS[roll], rerolls, move, loss, reach_probability))
        return choices


def evaluate_policy(policy: Policy, count: int) -> tuple[Array, list[Choice]]:
    """Return the probability of each final score of `policy`, and its `count` costliest choices."""
    forward_pass = ForwardPass(policy)
    distribution = compute_score_distribution(policy.space, forward_pass.iterate_transitions())
    return distribution, forward_pass.find_costliest_choices(count)


def build_loss_function(rules: Rules, origin: Position) -> LossFunction:
    """Return a memoized function from (position, dice, rerolls, legal move) to the move's loss.

    The position must be reachable from `origin`.
    """
    space = build_state_space(rules, origin, Aggregation.BONUS_DECIDED)
    all_entries, optimal_values = list_all_entries(rules), get_optimal_values(rules, space)

    @lru_cache(maxsize=1024)
    def solve_position(position: Position) -> tuple[Array, dict[Entry, float]]:
        mask, upper_total = encode_position(rules, position)
        state = int(space.state_index[mask, upper_total])
        hand_values, q_values, entry_indices = solve_state_turn(space, mask, state, optimal_values)
        entries = map(all_entries.__getitem__, entry_indices.tolist())
        return hand_values, dict(zip(entries, q_values.tolist()))

    @lru_cache(maxsize=len(HANDS))
    def get_hand_index(keep: str) -> int:
        return HAND_INDEX[parse_keep(Keep(keep))]

    def compute_loss(position: Position, dice: Dice, rerolls: int, move: Entry | Keep) -> float:
        hand_values, q_values = solve_position(position)
        if isinstance(move, Keep):
            q_value = hand_values[rerolls - 1, get_hand_index(move.keep)]
        else:
            q_value = q_values[move]
        loss = float(hand_values[rerolls, HAND_INDEX[dice]] - q_value)
        return loss if loss > TOLERANCE else 0.0

    return compute_loss
