"""A Yahtzee rule set, the presets, and the points of five dice in a box.

>>> points(PRESETS["free-joker"], "three-of-a-kind", (3, 3, 3, 4, 5))
18
>>> points(PRESETS["yatzy"], "three-of-a-kind", (3, 3, 3, 4, 5))
9
"""

from dataclasses import dataclass

from hotdice._common.errors import InputError, format_value
from hotdice._common.validation import declare_rule, validate_fields
from hotdice.dice import FACES, Dice

__all__ = ["BOXES", "LOWER", "PRESETS", "UPPER", "Rules", "box_name", "points"]

UPPER = ("aces", "twos", "threes", "fours", "fives", "sixes")
"""The six upper boxes, which count towards the upper bonus."""
PAIRS = ("one-pair", "two-pairs")
JOKER_BOXES = ("full-house", "small-straight", "large-straight")
LOWER = ("three-of-a-kind", "four-of-a-kind", *JOKER_BOXES, "yahtzee", "chance")
"""The seven lower boxes of the usual scorecard."""
BOXES = UPPER + PAIRS + LOWER
"""Every box that a scorecard may have, in scorecard order."""
JOKERS = ("none", "free", "forced", "only-after-50", "upper-first-after-50", "maximum-after-50")
_MAX_RULE_POINTS = 1000  # for one box or bonus
MAX_UPPER_TOTAL = 5 * sum(FACES)  # the maximum upper total


def _make_unknown_box_error(box: object) -> InputError:
    return InputError(f"there is no box {format_value(box)}; the boxes are {', '.join(BOXES)}")


@dataclass(frozen=True)
class Rules:
    """The rules of a game of five dice and three rolls a turn. The defaults are `free-joker`."""

    boxes: tuple[str, ...] = declare_rule(
        UPPER + LOWER, "The scorecard; one-pair and two-pairs may join"
    )
    upper_bonus: int = declare_rule(35, "Points for reaching the threshold in the upper boxes")
    upper_threshold: int = declare_rule(
        63, "The upper total that earns the bonus", (1, MAX_UPPER_TOTAL)
    )
    full_house: int = declare_rule(25, "Points for a Full House")
    small_straight: int = declare_rule(30, "Points for a Small Straight")
    large_straight: int = declare_rule(40, "Points for a Large Straight")
    yahtzee: int = declare_rule(50, "Points for five alike in the Yahtzee box")
    extra_bonus: int = declare_rule(100, "Points for each further Yahtzee once that box has scored")
    joker: str = declare_rule("free", f"The joker rule: {', '.join(JOKERS)}", JOKERS)
    full_house_adds_dice: bool = declare_rule(False, "A Full House also scores the sum of the dice")
    matching_dice_only: bool = declare_rule(
        False, "Three and Four of a Kind score only the dice alike"
    )
    fixed_straights: bool = declare_rule(
        False, "The Small Straight is 12345 and the Large is 23456"
    )
    lone_pair_in_two_pairs: bool = declare_rule(False, "One pair alone scores in Two Pairs")
    five_alike_full_house: bool = declare_rule(False, "Five alike always counts as a Full House")
    four_alike_two_pairs: bool = declare_rule(False, "Four alike count as Two Pairs")

    def __post_init__(self) -> None:
        validate_fields(self, _MAX_RULE_POINTS)
        if not isinstance(self.boxes, tuple | list) or not self.boxes:
            raise InputError(
                f"boxes must be a list of one or more boxes, not {format_value(self.boxes)}"
            )
        for box in self.boxes:
            if box not in BOXES:
                raise _make_unknown_box_error(box)
            if self.boxes.count(box) > 1:
                raise InputError(f"boxes lists {box} twice")
        object.__setattr__(self, "boxes", tuple(box for box in BOXES if box in self.boxes))


PRESETS = {
    "free-joker": Rules(),
    "forced-joker": Rules(joker="forced"),
    "plain": Rules(extra_bonus=0, joker="none"),
    "yatzy": Rules(
        boxes=BOXES,
        upper_bonus=50,
        full_house=0,
        small_straight=15,
        large_straight=20,
        extra_bonus=0,
        joker="none",
        full_house_adds_dice=True,
        matching_dice_only=True,
        fixed_straights=True,
    ),
    "yacht": Rules(
        boxes=UPPER + LOWER[1:],
        full_house=0,
        small_straight=15,
        large_straight=30,
        extra_bonus=0,
        joker="none",
        full_house_adds_dice=True,
        five_alike_full_house=True,
    ),
    "kniffel": Rules(extra_bonus=50, joker="maximum-after-50"),
}
"""The named rule sets."""


def box_name(box: str) -> str:
    """Return the display name of `box`: "three-of-a-kind" gives "Three of a Kind"."""
    return box.replace("-", " ").title().replace("Of A", "of a")


def points(rules: Rules, box: str, dice: Dice, joker: bool = False) -> int:
    """Return the points of `dice` in `box`. A `joker` counts as a Full House or either straight."""
    faces = set(dice)

    def find_repeated_faces(min_count: int) -> list[int]:
        return sorted(face for face in faces if dice.count(face) >= min_count)

    def has_straight(length: int, fixed_start: int) -> bool:
        if rules.fixed_straights:
            return faces == set(range(fixed_start, fixed_start + 5))
        return any(faces.issuperset(range(first, first + length)) for first in faces)

    match box:
        case "one-pair":
            return 2 * max(find_repeated_faces(2), default=0)
        case "two-pairs":
            pairs = find_repeated_faces(2)
            if rules.four_alike_two_pairs:
                pairs += find_repeated_faces(4)
            return 2 * sum(pairs) if len(pairs) == 2 or rules.lone_pair_in_two_pairs else 0
        case "three-of-a-kind" | "four-of-a-kind":
            count = 3 if box == "three-of-a-kind" else 4
            repeated_faces = find_repeated_faces(count)
            if not repeated_faces:
                return 0
            return count * repeated_faces[0] if rules.matching_dice_only else sum(dice)
        case "full-house":
            is_triple_and_pair = len(faces) == len(find_repeated_faces(2)) == 2
            is_allowed_five_alike = rules.five_alike_full_house and len(faces) == 1
            if not (joker or is_triple_and_pair or is_allowed_five_alike):
                return 0
            return rules.full_house + (sum(dice) if rules.full_house_adds_dice else 0)
        case "small-straight":
            return rules.small_straight if joker or has_straight(4, fixed_start=1) else 0
        case "large-straight":
            return rules.large_straight if joker or has_straight(5, fixed_start=2) else 0
        case "yahtzee":
            return rules.yahtzee if len(faces) == 1 else 0
        case "chance":
            return sum(dice)
    if box not in UPPER:
        raise _make_unknown_box_error(box)
    face = UPPER.index(box) + 1
    return face * dice.count(face)
