"""The files that a build task depends on, and so the edits that make it out of date.

A tool depends on its transitive imports, lazy ones included. A notebook depends on the files that
it executed or read. On a cache hit it never executes a solver's lazy imports, such as its kernel,
so a module that uses the cache contributes all its transitive imports too.
"""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import grimp
from grimp.exceptions import SourceSyntaxError

from compendium.project import NOTEBOOKS, PAPER, ROOT, BuildError
from hotdice._cache import memoization
from hotdice._cache.source_hashes import Module
from pipeline.notebooks.audit_hook import FileAccess

SOURCE_DIRECTORY = ROOT / "src"
_PACKAGE_ROOTS = {"hotdice": SOURCE_DIRECTORY, "compendium": SOURCE_DIRECTORY, "pipeline": ROOT}
_DATA_DIRECTORIES = (SOURCE_DIRECTORY, NOTEBOOKS, PAPER, ROOT / "docs")


@cache
def build_import_graph() -> grimp.ImportGraph:
    """Return the static import graph of our packages. Raise `BuildError` on a syntax error."""
    try:
        return grimp.build_graph(*_PACKAGE_ROOTS, cache_dir=None)
    except SourceSyntaxError as error:
        raise BuildError(str(error)) from None


def list_module_dependencies(module_name: str) -> list[Path]:
    """Return the source files of the module `module_name` and of its transitive imports."""
    names = {module_name, *build_import_graph().find_upstream_modules(module_name)}
    modules = (Module(name, _PACKAGE_ROOTS[name.partition(".")[0]]) for name in names)
    return sorted(file for module in modules for file in module.find_files())


def list_notebook_dependencies(accesses: Iterable[FileAccess]) -> list[Path]:
    """Return the source files, data files and data directories among a notebook's `accesses`.

    A Python file counts if it was executed, not if it was only opened: the cache opens source files
    to find its stale entries.
    """
    cache_users = build_import_graph().find_modules_that_directly_import(memoization.__name__)
    paths = set()
    for event, path in accesses:
        if "__pycache__" in path.parts:
            continue
        if event == "exec":
            if path.is_relative_to(SOURCE_DIRECTORY):
                paths.add(path)
                if (module_name := Module.from_file(path).name) in cache_users:
                    paths.update(list_module_dependencies(module_name))
            elif path.is_relative_to(NOTEBOOKS) and path.is_file():
                paths.add(path)
        elif event == "open":
            is_data_file = path.suffix not in (".py", ".pyi")
            if is_data_file and any(map(path.is_relative_to, _DATA_DIRECTORIES)):
                paths.add(path)
        elif path.is_relative_to(SOURCE_DIRECTORY):  # a directory listing
            paths.add(path)
    return sorted(paths)
