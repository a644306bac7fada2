"""The environment of `./run check perturbed`, in which floats round as on another machine."""

import os
import platform
from pathlib import Path

import numpy as np


def build_environment(python_path: str) -> dict[str, str]:
    """Return the environment variables that perturb every Python process started with them.

    `python_path` is extended with the directory of `sitecustomize.py`, which adds the noise.
    """
    simd_extensions = np.show_config(mode="dicts")["SIMD Extensions"].get("found", [])
    is_arm = platform.machine().lower() in ("aarch64", "arm64")
    return {
        "PYTHONPATH": os.pathsep.join([python_path, str(Path(__file__).parent)]),
        "PYTHONHASHSEED": "1",
        "NUMBA_CPU_NAME": "generic",
        "NUMBA_CPU_FEATURES": "",
        "NUMBA_NUM_THREADS": "1",
        "NPY_DISABLE_CPU_FEATURES": " ".join(simd_extensions),
        "OPENBLAS_CORETYPE": "ARMV8" if is_arm else "Nehalem",
        "OPENBLAS_NUM_THREADS": "1",
        "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA",  # selects other `exp` and `log` routines
    }
