"""The current page resumes the games that a release's page saved.

The tests use only `localStorage`, the keyboard, button names and visible text, so that they do not
depend on the page's scripts or markup.
"""

import json
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from release.records import RECORDS, RELEASE_DIRECTORY, find_differences
from support.browser import launch

pytestmark = pytest.mark.slow

TIMEOUT_MS = 20_000
SAVED_GAMES = [
    pytest.param(path.parent.name, name, saved_game, id=f"{path.parent.name}-{name}")
    for path in sorted(RELEASE_DIRECTORY.glob("*/saved-games.json"))
    for name, saved_game in json.loads(path.read_text("utf-8")).items()
]


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with (
        sync_playwright() as playwright,
        launch(playwright, tmp_path_factory.mktemp("probe")) as browser,
    ):
        yield browser


@pytest.fixture
def page(browser):
    viewport = {"width": 390, "height": 664}
    with browser.new_context(viewport=viewport, offline=True, reduced_motion="reduce") as context:
        context.set_default_timeout(TIMEOUT_MS)
        yield context.new_page()


def assert_scores_visible(page, scores):
    for player_name, score in scores.items():
        pattern = re.compile(rf"{re.escape(player_name)}\s*{score:,}(?![\d,])")
        expect(page.locator("body")).to_contain_text(
            pattern, use_inner_text=True, timeout=TIMEOUT_MS
        )


def send_input(page, user_input):
    """For "button:TEXT", click the button whose name contains TEXT; otherwise press that key."""
    if user_input.startswith("button:"):
        page.get_by_role("button", name=user_input.removeprefix("button:")).click()
    else:
        page.keyboard.press(user_input)


def download_log(page):
    page.get_by_role("button", name="Menu", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the log").click()
    return download.value.path()


@pytest.mark.parametrize(("release", "name", "saved_game"), SAVED_GAMES)
def test_page_resumes_saved_game(release, name, saved_game, page, hotdice):
    shutil.copytree(RELEASE_DIRECTORY / release, ".", dirs_exist_ok=True)
    hotdice.run_json(f"page --rules {saved_game['rules']} --save page.html")
    script_errors = []
    page.on("pageerror", lambda error: script_errors.append(error.stack))
    page.goto(Path("page.html").resolve().as_uri())
    page.evaluate("items => { Object.assign(localStorage, items) }", saved_game["local_storage"])
    page.reload()
    assert_scores_visible(page, saved_game["scores"])

    # The log holds every throw and move, so an equal review shows that no step was lost.
    expected_review = RECORDS[release]["answers"][f"review page-{name}.txt"]
    assert find_differences(expected_review, hotdice.run_json(f"review {download_log(page)}")) == []

    # These inputs use the rest of the saved state: the undo and redo stacks, a partly entered
    # throw, the turns after a correction, and the seed of a practice game.
    page.reload()
    assert_scores_visible(page, saved_game["scores"])
    for user_input, scores in saved_game["scores_after_inputs"]:
        send_input(page, user_input)
        assert_scores_visible(page, scores)
    assert script_errors == []
