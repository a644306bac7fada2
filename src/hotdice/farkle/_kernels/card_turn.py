"""The forward pass of one turn under a strategy card. Fitting a card runs it thousands of times.

It is `turn.run_forward_pass` with `CardStrategy.choose_move` as the policy. The kernel in `turn`
cannot evaluate a card, whose preference between two next states depends on the throw.
"""

import numpy as np

from hotdice._numerics.jit import compile_kernel
from hotdice.farkle.grid import TIE_TOLERANCE, Classes, Floats, Ints


@compile_kernel
def compute_outcomes(
    classes: Classes,
    priorities: Ints,
    thresholds: Ints,
    need: int,
    minimum: int,
    exact_need: int,
    must_roll_hot_dice: bool,
    depth: int,
    min_probability: float,
) -> Floats:
    """Return the probability of banking t steps at [t]. Entry 0 is the probability of a farkle.

    priorities        [action]: the card rolls on with the action of the highest priority
    thresholds        [dice left - 1]: the steps at which it banks instead of taking that action
    need              the steps at which it banks regardless of `thresholds`
    minimum           the minimum bank, in steps
    exact_need        the steps of an exact finish; a turn that passes them is a farkle
    depth             the truncation depth, in steps
    min_probability   a state whose reach probability is at most this counts as a farkle
    """
    dice_count = len(classes.farkle)
    reach_probabilities = np.zeros((depth + classes.gain.max(), dice_count))  # [t, n - 1]
    reach_probabilities[0, dice_count - 1] = 1.0
    outcomes, max_reached_t = np.zeros(len(reach_probabilities)), 0
    for t in range(depth):
        if t > max_reached_t:
            break
        for throw_class in range(len(classes.row)):
            reach_probability = reach_probabilities[t, classes.row[throw_class]]
            if reach_probability <= min_probability:
                continue
            roll_action, max_bank = -1, -1  # -1 means none
            for action in range(classes.first[throw_class], classes.first[throw_class + 1]):
                held = t + classes.gain[action]
                if held > exact_need:
                    continue
                if roll_action < 0 or priorities[action] > priorities[roll_action]:
                    roll_action = action
                must_roll = must_roll_hot_dice and classes.left[action] == dice_count - 1
                if max_bank < 0 and not must_roll and (held >= minimum or held == exact_need):
                    max_bank = held  # actions are in descending order of reward
            if roll_action < 0:
                continue
            probability = reach_probability * classes.chance[throw_class]
            next_row = classes.left[roll_action]
            if max_bank > 0 and max_bank >= min(need, thresholds[next_row]):
                outcomes[max_bank] += probability
            else:
                next_t = t + classes.gain[roll_action]
                reach_probabilities[next_t, next_row] += probability
                max_reached_t = max(max_reached_t, next_t)
    farkle_probability = 1.0 - outcomes.sum()
    outcomes[0] = farkle_probability if farkle_probability > TIE_TOLERANCE else 0.0
    return outcomes[: max_reached_t + classes.gain.max() + 1]
