"""The methods that return tables: their values by independent routes, and export to pandas."""

import pickle
from math import comb

import numpy as np
import pandas
import pytest
from pytest import approx

from hotdice import Farkle, InputError, Yahtzee
from hotdice.farkle._solvers.batch import TurnBatch
from hotdice.farkle.goals import GOALS
from hotdice.farkle.turn import reach
from hotdice.yahtzee import moves

SMALL_RULES = {"boxes": ["fours", "sixes", "full-house", "yahtzee"], "upper_threshold": 30}


@pytest.mark.parametrize("preset", ["facebook", "zilch", "classic"])
def test_farkle_distribution_matches_compiled_solver(preset):
    game = Farkle(preset)
    distribution, min_steps = game.distribution(), game.rules.minimum(on_board=False) // 50
    terminal_values = np.arange(2.0 * reach(game.rules))
    expected = TurnBatch(game.rules, terminal_values, 0, 0, min_steps, 0.0).compute_outcomes()
    assert distribution.chances[:300] == approx(expected[:300], abs=1e-13)
    assert distribution.chances.sum() == approx(1, abs=1e-10)
    assert distribution.mean == approx(game.solve().value, abs=1e-10)
    assert distribution.at_least(0) == approx(1)
    assert distribution.at_least(1) == approx(1 - distribution.chances[0])


def test_farkle_distribution_for_target_matches_state_value():
    game, query = Farkle("facebook"), {"goal": "target", "turns": 1, "target": 1000}
    assert game.distribution(**query).at_least(1000) == approx(game.solve(**query).value)


def test_yahtzee_distribution_matches_moments():
    game = Yahtzee(**SMALL_RULES)
    distribution, moments, covariance = game.distribution(), game.expectations(), game.covariance()
    assert [distribution.mean, moments.mean["total"]] == approx([game.solve().value] * 2)
    variances = [moments.std["total"] ** 2, covariance.matrix[:-1, :-1].sum()]
    assert variances == approx([distribution.std**2] * 2)
    expected_diagonal = [moments.variance[label] for label in covariance.labels]
    assert covariance.matrix.diagonal() == approx(expected_diagonal)
    assert covariance.correlation.diagonal() == approx(1)


def test_yahtzee_tables_from_position_count_only_future_points():
    game, position = Yahtzee(**SMALL_RULES), {"open": "fours", "upper": 18, "yahtzee": 0}
    moments, distribution = game.expectations(**position), game.distribution(**position)
    p = 1 - (5 / 6) ** 3  # the probability that one die shows 4 within three rolls
    bonus_probability = sum(comb(5, n) * p**n * (1 - p) ** (5 - n) for n in (3, 4, 5))
    assert 1 - moments.zero["upper-bonus"] == approx(bonus_probability)
    assert (moments.mean["fours"], moments.mean["sixes"]) == approx((20 * p, 0))
    assert distribution.mean == approx(game.solve(**position).value)
    assert game.covariance(**position)["total"]["total"] == approx(distribution.std**2)
    assert "still to come" in moments.title and "upper: 18" in moments.title


def test_yahtzee_table_lists_exactly_the_reachable_positions():
    game = Yahtzee(**SMALL_RULES)
    rolls = [(1, 1, 2, 2, 2)] + [
        (face,) * count + (1, 2, 3, 5)[: 5 - count] for face in (4, 6) for count in range(1, 6)
    ]
    reachable, frontier = set(), {moves.start(game.rules)}
    while frontier:  # breadth-first search
        reachable |= frontier
        successors = {
            moves.play(game.rules, position, entry)[1]
            for position in frontier
            for dice in rolls
            for entry in moves.entries(game.rules, position, dice)
        }
        frontier = {position for position in successors - reachable if position.open}
    rows = pandas.DataFrame(game.table()).to_dict("records")
    actual = [
        moves.Position(frozenset(row["open"].split(",")), row["upper"], row["yahtzee"])
        for row in rows
    ]
    assert len(actual) == len(reachable) and set(actual) == reachable
    for row in rows:
        assert row.pop("value") == game.solve(**row).value


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["forced-joker", "yatzy"])
def test_yahtzee_table_of_full_game_matches_solve(preset):
    game = Yahtzee(preset)
    frame = pandas.DataFrame(game.table())
    assert len(frame) > 500_000 and np.isfinite(frame.value).all()
    assert frame.value[0] == game.solve().value
    for row in frame.sample(50, random_state=0).to_dict("records"):
        assert row.pop("value") == game.solve(**row).value


@pytest.mark.slow
@pytest.mark.parametrize("goal", [goal for goal in GOALS if goal != "turn"])
@pytest.mark.parametrize("changes", [{}, {"opening_minimum": 450}, {"penalty": 0, "dice": 5}])
def test_farkle_table_matches_solve(goal, changes):
    game = Farkle("facebook", floor=-100, **changes)
    limits = {"turns": 4, "target": 820}
    horizon = {keyword: limits[keyword] for keyword in limits if keyword in GOALS[goal].reads}
    frame = pandas.DataFrame(game.table(goal, **horizon)).drop(columns="lasting", errors="ignore")
    for row in frame.sample(min(len(frame), 25), random_state=0).to_dict("records"):
        assert row.pop("value") == approx(game.solve(goal, **row).value, abs=1e-8)


def test_farkle_turn_table_matches_advice():
    game = Farkle("facebook")
    values = pandas.DataFrame(game.table()).set_index(["dice", "held"]).value
    assert values[6, 0] == game.solve().value
    assert [values[5, 100], values[1, 450]] == [game.advise("152344").value, 450]


@pytest.mark.parametrize(
    "build_table",
    [
        lambda: Farkle("facebook").distribution(),
        lambda: Farkle("facebook").table(),
        lambda: Yahtzee(**SMALL_RULES).distribution(),
        lambda: Yahtzee(**SMALL_RULES).expectations(),
        lambda: Yahtzee(**SMALL_RULES).covariance(),
        lambda: Yahtzee(**SMALL_RULES).table(),
    ],
)
def test_table_renders_pickles_and_round_trips_through_csv(build_table, tmp_path):
    table = build_table()
    table.save(tmp_path / "a.csv")
    saved = pandas.read_csv(tmp_path / "a.csv", index_col="row" if table.labels else None)
    frame = pandas.DataFrame(table)
    pandas.testing.assert_frame_equal(saved, frame, check_names=False, rtol=1e-12)
    assert list(frame.index) == list(table.labels or range(len(frame)))
    assert "rules:" in repr(table) and len(repr(table).splitlines()) < 30
    assert f">{list(table)[-1]}</th>" in table._repr_html_()
    assert repr(pickle.loads(pickle.dumps(table))) == repr(table)
    with pytest.raises(InputError, match="cannot write"):
        table.save(tmp_path / "a.csv" / "b.csv")
