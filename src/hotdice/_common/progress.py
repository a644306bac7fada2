"""Progress reports for long solves, on standard error. They are off until `is_enabled` is set."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

lazy from rich.console import Console
lazy from rich.progress import Progress

_LOG_INTERVAL_SECONDS = 5

is_enabled = False


def print_notice(message: str) -> None:
    """Print `message` to standard error immediately, if progress reports are enabled."""
    if is_enabled:
        print(message, file=sys.stderr, flush=True)


@contextmanager
def report_progress(task: str) -> Iterator[Callable[[float], None]]:
    """Yield a callback that takes the completed fraction of `task`, from 0 to 1.

    A terminal gets a progress bar, and any other stream gets periodic log lines.
    """
    if not is_enabled:
        yield lambda fraction: None
    elif sys.stderr.isatty():
        with Progress(console=Console(stderr=True), transient=True) as progress_bar:
            task_id = progress_bar.add_task(task, total=1)
            yield lambda fraction: progress_bar.update(task_id, completed=fraction)
    else:
        last_log_time = time.monotonic()

        def log_progress(fraction: float) -> None:
            nonlocal last_log_time
            if time.monotonic() - last_log_time > _LOG_INTERVAL_SECONDS:
                last_log_time = time.monotonic()
                print(f"{task}: {fraction:.0%}", file=sys.stderr, flush=True)

        print(f"{task}...", file=sys.stderr, flush=True)
        yield log_progress
