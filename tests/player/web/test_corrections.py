"""Corrections of an earlier turn, of the starting scores, and of the goal."""

import pytest
from support.players import assert_matches_review

pytestmark = pytest.mark.slow

TWO_NAMES = ["Ann", "Bob"]
YAHTZEE_TURNS = [
    *("33344, full-house 25 0", "chance 22 0"),
    *("11346, keep 11, 115, aces 4 0", "sixes 18 0"),
    *("66666, yahtzee 50 0", "fives 15 0"),
    *("44444, fours 20 100", "twos 6 0"),
    *("chance 19 0", "12346, keep 1234"),
]


@pytest.fixture
def yahtzee_tab(open_tab):
    tab = open_tab("forced-joker").resume_game(TWO_NAMES, *YAHTZEE_TURNS)
    assert tab.get_scores() == [218, 61]
    return tab


def test_correction_preserves_later_turns(open_tab, hotdice):
    turns = ["444236, 444 bank", "bank 500", "123466, 1 bank", "farkle", "555234, 555 bank"]
    tab = open_tab("minimal").resume_game(TWO_NAMES, *turns * 2, "123466, 1 roll")
    tab.enter_steps("15")
    original_steps = tab.get_step_ids()
    tab.start_correction("Turn 1", 0)
    tab.reload_page()
    assert "Correcting Ann's turn 1 (keep 444, bank 400). 10 later turns" in tab.get_text(
        ".notices"
    )
    tab.enter_steps("666234 666 bank")
    assert tab.get_step_ids() == ["666234", "666 bank", *original_steps[2:]]
    assert tab.read_saved_game()["typed"] == "15"
    assert tab.get_scores() == [1700, 1500]
    assert not tab.get_text(".notices")

    # The later turns are re-evaluated for the corrected scores.
    tab.enter_steps("234 15 bank")
    tab.enter_bank(10_000)
    tab.click_buttons("Yes, bank 10,000")
    assert_matches_review(tab, hotdice, TWO_NAMES)


def test_correction_supports_cancel_undo_and_redo(yahtzee_tab):
    original_steps = yahtzee_tab.get_step_ids()
    yahtzee_tab.start_correction("Aces", 0)
    yahtzee_tab.enter_steps("22", "")
    yahtzee_tab.click_buttons("Cancel")
    assert yahtzee_tab.get_step_ids() == original_steps
    assert yahtzee_tab.read_saved_game()["held"] == []
    yahtzee_tab.start_correction("Aces", 0, "Change the last move")
    yahtzee_tab.click_move("four-of-a-kind")
    assert yahtzee_tab.get_scores() == [223, 61]
    yahtzee_tab.click_buttons("Undo")
    assert "Took back the correction of Ann's move: score 9 in Four" in yahtzee_tab.get_text(
        ".feedback"
    )
    yahtzee_tab.click_buttons("Undo")
    assert yahtzee_tab.get_step_ids() == original_steps
    yahtzee_tab.click_buttons("Redo", "Redo")
    assert yahtzee_tab.get_scores() == [223, 61]


def test_correction_reports_conflict_and_accepts_replacement(yahtzee_tab, hotdice):
    yahtzee_tab.start_correction("Full House", 0, "Change the last move")
    assert "used later" in yahtzee_tab.get_text("[data-move^='chance']")
    yahtzee_tab.click_move("chance")
    assert (
        "Ann's turn 5 (score 19 in Chance) no longer fits: Chance is already filled"
        in yahtzee_tab.get_text(".notices")
    )
    assert '# Not counted: "Ann": chance 19 0' in yahtzee_tab.download_log().read_text("utf-8")
    yahtzee_tab.click_buttons("Three of a Kind: enter a score without dice", "19")
    assert yahtzee_tab.get_scores() == [210, 61]
    assert yahtzee_tab.get_step_ids()[-2:] == ["12346", "keep 1234"]
    assert_matches_review(yahtzee_tab, hotdice, TWO_NAMES)


def test_correction_rescores_later_joker(yahtzee_tab, hotdice):
    yahtzee_tab.start_correction("Yahtzee", 0)
    yahtzee_tab.enter_steps("66665 yahtzee")
    assert "Ann's turn 4 is now: score 20 in Fours." in yahtzee_tab.get_text(".feedback")
    assert yahtzee_tab.get_scores() == [68, 61]
    assert_matches_review(yahtzee_tab, hotdice, TWO_NAMES)


def test_correction_detects_opening_minimum_conflict(open_tab):
    tab = open_tab("classic").resume_game(
        TWO_NAMES, "bank 500", "farkle", "123466, 1 bank", "bank 600"
    )
    tab.page.locator(".recent-turns button").last.click()
    tab.click_buttons("Enter the turn again", "Farkle")
    assert "a bank needs at least 500" in tab.get_text(".notices")
    assert tab.get_move_ids() == {"1 roll"}
    tab.click_buttons("Farkle")
    assert tab.get_scores() == [0, 600]


def test_correction_retains_turns_after_new_game_end(open_tab):
    turns = ["bank 500", "bank 300", "bank 400", "bank 200"]
    tab = open_tab("minimal").resume_game(TWO_NAMES, *turns, starts=[{"score": "9000"}, {}])
    tab.start_correction("Turn 1", 0)
    tab.enter_bank(1000)
    assert tab.get_text("h2") == "Ann wins with 10,000"
    assert "ends earlier. 3 later turns are kept" in tab.get_text(".notices")
    tab.start_correction("Turn 1", 0)
    tab.enter_bank(550)
    assert tab.get_scores() == [9950, 500]


def test_player_edit_preserves_turns(open_tab, hotdice):
    starts = [{"score": "900"}, {"score": "350"}]
    tab = open_tab("minimal").resume_game(TWO_NAMES, "444236, 444 bank", "bank 500", starts=starts)
    tab.click_buttons("Menu", "Change names or starting scores")
    tab.page.get_by_label("Score", exact=True).first.fill("9000")
    tab.page.get_by_label("Player 2's name").fill("Rob")
    tab.click_buttons("Save the changes")
    assert tab.get_scores() == [9400, 850]
    tab.enter_steps("666234 666 bank")
    assert_matches_review(tab, hotdice, ["Ann", "Rob"])


def test_player_edit_requests_missing_turn_from_affected_player(open_tab):
    filled = {"twos": "6", "fives": "15", "sixes": "18", "two-pairs": "22", "yahtzee": "0"}
    turns = ["chance 20 0", "chance 21 0", "full-house 0 0", "full-house 0 0"]
    starts = [filled | {"small-straight": "15"}, filled]
    tab = open_tab("yahtzee-house").resume_game(
        TWO_NAMES, *turns, "small-straight 0 0", starts=starts
    )
    tab.click_buttons("Menu", "Change names or starting scores")
    tab.page.get_by_label("Small Straight").first.select_option("")
    tab.click_buttons("Save the changes")
    assert "Ann's turn 3 is missing. 1 later turn is kept" in tab.get_text(".notices")
    tab.click_buttons("Small Straight: enter a score without dice", "15")
    assert tab.get_scores() == [146, 132]
    assert tab.get_text("h2") == "Ann wins with 146"


def test_goal_change_updates_advice_during_play(open_tab, hotdice):
    turns = ["444236, 444 roll, 125, 15 bank", "bank 500", "123466"]
    tab = open_tab("minimal").resume_game(
        TWO_NAMES, *turns, goal="turn", starts=[{"score": "9350"}, {}]
    )
    assert tab.get_primary_move_id() == "1 roll"
    tab.click_buttons("Menu", "Change the goal")
    tab.page.get_by_role("button", name="To win").click()
    assert tab.get_primary_move_id() == "1 bank"
    tab.click_buttons("Erase")
    tab.enter_steps("6 1 bank")
    assert assert_matches_review(tab, hotdice, TWO_NAMES)["goal"] == "win"


def test_setup_form_inherits_goal_only_from_same_kind_of_game(open_tab):
    tab = open_tab("minimal").start_game(goal="For a fast finish")
    tab.click_buttons("Menu", "New game", "Yes, a new game", "Start the game")
    assert "for a fast finish" in tab.get_text("header")
    tab.click_buttons("Menu", "New game", "Yes, a new game", "Add a player", "Start the game")
    assert "to win" in tab.get_text("header")
