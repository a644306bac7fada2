"""The review of a Yahtzee log. Its goal is always the maximum expected score."""

from functools import partial

from hotdice._common import parsing
from hotdice._common.errors import InputError, quote_input
from hotdice.player.advice.yahtzee import format_move
from hotdice.player.advice.yahtzee_scorecard import PartialScorecard
from hotdice.player.logs.lines import ClassifiedLines
from hotdice.player.logs.parser import parse_log
from hotdice.player.logs.records import Log, PlayerName
from hotdice.player.results.result import ResultMetadata
from hotdice.player.review.accumulator import ReviewAccumulator, build_review
from hotdice.player.review.replay import add_missing_dice_note, format_line_numbers, replay_log
from hotdice.player.review.result import Review
from hotdice.player.review.yahtzee_scorecard import ScorecardValidator, is_scorecard
from hotdice.player.review.yahtzee_validator import Action, YahtzeeValidator, build_dialect
from hotdice.rulebook import Book
from hotdice.yahtzee import goals, moves, solve
from hotdice.yahtzee.moves import Position
from hotdice.yahtzee.rules import Rules
from hotdice.yahtzee.turn import Turn

_GOAL = goals.GOALS["average"]
_PLAYER_DIRECTIVE_KEYS = ("score", "filled", "upper", "yahtzee")


def review_yahtzee_log(
    book: Book[Rules], lines: ClassifiedLines, goal_name: str | None, boxes_only: bool
) -> Review:
    """Parse, replay and evaluate a log. With `boxes_only`, keeps are not evaluated.

    Unless a goal is specified, `boxes_only` is implied for each player who never keeps dice.
    """
    log = parse_log(lines, build_dialect(book.rules))
    _validate_goal(log, goal_name)
    has_explicit_goal = bool(goal_name or log.header.goal)
    scorecard_players = [player for player in log.players if is_scorecard(book.rules, log, player)]
    players_without_keeps = [
        player
        for player in _find_players_without_keeps(log)
        if not has_explicit_goal and player not in scorecard_players
    ]
    validators = {
        player: (ScorecardValidator if player in scorecard_players else YahtzeeValidator)(
            book.rules,
            player,
            *_get_initial_state(book.rules, log, player),
            boxes_only=boxes_only or player in players_without_keeps,
            assumes_first_rolls=has_explicit_goal,
            notes=log.notes,
        )
        for player in log.players
    }
    replay_log(log, validators)
    for validator in validators.values():
        if isinstance(validator, ScorecardValidator):
            validator.validate_extra_bonus(log.name)
    accumulators = {player: _evaluate_turns(validator) for player, validator in validators.items()}

    if boxes_only:
        log.notes.append("Only the choice of boxes is judged, so keeps count as luck.")
    elif players_without_keeps:
        names = " or ".join(map(str, players_without_keeps))
        qualifier = "" if len(log.players) == 1 else f" of {names}"
        log.notes.append(
            f"No turn{qualifier} has a keep, so these are last dice, and only the boxes are "
            "judged. If they are first rolls, start the log with the line @goal average."
        )
    unmarked_line_numbers = sorted(
        number for validator in validators.values() for number in validator.unmarked_line_numbers
    )
    if unmarked_line_numbers:
        log.notes.append(
            "A turn with one roll is taken to show its final dice, so only its box is judged. If "
            "these are first rolls, start the log with the line @goal average. See "
            f"{format_line_numbers(unmarked_line_numbers)}."
        )
    if scorecard_players:
        log.notes.append(
            "A scorecard does not show the order of play, so no move is judged, and the whole "
            "difference from the expected score counts as luck."
        )
    ordered_throws = [throw for throw in log.throws if throw.player not in scorecard_players]
    add_missing_dice_note(log, [throw for throw in ordered_throws if not throw.dice])
    metadata = ResultMetadata(
        game="yahtzee",
        rules=book.name,
        goal=_GOAL.name,
        meaning=_GOAL.meaning,
        position={},
        notes=(),
    )
    return build_review(metadata, log, accumulators)


def _validate_goal(log: Log, goal_name: str | None) -> None:
    """Raise if `goal_name`, or else the log's @goal directive, is not "average"."""
    directive = log.header.goal
    if directive and directive.keywords:
        with parsing.locate_errors(log.name, directive.line_number):
            raise InputError("in Yahtzee, @goal takes no keys")
    name = goal_name or (directive.name if directive else None)
    if name is not None and name.lower() != _GOAL.name:
        raise InputError(f"Yahtzee is reviewed for the goal average, not {quote_input(name)}")


def _find_players_without_keeps(log: Log) -> list[PlayerName]:
    """Return the players who fill boxes but never keep dice: their log has only final rolls."""
    throws = [throw for throw in log.throws if throw.dice]
    players_with_entries = {throw.player for throw in throws if throw.terminator}
    players_with_keeps = {throw.player for throw in throws if throw.has_keep}
    return [player for player in log.players if player in players_with_entries - players_with_keeps]


def _get_initial_state(rules: Rules, log: Log, player: PlayerName) -> tuple[Position, int]:
    """Return the position and the score of `player` at the start of the log."""
    directive = log.header.players.get(player or "")
    if directive is None:
        return moves.start(rules), 0
    with parsing.locate_errors(log.name, directive.line_number):
        keywords = parsing.validate_keywords(directive.keywords, _PLAYER_DIRECTIVE_KEYS)
        if not isinstance(keywords.get("filled", []), list):
            raise InputError('filled is a list of boxes, as in ["aces", "full-house"]')
        scorecard = PartialScorecard(rules, keywords)
        if scorecard.unknown:
            missing_keys = " and ".join(f'"{key}"' for key in scorecard.unknown)
            raise InputError(
                f"the best moves depend on what this line leaves out; add {missing_keys}"
            )
    return scorecard.position, scorecard.score


def _evaluate_turns(validator: YahtzeeValidator) -> ReviewAccumulator:
    """Return the luck and loss of the turns that `validator` has replayed."""
    rules, turns, initial_score = validator.rules, validator.turns, validator.initial_score
    initial_position = turns[0].start_position if turns else validator.position
    accumulator = ReviewAccumulator(_GOAL, score=initial_score, accumulated_reward=initial_score)
    accumulator.add_initial_value(solve.value(rules, initial_position))
    if isinstance(validator, ScorecardValidator):
        accumulator.turn_count = len(turns)
        accumulator.accumulated_reward = accumulator.score = validator.score
        accumulator.add_luck(solve.value(rules, validator.position))
        return accumulator
    for turn in turns:
        accumulator.turn_count += 1
        get_q_value = partial(_get_q_value, solve.turn(rules, turn.start_position))
        for step in turn.steps:
            accumulator.evaluate_step(step, get_q_value, lambda action: format_move(action.move))
        accumulator.score += turn.points
        accumulator.accumulated_reward += turn.points
    return accumulator


def _get_q_value(solution: Turn, action: Action) -> float:
    return solution.worth(action.move, action.rerolls)
