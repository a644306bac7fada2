"""Reports of changes to a notebook's results.

A report gives each key's old and new value, the line that records it, and the lines that quote it.
"""

import ast
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from compendium import results
from compendium.project import NOTEBOOKS, PUBLISHED, BuildError
from pipeline.build import readme
from pipeline.checkout import format_path
from pipeline.checks import comparison
from pipeline.notebooks.outputs import Results
from pipeline.paper import typesetting

_MAX_UNQUOTED_KEYS = 25  # reported for one notebook, in addition to all that the paper quotes
_MAX_FIELDS = 3  # reported for one key
_WILDCARD = ".+"


def _locate_text(text: str, paths: list[Path]) -> list[str]:
    """Return "PATH:LINE" for each line of `paths` that contains `text`."""
    return [
        f"{format_path(path)}:{line_number}"
        for path in paths
        for line_number, line in enumerate(path.read_text("utf-8").splitlines(), 1)
        if text in line
    ]


def locate_key_uses(key: str) -> list[str]:
    """Return "PATH:LINE" for each use of `key` in the paper and in the README's findings."""
    return _locate_text(f"{{{key}}}", [*typesetting.list_tex_sources(), readme.FINDINGS_TEMPLATE])


@cache
def _list_key_patterns(path: Path) -> list[tuple[str, int]]:
    """Return a regular expression for the key of each `nb.` call in `path`, with its line number.

    An interpolation matches any text: the key f"farkle-{dice}" gives the pattern `farkle\\-.+`.
    """
    try:
        nodes = list(ast.walk(ast.parse(path.read_bytes())))
    except SyntaxError:
        return []
    patterns = []
    for node in nodes:
        if isinstance(node, ast.Call) and ast.unparse(node.func).startswith("nb.") and node.args:
            key_node = node.args[0]
            parts = key_node.values if isinstance(key_node, ast.JoinedStr) else [key_node]
            pattern = "".join(
                re.escape(str(part.value)) if isinstance(part, ast.Constant) else _WILDCARD
                for part in parts
            )
            patterns.append((pattern, key_node.lineno))
    return patterns


def _locate_key_definition(name: str, key: str) -> str:
    """Return the line of the notebook `name` that records `key`: its most specific match."""
    path = NOTEBOOKS / f"{name}.py"
    matches = [
        (len(pattern.replace(_WILDCARD, "")), line_number)
        for pattern, line_number in _list_key_patterns(path)
        if re.fullmatch(rf"{pattern}(\.printed)?", key)
    ]
    if not matches:
        return format_path(path)
    _, line_number = max(matches)
    return f"{format_path(path)}:{line_number}"


def _describe_record_change(old: results.Record | None, new: results.Record | None) -> list[str]:
    """Return a phrase for each difference between two versions of a record; None is absent."""
    if old is None:
        return ["is new"]
    if new is None:
        return ["is no longer recorded"]
    if old.get("text") != new.get("text"):
        return [f"was {old.get('text')}, and is now {new.get('text')}"]
    phrases = [str(difference) for difference in comparison.find_differences(old, new)]
    return comparison.truncate_lines(phrases, _MAX_FIELDS)


def _format_key_uses(locations: list[str]) -> str:
    return f"\n  quoted in {', '.join(locations)}" if locations else ""


def describe_changes(
    name: str, old: Results, new: Results, *, is_partial: bool = False
) -> list[str]:
    """Return a message for each changed key of the notebook `name`, with quoted keys first.

    If `is_partial`, `new` is from a run that failed, so only keys in both versions are compared.
    """
    quoted_messages: list[str] = []
    other_messages: list[str] = []
    for section, new_records in new.items():
        old_records = old.get(section, {})
        common_keys = [key for key in new_records if key in old_records]
        for key in common_keys if is_partial else {**old_records, **new_records}:
            phrases = _describe_record_change(old_records.get(key), new_records.get(key))
            if not phrases:
                continue
            definition, uses = _locate_key_definition(name, key), locate_key_uses(key)
            message = f"{definition}: {section.removesuffix('s')} {key} {'; '.join(phrases)}"
            (quoted_messages if uses else other_messages).append(message + _format_key_uses(uses))
    return quoted_messages + comparison.truncate_lines(other_messages, _MAX_UNQUOTED_KEYS)


def _locate_claims(message: str) -> Iterator[str]:
    """Yield the definition and the uses of each claim whose key occurs in `message`."""
    for key in dict.fromkeys(re.findall(results.KEY_PATTERN, message)):
        file_stem, _, table_name = key.partition(".")
        path = PUBLISHED / f"{file_stem}.toml"
        if not path.exists():
            continue
        for definition in _locate_text(f"[{table_name}]", [path]):
            uses = [*locate_key_uses(key), *locate_key_uses(f"{key}.printed")]
            yield f"{definition}: claim {key}{_format_key_uses(uses)}"


def explain_failure(name: str, message: str, partial_results: Results) -> str:
    """Return a notebook's error `message` and the changes before it, which often show its cause."""
    try:
        old_results = results.load_results(name)
    except BuildError:  # the notebook has never run
        old_results = {}
    lines = [message, *_locate_claims(message)]
    if change_messages := describe_changes(name, old_results, partial_results, is_partial=True):
        lines += ["Before it failed, these results had changed:", *change_messages]
    return "\n".join(lines)
