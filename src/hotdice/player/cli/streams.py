"""Standard input and output: reading a log, and printing a result as text or JSON."""

import sys
from typing import Any
lazy import json

from hotdice._common.errors import InputError
lazy from hotdice._common.parsing import MAX_FILE_BYTES
lazy from hotdice._common.rendering import Blocks, render_text
lazy from hotdice.player.logs.source import LogSource, read_source
lazy from hotdice.player.results.result import Result


def print_json(data: dict[str, Any]) -> None:
    print(json.dumps(data, indent=2))


def print_text(blocks: Blocks) -> None:
    print(render_text(blocks, width=None, styled=True))


def print_result(
    result: Result, as_json: bool, blocks: Blocks | None = None, output_path: str | None = None
) -> None:
    """Print `result`, and `output_path` if the command saved a file.

    `blocks` replaces the result's default rendering as text.
    """
    if as_json:
        print_json(result.as_dict() | ({} if output_path is None else {"saved": output_path}))
    else:
        confirmation = "" if output_path is None else f"Saved {output_path}."
        print_text([*(blocks or result._build_blocks()), confirmation])


def read_log(path: str) -> LogSource:
    """Read the log at `path`, or from standard input if `path` is "-"."""
    if path != "-":
        return read_source(path)
    if sys.stdin is None:
        raise InputError("cannot read standard input (it is closed)")
    try:
        # One byte more than the limit is enough for the decoder to reject an oversized log.
        return read_source(text=sys.stdin.buffer.read(MAX_FILE_BYTES + 1))
    except OSError as error:
        raise InputError(f"cannot read standard input ({error.strerror})") from None
