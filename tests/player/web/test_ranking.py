"""The order of moves and of mistakes does not depend on floating-point rounding error."""

import math

import pytest

pytestmark = pytest.mark.slow

# Ranks moves with the given action values, and returns their indices in the order of legal moves.
RANK_ACTION_VALUES = """([unit, actionValues]) => {
    const game = { listLegalMoves: () => actionValues.map((_, index) => ({ index })) };
    const solution = { getActionValue: (move) => actionValues[move.index] };
    const goal = { unit, tieTolerance: 0 };
    return hotdice.rankMoves(game, goal, {}, solution).map((move) => move.index);
}"""


@pytest.mark.parametrize(
    ("unit", "expected_order"), [("points", [4, 2, 3, 0, 1]), ("turns", [0, 1, 2, 3, 4])]
)
def test_ranking_breaks_ties_in_legal_move_order(open_tab, unit, expected_order):
    tab = open_tab("minimal")
    for direction in (-math.inf, math.inf):
        low, high = math.nextafter(300, direction), math.nextafter(400, direction)
        action_values = [300, low, 400, high, 400.000001]
        assert tab.page.evaluate(RANK_ACTION_VALUES, [unit, action_values]) == expected_order


def test_summary_lists_tied_mistakes_in_game_order(open_tab):
    turn = "444236, 444 roll, 236, farkle"
    tab = open_tab("minimal").resume_game(["Ann"], turn, turn, "bank 10000", goal="turn")
    tab.page.wait_for_selector(".review")
    saved_game = tab.read_saved_game()
    for direction in (-math.inf, math.inf):
        for first_step_index, action_value in [(0, 300), (4, math.nextafter(300, direction))]:
            roll, move, *rest = saved_game["steps"][first_step_index : first_step_index + 4]
            roll |= {"from": 500, "value": 400, "best": "444 bank"}
            move["value"] = action_value
            for step in rest:
                step["value"] = 0
        tab.load_saved_game(saved_game)
        headers = tab.page.locator(".mistake-header span").all_inner_texts()
        assert headers == ["Turn 1, roll 1", "Turn 2, roll 1"]
