# %% [markdown]
# # Farkle: each strategy under each goal
#
# **Question.** A Farkle player can play for points, for speed, for a target score or to beat an
# opponent. In a reply below his article
# [Multinomial Coefficients and Farkle](../paper/references.bib#khoury2009), Cap Khoury says that
# such small changes of goal have large effects on strategy. What does a player lose by playing well
# for the wrong goal?
#
# **Answer.** Very little, unless the goal is a rare high score. The strategy with the most points
# per turn gives up {{goals.average-total}} points in a game of ten turns, and
# {{goals.average-race}} of the best speed in a race to 10,000. But it has only
# {{goals.average-target}} of the best chance of scoring 10,500 in ten turns.
# [The main table](#table-farkle-goals) scores nine strategies under seven goals.
#
# Chasing 10,500 need not cost many points. The strategy with the very best chance gives up
# {{goals.target-total}} points a game, but mostly by gambling in games that are all but lost.
# Another keeps {{goals.prize-share}} of that chance and gives up only {{goals.prize-loss}}: see
# [the trade-off](#table-farkle-trade-off).
#
# The rules are [Facebook's](../docs/rules.md). All numbers are floating-point, and none is
# simulated.
#
# ## The goals
#
# Each goal has a best strategy, which the linked notebook derives.
#
# - **Turn:** the most points in one turn, ignoring the penalty for three farkles (throws that score
#   nothing) in a row. We call its strategy *Best turn* ([07](07-best-turn.ipynb)).
# - **Average:** the most points per turn in the long run, penalty counted. *Best average*
#   ([07](07-best-turn.ipynb)).
# - **Total:** the most points in ten turns. *Best total* ([09](09-ten-turns.ipynb)).
# - **10,500:** the best chance of that score or more in ten turns. *Best for 10,500*
#   ([09](09-ten-turns.ipynb)).
# - **High:** the best expected high score over two such games. *Best of two*
#   ([10](10-high-score.ipynb)).
# - **Race:** the fewest turns to 10,000. *Fastest* ([11](11-race.ipynb)).
# - **Win:** the best chance of reaching 10,000 before a perfect opponent. *Perfect play*
#   ([12](12-two-players.ipynb)).
#
# We also try the two *quota* strategies of notebook 09. They never bank less than the points still
# needed for 10,500 divided by the turns left, which is 1,050 on the first turn.

# %% tags=["hide-input"]
from itertools import compress

import numpy as np

from compendium.figures import GREY, PALE, axes
from compendium.notebook import Notebook
from hotdice.farkle import goals, strategies
from hotdice.farkle.moves import Position
from hotdice.farkle.rules import PRESETS
from hotdice.farkle.strategies import Plan, Strategy, best, final_scores, quota

nb = Notebook("13-goals-compared")
RULES = PRESETS["facebook"]

# %% [markdown]
# ## The strategies in a game of ten turns
#
# `best` gives the best strategy for a goal. A `Plan` is the best strategy for any *payoff*, which
# says what each final score is worth. As notebook 10 shows, the first of two games has a payoff of
# its score plus what the second game can be expected to add to it.

# %%
TARGET = 10_500
start_state = Position(turns=10, target=TARGET)
excess_plan = Plan(
    RULES, lambda score: np.maximum(score, 0), turns=10, lowest=-30_000, highest=30_000
)


def compute_first_game_payoff(score):
    """Return the optimal expected high score of two games, given the first game's `score`."""
    return score + excess_plan.worth(-np.minimum(score, 30_000))


policies = {
    "Best turn": best(RULES, "turn"),
    "Best average": best(RULES, "average"),
    "Best total": best(RULES, "total"),
    "Best for 10,500": best(RULES, "target"),
    "Quota, then stop": quota(RULES, stop=True),
    "Quota as a minimum": quota(RULES, stop=False),
    "Best of two": Plan(RULES, compute_first_game_payoff, turns=10, highest=30_000),
}

# %% [markdown]
# Playing a strategy forwards gives the chance of each final score, and three goals follow from
# that. For the high score, a strategy plays both games in the same way. The higher score is then at
# most $x$ with the square of the chance for one game. Only Best of two changes its play for the
# second game.


# %%
def compute_score_distribution(policy):
    """Return the distribution of the final score of ten turns under `policy`."""
    return final_scores(policy, [start_state])[0]


def compute_expected_maximum(distribution):
    """Return the expected maximum of two independent scores from `distribution`."""
    maximum_cdf = distribution.chances.cumsum() ** 2
    return np.diff(maximum_cdf, prepend=0) @ distribution.scores


distributions = {name: compute_score_distribution(policy) for name, policy in policies.items()}
policy_values = {
    name: {
        "total": distribution.mean,
        "target": distribution.at_least(TARGET),
        "high": compute_expected_maximum(distribution),
    }
    for name, distribution in distributions.items()
}
first_game_distribution = distributions["Best of two"]
payoffs = compute_first_game_payoff(first_game_distribution.scores)
policy_values["Best of two"]["high"] = first_game_distribution.chances @ payoffs

# %% [markdown]
# ## The other goals
#
# Best turn and Best average never look at the score or at the turns left, so they can play under
# any goal. In the race and against an opponent we let them bank the target as soon as they can. The
# chance of winning is for a player who starts half the games, so perfect play wins exactly half
# against itself.

# %%
for name in ("Best turn", "Best average"):
    policy_values[name] |= {
        goal: strategies.value(policies[name], goal) for goal in ("turn", "average")
    }

race_policies = {
    "Best turn": best(RULES, "turn", finishing=True),
    "Best average": best(RULES, "average", finishing=True),
    "Fastest": best(RULES, "race"),
}
matches = strategies.against_perfect_play([*race_policies.values()])
win_probabilities = (matches.first + matches.second) / 2
for (name, policy), win_probability in zip(race_policies.items(), win_probabilities):
    expected_turns = strategies.value(policy, "race")
    policy_values.setdefault(name, {}).update(race=expected_turns, win=win_probability)
policy_values["Perfect play"] = {"win": 0.5}

# %% [markdown]
# ## The table
#
# The folded code makes two checks. Each goal's own strategy must be the best in its column. And its
# value there, found by playing forwards, must be the one that the solver found backwards.

# %% tags=["hide-input"]
# For each goal: its column heading, the name of its optimal policy, and its number format.
COLUMNS = {
    "turn": ("Turn", "Best turn", ".2f"),
    "average": ("Average", "Best average", ".2f"),
    "total": ("Total", "Best total", ",.2f"),
    "target": ("10,500", "Best for 10,500", ".2%"),
    "high": ("High", "Best of two", ",.0f"),
    "race": ("Race", "Fastest", ".2f"),
    "win": ("Win", "Perfect play", ".2%"),
}
optimal_values = {goal: policy_values[name][goal] for goal, (_, name, _) in COLUMNS.items()}

# Each goal's own policy is strictly the best in its column, so no bold cell hides a tie.
for goal, (_, optimal_name, _) in COLUMNS.items():
    sign = -1 if goal == "race" else 1  # a race minimizes
    for name, values in policy_values.items():
        if goal in values and name != optimal_name:
            regret = sign * (optimal_values[goal] - values[goal])
            assert regret > 1e-9 * optimal_values[goal], f"{name} is optimal for goal={goal}"

# Policy evaluation agrees with backward induction.
start_states = dict.fromkeys(["turn", "average", "total", "target"], start_state)
start_states["race"] = Position()
for goal, state in start_states.items():
    assert np.isclose(optimal_values[goal], goals.value(RULES, goal, state), rtol=1e-9, atol=0)
assert np.isclose(optimal_values["high"], policies["Best of two"].worth(0), rtol=1e-9, atol=0)


def format_cell(name, goal):
    """Return the value of the policy `name` under `goal` as text, in bold if it is optimal."""
    _, optimal_name, spec = COLUMNS[goal]
    text = format(policy_values[name][goal], spec) if goal in policy_values[name] else ""
    return f"**{text}**" if name == optimal_name else text


average_policy_values = policy_values["Best average"]
target_policy_values = policy_values["Best for 10,500"]
nb.value("goals.average-total", optimal_values["total"] - average_policy_values["total"], ".2f")
nb.value("goals.average-race", 1 - optimal_values["race"] / average_policy_values["race"], ".1%")
nb.value("goals.average-target", average_policy_values["target"] / optimal_values["target"], ".0%")
nb.value("goals.target-total", optimal_values["total"] - target_policy_values["total"], ",.0f")
nb.table(
    "farkle-goals",
    ["Strategy", *(title for title, _, _ in COLUMNS.values())],
    [[name, *(format_cell(name, goal) for goal in COLUMNS)] for name in policy_values],
    title="Farkle: what each strategy is worth under each goal",
    caption="""The best in each column is bold; a cell is empty where the strategy is not made for
    that kind of game. *Turn*: points of one turn. *Average*: long-run points per turn. *Total* and
    *10,500*: the mean of ten turns, and the chance of that score. *High*: the higher of two such
    games. *Race*: turns to 10,000. *Win*: the chance against perfect play, starting half the games.
    In the last two, every strategy banks the target when it can. The quotas aim at 10,500. Floating
    point, Facebook rules.""",
)

# %% [markdown]
# ## What chasing a target really costs
#
# Best for 10,500 averages only {{goals.target-mean}} points. But it cares about nothing except the
# target, and so will throw away any number of points for the slightest chance of it. A person would
# give up on a hopeless game. So let the player switch to best-average play whenever the chance of
# the target is below 0.1%. A `Strategy` can be any function from the position to a turn.

# %%
target_table = goals.table(RULES, "target", start_state)
SWITCH_PROBABILITY = 0.001
# Rounding error cannot move a state across the threshold.
assert abs(target_table.value - SWITCH_PROBABILITY).min() > 1e-12
states = zip(target_table.turns, target_table.score, target_table.farkles)
switch_states = set(compress(states, target_table.value < SWITCH_PROBABILITY))


def play_switching_turn(state):
    """Return the distribution of the turn that the switching policy plays from `state`."""
    should_switch = (state.turns, state.score, state.farkles) in switch_states
    return policies["Best average" if should_switch else "Best for 10,500"].turn(state)


switching_distribution = compute_score_distribution(Strategy(RULES, play_switching_turn))

# %% [markdown]
# We can also find the best compromise. Suppose that reaching the target wins a *prize* of so many
# points, and play for the score plus the prize. No strategy can have both a higher mean and a
# higher chance than this plan, since it would then have a higher payoff too.


# %%
def evaluate_prize_policy(prize):
    """Return the score distribution of the policy that is optimal for score plus `prize`."""
    plan = Plan(RULES, lambda score: score + prize * (score >= TARGET), turns=10, highest=30_000)
    return compute_score_distribution(plan)


prize_distributions = {prize: evaluate_prize_policy(prize) for prize in (10**6, 10**5, 10**4)}

# %% tags=["hide-input"]
trade_off = {
    "Best for 10,500": distributions["Best for 10,500"],
    "The same, giving up below 0.1%": switching_distribution,
    **{
        f"A prize of {prize:,}": distribution for prize, distribution in prize_distributions.items()
    },
    "Best total": distributions["Best total"],
}
quoted_distributions = {"switch": switching_distribution, "prize": prize_distributions[10**5]}
for key, distribution in quoted_distributions.items():
    nb.value(f"goals.{key}-mean", distribution.mean, ",.0f")
    nb.value(f"goals.{key}-loss", optimal_values["total"] - distribution.mean, ",.0f")
    nb.value(f"goals.{key}-chance", distribution.at_least(TARGET), ".3%")
    nb.value(f"goals.{key}-share", distribution.at_least(TARGET) / optimal_values["target"], ".0%")
nb.value("goals.target-mean", target_policy_values["total"], ",.0f")
nb.value("goals.target-chance", target_policy_values["target"], ".3%")
nb.table(
    "farkle-trade-off",
    ["Strategy", "Chance of 10,500", "Mean score", "Points given up"],
    [
        [
            name,
            distribution.at_least(TARGET),
            distribution.mean,
            optimal_values["total"] - distribution.mean,
        ]
        for name, distribution in trade_off.items()
    ],
    ["", ".3%", ",.0f", ",.0f"],
    title="Farkle: the chance of 10,500 in ten turns, and its cost in points",
    caption="""*Giving up* means best-average play while the chance of the target is below 0.1%. A
    *prize* is added to the score for reaching the target, and the player maximises the mean of that
    sum; the mean shown leaves the prize out. Floating point, Facebook rules.""",
)

# %% [markdown]
# Giving up lifts the mean from {{goals.target-mean}} to {{goals.switch-mean}}, and lowers the
# chance only from {{goals.target-chance}} to {{goals.switch-chance}}. So most of the
# {{goals.target-total}} points were spent on games already lost. With a prize of 100,000 the player
# keeps {{goals.prize-share}} of the best chance for only {{goals.prize-loss}} points a game.
#
# The final scores show the same thing. Best for 10,500 turns middling games into poor ones, for the
# sake of a small heap just past the target. Playing for the prize makes most of that heap, with far
# fewer poor games.

# %% tags=["hide-input"]
plotted_distributions = {
    "average": ("Best average", distributions["Best average"]),
    "target": ("Best for 10,500", distributions["Best for 10,500"]),
    "two": ("Best of two, first game", first_game_distribution),
    "prize": ("A prize of 100,000", prize_distributions[10**5]),
}
bin_edges = np.arange(-2000, 15_000, 500)  # the lower edge of each bin


def compute_histogram(distribution):
    """Return the percentage of games whose final score is in each bin."""
    edge_by_score = distribution.scores // 500 * 500
    return np.array([100 * distribution.chances[edge_by_score == edge].sum() for edge in bin_edges])


histograms = {
    key: compute_histogram(distribution) for key, (_, distribution) in plotted_distributions.items()
}
figure, panels = axes(2, 2, height=3.6, sharex=True, sharey=True)
for ax, (key, (name, _)) in zip(panels.flat, plotted_distributions.items()):
    ax.fill_between(bin_edges, histograms["average"], step="post", color=PALE, linewidth=0)
    ax.plot(bin_edges, histograms[key], drawstyle="steps-post", linewidth=1.4)
    ax.axvline(TARGET, color=GREY, linewidth=0.8, linestyle=":")
    ax.set(title=name, xticks=range(0, 15_000, 5000))
    ax.xaxis.set_major_formatter("{x:,.0f}")
for ax in panels[1]:
    ax.set_xlabel("Score after ten turns")
figure.supylabel("Games per 500 points (%)", fontsize="medium")
nb.figure(
    "farkle-final-scores",
    figure,
    title="Farkle: the final score of ten turns, under four strategies",
    alt="""Four plots of the share of games by final score. Three are humps near 5,000.
    That of the best play for 10,500 is spread over much lower scores. It and the play for a prize
    each have a small heap just past 10,500.""",
    rules="Facebook Farkle",
    caption="""The grey shape is best-average play, and the dotted line is 10,500. The prize is paid
    for reaching that, and is not part of the score. Floating point, not sampled.""",
    data={"score_from": bin_edges}
    | {key: histogram.round(6) for key, histogram in histograms.items()},
)

# %% [markdown]
# ## When each strategy banks
#
# Last, the strategies themselves: the fewest points that each banks on the very first turn.

# %% tags=["hide-input"]
first_turns = {
    COLUMNS[goal][1]: goals.solve(RULES, goal, state)
    for goal, state in (start_states | {"win": Position()}).items()
}
nb.table(
    "farkle-opening-charts",
    ["Strategy", "1 die", *(f"{dice_count} dice" for dice_count in range(2, 7))],
    [
        [name, *(turn.chart(dice_count, up_to=20_000)[0][0] for dice_count in range(1, 7))]
        for name, turn in first_turns.items()
    ],
    title="Farkle: when to bank on the first turn, for each goal",
    caption="""The fewest points that each strategy banks, by the number of dice left. Floating
    point, Facebook rules.""",
)

# %% [markdown]
# So Khoury is right that each goal has a strategy of its own. The difference is large for a high
# target. For the high score it grows with the length of the run, as
# [notebook 10](10-high-score.ipynb) shows. Against an opponent, best-average play falls
# {{goals.average-win}} percentage points short of an even game. For the other goals it is nearly as
# good as the best.
#
# ## Exercises
#
# **1.** Why does Best total beat Best average over ten turns at all?
#
# <details><summary>Solution</summary>
#
# Near the end, a farkle can no longer grow into a penalty. On the last turn, with fewer than two
# farkles in a row, Best total plays exactly as Best turn does.
#
# </details>
#
# **2.** Should you chase 10,500 in both games to get the best high score of two?
#
# <details><summary>Solution</summary>
#
# No. That gives {{goals.exercise.chasing}}, less than the {{goals.exercise.steady}} of plain
# best-average play. So high a mark suits only a much longer run: see
# [notebook 10](10-high-score.ipynb).
#
# </details>
#
# The cell below computes these answers.

# %% tags=["hide-cell"]
last_turn = goals.solve(RULES, "total", Position(turns=1, farkles=1))
assert abs(last_turn.value - first_turns["Best turn"].value) < 1e-9
assert target_policy_values["high"] < average_policy_values["high"]
nb.value("goals.average-win", 100 * (optimal_values["win"] - average_policy_values["win"]), ".1f")
nb.value("goals.exercise.chasing", target_policy_values["high"], ",.0f")
nb.value("goals.exercise.steady", average_policy_values["high"], ",.0f")
