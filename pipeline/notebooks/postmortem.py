"""A hook for the build's kernels, which records the line at which a cell fails, and its values.

A bare `assert a == b` reports neither `a` nor `b`, and they are lost when the kernel exits.
"""

import ast
import json
import linecache
import os
import reprlib
import traceback
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, NamedTuple

lazy from IPython.core.getipython import get_ipython

_FILE_NAME = "failure.json"  # in the kernel's IPYTHONDIR
_MAX_VALUE_LENGTH = 160  # characters
_MAX_ITEM_COUNT = 8  # of a dict, list or tuple


class Failure(NamedTuple):
    """The innermost line of a cell in an error's traceback."""

    cell_source: str
    line_number: int = 1  # within `cell_source`
    values: Mapping[str, str] = {}  # the abbreviated `repr` of each expression in that line
    origin: tuple[str, int] | None = None  # the file and line that raised, if not in a cell


def _find_statement(cell_source: str, line_number: int) -> ast.stmt:
    """Return the innermost statement of `cell_source` that spans `line_number`."""
    nodes = ast.walk(ast.parse(cell_source))  # breadth first, so the innermost is last
    statements = [node for node in nodes if isinstance(node, ast.stmt)]
    return [node for node in statements if node.lineno <= line_number <= (node.end_lineno or 0)][-1]


def _iterate_operands(condition: ast.expr) -> Iterator[ast.expr]:
    """Yield the operands of each comparison in `condition`."""
    if isinstance(condition, ast.BoolOp):
        for clause in condition.values:
            yield from _iterate_operands(clause)
    elif isinstance(condition, ast.Compare):
        yield from [condition.left, *condition.comparators]


def _evaluate_expressions(statement: ast.stmt, frame: FrameType) -> dict[str, str]:
    """Return the `repr` in `frame` of each variable of `statement`, and of an assert's operands."""
    nodes = list(_iterate_operands(statement.test)) if isinstance(statement, ast.Assert) else []
    for node in ast.walk(statement):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            nodes.append(node)
    formatter = reprlib.Repr()
    formatter.maxother = formatter.maxstring = _MAX_VALUE_LENGTH
    formatter.maxdict = formatter.maxlist = formatter.maxtuple = _MAX_ITEM_COUNT
    values = {}
    for expression in dict.fromkeys(map(ast.unparse, nodes)):
        try:
            value = eval(expression, frame.f_globals | dict(frame.f_locals))
        except Exception:  # such as a comprehension's variable, which is out of scope
            continue
        text = " ".join(formatter.repr(value).split())
        is_literal = text == expression
        if not (callable(value) or isinstance(value, ModuleType) or is_literal):
            values[expression] = text[:_MAX_VALUE_LENGTH]
    return values


def _inspect_error(error: BaseException, notebook_globals: dict[str, Any]) -> Failure:
    stack = list(traceback.walk_tb(error.__traceback__))
    frame, line_number = [entry for entry in stack if entry[0].f_globals is notebook_globals][-1]
    cell_source = "".join(linecache.getlines(frame.f_code.co_filename))
    values = _evaluate_expressions(_find_statement(cell_source, line_number), frame)
    last_frame, last_line_number = stack[-1]
    origin = None if last_frame is frame else (last_frame.f_code.co_filename, last_line_number)
    return Failure(cell_source, line_number, values, origin)


def install() -> None:
    """Register the hook. This runs in the kernel, before its first cell."""
    shell: Any = get_ipython()

    def record_failure(result: Any) -> None:
        if result.error_in_exec:
            failure = _inspect_error(result.error_in_exec, shell.user_global_ns)
        elif isinstance(result.error_before_exec, SyntaxError):
            failure = Failure(result.info.raw_cell, result.error_before_exec.lineno or 1)
        else:
            return
        Path(os.environ["IPYTHONDIR"], _FILE_NAME).write_text(json.dumps(failure))

    shell.events.register("post_run_cell", record_failure)


def read_failure(ipython_directory: Path) -> Failure | None:
    """Return the failure that the kernel recorded in `ipython_directory`, if it recorded one."""
    try:
        return Failure(*json.loads((ipython_directory / _FILE_NAME).read_bytes()))
    except OSError:
        return None
