# %% [markdown]
# # Farkle in ten turns: the best total, and the best chance of 10,500
#
# **Question.** Facebook's solo game of Farkle lasts ten turns. How many points can a player expect?
# The author of [an unsigned blog post on Facebook Farkle](../paper/references.bib#unsigned) aims
# for 10,500, and refuses to bank less than is needed per turn. How good is that rule?
#
# **Answer.** With the best play for points, ten turns bring {{ten.total-rounded}} on average. With
# the best play for 10,500, the chance of that score or more is {{ten.best-percent}}, or one game in
# {{ten.one-in}}. The blogger's rule succeeds in {{ten.quota-percent}} of games if the player banks
# on reaching what is needed, and in {{ten.minimum-percent}} if the player may roll on beyond it.
# Ignoring the target and playing for the best average succeeds in {{ten.average-percent}}.
# [This table](#table-farkle-targets) compares the four at other targets.
#
# The rules are [Facebook's](../docs/rules.md): a turn must bank at least 300, and the third farkle
# in a row costs 500. All numbers are floating-point, and none is simulated.
#
# ## Words
#
# - To **bank** is to end the turn and add its points to your score: you hold 450, and stop.
# - A **farkle** is a throw that scores nothing, such as 2346. It loses the turn's points.
# - You have **hot dice** when all six have scored, as with 111 and then 155. You may then throw all
#   six again.
# - A **position** is how the game stands as a turn begins: say 2,000 points, one farkle in a row,
#   and four turns left.
# - A **strategy** is a way to choose every move, such as "keep all that scores, and bank at 300".
#   The **best-average** strategy, from [notebook 07](07-best-turn.ipynb), has the most points per
#   turn in the long run.

# %% tags=["parameters"]
rules = "facebook"  # a preset or a rules file
turns = 10
target = 10_500

# %% tags=["hide-input"]
from bisect import bisect
from dataclasses import replace
from functools import cache
from math import ceil

import numpy as np

from compendium.figures import GREY, axes
from compendium.notebook import Notebook, literal, show
from hotdice import Farkle
from hotdice.farkle import goals, strategies
from hotdice.farkle.moves import FARKLE, Position, play
from hotdice.farkle.turn import Turn, cut_off

nb = Notebook(
    "09-ten-turns",
    given={"rules": rules, "turns": turns, "target": target},
    defaults={"rules": "facebook", "turns": 10, "target": 10_500},
)
game = Farkle(rules)
rules_label = "Facebook Farkle" if rules == "facebook" else game.name
rules_note = f"Floating point. Rules: {literal(rules_label)}."

# %% [markdown]
# ## The best total
#
# `Turn(rules, payoff, farkle)` is the solver of [notebook 07](07-best-turn.ipynb). It plays one
# turn perfectly, given a *payoff* for each way that the turn can end: what banking so many points
# is worth to the player, and what a farkle is worth. So a game can be solved from its last turn
# backwards, because the payoffs of one turn are what the later turns are worth.
#
# Let $V_k(f)$ be the points to be expected from $k$ turns after $f$ farkles in a row. Banking $t$
# points pays $t + V_{k-1}(0)$. A farkle pays $V_{k-1}(f+1)$, or $V_{k-1}(0) - 500$ if it is the
# third. In the code, `play` applies the rules of a farkle.


# %%
def apply_bank(state, points):
    """Return the next state after banking `points`."""
    next_score = state.score + int(points)
    return replace(state, score=next_score, farkles=0, on_board=True, turns=state.turns - 1)


@cache
def compute_expected_total(state):
    """Return V, the optimal expected points of the remaining turns, by backward induction."""
    if state.turns == 0:
        return 0.0
    # V does not depend on the score, so every next state has the canonical score 0.
    value_after_bank = compute_expected_total(apply_bank(state, 0))
    farkle_reward, farkle_state = play(game.rules, state, FARKLE)
    farkle_value = farkle_reward + compute_expected_total(replace(farkle_state, score=0))
    turn = Turn(game.rules, lambda points: points + value_after_bank, farkle_value, state.on_board)
    return turn.value


start_state = Position(turns=turns, on_board=False)
expected_total = compute_expected_total(start_state)
assert np.isclose(expected_total, game.solve("total", turns=turns).value, rtol=1e-12)
nb.value("ten.total", expected_total, ".6f")
nb.value(
    "ten.total-rounded",
    expected_total,
    ",.2f",
    what="Facebook Farkle: the best average of a game of ten turns",
)
nb.value("ten.head-start", expected_total - turns * game.solve("average").value, ".1f")

farkle_counts = range(3 if game.rules.penalty else 1)
rows = []
for turns_left in sorted({1, 2, 3, turns}):
    states = [replace(start_state, turns=turns_left, farkles=count) for count in farkle_counts]
    rows.append([turns_left, *map(compute_expected_total, states)])
show(["Turns left", *(f"Farkles in a row: {count}" for count in farkle_counts)], rows, ",.2f")

# %% [markdown]
# Ten turns bring {{ten.head-start}} points more than ten times the long-run average, mostly because
# a new game starts with no farkles in a row.
#
# ## The best chance of a target
#
# With a target, the score matters too. Let $C_k(f, x)$ be the best chance of gaining at least $x$
# more points in $k$ turns. With no turns left it is 1 if $x \le 0$, and 0 otherwise. Banking $t$
# pays $C_{k-1}(0, x - t)$. A farkle pays $C_{k-1}(f+1, x)$, or $C_{k-1}(0, x + 500)$ if it is the
# third. Here is that recurrence for a short game: 1,500 points in two turns, after one farkle.


# %%
@cache
def compute_target_probability(state):
    """Return C, the optimal probability of a final score of `state.target` or more."""
    is_target_certain = state.score - game.rules.penalty * state.turns >= state.target
    if state.turns == 0 or is_target_certain:
        return float(state.score >= state.target)

    def compute_bank_values(banked_points):
        return [compute_target_probability(apply_bank(state, points)) for points in banked_points]

    _, farkle_state = play(game.rules, state, FARKLE)
    farkle_value = compute_target_probability(farkle_state)
    return Turn(game.rules, compute_bank_values, farkle_value, state.on_board).value


short_game_state = Position(turns=2, farkles=1, target=1500, on_board=False)
probability = compute_target_probability(short_game_state)
assert abs(probability - goals.value(game.rules, "target", short_game_state)) < 1e-12
print(f"{probability:.2%}")

# %% [markdown]
# The library solves the same recurrence for every $x$ at once, which makes the whole game quick.


# %%
def compute_optimal_probability(target_score):
    """Return the optimal probability of `target_score` or more, from the start of the game."""
    return game.solve("target", turns=turns, target=target_score).value


optimal_probability = compute_optimal_probability(target)
nb.value("ten.best", optimal_probability, ".8f")
print(f"The best chance of {target:,} in {turns} turns is {optimal_probability:.4%}")

# %% [markdown]
# ## The blogger's rule
#
# The blogger works out what is needed this turn, and will not bank without it. The post says no
# more, so the rest is **our model**. The *quota* is the points still needed divided by the turns
# left, rounded up to a multiple of 50, and at least 300. It is worked out afresh each turn: with
# 6,000 to go in four turns, it is 1,500. We try two readings.
#
# - **Quota, then stop.** Keep the dice that make the quota likeliest, and bank on reaching it.
# - **Quota as a minimum.** Play for the most points, but never bank less than the quota.
#
# To score a strategy, all that we need is how each of its turns ends: the chance of a farkle, and
# of banking each number of points. Following those chances through ten turns gives the chance of
# every final score, and `strategies.value` does that. As a check, the best strategy, played
# forwards in this way, must have the chance that the solver found backwards.

# %%
policies = {
    "Quota, then stop": strategies.quota(game.rules, stop=True),
    "Quota as a minimum": strategies.quota(game.rules, stop=False),
    "Best average": strategies.best(game.rules, "average"),
}


def evaluate_policy(policy, target_score):
    """Return the probability that `policy` ends the game with `target_score` or more."""
    return strategies.value(policy, "target", Position(turns=turns, target=target_score))


optimal_policy = strategies.best(game.rules, "target")
assert abs(evaluate_policy(optimal_policy, target) - optimal_probability) < 1e-11

target_spacing = 50 * turns
targets = sorted({*range(target_spacing, 31 * target_spacing, target_spacing), target})
curves = {"Best for the target": {score: compute_optimal_probability(score) for score in targets}}
for name, policy in policies.items():
    curves[name] = {score: evaluate_policy(policy, score) for score in targets}

# %% tags=["hide-input"]
optimal_curve = curves["Best for the target"]
curve_keys = ["best", "quota", "minimum", "average"]
for curve in curves.values():
    assert all(curve[score] <= optimal_curve[score] + 1e-12 for score in targets)
if nb.at_defaults:
    assert curves["Quota, then stop"][target] < curves["Best average"][target]
    nb.value("ten.one-in", 1 / optimal_curve[target], ".0f")
    for key, (name, curve) in zip(curve_keys, curves.items()):
        nb.value(
            f"ten.{key}-percent",
            curve[target],
            ".2%",
            what=f"Facebook Farkle: the chance of {target:,} points in ten turns ({name.lower()})",
        )
        nb.value(f"ten.{key}-share", curve[target] / optimal_curve[target], ".0%")
nb.table(
    "farkle-targets",
    ["Target", *curves],
    [
        [score, *(curve[score] for curve in curves.values())]
        for score in sorted({*(target_spacing * n for n in (6, 10, 15, 30)), target})
    ],
    ".3%",
    title=f"Farkle: the chance of a target in {turns} turns, under four strategies",
    caption=f"The chance of ending with the target or more. {rules_note}",
)

# %% [markdown]
# The reading matters. At 10,500, stopping at the quota does worse than ignoring the target, because
# it throws away the big turns that hot dice offer. As a minimum, the quota keeps
# {{ten.minimum-share}} of the best chance.
#
# The left plot shows each chance on a logarithmic axis. The right one shows it as a share of the
# best chance. The higher the target, the more it pays to play for it properly.

# %% tags=["hide-input"]
plotted_targets = [score for score in targets if optimal_curve[score] > 1e-9]
figure, (probability_ax, ratio_ax) = axes(1, 2, height=3.4)
for name, curve in curves.items():
    probability_ax.plot(
        plotted_targets, [100 * curve[score] for score in plotted_targets], label=name
    )
    ratio_ax.plot(
        plotted_targets, [100 * curve[score] / optimal_curve[score] for score in plotted_targets]
    )
for ax in (probability_ax, ratio_ax):
    ax.axvline(target, color=GREY, linewidth=0.8, linestyle="-")
    ax.set(xlabel=f"Target (grey line: {target:,})", xlim=(0, None))
    ax.locator_params(axis="x", nbins=4, steps=[1, 2, 5, 10])
    ax.xaxis.set_major_formatter("{x:,.0f}")
probability_ax.set(ylabel="Chance (%, logarithmic axis)", yscale="log")
probability_ax.yaxis.set_major_formatter("{x:g}")
ratio_ax.set(ylabel="Share of the best chance (%)", ylim=(0, 103))
figure.legend(loc="outside upper center", ncols=2)
nb.figure(
    "farkle-target-curve",
    figure,
    title=f"Farkle: the chance of reaching each target in {turns} turns",
    alt="""Two plots against the target. On the left, the chances of four strategies fall from near
    certainty, and spread apart as they fall. On the right, the share of the best chance that the
    two quotas and best-average play keep shrinks as the target rises.""",
    rules=rules_label,
    caption="""Each strategy's chance of the target or more, and its share of the best chance, in
    floating point. A quota is the points still needed divided by the turns left; the two quota
    strategies are our readings of the unsigned post's rule.""",
    data={"target": targets}
    | {key: curve.values() for key, curve in zip(curve_keys, curves.values())},
)

# %% [markdown]
# ## What the best strategy does instead
#
# Here is where each strategy starts to bank on the first turn.


# %% tags=["hide-input"]
def get_bank_threshold(turn, dice_count):
    """Return the minimum points at which the solved `turn` banks, or "never"."""
    bank_ranges = turn.chart(dice_count, up_to=cut_off(game.rules))
    return bank_ranges[0][0] if bank_ranges else "never"


first_turn_state = Position(turns=turns, target=target)
average_turn = goals.solve(game.rules, "average", first_turn_state)
target_turn = goals.solve(game.rules, "target", first_turn_state)
steps_per_turn = ceil(target / (turns * game.rules.step))
first_quota = max(steps_per_turn * game.rules.step, game.rules.minimum(on_board=False))
nb.value("ten.first-quota", first_quota)
nb.value("ten.bank-2", get_bank_threshold(target_turn, 2))
nb.value("ten.bank-6", get_bank_threshold(target_turn, game.rules.dice))
nb.table(
    "farkle-chase-chart",
    ["Dice left", "Best average", f"Best for {target:,}", "Quota"],
    [
        [
            dice_count,
            get_bank_threshold(average_turn, dice_count),
            get_bank_threshold(target_turn, dice_count),
            first_quota,
        ]
        for dice_count in range(1, game.rules.dice + 1)
    ],
    title=f"Farkle: when to bank on the first of {turns} turns",
    caption=f"The fewest points held at which each strategy banks. {rules_note}",
)

# %% [markdown]
# A quota ignores how many dice are left. The best strategy banks {{ten.bank-2}} with two dice left,
# far short of the quota of {{ten.first-quota}}, but with hot dice it rolls on to {{ten.bank-6}}. It
# accepts a modest turn when the next throw is risky, and tries for a huge one when it is safe.
#
# Playing a dice game for a target is not our idea.
# [Cremers (2002)](../paper/references.bib#cremers2002) and
# [Jakub Pawlewicz (2010)](../paper/references.bib#pawlewicz2010) did it for Yahtzee. We found no
# earlier figures for the ten-turn game of Farkle.
#
# ## Exercises
#
# **1.** Before the last turn you have exactly the target. Is the game won?
#
# <details><summary>Solution</summary>
#
# Not after two farkles in a row, because a third would cost 500. You must then bank 300, which
# succeeds {{ten.exercise.safe}} of the time.
#
# </details>
#
# **2.** The median of best-average play is {{ten.exercise.median}}, which is less than its mean.
# Yet a target of {{ten.even}}, which is above the best mean, can be reached half the time. How?
#
# <details><summary>Solution</summary>
#
# Rare huge games pull a mean above its median. A player with a target has no use for them, and so
# banks early when ahead and gambles when behind. That gathers the scores just above the target.
#
# </details>
#
# The cell below computes these answers. [Notebook 10](10-high-score.ipynb) asks for the best score
# over many such games, and [notebook 13](13-goals-compared.ipynb) for what chasing a target costs
# in points.

# %% tags=["hide-cell"]
if nb.at_defaults:
    at_target_state = Position(turns=1, score=target, target=target, on_board=True)
    assert compute_target_probability(replace(at_target_state, farkles=1)) > 1 - 1e-12
    probability = compute_target_probability(replace(at_target_state, farkles=2))
    nb.value("ten.exercise.safe", probability, ".1%")

    (distribution,) = strategies.final_scores(policies["Best average"], [start_state])
    half = 0.5 - 1e-12  # a probability within 1e-12 of a half counts as a half
    median = max(score for score in distribution.scores if distribution.at_least(score) >= half)

    # The probability decreases with the target, so binary search finds where it passes a half.
    candidates = range(0, target, game.rules.step)
    index = bisect(candidates, -half, key=lambda score: -compute_optimal_probability(score))
    max_median = candidates[index - 1]
    assert median < expected_total < max_median
    nb.value("ten.exercise.median", median)
    nb.value("ten.even", max_median)
