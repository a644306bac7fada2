"""Touch input: double-tap suppression, erasing dice, and selecting dice."""

import pytest
from support.players import PHONE_VIEWPORT

pytestmark = pytest.mark.slow

# The test sets each event's timestamp, so that the results do not depend on the machine's speed.
MOCK_EVENT_CLOCK = """window.mockTimeMs = 0;
    Object.defineProperty(Event.prototype, "timeStamp", { get: () => window.mockTimeMs })"""
# Everything that a tap can change: the document, the focus, and the saved game.
TAKE_SNAPSHOT = """() => [document.body.innerHTML, document.activeElement.outerHTML,
    localStorage[hotdice.game.data.storageKey]]"""


@pytest.fixture
def browser_context(browser):
    """A context with a touch screen and a mock event clock."""
    context = browser.new_context(viewport=PHONE_VIEWPORT, offline=True, has_touch=True)
    context.add_init_script(MOCK_EVENT_CLOCK)
    yield context
    context.close()


def tap_twice(tab, selector, interval_ms=150):
    """Tap an element's position twice, and return whether the second tap had any effect."""
    target = tab.page.locator(selector).locator("visible=true").last
    target.scroll_into_view_if_needed()
    bounds = target.bounding_box()
    center = (bounds["x"] + bounds["width"] / 2, bounds["y"] + bounds["height"] / 2)
    snapshots = []
    for delay_ms in (1000, interval_ms):
        tab.page.evaluate("delayMs => { mockTimeMs += delayMs }", delay_ms)
        tab.page.touchscreen.tap(*center)
        snapshots.append(tab.page.evaluate(TAKE_SNAPSHOT))
    return snapshots[0] != snapshots[1]


def test_double_tap_is_ignored_after_screen_change(open_tab):
    tab = open_tab("forced-joker")
    selectors = [
        "#add-player",
        "#submit-setup",
        ".score-only:has-text('Chance')",
        "dialog [data-move]",
    ]
    selectors += ["button:text-is('Menu')", "dialog button:text-is('New game')"]
    selectors += ["button:text('Yes, a new')", "button:text('Back to')"]
    selectors += ["button:text-is('Scores')", "button:text-is('Close')"]
    for selector in selectors:
        assert not tap_twice(tab, selector), selector
    tab.enter_steps("1134")
    for selector in ("[data-key='6']", "#primary-move"):
        assert not tap_twice(tab, selector), selector
    assert tab.get_step_ids()[:2] == ["chance 30 0", "11346"]
    assert len(tab.get_step_ids()) == 3


def test_intended_repeat_taps_are_accepted(open_tab):
    tab = open_tab("minimal").resume_game(["Ann", "Bob"])
    assert tap_twice(tab, "[data-move='farkle']", interval_ms=900)
    assert tap_twice(tab, "#undo")
    assert tab.get_step_ids() == []
    assert tap_twice(tab, "#redo")
    assert tab.get_step_ids() == ["farkle", "farkle"]
    assert tap_twice(tab, "[data-key='6']")
    assert tab.read_saved_game()["typed"] == "66"


def test_double_click_plays_one_move(open_tab):
    tab = open_tab("minimal").resume_game(["Ann", "Bob"])
    tab.page.locator("[data-move='farkle']").dblclick()
    assert tab.get_step_ids() == ["farkle"]


def test_erase_reopens_farkled_roll(open_tab):
    tab = open_tab("minimal").resume_game(["Ann", "Bob"])
    tab.enter_steps("234662")
    assert "Ann farkled" in tab.get_text(".feedback")
    tab.page.keyboard.press("Backspace")
    tab.enter_steps("4", "5")
    assert not tap_twice(tab, "#erase")  # erases Bob's die, but not from Ann's roll
    assert tab.get_step_ids() == ["234664", "farkle"]
    assert not tap_twice(tab, "#erase")
    tab.enter_steps("1")
    assert not tap_twice(tab, "#erase")
    tab.enter_steps("5")
    assert tab.get_step_ids() == ["234665"]
    assert "Ann, your move" in tab.get_text("h2")


def test_erase_reopens_game_ending_farkle(open_tab):
    tab = open_tab("classic").resume_game(["Ann", "Bob"], "bank 10000")
    tab.enter_steps("234662")
    tab.click_buttons("Erase")
    assert tab.get_step_ids() == ["bank 10000"]
    assert tab.read_saved_game()["typed"] == "23466"


def test_die_toggles_select_keep(open_tab):
    tab = open_tab("plain").resume_game(["Ann"], "23555")
    assert tab.get_primary_move_id() == "keep 555"
    for die_toggle in tab.page.get_by_role("button", name="Keep 5", exact=True).all()[:3]:
        die_toggle.tap()
    assert tab.page.get_by_role("button", pressed=True).count() == 3
    assert tab.get_primary_move_id() == "keep 555"


def test_practice_mode_preselects_previous_keep(open_tab):
    tab = open_tab("plain").resume_game(["Ann"], "13346")
    tab.load_saved_game(tab.read_saved_game() | {"practice": True})
    tab.page.keyboard.type("33\n")
    assert tab.get_step_ids()[1] == "keep 33"
    assert tab.get_primary_move_id() == "keep 33"
    assert tab.page.get_by_role("button", pressed=True).count() == 2
