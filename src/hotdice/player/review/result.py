"""The result of a review, and its rendering as tables."""

from dataclasses import dataclass
from functools import partial

from hotdice._common.noise import format_float, select_largest
from hotdice._common.rendering import Blocks, TextTable, escape_control_characters
from hotdice.player.advice.ranking import is_loss_tied
from hotdice.player.results.result import Result

_TOP_MISTAKE_COUNT = 3
_FORMAT_SPEC_BY_UNIT = {"chance": ".2%", "turns": ",.3f", "points": ",.2f"}


@dataclass(frozen=True)
class Decision:
    """One move of a game. `line` is its line number in the log. `loss` is its regret: the gap
    between the action values of the `best` move and the `played` move. `luck` is the change in the
    expected result that its throw caused, which is a martingale difference."""

    turn: int
    line: int
    dice: str
    played: str
    best: str
    loss: float
    luck: float


@dataclass(frozen=True, repr=False)
class Review(Result):
    """One player's game, evaluated in the unit of its goal: `result` = `opening` + `luck` - `loss`.

    `opening` is the expected result of optimal play at the start of the log, and `remainder` is the
    state value at its end. `luck` and `loss` (regret) are summed over all throws and moves. For the
    default goals the result is `score` + `remainder`, in points. In Farkle, `score` is the points
    banked, and `penalties` is the points deducted for third farkles. The goal "win" adds
    `opponent_effect`, the change in win probability during the opponents' turns. The goal "race"
    minimizes turns, so luck is subtracted and loss is added.

    `total` is the player's final score, including penalties and any score from before the log. If
    the log names its players, `players` holds a review of each, with their `name` and their `place`
    (rank) by that total; a Farkle winner ranks above an equal total. The other fields are then
    those of the player who moved first. `title` is the text above the first turn.

    >>> from hotdice import Farkle
    >>> review = Farkle("facebook").review(text="Ann: 152344 keep 15, farkle\\nBob: 444423 bank")
    >>> [(player.name, player.place, player.score, round(player.loss)) for player in review.players]
    [('Ann', 2, 0, 93), ('Bob', 1, 800, 0)]
    """

    title: str
    turns: int
    score: int
    penalties: int
    remainder: float
    opening: float
    luck: float
    loss: float
    decisions: tuple[Decision, ...]
    result: float = 0.0
    opponent_effect: float | None = None
    name: str | None = None
    place: int | None = None
    players: tuple[Review, ...] = ()
    total: int = 0

    @property
    def mistakes(self) -> tuple[Decision, ...]:
        """The decisions with a positive loss, largest first. Tied losses are in game order."""
        mistakes = [decision for decision in self.decisions if decision.loss]
        is_tied = partial(is_loss_tied, self._goal, max(1.0, abs(self.opening)))
        return tuple(select_largest(mistakes, lambda decision: decision.loss, is_tied))

    def _build_body(self) -> Blocks:
        blocks: Blocks = []
        if self.title:
            blocks.append(f"Title: {self.title}")
        for player in self.players or [self]:
            if player.name:
                blocks.append(f"Player: {escape_control_characters(player.name)}")
            blocks += player._build_decision_blocks()
            blocks.append(player._build_decomposition_table())
            blocks += player._describe_score()
        if len(self.players) > 1:
            blocks.append(self._build_ranking_table())
        return blocks

    def _build_decision_blocks(self) -> Blocks:
        mistakes, decision_count = self.mistakes, len(self.decisions)
        noun = "decision" if decision_count == 1 else "decisions"
        summary = f"Mistakes: {len(mistakes)} in {decision_count} {noun}."
        if not self.decisions:
            return [summary]
        decision_table = self._build_decision_table(self.decisions)
        if not mistakes:
            return [decision_table, summary]
        mistake_table = self._build_decision_table(mistakes[:_TOP_MISTAKE_COUNT])
        return [decision_table, f"{summary} The costliest:", mistake_table]

    def _build_decision_table(self, decisions: tuple[Decision, ...]) -> TextTable:
        rows = []
        for decision in decisions:
            loss = self._format_value(decision.loss) if decision.loss else ""
            rows.append((str(decision.turn), decision.dice, decision.played, decision.best, loss))
        bold_rows = [index for index, decision in enumerate(decisions) if decision.loss]
        return TextTable(("Turn", "Dice", "Played", "Best", "Loss"), "><<<>", rows, bold_rows)

    def _format_amount(self, value: float, sign: str = "") -> str:
        """Format `value` with the fixed precision of its unit. `sign` is "+" to show the sign."""
        return format_float(value, sign + _FORMAT_SPEC_BY_UNIT[self._goal.unit])

    def _format_luck(self) -> str:
        """Format the luck as its effect on the result: good luck in a race is negative."""
        return self._format_amount(-self.luck if self._goal.lower_is_better else self.luck, "+")

    def _build_decomposition_table(self) -> TextTable:
        """Return the table of the terms that sum to `result`."""
        goal, format_amount = self._goal, self._format_amount
        loss = format_amount(self.loss, "+") if goal.lower_is_better else format_amount(-self.loss)
        rows = [
            ("Expected with best play", format_amount(self.opening)),
            ("Luck of the dice", self._format_luck()),
            ("Lost by mistakes", loss),
        ]
        if self.opponent_effect is not None:
            possessive = "opponent's" if self.meaning == goal.meaning else "opponents'"
            rows.append((f"The {possessive} turns", format_amount(self.opponent_effect, "+")))
        result_row_index = len(rows)
        reward_label = "Score" if goal.unit == "points" else "Turns"
        if goal.unit == "chance":
            rows.append(("Chance where the log stops", format_amount(self.result)))
        elif self.remainder:
            rows.append((f"{reward_label} so far", format_amount(self.result - self.remainder)))
            rows.append(("Still expected", format_amount(self.remainder)))
        else:
            rows.append((reward_label, format_amount(self.result)))
        return TextTable(("Skill and luck", goal.unit.capitalize()), "<>", rows, [result_row_index])

    def _describe_score(self) -> list[str]:
        """Return the sentences that relate `total` to the decomposition table."""
        if self._goal.unit != "points":
            return [f"Score: {self.total:,}."]
        sentences = []
        if self.penalties and "farkles" in self._goal.reads:
            sentences.append(
                f"The score is {self.score:,} banked, less {self.penalties:,} for third farkles."
            )
        elif self.penalties:
            sentences.append(
                f"Third farkles cost {self.penalties:,}, which this goal ignores. "
                f"That leaves {self.score - self.penalties:,}."
            )
        prior_score = self.total - self.score + self.penalties
        if prior_score:
            sentences.append(
                f"With the {prior_score:,} from before the log, the total is {self.total:,}."
            )
        return sentences

    def _build_ranking_table(self) -> TextTable:
        ranks = [player.place for player in self.players]
        rows = [
            (
                f"={player.place}" if ranks.count(player.place) > 1 else str(player.place),
                escape_control_characters(player.name or ""),
                str(player.turns),
                f"{player.total:,}",
                player._format_luck(),
                self._format_amount(player.loss),
                str(len(player.mistakes)),
            )
            for player in sorted(self.players, key=lambda player: player.place or 0)
        ]
        header = ("Place", "Player", "Turns", "Score", "Luck", "Loss", "Mistakes")
        winner_rows = range(ranks.count(1))
        return TextTable(header, "><>>>>>", rows, winner_rows)
