"""The wheel, as a player installs it. `./run test` runs the notebooks on it."""

import subprocess
import sys
import tarfile
import zipfile

import pytest

from compendium import long
from compendium.project import GENERATED, PUBLISHED, ROOT
from hotdice._cache import memoization
from hotdice.yahtzee import solve
from pipeline.build import package
from pipeline.checkout import get_version

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def distributions(tmp_path_factory):
    return package.build_distributions(tmp_path_factory.mktemp("dist"))


def run_command(*command):
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


def test_wheel_bundles_notebook_data_and_sdist_has_build_files(distributions):
    wheel, sdist = distributions
    data_paths = [
        *PUBLISHED.rglob("*.toml"),
        *GENERATED.glob("*.json"),
        ROOT / "paper/references.bib",
    ]
    data_paths += long.RESULTS_DIRECTORY.glob("*.json")
    bundled_names = {name for name in zipfile.ZipFile(wheel).namelist() if "/carried/" in name}
    assert bundled_names == {
        f"compendium/carried/{path.relative_to(ROOT).as_posix()}" for path in data_paths
    }
    with tarfile.open(sdist) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    assert {"run", "requirements.lock", "LICENSE", "notebooks/99-ledger.ipynb"} <= names
    assert {".python-version", ".node-version", "environment.yml", ".ci/setup.sh"} <= names
    assert {".binder/environment.yml", ".binder/postBuild"} <= names
    assert {"pipeline/build/tasks.py", "pyproject.toml", "README.md"} <= names
    packages = {name.partition("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert packages == {"hotdice", "compendium", f"hotdice-{get_version()}.dist-info"}


def test_installed_command_runs_outside_checkout_without_jupyter(
    distributions, tmp_path, monkeypatch
):
    argument_lists = [["farkle", "odds"], ["yahtzee", "review", ROOT / "docs/examples/yahtzee.txt"]]
    expected = [
        run_command(sys.executable, "-m", "hotdice", *arguments) for arguments in argument_lists
    ]
    python = package.create_venv(tmp_path / "venv", distributions[0])
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.chdir(tmp_path)

    find_jupyter = "import importlib.util as u; print(u.find_spec('jupyter_core'))"
    assert run_command(python, "-c", find_jupyter).strip() == "None"
    assert [
        run_command(python.with_name("hotdice"), *arguments) for arguments in argument_lists
    ] == expected
    # A cache key depends on the code and not on its path, so the wheel finds the checkout's tables.
    print_key = (
        "from hotdice._cache import memoization; from hotdice.yahtzee import solve; "
        "print(memoization.get_entry_path(solve.value, 0).name)"
    )
    assert (
        run_command(python, "-c", print_key).strip()
        == memoization.get_entry_path(solve.value, 0).name
    )
    run_command(python.with_name("hotdice"), "farkle", "chart", "--save", "chart.pdf")
    assert (tmp_path / "chart.pdf").exists()

    build_process = subprocess.run([python, "-m", "compendium"], capture_output=True, text=True)
    assert build_process.returncode == 1 and build_process.stderr.count("\n") == 1
    assert "checkout" in build_process.stderr
