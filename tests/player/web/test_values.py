"""The page's legal moves and action values, against the library's, in seeded random states.

The states are sampled several to a turn, because solving a turn costs far more than a look-up.
"""

from random import Random
from typing import NamedTuple

import pytest

from hotdice import Farkle, Yahtzee
from hotdice.dice import spell
from hotdice.farkle import goals, opponents
from hotdice.farkle import moves as farkle_moves
from hotdice.player.advice import farkle as farkle_advice
from hotdice.player.advice import yahtzee as yahtzee_advice
from hotdice.yahtzee import moves, solve

pytestmark = pytest.mark.slow

STATE_COUNT = 400
STATES_PER_TURN = 8
TOLERANCES = {"average": 0.01, "turn": 0.01, "race": 1e-6, "win": 1e-4}
COMPUTE_ACTION_VALUES = """({ goalId, starts, turnStates }) => {
    const { game, rankMoves } = hotdice;
    const goal = game.data.goals.find(({ id }) => id === goalId);
    const players = starts.map(game.parsePlayer);
    const state = { players, currentPlayer: 0, turn: game.initialTurn, isOver: false };
    const task = game.solveTurn(state, goal);
    let solution;
    while (!solution) solution = task.next().value;
    return turnStates.map((turn) => {
        const moves = rankMoves(game, goal, { ...state, turn }, solution);
        return Object.fromEntries(moves.map((move) => [move.description, move.actionValue]));
    });
}"""


class TurnCase(NamedTuple):
    query: dict  # the argument of COMPUTE_ACTION_VALUES
    expected_values: list[dict[str, float]]  # [turn state][move description], from the library


def assert_action_values_match(tab, cases):
    queries = [case.query for case in cases]
    results = tab.page.evaluate(f"queries => queries.map({COMPUTE_ACTION_VALUES})", queries)
    yahtzee_box_name = tab.get_text("h1")
    state_count = 0
    for (query, expected_values), actual_values in zip(cases, results, strict=True):
        states = zip(query["turnStates"], expected_values, actual_values, strict=True)
        for turn_state, library_values, actual in states:
            expected = {
                description.replace("Yahtzee", yahtzee_box_name): value
                for description, value in library_values.items()
            }
            tolerance = TOLERANCES[query["goalId"]]
            assert actual == pytest.approx(expected, abs=tolerance), (query["starts"], turn_state)
            state_count += 1
    assert state_count == STATE_COUNT


def sample_roll(random, dice_count, all_equal_probability):
    faces = [random.randint(1, 6) for _ in range(dice_count)]
    if random.random() < all_equal_probability:
        faces = faces[:1] * dice_count
    return tuple(sorted(faces))


def sample_yahtzee_case(random, rules):
    state, start = moves.start(rules), {}
    for _ in range(random.randrange(len(rules.boxes))):
        entries = moves.entries(rules, state, sample_roll(random, 5, all_equal_probability=0.3))
        entry = max(random.choices(entries, k=3), key=lambda entry: entry.points)
        _, state = moves.play(rules, state, entry)
        start[entry.box] = str(entry.points)
    solution = solve.turn(rules, state)

    turn_states, expected_values = [], []
    for _ in range(STATES_PER_TURN):
        dice = sample_roll(random, 5, all_equal_probability=0.2)
        rerolls = random.randrange(3)
        legal_moves = moves.legal_moves(rules, state, dice, rerolls)
        turn_states.append({"dice": spell(dice), "rollCount": 3 - rerolls})
        expected_values.append(
            {
                yahtzee_advice.format_move(move): solution.worth(move, rerolls)
                for move in legal_moves
            }
        )
    query = {"goalId": "average", "starts": [start], "turnStates": turn_states}
    return TurnCase(query, expected_values)


@pytest.mark.parametrize(
    "name", ["forced-joker", "free-joker", "kniffel", "yatzy", "yahtzee-house"]
)
def test_yahtzee_solver_matches_library(open_tab, page_factory, name):
    random = Random(name)
    rules = Yahtzee(page_factory.get_rules_argument(name)).rules
    cases = [sample_yahtzee_case(random, rules) for _ in range(STATE_COUNT // STATES_PER_TURN)]
    assert_action_values_match(open_tab(name), cases)


def sample_farkle_player(random, rules):
    """Return a player's state, with scores near the start and the target oversampled."""
    minimum_score = rules.floor if rules.penalty else 0
    score_ranges = [
        (minimum_score, 1),
        (rules.target - 1500, rules.target),
        (minimum_score, rules.target),
    ]
    [(low, high)] = random.choices(score_ranges, weights=[1, 3, 4])
    score = random.randrange(low, high, rules.step)
    is_on_board = score > 0 or bool(rules.penalty and random.random() < 0.5)
    farkle_count = random.randrange(3) * bool(rules.penalty)
    return {"score": score, "farkles": farkle_count, "on_board": is_on_board}


def sample_farkle_players(random, rules, player_count):
    """Return the players' states. If the rules have a last round, a quarter of games are in it."""
    players = [sample_farkle_player(random, rules) for _ in range(player_count)]
    has_last_round = player_count > 1 and rules.last_turn and not rules.exact_finish
    if has_last_round and random.random() < 0.25:
        for player_index in random.sample(range(1, player_count), min(player_count - 1, 2)):
            score = rules.target + random.randrange(40) * rules.step
            players[player_index] |= {"score": score, "on_board": True}
    return players


def solve_farkle_turn(rules, goal, players):
    player = players[0]
    if len(players) > 2:
        scores = [state["score"] for state in players]
        return opponents.Outlook(
            rules, scores, player["farkles"], player["on_board"], approximate=True
        ).turn
    opponent = players[-1]
    state = farkle_moves.Position(
        **player,
        opponent=opponent["score"],
        opponent_farkles=opponent["farkles"],
        opponent_on_board=opponent["on_board"],
    )
    return goals.solve(rules, goal, state)


def sample_farkle_case(random, rules, goal, player_count):
    players = sample_farkle_players(random, rules, player_count)
    state = farkle_moves.Position(**players[0], target=rules.target)
    solution = solve_farkle_turn(rules, goal, players)

    turn_states, expected_values = [], []
    for _ in range(STATES_PER_TURN):
        dice = sample_roll(random, random.randint(1, rules.dice), all_equal_probability=0.05)
        [unit_limit] = random.choices([1, 20, 80, 400], weights=[2, 8, 4, 1])
        turn_points = rules.step * random.randrange(unit_limit)
        if rules.exact_finish:
            turn_points %= rules.target - players[0]["score"]
        legal_moves = farkle_moves.legal_moves(solution.rules, state, dice, turn_points)
        action_values = {
            farkle_advice.format_move(move): solution.worth(move) for move in legal_moves
        }
        turn_states.append({"dice": spell(dice), "turnPoints": turn_points})
        expected_values.append(action_values or {"farkle": solution.farkle})
    starts = [player | {"onBoard": player["on_board"]} for player in players]
    return TurnCase({"goalId": goal, "starts": starts, "turnStates": turn_states}, expected_values)


@pytest.mark.parametrize("name", ["classic", "minimal", "farkle-house", "farkle-exact"])
def test_farkle_solver_matches_library(open_tab, page_factory, name):
    random = Random(name)
    rules = Farkle(page_factory.get_rules_argument(name)).rules
    goals_and_player_counts = [
        *[("race" if rules.exact_finish else "turn", 1)] * 10,
        *[("race", 1)] * 8,
        *[("win", 2)] * 20,
        *[("win", player_count) for player_count in range(3, 9)] * 2,
    ]
    cases = [
        sample_farkle_case(random, rules, goal, player_count)
        for goal, player_count in goals_and_player_counts
    ]
    assert_action_values_match(open_tab(name), cases)
