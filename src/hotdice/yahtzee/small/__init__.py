"""Solitaire Yahtzee as a Markov decision process, solved in plain NumPy, with no compiler or cache.

The process has a finite horizon, one stage for each turn, and no discounting:

    state       s = (open boxes, upper total, points in the Yahtzee box), between two turns
    action      twice a keep k, the dice of the roll d that are not rerolled; then an entry e,
                a box with its points
    reward      r(s, e) = the points of e and any bonus that it earns; a keep has no reward
    transition  a keep k leads to the roll d with probability P(d | k); an entry e leads to
                the next state t(s, e), which has one open box fewer
    policy      an action for each state, roll and number of rerolls left

The state value V(s) is the expected sum of the future rewards under an optimal policy. It is 0 if
no box is open. Otherwise it satisfies the Bellman equation, here in the steps of one turn:

    Q(s, e) = r(s, e) + V(t(s, e))                     the action value of an entry
    R_0(d)  = max of Q(s, e) over the legal entries    the value of a roll with no reroll left
    K_n(k)  = sum over d of P(d | k) R_(n-1)(d)        the action value of a keep
    R_n(d)  = max of K_n(k) over the keeps k in d      the value of a roll with n rerolls left
    V(s)    = K_3(no dice)

No state can recur, so backward induction solves the equation in one pass. A policy that is greedy
with respect to V is optimal. It turns the process into a Markov chain, whose rewards are the score.

Read `hotdice.dice`, `yahtzee.rules` and `yahtzee.moves` first, and then these in order:

    hands      one turn: the Bellman backup, and the propagation of probabilities
    positions  the state space, with the reward and the next state of each entry
    values     backward induction, for the expected score and for the guaranteed score
    chain      the Markov chain of an optimal policy
    scores     policy evaluation: means, covariances, extremes and the score's distribution
    proof      backward induction in integers, with a proved error bound

The public names, and the standard term for each:

    Position                  state
    Game                      state space, with its rewards and transitions
    Group, positions          batch of states that differ only in the upper total; their indices
    number, NUMBER            index of a state; index of a hand
    HANDS, ROLLS              multisets of at most five dice; those of exactly five
    move                      action: a keep or an entry
    menu, KEEPS               legal actions of each roll; legal keeps of each roll
    gain, after               reward; index of the next state
    value, solve              state values V; backward induction
    solve_turn                Bellman backup
    Decision                  one of the three decision stages of a turn
    of_entries, of_moves      action values Q
    of_keeps, of_rolls        a value or a probability for each keep; for each roll
    average, best_keep        expectation step K_n; maximization step R_n
    is_best, ties             greedy actions; tie-breaking rule
    throw_the_rest, choose    forward step through a chance node; through a decision node
    follow_turn, chances      transition probabilities
    best_play, Chain          Markov chain of a greedy policy
    rows, transitions         components of the reward vector; probabilities and reward vectors
    means, covariance         expected return of each component; covariance matrix of the returns
    zeros, reach              probability of a zero return; reach probability of a state
    lowest, highest           minimum and maximum of the score's support
    units, slack              scale of the fixed-point numbers; their error bound
    lower_values              lower bounds on V
    value_range               interval that contains V of the initial state
    may_end_below             reachability search over all possibly optimal actions

A comment such as [roll, state] names the axes of an array. A `state` axis covers one group, or the
whole game where the array is indexed by `Game.number`.
"""
