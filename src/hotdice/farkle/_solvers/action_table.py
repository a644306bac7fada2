"""The legal actions of every throw class, in flat arrays in the order of the turn kernel's loops.

The table has several *pruning levels*. Level 0 has every action. Each higher level eliminates
actions that are dominated, given a condition on the state values that those actions lead to:

    level 1      Values never decrease with the points held, and hot dice have the maximum value.
                 Only the largest reward for each number of dice left remains, and hot dice are the
                 only action if they have the largest reward.
    level 1 + k  In addition, every state with k dice or fewer banks. Of the actions that lead to
                 those states, only the largest reward remains.

Most states of a long turn use the highest level, where nearly every class has a single action.

A *chain* is a list of actions in ascending order. If one class's actions are a prefix of another's,
the two classes share a chain, and one running maximum serves both. For example, a class with the
actions (a, b) and probability 0.1, and a class with (a, b, c) and probability 0.2, form the chain

    action   a     b     c
    weight   0     0.1   0.2

The sum of weight times running maximum is 0.1 * max(a, b) + 0.2 * max(a, b, c).
"""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hotdice.farkle import grid
from hotdice.farkle.grid import Classes, Floats, Ints
from hotdice.farkle.rules import Rules

type Action = tuple[int, int]  # the reward in steps, and the dice left; 0 dice is a bank
type ActionSet = tuple[Action, ...]  # the legal actions of a class, in ascending order
type ClassProbabilities = dict[ActionSet, float]  # the throw classes of one number of dice
type Chain = list[tuple[Action, float]]  # actions with their weights


class ActionTable(NamedTuple):
    """The chains of every pruning level. Row n - 1 is for n dice.

    `spans[level, row]` holds three action indices: the start of the chains of length 1, the start
    of the longer chains, and the end. Indices are unsigned, so numba emits no wraparound check.
    """

    farkle_probability: Floats  # [row]
    spans: NDArray[np.uint64]  # [level, row, 3]
    offset: NDArray[np.uint64]  # [action]: reward * (rules.dice + 1) + dice left
    weight: Floats  # [action]: the probability of the class whose last action this is
    suffix_weight: Floats  # [action]: the sum of the weights from here to the end of the chain
    is_chain_end: NDArray[np.bool_]  # [action]
    max_reward_into: Ints  # [row]: the maximum reward of an action that leads to this row
    max_reward: int
    must_roll_hot_dice: bool
    hot_dice_survival: float  # the probability of getting from hot dice to a legal bank


@cache
def build_action_table(rules: Rules) -> ActionTable:
    """Return the action table of `rules`."""
    full_classes, reduced_classes = grid.classes(rules, "every"), grid.classes(rules, "best")
    rows = range(rules.dice)
    sections = [_collect_classes(full_classes, row) for row in rows]  # one for each level and row
    for max_banked_dice in range(rules.dice):
        sections += [
            _prune_actions(rules, _collect_classes(reduced_classes, row), max_banked_dice)
            for row in rows
        ]

    offsets: list[int] = []
    spans, weights, suffix_weights, is_chain_end = [], [], [], []
    for section in sections:
        chains, start = sorted(_build_chains(section), key=len), len(offsets)
        for chain in chains:
            for index, ((reward, dice_left), weight) in enumerate(chain):
                offsets.append(reward * (rules.dice + 1) + dice_left)
                weights.append(weight)
                suffix_weights.append(sum(later_weight for _, later_weight in chain[index:]))
                is_chain_end.append(index == len(chain) - 1)
        singleton_count = sum(len(chain) == 1 for chain in chains)
        spans.append((start, start + singleton_count, len(offsets)))

    rewards, next_rows = reduced_classes.gain, reduced_classes.left
    must_roll = rules.must_roll_hot_dice
    return ActionTable(
        farkle_probability=reduced_classes.farkle,
        spans=np.array(spans, np.uint64).reshape(-1, rules.dice, 3),
        offset=np.array(offsets, np.uint64),
        weight=np.array(weights),
        suffix_weight=np.array(suffix_weights),
        is_chain_end=np.array(is_chain_end),
        max_reward_into=np.array([rewards[next_rows == row].max(initial=0) for row in rows]),
        max_reward=int(rewards.max()),
        must_roll_hot_dice=must_roll,
        hot_dice_survival=_compute_hot_dice_survival(reduced_classes) if must_roll else 1.0,
    )


def _collect_classes(classes: Classes, row: int) -> ClassProbabilities:
    """Return the probability of each throw class of `row`, keyed by its legal actions."""
    actions, first = list(zip(classes.gain.tolist(), (classes.left + 1).tolist())), classes.first
    return {
        tuple(sorted(actions[first[index] : first[index + 1]])): float(classes.chance[index])
        for index in np.flatnonzero(classes.row == row)
    }


def _prune_actions(
    rules: Rules, classes: ClassProbabilities, max_banked_dice: int
) -> ClassProbabilities:
    """Return `classes` at pruning level `1 + max_banked_dice`, with equal classes merged."""
    pruned: ClassProbabilities = defaultdict(float)
    max_bankable_dice = rules.dice - 1 if rules.must_roll_hot_dice else rules.dice
    for actions, probability in classes.items():
        bankable_actions = [action for action in actions if action[1] <= max_bankable_dice]
        max_reward, dice_left = max(bankable_actions, default=(0, 0))
        if dice_left == rules.dice:  # hot dice dominate every other action
            pruned[((max_reward, dice_left),)] += probability
            continue
        remaining = [action for action in actions if action[1] > max_banked_dice]
        if 0 < dice_left <= max_banked_dice:
            remaining.append((max_reward, 0))
        pruned[tuple(sorted(remaining))] += probability
    return pruned


def _build_chains(classes: ClassProbabilities) -> list[Chain]:
    """Return chains for `classes`. A class joins a chain that has its actions as a prefix."""
    chains: list[Chain] = []
    chain_by_prefix: dict[ActionSet, Chain] = {}
    for actions in sorted(classes, key=len, reverse=True):
        if actions not in chain_by_prefix:
            chains.append([(action, 0.0) for action in actions])
            for length in range(1, len(actions) + 1):
                chain_by_prefix[actions[:length]] = chains[-1]
        chain_by_prefix[actions][len(actions) - 1] = actions[-1], classes[actions]
    return chains


def _compute_hot_dice_survival(classes: Classes) -> float:
    """Return the probability that forced rolls of hot dice reach a legal bank before a farkle."""
    hot_row = len(classes.farkle) - 1
    has_only_hot_dice = np.minimum.reduceat(classes.left, classes.first[:-1]) == hot_row
    repeat_probability = classes.chance[has_only_hot_dice & (classes.row == hot_row)].sum()
    return float(1 - classes.farkle[hot_row] / (1 - repeat_probability))
