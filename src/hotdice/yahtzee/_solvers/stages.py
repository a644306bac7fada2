"""The value table of one stage of the two-player game, packed by windows of leads.

The *window* of a pair of states is the range of leads that are reachable there and do not yet
decide the game. A value is the first player's expected payoff, from 0 to 1.
"""

from typing import NamedTuple

import numpy as np

from hotdice.yahtzee._solvers.states import Array

# Values are float64, or for twice the speed and half the memory uint32 in fixed point. SCALES has
# the stored form of 1. In fixed point it is the largest power of 2 at which a sum of six fits.
FLOATING_POINT, FIXED_POINT = np.float64, np.uint32
SCALES: dict[type, int] = {FLOATING_POINT: 1, FIXED_POINT: 1 << 29}
# A fixed-point turn rounds down by less than one unit for each die of the two rerolls, and once for
# the first roll. Neither a mean nor a maximum amplifies an error.
FIXED_POINT_TURN_ERROR = (5 + 5 + 1) / SCALES[FIXED_POINT]


class Stage(NamedTuple):
    """The values before one turn.

    The pair [row, column] is the states `first_states[0] + row` and `first_states[1] + column`. A
    lead below the pair's window has the value 0, and a lead above it the value 1. For example, a
    window from -2 to 1 that is stored in `values[10:14]` has the origin 12.
    """

    first_states: tuple[int, int]
    min_leads: Array  # [row, column]
    max_leads: Array  # [row, column]
    origins: Array  # [row, column]: the value of a lead is at `values[origin + lead]`
    values: Array  # multiplied by `scale`
    scale: int

    def get_mover_view(self, mover: int) -> Stage:
        """Return a stage that shares `values`, and whose rows are the states of player `mover`."""
        if mover == 0:
            return self
        return self._replace(
            first_states=self.first_states[::-1],
            min_leads=self.min_leads.T.copy(),
            max_leads=self.max_leads.T.copy(),
            origins=self.origins.T.copy(),
        )

    def get_values(
        self, row_states: Array | int, column_states: Array | int, leads: Array
    ) -> Array:
        """Return the values of the pairs of states at `leads`, elementwise, as probabilities."""
        pairs = row_states - self.first_states[0], column_states - self.first_states[1]
        min_leads, max_leads = self.min_leads[pairs], self.max_leads[pairs]
        is_in_window = (min_leads <= leads) & (leads <= max_leads)
        values = np.where(leads < min_leads, 0.0, 1.0)
        indices = (self.origins[pairs] + leads)[is_in_window]
        values[is_in_window] = self.values[indices] / self.scale
        return values


def get_window_sizes(min_leads: Array, max_leads: Array) -> Array:
    """Return the number of leads in each window."""
    return (max_leads - min_leads + 1).clip(min=0)
