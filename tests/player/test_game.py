"""What `Farkle` and `Yahtzee` share: their rules, and signatures that can be inspected."""

import inspect
from dataclasses import FrozenInstanceError, replace

import pytest

import hotdice
from hotdice import Farkle, InputError, Yahtzee

PUBLIC_METHODS = {
    f"{class_name}.{name}": method
    for class_name in hotdice.__all__
    for name, method in inspect.getmembers(getattr(hotdice, class_name), inspect.isfunction)
    if name == "__init__" or not name.startswith("_")
}


@pytest.mark.parametrize("game_type", [Farkle, Yahtzee])
def test_game_rules_are_frozen_and_round_trip(game_type):
    rules = game_type(full_house=100).rules
    with pytest.raises(FrozenInstanceError):
        rules.full_house = 0
    assert game_type(rules).rules == rules
    assert game_type(rules).name.endswith(" with full_house = 100")
    assert game_type(game_type().rules).name == game_type().name
    assert game_type(rules, full_house=150).rules == replace(rules, full_house=150)
    with pytest.raises(InputError, match="these are rules of"):
        (Yahtzee if game_type is Farkle else Farkle)(rules)


def test_signature_of_public_methods_resolves_annotations():
    """`inspect.signature` evaluates annotations, so it raises `NameError` for an unbound name."""
    signatures = {name: inspect.signature(method) for name, method in PUBLIC_METHODS.items()}
    assert signatures["Farkle.review"].return_annotation is hotdice.Review
    assert signatures["Yahtzee.evaluate"].return_annotation is hotdice.Evaluation
