"""Scorekeeping without dice, and the layout on a small screen."""

import pytest
from support.players import assert_matches_review, parse_number

pytestmark = pytest.mark.slow

TWO_NAMES = ["Ann", "Bob"]
LONG_NAMES = [
    "Alexander",
    "Alexandra",
    "Grandma Wilhelmina the Second",
    "Grandma Hermine the Second",
    "E",
]


def is_fully_visible(tab, selector):
    """Return whether the element is within its scroll area vertically, and has no overflow."""
    return tab.page.eval_on_selector(
        selector,
        """(element) => {
            const { top, bottom } = element.getBoundingClientRect();
            const area = element.closest(".scroll-area").getBoundingClientRect();
            const hasOverflow = element.scrollHeight > element.clientHeight
                || element.scrollWidth > element.clientWidth;
            return top >= area.top && bottom <= Math.min(area.bottom, innerHeight) && !hasOverflow;
        }""",
    )


def test_farkle_button_ends_turn_without_dice(open_tab, hotdice):
    tab = open_tab("farkle-house").resume_game(TWO_NAMES)
    tab.click_buttons("Farkle")
    tab.enter_steps("111555 11155 roll", "1 1 roll")
    tab.click_buttons("Farkle")  # after hot dice
    review = assert_matches_review(tab, hotdice, TWO_NAMES)
    assert [player["turns"] for player in review["players"]] == [1, 1]


def test_score_only_entry_replaces_entered_dice(open_tab, hotdice):
    tab = open_tab("plain").resume_game(TWO_NAMES, "11346, keep 34")
    tab.click_buttons("Full House: enter a score without dice", "25")
    tab.enter_steps("11346")
    tab.click_buttons("Score only", "Sixes", "18")
    assert tab.get_scores() == [25, 18]
    assert_matches_review(tab, hotdice, TWO_NAMES)
    tab.click_buttons("Undo")
    assert tab.get_step_ids() == ["full-house 25 0", "11346"]

    tab = open_tab("minimal").resume_game(TWO_NAMES, "123466, 1 roll")
    tab.enter_bank(450)
    tab.enter_steps("123466")
    tab.enter_bank(300)
    assert tab.get_scores() == [450, 300]
    assert_matches_review(tab, hotdice, TWO_NAMES)


@pytest.mark.parametrize(
    ("rules", "names"), [("forced-joker", LONG_NAMES[:4]), ("yatzy", [*LONG_NAMES[:2], *TWO_NAMES])]
)
def test_scorecard_and_scores_stay_visible_throughout_turn(open_tab, rules, names):
    tab = open_tab(rules).resume_game(names, "chance 22 0", "chance 21 0")
    assert "Tap a box to enter its score" in tab.get_text(".scorecard-header")
    for step in ("", "11346", " keep 34", "333", " keep 3334", "4", " full-house"):
        tab.enter_steps(step)
        assert is_fully_visible(tab, ".scorecard"), step
        assert is_fully_visible(tab, ".players"), step


def test_scorecard_explains_forced_joker_and_bonus(open_tab):
    tab = open_tab("forced-joker").resume_game(["Ann"], "yahtzee 50 0", "44444")
    assert "earns 100 more. The joker rule sends it to Fours" in tab.get_text(".scorecard-header")
    assert tab.get_text(".scorecard [data-move] b").split() == ["20", "+100"]
    tab.enter_steps(" fours", "44444")
    assert "sends it to a lower box" in tab.get_text(".scorecard-header")
    assert is_fully_visible(tab, ".scorecard")


def test_bank_dialog_confirms_implausible_score(open_tab):
    tab = open_tab("classic").resume_game(TWO_NAMES)
    tab.enter_bank(50_000)
    assert "50,000 in one turn?" in tab.get_text("dialog")
    assert tab.get_step_ids() == []
    tab.click_buttons("No, change it")
    tab.page.get_by_label("Points banked").fill("5000")
    tab.click_buttons("Bank", "Yes, bank 5,000")
    tab.enter_bank(3000)
    assert tab.get_scores() == [5000, 3000]


@pytest.mark.parametrize(
    ("rules", "starts", "expected_warning"),
    [
        ("classic", [{"Score": 350}], "Ann has 350, but a first bank needs 500"),
        ("classic", [{}, {"Score": 50_000}], "Bob has 50,000, but the game ends at 10,000"),
        ("forced-joker", [{"Yahtzee": 50, "Twos": 6, "Extra": 100}], "Ann has 1 extra bonus, but"),
        ("forced-joker", [{"Twos": 6}, {}], "cannot come from taking turns: Ann 1, Bob 0"),
    ],
)
def test_setup_form_confirms_implausible_start(open_tab, rules, starts, expected_warning):
    tab = open_tab(rules).start_game(TWO_NAMES[: len(starts)], starts=starts)
    assert expected_warning in tab.get_text("dialog")
    tab.click_buttons("No, change it", "Start the game", "Yes, it is right")
    assert len(tab.get_scores()) == len(starts)


def test_status_line_shows_points_needed_in_last_round(open_tab):
    tab = open_tab("classic").resume_game(TWO_NAMES, "bank 1200", starts=[{"score": "9000"}] * 2)
    assert "needs 1,250 to pass 10,200" in tab.get_text(".prompt-row")
    tab.enter_steps("555234 555 roll")
    assert "needs 1,250 to pass 10,200, so 750 more" in tab.get_text(".prompt-row")


def test_display_names_are_distinct_and_label_scorecard(open_tab):
    tab = open_tab("minimal").resume_game(LONG_NAMES)
    names = tab.page.locator(".players bdi").all_inner_texts()
    assert names[:2] == LONG_NAMES[:2]
    assert len(set(names)) == 5
    assert all(is_fully_visible(tab, f".players li:nth-child({n})") for n in range(1, 6))
    assert "Bob's card" in open_tab("plain").resume_game(TWO_NAMES, "chance 22 0").get_text(
        ".scorecard"
    )


@pytest.mark.parametrize("scores", [[9000, 8000, 8500], [9000, 10_100, 8000], [8000, 9500, 10_100]])
def test_summary_shows_all_totals_and_normalized_win_probabilities(open_tab, hotdice, scores):
    names, starts = ["Ann", "Bob", "Cy"], [{"score": str(score)} for score in scores]
    tab = open_tab("classic").resume_game(names, "bank 2500", starts=starts)
    while not tab.is_game_over():
        tab.click_buttons("Farkle")
    totals = sorted(tab.get_scores(), reverse=True)
    assert [
        parse_number(text) for text in tab.page.locator(".final-scores b").all_inner_texts()
    ] == totals
    assert is_fully_visible(tab, ".final-scores")
    probabilities = tab.page.locator(".breakdown tbody tr:first-child td").all_inner_texts()
    assert sum(map(parse_number, probabilities)) == pytest.approx(1, abs=0.0016)
    review = assert_matches_review(tab, hotdice, names)
    assert sum(player["opening"] for player in review["players"]) == pytest.approx(1)


@pytest.mark.parametrize("title", ["Yatzy", "Yacht"])
def test_page_uses_preset_title(open_tab, hotdice, title):
    tab = open_tab(title.lower()).resume_game(["Ann"], "66666, yahtzee 50 0")
    tab.click_buttons("Menu", "The rules")
    assert tab.get_text("h1") == title
    assert "Yahtzee" not in tab.get_text("body") + tab.page.title()
    tab.click_buttons("Close")
    assert_matches_review(tab, hotdice, ["Ann"])
