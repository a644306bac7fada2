"""The worked examples, those of private functions too, and the table of standard terms."""

import doctest
import pkgutil
import re

import pytest

from hotdice.yahtzee import small

MODULE_NAMES = [module.name for module in pkgutil.iter_modules(small.__path__)]
STANDARD_NAMES = {"compute_distribution", "find_median", "solve_maximin"}  # need no translation


def load_module(name):
    return pkgutil.resolve_name(f"{small.__name__}.{name}")


@pytest.mark.parametrize("name", MODULE_NAMES)
def test_examples_run(name):
    results = doctest.testmod(load_module(name))
    assert results.attempted > 0 and results.failed == 0


def test_term_table_covers_public_names():
    table = small.__doc__.partition("the standard term for each:")[2]
    first_column = re.findall(r"(?m)^    (\S.*?)  ", table)
    listed_names = set(", ".join(first_column).split(", "))
    public_names = {name for module in map(load_module, MODULE_NAMES) for name in module.__all__}
    assert public_names - listed_names == STANDARD_NAMES
