"""`./run test` and `./run bench`: the linters, pytest, notebooks on the wheel, and benchmarks."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from compendium.project import NOTEBOOKS, ROOT, BuildError, list_notebooks
from pipeline.build import package
from pipeline.checkout import LOCK_FILE, create_temporary_directory, read_pyproject
from pipeline.notebooks import isolation

# `./run test` skips these. `./run check` and `./run test notebooks` compare their outputs.
SLOWEST_NOTEBOOKS = ("04", "06", "17", "19", "20")

# The tests of one file run in one process, where they share its fixtures.
_PYTEST = ["-m", "pytest", "-q", "--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"]
_NBVAL = ["-m", "pytest", "-q", "--nbval", "--nbval-current-env"]


def _run_python(
    *arguments: str | Path,
    interpreter: str | Path = sys.executable,
    cwd: Path = ROOT,
    environment: Mapping[str, str] = os.environ,
    buffered: bool = False,
) -> None:
    """Run Python with `arguments`, and raise `BuildError` if it fails.

    If `buffered`, print its output only when it exits, so that parallel jobs do not interleave.
    """
    command_line = f"$ python {' '.join(map(str, arguments))}\n"
    if not buffered:
        print(command_line, end="", flush=True)
    process = subprocess.run(
        [interpreter, *arguments],
        cwd=cwd,
        env=environment,
        capture_output=buffered,
        errors="replace",
    )
    if buffered:
        print(command_line + process.stdout + process.stderr, end="", flush=True)
    if process.returncode:
        raise BuildError(f"`{' '.join(map(str, arguments[:3]))}` failed")


def _run_in_parallel(*jobs: Callable[[], None]) -> None:
    """Run all `jobs` to completion, two at a time, and raise the error of the first that failed."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin on busy cores
    with ThreadPoolExecutor(2) as pool:
        for future in [pool.submit(job) for job in jobs]:
            future.result()


def _run_linters() -> None:
    _run_python("-m", "ruff", "check", ".", "run")
    _run_python("-m", "ruff", "format", "--check", ".", "run")
    lint_imports = "from importlinter.cli import lint_imports_command as lint; lint()"
    _run_python("-c", lint_imports, buffered=True)


def run_all_tests() -> None:
    _run_linters()
    notebook_names = [name for name in list_notebooks() if name[:2] not in SLOWEST_NOTEBOOKS]
    _run_in_parallel(
        lambda: _run_python(*_PYTEST, "--durations=10"),
        lambda: _run_python("-m", "mypy", buffered=True),
        lambda: run_notebook_tests(notebook_names, buffered=True),
    )


def run_quick_tests() -> None:
    _run_linters()
    notebook_paths = [f"notebooks/{name}.ipynb" for name in list_notebooks("01", "02")]
    _run_in_parallel(
        lambda: _run_python(*_PYTEST, "-m", "not slow"),
        lambda: _run_python("-m", "mypy", buffered=True),
        lambda: _run_python(*_NBVAL, *notebook_paths, buffered=True),
    )


def run_preset_tests() -> None:
    """Run the tests marked `weekly`: each notebook under every preset of its game."""
    _run_python("-m", "pytest", "-q", "-m", "weekly")


def run_notebook_tests(selectors: Sequence[str], *, buffered: bool = False) -> None:
    """Run each stored notebook in an empty directory on the wheel, and compare its outputs."""
    names = list_notebooks(*selectors)
    with create_temporary_directory() as directory:
        wheel, _ = package.build_distributions(directory / "dist")
        interpreter = package.create_venv(directory / "venv", f"{wheel}[notebooks]", "nbval")
        for name in names:
            (directory / name).mkdir()
            shutil.copy(NOTEBOOKS / f"{name}.ipynb", directory / name)
        environment = package.get_isolated_environ()
        environment |= isolation.build_environment(directory / "ipython")
        _run_python(
            *_NBVAL,
            "--durations=10",
            *names,
            interpreter=interpreter,
            cwd=directory,
            environment=environment,
            buffered=buffered,
        )


def run_benchmarks(names: Sequence[str]) -> None:
    """Install the dependency group `bench`, and run benchmarks/NAME.py for each of `names`."""
    requirements = read_pyproject()["dependency-groups"]["bench"]
    _run_python("-m", "uv", "pip", "install", "-q", "-c", LOCK_FILE.name, *requirements)
    for name in names:
        _run_python(f"benchmarks/{name}.py")
