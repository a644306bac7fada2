# %% [markdown]
# # Yahtzee for two players
#
# **Question.** Two people play Yahtzee, and each wants to win, whatever the score. Is it better to
# go first or second? How much does it help to watch the opponent, and when should you gamble?
#
# **Answer.** Go second. With perfect play by both, and a tie counting half, we prove that the first
# player's chance is less than one half, under the free joker and under the forced joker. The gap
# seems to be small. Under `free-joker`, which [notebook 03](03-optimal-yahtzee.ipynb) states, the
# first player's chance is at least {{yahtzee-win.order.first.percent}}. Between two players who
# watch each other's scorecards it is {{yahtzee-win.first.percent}}, and against an opponent who
# plays for the best average score, such a player has {{yahtzee-win.edge.percent}}. Those two
# figures are simulated, with their standard errors. They are for a strategy that is good but not
# perfect: we estimate that it gives up {{yahtzee-win.loss.whole}} percentage points in a game,
# which is far more than those errors. Play for the average while the game is about even. Gamble
# more the further your chance falls below one half, and play safer the further it rises above.
#
# [Jakub Pawlewicz](../paper/references.bib#pawlewicz2010) showed that the whole game has trillions
# of positions, and proposed a strategy of the kind that we use. [A program for
# Kniffel](../paper/references.bib#kniffel), a German variant, has a similar one. [Jon
# McLoone](../paper/references.bib#mcloone2019) explains the advantage of moving last with one die.
# [arclabs561/games](../paper/references.bib#arclabs) published the best reply for a player who sees
# nothing of the opponent's game, which we check, and [T. J.
# Perkins](../paper/references.bib#perkins2019) studies such play in tournaments.
# [dlangk/yatzy](../paper/references.bib#dlangk) has results for Scandinavian Yatzy. We found no
# published chance for the first player in Yahtzee, and no proof of which seat is better; but of
# Pawlewicz's paper we have read only the abstract.
#
# The cell below sets the rules (a preset or a rules file), how many of their boxes to play with
# (`"all"`, or the last so many), the number of games in each simulation, and the number of their
# endgames to solve. At the defaults, the passes over the whole game are *long computations*:
# `./run long` does them, and the notebook reads what it stored. Other values run them here, which
# takes a few minutes for a whole scorecard.

# %% tags=["parameters"]
rules = "free-joker"
boxes = "all"
games = 4000
endgames = 100

# %% tags=["hide-input"]
from collections import defaultdict
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import chain, combinations, groupby

import numpy as np

from compendium import long
from compendium.figures import BLUE, GREY, RED, axes
from compendium.notebook import Notebook, literal, show
from hotdice import Yahtzee
from hotdice.dice import spell
from hotdice.yahtzee import opponents, strategies
from hotdice.yahtzee.moves import FINISHED, Position, entries, play, start, upper_totals
from hotdice.yahtzee.opponents import Match
from hotdice.yahtzee.rules import UPPER, box_name, points
from hotdice.yahtzee.small.hands import ROLLS, solve_turn
from hotdice.yahtzee.turn import TOLERANCE, Turn

nb = Notebook(
    "21-yahtzee-two-players",
    given={"rules": rules, "boxes": boxes, "games": games, "endgames": endgames},
    defaults={"rules": "free-joker", "boxes": "all", "games": 4000, "endgames": 100},
)


def build_game(rules, boxes):
    """Return the game of `rules`, restricted to its last `boxes` boxes unless that is "all"."""
    full_game = Yahtzee(rules)
    return full_game if boxes == "all" else Yahtzee(rules, boxes=full_game.rules.boxes[-boxes:])


game = build_game(rules, boxes)
round_count = len(game.rules.boxes)


def build_state(*open_boxes):
    """Return the state with the `open_boxes` that the rules define, or else with their last box."""
    defined_boxes = [box for box in open_boxes if box in game.rules.boxes]
    return Position(frozenset(defined_boxes or game.rules.boxes[-1:]))


def format_open_boxes(state):
    return ", ".join(box_name(box) for box in game.rules.boxes if box in state.open)


# %% [markdown]
# ## Endgames, solved outright
#
# A player's *position* is their open boxes, their upper total and the points in their Yahtzee box.
# An *entry* is a box and the points written in it. The *lead* is the score of the player about to
# move, less the other's: with 180 against 200 it is −20. A *chance* always counts a tie as half a
# win, so the two players' chances add up to 1.
#
# The players go *turn about*: one turn each, which makes a *round*. Let $W$ be the mover's chance
# when both play perfectly. After an entry that gains $g$ points, the other player is to move, and
# whatever they do not win is ours:
#
# $$W(\text{mine}, \text{theirs}, \text{lead}) = \text{one turn, in which an entry is worth }
# 1 - W(\text{theirs}, \text{my next position}, -\text{lead} - g).$$


# %%
@cache
def compute_win_probability(state, opponent_state, lead):
    """Return W by negamax. `opponent_state` has as many open boxes as `state`, or one fewer."""
    if not state.open:
        return (1 + np.sign(lead)) / 2

    def compute_entry_value(entry):
        reward, next_state = play(game.rules, state, entry)
        return 1 - compute_win_probability(opponent_state, next_state, -lead - reward)

    return Turn(game.rules, state, compute_entry_value).value


chance_only = build_state("chance")
last_round_value = compute_win_probability(chance_only, chance_only, 0)
compiled_value = opponents.chance(game.rules, Match(chance_only, chance_only, 0))
assert abs(last_round_value - compiled_value) < 1e-14
nb.value(
    "yahtzee-win.last-box",
    last_round_value,
    ".2%",
    what="Yahtzee for two: the mover's chance with level scores and only Chance open",
)
show(
    ["Open for both", "Lead", "The mover's chance"],
    [[format_open_boxes(chance_only), 0, last_round_value]],
    ".4%",
)

# %% [markdown]
# With only Chance left each and the scores level, the mover's chance is {{yahtzee-win.last-box}}.
# The second player does better, because they know what they must beat. The library solves the same
# equation in compiled code, usually in under a second for five boxes each.
#
# The lead changes the best move. In the next example both players have Large Straight, Yahtzee and
# Chance open, and the mover's first roll is 34555. A *keep* is the dice that are not rerolled.
# Keeps whose chances differ by less than `TOLERANCE` are tied, and the table joins them with "or".

# %%
example_state = build_state("large-straight", "yahtzee", "chance")
q_values_by_lead = {}
for lead in range(-80, 81, 4):
    turn = opponents.turn(game.rules, Match(example_state, example_state, lead))
    q_values_by_lead[lead] = turn.keeps((3, 4, 5, 5, 5), rerolls=2)


# %% tags=["hide-input"]
def format_optimal_keeps(lead):
    """Return the keeps that are tied for the maximum action value at `lead`, as text."""
    q_values = q_values_by_lead[lead]
    threshold = max(q_values.values()) - TOLERANCE
    optimal_keeps = [spell(keep) or "none" for keep in q_values if q_values[keep] > threshold]
    return "any" if len(optimal_keeps) == len(q_values) else " or ".join(optimal_keeps)


rows = []
for keeps_text, group in groupby(q_values_by_lead, key=format_optimal_keeps):
    leads = list(group)
    first_value, last_value = (max(q_values_by_lead[leads[index]].values()) for index in (0, -1))
    lead_range = f"{leads[0]:+} to {leads[-1]:+}"
    rows.append([lead_range, keeps_text, f"{first_value:z.1%} to {last_value:z.1%}"])
solitaire_move = game.advise("34555", open=example_state.open, upper=0).moves[0]
nb.value("yahtzee-win.example.average", solitaire_move.words)
nb.table(
    "yahtzee-keep-by-lead",
    ["Lead", "Best keep", "Chance of winning"],
    rows,
    title="Yahtzee for two: the best keep at each lead",
    caption=f"""The best keep from a first roll of 34555, at every fourth lead, when both players
    have {format_open_boxes(example_state)} open ({literal(game.name)}; floating point).""",
)

# %% [markdown]
# For the best average you would {{yahtzee-win.example.average}}, and try for the straight. That is
# also the way to win a close game. Far behind, a straight is not enough, and the three fives are
# kept for a Yahtzee.
#
# <a id="section-second"></a>
#
# ## It is better to go second
#
# Let $V$ be the first player's chance in the whole game, when both play perfectly. There are far
# too many positions to compute it. Yet we can prove that $V < 1/2$, with a symmetry and a few small
# endgames.
#
# ### The endgames
#
# Suppose that a player has ended every turn so far with the dice 11112, and has two boxes left.
# Those two boxes then fix the whole scorecard. There are {{yahtzee-win.level.count}} ways to choose
# them. Call it a *level endgame* when both players have the same one of these scorecards, and so
# the same score.
#
# **Lemma.** In every level endgame, under the free joker and under the forced joker, the first
# player's chance with perfect play is less than one half.
#
# Some of the chances are very near one half, so we check this with whole numbers, and round
# nothing. Four turns are left, and each throws at most 15 dice. Every chance is therefore a whole
# multiple of $1 / (2 \cdot 6^{60})$, and we count in that unit. The function `solve_exactly` below
# is `compute_win_probability` again, for many leads at once. It plays a turn with `solve_turn` of
# [notebook 03](03-optimal-yahtzee.ipynb), and checks that no division leaves a remainder.

# %%
SCALE = 2 * 6**60  # the fixed-point representation of probability 1
value_cache = defaultdict(dict)  # (rules, state, opponent_state) -> {lead: SCALE * W}


def divide_exactly(dividends, divisor):
    assert not (dividends % divisor).any()
    return dividends // divisor


@cache
def tabulate_actions(rules, state):
    """Return the legal entries' indices, [choice, roll], and each entry's reward and next state."""
    entries_by_roll = [entries(rules, state, roll) for roll in ROLLS]
    distinct_entries = list(dict.fromkeys(chain.from_iterable(entries_by_roll)))
    # `np.resize` pads by repetition, so that every roll has one choice for each open box.
    legal_actions = [
        np.resize([distinct_entries.index(entry) for entry in legal_entries], len(state.open))
        for legal_entries in entries_by_roll
    ]
    transitions = []
    for entry in distinct_entries:
        reward, next_state = play(rules, state, entry)
        if not next_state.open:
            next_state = FINISHED
        elif next_state.upper + max(upper_totals(next_state.open)) < rules.upper_threshold:
            next_state = replace(next_state, upper=0)  # canonical state: the bonus is unreachable
        transitions.append((reward, next_state))
    return np.transpose(legal_actions), transitions


def solve_exactly(rules, state, opponent_state, leads):
    """Return SCALE * W for each of `leads`, by negamax in integers."""
    if not state.open:
        return [SCALE // 2 * (1 + (lead > 0) - (lead < 0)) for lead in leads]
    values_by_lead = value_cache[rules, state, opponent_state]
    unsolved_leads = list(set(leads) - values_by_lead.keys())
    if unsolved_leads:
        legal_actions, transitions = tabulate_actions(rules, state)

        # Fill the cache with one vectorized call for each distinct next state.
        next_leads = defaultdict(set)
        for reward, next_state in transitions:
            next_leads[next_state].update(-lead - reward for lead in unsolved_leads)
        for next_state, batch in next_leads.items():
            solve_exactly(rules, opponent_state, next_state, batch)

        opponent_values = [
            solve_exactly(
                rules, opponent_state, next_state, [-lead - reward for lead in unsolved_leads]
            )
            for reward, next_state in transitions
        ]
        q_values = SCALE - np.array(opponent_values, object)  # [entry, lead]
        state_values, _ = solve_turn(legal_actions, q_values, divide_exactly)
        values_by_lead.update(zip(unsolved_leads, state_values))
    return [values_by_lead[lead] for lead in leads]


def solve_symmetric_endgame(rules, state):
    """Return W as a fraction, when both players are in `state` and the lead is 0."""
    (scaled_value,) = solve_exactly(rules, state, state, [0])
    return Fraction(scaled_value, SCALE)


def build_level_state(rules, open_boxes):
    """Return the state of a player who has scored 11112 in every box except `open_boxes`."""
    filled_upper_boxes = [box for box in rules.boxes if box in UPPER and box not in open_boxes]
    upper_total = sum(points(rules, box, (1, 1, 1, 1, 2)) for box in filled_upper_boxes)
    return Position(frozenset(open_boxes), upper_total)


endgame_values = {"free": {}, "forced": {}}  # joker rule -> {open boxes: W}
for joker, values_by_boxes in endgame_values.items():
    joker_rules = replace(game.rules, joker=joker)
    for open_boxes in combinations(game.rules.boxes, min(round_count, 2)):
        state = build_level_state(joker_rules, open_boxes)
        values_by_boxes[open_boxes] = solve_symmetric_endgame(joker_rules, state)
        # The compiled solver shares no step of the turn with the code above.
        compiled_value = opponents.chance(joker_rules, Match(state, state, 0))
        assert abs(values_by_boxes[open_boxes] - compiled_value) < 1e-13
    assert max(values_by_boxes.values()) < Fraction(1, 2) or not nb.at_defaults

# %% tags=["hide-input"]
# The values are exact, and the sort is stable, so tied endgames stay in scorecard order.
ranked_endgames = sorted(endgame_values["free"], key=endgame_values["free"].get, reverse=True)
endgame_labels = [" and ".join(map(box_name, open_boxes)) for open_boxes in ranked_endgames]
nb.value(
    "yahtzee-win.level.count",
    len(ranked_endgames),
    what="Yahtzee for two: the level endgames, one for each pair of open boxes",
)
nb.value(
    "yahtzee-win.level.nearest",
    max(max(values_by_boxes.values()) for values_by_boxes in endgame_values.values()),
    ".4%",
    what="Yahtzee for two: the first player's greatest chance in a level endgame of two boxes",
)
nb.value("yahtzee-win.level.nearest-boxes", endgame_labels[0])
deficits = {  # in percentage points below 50%
    joker: [50 - 100 * float(values_by_boxes[open_boxes]) for open_boxes in ranked_endgames]
    for joker, values_by_boxes in endgame_values.items()
}
figure, ax = axes(height=2.6)
ranks = range(1, len(ranked_endgames) + 1)
ax.plot(ranks, deficits["free"], "o", color=BLUE, markersize=3, label="Free joker")
ax.plot(ranks, deficits["forced"], "+", color=RED, label="Forced joker")
ax.set(xlabel="Level endgames, the most even first", ylabel="Percentage points below 50%")
ax.set_ylim(bottom=min(0, *deficits["free"], *deficits["forced"]))
ax.legend()
nb.figure(
    "yahtzee-level-endgames",
    figure,
    rules=game.name.replace("free-joker", "Yahtzee") + ", with each joker rule",
    title="Yahtzee for two: the first player's handicap in each level endgame",
    alt="""One mark for each pair of open boxes and each joker rule, rising from just above zero on
    the left.""",
    caption="""How far the first player's chance is below one half, with level scores and the same
    two boxes open for both. Exact.""",
    data={
        "open_boxes": endgame_labels,
        **{f"{joker}_joker_points_below_half": deficits[joker] for joker in deficits},
    },
)

# %% [markdown] tags=["defaults"]
# The nearest to one half is {{yahtzee-win.level.nearest}}, with
# {{yahtzee-win.level.nearest-boxes}} open.

# %% [markdown] tags=["defaults"]
# ### The proof
#
# **Theorem.** Under the free joker and under the forced joker, $V < 1/2$.
#
# The equation for $W$ gives the first player a perfect strategy. It chooses each move from the two
# scorecards as they stood at the start of the round, and from the player's own dice. It uses no
# randomness, and it secures a chance of at least $V$ against any opponent. Fix such a strategy. We
# show that the second player can hold it below one half.
#
# 1. *Copying gives exactly one half.* Let the second player follow the same strategy, as if they
#    were first: they ignore the opponent's latest turn until the round is over. Both players now
#    act in the same way on the same kind of knowledge. Exchanging their dice would exchange their
#    final scores, so each has a chance of exactly one half. For the same reason each has one half
#    from any round that starts with two equal scorecards.
# 2. *A level endgame can happen.* Suppose that for eleven rounds every roll of both players shows
#    11112: the first roll of each turn does, and any die that is thrown again lands as before. At
#    most 330 dice are thrown, so the chance of this is at least $6^{-330}$, and above zero. With
#    equal scorecards and equal dice the two make the same moves, round after round. So they reach a
#    level endgame.
# 3. *There, stop copying.* Let the second player copy, except that after those eleven rounds they
#    play the last two perfectly. In every other case nothing changes. In that one case the first
#    player's chance falls from one half to less, by the lemma.
#
# So against this opponent the first player's perfect strategy has a chance below one half. As it
# secures $V$, we have $V < 1/2$. $\blacksquare$
#
# The proof tells us who is ahead, but the gap that it gives is absurdly small. For the size of the
# gap we have a bound and an estimate, below, and the exact answer for two simpler games in
# [notebook 23](23-whole-game-for-two.ipynb).

# %% [markdown]
# ## One player after the other
#
# How low could $V$ be? The game becomes small if the first player plays all their turns before the
# second starts. The second player then knows the score to beat, and plays for a target as in
# [notebook 17](17-yahtzee-target.ipynb), with a tie counting half. Call their best chance against a
# score of $s$ the *reply* $R(s)$. The first player knows this, and so plays for the best mean of
# $1 - R(s)$ over their own final score $s$. Call that best mean $p$. Finding $R$ and finding $p$
# are each one pass over the positions of solitaire Yahtzee, with the score so far added.
#
# Then $V \ge p$. For the first player can ignore the opponent in the usual game too, and use the
# strategy that gives $p$. Their final score $s$ then does not depend on the opponent's game. An
# opponent who was told all of the first player's dice in advance could do no better than $R(s)$,
# and one who learns them a turn at a time can do no better than that.
#
# The same kind of pass serves a *blind* player, who sees nothing of the opponent's game, but knows
# that they play for the average. A final score $s$ is then worth the chance that the opponent
# scores less, plus half the chance that they score $s$.


# %%
def compute_score_pmf(game, tie_rule, max_score):
    """Return the probability of each score up to `max_score`, under optimal solitaire play."""
    pmf = game.distribution(tie_rule).chances
    return np.pad(pmf, (0, max_score + 1))[: max_score + 1]


def compute_win_payoffs(opponent_pmf):
    """Return P(opponent's score < s) + P(opponent's score = s) / 2 for each score s."""
    return opponent_pmf.cumsum() - opponent_pmf / 2


def solve_sequential_game(rules, boxes):
    """Return p ("first"), the blind best response's value by tie rule, and R ("replies")."""
    game = build_game(rules, boxes)
    reply_values = opponents.replies(game.rules)
    blind_values = {}
    for tie_rule in long.steps(strategies.TIE_RULES):
        payoffs = compute_win_payoffs(compute_score_pmf(game, tie_rule, len(reply_values) - 1))
        # One published value lies close to a rounding boundary, so its pass uses double precision.
        single_precision = tie_rule == "larger-earlier"
        blind_values[tie_rule] = opponents.best_payoff(game.rules, payoffs, single=single_precision)
    first_player_value = opponents.best_payoff(game.rules, 1 - reply_values, single=True)
    return {"first": first_player_value, "blind": blind_values, "replies": reply_values}


# With three boxes V itself can be solved, and it lies between p and one half.
three_box_rules = build_game(rules, 3).rules
three_box_state = start(three_box_rules)
three_box_value = opponents.chance(three_box_rules, Match(three_box_state, three_box_state))
assert solve_sequential_game(rules, 3)["first"] < three_box_value + 1e-6 < 0.5 + 2e-6

if nb.at_defaults:
    sequential_result = long.result(
        "yahtzee-in-order", solve_sequential_game, rules=rules, boxes=boxes
    )
else:
    sequential_result = solve_sequential_game(rules, boxes)
sequential_value, blind_values = sequential_result["first"], sequential_result["blind"]
reply_values = np.array(sequential_result["replies"])

# %% tags=["hide-input"]
max_score = len(reply_values) - 1
solitaire_pmf = compute_score_pmf(game, "larger-earlier", max_score)
# The second player's value, knowing the score of a first player who maximizes the mean.
best_response_value = (solitaire_pmf * reply_values).sum()
# The solitaire policy is feasible, so its win probability is a lower bound on each optimal value.
assert (reply_values > 1 - compute_win_payoffs(solitaire_pmf) - 1e-6).all()
assert sequential_value > 1 - best_response_value - 1e-6
assert min(blind_values.values()) > 0.5 - 1e-6

SEQUENTIAL_LABEL = "Yahtzee for two, free joker, one player after the other"
nb.value(
    "yahtzee-win.cut-off", max_score, what=f"{SEQUENTIAL_LABEL}: the highest score that is followed"
)
nb.value(
    "yahtzee-win.order.first",
    sequential_value,
    ".6f",
    kind="bounded",
    what=f"{SEQUENTIAL_LABEL}: the first player's chance with perfect play",
)
nb.value(
    "yahtzee-win.order.first.percent",
    np.floor(1e4 * sequential_value) / 1e4,
    ".2%",
    kind="bounded",
    what="Yahtzee for two, free joker: a lower bound on the first player's chance",
)
nb.value("yahtzee-win.order.second", 1 - sequential_value, ".6f", kind="bounded")
nb.value("yahtzee-win.order.against-average", best_response_value, ".6f", kind="bounded")
nb.bound(
    "yahtzee-win.cut-off.error",
    max(reply_values[-1] ** 2, 1e-300),  # `nb.bound` takes a logarithm, so 0 is not allowed
    what=f"{SEQUENTIAL_LABEL}: a bound on the error from the cut-off",
)
for tie_rule, blind_value in blind_values.items():
    nb.value(f"yahtzee-win.blind.{tie_rule}", blind_value, ".6f", kind="bounded")
show(
    ["The first player", "The second player's chance"],
    [["plays for the average", best_response_value], ["plays perfectly", 1 - sequential_value]],
    ".6f",
)

# %% [markdown]
# Under `free-joker`, knowing the score to beat is worth a chance of
# {{yahtzee-win.order.against-average}} against a first player who plays for the average, and of
# {{yahtzee-win.order.second}} against a perfect one. So {{yahtzee-win.order.first}} $\le V < 1/2$.
# A blind player reaches only {{yahtzee-win.blind.larger-earlier}}: most of the gain from playing to
# win comes from seeing the other scorecard.
#
# **The error.** Scores are followed up to a cut-off of {{yahtzee-win.cut-off}}, and a first player
# who passes it is counted as the winner. That is wrong only if both players pass it. Whatever
# either does, their chance of passing it is at most $R(\text{cut-off})$, so the error is at most
# the square of that, which is below {{yahtzee-win.cut-off.error}}. These passes count in
# whole units, as [notebook 23](23-whole-game-for-two.ipynb#section-rounding) explains, and their
# rounding moves a chance by less than a millionth.

# %% [markdown]
# <a id="section-estimate"></a>
#
# ## A strategy for the whole game
#
# Every position has a *curve*: for each $n$, its best chance of beating $n$ more points, a tie
# counting half. The replies $R$ are the curve of the empty scorecard, and the pass that found them
# found all the others too. Each $n$ needs its own strategy, so no one strategy attains a whole
# curve. But pretend that one does, and read each player's curve as the distribution of their points
# to come. Write $C$ for the mover's curve and $C'$ for the opponent's. The opponent then makes
# exactly $n$ more points with a chance of about $(C'(n-1) - C'(n+1))/2$, and the mover must beat
# $n$ less the lead. That gives the *estimate*:
#
# $$W \approx \sum_n \frac{C'(n-1) - C'(n+1)}{2} \; C(n - \text{lead}).$$
#
# Once either player has finished, the other's curve is $W$ itself, and we use that. The pretence
# flatters both players, and the two errors mostly cancel. Nothing in it is fitted.
#
# A *watching* player plays each turn perfectly, taking the estimate after each entry as its worth.
# We simulate such players, against each other and against play for the average.
#
# Simply counting wins would need millions of games for the precision that we want. So we also add
# up each game's *luck*: for every turn, the first player's estimate after the entry that was made,
# less its mean over all the ways that the dice could have fallen. Luck averages zero however good
# or bad the estimate is. Taking it from each result leaves the mean as it was, and removes most of
# the variance.
#
# Where $W$ can be solved, we can also measure what watching gives up. A turn's *loss* is $W$ before
# the turn, less the mean of the player's $W$ after it. We solve the last five rounds of some of the
# games. Six rounds take ten times as long, so we solve those in a quarter as many.


# %%
def evaluate_heuristic_policy(rules, boxes, games, endgames):
    """Return Monte Carlo estimates of the watching policy's win probability and regret.

    Each pairing is simulated `games` times. The last rounds of `endgames` games are then solved.
    """
    rules = build_game(rules, boxes).rules
    pairings = [("win", "win"), ("win", "average"), ("average", "win")]
    simulations = [
        opponents.simulate(rules, *pairing, games, seed) for seed, pairing in enumerate(pairings, 1)
    ]
    for simulation in simulations:
        # `luck` is a control variate: a sum of martingale differences, with expectation 0.
        standard_error = simulation.luck.std() / games**0.5
        assert abs(simulation.luck.mean()) <= 4 * standard_error
    self_play = simulations[0]
    regrets = []  # for each game, the mean of its two players with 1, 2, ... boxes open
    for game_index in long.steps(range(min(games, endgames))):
        depth = 6 if game_index < max(2, endgames // 4) else 5
        turn_regrets = self_play.losses(game_index, min(len(rules.boxes), depth))  # [round, player]
        regrets.append(turn_regrets.mean(axis=1)[::-1])
    return {
        "chances": [[simulation.value, simulation.error] for simulation in simulations],
        "variance saved": self_play.results.var() / (self_play.results - self_play.luck).var(),
        "losses": regrets,
    }


if nb.at_defaults:
    # With three boxes both players' regrets are small, so self-play is close to the game's value.
    (mean, error), _, _ = evaluate_heuristic_policy(rules, 3, games=1000, endgames=2)["chances"]
    assert abs(mean - three_box_value) < 4 * error + 5e-4
    heuristic_result = long.result(
        "yahtzee-watching",
        evaluate_heuristic_policy,
        rules=rules,
        boxes=boxes,
        games=games,
        endgames=endgames,
    )
else:
    heuristic_result = evaluate_heuristic_policy(rules, boxes, games, endgames)

# %% tags=["hide-input"]
# Each simulation estimates the first player's win probability, as a mean and a standard error.
self_play_estimate, first_seat_estimate, opponent_estimate = heuristic_result["chances"]
self_play_mean, self_play_error = self_play_estimate
first_seat_mean, first_seat_error = first_seat_estimate
opponent_mean, second_seat_error = opponent_estimate
second_seat_mean = 1 - opponent_mean
pooled_mean = (first_seat_mean + second_seat_mean) / 2
pooled_error = np.hypot(first_seat_error, second_seat_error) / 2

GAME_LABEL = "Yahtzee for two, free joker"
nb.value(
    "yahtzee-win.games", games, ",", what=f"{GAME_LABEL}: games simulated for each order of play"
)
nb.value(
    "yahtzee-win.endgames", endgames, what=f"{GAME_LABEL}: simulated games whose ends are solved"
)
rows = []
for key, player, opponent, mean, error in [
    ("first", "Watching, first", "watches", self_play_mean, self_play_error),
    ("as-first", "Watching, first", "plays for the average", first_seat_mean, first_seat_error),
    ("as-second", "Watching, second", "plays for the average", second_seat_mean, second_seat_error),
    ("edge", "Watching, either seat", "plays for the average", pooled_mean, pooled_error),
]:
    nb.value(
        f"yahtzee-win.{key}.percent",
        f"{100 * mean:.2f}% ± {100 * error:.2f}",
        kind="simulated",
        what=f"{GAME_LABEL}: the chance of a player ({player.lower()}) whose opponent {opponent}",
    )
    rows.append([player, opponent, f"{100 * mean:.2f} ± {100 * error:.2f}"])
for player, opponent, probability in [
    ("Blind", "plays for the average", blind_values["larger-earlier"]),
    ("Second, knowing the final score", "plays for the average", best_response_value),
    ("Second, knowing the final score", "plays perfectly", 1 - sequential_value),
]:
    rows.append([player, opponent, f"{100 * probability:.4f}"])
if nb.at_defaults:
    assert sequential_value < self_play_mean < 0.5
    assert blind_values["larger-earlier"] < first_seat_mean < second_seat_mean < best_response_value
    variance_reduction = round(heuristic_result["variance saved"], -1)
    nb.value("yahtzee-win.variance-saved", variance_reduction, ",.0f", kind="simulated")
nb.table(
    "yahtzee-two-players",
    ["The player", "The opponent", "Chance (%)"],
    rows,
    title="Yahtzee for two: the chance of winning",
    caption=f"""A tie counts half ({literal(game.name)}). A figure with a standard error is from
    {games:,} simulated games for each seat; that error leaves out what watching loses against
    perfect play. The others are solved, with a bounded error. Play for the average breaks ties by
    the rule larger-earlier.""",
)

# %% [markdown]
# Under `free-joker`, taking away the luck divides the variance between two watching players by
# about {{yahtzee-win.variance-saved}}. The first player's {{yahtzee-win.first.percent}} lies within
# the proved bounds. The next table has the losses.


# %% tags=["hide-input"]
def summarize_sample(sample):
    """Return the size of `sample`, and its mean and standard error in percentage points."""
    return len(sample), 100 * np.mean(sample), 100 * np.std(sample, ddof=1) / len(sample) ** 0.5


regrets_by_game = heuristic_result["losses"]  # [game][open box count - 1]
max_depth = min(round_count, 6)
regret_samples = {
    open_count: [
        regrets[open_count - 1] for regrets in regrets_by_game if len(regrets) >= open_count
    ]
    for open_count in range(1, max_depth + 1)
}
last_five_sample = [sum(regrets[:5]) for regrets in regrets_by_game]
for key, sample, period in [
    ("loss", last_five_sample, "over the last five rounds"),
    ("loss.sixth", regret_samples[max_depth], "in the turn with six boxes open"),
]:
    _, mean, error = summarize_sample(sample)
    nb.value(
        f"yahtzee-win.{key}",
        f"{mean:z.3f} ± {error:.3f}",
        kind="simulated",
        what=f"{GAME_LABEL}: the percentage points that a watching player gives up {period}",
    )

# Extrapolate to the unsolved rounds from the two earliest solved rounds.
regret_per_turn = 100 * np.mean(np.concatenate(list(regret_samples.values())[-2:]))
extrapolated_regret = max(round_count - 5, 0) * regret_per_turn
nb.value("yahtzee-win.loss.turn", regret_per_turn, ".3f", kind="simulated")
nb.value("yahtzee-win.loss.projected", extrapolated_regret, ".2f", kind="approximate")
nb.value(
    "yahtzee-win.loss.whole",
    100 * np.mean(last_five_sample) + extrapolated_regret,
    ".2f",
    kind="approximate",
    what=f"{GAME_LABEL}: the percentage points that a watching player gives up in a game, "
    "projected",
)
rows = [[open_count, *summarize_sample(sample)] for open_count, sample in regret_samples.items()]
rows.append([f"1 to {min(round_count, 5)} together", *summarize_sample(last_five_sample)])
nb.table(
    "yahtzee-estimate-loss",
    ["Open boxes", "Games", "Loss (percentage points)", "Standard error"],
    rows,
    ".4f",
    title="Yahtzee for two: what a watching player loses in the endgame",
    caption=f"""The chance of winning that one player gives up in one turn against a perfect
    opponent, in positions from simulated games between watching players ({literal(game.name)}).""",
)

# %% [markdown]
# Under `free-joker`, a watching player gives up {{yahtzee-win.loss}} percentage points over the
# last five rounds. The earlier rounds are too large to solve. A turn with five or six open boxes
# loses {{yahtzee-win.loss.turn}} on average, and if each earlier turn lost as much, the whole game
# would lose {{yahtzee-win.loss.whole}}. [Notebook 23](23-whole-game-for-two.ipynb) measures every
# round of two simpler games.
#
# That loss, and not the standard error, says how far {{yahtzee-win.first.percent}} may be from $V$.
# The two seats' losses pull in opposite directions, so they should mostly cancel, but we have not
# proved that they do.
#
# `hotdice yahtzee advise --goal win` does better than the simulated players. It watches until both
# players have at most five open boxes, and then solves the game outright. By the same projection
# its advice loses about {{yahtzee-win.loss.projected}} percentage points in a game.

# %% [markdown]
# ## When to gamble
#
# Offer a player a fair bet: a coin toss that adds 20 points to their score or takes 20 away. For
# the average it is worth nothing. Its *price* is the number of sure points that would change their
# estimated chance by as much. With a price of +3, a player should give up as many as 3 points of
# average for a risk of that size. With a price of −3, they should give up as many to avoid it.


# %%
def compute_certainty_equivalent(rules, match):
    """Return the sure points that the mover values as much as a fair bet of 20 points."""
    point_changes = range(-20, 21, 4)
    utilities = [
        opponents.estimate(rules, match._replace(lead=match.lead + change))
        for change in point_changes
    ]
    expected_utility = (utilities[0] + utilities[-1]) / 2
    return np.interp(expected_utility, utilities, point_changes)  # the inverse utility function


def estimate_risk_curves(rules, boxes, games):
    """Return the mean certainty equivalent in `games` simulated games, by win probability.

    The result has one curve for each of 10, 6 and 2 open boxes that the game reaches.
    """
    rules = build_game(rules, boxes).rules
    round_count = len(rules.boxes)
    self_play = opponents.simulate(rules, "win", "win", games, seed=1)
    trajectories = [self_play.matches(game_index) for game_index in range(games)]
    bin_edges, min_bin_size = [0.02, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.98], 10
    open_counts = [count for count in (10, 6, 2) if count <= round_count] or [round_count]
    curves = []
    for open_count in long.steps(open_counts):
        turn_index = 2 * (round_count - open_count)  # the first player's turn
        matches = [trajectory[turn_index] for trajectory in trajectories]
        probabilities = np.array([opponents.estimate(rules, match) for match in matches])
        equivalents = np.array([compute_certainty_equivalent(rules, match) for match in matches])
        # A symmetric match has probability 0.5 up to rounding noise, and goes in the upper bin.
        bin_indices = np.digitize(probabilities + TOLERANCE, bin_edges)
        bin_masks = [bin_indices == index for index in range(1, len(bin_edges))]
        bin_masks = [mask for mask in bin_masks if mask.sum() >= min_bin_size]
        curve = {
            "open": open_count,
            "chance": [probabilities[mask].mean() for mask in bin_masks],
            "price": [equivalents[mask].mean() for mask in bin_masks],
        }
        for standing, lower_bound, upper_bound in [("behind", 0.1, 0.3), ("ahead", 0.7, 0.9)]:
            mask = (lower_bound < probabilities) & (probabilities < upper_bound)
            curve[standing] = equivalents[mask].mean() if mask.any() else None
        curves.append(curve)
    return curves


if nb.at_defaults:
    (three_box_curve,) = estimate_risk_curves(rules, 3, games=100)
    assert three_box_curve["behind"] > three_box_curve["ahead"]
    risk_curves = long.result(
        "yahtzee-gamble", estimate_risk_curves, rules=rules, boxes=boxes, games=1000
    )
else:
    risk_curves = estimate_risk_curves(rules, boxes, min(games, 1000))

# %% tags=["hide-input"]
figure, ax = axes(height=3.2)
figure_data = {"open_boxes": [], "chance": [], "price": []}
for curve, marker in zip(risk_curves, "os^"):
    open_count, probabilities, equivalents = curve["open"], curve["chance"], curve["price"]
    label = f"{open_count} open boxes each"
    ax.plot(100 * np.array(probabilities), equivalents, marker=marker, label=label)
    figure_data["open_boxes"] += [open_count] * len(probabilities)
    figure_data["chance"] += probabilities
    figure_data["price"] += equivalents
    if nb.at_defaults:
        assert curve["behind"] > 0 > curve["ahead"]
        for standing in ("behind", "ahead"):
            key = f"yahtzee-win.price.{open_count}.{standing}"
            nb.value(key, curve[standing], "+.1f", kind="approximate")
ax.axhline(0, color=GREY, linewidth=0.8, linestyle="-")
ax.set(xlabel="Estimated chance of winning (%)", ylabel="Price of the bet (points)", xlim=(0, 100))
ax.legend()
ax.grid()
nb.figure(
    "yahtzee-gamble",
    figure,
    rules=game.name,
    title="Yahtzee for two: what a fair bet of 20 points is worth",
    alt="""Lines of the bet's price against the chance of winning, for different numbers of open
    boxes. The price is above zero for a player who is behind and below it for one who is ahead.""",
    caption="""The sure points that are worth as much as a coin toss for 20 points, by the estimate.
    Each mark is the mean over the simulated positions with about that chance.""",
    data=figure_data,
)

# %% [markdown]
# [The figure](#figure-yahtzee-gamble) gives three rules of thumb.
#
# - **In an even game, play for the average.** The price is near zero when the chance is near one
#   half.
# - **Behind, gamble; ahead, play safe.** With six boxes left and a chance of 10% to 30%, the bet's
#   price is {{yahtzee-win.price.6.behind}} points. With a chance of 70% to 90% it is
#   {{yahtzee-win.price.6.ahead}}. So a few points of average are worth giving up, but no more:
#   choose the riskier of two close moves when behind, and the safer when ahead.
# - **Your chance matters more than the round.** With ten boxes left the two prices are
#   {{yahtzee-win.price.10.behind}} and {{yahtzee-win.price.10.ahead}}, and with two they are
#   {{yahtzee-win.price.2.behind}} and {{yahtzee-win.price.2.ahead}}. Judge who is behind by the
#   whole scorecard: an open box or a bonus in reach counts as well as the points already written.
#
# ## Exercises
#
# **1.** Your opponent has finished, 30 points ahead. You have only Chance open, and a zero in the
# Yahtzee box. What is your chance?
#
# <details><summary>Solution</summary>
#
# Only five sixes will do, and they tie. Each die has three throws, so the chance is
# $\frac12 (1 - (5/6)^3)^5$, or {{yahtzee-win.exercise.sixes}}.
#
# </details>
#
# **2.** With only Chance open for both, what is the smallest lead that makes the mover the
# favourite?
#
# <details><summary>Solution</summary>
#
# A lead of {{yahtzee-win.exercise.lead}}, at which
# `compute_win_probability(chance_only, chance_only, lead)` is {{yahtzee-win.exercise.chance}}. So
# going second is worth less than a point here.
#
# </details>
#
# **3.** Why does the proof stop two rounds from the end, and not one? Try level scores with only
# Yahtzee open for both.
#
# <details><summary>Solution</summary>
#
# Each player then tries for five alike, whatever the other has done, so the second learns nothing
# of use. The mover's chance is exactly {{yahtzee-win.exercise.one-box}}. The proof cannot choose
# which box the first player's strategy leaves to the last.
#
# </details>
#
# The cell below computes these answers.

# %% tags=["hide-cell"]
if nb.at_defaults:
    closed_form_value = (1 - (5 / 6) ** 3) ** 5 / 2
    assert abs(compute_win_probability(chance_only, FINISHED, -30) - closed_form_value) < 1e-15
    nb.value("yahtzee-win.exercise.sixes", closed_form_value, ".2%")

    min_lead = next(
        lead
        for lead in range(30)
        if compute_win_probability(chance_only, chance_only, lead) > 0.5 + TOLERANCE
    )
    assert min_lead == 1
    nb.value("yahtzee-win.exercise.lead", min_lead)
    min_lead_value = compute_win_probability(chance_only, chance_only, min_lead)
    nb.value("yahtzee-win.exercise.chance", min_lead_value, ".1%")

    yahtzee_only_value = solve_symmetric_endgame(game.rules, build_state("yahtzee"))
    assert yahtzee_only_value == Fraction(1, 2)
    nb.value("yahtzee-win.exercise.one-box", yahtzee_only_value)

# %% [markdown] tags=["defaults"]
# ## Appendix: the published chance of a blind player
#
# Some moves are exactly tied for the best average, so an opponent who plays for the average also
# needs a *tie rule*: `larger-earlier` keeps more dice, and `smaller-later` fewer ([notebook
# 16](16-ties.ipynb)). The {{two-players.blind.printed}} of
# [arclabs561/games](../paper/references.bib#arclabs) is our value against `smaller-later`.

# %% tags=["hide-input"]
show(["The opponent's tie rule", "The blind player's best chance"], blind_values.items(), ".6f")
nb.check(
    "two-players.blind",
    blind_values["larger-earlier"],
    assuming=blind_values["smaller-later"],
    kind="bounded",
)
tie_probability = (game.distribution().chances ** 2).sum()
nb.check("two-players.average-against-itself", [(1 - tie_probability) / 2, tie_probability])
