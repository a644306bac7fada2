"""Policy evaluation and simulation of a user's strategy: `evaluate` and `simulate`.

`farkle` and `yahtzee` have an evaluator for each kind of strategy, `evaluators` has the steps that
they share, and `evaluation` has the results. A *loss* is the optimal value minus the value that a
move or a strategy attains (its regret).
"""
