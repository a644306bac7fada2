# %% [markdown] tags=["defaults"]
# # Playing Yahtzee for a target
#
# **Question.** You need 300 points to win a game of Yahtzee. Should you still play for the best
# average?
#
# **Answer.** No. Playing for the best average reaches 300 in {{yahtzee-target.300.average.short}}
# of games, and playing for 300 reaches it in {{yahtzee-target.300.best.short}}. [The
# table](#table-yahtzee-targets) and [the figure](#figure-yahtzee-target) give other targets up
# to 400. The rules are `free-joker`, which [notebook 03](03-optimal-yahtzee.ipynb) states.
#
# Play for a target is due to [Cremers](../paper/references.bib#cremers2002) and to [Jakub
# Pawlewicz](../paper/references.bib#pawlewicz2010).
# [arclabs561/games](../paper/references.bib#arclabs) published these chances before us, with the
# target at which playing for it gains the most. We check three of its values.
#
# The cell below sets the rules (a preset or a rules file), the highest target to solve, and the
# first roll and the points needed in our example. The time taken grows with the highest target: 400
# takes about a minute.

# %% tags=["parameters"]
rules = "free-joker"
highest = 400
roll = 34555
need = 75

# %% tags=["hide-input"]
from fractions import Fraction
from functools import cache

import numpy as np

from compendium.figures import BLUE, RED, axes
from compendium.notebook import Notebook, literal, show
from hotdice import Yahtzee
from hotdice.dice import keeps, throws
from hotdice.yahtzee import strategies, target
from hotdice.yahtzee.moves import Position, entries, play
from hotdice.yahtzee.rules import box_name
from hotdice.yahtzee.turn import TOLERANCE

nb = Notebook(
    "17-yahtzee-target",
    given={"rules": rules, "highest": highest, "roll": roll, "need": need},
    defaults={"rules": "free-joker", "highest": 400, "roll": 34555, "need": 75},
)
game = Yahtzee(rules)


def filter_boxes(*boxes):
    """Return the `boxes` that the rules define, or the rules' last box if they define none."""
    return [box for box in boxes if box in game.rules.boxes] or [game.rules.boxes[-1]]


# %% [markdown]
# ## The points still needed
#
# For the average, points already scored do not affect the best move, which depends only on the
# *position*: the open boxes, the upper total and the points in the Yahtzee box. For a target we
# need one more number: the *need*, which is the target minus the score so far. With 240 scored and
# a target of 300, the need is 60. An *entry* (a box and its points) that gains $g$ points lowers
# the need by $g$, and the game is won when the need is zero or less:
#
# $$P(\text{position}, n) = \text{one turn, in which an entry is worth }
# P(\text{next position}, n - g).$$
#
# The turn itself is unchanged, with chances in place of points.


# %%
@cache
def compute_success_probability(state, points_needed):
    """Return the maximum probability of at least `points_needed` more points from `state`."""
    if points_needed <= 0 or not state.open:
        return Fraction(points_needed <= 0)

    def compute_entry_value(entry):
        reward, next_state = play(game.rules, state, entry)
        return compute_success_probability(next_state, points_needed - reward)

    @cache
    def compute_roll_value(dice, rerolls):
        if rerolls:
            return max(compute_keep_value(keep, rerolls) for keep in keeps(dice))
        return max(compute_entry_value(entry) for entry in entries(game.rules, state, dice))

    @cache
    def compute_keep_value(keep, rerolls):
        throw_weights = throws(5 - len(keep))
        weighted_sum = sum(
            weight * compute_roll_value(tuple(sorted(keep + throw)), rerolls - 1)
            for throw, weight in throw_weights.items()
        )
        return weighted_sum / sum(throw_weights.values())

    return compute_keep_value((), 3)  # the first roll is a reroll of all five dice


endgame_state = Position(frozenset(filter_boxes("large-straight", "chance")))
rows = []
for points_needed in (25, 45, 65):
    probability = compute_success_probability(endgame_state, points_needed)
    assert abs(target.chance(game.rules, endgame_state, points_needed) - probability) < 1e-14
    nb.value(f"yahtzee-target.ending.{points_needed}", probability, ".1%")
    rows.append([points_needed, probability])
show(["Points needed", "Best chance"], rows, ["", ".1%"])

# %% [markdown] tags=["defaults"]
# Under `free-joker`, with Large Straight and Chance left and a zero in the Yahtzee box, the best
# chance of 25 more points is {{yahtzee-target.ending.25}}, of 45 it is
# {{yahtzee-target.ending.45}}, and of 65 {{yahtzee-target.ending.65}}. The library gives the same.
# Like our function, it starts from any position and solves only what can follow it.

# %% [markdown]
# ## A roll where the two aims disagree
#
# We ask for advice on a first roll twice, once for each aim. A *keep* is the dice that are not
# rerolled.

# %% [markdown] tags=["defaults"]
# In our example three turns are left, for Large Straight, Yahtzee and Chance. The first roll is
# 34555, and 75 more points are needed.

# %%
open_boxes = filter_boxes("large-straight", "yahtzee", "chance")
advice_by_objective = {
    "average": game.advise(str(roll), open=open_boxes, upper=0),
    "target": game.advise(str(roll), open=open_boxes, upper=0, score=0, target=need),
}


# %% tags=["hide-input"]
def format_move(move):
    return f"score {box_name(move.box)}" if move.box else move.keep or "none"


# The action values under each objective, by the move's text.
expected_points = {format_move(move): move.value for move in advice_by_objective["average"].moves}
success_probabilities = {
    format_move(move): move.value for move in advice_by_objective["target"].moves
}
best_moves = {
    objective: format_move(advice.moves[0]) for objective, advice in advice_by_objective.items()
}
assert best_moves["average"] != best_moves["target"] or not nb.at_defaults
rows = []
for objective, move in best_moves.items():
    nb.value(f"yahtzee-target.example.{objective}.keep", move)
    nb.value(f"yahtzee-target.example.{objective}.chance", success_probabilities[move], ".1%")
    rows.append([objective.title(), move, expected_points[move], success_probabilities[move]])
expected_loss = expected_points[best_moves["average"]] - expected_points[best_moves["target"]]
nb.value("yahtzee-target.example.points-lost", expected_loss, ".2f")
nb.table(
    "yahtzee-target-example",
    ["Aim", "Keep", "Expected points to come", f"Best chance of {need} more"],
    rows,
    ["", "", ".2f", ".2%"],
    title="Yahtzee: the best keep for the average and for a target",
    caption=f"""The best keep for each aim from a first roll of {literal(roll)}, with
    {", ".join(map(box_name, open_boxes))} open ({literal(game.name)}; floating point). Each column
    assumes the best play for its own aim afterwards.""",
)

# %% [markdown] tags=["defaults"]
# For the average under `free-joker`, keep {{yahtzee-target.example.average.keep}} and go for the
# straight. But a straight and the best Chance make only 70, so 75 cannot be had without a Yahtzee.
# Keeping {{yahtzee-target.example.target.keep}} gives up {{yahtzee-target.example.points-lost}}
# points on average, and lifts the chance from {{yahtzee-target.example.average.chance}} to
# {{yahtzee-target.example.target.chance}}.

# %% [markdown]
# ## Every target from the start
#
# One backward pass answers all targets at once, since each is just another need on the empty card.
# It is the longest Yahtzee solve in this collection. For comparison, the chance of a target when
# playing for the average is the tail of its distribution ([notebook 04](04-expectations.ipynb)).

# %%
max_target = min(highest, target.maximum(game.rules))
targets = np.arange(max_target + 1)
optimal_probabilities = target.chances(game.rules, max_target)
# The baseline is the policy that maximizes the expected score.
baseline_distribution = game.distribution()
baseline_probabilities = np.array([baseline_distribution.at_least(score) for score in targets])
gaps = optimal_probabilities - baseline_probabilities
assert gaps.min() > -1e-12
gaps[gaps <= 1e-12] = 0  # such a gap is rounding noise

# %% tags=["hide-input"]
if max_target >= 250:
    table_targets = range(150, max_target + 1, 50)
else:
    table_targets = range(max_target, 0, -max(max_target // 6, 1))[::-1]
rows = []
for score in table_targets:
    optimal, baseline = optimal_probabilities[score], baseline_probabilities[score]
    rows.append([score, optimal, baseline, optimal / baseline if baseline else None])
nb.table(
    "yahtzee-targets",
    ["Target", "Playing for it", "Playing for the average", "Ratio"],
    rows,
    ["", ".4%", ".4%", ".3f"],
    title="Yahtzee: the chance of reaching each target",
    caption=f"""The chance of at least each score ({literal(game.name)}; floating point). Play for
    the average breaks ties by the rule larger-earlier.""",
)
if nb.at_defaults:
    nb.check("literature.targets", optimal_probabilities[[200, 250, 300]])
    for policy_key, objective, probabilities in [
        ("best", "that score", optimal_probabilities),
        ("average", "the average", baseline_probabilities),
    ]:
        nb.value(f"yahtzee-target.300.{policy_key}.short", probabilities[300], ".1%")
        for score in table_targets:
            nb.value(
                f"yahtzee-target.{score}.{policy_key}",
                probabilities[score],
                ".4%",
                what=f"Yahtzee, free joker: the chance of {score} or more, playing for {objective}",
            )
    smaller_later_distribution = game.distribution(strategies.TIE_RULES[1])
    kolmogorov_distance = max(
        abs(baseline_distribution.at_least(score) - smaller_later_distribution.at_least(score))
        for score in baseline_distribution.scores
    )
    nb.bound("yahtzee-target.tie-rule", kolmogorov_distance)

# %% [markdown] tags=["defaults"]
# Under `free-joker` the three published chances agree with ours. The other way of choosing between
# tied moves (notebook 04) changes the chances of play for the average by less than
# {{yahtzee-target.tie-rule}}.

# %% [markdown]
# Here are the whole curves, and the gap between them.

# %% tags=["hide-input"]
# Of the targets whose gaps are tied for the maximum, the peak is the lowest.
peak_target, *tied_targets = targets[gaps > gaps.max() - TOLERANCE]
peak_text = str(peak_target)
if tied_targets:
    peak_text += f" (tied with {len(tied_targets)} higher targets)"
nb.value("yahtzee-target.peak", peak_target)
nb.value("yahtzee-target.peak.gain", 100 * gaps[peak_target], ".1f")
nb.value("yahtzee-target.even", targets[optimal_probabilities > 0.5 - TOLERANCE].max())
nb.value("yahtzee-target.even.average", targets[baseline_probabilities > 0.5 - TOLERANCE].max())
nb.answer(f"""Playing for a target gains the most at {peak_text}: it is reached in
{optimal_probabilities[peak_target]:.1%} of games, against {baseline_probabilities[peak_target]:.1%}
when playing for the average. Rules: {literal(game.name)}.""")

figure, (probability_ax, gap_ax) = axes(2, 1, height=4.2, sharex=True, height_ratios=[2, 1])
probability_ax.plot(
    targets, 100 * optimal_probabilities, color=BLUE, label="playing for that target"
)
probability_ax.plot(
    targets, 100 * baseline_probabilities, "--", color=RED, label="playing for the average"
)
probability_ax.set(ylabel="Chance of at least\nthe target (%)", ylim=(0, 102))
probability_ax.legend()
gap_ax.plot(targets, 100 * gaps, color=BLUE)
gap_ax.set(xlabel="Target", ylabel="Gap (percentage\npoints)")
gap_ax.set(xlim=(max_target // 4, max_target), ylim=(0, None))
for ax in (probability_ax, gap_ax):
    ax.grid()
nb.figure(
    "yahtzee-target",
    figure,
    rules=game.name,
    title="Yahtzee: playing for a target against playing for the average",
    alt=f"""Two falling curves of the chance of each target up to {max_target}, and below them the
    gap between the two. The gap is widest at {peak_text}, at {100 * gaps[peak_target]:.1f}
    percentage points.""",
    caption="""The best chance of each target, the chance when playing for the average, and the gap
    between them, in floating point.""",
    data={
        "target": targets,
        "best_chance": optimal_probabilities,
        "best_average_policy": baseline_probabilities,
    },
)

# %% [markdown] tags=["defaults"]
# The solid curve does not describe one player: each target has a *strategy*, a move for every
# decision, of its own. Under `free-joker` the gap is widest at a target of {{yahtzee-target.peak}},
# where it is {{yahtzee-target.peak.gain}} percentage points. The highest score that can be made an
# even bet is {{yahtzee-target.even}}, against {{yahtzee-target.even.average}} when playing for the
# average.
#
# ## Exercises
#
# These are for the rules `free-joker`.
#
# **1.** Only Chance is open, the Yahtzee box holds a zero, and you need 30. Find the best chance
# with pencil and paper.
#
# <details><summary>Solution</summary>
#
# Every die must show a six within three throws: $(1 - (5/6)^3)^5$, or
# {{yahtzee-target.exercise.sixes}}.
#
# </details>
#
# **2.** For any one strategy, the chances of at least 1, 2, 3, ... points add up to its mean. Add
# up the best chances in the position of exercise 1. Why is the sum above the best average?
#
# <details><summary>Solution</summary>
#
# With `chance_only` for that position, `target.chances(game.rules, 30, chance_only)[1:].sum()` is
# {{yahtzee-target.exercise.area}}, and the best average is {{yahtzee-target.exercise.mean}}. Each
# term comes from its own strategy, and no one strategy is the best for all of them.
#
# </details>
#
# The cell below computes these answers.

# %% tags=["hide-cell"]
if nb.at_defaults:
    chance_only = Position(frozenset(["chance"]))
    five_sixes_probability = (1 - Fraction(5, 6) ** 3) ** 5
    assert compute_success_probability(chance_only, 30) == five_sixes_probability
    nb.value("yahtzee-target.exercise.sixes", five_sixes_probability, ".2%")
    tail_sum = target.chances(game.rules, 30, chance_only)[1:].sum()
    nb.value("yahtzee-target.exercise.area", tail_sum, ".2f")
    nb.value("yahtzee-target.exercise.mean", game.solve(open="chance", yahtzee=0).value, ".2f")
