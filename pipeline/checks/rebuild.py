"""`./run check`: rebuild a copy of the sources from an empty cache, and compare the outputs."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from textwrap import indent

from compendium.project import GENERATED, ROOT, BuildError, list_notebooks
from hotdice._cache import storage
from pipeline.build import reference
from pipeline.checkout import create_temporary_directory, format_path
from pipeline.checks import audit, changes, comparison, perturbation
from pipeline.notebooks import sources
from pipeline.paper import typesetting

_SOURCE_PATHS = ["src", "notebooks", "paper", "README.md", "pipeline", "pyproject.toml"]
_SOURCE_PATHS += ["requirements.lock", "CITATION.cff", "LICENSE"]
# The recorded results come first, as a difference in them explains those in the other files.
OUTPUT_PATTERNS = ["paper/generated/*.json", "notebooks/*.ipynb", "figures/*.*", "figures/slides/*"]
OUTPUT_PATTERNS += ["paper/figures/*", "paper/generated/*.tex", "paper/*.pdf", "README.md"]
OUTPUT_PATTERNS += map(format_path, reference.PAGES)
_MAX_DIFFERENCES = 3  # reported for one file, unless it holds a notebook's results


def _copy_sources(copy_root: Path, notebook_names: list[str]) -> None:
    """Copy the build's inputs to `copy_root`.

    The committed results of `notebook_names` are copied too, so that a notebook that fails can
    report which results had changed.
    """
    ignore_outputs = shutil.ignore_patterns("*.ipynb", "generated", "*.pdf", "__pycache__", ".*")
    for path in _SOURCE_PATHS:
        if (ROOT / path).is_dir():
            shutil.copytree(ROOT / path, copy_root / path, ignore=ignore_outputs)
        else:
            shutil.copy(ROOT / path, copy_root / path)
    results_directory = copy_root / GENERATED.relative_to(ROOT)
    results_directory.mkdir()
    for name in notebook_names:
        shutil.copy(GENERATED / f"{name}.json", results_directory)


def _select_cache_directory(fallback: Path) -> Path:
    """Return the configured cache if it is empty, and otherwise `fallback`.

    On a fresh clone, the rebuild thus fills the cache for later commands.
    """
    cache_directory = storage.get_cache_directory()
    return fallback if any(cache_directory.glob("*")) else cache_directory


def _build_copy(copy_root: Path, selectors: Sequence[str], perturbed: bool) -> None:
    """Run the build in `copy_root`, with the copy's own code and an empty cache."""
    python_path = os.pathsep.join([str(copy_root / "src"), str(copy_root)])
    environment = os.environ | {"PYTHONPATH": python_path}
    if perturbed:  # its tables must never enter the configured cache
        environment |= perturbation.build_environment(python_path)
        environment["HOTDICE_CACHE"] = str(copy_root / "cache")
    else:
        environment["HOTDICE_CACHE"] = str(_select_cache_directory(copy_root / "cache"))
    command = [sys.executable, "-m", "pipeline", "build", *selectors]
    process = subprocess.run(
        command, cwd=copy_root, env=environment, stderr=subprocess.PIPE, errors="replace"
    )
    if process.returncode:
        raise BuildError(f"the rebuild failed: {process.stderr.removeprefix('run: ').strip()}")
    print(process.stderr, end="", file=sys.stderr)


def _locate_difference(path: Path, difference: comparison.Difference) -> str:
    """Return the file and line of a `difference` in `path`; for a notebook, those in its source."""
    match difference.path:
        case ("cells", int(cell_index), *_):
            return sources.locate_cell(path.stem, cell_index)
        case (int(line_index), *_):
            return f"{path.as_posix()}:{line_index + 1}"
    return path.as_posix()


def _describe_differences(path: Path, copy_root: Path) -> str:
    """Return how the output at the relative `path` differs from its rebuild, if it does."""
    differences = comparison.compare_files(ROOT / path, copy_root / path)
    if not differences:
        return ""
    if ROOT / path.parent == GENERATED and path.suffix == ".json":
        old, new = (json.loads((root / path).read_bytes()) for root in (ROOT, copy_root))
        lines = changes.describe_changes(path.stem, old, new)
    else:
        lines = [
            f"{_locate_difference(path, difference)}: {difference.format_values()}"
            for difference in differences
        ]
        lines = comparison.truncate_lines(lines, _MAX_DIFFERENCES)
        if "figures" in path.parts and (locations := changes.locate_key_uses(path.stem)):
            lines.append(f"shown in {', '.join(locations)}")
    return f"{path.as_posix()} differs from its rebuild\n" + indent("\n".join(lines), "  ")


def _raise_on_errors(errors: list[str]) -> None:
    if errors:
        raise BuildError("the committed files fail the check:\n" + indent("\n".join(errors), "  "))


def check_rebuild(selectors: Sequence[str], *, perturbed: bool = False) -> None:
    """Audit and rebuild the notebooks of `selectors`, or with none the whole project.

    If `perturbed`, the rebuild uses other floating-point rounding. Raise `BuildError` if a
    committed file fails the audit or differs from its rebuild.
    """
    notebook_names = list_notebooks(*selectors)
    if selectors:
        _raise_on_errors([error for name in notebook_names for error in audit.audit_notebook(name)])
    else:
        _raise_on_errors(list(audit.audit_project()))
    with create_temporary_directory() as copy_root:
        _copy_sources(copy_root, notebook_names)
        _build_copy(copy_root, selectors, perturbed)
        output_paths = [
            path.relative_to(copy_root)
            for pattern in OUTPUT_PATTERNS
            for path in sorted(copy_root.glob(pattern))
        ]
        descriptions = [_describe_differences(path, copy_root) for path in output_paths]
        _raise_on_errors(list(filter(None, descriptions)))
        identical_count = sum(
            (ROOT / path).read_bytes() == (copy_root / path).read_bytes() for path in output_paths
        )
    print(f"All {len(output_paths)} rebuilt files match, {identical_count} of them byte for byte.")
    if not selectors and not typesetting.has_tex():
        print("The PDF was not checked, as TeX is missing.")
