# %% [markdown]
# # Farkle with piggybacking: when to take over the dice
#
# **Question.** In many houses, a player who follows a bank may *piggyback*: instead of starting
# afresh, they throw the dice that the banker left, and already hold that turn's points. Who does
# this rule favour? And when should you take over the dice?
#
# **Answer.** The first player is still the favourite, but by a little less: with perfect play they
# win {{piggyback.first}} of games, against {{piggyback.without}} without the rule. With 5,000 each,
# take over three dice for {{piggyback.take-3}} points or more, two dice for {{piggyback.take-2}},
# and one die only for {{piggyback.take-1}} ([the table](#table-farkle-piggyback)). In the first
# turn, never bank with four or more dice left: that is a gift to your opponent. This advice is for
# turns of up to 3,000 points.
#
# We found no published solution of Farkle with this rule. The nearest work that we know is the
# program [YahtzeePro](../paper/references.bib#yahtzeepro), which computes a strategy for a game of
# five dice with the same rule, in which only ones and fives score. We have read only its readme.
#
# ## The rule
#
# Ann banks 600 with two dice left. She keeps her 600, whatever follows. Ben may now start an
# ordinary turn with six dice, or throw those two while holding 600. If they score, he goes on as in
# any turn, and may bank 650 or more. If they do not, he has farkled, and Ann starts afresh. A
# player who banks after using all the dice leaves six. We call the points and dice that are left an
# *offer*.
#
# The other [rules](../docs/rules.md) are those that we call *minimal*: only ones, fives and triples
# score, any points may be banked, and there is no penalty. The first of two players to bank 10,000
# wins. All numbers are floating-point, and none is simulated.

# %% tags=["hide-input"]
from collections import Counter
from dataclasses import replace

import numpy as np
from numba import njit

from compendium import long
from compendium.figures import GREY, axes
from compendium.notebook import Notebook, show
from hotdice.dice import throws
from hotdice.farkle import goals
from hotdice.farkle.moves import Position
from hotdice.farkle.rules import PRESETS, dice_left, legal_keeps

nb = Notebook("24-piggybacking")
RULES = PRESETS["minimal"]
STEP = RULES.step  # the code counts points in steps of 50
TIE_TOLERANCE = 2e-8  # the long computation stores eight decimals

# %% [markdown]
# ## The equation
#
# Let $R(a, b, t, n)$ be the chance of winning for a player with a score of $a$ against $b$, who is
# about to throw $n$ dice and holds $t$ points. A fresh turn is $R(a, b, 0, 6)$. As in [notebook
# 07](07-best-turn.ipynb), $R$ is the mean over all throws of the best move. Only the worth of
# banking is new, because the opponent then takes the better of a fresh turn and the offer:
#
# $$\text{bank}(t, n) = 1 - \max\bigl(R(b,\, a + t,\, 0,\, 6),\ R(b,\, a + t,\, t,\, n)\bigr).$$
#
# A bank that reaches the target is worth 1, and a farkle $1 - R(b, a, 0, 6)$.
#
# A bank's worth now depends on the dice that it leaves, so we must try every legal keep, and not
# only those with most points. Throws that allow the same keeps are handled together.

# %%
# A throw class is the number of dice, followed by its legal keeps as (reward in steps, dice left).
class_probabilities = Counter()
for dice_count in range(1, 7):
    for throw, weight in throws(dice_count).items():
        keeps = {
            (points // STEP, dice_left(dice_count, len(kept_dice)))
            for kept_dice, points in legal_keeps(RULES, throw).items()
        }
        class_probabilities[dice_count, *sorted(keeps)] += weight / 6**dice_count

# The same data as arrays, for numba. Class i has the keeps KEEPS[OFFSETS[i] : OFFSETS[i + 1]].
CLASS_DICE_COUNTS = np.array([dice_count for dice_count, *_ in class_probabilities])
CLASS_PROBABILITIES = np.array(list(class_probabilities.values()))
KEEPS = np.array([keep for _, *keeps in class_probabilities for keep in keeps])
OFFSETS = np.cumsum([0, *(len(keeps) for _, *keeps in class_probabilities)])


@njit
def update_turn_values(R, a, b, piggyback):
    """Update R[a, b] in place, by backward induction over the points held t."""
    target_steps = len(R)
    steps_needed = target_steps - a
    farkle_value = 1 - R[b, a, 0, 6]
    # The maximum of banking and throwing, at [t, dice left]. Holding `steps_needed` wins.
    state_values = np.ones((steps_needed + 1, 7))
    for t in range(steps_needed, -1, -1):
        # Chance node: the expectation, over throws, of the best keep.
        roll_values = np.zeros(7)
        for class_index in range(len(CLASS_DICE_COUNTS)):
            start, stop = OFFSETS[class_index], OFFSETS[class_index + 1]
            best_value = farkle_value if start == stop else 0.0
            for keep_index in range(start, stop):
                next_held = min(t + KEEPS[keep_index, 0], steps_needed)
                best_value = max(best_value, state_values[next_held, KEEPS[keep_index, 1]])
            probability = CLASS_PROBABILITIES[class_index]
            roll_values[CLASS_DICE_COUNTS[class_index]] += probability * best_value

        # Decision node: bank or throw.
        for n in range(1, 7):
            R[a, b, t, n] = roll_values[n]
            if 0 < t < steps_needed:
                opponent_value = R[b, a + t, 0, 6]
                if piggyback:
                    offer_value = R[b, a + t, min(t, target_steps - b), n]
                    opponent_value = max(opponent_value, offer_value)
                state_values[t, n] = max(1 - opponent_value, roll_values[n])


# %% [markdown]
# A bank raises the sum of the scores, so we work from the highest sum down. A farkle only swaps the
# players, so $(a, b)$ and $(b, a)$ are solved in turn until they settle. Each round multiplies
# their error by the chance that both players farkle.


# %%
def solve_game(target, piggyback=True):
    """Return R at [a, b, t, n], with the scores and the points held in steps."""
    target_steps = target // STEP
    R = np.zeros((target_steps, target_steps, target_steps + 1, 7))
    for a in long.steps(reversed(range(target_steps))):
        for b in reversed(range(a + 1)):
            # Fixed-point iteration on the pair of states, with a warm start from a neighbour.
            R[b, a, 0, 6] = R[min(b + 1, a), a, 0, 6]
            residual = np.inf
            while residual > 1e-12:
                previous_value = R[b, a, 0, 6]
                update_turn_values(R, a, b, piggyback)
                update_turn_values(R, b, a, piggyback)
                residual = abs(R[b, a, 0, 6] - previous_value)
    return R


# Without piggybacking, the value must be that of the two-player game of notebook 12.
standard_value = goals.value(replace(RULES, target=1000), "win")
assert abs(solve_game(1000, piggyback=False)[0, 0, 0, 6] - standard_value) < 1e-8

# %% [markdown]
# ## A second method
#
# Here is a check that shares no step with that program. Stop the game after $k$ throws, and count
# an unfinished game first as a loss for the player in question, and then as a win. The true chance
# lies between the two results. Each further throw is one step for all positions at once, with no
# order of solving and no classes of throws. We use a target of 500.


# %%
# Each unordered throw: its number of dice, its probability, and its keeps (reward, dice left).
ALL_THROWS = []
for dice_count in range(1, 7):
    for throw, weight in throws(dice_count).items():
        keeps = [
            (points // STEP, dice_count - len(kept_dice) or 6)
            for kept_dice, points in legal_keeps(RULES, throw).items()
        ]
        ALL_THROWS.append((dice_count, weight / 6**dice_count, keeps))
MAX_REWARD = max(reward for _, _, keeps in ALL_THROWS for reward, _ in keeps)


def apply_bellman_operator(bound, opposite_bound):
    """Return `bound` on R for a horizon one throw longer. The opponent has `opposite_bound`."""
    target_steps = len(bound)
    a, b, t, n = np.indices(bound.shape)
    next_score = np.minimum(a + t, target_steps - 1)
    new_turn_values = opposite_bound[b, next_score, 0, 6]
    offer_values = opposite_bound[b, next_score, t, n]
    bank_values = 1 - np.maximum(new_turn_values, offer_values)
    state_values = np.where(a + t >= target_steps, 1, np.maximum(bank_values, bound))
    # A keep that passes the end of the axis t wins.
    padding = [(0, 0), (0, 0), (0, MAX_REWARD), (0, 0)]
    state_values = np.pad(state_values, padding, constant_values=1)
    farkle_values = 1 - opposite_bound[:, :, :1, 6].swapaxes(0, 1)

    next_bound = np.zeros(bound.shape)
    for dice_count, probability, keeps in ALL_THROWS:
        q_values = [
            state_values[:, :, reward : reward + target_steps + 1, next_dice]
            for reward, next_dice in keeps
        ]
        throw_values = np.max(q_values, axis=0) if keeps else farkle_values
        next_bound[..., dice_count] += probability * throw_values
    return next_bound


short_game_values = solve_game(500)
TURN_START = np.s_[:, :, 0, 6]  # no points held and six dice, for every pair of scores

# Interval iteration.
lower, upper = np.zeros(short_game_values.shape), np.ones(short_game_values.shape)
while (upper - lower)[TURN_START].max() > 1e-7:
    lower, upper = apply_bellman_operator(lower, upper), apply_bellman_operator(upper, lower)
assert (lower[TURN_START] < short_game_values[TURN_START] + 1e-11).all()
assert (short_game_values[TURN_START] - 1e-11 < upper[TURN_START]).all()

start_values = [values[0, 0, 0, 6] for values in (lower, short_game_values, upper)]
show(["Lower bound", "Solved", "Upper bound"], [start_values], ".8f")

# %% [markdown]
# ## The game to 10,000
#
# The full game is a *long computation*: `./run long piggybacking` does it, and the notebook reads
# what that stored. When both players need 500 more, the long game is the short one, so the two must
# agree there.


# %%
def summarize_solution(target, standings, held):
    """Solve the game, and return the values that this notebook quotes.

    `standings` lists pairs of scores, and `held` is the maximum points held to report. The result:

    level       [score]: the mover's win probability when the scores are equal
    R           [pair of scores, steps held, dice - 1]
    first bank  [steps held, dice - 1]: the action value of banking in the first turn
    """
    R = solve_game(target)
    held_steps, diagonal = np.arange(held // STEP + 1), np.arange(len(R))
    opponent_values = np.maximum(R[0, held_steps, :1, 6], R[0, held_steps, held_steps, 1:])
    return {
        "level": R[diagonal, diagonal, 0, 6].round(10),
        "R": [R[a // STEP, b // STEP, held_steps, 1:].round(8) for a, b in standings],
        "first bank": 1 - opponent_values.round(8),
    }


SCORE_PAIRS = {
    "Ahead": [7000, 3000],
    "Level": [5000, 5000],
    "Behind": [3000, 7000],
    "Start": [0, 0],
}
summary = long.result(
    "piggybacking", summarize_solution, target=10_000, standings=[*SCORE_PAIRS.values()], held=3000
)
assert abs(summary["level"][-500 // STEP] - short_game_values[0, 0, 0, 6]) < 1e-9
# For each pair of scores, R at [steps held, dice - 1].
roll_values = dict(zip(SCORE_PAIRS, np.array(summary["R"])))
standard_turn = goals.solve(RULES, "win", Position())
show(
    ["The first player wins", "Without the rule"],
    [[summary["level"][0], standard_turn.value]],
    ".3%",
)

# %% [markdown]
# ## When to take over the dice
#
# Take an offer if throwing those dice, with those points held, gives a better chance than a fresh
# turn. A larger offer can be worth less, as your own bank passes it on in turn. But up to 3,000, an
# offer that is worth taking stays so when it grows. So each number of dice has a least offer to
# take.


# %%
def get_offer_threshold(situation, dice_count):
    """Return the minimum points at which to accept an offer of `dice_count` dice."""
    offer_values = roll_values[situation][:, dice_count - 1]
    new_turn_value = roll_values[situation][0, 5]
    should_accept = offer_values > new_turn_value + TIE_TOLERANCE  # a tie declines
    is_monotone = (np.diff(should_accept.astype(int)) >= 0).all()
    assert is_monotone, f"not a threshold policy: situation={situation}, dice_count={dice_count}"
    return STEP * int(should_accept.argmax()) if should_accept.any() else "over 3,000"


# %% tags=["hide-input"]
GAME_DESCRIPTION = "Farkle for two with piggybacking, minimal rules"
nb.value(
    "piggyback.first",
    summary["level"][0],
    ".2%",
    what=f"{GAME_DESCRIPTION}: the first player's chance",
)
nb.value(
    "piggyback.without",
    standard_turn.value,
    ".2%",
    what="Farkle for two without piggybacking, minimal rules: the first player's chance",
)
for dice_count in range(1, 7):
    description = f"""{GAME_DESCRIPTION}: the fewest points for which to take over {dice_count}
    dice, at 5,000 each"""
    nb.value(
        f"piggyback.take-{dice_count}", get_offer_threshold("Level", dice_count), what=description
    )
nb.table(
    "farkle-piggyback",
    ["Your score", "Opponent", "1 die", *(f"{dice_count} dice" for dice_count in range(2, 7))],
    [
        [
            *SCORE_PAIRS[situation],
            *(get_offer_threshold(situation, dice_count) for dice_count in range(1, 7)),
        ]
        for situation in ("Ahead", "Level", "Behind")
    ],
    title="Farkle with piggybacking: the least offer to take",
    caption="""Of offers up to 3,000, the least for which perfect play takes the dice. The
    opponent's score includes their bank. Minimal rules, to 10,000; floating point.""",
)

# %% tags=["hide-input"]
offered_points = STEP * np.arange(1, 2500 // STEP + 1)
advantages = 100 * (roll_values["Level"][1 : len(offered_points) + 1] - roll_values["Level"][0, 5])
figure, ax = axes(height=3)
ax.axhline(0, color=GREY, linewidth=0.8, linestyle="-")
for dice_count in (5, 4, 3, 2, 1):
    ax.plot(
        offered_points,
        advantages[:, dice_count - 1],
        label="1 die" if dice_count == 1 else f"{dice_count} dice",
    )
ax.set(xlabel="Points offered", ylabel="Gain (percentage points)", xlim=(0, 2500), ylim=(-9, 15))
ax.xaxis.set_major_formatter("{x:,.0f}")
figure.legend(loc="outside right center")
nb.figure(
    "farkle-piggyback",
    figure,
    paper_height=2,
    rules="minimal Farkle with piggybacking",
    title="Farkle with piggybacking: what taking over the dice gains",
    alt="""A rising line for each number of dice. The more dice, the steeper the line, and the
    sooner it crosses zero.""",
    caption="""The chance of winning by taking an offer, less that of a fresh turn, when both
    players have 5,000 of 10,000. Lines are cut off at the top. Floating point.""",
    data={"points": offered_points}
    | {f"gain_{n}_dice": advantages[:, n - 1].round(4) for n in range(1, 7)},
)

# %% [markdown]
# The offers of one and two dice depend most on the scores. A player who is far behind takes one die
# far sooner, since they need a large turn.
#
# ## How the rule changes your own turn
#
# The table has the fewest points to bank in the first turn of the game, with the rule and without.

# %%
bank_values, first_roll_values = np.array(summary["first bank"]), roll_values["Start"]
should_bank = bank_values >= first_roll_values - TIE_TOLERANCE  # a tie banks, as in the library


def get_piggyback_threshold(dice_count):
    """Return the minimum points at which the first turn banks, with piggybacking."""
    indices = np.flatnonzero(should_bank[1:, dice_count - 1])  # from one step held
    return STEP * int(indices[0] + 1) if len(indices) else "over 3,000"


def get_standard_threshold(dice_count):
    """Return the minimum points at which the first turn banks, without piggybacking."""
    bank_ranges = standard_turn.chart(dice_count, up_to=3000)
    return bank_ranges[0][0] if bank_ranges else "over 3,000"


assert not should_bank[1:, 3:].any()  # never with four or more dice
show(
    ["Dice left", "With piggybacking", "Without"],
    [[n, get_piggyback_threshold(n), get_standard_threshold(n)] for n in range(1, 7)],
)

# %% tags=["hide-input"]
# Action values after the last two dice show 1 and 5, by the steps held before that throw.
keep_one_values = bank_values[2:-1, 0]  # two more steps and one die left, then bank
keep_both_values = np.maximum(bank_values, first_roll_values)[3:, 5]  # three more, and hot dice
prefers_keep_one = keep_one_values > keep_both_values + TIE_TOLERANCE
nb.value("piggyback.smaller-keep", STEP * int(np.flatnonzero(prefers_keep_one)[0]))

# %% [markdown]
# A smaller keep can now be best. Suppose that in the first turn you hold
# {{piggyback.smaller-keep}}, and your last two dice show 1 and 5. Keeping both gives hot dice: you
# must either risk your points on six dice, or offer all six to your opponent. It is better to keep
# only the 1, bank, and leave them a single die.
#
# ## Exercises
#
# **1.** The table says to take over six dice for any points. Why is that no surprise?
#
# <details><summary>Solution</summary>
#
# It is a fresh turn, but with points already held. It is not quite a proof, since a larger bank is
# also a larger offer.
#
# </details>
#
# **2.** In a game to 1,000, does the rule favour the first player or the second?
#
# <details><summary>Solution</summary>
#
# `solve_game(1000)[0, 0, 0, 6]` gives the first player {{piggyback.exercise.short}}, against
# {{piggyback.exercise.short-without}} without the rule.
#
# </details>

# %% tags=["hide-cell"]
assert summary["level"][0] < standard_turn.value
nb.value("piggyback.exercise.short", solve_game(1000)[0, 0, 0, 6], ".2%")
nb.value("piggyback.exercise.short-without", standard_value, ".2%")
