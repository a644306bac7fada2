# %% [markdown]
# # Ties in Yahtzee: one best average, many best strategies
#
# **Question.** Sometimes two moves in solitaire Yahtzee give exactly the same average score. Does
# it matter which we take?
#
# **Answer.** Not for the average, and only very slightly for the spread. Under the `free-joker`
# rules of [notebook 03](03-optimal-yahtzee.ipynb), {{ties.count}} of the game's {{ties.decisions}}
# decisions are exact ties. All are about which dice to keep; no two boxes are ever tied for best.
# However the ties are broken, [the variance of the final score](#table-yahtzee-variance-range) lies
# between {{ties.variance.least}} and {{ties.variance.greatest}}. We found no earlier statement of
# this range, though our search was not systematic, and we have read the nearest works only in part.
#
# It explains a puzzle in Tom Verhoeff's [Optimal Solitaire Yahtzee Player:
# Trivia](../paper/references.bib#verhoeff), whose variance and standard deviation disagree in their
# last digits. Each fits one end of the range.

# %% tags=["hide-input"]
from fractions import Fraction
from math import sqrt

import numpy as np

from compendium.claims import entry, printed
from compendium.figures import BLUE, GREY, axes
from compendium.notebook import Notebook
from hotdice import Yahtzee
from hotdice.dice import spell, throws
from hotdice.yahtzee import exact, strategies, ties
from hotdice.yahtzee.moves import Position
from hotdice.yahtzee.rules import PRESETS, Rules, points
from hotdice.yahtzee.turn import TOLERANCE

nb = Notebook("16-ties")
rules = PRESETS["free-joker"]

# %% [markdown]
# ## A typical tie
#
# A *keep* is the dice that we do not reroll. Some ties between keeps are plain symmetry. Only
# Yahtzee is open, and the first roll is 11223. No face is better than another in that box, so
# keeping the ones is the same as keeping the twos.


# %%
def find_optimal_keeps(turn, dice, rerolls):
    """Return the keeps of `dice` with the maximum action value. `turn` must have exact values."""
    q_values = turn.keeps(dice, rerolls)
    max_q_value = max(q_values.values())
    return [keep for keep, q_value in q_values.items() if q_value == max_q_value]


yahtzee_turn = exact.turn(rules, Position(frozenset(["yahtzee"]), upper=63))
assert find_optimal_keeps(yahtzee_turn, (1, 1, 2, 2, 3), rerolls=2) == [(1, 1), (2, 2)]
nb.value("ties.typical", yahtzee_turn.keep((1, 1), rerolls=2))

# %% [markdown]
# Both are worth exactly {{ties.typical}} points, and the choice changes no chance on the card.
#
# ## A tie that matters
#
# Now let only Three of a Kind be open, with a zero in the Yahtzee box, 11236 on the table and one
# reroll left. The pair of ones makes three alike more often. The lone six makes them less often,
# for more points. We go through every throw of the other dice.


# %%
def compute_score_statistics(keep):
    """Return P(score > 0), the mean score and its variance, if `keep` has one reroll left."""
    throw_weights = throws(5 - len(keep))
    total_weight = sum(throw_weights.values())
    outcomes = [
        (Fraction(weight, total_weight), points(rules, "three-of-a-kind", keep + throw))
        for throw, weight in throw_weights.items()
    ]
    scoring_probability = sum(probability for probability, score in outcomes if score)
    mean = sum(probability * score for probability, score in outcomes)
    variance = sum(probability * (score - mean) ** 2 for probability, score in outcomes)
    return scoring_probability, mean, variance


statistics = {keep: compute_score_statistics(keep) for keep in [(1, 1), (6,)]}
(_, pair_mean, pair_variance), (_, six_mean, six_variance) = statistics.values()
three_of_a_kind_turn = exact.turn(rules, Position(frozenset(["three-of-a-kind"]), upper=63))
assert pair_mean == six_mean == three_of_a_kind_turn.roll((1, 1, 2, 3, 6), 1)
nb.value(
    "ties.example.mean",
    pair_mean,
    what="Yahtzee: the worth of either best keep of 11236, with one reroll for Three of a Kind",
)
nb.value(
    "ties.example.variance-pair",
    pair_variance,
    ".1f",
    what="Yahtzee: the variance after keeping 11 of 11236, with one reroll for Three of a Kind",
)
nb.value(
    "ties.example.variance-six",
    six_variance,
    ".1f",
    what="Yahtzee: the variance after keeping 6 of 11236, with one reroll for Three of a Kind",
)
nb.table(
    "yahtzee-tie-example",
    ["Keep", "Chance of scoring", "Mean", "Variance"],
    [[spell(keep), *statistics[keep]] for keep in statistics],
    ["", ".1%", "", ".2f"],
    title="Yahtzee: two tied keeps with different variances",
    caption="""The two best keeps from 11236 with one reroll left and only Three of a Kind open,
    under the free joker with no extra bonus to be won. The means are exactly equal.""",
)

# %% [markdown]
# By a coincidence of the numbers both keeps are worth {{ties.example.mean}}, and no keep is worth
# more. But the variance is {{ties.example.variance-pair}} for one and {{ties.example.variance-six}}
# for the other. So "the variance of optimal play" is not one number until we name a *tie rule*,
# which says how to choose between tied moves.
#
# ## True ties and near ones
#
# A *decision* is a position, one of the 252 rolls, and the number of rerolls left. A *position* is
# the scorecard between turns: the open boxes, the upper total and the points in the Yahtzee box.
# Upper totals at which the bonus is already won or lost count as one position. Floating point
# cannot be trusted to show a tie as equality, so the solver takes moves within a tolerance of the
# best as tied. Too tight a tolerance would miss true ties, and too loose a one would let in moves
# that are slightly worse. We count the tied decisions at several tolerances.


# %%
def count_ties_by_turn(tie_table):
    """Return the number of tied decisions in each turn, given a result of `ties.by_turn`."""
    return tie_table.first_keep + tie_table.second_keep + tie_table.box


tie_table = ties.by_turn(rules)
tie_count = count_ties_by_turn(tie_table).sum()
TOLERANCES = {"0": 0.0} | {
    f"$10^{{{exponent}}}$": 10.0**exponent for exponent in (-12, -10, -9, -8, -6)
}
counts_by_tolerance = {
    label: count_ties_by_turn(ties.by_turn(rules, tolerance)).sum()
    for label, tolerance in TOLERANCES.items()
}

# %% tags=["hide-input"]
decision_count = tie_table.decisions.sum()
nb.value("ties.states", tie_table.states.sum())
nb.value("ties.decisions", decision_count)
nb.value(
    "ties.count", tie_count, what="Yahtzee, free joker: the decisions with more than one best move"
)
nb.value(
    "ties.share",
    tie_count / decision_count,
    ".2%",
    what="Yahtzee, free joker: the share of decisions with more than one best move",
)
for decision_type in ["box", "second-keep", "first-keep"]:
    nb.value(f"ties.count.{decision_type}", tie_table[decision_type.replace("-", "_")].sum())
assert TOLERANCE in TOLERANCES.values() and not tie_table.box.any()
excess_counts = [count - tie_count for count in counts_by_tolerance.values()]
# Equality misses ties, 1e-12 to 1e-9 give one count, and 1e-8 admits near ties.
assert excess_counts[0] < 0 and excess_counts[1:4] == [0, 0, 0] and excess_counts[4] > 0
nb.value("ties.missed-by-equality", -excess_counts[0])
nb.table(
    "yahtzee-tie-tolerance",
    ["Tolerance", "Decisions taken as tied", "Beyond the true ties"],
    zip(counts_by_tolerance, counts_by_tolerance.values(), excess_counts),
    title="Yahtzee: the number of ties found at each tolerance",
    caption="""Decisions with a second move within each tolerance of the best, in floating point,
    over the {{ties.states}} unfinished positions of the free-joker game.""",
)

# %% [markdown]
# Testing for equality misses {{ties.missed-by-equality}} ties. Then the count stays the same over a
# range of tolerances, which includes ours of $10^{-10}$, and after that the first near ties come
# in. This is only a hint: a move that is worse by $10^{-20}$ would be counted throughout. The exact
# values settle the matter. The library replays every decision in integers, and counts the moves
# that floating point took for best although they are not.

# %%
assert 100 * exact.errors_by_turn(rules).largest.max() < TOLERANCE
false_tie_count = int(exact.misjudged(rules))
assert false_tie_count == 0
nb.value("ties.misjudged", false_tie_count)

# %% [markdown]
# It finds {{ties.misjudged}} such moves. Nor can a true tie be missed, since the rounding error
# ([notebook 15](15-exact-value.ipynb)) is under a hundredth of the tolerance. So at every decision
# the floating-point ties are precisely the true ties. A tie rule picks the same move from either,
# and **breaking ties in floating point changes no printed digit**.
#
# That makes {{ties.count}} true ties, {{ties.share}} of all decisions. Of these,
# {{ties.count.first-keep}} are at the first keep, {{ties.count.second-keep}} at the second, and
# {{ties.count.box}} at the choice of a box. So in this game a tie rule only ever chooses between
# keeps, and its order of the boxes is never used. Here is when the ties come.

# %% tags=["hide-input"]
turn_numbers = tie_table.turn
tie_percentages = 100 * count_ties_by_turn(tie_table) / tie_table.decisions
nb.value("ties.first-turn", turn_numbers[np.flatnonzero(tie_percentages)[0]])
nb.value("ties.commonest-turn", turn_numbers[np.argmax(tie_percentages)])

# %% tags=["hide-input"]
figure, ax = axes(height=2.5)
bars = ax.bar(turn_numbers, tie_percentages, color=BLUE)
ax.bar_label(bars, [f"{percentage:.2f}" for percentage in tie_percentages], color=GREY, padding=2)
ax.set(xticks=turn_numbers, xlabel="Turn", ylabel="Decisions that are tied (%)")
ax.margins(y=0.12)
nb.figure(
    "yahtzee-ties-by-turn",
    figure,
    rules="free-joker",
    title="Yahtzee: the share of tied decisions in each turn",
    alt="""A bar for each of the 13 turns. There is no tie before turn {{ties.first-turn}},
    and the bars are highest at turn {{ties.commonest-turn}}.""",
    caption="The exact share of each turn's decisions that have more than one best move.",
    data={"turn": turn_numbers, "percent_tied": tie_percentages},
)

# %% [markdown]
# No decision is tied before turn {{ties.first-turn}}, and ties are commonest in the middle of the
# game, around turn {{ties.commonest-turn}}. The shares count every position once, however rarely it
# is reached.
#
# ## The least and the greatest variance
#
# A *strategy* names a move for every decision, and each way of breaking the ties gives an optimal
# one. There are far too many optimal strategies to try, but we need not. All of them have the same
# mean $V(s)$ from every position $s$. A turn that gains $g$ and leads to $t$ moves the expected
# final score by a *surprise* $g + V(t) - V(s)$. Surprises have mean zero whatever came before, so
# their variances add:
#
# $$W(s) = \mathbb{E}\left[(g + V(t) - V(s))^2 + W(t)\right].$$
#
# This is the solver's own recurrence with another reward. Minimise it, using only moves that are
# tied for the best mean, and we have the least variance; maximise it for the greatest. For a game
# of one turn that takes a few lines.


# %%
def optimize_variance(turn, select):
    """Return the variance of a last turn in which `select` (min or max) breaks each tie."""

    def compute_expectation(roll_values, keep):
        throw_weights = throws(5 - len(keep))
        weighted_sum = sum(
            weight * roll_values[tuple(sorted(keep + throw))]
            for throw, weight in throw_weights.items()
        )
        return weighted_sum / sum(throw_weights.values())

    # Backward induction over the optimal keeps. The terminal value is the squared deviation.
    squared_deviations = {dice: (turn.roll(dice, 0) - turn.value) ** 2 for dice in throws(5)}
    for rerolls in (1, 2):
        squared_deviations = {
            dice: select(
                compute_expectation(squared_deviations, keep)
                for keep in find_optimal_keeps(turn, dice, rerolls)
            )
            for dice in throws(5)
        }
    return compute_expectation(squared_deviations, keep=())


one_box_rules = Rules(boxes=("three-of-a-kind",))
exact_range = [optimize_variance(exact.turn(one_box_rules), select) for select in (min, max)]
assert np.allclose(
    ties.variance_range(one_box_rules), np.array(exact_range, float), rtol=1e-12, atol=0
)
nb.value("ties.one-box.least", exact_range[0], ".3f")
nb.value("ties.one-box.greatest", exact_range[1], ".3f")

# %% [markdown]
# A game of Three of a Kind alone has a variance from {{ties.one-box.least}} to
# {{ties.one-box.greatest}}, and the library agrees. Now the whole game, beside our two tie rules
# and Verhoeff's two figures. `larger-earlier` keeps more dice, and then lower faces;
# `smaller-later` does the opposite.

# %%
min_variance, max_variance = ties.variance_range(rules)
variances = {"Least of all optimal strategies": min_variance}
for tie_rule in strategies.TIE_RULES:
    variances[f"Tie rule {tie_rule}"] = Yahtzee(rules).expectations(tie_rule).variance["total"]
variances["Greatest of all optimal strategies"] = max_variance
assert all(min_variance - 1e-8 < variance < max_variance + 1e-8 for variance in variances.values())

# %% tags=["hide-input"]
(variance_claim,) = entry("verhoeff.variance").claims
(deviation_claim,) = entry("verhoeff.deviation").claims
assert variance_claim.matches(min_variance) and not deviation_claim.matches(sqrt(min_variance))
assert deviation_claim.matches(sqrt(max_variance)) and not variance_claim.matches(max_variance)

for extremum, variance in [("least", min_variance), ("greatest", max_variance)]:
    nb.value(
        f"ties.variance.{extremum}",
        variance,
        ".4f",
        what=f"Yahtzee, free joker: the {extremum} variance of any optimal strategy",
    )
    nb.value(
        f"ties.deviation.{extremum}",
        sqrt(variance),
        ".5f",
        what=f"Yahtzee, free joker: the {extremum} standard deviation of any optimal strategy",
    )
nb.value("ties.verhoeff.variance", variance_claim.printed)
nb.value("ties.verhoeff.deviation", deviation_claim.printed)
nb.table(
    "yahtzee-variance-range",
    ["Strategy", "Variance", "Standard deviation"],
    [
        *([label, variance, sqrt(variance)] for label, variance in variances.items()),
        ["Verhoeff, as printed", variance_claim.printed, deviation_claim.printed],
    ],
    ".6f",
    title="Yahtzee: the range of the variance over all optimal strategies",
    caption="""The spread of the final score over the strategies with the best average, under the
    free joker, in floating point.""",
)

# %% [markdown]
# To their printed digits, the range brackets both of his figures, one at each end. His variance,
# {{ties.verhoeff.variance}}, is the least variance rounded, and his standard deviation,
# {{ties.verhoeff.deviation}}, belongs with the greatest. No one strategy has both, but each is
# right for some optimal strategy. That the page draws on two ways of breaking ties is our
# inference: we do not know how he computed them. [Notebook
# 04](04-expectations.ipynb#value-expect-extra-bonus-least) uses the same method to bound the chance
# of no extra bonus.
#
# ## Two figures that no optimal strategy gives together
#
# Verhoeff prints {{ties.verhoeff.three}} for the covariance of Three of a Kind with the total. That
# lies between the values of our two tie rules ([notebook 05](05-covariance.ipynb#section-audit)),
# so some optimal strategy gives it. But can one give it together with the variance of
# {{ties.verhoeff.variance}} in the same matrix?
#
# The variance of the total is the sum of its covariances with all the rows. So his two figures fix
# its covariance with the sum of the *other* rows, up to their rounding. That sum's surprises can
# take the place of one factor in the recurrence. Ties move its mean slightly, so we first find the
# least and the greatest mean from each position, and always take the one that makes the product
# smaller. This gives a lower bound for every optimal strategy.

# %%
other_boxes = [box for box in rules.boxes if box != "three-of-a-kind"]
other_rows = (*other_boxes, "upper-bonus", "extra-bonus")
covariance_lower_bound, _ = ties.covariance_range(rules, other_rows)
published_covariance = printed("verhoeff.matrix", "Three of a Kind (T), G")
MAX_ROUNDING_ERROR = 0.005  # both published figures have two decimals
published_upper_bound = (float(variance_claim.printed) + MAX_ROUNDING_ERROR) - (
    float(published_covariance) - MAX_ROUNDING_ERROR
)
print(
    f"His figures allow at most {published_upper_bound:.5f}; "
    f"ours is at least {covariance_lower_bound:.5f}"
)

# %% tags=["hide-input"]
assert published_upper_bound + 1e-6 < covariance_lower_bound
nb.value("ties.verhoeff.three", published_covariance)
nb.value(
    "ties.others.least",
    np.floor(1e4 * covariance_lower_bound) / 1e4,
    ".4f",
    kind="bounded",
    what="Yahtzee, free joker: the total's least covariance with all but Three of a Kind",
)
nb.value(
    "ties.others.his",
    published_upper_bound,
    ".4f",
    what="The most that Verhoeff's figures allow for that covariance of the total",
)

# %% [markdown]
# His figures need at most {{ties.others.his}}, and every optimal strategy has at least
# {{ties.others.least}}. So no optimal strategy, and no mixture of them, gives both. The gap is
# tiny, and a slip in rounding could close it, but we do not know the cause.
#
# ## Exercises
#
# **1.** A game of Yahtzee alone is full of ties. Can they change its variance?
#
# <details><summary>Solution</summary>
#
# No. The score is 0 or 50, so the mean fixes the whole distribution. Both ends of
# `ties.variance_range` are {{ties.exercise.yahtzee}}.
#
# </details>
#
# **2.** How many ties has a game of Chance alone?
#
# <details><summary>Solution</summary>
#
# It has {{ties.exercise.chance}}. Each die is kept if it beats the worth of throwing it again. That
# worth ([notebook 03](03-optimal-yahtzee.ipynb)) is not a whole number, with one reroll left or
# with two, so no face equals it.
#
# </details>
#
# The cell below computes these answers.

# %% tags=["hide-cell"]
chance_only_ties = ties.by_turn(Rules(boxes=("chance",)))
nb.value("ties.exercise.chance", count_ties_by_turn(chance_only_ties).sum())
min_yahtzee_variance, max_yahtzee_variance = ties.variance_range(Rules(boxes=("yahtzee",)))
assert abs(max_yahtzee_variance - min_yahtzee_variance) < 1e-10
nb.value("ties.exercise.yahtzee", min_yahtzee_variance, ".2f")
