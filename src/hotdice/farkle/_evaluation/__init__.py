"""Policy evaluation and simulation for Farkle. The docstring of `_solvers` defines the terms.

batch_policies     policies as arrays of turn outcomes, and the score distributions that they give
head_to_head       iterative policy evaluation against the optimal opponent
policy_evaluation  the value of the optimal policy, a card or a function under a goal
simulation         throw-by-throw play: the forward pass of one turn, and seeded games
"""
