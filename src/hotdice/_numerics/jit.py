"""Just-in-time compilation of kernels with numba, with the machine code in hotdice's disk cache.

Importing numba is slow. Only kernel modules import this one, and solvers import those lazily.
"""

import pickle
import sysconfig
from collections.abc import Callable
from pathlib import Path
from typing import Any, override

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from hotdice._cache import memoization, storage
from hotdice._common.errors import InputError

if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
    raise InputError(
        "NUMBA_DISABLE_JIT is set, but the solvers run only as compiled code; unset it"
    )

# Machine code is specific to the interpreter's ABI: a free-threaded build's crashes a default one.
_COMPILER_KEY = (numba.__version__, sysconfig.get_config_var("EXT_SUFFIX"))


class _MachineCodeCache(NullCache):
    """A numba cache backend that stores a kernel's machine code in hotdice's disk cache.

    numba's own backend has no checksum, misses an edit to a callee in another file, and needs a
    writable installation or home directory.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    def _get_entry_path(self, signature: Any, codegen: Any) -> Path:
        cpu_target, bytecode = codegen.magic_tuple(), self.function.__code__.co_code
        closure = dumps([cell.cell_contents for cell in self.function.__closure__ or ()])
        key = (_COMPILER_KEY, cpu_target, signature, bytecode, closure)
        return memoization.get_entry_path(self.function, key)

    @override
    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        data = storage.read_entry(self._get_entry_path(signature, context.codegen()))
        return None if data is None else CompileResult._rebuild(context, *pickle.loads(data))

    @override
    def save_overload(self, signature: Any, compile_result: Any) -> None:
        if compile_result.library.has_dynamic_globals:  # addresses valid only in this process
            return
        path = self._get_entry_path(signature, compile_result.codegen)
        memoization.write_entry(self.function, path, dumps(compile_result._reduce()))


def compile_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Decorate `function` to be compiled on first call, cached on disk, and run without the GIL.

    fastmath is off, so that every CPU gives bit-identical results.
    """
    dispatcher: Any = numba.njit(nogil=True, error_model="numpy")(function)
    dispatcher._cache = _MachineCodeCache(function)
    return dispatcher
