"""A page object for the page for the table, and the rule sets that its tests use."""

import json
import re
from pathlib import Path

import pytest

from hotdice.player import cli

PHONE_VIEWPORT = {"width": 390, "height": 664}  # an iPhone's, without Safari's toolbars
# Together, these set every rule that changes the flow of a game.
HOUSE_RULES = {
    "farkle-house": """
        base = "zilch"
        target = 3000
        floor = -500
        opening_minimum = 500
        must_roll_hot_dice = true
        low_straight = 750
    """,
    "farkle-exact": """
        base = "facebook"
        dice = 5
        full_house = 1000
        exact_finish = true
        target = 2000
        floor = 0
    """,
    "yahtzee-house": """
        base = "yatzy"
        boxes = ["twos", "fives", "sixes", "two pairs", "full house", "ss", "yahtzee", "chance"]
        upper_threshold = 30
        extra_bonus = 75
        joker = "upper-first-after-50"
        lone_pair_in_two_pairs = true
        four_alike_two_pairs = true
    """,
}
LISTED_MISTAKE_COUNT = 5


class PageFactory:
    """Writes pages on demand with `hotdice page`. A `name` is a preset or a key of HOUSE_RULES."""

    def __init__(self, directory):
        self.directory = directory

    def get_rules_argument(self, name):
        """Return the value of `--rules`."""
        if name not in HOUSE_RULES:
            return name
        path = self.directory / f"{name}.toml"
        path.write_text(HOUSE_RULES[name])
        return str(path)

    def get_page_path(self, name):
        path = self.directory / f"{name}.html"
        if not path.exists():
            rules = self.get_rules_argument(name)
            assert cli.run(["page", "--rules", rules, "--save", str(path)]) == 0
        return path


class Tab:
    """One browser tab. `errors` collects exceptions, console messages and unexpected requests."""

    def __init__(self, context, url):
        self.page = context.new_page()
        self.errors = []

        def on_request(request):
            if request.url != url:
                self.errors.append(request.url)

        self.page.set_default_timeout(20_000)
        self.page.on("request", on_request)
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.page.on("console", lambda message: self.errors.append(message.text))
        self.page.goto(url)
        self.page.wait_for_selector("[data-ready]")

    def reload_page(self):
        self.page.reload()
        self.page.wait_for_selector("[data-ready]")

    def click_buttons(self, *names):
        """Click the buttons with these accessible names, within the dialog if it is open."""
        for name in names:
            scope = self.page.locator("dialog[open], body:not(:has(dialog[open])) #app")
            scope.get_by_role("button", name=name, exact=True).click()

    def start_game(self, names=("Ann",), practice=False, goal=None, starts=None):
        self.fill_setup_form(names, practice, goal, starts).click_buttons("Start the game")
        return self

    def fill_setup_form(self, names=("Ann",), practice=False, goal=None, starts=None):
        """`starts` has a dict for each player, from the prefix of a field's label to its value."""
        page = self.page
        page.get_by_label("Practice" if practice else "At the table").check()
        page.get_by_label("Join a game in progress").set_checked(bool(starts))
        for player_number, name in enumerate(names, 1):
            name_input = page.get_by_label(f"Player {player_number}'s name")
            if not name_input.count():
                self.click_buttons("Add a player")
            name_input.fill(name)
        for player_number, start_fields in enumerate(starts or (), 1):
            group = page.get_by_role("group", name=f"Player {player_number} so far")
            for label_prefix, value in start_fields.items():
                label = group.locator("label").filter(has_text=re.compile(f"^{label_prefix}"))
                set_field_value(label.locator("> *"), value)
        if goal:
            page.get_by_role("radio", name=goal).check()
        return self

    def resume_game(self, names, *turns, goal=None, starts=None):
        """Load a saved game. Each turn is a string of step ids, such as "444236, 444 bank"."""
        starts = starts or [{}] * len(names)
        self.load_saved_game(
            {
                "version": 2,
                "practice": False,
                "goal": goal or self.page.evaluate("hotdice.game.data.goals[0].id"),
                "players": [{"name": name, "start": start} for name, start in zip(names, starts)],
                "seed": 14,
                "steps": [{"do": step_id} for turn in turns for step_id in turn.split(", ")],
                "typed": "",
            }
        )
        return self

    def start_correction(self, row_header, player_index, button="Enter the turn again"):
        """Click a cell of the score table, and then `button` in the turn's dialog."""
        self.click_buttons("Scores")
        row = self.page.locator(f".scores tbody tr:has(th:text-is('{row_header}'))")
        row.locator("td").nth(player_index).locator("button").click()
        self.click_buttons(button)

    def enter_bank(self, points):
        self.click_buttons("Score only")
        self.page.keyboard.type(f"{points}\n")

    def tap_dice(self, dice):
        for face in dice:
            self.page.locator(f"[data-key='{face}']").click()

    def enter_steps(self, *steps):
        """Type the dice and click the move of each step, such as "114 11 bank".

        Either part can be omitted: "114" is only a roll, and " 11 bank" is only a move.
        """
        for step in steps:
            dice, _, move_id = step.partition(" ")
            self.page.keyboard.type(dice)
            if move_id:
                self.click_move(move_id)

    def click_move(self, id_prefix):
        """Click the move whose id is `id_prefix`, or starts with it and a space."""
        selector = f"[data-move='{id_prefix}'], [data-move^='{id_prefix} ']"
        buttons = self.page.locator(selector).locator("visible=true")
        if not buttons.count():
            self.page.get_by_role("button", name=re.compile(r"All \d+ moves")).click()
        buttons.last.click()

    def is_game_over(self):
        return self.page.locator(".summary").count() > 0

    def get_move_ids(self):
        script = "buttons => buttons.map((button) => button.dataset.move)"
        return set(self.page.eval_on_selector_all("[data-move]", script))

    def get_primary_move_id(self):
        return self.page.get_attribute("#primary-move", "data-move")

    def get_text(self, selector="#app"):
        return self.page.inner_text(selector)

    def get_scores(self):
        """Return the scores in playing order, from the play screen or the summary screen."""
        self.page.wait_for_selector(".players, .review")
        indexed_scores = self.page.eval_on_selector_all(
            ".players b, .review h3 b",
            """cells => cells.map((cell, index) =>
                [Number(cell.closest(".review")?.dataset.playerIndex ?? index), cell.textContent]
            )""",
        )
        return [int(parse_number(text)) for _, text in sorted(indexed_scores)]

    def download_file(self, *button_names):
        with self.page.expect_download() as download:
            self.click_buttons(*button_names)
        return Path(download.value.path())

    def download_log(self):
        path = self.download_file("Menu", "Download the log")
        self.click_buttons("Close")
        return path

    def get_step_ids(self):
        return [step["do"] for step in self.read_saved_game()["steps"]]

    def read_saved_game(self):
        return json.loads(self.page.evaluate("localStorage[hotdice.game.data.storageKey]"))

    def write_saved_game(self, saved_game):
        """Store `saved_game`, a dict or raw text. The tab itself gets no storage event."""
        text = saved_game if isinstance(saved_game, str) else json.dumps(saved_game)
        self.page.evaluate("text => { localStorage[hotdice.game.data.storageKey] = text }", text)

    def load_saved_game(self, saved_game):
        self.write_saved_game(saved_game)
        self.reload_page()


def set_field_value(field, value):
    if value is True:
        field.check()
    elif field.evaluate("field => field.tagName") == "SELECT":
        field.select_option(str(value))
    else:
        field.fill(str(value))


def parse_number(text):
    """Parse a displayed number. A percentage becomes a probability."""
    value = float(re.sub("[,%]|about ", "", text).replace("\N{MINUS SIGN}", "-"))
    return value / 100 if "%" in text else value


def assert_matches_review(tab, hotdice, names):
    """Compare the page with `hotdice review` of its log, and return that review.

    The names and totals are always compared. The summary screen is compared if the game is over.
    """
    options = "--approximate" if len(names) > 2 else ""  # the page never solves three players
    review = hotdice.run_json(f"review {tab.download_log()} {options}")
    assert [player["name"] for player in review["players"]] == names
    assert [player["total"] for player in review["players"]] == tab.get_scores()
    if tab.is_game_over():
        for player_index, player in enumerate(review["players"]):
            if player["turns"]:
                section = tab.page.locator(f".review[data-player-index='{player_index}']")
                assert_breakdown_matches(section, player, review["goal"], len(names))
                assert_mistakes_match(section, player, review["goal"])
    return review


def get_display_tolerance(goal):
    """Return the tolerance for a value that is displayed with one decimal."""
    return 0.0006 if goal == "win" else 0.06


def assert_breakdown_matches(section, player, goal, player_count):
    sign = -1 if goal == "race" else 1
    expected_rows = {
        "Expected with best play": player["opening"],
        "Luck of the dice": sign * player["luck"],
        "Lost by mistakes": -sign * player["loss"],
        "The others' turns": player.get("opponent_effect"),
        "Penalties": -player["penalties"] if goal == "turn" else None,
    }
    actual_rows = dict(row.split("\t") for row in section.locator("tbody tr").all_inner_texts())
    assert "Luck of the dice" in actual_rows

    tolerances = dict.fromkeys(expected_rows, get_display_tolerance(goal))
    if goal == "win" and player_count > 2:
        # The page estimates the initial win probabilities more coarsely than the review does.
        tolerances |= {"Expected with best play": 0.02, "The others' turns": 0.02}
    for label in expected_rows.keys() & actual_rows.keys():
        expected = pytest.approx(expected_rows[label], abs=tolerances[label])
        assert parse_number(actual_rows[label]) == expected, (label, actual_rows, expected_rows)


def assert_mistakes_match(section, player, goal):
    losses = sorted((decision["loss"] for decision in player["decisions"]), reverse=True)
    loss_texts = section.locator(".mistake-header b").all_inner_texts()
    listed_losses = [parse_number(text.split()[-1]) for text in loss_texts]
    # Both lists are padded with zeros, because the page lists no move without a loss.
    actual = listed_losses + [0] * (LISTED_MISTAKE_COUNT - len(listed_losses))
    expected = (losses + [0] * LISTED_MISTAKE_COUNT)[:LISTED_MISTAKE_COUNT]
    assert actual == pytest.approx(expected, abs=get_display_tolerance(goal) / 4)
    assert (f"of {len(losses)} move" in section.inner_text()) == bool(losses)
