# %% [markdown]
# # Farkle: how likely is three of a kind?
#
# **Question.** In the dice game Farkle, three or more dice that show the same face in one throw
# score well: 2224 holds three of a kind, or a *triple*. How often does a throw have one?
#
# **Answer.** The chance of three or more alike is {{alike.percent-3}} with three dice,
# {{alike.percent-4}} with four, {{alike.percent-5}} with five and {{alike.percent-6}} with six.
# That is so under any scoring rules.

# %% tags=["parameters"]
rules = "facebook"  # or "classic", "minimal", "zilch", or a rules file
changes = {}  # single rules to change, such as {"three_pairs": 0}
alike = 3  # how many dice must show the same face

# %% tags=["hide-input"]
from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb, factorial, prod

import numpy as np
import sympy

from compendium.figures import BLACK, BLUE, ORANGE, PALE, axes
from compendium.notebook import Notebook, literal, show
from hotdice import InputError, rulebook
from hotdice.dice import FACES, throws
from hotdice.farkle import odds
from hotdice.farkle.rules import score

nb = Notebook(
    "02-three-of-a-kind",
    given={"rules": rules, "changes": changes, "alike": alike},
    defaults={"rules": "facebook", "changes": {}, "alike": 3},
)
loaded_rules = rulebook.load(rules, "farkle", **changes)
RULES = loaded_rules.rules
rules_label = "Facebook Farkle" if loaded_rules.name == "facebook" else loaded_rules.name
rules_note = f"Rules: {rules_label if nb.at_defaults else literal(rules_label)}."

DICE_COUNTS = range(1, RULES.dice + 1)
if not isinstance(alike, int) or not 2 <= alike <= RULES.dice:
    raise InputError(f"alike must be an integer from 2 to {RULES.dice}, not {alike!r}")
FEASIBLE_DICE_COUNTS = range(alike, RULES.dice + 1)
number_name = ["two", "three", "four", "five", "six"][alike - 2]
event_label = f"{number_name} or more alike" if alike < 6 else f"{number_name} alike"

alike_counts = {
    dice_count: odds.count(dice_count, lambda throw: max(Counter(throw).values()) >= alike)
    for dice_count in DICE_COUNTS
}
alike_probabilities = {
    dice_count: Fraction(count, 6**dice_count) for dice_count, count in alike_counts.items()
}

rows, answer_parts = [], []
for dice_count in FEASIBLE_DICE_COUNTS:
    count, probability = alike_counts[dice_count], alike_probabilities[dice_count]
    nb.value(
        f"alike.count-{dice_count}",
        count,
        what=f"The throws of {dice_count} dice that show three or more alike",
    )
    description = f"The chance that {dice_count} dice show three or more alike"
    nb.value(f"alike.chance-{dice_count}", probability, what=description)
    nb.value(f"alike.percent-{dice_count}", probability, ".2%", what=description)

    ratio = (1 - probability) / probability
    odds_against = f"{ratio.numerator}:{ratio.denominator}"
    rows.append([dice_count, count, 6**dice_count, probability, probability, odds_against])
    answer_parts.append(f"{float(probability):.2%} with {dice_count} dice")

nb.answer(f"""The chance of {event_label} is {", ".join(answer_parts)}. That is so under any scoring
rules.""")
nb.table(
    "farkle-three-alike",
    ["Dice", event_label.capitalize(), "All throws", "Chance", "Percent", "Odds against"],
    rows,
    ["", "", "", "", ".2%", ""],
    title=f"Farkle: the chance of {event_label} in one throw",
    caption="""Exact, and the same under any scoring rules. The odds against compare the throws
    without that many alike to those with them.""",
)

# %% [markdown]
# **The source.** A reader asked this question below Cap Khoury's article ["Multinomial Coefficients
# and Farkle"](../paper/references.bib#khoury2009) (2009). His reply covers three, four and five
# dice, and is right in every figure. We follow his method, and find that six dice need a
# correction. Then we count [hot dice](#section-hot-dice), the throws in which every die scores.
#
# In the code, `nb.check` puts a published number beside ours, and `nb.value` records a number for
# the text. To try four alike or [other rules](../docs/rules.md), change the first cell and run all
# the cells.

# %% [markdown]
# ## Choose the face, the dice and the rest
#
# To build a throw of $d$ dice in which one face comes exactly $k$ times, choose the face, choose
# the $k$ dice that show it, and give each other die one of the five other faces:
#
# $$6 \binom{d}{k}\, 5^{d-k}.$$
#
# A tiny case: with three dice and $k = 3$ this is six, the throws 111 to 666.


# %%
def count_exactly(k, dice_count):
    """Return the number of pairs (face, throw) in which the face occurs exactly k times."""
    return 6 * comb(dice_count, k) * 5 ** (dice_count - k)


count_exactly(3, dice_count=4)

# %% [markdown]
# Adding these up for every $k$ from `alike` on should count the throws with that many alike or
# more. We test that against a look at every throw.


# %%
def get_max_multiplicity(throw):
    """Return the number of dice that show the most frequent face of `throw`."""
    return max(Counter(throw).values())


def count_by_enumeration(dice_count, min_multiplicity):
    """Count the ordered throws in which some face occurs `min_multiplicity` times or more."""
    ordered_throws = product(FACES, repeat=dice_count)
    return sum(get_max_multiplicity(throw) >= min_multiplicity for throw in ordered_throws)


def count_by_formula(dice_count, min_multiplicity):
    """Sum the formula over every k from `min_multiplicity` to `dice_count`."""
    return sum(count_exactly(k, dice_count) for k in range(min_multiplicity, dice_count + 1))


rows = []
for dice_count in FEASIBLE_DICE_COUNTS:
    by_formula = count_by_formula(dice_count, alike)
    by_enumeration = count_by_enumeration(dice_count, alike)
    rows.append([dice_count, by_formula, by_enumeration, by_formula - by_enumeration])
show(["Dice", "Added up", "By listing", "Too many"], rows)

# %% [markdown]
# ## Six dice can hold two triples
#
# The formula counts a throw *together with a face*. Up to five dice only one face can come three
# times, so that is the same as counting throws. But 222555 is built twice, once from the twos and
# once from the fives. There are $\binom{6}{2}$ pairs of faces and $\binom{6}{3}$ ways to place the
# lower one, so {{alike.two-triples}} throws must be taken off.


# %%
def count_three_or_more(dice_count):
    """Count the throws with three or more alike, by inclusion-exclusion."""
    two_triples_count = comb(6, 2) * comb(6, 3) if dice_count == 6 else 0
    return count_by_formula(dice_count, 3) - two_triples_count


for dice_count in DICE_COUNTS:
    assert count_three_or_more(dice_count) == count_by_enumeration(dice_count, 3)

# %% tags=["hide-input"]
nb.value(
    "alike.two-triples",
    count_by_formula(6, 3) - count_three_or_more(6),
    what="The throws of six dice that hold two triples",
)
nb.value(
    "alike.added-up-6",
    count_by_formula(6, 3),
    what="The throws of six dice with three or more alike, counting two triples twice",
)

# %% [markdown] tags=["defaults"]
# That completes [the table at the top](#table-farkle-three-alike). Here are Khoury's counts and
# odds for three alike, beside ours.

# %% tags=["hide-input"]
if nb.at_defaults:
    rows = []
    for dice_count in (3, 4, 5):
        terms = [count_exactly(k, dice_count) for k in range(dice_count, 2, -1)]
        nb.check(f"khoury.alike-{dice_count}", terms)
        probability = alike_probabilities[dice_count]
        rows.append([6**dice_count, (1 - probability) / probability, probability])
    nb.check("khoury.alike-odds", rows)

# %% [markdown]
# ## One polynomial for any number of dice
#
# There is a way that needs no correction: count the throws with *no* triple. By
# the multinomial coefficient of [notebook 01](01-farkle-odds.ipynb), the faces can come
# $a_1, \dots, a_6$ times in
# $d!/(a_1! \cdots a_6!)$ ways. We want the sum of that over all choices with every $a_i \le 2$, and
# multiplying polynomials does such sums for us.
#
# Give each face the factor $1 + x + x^2/2!$, with a term $x^a/a!$ for each number of times $a$ that
# it may come. Expanding the product of the six factors picks one term from each, which gives
#
# $$\frac{x^{a_1 + \dots + a_6}}{a_1! \cdots a_6!}.$$
#
# So $d!$ times the coefficient of $x^d$ is the count for $d$ dice. The product is called an
# *exponential generating function*. For four alike each factor gets one more term, $x^3/3!$, and so
# on.

# %%
x = sympy.Symbol("x")


def build_face_factor(*multiplicities):
    """Return the exponential generating function of a face with these allowed multiplicities."""
    return sum(x**k / sympy.factorial(k) for k in multiplicities)


def extract_count(polynomial, dice_count):
    """Return the number of ordered throws: d! times the coefficient of x^d, for d dice."""
    return int(factorial(dice_count) * sympy.expand(polynomial).coeff(x, dice_count))


# The complementary event: every face occurs fewer than `alike` times.
complement_polynomial = build_face_factor(*range(alike)) ** 6
for dice_count in DICE_COUNTS:
    complement_count = extract_count(complement_polynomial, dice_count)
    assert 6**dice_count - complement_count == alike_counts[dice_count]
nb.value("alike.coefficient-3", sympy.expand(complement_polynomial).coeff(x, 3))
nb.value("alike.no-triple-3", extract_count(complement_polynomial, 3))
sympy.series(complement_polynomial, x, n=7)

# %% [markdown]
# Try three alike with three dice: the coefficient of $x^3$ is {{alike.coefficient-3}}, and $3!$
# times that is {{alike.no-triple-3}}, which is all $6^3$ throws but the six triples.

# %% [markdown]
# <a id="section-hot-dice"></a>
#
# ## Hot dice
#
# When every die of a throw scores, the player has *hot dice* and may throw them all again. The same
# kind of polynomial counts these throws. Give each face a term for staying away, and one for each
# number of its dice that score with none left over.
#
# That misses the throws which score only as a mixture of faces, such as a straight. They are few,
# so we list them.


# %%
# For each face, the multiplicities that leave no die of that face unscored.
SCORING_MULTIPLICITIES = {
    face: [0, *(k for k in DICE_COUNTS if score(RULES, (face,) * k))] for face in FACES
}
face_factors = [build_face_factor(*SCORING_MULTIPLICITIES[face]) for face in FACES]
hot_dice_polynomial = sympy.expand(prod(face_factors))


def count_mixtures(dice_count):
    """Count the throws in which every die scores, though some face would not score by itself."""
    return sum(
        permutation_count
        for throw, permutation_count in throws(dice_count).items()
        if score(RULES, throw)
        and any(throw.count(face) not in SCORING_MULTIPLICITIES[face] for face in FACES)
    )


rows = []
for dice_count in DICE_COUNTS:
    polynomial_count = extract_count(hot_dice_polynomial, dice_count)
    mixture_count = count_mixtures(dice_count)
    hot_dice_count = polynomial_count + mixture_count
    assert Fraction(hot_dice_count, 6**dice_count) == odds.hot_dice(RULES, dice_count)
    rows.append([dice_count, polynomial_count, mixture_count, hot_dice_count])
if nb.at_defaults:
    straight_count = factorial(6)
    three_pairs_count = comb(6, 3) * factorial(6) // 2**3
    assert count_mixtures(6) == straight_count + three_pairs_count
show(["Dice", "From the polynomial", "Mixtures", "Throws with hot dice"], rows)

# %% [markdown] tags=["defaults"]
# Under Facebook's rules ones and fives may come any number of times. Each other face must stay away
# or come at least three times, so 1444 gives hot dice, and 1443 does not. The mixtures need six
# dice. They are the $6!$ straights, and the three pairs: $\binom{6}{3}$ choices of faces, each in
# $\binom{6}{2,2,2}$ orders.

# %% [markdown]
# The library, which scores each throw in turn, agrees with these counts. The table sets hot dice
# beside the chance that we began with, and a *farkle*, the throw in which nothing scores.

# %% tags=["hide-input"]
hot_dice_probabilities = {n: odds.hot_dice(RULES, n) for n in DICE_COUNTS}
farkle_probabilities = {n: odds.farkle(RULES, n) for n in DICE_COUNTS}

if nb.at_defaults:
    nb.value("alike.hot-rarest", min(hot_dice_probabilities, key=hot_dice_probabilities.get))
    nb.value("alike.hot-6", hot_dice_probabilities[6], ".2%")
    nb.value(
        "alike.outweighs",
        min(n for n in DICE_COUNTS if alike_probabilities[n] > farkle_probabilities[n]),
    )

rows = []
for dice_count in DICE_COUNTS:
    row = [dice_count]
    for probabilities in (alike_probabilities, hot_dice_probabilities, farkle_probabilities):
        row += [probabilities[dice_count]] * 2  # as a fraction and as a percentage
    rows.append(row)
nb.table(
    "farkle-good-throws",
    ["Dice", event_label.capitalize(), "Percent", "Hot dice", "Percent", "Farkle", "Percent"],
    rows,
    ["", "", ".2%", "", ".2%", "", ".2%"],
    title=f"Farkle: the chances of {event_label}, of hot dice and of a farkle",
    caption=f"""Exact chances for one throw. With hot dice every die scores, and in a farkle none
    does. {rules_note}""",
)

# %% [markdown] tags=["defaults"]
# Under Facebook's rules hot dice are rarest with {{alike.hot-rarest}} dice. With six they are
# commoner again, because straights and three pairs become possible. A triple is likelier than a
# farkle only from {{alike.outweighs}} dice up. That alone does not say whether to throw, which
# depends on the points at stake: [notebook 07](07-best-turn.ipynb) answers that.

# %% tags=["hide-input"]
dice_counts = np.array(DICE_COUNTS)
series = {
    "Farkle": farkle_probabilities,
    event_label.capitalize(): alike_probabilities,
    "Hot dice": hot_dice_probabilities,
}
percents = {
    name: [100 * float(probability) for probability in probabilities.values()]
    for name, probabilities in series.items()
}
bar_styles = [{"color": PALE}, {"color": BLUE}, {"color": ORANGE, "hatch": "///"}]

figure, ax = axes(height=2.8)
for offset, (name, heights), style in zip((-0.28, 0, 0.28), percents.items(), bar_styles):
    bars = ax.bar(dice_counts + offset, heights, 0.28, label=name, edgecolor=BLACK, lw=0.5, **style)
    labels = ["<1" if 0 < height < 0.5 else f"{height:.0f}" for height in heights]
    ax.bar_label(bars, labels, padding=2)
ax.set(xlabel="Dice thrown", ylabel="Chance (%)", xticks=dice_counts)
ax.margins(y=0.1)
figure.legend(ncols=3, loc="outside upper center")
series_summary = "; ".join(
    f"{name.lower()}, {heights[0]:.0f}% to {heights[-1]:.0f}%" for name, heights in percents.items()
)
nb.figure(
    "farkle-triples",
    figure,
    title=f"Farkle: {event_label}, hot dice and farkles, by the number of dice thrown",
    alt=f"Three bars for each number of dice. From one die to {RULES.dice}: {series_summary}.",
    rules=rules_label,
    caption=f"""The exact chances that one throw scores nothing (a farkle), holds {event_label}, or
    scores with every die (hot dice).""",
    data={"dice": dice_counts} | {f"{name} (%)": heights for name, heights in percents.items()},
)

# %% [markdown] tags=["defaults"]
# ## Exercises
#
# These are for Facebook's rules.
#
# **1.** What is the chance of four or more alike with six dice? Is a correction needed?
#
# <details><summary>Solution</summary>
#
# No: two faces cannot each come four times. Adding the formula for $k$ = 4, 5 and 6 gives
# {{alike.exercise.four-count}} throws, a chance of {{alike.exercise.four}}.
#
# </details>
#
# **2.** Write a polynomial that counts farkles with up to five dice. Why does it fail for six?
#
# <details><summary>Solution</summary>
#
# Ones and fives must stay away, and the other four faces may come at most twice:
# $(1 + x + x^2/2)^4$. For six dice it gives {{alike.exercise.six}}, too many by the
# {{alike.exercise.pairs}} throws of three pairs. That rule concerns several faces at once, so no
# factor for one face can express it.
#
# </details>
#
# The cell below computes these answers.

# %% tags=["hide-cell"]
if nb.at_defaults:
    four_alike_count = count_by_formula(6, 4)
    assert four_alike_count == odds.count(6, lambda throw: get_max_multiplicity(throw) >= 4)
    farkle_polynomial = build_face_factor(0, 1, 2) ** 4
    for dice_count in range(1, 6):
        assert extract_count(farkle_polynomial, dice_count) == odds.farkles(RULES, dice_count)

    nb.value("alike.exercise.four-count", four_alike_count)
    nb.value("alike.exercise.four", Fraction(four_alike_count, 6**6), ".2%")
    nb.value("alike.exercise.six", extract_count(farkle_polynomial, 6))
    nb.value("alike.exercise.pairs", extract_count(farkle_polynomial, 6) - odds.farkles(RULES, 6))
