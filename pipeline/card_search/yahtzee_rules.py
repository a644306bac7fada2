"""Learn a card's keep rules, a decision list, from a sample of decisions.

The objective is the list's loss in the sample plus a penalty for each condition. The search is
greedy: it inserts, removes or replaces one rule at a time.
"""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from hotdice._numerics.jit import compile_kernel
from hotdice._numerics.simd import count_trailing_zeros
from hotdice.player.cards.yahtzee_syntax import MAX_CONDITIONS, parse_conditions
from hotdice.yahtzee._solvers.states import Array
from hotdice.yahtzee.rules import LOWER
from pipeline.card_search.yahtzee_sample import Sample, evaluate_conditions, list_keep_candidates

CONDITION_PENALTY = 0.04  # in points per game
_BEAM_WIDTH = 3


class KeepRule(NamedTuple):
    """A keep rule, with its conditions as text.

    `keep_conditions` filter the matches of `pattern`. `state_conditions` test the roll and the
    scorecard.
    """

    pattern: str
    keep_conditions: tuple[str, ...] = ()
    state_conditions: tuple[str, ...] = ()

    @property
    def conditions(self) -> tuple[str, ...]:
        return self.keep_conditions + self.state_conditions


def _list_conjunctions(*groups: Sequence[str]) -> list[tuple[str, ...]]:
    """Return every conjunction that has at most one condition from each of `groups`."""
    selections = product(*(("", *group) for group in groups))
    return [tuple(filter(None, selection)) for selection in selections]


_FACE_CONDITIONS = ["face >= 3", "face >= 4", "face >= 5"]
# The candidate actions: rules with no state condition. Each pattern matches every roll, so none
# avoids the penalty by implying a condition.
ACTIONS = [
    *(
        KeepRule("one face", conditions)
        for conditions in _list_conjunctions(["count >= 2"], _FACE_CONDITIONS, ["own box open"])
        if conditions
    ),
    *(
        KeepRule("top face", conditions)
        for conditions in _list_conjunctions(_FACE_CONDITIONS, ["own box open"])
    ),
    *map(KeepRule, ("top open face", "pairs", "all five", "high dice", "longest run")),
    *(KeepRule("middle dice", conditions) for conditions in _list_conjunctions(["count >= 3"])),
    KeepRule("pairs", ("count >= 4",)),
    KeepRule("fives and sixes"),
]
STATE_CONDITIONS = [
    *(f"{box} {status}" for box in LOWER for status in ("open", "filled")),
    *(f"alike <= {n}" for n in (1, 2, 3, 4)),
    *(f"alike >= {n}" for n in (2, 3, 4)),
    *(f"run >= {n}" for n in (3, 4, 5)),
    *(f"boxes <= {n}" for n in (1, 2, 3, 4, 5, 7)),
    *(f"boxes >= {n}" for n in (3, 6, 9)),
    *(f"upper boxes <= {n}" for n in (0, 1, 2, 3)),
    *("upper boxes >= 1", "rerolls = 1", "rerolls = 2", "bonus to win", "lead < 0", "extra bonus"),
]
_ALWAYS_TRUE = len(STATE_CONDITIONS)  # the index of one more condition, which always holds


def _encode_bits(condition_indices: Iterable[int]) -> int:
    return sum(1 << index for index in condition_indices)


@compile_kernel
def _sum_improvements(
    action_losses: Array,
    current_losses: Array,
    active_rules: Array,
    true_bits: Array,
    required_bits: int,
    rule_count: int,
) -> Array:
    """Return [rule, condition]: the decrease in loss if an action replaces that rule, in the
    decisions where that condition and those in `required_bits` hold. The inputs are [decision]:

    action_losses   the loss of the action; NaN where it does not apply
    current_losses  the loss of the current list
    active_rules    the index of the rule that decides
    true_bits       a bit for each state condition that holds
    """
    improvements = np.zeros((rule_count, _ALWAYS_TRUE + 1))
    for decision in range(len(current_losses)):
        improvement = current_losses[decision] - action_losses[decision]
        # The second test is false for both 0 and NaN.
        if true_bits[decision] & required_bits == required_bits and abs(improvement) > 0:
            bits, row = true_bits[decision], improvements[active_rules[decision]]
            while bits:
                row[count_trailing_zeros(bits)] += improvement
                bits &= bits - 1  # clear the lowest set bit
    return improvements


class _Insertion(NamedTuple):
    """A new rule, its index in the list, and the resulting decrease of the objective."""

    improvement: float
    insertion_index: int
    rule: KeepRule


class RuleOptimizer:
    """Evaluates and edits lists of rules on one sample. A list's last rule must always apply."""

    def __init__(self, sample: Sample) -> None:
        decision_count = len(sample.rolls)
        self._true_bits = np.full(decision_count, 1 << _ALWAYS_TRUE)
        for index, condition in enumerate(STATE_CONDITIONS):
            conditions = parse_conditions(condition, for_keeps=True)
            is_true = evaluate_conditions(conditions, sample.keep_features)
            self._true_bits |= is_true.astype(np.int64) << index

        # By (pattern, keep conditions): the loss [decision] of the first match that meets them.
        self._action_losses = {}
        for pattern in dict.fromkeys(action.pattern for action in ACTIONS):
            candidates = list_keep_candidates(sample, pattern)
            for action in (action for action in ACTIONS if action.pattern == pattern):
                conditions = parse_conditions([*action.keep_conditions], for_keeps=True)
                allowed = np.flatnonzero(evaluate_conditions(conditions, candidates.features))
                first_allowed = allowed[np.diff(candidates.decisions[allowed], prepend=-1) > 0]
                losses = np.full(decision_count, np.nan, np.float32)
                losses[candidates.decisions[first_allowed]] = candidates.losses[first_allowed]
                self._action_losses[pattern, action.keep_conditions] = losses

    def _apply_rules(self, rules: Sequence[KeepRule]) -> tuple[Array, Array]:
        """Return the loss [decision] of `rules`, and the index of the rule that decides."""
        losses = np.zeros(len(self._true_bits), np.float32)
        active_rules = np.zeros(len(self._true_bits), np.uint8)
        for index, rule in reversed([*enumerate(rules)]):  # the first rule writes last
            action_losses = self._action_losses[rule.pattern, rule.keep_conditions]
            required_bits = _encode_bits(map(STATE_CONDITIONS.index, rule.state_conditions))
            is_satisfied = self._true_bits & required_bits == required_bits
            is_applicable = is_satisfied & ~np.isnan(action_losses)
            losses = np.where(is_applicable, action_losses, losses)
            active_rules = np.where(is_applicable, np.uint8(index), active_rules)
        return losses, active_rules

    def compute_objective(self, rules: Sequence[KeepRule]) -> float:
        """Return the loss of `rules` in points per game, plus the penalty for their conditions."""
        losses, _ = self._apply_rules(rules)
        condition_count = sum(len(rule.conditions) for rule in rules)
        return float(losses.sum(dtype=float)) + CONDITION_PENALTY * condition_count

    def _find_best_insertion(
        self, action: KeepRule, losses: Array, active_rules: Array, rule_count: int
    ) -> _Insertion:
        """Return the best state conditions and index for `action`, given `_apply_rules` of a list.

        This is a beam search that adds one condition at each level.
        """
        action_losses = self._action_losses[action.pattern, action.keep_conditions]
        max_depth = MAX_CONDITIONS - len(action.keep_conditions)
        extensions = range(_ALWAYS_TRUE + 1) if max_depth > 0 else [_ALWAYS_TRUE]
        best = _Insertion(-np.inf, 0, action)
        beam: list[tuple[int, ...]] = [()]  # conjunctions, as sorted indices of conditions
        for _ in range(max(max_depth, 1)):
            insertions = {}
            for parent in beam:
                required_bits = _encode_bits(parent)
                improvements = _sum_improvements(
                    action_losses, losses, active_rules, self._true_bits, required_bits, rule_count
                )
                # A rule inserted at an index overrides all rules from there on: a suffix sum.
                by_index = improvements[::-1].cumsum(axis=0)[::-1]
                for extension in extensions:
                    child = tuple(sorted({*parent, extension} - {_ALWAYS_TRUE}))
                    if extension in parent or not (child or action.keep_conditions):
                        continue
                    index = int(by_index[:, extension].argmax())
                    penalty = CONDITION_PENALTY * (len(child) + len(action.keep_conditions))
                    conditions = tuple(STATE_CONDITIONS[condition] for condition in child)
                    rule = action._replace(state_conditions=conditions)
                    insertions[child] = _Insertion(
                        by_index[index, extension] - penalty, index, rule
                    )
            # By improvement, and then by the later index.
            ranked = sorted(insertions, key=lambda child: insertions[child][:2], reverse=True)
            if insertions[ranked[0]].improvement > best.improvement:
                best = insertions[ranked[0]]
            beam = [child for child in ranked if child not in beam][:_BEAM_WIDTH]
        return best

    def insert_rule(self, rules: list[KeepRule]) -> list[KeepRule]:
        """Return `rules` with the best new rule that the beam search finds, at its best index."""
        losses, active_rules = self._apply_rules(rules)
        insertions = [
            self._find_best_insertion(action, losses, active_rules, len(rules))
            for action in ACTIONS
        ]
        _, index, rule = max(insertions, key=lambda insertion: insertion.improvement)
        return [*rules[:index], rule, *rules[index:]]

    def remove_rule(self, rules: list[KeepRule]) -> list[KeepRule]:
        """Return the best list that omits one of `rules`, other than the last."""
        shorter_lists = (rules[:index] + rules[index + 1 :] for index in range(len(rules) - 1))
        return min(shorter_lists, key=self.compute_objective)

    def replace_rules(self, rules: list[KeepRule]) -> list[KeepRule]:
        """Return `rules` after one pass that replaces each rule but the last, if that improves."""
        for rule in rules[:-1]:
            other_rules = [other for other in rules if other is not rule]
            rules = min(rules, self.insert_rule(other_rules), key=self.compute_objective)
        return rules
