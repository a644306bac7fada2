"""The text of a log, read from a file or passed in memory."""

from typing import NamedTuple

from hotdice._common import files, parsing
from hotdice._common.errors import InputError, format_value


class LogSource(NamedTuple):
    """The decoded `text` of a log, and the `name` by which error messages refer to it."""

    text: str
    name: str


def read_source(file: files.FilePath | None = None, text: str | bytes | None = None) -> LogSource:
    """Return the log in `file` or in `text`. Exactly one of the two must not be None."""
    if (file is None) == (text is None):
        raise InputError("a review takes either a file or text=")
    if file is not None:
        return LogSource(parsing.read_text(file), parsing.format_path(file))
    if isinstance(text, str):
        return LogSource(parsing.normalize_text(text), "log")
    if isinstance(text, bytes):
        return LogSource(parsing.decode_text(text), "log")
    raise InputError(f"text= must be the text of a log, not {format_value(text)}")
