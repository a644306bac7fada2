"""The review of a game log: the loss (regret) of each move and the luck of each throw.

dispatch            the entry point: resolves the rules, and selects the game
replay              replays the records; the base class of the replay validators
farkle_validator,   validate each throw against the rules, without a solver
yahtzee_validator
yahtzee_scorecard   validates a scorecard, whose order of play is unknown
farkle_setup        resolves the goal and the initial positions of a Farkle log
farkle, yahtzee     evaluate the replayed turns with the solvers
accumulator         sums each player's luck and loss
result              `Review` and `Decision`, and their rendering
"""
