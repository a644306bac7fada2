"""Score pads: tables with a column for each player, and a row for each round or box.

`expand` rewrites each cell as a line of its player, so the line parser accounts for all of them.
"""

import re
from typing import NamedTuple

from hotdice._common import parsing
from hotdice._common.errors import InputError, quote_input
from hotdice.player.logs.header import validate_player_count
from hotdice.player.logs.lines import Line, normalize_name, parse_line_prefix
from hotdice.player.logs.records import Log
from hotdice.player.logs.spreadsheet import split_cells
from hotdice.player.logs.tokenizer import (
    CROSSES,
    DASHES,
    Dialect,
    clean_text,
    has_content,
    tokenize,
)

_DELIMITERS = "\t;|, "  # in order of precedence
_CORNER_PATTERN = re.compile(  # the heading of the column of row labels
    r"(?i)(|#|no\.?|rd\.?|rnd|round|runde|turn|box|category|kategorie|name|player)s?:?"
)
_TOTAL_COLUMN_PATTERN = re.compile(r"(?i)(.*\W)?(running|total|sum)\W*")
_IGNORED_COLUMN_PATTERN = re.compile(r"(?i)notes?|comments?|remarks?|date|how to score")
_ROUND_PATTERN = re.compile(r"(?i)(?:turn|round|rd?|t)?\.? ?(\d{1,4})[.:)]?")
_VALUE_PATTERN = re.compile(
    rf"[-−+]?(0|[1-9][\d,.' ]*(?<=\d))|[{DASHES}{CROSSES}xX]+|(?i:f|farkle|bust|zilch)"
)
_POINTS_PATTERN = re.compile(rf"(?i)-?(\d{{0,3}}|\d\d?,\d\d)0|[{DASHES}{CROSSES}xf]|farkle")
_NAMED_POINTS_PATTERN = re.compile(rf"(?i)([^\W\d_]{{1,40}}):? ({_POINTS_PATTERN.pattern[4:]})")


class _Pad(NamedTuple):
    delimiter: str
    names: list[str]  # the headings of the columns after the row labels
    has_labels: bool
    label_index: int = 0

    def split_row(self, text: str) -> tuple[str, list[str]]:
        """Return the label of a row, and its other cells."""
        cells = _split_line(text, self.delimiter)
        if self.delimiter == " ":  # a label may have several words
            label_length = len(cells)
            while label_length and _VALUE_PATTERN.fullmatch(cells[label_length - 1]):
                label_length -= 1
            if len(cells) - label_length > len(self.names) and self.has_labels:
                label_length += 1  # the number of the round
            return " ".join(cells[:label_length]), cells[label_length:]
        cells += [""] * (self.label_index + 1 - len(cells))
        cells.insert(0, cells.pop(self.label_index))
        is_total_row = len(cells) > len(self.names) and re.match(r"[^\W\d]{3}", cells[0])
        return (cells[0], cells[1:]) if self.has_labels or is_total_row else ("", cells)


def expand(lines: list[Line], log: Log, dialect: Dialect) -> list[Line]:
    """Return `lines`, with the header row of a pad removed and one line for each of its cells."""
    lines = _expand_lists(_expand_transposed_pad(lines, log, dialect), dialect)
    expanded_lines: list[Line] = []
    pad, round_number = None, 0
    for index, line in enumerate(lines):
        if re.fullmatch(r"\|(:?-+:?\|)+", line.text):  # the rule below a Markdown header row
            continue
        with parsing.locate_errors(log.name, line.number):
            if new_pad := _parse_header_row(line, lines[index + 1 : index + 4], dialect):
                pad = new_pad
                log.has_unknown_order = not dialect.has_bank_move
                continue
            label, cells = pad.split_row(line.raw_text) if pad else ("", [])
            if not pad or not cells or not line.raw_text:
                expanded_lines.append(line)
                continue
            turn_number = None
            if dialect.has_bank_move and (match := _ROUND_PATTERN.fullmatch(label)):
                label, turn_number = "", int(match[1])
                round_number = turn_number
            elif dialect.has_bank_move and not label and any(cells):
                turn_number = round_number = round_number + 1
            elif label and not has_content(label):
                raise InputError(f"expected a round, a box or a total, not {quote_input(label)}")
            row = Line(line.number, line.text, label, turn_number=turn_number)
            expanded_lines += _expand_row(pad, row, cells, log)
    return expanded_lines


def _expand_transposed_pad(lines: list[Line], log: Log, dialect: Dialect) -> list[Line]:
    """Expand a pad with a row for each player, under a header such as "Name,Ones,Twos"."""
    for header in lines:
        delimiter = next((other for other in _DELIMITERS[:-1] if other in header.raw_text), None)
        if delimiter is None or not re.match(r"(?i)\W*(name|player|[,;])", header.text):
            continue
        with parsing.locate_errors(log.name, header.number):
            _, *labels = _split_line(header.raw_text, delimiter)
        if labels and (re.fullmatch(r"\D*1", labels[0]) or parsing.find_box(labels[0])):
            break
    else:
        return lines
    header_index = lines.index(header)
    log.has_unknown_order = not dialect.has_bank_move
    expanded_lines = lines[:header_index]
    for line in lines[header_index + 1 :]:
        with parsing.locate_errors(log.name, line.number):
            name, *cells = _split_line(line.raw_text, delimiter)
            if any(cells[len(labels) :]):
                raise InputError(f"the cell {quote_input(cells[-1])} is under no heading")
        if not any(cells) or not name:
            expanded_lines.append(line)
            continue
        for label, cell in zip(labels, cells):
            match = _ROUND_PATTERN.fullmatch(label)
            text, number = (cell, int(match[1])) if match else (f"{label} {cell}", None)
            if cell:
                expanded_lines.append(Line(line.number, line.text, text, name, number, True))
    return expanded_lines


def _expand_lists(lines: list[Line], dialect: Dialect) -> list[Line]:
    """Expand a line with all turns of a player, "Ann: 900, 0, 500 = 1400", or with one round of
    all players, "Round 1: Ann 800, Bob x"."""
    expanded_lines = []
    for line in lines:
        row = parse_line_prefix(line, dialect)
        text, _, total = row.move_text.partition(" = ")
        items = re.split("[,;] ", text)
        named_items = [_NAMED_POINTS_PATTERN.fullmatch(item) for item in items]
        row = row._replace(raw_text="")
        if not dialect.has_bank_move or len(items) < 2:
            expanded_lines.append(line)
        elif row.player and row.turn_number is None and all(map(_POINTS_PATTERN.fullmatch, items)):
            expanded_lines += [
                row._replace(move_text=item, turn_number=number)
                for number, item in enumerate(items, 1)
            ]
            expanded_lines += [row._replace(move_text=f"total {total}")] if total else []
        elif (
            not row.player
            and not total
            and all(match and _is_name(match[1], dialect) for match in named_items)
            and row.turn_number is not None
        ):
            expanded_lines += [
                row._replace(player=match[1], move_text=match[2]) for match in named_items if match
            ]
        else:
            expanded_lines.append(line)
    return expanded_lines


def _expand_row(pad: _Pad, row: Line, cells: list[str], log: Log) -> list[Line]:
    """Return a line for each non-empty cell. `row.move_text` is the label of the row."""
    if any(cells[len(pad.names) :]) or (pad.delimiter == " " and len(cells) < len(pad.names)):
        raise InputError(
            f"this row has {len(cells)} values, but the pad has {len(pad.names)} columns; "
            "separate the cells by semicolons, and leave a cell empty for a turn not yet played"
        )
    lines, player = [], ""
    for name, cell in zip(pad.names, cells):
        is_total_column = player and _TOTAL_COLUMN_PATTERN.fullmatch(name)
        player = player if is_total_column or _IGNORED_COLUMN_PATTERN.fullmatch(name) else name
        if re.fullmatch(r"0\d+", cell):
            raise InputError(f"{quote_input(cell)} is not a score; write 1,050 as 1050")
        if cell and _IGNORED_COLUMN_PATTERN.fullmatch(name):
            log.notes.append(f"The column {quote_input(name)} is not read.")
        elif cell:
            label = "subtotal" if is_total_column else row.move_text
            lines.append(row._replace(move_text=f"{label} {cell}".strip(), player=player))
    return lines


def _parse_header_row(line: Line, next_lines: list[Line], dialect: Dialect) -> _Pad | None:
    """Return the pad that `line` starts: it must list names, above a row of values for them."""
    if line.is_row or line.player or re.search(r"\d{3}|: *\S", line.raw_text):
        return None
    delimiter = next((other for other in _DELIMITERS if other in line.raw_text.strip(" ")), None)
    if delimiter is None:
        return None
    names = _split_line(line.raw_text, delimiter)
    if delimiter == " " and "  " in line.raw_text.strip():
        names = re.split(r"  +", line.raw_text.strip())
    corner_indices = (
        index for index, name in enumerate(names) if name and _CORNER_PATTERN.fullmatch(name)
    )
    label_index = 0 if delimiter == " " else next(corner_indices, 0)
    names.insert(0, names.pop(label_index))
    has_corner = _CORNER_PATTERN.fullmatch(names[0]) is not None
    names = [name.rstrip(":") for name in names[has_corner:]]
    while names and not names[-1]:
        names.pop()
    is_loose = delimiter == " " and "  " not in line.raw_text  # possibly the words of a title
    if len(names) < (1 if has_corner and not is_loose else 2) or not all(
        _is_name(name, dialect) and not (is_loose and name.islower()) for name in names
    ):
        return None
    for next_line in next_lines:
        for has_labels in [True] if has_corner or not dialect.has_bank_move else [False, True]:
            pad = _Pad(delimiter, names, has_labels, label_index)
            label, cells = pad.split_row(next_line.raw_text)
            if _is_first_row(pad, label, cells, dialect) or (
                has_corner and delimiter != " " and line.text[:1].isalpha() and any(cells)
            ):
                _validate_names(names)
                return pad
        if re.search(r"\d", next_line.text):
            break
    return None


def _is_first_row(pad: _Pad, label: str, cells: list[str], dialect: Dialect) -> bool:
    values = [cell for cell in cells if cell]
    if not values or any(cells[len(pad.names) :]) or len(cells) < len(pad.names):
        return False
    if not dialect.has_bank_move:
        return [token.kind for token in tokenize(label, dialect)] == ["terminator"]
    is_label_valid = _ROUND_PATTERN.fullmatch(label) if pad.has_labels else not label
    return bool(is_label_valid) and all(
        _VALUE_PATTERN.fullmatch(value) and value[-1] not in "123456789" for value in values
    )


def _is_name(text: str, dialect: Dialect) -> bool:
    kinds = {token.kind for token in tokenize(text, dialect)}
    return len(text) <= 40 and text[:1].isalpha() and "unknown" in kinds


def _validate_names(names: list[str]) -> None:
    keys = [normalize_name(name) for name in names if not _TOTAL_COLUMN_PATTERN.fullmatch(name)]
    validate_player_count(len(keys))
    if len(set(keys)) < len(keys):
        raise InputError("each column of a score pad needs a name of its own")


def _split_line(text: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        return clean_text(text).split(" ")
    if delimiter == "|" and text.lstrip().startswith("|"):
        text = text.strip().removeprefix("|").removesuffix("|")
    return [clean_text(cell).strip("*") for cell in split_cells(text, delimiter)] or [""]
