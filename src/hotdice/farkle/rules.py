"""A Farkle rule set, the presets, and the legal keeps of a throw with their points.

>>> legal_keeps(PRESETS["facebook"], (1, 2, 3, 4, 4, 5))
{(1,): 100, (5,): 50, (1, 5): 150}
>>> score(Rules(three_pairs=1500), (2, 2, 3, 3, 6, 6))
1500
"""

from dataclasses import dataclass
from functools import cache, cached_property
from math import gcd

from hotdice._common.errors import InputError
from hotdice._common.validation import declare_rule, validate_fields
from hotdice.dice import FACES, Dice, keeps

__all__ = ["FARKLES", "MAX_POINTS", "PRESETS", "Rules", "dice_left", "legal_keeps", "score"]

DICE = 6  # the maximum dice count of any rule set
FARKLES = 3
"""The number of consecutive farkles at which the penalty applies."""
MAX_POINTS = 1_000_000_000
"""The maximum number of points in any rule, score or target."""
FOUR_OR_MORE = ("multiples", "doubling", "flat", "none")
_OVERRIDE_HELP = "if not as four_or_more says: one number, or a list for faces 1 to 6"


@dataclass(frozen=True, kw_only=True)
class Rules:
    """The rules of a game of Farkle; the defaults are Facebook's. Zero turns a combination off."""

    dice: int = declare_rule(DICE, "How many dice the game has: 5 or 6", (5, DICE))
    singles: tuple[int, ...] = declare_rule(
        (100, 0, 0, 0, 50, 0), "One die alone, for faces 1 to 6"
    )
    triples: tuple[int, ...] = declare_rule(
        (1000, 200, 300, 400, 500, 600), "Three alike, for faces 1 to 6"
    )
    four_or_more: str = declare_rule(
        "multiples",
        'Four, five, six alike: "multiples" (2, 3, 4 triples), "doubling", "flat" or "none"',
        FOUR_OR_MORE,
    )
    flat_values: tuple[int, ...] = declare_rule(
        (1000, 2000, 3000), 'Four, five and six alike when four_or_more is "flat"'
    )
    four_alike: tuple[int, ...] = declare_rule((), f"Four alike, {_OVERRIDE_HELP}")
    five_alike: tuple[int, ...] = declare_rule((), f"Five alike, {_OVERRIDE_HELP}")
    six_alike: tuple[int, ...] = declare_rule((), f"Six alike, {_OVERRIDE_HELP}")
    straight: int = declare_rule(1500, "123456")
    low_straight: int = declare_rule(0, "The five dice 12345")
    high_straight: int = declare_rule(0, "The five dice 23456")
    three_pairs: int = declare_rule(750, "Three pairs of different faces")
    full_house: int = declare_rule(0, "Three alike and a pair of another face, thrown together")
    four_and_pair: int = declare_rule(0, "Four alike and a pair of another face")
    two_triples: int = declare_rule(
        0, "Two triples of different faces, if more than they score apart"
    )
    scoreless_six: int = declare_rule(
        0, "A throw of six dice with no other score; it gives hot dice"
    )
    bank_minimum: int = declare_rule(300, "The least that any turn may bank")
    opening_minimum: int = declare_rule(
        0, "The least that a player's first bank may be (on the board)"
    )
    penalty: int = declare_rule(500, "Points lost at the third farkle in a row")
    must_roll_hot_dice: bool = declare_rule(
        False, "Whether a player who has used all the dice must roll on"
    )
    target: int = declare_rule(
        10_000, "The score that ends the race and the two-player game", (1, MAX_POINTS)
    )
    floor: int = declare_rule(
        -2500, "The lowest score in the race and the two-player game; 0 or less", (-MAX_POINTS, 0)
    )
    last_turn: bool = declare_rule(
        False, "Whether the opponent gets one last turn to beat the leader"
    )
    exact_finish: bool = declare_rule(
        False, "Whether the target must be hit exactly; a turn whose points pass it is lost"
    )

    def __post_init__(self) -> None:
        validate_fields(self, MAX_POINTS)
        if self.four_or_more != "flat" and self.flat_values != Rules.flat_values:
            raise InputError('flat_values has no effect unless four_or_more is "flat"')
        if not self.combinations and not self._scoreless_points:
            raise InputError("nothing scores under these rules")
        if self.exact_finish and (self.step not in self.singles or self.target % self.step):
            raise InputError(
                f"exact_finish could leave a player stuck: scores go in steps of {self.step:,}, so "
                "one die alone must score that, and the target must be a multiple of it"
            )

    @cached_property
    def combinations(self) -> dict[Dice, int]:
        """The points of each multiset of dice that scores as a single combination."""
        points: dict[Dice, int] = {
            FACES: self.straight,
            FACES[:5]: self.low_straight,
            FACES[1:]: self.high_straight,
        }
        for face in FACES:
            for count, alike_points in enumerate(self._list_alike_points(face), start=1):
                points[(face,) * count] = alike_points
            for second in set(FACES) - {face}:
                points[tuple(sorted((face,) * 3 + (second,) * 2))] = self.full_house
                points[tuple(sorted((face,) * 4 + (second,) * 2))] = self.four_and_pair
                points[tuple(sorted((face, second) * 3))] = self.two_triples
                for third in set(FACES) - {face, second}:
                    points[tuple(sorted((face, second, third) * 2))] = self.three_pairs
        return {dice: value for dice, value in points.items() if value and len(dice) <= self.dice}

    def _list_alike_points(self, face: int) -> list[int]:
        """Return the points for one to six dice that show `face`. A pair is no combination."""
        single, triple = self.singles[face - 1], self.triples[face - 1]
        defaults = {
            "multiples": (2 * triple, 3 * triple, 4 * triple),
            "doubling": (2 * triple, 4 * triple, 8 * triple),
            "flat": self.flat_values,
            "none": (0, 0, 0),
        }[self.four_or_more]
        overrides = (self.four_alike, self.five_alike, self.six_alike)
        four_to_six = [
            override[face - 1] if override else default
            for override, default in zip(overrides, defaults)
        ]
        return [single, 0, triple, *four_to_six]

    @property
    def _scoreless_points(self) -> int:
        """The value of `scoreless_six`, or 0 in a game with five dice."""
        return self.scoreless_six if self.dice == DICE else 0

    @cached_property
    def step(self) -> int:
        """The grid spacing: every score that can occur is a multiple of it."""
        losses = (self.penalty, self.floor) if self.penalty else ()
        return gcd(*self.combinations.values(), self._scoreless_points, *losses)

    def minimum(self, on_board: bool = True) -> int:
        """Return the minimum bank. `opening_minimum` applies only if `on_board` is false."""
        return max(self.step, self.bank_minimum, 0 if on_board else self.opening_minimum)


PRESETS = {
    "facebook": Rules(),
    "zilch": Rules(
        four_or_more="doubling",
        three_pairs=1500,
        four_and_pair=1500,
        scoreless_six=500,
        last_turn=True,
    ),
    "minimal": Rules(four_or_more="none", straight=0, three_pairs=0, bank_minimum=0, penalty=0),
    "classic": Rules(
        triples=(300, 200, 300, 400, 500, 600),
        four_or_more="flat",
        three_pairs=1500,
        four_and_pair=1500,
        two_triples=2500,
        bank_minimum=0,
        opening_minimum=500,
        penalty=0,
        last_turn=True,
    ),
}
"""The named rule sets."""


@cache
def _compute_keep_scores(rules: Rules) -> dict[Dice, int]:
    """Return the maximum points of each multiset that can be partitioned into combinations.

    This is dynamic programming by size: each keep is extended by every combination that fits. So
    1111 scores the larger of four alike, a triple and a single, and four singles.
    """
    scores: dict[Dice, int] = {(): 0}
    for size in range(DICE):
        for keep in [keep for keep in scores if len(keep) == size]:
            for combination, points in rules.combinations.items():
                if size + len(combination) <= DICE:
                    extended_keep = tuple(sorted(keep + combination))
                    scores[extended_keep] = max(scores.get(extended_keep, 0), scores[keep] + points)
    del scores[()]
    return scores


def legal_keeps(rules: Rules, throw: Dice) -> dict[Dice, int]:
    """Return each legal keep of `throw` with its points. The result is empty for a farkle."""
    scores = _compute_keep_scores(rules)
    scoring_keeps = {keep: scores[keep] for keep in keeps(throw) if keep in scores}
    if not scoring_keeps and len(throw) == DICE and rules.scoreless_six:
        return {tuple(sorted(throw)): rules.scoreless_six}
    return scoring_keeps


def score(rules: Rules, keep: Dice) -> int:
    """Return the points of `keep`, or 0 unless every one of its dice scores."""
    return legal_keeps(rules, keep).get(tuple(sorted(keep)), 0)


def dice_left(thrown: int, kept: int, dice: int = DICE) -> int:
    """Return the dice count of the next throw: `thrown - kept`, or all `dice` after hot dice."""
    return thrown - kept or dice
