# %% [markdown]
# # The exact value of Yahtzee
#
# **Question.** The best average score of solitaire Yahtzee is a fraction. Which one?
#
# **Answer.** Under the `free-joker` rules of [notebook 03](03-optimal-yahtzee.ipynb) it begins
# {{exact.free-joker.decimal}} Its numerator has {{exact.free-joker.digits}} digits, and its
# denominator is {{exact.free-joker.denominator}}. [This table](#table-yahtzee-exact-values) gives
# four sets of rules, and [the next](#table-yahtzee-exact-fractions) every digit. Against the exact
# values, our everyday floating-point solver is never off by as much as {{exact.error.bound}}
# points.
#
# Three of the four were found before us, and ours match every digit that we have seen of them: the
# fractions of [Kelly and Liese](../paper/references.bib#kellyliese2022), of
# [maxjiang216/yahtzee-solver](../paper/references.bib#maxjiang) for the forced joker, and of
# [aaanote.com](../paper/references.bib#aaanoteyacht) for Nintendo's Yacht. The second of these uses
# the same method as we do. We found no earlier fraction for the free joker.

# %% tags=["hide-input"]
from fractions import Fraction
from functools import cache
from textwrap import wrap

import numpy as np
from sympy import factorint

from compendium.figures import BLUE, GREY, RED, axes
from compendium.notebook import Notebook
from hotdice.dice import FACES, keeps
from hotdice.yahtzee import exact, solve, target
from hotdice.yahtzee.moves import Position, entries, play
from hotdice.yahtzee.rules import PRESETS, Rules

nb = Notebook("15-exact-value")
free_joker_rules = PRESETS["free-joker"]

# %% [markdown]
# ## One denominator for everything
#
# The solver does three things to numbers: it adds points, it takes the larger of two values, and it
# averages over the six faces of a die. Only the last makes a fraction, and it divides by 6. A turn
# throws at most 15 dice, so with $k$ turns left every value is a whole number of $6^{-15k}$ths.
#
# So count in that unit, and nothing but integers is left. Here is the whole solver. A `state` is
# the scorecard between turns, and a `keep` the dice that are not rerolled. The solver throws one
# die at a time, and it checks that no division leaves a remainder.


# %%
def solve_exactly(rules, initial_state):
    """Return the optimal value of `initial_state`, by backward induction in scaled integers."""
    scale = 6 ** (15 * len(initial_state.open))  # units per point

    @cache
    def compute_roll_value(state, dice, rerolls):
        if rerolls:
            return max(compute_keep_value(state, keep, rerolls) for keep in keeps(dice))
        transitions = (play(rules, state, entry) for entry in entries(rules, state, dice))
        return max(
            reward * scale + compute_state_value(next_state) for reward, next_state in transitions
        )

    @cache
    def compute_keep_value(state, keep, rerolls):
        if len(keep) == 5:
            return compute_roll_value(state, keep, rerolls - 1)
        sum_over_faces = sum(
            compute_keep_value(state, tuple(sorted((*keep, face))), rerolls) for face in FACES
        )
        assert sum_over_faces % 6 == 0
        return sum_over_faces // 6

    def compute_state_value(state):
        return compute_keep_value(state, (), 3) if state.open else 0

    return Fraction(compute_state_value(initial_state), scale)


# %% [markdown]
# It is too slow for 13 boxes, but it can finish a game. We try three endings, none with a 50 in the
# Yahtzee box, and compare each with the same position in the library's table of the whole game.


# %%
def group_digits(number):
    """Return the digits of `number` in groups of ten, so that a line can break between groups."""
    return " ".join(wrap(str(number), 10))


ENDGAME_STATES = {
    "Chance": Position(frozenset(["chance"]), upper=63),
    "Yahtzee": Position(frozenset(["yahtzee"]), upper=63),
    "Sixes and Yahtzee, upper total 45": Position(frozenset(["sixes", "yahtzee"]), upper=45),
}
rows = []
for name, state in ENDGAME_STATES.items():
    value = solve_exactly(free_joker_rules, state)
    assert value == exact.value(free_joker_rules, state)
    rows.append(
        [name, float(value), group_digits(value.numerator), group_digits(value.denominator)]
    )
nb.table(
    "yahtzee-exact-endings",
    ["Open boxes", "Decimal", "Numerator", "Denominator"],
    rows,
    ".4f",
    title="Yahtzee: the exact value of three endings",
    caption="""Exact expected points to come in three endings, with the free joker. Digits are
    grouped in tens from the left.""",
)

# %% [markdown]
# In each ending the two fractions are equal, not merely close.
#
# ## The whole game
#
# The integers never outgrow the unit times the highest score, so their width is known before we
# start. The library therefore needs no big-number package. It holds each value in a fixed number of
# machine words, and runs the same compiled turn as the floating-point solver. [Notebook
# 14](14-yahtzee-rules.ipynb) describes the four sets of rules that we solve.

# %%
RULES_BY_NAME = {
    "free-joker": free_joker_rules,
    "forced-joker": PRESETS["forced-joker"],
    "kelly-liese": Rules(joker="upper-first-after-50"),
    "yacht": PRESETS["yacht"],
}
exact_values = {name: exact.value(rules) for name, rules in RULES_BY_NAME.items()}
# For each denominator, the exponent of each prime factor.
prime_exponents = {name: factorint(value.denominator) for name, value in exact_values.items()}

# %% tags=["hide-input"]
nb.value("exact.bits.needed", (6 ** (15 * 13) * target.maximum(free_joker_rules)).bit_length())
VARIANT_LABELS = {
    "free-joker": "Yahtzee, free joker",
    "forced-joker": "Yahtzee, forced joker",
    "kelly-liese": "Yahtzee, upper box forced after 50",
    "yacht": "Yacht",
}
summary_rows, numerator_rows = [], []
for name, value in exact_values.items():
    rules, exponents = RULES_BY_NAME[name], prime_exponents[name]
    assert set(exponents) == {2, 3}
    assert abs(solve.value(rules) - value) < 1e-12
    numerator_text = str(value.numerator)
    denominator_text = f"$2^{{{exponents[2]}}} \\cdot 3^{{{exponents[3]}}}$"
    integer_part, decimals = divmod(int(value * 10**20), 10**20)
    nb.value(
        f"exact.{name}.decimal",
        f"{integer_part}.{decimals:020}...",
        kind="rounded",
        what=f"{VARIANT_LABELS[name]}: the first digits of the exact best average",
    )
    nb.value(
        f"exact.{name}.numerator",
        numerator_text,
        kind="exact",
        what=f"{VARIANT_LABELS[name]}: the numerator of the best average",
    )
    nb.value(
        f"exact.{name}.digits",
        len(numerator_text),
        what=f"{VARIANT_LABELS[name]}: the digits in the numerator of the best average",
    )
    nb.value(
        f"exact.{name}.denominator",
        denominator_text,
        kind="exact",
        what=f"{VARIANT_LABELS[name]}: the denominator of the best average",
    )
    rules_label = name if name in PRESETS else rules.joker
    summary_rows.append([rules_label, float(value), len(numerator_text), denominator_text])
    row_labels = [rules_label, f"over {denominator_text}", ""]
    numerator_lines = [f"`{group_digits(line)}`" for line in wrap(numerator_text, 50)]
    numerator_rows += zip(row_labels, numerator_lines, strict=True)
nb.table(
    "yahtzee-exact-values",
    ["Rules", "Best average", "Digits in the numerator", "Denominator"],
    summary_rows,
    ".10f",
    title="Yahtzee and Yacht: the best average as an exact fraction",
    caption="""Each fraction is in lowest terms. The rules upper-first-after-50 give the one that
    Kelly and Liese published.""",
)
nb.table(
    "yahtzee-exact-fractions",
    ["Rules", "Numerator"],
    numerator_rows,
    title="Yahtzee and Yacht: every digit of the exact best averages",
    caption="""The numerator of each best average, exactly. Each runs over three lines, in groups of
    ten digits, with its denominator beside it.""",
)

# %% [markdown]
# No value of the free-joker game needs more than {{exact.bits.needed}} bits. Each denominator
# divides $6^{195}$, as it must with at most 13 turns of 15 dice.
#
# ## The published fractions
#
# Kelly and Liese published an exact value in 2022, which we know through
# [arclabs561/games](../paper/references.bib#arclabs). It is neither the free joker's nor the forced
# joker's, and two public solvers list it as an unexplained disagreement with
# [Verhoeff](../paper/references.bib#verhoeff). The rules `upper-first-after-50` lie between the
# two: a further Yahtzee must go in its own upper box only while the Yahtzee box holds 50, and the
# choice is otherwise free.

# %% tags=["hide-input"]
free_joker_value, kelly_liese_value = exact_values["free-joker"], exact_values["kelly-liese"]
assert exact_values["forced-joker"] < kelly_liese_value < free_joker_value
assert kelly_liese_value.denominator == free_joker_value.denominator

nb.check(
    "literature.kelly-liese-numerator",
    str(free_joker_value.numerator),
    assuming=str(kelly_liese_value.numerator),
    shown="another number with the free joker",
)
nb.check(
    "literature.kelly-liese-denominator",
    [prime_exponents["kelly-liese"][prime] for prime in (2, 3)],
)

# %% [markdown]
# All {{exact.kelly-liese.digits}} digits match. The denominator, which the free joker happens to
# share, matches too. We have not read how they state their rules, so we claim only the match.
#
# For the forced joker, maxjiang216 prints the first digits and the denominator. For Yacht,
# aaanote.com prints the whole fraction. Each is an independent check of our solver.

# %% tags=["hide-input"]
nb.check("literature.forced-joker-exact", exact_values["forced-joker"])
nb.check(
    "literature.forced-joker-denominator",
    [prime_exponents["forced-joker"][prime] for prime in (2, 3)],
)
nb.check("literature.yacht", exact_values["yacht"])
nb.check("literature.yacht-fraction", exact_values["yacht"], shown="the same, in every digit")

# %% [markdown]
# ## How good is floating point?
#
# A *state* is a position for which the solver stores a value. With the exact value of every state
# in hand, the error of the everyday solver can be measured instead of estimated. A float is itself
# a fraction, so the subtraction is exact too. The solver never reorders its arithmetic, and so
# makes the same errors on every processor with standard (IEEE 754) doubles.

# %%
errors_by_turn = exact.errors_by_turn(free_joker_rules)
turns_left = range(1, len(errors_by_turn.turn) + 1)
max_errors, mean_errors = errors_by_turn.largest[::-1], errors_by_turn.mean[::-1]  # by turns left
ulp = np.spacing(float(free_joker_value))  # the unit in the last place of the game's value

nb.value("exact.states", solve.state_count(free_joker_rules))
nb.value("exact.error.start", max_errors[-1] * 1e13, ".1f")
nb.value("exact.error.largest", max_errors.max() * 1e13, ".1f")
nb.bound(
    "exact.error.bound",
    max_errors.max(),
    what="Yahtzee, free joker: a bound on the floating-point solver's error in any state",
)
nb.value("exact.error.steps", max_errors.max() / ulp, ".0f")

# %% tags=["hide-input"]
figure, ax = axes(height=2.6)
ax.plot(turns_left, max_errors, "o-", color=BLUE, label="largest")
ax.plot(turns_left, mean_errors, "s--", color=RED, label="mean")
ax.axhline(ulp, color=GREY, linestyle=":", label="float spacing at the answer")
ax.set(yscale="log", xticks=turns_left, xlabel="Turns left", ylabel="Error in points")
ax.legend(loc="lower right")
nb.figure(
    "yahtzee-float-error",
    figure,
    rules="free-joker",
    title="Yahtzee: the floating-point solver's error",
    alt="""Two lines on a logarithmic scale, the largest and the mean error by turns left.
    Both rise slowly and stay below a trillionth of a point.""",
    caption="The floating-point solver's error against the exact values, over all states.",
    data={"turns_left": turns_left, "largest_error": max_errors, "mean_error": mean_errors},
)

# %% [markdown]
# Over all {{exact.states}} states the largest error is {{exact.error.largest}} $\times 10^{-13}$
# points, about {{exact.error.steps}} times the gap between neighbouring floats at the size of the
# answer. The error builds up slowly, because neither an average nor a maximum can magnify one: each
# turn adds only its own rounding. With 13 turns left there is a single state, the start, and its
# error is {{exact.error.start}} $\times 10^{-13}$.
#
# ## Exercises
#
# **1.** With only Chance open and no bonus to win, the five dice do not affect one another. Find
# the first row of the table of endings from a single die.
#
# <details><summary>Solution</summary>
#
# A die with no reroll is worth 7/2. With one more reroll, keep a face if it beats that, and
# average; then do so again. That gives {{exact.exercise.die}} a die, and {{exact.exercise.chance}}
# for five.
#
# </details>
#
# **2.** Yatzy has 15 turns and a highest score of {{exact.exercise.highest}}. How many bits do its
# values need?
#
# <details><summary>Solution</summary>
#
# The unit is $6^{-15 \cdot 15}$, so no value exceeds {{exact.exercise.highest}} times $6^{225}$
# units. That integer's `bit_length()` is {{exact.exercise.yatzy}}.
#
# </details>
#
# **3.** A shortcut would be to let floating point choose the moves, and use fractions only to score
# that strategy. What would be missing?
#
# <details><summary>Solution</summary>
#
# Proof that the strategy is the best. Two moves closer than the rounding error could be ranked
# wrongly, and the fraction would then be a lower bound that differs somewhere in its late digits.
# [Notebook 16](16-ties.ipynb) looks at whether any moves are that close.
#
# </details>
#
# The cell below computes these answers.

# %% tags=["hide-cell"]
die_value = Fraction(7, 2)
for _reroll in range(2):
    die_value = sum(max(face, die_value) for face in FACES) / 6
assert 5 * die_value == exact.value(free_joker_rules, ENDGAME_STATES["Chance"])
nb.value("exact.exercise.die", die_value)
nb.value("exact.exercise.chance", 5 * die_value)
max_yatzy_score = target.maximum(PRESETS["yatzy"])
nb.value("exact.exercise.highest", max_yatzy_score)
nb.value("exact.exercise.yatzy", (6 ** (15 * 15) * max_yatzy_score).bit_length())
