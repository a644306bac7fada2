"""The build's task graph. doit calls each `task_NAME` function to define the task NAME."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from doit.exceptions import TaskFailed

from compendium import ledger, results
from compendium.project import (
    GENERATED,
    NOTEBOOKS,
    PAPER,
    PUBLISHED,
    REFERENCES,
    ROOT,
    BuildError,
    list_notebooks,
)
from pipeline.build import dependencies, readme, reference
from pipeline.checkout import LOCK_FILE, PYPROJECT_FILE, format_file_error, format_path
from pipeline.checks import audit, changes
from pipeline.notebooks import execution
from pipeline.paper import macros, typesetting

type Task = dict[str, Any]

RESULT_FILES = [GENERATED / f"{name}.json" for name in list_notebooks()]
CLAIM_FILES = sorted(PUBLISHED.glob("*.toml"))
MACRO_FILES = [GENERATED / f"{stem}.tex" for stem in ("values", "tables", "figures", "ledger")]


def _read_content(path: Path) -> bytes:
    """Return a file's bytes, the names of a directory's data files, or b"" if `path` is absent."""
    if path.is_dir():
        names = sorted(file.name for file in path.glob("[!.]*.*") if file.suffix != ".py")
        return repr(names).encode()
    return path.read_bytes() if path.exists() else b""


def _hash_contents(relative_paths: Iterable[str]) -> str:
    contents = (_read_content(ROOT / path) for path in relative_paths)
    return hashlib.sha256(b"\0".join(contents)).hexdigest()


def _define_task(
    action: Callable[[], list[Path] | None],
    tool: ModuleType,
    inputs: list[Path],
    targets: list[Path],
) -> Task:
    """Return a task that runs `action`, which may return the other paths that it read or wrote.

    The task is out of date after a change to those paths, to `inputs`, to `targets`, to the lock,
    or to the module `tool` or its transitive imports.
    """

    def run_action() -> dict[str, object] | TaskFailed:
        try:
            discovered_paths = action() or []
        except BuildError as error:
            return TaskFailed(str(error))
        except OSError as error:
            return TaskFailed(format_file_error(error))
        tracked_paths = [format_path(path) for path in [*targets, *discovered_paths]]
        return {"paths": tracked_paths, "digest": _hash_contents(tracked_paths)}

    def is_up_to_date(task: object, values: dict[str, Any]) -> bool:
        """doit passes as `values` what the last successful `run_action` returned."""
        return values.get("digest") == _hash_contents(values.get("paths", []))

    return {
        "actions": [run_action],
        "file_dep": [*inputs, *dependencies.list_module_dependencies(tool.__name__), LOCK_FILE],
        "targets": targets,
        "uptodate": [is_up_to_date],
        "io": {"capture": False},
    }


def _build_notebook(name: str) -> list[Path]:
    """Build the notebook `name`, and return its dependencies and its figure files."""
    try:
        accesses = execution.build_notebook(name)
    except execution.NotebookError as error:
        raise BuildError(changes.explain_failure(name, str(error), error.partial_results)) from None
    figure_paths = results.get_figure_hashes(results.load_results(name)["figures"])
    return [*dependencies.list_notebook_dependencies(accesses), *figure_paths]


def task_notebook() -> Iterator[Task]:
    for name in list_notebooks():
        source_file, result_file = NOTEBOOKS / f"{name}.py", GENERATED / f"{name}.json"
        inputs, targets = [source_file], [source_file.with_suffix(".ipynb"), result_file]
        if name == ledger.NOTEBOOK:
            inputs += [*CLAIM_FILES, *(path for path in RESULT_FILES if path != result_file)]
        action = partial(_build_notebook, name)
        yield {"name": name, **_define_task(action, execution, inputs, targets)}


def task_prose() -> Task:
    def reject_hard_coded_results() -> TaskFailed | None:
        errors = "\n".join(audit.find_hard_coded_results())
        return TaskFailed(errors) if errors else None

    return {"actions": [reject_hard_coded_results], "io": {"capture": False}}


def task_links() -> Task:
    def reject_broken_links() -> None:
        if errors := "\n".join(audit.find_broken_links()):
            raise BuildError(errors)

    inputs = [NOTEBOOKS / f"{name}.ipynb" for name in list_notebooks()]
    return _define_task(reject_broken_links, audit, inputs, targets=[])


def task_macros() -> Task:
    inputs = [*RESULT_FILES, *CLAIM_FILES, PYPROJECT_FILE]
    return _define_task(macros.write_tex_files, macros, inputs, MACRO_FILES)


def task_readme() -> Task:
    inputs = [*RESULT_FILES, readme.FINDINGS_TEMPLATE]
    return _define_task(readme.write_readme, readme, inputs, [readme.README])


def task_reference() -> Task:
    inputs = sorted(ROOT.glob("src/hotdice/**/[!.]*.py"))
    return _define_task(reference.write_pages, reference, inputs, list(reference.PAGES))


def task_paper() -> Iterator[Task]:
    inputs = [*typesetting.list_tex_sources(), *PAPER.glob("*.sty"), REFERENCES]
    inputs += [*MACRO_FILES, *RESULT_FILES]
    for document in typesetting.DOCUMENTS:
        action = partial(typesetting.write_pdf, document)
        yield {"name": document.name, **_define_task(action, typesetting, inputs, [document])}
