"""Format a Yahtzee card as instructions for a player, with a glossary of the terms that it uses.

A condition is formatted as a *clause* in the sentence of a rule, and as a short *label* in a table.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby

from hotdice._common.rendering import Blocks, TextTable
from hotdice.dice import FACES
from hotdice.yahtzee._cards.card import CardRule, CardStrategy, CardTable, iterate_cells
from hotdice.yahtzee._cards.conditions import UNBOUNDED, Condition, Conditions
from hotdice.yahtzee._cards.patterns import ALIKE_PATTERNS, NAMED_PATTERNS, ONE_FACE_PATTERNS
from hotdice.yahtzee.rules import BOXES, UPPER, box_name

_PATTERN_NAMES = {
    "single": "a single",
    "pair": "a pair",
    "one face": "a face",
    "top face": "the commonest face",
    "top open face": "the commonest open face",
    "pairs": "every die that matches another",
    "full house": "a full house",
    "longest run": "the longest run",
    "middle dice": "one each of any 2, 3, 4 and 5",
    "high dice": "every 4, 5 and 6",
    "fives and sixes": "every 5 and 6",
}

# The text of a condition, by feature. A Boolean feature has (text if false, text if true).
_BOOLEAN_CLAUSES = {
    "own box": ("its upper box is filled", "its upper box is open"),
    "bonus": ("the bonus is won", "the bonus is not yet won"),
    "extra bonus": ("a Yahtzee would earn no extra bonus", "a Yahtzee would earn the extra bonus"),
}
_BOOLEAN_LABELS = {
    "own box": ("its box filled", "its box open"),
    "bonus": ("bonus won", "bonus not won"),
    "extra bonus": ("no extra bonus", "extra bonus"),
}
_RANGE_CLAUSES = {
    "boxes": "the number of open boxes is {}",
    "upper boxes": "the number of open upper boxes is {}",
    "lead": "your lead is {}",
    "lead after": "your lead would then be {}",
    "rerolls": "the number of rerolls left is {}",
    "alike": "the roll has {} alike",
    "run": "the roll has {} in a row",
    "count": "that makes {} dice",
    "points": "it scores {}",
}
_RANGE_LABELS = {
    "boxes": "{} boxes open",
    "upper boxes": "{} upper open",
    "lead": "lead {}",
    "lead after": "new lead {}",
    "rerolls": "rerolls left: {}",
    "alike": "{} alike",
    "run": "{} in a row",
    "face": "face {}",
    "count": "{} dice",
    "points": "{} points",
}
_REROLL_NAMES = {1: "last reroll", 2: "first reroll"}
_BOX_ABBREVIATIONS = {"three-of-a-kind": "3 of a Kind", "four-of-a-kind": "4 of a Kind"}
_BOTH_STRAIGHTS = {Condition("small-straight", 1, 1), Condition("large-straight", 1, 1)}
_POSSIBLY_EMPTY_PATTERNS = ("pairs", "middle dice", "high dice", "fives and sixes")
# The features that equal the number of dice kept, for the patterns that have more than "count".
_SIZE_FEATURES = {"top face": ("count", "alike"), "longest run": ("count", "run")}
_NUMERALS = ("no", "one", "two", "three", "four", "five")
_FACES_DEFINITION = "To keep a face, a pair and so on, keep all the dice of that face."
_LEAD_DEFINITION = (
    "Your lead is the upper total less three dice for each filled upper box: 8 in Fours and 20 in "
    "Fives is 28 - 12 - 15 = 1. Once the bonus is won, skip all that mentions the lead."
)
_DEFINITIONS = {
    "faces": _FACES_DEFINITION,
    "top open face": "A face is open if its upper box is; if none that shows is open, take the "
    "commonest of all.",
    "one face": "If several faces fit a rule, take the commonest.",
    "equally common": "If two faces are equally common, take the higher.",
    "longest run": "For a run, take the longest (or the higher of two), one die of each face.",
    "its box": "Its box is the upper box of that face.",
    "digits": "Digits name dice: 34 is a 3 and a 4.",
    "two pairs": "Two pairs may be taken from a full house.",
    "upper count": "In an upper box, only the dice of its face count.",
    "lead": _LEAD_DEFINITION,
    "lead after": _LEAD_DEFINITION + " The new lead is the one after that entry.",
    "extra bonus": "A Yahtzee earns the extra bonus once the Yahtzee box has scored.",
}


def build_instructions(card: CardStrategy) -> Blocks:
    """Return the paragraphs and the tables that describe `card`."""
    return [*_build_keep_section(card), *_build_box_section(card), _format_glossary(card)]


def _build_keep_section(card: CardStrategy) -> Blocks:
    if not card.keep_rules and not card.keep_tables:
        return ["BEFORE A REROLL, keep nothing: reroll all five, both times."]
    blocks: Blocks = []
    has_catch_all = any(rule.is_catch_all for rule in card.keep_rules)
    if card.keep_rules:
        lines = [
            "BEFORE A REROLL, follow the first rule that applies. Keeping all five ends the turn.",
            _format_rules(card.keep_rules, for_keeps=True),
        ]
        if not has_catch_all and not card.keep_tables:
            lines.append("If none applies, reroll all five.")
        blocks.append("\n".join(lines))
    if card.keep_tables and not has_catch_all:
        text = (
            "for each handful below that your roll holds, add up its numbers wherever the row's "
            "and the column's words are true. Keep the handful with the largest sum. On a tie take "
            "the one named first, and of two with one name, the higher face. If no sum is above 0, "
            "reroll all five."
        )
        if card.keep_rules:
            blocks.append(f"Otherwise, {text}")
        else:
            blocks.append(f"BEFORE A REROLL, {text} Keeping all five ends the turn.")
        blocks += _build_text_tables(card.keep_tables, for_keeps=True)
    return blocks


def _build_box_section(card: CardStrategy) -> Blocks:
    if card.box_rules:
        text = (
            "TO SCORE, follow the first rule that applies to a box that you may use. Avoid a box "
            f"only while you have another.\n{_format_rules(card.box_rules, for_keeps=False)}\n"
            "If that leaves a choice, for each box in it "
        )
    else:
        text = "TO SCORE, for each box that you may use, "
    text += "take the points that it would score"
    text += ", less its par." if card.par_table.rows else "."
    if card.upper_weight != 1:
        text += f" For an upper box, multiply that by {card.upper_weight:g} until the bonus is won."
    if card.box_tables:
        text += " Add the numbers below wherever the words are true."
    text += " Score where the result is largest, in the earlier box on a tie."
    return [
        text,
        *_build_par_blocks(card.par_table),
        *_build_text_tables(card.box_tables, for_keeps=False),
    ]


def _build_par_blocks(par_table: CardTable) -> Blocks:
    if not par_table.rows:
        return []
    if par_table.columns == ((),) and not par_table.conditions:
        pars = [f"{_format_box(action)} {par}" for action, (par,) in par_table.rows]
        return [f"Par: {', '.join(pars)}."]
    tables = _build_text_tables([par_table], for_keeps=False)
    return ["A box's par is the sum of its numbers here that apply:", *tables]


def _format_glossary(card: CardStrategy) -> str:
    """Return the definition of each term that `card` uses."""
    cell_items = [(action, conditions) for action, conditions, _ in iterate_cells(card.tables)]
    rule_items = [(rule.action, rule.conditions) for rule in card.rules]
    terms: set[str] = set()
    for action, conditions in rule_items + cell_items:
        features = {condition.feature for condition in conditions}
        terms |= {action, *features}
        if action in ONE_FACE_PATTERNS:
            terms.add("faces")
        if action[0].isdigit():
            terms.add("digits")
        if action in (*UPPER, "upper") and "count" in features:
            terms.add("upper count")
    for _, conditions in cell_items:
        if any(condition.feature == "own box" for condition in conditions):
            terms.add("its box")
    if terms & {"top face", "top open face", "one face"}:
        terms.add("equally common")
    if "lead after" in terms:
        terms.discard("lead")  # the definition of "lead after" includes it
    return " ".join(definition for term, definition in _DEFINITIONS.items() if term in terms)


def _format_rules(rules: Iterable[CardRule], for_keeps: bool) -> str:
    lines = []
    for number, rule in enumerate(rules, 1):
        if for_keeps:
            pattern_text, conditions = _describe_rule_pattern(rule)
            verb = "Otherwise keep" if number > 1 and rule.is_catch_all else "Keep"
            sentence = f"{verb} {pattern_text}"
        else:
            conditions = [*rule.conditions]
            sentence = f"{'Avoid' if rule.avoid else 'Score in'} {_format_box(rule.action)}"
        if conditions:
            sentence += ", if " + _join_items([*map(_format_clause, conditions)], "and")
        lines.append(f"{number}. {sentence}.")
    return "\n".join(lines)


def _describe_rule_pattern(rule: CardRule) -> tuple[str, list[Condition]]:
    """Return a player's name for the rule's pattern, and the conditions that the name omits.

    The name absorbs the conditions on size: "one face" with "count = 2" is "a pair".
    """
    pattern = rule.action
    size_features = _SIZE_FEATURES.get(pattern, ("count",))
    size_conditions = [
        condition for condition in rule.conditions if condition.feature in size_features
    ]
    other_conditions = [
        condition for condition in rule.conditions if condition.feature not in size_features
    ]
    min_size = max([1, *(condition.minimum for condition in size_conditions)])
    max_size = min([5, *(condition.maximum for condition in size_conditions)])
    if pattern == "one face":
        alike_limits = [maximum for feature, _, maximum in other_conditions if feature == "alike"]
        max_size = min([max_size, *alike_limits])
    if not 1 < min_size <= max_size:
        return _format_pattern(pattern), [*rule.conditions]

    size_text = _join_items([*_NUMERALS[min_size : max_size + 1]], "or")
    if max_size == 5 and min_size < 4:
        size_text = f"{_NUMERALS[min_size]} or more"
    if pattern == "longest run":
        return f"a run of {size_text}", other_conditions
    if pattern == "one face" or (pattern == "top face" and min_size >= 3):
        return ("a pair" if max_size == 2 else f"{size_text} alike"), other_conditions
    if pattern == "pairs" and (min_size, max_size) == (4, 5):
        return "two pairs, a full house, or four or five alike", other_conditions
    return _format_pattern(pattern), [*rule.conditions]


def _build_text_tables(tables: Iterable[CardTable], for_keeps: bool) -> Iterator[TextTable]:
    """Yield one text table for each run of consecutive `tables` with the same columns."""
    for columns, group in groupby(tables, lambda table: table.columns):
        rows = [
            [
                _format_row_label(action, table.conditions, for_keeps),
                *(str(value or "") for value in values),
            ]
            for table in group
            for action, values in table.rows
        ]
        column_labels = [_format_labels(column) or "always" for column in columns]
        if rows:
            header = ["Keep" if for_keeps else "Box", *column_labels]
            yield TextTable(
                header, "<" + ">" * len(column_labels), rows, wrap_header=len(column_labels) > 3
            )


def _format_row_label(action: str, conditions: Conditions, for_keeps: bool) -> str:
    parts = [_format_pattern(action) if for_keeps else box_name(action)]
    if action in _POSSIBLY_EMPTY_PATTERNS:
        parts.append("even none")
    if conditions:
        parts.append(_format_labels(conditions))
    return ", ".join(parts)


def _format_labels(conditions: Conditions) -> str:
    if set(conditions) == _BOTH_STRAIGHTS:
        return "both straights open"
    return ", ".join(map(_format_label, conditions))


def _format_clause(condition: Condition) -> str:
    feature, minimum, maximum = condition
    if feature in BOXES:
        return f"{box_name(feature)} is {'open' if minimum else 'filled'}"
    if feature in _BOOLEAN_CLAUSES:
        return _BOOLEAN_CLAUSES[feature][minimum]
    if feature == "rerolls" and minimum == maximum and minimum in _REROLL_NAMES:
        return f"this is the {_REROLL_NAMES[minimum]}"
    if feature == "upper boxes" and maximum == 0:
        return "no upper box is open"
    if feature == "alike" and minimum <= 1 <= maximum < 5:
        return f"the roll has no {ALIKE_PATTERNS[maximum]}"
    if feature == "alike" and (minimum, maximum) == (2, UNBOUNDED):
        return "the roll has a pair or better"
    if feature == "face":
        faces = [str(face) for face in FACES if minimum <= face <= maximum] or ["none of 1 to 6"]
        return f"that face is {_join_items(faces, 'or')}"
    return _format_range(condition, _RANGE_CLAUSES[feature], "{} or more", "at most {}")


def _format_label(condition: Condition) -> str:
    feature, minimum, maximum = condition
    if feature in BOXES:
        name = _BOX_ABBREVIATIONS.get(feature, box_name(feature))
        return f"{name} {'open' if minimum else 'filled'}"
    if feature in _BOOLEAN_LABELS:
        return _BOOLEAN_LABELS[feature][minimum]
    if feature == "rerolls" and minimum == maximum and minimum in _REROLL_NAMES:
        return _REROLL_NAMES[minimum]
    if feature == "upper boxes" and maximum == 0:
        return "no upper open"
    if feature == "face" and minimum == maximum:
        return f"{minimum}s"
    return _format_range(condition, _RANGE_LABELS[feature], "{}+", "≤{}")


def _format_range(
    condition: Condition, template: str, minimum_template: str, maximum_template: str
) -> str:
    """Return `template` with the range of `condition` in it. The other two format an open range."""
    feature, minimum, maximum = condition
    if feature == "count" and maximum == 1:
        template = template.replace("dice", "die")
    if minimum == maximum or (feature in ("alike", "run") and (minimum, maximum) == (5, UNBOUNDED)):
        return template.format(minimum)
    if maximum == UNBOUNDED:
        return template.format(minimum_template.format(minimum))
    if minimum == -UNBOUNDED:
        return template.format(maximum_template.format(maximum))
    return template.format(f"{minimum} to {maximum}")


def _format_pattern(pattern: str) -> str:
    if pattern in NAMED_PATTERNS:
        return _PATTERN_NAMES.get(pattern, pattern)
    return _join_items(pattern.split(), "or")


def _format_box(action: str) -> str:
    return {"upper": "an upper box", "lower": "a lower box"}.get(action) or box_name(action)


def _join_items(items: list[str], conjunction: str) -> str:
    *leading, last = items
    return f"{', '.join(leading)} {conjunction} {last}" if leading else last
