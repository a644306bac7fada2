"""The probability of reaching a target, against the brute-force solver."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import naive_yahtzee as naive
from support.yahtzee_cases import BONUS_RULES, EIGHT_BOX_RULES, JOKER_RULES, YATZY_RULES

from hotdice import InputError
from hotdice._cache.memoization import bypass_cache
from hotdice.yahtzee import outcomes, target
from hotdice.yahtzee._solvers import distributions, minimax
from hotdice.yahtzee.moves import FINISHED, Position, start, upper_totals
from hotdice.yahtzee.rules import PRESETS


@pytest.mark.slow
@pytest.mark.parametrize("rules", [JOKER_RULES, BONUS_RULES, YATZY_RULES])
def test_chances_match_brute_force(rules):
    max_score, threshold = target.maximum(rules), rules.upper_threshold
    probabilities = target.chances(rules, max_score + 3)
    assert probabilities[0] == 1 and probabilities[max_score] > 0
    assert not probabilities[max_score + 1 :].any()
    for need in (1, 9, threshold, threshold + 1, 17, max_score // 3, max_score - 1, max_score):
        expected = naive.compute_target_probability(rules, start(rules), need)
        assert probabilities[need] == pytest.approx(expected, rel=1e-12, abs=0)
        assert target.chance(rules, start(rules), need) == pytest.approx(expected, rel=1e-12, abs=0)


@pytest.mark.slow
@settings(derandomize=True, deadline=None, max_examples=12)
@given(st.data())
def test_chance_matches_brute_force_in_preset_endgames(data):
    rules = data.draw(st.sampled_from([*PRESETS.values()]))
    open_boxes = data.draw(st.frozensets(st.sampled_from(rules.boxes), min_size=1, max_size=2))
    filled_boxes = frozenset(rules.boxes) - open_boxes
    totals = [total for total in sorted(upper_totals(filled_boxes)) if 40 < total < 66]
    upper_total = data.draw(st.sampled_from(totals))
    yahtzee = data.draw(st.sampled_from([0, 50])) * ("yahtzee" in filled_boxes)
    position = Position(open_boxes, upper_total, yahtzee)
    need = data.draw(st.integers(1, target.maximum(rules, position) + 1))
    expected = naive.compute_target_probability(rules, position, need)
    assert target.chance(rules, position, need) == pytest.approx(expected, rel=1e-12, abs=0)


@pytest.mark.slow
def test_chances_dominate_survival_function_of_mean_policy():
    survival = outcomes.distribution(EIGHT_BOX_RULES, "larger-earlier")[::-1].cumsum()[::-1]
    probabilities = target.chances(EIGHT_BOX_RULES, len(survival) - 1)
    assert (probabilities >= survival * (1 - 1e-12)).all()
    assert (probabilities - survival).max() > 0.01
    assert (np.diff(probabilities) <= 0).all()


def test_chance_skips_solver_for_decided_target(monkeypatch):
    monkeypatch.delattr(target, "MinimaxSolver")
    rules = PRESETS["forced-joker"]
    assert target.chance(rules, start(rules), 1576) == 0
    assert target.chance(rules, start(rules), 10**30) == 0
    assert target.chance(rules, start(rules), -5) == 1
    assert target.chance(rules, FINISHED, 1) == 0
    monkeypatch.undo()
    assert target.chances(rules, 2, FINISHED).tolist() == [1, 0, 0]


def test_solvers_reject_oversized_stages(monkeypatch):
    monkeypatch.setattr(minimax, "MAX_STAGE_SIZE", 10)
    monkeypatch.setattr(distributions, "MAX_STAGE_SIZE", 10)
    with bypass_cache():
        with pytest.raises(InputError, match="too many scores"):
            target.chances(JOKER_RULES, 100)
        with pytest.raises(InputError, match="too many scores"):
            outcomes.distribution(JOKER_RULES, "larger-earlier")
        with pytest.raises(InputError, match="a target must be"):
            target.chances(JOKER_RULES, 10**12)
