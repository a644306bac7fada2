"""Policies as arrays of turn outcomes, and the propagation of a score distribution under them.

The *outcomes* of a turn are a distribution over t: entry t is the probability of banking t steps,
and entry 0 is the probability of a farkle. A *batch policy* returns the outcomes of many turns.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from hotdice._common.errors import InputError
from hotdice.farkle import grid
from hotdice.farkle._solvers.batch import TurnBatch
from hotdice.farkle.grid import NEGLIGIBLE, Floats, Ints
from hotdice.farkle.moves import Position
from hotdice.farkle.rules import Rules
from hotdice.farkle.turn import FARKLE_STATE, GreedyPolicy, Turn, TurnState, reach, run_forward_pass

# Maps a position's `turns` and `target`, and an array of scores in points, to the outcomes at
# [mode, score, t]. The score axis has length 1 if the policy ignores the score.
type BatchPolicy = Callable[[Position, Ints], Floats]

_BLOCK_SIZE = 256  # scores in one matrix product


def require_turns(position: Position) -> int:
    """Return `position.turns`, or raise `InputError` if it is None."""
    if position.turns is None:
        raise InputError("this strategy or game needs the number of turns left")
    return position.turns


def require_target(position: Position) -> int:
    """Return `position.target`, or raise `InputError` if it is None."""
    if position.target is None:
        raise InputError("this strategy needs a target")
    return position.target


def make_mode_policy(outcomes: Floats) -> BatchPolicy:
    """Return the policy that depends only on the mode, with `outcomes` at [mode, t]."""
    return lambda position, scores: outcomes[:, None]


def make_race_policy(rules: Rules, compute_outcomes: Callable[[Rules], Floats]) -> BatchPolicy:
    """Return a policy for the race to each position's target.

    `compute_outcomes` maps the rules, with that target, to the outcomes at [mode, score, t].
    """

    @lru_cache(1)
    def get_table(target: int) -> Floats:
        return compute_outcomes(replace(rules, target=target))

    def get_outcomes(position: Position, scores: Ints) -> Floats:
        if position.turns is not None:
            raise InputError("this strategy is for a race, which has no fixed number of turns")
        score_indices = (scores - grid.get_min_score(rules)) // rules.step
        return get_table(position.target or rules.target).take(score_indices, axis=1, mode="clip")

    return get_outcomes


def stack_outcomes(rows: list[Floats]) -> Floats:
    """Return `rows` as one array at [row, t], padded with zeros."""
    table = np.zeros((len(rows), max(map(len, rows))))
    for padded_row, row in zip(table, rows):
        padded_row[: len(row)] = row
    return table


def solve_with_minimums(rules: Rules, minimums: Ints, stop_at_minimum: bool) -> Floats:
    """Return the outcomes at [*minimums.shape, t] of turns with these minimum banks, in steps.

    They maximize the probability of a bank if `stop_at_minimum`, and otherwise the expected points.
    """
    # Twice the truncation depth covers a keep that is made just before that depth.
    payoffs = np.ones(1) if stop_at_minimum else np.arange(2.0 * reach(rules))
    unique_minimums, inverse = np.unique(minimums, return_inverse=True)
    batch = TurnBatch(rules, payoffs, row=0, start=0, minimum=unique_minimums, farkle_value=0.0)
    return batch.compute_outcomes()[inverse.reshape(minimums.shape)]


def compute_finishing_outcomes(turn: Turn) -> Floats:
    """Return the outcomes at [score, t] of a race in which the target is banked whenever possible.

    All other decisions are those of `turn`, which ignores the score.
    """
    rules = turn.rules
    classes = grid.classes(rules, "every" if rules.exact_finish else "best")
    policy, needs = GreedyPolicy(turn, classes), np.arange(grid.count_race_scores(rules), -1, -1)
    outcomes = np.zeros((len(needs), policy.max_t + classes.gain.max()))

    def expand_state(t: int, dice: int, probabilities: Floats) -> list[tuple[TurnState, Floats]]:
        """Distribute `probabilities[score]`. Finishing banks go directly into `outcomes`."""
        if t >= policy.max_t or not probabilities.any():
            return []
        if policy.should_bank(t, dice):
            return [((t, 0), probabilities)]
        by_class = np.outer(policy.class_probabilities[dice], probabilities)  # [class, score]
        finishing_banks = _find_finishing_banks(turn, *policy.list_next_states(t, dice), needs)
        finishes = np.nonzero(finishing_banks)  # class indices, and score indices
        np.add.at(outcomes, (finishes[1], finishing_banks[finishes]), by_class[finishes])
        by_class[finishes] = 0
        farkle_probabilities = probabilities * classes.farkle[dice - 1]
        transitions = zip(policy.choose_next_states(t, dice), by_class)
        return [(FARKLE_STATE, farkle_probabilities), *transitions]

    other_outcomes = run_forward_pass((0, rules.dice), np.ones(len(needs)), expand_state)
    for t, probabilities in other_outcomes.items():
        outcomes[:, t] += probabilities
    return outcomes


def _find_finishing_banks(turn: Turn, held: Ints, dice: Ints, needs: Ints) -> Ints:
    """Return, at [class, need], the steps of a legal bank that ends the race; or 0 if none does.

    `held` and `dice` are the turn state after each action, at [action, class].
    """
    rules = turn.rules
    if rules.must_roll_hot_dice:
        held = np.where(dice < rules.dice, held, 0)
    if rules.exact_finish:  # exempt from the minimum
        return np.where((held[..., None] == needs).any(axis=0), needs, 0)
    max_held = held.max(axis=0)[:, None]
    return np.where((max_held >= needs) & (max_held * rules.step >= turn.minimum), max_held, 0)


def apply_exact_finish(outcomes: Floats, needs: Ints) -> Floats:
    """Return `outcomes[mode, score, t]`, with each bank above `needs[score]` as a farkle."""
    is_bust = np.arange(outcomes.shape[-1]) > np.maximum(needs, 0)[:, None]
    result = np.where(is_bust, 0, outcomes)
    result[..., 0] += np.where(is_bust, outcomes, 0).sum(axis=-1)
    return result


def propagate_scores(rules: Rules, outcomes: Floats, probabilities: Floats) -> Floats:
    """Return the distribution `probabilities[start, mode, score]` after one more turn.

    The score axis of the result starts one penalty lower.
    """
    modes, score_count = grid.build_modes(rules), probabilities.shape[-1]
    max_penalty = modes.penalty.max()
    result = np.zeros((*probabilities.shape[:-1], max_penalty + score_count + outcomes.shape[-1]))
    for mode, mode_outcomes in enumerate(outcomes):
        _accumulate_banks(result[:, 0, max_penalty:], probabilities[:, mode], mode_outcomes)
        offset = max_penalty - modes.penalty[mode]
        farkle_terms = probabilities[:, mode] * mode_outcomes[:, 0]
        result[:, modes.after_farkle[mode], offset : offset + score_count] += farkle_terms
    return result


def _accumulate_banks(result: Floats, probabilities: Floats, outcomes: Floats) -> None:
    """Add probabilities[start, score] * outcomes[score, t] to result[start, score + t], t > 0."""
    score_count, ignores_score = probabilities.shape[1], len(outcomes) == 1
    for offset in range(0, score_count, _BLOCK_SIZE):
        row_count = min(_BLOCK_SIZE, score_count - offset)
        block = slice(offset, offset + row_count)
        if offset == 0 or not ignores_score:
            matrix = _build_transition_matrix(outcomes[block], row_count)
        width = row_count + outcomes.shape[1]
        result[:, offset : offset + width] += probabilities[:, block] @ matrix[:row_count, :width]


def _build_transition_matrix(outcomes: Floats, score_count: int) -> Floats:
    """Return the banded matrix of the probabilities of a bank, at [score, next score].

    Reshaping to rows that are one entry shorter shifts row i right by i columns:

        0 a b 0 0 0        0 a b 0 0
        0 c d 0 0 0   ->   0 0 c d 0
    """
    width = score_count + outcomes.shape[1]
    padded = np.zeros((score_count, width + 1))
    padded[:, 1 : outcomes.shape[1]] = outcomes[:, 1:]
    return padded.ravel()[: score_count * width].reshape(score_count, width)


def trim_tails(probabilities: Floats) -> tuple[Floats, int]:
    """Drop the negligible tails from the score axis of `probabilities[start, mode, score]`.

    Return the trimmed array, and the number of scores dropped from the lower tail.
    """
    max_by_score = probabilities.sum(axis=1).max(axis=0)
    lower_count = int((max_by_score.cumsum() < NEGLIGIBLE).sum())
    upper_count = int((max_by_score[::-1].cumsum() < NEGLIGIBLE).sum())
    return probabilities[..., lower_count : len(max_by_score) - upper_count], lower_count
