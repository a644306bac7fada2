"""The line numbers in TOML syntax errors."""

import pytest

from hotdice import InputError
from hotdice._common.toml_parsing import parse_toml


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a = 1\nb 2\nc = 3\n", "line 2: this is not TOML: 'b 2'"),
        ("a = 1\n\na = 2\nc = 3\n", "line 3: a key is set twice: 'a = 2'"),
        ("a = 1\nb = [2,\n\n\n", "line 2: this is not TOML: 'b = [2,'"),
        ("a = 1\nb =", "line 2: this is not TOML: 'b ='"),
    ],
)
def test_parse_toml_error_names_and_quotes_line(text, expected):
    with pytest.raises(InputError) as error:
        parse_toml(text, "house.toml", "hint")
    assert str(error.value) == f"house.toml, {expected}; hint"
