"""Static analysis of a module for cache keys: its file, its imports and a hash of its code."""

import ast
import hashlib
from collections.abc import Iterable, Iterator
from importlib.util import resolve_name
from pathlib import Path
from typing import NamedTuple

LIBRARY_ROOT = Path(__file__).parents[2]
# The functions that take a message, which cannot change a result: its parameter's index and name.
MESSAGE_PARAMETERS = {
    "hotdice._common.progress.print_notice": (0, "message"),
    "hotdice._common.progress.report_progress": (0, "task"),
    "hotdice._common.validation.declare_rule": (1, "help"),
}


class Module(NamedTuple):
    """A dotted module name, and the directory that contains its top-level package."""

    name: str
    root: Path

    @classmethod
    def from_file(cls, file: Path) -> Module:
        root = file.parent
        while (root / "__init__.py").is_file():
            root = root.parent
        name = ".".join(file.relative_to(root).with_suffix("").parts)
        return cls(name.removesuffix(".__init__"), root)

    @property
    def path(self) -> Path:
        """The module's path, without a suffix."""
        return self.root.joinpath(*self.name.split("."))

    @property
    def package(self) -> str:
        """The package against which its relative imports resolve; empty for a script."""
        return self.name if self.path.is_dir() else self.name.rpartition(".")[0]

    def find_files(self) -> list[Path]:
        """Return the module's source files; none if the module does not exist."""
        candidates = [self.path.with_suffix(".py"), self.path / "__init__.py"]
        return [file for file in candidates if file.is_file()]

    def locate_module(self, name: str) -> Module | None:
        """Return the module `name`, which need not exist, or None if it is a third party's.

        hotdice and this module's own top-level package are tracked. For a script, so is every
        module in its directory.
        """
        top_level_name = name.partition(".")[0]
        if top_level_name == "hotdice":
            return Module(name, LIBRARY_ROOT)
        if not self.package or top_level_name == self.name.partition(".")[0]:
            return Module(name, self.root)
        return None

    def resolve_imports(self, names: Iterable[str]) -> Iterator[Module]:
        """Yield the tracked module that each of the dotted `names` is, or is an attribute of."""
        for name in names:
            for candidate in (name, name.rpartition(".")[0]):
                module = self.locate_module(candidate)
                if candidate and module and module.find_files():
                    yield module
                    break


class SourceSummary(NamedTuple):
    """What a cache key needs from one module."""

    imports: list[str]  # the dotted name of every import: eager, lazy or inside a function
    code_hash: str  # independent of formatting, comments, docstrings and messages


def _iterate_imports(tree: ast.Module, package: str) -> Iterator[tuple[str, str]]:
    """Yield the local name and the absolute dotted name of each import in `tree`."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield alias.asname or alias.name, alias.name
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                yield alias.asname or alias.name, f"{origin}.{alias.name}"


def _strip_messages(tree: ast.Module, dotted_names: dict[str, str]) -> None:
    """Delete the docstrings, raised exceptions and `MESSAGE_PARAMETERS` of `tree`, in place.

    `dotted_names` maps the local name of each import to its absolute name.
    """

    class MessageStripper(ast.NodeTransformer):
        def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
            return None if isinstance(node.value, ast.Constant) else self.generic_visit(node)

        def visit_Raise(self, node: ast.Raise) -> ast.AST:
            return ast.Raise(None, None)

        def visit_Call(self, node: ast.Call) -> ast.AST:
            local_name, dot, attribute = ast.unparse(node.func).partition(".")
            function_name = dotted_names.get(local_name, local_name) + dot + attribute
            if function_name in MESSAGE_PARAMETERS:
                index, name = MESSAGE_PARAMETERS[function_name]
                del node.args[index : index + 1]
                node.keywords = [keyword for keyword in node.keywords if keyword.arg != name]
            return self.generic_visit(node)

    MessageStripper().visit(tree)


def summarize_source(source: bytes, package: str) -> SourceSummary:
    """Parse the `source` of a module in `package`, and return its imports and its code hash."""
    tree = ast.parse(source)  # this discards comments and formatting
    imports = list(_iterate_imports(tree, package))
    _strip_messages(tree, dict(imports))
    code_hash = hashlib.sha256(ast.dump(tree).encode()).hexdigest()
    return SourceSummary(sorted({dotted_name for _, dotted_name in imports}), code_hash)
