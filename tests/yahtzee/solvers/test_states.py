"""The enumeration and the aggregation of states."""

import pytest
from support.yahtzee_cases import make_position

from hotdice.yahtzee import solve
from hotdice.yahtzee._solvers.backward_induction import compute_state_values
from hotdice.yahtzee._solvers.states import Aggregation, build_state_space
from hotdice.yahtzee.rules import PRESETS

pytestmark = pytest.mark.slow


def test_state_space_contains_only_reachable_states():
    rules, position = PRESETS["free-joker"], make_position("sixes", "chance", upper=45, yahtzee=50)
    assert len(build_state_space(rules, position).upper_totals) == 4
    assert solve.state_count(rules) > 300_000


@pytest.mark.parametrize("preset", ["forced-joker", "yacht"])
def test_aggregation_of_equivalent_totals_preserves_values(preset):
    fine_space = build_state_space(PRESETS[preset], aggregation=Aggregation.BONUS_DECIDED)
    coarse_space = build_state_space(PRESETS[preset], aggregation=Aggregation.EQUIVALENT)
    is_reachable = fine_space.state_index >= 0
    assert len(coarse_space.upper_totals) < 0.9 * len(fine_space.upper_totals)
    assert ((coarse_space.state_index >= 0) == is_reachable).all()
    expected = compute_state_values(fine_space)[fine_space.state_index[is_reachable]]
    actual = compute_state_values(coarse_space)[coarse_space.state_index[is_reachable]]
    assert (actual == expected).all()
