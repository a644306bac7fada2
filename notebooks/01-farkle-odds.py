# %% [markdown] tags=["defaults"]
# # Farkle: how likely is a throw to score nothing?
#
# **Question.** In the dice game Farkle you throw up to six dice. If none of them scores, you lose
# the points of that turn. Such a throw is called a *farkle*. How often does it happen?
#
# **Answer.** Under the rules of Farkle on Facebook, six dice farkle with chance {{odds.farkle-6}}
# ({{odds.percent-6}}). The risk rises as the dice get fewer, to {{odds.farkle-1}} with one die.

# %% tags=["parameters"]
rules = "facebook"  # or "classic", "minimal", "zilch", or a rules file
changes = {}  # single rules to change, such as {"three_pairs": 0}

# %% tags=["hide-input"]
from collections import Counter
from dataclasses import replace
from itertools import combinations, permutations, product
from math import gcd, prod

import sympy
from sympy import Rational, factorial

from compendium.claims import printed
from compendium.figures import BLUE, RED, axes
from compendium.notebook import Notebook, literal, say, show
from hotdice import rulebook
from hotdice.dice import FACES, spell, throws
from hotdice.farkle import odds
from hotdice.farkle.rules import legal_keeps

nb = Notebook(
    "01-farkle-odds",
    given={"rules": rules, "changes": changes},
    defaults={"rules": "facebook", "changes": {}},
)
loaded_rules = rulebook.load(rules, "farkle", **changes)
RULES = loaded_rules.rules
DICE_COUNTS = range(RULES.dice, 0, -1)
rules_label = "Facebook Farkle" if nb.at_defaults else loaded_rules.name
rules_note = f"Rules: {rules_label if nb.at_defaults else literal(rules_label)}."

farkle_counts = {dice_count: odds.farkles(RULES, dice_count) for dice_count in DICE_COUNTS}
farkle_probabilities = {
    dice_count: Rational(count, 6**dice_count) for dice_count, count in farkle_counts.items()
}


def format_odds_against(probability):
    """Return the odds against an event in lowest terms, such as "35:1"."""
    if not probability:
        return "cannot happen"
    ratio = (1 - probability) / probability
    return f"{ratio.numerator}:{ratio.denominator}"


rows = []
for dice_count, probability in farkle_probabilities.items():
    farkle_count, throw_count = farkle_counts[dice_count], 6**dice_count
    subject = "one die" if dice_count == 1 else f"a throw of {dice_count} dice"
    description = f"{rules_label}: the chance that {subject} scores nothing"
    nb.value(f"odds.farkle-{dice_count}", probability, what=description)
    nb.value(f"odds.percent-{dice_count}", probability, ".1%", what=description)
    nb.value(
        f"odds.losing-{dice_count}",
        farkle_count,
        what=f"{rules_label}: the ways for {subject} to score nothing",
    )
    nb.value(
        f"odds.throws-{dice_count}",
        throw_count,
        what=f"The equally likely ways for {subject} to fall",
    )
    odds_against = format_odds_against(probability)
    rows.append([dice_count, farkle_count, throw_count, probability, probability, odds_against])

first_throw_probability = farkle_probabilities[RULES.dice]
nb.answer(f"""A throw of {RULES.dice} dice is a farkle with chance {first_throw_probability}
({float(first_throw_probability):.1%}), and a throw of one die with chance
{farkle_probabilities[1]}. {rules_note}""")
nb.table(
    "farkle-odds",
    ["Dice", "Losing throws", "All throws", "Chance", "Percent", "Odds against"],
    rows,
    ["", "", "", "", ".2%", ""],
    title="Farkle: the chance that a throw scores nothing",
    caption=f"Exact. The odds against compare the scoring throws to the losing ones. {rules_note}",
)

# %% [markdown] tags=["defaults"]
# **Facebook's rules.** A throw scores if it holds a 1, a 5, three or more dice alike, three pairs,
# or the straight 123456. So 222346 and 223344 score, and 223346 is a farkle.
#
# **Other rules.** Change `rules` or `changes` in the first cell, and run all the cells. Every count
# and table then follows your rules. [Each rule has a key](../docs/rules.md), such as `three_pairs`.

# %% [markdown]
# **The sources.** Two articles work out these chances for the game on Facebook, and from three dice
# up they disagree. The counts in Cap Khoury's ["Multinomial Coefficients and
# Farkle"](../paper/references.bib#khoury2009) (2009) are right. [An unsigned blog
# post](../paper/references.bib#unsigned) counts only ones and fives, and so overstates the risk.
#
# We derive the table as Khoury does, with three tools that we build first: the multiplication rule,
# factorials and multinomial coefficients. Then we see [what the post leaves
# out](#section-two-articles). The folded cells only draw, record numbers for the text, or check the
# articles. You can follow the argument without them.

# %% [markdown]
# ## The multiplication rule
#
# If one choice can be made in $a$ ways and then, whichever was made, the next in $b$ ways, the two
# can be made in $ab$ ways. Give each die its own colour, so that red 4 with green 2 differs from
# red 2 with green 4. Then $d$ dice have $6^d$ *throws*, all equally likely.
#
# For example, two dice have $6 \times 6$ throws. The code lists them all.


# %%
def list_throws(dice_count):
    """Return all ordered throws of `dice_count` dice."""
    return list(product(FACES, repeat=dice_count))


len(list_throws(2))

# %% [markdown]
# ## Factorials and multinomial coefficients
#
# To line up $n$ things there are $n$ choices for the first place, $n-1$ for the second, and so on:
# $n!$ orders in all.
#
# Now split $n$ things into named groups of sizes $a_1, \dots, a_k$. Line them up, and cut the line
# into pieces of those sizes. Shuffling within a piece changes nothing, so each split has been
# counted $a_1! \cdots a_k!$ times. The number of splits is the *multinomial coefficient*
#
# $$\binom{n}{a_1, \dots, a_k} = \frac{n!}{a_1! \cdots a_k!}, \qquad n = a_1 + \dots + a_k.$$
#
# A tiny case: the dice 2, 2, 3 can fall as 223, 232 or 322, and $3!/(2!\,1!)$ is three.


# %%
def compute_multinomial(*sizes):
    """Return the number of partitions of sum(sizes) items into labelled groups of these sizes."""
    return factorial(sum(sizes)) / prod(map(factorial, sizes))


assert compute_multinomial(2, 1) == len(set(permutations("223")))

compute_multinomial(2, 2, 1, 1)  # the permutations of 223346

# %% [markdown]
# The name comes from the **multinomial theorem**. To expand $(a+b+c)^n$ we pick one letter from
# each of $n$ brackets. The term $a^i b^j c^k$ turns up once for every way to split the brackets
# into $i$ that give $a$, $j$ that give $b$ and $k$ that give $c$. So its coefficient is
# $\binom{n}{i,j,k}$:

# %%
a, b, c = sympy.symbols("a b c")
expansion = sympy.expand((a + b + c) ** 3)
for exponents, coefficient in sympy.Poly(expansion).terms():
    assert coefficient == compute_multinomial(*exponents)
expansion

# %% [markdown]
# ## The patterns of a losing throw
#
# The *pattern* of a throw says how often each of its faces comes: 22346 has the pattern 2+1+1+1,
# which the code writes `(2, 1, 1, 1)`. Call a face *blank* if one die of it scores nothing. A
# farkle shows only blank faces, in a pattern that does not score. The code reads both from the
# rules.

# %% [markdown] tags=["defaults"]
# Under Facebook's rules the blank faces are 2, 3, 4 and 6. None of them may come more than twice,
# and the pattern 2+2+2 scores as three pairs.


# %%
BLANK_FACES = [face for face in FACES if not RULES.singles[face - 1]]
MAX_MULTIPLICITY = 2 if any(RULES.triples) else 6  # of one face in a farkle


def get_pattern(throw):
    """Return the multiplicities of the faces in `throw`, in descending order."""
    return tuple(sorted(Counter(throw).values(), reverse=True))


def list_patterns(dice_count, max_size):
    """Return the integer partitions of `dice_count` with no part above `max_size`."""
    if dice_count == 0:
        return [()]
    sizes = range(min(dice_count, max_size), 0, -1)
    return [(size, *rest) for size in sizes for rest in list_patterns(dice_count - size, size)]


def is_scoring(pattern):
    """Return whether blank faces score in `pattern`. Under some rules any six dice do."""
    if pattern == (2, 2, 2) and RULES.three_pairs:
        return True
    return max(pattern) > MAX_MULTIPLICITY or (sum(pattern) == 6 and RULES.scoreless_six > 0)


def list_farkle_patterns(dice_count):
    """Return the patterns of blank faces that score nothing."""
    return [
        pattern
        for pattern in list_patterns(dice_count, max_size=dice_count)
        if len(pattern) <= len(BLANK_FACES) and not is_scoring(pattern)
    ]


{dice_count: list_farkle_patterns(dice_count) for dice_count in DICE_COUNTS}

# %% [markdown]
# Counting the throws of one pattern takes two multinomials, and the multiplication rule joins them.
#
# 1. **Which faces?** Split the blank faces into those paired, those single and those unused.
# 2. **Which dice?** Split the dice among the faces that were chosen.
#
# A tiny case is the pattern 2+1, with four blank faces. One is paired, one is single and two are
# unused, which can be settled in $\binom{4}{1,1,2}$ ways. Say twos are paired and the single is a
# 3. The dice can then fall in $\binom{3}{2,1}$ ways: the 223, 232 and 322 that we met above.


# %%
def get_face_group_sizes(pattern):
    """Return the number of blank faces with each multiplicity, with the unused faces last."""
    unused_count = len(BLANK_FACES) - len(pattern)
    sizes = [*Counter(pattern).values(), unused_count]
    return [size for size in sizes if size > 0]


def count_throws(pattern):
    """Return the number of ordered throws of blank faces that have `pattern`."""
    face_choices = compute_multinomial(*get_face_group_sizes(pattern))
    permutation_count = compute_multinomial(*pattern)
    return face_choices * permutation_count


{pattern: count_throws(pattern) for pattern in list_farkle_patterns(3)}

# %% [markdown]
# The same two steps count every pattern. Adding up the rows for one number of dice gives its losing
# throws in [the table at the top](#table-farkle-odds).


# %% tags=["hide-input"]
def format_multinomial(sizes):
    """Return a multinomial coefficient and its value as LaTeX."""
    lower_indices = ",".join(map(str, sizes))
    return rf"$\binom{{{sum(sizes)}}}{{{lower_indices}}} = {compute_multinomial(*sizes)}$"


# Rules may score the blank faces differently, so the rows enumerate the library's farkles.
rows = []
for dice_count in DICE_COUNTS:
    farkle_throws = [throw for throw in throws(dice_count) if not legal_keeps(RULES, throw)]
    pattern_counts = Counter(map(get_pattern, farkle_throws))
    for pattern, face_choices in sorted(pattern_counts.items(), reverse=True):
        group_sizes = get_face_group_sizes(pattern)
        matches_formula = compute_multinomial(*group_sizes) == face_choices
        assert matches_formula or not nb.at_defaults
        rows.append(
            [
                dice_count,
                "+".join(map(str, pattern)),
                format_multinomial(group_sizes) if matches_formula else face_choices,
                format_multinomial(pattern),
                face_choices * compute_multinomial(*pattern),
            ]
        )
nb.table(
    "farkle-patterns",
    ["Dice", "Pattern", "Which faces", "Which dice", "Throws"],
    rows,
    title="Farkle: the losing throws, counted by pattern",
    caption=f"""A pattern says how often each face of a throw comes. Its throws are the choices of
    faces times the choices of dice. Exact. {rules_note}""",
)

# %% [markdown]
# ## A check: look at every throw
#
# An argument can miss a case, and a computer can afford to look at them all. So we test each
# ordered throw, and count. The library, which knows the full scoring table and nothing of patterns,
# must agree as well.


# %%
def is_farkle(throw):
    """Return whether `throw` has only blank faces, in a pattern that does not score."""
    return set(throw) <= set(BLANK_FACES) and not is_scoring(get_pattern(throw))


counts_by_pattern, probabilities, rows = {}, {}, []
for dice_count in DICE_COUNTS:
    by_pattern = sum(map(count_throws, list_farkle_patterns(dice_count)))
    by_enumeration = sum(map(is_farkle, list_throws(dice_count)))
    by_library = odds.farkles(RULES, dice_count)
    assert by_pattern == by_enumeration
    assert by_pattern == by_library or not nb.at_defaults

    counts_by_pattern[dice_count] = by_pattern
    probabilities[dice_count] = Rational(by_pattern, 6**dice_count)
    rows.append(
        [dice_count, by_pattern, by_enumeration, by_library, farkle_probabilities[dice_count]]
    )

show(["Dice", "By patterns", "By listing", "By the library", "Chance of a farkle"], rows)
if counts_by_pattern != farkle_counts:
    say("""These rules score some blank faces in a way that `is_scoring` does not cover, so only the
library's count is right. Can you fix `is_scoring` and `count_throws`?""")

# %% [markdown]
# The chance of a farkle is the losing throws over all $6^d$.
#
# ## The unsigned post's method
#
# The post starts with two dice, a red and a green, each of which scores with a 1 or a 5. It is
# tempting to add the throws where red scores to those where green does, and get
# {{odds.double-count}}. The post warns against this, rightly: the throws where both score have been
# counted twice.

# %%
red_scoring = {throw for throw in list_throws(2) if throw[0] in (1, 5)}
green_scoring = {throw for throw in list_throws(2) if throw[1] in (1, 5)}
both_scoring = red_scoring & green_scoring
either_scoring = red_scoring | green_scoring
assert len(either_scoring) == len(red_scoring) + len(green_scoring) - len(both_scoring)

Rational(len(either_scoring), 6**2)  # the probability that two dice hold a 1 or a 5

# %% tags=["hide-input"]
nb.value(
    "odds.double-count",
    f"{len(red_scoring) + len(green_scoring)}/{6**2}",
    kind="published",
    what="The wrong chance that two dice score, which the unsigned post warns against",
)

# %% [markdown]
# It then adds one die at a time. Let $w_d$ count the throws of $d$ dice that hold a 1 or a 5. A
# throw that already has one keeps it whatever the new die shows. Any other is rescued by two faces
# of the new die:
#
# $$w_{d+1} = 6\,w_d + 2\,(6^d - w_d), \qquad w_0 = 0.$$
#
# SymPy solves the recurrence. It leaves $4^d$ throws with no 1 and no 5, just as the multiplication
# rule says for $d$ dice with four faces each. Hence the post's formula $(4/6)^d$ for the chance of
# a farkle.


# %%
def apply_recurrence(scoring_count, dice_count):
    """Return w(d + 1), given `scoring_count` = w(d) and `dice_count` = d."""
    return 6 * scoring_count + 2 * (6**dice_count - scoring_count)


w, d = sympy.Function("w"), sympy.Symbol("d", integer=True)
closed_form = sympy.rsolve(w(d + 1) - apply_recurrence(w(d), d), w(d), {w(0): 0})
assert sympy.simplify(6**d - closed_form - 4**d) == 0
sympy.Eq(w(d), closed_form)

# %% [markdown]
# <a id="section-two-articles"></a>
#
# ## Where the two articles part
#
# The recurrence is sound, but it answers another question: the chance of *no 1 and no 5*. The
# post's own rules also score triples and three pairs. So the articles differ on exactly the throws
# that score without a 1 or a 5.

# %% tags=["hide-input"]
dice_counts = sorted(DICE_COUNTS)
rows = []
for dice_count in dice_counts:
    # Each unordered throw that scores without a 1 or a 5, with its number of permutations.
    missed_throws = {
        throw: weight
        for throw, weight in throws(dice_count).items()
        if legal_keeps(RULES, throw) and {1, 5}.isdisjoint(throw)
    }
    missed_count = sum(missed_throws.values())
    triple_count = sum(
        weight for throw, weight in missed_throws.items() if max(get_pattern(throw)) >= 3
    )
    other_count = missed_count - triple_count
    farkle_count = farkle_counts[dice_count]
    assert 4**dice_count - missed_count == farkle_count or not nb.at_defaults

    examples = list(map(spell, missed_throws))
    example_text = ", ".join(examples if len(examples) <= 4 else [*examples[:2], "..."])
    rows.append([dice_count, 4**dice_count, triple_count, other_count, farkle_count, example_text])

other_heading = "Three pairs" if nb.at_defaults else "Other scores"
if nb.at_defaults:
    nb.value(
        "odds.overstated",
        Rational(4**6, counts_by_pattern[6]),
        ".1f",
        what="The unsigned post's chance of a farkle with six dice, over the true chance",
    )
nb.table(
    "farkle-missed-throws",
    ["Dice", "No 1 or 5", "Three or more alike", other_heading, "Farkles", "Missed, in any order"],
    rows,
    title="Farkle: the throws that score without a 1 or a 5",
    caption=f"""The unsigned post counts every throw with no 1 or 5 as a farkle. The next two
    columns count those among them that do score. Exact. {rules_note}""",
)

# %% [markdown] tags=["defaults"]
# Under Facebook's rules nothing is missed with one or two dice. With six, the post makes a farkle
# {{odds.overstated}} times as likely as it is. The figure shows both answers. Each extra die cuts
# the post's risk by a third. The true risk falls faster, because with more dice a triple becomes
# hard to avoid.

# %% tags=["hide-input"]
post_probabilities = {dice_count: Rational(4, 6) ** dice_count for dice_count in DICE_COUNTS}
exact_percents = [100 * float(farkle_probabilities[dice_count]) for dice_count in dice_counts]
post_percents = [100 * float(post_probabilities[dice_count]) for dice_count in dice_counts]

figure, ax = axes(height=2.8)
exact_label = "All scoring throws counted" + (" (Khoury)" if nb.at_defaults else "")
post_label = "Ones and fives only (the post)"
ax.plot(dice_counts, exact_percents, "o-", color=BLUE, label=exact_label)
ax.plot(dice_counts, post_percents, "s--", color=RED, mfc="white", label=post_label)
label_style = {"textcoords": "offset points", "ha": "center"}
for x, exact_y, post_y in zip(dice_counts, exact_percents, post_percents):
    ax.annotate(f"{exact_y:.1f}", (x, exact_y), xytext=(-2, -13), color=BLUE, **label_style)
    if farkle_probabilities[x] != post_probabilities[x]:
        ax.annotate(f"{post_y:.1f}", (x, post_y), xytext=(4, 7), color=RED, **label_style)
ax.set(xlabel="Dice thrown", ylabel="Chance of a farkle (%)", xticks=dice_counts)
ax.set(ylim=(-9, max(exact_percents + post_percents) + 5))
ax.legend()
nb.figure(
    "farkle-risk",
    figure,
    title="Farkle: the chance of a farkle, by the number of dice thrown",
    alt=f"""Two lines. The true chance goes from {exact_percents[0]:.1f}% with one die to
    {exact_percents[-1]:.1f}% with {dice_counts[-1]} dice. Counting only ones and fives, it falls to
    {post_percents[-1]:.1f}%.""",
    rules=rules_label,
    caption="""The exact chance that a throw scores nothing, beside the unsigned post's formula,
    which counts only ones and fives.""",
    data={
        "dice": dice_counts,
        "farkle_percent": exact_percents,
        "no_one_or_five_percent": post_percents,
    },
)

# %% [markdown] tags=["defaults"]
# ## Exercises
#
# These are for Facebook's rules.
#
# **1.** In some houses three pairs do not score. What is the chance of a farkle with six dice
# there? Work it out, and then check with `changes = {"three_pairs": 0}`.
#
# <details><summary>Solution</summary>
#
# The pattern 2+2+2 now loses too. It has $\binom{4}{3,1}\binom{6}{2,2,2}$ = {{odds.exercise.pairs}}
# throws, so the chance rises from Facebook's {{odds.farkle-6}} to {{odds.exercise.no-pairs}}.
#
# </details>
#
# **2.** How many dice would make a farkle impossible, if three pairs did not score?
#
# <details><summary>Solution</summary>
#
# Four faces, each at most twice, cover at most eight dice, as in 22334466. With
# {{odds.exercise.safe}} dice some face must come three times.
#
# </details>
#
# **3.** There are {{odds.exercise.handfuls}} different handfuls of six dice if order is ignored,
# and {{odds.exercise.losing-handfuls}} of them are farkles. Why is their ratio not the chance of a
# farkle?
#
# <details><summary>Solution</summary>
#
# Handfuls are not equally likely. 222222 falls in one way and 223346 in {{khoury.six-orders}}. The
# second multinomial, which dice, is the weight that puts this right.
#
# </details>
#
# The cell below computes these answers. [Notebook 02](02-three-of-a-kind.ipynb) goes on to the
# chance of three of a kind.

# %% tags=["hide-cell"]
if nb.at_defaults:
    probability_without_pairs = (counts_by_pattern[6] + count_throws((2, 2, 2))) / 6**6
    assert probability_without_pairs == odds.farkle(replace(RULES, three_pairs=0), 6)
    min_safe_dice_count = next(
        dice_count
        for dice_count in range(1, 20)
        if all(
            max(get_pattern(throw)) >= 3 for throw in throws(dice_count) if {1, 5}.isdisjoint(throw)
        )
    )

    nb.value("odds.exercise.pairs", count_throws((2, 2, 2)))
    nb.value("odds.exercise.no-pairs", probability_without_pairs)
    nb.value("odds.exercise.safe", min_safe_dice_count)
    nb.value("odds.exercise.handfuls", len(throws(6)))
    nb.value("odds.exercise.losing-handfuls", sum(map(is_farkle, throws(6))))

# %% [markdown] tags=["defaults"]
# ## Appendix: the two articles, line by line
#
# The rest of the notebook checks the articles under Facebook's rules, for [the ledger of published
# values](99-ledger.ipynb). An *erratum* is a printed value that is wrong.
#
# ### Their answers
#
# Khoury's working agrees with ours throughout. His closing summary, which is the part that a reader
# is likely to copy, drops a digit from the fraction for six dice. In the post's closing table, each
# wrong figure would be right if only ones and fives scored.

# %% tags=["hide-input"]
if nb.at_defaults:
    nb.check("khoury.losing", [[counts_by_pattern[n], probabilities[n]] for n in DICE_COUNTS])
    nb.check("khoury.summary", [[probabilities[n], probabilities[n]] for n in DICE_COUNTS])
    nb.value(
        "odds.khoury-summary-6",
        printed("khoury.summary", "6 dice, fraction"),
        what="The chance of a farkle with six dice, as Khoury's summary misprints it",
    )
    nb.check(
        "unsigned.table",
        [[1 - probabilities[dice_count]] * 2 for dice_count in sorted(DICE_COUNTS)],
        slip=[[1 - post_probabilities[dice_count]] * 2 for dice_count in sorted(DICE_COUNTS)],
    )

# %% [markdown] tags=["defaults"]
# ### Khoury's examples
#
# He introduces his tools with lunches, toys and committees. We count each by listing every
# possibility, which does not rely on his formula. For the toys and the subcommittees he gives the
# multinomial coefficient but not its value, which is {{khoury.toys}} and {{khoury.subcommittees}}.
# (The two subcommittees are told apart. Otherwise the count would be half that.) His example of the
# multinomial theorem is a 123rd power, too long to expand, so we pick out its coefficient by
# differentiating $i$ times and dividing by $i!$.


# %% tags=["hide-input"]
def count_partitions(items, sizes):
    """Count the partitions of the set `items` into labelled groups of `sizes`, by enumeration."""
    if len(sizes) == 1:
        return 1
    first_groups = combinations(items, sizes[0])
    return sum(count_partitions(items - set(group), sizes[1:]) for group in first_groups)


if nb.at_defaults:
    nb.check("khoury.lunch", len(list(product(range(4), range(7), range(5)))))
    nb.check("khoury.plates", len(list(permutations(range(5), 3))))
    nb.check("khoury.throws", [len(list_throws(dice_count)) for dice_count in (1, 2, 3)])
    nb.check("khoury.turn-orders", len(list(permutations(range(4)))))
    nb.check("khoury.groups", count_partitions(set(range(10)), [2, 3, 5]))

    toy_group_sizes = [3, 3, 3, 3]
    for key, sizes in {"khoury.toys": toy_group_sizes, "khoury.subcommittees": [3, 3, 4]}.items():
        count = count_partitions(set(range(sum(sizes))), sizes)
        nb.check(key, count == compute_multinomial(*sizes), shown=f"{count:,}")
    nb.check("khoury.toys-symbol", ",".join(map(str, toy_group_sizes)))

    n, r = sympy.symbols("n r", integer=True, positive=True)
    nb.check("khoury.symbol", str(sum([r, n - r])))  # the upper index is the sum of the sizes

    term = (a + b + c + d) ** 123
    for symbol, exponent in {a: 30, b: 12, c: 34, d: 47}.items():
        term = term.diff(symbol, exponent).subs(symbol, 0) / factorial(exponent)
    nb.check("khoury.theorem", term == compute_multinomial(30, 12, 34, 47))

# %% [markdown] tags=["defaults"]
# ### Khoury's working
#
# He counts the patterns of six, five and four dice in the article, and those of three dice in a
# reply. That reply starts by leaving out ones and fives, so we read both its "total throws" and its
# "winning" throws as throws of the other four faces. He also gives each chance in round figures.

# %% tags=["hide-input"]
if nb.at_defaults:
    (six_dice_pattern,) = list_farkle_patterns(6)
    three_dice_counts = [count_throws(pattern) for pattern in list_farkle_patterns(3)]
    nb.check("khoury.six-faces", compute_multinomial(*get_face_group_sizes(six_dice_pattern)))
    nb.check("khoury.six-orders", compute_multinomial(*six_dice_pattern))
    nb.check("khoury.five-patterns", [count_throws(pattern) for pattern in list_farkle_patterns(5)])
    nb.check("khoury.four-patterns", [count_throws(pattern) for pattern in list_farkle_patterns(4)])
    nb.check("khoury.reply-patterns", [*three_dice_counts, sum(three_dice_counts)])

    blank_throws = [throw for throw in list_throws(3) if not {1, 5} & set(throw)]
    triple_throws = [throw for throw in blank_throws if not is_farkle(throw)]
    nb.check("khoury.three-candidates", len(blank_throws))
    nb.check("khoury.three-triples", len(triple_throws))
    nb.check("khoury.reply-total", len(blank_throws))
    nb.check("khoury.reply-winning", len(triple_throws))
    nb.check("khoury.two-total", len(list_throws(2)))
    nb.check("khoury.three-total", len(list_throws(3)))

    number_names = dict(enumerate(["one", "two", "three", "four", "five", "six"], start=1))
    published_probability = Rational(printed("khoury.losing", "4 dice, chance"))
    (matching_dice_count,) = (n for n in DICE_COUNTS if probabilities[n] == published_probability)
    nb.check("khoury.four-label", number_names[matching_dice_count])

    for dice_count in DICE_COUNTS:
        nb.check(f"khoury.percent-{dice_count}", probabilities[dice_count])
    for dice_count in DICE_COUNTS:
        odds_against = 1 / probabilities[dice_count] - 1
        nb.check(f"khoury.odds-{dice_count}", odds_against, assuming=1 / odds_against)
    nb.check("khoury.comment-risk", probabilities[4])

# %% [markdown] tags=["defaults"]
# ### The post's working
#
# The post asks for the chance of not farkling, so we read each of its "winners" as a throw that
# scores under its own rules. Up to two dice, all its numbers are right.

# %% tags=["hide-input"]
if nb.at_defaults:
    nb.check("unsigned.one-die", 1 - probabilities[1])
    nb.check(
        "unsigned.two-counts",
        [6**2, *map(len, [red_scoring, green_scoring, both_scoring, either_scoring])],
    )
    nb.check("unsigned.double-count", [Rational(len(red_scoring) + len(green_scoring), 6**2)] * 2)
    nb.check("unsigned.two-dice", 1 - probabilities[2])
    nb.check("unsigned.two-beat-one", probabilities[2] < probabilities[1])

# %% [markdown] tags=["defaults"]
# From three dice on it makes two mistakes. First, it leaves out triples, and so finds
# {{unsigned.three-winners.printed}} scoring throws of three dice where there are
# {{unsigned.three-winners}}. Second, it swaps two digits and carries that count forward as
# {{unsigned.four-carried.printed}}, which gives {{unsigned.four-dice.printed}} for four dice.
# Without the swap it would have found {{odds.post-four}}, as its closing table does. With triples
# counted too, the chance is {{unsigned.four-dice}}.
#
# For each wrong number, the code also makes the mistake that we name, and checks that this gives
# exactly what the post printed.

# %% tags=["hide-input"]
if nb.at_defaults:
    scoring_counts = {n: 6**n - counts_by_pattern[n] for n in DICE_COUNTS}
    w2, w3, w4 = (int(closed_form.subs(d, n)) for n in (2, 3, 4))  # ones and fives only
    hundreds, tens, units = str(w3)
    transposed_w3 = int(hundreds + units + tens)

    third_die_count = sum(throw[2] in (1, 5) for throw in list_throws(3))
    carried_count = 6 * scoring_counts[2]  # the throws in which the first two dice score
    correct_values = [
        6**3,
        carried_count,
        Rational(carried_count, 6**3),
        gcd(carried_count, 6**3),
        third_die_count,
        counts_by_pattern[2],
    ]
    nb.check(
        "unsigned.three-counts",
        [*correct_values, scoring_counts[3] - carried_count],
        slip=[*correct_values, w3 - 6 * w2],
    )
    nb.check("unsigned.three-winners", scoring_counts[3], slip=w3)
    nb.check("unsigned.three-dice", 1 - probabilities[3], slip=1 - post_probabilities[3])
    nb.check("unsigned.three-beat-half", bool(1 - probabilities[3] > Rational(1, 2)))

    nb.check("unsigned.four-carried", scoring_counts[3], slip=transposed_w3)
    nb.check("unsigned.four-old", 6 * scoring_counts[3], slip=6 * transposed_w3)
    nb.check(
        "unsigned.four-counts",
        [6**4, counts_by_pattern[3], scoring_counts[4] - 6 * scoring_counts[3]],
        slip=[6**4, 6**3 - w3, w4 - 6 * w3],
    )
    nb.check(
        "unsigned.four-dice",
        1 - probabilities[4],
        slip=Rational(6 * transposed_w3 + w4 - 6 * w3, 6**4),
    )
    nb.value(
        "odds.post-four",
        f"{w4}/{6**4}",
        kind="published",
        what="The unsigned post's final chance that four dice score, which omits triples",
    )

    nb.check(
        "unsigned.losers",
        [counts_by_pattern[dice_count] for dice_count in (1, 2, 3)],
        slip=[4**1, 4**2, 4**3],
    )
    max_correct_dice_count = max(
        dice_count
        for dice_count in DICE_COUNTS
        if post_probabilities[dice_count] == probabilities[dice_count]
    )
    nb.check(
        "unsigned.formula",
        post_probabilities == probabilities,
        shown=f"true up to {max_correct_dice_count} dice",
    )
