"""Exclude the user's IPython configuration from the kernels that build and test notebooks.

This module is also a pytest plugin, so `pytest --nbval` in the checkout is isolated too.
"""

import os
import tempfile
from pathlib import Path
from typing import Any


def build_environment(ipython_directory: Path) -> dict[str, str]:
    """Return the variables under which IPython runs only `ipython_directory`'s start-up files."""
    return {"IPYTHONDIR": str(ipython_directory), "PYTHONSTARTUP": ""}


def pytest_configure(config: Any) -> None:
    ipython_directory = tempfile.TemporaryDirectory(prefix="hotdice-")
    config.add_cleanup(ipython_directory.cleanup)
    os.environ.update(build_environment(Path(ipython_directory.name)))
