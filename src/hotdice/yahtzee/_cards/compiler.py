"""Compile a strategy card to the arrays that the `card_*` kernels read.

Conditions are partially evaluated here, for every roll and every entry. The residual conditions
test only the scorecard; each distinct conjunction of them is a *predicate*, and has an index.

A *decision* is a roll at which a keep is chosen. Its index is (rerolls left - 1) * 252 + roll.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from hotdice.dice import FACES, Dice
from hotdice.yahtzee._cards.card import PRIORITY_SCALE, CardStrategy, iterate_cells, matches_box
from hotdice.yahtzee._cards.conditions import (
    BONUS_DICE_PER_FACE,
    BONUS_PENDING,
    UNBOUNDED,
    Conditions,
    Features,
    compute_entry_features,
    reduce_conditions,
)
from hotdice.yahtzee._cards.patterns import compute_keep_features, match_pattern
from hotdice.yahtzee._solvers.hands import HAND_INDEX, HANDS, ROLL_COUNT
from hotdice.yahtzee._solvers.states import Array, encode_boxes, get_scored_bit, list_all_entries
from hotdice.yahtzee.moves import Entry
from hotdice.yahtzee.rules import BOXES, UPPER, Rules

# The features that a predicate bounds by a range, and their indices. The others are bits of a mask.
_RANGE_FEATURES = ("boxes", "upper boxes", "bonus", "lead")
OPEN_BOXES, OPEN_UPPER_BOXES, BONUS, LEAD = range(len(_RANGE_FEATURES))

type _Pairs = list[tuple[int, int]]
type _Terms = list[tuple[Conditions, int]]  # each value counts if its conditions hold


class PairLists(NamedTuple):
    """Lists of integer pairs in CSR layout: list n is pairs[offsets[n] : offsets[n + 1]]."""

    offsets: Array
    pairs: Array


class CompiledCard(NamedTuple):
    """A card, compiled for one set of rules."""

    predicate_bits: Array  # [predicate, 2]: the bits of a mask that must be set, and must be clear
    predicate_ranges: Array  # [predicate, range feature, 2]: the minimum and the maximum
    zero_lead_totals: Array  # [upper bits of a mask]: the upper total at which the lead is 0
    keep_rules: PairLists  # [decision]: (predicate, keep), in the card's order
    keep_candidates: PairLists  # [decision]: (cell group, keep), in the card's order
    keep_cells: PairLists  # [cell group]: (predicate, value); the sum is a keep's priority
    box_rules: PairLists  # [entry]: (predicate, precedence), in the card's order
    box_cells: PairLists  # [entry]: (predicate, value); the sum is the entry's priority


class _PredicateRegistry:
    """Assigns consecutive indices to distinct predicates. Predicate 0 is always true."""

    def __init__(self) -> None:
        self.indices: dict[Conditions, int] = {(): 0}

    def compile_terms(self, terms: _Terms, move_features: Features) -> _Pairs:
        """Return (predicate, value) for each term that `move_features` does not violate."""
        pairs = []
        for conditions, value in terms:
            predicate = reduce_conditions(conditions, move_features)
            if predicate is not None:
                pairs.append((self.indices.setdefault(predicate, len(self.indices)), value))
        return pairs


def compile_card(card: CardStrategy, rules: Rules) -> CompiledCard:
    """Return the arrays of `card` under `rules`."""
    registry = _PredicateRegistry()
    decisions = [(dice, rerolls) for rerolls in (1, 2) for dice in HANDS[:ROLL_COUNT]]
    entries = list_all_entries(rules)
    keep_rules = _pack_lists(_compile_keep_rules(card, *pair, registry) for pair in decisions)
    keep_candidates, keep_cells = _compile_keep_tables(card, decisions, registry)
    box_rules = _pack_lists(_compile_box_rules(card, entry, registry) for entry in entries)
    box_cells = _pack_lists(_compile_box_cells(card, entry, registry) for entry in entries)
    predicates = list(registry.indices)
    return CompiledCard(
        predicate_bits=np.array([_encode_bits(rules, predicate) for predicate in predicates]),
        predicate_ranges=np.array([_intersect_ranges(predicate) for predicate in predicates]),
        zero_lead_totals=_compute_zero_lead_totals(rules),
        keep_rules=keep_rules,
        keep_candidates=keep_candidates,
        keep_cells=keep_cells,
        box_rules=box_rules,
        box_cells=box_cells,
    )


def _pack_lists(pair_iterables: Iterable[Iterable[tuple[int, int]]]) -> PairLists:
    lists = [list(pairs) for pairs in pair_iterables]
    all_pairs = np.array([pair for pairs in lists for pair in pairs], np.int64).reshape(-1, 2)
    return PairLists(np.cumsum([0, *map(len, lists)]), all_pairs)


def _compile_keep_rules(
    card: CardStrategy, dice: Dice, rerolls: int, registry: _PredicateRegistry
) -> _Pairs:
    pairs = []
    for rule in card.keep_rules:
        for keep, implied_conditions in match_pattern(rule.action, dice):
            term = rule.conditions + implied_conditions, HAND_INDEX[keep]
            pairs += registry.compile_terms([term], compute_keep_features(keep, dice, rerolls))
    return pairs


def _compile_keep_tables(
    card: CardStrategy, decisions: list[tuple[Dice, int]], registry: _PredicateRegistry
) -> tuple[PairLists, PairLists]:
    """Return `keep_candidates` and `keep_cells`. Keeps with equal cells share one cell group."""
    terms_by_pattern: dict[str, _Terms] = {pattern: [] for pattern in card.table_patterns}
    for pattern, conditions, value in iterate_cells(card.keep_tables):
        terms_by_pattern[pattern].append((conditions, value))

    group_indices: dict[tuple[tuple[int, int], ...], int] = {}
    candidates_by_decision = []
    for dice, rerolls in decisions:
        candidates = []
        for pattern, terms in terms_by_pattern.items():
            for keep, _ in match_pattern(pattern, dice):
                cells = registry.compile_terms(terms, compute_keep_features(keep, dice, rerolls))
                group = group_indices.setdefault(tuple(cells), len(group_indices))
                candidates.append((group, HAND_INDEX[keep]))
        candidates_by_decision.append(candidates)
    return _pack_lists(candidates_by_decision), _pack_lists(group_indices)


def _compile_box_rules(card: CardStrategy, entry: Entry, registry: _PredicateRegistry) -> _Pairs:
    terms = [
        (rule.conditions, precedence)
        for rule, precedence in card.box_precedences
        if matches_box(rule.action, entry.box)
    ]
    return registry.compile_terms(terms, compute_entry_features(entry))


def _compile_box_cells(card: CardStrategy, entry: Entry, registry: _PredicateRegistry) -> _Pairs:
    """Expand the priority of `entry` into a sum of conditional terms:

    (points - par) + box cells + [the bonus is not yet won] * (weight - 1) * (points - par)
    """
    margin_terms: _Terms = [((), entry.points)]
    margin_terms += [
        (conditions, -par)
        for action, conditions, par in iterate_cells([card.par_table])
        if matches_box(action, entry.box)
    ]
    table_terms = [
        (conditions, value)
        for action, conditions, value in iterate_cells(card.box_tables)
        if matches_box(action, entry.box)
    ]
    terms = [
        (conditions, PRIORITY_SCALE * value) for conditions, value in margin_terms + table_terms
    ]
    excess_weight = round(PRIORITY_SCALE * card.upper_weight) - PRIORITY_SCALE
    if excess_weight and entry.box in UPPER:
        terms += [
            ((*conditions, BONUS_PENDING), excess_weight * value)
            for conditions, value in margin_terms
        ]
    return registry.compile_terms(terms, compute_entry_features(entry))


def _encode_bits(rules: Rules, predicate: Conditions) -> tuple[int, int]:
    """Return the bits of a mask that `predicate` requires to be set, and to be clear."""
    unused_bit = 2 << len(rules.boxes)  # never set: for a box or an extra bonus that `rules` lacks
    set_bits = clear_bits = 0
    for feature, minimum, _ in predicate:
        if feature in _RANGE_FEATURES:
            continue
        if feature in BOXES:
            bit = encode_boxes(rules, [feature])
        else:
            bit = get_scored_bit(rules) if rules.extra_bonus else 0
        if minimum:
            set_bits |= bit or unused_bit
        else:
            clear_bits |= bit
    return set_bits, clear_bits


def _intersect_ranges(predicate: Conditions) -> list[tuple[int, int]]:
    """Return the (minimum, maximum) that `predicate` allows for each of `_RANGE_FEATURES`."""
    ranges = dict.fromkeys(_RANGE_FEATURES, (-UNBOUNDED, UNBOUNDED))
    for feature, minimum, maximum in predicate:
        if feature in ranges:
            ranges[feature] = max(ranges[feature][0], minimum), min(ranges[feature][1], maximum)
    return list(ranges.values())


def _compute_zero_lead_totals(rules: Rules) -> Array:
    upper_masks = np.arange(encode_boxes(rules, UPPER) + 1)
    totals = np.zeros_like(upper_masks)
    for face, box in zip(FACES, UPPER):
        is_filled = ~upper_masks & encode_boxes(rules, [box])
        totals += np.where(is_filled, BONUS_DICE_PER_FACE * face, 0)
    return totals
