# %% [markdown]
# # Farkle for three players: what each seat is worth
#
# **Question.** Three people take turns at Farkle, and each plays for their own chance of banking
# the target first. How often does each of them win? What head starts would make the game fair?
#
# **Answer.** In the real game to {{three.target}}, we find strategies under which the first player
# wins {{three.first}} of games, the second {{three.second}} and the third {{three.third}}
# ([the table](#table-farkle-three-seats)). They are very nearly an equilibrium: from the start, no
# player can add {{three.gain}} to their chance by playing in any other way. Head starts of
# {{three.head-second}} for the second player and {{three.head-third}} for the third are the
# fairest of those up to 600. An exact equilibrium exists, but we have not proved that its chances
# are the same as these, nor that it is the only one.
#
# The [rules](../docs/rules.md) are those that we call *minimal*: only ones, fives and triples
# score, any score may be banked, and there is no penalty for farkles. All numbers are
# floating-point, and none is simulated. We found no published value for any seat, though our search
# was not systematic, and we have read the nearest works only in part. The program
# [go-farkle](../paper/references.bib#gofarkle) counts the states of a game for three, and gives no
# result.
#
# ## Words
#
# - To **bank** is to end the turn and add its points to your score. A **farkle** is a throw that
#   scores nothing, such as 2346. It loses the turn's points.
# - A **seat** is a place in the playing order. The first seat is the player about to move.
# - A **position** is the three scores as a turn begins, in that order: say 500, 0 and 1,200.
# - A **strategy** gives a move for every throw in every position. It is **pure** if no move is left
#   to chance, as "bank if a coin shows heads" would be.
# - A player's **best reply** is their best strategy when the other two strategies are known.
# - An **equilibrium** is three strategies, each a best reply to the other two from every position.

# %% tags=["parameters"]
rules = "minimal"  # a preset or a rules file; any penalty is left out
target = 10_000  # under other parameters this game is solved here, which takes minutes
small = 2000  # the target of a shorter game, which is always solved here

# %% tags=["hide-input"]
from dataclasses import replace

import numpy as np

from compendium import long
from compendium.figures import GREY, axes
from compendium.notebook import Notebook, literal, show
from hotdice import Farkle
from hotdice.farkle import opponents
from hotdice.farkle.turn import Turn

nb = Notebook(
    "22-farkle-three-players",
    given={"rules": rules, "target": target, "small": small},
    defaults={"rules": "minimal", "target": 10_000, "small": 2000},
)
base_game = Farkle(rules)
full_rules = replace(base_game.rules, target=target, penalty=0)
short_rules = replace(full_rules, target=small)
rules_label = base_game.name + (" with no penalty" if base_game.rules.penalty else "")
rules_note = f"Floating point. Rules: {literal(rules_label)}."
SEATS = ["first", "second", "third"]
NOISE_EXPONENT = -11  # a difference below this power of ten is solver tolerance and rounding
TOLERANCE = 10.0**NOISE_EXPONENT


def format_upper_bound(value):
    """Return the smallest power of ten above `value` as LaTeX, and at least TOLERANCE."""
    exponent = next(n for n in range(NOISE_EXPONENT, 2) if value < 10.0**n)
    return f"$10^{{{exponent}}}$"


# %% [markdown]
# ## From two players to three
#
# With two players ([notebook 12](12-two-players.ipynb)), what one gains the other loses, so one
# number describes a position. With three, a move can also shift chances between the other two. So
# we keep all three chances, and call them $W(a, b, c)$ for the scores $a$, $b$ and $c$.
#
# After banking $t$ points the mover goes to the back of the queue, and the position is
# $(b, c, a + t)$. After a farkle it is $(b, c, a)$. The mover plays the turn that is best for their
# own chance, and that turn fixes the chances of the other two as well.
#
# Banking raises the sum of the scores, so the library works from the highest sum down. A farkle
# only rotates the scores, so $(a, b, c)$, $(b, c, a)$ and $(c, a, b)$ are solved together. Given
# the three turns, their chances follow from linear equations. Each player then changes to their
# best turn, until nobody can gain.
#
# ## Is it an equilibrium?
#
# Fix the strategies of two players. The third then faces a game of chance alone, whose best play
# can be found outright. What that best reply wins beyond the solution's chance is the player's
# *gain*. This check does not depend on how the solution was found, and we make it for a game that
# starts from every position.


# %%
HEAD_START_COUNT = 13  # the head starts are 0 to 12 steps


def convert_to_array(table):
    """Return a library table as an array at [mover's score, next, last, seat], in steps."""
    score_count = round(len(table.score) ** (1 / 3))
    by_seat = np.stack([table[seat] for seat in SEATS], axis=1)
    return by_seat.reshape(score_count, score_count, score_count, 3)


def summarize_solution(rules, target):
    """Solve a game and its best responses, and return the values that this notebook quotes."""
    rule_set = replace(Farkle(rules).rules, target=target, penalty=0)
    W = convert_to_array(opponents.table(rule_set))
    best_response_gains = convert_to_array(opponents.reply_gains(rule_set))
    assert np.allclose(W.sum(axis=3), 1, rtol=0, atol=1e-11)
    diagonal, head_starts = np.arange(len(W)), slice(HEAD_START_COUNT)
    return {
        "level": W[diagonal, diagonal, diagonal].T,  # [seat, the score of all three]
        "after a first bank": W[0, 0].T,  # [seat, the last player's score]
        "head starts": W[0, head_starts, head_starts].reshape(-1, 3).T,
        "gain from the start": best_response_gains[0, 0, 0].max(),
        "gain from a head start": best_response_gains[0, head_starts, head_starts].max(),
        "gain from anywhere": best_response_gains.max(),
        "unsettled": len(opponents.unsettled(rule_set).gain),
    }


short_summary = summarize_solution(rules, small)
if nb.at_defaults:
    full_summary = long.result("farkle-for-three", summarize_solution, rules=rules, target=target)
else:
    full_summary = summarize_solution(rules, target)
start_probabilities = np.array(full_summary["level"])[:, 0]
show(["Seat", "Chance"], zip(SEATS, start_probabilities), ".4%")

# %% [markdown]
# The game to 10,000 is a *long computation*: `./run long farkle-for-three` does it, and the
# notebook reads what that stored. We check it in two ways. Near its end it must be the shorter
# game, which we have just solved. And its first turn, played again by the plain solver of [notebook
# 07](07-best-turn.ipynb), must give all three chances back.

# %%
if nb.at_defaults:
    endgame_values = np.array(full_summary["level"])[:, -small // full_rules.step :]
    assert np.allclose(endgame_values, short_summary["level"], atol=1e-10)

    # At [seat, steps banked]. The mover becomes the third seat, and banking the target wins.
    rotated_values = np.roll(full_summary["after a first bank"], 1, axis=0)
    next_values = np.column_stack([rotated_values, [1, 0, 0]])

    def get_next_values(points):
        """Return each seat's win probability after the first player banks `points`."""
        return next_values.take(points // full_rules.step, axis=1, mode="clip")

    turn = Turn(full_rules, lambda points: get_next_values(points)[0], farkle=next_values[0, 0])
    distribution = turn.distribution()
    backed_up_values = get_next_values(distribution.scores) @ distribution.chances
    assert np.allclose(backed_up_values, start_probabilities, rtol=0, atol=1e-10)

# %% [markdown]
# The table has both games. At the defaults it also has a short game under the *classic* rules,
# where a first bank must be at least 500, and reaching the target starts a **last round**: each
# other player gets one more turn, and the highest score wins. A tie goes to whoever had that score
# first.

# %% tags=["hide-input"]
variants = [(rules_label, short_rules), (rules_label, full_rules)]
summaries = [short_summary, full_summary]
if nb.at_defaults:
    variants.append(("classic", Farkle("classic", target=1000).rules))
    summaries.append(summarize_solution("classic", 1000))
    assert max(summary["gain from anywhere"] for summary in summaries) < 1e-4
GAME_DESCRIPTION = f"Farkle for three to {target:,}, minimal rules"
nb.value("three.target", target, what="Farkle for three: the target of the game that we solve")
for key, origin in {
    "gain": "the start",
    "head-gain": "a head start",
    "any-gain": "anywhere",
}.items():
    nb.value(
        f"three.{key}",
        format_upper_bound(full_summary[f"gain from {origin}"]),
        kind="floating-point",
        what=f"""{GAME_DESCRIPTION}: more than any one player gains by another strategy, from
        {origin}""",
    )
nb.value(
    "three.unsettled",
    full_summary["unsettled"],
    what=f"{GAME_DESCRIPTION}: the positions whose replies do not settle",
)
nb.value(
    "three.positions",
    len(full_summary["level"][0]) ** 3,
    what=f"{GAME_DESCRIPTION}: the number of positions",
)
for seat, probability in zip(SEATS, start_probabilities):
    nb.value(
        f"three.{seat}", probability, ".2%", what=f"{GAME_DESCRIPTION}: the {seat} player's chance"
    )
rows = []
for (name, rule_set), summary in zip(variants, summaries):
    seat_probabilities = np.array(summary["level"])[:, 0]
    gains = [summary["gain from the start"], summary["gain from anywhere"]]
    rows.append(
        [literal(name), rule_set.target, *seat_probabilities, *map(format_upper_bound, gains)]
    )
nb.table(
    "farkle-three-seats",
    ["Rules", "Target", "First", "Second", "Third", "Gain from the start", "From anywhere"],
    rows,
    ".4%",
    title="Three-player Farkle: each seat's chance of winning",
    caption="""The chances from the start. No one player can add as much as the last two columns to
    their chance by another strategy, where 1 is a certain win. Floating point.""",
)

# %% [markdown]
# A game for three may have several equilibria with different chances. [Notebook
# 25](25-no-pure-equilibrium.ipynb) shows that one exists, and that in short games all agree. An
# equilibrium does not protect a player from two others who gang up, or who play badly.
#
# ## A position with no pure equilibrium
#
# At {{three.unsettled}} of the long game's {{three.positions}} positions the replies have not
# settled after twelve rounds: one player's change makes another change, which makes the first
# change back. In the game to {{three.small}} this happens when the scores are {{three.circle}}.
#
# Going round in a circle does not prove that no pure equilibrium exists, so we try every candidate.
# With later play fixed, a player's best turn depends on one number: what a farkle is worth to them.
# The library lists every turn that is best for some worth from 0 to 1, and then drops those that
# bounds on the chances rule out. Each row below is one of the combinations that remain.

# %%
unconverged_states = opponents.unsettled(short_rules)
unconverged_count = len(unconverged_states.gain)
if unconverged_count:
    score_fields = ("score", "second_score", "third_score")
    scores = [int(unconverged_states[field][0]) for field in score_fields]
    candidates = opponents.pure_candidates(short_rules, scores)
    # Both arrays are at [candidate, seat].
    farkle_probabilities = np.column_stack([candidates[f"{seat}_farkle"] for seat in SEATS])
    deviation_gains = np.column_stack([candidates[f"{seat}_gain"] for seat in SEATS])
    min_deviation_gain = deviation_gains.max(axis=1).min()
    print(f"At {scores}, somebody always gains at least {min_deviation_gain:.1e}")
else:
    print("Every position of this game settles.")

# %% tags=["hide-input"]
if unconverged_count:
    nb.value(
        "three.small", small, what="Farkle for three, minimal rules: the target of the shorter game"
    )
    nb.value("three.circle", "{:,}, {:,} and {:,}".format(*scores))
    nb.value("three.circle-gain", 1e6 * min_deviation_gain, ".2f")
    rows = []
    for probabilities, gains in zip(farkle_probabilities, deviation_gains):
        deviating_seats = np.extract(gains > gains.max() - TOLERANCE, SEATS)  # with ties
        rows.append([*probabilities, " or ".join(deviating_seats), 1e6 * gains.max()])
    nb.table(
        "farkle-no-pure-equilibrium",
        [
            "First farkles",
            "Second farkles",
            "Third farkles",
            "Who would change",
            "Gain, millionths",
        ],
        rows,
        [".6%", ".6%", ".6%", "", ".2f"],
        title="Three-player Farkle: the candidates for a pure equilibrium at one position",
        caption=f"""The scores are {scores[0]:,}, {scores[1]:,} and {scores[2]:,}, and the target is
        {small:,}. Each player's turn is identified by its chance of ending in a farkle. The gain is
        in the chance of winning, for the player who gains most by another turn. {rules_note}""",
    )
if nb.at_defaults:
    assert unconverged_count == 1 and min_deviation_gain > 1e-7

# %% [markdown]
# In every row somebody gains by changing, and by at least {{three.circle-gain}} millionths, which
# is far above rounding error. So these scores have no pure equilibrium in which a player repeats
# the same turn whenever the position comes back, given our solution for the higher scores. An exact
# equilibrium of that sort has to leave a move to chance: [notebook
# 25](25-no-pure-equilibrium.ipynb) proves this in whole numbers, and finds it. The library keeps
# the pure turns with the least to gain, and the best replies above include that gain.
#
# ## Fair head starts
#
# Give the second and third players some points to begin with. We call a pair of head starts fairest
# if it leaves the smallest gap between the best seat and the worst.

# %%
head_start_count = min(len(full_summary["level"][0]), HEAD_START_COUNT)
# At [second player's head start, third player's head start, seat], in steps.
head_start_values = np.transpose(full_summary["head starts"]).reshape(head_start_count, -1, 3)
imbalances = np.ptp(head_start_values, axis=2)
fairest_pairs = np.argwhere(imbalances < imbalances.min() + TOLERANCE).tolist()
for second_steps, third_steps in fairest_pairs:  # one table for each tied pair
    head_starts = [0, second_steps * full_rules.step, third_steps * full_rules.step]
    rows = zip(SEATS, head_starts, head_start_values[second_steps, third_steps])
    show(["Seat", "Head start", "Chance"], rows, ".2%")
second_steps, third_steps = fairest_pairs[0]  # the lexicographically smallest pair is recorded

# %% tags=["hide-input"]
nb.value(
    "three.head-second",
    second_steps * full_rules.step,
    what="Farkle for three, minimal rules: the fairest head start for the second player",
)
nb.value(
    "three.head-third",
    third_steps * full_rules.step,
    what="Farkle for three, minimal rules: the fairest head start for the third player",
)
nb.value(
    "three.head-gap",
    100 * imbalances.min(),
    ".1f",
    what="Farkle for three: the best chance less the worst after head starts, in percentage points",
)
plotted_steps = np.arange(0, min(head_start_count, max(2 * third_steps, 4) + 1), 2)
plotted_points = plotted_steps * full_rules.step
curves = head_start_values[plotted_steps // 2, plotted_steps].T
figure, ax = axes(height=2.8)
ax.axhline(100 / 3, color=GREY, linewidth=0.8, linestyle="-")
for seat, probabilities, marker in zip(SEATS, curves, "os^"):
    ax.plot(plotted_points, 100 * probabilities, marker=marker, label=f"{seat.title()} player")
ax.set(xlabel="Third player's head start (the second gets half)", ylabel="Chance of winning (%)")
ax.legend(ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1))
nb.figure(
    "farkle-three-head-starts",
    figure,
    title="Three-player Farkle: each seat's chance against the head starts",
    alt="""As the head starts grow, the first player's chance falls and the third's rises. They
    cross near a third, where the second player's chance stays throughout.""",
    rules=f"{rules_label}, to {target:,}",
    caption="The grey line marks a chance of one third. Floating point.",
    data={"third_head_start": plotted_points} | dict(zip(SEATS, curves.round(6))),
)

# %% [markdown]
# The fairest pair leaves a gap of {{three.head-gap}} percentage points. From none of these head
# starts does a best reply gain {{three.head-gain}}.
#
# ## Larger tables
#
# Each further player multiplies the positions by the number of scores, so four are out of reach. So
# are three with a penalty, which adds runs of farkles to a position and lets scores fall. For these
# games, `advise` estimates $W$ from the solved game for two.
#
# The **odds against** a player with chance $p$ are $(1 - p) / p$: a chance of 25% is 3 to 1
# against. We add up the odds against a player in a game with each rival alone. If you would beat
# one rival half the time (1 to 1) and another a quarter of the time (3 to 1), the estimate is 4 to
# 1 against, or 20%. The estimates are scaled to add up to 1, and the coming turn is played
# perfectly against them. A last round is small enough to be solved outright, for any number of
# players.
#
# With three players we can measure what this advice costs. One player follows it for the whole
# game, and the other two keep to the solution. We use the short games.

# %%
short_variants = [(name, rule_set) for name, rule_set in variants if rule_set is not full_rules]
regrets = [opponents.approximation(rule_set).loss.values() for _, rule_set in short_variants]

# %% tags=["hide-input"]
nb.value("three.advice-loss", 100 * max(map(max, regrets)), ".3f")
nb.table(
    "farkle-table-advice",
    ["Rules", "Target", "First", "Second", "Third"],
    [
        [literal(name), rule_set.target, *(100 * regret for regret in seat_regrets)]
        for (name, rule_set), seat_regrets in zip(short_variants, regrets)
    ],
    ".3f",
    title="Three-player Farkle: what the approximate advice loses",
    caption="""Percentage points of the chance of winning, lost over a whole game by the one seat
    that follows the advice. Floating point; nothing is sampled.""",
)

# %% [markdown]
# The largest loss is {{three.advice-loss}} percentage points a game. We have no solution to measure
# against with four players or more, or with a penalty, so the loss there may be larger. Here is the
# advice for a player who trails at a table of four.

# %%
score, *opponent_scores = (
    small * percent // 100 // full_rules.step * full_rules.step for percent in (50, 70, 40, 80)
)
short_game = Farkle(short_rules if base_game.rules.penalty else rules, target=small)
short_game.advise("114", held=300, goal="win", score=score, opponents=opponent_scores)
