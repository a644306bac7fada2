"""The parser of stated totals, such as "Total 254". The replay validates each of them."""

import re
from collections.abc import Collection

from hotdice._common.errors import InputError, quote_input
from hotdice.player.logs.lines import Line, normalize_name
from hotdice.player.logs.records import PlayerName, TotalRecord
from hotdice.player.logs.tokenizer import DASHES, PUNCTUATION

# A label has the first kind whose pattern matches its words.
_PATTERN_BY_KIND = {
    "extra bonus": "(yahtzee|yatzy|kniffel|extra) bonus|bonus yahtzee",
    "upper bonus": "upper.*bonus|^bonus.*upper",
    "bonus": "^bonus",
    "upper total": "upper|oben",
    "lower total": "lower|unten",
    "final score": "grand|final|gesamt|endsumme",
    "subtotal": "sub",
    "running total": "running",
    "total": "total|sum",
}
_ITEM_PATTERN = rf"""
      (?P<label>upper|lower|bonus(?:es)?|grand|final|(?:sub)?total[st]?|sub|sum(?:m[ae])?
        |running|oben|unten|gesamt(?:summe)?|endsumme
        |yahtzee|yatzy|kniffel|extra|section|scores?)(?![^\W\d])
    | \([^()\d]*\d\d(?:\+|\ or\ )[^()\d]*\)  # the threshold in "Bonus (63+)"
    | (?P<number>(?:(?<![^\s:=(])[-−])?(?:\d{{1,3}}(?:[,.\ '’_]\d{{3}}){{1,4}}(?!\d)|\d{{1,15}}))
    | (?P<zero>(?:none|no|x|[{DASHES}])$)
    | (?:points|pts|so\ far|is|of|for|and|with|['’]s)\b | [{PUNCTUATION}]
    | (?P<unknown>\w+|.)
"""


def parse_totals(
    line: Line, text: str, player: PlayerName, players: Collection[str]
) -> list[TotalRecord] | None:
    """Return the totals in `text`, or None if no total's label precedes its first value.

    Each value belongs to the last of the `players` named before it, as in "Total: Ann 300, Bob
    254", and otherwise to `player`. Any other word is an error.
    """
    if re.match(r"(?i)\W*final\W*(roll|dice|([1-6⚀-⚅]\W*){5})", text):  # the mark for final dice
        return None
    player_by_key = {normalize_name(name): name for name in players}
    # In reverse order, "ann lee" is tried before its prefix "ann".
    names = "|".join(map(re.escape, sorted(filter(None, player_by_key), reverse=True)))
    pattern = rf"(?x)(?P<name>{names or '(?!)'})(?!\w)|{_ITEM_PATTERN}"
    label, kind = "", None
    records: list[TotalRecord] = []
    for match in re.finditer(pattern, normalize_name(text)):
        group = match.lastgroup  # None for punctuation and filler words
        if group == "name":
            player = player_by_key[match[0]]
        elif group == "label" and not records:
            label = f"{label} {match[0]}".lstrip()[-80:]
            kinds = (kind for kind, words in _PATTERN_BY_KIND.items() if re.search(words, label))
            kind = next(kinds, None)
        elif group and not kind:
            return None
        elif kind and group in ("number", "zero"):
            value = int(re.sub(r"[^-\d]", "", (match["number"] or "0").replace("−", "-")))
            records.append(
                TotalRecord(line.number, kind, value, player, line.turn_number, line.is_row)
            )
        elif group == "unknown" or (group and match[0] != "total"):
            raise InputError(
                f"expected a number or a player after {quote_input(label)}, not "
                f"{quote_input(match[0])}; # starts a comment"
            )
    return records if kind else None
