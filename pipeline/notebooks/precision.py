"""Detect floats that a notebook displays at full precision.

The last digits of such a float depend on the order of summation and on the CPU, so the notebook's
output would differ from one machine to another.
"""

import re
from collections.abc import Iterable, Iterator

from nbformat import NotebookNode

from compendium import claims
from pipeline.notebooks.outputs import Results

_DECIMAL = re.compile(r"(?<![\w.])\d+\.\d+")


def _is_float_repr(decimal: str) -> bool:
    """Return whether `decimal` has too many significant digits, and is the `repr` of a float."""
    digits = decimal.replace(".", "").lstrip("0")
    mantissa = repr(float(decimal)).partition("e")[0]
    return len(digits) > claims.MAX_FLOAT_DIGITS and mantissa.replace(".", "").lstrip("0") == digits


def _iterate_exact_texts(notebook_results: Iterable[Results]) -> Iterator[str]:
    """Yield the recorded texts that do not come from a float, such as exact or published values."""
    for results in notebook_results:
        for value in results["values"].values():
            if value["kind"] != "floating-point":
                yield value["text"]
        for key, check in results["claims"].items():
            yield from (claim.printed for claim in claims.entry(key).claims)
            for cell in check["cells"]:
                if cell["kind"] != "floating-point":
                    yield from (cell["computed"], cell.get("assuming", ""))


def find_full_precision_floats(
    notebook: NotebookNode, notebook_results: Iterable[Results]
) -> Iterator[tuple[int, str]]:
    """Yield the cell index and the digits of each float that `notebook` shows at full precision.

    A long decimal is accepted if `notebook_results` record it as other than floating-point.
    """
    exact_decimals = set(_DECIMAL.findall(" ".join(_iterate_exact_texts(notebook_results))))
    for cell_index, cell in enumerate(notebook.cells):
        for output in cell.get("outputs", []):
            text = output.get("text") or output.get("data", {}).get("text/plain", "")
            for decimal in _DECIMAL.findall(text):
                if _is_float_repr(decimal) and decimal not in exact_decimals:
                    yield cell_index, decimal
