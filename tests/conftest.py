"""Shared fixtures. `hotdice` runs the command line in the test's own process."""

import errno
import json
import shlex
import shutil
import time
from pathlib import Path

import pytest

from hotdice.player import cli

EXAMPLES = Path(__file__).parents[1] / "docs" / "examples"


class Command:
    """Runs the `hotdice` command and captures its output. `line` holds the arguments."""

    def __init__(self, capsys):
        self.capsys = capsys

    def run(self, line):
        """Return the exit status, standard output and standard error."""
        self.capsys.readouterr()  # discard earlier output, such as a fixture's
        status = cli.run(shlex.split(line))
        return status, *self.capsys.readouterr()

    def run_text(self, line):
        """Assert success with empty standard error, and return standard output."""
        status, stdout, stderr = self.run(line)
        assert (status, stderr) == (0, "")
        return stdout

    def run_json(self, line):
        """Assert success with `--json`, and return the parsed output."""
        return json.loads(self.run_text(f"{line} --json"))

    def run_failing(self, line):
        """Assert exit status 2 with no output but a one-line error, and return that line."""
        status, stdout, stderr = self.run(line)
        assert (status, stdout, stderr.count("\n")) == (2, "", 1)
        return stderr


@pytest.fixture
def hotdice(capsys, monkeypatch, tmp_path):
    """A `Command` at 80 columns, in a temporary directory that holds the example files."""
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    for color_variable in ("FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(color_variable, raising=False)
    return Command(capsys)


@pytest.fixture
def unsupported_flock(monkeypatch):
    """Simulate a file system without `flock`. Polling for a lock fails the test."""

    def raise_enosys(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", raise_enosys)
    monkeypatch.setattr(time, "sleep", lambda _: pytest.fail("blocked on a soft lock"))
