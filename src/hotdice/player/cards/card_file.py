"""Resolve a card's source to TOML, and parse the keys that both games share."""

import json
import os
from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, replace

from hotdice import rulebook
from hotdice._common import files, parsing, rendering, toml_parsing
from hotdice._common.errors import InputError, format_value, make_unknown_name_error, quote_input
from hotdice.player.cards.card import SHIPPED_DIRECTORY, Card, CardSource, list_shipped_cards
from hotdice.rulebook import AnyRules, Book

MAX_TITLE_LENGTH = 80
_SHARED_KEYS = ("game", "title", "made_for")
_IGNORED_RULES = ("target", "joker")  # a difference from `made_for` in these needs no note


@dataclass(frozen=True)
class CardFile:
    """A card's TOML, with only the shared keys validated.

    `name` identifies it in error messages. `data` is the parsed `text`, and `made_for` is the rule
    set that it declares.
    """

    name: str
    text: str
    data: Mapping[str, object]
    title: str
    made_for: Book[AnyRules] | None = None

    def locate_errors(self, *key_path: str | int) -> AbstractContextManager[None]:
        """Return a context that prefixes an InputError with `name` and the line of `key_path`."""
        return parsing.locate_errors(self.name, toml_parsing.find_key_line(self.text, *key_path))

    def validate_table(
        self, value: object, allowed_keys: Collection[str], *key_path: str | int
    ) -> dict[str, object]:
        """Return a copy of `value`, the value at `key_path`: a table with only `allowed_keys`."""
        if not isinstance(value, Mapping):
            with self.locate_errors(*key_path):
                raise InputError(f"expected keys with values, not {format_value(value)}")
        for key in value:
            if key not in allowed_keys:
                with self.locate_errors(*key_path, key):
                    raise make_unknown_name_error("key", key, allowed_keys)
        return dict(value)

    def list_notes(self, rules: AnyRules) -> tuple[str, ...]:
        """Return a warning if the card was made for other rules than `rules`."""
        if self.made_for and _diff_rules(rules, self.made_for.rules).keys() - _IGNORED_RULES:
            return (f"This card was made for the rules {self.made_for.name}, not for these.",)
        return ()


def load_card_file(
    source: CardSource, game: str, game_keys: Collection[str], example: str
) -> CardFile:
    """Load a card for `game`, whose top-level keys are `game_keys` and the shared keys.

    `example` is a valid line, which error messages show.
    """
    name, text, default_title = _resolve_source(source, game, example)
    data = toml_parsing.parse_toml(text, name, f"write each key once, as in {example}")
    file = CardFile(name, text, data, default_title or f"A {game.title()} card")
    with file.locate_errors("game"):
        if str(data.get("game", game)).lower() != game:
            raise InputError(
                f"this is a card for {quote_input(data['game'])}, not for {game.title()}"
            )
    file.validate_table(data, [*game_keys, *_SHARED_KEYS])
    if not data.keys() - _SHARED_KEYS:
        raise InputError(f"{name}: the card has no rule; start it with a line like {example}")
    if "title" in data:
        with file.locate_errors("title"):
            file = replace(file, title=_validate_title(data["title"]))
    if "made_for" in data:
        with file.locate_errors("made_for"):
            file = replace(file, made_for=_parse_made_for(data["made_for"], game))
    return file


def format_made_for(rules: AnyRules) -> str:
    """Return the TOML line `made_for = ...` that declares `rules`."""
    rule_set = rulebook.load(rules)
    overrides = _diff_rules(rules, rulebook.PRESETS[rule_set.game][rule_set.base])
    if not overrides:
        return f'made_for = "{rule_set.base}"'
    assignments = ", ".join(f"{key} = {json.dumps(value)}" for key, value in overrides.items())
    return f'made_for = {{ base = "{rule_set.base}", {assignments} }}'


def _diff_rules(rules: AnyRules, base: AnyRules) -> dict[str, object]:
    """Return the fields of `rules` that differ from those of `base`."""
    return {key: value for key, value in asdict(rules).items() if value != getattr(base, key)}


def _resolve_source(source: CardSource, game: str, example: str) -> tuple[str, str, str]:
    """Return the card's name for error messages, its TOML text, and its default title."""
    if isinstance(source, Card):
        if source.game != game:
            raise InputError(f"this is a card for {source.game.title()}, not for {game.title()}")
        return "the card", source.toml, source.title
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"a strategy is a function or a card, not {format_value(source)}")
    if isinstance(source, str) and source in list_shipped_cards(game):
        return source, (SHIPPED_DIRECTORY / game / f"{source}.toml").read_text("utf-8"), source
    if isinstance(source, str) and not os.path.lexists(source):
        if "=" in source:  # inline TOML
            text = parsing.normalize_text(source)
            is_valid_title = len(text) <= MAX_TITLE_LENGTH and text.isprintable()
            return "the card", text, text if is_valid_title else ""
        if not any(separator in source for separator in "./\\"):
            raise InputError(
                f"{quote_input(source)} is not a card: give a file, a line such as {example}, "
                f"or one of {', '.join(list_shipped_cards(game))}"
            )
    title = rendering.escape_control_characters(files.parse_path(source).name)[:MAX_TITLE_LENGTH]
    return parsing.format_path(source), parsing.read_text(source), title


def _validate_title(title: object) -> str:
    if not isinstance(title, str) or len(title) > MAX_TITLE_LENGTH or "\n" in title:
        raise InputError(
            f"title must be one line of at most {MAX_TITLE_LENGTH} characters, "
            f"not {format_value(title)}"
        )
    return title


def _parse_made_for(value: object, game: str) -> Book[AnyRules]:
    """Parse a preset's name, or a table of overrides with a `base`. A path is not accepted."""
    return rulebook.parse_table(value if isinstance(value, Mapping) else {"base": value}, game)
