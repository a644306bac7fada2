"""The search for Yahtzee cards, on small samples of the last five turns of a game."""

import pytest

from hotdice.player.cards.yahtzee import load_strategy
from hotdice.yahtzee.moves import Position
from pipeline.card_search import yahtzee, yahtzee_sample, yahtzee_tables

pytestmark = pytest.mark.slow  # a cold cache compiles the kernels

OPEN_BOXES = frozenset({"fours", "sixes", "full-house", "large-straight", "chance"})
GAME_COUNT = 300


@pytest.fixture
def output_directory(monkeypatch, tmp_path):
    """The directory of the written cards, for a search that is cut to a few seconds."""
    monkeypatch.setattr(yahtzee_sample, "ORIGIN", Position(OPEN_BOXES, 33, 0))
    monkeypatch.setattr(yahtzee_tables, "ITERATION_COUNT", 100)
    monkeypatch.setattr(yahtzee_tables, "BATCH_SIZE", 500)
    monkeypatch.setattr(yahtzee, "SHIPPED_DIRECTORY", tmp_path)
    (tmp_path / "yahtzee").mkdir()
    return tmp_path / "yahtzee"


def compute_relative_score(path):
    """Return the expected score of the card at `path`, divided by the optimum."""
    evaluated = yahtzee_sample.evaluate_card(path.read_text())
    return evaluated.expected_score / yahtzee_sample.evaluate_optimal_policy().expected_score


def test_search_table_card_is_near_optimal_and_deterministic(output_directory):
    for name in ("first", "second"):
        yahtzee.search_table_card(name, "tables", 0.02, iteration_count=2, game_count=GAME_COUNT)
    path = output_directory / "first.toml"
    assert path.read_text() == (output_directory / "second.toml").read_text()
    assert load_strategy(path).keep_tables
    assert 0.95 < compute_relative_score(path) < 1


def test_search_rule_cards_scores_higher_with_more_rules(output_directory):
    yahtzee.search_rule_cards(GAME_COUNT)
    paths = [output_directory / f"{numeral}-rules.toml" for numeral in ("four", "eight", "sixteen")]
    assert [load_strategy(path).length.rules for path in paths] == [4, 8, 16]
    scores = [*map(compute_relative_score, paths)]
    assert scores[0] < scores[1] < scores[2]
    assert 0.95 < scores[2] < 1
