# %% [markdown] tags=["defaults"]
# # Yahtzee's expectations: where the points come from
#
# **Question.** You play Yahtzee alone, for the best average. What does each box contribute, and how
# is the final score spread?
#
# **Answer.** Under Tom Verhoeff's rules, which [notebook 03](03-optimal-yahtzee.ipynb) states and
# calls `free-joker`, a game averages {{expect.mean}} points. Large Straight brings the most,
# {{expect.large-straight}}, and Aces the least, {{expect.aces}}. [The table of
# expectations](#table-yahtzee-expectations) gives every box. [The final
# score](#figure-yahtzee-distribution) has a median of {{verhoeff.median}} and a standard deviation
# of {{expect.deviation}}.
#
# This reproduces the first table of Verhoeff's [Optimal Solitaire Yahtzee Player:
# Trivia](../paper/references.bib#verhoeff). Of its {{expect.cells}} cells, {{expect.cells.agree}}
# match ours. Another {{expect.cells.assumption}} match if the player chooses differently between
# moves that are exactly as good, and one has a wrong last digit. [The appendix](#section-audit) has
# the details.
#
# The cell below sets [the rules](../docs/rules.md), the tie rule, and the rows of the scorecard by
# which we explain the peaks of the distribution. After a change, run all the cells.

# %% tags=["parameters"]
rules = "free-joker"  # or "forced-joker", "plain", "yatzy", "yacht", "kniffel", or a rules file
changes = {}  # single rules to change, such as {"upper_bonus": 50}
ties = "larger-earlier"  # or "smaller-later"
explain = "upper-bonus,large-straight,four-of-a-kind,yahtzee,extra-bonus"

# %% tags=["hide-input"]
from collections import Counter, defaultdict
from dataclasses import replace
from fractions import Fraction
from math import ceil

import numpy as np

from compendium import claims
from compendium.figures import BLACK, BLUE, RED, axes
from compendium.listing import listing
from compendium.notebook import Notebook, literal, show
from hotdice import rulebook
from hotdice.dice import throws
from hotdice.yahtzee import outcomes, strategies
from hotdice.yahtzee.moves import start
from hotdice.yahtzee.rules import box_name
from hotdice.yahtzee.small import chain, hands, scores, values
from hotdice.yahtzee.small.positions import Game
from hotdice.yahtzee.ties import zero_range
from hotdice.yahtzee.turn import TOLERANCE, Turn

nb = Notebook(
    "04-expectations",
    given={"rules": rules, "changes": changes, "ties": ties, "explain": explain},
    defaults={
        "rules": "free-joker",
        "changes": {},
        "ties": "larger-earlier",
        "explain": "upper-bonus,large-straight,four-of-a-kind,yahtzee,extra-bonus",
    },
)
rule_set = rulebook.load(rules, "yahtzee", **changes)
rules_label = f"{rule_set.name}, ties {ties}"
ROW_NAMES = {
    "upper-bonus": "Upper Section Bonus",
    "extra-bonus": "Extra Yahtzee Bonus",
    "total": "Grand Total",
}


def format_row(row):
    return ROW_NAMES.get(row, box_name(row))


# %% [markdown]
# ## One optimal strategy out of many
#
# A *strategy* names one move for every decision, and it is *optimal* if it has the best average.
# Notebook 03 found the value of every move. Sometimes two moves are exactly tied: with only Yahtzee
# open and 11223 on the table, keeping 11 is as good as keeping 22. Tied moves give the same
# average, but they can fill the card differently, so we need a *tie rule*. Put the keeps in order:
# larger keeps first, and among keeps of one size the lower faces first.
#
# - `larger-earlier` takes the first of the tied moves, here 11.
# - `smaller-later` takes the last, here 22.
#
# A tie between two boxes is settled in the same way, by the order of the scorecard. [Notebook
# 16](16-ties.ipynb) lists the ties.
#
# We start from the value of every state, which notebook 03 found with the small library. A *state*,
# or *position*, is what matters between turns: the open boxes, the upper total and the points in
# the Yahtzee box.

# %%
game = Game(rule_set.rules)
state_values = values.solve(game)

# %% [markdown]
# ## From keeps to final rolls
#
# With a tie rule nothing is left to choose, and only the dice decide. The values were found
# backwards; what the strategy does is found forwards. A turn starts with no dice kept, and then
# takes two steps three times over.
#
# **Throw.** Suppose that we know the chance $C(k)$ of each keep $k$. The other dice turn $k$ into
# the roll $d$ with chance $P(d \mid k)$, and several keeps can lead to one roll, so
#
# $$C(d) = \sum_k C(k)\, P(d \mid k).$$
#
# **Choose.** The strategy has one move for each roll, so a roll hands all its chance to that move:
#
# $$C(\text{move}) = \sum_{d \text{ whose best move it is}} C(d).$$
#
# The first two moves are keeps. The third is an *entry*: a box and its points. Here is the first
# turn of the game, in exact fractions. `strategies.move` picks the best move under the tie rule.


# %%
def get_state_value(rules, state):
    return state_values[game.number(state)]


first_turn = Turn.for_points(game.rules, start(game.rules), get_state_value)

action_probabilities = {(): Fraction(1)}
for rerolls in (2, 1, 0):
    roll_probabilities = defaultdict(Fraction)
    for keep, probability in action_probabilities.items():
        for throw, count in throws(5 - len(keep)).items():
            roll_probabilities[tuple(sorted(keep + throw))] += probability * count / 6 ** len(throw)
    action_probabilities = defaultdict(Fraction)
    for roll, probability in roll_probabilities.items():
        action_probabilities[strategies.move(first_turn, roll, rerolls, ties)] += probability
assert sum(action_probabilities.values()) == 1

top_entries = sorted(action_probabilities.items(), key=lambda item: -item[1])[:5]
show(
    ["Box", "Points", "Chance in the first turn"],
    [[format_row(entry.box), entry.points, float(p)] for entry, p in top_entries],
    ".1%",
)

# %% [markdown]
# Those are the likeliest ways for the first turn to end. The small library takes the same two steps
# in NumPy, for a *group* of states side by side: those that differ only in the upper total. It
# throws one die at a time, as notebook 03 does backwards. This is its source.

# %%
listing(hands.throw_the_rest)

# %% [markdown]
# `choose` is the second step. To stay in NumPy it uses three array idioms, and its docstring
# follows one small example through each of them.

# %%
listing(chain.choose)

# %% [markdown]
# A turn alternates the two steps, and the game is one turn for each group.

# %%
listing(chain.follow_turn, chain.best_play)

# %% [markdown]
# `best_play` gives the probability of every entry from every state. How a turn ends depends on its
# state alone, so best play is a *Markov chain*, and each of its *transitions* is one turn. We
# run it for the whole game, which is the slow step, and compare its first turn with ours.

# %%
markov_chain = chain.best_play(game, state_values, ties)

for entry_index, probability in zip(game.groups[-1].entries, markov_chain.chances[-1][:, 0]):
    assert abs(probability - action_probabilities[game.entries[entry_index]]) < 1e-14

# %% [markdown]
# ## The table of expectations
#
# A *row* of the scorecard is a box or a bonus. Like Verhoeff, we list those, the total and two
# counts. *Yahtzees Rolled* counts the turns that end with five alike. We read *Jokers Applied* as
# the jokers scored in Full House or a straight, as his figures require.
#
# Let $m(s)$ be the average still to come in a row from state $s$. A transition leads from $s$ to
# $t$ with chance $p$, and adds $x$ to the row. A finished game has $m = 0$, and before that
#
# $$m(s) = \sum_{\text{transitions from } s} p\,\bigl(x + m(t)\bigr).$$
#
# There is no maximum here, since the chain has made every choice. The chance that a row ends at
# zero is the same kind of sum, over the transitions that add nothing to it.

# %%
listing(scores.means, scores.zeros)

# %% [markdown]
# The variances are the diagonal of the covariance matrix, which [notebook 05](05-covariance.ipynb)
# derives. The mean of the total must be the value that we started from. And hotdice's compiled
# solver, `outcomes`, which carries its sums forwards instead, must give the same table. Nothing
# here is sampled.

# %%
ROWS, expected_returns = scores.rows(game), scores.means(markov_chain)
mean = dict(zip(ROWS, expected_returns[game.start]))
variance = dict(zip(ROWS, scores.covariance(markov_chain, expected_returns).diagonal()))
deviation = {row: np.sqrt(variance[row]) for row in ROWS}
zero_probability = dict(zip(ROWS, scores.zeros(markov_chain)[game.start]))
assert abs(mean["total"] - state_values[game.start]) < 1e-10

columns = [[*column.values()] for column in (mean, variance, zero_probability)]
compiled = outcomes.outcomes(game.rules, ties)
assert np.allclose(
    columns, [compiled.mean, compiled.variance, compiled.zero], rtol=1e-10, atol=1e-8
)


# %% tags=["hide-input"]
def build_table(means, variances, zero_probabilities):
    """Return [row, column]: the mean, variance, standard deviation and percentage of zeros."""
    return np.transpose([means, variances, np.sqrt(variances), 100 * np.array(zero_probabilities)])


table = build_table(*columns)
table_claims = claims.entry("verhoeff.table").claims
header = ["Mean", "Variance", "S.d.", "% zero"]
cells = [f"{x:.{decimals}f}" for line in table for x, decimals in zip(line, [3, 4, 3, 4])]
caption = f"""The mean, variance, standard deviation (s.d.) and percentage of zeros of each row
under optimal play ({literal(rules_label)}; floating point)."""
if nb.at_defaults:
    header = [name for pair in zip(header, ["ours"] * 4) for name in pair]
    published_cells = [
        f"**{claim.printed}**" if claim.differs else claim.printed for claim in table_claims
    ]
    cells = [*zip(published_cells, cells)]
    caption += """ Each of Verhoeff's figures is followed by ours. Bold cells differ in the printed
    digits; all but that of the Extra Yahtzee Bonus agree under the tie rule smaller-later."""
nb.table(
    "yahtzee-expectations",
    ["Row", *header],
    [[format_row(row), *line] for row, line in zip(ROWS, np.reshape(cells, (len(ROWS), -1)))],
    title="Yahtzee: the expected score of each box",
    caption=caption,
)
nb.value("expect.mean", mean["total"], ".2f", what="Yahtzee, free joker: the best average score")
nb.value(
    "expect.deviation",
    deviation["total"],
    ".2f",
    what="Yahtzee, free joker: the standard deviation of the score under best play",
)

# %% [markdown] tags=["defaults"]
# Under Verhoeff's rules his figures stand beside ours, and [the appendix](#section-audit) explains
# the bold cells.

# %% [markdown]
# Here are the rows that add up to the total, ranked by their means. Means that differ by less than
# `TOLERANCE` are tied, and tied rows stay in the order of the scorecard.

# %% tags=["hide-input"]
scoring_rows = ROWS[: ROWS.index("total")]
rank = {
    row: sum(mean[other] > mean[row] + TOLERANCE for other in scoring_rows) for row in scoring_rows
}
ranked_rows = sorted((row for row in scoring_rows if mean[row]), key=rank.get)
ranked_names = [format_row(row) for row in ranked_rows]
ranked_means = [mean[row] for row in ranked_rows]
ranked_deviations = [deviation[row] for row in ranked_rows]
highest_mean_rows = " or ".join(format_row(row) for row in ranked_rows if rank[row] == 0)
highest_deviation_rows = " or ".join(
    format_row(row) for row in ranked_rows if deviation[row] > max(ranked_deviations) - TOLERANCE
)
figure, (left_ax, right_ax) = axes(1, 2, height=3.7, sharey=True)
for ax, lengths, colour, title in [
    (left_ax, ranked_means, BLUE, "Mean"),
    (right_ax, ranked_deviations, RED, "Standard deviation"),
]:
    ax.bar_label(ax.barh(ranked_names, lengths, color=colour), fmt="%.1f", padding=2)
    ax.set(title=title, xlabel="Points", xlim=(0, 1.18 * max(ranked_means + ranked_deviations)))
left_ax.invert_yaxis()
left_ax.margins(y=0.01)
right_ax.tick_params(left=False)
nb.figure(
    "yahtzee-contributions",
    figure,
    rules=rules_label,
    title="Yahtzee: the mean and the spread of each box",
    alt=f"""Two bar charts with a bar for each row of the scorecard. {highest_mean_rows} has the
    highest mean, and {highest_deviation_rows} the highest standard deviation.""",
    caption="What each row of the scorecard adds to an optimal game, and how much that varies.",
    data={"row": ranked_names, "mean": ranked_means, "standard_deviation": ranked_deviations},
)

# %% [markdown] tags=["defaults"]
# A valuable row need not be a risky one. Under Verhoeff's rules, Small Straight and Chance are
# large and steady. The Extra Yahtzee Bonus adds less than Fours does, yet varies more than any
# other row.

# %% [markdown]
# ## The distribution of the final score
#
# Verhoeff took his median from a million simulated games. We can read it off the distribution: it
# is the highest score that is reached in at least half of all games.
# [arclabs561/games](../paper/references.bib#arclabs) has published this distribution too.
#
# Let $P(s, n)$ be the probability of reaching state $s$ with $n$ points. A transition from $s$ to
# $t$ with probability $p$ and reward $r$ passes its share on, and after the last turn we have the
# final score:
#
# $$P(t,\ n + r) \mathrel{+}= p \cdot P(s, n).$$
#
# Here it is on a short card: Sixes, Three of a Kind and Yahtzee, with the upper bonus for three
# sixes. The compiled solver matches it score by score.

# %%
short_rules = replace(game.rules, boxes=("sixes", "three-of-a-kind", "yahtzee"), upper_threshold=18)
short_game = Game(short_rules)
short_chain = chain.best_play(short_game, values.solve(short_game), ties)

P = np.zeros((short_game.size, scores.highest(short_chain)[0] + 1))  # [state, points]
P[short_game.start, 0] = 1
for group, p in zip(reversed(short_game.groups), reversed(short_chain.chances)):
    for e, i in zip(*p.nonzero()):  # the indices of an entry and a state within the group
        s, t, r = group.positions[i], group.after[e, i], group.gain[e, i]
        P[t] += p[e, i] * np.roll(P[s], r)
    P[group.positions] = 0  # so that only terminal states are left at the end
assert np.allclose(P.sum(axis=0), outcomes.distribution(short_rules, ties), rtol=1e-12, atol=0)

# %% [markdown]
# The full card has millions of transitions. The small library runs the same sum backwards, where
# all the transitions from one state make a single matrix product. With $D(s, n)$ the probability of
# exactly $n$ more points from $s$,
#
# $$D(s, n) = \sum_{\text{transitions from } s} p\, D(t,\ n - r).$$
#
# It also stops at a score that we choose. A median is never more than one standard deviation from
# the mean (Cantelli's inequality), so we need go no further than that.

# %%
listing(scores.compute_distribution, scores.find_median)

max_score = ceil(mean["total"] + deviation["total"])
truncated_distribution = scores.compute_distribution(markov_chain, max_score)
median = scores.find_median(truncated_distribution)
print(f"The median is {median}")

# %% [markdown]
# The compiled solver runs forwards, and gives the long right tail too. It must agree on each of
# these scores and on the median, and have the mean and the variance of our table.

# %%
distribution = outcomes.distribution(game.rules, ties)
totals = np.arange(len(distribution))
padded_distribution = np.pad(distribution, (0, max_score))
assert np.allclose(truncated_distribution, padded_distribution[: max_score + 1], rtol=1e-10, atol=0)
assert abs((distribution * totals).sum() - mean["total"]) < 1e-9
assert abs((distribution * (totals - mean["total"]) ** 2).sum() - variance["total"]) < 1e-7

tail = distribution[::-1].cumsum()[::-1]  # tail[n] is the probability of at least n
RELATIVE_TOLERANCE = 1e-12  # probabilities within this relative difference are tied


def is_at_least(probability, threshold):
    return probability >= threshold * (1 - RELATIVE_TOLERANCE)


def find_upper_quantile(probability):
    """Return the highest score that is reached with at least this `probability`."""
    return totals[is_at_least(tail, probability)].max()


def is_peak(score):
    """Return whether `score` is a maximum within four points, and probable enough to be visible."""
    local_maximum = distribution[max(score - 4, 0) : score + 5].max()
    return is_at_least(distribution[score], max(local_maximum, 0.08 * distribution.max()))


assert median == find_upper_quantile(0.5)
modes = " or ".join(map(str, totals[is_at_least(distribution, distribution.max())]))
peaks = [score for score in totals if is_peak(score)]

# %% tags=["hide-input"]
nb.answer(f"""A game averages {mean["total"]:.2f} points, with a median of {median} and a standard
deviation of {deviation["total"]:.2f}. {highest_mean_rows} brings the most, {ranked_means[0]:.2f}
points on average (floating point). Rules: {literal(rules_label)}.""")
nb.value("expect.mode", modes, kind="exact")
nb.value("expect.below-mean", distribution[totals < mean["total"] - TOLERANCE].sum(), ".1%")
nb.value("expect.percentile.5", find_upper_quantile(0.95))
nb.value("expect.percentile.95", find_upper_quantile(0.05))
for peak_number, peak in enumerate(peaks, 1):
    nb.value(
        f"expect.peak.{peak_number}",
        peak,
        what=f"""Yahtzee, free joker: the score at peak {peak_number} of the distribution under
        best play""",
    )

x_min = 20 * (find_upper_quantile(1 - 1e-5) // 20)
x_max = 20 * (find_upper_quantile(0.002) // 20 + 1)
nb.value(
    "expect.off-the-plot",
    distribution[(totals < x_min) | (totals > x_max)].sum(),
    ".2%",
    what="Yahtzee, free joker: the chance of a score outside the plot of the distribution",
)
figure, ax = axes(height=3.1)
bin_edges = np.arange(len(distribution) + 1) - 0.5
ax.stairs(100 * distribution, bin_edges, fill=True, color=BLUE, alpha=0.35)
ax.axvline(median, 0, 0.5, color=BLACK, linestyle="-", linewidth=1.2, label=f"median {median}")
mean_score = mean["total"]
ax.axvline(mean_score, 0, 0.5, color=RED, ls="--", linewidth=1.2, label=f"mean {mean_score:.2f}")
for peak in peaks:
    point = peak, 100 * distribution[peak]
    ax.annotate(str(peak), point, (0, 4), textcoords="offset points", ha="center")
ax.set(xlim=(x_min, x_max), ylim=(0, 110 * distribution.max()))
ax.set(xlabel="Final score", ylabel="Chance of exactly this score (%)")
ax.legend()
peak_caption = """The two highest peaks are games with the upper bonus and Large Straight, mostly
without and with Four of a Kind. A Yahtzee repeats this pair 50 points higher, and an extra bonus
another 100 higher."""
nb.figure(
    "yahtzee-distribution",
    figure,
    paper_height=2.5,
    rules=rules_label,
    title="Yahtzee: the distribution of the final score",
    alt=f"""The chance of each final score from {x_min} to {x_max}. The curve has peaks at
    {", ".join(map(str, peaks))}, and the highest is at {modes}.""",
    caption=f"""The final score of optimal play, computed in floating point and not sampled, with
    the score at each peak. {peak_caption if nb.at_defaults else ""} Scores beyond the plot have
    a chance of """
    "{{expect.off-the-plot}} in all.",
    data={"score": totals, "chance": distribution, "chance_of_at_least": tail},
)

# %% [markdown] tags=["defaults"]
# Under Verhoeff's rules the likeliest score is {{expect.mode}}, and about nine games in ten end
# between {{expect.percentile.5}} and {{expect.percentile.95}}. The long right tail pulls the mean
# above the median, so {{expect.below-mean}} of perfectly played games end below average. [Notebook
# 06](06-extremes.ipynb) follows both tails to their ends.

# %% [markdown]
# ## Why there are several peaks
#
# A few rows pay either a large sum or nothing, so games fall into groups according to which of
# these rows they score. To see which group makes each peak, take the games that end on exactly that
# score, and ask how many of them have points in each such row. The compiled solver gives the chance
# of a score together with a zero in one row.

# %%
explained_rows = [row for row in explain.split(",") if row in scoring_rows and mean[row]]
nonzero_probabilities = {  # [peak]: P(the row is not zero | the final score)
    row: 1 - outcomes.distribution(game.rules, ties, zero_in=row)[peaks] / distribution[peaks]
    for row in explained_rows
}
nb.table(
    "yahtzee-peaks",
    ["Peak", *map(format_row, explained_rows)],
    zip(peaks, *nonzero_probabilities.values()),
    ".0%",
    title="Yahtzee: which games make each peak of the distribution",
    caption=f"""Of the optimal games that end on exactly the score of a peak, the share with points
    in each row ({literal(rules_label)}; floating point).""",
)

# %% [markdown] tags=["defaults"]
# Under Verhoeff's rules the peaks come in pairs. Most games at {{expect.peak.4}} have the upper
# bonus and Large Straight but a zero in Four of a Kind, and nearly all at {{expect.peak.5}} have
# Four of a Kind as well. A Yahtzee adds 50 points and repeats this pair at {{expect.peak.6}} and
# {{expect.peak.7}}. An extra bonus adds 100 more and repeats it at {{expect.peak.8}} and
# {{expect.peak.9}}.
#
# Under Verhoeff's rules again, the pair at {{expect.peak.2}} and {{expect.peak.3}} is a mixture. On
# average its games have lost one of two rows, the upper bonus (35 points) or Large Straight (40).
# These two losses are too alike in size to make separate peaks. Most games at {{expect.peak.1}}
# have lost both.

# %% tags=["hide-cell"]
if nb.at_defaults:  # check the text above
    is_majority = np.array([*nonzero_probabilities.values()]).T > 0.5  # [peak, row]
    assert not is_majority[0].any()
    assert is_majority[3:].tolist() == [
        [1, 1, 0, 0, 0],
        [1, 1, 1, 0, 0],
        [1, 1, 0, 1, 0],
        [1, 1, 1, 1, 0],
        [1, 1, 0, 1, 1],
        [1, 1, 1, 1, 1],
    ]
    expected_counts = nonzero_probabilities["upper-bonus"] + nonzero_probabilities["large-straight"]
    assert (abs(expected_counts[1:3] - 1) < 0.15).all()

# %% [markdown] tags=["defaults"]
# ## Exercises
#
# These are for Verhoeff's rules.
#
# **1.** From the mean of the Upper Section Bonus alone, find how often it is won, and its variance.
#
# <details><summary>Solution</summary>
#
# It is 35 with chance $p$ and otherwise 0, so $p$ is the mean over 35:
# {{expect.exercise.bonus-chance}}. The variance is $35^2 p(1 - p)$ =
# {{expect.exercise.bonus-variance}}.
#
# </details>
#
# **2.** Were a million games enough to find the median?
#
# <details><summary>Solution</summary>
#
# Yes. A share near one half, from $10^6$ games, has a standard error of $\sqrt{0.25/10^6}$ =
# {{expect.exercise.error}}. The chance of at least {{verhoeff.median}} is
# {{expect.exercise.margin}} standard errors above one half. The chance of more is
# {{expect.above-median}}, much further below it.
#
# </details>
#
# **3.** You play ten games this way. What is the expected best score? Use `tail`.
#
# <details><summary>Solution</summary>
#
# The best is at least $n$ with chance $1 - (1 - \text{tail}[n])^{10}$. Summing over $n \ge 1$ gives
# its mean, {{expect.exercise.best-of-ten}}.
#
# </details>
#
# The cell below computes these answers.

# %% tags=["hide-cell"]
if nb.at_defaults:
    bonus = game.rules.upper_bonus
    p = mean["upper-bonus"] / bonus
    assert abs(bonus**2 * p * (1 - p) - variance["upper-bonus"]) < 1e-8
    nb.value(
        "expect.exercise.bonus-chance",
        p,
        ".1%",
        what="Yahtzee, free joker: the chance of the upper bonus under best play",
    )
    nb.value("expect.exercise.bonus-variance", bonus**2 * p * (1 - p), ".2f")

    standard_error = np.sqrt(0.25 / 1_000_000)
    assert 0.5 - tail[median + 1] > tail[median] - 0.5 > 3 * standard_error
    nb.value(
        "expect.above-median",
        tail[median + 1],
        ".2%",
        what="Yahtzee, free joker: the chance of scoring more than the median under best play",
    )
    nb.value("expect.exercise.error", standard_error, ".2%")
    nb.value("expect.exercise.margin", (tail[median] - 0.5) / standard_error, ".1f")
    nb.value("expect.exercise.best-of-ten", (1 - (1 - tail[1:]) ** 10).sum(), ".1f")

# %% [markdown] tags=["defaults"]
# <a id="section-audit"></a>
#
# ## Appendix: checking Verhoeff's page
#
# We check an undated copy of his page, under his rules. The one on his site today is newer, and may
# differ.
#
# ### The cells that depend on the tie rule
#
# Three of the four bold cells agree under `smaller-later`, so why not use that rule throughout?
# Here is every cell in which the two rules differ at his two decimals.

# %% tags=["hide-input"]
if nb.at_defaults:
    other_outcomes = outcomes.outcomes(game.rules, "smaller-later")
    other_table = build_table(other_outcomes.mean, other_outcomes.variance, other_outcomes.zero)
    differing_cells = [
        [claim.cell, claim.printed, a, b, ties if claim.matches(a) else "smaller-later"]
        for claim, a, b in zip(table_claims, table.ravel(), other_table.ravel())
        if f"{a:.2f}" != f"{b:.2f}"
    ]
    show(["Cell", "Printed", ties, "smaller-later", "Printed value fits"], differing_cells, ".4f")
    TOTAL = ROWS.index("total")
    assert abs(table[TOTAL, 0] - other_table[TOTAL, 0]) < 1e-10
    nb.value("expect.cells.moved", len(differing_cells))
    for tie_rule, rule_table in zip(strategies.TIE_RULES, (table, other_table)):
        nb.value(f"expect.variance.{tie_rule}", rule_table[TOTAL, 1], ".2f")
        nb.value(
            f"expect.deviation.{tie_rule}",
            rule_table[TOTAL, 2],
            ".4f",
            what=f"Yahtzee, free joker: the standard deviation of the score, tie rule {tie_rule}",
        )

# %% [markdown] tags=["defaults"]
# His variances need one tie rule, and his percentages of zeros the other. No third rule can fit
# everything either. His first paragraph has {{verhoeff.deviation.printed}} for the standard
# deviation, but the square root of his variance, {{expect.variance.larger-earlier}}, is
# {{expect.deviation.larger-earlier}}.
#
# So his figures fit two different ways of breaking ties. We infer that the page draws on more than
# one run of his program, but we do not know how he computed it. Each of these figures is right for
# an optimal player.
#
# ### The games with no extra bonus
#
# He prints that {{expect.extra-bonus.printed}}% of games earn no extra bonus, and both tie rules
# give {{expect.extra-bonus.zero}}%. Could some other way of breaking ties give his figure? We need
# not try them all. Solve the game again, allowing only the moves that are best for the average, and
# among them make this chance as small, and then as large, as possible.

# %% tags=["hide-input"]
if nb.at_defaults:
    min_percentage, max_percentage = 100 * zero_range(game.rules, "extra-bonus")
    show(
        ["Over all optimal strategies", "Games with no extra bonus (%)"],
        [["Least", min_percentage], ["Greatest", max_percentage]],
        ".8f",
    )
    assert max_percentage - min_percentage < 1e-10
    assert abs(min_percentage - 100 * zero_probability["extra-bonus"]) < 1e-10

# %% [markdown] tags=["defaults"]
# The two ends are the same, so every optimal strategy has this rate, and it rounds to
# {{expect.extra-bonus.correct}}. His last digit is wrong. Rounding twice would explain it: three
# decimals give {{expect.extra-bonus.three-places}}, and that rounds up. This is only a guess,
# because he did not round twice everywhere: the variance in the same row is
# {{expect.extra-bonus.variance}}, and he rounds it down.
#
# ### The verdicts
#
# Here is each claim as [the ledger](99-ledger.ipynb) records it. Verhoeff also describes his table
# in words. We turn each phrase into an interval or a test, by a convention that [the file of his
# values](published/verhoeff.toml) states.

# %% tags=["hide-input"]
if nb.at_defaults:
    rounded_twice = (np.rint(1000 * table) + 5) // 10 / 100
    nb.check("verhoeff.table", table, assuming=other_table, slip=rounded_twice)
    nb.check("verhoeff.deviation", deviation["total"], assuming=other_table[TOTAL, 2])
    nb.check("verhoeff.median", median)
    nb.check("verhoeff.median-share", tail[median])

    verdict_counts = Counter(claim.verdict for claim in table_claims)
    nb.value(
        "expect.cells", len(table_claims), what="The figures in Verhoeff's table of expectations"
    )
    nb.value(
        "expect.cells.agree",
        sum(not claim.differs for claim in table_claims),
        what="The figures in Verhoeff's table of expectations that agree with ours",
    )
    for verdict in ("assumption", "unexplained", "erratum"):
        nb.value(
            f"expect.cells.{verdict}",
            verdict_counts[verdict],
            what=f"The figures in Verhoeff's table of expectations with the verdict '{verdict}'",
        )
    for row in (ranked_rows[0], ranked_rows[-1]):
        nb.value(
            f"expect.{row}",
            mean[row],
            ".2f",
            what=f"Yahtzee, free joker: the mean score in {box_name(row)} under best play",
        )
    nb.value(
        "expect.extra-bonus.printed",
        claims.printed("verhoeff.table", "Extra Yahtzee Bonus, % zero"),
        what="The percentage of Yahtzee games with no extra bonus, as Verhoeff prints it",
    )
    for name, format_spec in [("zero", ".4f"), ("three-places", ".3f"), ("correct", ".2f")]:
        nb.value(
            f"expect.extra-bonus.{name}",
            100 * zero_probability["extra-bonus"],
            format_spec,
            what="Yahtzee, free joker: the percentage of games with no extra bonus under best play",
        )
    nb.value("expect.extra-bonus.least", min_percentage, ".8f")
    nb.value("expect.extra-bonus.greatest", max_percentage, ".8f")
    nb.value("expect.extra-bonus.variance", variance["extra-bonus"], ".4f")
    variance_cell = np.ravel_multi_index((ROWS.index("extra-bonus"), 1), table.shape)
    assert not table_claims[variance_cell].matches(rounded_twice.flat[variance_cell])

# %% tags=["hide-input"]
if nb.at_defaults:
    nb.check("verhoeff.ranked", [*zip(ranked_means, ranked_deviations)])
    nb.check("verhoeff.ranking", ranked_names == claims.entry("verhoeff.ranked").rows)
    median_variance = np.median([variance[row] for row in scoring_rows])
    high_variance_rows = {row for row in scoring_rows if variance[row] > median_variance}
    low_variance_rows = {row for row in scoring_rows if variance[row] < median_variance}
    nb.check("verhoeff.most-valuable", ranked_rows[:2] == ["large-straight", "small-straight"])
    nb.check("verhoeff.large-straight", mean["large-straight"])
    nb.check("verhoeff.small-straight", mean["small-straight"])
    nb.check("verhoeff.most-variable", highest_deviation_rows == format_row("extra-bonus"))
    nb.check("verhoeff.extra-bonus-deviation", deviation["extra-bonus"])
    nb.check("verhoeff.high-variance", {"large-straight", "upper-bonus"} <= high_variance_rows)
    nb.check("verhoeff.low-variance", {"small-straight", "chance"} <= low_variance_rows)
    nb.check("verhoeff.yahtzee-zero", zero_probability["yahtzee"])
    nb.check("verhoeff.yahtzee-fifty", 1 - zero_probability["yahtzee"])
    nb.check("verhoeff.yahtzees-per-game", mean["yahtzees-rolled"])
    nb.check("verhoeff.extra-bonuses-per-game", mean["extra-bonus"] / game.rules.extra_bonus)
    nb.value(
        "expect.games-with-yahtzee",
        1 - zero_probability["yahtzees-rolled"],
        ".1%",
        what="Yahtzee, free joker: the chance of five alike in a game of best play",
    )
    nb.value("expect.games-with-extra-bonus", 1 - zero_probability["extra-bonus"], ".1%")

# %% [markdown] tags=["defaults"]
# All his remarks hold. The last two are averages per game, as his wording has it, and not shares of
# games. Some games have several Yahtzees, so only {{expect.games-with-yahtzee}} of games have one
# at all, and {{expect.games-with-extra-bonus}} earn an extra bonus. `hotdice yahtzee odds` gives
# the chance of each number of Yahtzees.
