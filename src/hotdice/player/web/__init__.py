"""The page for the table: one HTML file that keeps the score and advises, with no server.

The rules are implemented in Python. The modules `farkle` and `yahtzee` export them as look-up
tables, and `bundler` embeds those in one file with the scripts and style sheets of `static/`.
"""

import hashlib
import json
import os
from dataclasses import fields
from typing import Any, NamedTuple

from hotdice import rulebook
from hotdice._common import files, parsing
from hotdice._common.errors import InputError
from hotdice._common.rendering import Blocks
from hotdice.farkle import rules as farkle_rules
from hotdice.player.logs.header import format_rules_directive
from hotdice.player.web import farkle, wording, yahtzee
from hotdice.player.web.bundler import Hosting, render_html
from hotdice.rulebook import AnyRules, Book

SIZE_WARNING_BYTES = 2_000_000  # every preset's page is smaller
_TITLES_BY_PRESET = {"yatzy": "Yatzy", "yacht": "Yacht", "kniffel": "Kniffel"}


class Page(NamedTuple):
    """The HTML `content`, the ids of the available `goals`, and `notes` on any limitations."""

    content: bytes
    goals: list[str]
    notes: list[str]


class SaveResult(NamedTuple):
    """The output of `hotdice page`. The field names are its JSON keys."""

    game: str
    rules: str
    kind: str
    file: str
    bytes: int
    goals: list[str]
    notes: list[str]

    def blocks(self) -> Blocks:
        return [
            f"{self.game.title()}, rules: {self.rules}",
            "\n".join(f"Note: {note}" for note in self.notes),
            f"Saved {self.file} ({self.bytes / 1e6:.1f} MB). Open it in a browser; it needs no "
            "network.",
        ]


def save_page(rules: str | None, file: str, replace: bool = False) -> SaveResult:
    """Write the page to `file`, which is overwritten only if `replace` is true.

    `rules` is a preset, the path of a rules file, or a game's name for its boxed rules.
    """
    files.validate_suffix(file, "a page", "html", "htm")
    rule_set = _load_rule_set(rules)
    page = build_page(rule_set)
    files.save_file(file, page.content, replace)
    return SaveResult(
        game=rule_set.game,
        rules=rule_set.name,
        kind="floating-point",
        file=parsing.format_path(file),
        bytes=len(page.content),
        goals=page.goals,
        notes=page.notes,
    )


def build_page(rule_set: Book[AnyRules], hosting: Hosting | None = None) -> Page:
    """Build the page. Raise InputError if `rule_set` supports none of the goals."""
    data = _export_page_data(rule_set)
    goals = data["goals"]
    available_goal_ids = [goal["id"] for goal in goals if "unavailableReason" not in goal]
    if not available_goal_ids:
        raise InputError(f"the page has no goal to advise on: {goals[-1]['unavailableReason']}")

    document_title = f"{data['title']}: {rule_set.name}"
    document = render_html(f"{rule_set.game}-page.js", document_title, data, hosting)
    content = document.encode(errors="replace")  # a file name can contain lone surrogates

    notes = [
        f'The page cannot play "{goal["name"].lower()}": {goal["unavailableReason"]}.'
        for goal in goals
        if "unavailableReason" in goal
    ]
    if len(content) > SIZE_WARNING_BYTES:
        notes.append(
            f"These rules need {len(content) / 1e6:.1f} MB, where a preset's page is under "
            f"{SIZE_WARNING_BYTES / 1e6:.0f} MB. The page works, but a phone will be slow to "
            "open it."
        )
    return Page(content, available_goal_ids, notes)


def get_game_title(rule_set: Book[AnyRules]) -> str:
    """Return the display name of the game, such as "Yatzy"."""
    return _TITLES_BY_PRESET.get(rule_set.base, rule_set.game.title())


def compute_storage_key(rule_set: Book[AnyRules]) -> str:
    """Return the `localStorage` key of the saved game.

    Only non-default rules are hashed, so that adding a field to the rules changes no existing key.
    """
    rules = rule_set.rules
    overrides = {
        field.name: getattr(rules, field.name)
        for field in fields(rules)
        if getattr(rules, field.name) != field.default
    }
    digest = hashlib.sha256(json.dumps(overrides, sort_keys=True).encode()).hexdigest()
    return f"hotdice:{rule_set.game}:{digest[:16]}"


def _load_rule_set(rules: str | None) -> Book[AnyRules]:
    if not rules:
        examples = " or ".join(
            f"--rules {preset} for {game.title()}" for game, preset in rulebook.DEFAULTS.items()
        )
        raise InputError(f"say which game the page is for, as in {examples}")
    is_game_name = rules.lower() in rulebook.DEFAULTS and not os.path.isfile(rules)
    return rulebook.load("boxed", rules.lower()) if is_game_name else rulebook.load(rules)


def _export_page_data(rule_set: Book[AnyRules]) -> dict[str, Any]:
    """Return the `PageData` of `static/types.d.ts`."""
    rules, title = rule_set.rules, get_game_title(rule_set)
    if isinstance(rules, farkle_rules.Rules):
        game_data = farkle.export_data(rules)
        rule_descriptions = wording.describe_farkle_rules(rules)
    else:
        game_data = yahtzee.export_data(rules, title)
        rule_descriptions = wording.describe_yahtzee_rules(rules, title)
    return game_data | {
        "game": rule_set.game,
        "title": title,
        "rulesName": rule_set.name,
        "rulesSummary": rulebook.SUMMARIES.get(rule_set.name, ""),
        "ruleDescriptions": rule_descriptions,
        "storageKey": compute_storage_key(rule_set),
        "logHeader": format_rules_directive(rule_set),
    }
