"""Farkle's solvers over many turns. A Bellman backup is the solution of one whole turn.

This package, `_kernels`, `_evaluation` and `_cards` use these terms:

    step         the unit of points: every score is a multiple of `rules.step`
    t, n         a turn state: t steps held, and n dice to throw
    throw        a multiset of dice, which Yahtzee's code calls a roll; here "roll" is the action
    streak       a number of farkles in a row
    mode         a streak and whether the player is on the board, as an index into `grid.Modes`
    score index  a score in steps above the minimum, `grid.get_min_score`; the axis `score`
    need         the amount that a player must add to the score to reach a target
    race         a game that ends at the target, not after a fixed number of turns
    payoff       the terminal value of a bank
    outcomes     a turn's distribution: entry t is P(bank t steps), and entry 0 is P(farkle)
    bank term    the sum over t > 0 of P(bank t steps) times a value of the next state
    depth        the truncation depth of a turn, in steps; `turn.reach` returns the maximum
    mover        the player to move
    seat         a player's index on an axis of players; each table states its order
    lane         one element of a SIMD vector: a kernel solves several turns at once

A comment such as `[mode, score]` names the axes of an array.

action_table        the actions of every throw, laid out for the turn kernel
batch               many Bellman backups in one call
backward_induction  one player and a fixed number of turns
policy_iteration    one player: the long-run average and the race
two_players         Gauss-Seidel value iteration and interval iteration
extrapolation       convergence acceleration for `two_players`
last_round          the last round of a game of any number of players
three_players       an equilibrium by iterated best response
pure_equilibria     the exhaustive search for pure equilibria at one triple of scores
"""
