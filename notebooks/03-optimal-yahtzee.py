# %% [markdown] tags=["defaults"]
# # Optimal Yahtzee: from one die to the whole game
#
# **Question.** You play Yahtzee alone and never make a mistake. What do you score on average?
#
# **Answer.** {{optimal.mean}} points under Tom Verhoeff's rules, as printed in his [Optimal
# Solitaire Yahtzee Player: Trivia](../paper/references.bib#verhoeff). We state those rules below,
# and call them `free-joker`. The boxed game's rules, `forced-joker`, differ only in where a second
# Yahtzee may go, and give {{optimal.mean.forced}}; the `hotdice` command uses those unless told
# otherwise.

# %% [markdown]
# One idea gets us there: *work backwards, taking an average where the dice decide and a maximum
# where you do.* We use it on one die, then on one turn ([the value of each box
# alone](#figure-yahtzee-boxes-alone)), and then on [the whole game](#section-full-card). You need
# to know what an expected value is, a little Python, and for the last step a little NumPy.
#
# ## The rules
#
# A turn starts with a *roll* of five dice. Twice you may *keep* any of them and reroll the rest.
# Then you must fill one open *box* of the scorecard, with a zero if the dice do not fit it. The
# game ends when the card is full.
#
# We write dice as digits. A player who rolls 12666 might keep 666 and reroll the 1 and the 2; the
# dice that stay, here 666, are called *the keep*.

# %% [markdown] tags=["defaults"]
# Verhoeff's card has thirteen boxes.
#
# | Box | Needs | Scores |
# | --- | --- | --- |
# | Aces to Sixes (the *upper* boxes) | | the sum of the dice with that face |
# | Three of a Kind, Four of a Kind | three alike, four alike | the sum of all five dice |
# | Full House | three of one face and two of another | 25 |
# | Small Straight, Large Straight | a run of four, a run of five | 30, 40 |
# | Yahtzee | five alike | 50 |
# | Chance | | the sum of all five dice |
#
# An upper total of 63 or more, which is three of each face, earns a bonus of 35. Once the Yahtzee
# box holds 50, each further Yahtzee earns an extra bonus of 100. If the Yahtzee box and the upper
# box of its face are both filled, a Yahtzee is also a *joker*, which counts as a Full House or
# either straight. It may go in any open box, which is why we say `free-joker`. Verhoeff states
# these on his [page of rules](../paper/references.bib#verhoeffrules). [Notebook
# 14](14-yahtzee-rules.ipynb) tries others. So can you: change `rules` or `changes` below, and run
# all the cells. [Each rule has a key](../docs/rules.md), such as `upper_bonus`.

# %% tags=["parameters"]
rules = "free-joker"  # or "forced-joker", "plain", "yatzy", "yacht", "kniffel", or a rules file
changes = {}  # single rules to change, such as {"upper_bonus": 50}

# %%
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from math import comb

import sympy

from compendium.figures import BLACK, BLUE, GREY, PALE, RED, axes
from compendium.listing import listing
from compendium.notebook import Notebook, literal, show
from hotdice import rulebook
from hotdice.dice import FACES, keeps, spell, throws
from hotdice.yahtzee import solve
from hotdice.yahtzee.moves import entries, play, start
from hotdice.yahtzee.rules import PRESETS, box_name, points
from hotdice.yahtzee.small import hands, values
from hotdice.yahtzee.small.positions import Game
from hotdice.yahtzee.turn import TOLERANCE, Turn

nb = Notebook(
    "03-optimal-yahtzee",
    given={"rules": rules, "changes": changes},
    defaults={"rules": "free-joker", "changes": {}},
)
rule_set = rulebook.load(rules, "yahtzee", **changes)
RULES = rule_set.rules

# %% [markdown]
# ## Chance alone, by hand
#
# Let Chance be the only box. It scores the sum, so no die affects another, and we can study one.
# Write $v_n$ for the expected final face of a die that may be rolled up to $n$ times.
#
# With one roll there is nothing to decide, and $v_1$ is the average face. With more, we look at the
# face $f$ and choose the better of two things: $f$ itself, or a die with one roll fewer. So
#
# $$v_n = \frac16 \sum_{f=1}^{6} \max(f,\ v_{n-1}), \qquad v_0 = 0.$$
#
# For example, $v_1 = \frac72$, so with one reroll in hand we throw back a 1, 2 or 3, and
# $v_2 = \frac16\left(\frac72 + \frac72 + \frac72 + 4 + 5 + 6\right)$.


# %%
def compute_die_value(roll_count):
    """Return the expected final face of one die that may be rolled `roll_count` times."""
    if roll_count == 0:
        return Fraction(0)
    reroll_value = compute_die_value(roll_count - 1)
    return sum(max(face, reroll_value) for face in FACES) / Fraction(6)


die_values = {n: compute_die_value(n) for n in (1, 2, 3)}
show(["Rolls", "One die", "Five dice"], [[n, v, 5 * v] for n, v in die_values.items()])

# %% tags=["hide-input"]
for roll_count, name in enumerate(["one-roll", "two-rolls", "three-rolls"], 1):
    nb.value(
        f"optimal.die.{name}",
        die_values[roll_count],
        what=f"The best average of one die with {name.replace('-', ' ')}",
    )
nb.value("optimal.chance", 5 * die_values[3])
nb.value("optimal.chance.decimal", 5 * die_values[3], ".2f")

# %% [markdown]
# Chance alone is worth {{optimal.chance}}, or about {{optimal.chance.decimal}} points. We had to
# solve the last roll first, because each decision needs the value of what comes after it. This is
# *backward induction*. The figure shows its two decisions.

# %% tags=["hide-input"]
figure, panels = axes(1, 2, height=2.8, sharey=True)
for ax, rerolls, title in zip(panels, (2, 1), ["After the first roll", "After the second roll"]):
    reroll_value = die_values[rerolls]
    keep_mask = [face > reroll_value for face in FACES]
    ax.bar(FACES, FACES, color=[BLUE if is_kept else PALE for is_kept in keep_mask])
    for face, is_kept in zip(FACES, keep_mask):
        text, colour = ("keep", "w") if is_kept else ("roll", BLACK)
        ax.text(face, 0.3, text, ha="center", color=colour)
    ax.axhline(float(reroll_value), color=RED, linestyle="--")
    ax.text(0.6, float(reroll_value) + 0.15, f"a reroll: {reroll_value}", color=RED)
    ax.set(title=title, xticks=FACES, xlabel="Face showing")
panels[0].set(ylabel="Points from this die")
nb.figure(
    "yahtzee-one-die",
    figure,
    rules="Chance alone",
    title="Yahtzee: when to reroll a die in Chance",
    alt="""Two bar charts of the faces 1 to 6, each with a line at the value of a reroll.
    After the first roll only 5 and 6 are kept; after the second, 4 is too.""",
    caption="Keep a die when its face (bar) beats the exact value of rolling it again (line).",
    data={
        "face": FACES,
        "value_after_first_roll": [float(max(face, die_values[2])) for face in FACES],
        "value_after_second_roll": [float(max(face, die_values[1])) for face in FACES],
    },
)

# %% [markdown]
# Look at the 4. After the first roll it goes back, since a die with two rolls to come is worth
# {{optimal.die.two-rolls}}. After the second it stays. The best move depends on what is left of the
# game as well as on the dice.
#
# ## A Yahtzee in one turn
#
# Now let Yahtzee be the only box. Here the dice do affect each other. The natural plan is to keep
# the largest group of equal faces, and then only the size of that group matters: the turn is a
# *Markov chain* on the sizes 1 to 5, a process whose next step depends only on where it is now.
#
# To find its transition matrix $M$ we go through every throw of the other dice. `throws(n)` lists
# the sorted throws of $n$ dice, each with the number of ways to throw it (a multinomial
# coefficient, from [notebook 01](01-farkle-odds.ipynb)). All faces behave alike, so we keep sixes.
# Row $i$, column $j$ is the chance of going from $i$ alike to $j$ alike, even if the new group is
# of another face.


# %%
@cache
def count_next_rolls(keep):
    """Return each roll that can follow `keep`, with its number of ordered throws."""
    return {tuple(sorted(keep + throw)): count for throw, count in throws(5 - len(keep)).items()}


M = sympy.zeros(5, 5)
for size in range(1, 6):
    for roll, count in count_next_rolls((6,) * size).items():
        next_size = max(Counter(roll).values())
        M[size - 1, next_size - 1] += sympy.Rational(count, 6 ** (5 - size))
M

# %% [markdown]
# Check row 4 by hand: one die is rerolled, and it matches the other four one time in six.
#
# The first roll is a step from size 1 too: throw one die first, call it the group, and then throw
# the other four. Multiplying by $M$ sums over the ways to take one more step, so the chance of a
# Yahtzee in three rolls is the top right entry of $M^3$.

# %%
yahtzee_probability = (M**3)[0, 4]
nb.check("oeis.yahtzee-in-one-turn", yahtzee_probability)

# %% tags=["hide-input"]
nb.value(
    "optimal.yahtzee.percent",
    yahtzee_probability,
    ".2%",
    what="Yahtzee: the best chance of five alike in one turn",
)
nb.value("optimal.yahtzee.one-in", 1 / yahtzee_probability, ".0f")

# %% [markdown]
# That is {{optimal.yahtzee.percent}}, or one turn in {{optimal.yahtzee.one-in}}, as in [sequence
# A096256](../paper/references.bib#oeis) of the On-Line Encyclopedia of Integer Sequences. But we
# have only valued one plan. To know that no plan is better, we must try every keep.
#
# ## Any one turn
#
# Suppose we know the *terminal value* $R_0(d)$ of ending the turn with each roll $d$. Let $R_n(d)$
# be the value of holding $d$ with $n$ rerolls left, and $K_n(k)$ the value of keeping $k$ and using
# one of them. The dice decide what follows a keep, and we decide which keep follows a roll:
#
# $$K_n(k) = \sum_d P(d \mid k)\, R_{n-1}(d), \qquad R_n(d) = \max_{k \subseteq d} K_n(k).$$
#
# Here $P(d \mid k)$ is the chance that rerolling the other dice turns $k$ into $d$, and
# $k \subseteq d$ runs over every part of the roll, which `keeps(roll)` lists. To stop early, keep
# all five. The turn starts with nothing kept and all its three rolls to come, so its value is
# $K_3(\varnothing)$. The code is these two equations, and `cache` sees that no value is worked out
# twice.


# %%
def compute_turn_value(terminal_value, roll_count=3):
    """Return the optimal value of a turn whose final roll has the value `terminal_value(roll)`."""

    @cache
    def K(n, keep):
        total = sum(count * R(n - 1, roll) for roll, count in count_next_rolls(keep).items())
        return total / 6 ** (5 - len(keep))

    @cache
    def R(n, roll):
        return max(K(n, keep) for keep in keeps(roll)) if n else terminal_value(roll)

    return K(roll_count, ())


optimal_sum = compute_turn_value(lambda roll: Fraction(sum(roll)))
optimal_probability = compute_turn_value(lambda roll: Fraction(len(set(roll)) == 1))
assert optimal_sum == 5 * die_values[3] and optimal_probability == yahtzee_probability
show(
    ["Terminal value of a roll", "Value of the turn"],
    [["its sum", optimal_sum], ["1 if all alike", optimal_probability]],
)

# %% [markdown]
# A terminal value of 1 for success and 0 for failure makes the value a probability. Given
# fractions, `compute_turn_value` works exactly, and both earlier answers come out again. So keeping
# the largest group *is* a best plan for a Yahtzee. The same function solves any box played alone,
# and with fewer rolls it tells us what the rerolls are worth. `points(rules, box, roll)` says what
# a roll scores, and `partial` fills in its first two arguments to leave a terminal value.

# %%
box_values = {  # with one, two and three rolls
    box: [compute_turn_value(partial(points, RULES, box), n) for n in (1, 2, 3)]
    for box in RULES.boxes
}
box_value_sum = sum(by_roll_count[-1] for by_roll_count in box_values.values())
nb.value("optimal.box-by-box", box_value_sum, ".2f")

# %% tags=["hide-input"]
names = [box_name(box) for box in RULES.boxes]
series = list(zip(*box_values.values()))  # [roll count - 1, box]
one_roll, _, three_rolls = series
figure, ax = axes(height=3.6)
ax.hlines(names, one_roll, three_rolls, color=PALE, linewidth=3)
for x, legend, marker, colour in zip(
    series, ["one roll", "two rolls", "three rolls"], "x^o", [GREY, BLACK, BLUE]
):
    ax.plot(x, names, marker, color=colour, label=legend)
for name, value in zip(names, three_rolls):
    ax.text(value + 0.45, name, f"{value:.1f}", va="center", color=BLUE)
x_max = max(26, 1.1 * max(three_rolls))
ax.set(xlabel="Expected points from a turn spent on this box alone", xlim=(-0.4, x_max))
ax.invert_yaxis()
ax.legend(loc="upper right")
highest_boxes, lowest_boxes = (
    " or ".join(name for name, value in zip(names, three_rolls) if abs(value - extreme) < TOLERANCE)
    for extreme in (max(three_rolls), min(three_rolls))
)
nb.figure(
    "yahtzee-boxes-alone",
    figure,
    rules="one box, no bonus" if nb.at_defaults else f"{rule_set.name}; one box, no bonus",
    title="Yahtzee: the expected points of each box, played alone",
    alt=f"""A row for each of the {len(names)} boxes, with marks for one, two and three rolls. With
    three rolls {highest_boxes} is worth the most, and {lowest_boxes} the least.""",
    caption="The value of each box when a whole turn is played for it, in floating point.",
    data={"box": names} | dict(zip(["one_roll", "two_rolls", "three_rolls"], series)),
)

# %% [markdown] tags=["defaults"]
# Under Verhoeff's rules, rerolls help least, in proportion, in Chance, which never fails. They
# multiply the value of the boxes that need a pattern. Yahtzee pays the most but comes so rarely
# that a turn spent on it is worth little more than a turn spent on Aces. The thirteen values for
# three rolls add up to {{optimal.box-by-box}}.

# %% [markdown]
# A player who named the box before each turn would average the sum of the three-roll values,
# bonuses aside. A real player sees the dice first.
#
# For the chance that each box scores at all, as an exact fraction, call `Yahtzee().odds()` or run
# `hotdice yahtzee odds`.
#
# ## The whole game
#
# Filling a box has a price: it cannot be used again. To count that price, we need the value of the
# rest of the game. The past matters to it in only three ways, which make up a *state*, or
# *position*: the open boxes, the upper total, and whether the Yahtzee box has scored. For example,
# "Sixes and Chance open, 45 in the upper boxes, a zero in Yahtzee" is a state.
#
# Let $V(s)$ be the expected points still to come from state $s$. Writing the roll $d$ in box $b$
# earns a *reward* $r(s, b, d)$, its points with any bonuses, and leads to a state $s'$ with one box
# fewer. So the terminal value of a roll is
#
# $$R_0(d) = \max_{b \text{ open}} \left[r(s, b, d) + V(s')\right],$$
#
# and $V(s)$ is the value of a turn with these terminal values. A full card has $V = 0$. That is the
# whole solution: the game is a *Markov decision process*, and this is its *Bellman equation*. From
# the library we borrow only the rules: `entries` lists the legal ways to write a roll (an *entry*
# is a box with its points, such as 18 in Sixes), `play` gives the reward and the next state, and
# `start` is the empty card. We try it on a short card: Sixes, Large Straight and Yahtzee, with the
# upper bonus for three sixes.


# %%
def compute_terminal_value(rules, state, state_value, roll):
    """Return R_0(`roll`) in `state`, where `state_value(rules, next_state)` is V."""
    transitions = [play(rules, state, entry) for entry in entries(rules, state, roll)]
    return max(reward + state_value(rules, next_state) for reward, next_state in transitions)


@cache
def V(rules, state):
    if not state.open:
        return 0
    return compute_turn_value(partial(compute_terminal_value, rules, state, V))


short_rules = replace(RULES, boxes=("sixes", "large-straight", "yahtzee"), upper_threshold=18)
short_value = V(short_rules, start(short_rules))
nb.value("optimal.small", short_value, ".4f")
nb.value("optimal.small.positions", V.cache_info().currsize)
print(f"{short_value:.4f}")

# %% [markdown] tags=["defaults"]
# With Verhoeff's scoring, that short game has {{optimal.small.positions}} positions and is worth
# {{optimal.small}} points.

# %% [markdown]
# <a id="section-full-card"></a>
#
# ## The full card
#
# The full card is the same computation, but so much larger that plain Python would need hours. So
# we now read the *small library*, `hotdice.yahtzee.small`, which is the same two equations in
# NumPy. The code below is printed from its source, and is the code that runs.
#
# It saves time in two ways. First, states that differ only in the upper total allow the same
# moves. They form a *group*, and are solved side by side: every array has a column for each.
#
# Second, it moves one die at a time. Call any five dice or fewer a *hand*; each hand has a row.
# Rerolling three dice is throwing one die three times, so a keep is worth the average of the six
# hands with one more die, and the long sum over $P(d \mid k)$ is never formed:
#
# $$K(k) = \frac16 \sum_{f=1}^{6} K(k + f), \qquad K(d) = R(d) \text{ for five dice.}$$
#
# In the same way, the best part of a hand is either all of it, or the best part of a hand with one
# die fewer. `SUPERSETS` and `SUBSETS` list those neighbouring hands, `take` fetches their rows, and
# `SLICES` selects the hands of one size.

# %%
listing(hands.average, hands.best_keep)

# %% [markdown]
# A turn is these two steps in turn, starting from the best entry for each roll. `menu` lists
# the legal actions of each roll, one in each *slot*.

# %%
listing(hands.solve_turn)

# %% [markdown]
# `Game` numbers the states. Each group holds the indices of its states (`positions`), and the
# reward (`gain`) and next state (`after`) of every entry. The reward plus the next state's value is
# the entry's *action value*, or Q-value. The groups run from the last turn back to the first. What
# is left is one loop, which is our `V` from above.

# %%
listing(values.solve)

# %% [markdown]
# Now we run it, on the short card as a check and then on the full one. This is the notebook's one
# slow cell.

# %%
short_game = Game(short_rules)
assert abs(values.solve(short_game)[short_game.start] - short_value) < 1e-12

game = Game(RULES)
state_values = values.solve(game)
mean = state_values[game.start]
nb.check("verhoeff.mean", mean)

# %% tags=["hide-input"]
nb.answer(
    f"Best play averages {mean:.4f} points (floating point). Rules: {literal(rule_set.name)}."
)

# %% [markdown]
# Two other routes must agree. Our own `compute_turn_value` plays the first turn, given the values
# after it. And hotdice has a compiled solver, `solve`, which shares only the rules with the small
# library. We compare the two at the start, and after every way to end the first turn.


# %%
def get_state_value(rules, state):
    return state_values[game.number(state)]


initial_state = start(RULES)
first_terminal_value = partial(compute_terminal_value, RULES, initial_state, get_state_value)
assert abs(compute_turn_value(first_terminal_value) - mean) < 1e-10

first_entries = {entry for roll in throws(5) for entry in entries(RULES, initial_state, roll)}
next_states = [play(RULES, initial_state, entry)[1] for entry in first_entries]
for state in [initial_state, *next_states]:
    assert abs(get_state_value(RULES, state) - solve.value(RULES, state)) < 1e-10

# %% tags=["hide-input"]
nb.value("optimal.mean", mean, ".4f", what="Yahtzee, free joker: the best average score")
nb.value(
    "optimal.states",
    solve.state_count(RULES),
    what="Yahtzee, free joker: the states between turns that the solver values",
)
if nb.at_defaults:
    nb.value(
        "optimal.mean.forced",
        solve.value(PRESETS["forced-joker"]),
        ".4f",
        what="Yahtzee, forced joker (the boxed rules): the best average score",
    )
    nb.value("optimal.over-box-by-box", mean - box_value_sum, ".0f")

# %% [markdown] tags=["defaults"]
# Under Verhoeff's rules there are {{optimal.states}} positions, once we merge those whose upper
# bonus is already won or out of reach. Choosing the box after the roll, together with the bonuses,
# adds {{optimal.over-box-by-box}} points to the box-by-box game.

# %% [markdown]
# ## From values to moves
#
# A *strategy* names a move for every decision. The table of $V$ gives the best one: take the move
# with the highest value. Say the first turn ends with 12666. The library's `Turn` is our
# `compute_turn_value` with its steps on show: `boxes` gives the action value of each entry for a
# final roll, and `keeps` that of each keep. Here are the best boxes. Values that differ by less
# than `TOLERANCE` are tied, and tied boxes stay in the order of the scorecard.

# %%
first_turn = Turn.for_points(RULES, initial_state, get_state_value)


def rank_entries(roll):
    """Return the first turn's entries for the final `roll` with their action values, best first."""
    q_values = first_turn.boxes(roll)

    def count_better_entries(entry):
        return sum(q_value > q_values[entry] + TOLERANCE for q_value in q_values.values())

    return [(entry, q_values[entry]) for entry in sorted(q_values, key=count_better_entries)]


top_entries = rank_entries((1, 2, 6, 6, 6))[:5]
show(
    ["Box", "Points now", "Value of the rest", "Sum"],
    [[box_name(entry.box), entry.points, q - entry.points, q] for entry, q in top_entries],
    ".2f",
)

# %% tags=["hide-input"]
if nb.at_defaults:
    rewards = {entry.box: entry.points for entry, _ in top_entries}
    q_values = {entry.box: q_value for entry, q_value in top_entries}
    assert top_entries[0][0].box == "sixes" and rewards["sixes"] < rewards["chance"]
    nb.value("optimal.example.sixes-over-chance", q_values["sixes"] - q_values["chance"], ".1f")
    for box in ("sixes", "chance"):
        nb.value(
            f"optimal.example.{box}.now",
            rewards[box],
            what=f"Yahtzee: the points for 12666 in {box.title()}",
        )
        nb.value(
            f"optimal.example.{box}.rest",
            q_values[box] - rewards[box],
            ".1f",
            what=f"""Yahtzee, free joker: points to come after a first turn of 12666 in
            {box.title()}""",
        )

# %% [markdown] tags=["defaults"]
# The best box need not be the one that scores most now. Under Verhoeff's rules Sixes beats Chance
# by {{optimal.example.sixes-over-chance}} expected points: three sixes keep the upper bonus on
# course, and an open Chance can rescue a bad roll later. The column "Value of the rest" counts both
# effects.

# %% [markdown]
# [Notebook 04](04-expectations.ipynb) follows this strategy forwards, to see where its points come
# from.

# %% [markdown] tags=["defaults"]
# ## Exercises
#
# These are for Verhoeff's rules.
#
# **1.** What is Chance alone worth with four rolls? How many rerolls must be left before you throw
# back a 5?
#
# <details><summary>Solution</summary>
#
# It is worth $5 v_4$ = {{optimal.exercise.four-rolls}}. With $n$ rerolls left a 5 goes back when
# $v_n > 5$, which first happens at $n$ = {{optimal.exercise.only-sixes}}.
#
# </details>
#
# **2.** Find the value of Sixes alone by hand, and the chance of ending with at least three sixes.
# Check both with `compute_turn_value`.
#
# <details><summary>Solution</summary>
#
# Keep every six. Each die then ends as a six with chance $p = 1 - (5/6)^3$, independently of the
# others. The value is $5 \cdot 6p$ = {{optimal.exercise.sixes}}. The number of sixes is binomial,
# and is three or more with chance {{optimal.exercise.three-sixes}}, as
# `compute_turn_value(lambda roll: roll.count(6) >= 3)` confirms.
#
# </details>
#
# **3.** The first roll of the game is 55666, a Full House. What do you keep? Where would you write
# the same dice with no reroll left? Guess, and then ask `first_turn.keeps(roll, 2)` and
# `rank_entries(roll)`.
#
# <details><summary>Solution</summary>
#
# Keep {{optimal.exercise.keep}}. With no reroll left, write it in {{optimal.exercise.box}}. Neither
# move takes the Full House: one is likely to come again, and three sixes have better uses.
#
# </details>
#
# The cell below computes these answers.

# %% tags=["hide-cell"]
if nb.at_defaults:
    four_roll_value = 5 * compute_die_value(4)
    nb.value("optimal.exercise.four-rolls", four_roll_value)
    min_rerolls = next(n for n in range(1, 20) if compute_die_value(n) > 5)
    nb.value("optimal.exercise.only-sixes", min_rerolls)
    assert compute_turn_value(lambda roll: Fraction(sum(roll)), roll_count=4) == four_roll_value

    p = 1 - Fraction(5, 6) ** 3
    three_sixes_probability = sum(comb(5, k) * p**k * (1 - p) ** (5 - k) for k in (3, 4, 5))
    assert compute_turn_value(lambda roll: Fraction(roll.count(6) >= 3)) == three_sixes_probability
    sixes_value = 5 * 6 * p
    assert abs(box_values["sixes"][-1] - sixes_value) < 1e-12
    nb.value("optimal.exercise.sixes", sixes_value)
    nb.value("optimal.exercise.three-sixes", three_sixes_probability, ".1%")

    keep_values = first_turn.keeps((5, 5, 6, 6, 6), 2)
    max_value = max(keep_values.values())
    (best_keep,) = (keep for keep in keep_values if keep_values[keep] > max_value - TOLERANCE)
    best_entry, _ = rank_entries((5, 5, 6, 6, 6))[0]
    assert len(best_keep) < 5 and best_entry.box != "full-house"
    nb.value("optimal.exercise.keep", spell(best_keep))
    nb.value("optimal.exercise.box", box_name(best_entry.box))
