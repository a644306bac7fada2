"""Calling a user's `estimate`: an approximate value function for Yahtzee."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hotdice._common.errors import InputError, format_value
from hotdice._common.tables import Table
from hotdice.player.evaluation.function_strategy import format_exception

type ValueEstimator = Callable[..., ArrayLike]  # takes the table of positions, or named columns

_COLUMNS = ("open", "upper", "yahtzee")
_MAX_MAGNITUDE = 1e6  # above this, rounding error would hide a difference between two moves


def compute_estimates(estimator: ValueEstimator, positions: Table) -> NDArray[np.float64]:
    """Return the validated value that `estimator` gives each row of `positions`: [row]."""
    if not callable(estimator):
        raise InputError(
            f"estimate must be a function of the positions, not {format_value(estimator)}"
        )
    positions_copy = Table({name: positions[name].copy() for name in _COLUMNS})
    columns = {name: positions_copy[name] for name in _list_column_parameters(estimator)}
    try:
        output = estimator(**columns) if columns else estimator(positions_copy)
    except Exception as error:
        raise InputError(f"the estimate raised {format_exception(error)}") from error

    estimates = _broadcast_output(output, row_count=len(positions.upper))
    is_in_range = abs(estimates) <= _MAX_MAGNITUDE  # false for NaN
    if not is_in_range.all():
        row = is_in_range.argmin()
        position_text = ", ".join(f"{name}={positions[name][row]}" for name in _COLUMNS)
        raise InputError(
            f"the estimate gave {estimates[row]} at {position_text}; "
            f"give points within ±{_MAX_MAGNITUDE:,.0f}"
        )
    return estimates


def _list_column_parameters(estimator: ValueEstimator) -> list[str]:
    """Return the columns that `estimator` takes by keyword; none if it takes the whole table."""
    try:
        parameters = inspect.signature(estimator).parameters
    except ValueError:  # some built-in functions have no signature
        return []
    if [parameter.kind for parameter in parameters.values()] == [inspect.Parameter.VAR_KEYWORD]:
        return list(_COLUMNS)
    return [name for name in _COLUMNS if name in parameters]


def _broadcast_output(output: Any, row_count: int) -> NDArray[np.float64]:
    """Broadcast `output`, of shape (), (row_count,) or (row_count, 1), to (row_count,)."""
    requirement = f"the estimate must give a number for each of {row_count:,} positions"
    if output is None:
        raise InputError(f"{requirement}, not None")
    try:
        values = np.asarray(output, float)
    except ValueError, TypeError:
        raise InputError(f"{requirement}, not {format_value(output)}") from None
    if values.shape not in ((), (row_count,), (row_count, 1)):
        raise InputError(f"{requirement}, not shape {values.shape}")
    return np.broadcast_to(values.ravel(), row_count)
