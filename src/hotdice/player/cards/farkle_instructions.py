"""Format a Farkle card as instructions for a player."""

from string import ascii_uppercase

from hotdice._common.rendering import Blocks, TextTable
from hotdice.farkle._cards.card import NEVER, CardStrategy, ThresholdRule
from hotdice.farkle.rules import Rules

CONDITION_TEMPLATES = {
    "farkles": "you have {} or more farkles in a row",
    "need": "you need {:,} or less",
    "opponent_need": "your opponent needs {:,} or less",
    "behind": "you are behind by {:,} or more",
    "ahead": "you are ahead by {:,} or more",
}


def build_instructions(card: CardStrategy, rules: Rules) -> Blocks:
    """Return the paragraphs and the table that describe `card` under `rules`."""
    blocks: Blocks = [_format_steps(card, rules)]
    rows = _build_table_rows(card)
    if rows:
        header = ["Dice left", *(str(dice) for dice in range(1, rules.dice + 1))]
        blocks.append(TextTable(header, "<" + ">" * rules.dice, rows))
    if card.rules:
        blocks.append(_format_rules(card, rules))
    if card.finish:
        blocks.append(_format_finish(rules))
    return blocks


def get_conditions(rule: ThresholdRule) -> dict[str, int]:
    """Return the conditions that `rule` sets, each with its limit."""
    return {
        key: getattr(rule, key) for key in CONDITION_TEMPLATES if getattr(rule, key) is not None
    }


def _has_bonuses(card: CardStrategy) -> bool:
    """Return whether the bonuses affect the choice of a keep, which equal ones do not."""
    return len(set(card.bonus)) > 1


def _has_constant_threshold(card: CardStrategy) -> bool:
    return len(set(card.bank)) == 1 and card.bank[0] != NEVER and not card.rules


def _format_steps(card: CardStrategy, rules: Rules) -> str:
    lines = [
        "A keep is any scoring dice that you may set aside. "
        f"Using every die leaves {rules.dice} dice."
    ]
    opening_minimum = rules.minimum(on_board=False)
    if opening_minimum > rules.minimum():
        lines.append(f"Your first bank of the game must be {opening_minimum:,} or more.")
    if rules.exact_finish:
        lines.append(
            f"The target of {rules.target:,} must be hit exactly. A keep that takes you past it is "
            "a bust, which loses the turn: leave such keeps out of all that follows."
        )
    if _has_bonuses(card):
        keep_step = (
            "Choose the keep whose points, plus the bonus for the dice that it leaves, are "
            "highest. On a tie, choose the one with more points."
        )
    else:
        keep_step = "Choose the keep with the most points. On a tie, leave more dice."
    if _has_constant_threshold(card):
        bank_condition = f"is {card.bank[0]:,} or more"
    else:
        bank_condition = 'reaches "Bank at" for the dice that your chosen keep leaves'
    lines += [
        "After each throw:",
        f"1. {keep_step}",
        "2. Count the most that the rules let you bank now: usually the turn's points with "
        f"everything that scores. If that {bank_condition}, bank it.",
        "3. Otherwise set your chosen keep aside and roll.",
    ]
    return "\n".join(lines)


def _build_table_rows(card: CardStrategy) -> list[list[str]]:
    rows = {}
    if _has_bonuses(card):
        rows["Bonus"] = card.bonus
    if not _has_constant_threshold(card):
        rows["Bank at"] = card.bank
    for letter, rule in zip(ascii_uppercase, card.rules):
        rows[f"Bank at, {letter}"] = rule.bank
    return [
        [name, *("never" if points == NEVER else f"{points:,}" for points in row)]
        for name, row in rows.items()
    ]


def _format_rules(card: CardStrategy, rules: Rules) -> str:
    """Return the lettered rules that select a row of thresholds."""
    lines = ['As a turn starts, find the first line that is true, and use its row for "Bank at".']
    if any(rule.need or rule.opponent_need for rule in card.rules):
        lines[0] += " What a player needs is the target less their score."
    if any(rule.farkles for rule in card.rules) and not rules.penalty:
        lines[0] += " These rules have no penalty, so skip any line about farkles."
    for letter, rule in zip(ascii_uppercase, card.rules):
        clauses = [
            CONDITION_TEMPLATES[key].format(limit) for key, limit in get_conditions(rule).items()
        ]
        lines.append(f"{letter}. If {' and '.join(clauses)}.")
    return "\n".join(lines)


def _format_finish(rules: Rules) -> str:
    if rules.exact_finish:
        return "Finishing comes before all else: bank as soon as a keep hits the target exactly."
    return (
        "In a game with a target, finishing comes before all else: bank the most that you can as "
        "soon as that reaches the target. But if the game ends with this turn whatever you do, "
        "bank as soon as that wins, and never before."
    )
