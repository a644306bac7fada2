"""Execute a notebook with papermill in an isolated kernel, and store its outputs."""

import json
import logging
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode

from compendium import ledger, results
from compendium.project import (
    GENERATED,
    NOTEBOOKS,
    OUTPUT_VARIABLE,
    ROOT,
    BuildError,
    list_notebooks,
)
from hotdice._common import files
from hotdice._common.errors import InputError
from pipeline.checkout import create_temporary_directory
from pipeline.notebooks import (
    anchors,
    audit_hook,
    edits,
    isolation,
    outputs,
    postmortem,
    precision,
    sources,
)

_MAX_SOCKET_PATH_BYTES = 100  # Linux and macOS allow little more

logging.getLogger("papermill").setLevel(logging.CRITICAL)

# The progress of each running notebook, such as "cell 3 of 20", by the notebook's name.
current_cells: dict[str, str] = {}


class NotebookError(BuildError):
    """A numbered notebook failed after it had recorded `partial_results`."""

    def __init__(self, message: str, partial_results: outputs.Results) -> None:
        super().__init__(message)
        self.partial_results = partial_results


def _add_startup_hook(ipython_directory: Path, module: ModuleType) -> None:
    """Make a kernel call `module.install()` at start-up, and leave no name in its namespace."""
    script = f"import runpy\nrunpy.run_path({module.__file__!a})['install']()\ndel runpy\n"
    startup_directory = ipython_directory / "profile_default" / "startup"
    files.write_atomically(startup_directory / f"{module.__name__}.py", script)


def _create_kernel_manager_class(
    ipython_directory: Path, environment: Mapping[str, str]
) -> type[AsyncKernelManager]:
    """Return a manager that starts this interpreter, ignoring the user's kernels and profiles."""

    class IsolatedKernelManager(AsyncKernelManager):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options, kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
            # Unix sockets in a private directory cannot collide, as TCP ports can.
            socket_path = ipython_directory / "kernel"
            if sys.platform != "win32" and len(os.fsencode(socket_path)) <= _MAX_SOCKET_PATH_BYTES:
                self.transport, self.ip = "ipc", str(socket_path)

        async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
            kernel_environment = {
                "PYTHONHASHSEED": "0",
                **os.environ,
                **isolation.build_environment(ipython_directory),
                **environment,
            }
            with open(ipython_directory / "kernel.log", "w") as log:
                await super().start_kernel(**options | {"env": kernel_environment, "stderr": log})

    return IsolatedKernelManager


def _describe_failure(
    path: Path, failure: postmortem.Failure, error_name: str, message: str
) -> list[str]:
    """Return the lines of an error report: the failing line of `path`, the error and its values."""
    line_number = sources.find_cell_line(path, failure.cell_source) + failure.line_number - 1
    lines = [sources.quote_line(path, line_number)]
    if error_name in (BuildError.__name__, InputError.__name__):  # their messages are complete
        return [*lines, message]
    if failure.origin:
        origin_filename, origin_line_number = failure.origin
        if Path(origin_filename).is_relative_to(ROOT / "src"):
            lines.append(sources.quote_line(Path(origin_filename), origin_line_number))
    lines.append(f"{error_name}: {message}" if message else error_name)
    return lines + [f"  {expression} = {value}" for expression, value in failure.values.items()]


def execute_notebook(
    path: Path,
    environment: Mapping[str, str],
    parameters: Mapping[str, object] | None = None,
    cwd: Path | None = None,
    ipython_directory: Path | None = None,
) -> NotebookNode:
    """Execute the jupytext file `path` in a new kernel, and return the normalized notebook.

    `environment` is added to the kernel's variables. `cwd` defaults to the directory of `path`, and
    `ipython_directory` to an empty one. Raise `BuildError` if a cell fails, or `InputError` if it
    rejects the `parameters`.
    """
    notebook = sources.load_source(path)
    cell_count, cell_label, cell_source = len(notebook.cells), "its start", ""

    def track_cell(cell: NotebookNode, cell_index: int) -> None:
        nonlocal cell_label, cell_source
        cell_label, cell_source = f"cell {cell_index + 1}", cell.source
        current_cells[path.stem] = f"{cell_label} of {cell_count}"

    with create_temporary_directory() as empty_directory:
        ipython_directory = ipython_directory or empty_directory
        _add_startup_hook(ipython_directory, postmortem)
        try:
            notebook = papermill.execute_notebook(
                notebook,
                None,
                parameters=parameters,
                progress_bar=False,
                on_cell_start=track_cell,
                kernel_manager_class=_create_kernel_manager_class(ipython_directory, environment),
                resources={"metadata": {"path": str(cwd or path.parent)}},
            )
        except papermill.PapermillExecutionError as error:
            if parameters and error.ename == InputError.__name__:
                raise InputError(error.evalue) from None
            error_name, message = error.ename, error.evalue
        except DeadKernelError:
            error_name, message = "The kernel died, perhaps out of memory", ""
        else:
            # papermill stops at sys.exit(0), but reports success.
            all_outputs = outputs.list_outputs(notebook)
            errors = [output for output in all_outputs if output.output_type == "error"]
            if not errors:
                outputs.normalize_notebook(notebook)
                return notebook
            error_name, message = errors[0].ename, errors[0].evalue
        finally:
            current_cells.pop(path.stem, None)
        failure = postmortem.read_failure(ipython_directory) or postmortem.Failure(cell_source)
    details = _describe_failure(path, failure, error_name, message)
    raise BuildError("\n  ".join([f"{path.name} failed in {cell_label}", *details]))


def read_output_files(directory: Path) -> dict[Path, bytes]:
    """Return the content of each file that a notebook wrote to `directory`, by relative path."""
    return {path.relative_to(directory): path.read_bytes() for path in directory.rglob("*.*")}


def get_results_path(name: str) -> Path:
    """Return the path of the results of the notebook `name`, relative to its output directory."""
    return GENERATED.relative_to(ROOT) / f"{name}.json"


def _validate_precision(path: Path, notebook: NotebookNode, own_results: outputs.Results) -> None:
    """Raise `BuildError` if a cell of `notebook` displays a float at full precision."""
    notebook_results = [own_results]
    if path.stem == ledger.NOTEBOOK:  # it displays the results of all the other notebooks
        notebook_results += [
            results.load_results(name) for name in list_notebooks() if name != path.stem
        ]
    errors = []
    for cell_index, decimal in precision.find_full_precision_floats(notebook, notebook_results):
        line_number = sources.find_cell_line(path, notebook.cells[cell_index].source)
        errors.append(
            f"{sources.quote_line(path, line_number)}\n"
            f'  this cell displays {decimal} at full precision; format it, as in f"{{value:.4f}}"'
        )
    if errors:
        raise BuildError("\n".join(errors))


def build_notebook(name: str) -> list[audit_hook.FileAccess]:
    """Execute a numbered notebook, store its outputs, and return its file accesses.

    No file is replaced unless every cell has run and the outputs are valid.
    """
    source_path = NOTEBOOKS / f"{name}.py"
    with (
        create_temporary_directory() as output_directory,
        create_temporary_directory() as ipython_directory,
    ):
        _add_startup_hook(ipython_directory, audit_hook)
        environment = {OUTPUT_VARIABLE: str(output_directory)}
        try:
            notebook = execute_notebook(
                source_path, environment, ipython_directory=ipython_directory
            )
        except BuildError as error:
            partial_json = read_output_files(output_directory).get(get_results_path(name))
            raise NotebookError(str(error), json.loads(partial_json or b"{}")) from None
        output_files = read_output_files(output_directory)
        accesses = audit_hook.read_log(ipython_directory)

    results_json = output_files.get(get_results_path(name))
    if not results_json:
        raise BuildError(f'{name}.py must start with nb = Notebook("{name}")')
    own_results = json.loads(results_json)
    if outputs.find_parameter_notice(notebook):
        raise BuildError(f"{name}.py: its parameters cell and its `defaults` differ")
    try:
        sources.fill_values(notebook, own_results["values"])
    except BuildError as error:
        raise BuildError(f"{name}.py: {error}") from None
    if link_errors := list(anchors.find_broken_links(name, {name: notebook})):
        raise BuildError("\n".join(link_errors))
    _validate_precision(source_path, notebook, own_results)

    for relative_path, content in output_files.items():
        files.write_atomically(ROOT / relative_path, content)
    edits.write_notebook(source_path.with_suffix(".ipynb"), notebook)
    return accesses
