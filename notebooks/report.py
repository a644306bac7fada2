# %% [markdown]
# # House rules report
#
# **Question.** What do these rules do to the odds, and how should one play under them?
#
# `./run report RULES` executes this notebook for a preset or a rules file of either game.

# %% tags=["parameters"]
rules = "classic"

# %%
import io

import numpy as np
from IPython.display import Image, display

from compendium.figures import axes
from compendium.house import games, settings
from compendium.notebook import literal, say, show
from hotdice import Farkle, InputError

game, preset_game = games(rules)
is_farkle = isinstance(game, Farkle)
game_title = type(game).__name__
horizon = "turn" if is_farkle else "game"

optimal_value, preset_value = game.solve().value, preset_game.solve().value
answer = (
    f"Under the rules {literal(game.name)}, best play at {game_title} averages "
    f"**{optimal_value:,.2f}** points a {horizon}"
)
if game.rules != preset_game.rules:
    answer += f", against {preset_value:,.2f} under {preset_game.name}"
if is_farkle and game.rules.minimum(on_board=False) > game.rules.minimum():
    on_board_value = game.solve(on_board=True).value
    answer += f". That is for a player's first bank; once on the board it is {on_board_value:,.2f}"
if is_farkle and game.rules.penalty:
    answer += ". Penalties are left out"
say(f"**Answer.** {answer}.")

# %% [markdown]
# ## The rules
#
# A rule that differs from its preset is bold, with the preset's value after it.

# %%
preset_settings = {key: setting for key, (_, setting) in settings(preset_game).items()}
rows = []
for key, (description, setting) in settings(game).items():
    is_changed = setting != preset_settings[key]
    setting_text = f"**{setting}** (was {preset_settings[key]})" if is_changed else setting
    rows.append([f"`{key}`", description, setting_text])
show(["Key", "Meaning", "Value"], rows)

# %% [markdown]
# ## What to expect

# %%
if is_farkle:
    say("The odds of one throw are exact. The mean score takes all that scores, and a farkle as 0.")
    display(game.odds())
else:
    statistics = game.expectations()
    say(
        "Each row of the scorecard under best play, in floating point. Between tied moves the "
        "player keeps more dice, and fills the earlier box."
    )
    rows = []
    for key in statistics.labels:
        label = key.replace("-", " ").capitalize()
        rows.append([label, statistics.mean[key], statistics.std[key], statistics.zero[key]])
    show(["Row", "Mean", "Standard deviation", "Chance of zero"], rows, ["", ".2f", ".2f", ".2%"])

# %% [markdown]
# ## How to play

# %%
if is_farkle:
    say("The chart below is for a player who is on the board and wants the most from each turn.")
    display(game.chart(on_board=True))
else:
    say("The best first move of the game, for some common rolls.")
    rows = []
    for roll in ("11346", "12346", "22335", "33344", "55666"):
        advice = game.advise(roll)
        rows.append([advice.dice, advice.words, advice.value])
    show(["Roll", "Move", "Expected score"], rows, ".2f")

# %% [markdown]
# ## How it turns out
#
# The plot shows the chance of at least each score under best play. The mean of these chances
# must equal the solver's value, which checks the solver by a second route.


# %%
def plot_survival_function(distribution, expected_mean):
    """Plot P(score >= x) for `distribution`, whose mean must equal `expected_mean`."""
    assert np.isclose(distribution.mean, expected_mean)
    scores = distribution.scores
    tail_probabilities = distribution.chances[::-1].cumsum()[::-1]

    point_count = (tail_probabilities > 0.002).sum() + 1  # the far tail is not plotted
    figure, ax = axes()
    ax.step(scores[:point_count], 100 * tail_probabilities[:point_count], label="Best play")
    ax.axvline(expected_mean, color="black", linestyle=":", label=f"Mean, {expected_mean:,.2f}")
    ax.set(xlabel=f"Points in a {horizon}", ylabel="Chance of at least this (%)", ylim=(0, 102))
    ax.set_title(f"{game_title}: the chance of at least each score")
    ax.grid()
    ax.legend()
    png_buffer = io.BytesIO()
    figure.savefig(png_buffer, format="png")
    display(Image(png_buffer.getvalue(), width=720, alt=f"The chance of each score in a {horizon}"))
    # The tolerance keeps a probability of exactly 0.5 from depending on rounding noise.
    median = scores[tail_probabilities > 0.5 - 1e-12][-1]
    say(f"The median {horizon} scores {median:,}.")


if is_farkle:
    turn_distribution = game.distribution(on_board=True)
    plot_survival_function(turn_distribution, game.solve(on_board=True).value)
    say(f"A farkle ends {turn_distribution.chances[0]:.1%} of turns.")
else:
    try:
        plot_survival_function(game.distribution(), optimal_value)
    except InputError as error:
        say(f"There is no plot: {literal(error)}.")
