"""Export Yahtzee for the page: the legal entries, the keeps, and the optimal state values.

`YahtzeeData` in `static/types.d.ts` documents the keys.
"""

from hotdice.dice import spell
from hotdice.player.advice.yahtzee import format_move
from hotdice.player.web.packing import pack_table
from hotdice.yahtzee._export import build_lookup_tables
from hotdice.yahtzee.rules import UPPER, Rules, box_name

_VALUE_RESOLUTION = 2**-11  # points
_AVERAGE_GOAL = {
    "id": "average",
    "unit": "points",
    # Each of two compared values has a quantization error of at most half the resolution.
    "tieTolerance": _VALUE_RESOLUTION,
    "name": "The best average",
    "description": "Each player plays for their own highest average score, whatever the others "
    "have.",
}


def export_data(rules: Rules, title: str) -> dict[str, object]:
    """Return the game's part of the page data. `title` names the game and its Yahtzee box."""
    tables = build_lookup_tables(rules)
    column_count = tables.values.shape[1]
    boxes = [
        {"id": box, "name": title if box == "yahtzee" else box_name(box), "isUpper": box in UPPER}
        for box in rules.boxes
    ]
    entries = [
        {
            "box": entry.box,
            "points": entry.points,
            "extraBonus": entry.extra_bonus,
            "description": format_move(entry).replace(box_name("yahtzee"), title),
            "upperPoints": upper_points,
            "maskToggle": mask_toggle,
        }
        for entry, upper_points, mask_toggle in zip(
            tables.entries, tables.upper_increments, tables.mask_toggles
        )
    ]
    # Rows that are 1 or 8 apart typically differ in one open lower box, so their values correlate.
    value_lags = [1, column_count, 8 * column_count]
    return {
        "goals": [_AVERAGE_GOAL],
        "boxes": boxes,
        "upperThreshold": rules.upper_threshold,
        "upperBonus": rules.upper_bonus,
        "diceSets": [spell(dice) for dice in tables.hands],
        "diceSetSuccessors": tables.extensions,
        "keepsByRoll": tables.keeps,
        "entries": entries,
        "valueColumnCount": column_count,
        "tables": {
            "valueColumns": pack_table(tables.columns, lags=[1]),
            "entryIndices": pack_table(tables.entry_indices),
            "jokerCases": pack_table(tables.joker_cases),
            "stateValues": pack_table(tables.values, _VALUE_RESOLUTION, value_lags),
        },
    }
