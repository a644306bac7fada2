"""Validation of integers, booleans and the fields of a rule set."""

from collections.abc import Iterable
from dataclasses import field, fields
from numbers import Integral
from typing import Any, TypeIs

from hotdice._common.errors import InputError, format_value

_FACE_COUNT = 6


def validate_integer(name: str, value: Any, minimum: int, maximum: int) -> int:
    """Return `value` as an int. Raise unless it is an integer from `minimum` to `maximum`."""
    is_integer = isinstance(value, Integral) and not isinstance(value, bool)
    if not is_integer or not minimum <= int(value) <= maximum:
        raise InputError(
            f"{name} must be a whole number from {minimum:,} to {maximum:,}, "
            f"not {format_value(value)}"
        )
    return int(value)


def validate_boolean(name: str, value: Any) -> bool:
    """Return `value` as a bool. Raise unless it is a Python or NumPy boolean."""
    is_numpy_boolean = getattr(value, "dtype", None) == "bool" and value.ndim == 0
    if not isinstance(value, bool) and not is_numpy_boolean:
        raise InputError(f"{name} must be true or false, not {format_value(value)}")
    return bool(value)


def is_iterable(value: object) -> TypeIs[Iterable[Any]]:
    """Return whether `value` can be iterated. A 0-d array is an `Iterable`, but cannot."""
    return isinstance(value, Iterable) and getattr(value, "ndim", None) != 0


def declare_rule(default: Any, help: str, allowed: tuple[Any, ...] = ()) -> Any:
    """Return a dataclass field for a rule set.

    `allowed` lists the choices of a string, or is the (minimum, maximum) of an integer.
    """
    return field(default=default, metadata={"help": help, "allowed": allowed})


def validate_fields(rules: Any, max_points: int) -> None:
    """Validate each field of the frozen dataclass `rules` against the type of its default.

    An integer with no `allowed` range runs from 0 to `max_points`. Each value is normalized in
    place to built-in ints and tuples, because `repr(rules)` is part of a cache key.
    """
    for rule in fields(rules):
        name, default, allowed = rule.name, rule.default, rule.metadata["allowed"]
        value = getattr(rules, name)
        match default:
            case bool():
                value = validate_boolean(name, value)
            case str() if not isinstance(value, str) or value not in allowed:
                choices = ", ".join(allowed)
                raise InputError(f"{name} must be one of {choices}, not {format_value(value)}")
            case int():
                minimum, maximum = allowed or (0, max_points)
                value = validate_integer(name, value, minimum, maximum)
            case (int(), *_):
                value = _validate_points(name, value, len(default), max_points)
            # An empty default marks an optional score by face. A scalar is broadcast to each face.
            case () if not isinstance(value, tuple | list):
                value = (validate_integer(name, value, 0, max_points),) * _FACE_COUNT
            case ():
                value = _validate_points(name, value, _FACE_COUNT, max_points) if value else ()
        object.__setattr__(rules, name, value)


def _validate_points(name: str, value: Any, length: int, max_points: int) -> tuple[int, ...]:
    """Return `value` as a tuple of `length` integers, each from 0 to `max_points`."""
    if not isinstance(value, tuple | list) or len(value) != length:
        raise InputError(f"{name} must be a list of {length} whole numbers")
    return tuple(validate_integer(name, points, 0, max_points) for points in value)
