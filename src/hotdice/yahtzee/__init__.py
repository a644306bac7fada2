"""Yahtzee and its variants: the rules, the solvers, and the outcomes of optimal play.

rules       a rule set, the presets, and the points that five dice score
moves       a position (the state), the legal moves, and their rewards and next states
odds        exact probabilities for one roll and one turn
turn        the optimal turn, for any terminal value of each entry
strategies  the optimal policy under a tie rule, and its decisions' reach probabilities
small       the whole game in readable NumPy; the modules below call compiled equivalents
goals       the objectives; `solve`, `exact`, `target` and `opponents` are their solvers
perfect     the whole two-player game, solved by minimax
outcomes    the distribution of the optimal policy's score; see also `extremes` and `ties`
"""
