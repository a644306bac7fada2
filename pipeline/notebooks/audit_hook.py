"""An audit hook for the build's kernels, which logs each path that a notebook executes or reads."""

import json
import os
import sys
from pathlib import Path
from typing import Any, NamedTuple

_LOG_NAME = "file-accesses.jsonl"  # in the kernel's IPYTHONDIR
_EVENTS = ("exec", "open", "os.listdir", "os.scandir")


class FileAccess(NamedTuple):
    """One of the audit `_EVENTS`, and the absolute path of its file or directory."""

    event: str
    path: Path


def install() -> None:
    """Start logging. This runs in the kernel, before its first cell."""
    log_path = Path(os.environ["IPYTHONDIR"], _LOG_NAME)
    log_descriptor = os.open(log_path, os.O_WRONLY | os.O_CREAT)
    logged_accesses = set()

    def log_event(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _EVENTS:
            return
        path = getattr(arguments[0], "co_filename", None) if event == "exec" else arguments[0]
        if isinstance(path, str | os.PathLike) and (event, path) not in logged_accesses:
            logged_accesses.add((event, path))
            os.write(log_descriptor, json.dumps([event, os.path.abspath(path)]).encode() + b"\n")

    sys.addaudithook(log_event)


def read_log(ipython_directory: Path) -> list[FileAccess]:
    """Return the accesses of the kernel whose IPYTHONDIR was `ipython_directory`."""
    lines = (ipython_directory / _LOG_NAME).read_text().splitlines()
    return [FileAccess(event, Path(path).resolve()) for event, path in map(json.loads, lines)]
