# %% [markdown]
# # A whole game for two, solved
#
# **Question.** Yahtzee for two is too large to solve, so [notebook
# 21](21-yahtzee-two-players.ipynb) plays it by an estimate. Can a simpler game of the same family
# be solved from the first roll to the last? And how much does the estimate give away there?
#
# **Answer.** Yes, if the game has no bonuses. With perfect play by both, and a tie counting half,
# the first player's chance is {{solved.yacht.first.percent}} in the old game of Yacht, and
# {{solved.thirteen.first.percent}} with Yahtzee's thirteen boxes. Rounding in the computation moves
# neither chance by as much as {{solved.error}}. Over a whole game of thirteen boxes, play for the
# best average gives away {{solved.thirteen.loss.average}} percentage points, and play by the
# estimate only {{solved.thirteen.loss.win}}. Those two figures are simulated, with their standard
# errors. [The figure](#figure-yahtzee-loss-by-round) shows in which rounds the chances go.
#
# We found no earlier solution of a whole game of this family for two. The nearest work that we know
# is [Jakub Pawlewicz's](../paper/references.bib#pawlewicz2010), on nearly perfect play of Yahtzee
# itself, and we have read only its abstract.

# %% tags=["hide-input"]
from functools import cache

import numpy as np

from compendium import long
from compendium.figures import BLUE, RED, axes
from compendium.notebook import Notebook, show
from hotdice.yahtzee import opponents, perfect, solve
from hotdice.yahtzee.moves import Position, play, start
from hotdice.yahtzee.rules import LOWER, UPPER, Rules
from hotdice.yahtzee.turn import Turn

nb = Notebook("23-whole-game-for-two")

# %% [markdown]
# ## Two games without bonuses
#
# Both games have Yahtzee's five dice and three rolls a turn. Neither has an upper bonus, a bonus
# for a further Yahtzee, or a joker.
#
# - **Thirteen boxes** is Yahtzee's own scorecard, with nothing else changed.
# - **Yacht** is Yahtzee's forerunner, with twelve boxes. It has no Three of a Kind. Four of a Kind
#   scores only the four dice alike. A Full House scores the sum of the dice, and five alike is not
#   one. The two straights are 12345 and 23456, for 30 points each. These are the rules that
#   [Exercism](../paper/references.bib#exercismyacht) gives. Our preset `yacht` is a different game,
#   Nintendo's, which has an upper bonus.

# %%
NO_BONUSES = {"upper_bonus": 0, "extra_bonus": 0, "joker": "none"}
THIRTEEN_BOX_SETTINGS = NO_BONUSES
YACHT_SETTINGS = NO_BONUSES | {
    "boxes": [box for box in UPPER + LOWER if box != "three-of-a-kind"],
    "matching_dice_only": True,
    "full_house": 0,
    "full_house_adds_dice": True,
    "fixed_straights": True,
    "large_straight": 30,
}
RULES_BY_GAME = {"yacht": Rules(**YACHT_SETTINGS), "thirteen": Rules(**THIRTEEN_BOX_SETTINGS)}
GAME_LABELS = {"yacht": "Yacht", "thirteen": "Thirteen boxes"}
show(
    ["Game", "Best average, played alone"],
    [[GAME_LABELS[game], solve.value(rules)] for game, rules in RULES_BY_GAME.items()],
    ".4f",
)

# %% [markdown]
# Without bonuses, all that matters about a scorecard is which boxes are open. So between turns the
# game is described by my open boxes, your open boxes, and the *lead*: the score of the player about
# to move, less the other's. As in notebook 21, let $W$ be the mover's chance when both play
# perfectly. An *entry* is a box and the points $g$ written in it, and
#
# $$W(\text{mine}, \text{theirs}, \text{lead}) = \text{one turn, in which an entry is worth }
# 1 - W(\text{theirs}, \text{mine without that box}, -\text{lead} - g).$$
#
# Here is that equation as a program, on a scorecard of two boxes. `perfect.solve` is its compiled
# twin, and gives the same chance.

# %%
two_box_rules = Rules(boxes=("aces", "full-house"), full_house=3, **NO_BONUSES)


@cache
def compute_win_probability(open_boxes, opponent_open_boxes, lead):
    """Return W, the mover's win probability under optimal play by both, by negamax."""
    if not open_boxes:
        return (1 + np.sign(lead)) / 2
    state = Position(open_boxes)

    def compute_entry_value(entry):
        reward, next_state = play(two_box_rules, state, entry)
        return 1 - compute_win_probability(opponent_open_boxes, next_state.open, -lead - reward)

    return Turn(two_box_rules, state, compute_entry_value).value


all_boxes = start(two_box_rules).open
reference_value = compute_win_probability(all_boxes, all_boxes, 0)
compiled_solution = perfect.solve(two_box_rules)
assert abs(reference_value - compiled_solution.chance) < compiled_solution.error
show(["By the equation", "Compiled"], [[reference_value, compiled_solution.chance]], ".6f")

# %% [markdown]
# The compiled solver works back from the last turn. A *stage* is all the values of $W$ before one
# turn, and each stage needs only the next, so two are held at a time. It leaves out the leads that
# cannot occur, and those so large that the result is certain. That leaves {{solved.yacht.values}}
# billion values for Yacht, and {{solved.thirteen.values}} billion for thirteen boxes. Yahtzee's
# bonuses would make it trillions.
#
# <a id="section-rounding"></a>
#
# ## How far can rounding move the answer?
#
# Billions of values are rounded, but the errors do not pile up by the billion. A turn only takes
# means and maxima. If each of some numbers is off by at most $e$, then so is their mean, and so is
# the largest of them. A turn therefore passes on the error of the next stage without enlarging it,
# and adds only its own rounding.
#
# The solver counts a chance as a whole number of *units* of $2^{-29}$, so that a sum of six fits in
# 32 bits. Sums and maxima are then exact. A mean is rounded down, by less than a unit. A turn takes
# a mean for each of the five dice in each of its two rerolls, and one for the whole first roll:
# eleven in all. The last stage holds only 0, 1/2 and 1, which are exact. So after $n$ turns
#
# $$|\text{computed chance} - \text{true chance}| < 11\,n\,2^{-29},$$
#
# which is below {{solved.error}} for the 26 turns of the longer game.
#
# ## What a strategy loses
#
# Knowing $W$, we can mark any other way of playing. A turn's *loss* is $W$ before the turn, less
# the mean of the player's $W$ after it, over all the ways that the dice can fall. A perfect turn
# loses nothing. We mark two strategies:
#
# - *Play for the average* never looks at the opponent, and makes the expected score greatest.
# - A *watching* player plays each turn as well as possible against the estimate of $W$ from
#   [notebook 21](21-yahtzee-two-players.ipynb#section-estimate). It is what `hotdice` advises in
#   the early rounds of Yahtzee.
#
# Losses add up. Follow the first player's $W$ through a game: it starts at the perfect chance $V$,
# and ends at the result. On average it falls by the loss in each of the first player's turns, and
# rises by the loss in each of the second's. So for any two strategies,
#
# $$\text{the first player's chance} = V - \text{the first player's mean total loss}
# + \text{the second player's}.$$
#
# The stages are not kept, so we simulate the games first, and mark their turns as the solver passes
# them. Each strategy is marked in both seats, against a watching opponent. The function also plays
# many more games without the solver's help, to test the equation above.


# %%
def estimate_mean(sample):
    """Return the mean of `sample` along its first axis, and the standard error of that mean."""
    return [sample.mean(axis=0), sample.std(axis=0, ddof=1) / len(sample) ** 0.5]


def solve_and_measure_regret(rules, marked, unmarked):
    """Solve the two-player game with the settings `rules`, and evaluate two policies in it.

    For each pairing of policies, the regret of every turn is computed in `marked` simulated games.
    Another `unmarked` games give an independent estimate of the first player's win probability.
    """
    rules = Rules(**rules)
    pairings = [("win", "win"), ("average", "win"), ("win", "average")]
    simulations = [
        opponents.simulate(rules, *pairing, marked, seed) for seed, pairing in enumerate(pairings)
    ]
    solution = perfect.solve(rules, simulations)

    first_regrets, second_regrets = {}, {}  # for each seat: pairing -> [game, round]
    win_estimates = {}
    for index, pairing in enumerate(long.steps(pairings)):
        first_policy, second_policy = pairing
        game_slice = slice(index * marked, (index + 1) * marked)
        first_regrets[pairing] = solution.losses[first_policy][game_slice, :, 0]
        second_regrets[pairing] = solution.losses[second_policy][game_slice, :, 1]
        regret_differences = (second_regrets[pairing] - first_regrets[pairing]).sum(axis=1)
        validation = opponents.simulate(rules, *pairing, unmarked, seed=len(pairings) + index)
        win_estimates[f"{first_policy} against {second_policy}"] = {
            "from losses": estimate_mean(solution.chance + regret_differences),
            "simulated": [validation.value, validation.error],
        }
    regrets = {  # the mean over both seats, against the policy "win"
        policy: (first_regrets[policy, "win"] + second_regrets["win", policy]) / 2
        for policy in ("win", "average")
    }
    return {
        "chance": solution.chance,
        "error": solution.error,
        "values": solution.values,
        "by round": {policy: estimate_mean(regrets[policy]) for policy in regrets},
        "in all": {policy: estimate_mean(regrets[policy].sum(axis=1)) for policy in regrets},
        "pairs": win_estimates,
    }


def is_consistent(first_estimate, second_estimate):
    """Whether two independent (mean, standard error) estimates differ by a z-score under 4."""
    (first_mean, first_error), (second_mean, second_error) = first_estimate, second_estimate
    return abs(first_mean - second_mean) < 4 * np.hypot(first_error, second_error)


def assert_estimates_consistent(result):
    """Assert that the two estimates for each pairing in `result` are consistent."""
    for pairing, estimates in result["pairs"].items():
        assert is_consistent(estimates["from losses"], estimates["simulated"]), pairing


five_box_result = solve_and_measure_regret(
    NO_BONUSES | {"boxes": LOWER[2:]}, marked=100, unmarked=1000
)
assert_estimates_consistent(five_box_result)
show(
    ["Game", "Values solved", "The first player's chance"],
    [["Yahtzee's last five boxes", five_box_result["values"], five_box_result["chance"]]],
    ".6f",
)

# %% [markdown]
# ## The two games, solved
#
# The full games are *long computations*. `./run long` does them with the function above, and this
# notebook reads what it stored.

# %%
sample_sizes = {"marked": 2000, "unmarked": 20_000}
results = {
    "yacht": long.result(
        "yacht-for-two", solve_and_measure_regret, rules=YACHT_SETTINGS, **sample_sizes
    ),
    "thirteen": long.result(
        "thirteen-boxes-for-two",
        solve_and_measure_regret,
        rules=THIRTEEN_BOX_SETTINGS,
        **sample_sizes,
    ),
}

# %% [markdown]
# Here are two quick checks that use the same compiled turn on other problems. The first player can
# secure what they would get by playing all their turns first, and no more than one half ([notebook
# 21](21-yahtzee-two-players.ipynb#section-second)). And in fresh games between two watching
# players, the first player's chance must be $V$ less the difference of their losses.

# %%
rows = []
for game, rules in RULES_BY_GAME.items():
    game_value = results[game]["chance"]
    lower_bound = opponents.best_payoff(rules, 1 - opponents.replies(rules))
    assert lower_bound < game_value < 0.5

    self_play = opponents.simulate(rules, "win", "win", games=1000, seed=23)
    simulated_estimate = [self_play.value, self_play.error]
    predicted_mean, predicted_error = results[game]["pairs"]["win against win"]["from losses"]
    assert is_consistent([predicted_mean, predicted_error], simulated_estimate)
    assert_estimates_consistent(results[game])
    rows.append([GAME_LABELS[game], lower_bound, game_value, predicted_mean, *simulated_estimate])
show(["Game", "Lower bound", "$V$", "Watching, predicted", "Simulated", "Its error"], rows, ".4%")


# %% tags=["hide-input"]
def format_percentage_points(mean, error, decimals):
    return f"{100 * mean:.{decimals}f} ± {100 * error:.{decimals}f}"


GAME_DESCRIPTIONS = {"yacht": "Yacht for two", "thirteen": "Yahtzee without bonuses for two"}
POLICY_DESCRIPTIONS = {"average": "play for the average", "win": "a watching player"}
nb.bound(
    "solved.error",
    max(result["error"] for result in results.values()),
    what="Yacht, and thirteen boxes, for two: a proved bound on the rounding error of the chance",
)
nb.value(
    "solved.marked",
    sample_sizes["marked"],
    what="Yacht, and thirteen boxes: the games marked for each seat",
)
rows = []
for game, result in results.items():
    description = GAME_DESCRIPTIONS[game]
    nb.value(
        f"solved.{game}.first.percent",
        result["chance"],
        ".3%",
        kind="bounded",
        what=f"{description}: the first player's chance with perfect play, a tie counting half",
    )
    nb.value(
        f"solved.{game}.values",
        result["values"] / 1e9,
        ".1f",
        kind="rounded",
        what=f"{description}: the positions solved, in billions",
    )
    regret_texts = {
        "average": format_percentage_points(*result["in all"]["average"], decimals=2),
        "win": format_percentage_points(*result["in all"]["win"], decimals=3),
    }
    for policy, player in POLICY_DESCRIPTIONS.items():
        nb.value(
            f"solved.{game}.loss.{policy}",
            regret_texts[policy],
            kind="simulated",
            what=f"{description}: the percentage points that {player} gives up in a game",
        )
    regret_by_round, _ = result["by round"]["win"]
    nb.value(
        f"solved.{game}.early",
        100 * np.sum(regret_by_round[:-5]),
        ".2f",
        kind="simulated",
        what=f"{description}: the percentage points that watching loses before the last five "
        "rounds",
    )
    self_play_mean, self_play_error = result["pairs"]["win against win"]["simulated"]
    nb.value(
        f"solved.{game}.watching",
        f"{self_play_mean:.2%} ± {100 * self_play_error:.2f}",
        kind="simulated",
        what=f"{description}: the first player's chance between two watching players",
    )
    rows.append([GAME_LABELS[game], result["values"], result["chance"], *regret_texts.values()])
nb.table(
    "yahtzee-solved-for-two",
    ["Game", "Positions", "First player", "Loss: for the average", "Loss: watching"],
    rows,
    ".3%",
    title="Yacht, and Yahtzee without bonuses, solved for two",
    caption="""The first player's chance with perfect play by both, a tie counting half, is within
    {{solved.error}} before rounding. A loss is in percentage points a game, with its standard error
    over {{solved.marked}} simulated games for each seat.""",
)

# %% tags=["hide-input"]
figure, panels = axes(1, 2, height=2.8, sharey=True)
figure_data = {"game": [], "strategy": [], "round": [], "loss_points": [], "standard_error": []}
POLICY_STYLES = {"average": ("For the average", "s--", RED), "win": ("Watching", "o-", BLUE)}
for ax, (game, result) in zip(panels, results.items()):
    for policy, (label, line_format, color) in POLICY_STYLES.items():
        # The solver's unit is 2e-7 percentage points, so further decimals are rounding noise.
        means, errors = np.round(100 * np.array(result["by round"][policy]), 7)
        round_numbers = range(1, len(means) + 1)
        ax.plot(round_numbers, means, line_format, color=color, markersize=4, label=label)
        figure_data["game"] += [GAME_LABELS[game]] * len(means)
        figure_data["strategy"] += [label] * len(means)
        figure_data["round"] += round_numbers
        figure_data["loss_points"] += means.tolist()
        figure_data["standard_error"] += errors.tolist()
    ax.set(title=GAME_LABELS[game], xlabel="Round", xticks=round_numbers[::2])
panels[0].set_ylabel("Loss (percentage points)")
panels[0].legend()
nb.figure(
    "yahtzee-loss-by-round",
    figure,
    paper_height=2.2,
    rules="Yacht, and Yahtzee without bonuses",
    title="Yahtzee for two: what two strategies give up in each round",
    alt="""For each game, two lines over the rounds. Play for the average loses more and more
    towards the end. The watching player's line stays near zero.""",
    caption="""The chance of winning that one turn gives up against a perfect opponent. Each mark is
    the mean over {{solved.marked}} simulated games for each seat.""",
    data=figure_data,
)

# %% [markdown]
# Both strategies lose little in the opening rounds, when the scores are close and much is still to
# come. Play for the average loses most near the end, where the score to beat decides the move.
#
# With thirteen boxes, the watching player loses {{solved.thirteen.early}} percentage points before
# the last five rounds. That is all that `hotdice` would lose, since it solves those five outright.
# No correction to the estimate could gain more, so we fit none.
#
# The two seats' losses nearly cancel: between two watching players, the first has a chance of
# {{solved.thirteen.watching}}, against {{solved.thirteen.first.percent}} with perfect play. That
# supports the estimate for Yahtzee itself in notebook 21, though it proves nothing about it.
#
# ## Exercises
#
# **1.** With only Yahtzee on the scorecard, what is the first player's chance? Check with
# `perfect.solve`.
#
# <details><summary>Solution</summary>
#
# It is {{solved.exercise.one-box}}. Both try for five alike whatever the other does, so the second
# player has no use for what they know.
#
# </details>
#
# **2.** Why does a watching player lose nothing in the last round?
#
# <details><summary>Solution</summary>
#
# After an entry in the last round one player has finished. The other's curve is then their true
# best chance, so the estimate is $W$ itself.
#
# </details>

# %% tags=["hide-cell"]
nb.value("solved.exercise.one-box", perfect.solve(Rules(boxes=("yahtzee",))).chance, ".4f")
for result in results.values():
    regret_by_round, _ = result["by round"]["win"]
    assert regret_by_round[-1] < 1e-6
