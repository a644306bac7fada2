"""An omitted keyword that changes the answer is never guessed: it is enumerated, or requested."""

import random
from itertools import product

import pytest
from pytest import approx

from hotdice import Farkle, InputError, Yahtzee
from hotdice.yahtzee.moves import upper_totals
from hotdice.yahtzee.rules import UPPER

SMALL_RULES = {"boxes": ["aces", "fours", "sixes", "full-house", "yahtzee"], "upper_threshold": 24}


def get_case_moves(advice, assignment):
    """Return the moves of the one case of `advice` that contains `assignment`."""
    if not advice.cases:
        return advice.moves
    (case,) = (
        case
        for case in advice.cases
        if all(assignment[keyword] in values for keyword, values in case.when.items())
    )
    return case.moves


def assert_consistent(complete_advice, partial_advice, assignment):
    """Check the advice without the keywords in `assignment` against the advice with them."""
    expected = {move.words: move for move in complete_advice.moves}
    moves = get_case_moves(partial_advice, assignment)
    recommended = {move.words for move in moves if move.rank == 1}
    assert recommended <= {move.words for move in complete_advice.best}
    legal_moves = [move for move in moves if (move.legal_if or {}).items() <= assignment.items()]
    assert {move.words for move in legal_moves} == set(expected)
    for move in legal_moves:
        minimum, maximum = move.value_range or (move.value, move.value)
        assert minimum - 1e-9 <= expected[move.words].value <= maximum + 1e-9
        assert expected[move.words].loss <= move.loss + 1e-9
    assert partial_advice.value is None or partial_advice.value == approx(complete_advice.value)


@pytest.mark.parametrize("goal", ["average", "turn"])
@pytest.mark.parametrize("preset", ["forced-joker", "kniffel", "plain"])
def test_yahtzee_cases_hold_for_all_assignments(preset, goal):
    game, rng = Yahtzee(preset, **SMALL_RULES), random.Random(f"{preset} {goal}")
    scorecards = [["fours", "full-house"], ["aces", "sixes"], ["sixes", "full-house"]]
    multi_case_count = 0
    for dice, rerolls in [("44455", 0), ("66666", 0), ("14446", 0), ("11466", 0), ("44666", 1)]:
        open_boxes = rng.choice(scorecards)
        partial_advice = game.advise(dice, rerolls, goal, open=open_boxes)
        filled_upper = frozenset(SMALL_RULES["boxes"]).intersection(UPPER).difference(open_boxes)
        for upper, yahtzee in product(upper_totals(filled_upper), (0, 50)):
            assignment = {"upper": upper, "yahtzee": yahtzee}
            complete_advice = game.advise(dice, rerolls, goal, open=open_boxes, **assignment)
            assert_consistent(complete_advice, partial_advice, assignment)
        multi_case_count += bool(partial_advice.cases)
    assert multi_case_count


@pytest.mark.parametrize(("dice", "held"), [("114", 150), ("111234", 0), ("15", 350), ("234", 300)])
def test_farkle_cases_hold_on_and_off_the_board(dice, held):
    partial_advice = Farkle().advise(dice, held)
    for assignment in ({"on_board": False}, {"on_board": True}):
        assert_consistent(Farkle().advise(dice, held, **assignment), partial_advice, assignment)


def test_farkle_penalty_makes_on_board_unknown_for_both_players():
    game = Farkle("classic", penalty=500, floor=-500, target=600)
    partial_advice = game.advise("114", 150, score=0, opponent=0)
    assert partial_advice.depends_on == ("on_board", "opponent_on_board")
    for on_board, opponent_on_board in product((False, True), repeat=2):
        assignment = {"on_board": on_board, "opponent_on_board": opponent_on_board}
        complete_advice = game.advise("114", 150, score=0, opponent=0, **assignment)
        assert_consistent(complete_advice, partial_advice, assignment)
    with pytest.raises(InputError, match="--opponent-on-board or --opponent-off-board"):
        game.solve(score=500, opponent=0)


def test_yahtzee_cases_partition_upper_totals(hotdice):
    command = "yahtzee advise 44455 --rerolls 0 --open fours,fh --yahtzee 0"
    advice = hotdice.run_json(command)
    assert (advice["moves"], advice["depends_on"], "value" in advice) == ([], ["upper"], False)
    box_by_upper = {
        upper: case["moves"][0]["box"]
        for case in advice["cases"]
        for upper in case["when"]["upper"]
    }
    assert (box_by_upper[0], box_by_upper[52]) == ("full-house", "fours")
    text = " ".join(hotdice.run_text(command).split())
    assert all(case["words"] in text for case in advice["cases"]) and "add --upper" in text
    second_move = hotdice.run_json(f"{command} --upper 52")["moves"][1]
    assert second_move["loss"] == approx(10.31, abs=0.005)


def test_advice_has_no_cases_if_one_move_is_always_best(hotdice):
    advice = hotdice.run_json("yahtzee advise 12345 --open aces,LS")
    assert advice["words"] == "Score 40 in Large Straight." and "cases" not in advice
    assert "value" not in advice["moves"][0] and advice["depends_on"] == ["upper", "yahtzee"]
    last_turn_advice = hotdice.run_json("yahtzee advise 12346 --rerolls 0 --open chance")
    assert last_turn_advice["value"] == 16 and "depends_on" not in last_turn_advice


def test_farkle_default_rules_score_three_ones_as_300(hotdice):
    advice = hotdice.run_json("farkle advise 111234")
    assert advice["rules"] == "classic" and max(move["points"] for move in advice["moves"]) == 300
    assert "keep 111, bank 300, if you are on the" in hotdice.run_text("farkle advise 111234")


def test_farkle_solution_has_both_values_if_on_board_is_unknown(hotdice):
    both, on_board, off_board = (
        hotdice.run_json(f"farkle solve {option}") for option in ("", "--on-board", "--off-board")
    )
    assert both["value"] == off_board["value"] < on_board["value"] == both["on_board_value"]
    assert "on_board_value" not in on_board | off_board
    assert hotdice.run_json("farkle solve --goal average")["position"] == {"on_board": True}


@pytest.mark.parametrize(
    ("command", "expected_options"),
    [
        ("farkle advise 114", "--held"),
        ("farkle solve --opponent 5000", "--score"),
        ("farkle solve --opponents 5000,0", "--score"),
        ("farkle solve --goal win --score 5000", "--opponent"),
        ("farkle solve --goal race --on-board", "--score"),
        ("farkle solve --score 5000 --turns 3", "--target"),
        ("farkle solve --goal target", "--turns and --target"),
        ("yahtzee solve --filled sixes", "--upper"),
        ("yahtzee solve --open chance", "--yahtzee"),
        ("yahtzee solve --open sixes", "--upper and --yahtzee"),
        ("yahtzee solve --open yahtzee --target 250", "--score"),
        ("yahtzee advise 11346 --open sixes,yahtzee --score 200 --target 250", "--upper"),
        ("yahtzee solve --open yahtzee --score 200 --opponent 210", "--opponent-open"),
        (
            "yahtzee solve --open yahtzee --score 200 --opponent 210 --opponent-open sixes",
            "--opponent-upper and --opponent-yahtzee",
        ),
    ],
)
def test_query_requests_missing_keywords(hotdice, command, expected_options):
    assert hotdice.run_failing(command).endswith(f"; add {expected_options}\n")


@pytest.mark.parametrize("method", ["distribution", "expectations", "covariance"])
def test_table_methods_request_missing_keywords(method):
    with pytest.raises(InputError, match="add --upper"):
        getattr(Yahtzee(**SMALL_RULES), method)(filled="sixes")


@pytest.mark.parametrize("method", ["evaluate", "simulate"])
def test_strategy_methods_request_missing_keywords(method):
    with pytest.raises(InputError, match="add --upper"):
        getattr(Yahtzee(**SMALL_RULES), method)("greedy", filled="sixes")


@pytest.mark.parametrize(
    ("changes", "position", "assignment"),
    [
        ({}, {"open": "full-house,yahtzee"}, {"upper": 24}),  # no upper box is open
        ({"upper_bonus": 0}, {"filled": "sixes"}, {"upper": 18}),
        ({"upper_threshold": 60}, {"filled": "sixes"}, {"upper": 30}),  # the bonus is unreachable
        ({"extra_bonus": 0}, {"open": "full-house"}, {"yahtzee": 50}),
    ],
)
def test_query_does_not_request_irrelevant_keywords(changes, position, assignment):
    game = Yahtzee(**SMALL_RULES | changes)
    assert game.solve(**position).value == approx(game.solve(**position, **assignment).value)


def test_query_infers_keywords_from_score():
    game, position = Yahtzee(**SMALL_RULES), {"open": "sixes", "score": 0, "target": 18}
    assert game.solve(**position).value == game.solve(**position, upper=0, yahtzee=0).value
