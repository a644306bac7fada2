"""Parsing of notebook parameters that `./run` or papermill passes as strings."""

import re
import tomllib

from hotdice import InputError

_BOOLEANS = {"true": True, "yes": True, "on": True, "1": True}
_BOOLEANS |= {"false": False, "no": False, "off": False, "0": False}


def parse_parameter(name: str, raw_text: str, default: object) -> object:
    """Parse `raw_text` as the type of `default`. A default of None means an optional integer.

    >>> parse_parameter("on_board", "false", True), parse_parameter("target", "8,000", None)
    (False, 8000)
    >>> parse_parameter("turns", "3,4", [1])
    [3, 4]
    >>> parse_parameter("changes", "three_pairs = 0, straight = 1000", {})
    {'three_pairs': 0, 'straight': 1000}
    """
    normalized_text = raw_text.strip().lower()
    if isinstance(default, str):
        return raw_text
    if isinstance(default, dict):
        try:
            return tomllib.loads(f"all = {{{raw_text}}}")["all"]
        except tomllib.TOMLDecodeError:
            expected = "pairs as in a rules file, such as 'penalty = 0, straight = 1000'"
            raise InputError(f"{name} takes {expected}, not {raw_text!r}") from None
    if isinstance(default, list | tuple):
        return [
            parse_parameter(name, item, default[0]) for item in raw_text.strip("[]() ").split(",")
        ]
    if isinstance(default, bool):
        if normalized_text not in _BOOLEANS:
            raise InputError(f"{name} takes true or false, not {raw_text!r}")
        return _BOOLEANS[normalized_text]
    if default is None and normalized_text == "none":
        return None
    digits = re.sub(r",(?=\d{3}\b)|(?<=\d) +(?=\d)", "", normalized_text)
    is_float = isinstance(default, float)
    try:
        return float(digits) if is_float else int(digits)
    except ValueError:
        expected = "a number" if is_float else "a whole number"
        raise InputError(f"{name} takes {expected}, not {raw_text!r}") from None
