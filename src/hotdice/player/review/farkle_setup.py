"""The goal and the initial positions of a Farkle review, from its options and the log's header."""

from dataclasses import replace
from typing import Any, NamedTuple

from hotdice._common import parsing
from hotdice._common.errors import InputError
from hotdice.farkle import goals
from hotdice.farkle.goals import Goal
from hotdice.farkle.moves import Position
from hotdice.farkle.rules import Rules, legal_keeps
from hotdice.player.advice.farkle import PositionKeywords, select_goal
from hotdice.player.logs.records import Log, PlayerName
from hotdice.player.results.result import PositionFields
from hotdice.player.review.farkle_validator import Positions

type Keywords = dict[str, Any]  # fields of a `Position`; `goals.setting` validates their values

_PLAYER_DIRECTIVE_KEYS = ("score", "farkles", "on_board")
_OPPONENT_KEYWORDS = ("opponent", "opponent_farkles", "opponent_on_board")  # in the same order
_GOAL_DIRECTIVE_KEYS = ("turns", "target", "last_turn")


class Setup(NamedTuple):
    """The parameters of a Farkle review."""

    rules: Rules  # for a race, with the target of the position
    goal: Goal
    initial_positions: Positions
    position_fields: PositionFields  # the value of `Review.position`


def merge_keywords(log: Log, goal_name: str | None, caller_keywords: Keywords) -> Keywords:
    """Return the keywords of the log's @goal directive, overridden by `caller_keywords`.

    If `goal_name` overrides the log's goal, the keywords that it does not read are dropped.
    """
    if "opponents" in caller_keywords:
        raise InputError("a review takes one --opponent, or else the other players' lines")
    keywords = parsing.validate_keywords(caller_keywords, PositionKeywords.__annotations__)
    directive = log.header.goal
    if directive is None:
        return keywords
    with parsing.locate_errors(log.name, directive.line_number):
        log_goal = goals.find(directive.name)
        log_keywords = parsing.validate_keywords(directive.keywords, _GOAL_DIRECTIVE_KEYS)
    goal = log_goal if goal_name is None else goals.find(goal_name)
    if goal is not log_goal:
        log_keywords = {key: value for key, value in log_keywords.items() if key in goal.reads}
    return log_keywords | keywords


def infer_goal_from_keywords(rules: Rules, log: Log, keywords: Keywords) -> Goal:
    """Return the goal that `keywords` and the @player directives imply."""
    all_keywords = dict(keywords)
    for directive in log.header.players.values():
        all_keywords |= {
            key: value for key, value in directive.keywords.items() if key in _PLAYER_DIRECTIVE_KEYS
        }
    goal = select_goal(None, all_keywords)
    return goals.GOALS["race"] if rules.exact_finish and not goal.has_target else goal


def build_setup(rules: Rules, log: Log, goal: Goal, keywords: Keywords) -> Setup:
    """Validate `keywords` for `goal`, and build each player's initial position."""
    _reject_unused_keywords(goal, keywords)
    if goal.has_turn_limit and "turns" not in keywords:
        keywords = keywords | {"turns": _infer_turn_limit(rules, log)}
    rules, position = goals.setting(rules, goal, Position(**keywords))
    _require_on_board_status(rules, keywords)
    player_count = len(log.players)
    player_keywords = _split_keywords_by_player(goal, player_count, keywords)
    default_positions = _build_default_positions(goal, player_count, position)
    initial_positions = {
        player: _apply_player_directive(rules, goal, log, player, default_position, overrides)
        for player, default_position, overrides in zip(
            log.players, default_positions, player_keywords
        )
    }

    position_fields: PositionFields = {
        key: getattr(position, key) for key in keywords if key in goal.reads
    }
    if goal.is_race:
        position_fields["target"] = rules.target
    if _has_opening_minimum(rules) and not log.header.players:
        position_fields["on_board"] = bool(position.on_board)
    return Setup(rules, goal, initial_positions, position_fields)


def _reject_unused_keywords(goal: Goal, keywords: Keywords) -> None:
    for key in keywords:
        if key not in (*_PLAYER_DIRECTIVE_KEYS, *goal.reads):
            goal_names = [other.name for other in goals.GOALS.values() if key in other.reads]
            option = key.replace("_", "-")
            raise InputError(
                f"{option} belongs to the goal {' or '.join(goal_names)}, not {goal.name}"
            )


def _has_opening_minimum(rules: Rules) -> bool:
    return rules.minimum(on_board=False) > rules.minimum(on_board=True)


def _require_on_board_status(rules: Rules, keywords: Keywords) -> None:
    """Raise if `on_board` matters and cannot be inferred from the score.

    A penalty can cancel a bank, so a player with a score of 0 or less may be on the board.
    """
    if not rules.penalty or not _has_opening_minimum(rules):
        return
    if keywords.get("score", 1) <= 0 and "on_board" not in keywords:
        raise InputError("say whether the player has banked yet: give --on-board or --off-board")
    if keywords.get("opponent", 1) <= 0 and "opponent_on_board" not in keywords:
        raise InputError(
            "say whether the opponent has banked yet: give --opponent-on-board, or start both "
            "players in @player lines"
        )


def _split_keywords_by_player(goal: Goal, player_count: int, keywords: Keywords) -> list[Keywords]:
    """Return the `keywords` that describe each player, under their keys in a @player directive."""
    own = {key: keywords[key] for key in _PLAYER_DIRECTIVE_KEYS if key in keywords}
    if not goal.has_opponent:
        return [own] * player_count
    opponent = {
        key: keywords[keyword]
        for key, keyword in zip(_PLAYER_DIRECTIVE_KEYS, _OPPONENT_KEYWORDS)
        if keyword in keywords
    }
    if player_count > 2 and (opponent or keywords.get("last_turn")):
        raise InputError("with three or more players, each one's start goes in a @player line")
    return [own] + [opponent] * (player_count - 1)


def _build_default_positions(goal: Goal, player_count: int, position: Position) -> list[Position]:
    """Return the positions that apply where a @player directive has no keywords.

    `position` applies to every player, or only to the first if the goal has opponents.
    """
    if not goal.has_opponent:
        return [position] * player_count
    if player_count <= 2:
        return [position, replace(position.swapped(), last_turn=False)]
    return [position] + [Position(target=position.target, on_board=False)] * (player_count - 1)


def _apply_player_directive(
    rules: Rules,
    goal: Goal,
    log: Log,
    player: PlayerName,
    default_position: Position,
    caller_keywords: Keywords,
) -> Position:
    """Return `default_position`, overridden by the @player directive of `player`, and then by
    `caller_keywords`."""
    directive = log.header.players.get(player or "")
    if directive is None or not directive.keywords:
        return default_position
    with parsing.locate_errors(log.name, directive.line_number):
        overrides: Keywords = {"score": 0, "farkles": 0, "on_board": None}
        overrides |= parsing.validate_keywords(directive.keywords, _PLAYER_DIRECTIVE_KEYS)
        overrides |= caller_keywords
        _, position = goals.setting(rules, goal, replace(default_position, **overrides))
    return position


def _infer_turn_limit(rules: Rules, log: Log) -> int:
    """Return the maximum number of turns of any player in `log`, and at least 1."""
    turn_counts = dict.fromkeys(log.players, 0)
    players_in_turn: set[PlayerName] = set()
    for throw in log.throws:
        if throw.player not in players_in_turn:
            turn_counts[throw.player] += 1
            players_in_turn.add(throw.player)
        if throw.terminator or not legal_keeps(rules, throw.dice):
            players_in_turn.remove(throw.player)
    return max(1, *turn_counts.values())
