"""The scores of the optimal policy, against methods that do not use its compiled Markov chain."""

from collections import Counter
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from support import naive_yahtzee as naive
from support.yahtzee_cases import EIGHT_BOX_RULES, compute_entry_probabilities, make_position

from hotdice.yahtzee import extremes, outcomes, solve, strategies, target
from hotdice.yahtzee._solvers.states import encode_position
from hotdice.yahtzee.moves import Entry, Keep, entries, play, start
from hotdice.yahtzee.rules import JOKER_BOXES, PRESETS, UPPER, Rules, points

RULES = Rules(boxes=("fours", "full-house", "yahtzee"), upper_threshold=12)


def build_scorecard(rows, game):
    """Return the points in each of `rows`, from the (entry, reward) pairs of a finished `game`."""
    scorecard = Counter()
    for entry, reward in game:
        is_joker = entry.five_alike and entry.box in JOKER_BOXES and entry.points > 0
        scorecard[entry.box] += entry.points
        scorecard["extra-bonus"] += entry.extra_bonus
        scorecard["upper-bonus"] += reward - entry.points - entry.extra_bonus
        scorecard["total"] += reward
        scorecard["yahtzees-rolled"] += entry.five_alike
        scorecard["jokers-applied"] += is_joker
    return [scorecard[row] for row in rows]


@cache
def enumerate_games(position, ties):
    """Map each sequence of (entry, reward) that the optimal policy can play to its probability."""
    if not position.open:
        return {(): 1.0}
    games, turn = {}, solve.turn(RULES, position)
    for entry, probability in compute_entry_probabilities(turn, ties).items():
        reward, next_position = play(RULES, position, entry)
        for suffix, suffix_probability in enumerate_games(next_position, ties).items():
            games[((entry, reward), *suffix)] = probability * suffix_probability
    return games


@pytest.mark.slow
@pytest.mark.parametrize("ties", strategies.TIE_RULES)
@pytest.mark.parametrize(
    "position",
    [start(RULES), make_position("fours", "full-house", yahtzee=50), make_position(upper=8)],
)
def test_outcomes_match_enumerated_games(ties, position):
    result, games = outcomes.outcomes(RULES, ties, position), enumerate_games(position, ties)
    scorecards = np.array([build_scorecard(result.rows, game) for game in games])
    probabilities, totals = np.array([*games.values()]), scorecards[:, result.rows.index("total")]
    assert result.mean == pytest.approx(probabilities @ scorecards, 1e-12)
    assert result.zero == pytest.approx(probabilities @ (scorecards == 0), 1e-12)
    expected_covariance = np.cov(scorecards.T, aweights=probabilities, ddof=0)
    assert result.covariance == pytest.approx(expected_covariance, abs=1e-10)

    distribution = np.bincount(totals, probabilities)
    actual = outcomes.distribution(RULES, ties, position=position)
    assert actual == pytest.approx(distribution, rel=1e-12, abs=0)
    for row in ("fours", "upper-bonus", "extra-bonus"):
        is_zero = scorecards[:, result.rows.index(row)] == 0
        expected = np.bincount(totals, probabilities * is_zero)
        actual = outcomes.distribution(RULES, ties, row, position)
        assert actual == pytest.approx(expected, rel=1e-12, abs=0)
    minimum, maximum = (totals.min(), distribution[totals.min()]), (totals.max(), distribution[-1])
    assert extremes.lowest(RULES, ties, position) == pytest.approx(minimum)
    assert extremes.highest(RULES, ties, position) == pytest.approx(maximum)


@pytest.mark.slow
@pytest.mark.parametrize("ties", strategies.TIE_RULES)
def test_earliest_turns_match_enumerated_games(ties):
    events = {
        (entry.box, entry.points == 0, turn)
        for game in enumerate_games(start(RULES), ties)
        for turn, (entry, _) in enumerate(game, 1)
    }
    for box, earliest_turns in extremes.earliest_turns(RULES, ties).items():
        for is_zero, actual in enumerate(earliest_turns):
            turns = (turn for *event, turn in events if event == [box, is_zero])
            assert actual == min(turns, default=None)


@pytest.mark.parametrize("ties", strategies.TIE_RULES)
def test_distribution_matches_propagated_moments(ties):
    rules = EIGHT_BOX_RULES
    result, probabilities = outcomes.outcomes(rules, ties), outcomes.distribution(rules, ties)
    total_row, scores = result.rows.index("total"), np.arange(len(probabilities))
    mean = probabilities @ scores
    assert probabilities.sum() == pytest.approx(1, 1e-13)
    assert [result.mean[total_row], solve.value(rules)] == pytest.approx([mean, mean], 1e-13)
    assert result.variance[total_row] == pytest.approx(probabilities @ (scores - mean) ** 2, 1e-11)
    assert result.entry_chance.sum(axis=1) == pytest.approx(1, 1e-13)


@pytest.mark.slow
def test_distribution_matches_propagated_moments_in_full_game():
    rules, ties = PRESETS["free-joker"], "larger-earlier"
    result, probabilities = outcomes.outcomes(rules, ties), outcomes.distribution(rules, ties)
    deviations = np.arange(len(probabilities)) - solve.value(rules)
    variance = result.variance[result.rows.index("total")]
    assert probabilities @ deviations == pytest.approx(0, abs=1e-10)
    assert probabilities @ deviations**2 == pytest.approx(variance, abs=1e-8)
    assert extremes.lowest(rules, ties).score == 12
    assert extremes.highest(rules, ties).score == target.maximum(rules) == 1575


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ties", "expected"), [("larger-earlier", 3553.52), ("smaller-later", 3553.56)]
)
def test_variance_depends_on_tie_rule(ties, expected):
    result = outcomes.outcomes(PRESETS["free-joker"], ties)
    assert result.variance[result.rows.index("total")] == pytest.approx(expected, abs=0.005)


def test_decisions_end_turn_at_entry():
    def keep_sixes(dice, rerolls):
        if rerolls and dice.count(6) < 5:
            return Keep("6" * dice.count(6))
        return Entry("sixes", 6 * dice.count(6))

    decisions = [*strategies.decisions(keep_sixes)]
    scores = [(move.points, probability) for _, _, move, probability in decisions if move.box]
    assert sum(probability for _, probability in scores) == 1
    assert sum(score * probability for score, probability in scores) == Fraction(455, 36)


def simulate_games(rules, game_count, seed):
    """Return the (entry, reward) pairs of games that are greedy for the value table, in NumPy."""
    rng, value_table = np.random.default_rng(seed), solve.get_value_table(rules)
    rolls, roll_probabilities = naive.ROLLS, naive.ROLL_PROBABILITIES
    keeps_by_roll = [np.flatnonzero(is_legal) for is_legal in naive.IS_LEGAL_KEEP]
    box_points = np.array([[points(rules, box, roll) for box in rules.boxes] for roll in rolls])
    upper_increments = box_points * np.isin(rules.boxes, UPPER)
    box_bits = 1 << np.arange(len(rules.boxes))

    def compute_q_value(position, entry):
        reward, next_position = play(rules, position, entry)
        return reward + value_table[encode_position(rules, next_position)]

    def evaluate_final_rolls(position):
        mask, upper_total = encode_position(rules, position)
        next_totals = np.minimum(upper_total + upper_increments, rules.upper_threshold)
        wins_bonus = (next_totals == rules.upper_threshold) & (upper_total < next_totals)
        rewards = box_points + rules.upper_bonus * wins_bonus
        q_values = rewards + value_table[mask & ~box_bits, next_totals]  # [roll, box]
        roll_values = q_values[:, mask & box_bits > 0].max(axis=1)
        for dice in [(face,) * 5 for face in range(1, 7)]:  # the joker rule applies to these
            roll_values[rolls.index(dice)] = max(
                compute_q_value(position, entry) for entry in entries(rules, position, dice)
            )
        return roll_values

    def select_first_greedy(moves, values):
        return next(move for move, value in zip(moves, values) if value >= max(values) - 1e-10)

    positions, games = [start(rules)] * game_count, [[] for _ in range(game_count)]
    for _ in rules.boxes:
        # Each array is [hand, game].
        second_keep_values = (
            roll_probabilities @ np.array([*map(evaluate_final_rolls, positions)]).T
        )
        second_roll_values = [second_keep_values[keeps].max(axis=0) for keeps in keeps_by_roll]
        first_keep_values = roll_probabilities @ np.array(second_roll_values)
        for game, position in enumerate(positions):
            roll = rng.choice(len(rolls), p=roll_probabilities[-1])
            for keep_values in (first_keep_values, second_keep_values):
                keeps = keeps_by_roll[roll]
                keep = select_first_greedy(keeps, keep_values[keeps, game].tolist())
                roll = rng.choice(len(rolls), p=roll_probabilities[keep])
            legal_entries = entries(rules, position, rolls[roll])
            q_values = [compute_q_value(position, entry) for entry in legal_entries]
            entry = select_first_greedy(legal_entries, q_values)
            reward, positions[game] = play(rules, position, entry)
            games[game].append((entry, reward))
    return games


@pytest.mark.slow
def test_outcomes_match_simulated_full_games():
    result, game_count = outcomes.outcomes(Rules(), "larger-earlier"), 1000
    games = simulate_games(Rules(), game_count, seed=1)
    scorecards = np.array([build_scorecard(result.rows, game) for game in games])
    mean_errors = np.sqrt(result.variance / game_count)
    assert (abs(scorecards.mean(axis=0) - result.mean) < 4 * mean_errors).all()
    zero_errors = np.sqrt(result.zero * (1 - result.zero) / game_count)
    assert (abs((scorecards == 0).mean(axis=0) - result.zero) <= 4 * zero_errors).all()
