"""Run the out-of-date tasks of `tasks` with doit, two at a time, and report progress."""

import errno
import json
import os
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, override

from doit.cmd_base import ModuleTaskLoader
from doit.doit_cmd import DoitMain
from doit.reporter import ZeroReporter
from filelock import FileLock, Timeout

from compendium import results
from compendium.project import BuildError, list_notebooks
from pipeline.build import dependencies, tasks
from pipeline.checkout import BUILD_DIRECTORY
from pipeline.checks import audit
from pipeline.notebooks import execution
from pipeline.paper import typesetting

_STATE_FILE = BUILD_DIRECTORY / "doit.json"
_PAPER_MESSAGE = "The paper is paper/hotdice.pdf, with paper/hotdice-supplement.pdf."
_HEARTBEAT_SECONDS = 10
_REPLICATION_NOTEBOOK_COUNT = 6  # notebooks 01 to 06 replicate the three articles

_failure_messages: list[str] = []  # doit constructs the reporter, and returns only an exit status


class _ProgressReporter(ZeroReporter):
    """Prints a line as each task ends and, as a heartbeat, the cell of each running notebook."""

    def __init__(self, stream: Any, options: Any) -> None:
        super().__init__(stream, options)
        self.task_start_times: dict[str, float] = {}
        self.start_time = self.last_log_time = time.monotonic()
        threading.Thread(target=self._emit_heartbeats, daemon=True).start()

    def _log_line(self, line: str) -> None:
        self.last_log_time = time.monotonic()
        print(f"[{self.last_log_time - self.start_time:4.0f} s] {line}", flush=True)

    def _emit_heartbeats(self) -> None:
        while True:
            time.sleep(1)
            current_cells = execution.current_cells.copy()  # other threads update it
            if current_cells and time.monotonic() - self.last_log_time > _HEARTBEAT_SECONDS:
                statuses = [f"{name} at {cell}" for name, cell in current_cells.items()]
                self._log_line(f"  ... {', '.join(statuses)}")

    @override
    def execute_task(self, task: Any) -> None:
        self.task_start_times[task.name] = time.monotonic()

    @override
    def add_success(self, task: Any) -> None:
        if task.targets:
            seconds = time.monotonic() - self.task_start_times[task.name]
            self._log_line(f"built {task.name.replace(':', ' ')} ({seconds:.0f} s)")

    @override
    def add_failure(self, task: Any, failure: Any) -> None:
        name = task.name.replace(":", " ")
        self._log_line(f"{name} failed; the reason follows at the end")
        _failure_messages.append(f"FAILED {name}: {failure.get_msg().strip()}")


def _delete_corrupt_state() -> None:
    """Delete doit's state file if a killed run truncated it. Every task is then out of date."""
    try:
        json.loads(_STATE_FILE.read_bytes())
    except OSError, ValueError:
        _STATE_FILE.unlink(missing_ok=True)


def _schedule_notebooks() -> list[str]:
    """Return the notebooks in build order.

    The fast replication notebooks come first. The rest follow in reverse, which is roughly longest
    first, so that no long one is left to run alone. The ledger reads the results of all others.
    """
    *names, ledger = list_notebooks()
    replications, others = names[:_REPLICATION_NOTEBOOK_COUNT], names[_REPLICATION_NOTEBOOK_COUNT:]
    return [*replications, *reversed(others), ledger]


@contextmanager
def _acquire_build_lock() -> Iterator[None]:
    """Hold the lock that serializes builds. A file system without `flock` gets a warning instead.

    A soft lock is not used, because one that a killed build left behind would block forever.
    """
    BUILD_DIRECTORY.mkdir(exist_ok=True)
    lock = FileLock(BUILD_DIRECTORY / "build.lock", fallback_to_soft=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print("Another build is running here. Waiting for it.", flush=True)
        lock.acquire()
    except OSError as error:
        if error.errno not in (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP):
            raise
        print("This file system has no locks, so run only one build at a time.", flush=True)
    try:
        yield
    finally:
        lock.release()


def _run_tasks(task_names: list[str], task_creators: Mapping[str, object]) -> None:
    """Run those of `task_names` that are out of date, after their prerequisites.

    `task_creators` is the namespace of `task_` functions from which doit builds the task graph.
    """
    config = {
        "backend": "json",
        "dep_file": str(_STATE_FILE),
        "reporter": _ProgressReporter,
        # A solver uses every core; a second notebook uses the idle time between solves.
        "num_process": min(2, os.cpu_count() or 1),
        "par_type": "thread",
    }
    with _acquire_build_lock():
        _delete_corrupt_state()
        dependencies.build_import_graph()  # inside doit, a syntax error would print a traceback
        loader = ModuleTaskLoader({**task_creators, "DOIT_CONFIG": config})
        if DoitMain(loader, config_filenames=()).run(["run", *task_names]):
            summary = "the build failed; the outputs of completed tasks are kept"
            raise BuildError("\n\n".join([summary, *_failure_messages]))


def build_notebooks(selectors: Sequence[str]) -> None:
    """Build the notebooks that `selectors` give by number, name or path."""
    _run_tasks([f"notebook:{name}" for name in list_notebooks(*selectors)], vars(tasks))
    print("Up to date.")


def build_all() -> None:
    """Build every generated file. If TeX is unavailable, skip the PDFs and say how to get it."""
    task_names = ["prose", *(f"notebook:{name}" for name in _schedule_notebooks())]
    task_names += ["links", "macros", "readme", "reference"]
    if typesetting.ensure_tex():
        _run_tasks([*task_names, "paper"], vars(tasks))
        print(f"Up to date. {_PAPER_MESSAGE}")
    else:
        _run_tasks(task_names, vars(tasks))
        install_command = typesetting.get_install_command()
        print(f"All is built but the PDF, which needs TeX. To install it:\n{install_command}")


def build_paper() -> None:
    """Build the TeX macros and the PDFs from the recorded results, and run no notebook."""
    results.collect_records("values")  # raises if a notebook has never run
    if not typesetting.ensure_tex():
        install_command = typesetting.get_install_command()
        raise BuildError(f"the paper needs TeX. To install it:\n{install_command}")
    task_creators = {
        name: value for name, value in vars(tasks).items() if value is not tasks.task_notebook
    }
    _run_tasks(["prose", "macros", "paper"], task_creators)
    print(_PAPER_MESSAGE)
    if stale_numbers := [name[:2] for name in list_notebooks() if audit.diff_source(name)]:
        print(f"It lacks later edits to notebooks; to run those: ./run {' '.join(stale_numbers)}")
