"""The top-level parser: it turns classified lines into a `Log`.

Each line below the title is a total, a heading (a name or a turn number alone), or play that adds
or changes a throw record. Any other line is an error.
"""

import re
from copy import copy

from hotdice._common import parsing
from hotdice._common.errors import InputError, make_unknown_name_error, quote_input
from hotdice.player.logs import notations, score_pad
from hotdice.player.logs.header import validate_player_count
from hotdice.player.logs.lines import ClassifiedLines, Line, normalize_name, parse_line_prefix
from hotdice.player.logs.records import Log, PlayerName, ThrowRecord, TotalRecord
from hotdice.player.logs.throw_parser import ThrowParser
from hotdice.player.logs.title import split_title
from hotdice.player.logs.tokenizer import Dialect, has_content, tokenize
from hotdice.player.logs.totals import parse_totals

MAX_THROW_COUNT = 5_000

_SCORE_LINE_PATTERN = re.compile(r"(?i)score\W+\d[\d, ]*\W*")
_TRAILING_TOTAL_PATTERN = re.compile(r"(?i)\b(?:running |sub)?total\b")


def parse_log(lines: ClassifiedLines, dialect: Dialect) -> Log:
    """Separate the title from the body, parse the body, and sort its records by turn number."""
    log = lines.log
    body = [parse_line_prefix(line, dialect) for line in score_pad.expand(lines.body, log, dialect)]
    body = [line for line in body if line.has_moves or line.player or has_content(line.text)]
    title, body = split_title(notations.rewrite_lines(body, dialect), log, dialect)
    log.title = " ".join(line.text for line in title if line.text and line.turn_number is None)
    # A single "Round 3" above the log may be a round of a tournament, and numbers no turn.
    if any(line.turn_number and not line.has_moves for line in body):
        body = [line for line in title[-1:] if line.turn_number is not None] + body

    # "Score: 600" is a valid Farkle turn. It is the final score only if it is the last line, and
    # no other line has that form.
    score_lines = [line for line in body if _SCORE_LINE_PATTERN.fullmatch(line.move_text)]
    parser = _BodyParser(log, dialect)
    for line in body:
        with parsing.locate_errors(log.name, line.number):
            parser.parse_line(line, is_final_score=line is body[-1] and score_lines == [line])
    if not log.players:
        raise InputError(f"{log.name}: found no turn; a turn starts with dice, as in 11346 keep 34")
    if log.throws and log.throws[0].line_number < log.header.last_line_number:
        with parsing.locate_errors(log.name, log.header.last_line_number):
            raise InputError("a line that starts with @ belongs above the first turn")
    if len(log.throws) > MAX_THROW_COUNT:
        with parsing.locate_errors(log.name, log.throws[MAX_THROW_COUNT].line_number):
            raise InputError(f"the log is too long: the limit is {MAX_THROW_COUNT:,} throws")
    _sort_by_turn_number(log)
    return log


class _BodyParser:
    """Assigns each line below the title to a player, and appends its records to `log`."""

    def __init__(self, log: Log, dialect: Dialect) -> None:
        self.log = log
        self.dialect = dialect
        self.players = list(log.header.players)
        self.current_player = self.players[0] if len(self.players) == 1 else None
        self.last_throws: dict[PlayerName, ThrowRecord] = {}
        self.is_in_player_block = False  # below a line that has only a name, such as "Ann:"
        self.empty_heading: Line | None = None  # such a line, until play follows it
        self.total_heading = ""  # "Totals:", above lines such as "Ann: 850"
        self.round_heading = Line(0, "")  # "Round 3" numbers the next turn of each player

    def parse_line(self, line: Line, is_final_score: bool) -> None:
        if self._try_add_totals(line, is_final_score):
            return
        self._update_current_player(line)
        move_text, *total_texts = _TRAILING_TOTAL_PATTERN.split(line.move_text, maxsplit=1)
        if line.has_moves:
            self._add_throws(line._replace(move_text=move_text, player=self.current_player))
        elif line.turn_number is not None:
            self.round_heading = line
        for text in total_texts:
            self.log.records += parse_totals(line, f"running {text}", self.current_player, ()) or ()

    def _try_add_totals(self, line: Line, is_final_score: bool) -> bool:
        """Add the records of `line` if it states totals, and return whether it does."""
        player, text = self._find_player(line), line.move_text
        kinds = {token.kind for token in tokenize(text, self.dialect)}
        if line.player and not player:  # the name may be a label, as in "Total: 254"
            text = "" if "terminator" in kinds else f"{line.player}: {text}"
        elif player and self.total_heading and kinds <= {"digits", "filler"}:
            text = f"{self.total_heading} {text}"
        player = player or self.current_player
        if is_final_score and player in self.last_throws and self.last_throws[player].terminator:
            text = f"final {text}"
        records = parse_totals(line, text, player, self.players)
        if not records:
            self.total_heading = "" if records is None or line.player in self.players else text
        self.log.records += records or ()
        return records is not None

    def _update_current_player(self, line: Line) -> None:
        """Switch to the player that `line` names. Raise if it needs a name and has none."""
        if line.player:
            if None in self.last_throws:
                raise InputError(
                    f"this line names {quote_input(line.player)}, but the turns above name no "
                    "player"
                )
            if line.has_moves and self.empty_heading:
                raise InputError(
                    f"line {self.empty_heading.number} names a player but has no turn; write the "
                    "turn, or delete the line"
                )
            self.current_player = self._find_player(line) or line.player
            if self.current_player not in self.players:
                if self.log.header.players:  # declared players exclude all others
                    raise make_unknown_name_error("player", line.player, self.players)
                self.players.append(line.player)
                validate_player_count(len(self.players))
            self.is_in_player_block = not line.has_moves
        elif line.has_moves and self.players and len(self.log.header.players) != 1:
            # In Farkle, a throw with neither a terminator nor a keep is a farkle: the turn ends.
            throw = self.last_throws.get(self.current_player)
            is_in_turn = throw and (
                throw.is_awaiting_dice if self.dialect.has_bank_move else not throw.terminator
            )
            if not self.is_in_player_block and not is_in_turn:
                raise InputError("say whose turn this is: start it with a name and a colon")
        self.empty_heading = line if line.player and not line.has_moves else None

    def _find_player(self, line: Line) -> str | None:
        """Return the first spelling of the name on `line`, or None if the name is new."""
        if not line.player or line.player in self.players:
            return line.player
        if line.has_quoted_name:
            return None
        key = normalize_name(line.player)
        return next((name for name in self.players if normalize_name(name) == key), None)

    def _add_throws(self, line: Line) -> None:
        previous = self.last_throws.get(line.player)
        if previous and previous.is_awaiting_dice and _is_turn_number_dice(line, self.dialect):
            line = line._replace(move_text=f"{line.turn_number} {line.move_text}", turn_number=None)
        is_first_in_round = not previous or previous.line_number < self.round_heading.number
        if line.turn_number is None and is_first_in_round:
            line = line._replace(turn_number=self.round_heading.turn_number)
        if previous and line.turn_number not in (None, previous.turn_number):
            previous = None

        snapshot = copy(previous)
        parser = ThrowParser(line, self.dialect, previous, self.log.notes)
        parser.parse_tokens()
        if parser.throws:
            self.last_throws[line.player] = parser.throws[-1]
            self.log.records += parser.throws
        elif previous == snapshot and not re.fullmatch(r"(?i)\W*hot\W*dice\W*", line.move_text):
            raise InputError(
                f"expected dice and a move, not {quote_input(line.move_text or line.text)}"
            )


def _is_turn_number_dice(line: Line, dialect: Dialect) -> bool:
    """Return whether `line.turn_number` can be a throw, as in "631: keep 666"."""
    if not line.turn_number or not re.match(r"[1-6]+ ?:", line.text):
        return False
    tokens = tokenize(line.move_text, dialect)
    return bool(tokens) and tokens[0].kind not in ("digits", "roll", "unknown")


def _sort_by_turn_number(log: Log) -> None:
    """Sort `log.records` by turn number, with a stable sort.

    If a turn has no number, or a player's numbers repeat, the records stay in file order. A turn
    number that is new, and lower than the same player's previous one, is then an error.
    """
    numbers_by_player: dict[PlayerName, list[int]] = {}
    is_turn_open: dict[PlayerName, bool] = {}
    sort_keys: dict[int, int] = {}  # by the id of the record
    inversions, is_sortable, max_number = [], True, 0
    for record in log.records:
        number = record.turn_number
        if isinstance(record, TotalRecord):
            sort_keys[id(record)] = max_number if number is None else number
            continue
        numbers = numbers_by_player.setdefault(record.player, [-1])
        if number is None:
            is_sortable &= is_turn_open.get(record.player, False)
        elif number != numbers[-1]:
            if number in numbers:
                is_sortable = False
            elif number < numbers[-1]:
                inversions.append((record, numbers[-1]))
            numbers.append(number)
            max_number = max(max_number, number)
        is_turn_open[record.player], sort_keys[id(record)] = not record.terminator, numbers[-1]
    if is_sortable:
        log.records.sort(key=lambda record: sort_keys[id(record)])
    elif inversions:
        throw, previous_number = inversions[0]
        with parsing.locate_errors(log.name, throw.line_number):
            raise InputError(
                f"turn {throw.turn_number} stands below turn {previous_number}; give every turn a "
                "number of its own"
            )
