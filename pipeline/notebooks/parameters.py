"""A notebook's parameters: their defaults, and the parsing of values from the command line."""

import ast
from collections.abc import Mapping

import papermill

from compendium.parameters import parse_parameter
from compendium.project import NOTEBOOKS, BuildError
from hotdice._common.errors import InputError
from pipeline.notebooks import sources


def read_defaults(name: str) -> dict[str, object]:
    """Return the assignments in the `parameters` cell of the notebook `name`, if it has one."""
    parameters = papermill.inspect_notebook(sources.load_source(NOTEBOOKS / f"{name}.py"))
    try:
        return {key: ast.literal_eval(details["default"]) for key, details in parameters.items()}
    except ValueError, SyntaxError:
        raise BuildError(f"{name}.py: the default of each parameter must be a literal") from None


def parse_values(name: str, raw_values: Mapping[str, str]) -> dict[str, object]:
    """Parse each of `raw_values` as the type of its default in the notebook `name`."""
    defaults = read_defaults(name)
    for key in raw_values:
        if key not in defaults:
            choices = ", ".join(defaults) or "none"
            raise InputError(f"notebook {name} has no parameter {key!r}; it takes {choices}")
    return {key: parse_parameter(key, text, defaults[key]) for key, text in raw_values.items()}
