# %% [markdown]
# # Farkle for three: a position with no pure equilibrium
#
# **Question.** Farkle has no hidden cards, and the players move one at a time. With two players,
# perfect play never needs to leave a move to chance. Is that so with three? And is there just one
# way to play them well?
#
# **Answer.** No to the first question. Suppose that the three players need {{mixed.needs}} more
# points, in their order of play. Then there is no equilibrium in which each makes the same move
# whenever the same decision comes back. If they ignore the past, the first player, holding
# {{mixed.first.held}} with one die left, must bank with chance {{mixed.first.banks}}. The third,
# holding {{mixed.third.held}} with one die, must bank with chance {{mixed.third.banks}}. An
# equilibrium always exists. While nobody needs more than {{mixed.unique.target}}, all equilibria
# give the same chances, to within {{mixed.unique.width}}. For longer games we do not know whether
# they do.
#
# [Notebook 22](22-farkle-three-players.ipynb) solves the game in floating point, and finds this
# position. Here we prove what happens at it, with whole numbers only. The rules are again the
# *minimal* ones: only ones, fives and triples score, any points may be banked, there is no penalty,
# and the first to bank the target wins. We found no earlier example for Farkle, though our search
# was not systematic, and we have read the nearest works only in part.
#
# ## Words
#
# - A **position** is the points that each player still needs, starting with the player to move.
# - A **decision** is a choice within a turn. That between banking and throwing is a position, the
#   points held and the dice left, however they were reached. That of a keep also has the throw.
# - In an **equilibrium**, every move is a best one for the player who makes it, at every decision,
#   given how all three go on to play.
# - Play is **pure** if each decision always gets the same move, and **mixed** if some decision is
#   left to chance, each time anew.

# %% tags=["hide-input"]
from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
from numba import njit

from compendium import long
from compendium.figures import BLUE, GREY, RED, axes
from compendium.notebook import Notebook, show
from hotdice.dice import throws
from hotdice.farkle import opponents
from hotdice.farkle.opponents import Outlook
from hotdice.farkle.rules import PRESETS, dice_left, legal_keeps

nb = Notebook("25-no-pure-equilibrium")
RULES = PRESETS["minimal"]
STEP = RULES.step  # the code counts points in steps of 50

# %% [markdown]
# ## An equilibrium exists
#
# A bank lowers the sum of the needs. A farkle only passes the turn, so $(a, b, c)$, $(b, c, a)$ and
# $(c, a, b)$ form a *circle* of positions. Suppose that we have an equilibrium for all lower sums.
# In the circle, each player has finitely many ways to play a turn, and may mix them. Whatever they
# do, a turn ends in a bank with some chance, since lucky dice reach the target. So the worth of a
# farkle to each player is a continuous function of the three mixtures, and a player's best mixtures
# are those of the turns that are best for that worth. By Kakutani's fixed-point theorem, some three
# mixtures are each best against what they cause. Induction on the sum gives an equilibrium for the
# whole game. Nothing in this argument makes it pure.
#
# ## Bounds on every equilibrium
#
# For each position we keep a lower and an upper bound on each seat's chance, at first 0 and 1. Play
# one turn backwards with the bounds in the place of the chances. At a decision, a move is *ruled
# out* if its upper bound for the mover is below another move's lower bound. No equilibrium makes
# it. The other players' bounds must allow for every move that is left. This gives new bounds that
# still hold for every equilibrium, pure or not, and we repeat until they stop moving.
#
# Chances are whole numbers of units of $2^{-47}$. Lower bounds are rounded down and upper bounds
# up, so rounding can widen a bound, but never makes it false.

# %%
PROBABILITY_SCALE = 1 << 47  # the fixed-point representation of a win probability of 1
MIXING_SCALE = 1 << 14  # likewise, for the probability of banking in a mixed action
LOWER, UPPER = 0, 1

# A throw class is the number of dice, followed by its legal keeps as (reward in steps, dice left).
class_weights = Counter()
for dice_count in range(1, 7):
    for throw, weight in throws(dice_count).items():
        keeps = {
            (points // STEP, dice_left(dice_count, len(kept_dice)))
            for kept_dice, points in legal_keeps(RULES, throw).items()
        }
        class_weights[dice_count, *sorted(keeps)] += weight

# The same data as arrays, for numba. Class i has the keeps KEEPS[OFFSETS[i] : OFFSETS[i + 1]].
CLASS_DICE_COUNTS = np.array([dice_count for dice_count, *_ in class_weights])
CLASS_WEIGHTS = np.array(list(class_weights.values()))
KEEPS = np.array([keep for _, *keeps in class_weights for keep in keeps])
OFFSETS = np.cumsum([0, *(len(keeps) for _, *keeps in class_weights)])


@njit
def divide_outwards(numerator, denominator, side):
    """Return the integer quotient, rounded down if `side` is LOWER and up if it is UPPER."""
    return (numerator + side * (denominator - 1)) // denominator


@njit
def eliminate_actions(q_bounds, action_count, bounds):
    """Write a decision's bounds to bounds[side, seat], over the actions that are not dominated.

    `q_bounds` is at [action, side, seat], and its first `action_count` rows are used. Seat 0 moves.
    Return whether the decision is unresolved: several actions remain, and none is a certain win.
    """
    guaranteed_value = 0
    for action in range(action_count):
        guaranteed_value = max(guaranteed_value, q_bounds[action, LOWER, 0])
    for seat in range(3):
        lower, upper = PROBABILITY_SCALE, 0
        for action in range(action_count):
            if q_bounds[action, UPPER, 0] >= guaranteed_value:
                lower = min(lower, q_bounds[action, LOWER, seat])
                upper = max(upper, q_bounds[action, UPPER, seat])
        bounds[LOWER, seat], bounds[UPPER, seat] = lower, upper
    bounds[LOWER, 0] = guaranteed_value

    remaining_count = 0
    for action in range(action_count):
        remaining_count += q_bounds[action, UPPER, 0] >= guaranteed_value
    return remaining_count > 1 and guaranteed_value < PROBABILITY_SCALE


@njit
def tighten_bounds(bounds, new_bounds):
    """Intersect bounds[side, seat] with `new_bounds`, and with the seats' total of 1, in place."""
    for seat in range(3):
        implied_lower = (
            PROBABILITY_SCALE - new_bounds[UPPER, seat - 1] - new_bounds[UPPER, seat - 2]
        )
        implied_upper = (
            PROBABILITY_SCALE - new_bounds[LOWER, seat - 1] - new_bounds[LOWER, seat - 2]
        )
        bounds[LOWER, seat] = max(bounds[LOWER, seat], new_bounds[LOWER, seat], implied_lower)
        bounds[UPPER, seat] = min(bounds[UPPER, seat], new_bounds[UPPER, seat], implied_upper)


@njit
def update_turn_bounds(table, a, b, c, forced_held, bank_weight):
    """Tighten table[a, b, c] by backward induction over one turn, in interval arithmetic.

    With `forced_held` steps held and one die left, the mover banks with probability
    bank_weight / MIXING_SCALE. A `forced_held` of 0 forces nothing. Return the bounds on the
    advantage of banking there, and the unresolved decisions as (kind, steps held, dice).
    """
    ROLL, BANK = 0, 1
    unresolved_decisions = []
    advantage_bounds = (0, 0)
    state_bounds = np.zeros((a + 1, 7, 2, 3), np.int64)  # [steps held, dice left, side, seat]
    state_bounds[a, :, :, 0] = PROBABILITY_SCALE  # holding `a` steps wins
    q_bounds = np.zeros((32, 2, 3), np.int64)  # [action, side, seat]
    throw_bounds = np.zeros((2, 3), np.int64)
    for held in range(a - 1, -1, -1):
        # Choose a keep for each throw class, and sum over the classes. When the turn passes, the
        # seats rotate, so `seat` becomes `seat - 1`.
        weighted_sums = np.zeros((7, 2, 3), np.int64)  # [dice, side, seat]
        for class_index in range(len(CLASS_DICE_COUNTS)):
            dice_count, weight = CLASS_DICE_COUNTS[class_index], CLASS_WEIGHTS[class_index]
            offset = OFFSETS[class_index]
            keep_count = OFFSETS[class_index + 1] - offset
            for side in range(2):
                for seat in range(3):
                    # A farkle is the only action, unless a keep overwrites it.
                    q_bounds[0, side, seat] = table[b, c, a, side, seat - 1]
                    for action in range(keep_count):
                        next_held = min(held + KEEPS[offset + action, 0], a)
                        next_dice = KEEPS[offset + action, 1]
                        q_bounds[action, side, seat] = state_bounds[
                            next_held, next_dice, side, seat
                        ]
            if eliminate_actions(q_bounds, max(keep_count, 1), throw_bounds):
                unresolved_decisions.append(("keep", held, dice_count))
            for side in range(2):
                for seat in range(3):
                    weighted_sums[dice_count, side, seat] += weight * throw_bounds[side, seat]

        # Choose between rolling and banking.
        for dice_count in range(1, 7):
            for side in range(2):
                for seat in range(3):
                    total = weighted_sums[dice_count, side, seat]
                    q_bounds[ROLL, side, seat] = divide_outwards(total, 6**dice_count, side)
                    q_bounds[BANK, side, seat] = table[b, c, a - held, side, seat - 1]
            action_count = 2 if held else 1  # the first throw is compulsory
            if eliminate_actions(q_bounds, action_count, state_bounds[held, dice_count]):
                unresolved_decisions.append(("bank", held, dice_count))

            if held == forced_held and dice_count == 1:
                advantage_bounds = (
                    q_bounds[BANK, LOWER, 0] - q_bounds[ROLL, UPPER, 0],
                    q_bounds[BANK, UPPER, 0] - q_bounds[ROLL, LOWER, 0],
                )
                for side in range(2):
                    for seat in range(3):
                        total = (MIXING_SCALE - bank_weight) * q_bounds[ROLL, side, seat]
                        total += bank_weight * q_bounds[BANK, side, seat]
                        mixed_bound = divide_outwards(total, MIXING_SCALE, side)
                        state_bounds[held, dice_count, side, seat] = mixed_bound
    tighten_bounds(table[a, b, c], state_bounds[0, 6])
    return advantage_bounds, unresolved_decisions


def list_cycle_states(a, b, c):
    """Return the three states that consecutive farkles visit, from the needs (a, b, c)."""
    return [(a, b, c), (b, c, a), (c, a, b)]


def solve_cycle_bounds(table, needs, forced_actions=((0, 0),) * 3):
    """Reset the bounds of one cycle in `table`, and tighten them to a fixed point.

    `forced_actions` has each player's (forced_held, bank_weight). Return the bounds on the
    advantage of banking, at [player, side], and each player's unresolved decisions.
    """
    states = list_cycle_states(*needs)
    indices = tuple(np.transpose(states))
    table[indices] = [[0], [PROBABILITY_SCALE]]
    previous_bounds, results = None, [None] * 3
    while not np.array_equal(table[indices], previous_bounds):
        previous_bounds = table[indices]
        for player in reversed(range(3)):  # a farkle leads to the next player's state
            results[player] = update_turn_bounds(table, *states[player], *forced_actions[player])
    advantage_bounds, unresolved_decisions = zip(*results)
    return np.array(advantage_bounds) / PROBABILITY_SCALE, unresolved_decisions


def solve_all_bounds(max_need):
    """Return the bounds at [a, b, c, side, seat], for all needs up to `max_need` steps."""
    table = np.zeros((max_need + 1, max_need + 1, max_need + 1, 2, 3), np.int64)
    for a in long.steps(range(1, max_need + 1)):
        for b, c in product(range(1, a + 1), repeat=2):
            if c < a or b == a:  # the canonical state of each cycle, in topological order
                solve_cycle_bounds(table, (a, b, c))
    return table


lower, upper = solve_all_bounds(6)[6, 6, 6] / PROBABILITY_SCALE
library_values = Outlook(replace(RULES, target=6 * STEP), [0, 0, 0]).chances()
assert np.allclose(lower, library_values, rtol=0, atol=1e-10) and (upper - lower).max() < 1e-12
rows = zip("123", lower, upper, library_values)
show(["Seat", "Lower bound", "Upper bound", "Floating point"], rows, ".9f")

# %% [markdown]
# With 300 points needed each, the bounds all but meet, and the library's solution lies in them.
#
# ## The position
#
# Going up to the position in question is a *long computation*. `./run long no-pure-equilibrium`
# does it, and stores the bounds of each position that a bank can lead to from its circle. We check
# those against the library.

# %%
NEEDS = (1300 // STEP, 650 // STEP, 1150 // STEP)
# The states that a bank can lead to from the cycle.
SUCCESSOR_STATES = [
    (b, c, a - held) for a, b, c in list_cycle_states(*NEEDS) for held in range(1, a)
]


def summarize_bounds(needs, wanted):
    """Return the maximum interval width for each limit on the needs, up to max(needs) steps, and
    the flattened bounds of the states in `wanted`."""
    table = solve_all_bounds(max(needs))
    widths = table[..., UPPER, :] - table[..., LOWER, :]
    max_widths = [widths[:n, :n, :n].max() / PROBABILITY_SCALE for n in range(1, len(table) + 1)]
    return {"widest": max_widths, "bounds": table[*np.transpose(wanted)].ravel()}


summary = long.result("no-pure-equilibrium", summarize_bounds, needs=NEEDS, wanted=SUCCESSOR_STATES)
successor_bounds = np.reshape(summary["bounds"], (-1, 2, 3))
successor_needs = np.transpose(SUCCESSOR_STATES)
max_need = max(NEEDS)
table = np.zeros((max_need + 1, max_need + 1, max_need + 1, 2, 3), np.int64)
table[*successor_needs] = successor_bounds

# The library indexes a state by its scores, which are the target minus the needs.
library_table = opponents.table(replace(RULES, target=max_need * STEP))
values_by_score = np.stack([library_table[seat] for seat in ("first", "second", "third")], axis=1)
values_by_score = values_by_score.reshape(max_need, max_need, max_need, 3)
successor_values = values_by_score[*(max_need - successor_needs)]
assert abs(successor_bounds / PROBABILITY_SCALE - successor_values[:, None]).max() < 1e-9

# %% tags=["hide-input"]
GAME_DESCRIPTION = "Farkle for three, minimal rules"
max_unique_steps = max(n for n, width in enumerate(summary["widest"]) if width < 1e-9)
nb.value(
    "mixed.needs",
    "{:,}, {:,} and {:,}".format(*(STEP * need for need in NEEDS)),
    what=f"{GAME_DESCRIPTION}: the points needed in a position with no pure equilibrium",
)
nb.value(
    "mixed.unique.target",
    max_unique_steps * STEP,
    what=f"{GAME_DESCRIPTION}: the highest target for which all equilibria are proved to agree",
)
nb.bound(
    "mixed.unique.width",
    summary["widest"][max_unique_steps],
    what=f"""{GAME_DESCRIPTION}: the most by which two equilibria of a short game can differ in a
    chance""",
)

# %% [markdown]
# While nobody needs more than {{mixed.unique.target}}, every position's bounds are within
# {{mixed.unique.width}} of each other, so all equilibria agree that closely. The same holds after
# any bank from our circle. But in the circle itself the bounds stay apart. Two decisions are left
# open, both with one die left: that of the first player holding {{mixed.first.held}}, and that of
# the third holding {{mixed.third.held}}.
#
# In a pure equilibrium each of the two either banks there or throws. That makes four cases. We
# force each in turn, narrow the bounds again, and ask what banking gains over throwing.

# %%
_, unresolved_decisions = solve_cycle_bounds(table, NEEDS)
[(_, first_held, _)], [], [(_, third_held, _)] = unresolved_decisions
assert unresolved_decisions == ([("bank", first_held, 1)], [], [("bank", third_held, 1)])
HELD_STEPS = {"first": first_held, "third": third_held}


def compute_bank_advantages(first_weight, third_weight):
    """Return bounds on the advantage of banking, at [first or third player, side].

    Each of the two players banks with probability weight / MIXING_SCALE.
    """
    forced_actions = [(first_held, first_weight), (0, 0), (third_held, third_weight)]
    advantage_bounds, _ = solve_cycle_bounds(table, NEEDS, forced_actions)
    return advantage_bounds[[0, 2]]


rows = []
for pure_profile in product([0, MIXING_SCALE], repeat=2):
    advantages = compute_bank_advantages(*pure_profile)
    # A lower bound on each player's gain from a unilateral deviation. It is exact, as is its order.
    deviation_gains = np.where(pure_profile, -advantages[:, UPPER], advantages[:, LOWER])
    assert deviation_gains.max() > 0, f"no profitable deviation from pure_profile={pure_profile}"
    actions = ["banks" if bank_weight else "throws" for bank_weight in pure_profile]
    deviating_player = list(HELD_STEPS)[deviation_gains.argmax()]
    rows.append([*actions, deviating_player, np.floor(1e6 * deviation_gains.max())])

# %% tags=["hide-input"]
for player, held in HELD_STEPS.items():
    description = f"{GAME_DESCRIPTION}: the points held at the {player} player's mixed decision"
    nb.value(f"mixed.{player}.held", held * STEP, what=description)
nb.table(
    "farkle-four-cases",
    ["The first player", "The third player", "Who would change", "Gain, millionths"],
    rows,
    ".0f",
    title="Three-player Farkle: no pure play is an equilibrium",
    caption="""The players need {{mixed.needs}}. The gain is a proved lower bound on what the change
    adds to that player's chance at the decision. Minimal rules.""",
)

# %% [markdown]
# In every case somebody surely gains by changing, so **there is no pure equilibrium**. The changes
# go round in a circle, as in the game of matching pennies. A player's own move changes which of the
# other two profits, and that is enough to tip a close decision of theirs.
#
# ## The mixed equilibrium
#
# A player can leave a move to chance only if both moves are equally good. So each must bank just
# often enough to leave the *other* indifferent. We find where each gain changes its sign, by
# halving the range.


# %%
def bracket_root(compute_advantage):
    """Return adjacent bank weights between which an advantage provably changes sign, by bisection.

    `compute_advantage` maps a bank weight to a lower and an upper bound.
    """
    low_weight, high_weight = 0, MIXING_SCALE
    initial_signs = np.sign(compute_advantage(low_weight))
    while high_weight - low_weight > 1:
        middle_weight = (low_weight + high_weight) // 2
        if np.array_equal(np.sign(compute_advantage(middle_weight)), initial_signs):
            low_weight = middle_weight
        else:
            high_weight = middle_weight
    bound_products = compute_advantage(low_weight) * compute_advantage(high_weight)[::-1]
    assert all(bound_products < 0), f"no sign change in [{low_weight}, {high_weight}]"
    return low_weight, high_weight


# The indifference conditions: each player's weight makes the other's advantage zero.
weight_brackets = {
    "first": bracket_root(lambda weight: compute_bank_advantages(weight, 0)[1]),
    "third": bracket_root(lambda weight: compute_bank_advantages(0, weight)[0]),
}
equilibrium_weights = {player: bracket[0] for player, bracket in weight_brackets.items()}
equilibrium_advantages = compute_bank_advantages(*equilibrium_weights.values())
lower, upper = table[NEEDS] / PROBABILITY_SCALE  # as the last call left them
assert abs(equilibrium_advantages).max() < 1e-7 and (upper - lower).max() < 1e-11
show(["Seat", "Chance of winning"], zip(["first", "second", "third"], lower), ".4%")

# %% tags=["hide-input"]
for player, bracket in weight_brackets.items():
    (text,) = {f"{weight / MIXING_SCALE:.2f}" for weight in bracket}  # both ends round alike
    description = f"""{GAME_DESCRIPTION}: the chance that the {player} player banks, in the mixed
    equilibrium"""
    nb.value(f"mixed.{player}.banks", text, kind="bounded", what=description)

weights = np.arange(0, MIXING_SCALE + 1, MIXING_SCALE // 8)
curves = {"third": [], "first": []}  # each player's advantage in millionths, by the other's weight
for weight in weights:
    third_advantage = compute_bank_advantages(weight, equilibrium_weights["third"])[1, LOWER]
    first_advantage = compute_bank_advantages(equilibrium_weights["first"], weight)[0, LOWER]
    curves["third"].append(1e6 * third_advantage)
    curves["first"].append(1e6 * first_advantage)

figure, panels = axes(1, 2, height=2.6)
for ax, player, other_player, colour in zip(panels, curves, ["first", "third"], [RED, BLUE]):
    ax.axhline(0, color=GREY, linewidth=0.8, linestyle="-")
    ax.plot(weights / MIXING_SCALE, curves[player], "-", color=colour)
    ax.plot(equilibrium_weights[other_player] / MIXING_SCALE, 0, "o", color=colour)
    ax.set(title=f"The {player} player", xlabel=f"Chance that the {other_player} banks")
panels[0].set_ylabel("Gain (millionths)")
nb.figure(
    "farkle-mixed-equilibrium",
    figure,
    paper_height=1.9,
    rules="minimal Farkle",
    title="Three-player Farkle: what banking gains, by how often the other player banks",
    alt="Two plots. In each a straight line crosses zero, one rising and the other falling.",
    caption="""The players need {{mixed.needs}}. Each line is what banking adds to one player's
    chance at their open decision. The dots mark the mixed equilibrium.""",
    data={"other_banks": weights / MIXING_SCALE}
    | {f"{player}_gain_millionths": np.round(curve, 3) for player, curve in curves.items()},
)

# %% [markdown]
# Each gain crosses zero once: every other decision is settled, so it is a ratio of two linear
# functions of the other player's chance of banking. So the first player banks with chance
# {{mixed.first.banks}}, and the third with chance {{mixed.third.banks}}. Any other pair would leave
# one of them a strict preference, which leads back to the four cases.
#
# The stakes are far too small to matter at a table. What matters is that "perfect play" for three
# cannot always be written as a table of moves.
#
# ## Exercises
#
# **1.** Why can this not happen with two players?
#
# <details><summary>Solution</summary>
#
# What one gains the other loses, so every position has one value. Moves that are equally good for
# the mover are then equally good for the opponent, and any fixed choice among them will do.
#
# </details>
#
# **2.** The equilibrium above rules out pure play that makes the same move each time. Does the
# argument also rule out a player who banks at this decision on every second visit?
#
# <details><summary>Solution</summary>
#
# No. The four cases assume one move for all visits. The bounds of the earlier sections do hold for
# play that depends on the past.
#
# </details>
