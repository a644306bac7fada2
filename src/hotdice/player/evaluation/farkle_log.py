"""A simulated Farkle game as a self-contained log, which `review` reads without options."""

from hotdice.farkle._evaluation.simulation import SimulatedGames, ThrowRecord
from hotdice.farkle.moves import Position
from hotdice.farkle.rules import Rules
from hotdice.player.logs.header import format_header

_STRATEGY_NAME, _OPPONENT_NAME = "Strategy", "Opponent"


def format_log(rules: Rules, games: SimulatedGames, game_index: int) -> str:
    """Return the log of one of `games`. `rules` are the user's, whose target may differ from that
    of the race."""
    has_opponent = games.goal.has_opponent
    turns = games.replay(game_index)
    start = turns[0].position
    players = {_STRATEGY_NAME: _build_player_fields(rules, start)}
    if has_opponent:
        players[_OPPONENT_NAME] = _build_player_fields(rules, start.swapped())
    elif not players[_STRATEGY_NAME]:
        players = {}  # a new solo game needs no @player line
    limits = {"turns": start.turns, "target": start.target, "last_turn": start.last_turn or None}
    text = format_header(rules, games.goal.name, players, **limits)
    for turn in turns:
        if has_opponent:
            text += f"{_STRATEGY_NAME if turn.is_own else _OPPONENT_NAME}: "
        text += ", ".join(map(_format_throw, turn.throws)) + "\n"
    return text


def _build_player_fields(rules: Rules, position: Position) -> dict[str, object]:
    """Return the fields of the mover's @player line: none for a new game."""
    fields: dict[str, object] = {}
    if position.score:
        fields["score"] = position.score
    if position.farkles:
        fields["farkles"] = position.farkles
    has_opening_minimum = rules.minimum(on_board=False) > rules.minimum(on_board=True)
    if has_opening_minimum and (position.on_board or fields):
        fields["on_board"] = bool(position.on_board)
    return fields


def _format_throw(throw: ThrowRecord) -> str:
    move = throw.move
    if not move.keep:
        return f"{throw.dice} farkle"
    suffix = {"roll": "", "bank": f" bank {move.points}", "bust": " bust"}[move.then]
    return f"{throw.dice} keep {move.keep}{suffix}"
