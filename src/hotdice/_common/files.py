"""Atomic file writes, and the checks that protect a user's files from being overwritten."""

import glob
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from hotdice._common.errors import InputError, WriteError, format_value, quote_input
from hotdice._common.validation import validate_boolean

type FilePath = str | os.PathLike[str]


def write_atomically(path: Path, data: bytes | str) -> None:
    """Write `data` to a temporary file and rename it to `path`, so that no reader sees a part.

    Every existing temporary file of `path` is deleted first, so those of killed processes do not
    accumulate. A concurrent writer whose temporary file is deleted writes it again.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    prefix = f".{path.name[:40]}."  # truncated, to stay within the limit on a file name's length
    for orphan_path in path.parent.glob(f"{glob.escape(prefix)}{'[0-9a-f]' * 8}.partial"):
        with suppress(OSError):
            orphan_path.unlink()
    temporary_path = path.with_name(f"{prefix}{os.urandom(4).hex()}.partial")
    try:
        while True:
            temporary_path.write_bytes(_convert_to_bytes(data))
            with suppress(FileNotFoundError):  # `path` is a new file
                shutil.copymode(path, temporary_path)
            try:
                temporary_path.replace(path)
                return
            except FileNotFoundError:
                if temporary_path.exists():
                    raise
    finally:
        temporary_path.unlink(missing_ok=True)


def parse_path(file: object) -> Path:
    """Return `file` as a `Path`. A leading `~user` is expanded only if that user exists."""
    if not isinstance(file, str | os.PathLike) or "\0" in os.fsdecode(file):
        raise InputError(f"{format_value(file)} is not the name of a file")
    return Path(os.path.expanduser(os.fsdecode(file)))


def validate_suffix(file: FilePath, description: str, *suffixes: str) -> str:
    """Return the suffix of `file`, in lower case with no dot. Raise unless it is in `suffixes`.

    >>> validate_suffix("Chart.PDF", "a chart", "pdf", "png")
    'pdf'
    """
    path = parse_path(file)
    suffix = path.suffix.lower().removeprefix(".")
    if suffix not in suffixes:
        *others, last = (f".{allowed}" for allowed in suffixes)
        choices = f"{', '.join(others)} or {last}" if others else last
        raise InputError(f"{description} is saved as {choices}, not as {quote_input(path.name)}")
    return suffix


def validate_not_input(file: FilePath, inputs: Iterable[FilePath]) -> None:
    """Raise if the output `file` is one of the `inputs`, under the same path or through a link."""
    path = parse_path(file)
    for input_path in map(parse_path, inputs):
        if os.path.exists(path) and os.path.exists(input_path) and path.samefile(input_path):
            raise InputError(f"{file} was read to make this, so it is kept; save to another name")


def validate_writable(file: FilePath, data: bytes | str, replace: bool = False) -> None:
    """Raise if `file` is not a regular file, or if it differs from `data` and not `replace`."""
    path, replace = parse_path(file), validate_boolean("replace", replace)
    if not path.name:
        raise InputError(f"{format_value(file)} is not the name of a file")
    if not os.path.exists(path):
        return
    if not path.is_file():
        raise WriteError(f"{file}: cannot write it (it is not an ordinary file)")
    if not replace and path.read_bytes() != _convert_to_bytes(data):
        raise InputError(f"{file} exists; to replace it, add --force (in Python, replace=True)")


def save_file(file: FilePath, data: bytes | str, replace: bool = False) -> None:
    """Validate a user's output `file` and write `data` to it atomically, following symlinks."""
    try:
        validate_writable(file, data, replace)
        write_atomically(Path(os.path.realpath(parse_path(file))), data)
    except OSError as error:
        raise WriteError(f"{file}: cannot write it ({error.strerror})") from None


def _convert_to_bytes(data: bytes | str) -> bytes:
    return data.encode() if isinstance(data, str) else data
