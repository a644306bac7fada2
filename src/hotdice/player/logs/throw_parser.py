"""The parser that turns the tokens of one line into throw records.

It reads from left to right with lookahead, and dispatches on the kind of each token. The grammar is
ambiguous, because the same spaces and commas separate dice, keeps and points. Most of the code
therefore decides where to split a *run*: a list of consecutive digit tokens.
"""

import re
from collections import Counter, defaultdict
from itertools import takewhile
from typing import Literal

from hotdice._common import parsing
from hotdice._common.errors import InputError, make_unknown_name_error, quote_input
from hotdice.dice import Dice, spell
from hotdice.player.logs.errors import make_ambiguity_error
from hotdice.player.logs.lines import Line
from hotdice.player.logs.records import ThrowRecord
from hotdice.player.logs.tokenizer import Dialect, Token, tokenize

_STRONG_SEPARATORS = ";|>→"  # between two throws, and never within one
_THROW_SEPARATORS = f",{_STRONG_SEPARATORS}"  # a comma can also separate the dice of one throw
_RUN_DELIMITERS = f"{_STRONG_SEPARATORS}⇒➔➜[](){{}}"  # each of these ends a run
_THOUSANDS_SEPARATORS = (",", ".", " ", "'", "’", "_")
_MINUS_PATTERN = re.compile(r"[\s:=(,][-−–]$")  # the end of the separator before a number
_THROW_HINT = (
    "write each throw in full and then its keep, in a table under roll1, keep1, roll2, ...; for a "
    "turn whose throws are unknown, write only its result"
)
_MAX_RUN_LENGTH = 40  # tokens
_MAX_NUMBER_LENGTH = 40  # digits
_SENTINEL = Token("filler", "", "")  # the result of a lookahead past either end of the tokens


class ThrowParser:
    """Collects the `throws` of one line, and appends to `notes` how it resolved ambiguities.

    A move that precedes all dice on the line modifies `previous_throw`, the same player's last
    throw on an earlier line.
    """

    def __init__(
        self, line: Line, dialect: Dialect, previous_throw: ThrowRecord | None, notes: list[str]
    ) -> None:
        self.line = line
        self.dialect = dialect
        self.notes = notes
        self.throws: list[ThrowRecord] = []
        self._next_stage: Literal["first", "final"] | None = None  # of the next throw
        self._previous_throw = previous_throw
        self._throw: ThrowRecord | None = None  # the last of `throws`
        self._tokens = tokenize(line.move_text, dialect)
        self._index = 0  # of the next token
        self._dice_separators: set[str] = set()  # seen between the dice of a throw on this line

    def _add_throw(self, dice: Dice) -> ThrowRecord:
        """Append a record for `dice`, and return it."""
        self._throw = ThrowRecord(
            self.line.number,
            dice,
            follows_throw=bool(self.throws),
            stage=self._next_stage,
            player=self.line.player,
            turn_number=self.line.turn_number,
        )
        self._next_stage = None
        self.throws.append(self._throw)
        return self._throw

    def parse_tokens(self) -> None:
        """Parse the line, adding throws and updating the current one."""
        while (token := self._peek_token()) is not _SENTINEL:
            if token.kind == "digits":
                self._parse_digits(token)
                continue
            self._index += 1
            throw = self._throw or self._previous_throw
            match token.kind:
                case "keep" | "reroll":
                    self._parse_keep_clause(token)
                case "roll":
                    self._parse_roll_clause()
                case "score":
                    self._parse_score_clause()
                case "unknown" if token.text in ("x", "f") and self.dialect.has_bank_move:
                    if not (self._throw and self._throw.terminator == "farkle"):
                        self._parse_terminator_clause("farkle")
                case kind if kind == "scratch" or token.text == "x":
                    self._get_or_add_final_throw().set_points(0)
                case "final" if not self.dialect.has_bank_move and self._peek_token().text:
                    self._next_stage = "final"
                case "terminator":
                    self._parse_terminator_clause(token.text)
                case "plus" if throw and throw.terminator and self._peek_token().kind == "digits":
                    throw.extra_bonus = self._parse_number()
                case "lost" if throw and throw.terminator == "farkle":
                    pass  # the points that it forfeits follow
                case "filler" | "dice":
                    pass
                case _:
                    raise self._make_unexpected_token_error(token)

    def _peek_token(self, offset: int = 0) -> Token:
        """Return the token at `offset` from the next one, without consuming it."""
        index = self._index + offset
        return self._tokens[index] if 0 <= index < len(self._tokens) else _SENTINEL

    def _make_unexpected_token_error(self, token: Token) -> InputError:
        if not self._throw:
            return InputError(
                f"expected dice and a move, not {quote_input(token.text)}; # starts a comment"
            )
        if terminator := self._throw.terminator:
            return InputError(f"{quote_input(token.text)} follows {terminator}; # starts a comment")
        tokens = self._tokens[self._index - 1 : self._index + 3]
        name = " ".join(word.text for word in takewhile(lambda word: word.kind != "digits", tokens))
        return make_unknown_name_error("move", name, ["keep", *self.dialect.valid_terminators])

    # Selecting the throw that a move applies to

    def _require_unterminated_throw(self, move: str) -> ThrowRecord:
        """Return the current throw. Raise if there is none, or its turn ended before `move`."""
        throw = self._throw or self._previous_throw
        if not throw or (throw.terminator and not self.throws):
            raise InputError(f"expected dice before {quote_input(move)}")
        if throw.terminator:
            raise InputError(
                f"the turn ended with {throw.terminator}, but {quote_input(move)} follows"
            )
        return throw

    def _get_or_add_final_throw(self, terminator: str = "") -> ThrowRecord:
        """Return the throw that ends the turn.

        If the line has no dice, that is the previous line's throw, provided that its turn is still
        open. Otherwise, and always for a farkle, it is a new throw without dice.
        """
        throw = self._throw or self._previous_throw
        if throw and (self._throw or not (throw.terminator or terminator == "farkle")):
            return throw
        return self._add_throw(())

    # Digits: dice or points

    def _parse_digits(self, token: Token) -> None:
        if self._throw and self._is_points():
            self._throw.set_points(self._parse_number())
        elif self._is_bare_number():
            points, throw = self._parse_number(), self._add_throw(())
            throw.terminator = "bank" if points > 0 else "farkle"
            throw.final_points, throw.is_bare_number = points, True
            self._index += self._peek_token().text == throw.terminator
        elif token.separator == " = ":
            raise InputError(f"this line has {token.text}, but no dice and no move")
        else:
            run = self._peek_throw_run()
            self._dice_separators.update(token.separator for token in run[1:])
            self._add_throw(self._parse_dice(run))

    def _is_bare_number(self) -> bool:
        """Return whether the next digits are a whole Farkle turn, as in "1,050 points"."""
        throw = self._previous_throw
        expects_dice = self._peek_token(-1).text == "rolled" or (throw and throw.is_awaiting_dice)
        if self.throws or expects_dice or not self.dialect.has_bank_move:
            return False
        # "1 500" may be a turn number and points, so a space is not a thousands separator here.
        text = "".join(token.separator + token.text for token in self._tokens[self._index :][:4])
        return re.match(r"\W*(\d{0,3}|\d\d?([,.'’]\d| 0)\d)0(?!\W?\d)", text) is not None

    def _is_points(self, offset: int = 0) -> bool:
        """Return whether the digit token at `offset` is points and not dice.

        Points are written "(100)", "= 100", "for 18", "at 18", "18 points" or as a multiple of 10.
        """
        previous_token = self._peek_token(offset - 1)
        token, next_token = self._peek_token(offset), self._peek_token(offset + 1)
        if previous_token.text in ("for", "at", "på") or next_token.text in (
            "points",
            "point",
            "pts",
        ):
            return True
        is_separated = token.is_preceded_by(_THROW_SEPARATORS)
        if token.is_preceded_by("(="):
            starts_dice_list = _is_single_die(next_token) and next_token.separator == " "
            has_keep = next_token.kind in ("keep", "reroll")
            return not token.is_dice or not (is_separated or starts_dice_list or has_keep)
        return not is_separated and token.text.endswith("0")

    def _parse_number(self, allow_thousands: bool = True) -> int:
        """Consume an integer. With `allow_thousands` it may span several tokens, as in "1,500"."""
        _, digits, separator = self._peek_token()
        is_negative = self.dialect.has_bank_move and _MINUS_PATTERN.search(
            " " * (self._index == 0) + separator
        )
        self._index += 1
        while allow_thousands and self._is_thousands_group(digits):
            digits += self._peek_token().text
            self._index += 1
        if len(digits) > _MAX_NUMBER_LENGTH:
            raise InputError(f"{quote_input(digits)} is too many points")
        return -int(digits) if is_negative else int(digits)

    def _is_thousands_group(self, leading_digits: str) -> bool:
        """Return whether the next token continues `leading_digits`, and is not three dice."""
        token, next_token = self._peek_token(), self._peek_token(1)
        if token.kind != "digits" or len(token.text) != 3:
            return False
        if token.is_dice and (len(leading_digits) > 2 or next_token.kind in ("keep", "terminator")):
            return False
        return token.separator in _THOUSANDS_SEPARATORS

    def _parse_dice(self, run: list[Token]) -> Dice:
        """Consume `run`, which starts at the next token, and return its dice."""
        self._index += len(run)
        digits = _join_digits(run)
        if len(digits) > self.dialect.dice_count:
            raise InputError(f"too many dice: {quote_input(digits)}; {_THROW_HINT}")
        return parsing.parse_dice(digits, 0, self.dialect.dice_count)

    def _peek_longest_run(self) -> list[Token]:
        """Return the run from the next token up to a word, a run delimiter or points."""
        run = [self._peek_token()]
        while len(run) < _MAX_RUN_LENGTH:
            token = self._peek_token(len(run))
            is_delimited = token.kind != "digits" or token.is_preceded_by(_RUN_DELIMITERS)
            if is_delimited or self._is_points(len(run)):
                break
            run.append(token)
        return run

    def _peek_throw_run(self) -> list[Token]:
        """Return the run of the throw that starts at the next token.

        A comma ends the throw, unless it is between two single digits ("6,6,6,2,5") or is a
        thousands separator that a spreadsheet inserted ("66,625").
        """
        run = self._peek_longest_run()
        for split, token in enumerate(run[1:], 1):
            if not token.is_preceded_by(",") or _is_between_single_digits(run, split):
                continue
            is_within_one_throw = len(_join_digits(run[: split + 1])) <= self.dialect.dice_count
            if token.separator != "," or not is_within_one_throw:
                return run[:split]
        return run

    # Clauses. Each method is called after its keyword has been consumed.

    def _parse_keep_clause(self, verb: Token) -> None:
        """Parse the operand of `verb`, which is "keep" or "reroll": dice, "all" or "none"."""
        token = self._peek_token()
        if token.kind == "terminator" and verb.text in ("take", "takes", "took"):
            return  # "took Threes"
        has_operand = token.kind == "digits" and not token.is_preceded_by(_THROW_SEPARATORS + "])}")
        throw = self._require_unterminated_throw(verb.text)
        is_quantifier = token.kind in ("all", "none")
        names_dice = is_quantifier or (has_operand and self._peek_token(1).kind != "dice")
        if verb.kind == "reroll" and not names_dice:
            self._parse_roll_clause()
        elif throw.reroll is not None or (throw.has_keep and verb.kind == "keep"):
            raise InputError("expected the next throw's dice between two keeps")
        elif is_quantifier:
            self._index += 1
            if (verb.kind == "keep") == (token.kind == "all"):
                throw.reroll = ()
            else:
                throw.keep = ()
        elif not has_operand or (token.is_preceded_by("(") and not token.is_dice):
            throw.keep = ()
        elif verb.kind == "keep":
            throw.keep = self._parse_operand(throw, verb)
        else:
            throw.reroll = self._parse_operand(throw, verb)

    def _parse_operand(self, throw: ThrowRecord, verb: Token) -> Dice:
        """Consume and return the dice that `verb` keeps or rerolls.

        The next throw may follow in the same run, so the run is split into `run[:split]`, the
        operand, and `run[split:]`, the next throw. Of the splits that are consistent with the dice,
        the one with the strongest separator is chosen, and a tie is an error.

        In the Farkle line "152344 keep 1 5, 2346" the run is ["1", "5", "2346"]. Split 1 (keep 1,
        then 52346) and split 2 (keep 15, then 2346) are both consistent. The first is at a space
        and the second at a comma, so the operand is 15.
        """
        run = self._peek_longest_run()
        splits = range(1, len(run) + 1)
        consistent_splits = [
            split for split in splits if self._is_consistent_split(throw, verb, run, split)
        ]
        splits_by_strength = defaultdict(list)
        for split in consistent_splits or splits:
            splits_by_strength[self._compute_split_strength(verb, run, split)].append(split)
        best_splits = splits_by_strength[max(splits_by_strength)]
        if consistent_splits and len(best_splits) > 1:
            first, second = (_describe_split(verb, run, split) for split in best_splits[:2])
            raise make_ambiguity_error("this line", first, second, fix="put ; before each throw")
        if consistent_splits == [1, 2] and best_splits == [1] and run[1].separator == ",":
            self.notes.append(
                f"Line {self.line.number} has two readings, and the first is taken: "
                f"{_describe_split(verb, run, 1)}, or {_describe_split(verb, run, 2)}."
            )
        return self._parse_dice(run[: best_splits[0]])

    def _is_consistent_split(
        self, throw: ThrowRecord, verb: Token, run: list[Token], split: int
    ) -> bool:
        """Return whether `run[:split]` can be the operand, and `run[split:]` the next throw."""
        operand, remainder = _join_digits(run[:split]), _join_digits(run[split:])
        thrown_count = len(throw.dice)
        if thrown_count < self.dialect.dice_count and not self.dialect.has_bank_move:
            # The operand may include dice that were kept from an earlier throw.
            is_available = len(operand) <= self.dialect.dice_count
        else:
            is_available = Counter(operand) <= Counter(spell(throw.dice))
        if not is_available:
            return False
        next_token = self._peek_token(len(run))
        if not remainder:
            return next_token.kind not in ("keep", verb.kind)
        is_throw_after_run = next_token.kind == "roll" or (
            next_token.is_dice and next_token.is_preceded_by(_STRONG_SEPARATORS)
        )
        if is_throw_after_run or next_token.text == "hotdice":
            return False
        kept_count = len(operand) if verb.kind == "keep" else thrown_count - len(operand)
        return len(remainder) in self.dialect.get_next_dice_counts(thrown_count, kept_count)

    def _compute_split_strength(self, verb: Token, run: list[Token], split: int) -> int:
        """Return how strongly the punctuation indicates that the operand ends at `split`.

        0       a separator that only lists dice
        1       the end of the run
        2 to 4  any other comma; 1 is added if it has a space or other punctuation, and 1 if it is
                next to a token of several digits
        """
        if split == len(run):
            return 1
        separator = run[split].separator
        if "," not in separator:
            return 0
        is_bare_comma = separator == ","
        is_between_single_digits = _is_between_single_digits(run, split)
        is_repeated = [token.separator for token in run[1:]].count(separator) > 1
        if is_between_single_digits and (is_repeated or (is_bare_comma and verb.kind == "reroll")):
            return 0
        if separator in self._dice_separators and (is_between_single_digits or is_bare_comma):
            return 0
        return 2 + (not is_bare_comma) + (not is_between_single_digits)

    def _parse_roll_clause(self) -> None:
        """Parse what follows "roll", which either introduces a throw or is the move to roll on."""
        token, next_token = self._peek_token(), self._peek_token(1)
        if _is_single_die(token) and next_token.is_dice and next_token.is_preceded_by(":"):
            self._index += 1  # the 2 in "Roll 2: 66631"
            self._next_stage = "first" if token.text == "1" else None
            return
        has_count = token.is_dice and next_token.kind == "dice"
        if token.kind == "digits" and not has_count and not (self._throw and self._throw.has_keep):
            return
        throw = self._require_unterminated_throw("roll")
        throw.rolls_again = True
        is_in_clause = "(" in token.separator or not token.is_preceded_by(_THROW_SEPARATORS + "[")
        if has_count or (is_in_clause and _is_single_die(token) and self._is_dice_count(throw)):
            number = self._parse_number(allow_thousands=not next_token.is_dice)
            if number >= 1000:  # the points so far, as in "roll 1,050"
                throw.set_points(number)
            else:
                throw.next_dice_count = number

    def _is_dice_count(self, throw: ThrowRecord) -> bool:
        """Return whether the digit after "roll" is a count of dice, and not the start of the throw
        that follows `throw`."""
        run = self._peek_throw_run()
        digits, next_token = _join_digits(run), self._peek_token(len(run))
        kept_count = (
            len(throw.dice) - len(throw.reroll or ()) if throw.keep is None else len(throw.keep)
        )
        is_throw = len(digits) in self.dialect.get_next_dice_counts(len(throw.dice), kept_count)
        return not is_throw or next_token.is_dice or (digits == "1" and next_token is _SENTINEL)

    def _parse_score_clause(self) -> None:
        """Parse the optional points after "score". At the end of a Farkle line it means "bank"."""
        token = self._peek_token()
        points = self._parse_number() if token.kind == "digits" else None
        is_annotation = points is not None and token.is_preceded_by("(=")
        is_line_end = all(other.kind == "filler" for other in self._tokens[self._index :])
        throw = self._throw
        if self.dialect.has_bank_move and is_line_end and not (throw and throw.terminator):
            if is_annotation and throw and throw.has_keep:
                throw.may_bank = True
            else:
                self._parse_terminator_clause("bank")
        if points is not None:
            self._get_or_add_final_throw().set_points(points)

    def _parse_terminator_clause(self, terminator: str) -> None:
        """End the turn with `terminator`, and parse the optional points after it."""
        throw = self._get_or_add_final_throw(terminator)
        self._require_unterminated_throw(terminator).terminator = terminator
        if self._peek_token().kind != "digits":
            return
        run = self._peek_throw_run()
        has_move = self._peek_token(len(run)).kind in ("keep", "reroll", "terminator")
        is_full_throw = len(_join_digits(run)) >= 5 and run[0].is_preceded_by(_THROW_SEPARATORS)
        if has_move or is_full_throw:  # the replay validator rejects dice after the end of a turn
            self._add_throw(self._parse_dice(run))
        else:
            throw.set_points(self._parse_number())


def _join_digits(run: list[Token]) -> str:
    return "".join(token.text for token in run)


def _is_single_die(token: Token) -> bool:
    return len(token.text) == 1 and token.is_dice


def _is_between_single_digits(run: list[Token], split: int) -> bool:
    return len(run[split - 1].text) == len(run[split].text) == 1


def _describe_split(verb: Token, run: list[Token], split: int) -> str:
    """Return the interpretation of a split as text, such as "keep 15 and then roll 2346"."""
    move = f"{verb.text} {_join_digits(run[:split])}"
    return f"{move} and then roll {_join_digits(run[split:])}" if run[split:] else move
