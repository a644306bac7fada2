"""Starting the browsers. An unavailable browser skips its tests, except in CI, where they fail."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import Error
from selenium import webdriver

CHROMIUM_COMMANDS = ("google-chrome", "google-chrome-stable", "chromium", "chromium-browser")


def skip_or_fail(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def launch(playwright, directory):
    """Return the first Chromium that starts and can read a page in `directory`.

    Ubuntu's is a stub, or a snap that cannot read it. The last candidate is Playwright's own
    download. If HOTDICE_BROWSER is set, it is the only candidate, and it must work.
    """
    if configured_path := os.environ.get("HOTDICE_BROWSER"):
        paths = [configured_path]
    else:
        candidates = [*CHROMIUM_COMMANDS, playwright.chromium.executable_path]
        paths = dict.fromkeys(filter(None, map(shutil.which, candidates)))
    probe = directory / "probe.html"
    probe.write_text("<title>readable</title>")
    errors = []
    for path in paths:
        browser = None
        try:
            browser = playwright.chromium.launch(executable_path=path, timeout=60_000)
            page = browser.new_page()
            page.goto(probe.as_uri())
            page.close()
            return browser
        except Error as error:
            cause = f"cannot read {directory}" if browser else "does not start"
            errors.append(f"{path} {cause} ({error.message.splitlines()[0]})")
            if browser:
                browser.close()
    reason = "no page was opened: " + ("; ".join(errors) or "Chromium is missing")
    return pytest.fail(reason) if configured_path else skip_or_fail(reason)


@contextmanager
def launch_webkit(home_directory):
    """Yield a WebDriver for WebKit on a virtual display. A start-up error is always raised."""
    for command in ("WebKitWebDriver", "Xvfb"):
        if not shutil.which(command):
            skip_or_fail(f"{command} is missing")
    xvfb_command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(xvfb_command, stdout=subprocess.PIPE, text=True) as xvfb:
        try:
            display = f":{xvfb.stdout.readline().strip()}"
            environment = os.environ | {"DISPLAY": display, "HOME": str(home_directory)}
            service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=environment)
            options = webdriver.WebKitGTKOptions()
            options.add_argument("--automation")
            with webdriver.WebKitGTK(options, service) as driver:
                yield driver
        finally:
            xvfb.terminate()
