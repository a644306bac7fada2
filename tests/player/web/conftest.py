import pytest
from playwright.sync_api import sync_playwright
from support.browser import launch
from support.players import PHONE_VIEWPORT, PageFactory, Tab


@pytest.fixture(scope="session")
def page_factory(tmp_path_factory):
    return PageFactory(tmp_path_factory.mktemp("pages"))


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with sync_playwright() as playwright:
        browser = launch(playwright, tmp_path_factory.mktemp("probe"))
        yield browser
        browser.close()


@pytest.fixture
def browser_context(browser):
    """An offline, phone-sized context with empty storage."""
    context = browser.new_context(viewport=PHONE_VIEWPORT, offline=True, reduced_motion="reduce")
    yield context
    context.close()


@pytest.fixture
def open_tab(browser_context, page_factory):
    """A function that opens a rule set's name or a file's path. Any tab's error fails the test."""
    tabs = []

    def open_tab(name_or_path):
        is_name = isinstance(name_or_path, str)
        path = page_factory.get_page_path(name_or_path) if is_name else name_or_path
        tabs.append(Tab(browser_context, path.as_uri()))
        return tabs[-1]

    yield open_tab
    assert [error for tab in tabs for error in tab.errors] == []
