"""Title detection: the title is the leading lines that cannot be play.

A line could be play if it has a turn number, a player's name, or, outside the phrases that are
listed here, any dice, points, mark or move. The first such line and all later lines are parsed or
rejected, so a turn in an unknown notation is an error and never part of the title.
"""

import re
from difflib import get_close_matches
from itertools import takewhile

from hotdice._common import parsing
from hotdice._common.errors import quote_input
from hotdice.player.logs.errors import make_ambiguity_error
from hotdice.player.logs.lines import Line, normalize_name
from hotdice.player.logs.records import Log
from hotdice.player.logs.tokenizer import (
    CROSSES,
    DASHES,
    MOVE_KINDS,
    Dialect,
    has_dice_and_move,
    tokenize,
)

_GAME_NAME = r"\b(?:yahtzee|yahtzy|yatzee|yatzy|yacht|kniffel|yams|farkle|farkel|zilch|zonk)\b"
_MONTH = r"\b(?:jan|feb|fé|m[aä]r|a[pv]r|ma[ijy]|ju[nli]?|aug|aoû|sep|o[ck]t|nov|d[eé][cz])"
_MONTH += r"(?:r?uar[iy]?|v?[ir]+er|ch|[sz]|il|[eiy]|illet|n|usti?|t|t?emb[er]+|ob[er]+)?\b\.?"
_METADATA_PATTERN = re.compile(
    r"(?i)(game|seed|date|time|target|goal|rules|players|place|location|winner|title) ?:"
)
# The phrases of a title that have a number or a word of the grammar.
_TITLE_PHRASE_PATTERN = re.compile(
    rf"""(?ix)
      \b(\d{{4}}([-/.])\d\d?\2\d\d? | \d\d?([-/.])\d\d?\3\d\d(\d\d)? | \d\d?/\d\d?)\b(?![-/]\d)
    | (\b\d\d?\.?\ (of\ )?)?{_MONTH}(\ \d\d?\b)? | \b(19|20)(?![05]0)\d\d(/\d\d)?\b
    | \b\d\d?(:[0-5]\d|(:\d\d)?\ ?[ap]m)\b | \b\d+(st|nd|rd|th)\b | (?<=\w\ )['’]\d\d$
    | \b(game|match|part|week|day|night|table|room|cabin|log|session|attempt|take|number|no|nr|spiel
        |of|{_GAME_NAME}),?\.?\ \d\d?\b(?![-/.:]\d)
    | \b(game|match|part|week|day|night|table|room|session)\ (one|two|three|four|five|six)\b
    | \b\d\d?[- ](players?|turns|rounds|games|dice)\b
    | \b(to|target|goal)\ \d\d?[,. ]?[05]00\b | \b10[,. ]?000\b | \b\d+\ to\ (get\ on|open|win)
    | \bbank\ holiday | \b(?<!full\W)house\b | (?<=\w\ )y(?=\ \w)
    | \b(as|une?|six|deux|trois|par|full|small|large|pair)(?=\ (?!house|str|of\ \w+s\b)[a-z]{{2}})
    """
)
# Dice, valid or not; a misplaced directive; words of play that are not keywords; and marks.
_PLAY_PATTERN = re.compile(
    r"(?i)(\d\W*){4}|^\W*\d|[⚀-⚅]|(?<!\w)@(rules|goal|player)\b|^@"
    r"|\b((keep|kept|hold)\W*(\d+|all|none)|rolled|threw|got"
    r"|(on|first|1st|one) roll|straight|kind|pairs|hundred|thousand)\b"
    r"|\b(zero|nothing|none|nil|miss|missed|f|x ?\d*)\W*$|^[\W_]*$|"
    rf"[{CROSSES}]|^(?![{DASHES}])\D*[\s:][{DASHES}]$"
)


def split_title(lines: list[Line], log: Log, dialect: Dialect) -> tuple[list[Line], list[Line]]:
    """Return the `lines` of the title, and those below it. Raise if the last line of the title,
    such as "Farkle", is also a turn in the notation of the next line."""
    title = list(takewhile(lambda line: not _could_be_play(line, dialect), lines))
    names = [*log.header.players, *(line.player for line in lines[len(title) :] if line.player)]
    players = set(map(normalize_name, names))
    for index, line in enumerate(title):
        name = line.player or re.sub(f"(?i){_GAME_NAME}.*", "", line.text)  # "Ann Farkle"
        if normalize_name(name) in players and name != line.text:
            title = title[:index]
            break
    if title and (body := lines[len(title) :]):
        line, next_line = title[-1], body[0]
        has_other_notation = next_line.turn_number == 1 or (next_line.player and not line.player)
        if players and line.player and not (line.move_text or next_line.player):
            title.pop()  # "Ann:" above her turns
        elif _is_ambiguous_turn(line, dialect) and not (has_other_notation or next_line.is_row):
            with parsing.locate_errors(log.name, line.number):
                fix = "write a turn as farkle 0, or put # before a title"
                raise make_ambiguity_error(quote_input(line.text), "a turn", "the title", fix=fix)
    return title, lines[len(title) :]


def _could_be_play(line: Line, dialect: Dialect) -> bool:
    if not line.has_moves or line.is_row or line.turn_number is not None:
        return line.has_moves
    text = _TITLE_PHRASE_PATTERN.sub("title", line.move_text)
    if _METADATA_PATTERN.match(line.text):
        return has_dice_and_move(text, dialect)
    if _is_ambiguous_turn(line, dialect):
        return False
    has_game_points = re.search(rf"(?i){_GAME_NAME}\W*(0|{dialect.game_name_points})\b", line.text)
    if has_game_points or (line.player and not re.search(r"[^\d,. ]", line.move_text)):
        return True
    # A game's name is a move only in lowercase, at the end of the line.
    text = re.sub(rf"(?!{_GAME_NAME}\W*$)(?i:{_GAME_NAME})", "title", text).lower()
    moves = [name for name in dialect.terminators if name[0] == text[0]]
    if _PLAY_PATTERN.search(text) or get_close_matches(text[:40], moves, cutoff=0.8):
        return True
    return any(
        token.kind in MOVE_KINDS - {"keep"}
        or (
            token.kind == "digits" and (token.text == "0" or int(token.text) in dialect.point_range)
        )
        for token in tokenize(text, dialect)
    )


def _is_ambiguous_turn(line: Line, dialect: Dialect) -> bool:
    """Return whether `line` is both a title and a Farkle turn, as "Farkle" and "Score: 600" are."""
    pattern = r"(?i)\W*((fark(le|el)|zilch|zonk)\W*|score\W+\d+)"
    is_turn = dialect.has_bank_move and re.fullmatch(pattern, line.move_text)
    return bool(is_turn) and not _METADATA_PATTERN.match(line.text)
