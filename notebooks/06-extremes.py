# %% [markdown] tags=["defaults"]
# # Yahtzee's extremes: the lowest score, the highest, and what can be guaranteed
#
# **Question.** You play Yahtzee alone, always for the best average. How low can your score go, and
# how high? And how many points could you make sure of, however the dice fall?
#
# **Answer.** Under Tom Verhoeff's rules, which [notebook 03](03-optimal-yahtzee.ipynb) states and
# calls `free-joker`, optimal play can end on as little as {{verhoeff.minimum}} points, with a
# chance of {{extremes.lowest.chance}}; [this game](#table-yahtzee-worst-game) does. The highest
# score is {{extremes.highest}}, with a chance of {{extremes.highest.chance}}. A player who plays
# for safety can guarantee {{verhoeff.guaranteed}} points. Playing for safety all game lowers the
# average to {{extremes.cautious.mean}}, but doing so only until those points are scored [costs less
# than {{extremes.guarded.cost}} of a point](#table-yahtzee-caution).
#
# The lowest score, its game, the guarantee and the table of earliest turns come from Verhoeff's
# [Optimal Solitaire Yahtzee Player: Trivia](../paper/references.bib#verhoeff), and we confirm them
# all. [arclabs561/games](../paper/references.bib#arclabs) also gives the chance of the lowest
# score.
#
# The cell below sets [the rules](../docs/rules.md). After a change, run all the cells.

# %% tags=["parameters"]
rules = "free-joker"  # or "forced-joker", "plain", "yatzy", "yacht", "kniffel", or a rules file
changes = {}  # single rules to change, such as {"upper_bonus": 50}

# %% tags=["hide-input"]
from functools import cache
from math import ceil, floor, inf, prod

import numpy as np
from matplotlib.colors import LogNorm

from compendium import claims
from compendium.figures import BLACK, BLUE, RED, axes
from compendium.listing import listing
from compendium.notebook import Notebook, literal, say, show
from hotdice import rulebook
from hotdice.dice import keeps, spell, throws
from hotdice.yahtzee import extremes, outcomes, strategies
from hotdice.yahtzee.moves import Position, entries, play, start
from hotdice.yahtzee.rules import box_name, points
from hotdice.yahtzee.small import chain, proof, scores, values
from hotdice.yahtzee.small.positions import Game
from hotdice.yahtzee.turn import TOLERANCE, Turn

nb = Notebook(
    "06-extremes",
    given={"rules": rules, "changes": changes},
    defaults={"rules": "free-joker", "changes": {}},
)
rule_set = rulebook.load(rules, "yahtzee", **changes)
RULES, (TIES, OTHER_TIES) = rule_set.rules, strategies.TIE_RULES
rules_label = f"{rule_set.name}, ties {TIES}"


def format_scientific(probability):
    mantissa, exponent = f"{probability:.1e}".split("e")
    return rf"${mantissa} \times 10^{{{int(exponent)}}}$"


# %% [markdown]
# ## The lowest score of optimal play
#
# The worst game on a full card is too rare for any simulation to meet, so we must reason about
# every game that the optimal *strategy*, the best move at each decision, can play. [Notebook
# 04](04-expectations.ipynb) turned that strategy into a Markov chain, with a *tie rule* to choose
# between moves that are exactly as good. A *state* is what matters between turns: the open boxes,
# the upper total and the points in the Yahtzee box. A *transition* of the chain is one turn, from
# state $s$ to $t$ with probability $p$. Its *reward* $r$ is the points that it scores.
#
# Let $L(s)$ be the fewest points still to come from $s$. A finished game has $L = 0$, and otherwise
#
# $$L(s) = \min_{\text{transitions with } p > 0} \left[r + L(t)\right].$$
#
# The condition $p > 0$ matters: a player who keeps 666 cannot end the turn with 11234. The chance
# of the lowest score is a sum over the transitions that attain it. With the sign of every reward
# reversed, we get the highest score. This is the source, in the small library.

# %%
listing(scores.lowest)

# %% [markdown]
# We run it on the full card, which is the slow step. It only adds and multiplies positive chances,
# so even the tiniest keep their leading digits. hotdice's compiled solver takes another route: it
# reads off the two ends of the whole distribution. It must agree.


# %%
game = Game(RULES)
state_values = values.solve(game)
markov_chain = chain.best_play(game, state_values, TIES)
lowest = extremes.Extreme(*scores.lowest(markov_chain))
highest = extremes.Extreme(*scores.highest(markov_chain))

for ties in strategies.TIE_RULES if nb.at_defaults else [TIES]:
    assert np.allclose(lowest, extremes.lowest(RULES, ties), rtol=1e-9, atol=0)
    assert np.allclose(highest, extremes.highest(RULES, ties), rtol=1e-9, atol=0)
nb.check("verhoeff.minimum", lowest.score)


def get_state_value(rules, state):
    return state_values[game.number(state)]


# %% tags=["hide-input"]
nb.value(
    "extremes.highest", highest.score, what="Yahtzee, free joker: the highest score of best play"
)
for name, extreme in [("lowest", lowest), ("highest", highest)]:
    nb.value(
        f"extremes.{name}.chance",
        format_scientific(extreme.chance),
        kind="floating-point",
        what=f"Yahtzee, free joker: the chance that best play ends on its {name} score",
    )

distribution = outcomes.distribution(RULES, TIES)
support = np.flatnonzero(distribution)
modes = np.flatnonzero(np.isclose(distribution, distribution.max(), rtol=1e-12, atol=0))
if nb.at_defaults:
    # No scorecard can hold more than the maximum of every box, with every bonus.
    max_box_points = sum(max(points(RULES, box, roll) for roll in throws(5)) for box in RULES.boxes)
    max_bonuses = RULES.upper_bonus + (len(RULES.boxes) - 1) * RULES.extra_bonus
    assert highest.score == max_box_points + max_bonuses
    nb.value("extremes.best-boxes", max_box_points)

    nb.value("extremes.possible", len(support))
    nb.value("extremes.first-gap", support[np.flatnonzero(np.diff(support) > 1)[0]] + 1)

# %% tags=["hide-input"]
figure, ax = axes(height=3.1)
ax.semilogy(support, distribution[support], ".", color=BLUE, markersize=2)
for name, extreme, offset, alignment in [
    ("lowest", lowest, (9, 0), "left"),
    ("highest", highest, (4, -19), "right"),
]:
    ax.plot(*extreme, "o", color=RED, mfc="none", markersize=8, mew=1.5)
    text = f"{name}: {extreme.score:,}, chance {format_scientific(extreme.chance)}"
    ax.annotate(text, extreme, offset, textcoords="offset points", ha=alignment, va="center")
decade_count = ceil(-np.log10(distribution[support].min())) + 4  # with a margin for the label
ax.set(xlabel="Final score", ylabel="Chance of exactly this score", ylim=(10.0**-decade_count, 10))
ax.set_yticks([10.0**-n for n in range(0, decade_count, 10 if decade_count > 20 else 2)])
ax.grid(axis="y")
nb.figure(
    "yahtzee-tails",
    figure,
    rules=rules_label,
    title="Yahtzee: the chance of every score, from the lowest to the highest",
    alt=f"""Dots on a logarithmic scale. The chance climbs from the lowest score, {lowest.score}, to
    a top at {" and ".join(map(str, modes))}, then falls to the highest score,
    {highest.score:,}.""",
    caption="""Every score that optimal play can make, with its chance on a logarithmic scale
    (floating point).""",
    data={"score": support, "chance": distribution[support]},
)

# %% [markdown] tags=["defaults"]
# Under Verhoeff's rules the two tie rules give the same ends. The highest score is also the most
# that the rules allow: {{extremes.best-boxes}} in the boxes, the upper bonus and twelve extra
# bonuses, from thirteen Yahtzees. That perfect game is still far likelier than the worst one,
# because every keep aims at a high score. The right tail has a hump every 100 points, one for each
# extra bonus. In all, {{extremes.possible}} scores can occur, and the first one missing between the
# ends is {{extremes.first-gap}}.

# %% [markdown]
# ## Can another optimal strategy do worse? A proof in whole numbers
#
# Two doubts remain. There are many more ways to break ties than ours, and floating point might
# mistake a best move for a slightly worse one. So we solve the game again in whole numbers of a
# tiny unit. Sums and maxima are then exact, and only the average over one die is rounded, always
# down. A maximum or an average never enlarges an error, and a game throws at most 15 dice a turn.
# So every value is too low by at most one unit for each of those dice. That *error bound* is
# `slack`.

# %%
listing(proof.lower_values, proof.value_range)

lower_bounds = proof.lower_values(game)
low, high = proof.value_range(game, lower_bounds)
assert low - 1e-11 < state_values[game.start] < high + 1e-11
low_text = f"{floor(low * 10**12) / 10**12:.12f}"
high_text = f"{ceil(high * 10**12) / 10**12:.12f}"
nb.value("extremes.proof.dice", proof.slack(game))
nb.value("extremes.proof.low", low_text, kind="bounded")
nb.value("extremes.proof.high", high_text, kind="bounded")
print(f"The best average lies between {low_text} and {high_text}")

# %% [markdown] tags=["defaults"]
# Under Verhoeff's rules the error bound is {{extremes.proof.dice}} units, and the best average is
# proved to lie between {{extremes.proof.low}} and {{extremes.proof.high}}.

# %% [markdown]
# The error bound also rules moves out: one that stays below another even with all of it added is
# surely not best. An optimal strategy can make only the other moves, so we follow all of those.

# %%
listing(proof.may_end_below)

assert proof.may_end_below(game, lower_bounds, lowest.score + 1)  # as our own policy does
if proof.may_end_below(game, lower_bounds, lowest.score):
    assert not nb.at_defaults
    say(f"Under these rules, another way to break ties may end below {lowest.score}.")
else:
    say(f"So no optimal strategy ends below {lowest.score}, however it breaks ties.")

# %% [markdown] tags=["defaults"]
# ## Verhoeff's worst game, replayed
#
# Verhoeff lists the thirteen final rolls of a game that scores {{verhoeff.minimum}} under his
# rules. We give each to our strategy and compare what it writes. A final roll also has to be
# *reachable*: the strategy's own keeps must be able to lead to it. So we compute its chance, and
# find two earlier rolls that get there.


# %% tags=["hide-input"]
def replay_worst_game(ties):
    """Yield each turn of Verhoeff's game, with its final roll and the policy's entry for it."""
    state = start(RULES)
    for turn_name in claims.entry("verhoeff.worst-game").rows:
        roll = tuple(map(int, claims.printed("verhoeff.worst-game", f"{turn_name}, final roll")))
        turn = Turn.for_points(RULES, state, get_state_value)
        entry = strategies.move(turn, roll, 0, ties)
        yield turn, roll, entry
        _, state = play(RULES, state, entry)


if nb.at_defaults:
    worst_game = list(replay_worst_game(TIES))
    other_entries = [entry for *_, entry in replay_worst_game(OTHER_TIES)]
    assert [entry for *_, entry in worst_game] == other_entries
    roll_probabilities = [
        float(strategies.final_rolls(turn, TIES).get(roll, 0)) for turn, roll, _ in worst_game
    ]
    cells = [
        [spell(roll) if p else "unreachable", entry.points, entry.box]
        for (_, roll, entry), p in zip(worst_game, roll_probabilities)
    ]
    nb.check("verhoeff.worst-game", cells)
    rewards = [play(RULES, turn.position, entry)[0] for turn, _, entry in worst_game]
    nb.check("verhoeff.worst-game-total", sum(rewards))

# %% [markdown] tags=["defaults"]
# Every entry is the strategy's own. Here is one way for each turn to go. The *lead* is how many
# expected points the box is ahead of the next best.

# %% tags=["hide-input"]
if nb.at_defaults:
    lines, action_gaps = [], []
    for turn_number, (turn, roll, entry) in enumerate(worst_game, 1):
        q_values = turn.boxes(roll)
        other_q_values = [q_values[other] for other in q_values if other != entry]
        action_gap = q_values[entry] - max(other_q_values) if other_q_values else None
        action_gaps.append(action_gap)
        steps = [
            f"{spell(earlier_roll)}, {spell(keep) or 'none'}"
            for earlier_roll, keep in extremes.route(turn, roll, TIES)
        ]
        lines.append(
            [turn_number, *steps, spell(roll), box_name(entry.box), entry.points, action_gap]
        )
    min_action_gap = min(action_gaps[:-1])  # the last turn has only one open box
    assert min_action_gap > TOLERANCE
    nb.value("extremes.game.least-lead", round(min_action_gap, 8), ".2f")
    third_turn, third_roll, _ = worst_game[2]
    q_values = third_turn.boxes(third_roll)
    for box in ("four-of-a-kind", "chance"):
        (entry,) = (entry for entry in q_values if entry.box == box)
        nb.value(
            f"extremes.third-turn.{box}.now",
            entry.points,
            what=f"Verhoeff's worst game, turn 3: the points for 11226 in {box_name(box)}",
        )
        nb.value(
            f"extremes.third-turn.{box}.rest",
            q_values[entry] - entry.points,
            ".1f",
            what=f"""Verhoeff's worst game, turn 3: the points to come after 11226 in
            {box_name(box)}""",
        )
    game_probability = prod(roll_probabilities)
    nb.value("extremes.game.chance", format_scientific(game_probability), kind="floating-point")
    nb.table(
        "yahtzee-worst-game",
        ["Turn", "Roll, keep", "Roll, keep", "Final", "Box", "Score", "Lead"],
        lines,
        ".2f",
        title="Yahtzee: an optimal game that scores {{verhoeff.minimum}}",
        caption="""Verhoeff's worst game, with earlier rolls and optimal keeps that lead to his
        final rolls (free joker). The lead is over the next best box, in expected points (floating
        point).""",
    )

# %% [markdown] tags=["defaults"]
# The smallest lead in Verhoeff's game is {{extremes.game.least-lead}}, so no choice of box rests on
# a tie. These very thirteen final rolls have a chance of {{extremes.game.chance}}. That is far
# below the chance of scoring {{verhoeff.minimum}}, since many other games do so too.
#
# Notice how the player gets there. Again and again it takes a zero rather than spend Chance on a
# low roll. Each such zero is right on average, but here the better rolls that it waits for never
# come.

# %% [markdown]
# ## What can be guaranteed
#
# Now let an enemy choose every throw. The recurrence is that of
# [notebook 03](03-optimal-yahtzee.ipynb) with one change: a keep is worth the *worst* roll that can
# follow it instead of the average. This is *maximin*, and its value $G(s)$ is the most that can be
# guaranteed from state $s$.


# %%
def compute_maximin_value(state, state_value):
    """Return the points guaranteed from `state`, where `state_value(next_state)` is G."""

    @cache
    def K(n, keep):
        return min(R(n - 1, tuple(sorted(keep + throw))) for throw in throws(5 - len(keep)))

    @cache
    def R(n, roll):
        if n:
            return max(K(n, keep) for keep in keeps(roll))
        transitions = (play(RULES, state, entry) for entry in entries(RULES, state, roll))
        return max(reward + state_value(next_state) for reward, next_state in transitions)

    return K(3, ()) if state.open else 0


@cache
def solve_recursively(state):
    return compute_maximin_value(state, solve_recursively)


endgames = [
    boxes
    for boxes in (["chance"], ["sixes"], ["aces", "chance"], ["aces", "twos", "chance"])
    if set(boxes) <= set(RULES.boxes)
]
endgame_states = [Position(frozenset(boxes)) for boxes in endgames]
show(
    ["Open boxes", "Guaranteed"],
    [
        [", ".join(map(box_name, boxes)), solve_recursively(state)]
        for boxes, state in zip(endgames, endgame_states)
    ],
)

# %% [markdown] tags=["defaults"]
# Under Verhoeff's rules Chance alone guarantees only five ones, and Sixes alone nothing. Aces alone
# would guarantee nothing too, yet it helps Chance: the enemy's lowest rolls are full of ones.

# %% [markdown]
# The full card needs the small library, where the recurrence is simpler still. Rerolls are of no
# use against the enemy, who can answer any keep with the same roll again. They do no harm either,
# since the player can keep all five dice. So only the roll and the entry $e$, with its reward $r$
# and next state $t$, are left:
#
# $$G(s) = \min_{\text{rolls}}\ \max_{\text{legal } e} \left[r + G(t)\right].$$

# %%
listing(values.solve_maximin)

maximin_values = values.solve_maximin(game)


def G(state):
    return int(maximin_values[game.number(state)])


guaranteed_score = G(start(RULES))
nb.check("verhoeff.guaranteed", guaranteed_score)

# %% [markdown]
# Two other routes must agree, on the endings above and on the whole game. Our own recurrence, with
# its rerolls, solves the endings and the first turn. The compiled solver solves them all.

# %%
assert all(solve_recursively(state) == G(state) for state in endgame_states)
assert compute_maximin_value(start(RULES), G) == guaranteed_score
for state in [start(RULES), *endgame_states]:
    assert extremes.guaranteed(RULES, state) == G(state)

# %% tags=["hide-input"]
nb.answer(f"""Optimal play can end on as little as {lowest.score} points, with a chance of
{format_scientific(lowest.chance)}, and on as much as {highest.score:,}, with a chance of
{format_scientific(highest.chance)} (floating point). A player who plays for safety can guarantee
{guaranteed_score} points. Rules: {literal(rules_label)}.""")

# %% [markdown]
# ## What caution costs
#
# Verhoeff warns that the guarantee comes with a poor average. Many strategies give the guarantee,
# so we must say which we mean.
#
# The **always cautious** player, at every decision, guarantees as many further points as possible,
# and among such moves plays for the best average. The compiled solver has this strategy.
#
# The **guarded** player wants only the points that can be guaranteed at the start. While $n$ of
# them are still needed, any ending with $r + G(t) < n$ is forbidden. We give it the
# value $-\infty$, which rules out every keep that could lead to it. Once the points are on the
# card, play is optimal again. To keep the search small we follow this for two turns. If points are
# still needed after them, the player turns to maximin, and we count only what that guarantees. So
# the result is a lower bound.


# %%
@cache
def compute_guarded_bound(state, required_points, turn_count):
    """Return a lower bound on the value of `state` if `required_points` must be guaranteed.
    The search stops after `turn_count` turns."""
    if required_points <= 0:
        return get_state_value(RULES, state)
    if G(state) < required_points:
        return -inf
    if turn_count == 0:
        return G(state)

    def compute_q_value(entry):
        reward, next_state = play(RULES, state, entry)
        return reward + compute_guarded_bound(next_state, required_points - reward, turn_count - 1)

    return Turn(RULES, state, compute_q_value).value


cautious = extremes.cautious(RULES)
assert cautious.guaranteed == guaranteed_score

optimal_mean = state_values[game.start]
guarded_bound = compute_guarded_bound(start(RULES), guaranteed_score, turn_count=2)
assert compute_guarded_bound(start(RULES), guaranteed_score + 1, turn_count=2) == -inf
assert guarded_bound < optimal_mean + 1e-9

# %% tags=["hide-input"]
rules_name = "the free joker" if nb.at_defaults else literal(rule_set.name)
# Rounding outwards must not depend on noise in a value that is an exact multiple of 0.01.
bound_text = f"{floor(100 * (guarded_bound + TOLERANCE)) / 100:.2f}"
max_cost_text = f"{ceil(100 * (optimal_mean - guarded_bound - TOLERANCE)) / 100:.2f}"
nb.value(
    "extremes.guarded.mean",
    bound_text,
    kind="bounded",
    what="Yahtzee, free joker: an average that can be had while securing the best worst case",
)
nb.value("extremes.guarded.cost", max_cost_text, kind="bounded")
nb.value(
    "extremes.cautious.mean",
    cautious.mean,
    ".2f",
    what="Yahtzee, free joker: the best average when every move maximises the worst case",
)
nb.value("extremes.cautious.cost", optimal_mean - cautious.mean, ".0f")
nb.table(
    "yahtzee-caution",
    ["Strategy", "Guaranteed", "Average"],
    [
        ["Best average", lowest.score, optimal_mean],
        ["Cautious until the guarantee is met", guaranteed_score, f"at least {bound_text}"],
        ["Cautious at every decision", guaranteed_score, cautious.mean],
    ],
    ".2f",
    title="Yahtzee: what a guaranteed score costs",
    caption=f"The price of a guarantee under {rules_name}. Averages are in floating point.",
)

# %% [markdown] tags=["defaults"]
# Under Verhoeff's rules the always cautious player gives up {{extremes.cautious.cost}} points a
# game. But the guarantee does not demand that. Nearly every game has the {{verhoeff.guaranteed}}
# points within two turns, and from then on the guarded player plays for the best average.

# %% [markdown]
# ## The earliest turn for each box
#
# How soon can the strategy score in each box, and how soon can it give one up? A transition's
# chance, times the chance of reaching its position, says how often it is taken. Adding those up
# gives the chance of each entry in each turn, and the earliest turn is the first in which that is
# not zero.

# %%
reach_probabilities = scores.reach(markov_chain)
entry_probabilities = np.zeros((len(RULES.boxes), len(game.entries)))  # [turn, entry]
for group, p in zip(game.groups, markov_chain.chances):
    open_boxes = {game.entries[index].box for index in group.entries}
    turn_index = len(RULES.boxes) - len(open_boxes)
    flows = p * reach_probabilities[group.positions]  # [entry, state]
    entry_probabilities[turn_index, group.entries] += flows.sum(axis=1)


def compute_fill_probabilities(box, is_zero):
    """Return [turn]: the probability of filling `box` with a zero, or else with points."""
    mask = [entry.box == box and (entry.points == 0) == is_zero for entry in game.entries]
    return entry_probabilities[:, mask].sum(axis=1)


def find_earliest_turn(box, is_zero):
    """Return the first turn, counted from 1, in which that probability is positive; or None."""
    probabilities = compute_fill_probabilities(box, is_zero)
    return next((turn for turn, p in enumerate(probabilities, 1) if p > 0), None)


earliest_turns = {
    box: (find_earliest_turn(box, is_zero=False), find_earliest_turn(box, is_zero=True))
    for box in RULES.boxes
}
assert earliest_turns == extremes.earliest_turns(RULES, TIES)
earliest_cells = [[turn or "never" for turn in pair] for pair in earliest_turns.values()]
show(
    ["Box", "Earliest turn with a score", "Earliest turn with a zero"],
    [[box_name(box), *pair] for box, pair in zip(RULES.boxes, earliest_cells)],
)

# %% tags=["hide-input"]
zero_probabilities = np.array(  # [box, turn]
    [compute_fill_probabilities(box, is_zero=True) for box in RULES.boxes]
)
if nb.at_defaults:
    assert zero_probabilities.sum(axis=1).argmax() == RULES.boxes.index("yahtzee")
    assert zero_probabilities[:, -3:].sum() > zero_probabilities.sum() / 2
    probability = zero_probabilities[RULES.boxes.index("four-of-a-kind"), 1]
    nb.value("extremes.early-zero.chance", format_scientific(probability), kind="floating-point")

turns, names = range(1, len(RULES.boxes) + 1), [box_name(box) for box in RULES.boxes]
earliest_zero_turns = [turn for _, turn in earliest_turns.values()]
figure, ax = axes(height=3.7)
heatmap = np.where(zero_probabilities > 0, zero_probabilities, np.nan)
mesh = ax.pcolormesh(
    turns, range(len(names)), heatmap, cmap="cividis_r", norm=LogNorm(1e-10, 1), ec="w", lw=1
)
middle_turn = turns[len(turns) // 2]
for i, turn in enumerate(earliest_zero_turns):
    colour = "white" if turn and zero_probabilities[i, turn - 1] > 1e-5 else BLACK
    ax.text(turn or middle_turn, i, turn or "never", ha="center", va="center", color=colour)
ax.set_yticks(range(len(names)), names)
ax.set(xticks=turns, xlabel="Turn")
ax.invert_yaxis()
figure.colorbar(mesh, label="Chance of a zero in this turn", extend="min")
nb.figure(
    "yahtzee-sacrifices",
    figure,
    rules=rules_label,
    title="Yahtzee: when each box takes a zero",
    alt="A grid of boxes by turns, darker where a zero is likelier. The earliest turns are: "
    + "; ".join(f"{name}, {turn or 'never'}" for name, turn in zip(names, earliest_zero_turns))
    + ".",
    caption="""When optimal play writes a zero in each box (floating point). An empty cell cannot
    happen, and each number is the earliest turn that can.""",
    data={"box": names} | {f"turn_{turn}": zero_probabilities[:, turn - 1] for turn in turns},
)

# %% [markdown]
# Each row starts at its earliest turn, and the shading adds how likely that is.

# %% [markdown] tags=["defaults"]
# Under Verhoeff's rules a zero in Four of a Kind in the second turn has a chance of
# {{extremes.early-zero.chance}}. Most zeros come in the last few turns, and Yahtzee takes the most.
#
# ## Exercises
#
# These are for Verhoeff's rules.
#
# **1.** How often does optimal play end below the score that caution guarantees?
#
# <details><summary>Solution</summary>
#
# Sum `distribution` over the scores below {{verhoeff.guaranteed}}: {{extremes.exercise.below}}.
# That is far too rare ever to be seen.
#
# </details>
#
# **2.** The strategy never uses Four of a Kind in its first turn. What does it do with a final
# 56666, and why?
#
# <details><summary>Solution</summary>
#
# It writes {{extremes.exercise.points}} in {{extremes.exercise.box}}, which beats
# {{extremes.exercise.four}} in Four of a Kind by {{extremes.exercise.lead}} expected points. The
# upper bonus needs three of each face on average, so a fourth six is a large step towards it.
#
# </details>
#
# **3.** How many boxes hold a zero at the end of an average optimal game?
#
# <details><summary>Solution</summary>
#
# Means add, however the boxes depend on each other, so it is the sum of all the cells in the last
# figure: {{extremes.exercise.zeros}}. The last three turns bring {{extremes.exercise.late-zeros}}
# of them.
#
# </details>
#
# The cell below computes these answers.

# %% tags=["hide-cell"]
if nb.at_defaults:
    expected_zero_count = zero_probabilities.sum()
    late_share = zero_probabilities[:, -3:].sum() / expected_zero_count
    nb.value("extremes.exercise.zeros", expected_zero_count, ".2f")
    nb.value("extremes.exercise.late-zeros", late_share, ".0%")
    probability = distribution[:guaranteed_score].sum()
    nb.value("extremes.exercise.below", format_scientific(probability), kind="floating-point")

    q_values = Turn.for_points(RULES, start(RULES), get_state_value).boxes((5, 6, 6, 6, 6))
    max_value = max(q_values.values())
    (best_entry,) = (entry for entry in q_values if q_values[entry] > max_value - TOLERANCE)
    (four_of_a_kind,) = (entry for entry in q_values if entry.box == "four-of-a-kind")
    nb.value("extremes.exercise.box", box_name(best_entry.box))
    nb.value("extremes.exercise.points", best_entry.points)
    nb.value("extremes.exercise.four", four_of_a_kind.points)
    nb.value("extremes.exercise.lead", q_values[best_entry] - q_values[four_of_a_kind], ".1f")

# %% [markdown] tags=["defaults"]
# ## Appendix: checking Verhoeff's other remarks
#
# Under his rules, his table of earliest turns is ours, with either tie rule. So are the remarks
# that he draws from it.
#
# His warning about caution is right for the always cautious player, and that may well be the player
# he had in mind. It does not hold for the guarded one.

# %% tags=["hide-input"]
if nb.at_defaults:
    assert earliest_turns == extremes.earliest_turns(RULES, OTHER_TIES)
    nb.check("verhoeff.earliest", earliest_cells)
    boxes_unused_in_turn_1 = [box for box, pair in earliest_turns.items() if 1 not in pair]
    nb.check("verhoeff.first-turn", boxes_unused_in_turn_1 == ["four-of-a-kind"])
    cited_boxes = ["small-straight", "aces", "four-of-a-kind", "yahtzee"]
    nb.check("verhoeff.sacrifices", [earliest_turns[box][1] for box in cited_boxes])
    nb.check(
        "verhoeff.caution-costs",
        guarded_bound < 0.9 * optimal_mean,
        assuming=cautious.mean < 0.9 * optimal_mean,
        shown=f"at least {bound_text}",
        kind="bounded",
    )
