# %% [markdown]
# # Yahtzee: how well can you play from one printed page?
#
# **Question.** Best play in solitaire Yahtzee averages {{ycard.best}} points, but it needs a table
# with a million entries. How close can a person come with a few rules, or with one sheet of paper?
#
# **Answer.** [A card of eight rules](#section-eight) and {{ycard.eight-rules.numbers}} numbers
# averages **{{ycard.eight-rules}}**. The best published card of that size averages
# {{ycard.published}}. [A card that fills one page](#section-page) averages **{{ycard.page}}**,
# which is {{ycard.page.loss}} below best play. It has {{ycard.page.numbers}} numbers, and asks you
# to add several of them for each choice. [The plot](#figure-yahtzee-cards) shows what each extra
# line buys, and [the last table](#table-yahtzee-advice) prices ten pieces of common advice.
#
# **The rules** are those of [notebook 03](03-optimal-yahtzee.ipynb), with the *free joker*: a
# second Yahtzee earns 100 more once the Yahtzee box holds 50, and may be written in any open box.
# Every average here is solved in floating point, by following every roll with its chance. Nothing
# is sampled, except in one check that says so.
#
# **Words.** A *keep* is the dice that you hold before a reroll: from 23446 you might keep 44 or
# 234. A *card* is a strategy short enough to print. A box's *par* is what you give up by filling
# it. If Chance has a par of 24, then writing 20 there counts as 4 below par.

# %% tags=["hide-input"]
import re
import tomllib

from compendium import claims
from compendium.figures import BLACK, BLUE, GREY, RED, axes
from compendium.notebook import Notebook, show
from hotdice import Yahtzee

nb = Notebook("20-yahtzee-card")
game = Yahtzee("free-joker")
optimal_value = game.solve().value
nb.value("ycard.best", optimal_value, ".2f", what="Yahtzee, free joker: the best average score")

quotations = tomllib.loads((claims.PUBLISHED / "quoted" / "yahtzee.toml").read_text("utf-8"))
for key, quotation in quotations.items():
    nb.value(
        f"ycard.quoted.{key}",
        quotation["printed"],
        kind="published",
        what=f"Yahtzee, {quotation['source']}. {quotation['what']}",
    )

# %% [markdown]
# ## Greedy play
#
# A *greedy* player makes the most of each turn, and gives no thought to the turns after it.
# `evaluate` can score such a player. Give it an *estimate* of the points still to come from each
# position, and it plays every turn perfectly as if that estimate were true. The greedy estimate is
# 0.
#
# That player still sees the upper bonus in the turn that earns it. The greedy player of [the
# arclabs561 repository](../paper/references.bib#arclabs) ignores it even then. That strategy goes
# by the name `greedy`.

# %%
greedy_evaluation = game.evaluate(estimate=lambda upper: 0)
bonus_blind_value = game.evaluate("greedy").value
nb.value("ycard.greedy", greedy_evaluation.value, ".2f")
nb.value("ycard.greedy.loss", greedy_evaluation.loss, ".0f")
nb.value("ycard.greedy-blind", bonus_blind_value, ".4f")
assert 0.0005 < abs(bonus_blind_value - float(claims.printed("yahtzee-cards.greedy"))) < 0.005
nb.check("yahtzee-cards.greedy", bonus_blind_value)

# %% [markdown]
# Greedy play averages {{ycard.greedy}}, about {{ycard.greedy.loss}} points below best play. Blind
# to the bonus it averages {{ycard.greedy-blind}}, which differs from the published figure in the
# third decimal. A greedy player often has several equally good moves, and they lead to different
# games. We take the earlier box, as the source does, and then the larger keep; the source does not
# say which keep it takes. [Glenn](../paper/references.bib#glenn2006) reports
# {{ycard.quoted.glenn-greedy}} for his greedy strategy, which we have not tried to match.
#
# ## The published card
#
# The same repository found the best short card that we know of. Here it is in our format and words.

# %%
game.card("published")

# %%
published_evaluation = game.evaluate("published")
nb.check("yahtzee-cards.eight-rules", published_evaluation.value)
nb.check("yahtzee-cards.eight-rules-spread", published_evaluation.distribution.std)

# %% [markdown]
# Where does it lose? Each move that departs from best play gives up some points. Its *cost* is that
# loss times the chance of meeting it in a game. The costs of all moves add up to the card's whole
# loss. The costliest are in positions that many games pass through: the first turn, and a last turn
# with only Large Straight open. (Upper totals of 63 and more are counted together.)

# %% tags=["hide-input"]
show(
    ["Dice", "When", "The card says", "Best play", "Loss", "Cost"],
    [
        [
            decision.dice,
            decision.where,
            decision.played,
            decision.best,
            decision.loss,
            decision.cost,
        ]
        for decision in published_evaluation.costliest[:5]
    ],
    ["", "", "", "", ".2f", ".3f"],
)

# %% [markdown]
# No single move costs much. The loss is spread over very many positions, so a better card needs
# rules that are each right in many of them.
#
# <a id="section-eight"></a>
#
# ## Eight rules
#
# We searched for cards in the same form: a list of rules, each with at most three conditions and
# one action, and a par for each box. The search plays thousands of seeded games with a card, and
# works out what every other move would have been worth at each decision. That ranks many possible
# changes at once, and the most promising are then scored exactly. `./run cards` repeats the search.
# The cards are the best that it found, and better ones may exist.

# %% tags=["hide-input"]
# Split the card's text at each blank line, and before each numbered rule.
_title, *wrapped_paragraphs = re.split(r"\n\n|\n(?=\d\. )", game.card("eight-rules").words)
paragraphs = [" ".join(paragraph.split()) for paragraph in wrapped_paragraphs]
nb.table(
    "yahtzee-eight-rules",
    ["How to play"],
    [[paragraph] for paragraph in paragraphs],
    title="Yahtzee: a card of eight rules",
    caption="Free joker. `hotdice yahtzee card eight-rules` prints it.",
)
(par_paragraph,) = (paragraph for paragraph in paragraphs if paragraph.startswith("Par:"))
par_by_box = {box: int(par) for box, par in re.findall(r"(\w[\w ]*) (\d+)", par_paragraph)}
nb.value(
    "ycard.par.sixes", par_by_box["Sixes"], what="Our Yahtzee card of eight rules: the par of Sixes"
)
nb.value(
    "ycard.par.three-of-a-kind",
    par_by_box["Three of a Kind"],
    what="Our Yahtzee card of eight rules: the par of Three of a Kind",
)

# %% [markdown]
# <a id="section-page"></a>
#
# ## One page
#
# A list of rules gains ever less as it grows. One reason is that the worth of a keep depends on
# several boxes at once. A pair of 5s may end up in Fives, Three of a Kind or Full House. So the
# next card adds up a few numbers for each possible keep, and takes the largest sum.

# %%
game.card()

# %% [markdown]
# `hotdice yahtzee card --save card.pdf` prints this on one A4 page at 10 pt.
#
# **What it asks of you.** Most rolls hold several keeps that are worth comparing, and each needs a
# sum of up to seven whole numbers. To score, you subtract a par, and for an upper box add up to
# three more numbers. You must also track your *lead*: how far the upper total is ahead of three
# dice of each face. This is a card to keep beside you, and it will slow your game. We have not
# timed anyone using it. The eight rules ask for the least arithmetic.
#
# ## Score against length
#
# Counting rules alone would flatter a card that has two rules and a hundred numbers. So we count
# *items*: every action, every condition, every number that is not a blank, and the name of every
# row of a table. The rule "keep all five, if the roll has 5 in a row and Large Straight is open" is
# three items. A threshold such as that 5 is part of its condition, on the published card as on
# ours.

# %%
RULE_CARDS, TABLE_CARDS = ["four-rules", "eight-rules", "sixteen-rules"], ["small-tables", "page"]
evaluations = {"published": published_evaluation}
evaluations |= {name: game.evaluate(name) for name in RULE_CARDS + TABLE_CARDS}
card_lengths = {name: game.card(name).length for name in evaluations}

# Our eight-rule card dominates the published one: a higher value, and no greater length.
assert evaluations["eight-rules"].value > published_evaluation.value
for metric in ("rules", "numbers", "items"):
    assert getattr(card_lengths["eight-rules"], metric) <= getattr(
        card_lengths["published"], metric
    )

# %% tags=["hide-input"]
rows = []
for name, evaluation in evaluations.items():
    length = card_lengths[name]
    nb.value(
        f"ycard.{name}",
        evaluation.value,
        ".2f",
        what=f"Yahtzee, free joker: the average score with the card '{name}'",
    )
    nb.value(f"ycard.{name}.loss", evaluation.loss, ".2f")
    nb.value(
        f"ycard.{name}.numbers",
        length.numbers,
        what=f"Yahtzee: how many numbers there are on the card '{name}'",
    )
    nb.value(f"ycard.{name}.items", length.items)
    score_columns = [evaluation.value, evaluation.loss, evaluation.distribution.at_least(300)]
    rows.append([f"`{name}`", length.rules, length.numbers, length.items, *score_columns])
nb.table(
    "yahtzee-cards",
    ["Card", "Rules", "Numbers", "Items", "Average", "Loss", "300 or more"],
    rows,
    ["", "", "", "", ".2f", ".2f", ".1%"],
    title="Yahtzee: the length and the average score of each card",
    caption="Free joker; floating-point. A last rule with no condition is not counted as a rule, "
    "but is an item. The loss is against best play. The first card is that of arclabs561.",
)

# %% tags=["hide-input"]
item_counts = {name: length.items for name, length in card_lengths.items()}
mean_scores = {name: evaluation.value for name, evaluation in evaluations.items()}

figure, ax = axes(height=3.9)
for names, marker, label in [
    (RULE_CARDS, "o", "Our lists of rules"),
    (TABLE_CARDS, "s", "Our tables"),
]:
    x, y = [item_counts[name] for name in names], [mean_scores[name] for name in names]
    ax.plot(x, y, marker=marker, color=BLUE, label=label)
ax.plot(item_counts["published"], mean_scores["published"], "D", color=RED, label="Published card")
ABOVE_LEFT, BELOW_RIGHT = ((-4, 5), "right"), ((5, -10), "left")  # text offset and alignment
for name, label, (offset, alignment) in [
    ("published", "8 rules", BELOW_RIGHT),
    ("four-rules", "4 rules", BELOW_RIGHT),
    ("eight-rules", "8 rules", ABOVE_LEFT),
    ("sixteen-rules", "16 rules", ABOVE_LEFT),
    ("small-tables", "Small tables", BELOW_RIGHT),
    ("page", "One page", ABOVE_LEFT),
]:
    coordinates = item_counts[name], mean_scores[name]
    ax.annotate(label, coordinates, offset, textcoords="offset points", ha=alignment)


def draw_reference_line(label, score, color, linestyle, label_offset=0):
    """Draw a horizontal line at `score`, labelled to the right of the axes."""
    ax.axhline(score, color=color, linewidth=0.8, linestyle=linestyle)
    ax.annotate(
        label,
        (1, score),
        (4, label_offset),
        color=color,
        xycoords=("axes fraction", "data"),
        textcoords="offset points",
        va="center",
    )


draw_reference_line("Best play", optimal_value, BLACK, "-")
for label, key, label_offset in [
    ("Glenn 2007, for a computer", "glenn-computer", 0),
    ("arclabs561, 40 rules", "forty-rules", 3),
    ("Glenn 2006, best heuristic", "glenn-best", -3),
    ("Pape's agent (median)", "pape", 0),
]:
    draw_reference_line(label, float(quotations[key]["printed"]), GREY, ":", label_offset)
ax.set(xlabel="Items on the card", ylabel="Average score", xlim=(0, None))
ax.set_ylim(min(mean_scores.values()) - 2, optimal_value + 1)
figure.legend(loc="outside upper left", ncols=3)
nb.figure(
    "yahtzee-cards",
    figure,
    title="Yahtzee: the average score of a card against its length",
    alt="Scores rise with length. Our eight-rule card lies above the published one, and our cards "
    "with tables come within five points of best play.",
    paper_height=2.8,
    rules="free joker",
    caption="Points are solved in floating point. Dotted lines are figures that others report, "
    "for strategies whose length we have not counted. Greedy play ({{ycard.greedy}}), Glenn's "
    "lists for people ({{ycard.quoted.glenn-lists}}) and his weakest heuristic "
    "({{ycard.quoted.glenn-worst}}) lie below the plot.",
    data={
        "card": list(evaluations),
        "items": item_counts.values(),
        "average": mean_scores.values(),
    },
)

# %% [markdown]
# The best published card for people averages {{ycard.quoted.forty-rules}}, with 40 rules. Our eight
# rules average {{ycard.eight-rules}}, and our sixteen {{ycard.sixteen-rules}}. Our rules may name a
# few keeps and conditions that the published eight do not use, such as one each of any 2, 3, 4 and
# 5.
#
# The other dotted lines are not cards. [Glenn's best heuristic of
# 2006](../paper/references.bib#glenn2006) and [his best strategy of
# 2007](../paper/references.bib#glenn2007) are programs; we saw the second figure only second-hand.
# [Pape's agent](../paper/references.bib#pape2025) is a neural network, trained by reinforcement
# learning. He reports {{ycard.quoted.pape}} as a median, so it is only roughly comparable with an
# average.
#
# **A second route.** Playing the page with seeded dice should give the same average, within the
# error of the sample. The tests also play a Python function written from the printed words, and
# check that it makes the card's moves.

# %%
simulation = game.simulate("page", games=100_000, seed=20)
assert abs(simulation.value - evaluations["page"].value) < 3 * simulation.error
estimate_text = f"{simulation.value:.2f} ± {simulation.error:.2f}"
nb.value("ycard.page.simulated", estimate_text, kind="simulated")
print(f"{estimate_text} simulated, {evaluations['page'].value:.2f} solved")

# %% [markdown]
# ## What common advice costs
#
# A piece of advice is a card with one rule. Its *price* is what a player loses who obeys it
# wherever it applies, and is otherwise perfect. That player plans around the advice, so an ordinary
# player may lose more or less by it. The arclabs561 repository collected such advice from rule
# booklets, strategy pages and forums, and priced it first. Our first rule is stricter than the one
# there, which only prefers Full House to Three of a Kind. We compare the other nine with its
# prices.

# %%
ADVICE = {
    "Always score a full house in Full House": 'box = { score = "full-house", if = "points > 0" }',
    "Four 4s, 5s or 6s go in their upper box": (
        'box = { score = "upper", if = ["count = 4", "face >= 4"] }'
    ),
    "Four alike go in their upper box until the bonus is won": (
        'box = { score = "upper", if = ["count = 4", "bonus to win"] }'
    ),
    "Use Chance only for 21 or more, except in the last three turns": (
        'box = { avoid = "chance", if = ["points < 21", "boxes > 3"] }'
    ),
    "Three or four 1s, 2s or 3s go in their upper box": (
        'box = { score = "upper", if = ["count = 3 to 4", "face <= 3"] }'
    ),
    "Leave Chance open for the first six turns": 'box = { avoid = "chance", if = "boxes > 7" }',
    "Keep two pairs while Full House is open": (
        'keep = { dice = "pairs", if = ["count = 4", "alike = 2", "full-house open"] }'
    ),
    "Put no zero in Yahtzee before the last turn": 'box = { avoid = "yahtzee", if = "points = 0" }',
    "Never write just one or two dice in an upper box": (
        'box = { avoid = "upper", if = "count = 1 to 2" }'
    ),
    "Stop rolling at three alike until the bonus is won": (
        'keep = { dice = "all five", if = ["alike = 3", "bonus to win"] }'
    ),
}
advice_costs = {description: game.price(rule) for description, rule in ADVICE.items()}

# %% tags=["hide-input"]
nb.table(
    "yahtzee-advice",
    ["Advice", "Points lost a game"],
    advice_costs.items(),
    ["", ".2f"],
    title="Yahtzee: the price of ten pieces of common advice",
    caption="Free joker; floating-point. The player obeys one piece of advice, and is otherwise as "
    "good as can be.",
)
nb.value("ycard.advice.cheap", sum(cost < 0.5 for cost in advice_costs.values()))
nb.value("ycard.advice.two-pairs", advice_costs["Keep two pairs while Full House is open"], ".1f")
nb.value("ycard.advice.no-zero", advice_costs["Put no zero in Yahtzee before the last turn"], ".1f")
nb.check("yahtzee-cards.advice", list(advice_costs.values())[1:])

# %% [markdown]
# Of the ten, {{ycard.advice.cheap}} cost under half a point, and are safe to follow. Two that sound
# sensible are dear. Always keeping two pairs for a Full House costs {{ycard.advice.two-pairs}}
# points, and refusing to give up the Yahtzee box costs {{ycard.advice.no-zero}}.
#
# ## Exercises
#
# 1. The rules in the box use the *forced* joker, which says where a second Yahtzee must go. How
#    much does the page lose by that? Try `Yahtzee("forced-joker").evaluate("page")`.
# 2. Save the eight rules with `game.card("eight-rules").save("mine.toml")`. Delete one rule at a
#    time, and score each card with `game.evaluate("mine.toml")`. Which rule matters most?
# 3. Write an estimate that gives each open box a fixed worth, such as its average under best play
#    in `game.expectations().mean`. How much of greedy play's loss does it win back?
