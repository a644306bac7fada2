"""The arrays of the state space, against `moves.entries` and `moves.play`."""

import numpy as np
import pytest
from support.small_games import SHORT_RULES, parametrize_games, solve_game

from hotdice import InputError
from hotdice.yahtzee import moves
from hotdice.yahtzee.moves import Position
from hotdice.yahtzee.small.hands import NUMBER, ROLLS
from hotdice.yahtzee.small.positions import Game


@parametrize_games
def test_groups_match_rules_along_random_games(game_name):
    game, _ = solve_game(game_name)
    columns = {
        state_index: (group, column)
        for group in game.groups
        for column, state_index in enumerate(group.positions)
    }
    rng = np.random.default_rng(2)
    for _ in range(40):
        state = game.position
        while state.open:
            group, column = columns[game.number(state)]
            five_alike = (int(rng.integers(1, 7)),) * 5
            roll = five_alike if rng.random() < 0.4 else ROLLS[rng.integers(len(ROLLS))]
            actions = list(dict.fromkeys(group.menu[:, NUMBER[roll]]))  # without the padding
            legal_entries = moves.entries(game.rules, state, roll)
            assert [game.entries[group.entries[action]] for action in actions] == legal_entries
            slot = rng.integers(len(legal_entries))
            reward, state = moves.play(game.rules, state, legal_entries[slot])
            assert group.gain[actions[slot], column] == reward
            assert group.after[actions[slot], column] == game.number(state)


def test_game_rejects_impossible_initial_state():
    with pytest.raises(InputError, match="cannot make an upper total of 7"):
        Game(SHORT_RULES, Position(frozenset(["yahtzee"]), 7))


def test_number_rejects_unreachable_state():
    game, _ = solve_game("late")
    with pytest.raises(InputError, match="cannot follow"):
        game.number(moves.start(game.rules))
