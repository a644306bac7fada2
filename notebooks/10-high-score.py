# %% [markdown]
# # Farkle: the high score over a run of games
#
# **Question.** Facebook's solo game of Farkle lasts ten turns. In a reply below his article
# [Multinomial Coefficients and Farkle](../paper/references.bib#khoury2009), Cap Khoury remarks that
# its players more likely want the best expected *high score* over a run of games than the best
# average. What high score can they expect, and how should they play? We found no published answer,
# though our search was not systematic, and we have read the nearest works only in part.
#
# **Answer.** With perfect play, the highest of ten games is {{high.best-10}} on average, against
# {{high.steady-10}} for a player who just plays for points. To come within
# {{high.moving-under-ten}} points of that, play each game as if only the points above some mark
# counted. That mark is at least your record, and higher the more games are left ([the
# figure](#figure-farkle-best-aim)). For longer runs we give a strategy, and prove a limit that no
# strategy passes. The best expected high score lies between {{high.policy-100}} and
# {{high.bound-100}} for 100 games, and between {{high.policy-1000}} and {{high.bound-1000}} for
# 1,000. [This table](#table-farkle-high-score) has the details.
#
# The rules are [Facebook's](../docs/rules.md), and each game starts with no farkles in a row. The
# numbers are floating-point, and the ends of each range are rounded outwards.
#
# ## Words
#
# - The **record** is the highest score of the run so far. After games of 4,000 and 6,500, it is
#   6,500.
# - The **excess** of a score over some mark is how far it passes that mark, or 0 if it does not.
#   Over 6,500, a score of 7,000 has an excess of 500.
# - To **aim** at a mark is to play for the most expected excess over it. A player who aims at 9,000
#   values a score of 5,000 no more than 0.
# - A **payoff** says what each final score is worth to the player: the score itself, say, or its
#   excess.
# - The **tail** of a random score $X$ lists the chance $P(X > s)$ of passing each score $s$.
# - The **best-average** strategy, from [notebook 07](07-best-turn.ipynb), has the most points per
#   turn in the long run.

# %% tags=["hide-input"]
from math import ceil, floor

import numpy as np

from compendium import long
from compendium.figures import axes
from compendium.notebook import Notebook, show
from hotdice.farkle import goals, strategies
from hotdice.farkle.moves import Position
from hotdice.farkle.rules import PRESETS
from hotdice.farkle.strategies import Plan, final_scores
from hotdice.farkle.turn import NEGLIGIBLE

nb = Notebook("10-high-score")
RULES = PRESETS["facebook"]

# %% [markdown]
# ## The last game
#
# With one game left and a record of $m$, a score of $X$ leaves you with
# $\max(m, X) = m + (X - m)^+$, where $y^+$ is $y$ if that is positive and 0 otherwise. So the last
# game should aim at the record. Write $G(m)$ for the best expected excess over $m$.
#
# A `Plan` is the best play of a game for any payoff of the final score. It is solved from the last
# turn backwards, as in [notebook 09](09-ten-turns.ipynb). Aiming at $m$ is the same as starting
# from a score of $-m$ and aiming at 0, so one plan serves every aim.

# %%
MIN_SCORE, MAX_SCORE = -2000, 40_000  # ten turns cannot lose more than 1,500
STEP = RULES.step
scores = np.arange(MIN_SCORE, MAX_SCORE + 1, STEP)
excess_plan = Plan(
    RULES, lambda score: np.maximum(score, 0), turns=10, lowest=-MAX_SCORE, highest=MAX_SCORE
)


def get_optimal_excess(aim):
    """Return G(aim), the optimal expected excess of one game's score over `aim`."""
    return excess_plan.worth(-aim)


single_game_value = goals.value(RULES, "total", Position(turns=10))
# Every score exceeds MIN_SCORE, so maximizing the excess over it maximizes the expected score.
assert abs(MIN_SCORE + get_optimal_excess(MIN_SCORE) - single_game_value) < 1e-6
nb.value("high.one", single_game_value, ",.2f")
show(
    ["Record $m$", "$G(m)$"],
    [[record, get_optimal_excess(record)] for record in (0, 5000, 10_500, 15_000)],
    ",.2f",
)

# %% [markdown]
# ## Two games
#
# A first score of $x$ becomes the record for the last game, so it is worth $x + G(x)$. The plan for
# that payoff is the best first game, and this solves two games in full. As a check, we play the
# plan forwards to get the chance of each first score, and take the mean of what those are worth.


# %%
def compute_first_game_payoff(score):
    """Return the optimal expected high score of two games, given the first game's `score`."""
    return score + get_optimal_excess(score)


first_game_plan = Plan(RULES, compute_first_game_payoff, turns=10, highest=MAX_SCORE)
two_game_value = first_game_plan.worth(0)

(first_game_distribution,) = final_scores(first_game_plan, [Position(turns=10)])
payoffs = compute_first_game_payoff(first_game_distribution.scores)
assert abs(first_game_distribution.chances @ payoffs - two_game_value) < 1e-6
nb.value(
    "high.two",
    two_game_value,
    ",.2f",
    what="Facebook Farkle: the best expected high score of two games",
)
nb.value("high.first-mean", first_game_distribution.mean, ",.2f")
print(f"{two_game_value:,.2f}")

# %% [markdown]
# The first game is played a little boldly, and averages {{high.first-mean}} where {{high.one}} was
# possible.
#
# For comparison, suppose that all $K$ games are played in the same way. The high score passes $s$
# unless every game fails to, which gives it the tail $1 - (1 - P(X > s))^K$. Scores go in steps of
# 50, so a mean is the lowest score plus 50 times the sum of the tail.


# %%
def compute_tail(distribution, aim=0):
    """Return P(X > s) for each s of scores[:-1], where `distribution` is that of X - aim."""
    return np.array([distribution.at_least(score - aim) for score in scores[1:]])


def compute_expected_maximum(game_count, tail):
    """Return the expected maximum of `game_count` independent scores with the given `tail`."""
    maximum_tail = 1 - (1 - tail) ** game_count
    return MIN_SCORE + STEP * maximum_tail.sum()


(average_distribution,) = final_scores(strategies.best(RULES, "average"), [Position(turns=10)])
average_tail = compute_tail(average_distribution)
nb.value(
    "high.steady-2",
    compute_expected_maximum(2, average_tail),
    ",.2f",
    what="Facebook Farkle: the expected high score of two games of best-average play",
)
print(f"Two games of best-average play: {compute_expected_maximum(2, average_tail):,.2f}")

# %% [markdown]
# ## Ten games
#
# Let $H_k(m)$ be the best expected high score with a record of $m$ and $k$ games left, so that
# $H_1(m) = m + G(m)$. If the next game scores $x$, the player goes on with a record of
# $\max(m, x)$. So
#
# $$H_k(m) = \text{the best mean of the payoff } H_{k-1}(\max(m, X)).$$
#
# That is one plan for each record and each number of games left. We follow records up to a `top`,
# and value a higher record at just itself. Each further game could add at most $G(\text{top})$ to
# it, so over ten games this loses less than {{high.top-error}} points.


# %%
def solve_high_score(games, top):
    """Return H at [games left - 1, record], by backward induction over `games` games.

    The records run from MIN_SCORE to `top`. The value of a higher record is the record itself.
    """
    records = np.arange(MIN_SCORE, top + 1, STEP)
    state_values = [records + get_optimal_excess(records)]

    def compute_payoff(score):
        return np.where(score > top, score, np.interp(score, records, state_values[-1]))

    for _ in long.steps(range(2, games + 1)):
        plan = Plan(RULES, compute_payoff, turns=10, highest=MAX_SCORE)
        state_values.append([plan.with_record(record).worth(0) for record in records.tolist()])
    return np.round(state_values, 5)


MAX_RECORD = 22_000
H = np.array(long.result("high-score", solve_high_score, games=10, top=MAX_RECORD))
records = scores[: H.shape[1]]
show(["Games", "Best expected high score"], [[k, H[k - 1, 0]] for k in (1, 2, 3, 5, 10)], ",.2f")

# %% [markdown]
# Its thousands of plans make this a *long computation*: `./run long high-score` does it, and the
# notebook reads what that stored. We test the stored table in three ways. The same step gives its
# row for two games, from the plan that we made above. Plans made from scratch, with no shared work,
# satisfy its equation. And further down, two bounds that are found in quite another way must hold
# it between them at every record.


# %%
def get_stored_value(games_left, record):
    """Return the entry of H for `games_left` and `record`."""
    return H[games_left - 1, (record - MIN_SCORE) // STEP]


def build_payoff(games_left, record):
    """Return the payoff function of the next game, which is one of `games_left`."""

    def compute_payoff(score):
        next_record = np.maximum(score, record)
        next_value = np.interp(next_record, records, H[games_left - 2])
        return np.where(next_record > MAX_RECORD, next_record, next_value)

    return compute_payoff


for record in range(0, 15_000, 2500):
    assert abs(first_game_plan.with_record(record).worth(0) - get_stored_value(2, record)) < 1e-3
assert abs(get_stored_value(2, MIN_SCORE) - two_game_value) < 1e-3

# The Bellman residual, at three states.
for games_left, record in [(3, 6000), (7, 12_000), (10, MIN_SCORE)]:
    plan = Plan(RULES, build_payoff(games_left, record), turns=10, highest=MAX_SCORE)
    assert abs(plan.worth(0) - get_stored_value(games_left, record)) < 1e-4

# %% tags=["hide-input"]
nb.bound(
    "high.top-error",
    10 * get_optimal_excess(MAX_RECORD),
    what="Facebook Farkle, ten games: a bound on the error from the highest record followed",
)
nb.value(
    "high.best-10",
    H[9, 0],
    ",.1f",
    what="Facebook Farkle: the best expected high score of ten games",
)
nb.value(
    "high.steady-10",
    compute_expected_maximum(10, average_tail),
    ",.1f",
    what="Facebook Farkle: the expected high score of ten games of best-average play",
)

# %% [markdown]
# ## Any number of games: two strategies
#
# A perfect plan is a large table, and a thousand games would need a hundred times the work. So we
# also score two simpler strategies, which reach any length of run.
#
# - **Fixed aim.** Play every game with the same aim: the multiple of 250 that is best for the
#   length of the run.
# - **Moving aim.** Choose such an aim before each game, from the record and the games left.

# %%
aims = range(0, 25_001, 250)
distributions = final_scores(excess_plan, [Position(score=-aim, turns=10) for aim in aims])
tails = np.array(list(map(compute_tail, distributions, aims)))  # [aim, score]


def find_maximizer(values):
    """Return the index of the maximum along axis 0. No two may tie, within a relative 1e-9."""
    is_maximal = np.isclose(values, np.max(values, axis=0), rtol=1e-9, atol=0)
    assert (is_maximal.sum(axis=0) == 1).all(), "the maximum of `values` is not unique"
    return is_maximal.argmax(axis=0)


def optimize_fixed_aim(game_count):
    """Return the expected high score under the optimal fixed aim, and that aim."""
    high_scores = [compute_expected_maximum(game_count, tail) for tail in tails]
    index = find_maximizer(high_scores)
    return high_scores[index], aims[index]


# %% [markdown]
# The best moving aim needs one more recurrence. Let $A_k(m)$ be its expected high score with a
# record of $m$ and $k$ games left, so that $A_0(m) = m$. Each score $s$ from the record up that the
# next game passes adds $A_{k-1}(s + 50) - A_{k-1}(s)$. The player picks the aim $a$ that adds most:
#
# $$A_k(m) = A_{k-1}(m) + \max_a \sum_{s \ge m} P_a(X > s)\,[A_{k-1}(s + 50) - A_{k-1}(s)].$$


# %%
def compute_suffix_sums(values):
    """Return the sum from each index to the end of the last axis."""
    return values[..., ::-1].cumsum(axis=-1)[..., ::-1]


def compute_increments(next_values):
    """Return the expected increase from one more game, at [aim, record].

    `next_values` is the value of each record after that game.
    """
    increments = compute_suffix_sums(tails * np.diff(next_values))
    return np.pad(increments, [(0, 0), (0, 1)])  # no score exceeds the last record


state_values = scores  # A with no games left, at each record
moving_aim_values = {}
for game_count in range(1, 1001):
    state_values = state_values + compute_increments(state_values).max(axis=0)
    moving_aim_values[game_count] = state_values[0]  # the initial record is MIN_SCORE
    if game_count <= len(H):
        assert (state_values[: len(records)] < H[game_count - 1] + 1e-3).all()

assert optimize_fixed_aim(2)[0] < moving_aim_values[2] < two_game_value

# %% [markdown]
# ## How the best aim moves
#
# Perfect play has no single aim: its payoff bends gradually, where an aim's has one corner. But we
# can ask which aim is best for the next game, if the later ones are played perfectly. The figure
# shows that aim.

# %%
# H at [games left, record], extended to zero games and to every record in `scores`.
optimal_values = [scores, *(np.append(row, scores[len(row) :]) for row in H)]


def compute_greedy_aim(games_left, record):
    """Return the aim that is greedy with respect to H, for a record or an array of records."""
    increments = compute_increments(optimal_values[games_left - 1])
    return np.take(aims, find_maximizer(increments[:, (record - MIN_SCORE) // STEP]))


plotted_records = np.arange(0, 14_001, 250)
optimal_aims = {k: compute_greedy_aim(k, plotted_records) for k in (10, 5, 2, 1)}

# %% tags=["hide-input"]
figure, ax = axes(height=3)
for games_left, curve in optimal_aims.items():
    label = f"{games_left} games left" if games_left > 1 else "Last game"
    ax.plot(plotted_records, curve, label=label)
ax.set(
    xlabel="Record so far", ylabel="Best aim for the next game", xlim=(0, 14_000), ylim=(0, None)
)
for axis in (ax.xaxis, ax.yaxis):
    axis.set_major_formatter("{x:,.0f}")
ax.legend(loc="lower right")
ax.grid()
nb.figure(
    "farkle-best-aim",
    figure,
    paper_height=2.3,
    title="Farkle: the best aim, by the record and the games left",
    alt="""Four lines against the record. In the last game the aim is the record. With more games
    left it starts level and higher, and joins the diagonal once the record is high.""",
    rules="Facebook Farkle",
    caption="""The multiple of 250 that is the best aim for the next game, if all later games are
    played perfectly. Floating point.""",
    data={"record": plotted_records}
    | {f"aim_{games_left}_left": curve for games_left, curve in optimal_aims.items()},
)
for game_count in (2, 10):
    nb.value(
        f"high.first-aim-{game_count}",
        compute_greedy_aim(game_count, MIN_SCORE),
        what=f"Facebook Farkle: the best aim for the first of {game_count} games",
    )
nb.value(
    "high.moving-under-ten",
    H[9, 0] - moving_aim_values[10],
    ".0f",
    what="Facebook Farkle, ten games: how far the moving aim is below the best high score",
)

# %% [markdown]
# In the last game, aim at the record. With more games to come, a low record is likely to fall
# anyway, so it hardly matters. The first of two games aims at {{high.first-aim-2}}, and the first
# of ten at {{high.first-aim-10}}. Once the record is well above that, aim at the record again.
# Little is lost by thinking in aims: over ten games the moving aim is only
# {{high.moving-under-ten}} points short of perfect play.
#
# ## Two upper bounds
#
# **The simple bound.** For any $m$, the highest of $K$ scores is at most $m$ plus the sum of their
# excesses over $m$. However a game is played, its expected excess is at most $G(m)$. So no strategy
# beats $m + K\,G(m)$, and we may take the $m$ that makes this least. The bound is loose because it
# counts every game that passes $m$, and not only the best one.
#
# **The ideal-game bound.** A real game can have only one aim. Imagine an *ideal game*, whose score
# $Y$ has the best expected excess over every aim at once. No strategy plays like that, but we can
# write down such a score, and it gives a closer bound. It is the least upper bound of all the
# strategies' scores in the *increasing convex order*, which [Müller and
# Scarsini](../paper/references.bib#mullerscarsini) and [Nendel](../paper/references.bib#nendel)
# treat in general.
#
# > **Theorem.** There is a random score $Y$ with $\mathbb{E}(Y - a)^+ = G(a)$ for every multiple
# > $a$ of 50. In a run of $K$ games, no strategy has an expected high score above the expected
# > highest of $K$ independent draws of $Y$.
#
# *Proof.* There are three steps.
#
# 1. *The ideal game exists.* For each strategy the expected excess is convex in the aim. So $G$,
#    their maximum, is convex too. Its slope rises from $-1$, at aims that every game passes, to 0.
#    Hence $P(Y > a) = (G(a) - G(a + 50))/50$ falls from 1 to 0, as a tail must. Summing it from $a$
#    up gives $\mathbb{E}(Y - a)^+ = G(a)$. This tail is minus the slope to the *right* of $a$. If
#    scores were continuous it would be minus the right derivative, since $G$ can have corners.
# 2. *It beats any real game, for any rising convex payoff.* Such a payoff is a constant plus a sum
#    of excesses with positive weights. For example, on 0, 1, 2 and 3,
#    $x^2 = x^+ + 2(x - 1)^+ + 2(x - 2)^+$. The ideal game does at least as well on each term.
# 3. *Induction.* Let $M_k(m)$ be the expected highest of $m$ and $k$ draws of $Y$, so that
#    $M_0(m) = m$. Suppose that no strategy beats $M_k$ with $k$ games left. With one more game, a
#    score of $x$ is then worth at most $M_k(\max(m, x))$, which is rising and convex in $x$. By
#    step 2, no real game makes the mean of this exceed
#    $\mathbb{E}\,M_k(\max(m, Y)) = M_{k+1}(m)$. ∎
#
# **A toy example.** Suppose that a game offers one choice: a sure 100, or a coin toss for 0 or 150.


# %%
def compute_toy_excess(aim):
    """Return G(aim) for the toy game: the maximum over its two actions."""
    certain_excess = max(100 - aim, 0)
    coin_toss_excess = (max(0 - aim, 0) + max(150 - aim, 0)) / 2
    return max(certain_excess, coin_toss_excess)


toy_tail = {
    aim: (compute_toy_excess(aim) - compute_toy_excess(aim + 50)) / 50 for aim in (0, 50, 100, 150)
}
rows = [[aim, compute_toy_excess(aim), probability] for aim, probability in toy_tail.items()]
show(["Aim $a$", "$G(a)$", "$P(Y > a)$"], rows, "g")

# %% tags=["hide-input"]
assert list(toy_tail.values()) == [1, 0.5, 0.5, 0]
for aim in toy_tail:
    nb.value(
        f"high.toy.excess-{aim}",
        compute_toy_excess(aim),
        ".0f",
        kind="exact",
        what=f"Toy game of 100 points or a toss for 150: the best average excess over {aim}",
    )
for name, min_probability in [("low", 1), ("high", 0.5)]:
    nb.value(
        f"high.toy.{name}",
        50 * sum(probability >= min_probability for probability in toy_tail.values()),
        what=f"Toy game of 100 points or a toss for 150: the {name} score of its ideal game",
    )

# %% [markdown]
# So the ideal game scores {{high.toy.low}} or {{high.toy.high}}, with equal chances. It has the
# mean of the sure score and the toss's chance of 150, which no real strategy has together.
#
# Back to Farkle. Our plan ignores scores more than 40,000 above the aim, and the solver cuts off
# turns that are all but impossible. Together these cost less than {{high.edge}} points a game,
# which we add to the bound.

# %%
ideal_tail = (get_optimal_excess(scores[:-1]) - get_optimal_excess(scores[1:])) / STEP
assert np.diff(ideal_tail).max() < 1e-9  # a tail is non-increasing
assert abs(compute_expected_maximum(1, ideal_tail) - single_game_value) < 1e-6

truncation_bound = get_optimal_excess(MAX_SCORE + MIN_SCORE) + 10 * NEGLIGIBLE * MAX_SCORE
nb.bound("high.edge", truncation_bound)


def compute_simple_bound(game_count):
    """Return the minimum over m of m + K G(m), for K = `game_count`."""
    return (scores + game_count * get_optimal_excess(scores)).min()


def compute_ideal_bound(game_count):
    """Return the expected maximum of `game_count` ideal games, plus the truncation bound."""
    return compute_expected_maximum(game_count, ideal_tail) + game_count * truncation_bound


def compute_improvement(game_count):
    """Return the value of the moving aim minus that of the best-average policy."""
    return moving_aim_values[game_count] - compute_expected_maximum(game_count, average_tail)


def compute_optimality_gap(game_count):
    """Return an upper bound on the optimal value minus that of the moving aim."""
    return compute_ideal_bound(game_count) - moving_aim_values[game_count]


# %% tags=["hide-input"]
GAME_COUNTS = (2, 10, 100, 1000)
for game_count, stored_values in enumerate(H, start=1):  # the bound holds at every record
    maximum_tail = 1 - (1 - ideal_tail) ** game_count
    upper_bounds = records + STEP * compute_suffix_sums(maximum_tail)[: len(records)]
    assert (stored_values < upper_bounds + 1e-3).all()

rows = []
for game_count in GAME_COUNTS:
    average_value = compute_expected_maximum(game_count, average_tail)
    fixed_aim_value, fixed_aim = optimize_fixed_aim(game_count)
    moving_aim_value = moving_aim_values[game_count]
    optimal_value = get_stored_value(game_count, MIN_SCORE) if game_count <= len(H) else None
    ideal_bound, simple_bound = compute_ideal_bound(game_count), compute_simple_bound(game_count)
    assert average_value < fixed_aim_value < moving_aim_value < ideal_bound < simple_bound
    rows.append(
        [
            game_count,
            average_value,
            fixed_aim_value,
            fixed_aim,
            moving_aim_value,
            optimal_value,
            ideal_bound,
            simple_bound,
        ]
    )

    games_text = f"{game_count:,} games"
    nb.value(
        f"high.policy-{game_count}",
        floor(moving_aim_value),
        kind="bounded",
        what=f"Facebook Farkle: a lower bound on the best expected high score of {games_text}",
    )
    nb.value(
        f"high.bound-{game_count}",
        ceil(ideal_bound),
        kind="bounded",
        what=f"Facebook Farkle: an upper bound on the best expected high score of {games_text}",
    )
    nb.value(f"high.simple-{game_count}", ceil(simple_bound), kind="bounded")
    nb.value(f"high.aim-{game_count}", fixed_aim)
    nb.value(
        f"high.gain-{game_count}",
        compute_improvement(game_count),
        ",.0f",
        what=f"Facebook Farkle, {games_text}: what the moving aim gains on best-average play",
    )
    nb.value(f"high.gap-{game_count}", compute_optimality_gap(game_count), ",.0f")
    nb.value(
        f"high.gap-share-{game_count}",
        compute_optimality_gap(game_count) / compute_improvement(game_count),
        ".0%",
        what=f"Facebook Farkle, {games_text}: the gap between the bounds, over the gain",
    )
relative_gaps = [compute_optimality_gap(k) / value for k, value in moving_aim_values.items()]
nb.value("high.gap", max(relative_gaps), ".1%")
# The gaps between the bounds as they are printed, which is rounded outwards.
rounded_gaps = [
    ceil(compute_ideal_bound(k)) - floor(value) for k, value in moving_aim_values.items()
]
nb.value(
    "high.gap-points",
    max(rounded_gaps),
    kind="bounded",
    what="Facebook Farkle: the widest gap between our bounds on the best expected high score",
)
nb.value(
    "high.bound-over-ten",
    compute_ideal_bound(10) - H[9, 0],
    ".0f",
    what="Facebook Farkle, ten games: how far the upper bound is above the best high score",
)
nb.value("high.bound-over-two", compute_ideal_bound(2) - two_game_value, ".0f")
nb.value("high.moving-under-two", two_game_value - moving_aim_values[2], ".0f")
nb.value("high.steady-1000", compute_expected_maximum(1000, average_tail), ",.0f")
nb.table(
    "farkle-high-score",
    [
        "Games",
        "Best average",
        "Fixed aim",
        "(the aim)",
        "Moving aim",
        "Perfect play",
        "Ideal-game bound",
        "Simple bound",
    ],
    rows,
    ",.1f",
    title="Farkle: the expected high score over a run of ten-turn games",
    caption="""Three strategies, perfect play where we have solved it, and two proven upper bounds
    for any strategy. Floating point, Facebook rules.""",
)

# %% [markdown]
# ## How much is still unknown
#
# Beyond ten games the optimum lies in the gap between the moving aim and the ideal-game bound. For
# every run of up to 1,000 games that gap is under {{high.gap-points}} points. This is small beside
# the score, but the fair comparison is with what a strategy can gain. Over 1,000 games the moving
# aim gains {{high.gain-1000}} points on best-average play, and the gap is {{high.gap-share-1000}}
# of that.
#
# Most of the gap is probably the bound's. For ten games, the bound is {{high.bound-over-ten}}
# points too high, and the moving aim only {{high.moving-under-ten}} too low. For two games those
# figures are {{high.bound-over-two}} and {{high.moving-under-two}}.
#
# The left plot shows the high score growing roughly with the logarithm of the number of games. The
# right one subtracts best-average play from each line, so that the gap can be seen.

# %% tags=["hide-input"]
plotted_game_counts = np.unique(np.geomspace(1, 1000, 40).round().astype(int))
curves = {
    "Moving aim": [moving_aim_values[game_count] for game_count in plotted_game_counts],
    "Ideal-game bound": [compute_ideal_bound(game_count) for game_count in plotted_game_counts],
    "Simple bound": [compute_simple_bound(game_count) for game_count in plotted_game_counts],
    "Best average": [
        compute_expected_maximum(game_count, average_tail) for game_count in plotted_game_counts
    ],
}
figure, (score_ax, improvement_ax) = axes(1, 2, height=3.1)
for name, curve in curves.items():
    score_ax.plot(plotted_game_counts, curve, label=name, linewidth=1.3)
    improvement_ax.plot(
        plotted_game_counts, np.subtract(curve, curves["Best average"]), linewidth=1.3
    )
score_ax.set(xscale="log", xlabel="Games", ylabel="Expected high score")
improvement_ax.set(xscale="log", xlabel="Games", ylabel="Gain over best-average play")
for ax in (score_ax, improvement_ax):
    ax.set_xticks([1, 10, 100, 1000], ["1", "10", "100", "1,000"])
    ax.yaxis.set_major_formatter("{x:,.0f}")
figure.legend(loc="outside upper center", ncols=4, columnspacing=1.2)
column_names = ["moving_aim", "sharp_bound", "simple_bound", "best_average"]
nb.figure(
    "farkle-high-score",
    figure,
    title="Farkle: the expected high score, by the number of games",
    alt="""Two plots against the number of games, from 1 to 1,000 on a logarithmic axis. The high
    score rises almost in a straight line. The moving aim runs just under the ideal-game bound, and
    pulls ever further ahead of best-average play.""",
    rules="Facebook Farkle",
    caption="""Two strategies and two upper bounds, in floating point. The optimum lies between the
    moving aim and the ideal-game bound.""",
    data={"games": plotted_game_counts}
    | {key: np.round(curve, 2) for key, curve in zip(column_names, curves.values())},
)

# %% [markdown]
# ## Exercises
#
# **1.** Your record is 10,500 and you play one more game. How much do you expect to add to it? What
# would best-average play add?
#
# <details><summary>Solution</summary>
#
# $G(10{,}500)$ is {{high.exercise.best}} points. Best-average play adds {{high.exercise.steady}}.
#
# </details>
#
# **2.** Show that the simple bound is least where $P(Y > m)$ falls to $1/K$.
#
# <details><summary>Solution</summary>
#
# Raising $m$ by 50 adds 50 and takes away $50\,K\,P(Y > m)$, so it helps while that chance is above
# $1/K$. For 100 games the best $m$ is {{high.exercise.m}}, not far from the best fixed aim,
# {{high.aim-100}}.
#
# </details>
#
# **3.** Your record is 6,000, with two games left. What high score can you expect?
#
# <details><summary>Solution</summary>
#
# A score of $x$ is now worth `compute_first_game_payoff(np.maximum(6000, x))`. The `Plan` for that
# payoff is worth {{high.exercise.two-left}}.
#
# </details>
#
# **4.** Without `H`, how closely can you tell the best high score of three games?
#
# <details><summary>Solution</summary>
#
# It lies between the moving aim, {{high.exercise.three-low}}, and the ideal-game bound,
# {{high.exercise.three-high}}.
#
# </details>
#
# The cell below computes the numbers in these answers.

# %% tags=["hide-cell"]
minimizer_index = find_maximizer(-(scores + 100 * get_optimal_excess(scores)))
assert ideal_tail[minimizer_index] <= 1 / 100 < ideal_tail[minimizer_index - 1]
average_excess = average_distribution.chances @ np.maximum(average_distribution.scores - 10_500, 0)
nb.value("high.exercise.best", get_optimal_excess(10_500), ".1f")
nb.value("high.exercise.steady", average_excess, ".1f")
nb.value("high.exercise.m", scores[minimizer_index])

plan = Plan(
    RULES, lambda x: compute_first_game_payoff(np.maximum(6000, x)), turns=10, highest=MAX_SCORE
)
nb.value("high.exercise.two-left", plan.worth(0), ",.1f")
nb.value("high.exercise.three-low", floor(moving_aim_values[3]), kind="bounded")
nb.value("high.exercise.three-high", ceil(compute_ideal_bound(3)), kind="bounded")
