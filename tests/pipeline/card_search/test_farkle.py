"""The search for Farkle's two-player rules, on a short game."""

import pytest

from hotdice import Farkle
from hotdice.farkle._cards.card import evaluate_against_optimal
from hotdice.farkle._cards.fitting import fit_card
from pipeline.card_search.farkle import add_endgame_rules


@pytest.mark.slow
def test_add_endgame_rules_improves_card_deterministically():
    game = Farkle("minimal", target=1500)
    base_card = fit_card(game.rules)
    card, repeated_card = (add_endgame_rules(game.rules, base_card, 2, 300) for _ in range(2))
    assert card == repeated_card and len(card.rules) == 2
    base_probability, win_probability = (
        evaluate_against_optimal(game.rules, strategy)[0, 0, 0, 0, 0]
        for strategy in (base_card, card)
    )
    assert base_probability < win_probability < game.solve("win").value
