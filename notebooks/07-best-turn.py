# %% [markdown] tags=["defaults"]
# # Farkle: what is the best way to play one turn?
#
# **Question.** After each throw in Farkle, you choose which scoring dice to set aside. Then you
# either *bank* the turn's points, or throw the other dice and risk a *farkle*: a throw that scores
# nothing and loses those points. Which choices give the most points on average?
#
# **Answer.** Under the rules of Farkle on Facebook, the best turn averages {{turn.best-rounded}}
# points. We find this as [an exact fraction](#section-exact-value). The best play under those rules
# has two parts.
#
# - **When to bank.** Bank as soon as the rules allow if one or two dice are left. Bank from
#   {{turn.bank-3}} points with three dice left, {{turn.bank-4}} with four, {{turn.bank-5}} with
#   five and {{turn.bank-6}} with six.
# - **Which dice to keep.** If you will throw again, it often pays to keep a single 1 or 5 and throw
#   the rest. [A table](#table-farkle-turn-values) settles the choice. A player who always keeps
#   everything that scores, and banks as above, averages only {{turn.take-all}}.
#
# Those figures leave out Facebook's penalty for three farkles in a row. It makes a farkle a little
# dearer, so you should bank sooner: from {{turn.careful-3}} with three dice, not {{turn.bank-3}}.
# **To average the most points over many turns, bank by the last three columns below.** With the
# penalty, the best possible average is {{turn.average-rounded}} points a turn.

# %% tags=["parameters"]
rules = "facebook"  # or "classic", "minimal", "zilch", or a rules file
changes = {}  # single rules to change, such as {"bank_minimum": 500}
on_board = True  # False for a player who has yet to bank, if the rules ask more of a first bank

# %% tags=["hide-input"]
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import cache
from math import ceil
from textwrap import fill

import numpy as np
import sympy

from compendium.figures import BLUE, GREY, PALE, RED, axes
from compendium.notebook import Notebook, literal, say, show
from hotdice import Farkle
from hotdice.dice import throws
from hotdice.farkle import goals, odds
from hotdice.farkle.moves import Position
from hotdice.farkle.rules import PRESETS, dice_left, legal_keeps
from hotdice.farkle.turn import NEGLIGIBLE, cut_off

nb = Notebook(
    "07-best-turn",
    given={"rules": rules, "changes": changes, "on_board": on_board},
    defaults={"rules": "facebook", "changes": {}, "on_board": True},
)
game = Farkle(rules, **changes)
MAX_DICE, STEP = game.rules.dice, game.rules.step
BANK_MINIMUM = game.rules.minimum(on_board)
DICE_COUNTS = range(1, MAX_DICE + 1)
rules_label = "Facebook Farkle" if game.name == "facebook" else game.name
scenario_label = rules_label if on_board else f"{rules_label}, before a first bank"
rules_note = f"Rules: {scenario_label if nb.at_defaults else literal(scenario_label)}."

optimal_turn = goals.solve(game.rules, "turn", Position(on_board=on_board))
# The average-reward optimal policy, after 0, 1 and 2 consecutive farkles.
long_run_turns = [
    goals.solve(game.rules, "average", Position(farkles=farkle_count, on_board=True))
    for farkle_count in range(3)
]
optimal_average = goals.value(game.rules, "average")


@cache
def get_bank_ranges(turn, dice_count):
    """Return the ranges (first, last) of points held at which the solved `turn` banks."""
    return turn.chart(dice_count, up_to=cut_off(game.rules))


def get_bank_threshold(turn, dice_count):
    """Return the minimum points at which `turn` banks, or infinity if it never does."""
    return min((first for first, _ in get_bank_ranges(turn, dice_count)), default=np.inf)


def format_bank_ranges(turn, dice_count):
    """Return the banking ranges as text that follows the words "Bank from"."""
    ranges = [
        f"{first:,}" if last is None else f"{first:,} to {last:,}"
        for first, last in get_bank_ranges(turn, dice_count)
    ]
    return "; from ".join(ranges) or "never"


nb.value(
    "turn.best-rounded",
    optimal_turn.value,
    ".2f",
    what="Facebook Farkle: the best average of one turn, without the penalty",
)
nb.value(
    "turn.average-rounded",
    optimal_average,
    ".2f",
    what="Facebook Farkle: the best average a turn in the long run, with the penalty",
)
nb.answer(f"""The best turn averages {optimal_turn.value:,.2f} points, with any penalty ignored.
[The chart](#table-farkle-banking-chart) says when to bank, and
[a table](#table-farkle-turn-values) which dice to keep. {rules_note}""")
turns_by_heading = {"Bank from": optimal_turn}
penalty_rows = []
note = "With the best choice of dice to keep, a turn averages {{turn.best-rounded}} points."
if game.rules.penalty:
    headings = ["Penalty ignored", "No farkle before", "After one farkle", "After two"]
    turns_by_heading = dict(zip(headings, [optimal_turn, *long_run_turns]))
    penalty_rows = [["A farkle also costs", 0, *(-turn.farkle for turn in long_run_turns)]]
    note += """ That ignores the penalty. The last three columns count it, and give the best
    long-run average, {{turn.average-rounded}}; choose among them by how many turns in a row you
    have just farkled. The last row is what a farkle costs in penalties, now or later."""
    if not on_board:
        note += " Those columns are for the turns after a first bank."
threshold_rows = [
    [dice_count, *(format_bank_ranges(turn, dice_count) for turn in turns_by_heading.values())]
    for dice_count in DICE_COUNTS
]
nb.table(
    "farkle-banking-chart",
    ["Dice left", *turns_by_heading],
    threshold_rows + penalty_rows,
    ".1f",
    title="Farkle: the points from which to bank",
    caption=f"""Set your dice aside, then bank if the turn's points are at least this. {MAX_DICE}
    dice left means that every die has scored. {note} Floating point. {rules_note}""",
)

# %% [markdown]
# <a id="section-rules"></a>
#
# ## Rules and words
#
# - A **keep** is the scoring dice that you set aside from one throw.
# - The **points held** are those set aside so far in this turn, and the **dice left** are those
#   that you would throw next.
# - When all the dice have scored you have **hot dice**, and all of them are left again.
# - The **worth** of a choice is the average that the turn brings if you play perfectly after it.

# %% [markdown] tags=["defaults"]
# **Facebook's rules.** A turn starts with six dice. A 1 scores 100 and a 5 scores 50. Three alike
# score 100 times their face, but three 1s score 1,000. Four, five and six alike score two, three
# and four times as much as three. The straight 123456 scores 1,500, and three pairs 750. You may
# bank 300 or more. The third farkle in a row costs 500. We have reconstructed these rules, since
# the game is no longer online. Under them the throw 123445 offers three keeps: the 1, the 5, or
# both. If you keep both, you hold 150 with four dice left.
#
# **Other rules.** Change `rules` or `changes` in the first cell, and run all the cells. Every table
# and figure then follows your rules. [Each rule has a key](../docs/rules.md), such as
# `bank_minimum`.

# %% [markdown]
# ## One more throw
#
# Suppose you hold $t$ points with $n$ dice left, and will throw once more at most. Let $p_n$ be the
# chance of a farkle, and $g_n$ the mean of the most that the throw scores. Throwing loses $p_n t$
# on average and gains $g_n$, so it breaks even at $t = g_n / p_n$.

# %%
break_even_points, rows = {}, []
for n in DICE_COUNTS:
    farkle_probability = odds.farkle(game.rules, n)
    mean_reward = odds.mean_score(game.rules, n)
    break_even_points[n] = mean_reward / farkle_probability if farkle_probability else np.inf
    break_even_cell = break_even_points[n] if farkle_probability else "never"
    rows.append([n, farkle_probability, mean_reward, break_even_cell])
show(["Dice", "Risk $p_n$", "Gain $g_n$", "Breaks even at"], rows, ["", "", ".1f", ",.1f"])

# %% [markdown]
# A turn has no upper limit, but this table can give it a natural end. Beyond the highest break-even
# point, a throw loses on average, whatever the number of dice. The points held only grow, so every
# later throw loses on average too. Banking is therefore best there, if it is allowed, and stopping
# the calculation at that *cut-off* makes no error at all. Rules with no such point, or a very
# distant one, [get another cut-off](#section-other-rules).

# %% [markdown] tags=["defaults"]
# Under Facebook's rules the cut-off is {{turn.cut-off}} points.


# %%
def round_up_to_step(points):
    """Return the smallest multiple of STEP that is at least `points`."""
    return STEP * ceil(Fraction(points, STEP))


natural_cut_off = max(*break_even_points.values(), BANK_MINIMUM)
# Rational arithmetic is practical only up to about a thousand steps.
is_exact = natural_cut_off <= 1000 * STEP and not game.rules.must_roll_hot_dice
CUT_OFF = round_up_to_step(natural_cut_off) if is_exact else cut_off(game.rules)

# %% tags=["hide-input"]
nb.value(
    "turn.cut-off",
    CUT_OFF,
    what="Facebook Farkle: the turn's total from which banking is always best",
)
nb.value(
    "turn.gain-6",
    float(odds.mean_score(game.rules, MAX_DICE)),
    ".1f",
    what="Facebook Farkle: the most that a throw of six dice adds on average",
)

# %% [markdown]
# ## The whole turn
#
# Below the cut-off, a throw that scores also lets you throw again. Write $\text{roll}(n, t)$ for
# the worth of throwing $n$ dice with $t$ points held, and $\text{best}(n, t)$ for the worth of the
# better of throwing and banking:
#
# $$\text{roll}(n, t) = \sum_{\text{throws}} P(\text{throw}) \max_{\text{keeps}}
#   \text{best}(\text{dice left},\ t + \text{points kept})$$
#
# $$\text{best}(n, t) = \max(t,\ \text{roll}(n, t)) \quad \text{if } t \text{ may be banked}, \qquad
#   \text{roll}(n, t) \quad \text{otherwise.}$$
#
# A farkle has no keeps and is worth nothing. Every keep adds points, so we can work down from the
# cut-off to the start of the turn, with all the dice left and no points held. We do it in fractions
# if the cut-off is exact, and merge the throws that offer the same options.


# %%
@cache
def group_throws(dice_count):
    """Return the probability of each set of legal keeps that a throw can offer.

    A keep is a pair (dice left, reward in points). The empty set is a farkle.
    """
    probabilities = Counter()
    for throw, weight in throws(dice_count).items():
        keeps = frozenset(
            (dice_left(dice_count, len(kept_dice), MAX_DICE), reward)
            for kept_dice, reward in legal_keeps(game.rules, throw).items()
        )
        probability = Fraction(weight, 6**dice_count)
        probabilities[keeps] += probability if is_exact else float(probability)
    return probabilities


def can_bank(dice_count, held):
    """Return whether banking is legal with `dice_count` dice left and `held` points."""
    must_roll = dice_count == MAX_DICE and game.rules.must_roll_hot_dice
    return held >= BANK_MINIMUM and not must_roll


def compute_roll_value(dice_count, held):
    """Return roll(n, t), the action value of throwing."""
    expected_value = 0
    for keeps, probability in group_throws(dice_count).items():
        q_values = [compute_state_value(next_dice, held + reward) for next_dice, reward in keeps]
        expected_value += probability * max(q_values, default=0)
    return expected_value


@cache
def compute_state_value(dice_count, held):
    """Return best(n, t), the optimal state value, from the Bellman equation."""
    if held >= CUT_OFF:
        return held
    roll_value = compute_roll_value(dice_count, held)
    return max(held, roll_value) if can_bank(dice_count, held) else roll_value


# Backward induction: filling the cache from the cut-off down keeps the recursion shallow.
for held in range(CUT_OFF, 0, -STEP):
    compute_state_value(MAX_DICE, held)
start_value = compute_roll_value(MAX_DICE, 0)

assert abs(optimal_turn.value - start_value) < 1e-9
print(f"{float(start_value):.7f} from this recurrence, {optimal_turn.value:.7f} from the library")

# %% [markdown]
# The library runs the same recurrence in floating point. It also lets banking and a farkle pay any
# amount, which is how notebooks 08 to 13 play for other goals.
#
# <a id="section-exact-value"></a>
#
# ### The exact value
#
# With the natural cut-off nothing is rounded or left out, so the worth of the best turn is an exact
# fraction.

# %% [markdown] tags=["defaults"]
# Facebook's rules have only {{turn.classes}} kinds of scoring throw. In lowest terms the fraction
# has the denominator {{turn.denominator}}, a number of {{turn.digits}} digits.

# %% tags=["hide-input"]
nb.value("turn.best", start_value, ".6f")
nb.value("turn.classes", sum(bool(keeps) for n in DICE_COUNTS for keeps in group_throws(n)))
if is_exact:
    factorization = sorted(sympy.factorint(start_value.denominator).items())
    prime_powers = [f"{prime}^{{{exponent}}}" for prime, exponent in factorization]
    denominator = "$" + r" \cdot ".join(prime_powers) + "$"
    decimals = str(sympy.Rational(start_value).evalf(30))
    nb.value("turn.numerator", str(start_value.numerator), kind="exact")
    nb.value("turn.denominator", denominator, kind="exact")
    nb.value("turn.digits", len(str(start_value.denominator)))
    nb.value("turn.best-decimals", decimals, kind="rounded")
    say(f"To 30 digits the best turn is {decimals}. Exactly, it is this number over {denominator}:")
    print(fill(str(start_value.numerator), 70))
else:
    say(f"Under these rules we stopped the turn at {CUT_OFF:,} points, and used floating point.")

# %% [markdown]
# ## When to bank
#
# For each number of dice left, we look for the points at which banking is at least as good as
# throwing. They are the first column of points in [the chart at the
# top](#table-farkle-banking-chart).

# %% [markdown] tags=["defaults"]
# Under Facebook's rules there is one threshold for each: throw below it, and bank from it on.

# %% [markdown]
# Each line of the plot is what throwing gains over banking. The more you hold, the more a farkle
# would lose. The dot marks the first total at which to bank.

# %% tags=["hide-input"]
bank_thresholds = {n: get_bank_threshold(optimal_turn, n) for n in DICE_COUNTS}
for n in DICE_COUNTS:
    nb.value(
        f"turn.bank-{n}",
        format_bank_ranges(optimal_turn, n),
        kind="exact",
        what=f"Facebook Farkle: the total at which the best turn banks, with {n} of six dice left",
    )
if nb.at_defaults:
    assert bank_thresholds[1] == bank_thresholds[2] == BANK_MINIMUM
    for n in DICE_COUNTS:
        for held in range(BANK_MINIMUM, CUT_OFF + 1, STEP):
            is_bank_optimal = compute_state_value(n, held) == held
            assert is_bank_optimal == (held >= bank_thresholds[n])

# The plots end at about 5.5 times the mean turn, in whole ticks, which suits any scale of points.
tick = 10 * STEP
PLOT_LIMIT = tick * max(round(5.5 * optimal_turn.value / tick), 2 * BANK_MINIMUM // tick, 1)
held_points = np.arange(round_up_to_step(BANK_MINIMUM), PLOT_LIMIT + tick + STEP, STEP)
roll_advantages = {
    n: [optimal_turn.roll(n, held) - held for held in held_points] for n in DICE_COUNTS
}
figure, ax = axes(height=3.1)
ax.axhline(0, color=GREY, linewidth=0.8, linestyle="-")
for n in reversed(DICE_COUNTS):
    (line,) = ax.plot(held_points, roll_advantages[n], label=f"{n} dice" if n > 1 else "1 die")
    threshold = bank_thresholds[n]
    if threshold <= held_points[-1]:
        ax.plot(threshold, optimal_turn.roll(n, threshold) - threshold, "o", color=line.get_color())
y_limit = max(abs(roll_advantages[n][0]) for n in DICE_COUNTS)
ax.set(xlabel="Points held", ylabel="Throwing minus banking (points)")
ax.set(ylim=(-1.05 * y_limit, 1.1 * y_limit))
ax.legend(title="Dice left", loc="center left", bbox_to_anchor=(1, 0.5))
nb.figure(
    "farkle-roll-or-bank",
    figure,
    title="Farkle: what throwing again gains over banking",
    alt="""A line for each number of dice left, against the points held. The fewer the dice, the
    faster the line falls and the sooner it is below zero, where banking is better.""",
    rules=scenario_label,
    caption="""The average points of the turn after throwing again, less the points held, with any
    penalty ignored. Bank from the dot onwards. Floating point.""",
    data={"held": held_points}
    | {f"dice_{n}": np.round(roll_advantages[n], 4) for n in DICE_COUNTS},
)

# %% [markdown]
# ## Which dice to keep
#
# A banking chart is only half of a strategy. The other half is in the recurrence: of the keeps that
# a throw offers, take the one with the highest $\text{best}(n, t)$. Look up each keep in this
# table, by the points that you would then hold and the dice that would be left.


# %% tags=["hide-input"]
def get_value_cell(dice_count, held):
    """Return the state value for the table: bold text where banking is optimal."""
    if optimal_turn.banks(dice_count, held):
        return f"**{held:,}**"
    return optimal_turn.roll(dice_count, held)


nb.table(
    "farkle-turn-values",
    ["Points held", *(f"{n} left" for n in DICE_COUNTS)],
    [
        [held, *(get_value_cell(n, held) for n in DICE_COUNTS)]
        for held in range(STEP, 21 * STEP, STEP)
    ],
    ",.1f",
    title="Farkle: the worth of a turn, by points held and dice left",
    caption=f"""Choose the dice to keep that lead to the highest entry. Then bank if that entry is
    bold, and otherwise throw again. Some entries, such as few points with one die left, cannot
    arise. Any penalty is ignored. Floating point. {rules_note}""",
)

# %% [markdown] tags=["defaults"]
# For example, under Facebook's rules your first throw is 123445. Keeping the 1 leaves five dice and
# 100 points, which is worth {{turn.exercise.one}}. Keeping the 5 is worth {{turn.exercise.five}},
# and keeping both {{turn.exercise.both}}. So keep the 1 alone: a fifth die is worth more than the
# 50 points. The command `hotdice farkle advise 123445 --rules facebook` does this for any throw and
# any points held.

# %% [markdown]
# How much does the choice matter? We value a player who banks by the best chart, but always keeps
# everything that scores.


# %%
@cache
def evaluate_take_all(dice_count, held):
    """Return the state value of the policy that keeps the most points and banks by the chart."""
    if held >= CUT_OFF or optimal_turn.banks(dice_count, held):
        return held
    expected_value = 0
    for keeps, probability in group_throws(dice_count).items():
        if keeps:
            # Of keeps with equal rewards, take the one that leaves more dice.
            reward, next_dice = max((reward, next_dice) for next_dice, reward in keeps)
            expected_value += probability * evaluate_take_all(next_dice, held + reward)
    return expected_value


for held in range(CUT_OFF, 0, -STEP):
    evaluate_take_all(MAX_DICE, held)
take_all_value = evaluate_take_all(MAX_DICE, 0)
nb.value("turn.take-all", take_all_value, ".2f")
nb.value("turn.take-all-loss", start_value - take_all_value, ".0f")
print(f"{float(take_all_value):.6f} by keeping everything, {float(start_value):.6f} at best")

# %% [markdown] tags=["defaults"]
# Under Facebook's rules that habit costs about {{turn.take-all-loss}} points a turn.

# %% [markdown]
# ## How a turn ends
#
# To find the chance of each final score, we follow the turn forwards. The first throw has chance 1.
# Each position passes its chance on to the positions that its throws and best keeps lead to, until
# all of it has been banked or lost. The library does that. The mean of the result must be the worth
# that we found by working backwards.

# %%
turn_distribution = optimal_turn.distribution()  # a farkle scores 0
assert abs(turn_distribution.chances.sum() - 1) < 1e-12
assert abs(turn_distribution.mean - start_value) < 1e-8


# %% tags=["hide-input"]
nb.value(
    "turn.farkles",
    turn_distribution.chances[0],
    ".1%",
    what="Facebook Farkle: the chance that the best turn ends in a farkle",
)
nb.value("turn.deviation", turn_distribution.std, ".0f")
# The lower median: a cumulative probability within 1e-12 of a half counts as a half.
median_index = np.searchsorted(turn_distribution.chances.cumsum(), 0.5 - 1e-12)
nb.value("turn.median", turn_distribution.scores[median_index])
nb.value("turn.thousand", turn_distribution.at_least(1000), ".1%")
nb.value("turn.three-thousand", turn_distribution.at_least(3000), ".1%")

# %% [markdown] tags=["defaults"]
# With the best play under Facebook's rules, {{turn.farkles}} of turns end in a farkle. The median
# turn brings {{turn.median}} points, and the standard deviation is {{turn.deviation}}. The mean is
# above the median because a few turns are very large: {{turn.thousand}} of turns bring 1,000 or
# more, and {{turn.three-thousand}} bring 3,000 or more.

# %% tags=["hide-input"]
is_plotted = turn_distribution.scores <= PLOT_LIMIT
scores, probabilities = turn_distribution.scores[is_plotted], turn_distribution.chances[is_plotted]
is_mode = np.isclose(probabilities[1:], probabilities[1:].max(), rtol=1e-9, atol=0)  # with ties
modes = scores[1:][is_mode]

figure, ax = axes(height=2.7)
percents, bar_width = 100 * probabilities, 0.84 * STEP
ax.bar(0, percents[0], bar_width, color="white", edgecolor=RED, hatch="////", label="Farkle")
ax.bar(scores[1:], percents[1:], bar_width, color=BLUE, label="Banked")
mean_label = f"Mean, {optimal_turn.value:.0f}"
ax.axvline(optimal_turn.value, color=GREY, linestyle="--", linewidth=1, label=mean_label)
ax.set(xlabel="Points from the turn", ylabel="Share of turns (%)")
ax.legend()
nb.figure(
    "farkle-turn-distribution",
    figure,
    title="Farkle: the points from one turn of best play",
    alt=f"""A bar for each score. A farkle has {probabilities[0]:.0%} of turns. The commonest bank
    is {" or ".join(f"{mode:,}" for mode in modes)} points, and the bars trail off to the right.""",
    rules=scenario_label,
    caption=f"""The chance of each score up to {PLOT_LIMIT:,}, when a turn is played for the most
    points on average. Computed in floating point, not sampled.""",
    data={"points": scores, "chance": probabilities},
)

# %% [markdown]
# ## The penalty and the long run
#
# If the third farkle in a row costs a penalty, one turn affects the next. Suppose that after $f$
# farkles in a row, a player's turn farkles with chance $q_f$ and banks $m_f$ on average. For every
# turn that follows no farkle, $q_0$ turns follow one farkle, $q_0 q_1$ turns follow two, and
# $q_0 q_1 q_2$ penalties are paid. So the long-run average, in points a turn, is:

# %%
q, m = sympy.symbols("q0:3"), sympy.symbols("m0:3")
# The stationary distribution of the number of consecutive farkles, before normalization.
stationary_weights = [1, q[0], q[0] * q[1]]
expected_penalty = game.rules.penalty * sympy.prod(q)
average_formula = (np.dot(stationary_weights, m) - expected_penalty) / sum(stationary_weights)
average_formula

# %% [markdown]
# With a penalty, the best player treats a farkle as costing more than the points held. After two
# farkles it brings the penalty, and before that it brings the penalty nearer. The library finds
# these costs by *policy iteration*: work out what a farkle costs under the present strategy, find
# the best turn at that cost, and repeat until nothing changes. Our formula must agree with the
# average that it reaches.


# %%
def compute_average_reward(turns):
    """Return the long-run points per turn of playing turns[f] after f consecutive farkles."""
    distributions = [turn.distribution() for turn in turns]
    farkle_probabilities = [distribution.chances[0] for distribution in distributions]
    means = [distribution.mean for distribution in distributions]
    return float(average_formula.subs([*zip(q, farkle_probabilities), *zip(m, means)]))


myopic_turn = goals.solve(game.rules, "turn", Position(on_board=True))
myopic_average = compute_average_reward([myopic_turn] * 3)
assert abs(compute_average_reward(long_run_turns) - optimal_average) < 1e-8
assert myopic_average < optimal_average + 1e-8
print(
    f"{optimal_average:.6f} a turn at best, "
    f"{myopic_average:.6f} for a player who ignores the penalty"
)

# %% tags=["hide-cell"]
nb.value("turn.average", optimal_average, ".6f")
nb.value("turn.average-blind", myopic_average, ".6f")
nb.value("turn.blind-loss", optimal_average - myopic_average, ".2f")
if nb.at_defaults:
    long_run_turn = long_run_turns[0]
    threshold = get_bank_threshold(long_run_turn, 3)
    assert threshold == bank_thresholds[3] - STEP
    roll_regret = long_run_turn.bank(threshold) - long_run_turn.roll(3, threshold)
    nb.value("turn.careful-3", threshold)
    nb.value("turn.close-gain", optimal_turn.roll(3, threshold) - threshold, ".1f")
    nb.value("turn.farkle-cost", -long_run_turn.farkle, ".1f")
    nb.value("turn.close-loss", roll_regret, ".1f")

# %% [markdown] tags=["defaults"]
# **Why {{turn.careful-3}} and not {{turn.bank-3}}?** Under Facebook's rules, holding
# {{turn.careful-3}} with three dice left is a close decision. With no penalty, throwing gains
# {{turn.close-gain}} points over banking. But even a first farkle costs {{turn.farkle-cost}} points
# in later penalties, and once that risk is counted, throwing loses {{turn.close-loss}}. So bank
# {{turn.careful-3}} if you play with the penalty, and wait for {{turn.bank-3}} if you play without
# it. Little is at stake: ignoring the penalty altogether costs {{turn.blind-loss}} points a turn.
# The penalty can change the best keep too, and `hotdice farkle advise 123445 --rules facebook
# --farkles 2` counts it.

# %% [markdown]
# The card shows the long-run thresholds. The command `hotdice farkle chart` makes one for any rules
# and goal.

# %% tags=["hide-input"]
turns_by_title = {
    "With no farkle before": long_run_turns[0],
    "After two farkles in a row": long_run_turns[2],
}
if not game.rules.penalty:
    title = "After a first bank" if game.rules.opening_minimum else "Every turn"
    turns_by_title = {title: long_run_turns[0]}
thresholds_by_title = {
    title: [get_bank_threshold(turn, n) for n in DICE_COUNTS]
    for title, turn in turns_by_title.items()
}
x_limit = 1.5 * PLOT_LIMIT
padding = x_limit / 56
figure, panels = axes(1, len(turns_by_title), height=2.6, sharey=True, squeeze=False)
for ax, (title, thresholds) in zip(panels[0], thresholds_by_title.items()):
    ax.barh(DICE_COUNTS, x_limit, color=PALE)
    ax.barh(DICE_COUNTS, np.minimum(thresholds, x_limit), color=BLUE)
    for n, threshold in zip(DICE_COUNTS, thresholds):
        label = f"bank from {threshold:,}" if threshold < np.inf else "never bank"
        if threshold < 0.55 * x_limit:
            ax.text(threshold + padding, n, label, va="center")
            continue
        label_x = threshold
        if threshold > x_limit:  # an axis break marks a truncated bar
            label_x = 0.86 * x_limit
            break_x = np.array([0, 0.03, 0.08, 0.05]) * x_limit + label_x
            ax.fill(break_x, n + np.array([-0.45, -0.45, 0.45, 0.45]), color="white", linewidth=0)
        ax.text(label_x - padding, n, label, va="center", ha="right", color="white")
    ax.set(title=title, xlabel="Points held (dark: throw again)")
    ax.set(xlim=(0, x_limit), yticks=DICE_COUNTS)
panels[0, 0].set(ylabel="Dice left")
nb.figure(
    "farkle-banking-card",
    figure,
    title="Farkle: when to bank for the best long-run average",
    alt="A bar for each number of dice left, dark up to the points from which to bank. "
    + " ".join(
        f"{title}, for 1 to {MAX_DICE} dice: "
        f"{'; '.join(format_bank_ranges(turn, n) for n in DICE_COUNTS)}."
        for title, turn in turns_by_title.items()
    ),
    rules=rules_label,
    caption="""The points from which to bank, with any penalty counted. A bar with a gap runs on
    beyond the plot. The card does not say which dice to keep, which matters too. Floating
    point.""",
    data={"dice": DICE_COUNTS}
    | dict(zip(["no_farkle", "two_farkles"], thresholds_by_title.values())),
)

# %% [markdown]
# <a id="section-other-rules"></a>
#
# ## Other rules
#
# The library has four named [sets of rules](../docs/rules.md). One is Zilch, an online variant in
# which a throw of six dice always scores. There, no number of points makes banking always right,
# and the natural cut-off does not exist. The library therefore stops a turn after a gain so large
# that no way of playing reaches it with a chance above {{turn.negligible}}. The error is at most
# that chance times the points still to be gained from there. Those are no more than a turn would
# gain with nothing to lose and no minimum.


# %% tags=["hide-input"]
def compute_truncation_bound(rule_set):
    """Return an upper bound on the error, in points, from stopping a turn at the cut-off."""
    unconstrained_turn = goals.solve(replace(rule_set, bank_minimum=0, opening_minimum=0))
    max_future_reward = max(unconstrained_turn.roll(n, 0) for n in range(1, rule_set.dice + 1))
    return NEGLIGIBLE * max_future_reward


rule_sets = dict(PRESETS)
if game.rules not in PRESETS.values():
    rule_sets[literal(game.name)] = game.rules
rows = []
for name, rule_set in rule_sets.items():
    turn = goals.solve(rule_set, "turn", Position(on_board=True))
    farkle_probability = turn.distribution().chances[0]
    average_reward = goals.value(rule_set, "average")
    rows.append([name, turn.value, farkle_probability, average_reward, cut_off(rule_set)])

nb.value(
    "turn.negligible",
    f"$10^{{{np.log10(NEGLIGIBLE):.0f}}}$",
    kind="bounded",
    what="Farkle: a limit on the chance that a turn reaches the solver's cut-off",
)
nb.bound("turn.cut-off-error", max(map(compute_truncation_bound, rule_sets.values())))
nb.table(
    "farkle-presets",
    ["Rules", "Best turn", "Farkles", "Long-run average", "Cut-off"],
    rows,
    ["", ".3f", ".1%", ".3f", ","],
    title="Farkle: the best turn under each set of rules",
    caption="""Points a turn, for a player who has already banked once. The best turn and its share
    of farkles ignore any penalty, and the long-run average counts it. Floating point; the cut-off
    changes no value by as much as {{turn.cut-off-error}}.""",
)

# %% [markdown] tags=["defaults"]
# ## Exercises
#
# These are for Facebook's rules.
#
# **1.** Your first throw is 122234. Do you keep the 1, the three 2s, or all four?
#
# <details><summary>Solution</summary>
#
# The 1 alone, which is worth {{turn.exercise.one}}. The 2s alone are worth
# {{turn.exercise.twos}}, and all four dice {{turn.exercise.four}}.
#
# </details>
#
# **2.** With three dice, one more throw breaks even at {{turn.exercise.even}} points. Why does the
# chart say to throw again beyond that?
#
# <details><summary>Solution</summary>
#
# The break-even point assumes that you then stop. But three dice all score
# {{turn.exercise.hot}} of the time, and the hot dice that follow are worth about
# {{turn.exercise.fresh}} more points.
#
# </details>
#
# **3.** What does the minimum of 300 cost?
#
# <details><summary>Solution</summary>
#
# Without it the best turn is worth {{turn.exercise.free}}, against {{turn.best-rounded}}.
#
# </details>
#
# The cell below computes these answers. [Notebook 08](08-one-or-both.ipynb) uses the best turn to
# answer two questions that players have asked.

# %% tags=["hide-cell"]
if nb.at_defaults:
    # Each first keep of the example and the exercise: (dice kept, dice left, points held).
    first_keeps = {
        "one": ("1", 5, 100),
        "five": ("5", 5, 50),
        "both": ("15", 4, 150),
        "twos": ("222", 3, 200),
        "four": ("1222", 2, 300),
    }
    q_values = {key: compute_state_value(n, held) for key, (_, n, held) in first_keeps.items()}
    assert all(q_values["one"] > q_values[key] for key in q_values if key != "one")
    assert bank_thresholds[3] - 50 > break_even_points[3]
    for key, (kept_dice, _, _) in first_keeps.items():
        nb.value(
            f"turn.exercise.{key}",
            q_values[key],
            ".1f",
            what=f"Facebook Farkle: the turn's average after a first keep of {kept_dice}",
        )
    nb.value(
        "turn.example.one-die",
        (compute_state_value(6, 400) + compute_state_value(6, 350)) / 6,
        ".1f",
        what="Facebook Farkle: the turn's average after throwing one die with 300 points held",
    )
    nb.value("turn.exercise.even", break_even_points[3], ".0f")
    nb.value("turn.exercise.hot", odds.hot_dice(game.rules, 3), ".1%")
    nb.value("turn.exercise.fresh", compute_state_value(6, 600) - 600, ".0f")
    nb.value("turn.exercise.free", goals.value(replace(game.rules, bank_minimum=0)), ".2f")

# %% [markdown] tags=["defaults"]
# ## Appendix: a published value for Zilch
#
# Matt Busche found the best long-run play of Zilch in
# ["Maximizing Expected Scores in the Game of Zilch"](../paper/references.bib#busche2010) (2010).
# We take the scoring from [the publisher's page of rules](../paper/references.bib#zilchrules), and
# get his figure. One detail needs a reading. The page pays for "any three pairs", and we take that
# to include four alike and a pair, such as 222233. Busche's figure supports this reading, since the
# other would give {{turn.zilch-strict}}.

# %% tags=["hide-input"]
if nb.at_defaults:
    zilch_rules = PRESETS["zilch"]
    strict_average = goals.value(replace(zilch_rules, four_and_pair=0), "average")
    nb.value("turn.zilch-strict", strict_average, ".3f")
    nb.check("busche.zilch", strict_average, assuming=goals.value(zilch_rules, "average"))
