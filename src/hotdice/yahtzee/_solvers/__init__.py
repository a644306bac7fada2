"""Yahtzee's state space, and the Python drivers that run the numba code in `_kernels`.

Solitaire Yahtzee is a finite-horizon Markov decision process with one stage for each turn. Both
packages use these terms:

    hand          up to five dice, as an index into `hands.HANDS`: a roll (five dice) or a keep
    entry         what is written in a box, as an index into `states.list_all_entries`
    mask          a bit for each open box, and one more that is set if the Yahtzee box has scored
    state         a mask and an upper total, as an index into a `states.StateSpace`
    offset        the index of a state among the states of its mask
    action        an entry that is legal under one mask, as an index into that mask's `LegalActions`
    move          a choice within a turn: a keep, or with no reroll left an action
    reward        the points that an entry adds to the score, both bonuses included
    state value   the expected sum of the remaining rewards, or another objective, before a turn
    Q-value       an action value: the action's reward plus the next state's value
    greedy move   a move whose value is maximal, to within a tolerance
    policy table  the move of each decision, with axes [state, rerolls left, roll]
    transition    one outcome of a turn: state, next state, entry, reward and probability
    lead          the first player's score minus the second player's
    mover         the player to move

A comment such as `[state, roll]` names the axes of an array.

    hands               the index of each hand, and lookup tables between hands
    states              the state space and the rules, as arrays
    backward_induction  the sweep from the last turn to the first, and the optimal state values
    exact               the same values in integer arithmetic
    markov_chain        the transitions of a policy, from the first turn to the last
    distributions       moments and score distributions, by forward propagation along that chain
    lexicographic       a secondary objective, optimized over the greedy moves
    stages              the values of all pairs of states and leads before one turn
    minimax             the two-player game, and any payoff of the final score
    curves              the cached win probabilities against each final score
    matches             simulated two-player games, and the regret of their turns

`hands`, `states`, `stages` and `curves` do not load numba. Public modules import the others lazily,
so that a cached answer does not load it either.
"""
