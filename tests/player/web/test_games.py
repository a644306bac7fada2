"""Complete games in Chromium, each validated by `hotdice review` of the downloaded log."""

from random import Random

import pytest
from support.players import assert_matches_review

from hotdice import Yahtzee
from hotdice.dice import spell

pytestmark = pytest.mark.slow

SPECIAL_NAMES = [
    "</script><img src=x onerror=alert(1)>",
    '#1 "Ann": \\ keep 66; roll,box,',
    "Total",
    "11346",
    "\u202eשרה 🎲\ufeff\u2028x",
    "farkle",
    "@goal race",
    "total",
]
# Clicks random rendered buttons. It runs in the page, which is much faster than remote clicks.
CLICK_RANDOMLY = """([seed, maxClickCount]) => {
    const nextRandom = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
    const pickElement = (selector) => {
        const elements = document.querySelectorAll(selector);
        return elements[Math.floor(nextRandom() * elements.length)];
    };
    for (let count = 0; count < maxClickCount && !document.querySelector(".summary"); count++) {
        const draw = nextRandom();
        const undoButton = draw < 0.03 && pickElement("#undo, #redo, #erase");
        const scoreOnlyButton = draw < 0.05 && pickElement(".score-only, .dice-row .danger");
        const safeMove = draw > 0.3 && pickElement("#primary-move[data-best], .bank");
        const dieToggle = draw > 0.4 && !pickElement("[data-best]:not(.move-review)") &&
            pickElement(".die-toggle:enabled");
        const keepButton = draw > 0.1 && pickElement(".die-toggle") && pickElement("#primary-move");
        const button = pickElement("dialog[open] [data-move]") || undoButton || scoreOnlyButton ||
            pickElement("#roll, [data-key]") || safeMove || dieToggle || keepButton ||
            pickElement("#app [data-move]");
        button.click();
    }
}"""


def roll_dice(random, dice_count):
    return spell(random.choices(range(1, 7), k=dice_count))


def matches_move_id(move, move_id):
    """Return whether the library's Yahtzee `move` is the page's `move_id`."""
    if move.box:
        return move_id.startswith(f"{move.box} {move.points} ")
    return move_id == f"keep {move.keep or 'none'}"


def test_yahtzee_game_by_touch_matches_library_advice(open_tab, hotdice):
    tab = open_tab("forced-joker").start_game()
    game = Yahtzee("forced-joker")
    random = Random(14)
    kept_dice, rerolls = "", 2
    filled_boxes, upper_total, yahtzee_points = [], 0, 0
    while len(filled_boxes) < 13:
        rolled_dice = roll_dice(random, 5 - len(kept_dice))
        tab.tap_dice(rolled_dice)
        advice = game.advise(
            kept_dice + rolled_dice,
            rerolls,
            filled=filled_boxes or None,
            upper=upper_total,
            yahtzee=yahtzee_points,
        )
        move_id = tab.get_primary_move_id()
        [move] = [move for move in advice.best if matches_move_id(move, move_id)]
        tab.page.click("#primary-move")
        if move.box:
            kept_dice, rerolls = "", 2
            filled_boxes.append(move.box)
            if move.box in game.rules.boxes[:6]:
                upper_total += move.points
            if move.box == "yahtzee":
                yahtzee_points = move.points
        else:
            kept_dice, rerolls = move.keep, rerolls - 1
    review = assert_matches_review(tab, hotdice, ["Ann"])
    assert (review["turns"], review["loss"], review["remainder"]) == (13, 0, 0)
    assert tab.get_text("h2") == f"Ann finishes with {review['score']}"


def test_farkle_game_by_keyboard_matches_library_advice(open_tab, hotdice):
    tab = open_tab("farkle-house")
    random = Random(14)
    keyboard = tab.page.keyboard
    for key in ["Tab"] * 3 + [*"Ann", "Tab", "Enter", *"Bob", "Enter", "Tab", "Enter"]:
        keyboard.press(key)
    assert "Goal: to win" in tab.get_text("header")
    assert "approximate" not in tab.get_text("header")
    while not tab.is_game_over():
        empty_slot_count = tab.page.locator("[data-face='0']").count()
        keyboard.type(roll_dice(random, empty_slot_count))
        keyboard.press("Enter")  # plays the best move; a no-op after a farkle
    review = assert_matches_review(tab, hotdice, ["Ann", "Bob"])
    assert max(player["loss"] for player in review["players"]) < 1e-5
    winner = max(review["players"], key=lambda player: player["result"])
    assert tab.get_text("h2") == f"{winner['name']} wins with {winner['total']:,}"
    assert winner["total"] >= 3000
    assert winner["result"] == pytest.approx(1)


@pytest.mark.parametrize(
    ("rules", "player_count", "practice", "goal"),
    [
        ("yatzy", 1, True, None),
        ("yahtzee-house", 2, False, None),
        ("farkle-house", 1, True, "For points"),
        ("farkle-exact", 4, True, "To win"),
        ("farkle-house", 2, True, "To win"),
        ("farkle-house", 3, False, "To win"),
        ("farkle-house", 8, False, "For points"),
        ("farkle-exact", 3, False, "For a fast finish"),
        ("farkle-exact", 2, True, "To win"),
    ],
)
def test_random_game_with_special_names_matches_review(
    open_tab, hotdice, rules, player_count, practice, goal
):
    names = SPECIAL_NAMES[:player_count]
    tab = open_tab(rules).start_game(names, practice, goal)
    tab.load_saved_game(tab.read_saved_game() | {"seed": 14})
    assert ("approximate" in tab.get_text("header")) == (goal == "To win" and player_count > 2)
    display_names = tab.page.locator(".players bdi").all_text_contents()
    assert [name[:8] for name in display_names] == [name[:8] for name in names]
    for seed, click_count in enumerate([0, 25, 20_000], 1_000_003):
        tab.page.evaluate(CLICK_RANDOMLY, [seed, click_count])
        review = assert_matches_review(tab, hotdice, names)
    assert tab.is_game_over()
    assert not tab.page.locator("img").count()
    assert review["kind"] == (
        "approximate" if goal == "To win" and player_count > 2 else "floating-point"
    )


def test_joined_yahtzee_game_applies_bonuses_and_forced_joker(open_tab, hotdice):
    ann = {"Fours": 16, "Fives": 20, "Threes": 9, "Yahtzee": 50, "Extra bonus": 100}
    tab = open_tab("forced-joker").start_game(["Ann", "Bob"], starts=[ann, {"Chance": 22}])
    tab.click_buttons("Yes, it is right")
    assert tab.get_scores() == [195, 22]
    tab.enter_steps("66666")
    assert {move for move in tab.get_move_ids() if not move.startswith("keep")} == {"sixes 30 100"}
    tab.click_move("sixes")
    assert tab.get_scores() == [195 + 30 + 35 + 100, 22]
    assert "bonus of 35" in tab.get_text(".feedback")
    tab.click_buttons("Full House: enter a score without dice", "25")
    tab.enter_steps("66666 large-straight")
    assert tab.get_scores() == [500, 47]
    tab.page.evaluate(CLICK_RANDOMLY, [5, 5_000])
    review = assert_matches_review(tab, hotdice, ["Ann", "Bob"])
    assert [player["turns"] for player in review["players"]] == [9, 12]


def test_kniffel_page_uses_own_name_and_joker(open_tab, hotdice):
    tab = open_tab("kniffel").start_game(
        ["Ann"], starts=[{"Kniffel": 50, "Fives": 20, "Fours": 16}]
    )
    tab.enter_steps("22222")
    assert {"sixes 30 50", "chance 30 50", "large-straight 40 50"} <= tab.get_move_ids()
    tab.click_move("sixes")
    assert tab.get_scores() == [86 + 30 + 35 + 50]
    tab.click_buttons("Menu", "The rules")
    assert "a further Kniffel may go in any open box" in tab.get_text("dialog")
    assert tab.get_text("h1") == "Kniffel"
    assert "Yahtzee" not in tab.get_text("body")
    tab.click_buttons("Close")
    tab.page.evaluate(CLICK_RANDOMLY, [5, 5_000])
    assert assert_matches_review(tab, hotdice, ["Ann"])["rules"] == "kniffel"


def test_joined_farkle_game_applies_minimum_penalty_floor_and_last_round(open_tab, hotdice):
    starts = [{"Score": -300, "Farkles": 2}, {"Score": 2500}, {"Score": 0, "Has banked": True}]
    tab = open_tab("farkle-house").start_game(["A", "B", "C"], starts=starts)
    tab.enter_steps("444236")
    assert tab.get_move_ids() == {"444 roll"}  # the first bank needs 500
    tab.enter_steps(" 444 roll", "236")
    assert tab.get_scores() == [-500, 2500, 0]
    assert "costs 200" in tab.get_text(".feedback")
    tab.enter_steps("123456")
    assert "123456 roll" in tab.get_move_ids()
    assert "123456 bank" not in tab.get_move_ids()
    tab.enter_steps(" 12345 bank")
    tab.enter_steps("444236 444 bank")
    assert tab.get_scores() == [-500, 3250, 400]
    assert "needs 3,800 to pass 3,250" in tab.get_text()
    tab.enter_bank(3750)
    tab.click_buttons("Yes, bank 3,750")
    assert tab.get_scores() == [3250, 3250, 400]
    assert tab.get_text("h2") == "B wins with 3,250, having got there first"
    review = assert_matches_review(tab, hotdice, ["A", "B", "C"])
    assert [player["result"] for player in review["players"]] == [0, 1, 0]


def test_exact_finish_waives_minimum_and_busts(open_tab, hotdice):
    tab = open_tab("farkle-exact").start_game(["A", "B"], starts=[{"Score": 1900}, {"Score": 1950}])
    tab.enter_steps("15234")
    assert tab.get_move_ids() == {"15 bust", "1 bank", "1 roll", "5 roll"}
    tab.enter_steps(" 15 bust", "52346 5 bank")
    assert tab.get_text("h2") == "B wins with 2,000"
    assert_matches_review(tab, hotdice, ["A", "B"])


@pytest.mark.parametrize(
    ("rules", "starts", "expected_message"),
    [
        ("minimal", [{"Score": 10_000}], "already over"),
        ("yahtzee-house", [{"Twos": 10, "Extra bonus": 75}], "needs a score in the Yatzy box"),
    ],
)
def test_setup_form_rejects_impossible_start(open_tab, rules, starts, expected_message):
    assert expected_message in open_tab(rules).start_game(starts=starts).get_text(".form-error")


def test_setup_form_disambiguates_blank_and_duplicate_names(open_tab):
    tab = open_tab("minimal").start_game(["Ann", " Ann", "", "Ann (2)"])
    assert tab.page.locator(".players bdi").all_inner_texts() == [
        "Ann", "Ann (2)", "Player 3", "Ann (2) (2)"
    ]  # fmt: skip


@pytest.mark.parametrize("rules", ["minimal", "yahtzee-house"])
def test_practice_mode_hides_advice_until_move(open_tab, rules):
    tab = open_tab(rules).start_game(practice=True)
    tab.load_saved_game(tab.read_saved_game() | {"seed": 14})
    tab.page.click("#roll")
    html_before_move = tab.page.inner_html("main")
    assert not any(
        hint in html_before_move for hint in ("data-best", "★", "gives up", "move-note", "Best")
    )
    assert tab.page.evaluate("document.activeElement.id") == "prompt"
    tab.page.locator("[data-move]").last.click()
    html_after_move = tab.page.inner_html("main")
    tab.page.click(".move-review")
    assert "★ best" in tab.get_text("dialog")
    tab.click_buttons("Close", "Undo")
    tab.reload_page()
    assert (
        tab.page.inner_html("main").split('id="redo"')[0] == html_before_move.split('id="redo"')[0]
    )
    tab.page.locator("[data-move]").last.click()
    assert tab.page.inner_html("main") == html_after_move  # the dice are the same


def test_last_round_tie_break_matches_review(open_tab, hotdice):
    tab = open_tab("classic").start_game(["A", "B"], starts=[{"Score": 9400}, {"Score": 10000}])
    tab.enter_steps("666234 666 bank")
    assert tab.get_text("h2") == "B wins with 10,000, having got there first"
    review = assert_matches_review(tab, hotdice, ["A", "B"])
    assert [player["place"] for player in review["players"]] == [2, 1]
