# %% [markdown]
# # Which Yahtzee? The best average under each set of rules
#
# **Question.** What does perfect solitaire Yahtzee score on average? Depending on where you look,
# it is {{rules.verhoeff}}, {{literature.forced-joker.printed}}, {{literature.kelly-liese.printed}},
# {{literature.palpant.printed}} or {{literature.plain.printed}}. For Scandinavian Yatzy it is
# {{literature.yatzy.printed}} or {{literature.larsson-sjoberg.printed}}. Why do they differ?
#
# **Answer.** Each is the value of a different set of rules, and [one
# table](#table-yahtzee-quoted-values) matches every value to its rules. The first five differ only
# in what happens to a second Yahtzee. The last two differ in whether a single pair scores in Two
# Pairs. Under the boxed game's rules, `forced-joker`, which the `hotdice` command uses unless told
# otherwise, the answer is {{rules.forced-joker}}.
#
# Most of this was known. [James Glenn](../paper/references.bib#glenn2006) and the Python package
# [yatzy-solver](../paper/references.bib#yatzysolver) both say which rules they solve, and
# yatzy-solver already reproduces five of the seven values. What we found nowhere else is the rule
# that gives the value of [Kelly and Liese](../paper/references.bib#kellyliese2022).

# %% tags=["hide-input"]
from dataclasses import replace
from fractions import Fraction
from functools import cache

from compendium.claims import entry, printed
from compendium.figures import BLUE, GREY, PALE, axes
from compendium.notebook import Notebook, show
from hotdice import Yahtzee
from hotdice.dice import keeps, throws
from hotdice.yahtzee import odds, solve
from hotdice.yahtzee.moves import Position, entries
from hotdice.yahtzee.rules import PRESETS, Rules, box_name, points

nb = Notebook("14-yahtzee-rules")

# %% [markdown]
# ## A second Yahtzee
#
# [Notebook 03](03-optimal-yahtzee.ipynb) states the rules that all these games share. Now five
# alike are rolled, and the Yahtzee box is already filled. A rule set has to settle three things.
#
# 1. **The extra bonus.** Is there a reward, if the Yahtzee box holds 50?
# 2. **The joker.** May the dice stand in for a Full House or a straight? They may only if their own
#    upper box is already filled.
# 3. **The choice.** Is any open box allowed, or is one forced?
#
# We compare five sets of answers.
#
# - `free-joker`: an extra bonus of 100, the joker, and any open box.
# - `forced-joker`: the same, but the dice must go in their own upper box if it is open, and
#   otherwise in a lower box if one is open.
# - `upper-first-after-50`: as `free-joker`, but their own upper box is forced if it is open and the
#   Yahtzee box holds 50.
# - `only-after-50`: as `free-joker`, but there is no joker after a zero in the Yahtzee box.
# - `plain`: no extra bonus and no joker.
#
# Here is 44444 on three scorecards, each with two boxes open. Each cell lists the legal boxes, with
# the points that they would bring, the extra bonus included.

# %% tags=["hide-input"]
JOKER_RULES = {
    "free-joker": PRESETS["free-joker"],
    "forced-joker": PRESETS["forced-joker"],
    "upper-first-after-50": Rules(joker="upper-first-after-50"),
    "only-after-50": Rules(joker="only-after-50"),
    "plain": PRESETS["plain"],
}
EXAMPLE_STATES = {
    "Fours, Chance; Yahtzee 0": Position(frozenset(["fours", "chance"]), yahtzee=0),
    "Fours, Chance; Yahtzee 50": Position(frozenset(["fours", "chance"]), yahtzee=50),
    "Aces, Large Straight; Yahtzee 0": Position(frozenset(["aces", "large-straight"]), yahtzee=0),
}


def format_legal_entries(rules, state):
    """Return the legal boxes for 44444 in `state`, with their points and extra bonus."""
    return ", ".join(
        f"{box_name(action.box)} {action.points + action.extra_bonus}"
        for action in entries(rules, state, (4, 4, 4, 4, 4))
    )


legal_entries = {
    name: tuple(format_legal_entries(rules, state) for state in EXAMPLE_STATES.values())
    for name, rules in JOKER_RULES.items()
}
assert len(set(legal_entries.values())) == len(JOKER_RULES)
show(["Rules", *EXAMPLE_STATES], [[name, *cells] for name, cells in legal_entries.items()])

# %% [markdown]
# No two rows are alike, so these really are five games.
#
# ## What a joker is worth, in the smallest case
#
# Take the last turn, with only Large Straight open and a zero in the Yahtzee box. A turn is short
# enough to write out: a roll is worth its best keep, and a keep is worth the average of the rolls
# that it leads to. The rules come in only through `reward`.


# %%
def solve_last_turn(reward):
    """Return the optimal value of one turn whose final roll scores `reward(dice)`."""

    @cache
    def compute_roll_value(dice, rerolls):
        if rerolls == 0:
            return reward(dice)
        return max(compute_keep_value(keep, rerolls) for keep in keeps(dice))

    @cache
    def compute_keep_value(keep, rerolls):
        throw_weights = throws(5 - len(keep))
        weighted_sum = sum(
            weight * compute_roll_value(tuple(sorted(keep + throw)), rerolls - 1)
            for throw, weight in throw_weights.items()
        )
        return Fraction(weighted_sum, sum(throw_weights.values()))

    return compute_keep_value((), 3)  # the first roll is a reroll of all five dice


def is_straight(dice):
    return dice in [(1, 2, 3, 4, 5), (2, 3, 4, 5, 6)]


def is_yahtzee(dice):
    return len(set(dice)) == 1


value_with_joker = solve_last_turn(lambda dice: 40 * (is_straight(dice) or is_yahtzee(dice)))
value_without_joker = solve_last_turn(lambda dice: 40 * is_straight(dice))

last_turn_state = Position(frozenset(["large-straight"]), upper=63, yahtzee=0)
for name, exact_value in [("free-joker", value_with_joker), ("only-after-50", value_without_joker)]:
    assert abs(solve.value(JOKER_RULES[name], last_turn_state) - exact_value) < 1e-12
nb.value("rules.last-turn.joker", value_with_joker, ".3f")
nb.value("rules.last-turn.no-joker", value_without_joker, ".3f")

# %% [markdown]
# The turn is worth {{rules.last-turn.joker}} points if a zeroed Yahtzee box still allows the joker,
# and {{rules.last-turn.no-joker}} if it does not. The solver agrees with both. It does the same for
# every scorecard, from the last turn back to the first, and so carries such small differences to
# the start of the game.
#
# ## One pair in Two Pairs
#
# Scandinavian Yatzy has 15 boxes, no joker and no extra bonus. Its Two Pairs box wants two pairs of
# different faces. A program that adds up whatever pairs it finds also pays for a single one.

# %%
yatzy_rules = PRESETS["yatzy"]
lone_pair_rules = replace(yatzy_rules, lone_pair_in_two_pairs=True)


def find_paired_faces(dice):
    return [face for face in set(dice) if dice.count(face) >= 2]


lone_pair_throw_count = 0
for dice, weight in throws(5).items():
    paired_faces = find_paired_faces(dice)
    pair_points = 2 * sum(paired_faces)
    assert points(lone_pair_rules, "two-pairs", dice) == pair_points
    assert points(yatzy_rules, "two-pairs", dice) == (pair_points if len(paired_faces) == 2 else 0)
    if len(paired_faces) == 1:
        lone_pair_throw_count += weight
nb.value("rules.lone-pair.throws", lone_pair_throw_count)
nb.value("rules.lone-pair.gain", solve.value(lone_pair_rules) - solve.value(yatzy_rules), ".2f")

# %% [markdown]
# That changes the score of {{rules.lone-pair.throws}} of the $6^5$ throws, and yet it adds only
# {{rules.lone-pair.gain}} points to the game.
#
# ## Every quoted value
#
# The values come from Tom Verhoeff's [Optimal Solitaire Yahtzee Player:
# Trivia](../paper/references.bib#verhoeff), from Kelly and Liese, from yatzy-solver, from
# [Palpant's solver](../paper/references.bib#palpant), from Glenn, and from [Larsson and
# Sjöberg](../paper/references.bib#larsson2012). Each row below is one full solve. `matches` asks
# whether a value gives a quoted figure to its printed digits, and we ask it of every pair: each
# figure must fit its own rules and no others.

# %% tags=["hide-input"]
PUBLISHED_VALUES = [  # claim key, source, name of the rules, distinguishing rule
    ("verhoeff.mean", "Verhoeff", "free-joker", "joker in any open box"),
    ("literature.kelly-liese", "Kelly, Liese", "upper-first-after-50", "upper box forced after 50"),
    ("literature.forced-joker", "yatzy-solver", "forced-joker", "upper box forced, then lower"),
    ("literature.palpant", "Palpant", "only-after-50", "joker only after 50"),
    ("literature.plain", "Glenn", "plain", "no joker, no extra bonus"),
    (
        "literature.larsson-sjoberg",
        "Larsson, Sjöberg",
        "lone-pair",
        "Yatzy; lone pair in Two Pairs",
    ),
    ("literature.yatzy", "yatzy-solver", "yatzy", "Yatzy"),
]
ALL_RULES = JOKER_RULES | {"lone-pair": lone_pair_rules, "yatzy": yatzy_rules}
optimal_values = {name: solve.value(rules) for name, rules in ALL_RULES.items()}

VARIANT_LABELS = {
    "free-joker": "Yahtzee, free joker",
    "forced-joker": "Yahtzee, forced joker (the boxed rules)",
    "yatzy": "Scandinavian Yatzy",
    "lone-pair": "Scandinavian Yatzy, with a lone pair scoring in Two Pairs",
}
rows = []
for claim_key, source, rules_name, distinguishing_rule in PUBLISHED_VALUES:
    (claim,) = entry(claim_key).claims
    matching_names = [name for name, value in optimal_values.items() if claim.matches(value)]
    assert matching_names == [rules_name]
    variant_label = VARIANT_LABELS.get(rules_name, f"Yahtzee, {distinguishing_rule}")
    nb.value(
        f"rules.{rules_name}",
        optimal_values[rules_name],
        ".4f",
        what=f"{variant_label}: the best average score",
    )
    rows.append([source, printed(claim_key), optimal_values[rules_name], distinguishing_rule])
# The first three published values are equal to two decimals.
assert len({round(optimal_values[name], 2) for _, _, name, _ in PUBLISHED_VALUES[:3]}) == 1
nb.value("rules.verhoeff", printed("verhoeff.mean"))
nb.table(
    "yahtzee-quoted-values",
    ["Source", "Quoted", "Computed", "Rule that yields it"],
    rows,
    ".10f",
    title="Yahtzee and Yatzy: seven published averages and their rules",
    caption="""Each quoted best average beside the floating-point value under the rule that yields
    it. No other rule in the table gives the same printed digits.""",
)

# %% [markdown]
# A match shows that a rule yields a figure, not that its authors meant that rule. [The
# appendix](#section-audit) says what we know of each source.
#
# ## How much each rule matters
#
# Start from the free joker and take something away. Each change can only remove a choice or a
# reward, so none can gain points. [arclabs561/games](../paper/references.bib#arclabs) published
# such costs before us, and we check three of its values.

# %%
RULE_CHANGES = {
    "Upper box forced after a 50": JOKER_RULES["upper-first-after-50"],
    "Forced joker": JOKER_RULES["forced-joker"],
    "Joker only after a 50": JOKER_RULES["only-after-50"],
    "No joker": Rules(joker="none"),
    "No extra bonus": Rules(extra_bonus=0),
    "No joker, no extra bonus": JOKER_RULES["plain"],
    "No upper bonus": Rules(upper_bonus=0),
}
# A difference of two values has an absolute error near 1e-13, so its last digits are dropped.
costs = {
    change: round(optimal_values["free-joker"] - solve.value(rules), 8)
    for change, rules in RULE_CHANGES.items()
}
assert min(costs.values()) > 0
published_changes = entry("literature.rule-values").rows
nb.check(
    "literature.rule-values", [solve.value(RULE_CHANGES[change]) for change in published_changes]
)
nb.value("rules.cost.forced", costs["Forced joker"], ".4f")
nb.value(
    "rules.cost.forced-games",
    round(1 / costs["Forced joker"], -1),
    ",.0f",
    what="Yahtzee: the number of games in which the forced joker costs one point in all",
)
nb.value("rules.cost.no-joker", costs["No joker"], ".2f")
nb.value("rules.cost.no-extra-bonus", costs["No extra bonus"], ".2f")
nb.value("rules.cost.no-upper-bonus", costs["No upper bonus"], ".2f")

# %% tags=["hide-input"]
figure, ax = axes(height=2.7)
ax.plot(list(costs.values()), list(costs), "o", color=BLUE)
for change, cost in costs.items():
    ax.annotate(f"{cost:.3g}", (cost, change), (7, -3), textcoords="offset points", color=GREY)
ax.set(xscale="log", xlim=(1e-4, 100), xlabel="Points lost per game (log scale)")
ax.invert_yaxis()
ax.hlines(list(costs), 1e-4, list(costs.values()), color=PALE, linewidth=1, zorder=0)
nb.figure(
    "yahtzee-rule-costs",
    figure,
    rules="free-joker, changed as labelled",
    title="Yahtzee: what each rule is worth",
    alt="""Seven changes of rule on a logarithmic scale of points lost. Forcing the joker
    costs thousandths of a point, dropping the joker under one, and dropping a bonus
    8 or more.""",
    caption="What each change of rule takes from the best average, in floating point.",
    data={"change": list(costs), "points_lost": list(costs.values())},
)

# %% [markdown]
# The costs span nearly five powers of ten. Forcing the joker, as the boxed game does, costs
# {{rules.cost.forced}} points: one point in about {{rules.cost.forced-games}} games. That is why
# the first three quoted values round to the same two decimals, and are easily taken for one. The
# joker itself is worth {{rules.cost.no-joker}} points, and the extra bonus
# {{rules.cost.no-extra-bonus}}.
#
# ## Two more games
#
# **Kniffel** is the German Yahtzee. [A page with no author](../paper/references.bib#kniffel) gives
# it {{literature.kniffel.printed}}, a little above `plain`. We get every digit by letting five
# alike always count as a Full House. We inferred that rule from the number, so the ledger lists it
# as an assumption.
#
# **Yacht**, in Nintendo's version, has 12 boxes. There is no Three of a Kind, no joker and no extra
# bonus. A Full House scores the sum of the dice, and five alike counts as one. The straights score
# 15 and 30. The site aaanote.com gives [its best average](../paper/references.bib#aaanoteyacht),
# which [notebook 15](15-exact-value.ipynb#claim-literature-yacht-fraction) checks as a fraction,
# and [the best chance of a large straight in one turn](../paper/references.bib#aaanotestraight).

# %%
kniffel_value = solve.value(replace(PRESETS["plain"], five_alike_full_house=True))
nb.check("literature.kniffel", optimal_values["plain"], assuming=kniffel_value)
nb.value(
    "rules.kniffel",
    kniffel_value,
    ".6f",
    what="Yahtzee with no joker or extra bonus, five alike being a Full House: the best average",
)
nb.value(
    "rules.yacht",
    solve.value(PRESETS["yacht"]),
    ".4f",
    what="Yacht, by Nintendo's rules: the best average score",
)

straight_probability = odds.one_turn(PRESETS["yacht"], "large-straight")
assert straight_probability == solve_last_turn(is_straight)
nb.check("literature.large-straight-in-one-turn", straight_probability)
nb.value(
    "rules.large-straight",
    straight_probability,
    ".1%",
    what="Yahtzee: the best chance of a large straight in one turn",
)

# %% [markdown]
# Yacht averages {{rules.yacht}} points. A turn played only for a large straight makes one
# {{rules.large-straight}} of the time, in Yahtzee too; the library and our own `solve_last_turn`
# give the same fraction. `Yahtzee().odds()`, or `hotdice yahtzee odds`, lists this chance for every
# box.
#
# ## Exercises
#
# **1.** Use `solve_last_turn` for the same last turn with 50 in the Yahtzee box, under the free
# joker.
#
# <details><summary>Solution</summary>
#
# Five alike now score 40 and the extra bonus of 100. Pass
# `lambda dice: 140 if is_yahtzee(dice) else 40 * is_straight(dice)`, and the turn is worth
# {{rules.exercise.fifty}}.
#
# </details>
#
# **2.** Raise the upper bonus by one point. Without solving, how much should the best average rise?
#
# <details><summary>Solution</summary>
#
# A player who changes nothing gains the point whenever the bonus is won, so the average rises by at
# least the chance of the bonus, {{rules.exercise.bonus-chance}}
# ([notebook 04](04-expectations.ipynb)). Adapting adds only a little more.
# `solve.value(Rules(upper_bonus=36))` is higher by {{rules.exercise.bonus}}.
#
# </details>
#
# **3.** Why must Kelly and Liese's value lie between those of the forced and the free joker?
#
# <details><summary>Solution</summary>
#
# The three rules score every box alike. Every move allowed by the forced joker is allowed by the
# rule that matches theirs, and every move allowed by that is allowed by the free joker. More
# choices cannot lower a maximum.
#
# </details>
#
# The cell below computes these answers.

# %% tags=["hide-cell"]
value_increase = solve.value(Rules(upper_bonus=36)) - optimal_values["free-joker"]
bonus_probability = 1 - Yahtzee("free-joker").expectations().zero["upper-bonus"]
assert bonus_probability < value_increase < bonus_probability + 0.01
nb.value("rules.exercise.bonus-chance", bonus_probability, ".3f")
nb.value("rules.exercise.bonus", value_increase, ".3f")
value_after_50 = solve_last_turn(lambda dice: 140 if is_yahtzee(dice) else 40 * is_straight(dice))
assert abs(solve.value(Rules(), replace(last_turn_state, yahtzee=50)) - value_after_50) < 1e-12
nb.value("rules.exercise.fifty", value_after_50, ".3f")

# %% [markdown]
# <a id="section-audit"></a>
#
# ## Appendix: the verdicts on the quoted values
#
# The joker after a 50 can be read in Palpant's code, and `yatzy-solver` traced the lone pair before
# us. Of Larsson and Sjöberg's work we have read only the abstract, so the slip is an inference. We
# have not read how Kelly and Liese state their rules, so for them we claim only the match, which
# [notebook 15](15-exact-value.ipynb) takes to every digit of their fraction. These are the verdicts
# for the ledger.

# %% tags=["hide-input"]
nb.check("literature.plain", optimal_values["plain"])
nb.check("literature.forced-joker", optimal_values["forced-joker"])
nb.check("literature.yatzy", optimal_values["yatzy"])
nb.check(
    "literature.palpant", optimal_values["free-joker"], assuming=optimal_values["only-after-50"]
)
nb.check(
    "literature.kelly-liese",
    optimal_values["free-joker"],
    assuming=optimal_values["upper-first-after-50"],
)
nb.check("literature.larsson-sjoberg", optimal_values["yatzy"], slip=optimal_values["lone-pair"])
