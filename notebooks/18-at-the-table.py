# %% [markdown] tags=["defaults"]
# # Yahtzee at the table
#
# **Question.** A Yahtzee player cannot consult a solver on every roll. Which of its lessons fit on
# paper?
#
# **Answer.** Three do.
#
# - [The best dice to keep from each first roll of the game](#table-yahtzee-opening-rolls). The
#   worst first roll, {{table.opening.worst}}, leaves an expected final score of
#   {{table.opening.worst.value}}, and the best, five alike, {{table.opening.best.value}}.
# - [What it costs to use up each box](#table-yahtzee-box-prices). The dearest lower box is
#   {{table.dearest}}: a zero there on the first turn costs {{table.price.dearest}} points.
# - [What the upper total is worth](#figure-yahtzee-upper-total). Because of the bonus, one more
#   point in the upper boxes can add a further {{table.upper.steepest}} to the expected score.
#
# The rules are those of the boxed game, `forced-joker` ([notebook 14](14-yahtzee-rules.ipynb)), and
# all values are in floating point. [arclabs561/games](../paper/references.bib#arclabs) published a
# table of first rolls before us, for the free joker.
#
# The cell below sets the rules (a preset or a rules file) and a first roll to look at closely.

# %% tags=["parameters"]
rules = "forced-joker"
roll = 11346

# %% tags=["hide-input"]
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from compendium.figures import axes
from compendium.notebook import Notebook, literal, say, show
from hotdice import Yahtzee
from hotdice.dice import keeps, spell, throws
from hotdice.yahtzee import solve
from hotdice.yahtzee.moves import Entry, Position, entries, play, start, upper_totals
from hotdice.yahtzee.rules import PRESETS, UPPER, box_name
from hotdice.yahtzee.turn import TOLERANCE

nb = Notebook(
    "18-at-the-table",
    given={"rules": rules, "roll": roll},
    defaults={"rules": "forced-joker", "roll": 11346},
)
game = Yahtzee(rules)
initial_state = start(game.rules)
caption_suffix = f"({literal(game.name)}; floating point)"
face_by_upper_box = {box: face for face, box in enumerate(UPPER, 1) if box in game.rules.boxes}
lower_boxes = [box for box in game.rules.boxes if box not in face_by_upper_box]

# %% [markdown]
# ## From the table of values to a move
#
# The solver stores one number for each scorecard between turns: the expected points still to come.
# Every piece of advice follows from it. An *entry*, such as 18 in Sixes, is worth its points plus
# the value of the card that it leaves. A *keep*, the dice that are not rerolled, is worth the
# average over the other dice, and a roll is worth its best keep.


# %%
def compute_entry_value(entry):
    """Return the action value of `entry` in the initial state: its expected final score."""
    reward, next_state = play(game.rules, initial_state, entry)
    return reward + solve.value(game.rules, next_state)


def compute_keep_values(roll_values):
    """Return the action value of every keep, given the value of every roll that can follow."""

    def compute_expectation(keep):
        throw_weights = throws(5 - len(keep))
        weighted_sum = sum(
            weight * roll_values[tuple(sorted(keep + throw))]
            for throw, weight in throw_weights.items()
        )
        return weighted_sum / sum(throw_weights.values())

    return {keep: compute_expectation(keep) for size in range(6) for keep in throws(size)}


# Backward induction through the first turn.
third_roll_values = {
    dice: max(map(compute_entry_value, entries(game.rules, initial_state, dice)))
    for dice in throws(5)
}
second_keep_values = compute_keep_values(third_roll_values)
second_roll_values = {dice: max(map(second_keep_values.get, keeps(dice))) for dice in throws(5)}
first_keep_values = compute_keep_values(second_roll_values)

first_turn = solve.turn(game.rules)
for keep, q_value in first_keep_values.items():
    assert abs(q_value - first_turn.keep(keep, rerolls=2)) < 1e-11

# %% [markdown]
# The library's values are the same.
#
# ## The opening roll
#
# The *opening roll* is the first roll of the game. There are 252 of them, if we ignore the order of
# the dice. We find the best and the second-best keep of each. Values that differ by less than
# `TOLERANCE` are tied. The tables join tied keeps with "or", larger keeps and then lower faces
# first. Where one best keep is needed, we take the first.


# %%
def find_maximizers(values):
    """Return the keys whose values are within `TOLERANCE` of the maximum, in their given order."""
    maximum = max(values.values())
    return [key for key, value in values.items() if value > maximum - TOLERANCE]


first_roll_values, optimal_keeps, opening_policy, runners_up, margins = {}, {}, {}, {}, {}
for dice in throws(5):
    q_values = {keep: first_keep_values[keep] for keep in first_turn.keeps(dice, rerolls=2)}
    optimal_keeps[dice] = find_maximizers(q_values)
    opening_policy[dice] = optimal_keeps[dice][0]
    first_roll_values[dice] = q_values.pop(opening_policy[dice])
    runners_up[dice] = find_maximizers(q_values)
    # Rounding removes the noise of the subtraction, so that equal margins compare as equal.
    margins[dice] = abs(round(first_roll_values[dice] - max(q_values.values()), 6))

# %% [markdown]
# To look up a roll, sort its dice from low to high, and read the table like a dictionary, down each
# column in turn. So 6, 1, 4, 1, 3 is under 11346. A keep of all five dice means that you reroll
# nothing.


# %% tags=["hide-input"]
def format_alternatives(tied_dice):
    """Return a list of tied keeps or rolls as text, such as "166 or 266"."""
    return " or ".join(spell(dice) or "none" for dice in tied_dice)


cells = [f"{spell(dice)} → **{format_alternatives(optimal_keeps[dice])}**" for dice in throws(5)]
columns = np.reshape(cells, (6, -1))
nb.table(
    "yahtzee-opening-rolls",
    [f"From {column[0][:5]}" for column in columns],
    columns.T,
    title="Yahtzee: the best keep for every opening roll",
    caption=f"""Each first roll of the game, with its dice sorted, and in bold the dice to keep for
    the best average {caption_suffix}.""",
)

# %% [markdown]
# For one roll the library ranks every move, as does the command `hotdice yahtzee advise`. Here are
# the best five.

# %%
top_moves = game.advise(str(roll)).moves[:5]


# %% tags=["hide-input"]
def format_move(move):
    return box_name(move.box) if move.box else f"keep {move.keep or 'none'}"


show(
    [f"Move for {literal(roll)}", "Expected final score"],
    [[format_move(move), move.value] for move in top_moves],
    ".2f",
)

# %% [markdown]
# Many rolls share a best keep, so the next table groups them by it.


# %% tags=["hide-input"]
PATTERN_NAMES = {  # by the multiplicities of a keep's faces, in descending order
    (): "no dice",
    (1,): "one die",
    (2,): "a pair",
    (2, 2): "two pairs",
    (3, 2): "a full house",
    **{(count,): f"{count} alike" for count in (3, 4, 5)},
    **{(1,) * count: f"{count} different faces" for count in (2, 3, 4, 5)},
}


def classify_keep(keep):
    """Return the name of the pattern of `keep`, such as "two pairs"."""
    multiplicities = sorted(Counter(keep).values(), reverse=True)
    return PATTERN_NAMES.get(tuple(multiplicities), "another keep")


pattern_weights, keeps_by_pattern = Counter(), defaultdict(set)
for dice, weight in throws(5).items():
    pattern = classify_keep(opening_policy[dice])
    pattern_weights[pattern] += weight
    keeps_by_pattern[pattern].add(format_alternatives(optimal_keeps[dice]))
nb.value("table.opening.pair", pattern_weights["a pair"] / 6**5, ".0%")
nb.table(
    "yahtzee-opening-keeps",
    ["Best keep", "Share of rolls", "Which"],
    [
        [pattern, weight / 6**5, ", ".join(sorted(keeps_by_pattern[pattern]))]
        for pattern, weight in pattern_weights.most_common()
    ],
    ".1%",
    title="Yahtzee: the kinds of best opening keep",
    caption=f"Every keep that is best for some opening roll {caption_suffix}.",
)

best_rolls = find_maximizers(first_roll_values)
worst_rolls = find_maximizers({dice: -value for dice, value in first_roll_values.items()})
min_margin_rolls = find_maximizers({dice: -margin for dice, margin in margins.items()})
nb.value("table.opening.worst", format_alternatives(worst_rolls))
nb.value("table.opening.worst.value", min(first_roll_values.values()), ".1f")
nb.value("table.opening.best.value", max(first_roll_values.values()), ".1f")
nb.value("table.opening.closest", format_alternatives(min_margin_rolls))
nb.value("table.opening.closest.margin", min(margins.values()), ".3f")
if nb.at_defaults:
    assert min(margins.values()) > TOLERANCE
    assert all(len(set(dice)) == 1 for dice in best_rolls)
    assert len(worst_rolls) == len(min_margin_rolls) == 1
    assert "11" not in keeps_by_pattern["a pair"]
    assert {"two pairs", "a full house"}.isdisjoint(keeps_by_pattern)
    free_joker_turn = solve.turn(PRESETS["free-joker"])
    for dice, keep in opening_policy.items():
        assert free_joker_turn.keep(keep, 2) > free_joker_turn.roll(dice, 2) - TOLERANCE

# %% [markdown] tags=["defaults"]
# Under the boxed game's rules a pair is the best keep in {{table.opening.pair}} of games. On the
# first roll of a game, never keep just a pair of ones, two pairs, or a whole Full House. Every best
# keep is the same with the free joker.

# %% [markdown]
# How much is at stake? A roll's *margin* is the expected points that its second-best keep loses.

# %% [markdown] tags=["defaults"]
# Under the boxed game's rules no opening roll has a tie. The closest call is
# {{table.opening.closest}}, with a margin of {{table.opening.closest.margin}}.

# %% tags=["hide-input"]
figure, ax = axes(height=2.5)
rolls_by_margin = sorted(margins, key=margins.get)
sorted_margins = np.array([margins[dice] for dice in rolls_by_margin])
margin_cdf = np.cumsum([throws(5)[dice] for dice in rolls_by_margin]) / 6**5
# A tie has margin 0, which the logarithmic axis cannot show.
ax.step(sorted_margins.clip(min=1e-4), 100 * margin_cdf, where="post")
ax.set(xscale="log", xlabel="Margin over the runner-up, in points (log scale)", ylim=(0, 102))
ax.xaxis.set_major_formatter("{x:g}")
ax.set(ylabel="Opening rolls with at\nmost this margin (%)")
ax.grid()
nb.value("table.opening.under-one", margin_cdf[sorted_margins < 1].max(initial=0), ".0%")
nb.figure(
    "yahtzee-opening-margins",
    figure,
    rules=game.name,
    title="Yahtzee: what the second-best opening keep loses",
    alt="""A rising staircase on a logarithmic scale: the share of opening rolls by margin.
    The margin is under one point for {{table.opening.under-one}} of them.""",
    caption="""What the second-best keep loses on the opening roll. The figure's data list every
    roll with its best keep and its runner-up.""",
    data={
        "roll": map(spell, throws(5)),
        "keep": map(format_alternatives, optimal_keeps.values()),
        "expected_final_score": first_roll_values.values(),
        "runner_up": map(format_alternatives, runners_up.values()),
        "margin": margins.values(),
    },
)

# %% [markdown] tags=["defaults"]
# In {{table.opening.under-one}} of boxed games the second-best opening keep loses less than a
# point, so a near miss is often cheap.

# %% [markdown]
# The folded cell below lists every roll with its value, its second-best keep and its margin.

# %% tags=["hide-cell"]
show(
    ["Roll", "Keep", "Expected final score", "Second best", "Margin"],
    [
        [
            spell(dice),
            format_alternatives(optimal_keeps[dice]),
            first_roll_values[dice],
            format_alternatives(runners_up[dice]),
            margins[dice],
        ]
        for dice in throws(5)
    ],
    ["", "", ".2f", "", ".3f"],
)

# %% [markdown]
# ## The price of a box
#
# Filling a box uses it up, along with a turn. Its *price* is how far the points to come fall when
# it is filled on the first turn. Write more than the price and you are ahead of where you started;
# and between two boxes, take the one where the points exceed the price by more.

# %%
initial_value = solve.value(game.rules)
opportunity_costs = {
    box: initial_value - solve.value(game.rules, Position(initial_state.open - {box}))
    for box in lower_boxes
}

# %% tags=["hide-input"]
if nb.at_defaults:
    for box, cost in opportunity_costs.items():
        nb.value(f"table.price.{box}", cost, ".1f")
    nb.value("table.dearest", " or ".join(map(box_name, find_maximizers(opportunity_costs))))
    nb.value("table.price.dearest", max(opportunity_costs.values()), ".1f")
    value_after_yahtzee = compute_entry_value(Entry("yahtzee", 50)) - 50
    nb.value("table.yahtzee-scored", value_after_yahtzee - initial_value, ".1f")
    assert opportunity_costs["small-straight"] > game.rules.small_straight
# Boxes whose costs are tied share a rank, and stay in scorecard order.
cost_ranks = {
    box: sum(other_cost > cost + TOLERANCE for other_cost in opportunity_costs.values())
    for box, cost in opportunity_costs.items()
}
nb.table(
    "yahtzee-box-prices",
    ["Box", "Price"],
    [[box_name(box), opportunity_costs[box]] for box in sorted(lower_boxes, key=cost_ranks.get)],
    ".2f",
    title="Yahtzee: the price of each lower box",
    caption=f"""The expected points lost by a zero in each lower box on the first turn
    {caption_suffix}.""",
)

# %% [markdown] tags=["defaults"]
# In the boxed game Small Straight costs more than the 30 points that it can score. A likely reason
# is that, while it is open, it catches turns that aimed higher and missed. Chance is a safety net
# too. The price of Yahtzee is that of a zero: a 50 there opens the way to the extra bonus, and the
# points to come then *rise* by {{table.yahtzee-scored}}.

# %% [markdown]
# An upper box has no single price, because its points also count towards the bonus. So here is the
# whole change in the expected final score, for each number of dice that it is filled with.

# %%
# The advantage Q(s, a) - V(s) of each upper entry in the initial state, by its number of dice.
advantages = {
    box: [compute_entry_value(Entry(box, face * count)) - initial_value for count in range(6)]
    for box, face in face_by_upper_box.items()
}

# %% tags=["hide-input"]
if nb.at_defaults:
    nb.value("table.upper.two-sixes", -advantages["sixes"][2], ".1f")
    nb.value("table.upper.no-aces", -advantages["aces"][0], ".1f")
    nb.value("table.upper.fourth-six", advantages["sixes"][4] - advantages["sixes"][3], ".1f")
nb.table(
    "yahtzee-upper-boxes",
    ["Box", *(f"{count} {'die' if count == 1 else 'dice'}" for count in range(6))],
    [[box_name(box), *advantages[box]] for box in advantages],
    "+.1f",
    title="Yahtzee: the worth of filling an upper box on the first turn",
    caption=f"""The change in the expected final score from filling an upper box on the first turn
    with this many of its face {caption_suffix}.""",
)

# %% [markdown] tags=["defaults"]
# In the boxed game three of a face keeps you on course for the bonus, and yet in every box it
# leaves you behind where you started. A bad turn is cheapest in the low boxes: a zero in Aces loses
# {{table.upper.no-aces}} points, but two sixes in Sixes lose {{table.upper.two-sixes}}. A fourth
# six is worth {{table.upper.fourth-six}} points, far more than the 6 that it scores.

# %% [markdown]
# ## The worth of the upper total
#
# The upper total matters only through the bonus. *Par* is the total from which three of each open
# face would just earn it: with a threshold of 63, and Fours, Fives and Sixes open, it is 63 − 45 =
# 18. We take three cards with every lower box open. For each total we compare the points to come
# with those in a game that has no bonus.

# %%
no_bonus_rules = replace(game.rules, upper_bonus=0)
bonus_threshold = game.rules.upper_threshold
MAX_DISTANCE_FROM_PAR = 14


def compute_bonus_values(open_upper_boxes):
    """Return the bonus's contribution to the state value, by upper total minus par.

    Every lower box is open. Upper totals that have already earned the bonus are omitted.
    """
    open_boxes = frozenset([*open_upper_boxes, *lower_boxes])
    filled_upper_boxes = frozenset(face_by_upper_box) - open_boxes
    par = bonus_threshold - 3 * sum(face_by_upper_box[box] for box in open_upper_boxes)
    states = [Position(open_boxes, total) for total in sorted(upper_totals(filled_upper_boxes))]
    return {
        state.upper - par: solve.value(game.rules, state) - solve.value(no_bonus_rules, state)
        for state in states
        if state.upper < bonus_threshold and abs(state.upper - par) <= MAX_DISTANCE_FROM_PAR
    }


upper_boxes = tuple(face_by_upper_box)
bonus_curves = {
    open_upper_boxes: compute_bonus_values(open_upper_boxes)
    for open_upper_boxes in (upper_boxes[:1], upper_boxes[:3], upper_boxes[3:])
    if open_upper_boxes
}

# %% tags=["hide-input"]
if nb.at_defaults:
    nb.value("table.par.fours-to-sixes", bonus_curves["fours", "fives", "sixes"][0], ".1f")
    marginal_values = np.diff(list(bonus_curves[("aces",)].values()))
    nb.value("table.upper.steepest", marginal_values.max(), ".1f")

if game.rules.upper_bonus and any(bonus_curves.values()):
    figure, ax = axes(height=2.9)
    figure_data = {"open_upper_boxes": [], "total_minus_par": [], "worth_of_bonus": []}
    for (open_upper_boxes, curve), marker in zip(bonus_curves.items(), "os^"):
        label = ", ".join(map(box_name, open_upper_boxes))
        par_offsets = list(curve)
        bonus_values = np.round(list(curve.values()), 6) + 0  # adding 0 turns -0.0 into 0.0
        ax.plot(par_offsets, bonus_values, marker=marker, markersize=3.5, label=f"{label} open")
        figure_data["open_upper_boxes"] += [label] * len(curve)
        figure_data["total_minus_par"] += par_offsets
        figure_data["worth_of_bonus"] += bonus_values.tolist()
    ax.set(xlabel="Upper total minus par", ylabel="Worth of the bonus, in points")
    ax.grid()
    ax.legend(loc="upper left", frameon=True, edgecolor="none", framealpha=1)
    nb.figure(
        "yahtzee-upper-total",
        figure,
        rules=game.name,
        title="Yahtzee: what the upper total is worth",
        alt=f"""Curves that rise with the upper total towards the whole bonus of
        {game.rules.upper_bonus} points, one for each set of open upper boxes.""",
        caption="""What the chance of the upper bonus adds to the expected points to come, by upper
        total, on cards with every lower box open. Par is the total from which three of each open
        face would just earn the bonus.""",
        data=figure_data,
    )
else:
    say("These rules have no upper bonus to play for near par, so there is nothing to plot.")

# %% [markdown] tags=["defaults"]
# In the boxed game the bonus at par is still far from certain: with Fours, Fives and Sixes to go it
# is worth {{table.par.fours-to-sixes}} of its 35 points. The slope of a curve is what one more
# upper point adds beyond itself. It is steepest near par, and with only Aces open one point can be
# worth {{table.upper.steepest}} more. Far from par the bonus is all but decided, so one more point
# adds only itself.
#
# ## Exercises
#
# These are for the boxed game's rules.
#
# **1.** Your first turn ends on 55666. Use the prices to choose between Full House and Three of a
# Kind.
#
# <details><summary>Solution</summary>
#
# Full House scores 25, which is {{table.exercise.house}} short of its price. Three of a Kind scores
# 28, only {{table.exercise.kind}} short, so take that.
#
# </details>
#
# **2.** The same 55666 comes on the opening roll. Do you stop?
#
# <details><summary>Solution</summary>
#
# No: keep {{table.exercise.keep}}. Holding all five for now loses {{table.exercise.loss}} points.
#
# </details>
#
# The cell below computes these answers.

# %% tags=["hide-cell"]
if nb.at_defaults:
    full_house = (5, 5, 6, 6, 6)
    box_values = {entry.box: q_value for entry, q_value in first_turn.boxes(full_house).items()}
    assert find_maximizers(box_values) == ["three-of-a-kind"]
    nb.value("table.exercise.kind", opportunity_costs["three-of-a-kind"] - 28, ".2f")
    nb.value("table.exercise.house", opportunity_costs["full-house"] - 25, ".2f")
    full_house_advantage = box_values["full-house"] - initial_value
    assert abs(full_house_advantage - (25 - opportunity_costs["full-house"])) < 1e-11
    nb.value("table.exercise.keep", spell(opening_policy[full_house]))
    keep_all_regret = first_roll_values[full_house] - first_keep_values[full_house]
    nb.value("table.exercise.loss", keep_all_regret, ".1f")
