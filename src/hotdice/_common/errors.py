"""The exceptions that hotdice raises for invalid input, and formatters for their messages."""

from collections.abc import Iterable
lazy from difflib import get_close_matches

_MAX_QUOTE_LENGTH = 40  # characters of a value in a message
_MAX_NAME_LENGTH = 100  # characters of an unknown name that are compared with the valid names


class InputError(ValueError):
    """Invalid dice, rules, position or file. The message names the cause.

    >>> from hotdice import Yahtzee
    >>> Yahtzee().advise("11347")
    Traceback (most recent call last):
    hotdice.InputError: a die shows 1 to 6, not 7
    """

    __module__ = "hotdice"


class WriteError(InputError):
    """A file could not be written, although the query that produced its content was valid."""


def _truncate_text(text: str) -> str:
    return text if len(text) <= _MAX_QUOTE_LENGTH else text[: _MAX_QUOTE_LENGTH - 3] + "..."


def _convert_to_text(value: object) -> str:
    return value if isinstance(value, str) else format_value(value)


def format_value(value: object) -> str:
    """Return `repr(value)`, truncated to fit a one-line message."""
    try:
        return _truncate_text(repr(value))
    except ValueError, RecursionError:  # too many digits, or nested too deeply
        return "a value that large"


def quote_input(raw_input: object) -> str:
    """Return `raw_input` as a quoted string, truncated to fit a one-line message."""
    return repr(_truncate_text(_convert_to_text(raw_input).strip()))


def make_unknown_name_error(kind: str, name: object, valid_names: Iterable[str]) -> InputError:
    """Return the error for an unknown `name`. It suggests the closest valid names, or lists all.

    >>> make_unknown_name_error("preset", "zlich", ["classic", "zilch"])
    InputError("unknown preset 'zlich'; did you mean zilch?")
    """
    valid_names = list(valid_names)
    text = _convert_to_text(name)[:_MAX_NAME_LENGTH].lower()
    superstrings = [valid_name for valid_name in valid_names if text in valid_name]
    suggestions = get_close_matches(text, valid_names, n=1) or superstrings
    prefix = f"unknown {kind} {quote_input(name)}"
    if suggestions and text:
        return InputError(f"{prefix}; did you mean {' or '.join(suggestions)}?")
    return InputError(f"{prefix}; choose from {', '.join(valid_names)}")
