"""Parse the strings of a Yahtzee card: conditions, keep patterns (handfuls) and box names.

`for_keeps` is True in a keep rule or a keep table, and False in one that chooses a box.
"""

import re

from hotdice._common import parsing
from hotdice._common.errors import InputError, format_value, make_unknown_name_error, quote_input
from hotdice.yahtzee._cards.conditions import UNBOUNDED, Condition, Conditions
from hotdice.yahtzee._cards.patterns import NAMED_PATTERNS, ONE_FACE_PATTERNS
from hotdice.yahtzee.rules import UPPER

MAX_CONDITIONS = 3

_BOOLEAN_CONDITIONS = {
    "own box open": Condition("own box", 1, 1),
    "own box filled": Condition("own box", 0, 0),
    "bonus to win": Condition("bonus", 1, 1),
    "bonus won": Condition("bonus", 0, 0),
    "extra bonus": Condition("extra bonus", 1, 1),
    "no extra bonus": Condition("extra bonus", 0, 0),
}
# The features that a comparison may test.
_SCORECARD_FEATURES = ("boxes", "upper boxes", "lead")
_KEEP_FEATURES = ("rerolls", "alike", "run", "face", "count", *_SCORECARD_FEATURES)
_ENTRY_FEATURES = ("points", "face", "count", "lead after", *_SCORECARD_FEATURES)
_COMPARISON = re.compile(
    r"(?P<feature>[a-z ]+?) ?(?P<operator><=|>=|==?|<|>) ?"
    r"(?P<operand>[-+]?\d{1,4})(?: to (?P<range_end>[-+]?\d{1,4}))?"
)


def parse_conditions(value: object, for_keeps: bool) -> Conditions:
    """Parse one condition, a list of conditions, or "always"."""
    items = value if isinstance(value, list) else [value]
    return tuple(_parse_condition(item, for_keeps) for item in items if item != "always")


def parse_action(value: object, for_keeps: bool) -> str:
    """Return the canonical spelling of a keep pattern, or of a box or section."""
    if not isinstance(value, str):
        example = '"top face" or "2345"' if for_keeps else '"chance"'
        raise InputError(f"expected a name in quotes, such as {example}, not {format_value(value)}")
    text = _normalize_text(value.replace(",", " "))
    if not for_keeps:
        return text if text in ("upper", "lower") else parsing.parse_box(value)
    if re.fullmatch(r"[\d ]+", text):
        return " ".join(map(_normalize_digits, text.split()))
    if text not in NAMED_PATTERNS:
        raise make_unknown_name_error("handful", value, NAMED_PATTERNS)
    return text


def validate_conditions(action: str, conditions: Conditions, for_keeps: bool) -> None:
    """Reject more than `MAX_CONDITIONS` conditions, or a feature that `action` does not have."""
    if len(conditions) > MAX_CONDITIONS:
        raise InputError(f"there may be at most {MAX_CONDITIONS} conditions, not {len(conditions)}")
    is_upper = action == "upper" or action in UPPER
    for feature in sorted(condition.feature for condition in conditions):
        if for_keeps and feature in ("face", "own box") and not _is_one_face(action):
            requirement = "dice of one face"
        elif not for_keeps and feature == "own box":
            requirement = "a handful to keep"
        elif not for_keeps and feature in ("face", "count", "lead after") and not is_upper:
            requirement = "an upper box"
        else:
            continue
        raise InputError(f"{feature!r} is about {requirement}, which {quote_input(action)} is not")


def _is_one_face(pattern: str) -> bool:
    if pattern in NAMED_PATTERNS:
        return pattern in ONE_FACE_PATTERNS
    return all(len(set(digits)) == 1 for digits in pattern.split())


def _normalize_text(raw_text: str) -> str:
    """Return `raw_text` in lower case, with ASCII operators and single spaces between words."""
    text = raw_text.replace("≤", "<=").replace("≥", ">=").replace("−", "-").replace("_", " ")
    return " ".join(re.sub(r"(?<=[a-z])-(?=[a-z])", " ", text.lower()).split())


def _normalize_digits(digits: str) -> str:
    if not re.fullmatch("[1-6]{1,5}", digits):
        raise InputError(f"a handful is one to five dice from 1 to 6, not {quote_input(digits)}")
    return "".join(sorted(digits))


def _parse_condition(value: object, for_keeps: bool) -> Condition:
    """Parse one condition, such as "chance open" or "boxes <= 3"."""
    if not isinstance(value, str):
        raise InputError(f'a condition is text, such as "chance open", not {format_value(value)}')
    text = _normalize_text(value)
    if text in _BOOLEAN_CONDITIONS:
        return _BOOLEAN_CONDITIONS[text]
    box, _, status = text.rpartition(" ")
    if box and status in ("open", "filled"):
        is_open = int(status == "open")
        return Condition(parsing.parse_box(box), is_open, is_open)

    match = _COMPARISON.fullmatch(text)
    if not match or (match["range_end"] and match["operator"] not in ("=", "==")):
        raise InputError(
            f'{quote_input(value)} is not a condition; write one like "chance open", "boxes <= 3" '
            'or "lead = -5 to -1", and put several in a list'
        )
    features = _KEEP_FEATURES if for_keeps else _ENTRY_FEATURES
    if match["feature"] not in features:
        move_type = "keep" if for_keeps else "box"
        raise make_unknown_name_error(f"quantity for a {move_type}", match["feature"], features)
    operand = int(match["operand"])
    inequality_ranges = {
        "<": (-UNBOUNDED, operand - 1),
        "<=": (-UNBOUNDED, operand),
        ">": (operand + 1, UNBOUNDED),
        ">=": (operand, UNBOUNDED),
    }
    equality_range = operand, int(match["range_end"] or operand)
    minimum, maximum = inequality_ranges.get(match["operator"], equality_range)
    if minimum > maximum:
        raise InputError(f"{quote_input(value)} never holds; put the smaller number first")
    return Condition(match["feature"], minimum, maximum)
