"""The kind of a recorded value: how it was computed, and how accurate its digits are."""

import re
from fractions import Fraction

from compendium.claims import ComputedValue, PublishedText
from compendium.project import BuildError

KINDS = {
    "exact": "found with whole numbers only, and shown in full",
    "rounded": "known exactly, but rounded to the digits shown",
    "floating-point": "solved without sampling, and rounded to the digits shown",
    "bounded": "a bound, or a value known to lie between two bounds",
    "simulated": "measured over seeded games, with its standard error",
    "approximate": "from a method that is not optimal",
    "published": "quoted from a source, right or wrong",
    "text": "words or dice, with no claim of accuracy",
}


def _is_exact_text(text: str, number: Fraction) -> bool:
    """Return whether `text`, such as 1,080, 5/216, 12.5% or 35:1, equals `number` exactly."""
    digits = text.replace(",", "").replace(":", "/").removesuffix("%")
    try:
        return Fraction(digits) == number * (100 if text.endswith("%") else 1)
    except ValueError:
        return False


def classify_value(value: ComputedValue, text: str, declared_kind: str | None) -> str:
    """Return the kind of `value` displayed as `text`. A string's kind defaults to `text`."""
    if declared_kind not in (None, *KINDS):
        raise BuildError(f"the kind {declared_kind!r} is not one of {', '.join(KINDS)}")
    if isinstance(value, PublishedText):
        return "published"
    if isinstance(value, str):
        return declared_kind or "text"
    if isinstance(value, bool):
        return declared_kind or "exact"
    kind = declared_kind or ("floating-point" if isinstance(value, float) else "exact")
    if kind == "exact" and not _is_exact_text(text, Fraction(value)):
        return "rounded"
    return kind


def classify_check(value: ComputedValue, text: str, declared_kind: str | None) -> str:
    """Return the kind of a check's displayed value.

    A string or boolean is exact, unless its evidence `text` contains an inexact number.
    """
    if not declared_kind and isinstance(value, bool | str):
        return "floating-point" if re.search(r"\d\.\d|\d%|10\^", text) else "exact"
    return classify_value(value, text, declared_kind)
