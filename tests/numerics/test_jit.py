"""Environment variables with which numba cannot compile a kernel."""

import os
import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("variable", "value"),
    [("NUMBA_DISABLE_JIT", "1"), ("NUMBA_NUM_THREADS", "0"), ("NUMBA_NUM_THREADS", "many")],
)
@pytest.mark.parametrize(
    "arguments",
    ["farkle solve --goal race --target 500", "yahtzee solve --exact --rules plain --open chance"],
)
def test_command_reports_unusable_numba_setting_in_one_line(tmp_path, arguments, variable, value):
    environment = os.environ | {variable: value, "HOTDICE_CACHE": str(tmp_path)}
    command = [sys.executable, "-m", "hotdice", *arguments.split()]
    process = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    error_lines = [line for line in process.stderr.splitlines() if not line.endswith("...")]
    assert (process.returncode, len(error_lines)) == (2, 1), process.stderr
    assert error_lines[0].startswith(f"hotdice: {variable} ")
