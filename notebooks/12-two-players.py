# %% [markdown]
# # Farkle for two players: who wins, and what skill is worth
#
# **Question.** Two players take turns at Farkle, and the first to bank 10,000 wins. If both play
# perfectly, how often does the first player win? And how much is lost by a player who never looks
# at the opponent's score?
#
# **Answer.** The first player wins {{duel.first}} of games. A player who ignores the opponent and
# races to 10,000 in the fewest turns wins {{duel.fastest}} against a perfect player, starting half
# the games. So watching the opponent adds at most {{duel.watching}} percentage points, which is
# less than the {{duel.starting}} that the first move adds.
# [This table](#table-farkle-against-perfect) also scores two simpler strategies.
#
# The first figure is that of Matt Busche's
# [Maximizing Win Probability in the Game of Farkle](../paper/references.bib#busche2016) (2016), and
# we [prove a range](#section-range) for it. The rules are [Facebook's](../docs/rules.md): a turn
# must bank at least 300, and the third farkle in a row costs 500. As in Busche's work, a floor of
# -2,500 keeps the scores finite. Facebook's game is gone, and we chose the reading of its rules
# that gives Busche's figure. So the match is an assumption, and not a replication: [the
# appendix](#section-readings) has the other readings. All numbers are floating-point, and none is
# simulated.
#
# ## Words
#
# - To **bank** is to end the turn and add its points to your score: you hold 450, and stop.
# - A **farkle** is a throw that scores nothing, such as 2346. It loses the turn's points.
# - A **position** is both players' scores and farkles in a row as a turn begins: say 3,000 and one
#   farkle, against 7,000 and none.
# - A **payoff** says what each way of ending a turn is worth. Here it is the chance of winning
#   afterwards.
# - **Perfect play** has the best chance of winning against an opponent who also plays perfectly.

# %% tags=["parameters"]
rules = "facebook"  # a preset or a rules file
target = None  # the score that wins, if not the rules' own
floor = None  # the lowest score, likewise; 0 makes the game smaller

# %% tags=["hide-input"]
from dataclasses import replace

import numpy as np
import sympy

from compendium import long
from compendium.figures import BLUE, GREY, RED, axes
from compendium.notebook import Notebook, literal
from hotdice import Farkle
from hotdice.farkle import goals, opponents, strategies
from hotdice.farkle.moves import Position
from hotdice.farkle.turn import Turn

nb = Notebook(
    "12-two-players",
    given={"rules": rules, "target": target, "floor": floor},
    defaults={"rules": "facebook", "target": None, "floor": None},
)
changes = {"target": target, "floor": floor}
game = Farkle(rules, **{rule: value for rule, value in changes.items() if value is not None})
rules_label = "Facebook Farkle" if nb.at_defaults else game.name
rules_note = f"Floating point. Rules: {literal(rules_label)}."
TARGET, STEP = game.rules.target, game.rules.step

# %% [markdown]
# ## A tiny game
#
# Suppose that there is no penalty, and that the first bank of any size wins. Let the player to move
# win with chance $W$, and fail to bank with chance $p$. After a farkle the opponent is in the very
# same position, and wins with chance $W$. So $W = (1 - p) + p\,(1 - W)$.
#
# `Turn(rules, payoff)` plays one turn perfectly for any payoff. If every bank pays 1, its value is
# $1 - p$.

# %%
p, W = sympy.symbols("p W")
(closed_form,) = sympy.solve(W - ((1 - p) + p * (1 - W)), W)

sudden_death_rules = replace(
    game.rules, target=STEP, penalty=0, last_turn=False, exact_finish=False
)
failure_probability = 1 - Turn(sudden_death_rules, lambda points: 1, on_board=False).value
assert abs(closed_form.subs(p, failure_probability) - goals.value(sudden_death_rules, "win")) < 1e-9
sympy.Eq(W, closed_form)

# %% [markdown]
# ## The whole game
#
# The full game has the same form. Let $W(\text{me}, \text{you})$ be the chance of the player to
# move. Banking pays $1 - W(\text{you}, \text{me with more points})$, or 1 at the target. A farkle
# pays $1 - W(\text{you}, \text{me after the farkle})$. Some other rules give the opponent one last
# turn; banking the target then pays the chance that this turn falls short.
#
# Banking raises the sum of the two scores, so the library fills its table from the highest sum
# down. Only the penalty leads back to a lower sum, so it repeats that pass until no chance changes
# by more than {{duel.tolerance}}. This takes some seconds the first time. We then check the table
# at positions spread over the game: `solve` plays one turn afresh with the payoffs above, and must
# find the table's own value.

# %%
win_table = game.table("win")
TOLERANCE = 1e-9

for index in np.linspace(0, len(win_table.value) - 1, 40).astype(int):
    state = {field: win_table[field][index].item() for field in win_table if field != "value"}
    assert abs(game.solve("win", **state).value - win_table.value[index]) < TOLERANCE

first_player_value = game.solve("win").value
print(f"The first player wins {first_player_value:.3%} of games")

# %% tags=["hide-input"]
nb.value(
    "duel.first",
    first_player_value,
    ".3%",
    what="Facebook Farkle for two: the first player's chance under perfect play",
)
nb.value(
    "duel.tolerance",
    f"$10^{{{np.log10(TOLERANCE):.0f}}}$",
    kind="exact",
    what="Farkle for two: the solver stops when no chance changes by more than this",
)
nb.value("duel.positions", len(win_table.value))

# %% [markdown]
# <a id="section-range"></a>
#
# ## A proved range
#
# A pass that changes little is a sign that the table is near the truth, but no proof. For a proof
# we keep two tables, one known to be too low and one too high. At first they are 0 and 1
# throughout. The better my opponent's chances after my turn, the worse mine are now. So a turn that
# leads into the high table gives a value that is too low, and one that leads into the low table
# gives one that is too high. Each pass keeps the true chances between the two tables, and brings
# them closer.
#
# To cover rounding, each turn's value is moved outwards by $10^{-11}$. A throw's sum has at most a
# few hundred terms of one sign, so in double precision it is off by less than $10^{-13}$. Under
# Facebook's rules a turn has fewer than 50 throws on average however it is played, as each throw
# may be a farkle. The cut-off of a very long turn adds at most $10^{-15}$.


# %%
def compute_value_bounds(target, floor):
    """Return bounds on the first player's win probability, by interval iteration.

    The iteration stops once the bounds of every state are within 1e-8 of each other.
    """
    rule_set = Farkle("facebook", target=target, floor=floor).rules
    zero_score_index = -floor // rule_set.step
    start_index = (0, zero_score_index, 0, zero_score_index)  # (farkles, score) of each player
    iterations = long.steps(range(1, 200))
    for iteration, (lower, upper) in zip(iterations, opponents.two_player_bounds(rule_set)):
        max_width = (upper - lower).max()
        if max_width < 1e-8:
            return {"low": lower[start_index], "high": upper[start_index], "passes": iteration}
    raise AssertionError(
        f"interval iteration did not converge: iterations={iteration}, max_width={max_width:.1e}"
    )


if nb.at_defaults:
    short_game_bounds = compute_value_bounds(500, floor=-500)
    short_game_value = Farkle("facebook", target=500, floor=-500).solve("win").value
    assert short_game_bounds["low"] < short_game_value < short_game_bounds["high"]

    bounds = long.result(
        "farkle-for-two", compute_value_bounds, target=TARGET, floor=game.rules.floor
    )
    assert bounds["low"] - TOLERANCE < first_player_value < bounds["high"] + TOLERANCE
    print(f"From {bounds['low']:.10f} to {bounds['high']:.10f}, after {bounds['passes']} passes")

# %% tags=["hide-input"]
if nb.at_defaults:
    sides = [("low", "a lower", np.floor), ("high", "an upper", np.ceil)]
    for key, bound_name, round_outwards in sides:
        nb.value(
            f"duel.{key}",
            round_outwards(1e8 * bounds[key]) / 1e8,
            ".6%",
            kind="bounded",
            what=f"Facebook Farkle for two: {bound_name} bound on the first player's chance",
        )

# %% [markdown] tags=["defaults"]
# Under Facebook's rules the first player's chance lies between {{duel.low}} and {{duel.high}}. That
# is a *long computation*: `./run long farkle-for-two` does it, and the notebook reads what it
# stored. Our own table, which took far fewer passes, lies in the range.

# %% [markdown]
# ## A map of the game
#
# The map shows the chance of the player to move. The line of even chances runs a little above the
# diagonal, because having the dice is worth some points. The lines close in towards the end, where
# less time is left to make up a given lead.

# %% tags=["hide-input"]
# Select one state for each pair of scores: no consecutive farkles, and on the board unless at 0.
is_selected = (win_table.score >= 0) & (win_table.opponent >= 0)
is_selected &= (win_table.farkles == 0) & (win_table.opponent_farkles == 0)
for field, score in {"on_board": win_table.score, "opponent_on_board": win_table.opponent}.items():
    is_selected &= win_table.get(field, score > 0) == (score > 0)
scores = np.unique(win_table.score[is_selected])
win_percents = 100 * win_table.value[is_selected].reshape(len(scores), -1).T  # [opponent, mover]

figure, ax = axes(height=3.9)
levels = [
    level
    for level in (1, 10, 25, 50, 75, 90, 99)
    if win_percents.min() < level < win_percents.max()
]
ax.contourf(scores, scores, win_percents, [0, *levels, 100], cmap="Blues", vmax=230)
contours = ax.contour(scores, scores, win_percents, levels, colors="black", linewidths=0.8)

# The labels lie on the antidiagonal where the two scores sum to nine tenths of the target.
mover_indices = np.arange(len(scores) * 9 // 10 + 1)
opponent_indices = mover_indices[::-1]
label_positions = []
for level in levels:
    distances = abs(win_percents[opponent_indices, mover_indices] - level)
    index = np.flatnonzero(distances <= distances.min() + TOLERANCE)[0]  # the first of any ties
    label_positions.append((scores[mover_indices[index]], scores[opponent_indices[index]]))
ax.clabel(contours, fmt="%d%%", fontsize=9, manual=label_positions if nb.at_defaults else False)
diagonal = np.ma.masked_inside(scores, 0.405 * TARGET, 0.51 * TARGET)  # a gap for the label
ax.plot(diagonal, diagonal, ":", color="black", linewidth=1)
ax.set(xlabel="Score of the player to move", ylabel="Opponent's score", aspect="equal")
for axis in (ax.xaxis, ax.yaxis):
    axis.set_major_formatter("{x:,.0f}")
is_exported = (
    is_selected & (win_table.score % (5 * STEP) == 0) & (win_table.opponent % (5 * STEP) == 0)
)
nb.figure(
    "farkle-win-map",
    figure,
    title="Two-player Farkle: the chance of winning, by the two scores",
    alt="""A square map with the mover's score across and the opponent's up. Lines of equal chance
    run beside the diagonal, with higher chances below it, and close in near the target.""",
    rules=rules_label,
    caption="""The chance that the player to move wins under perfect play, when neither has just
    farkled, in floating point. The dotted line marks equal scores.""",
    data={
        "score": win_table.score[is_exported],
        "opponent": win_table.opponent[is_exported],
        "chance": win_table.value[is_exported].round(6),
    },
)

# %% [markdown]
# The opponent's score changes when to bank. A player who leads banks early, and one who trails
# rolls on.


# %% tags=["hide-input"]
def build_chart_row(*percents):
    """Return the scores, win probability and bank thresholds for two `percents` of the target."""
    score, opponent_score = (TARGET * percent // 100 // STEP * STEP for percent in percents)
    turn = goals.solve(game.rules, "win", Position(score=score, opponent=opponent_score))
    charts = [turn.chart(dice_count, up_to=2 * TARGET) for dice_count in DICE_COUNTS]
    thresholds = [ranges[0][0] if ranges else f"over {2 * TARGET:,}" for ranges in charts]
    return [score, opponent_score, turn.value, *thresholds]


DICE_COUNTS = range(1, game.rules.dice + 1)
nb.table(
    "farkle-duel-chart",
    [
        "Score",
        "Opponent",
        "Chance",
        "1 die",
        *(f"{dice_count} dice" for dice_count in DICE_COUNTS[1:]),
    ],
    [build_chart_row(*percents) for percents in [(0, 0), (70, 30), (50, 50), (30, 70), (30, 95)]],
    ".2%",
    title="Two-player Farkle: when to bank, ahead and behind",
    caption=f"""The chance of the player to move, and the fewest points that perfect play banks with
    each number of dice left. No farkles in a row. {rules_note}""",
)

# %% [markdown]
# ## The fairest head start
#
# Give the second player some points to begin with, and look for the chance nearest to a half.
# Matthew Busche and Todd Neller did this in
# [Optimal Play of the Farkle Dice Game](../paper/references.bib#buscheneller2017) (2017), for what
# we call the *minimal* rules: only ones, fives and triples score, with no minimum and no penalty.
# We have their figure at second hand.

# %%
games = {"facebook": game, "minimal": Farkle("minimal")} if nb.at_defaults else {"chance": game}
head_starts = range(0, min(500, TARGET - 1) + 1, STEP)
head_start_values, fairest_indices = {}, {}
for name, variant in games.items():
    head_start_values[name] = np.array(
        [variant.solve("win", score=0, opponent=points).value for points in head_starts]
    )
    imbalances = abs(head_start_values[name] - 0.5)
    tied_indices = np.flatnonzero(imbalances <= imbalances.min() + TOLERANCE)
    fairest_indices[name] = tied_indices[0]  # all ties are printed, and the smallest is recorded
    head_start_text = " or ".join(str(head_starts[index]) for index in tied_indices)
    print(f"{variant.name}: the fairest head start up to 500 is {head_start_text}")

# %% tags=["hide-input"]
if nb.at_defaults:
    for name, probabilities in head_start_values.items():
        nb.value(f"duel.head-start-{name}", head_starts[fairest_indices[name]])
        nb.value(f"duel.fair-{name}", probabilities[fairest_indices[name]], ".2%")
    nb.value(
        "duel.first-minimal",
        head_start_values["minimal"][0],
        ".3%",
        what="Farkle for two, minimal rules: the first player's chance under perfect play",
    )
    nb.check("busche.head-start", head_starts[fairest_indices["minimal"]])

# %% [markdown]
# Under the minimal rules the first player wins {{duel.first-minimal}} from level scores, and
# {{duel.fair-minimal}} against a head start of {{duel.head-start-minimal}}. Under Facebook's the
# fairest is {{duel.head-start-facebook}}, which leaves {{duel.fair-facebook}}. In the plot, the
# fairest head start is the mark nearest to the grey line.

# %% tags=["hide-input"]
figure, ax = axes(height=2.6)
ax.axhline(50, color=GREY, linewidth=0.8, linestyle="-")
for probabilities, style, colour in zip(head_start_values.values(), ["o-", "s--"], [BLUE, RED]):
    ax.plot(head_starts, 100 * probabilities, style, color=colour)
ax.set(xlabel="Second player's head start", ylabel="First player wins (%)")
if nb.at_defaults:
    ax.legend(ax.lines[1:], ["Facebook", "Minimal"])
nb.figure(
    "farkle-head-start",
    figure,
    title="Two-player Farkle: the first player's chance against a head start",
    alt="The first player's chance falls steadily from above a half as the head start grows.",
    rules="Facebook and minimal Farkle" if nb.at_defaults else rules_label,
    caption="Both play perfectly. The grey line marks an even game. Floating point.",
    data={"head_start": head_starts}
    | {name: head_start_values[name].round(6) for name in reversed(head_start_values)},
)

# %% [markdown]
# ## Ignoring the opponent
#
# Now let the perfect player meet three strategies of [notebook 11](11-race.ipynb), none of which
# looks at the opponent. *Best turn* plays for the most points in each turn. *Best average* also
# allows for the penalty. Both are *finishing*: they bank the target as soon as they can. *Fastest*
# reaches the target in the fewest expected turns.
#
# Each turn of either player ends with known chances. So the equation for $W$ holds with those
# chances in place of the best turn, and is solved in the same way. The perfect player keeps to the
# table above, and does not try to exploit its rival. The first run takes under a minute. A whole
# game of `zilch`, whose turns can be very long, takes about a minute and 1 GB.

# %%
policies = {
    "Best turn, finishing": strategies.best(game.rules, "turn", finishing=True),
    "Best average, finishing": strategies.best(game.rules, "average", finishing=True),
    "Fastest": strategies.best(game.rules, "race"),
}
matches = strategies.against_perfect_play([*policies.values()])
# No policy does better against perfect play than perfect play does, in either seat.
assert (matches.first < first_player_value + 1e-5).all()
assert (matches.second < 1 - first_player_value + 1e-5).all()

# %% tags=["hide-input"]
mean_probabilities = (matches.first + matches.second) / 2
for key, name, probability in zip(["turn", "average", "fastest"], policies, mean_probabilities):
    nb.value(
        f"duel.{key}",
        probability,
        ".2%",
        what=f"Facebook Farkle: the chance against perfect play, each seat in turn ({name})",
    )
nb.value("duel.average-first", matches.first[1], ".2%")
nb.value(
    "duel.average-loss",
    100 * (0.5 - mean_probabilities[1]),
    ".2f",
    what="Facebook Farkle for two: the percentage points that best-average play gives up",
)
nb.value("duel.own-score", 100 * (mean_probabilities[2] - mean_probabilities[1]), ".2f")
nb.value(
    "duel.watching",
    100 * (0.5 - mean_probabilities[2]),
    ".2f",
    what="Facebook Farkle: the most percentage points that seeing a perfect player's score adds",
)
nb.value(
    "duel.starting",
    100 * (first_player_value - 0.5),
    ".2f",
    what="Facebook Farkle for two: the percentage points that going first adds",
)
last_turn_note = "Both players play a last turn perfectly. " if game.rules.last_turn else ""
nb.table(
    "farkle-against-perfect",
    ["Strategy", "Playing first", "Playing second", "Each half the time"],
    [
        *zip(policies, matches.first, matches.second, mean_probabilities),
        ["Perfect", first_player_value, 1 - first_player_value, 0.5],
    ],
    ".2%",
    title="Two-player Farkle: how often each strategy beats perfect play",
    caption=f"""A *finishing* strategy banks the target as soon as it can. Only perfect play looks
    at the opponent. {last_turn_note}{rules_note}""",
)

# %% [markdown]
# The best-average player wins {{duel.average}}, which is {{duel.average-loss}} percentage points
# short of an even game. Not all of that comes from ignoring the opponent: the fastest strategy wins
# back {{duel.own-score}} by watching only its own score. The remaining {{duel.watching}} is the
# most that watching the opponent can be worth. It may be worth less, since we have not shown that
# the fastest strategy is the best of those that ignore the opponent.
#
# Going first is worth more than all of this: a best-average player who starts wins
# {{duel.average-first}} of games against a perfect one.
#
# ## Exercises
#
# **1.** In the tiny game, what is $W$ when a turn fails to bank {{duel.exercise.fails}} of the
# time? Why is it so far above the full game's?
#
# <details><summary>Solution</summary>
#
# It is {{duel.exercise.tiny}}. In any game, starting puts you about half a turn ahead. That nearly
# decides a game of one turn, but is small beside the luck of a game of twenty.
#
# </details>
#
# **2.** Under the rules of the boxed game (`classic`), the opponent gets one last turn to beat
# whoever reaches the target. Take a short game to 2,000. You have 1,500 and your opponent 1,950.
# Would you rather bank 450 or 500?
#
# <details><summary>Solution</summary>
#
# 450, which wins {{duel.exercise.short}} of the time against {{duel.exercise.reach}}. Reaching the
# target with so small a lead hands the opponent an easy last turn. Under this rule more points can
# be worse, so the solver has to try every legal choice of dice, not only those that score most.
#
# </details>
#
# The cell below computes these answers. [Notebook 13](13-goals-compared.ipynb) puts all the goals
# in one table.

# %% tags=["hide-cell"]
if nb.at_defaults:
    endgame_state = Position(score=1500, opponent=1950, target=2000)
    classic_turn = goals.solve(Farkle("classic").rules, "win", endgame_state)
    assert classic_turn.bank(450) > classic_turn.bank(500) and matches.first[1] > 0.5
    assert mean_probabilities[2] > mean_probabilities[:2].max() + TOLERANCE
    assert 0.5 - mean_probabilities[2] < first_player_value - 0.5
    nb.value("duel.exercise.fails", failure_probability, ".1%")
    nb.value("duel.exercise.tiny", closed_form.subs(p, failure_probability), ".1%")
    nb.value("duel.exercise.short", classic_turn.bank(450), ".1%")
    nb.value("duel.exercise.reach", classic_turn.bank(500), ".1%")

# %% [markdown] tags=["defaults"]
# <a id="section-readings"></a>
#
# ## Appendix: Busche's two figures
#
# The two articles leave some of Facebook's rules open, and of Busche's we have read only the
# opening. Here is the first player's chance if any one point is read in another way. Each is a game
# to solve, so together they are a long computation.


# %% tags=["hide-input"]
def solve_readings(readings, target):
    """Return the first player's win probability under each set of rule changes in `readings`."""
    variants = [Farkle("facebook", target=target, **rule_changes) for rule_changes in readings]
    return [variant.solve("win").value for variant in long.steps(variants)]


READINGS = {
    "Ours": {},
    "Four alike and a pair are three pairs": {"four_and_pair": 750},
    "Each die beyond three alike doubles the score": {"four_or_more": "doubling"},
    "Hot dice must be thrown again": {"must_roll_hot_dice": True},
    "Only a first bank needs 300": {"bank_minimum": 0, "opening_minimum": 300},
    "The opponent gets a last turn": {"last_turn": True},
}
if nb.at_defaults:
    assert abs(solve_readings([{"floor": -500}], 500)[0] - short_game_bounds["low"]) < 1e-8
    readings = [*READINGS.values()]
    probabilities = long.result("farkle-readings", solve_readings, readings=readings, target=TARGET)
    assert abs(probabilities[0] - first_player_value) < 1e-8
    nb.table(
        "farkle-readings",
        ["Reading of the rules", "The first player wins"],
        zip(READINGS, probabilities),
        ".3%",
        title="Two-player Farkle: the first player's chance under each reading of the rules",
        caption="Facebook's rules, with one point changed at a time. Floating point.",
    )
    nb.check("busche.first-player", probabilities[1], assuming=first_player_value)

    points_needed = np.maximum(TARGET - win_table.score, game.rules.minimum())
    turn_state_count = game.rules.dice * int((points_needed // STEP).sum())
    nb.check("busche.states", len(win_table.value), assuming=turn_state_count)

# %% [markdown] tags=["defaults"]
# Our table holds the {{duel.positions}} positions at the start of a turn. Busche's count of states
# is far larger, and seems to include the moments within a turn. We get his count if each position
# has one to six dice in hand, and any number of points held short of what would win. We fitted this
# way of counting to his figure, so that match is an assumption too.
