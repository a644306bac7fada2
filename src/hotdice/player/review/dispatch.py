"""The entry point of a review: it resolves the rules, and dispatches on the game."""

from typing import Unpack, cast

from hotdice import rulebook
from hotdice._common.errors import InputError
from hotdice._common.validation import validate_boolean
from hotdice.farkle.rules import Rules as FarkleRules
from hotdice.player.logs.header import get_rule_overrides
from hotdice.player.logs.lines import ClassifiedLines
from hotdice.player.logs.records import Log
from hotdice.player.logs.source import LogSource
from hotdice.player.review.result import Review
from hotdice.rulebook import AnyRules, Book
from hotdice.yahtzee.rules import Rules as YahtzeeRules
lazy from hotdice.player.advice.farkle import UNUSED_APPROXIMATE_NOTE, PositionKeywords
lazy from hotdice.player.review.farkle import review_farkle_log
lazy from hotdice.player.review.yahtzee import review_yahtzee_log


def review_log(
    book: Book[AnyRules] | None,
    source: LogSource,
    goal: str | None = None,
    boxes_only: bool = False,
    approximate: bool = False,
    **position: Unpack[PositionKeywords],
) -> Review:
    """Review the log in `source`, under `book` or else under the log's @rules directive.

    `boxes_only` applies only to Yahtzee. `approximate` and `position`, the initial position, apply
    only to Farkle.
    """
    lines = ClassifiedLines(source, book.game if book else None)
    book = _resolve_rules(book, lines.log)
    approximate = validate_boolean("approximate", approximate)
    position_keywords = {key: value for key, value in position.items() if value is not None}
    if isinstance(book.rules, FarkleRules):
        if validate_boolean("boxes_only", boxes_only):
            raise InputError(f"{source.name} is a log of Farkle, which has no boxes")
        farkle_book = cast(Book[FarkleRules], book)
        return review_farkle_log(farkle_book, lines, goal, position_keywords, approximate)

    if approximate:
        lines.log.notes.append(UNUSED_APPROXIMATE_NOTE)
    if position_keywords:
        option = "--" + next(iter(position_keywords)).replace("_", "-")
        raise InputError(f"{option} is for Farkle; in Yahtzee a @player line gives the scorecard")
    boxes_only = validate_boolean("boxes_only", boxes_only)
    return review_yahtzee_log(cast(Book[YahtzeeRules], book), lines, goal, boxes_only)


def _resolve_rules(caller_book: Book[AnyRules] | None, log: Log) -> Book[AnyRules]:
    """Return the rules of the review, and add a note if they differ from the log's.

    The precedence is the caller's explicit rules, then the log's @rules, then the default preset.
    A Farkle log has no default.
    """
    log_book = log.header.book
    if caller_book is None:
        if log_book is None:
            raise InputError(
                f"{log.name} does not name its rules; give --rules, or start it with a line "
                "such as @rules classic or @rules forced-joker"
            )
        return log_book
    if log_book is None:
        if caller_book.is_default and caller_book.game == "farkle":
            raise InputError(
                f"{log.name} does not name its rules: give --rules (in Python, "
                'Farkle("classic")), or start it with a line such as @rules classic. The boxed '
                "game is classic; facebook used to be assumed"
            )
        return caller_book
    if log_book.game != caller_book.game:
        raise InputError(
            f"{log.name} is a log of {log_book.game.title()}; use hotdice {log_book.game} review"
        )
    book = caller_book
    if caller_book.is_default:
        book = rulebook.changed(log_book, get_rule_overrides(caller_book))
    if book.rules != log_book.rules:
        log.notes.append(f"The log was played under other rules: {log_book.name}.")
    return book
