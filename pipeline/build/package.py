"""Locking the package's dependencies, building it, and installing it outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path

from packaging.utils import canonicalize_name

from compendium.project import ROOT, BuildError
from pipeline.checkout import LOCK_FILE, PYPROJECT_FILE, create_temporary_directory, read_pyproject

_UV, _PIP, _HATCHLING = ((sys.executable, "-m", tool) for tool in ("uv", "pip", "hatchling"))


def get_python_version() -> str:
    """Return the minor version of Python that the project requires, such as "3.15"."""
    return read_pyproject()["project"]["requires-python"].removeprefix(">=")


def sync_lower_bounds(pyproject_text: str, lock_text: str) -> str:
    """Return `pyproject_text` with each requirement's `>=` bound set to its locked version."""
    locked_versions = dict(re.findall(r"(?m)^([\w.-]+)==(\S+)", lock_text))
    return re.sub(
        r'"([\w.-]+)>=[\w.]+',
        lambda match: f'"{match[1]}>={locked_versions[canonicalize_name(match[1])]}',
        pyproject_text,
    )


def update_lock(*, upgrade: bool) -> None:
    """Write requirements.lock, and copy its versions to the lower bounds in pyproject.toml.

    With `upgrade`, each package moves to its latest allowed release. Otherwise existing pins stay.
    """
    command = [*_UV, "pip", "compile", "pyproject.toml", "--output-file", LOCK_FILE.name]
    command += ["--group=build", "--group=site", "--group=test", "--all-extras"]
    command += ["--universal", f"--python-version={get_python_version()}"]
    command += ["--no-header", "--no-annotate", "-q", *(["--upgrade"] if upgrade else [])]
    if subprocess.run(command, cwd=ROOT).returncode:
        raise BuildError("uv could not resolve the dependencies in pyproject.toml; see above")
    text = sync_lower_bounds(PYPROJECT_FILE.read_text("utf-8"), LOCK_FILE.read_text("utf-8"))
    PYPROJECT_FILE.write_text(text, "utf-8", newline="\n")


def get_isolated_environ() -> dict[str, str]:
    """Return `os.environ` without PYTHONPATH, for a process that must not import the checkout."""
    return {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def create_venv(directory: Path, *requirements: str | Path) -> Path:
    """Install `requirements` at their locked versions in a new venv, and return its interpreter."""
    venv.create(directory, symlinks=os.name != "nt")
    interpreter = directory / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    installers = [
        [*_UV, "pip", "install", "--python", str(interpreter)],
        [*_PIP, "--python", str(interpreter), "install"],  # for a mirror that only pip is given
    ]
    for installer in installers:
        command = [*installer, "-q", "-c", str(LOCK_FILE), *map(str, requirements)]
        if subprocess.run(command, env=get_isolated_environ()).returncode == 0:
            return interpreter
    raise BuildError("the packages could not be installed; see above, and check the network")


def build_distributions(output_directory: Path) -> tuple[Path, Path]:
    """Write the wheel and the sdist to `output_directory`, and return their paths.

    The wheel is built from the sdist, which shows that the sdist is complete.
    """
    with create_temporary_directory() as work_directory:

        def build_target(target: str, source_directory: Path, pattern: str) -> Path:
            command = [*_HATCHLING, "build", "-d", str(work_directory), "-t", target]
            process = subprocess.run(command, cwd=source_directory, capture_output=True)
            if process.returncode:
                raise BuildError(f"the {target} could not be built:\n{process.stderr.decode()}")
            return Path(shutil.copy(next(work_directory.glob(pattern)), output_directory))

        output_directory.mkdir(parents=True, exist_ok=True)
        sdist = build_target("sdist", ROOT, "*.tar.gz")
        shutil.unpack_archive(sdist, work_directory / "source")
        (unpacked_directory,) = (work_directory / "source").iterdir()
        return build_target("wheel", unpacked_directory, "*.whl"), sdist
