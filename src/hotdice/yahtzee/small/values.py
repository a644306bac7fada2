"""The value of every state, by backward induction over the turns.

The expected score V and the guaranteed score G are 0 when no box is open. Otherwise, for an entry
with reward r and next state t:

    V(s) = the Bellman backup of the action values r + V(t), which is `hands.solve_turn`
    G(s) = min over the rolls of max over the legal entries of r + G(t)

Chance alone averages 23.33 points, and guarantees only five ones:

>>> from hotdice.yahtzee.rules import Rules
>>> from hotdice.yahtzee.small.positions import Game
>>> game = Game(Rules(boxes=("chance",)))
>>> print(solve(game)[game.start].round(2), solve_maximin(game)[game.start])
23.33 5
"""

import numpy as np

from hotdice.yahtzee.small.hands import Array, solve_turn
from hotdice.yahtzee.small.positions import Game

__all__ = ["solve", "solve_maximin"]


def solve(game: Game) -> Array:
    """Return V[state], the expected points still to come under an optimal policy, as floats."""
    state_values = np.zeros(game.size)
    for group in game.groups:
        q_values = group.gain + state_values[group.after]  # [entry, state]
        state_values[group.positions], _ = solve_turn(group.menu, q_values)
    return state_values


def solve_maximin(game: Game) -> Array:
    """Return G[state], the points that can be guaranteed if an adversary chooses every die.

    Rerolls do not appear, because they cannot change G. The adversary can answer any keep with the
    same roll again, and the player can keep all five dice.
    """
    maximin_values = np.zeros(game.size, int)
    for group in game.groups:
        q_values = group.gain + maximin_values[group.after]  # [entry, state]
        roll_values = q_values.take(group.menu, axis=0).max(axis=0)  # [roll, state]
        maximin_values[group.positions] = roll_values.min(axis=0)
    return maximin_values
