"""Farkle: the rules, the odds of one throw, and the optimal policy for each goal.

rules       a rule set, the presets, and the score of a throw
odds        the exact probabilities of one throw
moves       positions, legal moves and transitions
grid        the discrete state space: steps, throw classes and modes
turn        one turn, solved by backward induction for any terminal values
goals       the optimal turn, the state value and the value table of each goal
strategies  fixed policies, and their evaluation under each goal
opponents   games of two to eight players, and the equilibrium for three
"""
