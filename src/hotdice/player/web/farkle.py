"""Export Farkle for the page: the legal keeps, the transitions, and each goal's state values.

`FarkleData` in `static/types.d.ts` documents the keys.
"""

import numpy as np

from hotdice._common.errors import InputError
from hotdice.dice import spell, throws
from hotdice.farkle import _export, moves
from hotdice.farkle.goals import GOALS
from hotdice.farkle.moves import Position, has_last_turn
from hotdice.farkle.rules import Rules
from hotdice.farkle.turn import NEGLIGIBLE, cut_off
from hotdice.player.web.packing import PackedTable, pack_table

# Win probabilities are quantized as log-odds, which bounds the relative error even for a player who
# is far behind. The absolute error of a probability is at most an eighth of this resolution.
_LOG_ODDS_RESOLUTION = 2**-18
_LOG_PROBABILITY_RESOLUTION = 2**-20
# By the goal's unit. Probabilities can be tiny, so they get only the script's relative tolerance.
_TIE_TOLERANCES = {"chance": 0, "points": 1e-9, "turns": 1e-9}


def export_data(rules: Rules) -> dict[str, object]:
    """Return the game's part of the page data. A goal that cannot be solved is marked as such."""
    win_tables: dict[str, PackedTable] = {}
    expected_turns: list[float] = []
    unavailable_reasons: dict[str, str] = {}  # by goal
    try:
        win_tables = _export_win_tables(rules)
    except InputError as error:
        unavailable_reasons["win"] = str(error)
    try:
        expected_turns = _export.export_expected_turns(rules).tolist()
    except InputError as error:
        unavailable_reasons["race"] = str(error)
    if rules.exact_finish:
        unavailable_reasons["turn"] = (
            "points alone ignore the rule exact_finish, which a fast finish counts"
        )
    return {
        "goals": _export_goals(rules, unavailable_reasons),
        "diceCount": rules.dice,
        "scoreUnit": rules.step,
        "target": rules.target,
        "minimumScore": _export.get_min_score(rules),
        "hasExactFinish": rules.exact_finish,
        "hasLastTurn": has_last_turn(rules),
        "canBank": [
            moves.can_bank(rules, True, None, dice_left, rules.minimum())
            for dice_left in range(1, rules.dice + 1)
        ],
        "modes": _export_modes(rules),
        "keepsByRoll": _export_keeps(rules),
        "truncationDepth": cut_off(rules) // rules.step,
        "keepTree": _export_keep_tree(rules),
        "expectedTurns": expected_turns,
        "tables": win_tables,
    }


def _export_goals(rules: Rules, unavailable_reasons: dict[str, str]) -> list[dict[str, object]]:
    ignored_rules = "the penalty and the finish" if rules.penalty else "the finish"
    labels = {
        "win": ("To win", "The best chance of beating the others, given everybody's score."),
        "turn": (
            "For points",
            f"The most points in each turn, on average. It ignores {ignored_rules}.",
        ),
        "race": (
            "For a fast finish",
            f"The fewest turns to {rules.target:,}, on average, whatever the others have.",
        ),
    }
    goals = []
    for goal_id, (name, description) in labels.items():
        unit = GOALS[goal_id].unit
        goal: dict[str, object] = {
            "id": goal_id,
            "unit": unit,
            "tieTolerance": _TIE_TOLERANCES[unit],
            "name": name,
            "description": description,
        }
        if goal_id in unavailable_reasons:
            goal["unavailableReason"] = unavailable_reasons[goal_id]
        goals.append(goal)
    return goals


def _export_modes(rules: Rules) -> list[dict[str, int]]:
    return [
        {
            "farkleCount": mode.farkles,
            "isOnBoard": mode.on_board,
            "minimumBank": mode.minimum,
            "farklePenalty": mode.penalty,
            "modeAfterFarkle": mode.after_farkle,
            "firstStateIndex": mode.first_player,
        }
        for mode in _export.describe_modes(rules)
    ]


def _export_keeps(rules: Rules) -> dict[str, list[tuple[str, int, int]]]:
    """Return each roll's legal keeps as (keep, points, dice left), by descending points."""
    return {
        spell(roll): [
            (move.keep, move.points, move.left)
            for move in moves.legal_moves(rules, Position(), roll)
            if move.then == "roll"
        ]
        for dice_count in range(1, rules.dice + 1)
        for roll in throws(dice_count)
    }


def _export_keep_tree(rules: Rules) -> dict[str, list[float]]:
    tree = _export.build_action_tree(rules)
    return {
        "farkleProbabilities": tree["farkle"],
        "nodeEnds": tree["stop"],
        "parents": tree["parent"],
        "probabilities": tree["chance"],
        "nextStateOffsets": tree["offset"],
    }


def _export_win_tables(rules: Rules) -> dict[str, PackedTable]:
    """Return the tables of the goal "win". Probabilities are clipped to keep logarithms finite."""
    win_probabilities = _export.export_win_probabilities(rules).clip(NEGLIGIBLE, 1 - NEGLIGIBLE)
    log_odds = np.log(win_probabilities / (1 - win_probabilities))
    tables = {"winLogOdds": pack_table(log_odds, _LOG_ODDS_RESOLUTION, lags=[1, len(log_odds)])}
    if has_last_turn(rules):
        reach_probabilities = _export.export_last_turn_probabilities(rules).clip(NEGLIGIBLE)
        tables["reachLogProbabilities"] = pack_table(
            np.log(reach_probabilities), _LOG_PROBABILITY_RESOLUTION, lags=[1]
        )
    return tables
