"""The search for the shipped Farkle cards.

`head` is the card that `hotdice farkle card` fits. The two-player cards add rules to it by greedy
forward selection. The objective is the win probability after one turn of the card, with optimal
play thereafter, summed over the states of seeded self-play games. Notebook 19 then evaluates each
card exactly.
"""

from dataclasses import replace
from itertools import combinations

import numpy as np

from hotdice._common import files
from hotdice._common.goal import TIE_TOLERANCE
from hotdice.farkle import grid
from hotdice.farkle._cards import fitting
from hotdice.farkle._cards.card import (
    CardStrategy,
    Observation,
    ThresholdRule,
    compute_distinct_outcomes,
    compute_outcomes,
)
from hotdice.farkle._solvers import two_players
from hotdice.farkle.grid import Floats, Ints
from hotdice.farkle.rules import PRESETS, Rules
from hotdice.farkle.turn import Turn
from hotdice.player.cards.card import SHIPPED_DIRECTORY
from hotdice.player.cards.farkle import FITTED_TITLE, format_card_toml

SEED, GAME_COUNT, RULE_COUNT = 0, 3_000, 4

_POINT_LIMITS = (500, 1000, 1500, 2000, 2500, 3000, 4000)
_CONDITIONS = [("farkles", 2)] + [
    (key, limit) for key in ("need", "opponent_need", "behind", "ahead") for limit in _POINT_LIMITS
]
# The initial candidates are the optimal thresholds for these terminal values of a farkle.
_FARKLE_VALUES = (-2000, -1000, -500, -250, -100, 100, 200, 400, 700, 1000, 1500, 2500)
_ROUNDING_TOLERANCE = 2e-5  # the win probability that a rounder threshold may cost
_MIN_PROBABILITY = 1e-8  # a turn state with a lower reach probability is pruned

type Thresholds = tuple[int, ...]  # [dice left - 1]: the points to bank at


def add_endgame_rules(
    rules: Rules, card: CardStrategy, rule_count: int = RULE_COUNT, game_count: int = GAME_COUNT
) -> CardStrategy:
    """Return `card` with `rule_count` two-player rules. `rules` must not have a last turn."""
    card = replace(card, rules=())
    candidates = [
        fitting.estimate_bank_thresholds(Turn(rules, farkle=farkle_value), rules.step)
        for farkle_value in _FARKLE_VALUES
    ]
    for _ in range(2):  # the second iteration samples the states that the new rules lead to
        evaluator = _ThresholdEvaluator(rules, card, game_count)
        observations = evaluator.observations
        q_values = {
            thresholds: evaluator.compute_q_values(thresholds)
            for thresholds in [*card.threshold_rows, *candidates]
        }
        while len(card.rules) < rule_count:
            card = _insert_best_rule(observations, card, q_values)
        for rule in card.rules * 2:  # local search: two passes that try to replace each rule
            other_rules = tuple(other for other in card.rules if other != rule)
            if len(other_rules) < rule_count:
                card = _insert_best_rule(observations, replace(card, rules=other_rules), q_values)
        active_rules, _ = card.select_thresholds(observations)
        refined_rules = [
            rule._replace(bank=evaluator.refine_thresholds(rule.bank, active_rules == index))
            for index, rule in enumerate(card.rules)
        ]
        card = replace(card, rules=tuple(refined_rules))
    return card


def _insert_best_rule(
    observations: Observation, card: CardStrategy, q_values: dict[Thresholds, Floats]
) -> CardStrategy:
    """Return `card` with the one new rule, at any index, that improves the objective most.

    `q_values` maps each candidate row of thresholds to its weighted action values [state].
    """
    candidates = [ThresholdRule((), **{key: limit}) for key, limit in _CONDITIONS]
    for first, second in combinations(_CONDITIONS, 2):
        if first[0] != second[0]:
            candidates.append(ThresholdRule((), **dict([first, second])))
    # [candidate, state]
    is_applicable = np.array([rule.is_applicable(observations) for rule in candidates], float)
    active_rules = np.broadcast_to(card.select_thresholds(observations)[0], is_applicable.shape[1])
    current_values = np.choose(active_rules, [q_values[row] for row in card.threshold_rows[:-1]])
    advantages = (np.array([*q_values.values()]) - current_values).T  # [state, row of thresholds]

    # A new rule affects only the states that no earlier rule matches.
    improvements = np.array(  # [insertion index, candidate, row of thresholds]
        [
            is_applicable @ (advantages * (active_rules >= index)[:, None])
            for index in range(len(card.rules) + 1)
        ]
    )
    is_best = improvements >= improvements.max() - TIE_TOLERANCE  # a tie goes to the first
    index, candidate, row = np.unravel_index(is_best.argmax(), improvements.shape)
    new_rule = candidates[candidate]._replace(bank=[*q_values][row])
    return replace(card, rules=(*card.rules[:index], new_rule, *card.rules[index:]))


class _ThresholdEvaluator:
    """Evaluates any row of thresholds at the states that a card visits in self-play."""

    def __init__(self, rules: Rules, card: CardStrategy, game_count: int) -> None:
        self.rules, self.bonuses = rules, card.bonus
        states, visit_rates = _sample_states(rules, card, game_count)
        self.observations = _observe_states(rules, states)
        modes, scores, opponent_modes, opponent_scores = states
        win_probabilities = two_players.solve_win_probabilities(rules)
        payoff_table = two_players.PayoffTable(rules, win_probabilities).table
        self.winning_score = payoff_table.shape[-1] - 1  # an index of the score grid

        # By score: the indices of its states, and the terminal values [state, outcome] of their
        # turns, weighted by visit rate. Outcome 0 is a farkle, and outcome n banks n steps.
        self.payoffs: dict[int, tuple[Ints, Floats]] = {}
        for score in np.unique(scores).tolist():
            indices = np.flatnonzero(scores == score)
            opponents = opponent_modes[indices], opponent_scores[indices]
            after_farkle = grid.build_modes(rules).apply_farkle(modes[indices], score)
            payoffs = payoff_table[*opponents, 0, score:]
            payoffs[:, 0] = payoff_table[*opponents, *after_farkle]
            self.payoffs[score] = indices, payoffs * visit_rates[indices, None]

    def _compute_distribution(self, thresholds: Thresholds, score: int) -> Floats:
        """Return the probabilities [outcome] of a turn. The last sums all banks that win."""
        rules, steps_needed = self.rules, self.winning_score - score
        probabilities = compute_outcomes(
            rules,
            self.bonuses,
            thresholds,
            rules.minimum(),
            steps_needed * rules.step,
            min_probability=_MIN_PROBABILITY,
        )
        outcomes = np.minimum(np.arange(len(probabilities)), steps_needed)
        return np.bincount(outcomes, probabilities, steps_needed + 1).astype(float)

    def compute_q_values(self, thresholds: Thresholds) -> Floats:
        """Return [state]: the win probability of a turn with `thresholds`, times the visit rate."""
        q_values = np.zeros(len(self.observations.score))
        for score, (indices, payoffs) in self.payoffs.items():
            q_values[indices] = payoffs @ self._compute_distribution(thresholds, score)
        return q_values

    def refine_thresholds(self, thresholds: Thresholds, is_selected: Ints) -> Thresholds:
        """Return the best round thresholds near `thresholds`, for the states in `is_selected`."""
        summed_payoffs = {
            score: is_selected[indices] @ payoffs
            for score, (indices, payoffs) in self.payoffs.items()
            if is_selected[indices].any()
        }

        def compute_objective(candidate: Thresholds) -> float:
            terms = (
                payoffs @ self._compute_distribution(candidate, score)
                for score, payoffs in summed_payoffs.items()
            )
            return float(sum(terms))

        step, minimum = self.rules.step, self.rules.minimum()
        return fitting.run_coordinate_descent(
            thresholds, compute_objective, step, minimum, _ROUNDING_TOLERANCE
        )


def _sample_states(rules: Rules, card: CardStrategy, game_count: int) -> tuple[Ints, Floats]:
    """Simulate `card` against itself. Return the distinct states, and their visit rates.

    A state is a column (mode, score, opponent's mode, opponent's score) of grid indices. Its visit
    rate is the mean number of visits for each player and game.
    """
    modes, rng, visited = grid.build_modes(rules), np.random.default_rng(SEED), []
    zero_score = -grid.get_min_score(rules) // rules.step
    states = np.tile([[0], [zero_score], [0], [zero_score]], game_count)  # the unfinished games
    while states.size:
        visited.append(states)
        mode, score, opponent_mode, opponent_score = states
        distributions, rows = compute_distinct_outcomes(
            rules, card, _observe_states(rules, states), mode, exact=False
        )
        # Inverse transform sampling of the steps banked; 0 is a farkle.
        banked = (distributions.cumsum(axis=1)[rows] < rng.random((len(rows), 1))).sum(axis=1)
        farkled_mode, farkled_score = modes.apply_farkle(mode, score)
        mode = np.where(banked, 0, farkled_mode)
        score = np.where(banked, score + banked, farkled_score)
        is_unfinished = score < grid.count_race_scores(rules)
        states = np.array([opponent_mode, opponent_score, mode, score])[:, is_unfinished]
    distinct_states, visit_counts = np.unique(np.hstack(visited), axis=1, return_counts=True)
    return distinct_states, visit_counts / game_count / 2


def _observe_states(rules: Rules, states: Ints) -> Observation:
    score, opponent = grid.get_min_score(rules) + rules.step * states[[1, 3]]
    return Observation(rules.target, True, score=score, farkles=states[0], opponent=opponent)


def _write_card(name: str, preset: str, card: CardStrategy, title: str, goal: str) -> None:
    comment = f"# Found by `./run cards farkle`, for the preset {preset}.\n"
    path = SHIPPED_DIRECTORY / "farkle" / f"{name}.toml"
    files.write_atomically(path, comment + format_card_toml(card, title, PRESETS[preset], goal))
    print(f"Wrote {path}")


def search_cards() -> None:
    """Search for every Farkle card, and write each into the package."""
    _write_card("head", "facebook", fitting.fit_card(PRESETS["facebook"]), FITTED_TITLE, "turn")
    for name, preset in [("two-player", "facebook"), ("two-player-minimal", "minimal")]:
        card = add_endgame_rules(PRESETS[preset], fitting.fit_card(PRESETS[preset]))
        title = f"A Farkle card for two players, under the rules {preset}"
        _write_card(name, preset, card, title, "win")
