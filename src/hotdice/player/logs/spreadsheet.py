"""Logs in CSV format. The header row defines a `Schema`, which rewrites each row as a line of play.

The parser of lines therefore accounts for every cell, except those of a column that a note names.
"""

import csv
import re
from collections import Counter, defaultdict
from itertools import zip_longest
from typing import NamedTuple

from hotdice._common import parsing
from hotdice._common.errors import InputError, quote_input
from hotdice.player.logs.tokenizer import DASHES, PUNCTUATION, clean_text, has_content

MAX_COLUMN_COUNT = 200
DELIMITERS = ",;\t|"

_COLUMN_NAMES_BY_ROLE = {
    "player": "player name",
    "turn": "turn round #",
    "roll": "roll rolls throw dice",
    "die": "die d",
    "keep": "keep kept hold held setaside",
    "reroll": "reroll",
    "terminator": "box category move result action end",
    "points": "points score pts",
    "total": "total runningtotal",
}
_ROLE_BY_COLUMN_NAME = {
    name: role for role, names in _COLUMN_NAMES_BY_ROLE.items() for name in names.split()
}
_PER_THROW_ROLES = ("roll", "keep", "reroll")  # a row can have one such cell for each throw
_ROLE_BY_THROW_KEY = {  # in playing order
    f"{role}{number}": role
    for number in range(1, MAX_COLUMN_COUNT + 1)
    for role in _PER_THROW_ROLES
}
_ORDINALS = {"first": "1", "second": "2", "third": "3", "1st": "1", "2nd": "2", "3rd": "3"}
_DASHES_PATTERN = re.compile(f"[{DASHES}]+")  # in an unused cell
_OPEN_QUOTE_PATTERN = re.compile(f'(^|[{DELIMITERS}])"([^"]|"")*+$')
_TURN_CELL_PATTERN = re.compile(r"(?i)(?:turn|round|[rt#])? ?(\d{1,4})(?:st|nd|rd|th)?[.:)]?")
_TOTAL_CELL_PATTERN = re.compile(r"(?i)\W*(grand |sub)?(totals?|sum)\W*")


class Schema(NamedTuple):
    """The delimiter and the columns that a header row defines."""

    delimiter: str
    names: list[str]  # as written in the header row
    keys: list[str]  # a role, as "turn", with its throw number, as "roll2"; "" if not read

    def parse_row(self, line: str, notes: list[str]) -> tuple[str, str | None, int | None] | None:
        """Return the move text, the player and the turn number of a line below the header row,
        and append to `notes`. Return None if the line is a turn in plain text."""
        texts = split_cells(line, self.delimiter)
        if line.count('"') % 2 and _OPEN_QUOTE_PATTERN.search(line):
            raise InputError("a quoted cell does not end on this line; take its line breaks out")
        if len(texts) < 2 or self._is_plain_text(line, texts):
            return None

        player, cells = None, defaultdict[str, str](str)
        for key, name, text in zip_longest(self.keys, self.names, texts, fillvalue=""):
            if not text:
                continue
            if key == "player":
                player = text
            elif key == "die":
                cells["roll1"] += f" {clean_text(text)}"
            elif key:
                cells[key] = clean_text(text)
            elif name:
                notes.append(f"The column {quote_input(name)} is not read.")
            elif self.names[0] or text != texts[0] or not text.isdecimal():  # not a row number
                raise InputError(f"the cell {quote_input(text)} is under no heading")
        if match := _TURN_CELL_PATTERN.fullmatch(cells["turn"]):
            del cells["turn"]
        return self._format_moves(cells, player, notes), player, int(match[1]) if match else None

    def _is_plain_text(self, line: str, texts: list[str]) -> bool:
        """Return whether `line`, whose cells are `texts`, is not a row."""
        key, text = next(((key, text) for key, text in zip(self.keys, texts) if text), ("", ""))
        has_move = re.search(r"(?i)\d ?(keep|kept|hold|bank)|^\d{5,6} [a-z]", text)
        lacks_turn_number = key == "turn" and not re.fullmatch(r"\D*\d{0,4}\W*", text)
        has_dice_list = re.match(r'[^,"]{0,12}(?<!\d)[1-6](,[1-6]){4}(?!\d)', line)
        return bool(has_move or lacks_turn_number or (has_dice_list and "die" not in self.keys))

    def _format_moves(self, cells: dict[str, str], player: str | None, notes: list[str]) -> str:
        """Return the `cells` as a line of play, such as "rolled 11346; keep 34; 33446; chance"."""
        turn, terminator, points, total = (
            cells[key] for key in ("turn", "terminator", "points", "total")
        )
        if _TOTAL_CELL_PATTERN.fullmatch(label := terminator or turn or player or ""):
            # A spreadsheet may sum every column, even the dice, so only the points are read.
            return f"{'' if label == player else label} {points or total}"
        is_box_alone = "".join(cells.values()) == terminator and parsing.find_box(terminator)
        if is_box_alone and "roll1" not in self.keys:
            return ""  # an open box of a scorecard
        clauses = [turn] if has_content(turn) else []
        is_keep_pending = False
        for key, role in _ROLE_BY_THROW_KEY.items():
            if key not in cells or _DASHES_PATTERN.fullmatch(text := cells[key]):
                continue
            if role == "roll" and is_keep_pending:
                clauses.append("keep none")
                notes.append("An empty keep before another roll is taken to keep none.")
            is_dice = not re.search(r"[^\W\d_]", text)
            is_keep_pending = role == "roll" and is_dice and "keep1" in self.keys
            text = re.sub(f"[{PUNCTUATION}]", "", text) if is_dice else text
            if role != "roll" and (is_dice or re.match("(?i)all|no", text)):
                text = f"{role} {text}"
            elif is_dice and not clauses:
                is_first = key == "roll1" and "roll2" in self.keys
                text = f"roll 1: {text}" if is_first else f"rolled {text}"
            clauses.append(text)
        if not clauses and not has_content(points):  # dashes alone are a mark
            points = "x" * any(map(_DASHES_PATTERN.fullmatch, cells.values()))
        text = "; ".join(clauses + [terminator] * has_content(terminator))
        return text + f" = {points}" * has_content(points) + f"; total {total}" * has_content(total)


def parse_header_row(line: str) -> Schema | None:
    """Return the schema of `line`, or None unless it names columns that can hold a turn."""
    if not re.search(r"(?i)roll|throw|di[ce]|points|pts|score", line) or re.search(r"\d{5}", line):
        return None
    for delimiter in DELIMITERS:
        names = split_cells(line, delimiter)[: MAX_COLUMN_COUNT + 1]
        keys = _parse_column_names(names)
        roles = {_ROLE_BY_THROW_KEY.get(key, key) for key in keys}
        has_moves = roles & {"roll", "die"} and roles & {"keep", "reroll", "terminator"}
        if has_moves or ("points" in roles and roles & {"turn", "player", "terminator"}):
            if any(names[MAX_COLUMN_COUNT:]):
                raise InputError(f"the header is too wide: the limit is {MAX_COLUMN_COUNT} columns")
            return Schema(delimiter, names, keys)
    return None


def split_cells(line: str, delimiter: str) -> list[str]:
    try:
        raw_cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error as error:
        raise InputError(f"this row is not CSV ({error})") from None
    return [_normalize_cell(raw_cell) for raw_cell in raw_cells]


def _normalize_cell(raw_cell: str) -> str:
    """Undo the formatting that a spreadsheet applies on export.

    62641.0, 6.2641E+04, ="62641" and '62641 all become 62641, and N/A becomes the empty string.
    """
    text = re.sub(r"^['=\"]+(?=\d)|(?<=\d)([.,]00?|[\"'])$", "", raw_cell.strip())
    if re.fullmatch(r"\d[.,]?\d{0,15}[eE]\+?0*\d", text):
        return f"{float(text.replace(',', '.')):.10g}"
    return "" if text.lower() in ("na", "n/a", "#n/a", "nan", "null") else text


def _parse_column_names(names: list[str]) -> list[str]:
    """Return the key of each column. Per-throw columns that have no number are counted, and a
    duplicate column is not read."""
    keys: list[str] = []
    role_counts = Counter[str]()
    has_dice_column = "dice" in map(str.lower, names)  # "roll" then counts the throws
    for name in names:
        word = re.sub(r"[\W_]", "", clean_text(name).lower()) or name
        word = re.sub(f"({'|'.join(_ORDINALS)})(.*)", lambda m: m[2] + _ORDINALS[m[1]], word)
        stem, number = re.findall(r"(.*?)0?([1-9]\d?)?$", word)[0]
        key = "" if word == "roll" and has_dice_column else _ROLE_BY_COLUMN_NAME.get(stem, "")
        if key in _PER_THROW_ROLES:
            role_counts[key] += 1
            key += number or str(role_counts[key])
        keys.append("" if key in keys and key != "die" else key)
    return keys
