"""The page's table of the active rules: each row is a label, and its points or a description."""

from hotdice.dice import FACES
from hotdice.farkle import rules as farkle_rules
from hotdice.farkle.moves import has_last_turn
from hotdice.rulebook import RuleValue, format_rule_value, select_active_rules
from hotdice.yahtzee import rules as yahtzee_rules

type RuleRows = list[tuple[str, str]]

_JOKER_DESCRIPTIONS = {
    "none": "None: a further {name} scores like any other roll",
    "free": "A further {name} may go in any open box. Once its upper box is filled, it also "
    "counts as a Full House or a straight",
    "forced": "A further {name} must go in its upper box. If that is filled, it must go in a "
    "lower box while one is open, and also counts as a Full House or a straight",
    "only-after-50": "A further {name} may go in any open box. If the {name} box has scored and "
    "its upper box is filled, it also counts as a Full House or a straight",
    "upper-first-after-50": "If the {name} box has scored, a further {name} must go in its upper "
    "box. Once that is filled, it also counts as a Full House or a straight",
    "maximum-after-50": "If the {name} box has scored, a further {name} may go in any open box, "
    "and scores the most that the box can hold",
}


def _format_rows(values_by_label: dict[str, RuleValue | None]) -> RuleRows:
    """Format each value, and omit the rules that are off: those that are None, 0 or empty."""
    return [
        (label, format_rule_value(value, group_digits=True))
        for label, value in values_by_label.items()
        if value
    ]


def describe_farkle_rules(rules: farkle_rules.Rules) -> RuleRows:
    """Return the rows for Farkle."""
    active_rules = select_active_rules(rules)
    floor = f"{rules.floor:,}, unless you play for points" if rules.penalty else None
    modal_verb = "must" if rules.must_roll_hot_dice else "may"
    return _format_rows(
        {
            "Dice": rules.dice,
            "One die alone": _describe_matching_dice(rules, 1),
            "Three alike": _describe_matching_dice(rules, 3),
            "Four alike": _describe_matching_dice(rules, 4),
            "Five alike": _describe_matching_dice(rules, 5),
            "Six alike": _describe_matching_dice(rules, 6),
            "123456": active_rules.get("straight"),
            "12345": active_rules.get("low_straight"),
            "23456": active_rules.get("high_straight"),
            "Three pairs": active_rules.get("three_pairs"),
            "Three alike and a pair": active_rules.get("full_house"),
            "Four alike and a pair": active_rules.get("four_and_pair"),
            "Two triples": active_rules.get("two_triples"),
            "Six dice with no other score": active_rules.get("scoreless_six"),
            "Least to bank": active_rules.get("bank_minimum"),
            "Least for a first bank": active_rules.get("opening_minimum"),
            "Third farkle in a row": -rules.penalty,
            "Lowest score": floor,
            "Hot dice": f"When every die has scored, you {modal_verb} roll them all again",
            "The finish": _describe_finish(rules),
        }
    )


def _describe_matching_dice(rules: farkle_rules.Rules, count: int) -> int | str:
    """Return the points for `count` dice of one face: one number if all faces score equally."""
    points_by_face = {face: rules.combinations.get((face,) * count, 0) for face in FACES}
    if len({*points_by_face.values()}) == 1:
        return points_by_face[1]
    return "; ".join(f"{face}s: {points:,}" for face, points in points_by_face.items() if points)


def _describe_finish(rules: farkle_rules.Rules) -> str:
    if rules.exact_finish:
        return f"The first to bank exactly {rules.target:,} wins; a turn that passes it is lost"
    if has_last_turn(rules):
        return (
            f"Once somebody banks {rules.target:,}, each other player has a last turn. The highest "
            "score wins, and a tie goes to whoever had it first"
        )
    return f"The first to bank {rules.target:,} wins"


def describe_yahtzee_rules(rules: yahtzee_rules.Rules, name: str) -> RuleRows:
    """Return the rows for Yahtzee. `name` is the edition's term for five of a kind."""
    rows: dict[str, RuleValue | None] = {}
    if rules.boxes[0] in yahtzee_rules.UPPER:
        rows["Upper boxes"] = "The sum of the dice that show that face"
        if rules.upper_bonus:
            rows["Upper bonus"] = (
                f"{rules.upper_bonus} for {rules.upper_threshold} or more in the upper boxes"
            )
    for box in rules.boxes:
        if box not in yahtzee_rules.UPPER:
            label = name if box == "yahtzee" else yahtzee_rules.box_name(box)
            rows[label] = _describe_lower_box(rules, box)
    if "yahtzee" in rules.boxes:
        if rules.extra_bonus:
            rows["Extra bonus"] = (
                f"{rules.extra_bonus} for each further {name}, once that box has scored"
            )
        rows["Joker"] = _JOKER_DESCRIPTIONS[rules.joker].format(name=name)
    return _format_rows(rows)


def _describe_lower_box(rules: yahtzee_rules.Rules, box: str) -> str:
    match box:
        case "one-pair":
            return "The sum of the highest pair"
        case "two-pairs":
            description = "The sum of two pairs"
            if rules.lone_pair_in_two_pairs:
                description += ", or of one alone"
            if rules.four_alike_two_pairs:
                description += "; four alike count as two pairs"
            return description
        case "three-of-a-kind" if rules.matching_dice_only:
            return "The sum of the three alike"
        case "four-of-a-kind" if rules.matching_dice_only:
            return "The sum of the four alike"
        case "full-house":
            points = str(rules.full_house)
            if rules.full_house_adds_dice and rules.full_house:
                points += " plus the sum of the dice"
            elif rules.full_house_adds_dice:
                points = "The sum of the dice"
            return f"{points}; five alike counts" if rules.five_alike_full_house else points
        case "small-straight":
            dice = "12345" if rules.fixed_straights else "four in a row"
            return f"{rules.small_straight} for {dice}"
        case "large-straight":
            dice = "23456" if rules.fixed_straights else "five in a row"
            return f"{rules.large_straight} for {dice}"
        case "yahtzee":
            return f"{rules.yahtzee} for five alike"
    return "The sum of all five dice"
