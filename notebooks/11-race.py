# %% [markdown] tags=["defaults"]
# # Farkle as a race: the fewest turns to 10,000
#
# **Question.** A Farkle player can try to reach 10,000 in the fewest turns, or to score the most
# points per turn. In a reply below his article
# [Multinomial Coefficients and Farkle](../paper/references.bib#khoury2009), Cap Khoury points out
# that these goals are not quite the same. How different are they?
#
# **Answer.** He is right, and the difference is small. The fastest strategy needs
# {{race.best-rounded}} turns on average. The strategy with the most points per turn needs
# {{race.blind-loss}} turns more, which is {{race.blind-percent}}. If its player at least banks as
# soon as that ends the race, the loss is {{race.finishing-loss}} turns, or
# {{race.finishing-percent}}. [This table](#table-farkle-race) compares five strategies.
#
# The rules are [Facebook's](../docs/rules.md). Every turn must bank at least 300, even the last.
# The third farkle in a row costs 500, but a score cannot fall below -2,500. All numbers are
# floating-point, and none is simulated.

# %% [markdown]
# ## Words
#
# - To **bank** is to end the turn and add its points to your score: you hold 450, and stop.
# - A **farkle** is a throw that scores nothing, such as 2346. It loses the turn's points.
# - A **payoff** says what each way of ending a turn is worth. In a race, it is the number of turns
#   still needed.
# - The **best-turn** strategy of [notebook 07](07-best-turn.ipynb) has the most points in one turn,
#   and ignores the penalty. The **best-average** strategy allows for it, and so has the most points
#   per turn in the long run.
# - A **finishing** player banks whenever that reaches the target: when 500 short, such a player
#   banks 500 even with five dice left.

# %% tags=["parameters"]
rules = "facebook"  # a preset or a rules file
target = None  # the score to reach, if not the rules' own

# %% tags=["hide-input"]
from functools import cache

import numpy as np
import sympy

from compendium.figures import axes
from compendium.notebook import Notebook, literal, show
from hotdice import Farkle
from hotdice.farkle import goals, strategies
from hotdice.farkle.moves import FARKLE, Position, play
from hotdice.farkle.turn import Turn

nb = Notebook(
    "11-race",
    given={"rules": rules, "target": target},
    defaults={"rules": "facebook", "target": None},
)
game = Farkle(rules) if target is None else Farkle(rules, target=target)
rules_label = "Facebook Farkle" if nb.at_defaults else game.name
TARGET, STEP = game.rules.target, game.rules.step

# %% [markdown]
# ## The last turn, by hand
#
# Let $R_f(s)$ be the fewest expected turns from a score of $s$, after $f$ farkles in a row. Close
# to the target any bank ends the race, unless the rules ask for an exact finish, so the player need
# only make a farkle as unlikely as possible. Call that least chance $p$. Write $B$ for the turns
# needed after a third farkle has set the score back by the penalty. Then $R_0 = 1 + pR_1$,
# $R_1 = 1 + pR_2$ and $R_2 = 1 + pB$, so $R_0$ is:

# %%
p, B, R0, R1, R2 = sympy.symbols("p B R_0 R_1 R_2")
equations = [sympy.Eq(R0, 1 + p * R1), sympy.Eq(R1, 1 + p * R2), sympy.Eq(R2, 1 + p * B)]
closed_form = sympy.solve(equations, [R0, R1, R2])[R0]
closed_form

# %% [markdown]
# `Turn(rules, payoff)` plays one turn perfectly for any payoff. If every bank pays 1, its value is
# $1 - p$. The library's table of $R$ must fit the formula.

# %%
race_table = game.table("race")


@cache
def get_expected_turns(score, farkles=0):
    """Return R from the table, for a player who has met any opening minimum."""
    if score >= TARGET:
        return 0.0
    clamped_score = max(score, race_table.score.min())
    is_state = (race_table.score == clamped_score) & (race_table.farkles == farkles)
    return race_table.value[is_state & race_table.get("on_board", True)].item()


failure_probability = 1 - Turn(game.rules, lambda points: 1).value
# The score that is one minimum bank short of the target.
last_turn_score = max(TARGET - game.rules.minimum(), 0) // STEP * STEP
expected_turns = get_expected_turns(last_turn_score)
if TARGET - last_turn_score <= game.rules.minimum() and not game.rules.exact_finish:
    turns_after_penalty = get_expected_turns(last_turn_score - game.rules.penalty)
    formula_turns = closed_form.subs({p: failure_probability, B: turns_after_penalty})
    assert abs(formula_turns - expected_turns) < 1e-10
nb.value("race.fails", failure_probability, ".1%")
print(
    f"p = {failure_probability:.6f}, "
    f"and the race takes {expected_turns:.6f} turns from {last_turn_score:,}"
)

# %% [markdown]
# ## The whole race
#
# In general, $R$ is 1 for this turn, plus the turns still needed after it. Banking $t$ points
# leaves $R_0(s + t)$ turns, which is 0 at the target. A farkle leaves $R_{f+1}(s)$, or
# $R_0(s - \text{penalty})$ if it is the third. The player wants this payoff to be small.
#
# The penalty leads back to lower scores, so the table cannot be filled in one pass from the top.
# The library uses *policy iteration*. For a fixed strategy the equations are linear, so it solves
# them. It then finds the best turn from each score with those payoffs, which gives a better
# strategy, and repeats until nothing improves. The equations have only one solution, so we can
# check the table by putting it back into them.


# %%
def apply_bellman_operator(score, farkles):
    """Return R at one state, by solving one turn with the table as its terminal values."""
    state = Position(score=score, farkles=farkles, target=TARGET)
    _, farkle_state = play(game.rules, state, FARKLE)
    turn = Turn(
        game.rules,
        payoff=lambda banks: [get_expected_turns(score + points) for points in banks],
        farkle=get_expected_turns(farkle_state.score, farkle_state.farkles),
        lower_is_better=True,
        need=TARGET - score if game.rules.exact_finish else None,
    )
    return 1 + turn.value


for score, farkles in zip(race_table.score[::13].tolist(), race_table.farkles[::13].tolist()):
    residual = apply_bellman_operator(score, farkles) - get_expected_turns(score, farkles)
    assert abs(residual) < 1e-9

# %% tags=["hide-input"]
optimal_turns = game.solve("race").value
nb.value("race.best", optimal_turns, ".6f")
nb.value(
    "race.best-rounded",
    optimal_turns,
    ".2f",
    what="Facebook Farkle: the fewest turns, on average, to reach 10,000",
)
nb.value("race.naive", TARGET / game.solve("average").value, ".2f")
nb.answer(f"""The fastest strategy needs {optimal_turns:.2f} turns on average to bank {TARGET:,}.
[This table](#table-farkle-race) says what others lose. Rules: {literal(rules_label)}.""")
farkle_counts = np.unique(race_table.farkles).tolist()
intermediate_scores = [TARGET * percent // 100 // STEP * STEP for percent in (50, 90)]
tabulated_scores = {race_table.score.min(), 0, last_turn_score, *intermediate_scores}
show(
    ["Score", *(f"Turns needed; farkles in a row: {count}" for count in farkle_counts)],
    [
        [score, *(get_expected_turns(score, count) for count in farkle_counts)]
        for score in sorted(tabulated_scores)
    ],
    ".3f",
)

# %% [markdown] tags=["defaults"]
# Under Facebook's rules, dividing 10,000 by the best average of a turn gives {{race.naive}} turns.
# The race takes longer, because the last bank passes the target and its extra points are wasted.

# %% [markdown]
# ## What the best average loses
#
# The same linear equations score any strategy. The best-turn and best-average strategies never look
# at the score, and so will risk a race that they could end. No person would, so we also try each as
# a finishing strategy, which banks the target whenever some choice of dice allows it.

# %%
policies = {
    "Fastest": strategies.best(game.rules, "race"),
    "Best average, finishing": strategies.best(game.rules, "average", finishing=True),
    "Best turn, finishing": strategies.best(game.rules, "turn", finishing=True),
}
if not game.rules.exact_finish:  # an exact finish needs a policy that depends on the score
    policies["Best average"] = strategies.best(game.rules, "average")
    policies["Best turn"] = strategies.best(game.rules, "turn")

evaluations = {name: strategies.race(policy) for name, policy in policies.items()}
assert abs(evaluations["Fastest"].loss).max() < 1e-9
assert all(evaluation.loss.min() > -1e-9 for evaluation in evaluations.values())

# %% tags=["hide-input"]
# Select one state for each score from 0 up: no consecutive farkles, and on the board unless at 0.
is_selected = (race_table.score >= 0) & (race_table.farkles == 0)
has_points = race_table.score > 0
is_selected &= race_table.get("on_board", has_points) == has_points
scores = race_table.score[is_selected]
regrets = {name: evaluation.loss[is_selected] for name, evaluation in evaluations.items()}
plotted_policies = {"average": "Best average", "average_finishing": "Best average, finishing"}
plotted_policies = {key: name for key, name in plotted_policies.items() if name in policies}

if nb.at_defaults:
    for key, name in zip(["blind", "finishing"], plotted_policies.values()):
        nb.value(f"race.{key}", optimal_turns + regrets[name][0], ".3f")
        nb.value(f"race.{key}-loss", regrets[name][0], ".3f")
        nb.value(f"race.{key}-percent", regrets[name][0] / optimal_turns, ".1%")
nb.table(
    "farkle-race",
    ["Strategy", "Expected turns", "Turns lost"],
    [
        [name, evaluation.value[is_selected][0], regrets[name][0]]
        for name, evaluation in evaluations.items()
    ],
    ".4f",
    title=f"Farkle: the expected turns to bank {TARGET:,}, by strategy",
    caption=f"""A *finishing* strategy banks the target as soon as it can. Floating point. Rules:
    {literal(rules_label)}.""",
)

# %% [markdown]
# ## Where the loss arises
#
# At each score, we ask the fastest strategy for the fewest points that it banks with one, two and
# three dice set aside.


# %%
def get_bank_threshold(turn, dice_count):
    """Return the minimum points at which the solved `turn` banks, or NaN if it never does."""
    held_points = range(0, TARGET + 1, STEP)
    return next((held for held in held_points if turn.banks(dice_count, held)), np.nan)


plotted_dice_counts = range(game.rules.dice - 3, game.rules.dice)
endgame_scores = scores[scores >= TARGET - 4000].tolist()
thresholds = {}
for score in endgame_scores:
    turn = goals.solve(game.rules, "race", Position(score=score))
    thresholds[score] = {
        dice_count: get_bank_threshold(turn, dice_count) for dice_count in plotted_dice_counts
    }

# %% [markdown] tags=["defaults"]
# Under Facebook's rules, at the start of the race, these are the same as for the best average. The
# left plot shows how they change near the end. They ripple, as it begins to matter just where a
# bank lands. Then they slope down, because the player banks whatever ends the race, or comes within
# 300 of ending it.
#
# The right plot shows the turns that best-average play loses, from each score of 8,000 or more.
# From lower scores the loss hardly changes: a finishing player loses {{race.finishing-loss}}
# turns from the start, and still {{race.loss-late}} from 7,000. So nearly all of it arises in the
# last few turns. The worst score is {{race.worst-score}}. There the best-average player banks 300
# or 350, and then needs another turn with a whole 300 in it. The fastest player rolls on for the
# {{race.worst-need}} that end the race.

# %% tags=["hide-input"]
figure, (threshold_ax, regret_ax) = axes(1, 2, height=3.3)
for dice_count in reversed(plotted_dice_counts):
    curve = [thresholds[score][dice_count] for score in endgame_scores]
    threshold_ax.plot(endgame_scores, curve, label=f"{dice_count} dice left")
threshold_ax.set(ylabel="Points at which the fastest play banks")
threshold_ax.yaxis.set_major_formatter("{x:,.0f}")
is_near_target = scores >= TARGET - 2000
for name, marker in zip(plotted_policies.values(), "os"):
    curve = regrets[name][is_near_target]
    regret_ax.plot(scores[is_near_target], curve, marker=marker, ms=2.5, linewidth=1, label=name)
regret_ax.set(ylabel="Turns lost from this score on")
for ax in (threshold_ax, regret_ax):
    ax.set(xlabel="Score", ylim=(0, 1.25 * ax.get_ylim()[1]))
    ax.locator_params(axis="x", nbins=3, steps=[1, 2, 5, 10])
    ax.xaxis.set_major_formatter("{x:,.0f}")
threshold_ax.legend(loc="upper right")
regret_ax.legend(loc="upper left")

columns = {"score": scores, "turns": race_table.value[is_selected]}
for key, name in plotted_policies.items():
    columns[f"loss_{key}"] = regrets[name].round(8) + 0.0  # adding 0.0 turns -0.0 into 0.0
for dice_count in plotted_dice_counts:
    columns[f"bank_from_{dice_count}"] = [
        thresholds[score][dice_count] if score in thresholds else "" for score in scores
    ]
nb.figure(
    "farkle-race",
    figure,
    title=f"Farkle: the end of the race to {TARGET:,}",
    alt="""Two plots against the score. On the left, the points at which the fastest strategy banks
    stay level and then slope down towards the target. On the right, the turns that best-average
    play loses ripple more and more as the target nears.""",
    rules=rules_label,
    caption="""Left: the fewest points that the fastest strategy banks. Right: the turns that
    best-average play loses against it, over the end of the race. *Finishing* play banks the target
    as soon as it can. No farkles in a row; floating point.""",
    data=columns,
)

# %% [markdown] tags=["defaults"]
# ## Exercises
#
# These are for Facebook's rules.
#
# **1.** Is a score of 9,950 any better than 9,700?
#
# <details><summary>Solution</summary>
#
# Barely: it needs {{race.exercise.near}} turns against {{race.exercise.far}}. Either way you must
# bank 300, which fails {{race.fails}} of the time. The extra points help only after a penalty.
#
# </details>
#
# **2.** You have 9,000 and hold 700 with four dice left. The best-average strategy would roll.
# Should you?
#
# <details><summary>Solution</summary>
#
# No. Counting this turn, banking needs {{race.exercise.bank}} turns and rolling
# {{race.exercise.roll}}. Banking leaves exactly the 300 that a last turn must score anyway.
#
# </details>
#
# The cell below computes these answers, and checks what we said about the plots.
# [Notebook 12](12-two-players.ipynb) adds an opponent to the race.

# %% tags=["hide-cell"]
if nb.at_defaults:
    average_turn = goals.solve(game.rules, "average")
    first_race_turn = goals.solve(game.rules, "race")
    for dice_count in plotted_dice_counts:
        average_threshold = get_bank_threshold(average_turn, dice_count)
        assert get_bank_threshold(first_race_turn, dice_count) == average_threshold

    finishing_regrets = regrets["Best average, finishing"]
    is_maximal = finishing_regrets > finishing_regrets.max() - 1e-9
    (worst_score,) = scores[is_maximal].tolist()  # fails on a tie
    assert get_bank_threshold(average_turn, 2) == 300 and average_turn.banks(2, 350)
    worst_score_turn = goals.solve(game.rules, "race", Position(score=worst_score))
    for dice_count in range(1, 7):
        assert get_bank_threshold(worst_score_turn, dice_count) == TARGET - worst_score
    nb.value("race.loss-late", finishing_regrets[scores == 7000].item(), ".3f")
    nb.value("race.worst-score", worst_score)
    nb.value("race.worst-need", TARGET - worst_score)

    endgame_turn = goals.solve(game.rules, "race", Position(score=9000))
    assert endgame_turn.bank(700) < endgame_turn.roll(4, 700) and not average_turn.banks(4, 700)
    nb.value("race.exercise.near", get_expected_turns(9950), ".3f")
    nb.value("race.exercise.far", get_expected_turns(9700), ".3f")
    nb.value("race.exercise.bank", endgame_turn.bank(700), ".3f")
    nb.value("race.exercise.roll", endgame_turn.roll(4, 700), ".3f")
