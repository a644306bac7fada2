"""Support for compiled kernels. Only `parallel` can be imported without loading numba.

jit            the `compile_kernel` decorator, with a disk cache of machine code
simd           SIMD vector types and intrinsics
big_integers   a SIMD vector type of multiple-precision integers
parallel       a parallel map on threads
"""

# Importing `parallel` validates NUMBA_NUM_THREADS before numba can raise its own ValueError for it.
from hotdice._numerics import parallel  # noqa: F401
