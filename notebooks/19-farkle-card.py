# %% [markdown]
# # Farkle: how well can you play with a card in your head?
#
# **Question.** Best play in Farkle needs a table that nobody can remember. How many points do
# common habits lose against it, and how close can a few rules come?
#
# **Answer.** Under the rules of Farkle on Facebook, best play averages {{fcard.best}} points a
# turn. A common habit, taking everything that scores and banking at 300, averages
# {{fcard.habit}}. [The card below](#table-farkle-card) says both which dice to keep and when to
# bank, and averages {{fcard.value}}: it loses **{{fcard.loss}} points a turn**.
#
# In a game of two, a player should also watch the scores. With
# [{{fcard.endgame-rules}} more rules](#section-opponent), the card wins
# {{fcard.win.two-player}} of the games that it starts against a perfect opponent. A perfect player
# in the same seat wins {{fcard.win.best}}.
#
# **Words.** A *keep* is the scoring dice that you set aside from a throw: from 123455 you may keep
# 1, 5, 15, 55 or 155. You then *bank* the turn's points, or roll the dice that are left. A *farkle*
# is a throw that scores nothing, and it loses the turn's points. Using every die gives *hot dice*:
# you may roll them all again. A *card* is a strategy short enough to print, and its *loss* is how
# far it falls short of best play. [Notebook 07](07-best-turn.ipynb) gives the scoring, and finds
# best play.

# %% tags=["parameters", "hide-input"]
rules = "facebook"  # or "classic", "minimal", "zilch", or a rules file
target = 10000  # of the game of two

# %% tags=["hide-input"]
import tomllib

from compendium import claims
from compendium.figures import BLUE, GREY, axes
from compendium.notebook import Notebook, literal, show
from hotdice import Farkle

nb = Notebook(
    "19-farkle-card",
    given={"rules": rules, "target": target},
    defaults={"rules": "facebook", "target": 10000},
)
game = Farkle(rules)
DICE_COUNTS = range(1, game.rules.dice + 1)
rules_note = f"under the rules {literal(rules)}"

# %% [markdown]
# ## What a habit is worth
#
# `evaluate` scores any strategy. It follows every throw of a turn with its chance, so nothing is
# sampled. One line is a whole card: unless told otherwise, a card takes the most points from each
# throw. We suppose that the player has banked before, so no opening minimum applies.

# %%
baseline = game.evaluate("bank = 300", on_board=True)
nb.value(
    "fcard.best",
    baseline.best,
    ".2f",
    what="Facebook Farkle: the best average of one turn, without the penalty",
)
nb.value(
    "fcard.habit",
    baseline.value,
    ".2f",
    what="Facebook Farkle: a turn's average when keeping all that scores and banking at once",
)
nb.value("fcard.habit-digits", baseline.value, ".6f")
nb.value("fcard.habit-loss", baseline.loss, ".2f")
print(f"{baseline.value:.6f} points a turn, {baseline.loss:.2f} below best play")

# %% [markdown]
# Where do those {{fcard.habit-loss}} points go? A decision's *cost* is what it loses, times the
# chance of meeting it in a turn. The costs of all decisions add up to the loss. Throws that offer
# the same choice are counted together, and one of them is shown.

# %%
nb.table(
    "farkle-costliest",
    ["Throw", "Held", "The habit", "Best play", "Loses", "Chance", "Cost"],
    [
        [
            decision.dice,
            decision.position["held"],
            decision.played,
            decision.best,
            decision.loss,
            decision.times,
            decision.cost,
        ]
        for decision in baseline.costliest[:6]
    ],
    ["", ",", "", "", ".0f", ".1%", ".1f"],
    title="Farkle: the costliest decisions of a player who takes everything and banks at 300",
    caption=f"In points, {rules_note}. Held is the turn's points before the throw. Floating point.",
)

# %% [markdown]
# There are two faults: banking hot dice, and keeping a second 1 or 5 that would do more good as a
# die to roll. We now price other habits. A list gives the points to bank at with one die left, two
# dice left, and so on. A habit that is no card can be a function, which picks one of `state.moves`.


# %%
def build_threshold_card(get_threshold):
    """Return a card that keeps the maximum points, and banks at get_threshold(dice left)."""
    return f"bank = {[get_threshold(dice_left) for dice_left in DICE_COUNTS]}"


def choose_fewest_dice(state):
    """Bank 300 or more unless the dice are hot. Otherwise roll as many dice as possible."""
    top_move = state.moves[0]  # it has the maximum points
    if top_move.then == "bank" and top_move.points >= 300 and top_move.left < game.rules.dice:
        return top_move
    return max(state.moves, key=lambda move: (move.then == "roll", move.left, move.points))


optimal_thresholds = {
    row.dice: row.bank[0][0] if row.bank else "never" for row in game.chart(on_board=True).rows
}
policies = {
    "Bank at 300": "bank = 300",
    "Bank at 500": "bank = 500",
    "Bank at 1,000": "bank = 1000",
    "Bank at 300, but roll hot dice": build_threshold_card(
        lambda dice_left: "never" if dice_left == game.rules.dice else 300
    ),
    "Bank with two dice or fewer left": build_threshold_card(
        lambda dice_left: 0 if dice_left <= 2 else "never"
    ),
    "Bank with three dice or fewer left": build_threshold_card(
        lambda dice_left: 0 if dice_left <= 3 else "never"
    ),
    "Bank as best play does": build_threshold_card(optimal_thresholds.get),
    "Keep few dice; bank at 300, but roll hot dice": choose_fewest_dice,
}
evaluations = {name: game.evaluate(policy, on_board=True) for name, policy in policies.items()}
nb.value(
    "fcard.chart",
    evaluations["Bank as best play does"].value,
    ".2f",
    what="Facebook Farkle: a turn's average when keeping all that scores and banking as best play",
)
nb.value("fcard.chart-loss", evaluations["Bank as best play does"].loss, ".0f")

# %% [markdown]
# Even a player who banks exactly as best play does loses {{fcard.chart-loss}} points a turn by
# taking everything; [a table below](#table-farkle-habits) has every habit. A good card needs a rule
# for keeping.
#
# ## The card
#
# Dice left to roll are worth something, so the card gives each number of dice a *bonus*, and picks
# the keep with the most points plus bonus. `card` fits the numbers to the rules. It starts from
# best play, moves one number at a time while that gains, and then rounds each number as far as
# costs almost nothing.

# %%
card = game.card()
card

# %% tags=["hide-input"]
card_evaluation = evaluations["The card"] = game.evaluate(card, on_board=True)
card_parameters = tomllib.loads(card.toml)
bonuses = dict(zip(DICE_COUNTS, card_parameters["bonus"]))
bank_thresholds = dict(zip(DICE_COUNTS, card_parameters["bank"]))
nb.value(
    "fcard.value",
    card_evaluation.value,
    ".2f",
    what="Facebook Farkle: a turn's average with our card",
)
nb.value(
    "fcard.loss",
    card_evaluation.loss,
    ".2f",
    what="Facebook Farkle: the points a turn that our card loses against best play",
)
nb.table(
    "farkle-card",
    ["Dice left", *DICE_COUNTS],
    [["Bonus", *bonuses.values()], ["Bank at", *bank_thresholds.values()]],
    ",",
    title="Farkle: a card for keeping and banking",
    caption=f"""Choose the keep with the most points plus the bonus for the dice that it leaves; on
    a tie, the one with more points. If taking everything would give the turn at least the number to
    bank at for those dice, take everything and bank. Otherwise roll. Fitted {rules_note}.""",
)
if nb.at_defaults:
    assert card_evaluation.loss < 2
    assert card_parameters == tomllib.loads(game.card("head").toml)
    # The statements of the example below.
    assert bonuses[3] == bonuses[6] == 0
    assert 100 + bonuses[5] > max(150 + bonuses[4], 200 + bonuses[3])
    assert bank_thresholds[5] > 200
    for dice_left in (4, 5):
        nb.value(
            f"fcard.bonus-{dice_left}",
            bonuses[dice_left],
            what=f"Our Farkle card: the bonus for leaving {dice_left} dice to throw",
        )
    nb.value(
        "fcard.bank-5",
        bank_thresholds[5],
        ",",
        what="Our Farkle card: the total at which to bank with five dice left",
    )

# %% [markdown]
# **An example.** Your first throw is 123455. Keeping the 1 gives 100 points and leaves five dice,
# whose bonus is {{fcard.bonus-5}}. Keeping 15 gives 150 and leaves four, whose bonus is
# {{fcard.bonus-4}}. Keeping 155 gives 200, with no bonus. So choose the 1. Everything that scores
# makes 200, far from the {{fcard.bank-5}} at which you bank with five dice left, so roll.
#
# Hot dice need no bonus, because a keep that uses every die wins on its points alone.
# `hotdice farkle card --rules facebook --save card.pdf` prints the card on a page.

# %% tags=["hide-input"]
# Losses that agree to six decimals tie, and keep the order of `policies`.
ranked_evaluations = dict(sorted(evaluations.items(), key=lambda item: -round(item[1].loss, 6)))
nb.table(
    "farkle-habits",
    ["Strategy", "Points a turn", "Loss", "Farkles"],
    [
        [name, evaluation.value, evaluation.loss, evaluation.distribution.chances[0]]
        for name, evaluation in ranked_evaluations.items()
    ],
    ["", ".2f", ".2f", ".1%"],
    title="Farkle: what common habits are worth",
    caption=f"""One turn {rules_note}, with the penalty ignored. Every habit takes all that scores,
    but for the one that keeps few dice. Floating point.""",
)
figure, ax = axes(height=3.0)
losses = [evaluation.loss for evaluation in ranked_evaluations.values()]
colours = [BLUE if name == "The card" else GREY for name in ranked_evaluations]
bars = ax.barh(list(ranked_evaluations), losses, color=colours)
ax.bar_label(bars, fmt="%.1f", padding=3)
ax.set(xlabel="Points lost a turn", xlim=(0, 1.15 * max(losses)))
ax.invert_yaxis()
nb.figure(
    "farkle-habit-losses",
    figure,
    title="Farkle: the points that each habit loses against best play",
    alt="Horizontal bars, one for each habit, from the longest down. The card's is the shortest.",
    rules=f"Farkle, {rules}",
    caption="The loss in one turn, with the penalty ignored. Floating point, not sampled.",
    data={"strategy": [*ranked_evaluations], "loss": losses},
)

# %% [markdown]
# ## Is the card complete?
#
# If its words leave nothing out, a function written from them alone must be worth the same. It is
# scored by other code than the card. As a third route, we play it with random dice.


# %%
def choose_card_move(state):
    """Return the move that the card's text prescribes."""
    roll_moves = [move for move in state.moves if move.then == "roll"]
    best_roll = max(
        roll_moves, key=lambda move: (move.points + bonuses[move.left], move.points, move.left)
    )
    bank_moves = [move for move in state.moves if move.then == "bank"]
    best_bank = max(bank_moves, key=lambda move: move.points, default=None)
    threshold = bank_thresholds[best_roll.left]
    should_bank = best_bank is not None and threshold != "never" and best_bank.points >= threshold
    return best_bank if should_bank else best_roll


function_evaluation = game.evaluate(choose_card_move, on_board=True)
simulation = game.simulate(choose_card_move, games=100_000, seed=19, on_board=True)
assert abs(function_evaluation.value - card_evaluation.value) < 1e-9
assert abs(simulation.value - card_evaluation.value) < 4 * simulation.error
nb.value("fcard.simulated", f"{simulation.value:.1f} ± {simulation.error:.1f}", kind="simulated")
print(f"card {card_evaluation.value:.6f}, function {function_evaluation.value:.6f}")
print(f"{simulation.games:,} simulated turns: {simulation.value:.1f} ± {simulation.error:.1f}")

# %% [markdown]
# ## The penalty, and other rules
#
# The card was fitted to one turn, but it also does well over many, where the third farkle in a row
# costs 500: it loses {{fcard.average-loss}} points a turn against the best long-run average. The
# same form of card fits the other presets.

# %% tags=["hide-input"]
rows = []
for name in ["facebook", "classic", "minimal", "zilch"] if nb.at_defaults else [rules]:
    variant = Farkle(name)
    fitted_card = card if name == rules else variant.card()
    one_turn = variant.evaluate(fitted_card, "turn", on_board=True)
    long_run = variant.evaluate(fitted_card, "average", on_board=True)
    rows.append([literal(name), one_turn.value, one_turn.loss, long_run.value, long_run.loss])
nb.value("fcard.average-loss", rows[0][-1], ".2f")
nb.table(
    "farkle-card-presets",
    ["Rules", "One turn", "Loss", "Long-run average", "Loss"],
    rows,
    ".2f",
    title="Farkle: the worth of a card fitted to each rule set",
    caption="Points a turn. The long-run average counts any penalty for farkles. Floating point.",
)

# %% [markdown]
# <a id="section-opponent"></a>
#
# ## Playing against an opponent
#
# To win a game of two, you should take more risks when you are behind and fewer when you are ahead.
# The card `two-player` adds rules that swap the numbers to bank at. `./run cards` found them with a
# seeded search, which added one rule at a time, each the one that gained most over 3,000 games. The
# card is stored as a file, and scored afresh here. It is for Facebook's rules, to 10,000.

# %%
two_player_card = Farkle("facebook").card("two-player")
nb.value("fcard.endgame-rules", len(tomllib.loads(two_player_card.toml)["rule"]))
two_player_card

# %% [markdown]
# We seat each card opposite the perfect player of [notebook 12](12-two-players.ipynb), and let the
# card start. Both players' turns end with known chances, so the card's chance of winning is solved
# for every pair of scores, without sampling. The perfect player does not adapt to the card's
# mistakes; one who did would win more often.

# %%
cards = {"The card": card}
if nb.at_defaults:
    cards["The card for two players"] = two_player_card
matches = {name: game.evaluate(policy, "win", target=target) for name, policy in cards.items()}
optimal_probability = matches["The card"].best
nb.table(
    "farkle-card-wins",
    ["First player", "Wins", "Loss"],
    [[name, evaluation.value, evaluation.loss] for name, evaluation in matches.items()]
    + [["Best play", optimal_probability, ""]],
    ".2%",
    title="Farkle: how often each card beats a perfect opponent",
    caption=f"""A game to {target:,} {rules_note}, with the card moving first. The loss is the
    difference from best play in that seat. Floating point.""",
)

# %% tags=["hide-input"]
nb.value(
    "fcard.win.best",
    optimal_probability,
    ".2%",
    what="Facebook Farkle for two: the first player's chance under perfect play",
)
for key, evaluation in zip(["head", "two-player"], matches.values()):
    nb.value(
        f"fcard.win.{key}",
        evaluation.value,
        ".2%",
        what=f"Facebook Farkle: the chance of our card '{key}', moving first against perfect play",
    )
    nb.value(f"fcard.win.{key}-loss", 100 * evaluation.loss, ".2f")

if nb.at_defaults:
    minimal_evaluation = Farkle("minimal").evaluate("two-player-minimal", "win")
    quotations = tomllib.loads((claims.PUBLISHED / "quoted" / "farkle.toml").read_text("utf-8"))
    nb.value("fcard.busche-neller", quotations["mental-arithmetic"]["printed"], kind="published")
    nb.value("fcard.win.minimal-loss", 100 * minimal_evaluation.loss, ".2f")
    nb.value("fcard.win.minimal-gap", 200 * minimal_evaluation.loss, ".2f")
    simulation = Farkle("minimal").simulate("two-player-minimal", "win", games=2000, seed=19)
    assert abs(simulation.value - minimal_evaluation.value) < 4 * simulation.error
    show(
        ["Under the rules minimal", "Wins", "Standard error"],
        [
            ["Best play", minimal_evaluation.best, ""],
            ["The card for two players", minimal_evaluation.value, ""],
            [
                f"The same card, in {simulation.games:,} simulated games",
                simulation.value,
                simulation.error,
            ],
        ],
        ".2%",
    )

# %% [markdown]
# Watching the scores cuts the card's loss from {{fcard.win.head-loss}} percentage points to
# {{fcard.win.two-player-loss}}.
#
# Matthew Busche and Todd Neller studied this question before us. In
# [Optimal Play of the Farkle Dice Game](../paper/references.bib#buscheneller2017) (2017) they give
# a method for mental arithmetic, over which optimal play keeps an advantage of
# {{fcard.busche-neller}}. Their game scores only 1s, 5s and triples, as our preset `minimal` does.
# Our search, run for those rules, gives the card `two-player-minimal`, which loses
# {{fcard.win.minimal-loss}} percentage points. What one player loses the other gains, so that moves
# the gap between the two by {{fcard.win.minimal-gap}}. We have read only their abstract, and do not
# know which of these measures they use, nor who starts. Their figure is therefore context, and we
# do not claim to beat it.
#
# ## Exercises
#
# **1.** A friend takes everything and banks at one fixed number. Which number is best?
#
# <details><summary>Solution</summary>
#
# {{fcard.exercise.fixed}}, which is worth {{fcard.exercise.fixed-value}} points a turn. No single
# number does well, because the risk depends so much on the dice left.
#
# </details>
#
# **2.** You hold 200 points and throw 1125. What does the card do? Does best play agree?
#
# <details><summary>Solution</summary>
#
# No keep earns a bonus, so the card chooses 115, which leaves one die. That makes 450, so it banks.
# Best play says: "{{fcard.exercise.advice}}"
#
# </details>
#
# The cell below computes these answers.

# %% tags=["hide-cell"]
values_by_threshold = {
    threshold: game.evaluate(f"bank = {threshold}", on_board=True).value
    for threshold in range(300, 650, 50)
}
max_value = max(values_by_threshold.values())
best_thresholds = [
    threshold for threshold, value in values_by_threshold.items() if value > max_value - 1e-9
]
is_tied = len(best_thresholds) > 1
nb.value(
    "fcard.exercise.fixed",
    " or ".join(map(str, best_thresholds)) if is_tied else best_thresholds[0],
)
nb.value("fcard.exercise.fixed-value", max_value, ".2f")
if nb.at_defaults:
    assert bonuses[1] == bonuses[2] == bonuses[3] and bank_thresholds[1] <= 450
    nb.value("fcard.exercise.advice", game.advise("1125", held=200).words)
