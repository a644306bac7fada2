"""Yahtzee's numba kernels. `_solvers` has their drivers, and its docstring defines the terms.

    turn           the Bellman backup through the three rolls of one turn
    actions        the legal actions of a mask, with their rewards, next states and Q-values
    bellman        the Bellman backup of the states of some masks
    exact          the same backup in integer arithmetic
    greedy         the greedy moves for given state values, and tie breaking
    transitions    forward propagation of probabilities through one turn of a policy
    distributions  forward propagation of moments and of score distributions
    lexicographic  the backup of a secondary objective over the greedy moves
    minimax        the backup of the two-player game
    matches        the turns of simulated two-player games

The other modules apply strategy cards and evaluate policies, for `_cards` and `_evaluation`.

A *lane* is one element of a SIMD vector: a kernel backs up several states, or several leads, at
once. An index is often cast to an unsigned type, so that numba omits its test for a negative index.
Every import is eager, because numba cannot type a lazy global.
"""
