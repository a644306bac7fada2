"""The base class of a goal: the objective that a policy optimizes. See each game's `GOALS`."""

from dataclasses import dataclass
from math import isclose
from typing import Literal

TIE_TOLERANCE = 1e-10  # absolute, for values in points or turns
_RELATIVE_TOLERANCE = 1e-14  # for values in points or turns
_PROBABILITY_RELATIVE_TOLERANCE = 1e-12


@dataclass(frozen=True, kw_only=True)
class Goal:
    """The fields of an objective that both games share. Each game's subclass adds a solver."""

    name: str
    meaning: str
    unit: Literal["points", "turns", "chance"]
    reads: tuple[str, ...]  # the fields of a position on which the value depends
    lower_is_better: bool = False
    digits: int = 4  # decimals to print; a probability is printed as a percentage

    def tied(self, one: float, other: float) -> bool:
        """Return whether two values differ only by rounding error.

        Probabilities have no absolute tolerance, because they can be tiny and still differ.
        """
        if self.unit == "chance":
            return isclose(one, other, rel_tol=_PROBABILITY_RELATIVE_TOLERANCE)
        return isclose(one, other, rel_tol=_RELATIVE_TOLERANCE, abs_tol=TIE_TOLERANCE)
