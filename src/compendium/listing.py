"""Display of the library's source code in a notebook, so that no notebook holds a copy."""

import inspect
from collections.abc import Callable
from typing import Any

from compendium.notebook import say


def listing(*functions: Callable[..., Any]) -> None:
    """Display the source of `functions`, which must belong to one module, under its name."""
    (module,) = {function.__module__ for function in functions}
    code = "\n\n".join(inspect.getsource(function) for function in functions)
    say(f"From `{module}`:\n\n```python\n{code}```")
