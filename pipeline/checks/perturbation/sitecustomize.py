"""Add a few ulps of noise to every solved table, and to every result of the built-in `sum`.

Python imports this module at start-up if its directory is on `PYTHONPATH`. The noise is
deterministic, so a failure can be reproduced. Integer values stay exact, as on any machine.
"""

import builtins
import math
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hotdice._cache import memoization

MAX_ULPS = 4

_exact_sum, _exact_cache_on_disk = builtins.sum, memoization.cache_on_disk


def perturb_sum(iterable: Iterable[Any], /, start: Any = 0) -> Any:
    """Return `sum(iterable, start)` with noise that depends on the terms and on their order."""
    terms = tuple(iterable)
    total = _exact_sum(terms, start)
    if not isinstance(total, float) or not math.isfinite(total) or total.is_integer():
        return total
    ulps = hash(terms) % (2 * MAX_ULPS + 1) - MAX_ULPS
    return total + ulps * math.ulp(total)


def perturb_table(table: NDArray[Any]) -> NDArray[Any]:
    """Return a copy of a float64 `table` with independent noise in each element."""
    if table.dtype != np.float64:
        return table
    ulps = np.random.default_rng(table.size).integers(
        -MAX_ULPS, MAX_ULPS, table.shape, np.int8, endpoint=True
    )
    is_inexact = np.isfinite(table) & (table != np.rint(table))
    noise = np.spacing(table, where=is_inexact, out=np.zeros_like(table)) * ulps
    return table + noise


def perturb_solver[**P](solve: Callable[P, NDArray[Any]]) -> Callable[P, NDArray[Any]]:
    """Cache the tables of `solve` as usual, and perturb each one as it is returned."""
    cached_solve = _exact_cache_on_disk(solve)

    @wraps(solve)
    def solve_with_noise(*args: P.args, **kwargs: P.kwargs) -> NDArray[Any]:
        return perturb_table(cached_solve(*args, **kwargs))

    return solve_with_noise


builtins.sum, memoization.cache_on_disk = perturb_sum, perturb_solver
