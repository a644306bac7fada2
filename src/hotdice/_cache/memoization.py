"""Disk memoization of solved tables and machine code, keyed by the code that produced them.

An entry is named MODULE-CODE-FUNCTION-KEY. CODE is a hash of the function's module and of its
transitive imports from hotdice or from its own project. An edit therefore invalidates only the
entries that can depend on it, and a stale entry can be recognized by its name.
"""

import hashlib
import inspect
import io
import json
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hotdice._cache import source_hashes, storage
from hotdice._cache.source_hashes import Module, SourceSummary

_CODE_DIGITS, _KEY_DIGITS = 16, 32  # hexadecimal digits of each hash in an entry's name
_ENTRY_NAME = re.compile(
    rf"(?P<module>.+)-(?P<code>[0-9a-f]{{{_CODE_DIGITS}}})-[^-]+-[0-9a-f]{{{_KEY_DIGITS}}}"
)
_START_TIME = time.time()
_is_bypassed = False


def _hash_repr(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _build_entry_path(module: Module, code_hash: str, label: str, key_hash: str) -> Path:
    name = f"{module.name}-{code_hash[:_CODE_DIGITS]}-{label}-{key_hash[:_KEY_DIGITS]}"
    return storage.get_cache_directory() / name


@cache
def _read_source(module: Module) -> bytes:
    return b"\n".join(file.read_bytes() for file in module.find_files())


def _hash_source(module: Module) -> str:
    """Return the cache key of a summary: a hash of the module's bytes and of the summarizer's."""
    summarizer_source = _read_source(Module.from_file(Path(source_hashes.__file__)))
    return hashlib.sha256(summarizer_source + _read_source(module)).hexdigest()


@cache
def _load_summary(module: Module) -> SourceSummary:
    """Return the module's summary. It is cached on disk, as parsing would dominate a warm query."""
    source_hash = _hash_source(module)
    path = _build_entry_path(module, source_hash, "summary", source_hash)
    data = storage.read_entry(path)
    if data is not None:
        return SourceSummary(*json.loads(data))
    summary = source_hashes.summarize_source(_read_source(module), module.package)
    storage.write_entry(path, json.dumps(summary).encode())
    return summary


@cache
def _find_direct_imports(module: Module) -> set[Module]:
    return set(module.resolve_imports(_load_summary(module).imports))


def _find_dependencies(module: Module) -> set[Module]:
    """Return `module` and its transitive imports, by depth-first search."""
    visited, stack = {module}, [module]
    while stack:
        unvisited = _find_direct_imports(stack.pop()) - visited
        visited |= unvisited
        stack += unvisited
    return visited


@cache
def _hash_code(module: Module) -> str:
    """Return a hash of the code of `module` and of its transitive imports."""
    code_hashes = [
        (dependency.name, _load_summary(dependency).code_hash)
        for dependency in _find_dependencies(module)
    ]
    return _hash_repr(sorted(code_hashes))


@cache
def _get_module(function: Callable[..., Any]) -> Module:
    return Module.from_file(Path(function.__code__.co_filename).absolute())


def get_entry_path(function: Callable[..., Any], key: object) -> Path:
    """Return the path of the result of `function` for `key`. `repr(key)` must identify the key."""
    module = _get_module(function)
    label = re.sub(r"\W", "", function.__name__)
    code_hash = _hash_code(module)
    key_hash = _hash_repr(function.__qualname__, key, code_hash)
    return _build_entry_path(module, code_hash, label, key_hash)


@cache
def _delete_stale_entries_once(directory: Path, writer: Module) -> None:
    """Delete the entries of earlier versions of hotdice's code and of the `writer`'s project."""

    def is_stale(entry_name: str) -> bool:
        match = _ENTRY_NAME.fullmatch(entry_name)
        if not match:
            return True
        module = writer.locate_module(match["module"])
        if module is None:  # the entry is another project's
            return False
        if not module.find_files():
            # The module was deleted. For a script, it could also be another project's module.
            return bool(writer.package) or module.root == source_hashes.LIBRARY_ROOT
        current_hashes = (_hash_code(module), _hash_source(module))
        return match["code"] not in (digest[:_CODE_DIGITS] for digest in current_hashes)

    storage.delete_stale_files(directory, is_stale)


def write_entry(function: Callable[..., Any], path: Path, data: bytes) -> None:
    """Write an entry of `function`, unless one of its dependencies was modified during this run.

    After such an edit, the code that produced `data` may differ from the code that was hashed.
    """
    module = _get_module(function)
    files = [file for dependency in _find_dependencies(module) for file in dependency.find_files()]
    if not any(_START_TIME < file.stat().st_mtime <= time.time() for file in files):
        _delete_stale_entries_once(path.parent, module)
        storage.write_entry(path, data)


@contextmanager
def bypass_cache() -> Iterator[None]:
    """Neither read nor write cached tables inside this block. Machine code is still cached."""
    global _is_bypassed
    was_bypassed, _is_bypassed = _is_bypassed, True
    try:
        yield
    finally:
        _is_bypassed = was_bypassed


def cache_on_disk[**P](solve: Callable[P, NDArray[Any]]) -> Callable[P, NDArray[Any]]:
    """Decorate `solve` to cache its array until its module or a transitive import changes.

    The `repr` of each argument must identify that argument.
    """

    @wraps(solve)
    def load_or_solve(*args: P.args, **kwargs: P.kwargs) -> NDArray[Any]:
        if _is_bypassed:
            return solve(*args, **kwargs)
        storage.get_size_limit()  # an invalid limit raises before the solve, not after it
        bound_arguments = inspect.signature(solve).bind(*args, **kwargs)
        bound_arguments.apply_defaults()
        path = get_entry_path(solve, dict(bound_arguments.arguments))
        data = storage.read_entry(path)
        if data is None:
            with storage.acquire_lock(path):
                data = storage.read_entry(path)  # the lock's last holder may have written it
                if data is None:
                    table = solve(*args, **kwargs)
                    buffer = io.BytesIO()
                    np.save(buffer, table, allow_pickle=False)
                    write_entry(solve, path, buffer.getvalue())
                    return table
        return np.load(io.BytesIO(data), allow_pickle=False)

    return load_or_solve
