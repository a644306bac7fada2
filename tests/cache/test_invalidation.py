"""A source edit invalidates exactly the cached tables and machine code that can depend on it."""

import os
import shutil
import subprocess
import sys

import pytest

from hotdice._cache import source_hashes
from hotdice._common import files

pytestmark = pytest.mark.slow

SOLVER_TEMPLATE = """
import numpy as np
from hotdice._cache.memoization import cache_on_disk
{module_import}
@cache_on_disk
def solve():
    {local_import}
    print("solved", end=" ")
    return np.array(get_number())
"""
HELPER_IMPORT = "from .helper import get_number"
SOLVERS = {
    "local import": SOLVER_TEMPLATE.format(module_import="", local_import=HELPER_IMPORT),
    "lazy import": SOLVER_TEMPLATE.format(module_import=f"lazy {HELPER_IMPORT}", local_import=""),
}
PRINT_TABLE = "from search.solver import solve; print(solve())"
KERNEL_IMPORT = "from hotdice._numerics.jit import compile_kernel\n"
FUNCTION_TEMPLATE = '''
def get_number():  # {text}
    """{text}"""
    if 0:
        raise Exception("{text}")
    return {number}
'''


class Project:
    """A copy of the library, and a user's package `search` beside it."""

    def __init__(self, directory):
        self.directory = directory
        ignore = shutil.ignore_patterns("__pycache__", "static")
        shutil.copytree(
            source_hashes.LIBRARY_ROOT / "hotdice", directory / "hotdice", ignore=ignore
        )
        self.write_file("search/__init__.py", "")

    def write_file(self, relative_path, text):
        files.write_atomically(self.directory / relative_path, text)

    def run_python(self, code, **variables):
        """Run `code` in a new process, with these environment `variables`; return its output."""
        paths = {"PYTHONPATH": str(self.directory), "HOTDICE_CACHE": str(self.directory / "cache")}
        command = [sys.executable, "-B", "-P", "-c", code]
        return subprocess.check_output(
            command, env=os.environ | paths | variables, text=True
        ).strip()


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.mark.parametrize("solver_source", SOLVERS.values(), ids=SOLVERS)
def test_table_is_invalidated_only_by_code_of_transitive_imports(project, solver_source):
    project.write_file("search/solver.py", solver_source)
    project.write_file("search/helper.py", "from hotdice.farkle.leaf import get_number")
    project.write_file("hotdice/farkle/leaf.py", FUNCTION_TEMPLATE.format(text="Old", number=1))
    assert project.run_python(PRINT_TABLE) == "solved 1"
    project.write_file("hotdice/farkle/leaf.py", FUNCTION_TEMPLATE.format(text="New", number=1))
    project.write_file("hotdice/farkle/odds.py", "CHANGED = True")
    assert project.run_python(PRINT_TABLE) == "1"
    project.write_file("hotdice/farkle/leaf.py", FUNCTION_TEMPLATE.format(text="New", number=2))
    assert project.run_python(PRINT_TABLE) == "solved 2"
    for pattern in ("search.solver-*-solve-*", "hotdice.farkle.leaf-*"):
        assert len(list(project.directory.glob(f"cache/{pattern}"))) == 1


def test_table_is_not_cached_if_source_changes_during_run(project):
    project.write_file("search/solver.py", SOLVERS["local import"])
    project.write_file("search/helper.py", "def get_number(): return 1")
    edit_helper = "import search.solver, search.helper as old, time; time.sleep(0.05); "
    edit_helper += "print('def get_number(): return 2', file=open(old.__file__, 'w'), flush=True); "
    assert project.run_python(edit_helper + PRINT_TABLE) == "solved 1"
    assert project.run_python(PRINT_TABLE) == "solved 2"


def test_kernel_edit_invalidates_table_and_machine_code_through_lazy_import(project):
    project.write_file("search/solver.py", SOLVERS["lazy import"])
    report_kernel = (
        "; import sys; helper = sys.modules.get('search.helper')"
        "; print(helper and ('loaded' if helper.get_number.stats.cache_hits else 'compiled'))"
    )

    def run_solver(text, number, code=PRINT_TABLE):
        kernel = FUNCTION_TEMPLATE.format(text=text, number=number)
        project.write_file("search/helper.py", f"{KERNEL_IMPORT}@compile_kernel{kernel}")
        return project.run_python(code + report_kernel).split()

    print_uncached_table = "from search.solver import solve; print(solve.__wrapped__())"
    assert run_solver("Old", 1) == ["solved", "1", "compiled"]
    assert run_solver("New", 1) == ["1", "None"]  # a cache hit never imports the kernel
    assert run_solver("New", 1, print_uncached_table) == ["solved", "1", "loaded"]
    assert run_solver("New", 2) == ["solved", "2", "compiled"]


def test_machine_code_is_invalidated_by_callee_edit_and_by_corruption(project):
    caller = "from hotdice.yahtzee.callee import g\n@compile_kernel\ndef f(): return g()\n"
    project.write_file("search/caller.py", KERNEL_IMPORT + caller)
    # numba's own cache has no writable directory, as with a read-only installation and home.
    for name in ("search/__pycache__", "hotdice/yahtzee/__pycache__", "home"):
        project.write_file(name, "a file")
    home_variables = dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(project.directory / "home"))

    def run_kernel(number):
        """Return the kernel's result and its count of cache hits."""
        callee = f"@compile_kernel\ndef g(): return {number}\n"
        project.write_file("hotdice/yahtzee/callee.py", KERNEL_IMPORT + callee)
        code = "from search.caller import f; print(f(), len(f.stats.cache_hits))"
        return project.run_python(code, **home_variables)

    assert [run_kernel(1), run_kernel(1), run_kernel(2)] == ["1 0", "1 1", "2 0"]
    for path in project.directory.glob("cache/*"):
        path.write_bytes(path.read_bytes()[:-20])
    assert run_kernel(2) == "2 0"


def test_library_kernel_edit_changes_cache_keys_of_its_game_only(project):
    print_entry_names = (
        "from hotdice._cache.memoization import get_entry_path\n"
        "from hotdice.farkle import goals\n"
        "from hotdice.yahtzee import solve\n"
        "print(*(get_entry_path(module.value, 0).name for module in (goals, solve)))"
    )

    def edit_turn_kernels(game, statement):
        """Append `statement` to the game's turn kernels; return Farkle's and Yahtzee's keys."""
        path = project.directory / "hotdice" / game / "_kernels" / "turn.py"
        project.write_file(path, f"{path.read_text('utf-8')}\n{statement}\n")
        return project.run_python(print_entry_names).split()

    original = edit_turn_kernels("farkle", "")
    assert edit_turn_kernels("yahtzee", '"""A docstring."""  # and a comment') == original
    farkle_edited = edit_turn_kernels("farkle", "EDITED = True")
    assert farkle_edited[0] != original[0] and farkle_edited[1] == original[1]
    both_edited = edit_turn_kernels("yahtzee", "EDITED = True")
    assert both_edited[0] == farkle_edited[0] and both_edited[1] != original[1]
