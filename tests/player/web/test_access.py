"""Accessibility of every screen: touch, keyboard and screen reader, in both color schemes."""

from pathlib import Path

import pytest

from hotdice.player import cli

pytestmark = pytest.mark.slow

AUDIT_SCRIPT = Path(__file__).with_name("accessibility_audit.js").read_text("utf-8")
NAMES = ["Ann", "W" * 100, *"CDEFGH"]
ROLES_REQUIRING_NAME = {
    "button",
    "textbox",
    "spinbutton",
    "combobox",
    "radio",
    "checkbox",
    "dialog",
    "image",
}


def visit_farkle_screens(tab):
    """Navigate to each screen in turn, and yield its name."""
    yield "setup form"
    tab.start_game(NAMES, starts=[{"Score": 2500, "Farkles": 2}, *[{}] * 7])
    yield "keypad"
    tab.click_buttons("Score only")
    yield "score dialog"
    tab.page.keyboard.type("9000\n")
    yield "confirmation dialog"
    tab.click_buttons("Close")
    tab.enter_steps("111555")
    yield "move list"
    tab.enter_steps(" 11155 bank", "123456")
    yield "last turn"
    tab.enter_steps(" 1 roll")
    menu_items = ["The rules", "Change the goal", "New game"]
    for buttons in (["Scores"], ["Menu"], *(["Menu", name] for name in menu_items)):
        tab.click_buttons(*buttons)
        yield buttons[-1]
        tab.page.keyboard.press("Escape")
    tab.click_buttons("Farkle")
    for _ in range(6):
        tab.enter_bank(500)
    yield "summary"
    tab.click_buttons("New game", "Yes, a new game")
    tab.page.get_by_label("Join a game").check()
    yield "join form"
    tab.start_game(NAMES, practice=True)
    tab.page.click("#roll")
    yield "practice"


def visit_yahtzee_screens(tab):
    """Navigate to each screen in turn, and yield its name."""
    tab.start_game(NAMES[:2], starts=[{"Twos": 6, "Yatzy": 50}, {}])
    yield "setup warning"
    tab.click_buttons("Yes, it is right")
    tab.click_buttons("Chance: enter a score without dice")
    yield "score dialog"
    tab.click_buttons("Close")
    tab.enter_steps("55555")
    yield "move list"
    tab.click_buttons("All 6 moves")
    yield "ranking dialog"
    tab.click_buttons("Close")
    tab.enter_steps("55 keep 55", "3")
    yield "keypad"
    tab.click_buttons("Score only", "Chance", "22")
    tab.start_correction("Chance", 0)
    yield "correction banner"
    tab.click_buttons("Menu", "New game", "Yes, a new game")
    tab.start_game(NAMES[:2], practice=True)
    tab.page.click("#roll")
    tab.page.click("#primary-move")
    yield "practice"
    tab.page.click(".move-review")
    yield "comparison dialog"


def find_violations(tab):
    session = tab.page.context.new_cdp_session(tab.page)
    violations = []
    for node in session.send("Accessibility.getFullAXTree")["nodes"]:
        if node["ignored"]:
            continue
        role = node["role"]["value"]
        if role in ROLES_REQUIRING_NAME and not node.get("name", {}).get("value"):
            violations.append(f"a {role} has no name")
    tab.page.evaluate(f"() => {{ {AUDIT_SCRIPT} }}")
    return violations + tab.page.evaluate("auditScreen()")


@pytest.mark.parametrize(
    ("color_scheme", "width", "height"), [("dark", 390, 664), ("light", 1280, 800)]
)
@pytest.mark.parametrize(
    ("rules", "visit_screens"),
    [("farkle-house", visit_farkle_screens), ("yahtzee-house", visit_yahtzee_screens)],
)
def test_screens_pass_accessibility_audit(
    open_tab, rules, visit_screens, color_scheme, width, height
):
    tab = open_tab(rules)
    tab.page.set_viewport_size({"width": width, "height": height})
    tab.page.emulate_media(color_scheme=color_scheme)
    violations = []
    for screen_name in visit_screens(tab):
        violations += [f"{screen_name}: {violation}" for violation in find_violations(tab)]
        is_focus_lost = tab.page.evaluate("document.activeElement === document.body")
        if is_focus_lost and screen_name != "setup form":
            violations.append(f"{screen_name}: no element has the focus")
    assert not violations, "\n".join(violations)


def test_accessibility_audit_detects_injected_violations(open_tab):
    tab = open_tab("minimal").start_game()
    tab.page.evaluate(
        """() => {
            const key = document.querySelector(".key");
            key.ariaLabel = null;
            key.style.cssText = "width: 20px; translate: 400px 400px";
            document.querySelector("h1").style.cssText = "color: #999; font-size: 9px";
        }"""
    )
    violations = "\n".join(find_violations(tab))
    for expected in ("no name", "horizontally", "below", "to tap", "contrast", "to read"):
        assert expected in violations


def test_live_region_announces_each_step(open_tab):
    tab = open_tab("yacht").start_game(["Ann", "Bob"])
    live_region = tab.page.get_by_role("status")
    focused = tab.page.locator(":focus")
    assert live_region.text_content() == "Ann, tap in 5 dice. Roll 1 of 3."
    tab.tap_dice("63")
    assert live_region.text_content() == "6 3"
    assert focused.get_attribute("aria-label") == "3"
    tab.tap_dice("661")
    assert live_region.text_content() == "Rolled 1 3 6 6 6. Ann, your move. Roll 1 of 3."
    assert "Keep 6 6 6 ★ Best: final score" in focused.aria_snapshot()
    tab.page.keyboard.type("63")
    assert live_region.text_content() == "Keeping 3 6."
    assert "Gives up" in focused.aria_snapshot()
    assert tab.page.get_by_role("button", pressed=True).count() == 2
    tab.page.keyboard.press("Enter")
    assert live_region.text_content() == "Ann, tap in 3 new dice. Roll 2 of 3."
    tab.enter_steps("666 sixes")
    assert live_region.text_content() == "Ann scored 24 in Sixes. Bob, tap in 5 dice. Roll 1 of 3."
    tab.click_buttons("Undo")
    assert live_region.text_content().startswith(
        "Took back Ann's move: score 24 in Sixes. Rolled 3 6 6"
    )
    tab.page.keyboard.press("Enter")
    assert live_region.text_content() == (
        "Took back Ann's throw: 6 6 6. Ann, tap in 3 new dice. Roll 2 of 3."
    )


def test_security_policy_blocks_requests(open_tab):
    tab = open_tab("minimal")
    violated_directive = tab.page.evaluate(
        """() => new Promise((resolve) => {
            addEventListener("securitypolicyviolation", (event) =>
                resolve(event.effectiveDirective));
            fetch("data:,hello").then(() => resolve("nothing"), () => {});
        })"""
    )
    assert violated_directive == "connect-src"
    tab.page.close()
    tab.errors.clear()  # the browser has logged the violation


def test_rules_file_name_is_escaped(open_tab, hotdice):
    name = "<!--<script> {{data}} &amp; 'é\".toml"
    Path(name).write_text('boxes = ["chance"]')
    assert cli.run(["page", "--rules", name, "--save", "odd.html"]) == 0
    tab = open_tab(Path("odd.html").resolve()).start_game()
    assert name in tab.get_text("header")
    assert name in tab.page.title()
    tab.enter_steps("12346 chance")
    assert tab.get_text("h2") == "Ann finishes with 16"
