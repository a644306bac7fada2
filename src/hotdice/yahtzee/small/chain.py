"""The Markov chain of an optimal policy: for each state, the probability of each entry.

The policy is greedy with respect to the state values, and a tie rule selects one of several greedy
actions. Only the dice are then random, so probabilities can be propagated forwards through a turn.

With only the Yahtzee box open, a turn ends with five alike less than one time in twenty:

>>> from hotdice.yahtzee.rules import Rules
>>> from hotdice.yahtzee.small.positions import Game
>>> from hotdice.yahtzee.small.values import solve
>>> game = Game(Rules(boxes=("yahtzee",)))
>>> (probabilities,) = best_play(game, solve(game)).chances
>>> [entry.points for entry in game.entries], probabilities[:, 0].round(3).tolist()
([50, 0], [0.046, 0.954])
"""

from typing import NamedTuple

import numpy as np

from hotdice.yahtzee.moves import TOLERANCE, is_last_tie_selected
from hotdice.yahtzee.small.hands import EMPTY_HAND, Array, Decision, solve_turn, throw_the_rest
from hotdice.yahtzee.small.positions import Game

__all__ = ["Chain", "best_play", "choose", "follow_turn"]


class Chain(NamedTuple):
    """A `game` under a fixed policy. `chances` holds the transition probabilities: an array
    [entry, state] for each of `game.groups`."""

    game: Game
    chances: list[Array]


def choose(decision: Decision, of_rolls: Array, ties: str) -> Array:
    """Return the probabilities [action, state], given the probabilities `of_rolls` [roll, state].

    Each roll passes its probability to its greedy action; `ties` selects among several. As an
    example, take two rolls, three actions and two states. Roll 0 allows actions 0 and 1, which are
    tied in state 0. Roll 1 allows actions 1 and 2.

    >>> import numpy as np
    >>> from hotdice.yahtzee.small.hands import Decision
    >>> decision = Decision(
    ...     menu=np.array([[0, 1], [1, 2]]),  # [slot, roll]
    ...     of_moves=np.array([[5, 1], [5, 4], [7, 2]]),  # [action, state]
    ...     of_rolls=np.array([[5, 4], [7, 4]]),  # [roll, state]
    ... )
    >>> of_rolls = np.array([[0.25, 0.25], [0.75, 0.75]])

    Step 1. "larger-earlier" takes the first greedy slot, which is the last after a reversal. So
    one search serves both tie rules. In state 0, roll 0 has two greedy slots and roll 1 has one:

    >>> legal_actions, is_greedy = decision.menu[::-1], decision.is_best(0)[::-1]
    >>> legal_actions.T.tolist(), is_greedy[:, :, 0].T.tolist()  # [roll, slot]
    ([[1, 0], [2, 1]], [[True, True], [True, False]])

    Step 2. Multiplying by the slot index turns True into that index and False into 0. Every roll
    has a greedy slot, so the maximum is the last one. This is faster than `argmax` on this axis.

    >>> last_slots = (is_greedy * np.arange(2).reshape(-1, 1, 1)).max(axis=0)
    >>> actions = np.take_along_axis(legal_actions.T, last_slots, axis=1)
    >>> last_slots.tolist(), actions.tolist()  # [roll, state]
    ([[1, 0], [0, 1]], [[0, 1], [2, 1]])

    Step 3. In state 1 both rolls take action 1, so their probabilities must be added. `bincount`
    adds the weights that share an index, so each (action, state) gets one row-major index:

    >>> flat_indices = actions * 2 + np.arange(2)
    >>> flat_indices.tolist()  # [roll, state]
    [[0, 3], [4, 3]]
    >>> np.bincount(flat_indices.ravel(), of_rolls.ravel(), minlength=6).tolist()
    [0.25, 0.0, 0.0, 1.0, 0.75, 0.0]
    >>> choose(decision, of_rolls, "larger-earlier").tolist()  # [action, state]
    [[0.25, 0.0], [0.0, 1.0], [0.75, 0.0]]
    """
    # Step 1: order the slots so that the tie rule prefers the last.
    legal_actions, is_greedy = decision.menu, decision.is_best(TOLERANCE)
    if not is_last_tie_selected(ties):
        legal_actions, is_greedy = legal_actions[::-1], is_greedy[::-1]

    # Step 2: find the action in the last greedy slot.
    slots = np.arange(len(legal_actions), dtype=np.uint8).reshape(-1, 1, 1)
    last_slots = (is_greedy * slots).max(axis=0)  # [roll, state]
    actions = np.take_along_axis(legal_actions.T, last_slots, axis=1)  # [roll, state]

    # Step 3: add up the probabilities of the rolls that take each action.
    action_count, state_count = decision.of_moves.shape
    flat_indices = actions * state_count + np.arange(state_count)
    sums = np.bincount(flat_indices.ravel(), of_rolls.ravel(), minlength=action_count * state_count)
    return sums.reshape(action_count, state_count)


def follow_turn(decisions: list[Decision], ties: str) -> Array:
    """Return the probabilities [entry, state] with which a turn with these `decisions` ends."""
    action_probabilities = np.zeros_like(decisions[0].of_moves)  # [keep, state]
    action_probabilities[EMPTY_HAND] = 1  # a turn starts with no dice kept
    for decision in decisions:
        roll_probabilities = throw_the_rest(action_probabilities)
        action_probabilities = choose(decision, roll_probabilities, ties)
    return action_probabilities


def best_play(game: Game, value: Array, ties: str = "larger-earlier") -> Chain:
    """Return the Markov chain of the policy that is greedy for the state values `value`.
    `ties` is one of `strategies.TIE_RULES`."""
    transition_probabilities = []
    for group in game.groups:
        q_values = group.gain + value[group.after]  # [entry, state]
        _, decisions = solve_turn(group.menu, q_values)
        transition_probabilities.append(follow_turn(decisions, ties))
    return Chain(game, transition_probabilities)
