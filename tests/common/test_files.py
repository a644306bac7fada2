"""Atomic writes that are killed, or that run concurrently."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from hotdice._common import files

# `os._exit` skips every `finally` block, as SIGKILL does.
KILLED_WRITER = """
import os, sys
from hotdice._common import files
os.replace = lambda *_: os._exit(9)
files.save_file(sys.argv[1], "partial")
"""


@pytest.mark.parametrize("name", ["chart.csv", "chart [1]*.csv", "c" * 100])
def test_write_atomically_deletes_temporary_files_of_killed_writers(tmp_path, name):
    unrelated_names = {".other.csv.0123abcd.partial", f".{name[:40]}.notes.partial"}
    for unrelated_name in unrelated_names:
        (tmp_path / unrelated_name).touch()
    for _ in range(2):
        command = [sys.executable, "-c", KILLED_WRITER, tmp_path / name]
        assert subprocess.run(command, check=False).returncode == 9
        assert len({*os.listdir(tmp_path)} - unrelated_names) == 1
    files.save_file(tmp_path / name, "complete")
    assert {*os.listdir(tmp_path)} == {name, *unrelated_names}


def test_write_atomically_retries_after_concurrent_write(tmp_path, monkeypatch):
    path = tmp_path / "chart.csv"

    def replace_after_concurrent_write(source, target):
        monkeypatch.undo()
        files.write_atomically(path, "concurrent")
        assert not source.exists()
        source.replace(target)

    monkeypatch.setattr(Path, "replace", replace_after_concurrent_write)
    files.write_atomically(path, "last")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["last"]
