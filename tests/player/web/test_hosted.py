"""The hosted page: its web app manifest, offline use, and updates."""

import io
import json

import pytest
from PIL import Image
from support.hosting import PageServer
from support.players import PHONE_VIEWPORT, Tab

from hotdice import rulebook

pytestmark = pytest.mark.slow

IS_WORKER_ACTIVE = "() => navigator.serviceWorker.controller?.state === 'activated'"
# The browser also checks for updates by itself, so this must run before an update is published.
TRACK_UPDATES = """async () => {
    const registration = await navigator.serviceWorker.ready;
    registration.onupdatefound = () => { window.newWorker ??= registration.installing };
    window.checkForUpdate = () => registration.update().catch(() => {});
}"""
HAS_UPDATE_FINISHED = """() => {
    if (!window.newWorker) checkForUpdate();
    return ["activated", "redundant"].includes(window.newWorker?.state);
}"""


def publish_update(tab, site, served_content=None):
    """Publish an update, and return the new worker's final state: "activated" or "redundant"."""
    tab.page.evaluate(TRACK_UPDATES)
    site.publish_release("Newer", served_content)
    tab.page.wait_for_function(HAS_UPDATE_FINISHED, polling=200)
    return tab.page.evaluate("newWorker.state")


@pytest.fixture
def site():
    with PageServer(rulebook.load("minimal")) as site:
        yield site


@pytest.fixture
def tab(browser, site):
    context = browser.new_context(viewport=PHONE_VIEWPORT)
    tab = Tab(context, site.url)
    # A page that reloads while the worker is still activating would not be controlled by it.
    tab.page.wait_for_function(IS_WORKER_ACTIVE)
    yield tab.resume_game(["Ann", "Bob"], "bank 500")
    context.close()


def test_manifest_is_valid_and_matches_icon_sizes(tab, site):
    response = tab.page.context.new_cdp_session(tab.page).send("Page.getAppManifest")
    manifest = json.loads(response["data"])
    assert response["errors"] == []
    assert response["parsed"]["scope"] == site.url
    assert (manifest["start_url"], manifest["display"]) == ("minimal.html", "standalone")
    icons = {icon["src"]: icon["sizes"] for icon in manifest["icons"]}
    icons[tab.page.get_attribute("[rel=apple-touch-icon]", "href")] = "180x180"
    assert set(icons.values()) == {"180x180", "192x192", "512x512"}
    for name, size in icons.items():
        assert "{}x{}".format(*Image.open(io.BytesIO(site.files[name])).size) == size


def test_hosted_page_opens_offline_and_preserves_game_on_update(tab, site):
    site.is_online = False
    tab.page.close()
    tab = Tab(tab.page.context, f"{site.url}?from=home")
    tab.enter_steps("444236 444 bank", "15")
    assert tab.get_scores() == [500, 400]

    site.is_online = True
    assert publish_update(tab, site) == "activated"
    site.is_online = False
    assert tab.page.title() == "Farkle: minimal"  # the open page is not replaced
    with tab.page.expect_navigation():
        tab.click_buttons("Menu", "Update the page")
    assert tab.get_scores() == [500, 400]
    assert tab.read_saved_game()["typed"] == "15"
    assert tab.page.title() == "Newer"
    assert len(tab.page.evaluate("caches.keys()")) == 1


def test_service_worker_rejects_corrupt_update(tab, site):
    captive_portal_page = b"<title>Log in to the hotel's network</title>"
    assert publish_update(tab, site, served_content=captive_portal_page) == "redundant"
    tab.reload_page()
    assert tab.get_scores() == [500, 0]
    assert tab.page.title() == "Farkle: minimal"


def test_hosted_page_works_as_local_file(open_tab, site, tmp_path):
    (tmp_path / site.page_name).write_bytes(site.files[site.page_name])
    tab = open_tab(tmp_path / site.page_name).start_game()
    tab.enter_steps("444236 444 bank")
    assert tab.get_scores() == [400]
