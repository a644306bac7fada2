"""`Advice`, the result of `advise`, and its formatting."""

from collections import Counter
from dataclasses import dataclass

from hotdice._common.rendering import Blocks, TextTable
from hotdice.player.advice import unknowns
from hotdice.player.advice.cases import Case
from hotdice.player.advice.ranking import Move
from hotdice.player.results.result import Result

# A table of more than _MAX_UNTRUNCATED_ROWS moves is cut to _TRUNCATED_ROWS, or to the moves that
# tie for rank 1 if those are more, up to _MAX_TIED_ROWS.
_MAX_UNTRUNCATED_ROWS = 8
_TRUNCATED_ROWS = 6
_MAX_TIED_ROWS = 12
_MAX_TIES_IN_SENTENCE = 3


@dataclass(frozen=True, repr=False)
class Advice(Result):
    """The legal `moves` for some `dice`, best first. `value` is the best action value, or the value
    of a farkle. With Farkle's `opponents`, `chances` lists every player's win probability after the
    first of the moves.

    >>> from hotdice import Farkle
    >>> advice = Farkle("facebook").advise("152344")
    >>> [(move.keep, move.then, round(move.loss)) for move in advice.moves]
    [('1', 'roll', 0), ('5', 'roll', 36), ('15', 'roll', 93)]

    `depends_on` lists the omitted keywords that change the values; a value that they change is
    None. If they also change the best move, `moves` is empty and `cases` has the advice.

    >>> advice = Farkle("classic").advise("114", held=150)
    >>> [(case.when, case.moves[0].then) for case in advice.cases]
    [({'on_board': [False]}, 'roll'), ({'on_board': [True]}, 'bank')]
    """

    dice: str
    value: float | None
    moves: tuple[Move, ...]
    chances: tuple[float, ...] | None = None
    depends_on: tuple[str, ...] | None = None
    cases: tuple[Case, ...] | None = None

    @property
    def best(self) -> tuple[Move, ...]:
        """The moves of rank 1: the best move and any that tie with it."""
        return _select_best_moves(self.moves)

    @property
    def words(self) -> str:
        """The recommendation as text: one sentence, or one for each case."""
        if self.cases:
            return " ".join(map(_format_case, self.cases))
        if not self.moves:
            return "Farkle: nothing scores, and the turn is over."
        if len(self.best) == 1:
            text = self.best[0].words
            return f"{text[0].upper()}{text[1:]}."
        if len(self.best) < len(self.moves):
            return f"A tie: {_format_best_moves(self.moves)}."
        if self._goal.unit == "chance" and self.value == 0 and self.kind != "approximate":
            return "Every move ties: the target is out of reach."
        return "Every move ties: this choice cannot change the value."

    def as_dict(self) -> dict[str, object]:
        """Return the data that `--json` prints."""
        return super().as_dict() | {"words": self.words}

    def _build_body(self, show_all: bool = False) -> Blocks:
        if self.cases:
            blocks = self._build_case_blocks(self.cases, show_all)
        else:
            summary = f"You rolled {self.dice}. {self.words}"
            blocks = [summary, *self._build_move_blocks(self.moves, show_all)]
        if self.chances:
            blocks.append(self._build_win_probability_table(self.chances, "Chance afterwards"))
        if self.depends_on:
            hint = f"For a single case, add {unknowns.format_options(self.depends_on)}."
            if not self.cases:
                hint = f"The values depend on {unknowns.describe_keywords(self.depends_on)}. {hint}"
            blocks.append(hint)
        return blocks

    def _build_case_blocks(self, cases: tuple[Case, ...], show_all: bool) -> Blocks:
        """Return a table of moves for each case. Without `show_all`, more than two cases get one
        row each instead."""
        deciding_keywords = unknowns.describe_keywords(
            keyword
            for keyword in self.depends_on or ()
            if any(keyword in case.when for case in cases)
        )
        blocks: Blocks = [f"You rolled {self.dice}. The best move depends on {deciding_keywords}."]
        if len(cases) > 2 and not show_all:
            rows = [(case.words, _format_best_moves(case.moves)) for case in cases]
            return [*blocks, TextTable(("If", "Move"), "<<", rows)]
        for case in cases:
            blocks += [_format_case(case), *self._build_move_blocks(case.moves, show_all)]
        return blocks

    def _build_move_blocks(self, moves: tuple[Move, ...], show_all: bool) -> Blocks:
        """Return the table of `moves`, and a notice if it is truncated. "=" marks a tied rank."""
        if not moves:
            return []
        row_count, best_count = len(moves), len(_select_best_moves(moves))
        if not show_all and row_count > _MAX_UNTRUNCATED_ROWS:
            row_count = max(_TRUNCATED_ROWS, min(best_count, _MAX_TIED_ROWS))
        count_by_rank = Counter(move.rank for move in moves)
        rows = [
            (
                f"={move.rank}" if count_by_rank[move.rank] > 1 else str(move.rank),
                _format_move_with_condition(move),
                " to ".join(map(self._format_value, move.value_range or [move.value or 0.0])),
                self._format_value(move.loss) if move.loss else "",
            )
            for move in moves[:row_count]
        ]
        loss_title = "Gives up at most" if any(move.value_range for move in moves) else "Gives up"
        table = TextTable(("Rank", "Move", "Value", loss_title), "><>>", rows, range(best_count))
        if row_count == len(moves):
            return [table]
        notice = f"The best {row_count} of {len(moves)} moves. --all, or .moves, lists them all."
        return [table, notice]


def _select_best_moves(moves: tuple[Move, ...]) -> tuple[Move, ...]:
    return tuple(move for move in moves if move.rank == 1)


def _format_best_moves(moves: tuple[Move, ...]) -> str:
    """Format the moves of rank 1 as alternatives: "keep 11; or keep 22"."""
    best_moves = _select_best_moves(moves)
    phrases = [move.words for move in best_moves[:_MAX_TIES_IN_SENTENCE]]
    if len(best_moves) > len(phrases):
        phrases.append(f"{len(best_moves) - len(phrases)} more")
    return "; or ".join(phrases)


def _format_move_with_condition(move: Move) -> str:
    if not move.legal_if:
        return move.words
    clauses = [
        unknowns.format_condition(keyword, [value], domain=())
        for keyword, value in move.legal_if.items()
    ]
    return f"{move.words}, if {unknowns.join_phrases(clauses)}"


def _format_case(case: Case) -> str:
    return f"If {case.words}: {_format_best_moves(case.moves)}."
