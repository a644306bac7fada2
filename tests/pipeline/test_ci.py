"""The CI configuration: package selection in .ci/setup.sh, version pins, and the browsers' rule."""

import os
import shutil
import subprocess
from types import SimpleNamespace

import pytest
import yaml
from playwright.sync_api import Error
from selenium.common import WebDriverException
from support import browser

from compendium.project import ROOT
from pipeline.build import package
from pipeline.checkout import LOCK_FILE

needs_apt = pytest.mark.skipif(not shutil.which("apt-get"), reason="needs Debian or Ubuntu")


def read_yaml(path):
    return yaml.safe_load((ROOT / path).read_text())


def run_setup(directory, commands, script):
    """Run `script` after .ci/setup.sh, on a PATH of mock `commands`, and return its output."""
    for name, body in commands.items():
        (directory / name).write_text(f"#!/bin/sh\n{body}\n")
        (directory / name).chmod(0o755)
    for name in ("env", "realpath"):
        (directory / name).symlink_to(shutil.which(name))
    command = [shutil.which("bash"), "-euc", f"source .ci/setup.sh; {script}"]
    return subprocess.check_output(command, cwd=ROOT, env={"PATH": str(directory)}, text=True)


@needs_apt
@pytest.mark.parametrize(
    "available, expected",
    [
        ("chromium|webkit2gtk-driver", "webkit2gtk-driver chromium"),
        ("chromium|webkitgtk-webdriver", "webkitgtk-webdriver chromium"),
        ("webkit2gtk-driver", "webkit2gtk-driver"),
        ("webkitgtk-webdriver", "webkitgtk-webdriver"),
    ],
)
def test_setup_installs_the_browser_packages_of_the_distribution(tmp_path, available, expected):
    commands = dict.fromkeys(["python3", "git", "Xvfb", "kpsewhich"], "") | {
        "id": "echo 0",
        "apt-get": f'echo "$@" >> {tmp_path}/apt.log',
        "apt-cache": f'case $2 in {available}) v=2.5;; *) v="(none)";; esac; echo "Candidate: $v"',
    }
    run_setup(tmp_path, commands, "install_system_packages")
    assert (tmp_path / "apt.log").read_text().splitlines() == [
        "-qq update",
        f"-qq install -y --no-install-recommends {expected}",
    ]


@needs_apt
@pytest.mark.parametrize("kind, expected", [("real", "yes"), ("stub", "no"), ("snap", "no")])
def test_setup_rejects_a_chromium_that_is_a_snap_or_a_stub(tmp_path, kind, expected):
    (tmp_path / "chromium").symlink_to(tmp_path / kind)
    commands = {kind: "exit 1" if kind == "stub" else "echo Chromium"}
    assert run_setup(tmp_path, commands, "has_chromium && echo yes || echo no").strip() == expected


@needs_apt
@pytest.mark.parametrize(
    "python, node, expected",
    [
        ("3.15.1", "26.1.0", "python node"),
        ("3.14.8", "26.1.0", "node"),
        ("3.15.1", "22.0.0", "python"),
    ],
)
def test_setup_accepts_only_the_required_runtimes(tmp_path, python, node, expected):
    commands = {"python3": f"echo Python {python}", "node": f"echo v{node}", "npx": ""}
    script = "for name in python node; do if has_$name; then echo $name; fi; done"
    assert run_setup(tmp_path, commands, script).split() == expected.split()


def test_environments_require_same_python():
    version = package.get_python_version()
    assert (ROOT / ".python-version").read_text().strip() == version
    assert f"python={version}" in read_yaml("environment.yml")["dependencies"]


def test_lower_bounds_are_the_locked_versions():
    pyproject_text = (ROOT / "pyproject.toml").read_text("utf-8")
    assert package.sync_lower_bounds(pyproject_text, LOCK_FILE.read_text()) == pyproject_text


def test_sync_lower_bounds_keeps_upper_bounds_and_markers():
    requirements = '["numba>=0.60,<0.69", "Py_Yaml>=5 ; os_name == \'nt\'", "rich"]'
    lock_text = "numba==0.68.1\npy-yaml==6.0 ; os_name == 'nt'\nrich==15.0.0\n"
    expected = '["numba>=0.68.1,<0.69", "Py_Yaml>=6.0 ; os_name == \'nt\'", "rich"]'
    assert package.sync_lower_bounds(requirements, lock_text) == expected


def test_site_is_published_only_if_pages_has_a_url():
    jobs = read_yaml(".github/workflows/ci.yml")["jobs"]
    assert "needs.test.outputs.address != ''" in jobs["publish"]["if"]
    assert "address" in jobs["test"]["outputs"]


@pytest.fixture(params=["local", "ci"])
def expected_outcome(request, monkeypatch):
    """The exception that an unavailable browser raises, with `CI` unset and set."""
    monkeypatch.delenv("HOTDICE_BROWSER", raising=False)
    monkeypatch.setenv("CI", "true" if request.param == "ci" else "")
    return pytest.fail.Exception if request.param == "ci" else pytest.skip.Exception


# A skip that escaped `pytest.raises` would skip the test itself, so both are caught.
OUTCOMES = (pytest.fail.Exception, pytest.skip.Exception)


@pytest.mark.parametrize("reason", ["is missing", "does not start", "cannot read"])
def test_unavailable_chromium_fails_only_in_ci(monkeypatch, tmp_path, expected_outcome, reason):
    def raise_error(*_, **__):
        raise Error("mock error")

    snap = SimpleNamespace(new_page=lambda: SimpleNamespace(goto=raise_error), close=lambda: None)
    launch = raise_error if reason == "does not start" else lambda **_: snap
    chromium = SimpleNamespace(launch=launch, executable_path="not-downloaded")
    installed = {} if reason == "is missing" else {"chromium": "chromium"}
    monkeypatch.setattr(shutil, "which", installed.get)
    with pytest.raises(OUTCOMES, match=f"[Cc]hromium {reason}") as outcome:
        browser.launch(SimpleNamespace(chromium=chromium), tmp_path)
    assert outcome.type is expected_outcome


@pytest.mark.parametrize("missing", ["WebKitWebDriver", "Xvfb"])
def test_missing_webkit_fails_only_in_ci(monkeypatch, tmp_path, expected_outcome, missing):
    monkeypatch.setattr(shutil, "which", lambda name: name != missing)
    with (
        pytest.raises(OUTCOMES, match=f"{missing} is missing") as outcome,
        browser.launch_webkit(tmp_path),
    ):
        pass
    assert outcome.type is expected_outcome


@needs_apt
def test_webkit_that_does_not_start_is_an_error(monkeypatch, tmp_path):
    for name, body in {"Xvfb": "echo 99", "WebKitWebDriver": "exit 3"}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    with (
        pytest.raises((WebDriverException, *OUTCOMES), match="exited") as outcome,
        browser.launch_webkit(tmp_path),
    ):
        pass
    assert outcome.type is WebDriverException
