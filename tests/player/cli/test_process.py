"""The command as a process: its imports, signals, standard streams and exit status."""

import json
import os
import shlex
import signal
import subprocess
import sys
from subprocess import PIPE

import pytest

from hotdice import Yahtzee

COMMAND = [sys.executable, "-m", "hotdice"]
requires_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


def run_process(*command, stdin="", **environment_overrides):
    environment = os.environ | environment_overrides
    return subprocess.run(
        command, input=stdin, capture_output=True, encoding="utf-8", env=environment, check=True
    )


@pytest.mark.parametrize(
    ("arguments", "forbidden_modules"),
    [
        ("--help", {"numba", "numpy", "rich"}),
        ("farkle advise 114 --held 150", {"numba", "matplotlib"}),
        ("yahtzee advise 11346", {"numba", "matplotlib", "charset_normalizer"}),
        ("yahtzee advise 11346 --open aces,sixes", {"numba", "matplotlib"}),
    ],
)
def test_warm_command_skips_slow_imports(arguments, forbidden_modules):
    Yahtzee().solve()
    import_log = run_process(*COMMAND, *arguments.split(), PYTHONPROFILEIMPORTTIME="1").stderr
    imported_modules = {entry.split("|")[-1].strip() for entry in import_log.splitlines()}
    assert "click" in imported_modules
    assert not imported_modules & {*forbidden_modules, "hotdice.player.logs.parser"}


def test_game_packages_do_not_import_player():
    code = """
import importlib, pkgutil, sys
import hotdice.dice, hotdice.farkle, hotdice.yahtzee
for game in (hotdice.farkle, hotdice.yahtzee):
    for module in pkgutil.iter_modules(game.__path__):
        importlib.import_module(f"{game.__name__}.{module.name}")
print(*sys.modules)
"""
    imported_modules = run_process(sys.executable, "-c", code).stdout.split()
    assert "hotdice.yahtzee.solve" in imported_modules and "hotdice.player" not in imported_modules


def test_review_reads_stdin_and_writes_ascii():
    log = "@rules facebook\nZoë: 444423 bank"
    process = run_process(*COMMAND, "farkle", "review", "-", stdin=log, PYTHONIOENCODING="ascii")
    assert "bank 800" in process.stdout and process.stdout.isascii()


@requires_posix
def test_closed_pipe_exits_silently():
    read_descriptor, write_descriptor = os.pipe()
    os.close(read_descriptor)
    process = subprocess.run([*COMMAND, "farkle", "odds"], stdout=write_descriptor, stderr=PIPE)
    os.close(write_descriptor)
    assert (process.returncode, process.stderr) == (-signal.SIGPIPE, b"")


@requires_posix
@pytest.mark.slow
def test_cold_command_shows_progress_and_exits_silently_on_sigint(tmp_path):
    environment = os.environ | {"HOTDICE_CACHE": str(tmp_path)}
    command = [*COMMAND, "yahtzee", "advise", "11346"]
    with subprocess.Popen(command, stdout=PIPE, stderr=PIPE, env=environment) as process:
        assert process.stderr.readline().rstrip().endswith(b"...")
        process.send_signal(signal.SIGINT)
        assert (*process.communicate(), process.returncode) == (b"", b"", 130)


@pytest.mark.slow
def test_unwritable_cache_keeps_json_output_valid(tmp_path):
    (tmp_path / "file").touch()  # not even root can create a directory inside a regular file
    process = run_process(
        *COMMAND, "yahtzee", "solve", "--json", HOTDICE_CACHE=str(tmp_path / "file/cache")
    )
    assert json.loads(process.stdout)["value"] == Yahtzee().solve().value
    assert process.stderr and "Traceback" not in process.stderr


@pytest.mark.slow
@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs Linux's /dev/full")
@pytest.mark.parametrize(
    ("arguments", "expected_status", "expected_stderr"),
    [
        ("rules >/dev/full", 1, "hotdice: cannot write the output (No space left on device)\n"),
        ("--help >/dev/full", 1, "hotdice: cannot write the output (No space left on device)\n"),
        ("farkle review - <&-", 2, "hotdice: cannot read standard input (it is closed)\n"),
        ("farkle advise 7 2>/dev/full", 2, ""),
        ("farkle advise 7 2>&-", 2, ""),
        ("farkle odds >&-", 0, ""),
    ],
)
def test_full_or_closed_stream_sets_exit_status(arguments, expected_status, expected_stderr):
    process = subprocess.run(
        f"{shlex.join(COMMAND)} {arguments}", shell=True, capture_output=True, text=True
    )
    assert (process.returncode, process.stdout, process.stderr) == (
        expected_status,
        "",
        expected_stderr,
    )


def test_cache_directory_expands_tilde(tmp_path):
    code = "from hotdice._cache import storage; print(storage.get_cache_directory())"
    home_variables = {"HOME": str(tmp_path), "USERPROFILE": str(tmp_path)}
    process = run_process(sys.executable, "-c", code, HOTDICE_CACHE="~/c", **home_variables)
    assert process.stdout.startswith(str(tmp_path / "c"))


@pytest.mark.parametrize("command", [("chart",), ("card", "bank = 300")])
def test_save_ignores_matplotlib_backend(command, tmp_path):
    path = tmp_path / "page.png"
    run_process(*COMMAND, "farkle", *command, "--save", path, MPLBACKEND="uninstalled-backend")
    assert path.read_bytes().startswith(b"\x89PNG")
