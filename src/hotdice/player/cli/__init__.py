"""The `hotdice` command. This module is its entry point: signals, errors and the exit status.

app               the root command group, and the commands that belong to neither game
commands          the commands that both games have
farkle, yahtzee   each game's options
options           the option decorators
presets           the output of `hotdice rules`
streams           standard input and output

`--help` must not load NumPy or rich, so these modules import the library lazily.
"""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress

lazy from click import ClickException

from hotdice._common.errors import InputError, WriteError
lazy from hotdice._common import progress
lazy from hotdice._common.rendering import escape_control_characters
lazy from hotdice.player.cli.app import root_group

_EXIT_IO_ERROR = 1
_EXIT_INVALID_INPUT = 2
_EXIT_INTERRUPTED = 130
_MAX_MESSAGE_LENGTH = 800  # characters; click quotes an invalid argument in full


def run(arguments: Sequence[str]) -> int:
    """Run one command, and return its exit status. An error is one line on standard error."""
    arguments = list(arguments)
    if arguments in ([], ["farkle"], ["yahtzee"]):
        arguments.append("--help")
    try:
        status = root_group(arguments, prog_name="hotdice", standalone_mode=False) or 0
        print(end="", flush=True)  # buffered output fails only when it is flushed
        return status
    except WriteError as error:
        message, status = str(error), _EXIT_IO_ERROR
    except InputError as error:
        message, status = str(error), _EXIT_INVALID_INPUT
    except OSError as error:
        operation = f"use {error.filename}" if error.filename else "write the output"
        message, status = f"cannot {operation} ({error.strerror})", _EXIT_IO_ERROR
    except ClickException as error:
        message, status = error.format_message(), _EXIT_INVALID_INPUT
    _print_error(message)
    return status


def _print_error(message: str) -> None:
    """Print `message` to standard error as one line, truncated in the middle if it is too long."""
    line = escape_control_characters(" ".join(message.split()))
    if len(line) > _MAX_MESSAGE_LENGTH:
        half_length = _MAX_MESSAGE_LENGTH // 2
        line = f"{line[:half_length]} ... {line[-half_length:]}"
    if sys.stderr:
        with suppress(OSError):
            print("hotdice:", line, file=sys.stderr)


def _discard_unwritable_output() -> None:
    """Redirect each stream that cannot be flushed to the null device.

    Otherwise the interpreter would retry the flush at exit, and print a second error.
    """
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _handle_interrupt(*_: object) -> None:
    """Exit immediately, because numba's compiler would suppress or print a KeyboardInterrupt."""
    if os.isatty(2):
        os.write(2, b"\x1b[?25h\n")  # restore the cursor, which a progress bar hides
    os._exit(_EXIT_INTERRUPTED)


def main() -> None:
    """Configure the process, run the command in `sys.argv`, and exit with its status."""
    signal.signal(signal.SIGINT, _handle_interrupt)
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its unused thread pool is slow to start
    os.environ["MPLBACKEND"] = "agg"  # Jupyter exports a backend that may not be installed here
    if not os.environ.get("COLUMNS", "1").strip("0"):  # nothing can be rendered at width 0
        del os.environ["COLUMNS"]
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")

    progress.is_enabled = True
    status = run(sys.argv[1:])
    _discard_unwritable_output()
    gc.freeze()  # skip the garbage collection at interpreter shutdown
    sys.exit(status)
