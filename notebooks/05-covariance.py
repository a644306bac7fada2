# %% [markdown] tags=["defaults"]
# # Yahtzee's covariance matrix: how the boxes vary together
#
# **Question.** A Yahtzee score is the sum of the *rows* of the scorecard: the boxes and the
# bonuses. Yet the variance of the total is not the sum of their variances. Where does the
# difference come from?
#
# **Answer.** From the bonuses, which tend to be high in the same games as the boxes that earn them.
# Under Tom Verhoeff's rules, which [notebook 03](03-optimal-yahtzee.ipynb) states and calls
# `free-joker`, optimal play gives the 15 rows variances that add up to {{covariance.sum}}, and the
# total one of {{covariance.total}}. The Yahtzee box and the Extra Yahtzee Bonus alone account for
# {{covariance.share.yahtzee}} of the difference. [The covariance matrix](#table-yahtzee-covariance)
# has every pair of rows.
#
# This reproduces the matrix in Verhoeff's [Optimal Solitaire Yahtzee Player:
# Trivia](../paper/references.bib#verhoeff). Of its {{covariance.cells}} cells,
# {{covariance.cells.agree}} agree with ours; {{covariance.cells.dots}} of those are dots, which say
# only that a correlation is small. [The appendix](#section-audit) looks at the other three.
#
# The cell below sets [the rules](../docs/rules.md) and the *tie rule*, which chooses between moves
# that are exactly as good ([notebook 04](04-expectations.ipynb)). After a change, run all the
# cells.

# %% tags=["parameters"]
rules = "free-joker"  # or "forced-joker", "plain", "yatzy", "yacht", "kniffel", or a rules file
changes = {}  # single rules to change, such as {"extra_bonus": 0}
ties = "larger-earlier"  # or "smaller-later"

# %% tags=["hide-input"]
from dataclasses import replace
from itertools import product
from math import prod

import numpy as np
import sympy
from sympy.stats import Covariance, Variance
from sympy.stats.rv import RandomSymbol

from compendium import claims
from compendium.figures import BLACK, BLUE, GREY, RED, axes
from compendium.listing import listing
from compendium.notebook import Notebook, literal, show
from hotdice import rulebook
from hotdice.yahtzee import outcomes, strategies
from hotdice.yahtzee.rules import UPPER, Rules, box_name
from hotdice.yahtzee.small import chain, scores, values
from hotdice.yahtzee.small.positions import Game
from hotdice.yahtzee.turn import TOLERANCE

nb = Notebook(
    "05-covariance",
    given={"rules": rules, "changes": changes, "ties": ties},
    defaults={"rules": "free-joker", "changes": {}, "ties": "larger-earlier"},
)
rule_set = rulebook.load(rules, "yahtzee", **changes)
RULES, rules_label = rule_set.rules, f"{rule_set.name}, ties {ties}"

# %% [markdown]
# ## Why variances do not add
#
# The *covariance* of two scores is $\mathrm{Cov}(X, Y) = E[XY] - E[X]\,E[Y]$. It is positive
# when they tend to be high together, and zero when they are independent. Divided by both standard
# deviations it is the *correlation*, between $-1$ and $1$. Means always add, but the square of a
# sum has a cross term:

# %%
X, Y = (RandomSymbol(name) for name in sympy.symbols("X Y"))
expanded = Variance(X + Y).expand()
assert expanded == Variance(X) + Variance(Y) + 2 * Covariance(X, Y)
expanded

# %% [markdown]
# There is such a term for each pair of rows, so we need the covariance of every two rows.
#
# ## A sum of martingale differences
#
# We could list every finished scorecard with its chance, but there are far too many. Instead we use
# the Markov chain of [notebook 04](04-expectations.ipynb). A *state* is what matters between
# turns: the open boxes, the upper total and the points in the Yahtzee box. A *transition* is one
# turn. It leads from state $s$ to $t$ with chance $p$, and adds a vector $x$ to the rows. That
# notebook also found $m(s)$, the vector of the average points still to come in each row.
#
# Before a transition we expect $m(s)$ more, and after it $x + m(t)$. The change is called a
# *martingale difference*:
#
# $$d = x + m(t) - m(s).$$
#
# Say that only Yahtzee is open, and that it pays 50. We expect {{covariance.example.expected}}
# points there. So five alike has a difference of {{covariance.example.hit}}, and anything else one
# of {{covariance.example.miss}}. Two facts make these differences useful.
#
# 1. **They add up to the score less its mean.** Over a whole game each $m(t)$ cancels the next
#    turn's $m(s)$, and a finished game has $m = 0$. So the final rows $X$ satisfy
#    $X - E[X] = d_1 + d_2 + \dots + d_n$, with one term for each turn.
# 2. **Each averages zero, whatever came before it.** That is the equation which defines $m(s)$. So
#    $E[d_i d_j^\top] = 0$ for any two different turns.
#
# Square the first sum, and by the second fact all its cross terms vanish. If $P(s)$ is the chance
# that a game passes through $s$, the covariance matrix is
#
# $$E\left[(X - E[X])(X - E[X])^\top\right] = \sum_{\text{transitions}} P(s)\, p\, d\, d^\top.$$
#
# Here are $P$ and that sum, from the source of the small library. A *group* is a set of states
# that it handles side by side.

# %%
listing(scores.reach, scores.covariance)

# %% [markdown]
# We try it first on a short card: Sixes, Three of a Kind and Yahtzee, with the upper bonus for
# three sixes.


# %%
def build_chain(rules):
    """Return the Markov chain of the optimal policy under `rules`."""
    game = Game(rules)
    return chain.best_play(game, values.solve(game), ties)


short_rules = replace(RULES, boxes=("sixes", "three-of-a-kind", "yahtzee"), upper_threshold=18)
short_chain = build_chain(short_rules)
short_matrix = scores.covariance(short_chain, scores.means(short_chain))

short_names = [box_name(row) for row in scores.rows(short_chain.game)[:5]]
show(
    ["", *short_names], [[name, *line[:5]] for name, line in zip(short_names, short_matrix)], ".2f"
)

# %% tags=["hide-input"]
one_box_game = Game(Rules(boxes=("yahtzee",)))
one_box_value = values.solve(one_box_game)[one_box_game.start]
nb.value("covariance.example.expected", one_box_value, ".1f")
nb.value("covariance.example.hit", one_box_game.rules.yahtzee - one_box_value, "+.1f")
nb.value("covariance.example.miss", -one_box_value, "+.1f")

# %% [markdown] tags=["defaults"]
# With Verhoeff's scoring, each bonus already moves with the box that earns it.

# %% [markdown]
# This card is short enough to list every game, so we can check the matrix against the definition of
# a covariance.

# %%
transitions = {  # by state: each transition's probability, reward vector and next state
    s: [(p[e, i], x[e, i], group.after[e, i]) for e in np.flatnonzero(p[:, i])]
    for group, p, x in scores.transitions(short_chain)
    for i, s in enumerate(group.positions)
}


def list_trajectories(s):
    """Return every trajectory from state `s`, as its probability and its summed reward vector."""
    if s not in transitions:
        return [(1.0, 0)]
    return [(p * q, x + y) for p, x, t in transitions[s] for q, y in list_trajectories(t)]


probabilities, scorecards = zip(*list_trajectories(short_chain.game.start))
enumerated_matrix = np.cov(np.transpose(scorecards), aweights=probabilities, ddof=0)
assert np.allclose(short_matrix, enumerated_matrix, rtol=1e-9)
nb.value("covariance.small.games", len(scorecards))

# %% [markdown] tags=["defaults"]
# The two agree. With Verhoeff's scoring that is a sum over {{covariance.small.games}} games.

# %% [markdown]
# ## The full matrix
#
# Now the same code on the real card, which is the slow step. hotdice's compiled solver, `outcomes`,
# uses no martingale: it carries $E[X]$ and $E[X X^\top]$ forwards. It must agree.

# %%
markov_chain = build_chain(RULES)
ROWS, expected_returns = scores.rows(markov_chain.game), scores.means(markov_chain)
matrix = scores.covariance(markov_chain, expected_returns)
assert np.allclose(matrix, outcomes.outcomes(RULES, ties).covariance, rtol=1e-10, atol=1e-8)

mean = dict(zip(ROWS, expected_returns[markov_chain.game.start]))
cov = {row: dict(zip(ROWS, line)) for row, line in zip(ROWS, matrix)}  # cov["sixes"]["total"]

# %% tags=["hide-input"]
SYMBOLS = dict(zip(UPPER, "123456")) | {
    "upper-bonus": "U", "one-pair": "P", "two-pairs": "PP", "three-of-a-kind": "T",
    "four-of-a-kind": "F", "full-house": "H", "small-straight": "S", "large-straight": "L",
    "yahtzee": "Y", "chance": "C", "extra-bonus": "E", "total": "G",
}  # fmt: skip
ROW_NAMES = {"U": "Upper Section Bonus", "E": "Extra Yahtzee Bonus", "G": "Grand Total"}

# A bonus that these rules do not pay has variance 0, and is omitted.
rows = [row for row in ROWS if row in SYMBOLS and cov[row][row] > 1e-9]
covariance = np.array([[cov[a][b] for b in rows] for a in rows])
correlation = covariance / np.sqrt(np.outer(covariance.diagonal(), covariance.diagonal()))
symbols = [SYMBOLS[row] for row in rows]
names = [ROW_NAMES.get(SYMBOLS[row], box_name(row)) for row in rows]
labels = [f"{name} ({symbol})" for name, symbol in zip(names, symbols)]
ROW_COUNT, TOTAL = len(rows), rows.index("total")
nb.table(
    "yahtzee-covariance",
    ["Row", *symbols],
    [[label, *[None] * i, *covariance[i, i:]] for i, label in enumerate(labels)],
    ".2f",
    title="Yahtzee: the covariance matrix of the scorecard",
    caption=f"""The covariance of each two rows under optimal play, in points squared
    ({literal(rules_label)}; floating point). Each column has the letter or digit that its row has
    in brackets. The diagonal holds the variances, and the empty half would mirror the other.""",
)

# %% [markdown]
# A row that varies widely has large covariances for that reason alone. Correlations are easier to
# compare, so here is the same matrix with each cell divided by its two standard deviations.

# %% tags=["hide-input"]
below_diagonal, lower_triangle = np.tril_indices(ROW_COUNT, -1), np.tril_indices(ROW_COUNT)
figure, ax = axes(height=4.9)
ticks = range(ROW_COUNT)
percentages = np.where(np.tri(ROW_COUNT, k=-1), 100 * correlation, np.nan)
ax.pcolormesh(ticks, ticks, percentages, cmap="RdBu", vmin=-60, vmax=60, ec="w", lw=1)
for i, j in zip(*below_diagonal):
    percentage = round(percentages[i, j])
    colour = "white" if abs(percentage) > 38 else BLACK if abs(percentage) >= 5 else GREY
    ax.text(j, i, str(percentage).replace("-", "−"), ha="center", va="center", color=colour)
ax.set_xticks(ticks, symbols)
ax.set_yticks(ticks, labels)
ax.set(xlim=(-0.5, TOTAL - 0.5), ylim=(TOTAL + 0.5, 0.5))
ax.text(TOTAL - 0.5, 1, "Covariance scaled to correlation,\nin hundredths", ha="right", va="top")
ax.set_xlabel(
    f"Column {symbols[0]} is {box_name(rows[0])}; the others are lettered as the rows are"
)
ax.tick_params(length=0)
ax.spines[:].set_visible(False)
max_correlation = correlation[below_diagonal].max()
strongest_pairs = " and of ".join(
    f"{labels[i]} with {labels[j]}"
    for i, j in zip(*below_diagonal)
    if correlation[i, j] > max_correlation - TOLERANCE
)
nb.figure(
    "yahtzee-correlations",
    figure,
    paper_height=3.7,
    rules=rules_label,
    title="Yahtzee: the covariance matrix, scaled to correlations",
    alt=f"""A triangle of shaded cells, one for each pair of rows of the scorecard. The strongest
    correlation is {max_correlation:z.2f}, of {strongest_pairs}.""",
    caption="""The correlation of each two rows of the scorecard under optimal play, in hundredths
    (floating point). Darker is stronger. The figure's data hold the covariances too, and
    each row's variance as its covariance with itself.""",
    data={
        "row": [labels[i] for i in lower_triangle[0]],
        "column": [labels[j] for j in lower_triangle[1]],
        "covariance": covariance[lower_triangle].round(6) + 0,  # adding 0 turns -0.0 into 0.0
        "correlation": correlation[lower_triangle].round(6) + 0,
    },
)
if nb.at_defaults:
    ACES, SIXES, UPPER_BONUS, THREE_OF_A_KIND = map(symbols.index, "16UT")
    FOUR_OF_A_KIND, FULL_HOUSE, YAHTZEE, EXTRA_BONUS = map(symbols.index, "FHYE")
    for key, (i, j) in {
        "sixes-bonus": (SIXES, UPPER_BONUS),
        "aces-bonus": (ACES, UPPER_BONUS),
        "yahtzee-extra": (YAHTZEE, EXTRA_BONUS),
        "extra-total": (EXTRA_BONUS, TOTAL),
    }.items():
        nb.value(
            f"covariance.correlation.{key}",
            correlation[i, j],
            ".2f",
            what=f"Yahtzee, free joker: correlation of {names[i]} and {names[j]}",
        )

# %% [markdown] tags=["defaults"]
# Under Verhoeff's rules most correlations are near zero: ordinary boxes tell us little about each
# other. The total aside, two features stand out. The upper bonus follows the upper boxes, from
# {{covariance.correlation.aces-bonus}} with Aces to {{covariance.correlation.sixes-bonus}} with
# Sixes. And the extra bonus follows Yahtzee ({{covariance.correlation.yahtzee-extra}}), as it
# cannot be won without a 50 there. The bottom row shows that the extra bonus is also the best
# single guide to the final score ({{covariance.correlation.extra-total}}).

# %% [markdown]
# ## Where the variance of the total comes from
#
# The variance of the total is the sum of the covariances of all pairs of rows. The pairs of a row
# with itself give the sum of the variances, and the other pairs give the *gap* that we asked about.
# Verhoeff puts the gap down to three groups of pairs. Each pair counts twice, once in each order.

# %%
scoring_rows = rows[:TOTAL]


def sum_cross_terms(first_rows, second_rows):
    """Return what the pairs from `first_rows` and `second_rows` add to the total's variance."""
    pairs = product(first_rows, second_rows)
    return 2 * sum(cov[a][b] for a, b in pairs if a in scoring_rows and b in scoring_rows)


total_variance = cov["total"]["total"]
variance_sum = sum(cov[row][row] for row in scoring_rows)
gap = total_variance - variance_sum
other_rows = [row for row in scoring_rows if row not in ("yahtzee", "extra-bonus")]
cross_terms = {
    "Yahtzee with the extra bonus": sum_cross_terms(["yahtzee"], ["extra-bonus"]),
    "Upper boxes with their bonus": sum_cross_terms(UPPER, ["upper-bonus"]),
    "Extra bonus with the other rows": sum_cross_terms(other_rows, ["extra-bonus"]),
}
residual = gap - sum(cross_terms.values())
assert abs(sum_cross_terms(scoring_rows, scoring_rows) / 2 - total_variance) < 1e-7

# %% tags=["hide-input"]
bars = {
    f"Variances of the {TOTAL} rows": variance_sum,
    **{name: term for name, term in cross_terms.items() if abs(term) > 1e-9},
    "All other pairs": residual,
    "Variance of the total": total_variance,
}
widths = list(bars.values())
offsets = [0, *np.cumsum(widths[:-2]), 0]
x_max = np.cumsum(widths[:-1]).max()
figure, ax = axes(height=2.7)
ax.barh(list(bars), widths, left=offsets, color=[BLUE, *[RED] * (len(widths) - 2), BLUE])
for i, (offset, width) in enumerate(zip(offsets, widths)):
    text = f"{width:+z.1f}".replace("-", "−") if offset else f"{width:.1f}"
    ax.text(max(offset, offset + width) + x_max / 90, i, text, va="center")
ax.set(xlabel="Variance (points squared)", xlim=(0, 1.16 * x_max))
ax.invert_yaxis()
nb.figure(
    "yahtzee-variance-parts",
    figure,
    rules=rules_label,
    title="Yahtzee: the parts of the final score's variance",
    alt=f"""Bars that lead from the sum of the rows' variances, {variance_sum:.0f}, to the variance
    of the total, {total_variance:.0f}, by adding one group of covariances at a time.""",
    caption="""From the sum of the rows' variances to the variance of the final score. Each bar
    between them is twice the covariances of a group of pairs, in floating point.""",
    data={"part": list(bars), "variance": np.round(widths, 6) + 0},
)
nb.answer(f"""The variances of the {TOTAL} rows add up to {variance_sum:.2f}, and the total has
variance {total_variance:.2f}. Of the difference, {gap:z.2f}, the three groups of pairs in
[the figure](#figure-yahtzee-variance-parts) give {gap - residual:z.2f} (floating point).
Rules: {literal(rules_label)}.""")
nb.value(
    "covariance.total",
    total_variance,
    ".2f",
    what="Yahtzee, free joker: the variance of the final score under best play",
)
nb.value(
    "covariance.sum",
    variance_sum,
    ".2f",
    what="Yahtzee, free joker: the sum of the variances of the scorecard's rows",
)
nb.value("covariance.gap", gap, ".2f")
nb.value(
    "covariance.share.gap",
    gap / total_variance,
    ".0%",
    what="Yahtzee, free joker: the share of the score's variance that covariances make",
)
nb.value(
    "covariance.part.rest",
    residual,
    ".1f",
    what="Yahtzee, free joker: the variance from pairs of rows outside Verhoeff's three groups",
)

# %% [markdown] tags=["defaults"]
# Under Verhoeff's rules his account holds. The gap is {{covariance.share.gap}} of the variance, and
# his three groups supply all of it: the remaining pairs nearly cancel, leaving
# {{covariance.part.rest}}.

# %% [markdown] tags=["defaults"]
# ## Exercises
#
# These are for Verhoeff's rules.
#
# **1.** Find the covariance of Yahtzee, $Y$, with the extra bonus, $B$, from their two means alone.
#
# <details><summary>Solution</summary>
#
# $B$ is zero unless $Y = 50$, so $YB = 50B$ in every game. The covariance is $(50 - E[Y])\,E[B]$ =
# {{covariance.exercise.yahtzee-extra}}.
#
# </details>
#
# **2.** How much higher is the average game with the upper bonus than the average game without it?
# Why is that more than 35?
#
# <details><summary>Solution</summary>
#
# The bonus $U$ takes only two values, so the regression line of the total $G$ on $U$ passes through
# both averages. They differ by $35 \mathrm{Cov}(U, G) / \mathrm{Var}(U)$ =
# {{covariance.exercise.lift}}: {{covariance.exercise.with-bonus}} against
# {{covariance.exercise.without-bonus}}. Games that win the bonus also have more in the upper boxes,
# and more extra bonuses.
#
# </details>
#
# **3.** Play as before, but leave the extra bonus out of the total. What is the standard deviation?
#
# <details><summary>Solution</summary>
#
# Sum the covariances of the other 14 rows, and take the root: {{covariance.exercise.no-extra}},
# down from {{covariance.deviation}}.
#
# </details>
#
# The cell below computes these answers.

# %% tags=["hide-cell"]
if nb.at_defaults:
    covariance_from_means = (RULES.yahtzee - mean["yahtzee"]) * mean["extra-bonus"]
    assert abs(covariance_from_means - cov["yahtzee"]["extra-bonus"]) < 1e-8
    nb.value("covariance.exercise.yahtzee-extra", covariance_from_means, ".2f")
    for row in ("yahtzee", "extra-bonus"):
        nb.value(
            f"covariance.mean.{row}",
            mean[row],
            ".3f",
            what=f"Yahtzee, free joker: the mean score in {box_name(row)} under best play",
        )
    nb.value(
        "covariance.yahtzee-extra",
        covariance_from_means,
        ".1f",
        what="Yahtzee, free joker: the covariance of the Yahtzee box and the extra bonus",
    )

    assert sum_cross_terms(UPPER, ["upper-bonus"]) > 0 and cov["extra-bonus"]["upper-bonus"] > 0
    bonus = RULES.upper_bonus
    p = mean["upper-bonus"] / bonus
    mean_difference = bonus * cov["upper-bonus"]["total"] / cov["upper-bonus"]["upper-bonus"]
    nb.value("covariance.exercise.lift", mean_difference, ".1f")
    nb.value("covariance.exercise.with-bonus", mean["total"] + (1 - p) * mean_difference, ".1f")
    nb.value("covariance.exercise.without-bonus", mean["total"] - p * mean_difference, ".1f")

    variance_without_extra_bonus = covariance[:EXTRA_BONUS, :EXTRA_BONUS].sum()
    nb.value("covariance.exercise.no-extra", np.sqrt(variance_without_extra_bonus), ".1f")
    nb.value("covariance.deviation", np.sqrt(total_variance), ".1f")

# %% [markdown] tags=["defaults"]
# <a id="section-audit"></a>
#
# ## Appendix: checking Verhoeff's page
#
# All of this is under his rules.
#
# ### The matrix, cell by cell
#
# He prints covariances above the diagonal, variances on it and correlations below it. A dot is a
# claim too: that the correlation is small. His stated cut-off is 0.05 in size, and he seems to
# apply it after rounding, since he shows two that only round up to it. We do the same.


# %% tags=["hide-input"]
def combine_triangles(covariance, correlation):
    """Return Verhoeff's layout: covariances on and above the diagonal, and correlations below."""
    return (np.triu(covariance) + np.tril(correlation, -1))[:ROW_COUNT, :ROW_COUNT]


if nb.at_defaults:
    matrix_claims = claims.entry("verhoeff.matrix").claims
    outcomes_by_rule = {rule: outcomes.outcomes(RULES, rule) for rule in strategies.TIE_RULES}
    other_outcomes = outcomes_by_rule["smaller-later"]
    cells = combine_triangles(covariance, correlation)
    other_cells = combine_triangles(other_outcomes.covariance, other_outcomes.correlation)
    swapped_cells, swapped_columns = cells.copy(), [FOUR_OF_A_KIND, FULL_HOUSE]
    swapped_cells[YAHTZEE, swapped_columns] = cells[YAHTZEE, swapped_columns[::-1]]
    nb.check("verhoeff.matrix", cells, assuming=other_cells, slip=swapped_cells)

    agreeing_claims = [claim for claim in matrix_claims if not claim.differs]
    nb.value(
        "covariance.cells", len(matrix_claims), what="The cells of Verhoeff's covariance matrix"
    )
    nb.value(
        "covariance.cells.agree",
        len(agreeing_claims),
        what="The cells of Verhoeff's covariance matrix that agree with ours",
    )
    nb.value("covariance.cells.dots", sum(claim.is_dot for claim in agreeing_claims))
    numeric_cells = [
        (i, j) for i, j in zip(*below_diagonal) if not matrix_claims[ROW_COUNT * i + j].is_dot
    ]
    assert sum(0.045 <= abs(correlation[cell]) < 0.05 for cell in numeric_cells) == 2

# %% [markdown] tags=["defaults"]
# Two of the three cells that differ are correlations. They can be tested without our solver,
# because his own covariances and variances determine them.


# %% tags=["hide-input"]
def get_published_cell(i, j):
    return claims.printed("verhoeff.matrix", f"{labels[i]}, {symbols[j]}")


if nb.at_defaults:
    lines = []
    for j in swapped_columns:
        variance_product = prod(float(get_published_cell(k, k)) for k in (j, YAHTZEE))
        implied_correlation = float(get_published_cell(j, YAHTZEE)) / np.sqrt(variance_product)
        published_correlation = get_published_cell(YAHTZEE, j)
        lines.append(
            [labels[j], published_correlation, implied_correlation, correlation[YAHTZEE, j]]
        )
        nb.value(
            f"covariance.correlation.yahtzee-{rows[j]}",
            correlation[YAHTZEE, j],
            ".3f",
            what=f"Yahtzee, free joker: correlation of Yahtzee and {box_name(rows[j])}",
        )
    show(["Correlation of Yahtzee with", "Printed", "From his covariances", "Ours"], lines, ".3f")
    for rule, rule_outcomes in outcomes_by_rule.items():
        nb.value(
            f"covariance.three-total.{rule}",
            rule_outcomes.covariance[THREE_OF_A_KIND, TOTAL],
            ".3f",
            what=f"Yahtzee, free joker: covariance of Three of a Kind and the total, {rule}",
        )
    nb.value(
        "covariance.three-total.printed",
        get_published_cell(THREE_OF_A_KIND, TOTAL),
        what="The covariance of Three of a Kind and the total, as Verhoeff prints it",
    )
    nb.value(
        "covariance.correlation.yahtzee-four-of-a-kind.printed",
        get_published_cell(YAHTZEE, FOUR_OF_A_KIND),
        what="The correlation of Yahtzee and Four of a Kind, as Verhoeff misprints it",
    )

# %% [markdown] tags=["defaults"]
# His covariances give our values. Exchange the two neighbouring cells and both are right, so we
# infer that they were swapped, and count one mistake. Taken alone, the dot would meet his cut-off
# as he states it.
#
# The third cell is the covariance of Three of a Kind with the total. He prints
# {{covariance.three-total.printed}}, and the two tie rules give
# {{covariance.three-total.larger-earlier}} and {{covariance.three-total.smaller-later}}. Neither
# rounds to his figure. [Notebook 16](16-ties.ipynb) asks whether any optimal strategy gives it
# together with the variance of the total that he prints.
#
# ### His remarks on the matrix
#
# He also says that the mean of the total is the sum of the rows' means. That is true of any sum, so
# [the ledger](99-ledger.ipynb) lists it and does not count it as an agreement. The other remarks
# can be tested.

# %% tags=["hide-input"]
if nb.at_defaults:
    off_diagonal = covariance[:TOTAL, :TOTAL] * (1 - np.eye(TOTAL))
    # The signs counted below are not rounding noise.
    assert abs(covariance).min() > 1e-9
    nb.check("verhoeff.dependent", abs(off_diagonal).max() > 1e-6)
    nb.check("verhoeff.variance", total_variance)
    nb.check("verhoeff.sum-of-variances", variance_sum)
    nb.check("verhoeff.gap", gap, assuming=round(total_variance, 2) - round(variance_sum, 2))
    other_variance_sum = other_cells[:TOTAL, :TOTAL].trace()
    assert f"{other_cells[TOTAL, TOTAL] - other_variance_sum:.2f}" == f"{gap:.2f}"

    for key, (name, term) in zip(["yahtzee", "upper", "extra"], cross_terms.items()):
        nb.check(f"verhoeff.gap-{key}", term)
        nb.value(
            f"covariance.part.{key}",
            term,
            ".1f",
            what=f"Yahtzee, free joker: the variance due to one group of covariances. {name}",
        )
        nb.value(f"covariance.share.{key}", term / gap, ".0%")
    nb.check(
        "verhoeff.gap-explained", abs(residual) < gap / 10, shown=f"{residual:.2f} is left over"
    )
    upper_correlations = correlation[np.triu_indices(len(UPPER), 1)]
    nb.check(
        "verhoeff.upper-covariances",
        abs(upper_correlations).max() < 0.045 and (upper_correlations < 0).mean() >= 1 / 3,
        shown=f"{(upper_correlations < 0).sum()} of {len(upper_correlations)} negative",
    )
    negative_count = (off_diagonal[YAHTZEE] < 0).sum()
    nb.check(
        "verhoeff.yahtzee-covariances",
        negative_count > (TOTAL - 1) / 2,
        shown=f"{negative_count} negative",
    )
    nb.check("verhoeff.negative-covariances", off_diagonal[off_diagonal < 0].sum())

# %% [markdown] tags=["defaults"]
# Under either tie rule the gap rounds to {{covariance.gap}}. His {{verhoeff.gap.printed}} is the
# difference of the two rounded figures beside it, which is a natural thing to print.
#
# ### Every figure that depends on the tie rule
#
# Now we can compare the two tie rules on all the means, variances and covariances that he prints,
# here and in the table of notebook 04. We list each figure that changes within his printed digits,
# once.

# %% tags=["hide-input"]
if nb.at_defaults:
    tables = [
        np.transpose([result.mean, result.variance, np.sqrt(result.variance), 100 * result.zero])
        for result in outcomes_by_rule.values()
    ]
    # Each candidate is a name, a claim, and its value under each of the two tie rules.
    candidates = [
        (claim.cell, claim, a, b)
        for claim, a, b in zip(claims.entry("verhoeff.table").claims, *map(np.ravel, tables))
    ]
    candidates += [
        (f"{names[i]} with {names[j]}", claim, cells[i, j], other_cells[i, j])
        for (i, j), claim in zip(np.ndindex(cells.shape), matrix_claims)
        if i != j
    ]
    for name, key, pair in [
        ("Grand Total, s.d. in the text", "verhoeff.deviation", [t[TOTAL, 2] for t in tables]),
        ("Sum of the variances", "verhoeff.sum-of-variances", [variance_sum, other_variance_sum]),
    ]:
        candidates.append((name, *claims.entry(key).claims, *pair))

    lines, rule_names = [], [*outcomes_by_rule, "neither"]
    for name, claim, a, b in candidates:
        decimals = len(claim.printed.rstrip(".").partition(".")[2]) or 2
        if round(a, decimals) != round(b, decimals):
            matching_rule = rule_names[0 if claim.matches(a) else 1 if claim.matches(b) else 2]
            lines.append([name, claim.printed, f"{a:.4f}", f"{b:.4f}", matching_rule])
    lines.sort(key=lambda line: rule_names.index(line[-1]))
    nb.value("covariance.moved", len(lines))
    nb.table(
        "yahtzee-tie-cells",
        ["Figure", "Printed", *outcomes_by_rule, "Fits"],
        lines,
        title="Yahtzee: Verhoeff's figures that depend on the tie rule",
        caption="""Each of Verhoeff's figures that changes, within its printed digits, between the
        two tie rules (free joker, floating point). The last is a covariance.""",
    )
    affected_rows = np.flatnonzero(abs(cells - other_cells).max(axis=1) > 1e-3)
    assert list(affected_rows) == [THREE_OF_A_KIND, TOTAL]

# %% [markdown] tags=["defaults"]
# Only {{covariance.moved}} figures change, and neither rule fits them all. Among the boxes, only
# Three of a Kind is visibly affected. [Notebook 16](16-ties.ipynb) shows a tie in that box between
# a safe keep and a bold one.
