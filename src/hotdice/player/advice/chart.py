"""`Chart`, the result of `Farkle.chart`: the turn totals at which the optimal policy banks."""

from dataclasses import dataclass
from math import ceil

from hotdice._common.errors import InputError
from hotdice._common.files import FilePath
from hotdice._common.noise import remove_noise
from hotdice._common.rendering import Blocks, TextTable
from hotdice.farkle import _limits, odds
from hotdice.farkle.rules import MAX_POINTS
from hotdice.farkle.turn import Turn, cut_off
from hotdice.player.advice.farkle import NEGLIGIBLE_PROBABILITY_NOTE, FarkleQuery
from hotdice.player.results.result import Result
lazy from hotdice.player.results.printing import save_chart_page


@dataclass(frozen=True)
class ChartRow:
    """With `dice` dice left, bank if the turn total lies in one of the closed intervals
    (first, last) of `bank`. An interval whose last is None is unbounded."""

    dice: int
    bank: tuple[tuple[int, int | None], ...]

    @property
    def words(self) -> str:
        """The intervals as text."""
        phrases = []
        for first, last in self.bank:
            if last is None:
                phrases.append(f"{first:,} or more")
            elif last > first:
                phrases.append(f"{first:,} to {last:,}")
            else:
                phrases.append(f"{first:,}")
        return "; ".join(phrases) or "never"


@dataclass(frozen=True, repr=False)
class Chart(Result):
    """When to bank in Farkle, for turn totals up to `up_to`. `rows` starts with hot dice, and
    `scoring` has the rules as text. If the rules have an opening minimum and the position does not
    determine `on_board`, `rows` is for getting on the board and `on_board_rows` for later turns.

    >>> from hotdice import Farkle
    >>> chart = Farkle("classic").chart()
    >>> chart.rows[-1].words, chart.on_board_rows[-1].words
    ('500 or more', '300 or more')
    """

    rows: tuple[ChartRow, ...]
    up_to: int
    scoring: dict[str, str]
    on_board_rows: tuple[ChartRow, ...] | None = None
    _is_probability_negligible: bool = False

    def save(self, file: FilePath, replace: bool = False) -> None:
        """Write a printable page, as PDF or PNG according to the suffix of `file`. An existing file
        is overwritten only if `replace` is true."""
        if self._is_probability_negligible:
            raise InputError(f"there is no chart to save. {NEGLIGIBLE_PROBABILITY_NOTE}")
        heading = self._format_heading()
        if self.kind == "approximate":
            heading += "; approximate advice"
        table, legend = self._build_table(), self._format_legend()
        save_chart_page(file, heading, table, legend, self.scoring, replace)

    def _build_body(self) -> Blocks:
        if self._is_probability_negligible:
            return []
        return [self._build_table(), self._format_legend()]

    def _build_table(self) -> TextTable:
        if not self.on_board_rows:
            rows = [(str(row.dice), row.words) for row in self.rows]
            return TextTable(("Dice left", "Bank with"), "><", rows)
        paired_rows = [
            (str(off_board.dice), off_board.words, on_board.words)
            for off_board, on_board in zip(self.rows, self.on_board_rows)
        ]
        header = ("Dice left", "To get on the board", "Once on the board")
        return TextTable(header, "><<", paired_rows)

    def _format_legend(self) -> str:
        numeral = {5: "Five", 6: "Six"}[self.rows[0].dice]
        return (
            f"Set your dice aside first, then count the turn's points and the dice left. {numeral} "
            f"left means hot dice. A tie counts as banking. Checked up to {self.up_to:,} points."
        )


def build_chart(query: FarkleQuery, scoring: dict[str, str]) -> Chart:
    """Return the chart for `query`. If `on_board` is unknown, it has the rows for both values."""
    is_board_unknown = "on_board" in query.unknown
    first_query = query.replace_keywords(on_board=False) if is_board_unknown else query
    turn = first_query.require_complete().solve_turn()
    max_total = _compute_max_turn_total(query, turn)
    is_probability_negligible = query.is_negligible(turn.value)
    if is_probability_negligible:
        query.add_notes(NEGLIGIBLE_PROBABILITY_NOTE)
    elif query.goal.tied(turn.value, turn.farkle):
        query.add_notes("Even a farkle is as good as any move here, so the chart shows only ties.")
    on_board_rows = None
    if is_board_unknown:
        on_board_rows = _build_rows(query.replace_keywords(on_board=True).solve_turn(), max_total)
    kind = query.kind  # may add a note, so it precedes the unpacking of `metadata`
    return Chart(
        **query.metadata,
        kind=kind,
        rows=_build_rows(turn, max_total),
        up_to=max_total,
        scoring=scoring,
        on_board_rows=on_board_rows,
        _is_probability_negligible=is_probability_negligible,
    )


def _build_rows(turn: Turn, max_total: int) -> tuple[ChartRow, ...]:
    return tuple(
        ChartRow(dice_count, tuple(turn.chart(dice_count, max_total)))
        for dice_count in range(turn.rules.dice, 0, -1)
    )


def _compute_max_turn_total(query: FarkleQuery, turn: Turn) -> int:
    """Return the largest turn total that the chart examines.

    A throw breaks even at a turn total of its mean score divided by its farkle probability. The
    result exceeds the total that reaches the target, the opponents and the minimum bank, by twice
    the sum of the largest break-even total and the expected points of a turn.
    """
    rules, position = query.rules, query.position
    points_needed = max([position.target or 0, *query.opponent_scores]) - position.score
    last_threshold = min(max(points_needed, turn.minimum), cut_off(rules))
    farkle_probabilities = {count: odds.farkle(rules, count) for count in range(1, rules.dice + 1)}
    break_even_total = max(
        odds.mean_score(rules, dice_count) // probability
        for dice_count, probability in farkle_probabilities.items()
        if probability
    )
    expected_turn_points = int(remove_noise(Turn(rules).value))
    margin = 2 * (break_even_total + expected_turn_points)
    max_total = min(last_threshold + margin, _limits.get_max_held_points(rules))
    rounding_unit = 100 * rules.step
    return min(ceil(max_total / rounding_unit) * rounding_unit, MAX_POINTS)
