# %% [markdown]
# # Farkle: keep one 1 or both? And is a triple worth the risk?
#
# **Question.** Two Farkle players have asked for advice.
#
# 1. The author of [an unsigned blog post](../paper/references.bib#unsigned) throws three dice and
#    gets two 1s, as in 114. Is it better to keep one 1 and throw two dice, or to keep both and
#    throw one? The blogger keeps one.
# 2. A reader of Cap Khoury's
#    ["Multinomial Coefficients and Farkle"](../paper/references.bib#khoury2009) (2009) has four
#    dice left. Is the chance of three alike worth the risk of throwing them?
#
# **Answer.** Under the rules of Farkle on Facebook:
#
# 1. Keep both 1s. If you want the most points from the turn, bank them
#    ([the table](#table-farkle-one-or-both)). The blogger wants something else: 10,500 points in
#    ten turns. On the first of those turns, throw the last die if you held less than
#    {{choice.chase-bank-from}} points before the two 1s, and otherwise bank.
# 2. For the most points from the turn, throw four dice if you hold less than {{choice.four-with}}
#    points ([the table](#table-farkle-triple-worth)). If only ones and fives scored, you would stop
#    at {{choice.four-without}}.
#
# **Words.** To *keep* dice is to set them aside for their points: 100 for a 1, and 50 for a 5. To
# *bank* is to end the turn and add its points to your score. A *farkle* is a throw that scores
# nothing, and loses the turn's points. When all six dice have scored you have *hot dice*, and may
# throw all six again. The points *held* are those set aside before the throw in question. With
# three dice left that is at least 150, so after 114 you could bank at least 350.
# [Notebook 07](07-best-turn.ipynb#section-rules) gives the rules in full.

# %% tags=["hide-input"]
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import numpy as np
import sympy
from matplotlib.patches import Patch

from compendium.figures import BLUE, GREY, PALE, axes
from compendium.notebook import Notebook, show
from hotdice.farkle import goals, odds
from hotdice.farkle.moves import Position
from hotdice.farkle.rules import PRESETS

nb = Notebook("08-one-or-both")
RULES = PRESETS["facebook"]

# %% [markdown]
# ## Two 1s: an estimate by hand
#
# The blogger prefers two dice because they score more often than one. That is true, but a last die
# that scores brings hot dice, and those are valuable. Let $t$ be the points held. Suppose that hot
# dice add $h$ to whatever you hold, and that without them you bank after the next throw. A die that
# scores is a 1 or a 5, so it brings 75 on average.
#
# - **Keep both,** for 200. The last die scores one time in three, and then you have hot dice.
# - **Keep one,** for 100. Of the 36 throws of two dice, exactly one die scores in 16. Both score
#   in 4, and then you have hot dice.
#
# The two are equally good at this value of $t$:

# %%
t, h = sympy.symbols("t h")
keep_both_value = sympy.Rational(1, 3) * (t + 200 + 75 + h)
keep_one_value = sympy.Rational(16, 36) * (t + 100 + 75) + sympy.Rational(4, 36) * (
    t + 100 + 150 + h
)
(indifference_point,) = sympy.solve(keep_one_value - keep_both_value, t)
sympy.Eq(t, indifference_point)

# %% [markdown]
# So throwing one die is better until the points held nearly match what hot dice add. The solution
# of [notebook 07](07-best-turn.ipynb) gives $h$. It also gives the true *worth* of each move: the
# average points of the turn, with perfect play afterwards.

# %%
optimal_turn = goals.solve(RULES, "turn")
ACTION_LABELS = ["Keep one, throw two", "Keep both, throw one", "Keep both, bank"]
KEEP_ONE, KEEP_BOTH, BANK = range(3)


def compute_q_values(turn, held):
    """Return the action values after throwing 114 with `held` points; NaN for an illegal bank."""
    bank_value = turn.bank(held + 200) if turn.can_bank(1, held + 200) else np.nan
    return [turn.roll(2, held + 100), turn.roll(1, held + 200), bank_value]


def select_action(q_values):
    """Return the index of the highest action value. No two may tie, within a relative 1e-9."""
    best_actions = np.flatnonzero(np.isclose(q_values, max(q_values), rtol=1e-9, atol=0))
    assert len(best_actions) == 1, f"actions {best_actions} tie: q_values={q_values}"
    return best_actions[0]


held_points = np.arange(150, 1001, 50)
points_q_values = np.array([compute_q_values(optimal_turn, held) for held in held_points])
prefers_keep_one = np.array([select_action(row[:BANK]) == KEEP_ONE for row in points_q_values])
keep_one_threshold = held_points[prefers_keep_one][0]
hot_dice_value = optimal_turn.best(6, 650) - 650
estimated_threshold = indifference_point.subs(h, hot_dice_value)

assert (prefers_keep_one == (held_points >= keep_one_threshold)).all()
assert abs(estimated_threshold - keep_one_threshold) < 25  # half a step of the score grid
for held in range(150, 20_000, 50):
    assert select_action(compute_q_values(optimal_turn, held)) == BANK
nb.value("choice.one-from", keep_one_threshold)
nb.value("choice.hot", hot_dice_value, ".0f")
nb.value("choice.by-hand", estimated_threshold, ".0f")
nb.table(
    "farkle-one-or-both",
    ["Held", *ACTION_LABELS],
    [[held, *row] for held, row in zip(held_points[:8], points_q_values)],
    ".1f",
    title="Farkle: the worth of each move when three dice show two 1s",
    caption="""The average points of the turn after a throw such as 114, by the points held before
    it. The penalty is ignored. Floating point. Rules: Facebook Farkle.""",
)

# %% [markdown]
# Hot dice add about {{choice.hot}} points here, so the estimate says that the two ways of throwing
# are equal at {{choice.by-hand}} points held. The table agrees: keeping one is the better way to
# throw from {{choice.one-from}} on. But banking beats both in every row.
#
# ## Two 1s when the aim is 10,500
#
# The blogger wants the high score, 10,500 points in ten turns, and a small bank does little for
# that. So we now value each move by the *chance of reaching that target* with perfect play
# afterwards. [Notebook 09](09-ten-turns.ipynb) derives those chances. The table is for the first of
# the ten turns.


# %%
def solve_target_turn(turns_left, target):
    """Solve the next turn for the maximum probability of `target` points in `turns_left` turns."""
    return goals.solve(RULES, "target", Position(turns=turns_left, target=target))


first_turn = solve_target_turn(10, 10_500)
target_q_values = np.array([compute_q_values(first_turn, held) for held in held_points])
target_actions = np.array([select_action(row) for row in target_q_values])
bank_threshold = held_points[target_actions == BANK][0]
assert (target_actions == np.where(held_points < bank_threshold, KEEP_BOTH, BANK)).all()

relative_regret = 1 - target_q_values[0, KEEP_ONE] / target_q_values[0, KEEP_BOTH]
nb.value("choice.chase-bank-from", bank_threshold)
nb.value("choice.chase-loss", relative_regret, ".0%")
rows = [[held, *row] for held, row in zip(held_points[:8], target_q_values)]
show(["Held", *ACTION_LABELS], rows, ".3%")

# %% [markdown]
# With few points held, throwing again now pays, but with *one* die. With 150 held, keeping one 1
# gives a chance that is {{choice.chase-loss}} smaller than keeping both. The plot puts the two
# goals side by side. In each, the best move is the highest line.

# %% tags=["hide-input"]
figure, (points_ax, target_ax) = axes(1, 2, height=3.1)
for action, label in enumerate(ACTION_LABELS):
    points_ax.plot(held_points, points_q_values[:, action], label=label)
    target_ax.plot(held_points, 100 * target_q_values[:, action])
points_ax.set(title="Most points", xlabel="Points held", ylabel="Average points of the turn")
target_ax.set(title="10,500 in ten turns, first turn", xlabel="Points held", ylabel="Chance (%)")
figure.legend(loc="outside upper center", ncols=3)
action_keys = ["keep_one", "keep_both", "bank"]
nb.figure(
    "farkle-one-or-both",
    figure,
    title="Farkle: keep one 1 or both, under two goals",
    alt="""Two panels with a line for each of three moves. For the most points, keeping both and
    banking is always highest. For 10,500 in ten turns, keeping both and throwing one die is highest
    below {{choice.chase-bank-from}} points held, and banking is from there on.""",
    rules="Facebook Farkle",
    caption="""The worth of each move when three dice show two 1s and a die that does not score, in
    floating point. The points held do not include the 1s.""",
    data={"held": held_points}
    | {f"{name}_points": values for name, values in zip(action_keys, points_q_values.T)}
    | {f"{name}_chance": values for name, values in zip(action_keys, target_q_values.T)},
)

# %% [markdown]
# Is keeping one ever best? We try targets from 500 to 14,000, with one, two, five or ten turns
# left, and 150 to 1,000 points held.

# %%
targets = np.arange(500, 14_001, 250)


def compute_optimal_actions(turns_left):
    """Return the optimal action at [target, points held]."""
    actions = []
    for target in targets:
        turn = solve_target_turn(turns_left, target)
        actions.append([select_action(compute_q_values(turn, held)) for held in held_points])
    return np.array(actions)


optimal_actions = {turns_left: compute_optimal_actions(turns_left) for turns_left in (1, 2, 5, 10)}
action_counts = Counter(np.ravel(list(optimal_actions.values())))
nb.value("choice.positions", action_counts.total())
nb.value("choice.one-best", action_counts[KEEP_ONE])
rows = [[label, action_counts[action]] for action, label in enumerate(ACTION_LABELS)]
show(["Best move", "Positions"], rows)

# %% [markdown]
# Keeping one is best in {{choice.one-best}} of these {{choice.positions}} positions. So keep both,
# and choose between throwing the last die and banking. The map shows that choice. The more you need
# from each remaining turn, the more points you should be willing to risk on the last die.

# %% tags=["hide-input"]
figure, panels = axes(1, 2, height=3.1, sharey=True)
action_colours = {KEEP_BOTH: BLUE, BANK: PALE}
for ax, turns_left in zip(panels, (10, 5)):
    for action, colour in action_colours.items():
        target_indices, held_indices = np.nonzero(optimal_actions[turns_left] == action)
        x, y = targets[target_indices], held_points[held_indices]
        ax.bar(x, height=50, width=250, bottom=y - 25, color=colour, snap=True)
    ax.set(title=f"{turns_left} turns left", xlabel="Points still needed", xticks=[0, 5000, 10_000])
panels[0].set(ylabel="Points held")
figure.legend(
    handles=[
        Patch(facecolor=colour, edgecolor=GREY, label=ACTION_LABELS[action])
        for action, colour in action_colours.items()
    ],
    loc="outside upper center",
    ncols=2,
)
nb.figure(
    "farkle-one-or-both-map",
    figure,
    title="Farkle: throw the last die or bank, when playing for a target",
    alt="""Two maps of the best move, for ten and five turns left, by points needed and points held.
    Throwing the last die is best where many points are needed and few are held, and banking
    elsewhere. The region for throwing is much larger with five turns left.""",
    rules="Facebook Farkle",
    caption="""The move with the best chance of reaching a target, when three dice show two 1s.
    Floating point. The points held do not include the 1s.""",
    data={"needed": targets.repeat(len(held_points)), "held": np.tile(held_points, len(targets))}
    | {
        f"turns_{turns_left}": np.take(action_keys, optimal_actions[turns_left].ravel())
        for turns_left in (10, 5)
    },
)

# %% [markdown]
# ## Is the triple worth the risk?
#
# Khoury's reader would risk a farkle with four dice for the chance of a *triple*, three or more
# alike. [Notebook 02](02-three-of-a-kind.ipynb#table-farkle-three-alike) gives that chance, but it
# cannot decide alone: what you may lose grows with the points held, and what you may win does not.
# We split the mean score of a throw into what its ones and fives would bring alone, and what
# triples add. Then we find the best turn twice: under Facebook's rules, and with only ones and
# fives scoring.

# %%
SINGLES_ONLY_RULES = replace(RULES, triples=(0,) * 6, straight=0, three_pairs=0)


def compute_bank_threshold(rules, dice_count):
    """Return the minimum points at which the optimal turn banks with `dice_count` dice left."""
    threshold, _ = goals.solve(rules).chart(dice_count, up_to=20_000)[0]
    return threshold


rows, triple_rewards = [], {}
for dice_count in (3, 4, 5):  # too few dice for a straight or three pairs
    singles_reward = 25 * dice_count
    assert odds.mean_score(SINGLES_ONLY_RULES, dice_count) == singles_reward
    triple_count = odds.count(dice_count, lambda throw: max(Counter(throw).values()) >= 3)
    triple_rewards[dice_count] = odds.mean_score(RULES, dice_count) - singles_reward
    rows.append(
        [
            dice_count,
            odds.farkle(RULES, dice_count),
            Fraction(triple_count, 6**dice_count),
            singles_reward,
            triple_rewards[dice_count],
            compute_bank_threshold(RULES, dice_count),
            compute_bank_threshold(SINGLES_ONLY_RULES, dice_count),
        ]
    )
nb.value("choice.four-with", compute_bank_threshold(RULES, 4))
nb.value("choice.four-without", compute_bank_threshold(SINGLES_ONLY_RULES, 4))
nb.value("choice.four-extra", triple_rewards[4], ".0f")
nb.table(
    "farkle-triple-worth",
    ["Dice", "Farkle", "Triple", "1s and 5s gain", "Triples add", "Bank from", "1s and 5s only"],
    rows,
    ["", ".1%", ".1%", "", ".1f", ",", ","],
    title="Farkle: what triples add to a throw",
    caption="""The exact chances of a farkle and of three or more alike, and the mean score of a
    throw in two parts. The last two columns give the points from which to bank for the best turn,
    under Facebook's rules and if only ones and fives scored.""",
)

# %% [markdown]
# The reader is right to take the risk, up to a point. With four dice, triples add
# {{choice.four-extra}} points to the mean throw, and save some throws from being farkles. With the
# straight and three pairs, they also make hot dice worth more. Together these raise the points from
# which to bank from {{choice.four-without}} to {{choice.four-with}}.
#
# ## Exercises
#
# **1.** You hold 150 and throw 455. You cannot reach the 300 that banking needs. Do you keep one 5
# or both?
#
# <details><summary>Solution</summary>
#
# Both. One die with 250 is worth {{choice.exercise.both}}, and two dice with 200 are worth
# {{choice.exercise.one}}.
#
# </details>
#
# **2.** It is the last turn. You hold 150, have thrown 114, and need 400 in all. Find by hand your
# chance if you keep both 1s, and if you keep one.
#
# <details><summary>Solution</summary>
#
# Keep both and any score wins: {{choice.exercise.last-both}}. Keep one and you are 150 short. Two
# scoring dice win at once, except two 5s, which leave you one good throw of six dice short. One
# scoring die leaves a last die that must score, and if both of those are 5s you again need one good
# throw of six. That comes to {{choice.exercise.last-one}}.
#
# </details>
#
# The cell below computes these answers.

# %% tags=["hide-cell"]
six_dice_success = 1 - odds.farkle(RULES, 6)
# The 36 throws of two dice: 11, 15 and 51 win; 55 needs six dice to score; 8 throws have a single
# 1; and 8 have a single 5, after which the last die must be a 1, or a 5 and six dice that score.
expected_probability = (
    3 + six_dice_success + 8 * Fraction(1, 3) + 8 * (1 + six_dice_success) / 6
) / 36
keep_one_probability, keep_both_probability, _ = compute_q_values(solve_target_turn(1, 400), 150)
assert abs(keep_one_probability - expected_probability) < 1e-12
assert optimal_turn.roll(1, 250) > optimal_turn.roll(2, 200)
nb.value("choice.exercise.both", optimal_turn.roll(1, 250), ".1f")
nb.value("choice.exercise.one", optimal_turn.roll(2, 200), ".1f")
nb.value("choice.exercise.last-both", keep_both_probability, ".1%")
nb.value("choice.exercise.last-one", keep_one_probability, ".1%")
