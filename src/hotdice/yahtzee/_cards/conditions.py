"""The conditions of a strategy card, and the features of a game that they test.

A feature is an integer that a player can count, such as the number of open boxes; a Boolean feature
is 0 or 1. It belongs either to the scorecard or to a move (a keep or an entry).
"""

from typing import NamedTuple

from hotdice.dice import FACES
from hotdice.yahtzee.moves import Entry, Position
from hotdice.yahtzee.rules import BOXES, UPPER, Rules

UNBOUNDED = 10_000  # the limit of an open-ended range; no feature reaches it
BONUS_DICE_PER_FACE = 3  # three dice in each upper box earn the upper bonus exactly

type Features = dict[str, int]
type Conditions = tuple[Condition, ...]  # a conjunction


class Condition(NamedTuple):
    """The condition `minimum <= feature <= maximum`."""

    feature: str
    minimum: int
    maximum: int


OWN_BOX_OPEN = Condition("own box", 1, 1)  # the upper box of the kept face is open
BONUS_PENDING = Condition("bonus", 1, 1)  # the upper total is below the bonus threshold


def compute_scorecard_features(rules: Rules, position: Position) -> Features:
    """Return the features of the scorecard. A box that `rules` lacks counts as filled."""
    filled_faces = [
        face for face, box in zip(FACES, UPPER) if box in rules.boxes and box not in position.open
    ]
    return {box: box in position.open for box in BOXES} | {
        "boxes": len(position.open),
        "upper boxes": len(position.open.intersection(UPPER)),
        "lead": position.upper - BONUS_DICE_PER_FACE * sum(filled_faces),
        "bonus": position.upper < rules.upper_threshold,
        "extra bonus": bool(position.yahtzee and rules.extra_bonus),
    }


def compute_entry_features(entry: Entry) -> Features:
    """Return the features of `entry`. For a lower box, all but "points" are 0."""
    face = UPPER.index(entry.box) + 1 if entry.box in UPPER else 0
    dice_count = entry.points // face if face else 0
    return {
        "points": entry.points,
        "face": face,
        "count": dice_count,
        "lead change": face * (dice_count - BONUS_DICE_PER_FACE),
    }


def reduce_conditions(conditions: Conditions, move_features: Features) -> Conditions | None:
    """Partially evaluate `conditions`, given the features of a move.

    Return the residual conditions, which test only the scorecard, or None if `move_features`
    violates a condition. A condition on the lead also requires that the bonus is not yet won.

    For example, 16 in Fours raises the lead by 4, so "lead after = 0 to 3" is "lead = -4 to -1":

    >>> features = {"points": 16, "face": 4, "count": 4, "lead change": 4}
    >>> reduce_conditions((Condition("count", 3, 5), Condition("lead after", 0, 3)), features)[0]
    Condition(feature='lead', minimum=-4, maximum=-1)
    """
    residual = []
    for feature, minimum, maximum in conditions:
        if feature in move_features:
            if not minimum <= move_features[feature] <= maximum:
                return None
        elif feature == "own box":
            residual.append(Condition(UPPER[move_features["face"] - 1], minimum, maximum))
        elif feature in ("lead", "lead after"):
            change = move_features["lead change"] if feature == "lead after" else 0
            residual += [Condition("lead", minimum - change, maximum - change), BONUS_PENDING]
        else:
            residual.append(Condition(feature, minimum, maximum))
    return tuple(residual)


def is_satisfied(
    conditions: Conditions, move_features: Features, scorecard_features: Features
) -> bool:
    """Return whether all `conditions` hold for a move on a scorecard."""
    residual = reduce_conditions(conditions, move_features)
    return residual is not None and all(
        minimum <= scorecard_features[feature] <= maximum for feature, minimum, maximum in residual
    )
