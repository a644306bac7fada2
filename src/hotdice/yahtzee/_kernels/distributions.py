"""Forward propagation along a Markov chain: the recurrences of `yahtzee/outcomes.py`, compiled.

The *category* of a transition is its entry and whether it wins the upper bonus. All transitions of
one category add the same points to each row of the scorecard.
"""

from hotdice._numerics.jit import compile_kernel
from hotdice.yahtzee._solvers.states import Array


@compile_kernel
def get_category(entry: int, reward: int, entry_points: Array) -> int:
    """Return `2 * entry`, plus 1 if `reward` includes the upper bonus."""
    return 2 * entry + (1 if reward > entry_points[entry] else 0)


@compile_kernel
def propagate_moments(
    transitions: Array,
    entry_points: Array,
    row_increments: Array,
    state_moments: Array,
    category_moments: Array,
) -> None:
    """Accumulate both arrays of moments over one turn's `transitions`.

    X is the vector of the scorecard's rows so far, and E[X; A] is the expectation of X times the
    indicator of A.

    row_increments    [category, row]
    state_moments     [state, 1 + 2 * row_count]  P(state), E[X; state], P(X = 0 and state)
    category_moments  [category, 1 + row_count]   P(category), E[X before the turn; category]
    """
    row_count = row_increments.shape[1]
    for transition in transitions:
        category = get_category(transition.entry, transition.reward, entry_points)
        probability = transition.probability
        source, target = state_moments[transition.state], state_moments[transition.next_state]
        category_sums, increments = category_moments[category], row_increments[category]
        for column in range(1 + row_count):
            category_sums[column] += probability * source[column]
        target[0] += probability * source[0]
        for row in range(row_count):
            mean_column, zero_column = 1 + row, 1 + row_count + row
            target[mean_column] += probability * (source[mean_column] + increments[row] * source[0])
            target[zero_column] += probability * source[zero_column] * (increments[row] == 0)


@compile_kernel
def propagate_score_bounds(transitions: Array, min_scores: Array, max_scores: Array) -> None:
    """Update `min_scores[state]` and `max_scores[state]` for the next states of `transitions`."""
    for transition in transitions:
        state, next_state, reward = transition.state, transition.next_state, transition.reward
        min_scores[next_state] = min(min_scores[next_state], min_scores[state] + reward)
        max_scores[next_state] = max(max_scores[next_state], max_scores[state] + reward)


@compile_kernel
def propagate_score_probabilities(
    transitions: Array,
    min_scores: Array,
    max_scores: Array,
    origins: Array,
    probabilities: Array,
    next_probabilities: Array,
) -> None:
    """Add the score distribution of each transition's state, shifted by its reward, to that of its
    next state. P(state and score) is at index `origins[state] + score` of its turn's array."""
    for transition in transitions:
        state, probability = transition.state, transition.probability
        origin, min_score = origins[state], min_scores[state]
        source = probabilities[origin + min_score : origin + max_scores[state] + 1]
        target_start = origins[transition.next_state] + min_score + transition.reward
        target = next_probabilities[target_start:]
        for index in range(len(source)):
            target[index] += probability * source[index]
