"""Numeric result tables, which render in a terminal or in Jupyter and save as CSV.

A table is a `dict` of columns, so `pandas.DataFrame` accepts it.
"""

import io
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, override
lazy import csv

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hotdice._common import files, rendering
from hotdice._common.errors import InputError, format_value
from hotdice._common.noise import format_float

_MAX_DISPLAYED_ROWS = 25
_EDGE_ROW_COUNT = 5  # a longer table displays this many rows at each end


class Table(dict[str, Any]):
    """Named columns of equal length, with a `title` and the `kind` of their numbers.

    `table["value"]` or `table.value` is a column, as a NumPy array. If the rows have `labels`, a
    column is a dict by label instead. `pandas.DataFrame(table)` takes either form. `kind`
    says how the numbers were computed, such as "exact", "floating-point" or "simulated".

    >>> from hotdice import Farkle
    >>> table = Farkle("facebook").table()
    >>> list(table)
    ['dice', 'held', 'value']
    >>> table.value[(table.dice == 5) & (table.held == 100)].round(2)
    array([399.83])
    """

    def __init__(
        self,
        columns: Mapping[str, ArrayLike],
        title: str = "",
        labels: Sequence[str] = (),
        kind: str = "floating-point",
    ) -> None:
        self.title, self.labels, self.kind = title, tuple(labels), kind
        for name, column in columns.items():
            values = np.asarray(column)
            self[name] = dict(zip(labels, values.tolist(), strict=True)) if labels else values

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"this table has no column {name!r}, only {', '.join(self)}")
        return self[name]

    def save(self, file: files.FilePath, replace: bool = False) -> None:
        """Write every row to a .csv `file`, with a header and at full precision.

        An existing file with other content is overwritten only if `replace` is true.
        """
        files.validate_suffix(file, "a table", "csv")
        buffer, columns = io.StringIO(), self._get_columns()
        writer = csv.writer(buffer, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows(zip(*(column.tolist() for column in columns.values())))
        files.save_file(file, buffer.getvalue(), replace)

    def _get_columns(self) -> dict[str, NDArray[Any]]:
        """Return each column as an array. Any labels come first, as the column `row`."""
        if not self.labels:
            return {name: np.asarray(column) for name, column in self.items()}
        arrays = {name: np.array(list(column.values())) for name, column in self.items()}
        return {"row": np.array(self.labels)} | arrays

    def _format_caption(self) -> str:
        row_count = len(next(iter(self._get_columns().values())))
        noun = "row" if row_count == 1 else "rows"
        return f"{self.title} ({self.kind}; {row_count:,} {noun})".strip()

    def _build_blocks(self) -> rendering.Blocks:
        columns = self._get_columns()
        # Columns of objects (O) and strings (U) are left-aligned, and the others right-aligned.
        align = "".join("<" if column.dtype.kind in "OU" else ">" for column in columns.values())
        cells_by_column = [_format_cells(column) for column in columns.values()]
        rows = list(zip(*cells_by_column))
        return [self._format_caption(), rendering.TextTable(list(columns), align, rows)]

    def __repr__(self) -> str:
        return rendering.render_text(self._build_blocks())

    def _repr_html_(self) -> str:
        return rendering.render_html(self._build_blocks())


def _format_cells(column: NDArray[Any]) -> list[str]:
    """Format a column for display. The middle of a long column is elided."""
    if len(column) > _MAX_DISPLAYED_ROWS:
        return [
            *_format_cells(column[:_EDGE_ROW_COUNT]),
            "...",
            *_format_cells(column[-_EDGE_ROW_COUNT:]),
        ]
    cells = column.tolist()
    return [format_float(cell, ".6g") if isinstance(cell, float) else str(cell) for cell in cells]


class Distribution(Table):
    """A probability mass function: a `Table` with the columns `score` (ascending) and `chance`.

    >>> from hotdice import Farkle
    >>> turn = Farkle("facebook").distribution()
    >>> round(turn.mean, 2), round(turn.at_least(1000), 3)
    (548.74, 0.194)
    """

    def __init__(
        self, scores: ArrayLike, chances: ArrayLike, title: str = "", kind: str = "floating-point"
    ) -> None:
        super().__init__({"score": scores, "chance": chances}, title, kind=kind)

    @property
    def scores(self) -> NDArray[np.int64]:
        """The scores in points, in ascending order."""
        return self["score"]

    @property
    def chances(self) -> NDArray[np.float64]:
        """The probability of each of `scores`. They sum to 1."""
        return self["chance"]

    @property
    def mean(self) -> float:
        """The expected score."""
        return float((self.chances * self.scores).sum())

    @property
    def std(self) -> float:
        """The standard deviation of the score."""
        return float(np.sqrt((self.chances * (self.scores - self.mean) ** 2).sum()))

    def at_least(self, score: float) -> float:
        """Return the tail probability of `score` or more."""
        # Only NaN differs from itself. `math.isnan` would overflow on a very large integer.
        if isinstance(score, bool) or not isinstance(score, Real) or score != score:
            raise InputError(f"a score must be a number, not {format_value(score)}")
        tail_probability = float(self.chances[self.scores >= score].sum())
        return min(tail_probability, 1.0)  # rounding error can make the sum exceed 1

    @override
    def _format_caption(self) -> str:
        mean, std = format_float(self.mean, ",.2f"), format_float(self.std, ",.2f")
        return f"{super()._format_caption()}\nMean {mean}, standard deviation {std}"


class Covariance(Table):
    """A square `Table` of covariances, with a row and a column for each of `labels`.

    >>> from hotdice import Yahtzee
    >>> covariance = Yahtzee("free-joker").covariance()
    >>> covariance.matrix.shape, round(covariance["total"]["total"], 2)
    ((16, 16), 3553.52)
    """

    @property
    def matrix(self) -> NDArray[np.float64]:
        """The covariances as an array, in the order of `labels`. The diagonal holds variances."""
        return np.array([list(column.values()) for column in self.values()]).T

    @property
    def correlation(self) -> NDArray[np.float64]:
        """The correlation matrix; NaN in the row and column of a variable with zero variance."""
        return compute_correlation(self.matrix)


def compute_correlation(covariance: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the correlation matrix of `covariance` [n, n]; NaN where a variance is zero."""
    variances = covariance.diagonal()
    standard_deviations = np.sqrt(np.where(variances > 0, variances, np.nan))
    return covariance / np.outer(standard_deviations, standard_deviations)
