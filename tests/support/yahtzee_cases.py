"""Small Yahtzee rule sets that a brute-force solver can check, and helpers for their positions."""

from collections import defaultdict
from dataclasses import replace

from hotdice.yahtzee import strategies
from hotdice.yahtzee.moves import Position, upper_totals
from hotdice.yahtzee.rules import PRESETS, Rules

JOKER_RULES = Rules(boxes=("fours", "large-straight", "yahtzee"), upper_threshold=12)
FORCED_RULES = replace(
    JOKER_RULES, boxes=("twos", "fours", "full-house", "yahtzee"), joker="forced"
)
BONUS_RULES = Rules(boxes=("aces", "threes", "small-straight"), upper_threshold=14, upper_bonus=7)
YATZY_RULES = replace(
    PRESETS["yatzy"], boxes=("sixes", "two-pairs", "full-house"), upper_threshold=18
)
# For two players. Both have an upper bonus, an extra bonus and a joker.
TWO_BOX_RULES = Rules(
    boxes=("twos", "yahtzee"), upper_threshold=6, upper_bonus=3, yahtzee=5, extra_bonus=4
)
FOUR_BOX_RULES = Rules(boxes=("fives", "sixes", "large-straight", "yahtzee"), upper_threshold=33)
# Too large for brute force, and large enough for several batches of masks in a turn.
EIGHT_BOX_RULES = Rules(boxes=Rules().boxes[4:12], upper_threshold=33)


def make_position(*open_boxes, **fields):
    return Position(frozenset(open_boxes), **fields)


def generate_positions(rules):
    """Yield every position that `moves.check` accepts."""
    for mask in range(1 << len(rules.boxes)):
        open_boxes = frozenset(box for bit, box in enumerate(rules.boxes) if mask >> bit & 1)
        filled_boxes = frozenset(rules.boxes) - open_boxes
        for upper_total in sorted(upper_totals(filled_boxes)):
            for yahtzee in (0, rules.yahtzee) if "yahtzee" in filled_boxes else (0,):
                yield Position(open_boxes, upper_total, yahtzee)


def compute_entry_probabilities(turn, ties="larger-earlier"):
    """Return the probability of each entry that ends `turn`, without any compiled code."""
    probabilities = defaultdict(float)
    for dice, probability in strategies.final_rolls(turn, ties).items():
        probabilities[strategies.move(turn, dice, 0, ties)] += float(probability)
    return probabilities
