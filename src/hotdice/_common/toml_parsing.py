"""A TOML parser for rules files and strategy cards, with size limits and line numbers in errors."""

import re
from typing import Any
lazy import tomllib

from hotdice._common.errors import InputError, quote_input

# The time and memory that `tomllib` needs are superlinear in each of these quantities.
MAX_LINE_LENGTH = 2_000  # characters, excluding comments and whitespace
MAX_LINE_COUNT = 5_000  # excluding blank lines and comments
MAX_NESTING_DEPTH = 8  # of brackets, or of the parts of a dotted key
MAX_KEY_COUNT = 2_000

# The closing quotes are optional, so that an unterminated string also matches in linear time.
_STRING_OR_COMMENT = re.compile(
    r'"""(?:[^\\]|\\[\s\S])*?(?:"{3,5}|\\?\Z)'  # a multi-line basic string
    r"|'''[\s\S]*?(?:'{3,5}|\Z)"  # a multi-line literal string
    r'|"(?:[^"\\\n]|\\.)*+"?'  # a basic string
    r"|'[^'\n]*'?"  # a literal string
    r"|#.*"  # a comment
)
# `MAX_NESTING_DEPTH` dots with only bare keys between them.
_TOO_DEEP_DOTTED_KEY = re.compile(rf"\.(?:[\w-]*+\.){{{MAX_NESTING_DEPTH - 1}}}")


def _mask_token(match: re.Match[str]) -> str:
    """Delete a comment, or replace each character of a string with x, so only syntax remains."""
    if match[0].startswith("#"):
        return ""
    return "\n".join("x" * len(line) for line in match[0].split("\n"))


def _validate_limits(text: str, name: str, max_keys: int) -> None:
    """Raise at the first line of `text` that exceeds a size limit."""
    line_count = key_count = depth = 0
    masked_lines = _STRING_OR_COMMENT.sub(_mask_token, text).split("\n")
    for line_number, masked_line in enumerate(masked_lines, 1):
        line = "".join(masked_line.split())
        if not line:
            continue
        line_count += 1
        key_count += line.count("=")
        max_depth = depth
        for bracket in re.findall(r"[][{}]", line[:MAX_LINE_LENGTH]):
            depth = max(depth + (1 if bracket in "[{" else -1), 0)
            max_depth = max(max_depth, depth)
        if max_depth > MAX_NESTING_DEPTH or _TOO_DEEP_DOTTED_KEY.search(line[:MAX_LINE_LENGTH]):
            cause = f"this is nested too deep: the limit is {MAX_NESTING_DEPTH} levels"
        elif len(line) > MAX_LINE_LENGTH:
            cause = f"the line is too long: the limit is {MAX_LINE_LENGTH:,} characters"
        elif key_count > max_keys:
            cause = f"the file has too many keys: the limit is {max_keys:,}"
        elif line_count > MAX_LINE_COUNT:
            cause = f"the file is too long: the limit is {MAX_LINE_COUNT:,} lines"
        else:
            continue
        raise InputError(f"{name}, line {line_number}: {cause}")


def parse_toml(text: str, name: str, hint: str, max_keys: int = MAX_KEY_COUNT) -> dict[str, Any]:
    """Parse the `text` of the file `name`, or raise `InputError`.

    `hint` is an example of valid syntax, which is appended to the message of a syntax error.
    """
    # Text that was copied from a web page or from Markdown has no-break spaces and code fences.
    text = text.replace("\N{NO-BREAK SPACE}", " ")
    text = re.sub(r"(?m)^```\w*$", "", text)
    _validate_limits(text, name, max_keys)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        # An error at the end of the document is reported at the last line that is not blank.
        is_at_end = error.pos >= len(error.doc)
        line_number = text.rstrip().count("\n") + 1 if is_at_end else error.lineno
        cause = "a key is set twice" if "overwrite" in error.msg else "this is not TOML"
        line = quote_input(text.split("\n")[line_number - 1])
        raise InputError(f"{name}, line {line_number}: {cause}: {line}; {hint}") from None


def find_key_line(text: str, *key_path: str | int) -> int | None:
    r"""Return the number of the line that sets `key_path`, or else its longest prefix, or None.

    An integer in `key_path` is an index into an array of tables:

    >>> find_key_line("[[keep]]\nopen = 1\n[[keep]]\nopen = 2", "keep", 1, "open")
    4
    """
    numbered_lines = list(enumerate(text.split("\n"), 1))
    line_number, key = None, ""
    for part in key_path:
        # An index selects among the `[[key]]` headers of the previous part's key.
        match_index = 0
        if isinstance(part, int):
            match_index = part
        else:
            key = part
        # The key, optionally quoted or dotted, in an assignment or in a table header.
        key_pattern = re.compile(rf"[\s\[\"']*+(\w+\.)*{re.escape(key)}[\s\"']*+[=\].]")
        start_index = (line_number or 1) - 1  # the search resumes at the previous part's line
        matching_numbers = [
            number
            for number, line in numbered_lines[start_index:]
            if key_pattern.match(line) and (isinstance(part, str) or line.lstrip().startswith("[["))
        ]
        if match_index >= len(matching_numbers):
            break
        line_number = matching_numbers[match_index]
    return line_number
