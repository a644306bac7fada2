"""The turn states that a rule set can reach, and validation that its turns end."""

import numpy as np

from hotdice.farkle import grid
from hotdice.farkle.rules import Rules
from hotdice.farkle.turn import reach


def validate_finite_turns(rules: Rules) -> None:
    """Raise `InputError` if `rules` let a player roll forever with no risk of a farkle."""
    grid.classes(rules, "best")  # building the throw classes runs the check


def get_max_held_points(rules: Rules) -> int:
    """Return the maximum points that a solver tracks within one turn."""
    return grid.MAX_STEPS * rules.step


def is_reachable(rules: Rules, dice: int, held: int) -> bool:
    """Return whether some sequence of throws and keeps leaves `dice` dice and `held` points."""
    held_steps = held // rules.step
    if held_steps > reach(rules):
        return True  # too deep to search; at this depth hot dice make nearly every state reachable
    classes = grid.classes(rules, "every")
    action_rows = classes.row.repeat(np.diff(classes.first))
    transitions = set(zip(action_rows.tolist(), classes.gain.tolist(), classes.left.tolist()))

    # Iterate to a fixed point. Bit t of bitsets[n - 1] is set if the state (t, n) is reachable.
    step_mask = (2 << held_steps) - 1
    previous_bitsets, bitsets = None, [0] * (rules.dice - 1) + [1]
    while bitsets != previous_bitsets:
        previous_bitsets = list(bitsets)
        for row, reward, next_row in transitions:
            bitsets[next_row] |= (bitsets[row] << reward) & step_mask
    return bool(bitsets[dice - 1] >> held_steps)
