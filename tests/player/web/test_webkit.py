"""The main flows in WebKit, the engine of every browser on an iPhone."""

import json

import pytest
from selenium.webdriver.support.wait import WebDriverWait
from support.browser import launch_webkit
from support.hosting import PageServer

from hotdice import rulebook

pytestmark = pytest.mark.slow

TIMEOUT_SECONDS = 60
# Returns the last visible match, within the dialog if it is open.
FIND_ELEMENT = """const [selector, name] = arguments;
    const scope = document.querySelector("dialog[open]") ?? document;
    const hasName = (element) => !name || (element.ariaLabel ?? element.innerText.trim()) === name;
    const elements = [...scope.querySelectorAll(selector)];
    return elements.findLast((element) => element.offsetWidth && hasName(element))"""


class WebKitTab:
    """A page object over Selenium's WebDriver."""

    def __init__(self, driver):
        self.driver = driver

    def run_script(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def wait_until(self, script, *arguments):
        """Poll `script`, and return its first truthy result."""
        wait = WebDriverWait(self.driver, TIMEOUT_SECONDS, poll_frequency=0.05)
        return wait.until(lambda _: self.run_script(script, *arguments))

    def find_element(self, selector, name=""):
        return self.wait_until(FIND_ELEMENT, selector, name)

    def open_url(self, url):
        self.driver.get(url)
        self.find_element("[data-ready]")
        return self

    def click_element(self, selector, name=""):
        self.find_element(selector, name).click()
        # A distant click resets the page's double-tap filter, which would drop the next click.
        self.run_script("document.body.dispatchEvent(new MouseEvent('click', { clientX: -99 }))")

    def click_buttons(self, *names):
        for name in names:
            self.click_element("button", name)

    def tap_dice(self, dice):
        for face in dice:
            self.click_element(f"[data-key='{face}']")

    def get_scores(self):
        texts = self.run_script(
            "return [...document.querySelectorAll('.players b')].map((cell) => cell.innerText)"
        )
        return [int(text.replace(",", "")) for text in texts]

    def get_primary_move_id(self):
        return self.find_element("#primary-move").get_attribute("data-move")


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with launch_webkit(tmp_path_factory.mktemp("home")) as driver:
        yield WebKitTab(driver)


def test_webkit_farkle_supports_advice_correction_and_resume(tab, page_factory, hotdice):
    url = page_factory.get_page_path("minimal").as_uri()
    tab.open_url(url).click_buttons("Add a player", "Start the game")
    tab.tap_dice("444236")
    best_move = hotdice.run_json("farkle advise 444236 --rules minimal --score 0 --opponent 0")[
        "moves"
    ][0]
    assert tab.get_primary_move_id() == f"{best_move['keep']} {best_move['then']}"
    tab.click_element("[data-move='444 bank']")
    tab.click_buttons("Farkle", "Undo", "Redo", "Scores")
    tab.click_element(".scores tbody td:nth-of-type(1) button")
    tab.click_buttons("Enter the turn again")
    tab.tap_dice("666234")
    tab.click_element("[data-move='666 bank']")
    assert tab.open_url(url).get_scores() == [600, 0]

    tab.click_buttons("Score only")
    tab.find_element("input").send_keys("9400")
    tab.click_buttons("Bank", "Yes, bank 9,400")
    assert tab.find_element("h2").text.endswith("wins with 10,000")


def test_webkit_yahtzee_supports_advice_and_score_only_entry(tab, page_factory, hotdice):
    tab.open_url(page_factory.get_page_path("forced-joker").as_uri()).click_buttons(
        "Start the game"
    )
    tab.tap_dice("23555")
    best_move = hotdice.run_json("yahtzee advise 23555")["moves"][0]
    assert tab.get_primary_move_id() == f"keep {best_move['keep']}"
    tab.click_element("#primary-move")
    tab.tap_dice("55")
    tab.click_element("[data-move^='yahtzee']")
    tab.click_buttons("Chance: enter a score without dice", "22")
    saved = json.loads(tab.run_script("return localStorage[hotdice.game.data.storageKey]"))
    assert [step["do"] for step in saved["steps"]][-2:] == ["yahtzee 50 0", "chance 22 0"]
    assert tab.get_scores() == [72]


def test_webkit_hosted_page_opens_offline(tab):
    with PageServer(rulebook.load("minimal")) as site:
        tab.open_url(site.url).click_buttons("Start the game")
        tab.wait_until("return navigator.serviceWorker.controller?.state === 'activated'")
        tab.tap_dice("444236")
        tab.click_element("[data-move='444 bank']")
        site.is_online = False
        assert tab.open_url(site.url).get_scores() == [400]
