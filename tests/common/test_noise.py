"""The helpers that make selection, ordering and formatting independent of rounding noise."""

from math import ulp
from random import Random

import numpy as np
import pytest

from hotdice._common.noise import (
    compute_complement,
    find_first_maximum,
    format_float,
    select_largest,
)


def add_noise(value, random):
    return value + random.randint(-4, 4) * ulp(value)


@pytest.mark.parametrize("count", [None, 0, 1, 2, 4, 9])
def test_select_largest_keeps_input_order_of_ties(count):
    random = Random(0)
    for _ in range(20):
        values = [add_noise(value, random) for value in (0.1, 0.3, 0.1, 0.3, 0.3, 0.3000001)]
        expected = [5, 1, 3, 4, 0, 2][:count]
        assert select_largest(range(6), values.__getitem__, count=count) == expected


@pytest.mark.parametrize("offset", [0, -10])
@pytest.mark.parametrize("tolerance", [{"rel_tol": 1e-14}, {"abs_tol": 1e-10}])
def test_find_first_maximum_returns_first_tied_item(offset, tolerance):
    random = Random(0)
    for _ in range(20):
        values = [add_noise(value + offset, random) for value in (2.2999999, 2.3, 1.0, 2.3, 2.3)]
        assert find_first_maximum(range(5), values.__getitem__, **tolerance) == 1


@pytest.mark.parametrize(
    ("value", "spec", "expected"),
    [
        (0.125, ".2f", "0.12"),
        (1234.375, "+,.2f", "+1,234.38"),
        (0.03125, ".2%", "3.12%"),
        (2**-10, ".6g", "0.000976562"),
        (0.12500001, ".2f", "0.13"),
        (-1e-17, ".2f", "0.00"),
        (-0.001, ".2f", "0.00"),
    ],
)
def test_format_float_ignores_noise(value, spec, expected):
    assert {format_float(value + ulps * ulp(value), spec) for ulps in range(-4, 5)} == {expected}


def test_format_float_rejects_spec_without_precision():
    with pytest.raises(ValueError, match="spec='g'"):
        format_float(0.1, "g")


def test_compute_complement_of_certainty_is_zero():
    probabilities = [1 - 2**-52, 1.0, 1 + 2**-51, 0.25, 1 - 2**-40]
    expected = [0, 0, 0, 0.75, 2**-40]
    assert [*map(compute_complement, probabilities)] == expected
    complements = compute_complement(np.array(probabilities))
    assert complements.tolist() == expected and not np.signbit(complements).any()
