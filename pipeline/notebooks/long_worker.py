"""The worker process of one long computation. Its arguments are those of `run_computation`."""

import json
import runpy
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
lazy import resource  # Windows lacks it

from compendium import long
from compendium.project import BuildError
from hotdice._common import files, progress


def _get_peak_megabytes() -> int | None:
    """Return the peak resident memory of this process, or None on Windows."""
    if sys.platform == "win32":
        return None
    units_per_megabyte = 1e6 if sys.platform == "darwin" else 1e3
    return round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / units_per_megabyte)


def run_computation(target_name: str, notebook_path: str, record_path: str) -> None:
    """Run a notebook up to its `long.result(target_name, ...)`, compute that result, and exit.

    The result, its arguments, and its time and memory are written to `record_path` as JSON.
    """
    load_result = long.result

    def load_or_compute(name: str, function: Callable[..., Any], **arguments: Any) -> Any:
        if name != target_name:
            return load_result(name, function, **arguments)
        long.active_name, progress.is_enabled = name, True
        start_time, cpu_start_time = time.monotonic(), time.process_time()
        result = function(**arguments)
        record = {
            "seconds": round(time.monotonic() - start_time),
            "cpu-seconds": round(time.process_time() - cpu_start_time),
            "megabytes": _get_peak_megabytes(),
            "arguments": arguments,
            "result": result,
        }
        record_json = json.dumps(record, default=lambda array: array.tolist())
        files.write_atomically(Path(record_path), record_json)
        sys.exit()

    long.result = load_or_compute
    runpy.run_path(notebook_path, run_name="__main__")


if __name__ == "__main__":
    try:
        run_computation(*sys.argv[1:])
    except BuildError as error:
        sys.exit(f"run: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
