"""The value of the optimal policy under the constraints of a card's rules.

The policy must follow a rule wherever one applies, and is unconstrained elsewhere. The difference
from the unconstrained optimum is the cost of those rules as advice.
"""

import numpy as np

from hotdice._cache.memoization import cache_on_disk
from hotdice.yahtzee._cards.card import CardRule, CardStrategy
from hotdice.yahtzee._cards.compiler import compile_card
from hotdice.yahtzee._kernels.card_constraints import back_up_constrained_values
from hotdice.yahtzee._solvers.backward_induction import run_backward_induction
from hotdice.yahtzee._solvers.states import Aggregation, Array, build_state_space
from hotdice.yahtzee.rules import Rules


@cache_on_disk
def _solve_constrained_game(
    keep_rules: tuple[CardRule, ...], box_rules: tuple[CardRule, ...], rules: Rules
) -> Array:
    """Return the value of the initial state, as a 0-dimensional array."""
    card = compile_card(CardStrategy(keep_rules=keep_rules, box_rules=box_rules), rules)
    space = build_state_space(rules, aggregation=Aggregation.NONE)
    state_values = np.zeros(len(space.upper_totals))

    def back_up_masks(masks: Array) -> None:
        back_up_constrained_values(card, space, masks, state_values)

    run_backward_induction(space, "Solving Yahtzee", back_up_masks)
    return np.array(state_values[-1])


def compute_constrained_value(card: CardStrategy, rules: Rules) -> float:
    """Return the maximum expected score under the rules of `card`. Its tables are ignored."""
    return float(_solve_constrained_game(card.keep_rules, card.box_rules, rules))
