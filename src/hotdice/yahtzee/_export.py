"""The rules and the optimal state values as plain arrays, for a client that has no solver."""

from typing import NamedTuple

import numpy as np

from hotdice.dice import Dice
from hotdice.yahtzee import solve
from hotdice.yahtzee._solvers.hands import (
    HAND_PLUS_DIE,
    HANDS,
    KEEP_COUNTS,
    KEEPS_BY_ROLL,
    ROLL_COUNT,
)
from hotdice.yahtzee._solvers.states import (
    ILLEGAL,
    Aggregation,
    Array,
    build_state_space,
    list_all_entries,
)
from hotdice.yahtzee.moves import Entry
from hotdice.yahtzee.rules import Rules


class LookupTables(NamedTuple):
    """Hands and entries are identified by their indices in `hands` and `entries`.

    A *mask* has a bit for each open box, in scorecard order, and one more bit that is set if the
    Yahtzee box has scored.
    """

    hands: list[Dice]  # the 252 rolls, then the keeps by descending size
    extensions: list[int]  # [hand - 252, face - 1], flattened: the hand with one more die
    keeps: list[list[int]]  # [roll]: its keeps, by descending size
    entries: list[Entry]
    upper_increments: list[int]  # [entry]: the increase of the upper total
    mask_toggles: list[int]  # [entry]: the bits of a mask that it toggles
    joker_cases: Array  # [mask, face of five alike or else 0]: the case of the joker rule
    entry_indices: Array  # [joker case, box, roll]: the entry, or -1 if the box is illegal
    columns: Array  # [upper bits of a mask, upper total]: the column of `values`
    values: Array  # [other bits of a mask, column]: the optimal state value


def build_lookup_tables(rules: Rules) -> LookupTables:
    """Return the tables for `rules`. This solves the game, unless its values are cached."""
    space = build_state_space(rules, aggregation=Aggregation.BONUS_DECIDED)
    # Only a reachable upper total gets a column. Reachability depends only on the upper boxes.
    is_reachable = space.state_index[: space.upper_bits + 1] >= 0
    values = solve.get_value_table(rules).reshape(-1, *is_reachable.shape)[:, is_reachable]
    return LookupTables(
        hands=HANDS,
        extensions=HAND_PLUS_DIE[ROLL_COUNT:].ravel().tolist(),
        keeps=[keeps[:count].tolist() for keeps, count in zip(KEEPS_BY_ROLL, KEEP_COUNTS)],
        entries=list_all_entries(rules),
        upper_increments=space.upper_increments.tolist(),
        mask_toggles=space.toggled_bits.tolist(),
        joker_cases=space.joker_cases,
        entry_indices=np.where(space.entry_index == ILLEGAL, -1, space.entry_index.astype(int)),
        columns=is_reachable.cumsum().reshape(is_reachable.shape) - 1,
        values=np.nan_to_num(values),
    )
