"""The import rules that import-linter cannot express, each with a case that violates it."""

import ast
import graphlib
import os
import re
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from compendium.project import NOTEBOOKS, ROOT, list_notebooks
from hotdice._cache.source_hashes import Module, summarize_source

SOURCE_DIRECTORY = ROOT / "src"
PATHS = sorted([*SOURCE_DIRECTORY.rglob("*.py"), *ROOT.glob("pipeline/**/*.py")])
MODULES = {Module.from_file(path).name: Module.from_file(path) for path in PATHS}
SOURCES = {Module.from_file(path).name: path.read_text("utf-8") for path in PATHS}

STANDARD_LIBRARY_ATTRIBUTES = {"_exit", "_asdict", "_fields", "_make", "_replace"}
SMALL_LIBRARY = [
    "hotdice.dice",
    "hotdice.farkle.rules",
    "hotdice.farkle.odds",
    "hotdice.yahtzee.rules",
    "hotdice.yahtzee.moves",
    "hotdice.yahtzee.turn",
    "hotdice.yahtzee.strategies",
    "hotdice.yahtzee.small",
]
KERNEL_PACKAGES = ["hotdice.farkle._kernels", "hotdice.yahtzee._kernels"]
PLAYER_PRIVATE_IMPORTS = [
    "hotdice.player",
    "hotdice._cache",
    "hotdice._common",
    *(
        f"hotdice.{game}.{package}"
        for game in ("farkle", "yahtzee")
        for package in ("_cards", "_evaluation", "_export", "_limits")
    ),
]


def is_within(name, *packages):
    return any(f"{name}.".startswith(f"{package}.") for package in packages)


def select_sources(*packages):
    return {name: source for name, source in SOURCES.items() if is_within(name, *packages)}


def find_imports(name, source):
    """Return the modules of ours, and the other top-level packages, that `source` imports."""
    imports = set()
    for dotted_name in summarize_source(source.encode(), MODULES[name].package).imports:
        module = dotted_name if dotted_name in MODULES else dotted_name.rpartition(".")[0]
        imports.add(module if module in MODULES else dotted_name.partition(".")[0])
    return imports


def find_import_cycle(sources):
    graph = {name: find_imports(name, source) - {name} for name, source in sources.items()}
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return error.args[1][::-1]
    return []


def test_import_graph_is_acyclic():
    assert find_import_cycle(SOURCES) == []
    violation = {"hotdice.farkle.rules": "lazy from hotdice.farkle import odds"}
    assert "hotdice.farkle.odds" in find_import_cycle(SOURCES | violation)


def find_hidden_imports(sources):
    """Return the modules that import dynamically, or anywhere but at module level."""
    names = []
    for name, source in sources.items():
        tree = ast.parse(source)
        imports = {node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)}
        if imports - set(tree.body) or re.search(r"import_module|__import__", source):
            names.append(name)
    return names


def test_imports_are_static_and_at_module_level():
    """The other rules and the cache keys read the import statements without running them."""
    assert find_hidden_imports(select_sources("hotdice", "compendium")) == []
    violations = {
        "dynamic": "importlib.import_module('json')",
        "local": "def load():\n    import json",
        "conditional": "if TYPE_CHECKING:\n    import json",
    }
    assert find_hidden_imports(violations) == list(violations)


def find_compiler_importers(sources):
    compiler = {"numba", "llvmlite", "hotdice._numerics.jit", "hotdice._numerics.simd"}
    return {name for name, source in sources.items() if find_imports(name, source) & compiler}


def test_kernel_packages_hold_exactly_the_numba_modules():
    sources = select_sources("hotdice.farkle", "hotdice.yahtzee", "hotdice.player")
    kernel_modules = select_sources(*KERNEL_PACKAGES).keys() - KERNEL_PACKAGES
    assert find_compiler_importers(sources) == kernel_modules
    violation = {"hotdice.farkle.rules": "import numba"}
    assert find_compiler_importers(sources | violation) != kernel_modules


def find_small_library_dependencies(sources):
    """Return the third-party packages that the small library imports, directly or not."""
    pending = list(select_sources(*SMALL_LIBRARY))
    visited = set(pending)
    while pending:
        name = pending.pop()
        unvisited = find_imports(name, sources[name]) - visited if name in sources else set()
        visited |= unvisited
        pending += unvisited
    return visited - sources.keys() - sys.stdlib_module_names


def list_loaded_modules(dotted_names):
    """Return the modules that a new interpreter loads to resolve `dotted_names`."""
    script = (
        "import pkgutil, sys; before = set(sys.modules); "
        "[*map(pkgutil.resolve_name, sys.argv[1:])]; print(*sys.modules.keys() - before)"
    )
    environment = os.environ | {"PYTHONPATH": str(SOURCE_DIRECTORY)}
    command = [sys.executable, "-c", script, *dotted_names]
    return set(subprocess.check_output(command, env=environment, text=True).split())


def test_small_library_depends_only_on_numpy():
    assert set(SMALL_LIBRARY) <= MODULES.keys()
    assert find_small_library_dependencies(SOURCES) == {"numpy"}
    violation = {"hotdice._common.validation": "lazy from hotdice._numerics import jit"}
    assert "numba" in find_small_library_dependencies(SOURCES | violation)
    # Importing a module also runs the `__init__.py` of each parent package.
    loaded = list_loaded_modules(select_sources(*SMALL_LIBRARY))
    packages = {name.partition(".")[0] for name in loaded if not name.startswith("_")}
    assert packages - sys.stdlib_module_names == {"hotdice", "numpy"}


def find_referenced_names(source):
    """Return the dotted names of ours that `source` imports, or reads as an import's attribute."""
    nodes = list(ast.walk(ast.parse(source)))
    bindings, referenced = {}, set()
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                dotted_name = ".".join(filter(None, [getattr(node, "module", ""), alias.name]))
                referenced.add(dotted_name)
                if isinstance(node, ast.ImportFrom) or alias.asname:
                    bindings[alias.asname or alias.name] = dotted_name
    for node in nodes:
        if isinstance(node, ast.Attribute):
            root, *attributes = re.match(r"[\w.]*", ast.unparse(node))[0].split(".")
            referenced.add(".".join([bindings.get(root, root), *attributes]))
    return {name for name in referenced if is_within(name, "hotdice", "compendium", "pipeline")}


def split_dotted_name(dotted_name):
    """Split hotdice.farkle.rules.PRESETS.keys into its module and the member PRESETS."""
    module, *parts = dotted_name.split(".")
    while parts and f"{module}.{parts[0]}" in MODULES:
        module += f".{parts.pop(0)}"
    return module, parts[0] if parts else None


def trim_to_member(dotted_name):
    return ".".join(filter(None, split_dotted_name(dotted_name)))


def is_public(dotted_name):
    module_name, member = split_dotted_name(dotted_name)
    if "._" in module_name or is_within(module_name, "hotdice.player", "pipeline"):
        return False
    if member is None:
        return True
    module = import_module(module_name)
    if is_within(module_name, "compendium"):
        return not member.startswith("_") and hasattr(module, member)
    # A local variable may shadow an imported module, and then `member` is not the module's.
    return member in getattr(module, "__all__", ()) or not hasattr(module, member)


def find_underscore_names(source, context):
    """Return the underscore names that `source` reads (ast.Load) or defines (ast.Store)."""
    names = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, context):
            names.add(node.attr)
        elif context is ast.Store and isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif context is ast.Store and isinstance(node, ast.Name) and isinstance(node.ctx, context):
            names.add(node.id)
    return {name for name in names if name.startswith("_") and not name.endswith("__")}


def find_private_references(sources, allowed_packages=()):
    """Return the private names that `sources` use, except their own and the allowed packages'."""
    allowed_attributes = set(STANDARD_LIBRARY_ATTRIBUTES)
    for source in [*sources.values(), *select_sources(*allowed_packages).values()]:
        allowed_attributes |= find_underscore_names(source, ast.Store)
    violations = set()
    for module, source in sources.items():
        private_names = {
            trim_to_member(name)
            for name in find_referenced_names(source)
            if not is_within(name, *allowed_packages) and not is_public(name)
        }
        private_names |= find_underscore_names(source, ast.Load) - allowed_attributes
        violations |= {f"{module}: {name}" for name in private_names}
    return sorted(violations)


@pytest.mark.parametrize(
    "source, expected",
    [
        ("from hotdice import Farkle, dice, rulebook\nFarkle.solve, dice.throws", []),
        ("from hotdice.farkle.rules import PRESETS\nPRESETS.keys", []),
        ("lazy from hotdice.farkle import _solvers", ["hotdice.farkle._solvers"]),
        ("from hotdice._common import files", ["hotdice._common.files"]),
        ("from hotdice.farkle import rules as r\nr.dataclass", ["hotdice.farkle.rules.dataclass"]),
        ("import hotdice.player.cli", ["hotdice.player.cli"]),
        ("game._book", ["_book"]),
        ("from pipeline import checkout", ["pipeline.checkout"]),
    ],
)
def test_find_private_references_reports_private_names(source, expected):
    assert find_private_references({"trial": source}) == [f"trial: {name}" for name in expected]


def test_player_uses_only_public_and_allowed_names():
    assert find_private_references(select_sources("hotdice.player"), PLAYER_PRIVATE_IMPORTS) == []


def test_compendium_uses_only_public_names():
    assert find_private_references(select_sources("compendium"), ["compendium"]) == []


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.py")), ids=lambda path: path.stem)
def test_notebook_uses_only_public_names(path):
    assert find_private_references({path.name: path.read_text("utf-8")}) == []


def list_loaded_player_modules(*sources):
    names = {trim_to_member(name) for source in sources for name in find_referenced_names(source)}
    return sorted(name for name in list_loaded_modules(names) if is_within(name, "hotdice.player"))


@pytest.mark.slow
def test_replication_notebooks_load_no_player_module():
    notebooks = [(NOTEBOOKS / f"{name}.py").read_text("utf-8") for name in list_notebooks()[:6]]
    utilities = [SOURCES["compendium.notebook"], SOURCES["compendium.figures"]]
    assert list_loaded_player_modules(*notebooks, *utilities) == []
    assert list_loaded_player_modules("from hotdice import Farkle")


@pytest.mark.slow
def test_import_linter_contracts_detect_violations(tmp_path):
    for package in ("src/hotdice", "src/compendium", "pipeline"):
        shutil.copytree(ROOT / package, tmp_path / Path(package).name)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    (tmp_path / "hotdice/_common/violation.py").write_text(
        "lazy import hotdice.farkle._solvers, hotdice.yahtzee._kernels\n"
        "import hotdice._numerics.jit, pipeline.checkout\n"
    )
    script = "from importlinter.cli import lint_imports_command as lint; lint()"
    process = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert b"Contracts: 0 kept, 5 broken" in process.stdout
