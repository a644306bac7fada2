"""Stored results of computations that are too slow for every build. `./run long` runs them."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from compendium.project import NOTEBOOKS, BuildError

RESULTS_DIRECTORY = NOTEBOOKS / "long"

# The name of the computation that `./run long` is running in this process; otherwise empty.
active_name = ""


def load_record(name: str) -> dict[str, Any]:
    """Return the stored record of a computation.

    Its keys are `arguments`, `result`, the `command` and `commit` that produced it, and the
    `seconds`, `cpu-seconds` and `megabytes` that it used.
    """
    try:
        return json.loads((RESULTS_DIRECTORY / f"{name}.json").read_text("utf-8"))
    except OSError, ValueError:
        raise BuildError(f"{name} has no stored result; ./run long {name} makes it") from None


def result(name: str, function: Callable[..., Any], **arguments: Any) -> Any:
    """Return the result of `function(**arguments)` that `./run long` stored under `name`.

    `function` is not called here. The arguments and the result must be serializable as JSON.
    """
    record = load_record(name)
    # The round trip converts tuples to lists and keys to strings, as in the stored record.
    normalized_arguments = json.loads(json.dumps(arguments))
    if record["arguments"] != normalized_arguments:
        raise BuildError(
            f"the stored result of {name} is for {record['arguments']}, not for {arguments}; "
            f"./run long {name} makes it again"
        )
    return record["result"]


def steps[Item](items: Iterable[Item]) -> Iterator[Item]:
    """Yield `items` in order. Under `./run long`, log each step to standard error."""
    item_list = list(items)
    for step, item in enumerate(item_list, 1):
        if active_name:
            print(f"{active_name}: step {step} of {len(item_list)}", file=sys.stderr, flush=True)
        yield item
