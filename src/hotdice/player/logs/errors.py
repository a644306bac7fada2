"""The error that the parser and the replay validators raise for ambiguous input."""

from hotdice._common.errors import InputError


def make_ambiguity_error(subject: str, first: str, second: str, *, fix: str) -> InputError:
    """Return an error that gives the `first` and `second` interpretation of `subject`, and `fix`,
    the edit that removes the ambiguity."""
    return InputError(f"{subject} has two readings: {first}, or {second}; {fix}")
