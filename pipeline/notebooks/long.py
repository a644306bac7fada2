"""`./run long`: repeat the long computations, each in its own process and with an empty cache."""

import ast
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from compendium import long
from compendium.project import NOTEBOOKS, BuildError, list_notebooks
from hotdice._common import files
from pipeline import checkout
from pipeline.checks import comparison
from pipeline.notebooks import long_worker

# The last bits of some solvers' results depend on the CPU.
_TOLERANCE = comparison.Tolerance(relative=1e-8, absolute=1e-8)
_MAX_DIFFERENCES = 10  # reported for one computation
_MULTILINE_NUMBER_LIST = re.compile(r"\[\n[-+\d\s.,e]+\]")


def find_computations() -> dict[str, Path]:
    """Return the notebook of each long computation, by the computation's name.

    They are in source order, as a computation may read the stored result of an earlier one.
    """
    notebook_paths = {}
    for notebook_name in list_notebooks():
        path = NOTEBOOKS / f"{notebook_name}.py"
        nodes = ast.walk(ast.parse(path.read_bytes(), path))
        calls = [node for node in nodes if isinstance(node, ast.Call)]
        for call in sorted(calls, key=lambda call: call.lineno):
            if ast.unparse(call.func) == "long.result":
                if not isinstance(call.args[0], ast.Constant):
                    raise BuildError(
                        f"{path.name}:{call.lineno}: the name in long.result must be a literal"
                    )
                notebook_paths[str(call.args[0].value)] = path
    return notebook_paths


def _run_worker(name: str, notebook_path: Path) -> dict[str, Any]:
    """Run the computation `name` in a new process, and return its record."""
    provenance = {
        "command": f"./run long {name}",
        "commit": checkout.get_commit_hash() or "unknown",
    }
    with checkout.create_temporary_directory() as directory:
        record_path = directory / "record.json"
        subprocess.run(
            [sys.executable, "-P", "-m", long_worker.__name__, name, notebook_path, record_path],
            cwd=NOTEBOOKS,
            env=os.environ | {"HOTDICE_CACHE": str(directory / "cache"), "MPLBACKEND": "agg"},
            stdout=subprocess.DEVNULL,  # the output of the cells before the computation
        )
        if not record_path.exists():
            raise BuildError(f"{name} did not finish; the results before it are kept")
        return provenance | json.loads(record_path.read_bytes())


def _compute_records(names: Sequence[str]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield the name and the new record of each of `names`, or with none of every computation."""
    notebook_paths = find_computations()
    for name in names:
        if name not in notebook_paths:
            choices = ", ".join(notebook_paths)
            raise BuildError(f"there is no long computation {name}; there are {choices}")
    for name in names or notebook_paths:
        print(f"Computing {name}, from {notebook_paths[name].name}", flush=True)
        yield name, _run_worker(name, notebook_paths[name])


def _format_record(record: dict[str, Any]) -> str:
    """Return `record` as indented JSON, with each list of numbers on one line."""
    text = json.dumps(record, indent=1)
    return _MULTILINE_NUMBER_LIST.sub(lambda match: "".join(match[0].split()), text) + "\n"


def update_results(names: Sequence[str]) -> None:
    """Recompute `names`. Each record is written at once, so a killed run keeps the earlier ones."""
    for name, record in _compute_records(names):
        files.write_atomically(long.RESULTS_DIRECTORY / f"{name}.json", _format_record(record))
        print(f"Wrote notebooks/long/{name}.json ({record['seconds']} s)", flush=True)


def check_results(names: Sequence[str]) -> None:
    """Recompute `names`, write nothing, and raise `BuildError` if a stored result differs."""
    errors = []
    for name, record in _compute_records(names):
        old, new = long.load_record(name)["result"], record["result"]
        differences = list(map(str, comparison.find_differences(old, new, (name,), _TOLERANCE)))
        status = "differs" if differences else "matches"
        print(f"{name} {status} ({record['seconds']} s)", flush=True)
        errors += comparison.truncate_lines(differences, _MAX_DIFFERENCES)
    if errors:
        raise BuildError("\n  ".join(["the stored results differ from the new ones:", *errors]))
