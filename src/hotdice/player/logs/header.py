"""The header of a log: the directives @rules, @goal and @player, parsed and formatted."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from hotdice import rulebook
from hotdice._common.errors import InputError, format_value, quote_input
from hotdice._common.parsing import parse_named_object
from hotdice.rulebook import AnyRules, Book

MAX_PLAYERS = 100
_MAX_DIRECTIVE_LENGTH = 10_000  # characters

type Keywords = dict[str, object]


class Directive(NamedTuple):
    """The arguments of a @goal or @player directive: a name, and an optional JSON object."""

    line_number: int
    name: str
    keywords: Keywords


@dataclass
class Header:
    """The directives of a log. @rules and @goal may be repeated with the same value."""

    book: Book[AnyRules] | None = None
    goal: Directive | None = None
    players: dict[str, Directive] = field(default_factory=dict)  # in playing order
    last_line_number: int = 0  # of the last directive that is not a repetition

    def parse_directive(self, text: str, line_number: int, game: str | None) -> None:
        """Add the directive in `text`. `game`, if known, resolves the preset name "boxed"."""
        if len(text) > _MAX_DIRECTIVE_LENGTH:
            raise InputError(
                f"the line is too long: the limit is {_MAX_DIRECTIVE_LENGTH:,} characters"
            )
        kind, arguments = re.findall(r"^.\s*(\w*)[\s:=]*(.*)", text, re.DOTALL)[0]
        match kind.lower():
            case "rules":
                self._set_book(rulebook.parse_inline(arguments, game), line_number)
            case "goal":
                name, keywords = parse_named_object(arguments)
                self._set_goal(Directive(line_number, name.lower(), keywords))
            case "player":
                self._add_player(Directive(line_number, *parse_named_object(arguments)))
            case _:
                raise InputError(
                    f"expected @rules, @goal or @player, not {quote_input(text)}; "
                    "# starts a comment"
                )

    def _set_book(self, book: Book[AnyRules], line_number: int) -> None:
        if self.book is None:
            self.book, self.last_line_number = book, line_number
        elif self.book.rules != book.rules:
            raise InputError("the log gives its rules twice")

    def _set_goal(self, goal: Directive) -> None:
        if self.goal is None:
            self.goal, self.last_line_number = goal, goal.line_number
        elif (self.goal.name, self.goal.keywords) != (goal.name, goal.keywords):
            raise InputError("the log gives its goal twice")

    def _add_player(self, player: Directive) -> None:
        if not player.name or player.name in self.players:
            raise InputError(
                f"each @player needs a name of their own, not {format_value(player.name)}"
            )
        validate_player_count(len(self.players) + 1)
        self.players[player.name] = player
        self.last_line_number = player.line_number


def validate_player_count(player_count: int) -> None:
    if player_count > MAX_PLAYERS:
        raise InputError(f"the log has too many players: the limit is {MAX_PLAYERS}")


def format_header(
    rules: AnyRules,
    goal: str,
    players: Mapping[str, Mapping[str, object]] | None = None,
    **goal_keywords: object,
) -> str:
    """Return the header of a log, with one directive per line.

    `players` maps each name to the keywords of that player's initial position. `goal_keywords` are
    a Farkle goal's `turns`, `target` and `last_turn`. Keywords whose value is None are omitted.
    """
    lines = [
        format_rules_directive(rulebook.load(rules)),
        _format_directive(f"@goal {goal}", goal_keywords),
    ]
    for name, position_keywords in (players or {}).items():
        lines.append(_format_directive(f"@player {json.dumps(name)}", position_keywords))
    return "\n".join(lines) + "\n"


def format_rules_directive(book: Book[AnyRules]) -> str:
    """Return the @rules directive for `book`: its base preset and its overrides, as JSON."""
    return f"@rules {json.dumps({'base': book.base, **get_rule_overrides(book)})}"


def get_rule_overrides(book: Book[AnyRules]) -> Keywords:
    """Return the settings in which `book` differs from its base preset."""
    base = rulebook.PRESETS[book.game][book.base]
    return {key: value for key, value, _ in rulebook.settings(book) if value != getattr(base, key)}


def _format_directive(prefix: str, keywords: Mapping[str, object]) -> str:
    specified = {key: value for key, value in keywords.items() if value is not None}
    return f"{prefix} {json.dumps(specified)}" if specified else prefix
