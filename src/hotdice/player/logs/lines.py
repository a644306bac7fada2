"""Line classification: directives, spreadsheet rows, plain text, comments and blank lines."""

import json
import re
from typing import NamedTuple

from hotdice._common import parsing
from hotdice._common.errors import InputError, quote_input
from hotdice.player.logs import spreadsheet
from hotdice.player.logs.errors import make_ambiguity_error
from hotdice.player.logs.header import Header
from hotdice.player.logs.records import Log
from hotdice.player.logs.source import LogSource
from hotdice.player.logs.tokenizer import (
    ANSI_COLOR_PATTERN,
    DASHES,
    INVISIBLE_PATTERN,
    Dialect,
    clean_text,
    has_content,
    has_dice_and_move,
    tokenize,
)

MAX_LINE_COUNT = 20_000  # excluding blank lines and comments
MAX_LINE_LENGTH = 100_000  # characters, excluding the comment

# In a spreadsheet, # starts either a comment or the text of a cell.
# A whole line is a comment, unless it is like "#,roll" or "#1 fan,11346". So is Excel's "sep=;".
_COMMENT_LINE_PATTERN = re.compile(r"#( |(?![^,;\t|]{0,80}[,;\t|]))|sep=.?\s*(#|$)")
_PROSE_COMMENT_PATTERN = re.compile(r"#[^,]*+(, [^,\d]*+)++")  # "#lucky, that"
_ROW_COMMENT_PATTERN = re.compile(r" # [^,;\t|]{0,200}$")  # after the last cell
# In a score pad, a # that starts a cell is its text: "#,Ann", "| # | Ann" and "1,#REF!".
_PAD_COMMENT_PATTERN = re.compile(r"(#(?= [^|])|(?<=[^,;\t|])#(?! \|)|^#(?=[a-z])).*")

# Neither a time, nor a date, nor "1.000", nor a minus sign, nor the throw "2346." with no move.
_TURN_NUMBER_PATTERN = re.compile(
    r"(?i)(?:turn ?|round ?|[rt](?=\d+ - ))(\d{1,12})(?:\)? ?[.:)]|-| -(?!\d))? ?"
    r"|(?!\d\d?:[0-5]\d\b|\d\d?\.\d\d?\.|\d\d?\.\d[05]0\b|[1-6]{3,4} ?[.:]$)(\d{1,4}) ?[.:)] ?"
)
_DASH_PATTERN = re.compile(rf"(?<![{DASHES}])[{DASHES}](?![{DASHES}])")  # not part of a rule
_QUOTED_NAME_PATTERN = re.compile(r'\s*("(?:[^"\\]|\\.)+")\s*:')
_NAME_PATTERN = re.compile(  # "Ann:", or the "Ann (" of "Ann (turn 3):"
    r"([^\W\d_][^:;|\"]{0,39}?)[ ,(]*"
    r"(?:(?=(?i:turn|round) ?\d{1,4}\)? ?:)|:(?!(?<=\d:)[0-5]\d\b) ?)"
)
# "Team #1: 11346", where stripping the comment would discard a turn.
_NAME_WITH_HASH_PATTERN = re.compile(
    r'[\s"]*[^\W\d][^#:\d]{0,40}#\w[^#:]{0,40}:.{0,20}([1-6] ?){5}'
)


class Line(NamedTuple):
    """A line of the body of a log."""

    number: int
    text: str  # the whole line, without its comment
    move_text: str = ""  # the text after the player and the turn number
    player: str | None = None
    turn_number: int | None = None
    is_row: bool = False  # of a spreadsheet, whose cells are rewritten as `move_text`
    has_quoted_name: bool = False  # a quoted name is matched exactly, without normalization
    raw_text: str = ""  # as a row of a score pad, with its tabs and spaces

    @property
    def has_moves(self) -> bool:
        """Whether the line has more than a name, a turn number and a horizontal rule."""
        has_prefix = self.player or self.turn_number is not None
        is_mark = self.move_text.strip(",;|*") if has_prefix else _DASH_PATTERN.fullmatch(self.text)
        return bool(is_mark) or has_content(self.move_text)


class ClassifiedLines:
    """The lines of a log, divided into `log.header` and the `body`. `log` has no records yet.

    Only blank lines, comments and a spreadsheet's header row are dropped. Classification needs no
    `Dialect`, so it runs first and finds the @rules directive that determines the dialect.
    """

    def __init__(self, source: LogSource, game: str | None) -> None:
        self.log = Log(source.name, Header())
        self.body: list[Line] = []
        self._game = game
        self._schema: spreadsheet.Schema | None = None  # from the most recent header row
        self._header_row: Line | None = None  # it stays in `body` until a data row follows
        lines = [item for item in enumerate(source.text.split("\n"), 1) if not _is_blank(item[1])]
        for line_count, (line_number, raw_line) in enumerate(lines, 1):
            with parsing.locate_errors(source.name, line_number):
                if line_count > MAX_LINE_COUNT:
                    raise InputError(f"the log is too long: the limit is {MAX_LINE_COUNT:,} lines")
                self._classify_line(Line(line_number, _strip_comment(raw_line)), raw_line)
        # If rows name both "Ann" and "#Ann", the latter was probably commented out.
        commented_names = {f"#{line.player}" for line in self.body}
        for line in self.body:
            if line.is_row and line.player in commented_names:
                with parsing.locate_errors(source.name, line.number):
                    raise _make_row_or_comment_error(line.player)

    def _classify_line(self, line: Line, raw_line: str) -> None:
        name_match = _QUOTED_NAME_PATTERN.match(raw_line)
        player = _unquote_name(name_match[1]) if name_match else None
        if player not in self.log.header.players:
            directive = _extract_directive(raw_line)
            # In a row, any other word after @ is a player's name, such as "@ann".
            is_directive = re.match(r"(?i)@(rules|goal|player)\b", directive)
            if not is_directive and self._try_add_row(line, raw_line):
                return
            if directive:
                self.log.header.parse_directive(directive, line.number, self._game)
                return
        if name_match:
            move_text = _strip_comment(raw_line[name_match.end() :])
            self.body.append(
                line._replace(move_text=move_text, player=player, has_quoted_name=True)
            )
        elif _NAME_WITH_HASH_PATTERN.match(raw_line):
            fix = "put the name in double quotes, or a space after the #"
            raise make_ambiguity_error(
                quote_input(raw_line), "a player's turn", "a comment", fix=fix
            )
        else:
            raw_text = INVISIBLE_PATTERN.sub("", _PAD_COMMENT_PATTERN.sub("", raw_line))
            self.body.append(
                line._replace(move_text=line.text.replace("**", ""), raw_text=raw_text)
            )

    def _try_add_row(self, line: Line, raw_line: str) -> bool:
        """Add `raw_line` if it is a header row or a data row, and return whether it is one."""
        csv_line = INVISIBLE_PATTERN.sub("", _ROW_COMMENT_PATTERN.sub("", raw_line)).lstrip(" ")
        if schema := spreadsheet.parse_header_row(csv_line):
            self._schema, self._header_row = schema, line
            self.body.append(line)
            return True
        if not self._schema or _PROSE_COMMENT_PATTERN.fullmatch(csv_line):
            return False
        row = self._schema.parse_row(csv_line, self.log.notes)
        if row is None:
            return False
        if csv_line.startswith("#") and self._schema.keys[0] != "player":
            raise _make_row_or_comment_error(csv_line)
        if self._header_row:
            self.body.remove(self._header_row)
            self._header_row = None
        line = Line(line.number, line.text, *row, is_row=True)
        if line.move_text or line.player:
            self.body.append(line)
        return True


def parse_line_prefix(line: Line, dialect: Dialect) -> Line:
    """Return `line` with the player and the turn number, in either order, moved from the start of
    `move_text` to their own fields."""
    if line.is_row or line.turn_number is not None:
        return line
    if line.text == line.move_text and not has_content(line.text) and not dialect.has_bank_move:
        return Line(line.number, "")  # in Yahtzee, a dash alone is no turn
    line = _parse_turn_number(line, line.move_text.strip('"'))
    if not line.player and (match := _NAME_PATTERN.match(line.move_text)):
        name, text = match[1].strip(), line.move_text[match.end() :]
        if _is_player_name(name, text, dialect):
            return _parse_turn_number(line._replace(player=name), text)
    return line


def normalize_name(name: str) -> str:
    """Return a key for `name` that ignores case, Unicode form, spacing and trailing periods."""
    return clean_text(name).casefold().rstrip(".")


def _extract_directive(raw_line: str) -> str:
    """Return the directive in `raw_line` without CSV quoting and empty cells, if it has one."""
    text = ANSI_COLOR_PATTERN.sub("", raw_line).rstrip(f"{spreadsheet.DELIMITERS} ")
    match = re.fullmatch(r'[\s\u200b-\u200f]*(?:([@＠].*)|"(@.*)")', text)
    return (match[1] or match[2].replace('""', '"')) if match else ""


def _make_row_or_comment_error(text: str) -> InputError:
    fix = "take the # away, or put a space after it"
    return make_ambiguity_error(quote_input(text), "a row", "a comment", fix=fix)


def _is_blank(raw_line: str) -> bool:
    """Return whether `raw_line` is a comment or only punctuation. A single dash is a mark."""
    text = INVISIBLE_PATTERN.sub("", raw_line).lstrip()
    if _COMMENT_LINE_PATTERN.match(text):
        return True
    return not (has_content(text.replace("#", "")) or _DASH_PATTERN.search(text))


def _strip_comment(raw_line: str) -> str:
    """Return the cleaned text before the first #, and validate its length."""
    text = clean_text(raw_line.partition("#")[0])
    if len(text) > MAX_LINE_LENGTH:
        raise InputError(f"the line is too long: the limit is {MAX_LINE_LENGTH:,} characters")
    return text


def _unquote_name(quoted_name: str) -> str:
    """Decode `quoted_name` as a JSON string. If that fails, only strip the quotes."""
    try:
        return str(json.loads(quoted_name, strict=False))
    except ValueError:
        return quoted_name[1:-1]


def _parse_turn_number(line: Line, text: str) -> Line:
    """Return `line` with the turn number at the start of `text`, if any, and the text after it."""
    text = re.sub("^[-*•] ", "", text)  # a bullet
    if match := _TURN_NUMBER_PATTERN.match(text):
        return line._replace(move_text=text[match.end() :], turn_number=int(match[1] or match[2]))
    return line._replace(move_text=text)


def _is_player_name(before_colon: str, after_colon: str, dialect: Dialect) -> bool:
    """Return whether `before_colon` is a name, and not a part of a turn like "Roll 2" or "Chance".

    A terminator can be a name if a whole move follows: in "Y: 11346 chance", Y is a player.
    """
    if re.search(r"[1-6]{5}|\b\d+[05]0\b", before_colon):
        return False
    kinds = [token.kind for token in tokenize(before_colon, dialect)]
    return "unknown" in kinds or (
        kinds == ["terminator"] and has_dice_and_move(after_colon, dialect)
    )
