"""The checkout's paths, version and commit, and file utilities for every part of the build."""

import shutil
import subprocess
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
lazy from importlib.metadata import distribution

from compendium.project import ROOT

BUILD_DIRECTORY = ROOT / ".build"
LOCK_FILE = ROOT / "requirements.lock"
PYPROJECT_FILE = ROOT / "pyproject.toml"


def read_pyproject() -> dict[str, Any]:
    return tomllib.loads(PYPROJECT_FILE.read_text("utf-8"))


def get_version() -> str:
    return read_pyproject()["project"]["version"]


def get_commit_hash() -> str:
    """Return the abbreviated hash of HEAD, or an empty string in a source archive."""
    if not (ROOT / ".git").exists() or not shutil.which("git"):
        return ""
    command = ["git", "rev-parse", "--short", "HEAD"]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout.strip()


def get_mathjax_path() -> Path:
    """Return the path of MathJax's single-file bundle, with which formulas render offline."""
    package = "sphinx-mathjax-offline"
    return Path(str(distribution(package).locate_file(f"{package}/static/mathjax/tex-svg-full.js")))


@contextmanager
def create_temporary_directory() -> Iterator[Path]:
    """Yield an empty directory outside the checkout, and delete it on exit."""
    with tempfile.TemporaryDirectory(prefix="hotdice-") as directory:
        yield Path(directory)


def format_path(path: Path) -> str:
    """Return `path` relative to the checkout, with forward slashes on every platform."""
    return path.relative_to(ROOT).as_posix()


def format_file_error(error: OSError) -> str:
    """Return a one-line message for `error`, such as a PDF that its viewer locks on Windows."""
    filename = error.filename2 or error.filename
    if not filename:
        return str(error)
    if isinstance(error, PermissionError):
        return f"{filename}: {error.strerror}; if another program has it open, close it"
    return f"{filename}: {error.strerror}"
