"""The results of `evaluate` and `simulate`."""

import os
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from hotdice._common import files
from hotdice._common.errors import InputError
from hotdice._common.files import FilePath
from hotdice._common.noise import format_float
from hotdice._common.rendering import Blocks, TextTable
from hotdice._common.tables import Distribution
from hotdice._common.validation import validate_integer
from hotdice.player.cards.card import Card
from hotdice.player.evaluation import sampling
from hotdice.player.evaluation.sampling import Sample
from hotdice.player.results.result import PositionFields, Result

type CostliestFinder = Callable[[], tuple[Decision, ...]]  # called when `costliest` is first read
type LogFormatter = Callable[[int], str]  # game index -> log; must be picklable

_QUANTILE_TOLERANCE = 1e-12  # a cumulative probability this close to a level reaches it


@dataclass(frozen=True)
class Decision:
    """A state in which a strategy's move is not optimal: the `dice` and the `position`, which
    `where` has as text. The move `played` has this `loss` against the `best` move. `times` is the
    expected number of visits to the state, and `cost` is `loss * times`."""

    dice: str
    position: PositionFields
    where: str
    played: str
    best: str
    loss: float
    times: float
    cost: float


@dataclass(frozen=True, repr=False, kw_only=True)
class Evaluation(Result):
    """The `value` of a `strategy`, the optimal value (`best`), and their difference (`loss`).
    `error` is the standard error of a simulated value, and 0 if nothing was sampled. `distribution`
    is the probability of each score. `card` is the strategy, if that is a card."""

    strategy: str
    value: float
    best: float
    loss: float
    error: float = 0.0
    distribution: Distribution
    card: Card | None = None
    _find_costliest: CostliestFinder

    @cached_property
    def costliest(self) -> tuple[Decision, ...]:
        """The ten decisions that contribute most to the loss, in descending order of `cost`."""
        return self._find_costliest()

    def __getstate__(self) -> dict[str, object]:
        """Return the state to pickle, with the result of `_find_costliest` in its place."""
        return vars(self) | {"costliest": self.costliest, "_find_costliest": None}

    def as_dict(self) -> dict[str, Any]:
        """Return the data that `--json` prints."""
        data: dict[str, Any] = super().as_dict()
        data["distribution"] = _serialize_distribution(self.distribution)
        data["costliest"] = [asdict(decision) for decision in self.costliest]
        if self.card:
            data["card"]["words"] = self.card.words
        return data

    def _build_body(self) -> Blocks:
        if self.kind == "simulated":
            method = "simulated; ± is one standard error"
        else:
            method = "solved without sampling"
        blocks: Blocks = [
            f"Strategy: {self.strategy} ({method})",
            self._build_value_table(),
        ]
        # Under a probability goal, the distribution is over either final scores or indicators.
        scores = self.distribution.scores
        if self._goal.unit != "chance" or scores.min() < 0 or scores.max() > 1:
            blocks.append(_format_distribution_summary(self.distribution))
        if self.costliest:
            blocks.append("The costliest decisions. Cost is the loss times how often it is met:")
            blocks.append(self._build_costliest_table())
        return blocks

    def _build_card_blocks(self) -> Blocks:
        """Return the output of `hotdice GAME card`: the card, which has its own heading, and its
        value."""
        assert self.card
        blocks = [*self.card._build_blocks(), self._build_value_table()]
        if self.position.get("on_board"):
            blocks.append("These values are for a player who has banked before.")
        return blocks

    def _build_value_table(self) -> TextTable:
        decimals = self._goal.digits
        error_text = f" ± {self._format_value(self.error, decimals)}" if self.error else ""
        rows = [
            ("This strategy", self._format_value(self.value, decimals) + error_text),
            ("Best play", self._format_value(self.best, decimals)),
            ("Loss", self._format_value(self.loss, decimals) + error_text),
        ]
        return TextTable((self.meaning.capitalize(), "Value"), "<>", rows, bold_rows=[0])

    def _build_costliest_table(self) -> TextTable:
        rows = [
            (
                decision.dice,
                decision.where,
                decision.played,
                decision.best,
                self._format_value(decision.loss),
                self._format_value(decision.cost, decimals=3),
            )
            for decision in self.costliest
        ]
        return TextTable(("Dice", "Position", "Played", "Best", "Loss", "Cost"), "<<<<>>", rows)


@dataclass(frozen=True, repr=False, kw_only=True)
class Simulation(Result):
    """A sample of `games` games of a `strategy`, drawn from a `seed`. `values` has each game's
    result in the goal's unit, `value` is their mean and `error` its standard error. `log(0)` is the
    first game, in the format that `review` reads."""

    kind: str = "simulated"
    strategy: str
    seed: int
    _values: Sample
    _format_log: LogFormatter

    @property
    def values(self) -> Sample:
        """Each game's result: its points, its turns, or 1 for a success and 0 for a failure."""
        return self._values

    @property
    def games(self) -> int:
        """The number of games."""
        return len(self._values)

    @property
    def value(self) -> float:
        """The mean of `values`."""
        return float(self._values.mean())

    @property
    def error(self) -> float | None:
        """The standard error of `value`; None for a single game."""
        if self.games == 1:
            return None
        return sampling.estimate_mean(self._values, self._goal).standard_error

    @property
    def distribution(self) -> Distribution:
        """The empirical distribution of `values`."""
        return sampling.build_empirical_distribution(self._values, "Results")

    def log(self, game: int = 0) -> str:
        """Return the log of the game with index `game`, counting from 0."""
        index = validate_integer("the game's number", game, 0, self.games - 1)
        return f"# Game {index} of seed {self.seed}\n{self._format_log(index)}"

    def save(self, folder: FilePath, games: int | None = None, replace: bool = False) -> None:
        """Write the log of each game, or of only the first `games`, to the directory `folder`:
        game-0.txt and so on. If a different file has one of those names, nothing is written, unless
        `replace` is true."""
        count = self.games if games is None else validate_integer("games", games, 1, self.games)
        directory, width = files.parse_path(folder), len(str(count - 1))
        paths = [directory / f"game-{index:0{width}}.txt" for index in range(count)]
        new_paths = []
        for index, path in enumerate(paths):
            if os.path.lexists(path):
                files.validate_writable(path, self.log(index), replace)
            else:
                new_paths.append(path)
        try:
            for index, path in enumerate(paths):
                files.save_file(path, self.log(index), replace)
        except InputError:
            for path in filter(os.path.lexists, new_paths):  # roll back
                path.unlink()
            raise

    def as_dict(self) -> dict[str, Any]:
        """Return the data as JSON types, without `values`."""
        return super().as_dict() | {
            "games": self.games,
            "value": self.value,
            "error": self.error,
            "distribution": _serialize_distribution(self.distribution),
        }

    def _build_body(self) -> Blocks:
        rows = [("Mean", self._format_value(self.value))]
        if self.error is not None:
            rows.append(("Standard error", self._format_value(self.error)))
        count_text = "1 simulated game" if self.games == 1 else f"{self.games:,} simulated games"
        blocks: Blocks = [
            f"Strategy: {self.strategy} ({count_text}, seed {self.seed})",
            TextTable((self.meaning.capitalize(), "Value"), "<>", rows, bold_rows=[0]),
        ]
        if self._goal.unit != "chance":
            blocks.append(_format_distribution_summary(self.distribution))
        return blocks


def _serialize_distribution(distribution: Distribution) -> dict[str, list[float]]:
    return {"scores": distribution.scores.tolist(), "chances": distribution.chances.tolist()}


def _format_distribution_summary(distribution: Distribution) -> str:
    """Return a sentence with the mean, standard deviation, and 5%, 50% and 95% quantiles."""
    levels = np.array([0.05, 0.5, 0.95]) - _QUANTILE_TOLERANCE
    indices = np.searchsorted(distribution.chances.cumsum(), levels)
    lower, median, upper = distribution.scores[indices]
    mean, std = format_float(distribution.mean, ",.2f"), format_float(distribution.std, ",.2f")
    return (
        f"{distribution.title}: mean {mean}, standard deviation {std}, median {median:,}; at least "
        f"nine in ten are from {lower:,} to {upper:,}."
    )
