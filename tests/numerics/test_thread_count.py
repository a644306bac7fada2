"""The number of threads of `map_parallel`, which the environment can set."""

import os
import subprocess
import sys

import pytest

from hotdice import InputError
from hotdice._numerics import parallel


@pytest.mark.parametrize(("setting", "expected"), [("3", 3), ("", os.process_cpu_count())])
def test_thread_count_follows_environment_without_importing_numba(setting, expected):
    code = (
        "import sys, hotdice._numerics.parallel as p; print(p.thread_count, 'numba' in sys.modules)"
    )
    environment = os.environ | {"NUMBA_NUM_THREADS": setting}
    output = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert output.split() == [str(expected), "False"]


@pytest.mark.parametrize("setting", ["0", "-1", "many"])
def test_thread_count_rejects_invalid_setting(monkeypatch, setting):
    monkeypatch.setenv("NUMBA_NUM_THREADS", setting)
    with pytest.raises(InputError, match="NUMBA_NUM_THREADS takes a positive integer"):
        parallel._read_thread_count()
