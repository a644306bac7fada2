"""Informal notations, each rewritten to the grammar that `throw_parser` reads.

A rewrite only reorders or respells text, so the parser still accounts for all of it.
"""

import re

from hotdice.player.logs.lines import Line, normalize_name
from hotdice.player.logs.tokenizer import Dialect, tokenize

_COUNTS = ("one", "two", "three", "four", "five", "six")
# The patterns and their replacements, in the order in which they are applied.
_REWRITES = {
    # "two 5s and a 1" becomes "55 1".
    **{rf"(?i)\b{word} ([1-6])['’]?s\b": r"\1" * count for count, word in enumerate(_COUNTS, 1)},
    r"(?i)(?:(?<=[1-6]) and)?(?: an?)? (?=[1-6]{1,4}\b(?!['’]))": " ",
    r"(?i)penalty[ :(]*[-−]?(?=\d)": " -",
    r"(?i:(?<=\d) penalty)|\b[Ii] (?=[a-z]{3})|(?<=\d) p$": "",  # "I rolled"; "24 p" for points
    r"(?i)^(?=\d\d?(?: points| pts)? (?:in|for) )": "score ",  # "25 in full house"
    r"(?i)(?:keep|kept|hold|roll):? ?(?:all|none|nothing)(?=[a-z])": r"\g<0> ",  # "keep allsixes"
    r"(?i)(?<=[1-6])\W+nothing\b(?=[^1-6]*$)": " x",  # "2346 nothing"
    # "Fours 12 (14445)" becomes "14445; Fours 12".
    r"^(?!\W*(?:\d\W*){3})([^()]{1,60}) [(\[]((?:[1-6][ ,-]{0,2}){5})[)\]]$": r"\2; \1",
}
_SENTINEL = Line(-1, "")  # before the first line and after the last
_LEADING_WORD_PATTERN = re.compile(r"([^\W\d_]{2,40})(?:(?: [-–—])? (.+))?")


def rewrite_lines(lines: list[Line], dialect: Dialect) -> list[Line]:
    """Return `lines`, with every informal notation rewritten."""
    lines = _assign_bare_names(_assign_short_turn_numbers(lines), dialect)
    for pattern, replacement in _REWRITES.items():
        lines = [
            line._replace(move_text=re.sub(pattern, replacement, line.move_text)) for line in lines
        ]
    return lines


def _assign_short_turn_numbers(lines: list[Line]) -> list[Line]:
    """Return `lines` with the prefixes "T1:", "T2:", "T3:" as turn numbers, and not as players."""
    texts = [line.text for line in lines if line.player]
    is_sequence = all(
        re.match(rf"(?i)[-*• ]*[rt]{number}\W*:", text) for number, text in enumerate(texts, 1)
    )
    if len(texts) < 3 or not is_sequence:
        return lines
    return [
        line._replace(player=None, turn_number=int(line.player[1:])) if line.player else line
        for line in lines
    ]


def _assign_bare_names(lines: list[Line], dialect: Dialect) -> list[Line]:
    """Return `lines` with the players whose names have no colon.

    Two layouts show that a word is a name. Either two or more words start lines in a fixed rotation
    for at least two rounds, or two or more words stand alone at the top of a paragraph of turns.
    """
    prefixed_lines, headings = {}, {}  # each maps a line to that line with its player
    for previous_line, line, next_line in zip([_SENTINEL, *lines], lines, [*lines[1:], _SENTINEL]):
        match = _LEADING_WORD_PATTERN.fullmatch(line.move_text)
        if not match or line.player or tokenize(line.move_text, dialect)[0].kind != "unknown":
            continue
        name, text = match.groups("")
        starts_paragraph = line.number > previous_line.number + 1 and not next_line.player
        if _is_move(text, dialect):
            prefixed_lines[line] = line._replace(player=name, move_text=text)
        elif (
            not text
            and name.istitle()
            and starts_paragraph
            and _is_move(next_line.move_text, dialect)
        ):
            headings[line] = line._replace(player=name, move_text="")

    names = [normalize_name(line.player or "") for line in prefixed_lines.values()]
    player_count = len(set(names))
    is_rotation = names[player_count:] == names[:-player_count]
    named_lines = headings if len(headings) > 1 else {}
    if is_rotation and 2 <= player_count <= len(names) // 2:
        named_lines = prefixed_lines
    return [named_lines.get(line, line) for line in lines]


def _is_move(text: str, dialect: Dialect) -> bool:
    """Return whether `text` has a number, or consists of keywords and marks."""
    kinds = {token.kind for token in tokenize(text, dialect) if token.text != "x"}
    return bool(text) and ("unknown" not in kinds or bool(re.search(r"\d", text)))
