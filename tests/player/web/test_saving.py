"""Persistence: reloads, undo, storage errors, multiple tabs, and unreadable saved games."""

import json
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

VERSION_1_SAVES = Path(__file__).with_name("saved-version-1.json")
VERSION_2_SAVE = Path(__file__).with_name("saved-version-2.json")
OPENING_STEPS = ["444236 444 roll", "125 15 bank", "234662", "111236 111 bank"]
BLOCK_STORAGE = """Object.defineProperty(window, "localStorage", {
    get() { throw new DOMException("denied", "SecurityError"); } })"""
FILL_STORAGE = """() => {
    for (let size = 2 ** 22, key = 0; size >= 1; ) {
        try { localStorage.setItem(key++, "x".repeat(size)); } catch { size /= 2; }
    }
}"""


@pytest.fixture
def tab(open_tab):
    tab = open_tab("minimal").start_game(["Ann", "Bob"])
    tab.enter_steps(*OPENING_STEPS)
    assert tab.get_scores() == [1550, 0]
    return tab


def test_saved_game_resumes_partial_roll(tab, open_tab):
    tab.enter_steps("15")
    expected_html = tab.page.inner_html("main")
    tab.reload_page()
    assert tab.page.inner_html("main") == expected_html
    tab.page.close()
    assert open_tab("minimal").page.inner_html("main") == expected_html


def test_undo_and_redo_restore_each_screen_after_reload(open_tab):
    tab = open_tab("minimal").start_game(["Ann", "Bob"], starts=[{"Score": 9000}, {}])

    def read_screen():
        selector = ".board, .prompt-row, .dice-row, #move-controls, .winner"
        return tab.page.locator(selector).all_inner_texts()

    screens = []
    for step in ["444236", " 444 roll", "125", " 15 bank", "234662", "111236", " 111 bank"]:
        screens.append(read_screen())
        tab.enter_steps(step)
    assert "Ann wins" in tab.get_text()
    final_screen = read_screen()

    # Each loop ends with one more key press than the stack has entries, which must do nothing.
    tab.reload_page()
    for expected_screen in [*reversed(screens), screens[0]]:
        tab.page.keyboard.press("Control+z")
        assert read_screen() == expected_screen
    tab.reload_page()
    for expected_screen in [*screens[1:], final_screen, final_screen]:
        tab.page.keyboard.press("Control+Shift+z")
        assert read_screen() == expected_screen


def test_erase_removes_last_die(tab):
    tab.tap_dice("16")
    tab.click_buttons("Erase")
    tab.enter_steps("12346")
    tab.page.keyboard.press("Backspace")
    tab.enter_steps("1")
    assert tab.read_saved_game()["steps"][-1]["do"] == "112341"


def test_new_game_requires_confirmation_and_preserves_game_until_start(tab):
    saved = tab.read_saved_game()
    tab.click_buttons("Menu", "New game")
    assert "Start a new game?" in tab.get_text("dialog")
    tab.click_buttons("Close", "Menu", "New game", "Yes, a new game", "Back to the game")
    assert tab.get_scores() == [1550, 0]
    assert tab.read_saved_game() == saved
    tab.click_buttons("Menu", "New game", "Yes, a new game", "Start the game")
    assert tab.get_scores() == [0, 0]
    assert tab.read_saved_game()["players"] == saved["players"]


def test_storage_separates_games_by_rule_set(tab, open_tab):
    open_tab("farkle-exact").start_game(["Cy"])
    open_tab("yahtzee-house").start_game(["Di"])
    assert tab.page.evaluate("localStorage.length") == 3
    tab.reload_page()
    assert tab.get_scores() == [1550, 0]


def test_blocked_storage_warns_and_allows_play(browser_context, open_tab, hotdice):
    browser_context.add_init_script(BLOCK_STORAGE)
    tab = open_tab("minimal")
    assert "blocked or full" in tab.get_text(".notices")
    tab.start_game(["Ann", "Bob"]).enter_steps(*OPENING_STEPS)
    assert tab.get_scores() == [1550, 0]
    assert "blocked or full" in tab.get_text(".notices")
    assert hotdice.run_json(f"review {tab.download_log()}")["total"] == 1550


def test_full_storage_warns_and_recovers(tab):
    tab.page.evaluate(FILL_STORAGE)
    tab.enter_steps("555236 555 bank")
    assert tab.get_scores() == [1550, 500]
    assert "blocked or full" in tab.get_text(".notices")
    tab.page.evaluate("localStorage.removeItem(0)")
    tab.enter_steps("234662")
    assert not tab.get_text(".notices")
    tab.reload_page()
    assert tab.get_scores() == [1550, 500]


def test_tabs_share_one_game(tab, open_tab):
    other_tab = open_tab("minimal")
    other_tab.enter_steps("555236 555 bank")
    tab.page.get_by_text("Bob banked 500").first.wait_for()
    tab.enter_steps("666234 666 bank")
    other_tab.page.get_by_text("Ann banked 600").first.wait_for()
    assert tab.get_scores() == other_tab.get_scores() == [2150, 500]
    assert not tab.get_text(".notices")


def test_stale_tab_does_not_overwrite_saved_game(tab):
    saved = tab.read_saved_game()
    tab.enter_steps("555236")
    tab.write_saved_game(saved)
    tab.click_move("555 bank")
    assert tab.read_saved_game() == saved
    assert "another tab" in tab.page.text_content("#live-region")


def test_overwritten_game_log_is_downloadable(tab, open_tab, hotdice):
    open_tab("minimal").click_buttons("Menu", "New game", "Yes, a new game", "Start the game")
    assert hotdice.run_json(f"review {tab.download_file('Download the log')}")["total"] == 1550
    assert tab.get_scores() == [0, 0]


def test_unreadable_save_is_preserved(tab):
    saved = tab.read_saved_game()
    invalid_games = [
        saved | {"steps": [saved["steps"][0], {"do": "111 bank", "value": 1}]},
        saved | {"players": []},
        saved | {"goal": "x"},
        saved | {"steps": 3},
        None,
        saved | {"held": [{"seat": 5, "steps": []}]},
        saved | {"undo": [{}]},
    ]
    truncated_json = json.dumps(saved)[:-9]
    for corrupt_text in [truncated_json, *map(json.dumps, invalid_games)]:
        tab.load_saved_game(corrupt_text)
        assert "damaged" in tab.get_text(".notices")

    newer_save = json.dumps(saved | {"version": 3})
    tab.load_saved_game(newer_save)
    assert "newer page" in tab.get_text(".notices")
    assert tab.download_file("Download the saved game").read_text() == newer_save
    tab.click_buttons("Start the game", "Close")
    assert tab.read_saved_game()["version"] == 3
    tab.click_buttons("Start the game", "Start anyway")
    assert tab.get_scores() == [0]
    assert newer_save in tab.page.evaluate("Object.values(localStorage)")


@pytest.mark.parametrize("rules", ["minimal", "yacht"])
def test_version_1_save_resumes(open_tab, hotdice, rules):
    sample = json.loads(VERSION_1_SAVES.read_text("utf-8"))[rules]
    tab = open_tab(rules)
    tab.page.evaluate(
        "([key, text]) => { localStorage[key] = text }",
        [sample["key"], json.dumps(sample["saved"])],
    )
    tab.reload_page()
    assert tab.get_scores() == sample["scores"]
    review = hotdice.run_json(f"review {tab.download_log()}")
    assert [player["name"] for player in review["players"]] == [
        player["name"] for player in sample["saved"]["players"]
    ]
    for _ in range(9):
        tab.page.keyboard.press("Control+z")
    assert tab.get_step_ids() == []
    for _ in range(9):
        tab.page.keyboard.press("Control+y")
    assert tab.read_saved_game().items() >= (sample["saved"] | {"version": 2}).items()


def test_version_2_save_resumes_correction_with_undo_and_redo(open_tab):
    """The sample was saved during a correction of Ann's first turn, with one roll undone."""
    sample = json.loads(VERSION_2_SAVE.read_text("utf-8"))
    tab = open_tab("minimal")
    assert tab.page.evaluate("hotdice.game.data.storageKey") == sample["key"]
    tab.load_saved_game(sample["saved"])
    assert "Correcting Ann's turn 1 (keep 444, bank 400)" in tab.get_text(".notices")
    tab.click_buttons("Redo")
    tab.click_move("666 bank")
    assert tab.get_scores() == [700, 500]
    tab.click_buttons("Undo", "Undo", "Undo")
    assert tab.get_scores() == [500, 500]
    assert tab.get_step_ids() == ["444236", "444 bank", "bank 500", "123466", "1 bank"]


def test_setup_form_persists_across_reload(open_tab):
    tab = open_tab("minimal").fill_setup_form(
        ["Ann", "Bob"], False, "For points", [{}, {"Score": 350}]
    )
    tab.reload_page()
    tab.click_buttons("Start the game")
    assert tab.get_scores() == [0, 350]
    assert "Ann" in tab.get_text("h2")
    tab.reload_page()
    assert "for points" in tab.get_text("header")
    tab.page.evaluate("localStorage[hotdice.game.data.storageKey + ':form'] = '{\"players\": [7]}'")
    tab.reload_page()
    assert tab.get_scores() == [0, 350]
