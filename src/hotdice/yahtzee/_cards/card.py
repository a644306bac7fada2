"""A strategy card, and its reference interpreter.

A card is a policy that a person can execute: two decision lists (ordered rules, of which the first
applicable one decides), each with a fallback to tables that give every move an additive priority.

Before a reroll, the first applicable keep rule selects the keep. If none applies, the priority of a
keep is the sum of its cells in the keep tables, and the highest is chosen. Keeping all five dice
ends the turn. The box rules then restrict the legal entries, and the priority of an entry is

    (points - par) * weight + the sum of its cells in the box tables

where the weight is 1, except for an upper box while the bonus is not yet won.
`Yahtzee().evaluate` evaluates a card, and `Yahtzee().card` prints one. This card has one rule:

>>> from hotdice.yahtzee.moves import start
>>> card, rules = CardStrategy(keep_rules=(CardRule("top face"),)), Rules()
>>> choose_move(card, rules, start(rules), (1, 2, 2, 4, 4), rerolls=2)
Keep(keep='44')
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from hotdice.dice import Dice, spell
from hotdice.yahtzee._cards.conditions import (
    Conditions,
    Features,
    compute_entry_features,
    compute_scorecard_features,
    is_satisfied,
)
from hotdice.yahtzee._cards.patterns import UNIVERSAL_PATTERNS, compute_keep_features, match_pattern
from hotdice.yahtzee.moves import Entry, Keep, Position, entries
from hotdice.yahtzee.rules import UPPER, Rules

PRIORITY_SCALE = 100  # an entry's priority is an integer, in hundredths of a point


class CardRule(NamedTuple):
    """If `conditions` hold, take `action`: a keep pattern, or a box or section to score in.

    With `avoid`, score in any other box.
    """

    action: str
    conditions: Conditions = ()
    avoid: bool = False

    @property
    def is_catch_all(self) -> bool:
        """Whether this is a keep rule that applies to every roll, so no later rule is reached."""
        return not self.conditions and self.action in UNIVERSAL_PATTERNS


class CardTable(NamedTuple):
    """A table with a row for each action. A cell counts if the table's `conditions` hold, and
    those of its column."""

    columns: tuple[Conditions, ...] = ((),)
    rows: tuple[tuple[str, tuple[int, ...]], ...] = ()  # (action, its value in each column)
    conditions: Conditions = ()


@dataclass(frozen=True)
class Length:
    """The description length of a card.

    `rules` counts the rules that have a condition. `numbers` counts the weight and the nonzero
    cells. `items` counts those numbers, and every action, condition and row label.
    """

    rules: int
    numbers: int
    items: int


@dataclass(frozen=True)
class CardStrategy:
    """The rules and tables of a card."""

    keep_rules: tuple[CardRule, ...] = ()
    keep_tables: tuple[CardTable, ...] = ()
    box_rules: tuple[CardRule, ...] = ()
    par_table: CardTable = CardTable()
    upper_weight: float = 1
    box_tables: tuple[CardTable, ...] = ()

    @property
    def rules(self) -> tuple[CardRule, ...]:
        return *self.keep_rules, *self.box_rules

    @property
    def tables(self) -> tuple[CardTable, ...]:
        return *self.keep_tables, self.par_table, *self.box_tables

    @property
    def table_patterns(self) -> list[str]:
        """The distinct patterns of the keep tables, in order. A tie goes to the earlier one."""
        return list(
            dict.fromkeys(pattern for table in self.keep_tables for pattern, _ in table.rows)
        )

    @property
    def box_precedences(self) -> list[tuple[CardRule, int]]:
        """Each box rule, with the precedence that it gives to its boxes.

        A rule ranks its boxes above those of all later rules, or with `avoid` below them: the rules
        (score, avoid, score) have the precedences (3, -2, 1). A box that no rule matches has 0.
        """
        magnitudes = range(len(self.box_rules), 0, -1)
        return [
            (rule, -magnitude if rule.avoid else magnitude)
            for rule, magnitude in zip(self.box_rules, magnitudes)
        ]

    @property
    def length(self) -> Length:
        number_count = len(list(iterate_cells(self.tables))) + (self.upper_weight != 1)
        label_count = sum(len(table.rows) * (1 + len(table.conditions)) for table in self.tables)
        # Consecutive tables with the same columns are printed under one header.
        for columns, _ in groupby(table.columns for table in self.tables):
            label_count += sum(len(conditions) for conditions in columns)
        rule_item_count = sum(1 + len(rule.conditions) for rule in self.rules)
        return Length(
            rules=sum(bool(rule.conditions) for rule in self.rules),
            numbers=number_count,
            items=number_count + label_count + rule_item_count,
        )


def iterate_cells(tables: Iterable[CardTable]) -> Iterator[tuple[str, Conditions, int]]:
    """Yield the action, the conditions and the value of each nonzero cell."""
    for table in tables:
        for action, values in table.rows:
            for column, value in zip(table.columns, values, strict=True):
                if value:
                    yield action, table.conditions + column, value


def matches_box(action: str, box: str) -> bool:
    """Return whether `action` names `box` or its section, "upper" or "lower"."""
    return action == box or action == ("upper" if box in UPPER else "lower")


def _choose_keep(card: CardStrategy, scorecard: Features, dice: Dice, rerolls: int) -> Dice:
    """Return the keep of the first applicable rule, or else the one with the highest priority."""
    for rule in card.keep_rules:
        for keep, implied_conditions in match_pattern(rule.action, dice):
            features = compute_keep_features(keep, dice, rerolls)
            if is_satisfied(rule.conditions + implied_conditions, features, scorecard):
                return keep

    best_priority, best_keep = 0, Dice()
    for pattern in card.table_patterns:
        cells = [cell for cell in iterate_cells(card.keep_tables) if cell[0] == pattern]
        for keep, _ in match_pattern(pattern, dice):
            features = compute_keep_features(keep, dice, rerolls)
            priority = sum(
                value
                for _, conditions, value in cells
                if is_satisfied(conditions, features, scorecard)
            )
            if priority > best_priority:
                best_priority, best_keep = priority, keep
    return best_keep


def _rank_entry(card: CardStrategy, scorecard: Features, entry: Entry) -> tuple[int, int]:
    """Return the sort key of `entry`: the precedence of its first rule, then its priority."""
    features = compute_entry_features(entry)

    def is_applicable(action: str, conditions: Conditions) -> bool:
        return matches_box(action, entry.box) and is_satisfied(conditions, features, scorecard)

    def sum_cells(tables: Iterable[CardTable]) -> int:
        cells = iterate_cells(tables)
        return sum(
            value for action, conditions, value in cells if is_applicable(action, conditions)
        )

    precedences = (
        precedence
        for rule, precedence in card.box_precedences
        if is_applicable(rule.action, rule.conditions)
    )
    weight = card.upper_weight if entry.box in UPPER and scorecard["bonus"] else 1
    margin = entry.points - sum_cells([card.par_table])
    priority = margin * round(PRIORITY_SCALE * weight) + PRIORITY_SCALE * sum_cells(card.box_tables)
    return next(precedences, 0), priority


def choose_move(
    card: CardStrategy, rules: Rules, position: Position, dice: Dice, rerolls: int
) -> Entry | Keep:
    """Return the move of `card` for the five sorted `dice`. It is one of the `legal_moves`."""
    scorecard = compute_scorecard_features(rules, position)
    keep = _choose_keep(card, scorecard, dice, rerolls) if rerolls else dice
    if len(keep) < 5:
        return Keep(spell(keep))
    legal_entries = entries(rules, position, dice)
    return max(legal_entries, key=lambda entry: _rank_entry(card, scorecard, entry))
