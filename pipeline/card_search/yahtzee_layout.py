"""The fixed layout of the Yahtzee cards that the search fills in, and their TOML text."""

import json
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from hotdice.yahtzee._solvers.states import Array
from pipeline.card_search.yahtzee_rules import KeepRule
from pipeline.card_search.yahtzee_sample import RULES

type Conjunction = tuple[str, ...]  # conditions, as text


class RowSpec(NamedTuple):
    """One row of a table. Each of its columns is a cell, whose weight the search fits."""

    toml_key: str
    action: str
    columns: tuple[Conjunction, ...] = ((),)
    conditions: Conjunction = ()


def _parse_conjunctions(*texts: str) -> tuple[Conjunction, ...]:
    """Split each of `texts` at its commas. The empty string has no condition."""
    return tuple(tuple(filter(None, text.split(", "))) for text in texts)


_FACE_COLUMNS = _parse_conjunctions(*(f"face = {face}" for face in range(1, 7)))
_ALIKE_COLUMNS = _parse_conjunctions(
    *(f"{box} open" for box in ("three-of-a-kind", "four-of-a-kind", "full-house", "yahtzee")),
    "extra bonus",
)
_MIXED_COLUMNS = _parse_conjunctions(
    "",
    "small-straight open",
    "large-straight open",
    "small-straight open, large-straight open",
    "full-house open",
    "rerolls = 1",
    "boxes <= 3",
)
_UPPER_COLUMNS = _parse_conjunctions(
    *("count = 0", "count = 1", "count = 3", "count >= 4", "lead >= 0"),
    *("lead after = -12 to -1", "lead after = 0 to 3", "lead after >= 4"),
)
_ALIKE_PATTERNS = ("three alike", "pair", "single")
_MIXED_PATTERNS = (
    *("full house", "two pairs", "2345", "1234 3456", "2456 2356 2346 1345 1245 1235"),
    *("345 234", "245 235", "34", "45 23", "fives and sixes"),
)
TABLE_PATTERNS = (*_ALIKE_PATTERNS, *_MIXED_PATTERNS)

KEEP_ROWS = [
    *(
        RowSpec("keep_table", pattern, _FACE_COLUMNS, (f"own box {status}",))
        for pattern in _ALIKE_PATTERNS
        for status in ("open", "filled")
    ),
    RowSpec("keep_table", "three alike", _ALIKE_COLUMNS),
    RowSpec("keep_table", "three alike", _ALIKE_COLUMNS, ("face >= 4",)),
    RowSpec("keep_table", "pair", _ALIKE_COLUMNS, ("own box filled",)),
    RowSpec("keep_table", "pair", _ALIKE_COLUMNS, ("face >= 4",)),
    *(RowSpec("keep_table", pattern, _MIXED_COLUMNS) for pattern in _MIXED_PATTERNS),
]
PAR_ROWS = [RowSpec("par", box) for box in RULES.boxes]
BOX_ROWS = [
    *PAR_ROWS,
    RowSpec("box_table", "upper", _UPPER_COLUMNS, ("upper boxes >= 3",)),
    RowSpec("box_table", "upper", _UPPER_COLUMNS, ("upper boxes <= 2",)),
]
# The rules that precede the keep tables.
FIXED_RULES = [
    KeepRule("top face", (), ("alike >= 4",)),
    KeepRule("all five", (), ("run >= 5", "large-straight open")),
]
UPPER_WEIGHT = 3  # for a card with no box table


def count_cells(rows: Sequence[RowSpec]) -> int:
    return sum(len(row.columns) for row in rows)


class CardParameters(NamedTuple):
    """The parameters of a card.

    With `keep_weights`, the weights are the cells of `BOX_ROWS` and `KEEP_ROWS`. Without, the card
    has only rules and pars, and `box_weights` are the cells of `PAR_ROWS`.
    """

    rules: list[KeepRule]
    box_weights: Array
    keep_weights: Array | None = None

    def format_toml(self) -> str:
        rule_lines = ["keep = [", *map(_format_rule, self.rules), "]"]
        if self.keep_weights is None:
            par_lines = _format_tables(PAR_ROWS, self.box_weights)
            return "\n".join([f"upper_weight = {UPPER_WEIGHT}", *rule_lines, *par_lines, ""])
        # With no upper weight, a shift of all pars changes no choice. Make the smallest par 1.
        box_weights = self.box_weights.copy()
        box_weights[: len(PAR_ROWS)] += 1 - box_weights[: len(PAR_ROWS)].min()
        keep_lines = _format_tables(KEEP_ROWS, self.keep_weights)
        return "\n".join([*rule_lines, *keep_lines, *_format_tables(BOX_ROWS, box_weights), ""])


def _format_conjunction(conditions: Conjunction) -> str:
    return json.dumps(conditions[0] if len(conditions) == 1 else conditions or "always")


def _format_rule(rule: KeepRule) -> str:
    if rule.conditions:
        return f'    {{ if = {json.dumps(rule.conditions)}, dice = "{rule.pattern}" }},'
    return f'    {{ dice = "{rule.pattern}" }},'


def _format_tables(rows: Sequence[RowSpec], weights: Array) -> Iterator[str]:
    """Yield the TOML lines of `rows` with these `weights`, omitting all-zero rows and columns."""
    weight_iterator = iter(weights.tolist())
    filled_rows = [(row, [next(weight_iterator) for _ in row.columns]) for row in rows]
    tables = groupby(filled_rows, lambda pair: (pair[0].toml_key, pair[0].columns))
    for (toml_key, columns), table in tables:
        nonzero_rows = [(row, cells) for row, cells in table if any(cells)]
        column_indices = [
            index for index in range(len(columns)) if any(cells[index] for _, cells in nonzero_rows)
        ]
        headers = ", ".join(_format_conjunction(columns[index]) for index in column_indices)
        is_par = toml_key == "par"
        for conditions, group in groupby(nonzero_rows, lambda pair: pair[0].conditions):
            yield "\n[par]" if is_par else f"\n[[{toml_key}]]"
            if conditions:
                yield f"if = {_format_conjunction(conditions)}"
            if not is_par:
                yield f"columns = [{headers}]"
            for row, cells in group:
                key = json.dumps(row.action) if " " in row.action else row.action
                value = cells[0] if is_par else [cells[index] for index in column_indices]
                yield f"{key} = {value}"
