"""The seeded search for the shipped Yahtzee cards: lists of keep rules, and pages of tables.

It is approximate policy iteration. Each iteration simulates the current card, fits an update to the
sampled decisions, and accepts the update only if the card's exact expected score rises. The results
are local optima.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import count

import numpy as np

from hotdice._common import files
from hotdice.player.cards.card import SHIPPED_DIRECTORY
from hotdice.player.cards.yahtzee import load_strategy
from hotdice.player.cards.yahtzee_syntax import parse_conditions
from hotdice.yahtzee._solvers.states import Array
from hotdice.yahtzee.rules import UPPER
from pipeline.card_search.yahtzee_layout import (
    BOX_ROWS,
    FIXED_RULES,
    KEEP_ROWS,
    PAR_ROWS,
    TABLE_PATTERNS,
    UPPER_WEIGHT,
    CardParameters,
    RowSpec,
    count_cells,
)
from pipeline.card_search.yahtzee_rules import KeepRule, RuleOptimizer
from pipeline.card_search.yahtzee_sample import (
    PRESET,
    RULES,
    Candidates,
    EvaluatedPolicy,
    Sample,
    evaluate_card,
    evaluate_conditions,
    evaluate_optimal_policy,
    list_box_candidates,
    list_keep_candidates,
    sample_decisions,
    select_rows,
)
from pipeline.card_search.yahtzee_tables import (
    ActionTerms,
    Dataset,
    Term,
    build_dataset,
    run_coordinate_descent,
    run_gradient_descent,
)

KEEP_SCALE = 2  # keep tables are in half points: rounding to integer points would lose too much

type Update = Callable[[CardParameters, Sample], CardParameters]


def _list_terms(
    rows: Sequence[RowSpec], action: str, candidates: Candidates, multipliers: Array
) -> list[Term]:
    """Return the coefficients [candidate] of each cell of `rows` that applies to `action`.

    A coefficient is 0 where the conditions fail. Elsewhere it is 1, or -multipliers for a par.
    """
    cells = [(row, column) for row in rows for column in row.columns]
    for_keeps = action not in RULES.boxes
    terms = []
    for cell, (row, column) in enumerate(cells):
        if row.action == action or (action in UPPER and row.action == "upper"):
            conditions = parse_conditions([*row.conditions, *column], for_keeps)
            is_true = evaluate_conditions(conditions, candidates.features)
            terms.append((cell, -multipliers * is_true if row.toml_key == "par" else is_true))
    return terms


def _build_box_dataset(sample: Sample, rows: Sequence[RowSpec], upper_weight: int = 1) -> Dataset:
    def build_terms(box: str) -> ActionTerms:
        candidates = list_box_candidates(sample, box)
        multipliers = np.where(candidates.features["bonus"] & (box in UPPER), upper_weight, 1)
        intercepts = candidates.features["points"] * multipliers
        return candidates, intercepts, _list_terms(rows, box, candidates, multipliers)

    return build_dataset(map(build_terms, RULES.boxes), count_cells(rows))


def _build_keep_dataset(sample: Sample) -> Dataset:
    """Return the dataset of the keep decisions to which none of `FIXED_RULES` applies."""
    is_applicable = [
        evaluate_conditions(parse_conditions([*rule.conditions], True), sample.keep_features)
        for rule in FIXED_RULES
    ]
    is_undecided = ~np.any(is_applicable, axis=0)
    sample = sample._replace(
        rolls=sample.rolls[is_undecided],
        keep_losses=sample.keep_losses[is_undecided],
        keep_features=select_rows(sample.keep_features, is_undecided),
    )

    def build_terms(pattern: str) -> ActionTerms:
        candidates = list_keep_candidates(sample, pattern)
        intercepts = np.zeros(len(candidates.losses))
        return candidates, intercepts, _list_terms(KEEP_ROWS, pattern, candidates, np.ones(1))

    return build_dataset(map(build_terms, ("nothing", *TABLE_PATTERNS)), count_cells(KEEP_ROWS))


def _evaluate_and_log(parameters: CardParameters) -> EvaluatedPolicy:
    toml = parameters.format_toml()
    evaluated, length = evaluate_card(toml), load_strategy(toml).length
    score = evaluated.expected_score
    print(f"  {length.rules} rules, {length.numbers} numbers: {score:.3f}", flush=True)
    return evaluated


class _HillClimber:
    """The incumbent card and its exact evaluation. `seeds` yields one seed for each sample."""

    def __init__(self, parameters: CardParameters, seeds: Iterator[int]) -> None:
        self.parameters, self.seeds = parameters, seeds
        self.evaluated = _evaluate_and_log(parameters)

    def draw_sample(self, game_count: int) -> Sample:
        """Return decisions from games of the incumbent, with its own action values."""
        return sample_decisions(self.evaluated, game_count, next(self.seeds), assume_optimal=False)

    def try_update(self, update: Update, game_count: int) -> None:
        """Apply `update` on a new sample, and accept the result if its expected score is higher."""
        proposal = update(self.parameters, self.draw_sample(game_count))
        if proposal.format_toml() != self.parameters.format_toml():
            evaluated = _evaluate_and_log(proposal)
            if evaluated.expected_score > self.evaluated.expected_score:
                self.parameters, self.evaluated = proposal, evaluated

    def write_card(self, name: str, title: str) -> None:
        """Write the incumbent into the package, as the shipped card `name`."""
        header = (
            f'# Found by `./run cards`.\ngame = "yahtzee"\ntitle = "Yahtzee: {title}"\n'
            f'made_for = "{PRESET}"\n'
        )
        path = SHIPPED_DIRECTORY / "yahtzee" / f"{name}.toml"
        files.write_atomically(path, header + self.parameters.format_toml())
        print(f"{name}: {self.evaluated.expected_score:.3f}", flush=True)


def _refit_pars(parameters: CardParameters, sample: Sample) -> CardParameters:
    dataset = _build_box_dataset(sample, PAR_ROWS, UPPER_WEIGHT)
    pars = run_coordinate_descent(dataset, parameters.box_weights, penalty=0)
    return parameters._replace(box_weights=pars)


def _refit_rules_and_pars(parameters: CardParameters, sample: Sample) -> CardParameters:
    rules = RuleOptimizer(sample).replace_rules(parameters.rules)
    return _refit_pars(parameters._replace(rules=rules), sample)


def search_rule_cards(game_count: int = 10_000) -> None:
    """Fit eight rules to optimal play and improve them; then derive four rules, and sixteen."""
    seeds = count(1)
    sample = sample_decisions(
        evaluate_optimal_policy(), game_count, next(seeds), assume_optimal=True
    )
    initial_pars = np.array([3 * face for face in range(1, 7)] + [20] * 7)
    dataset = _build_box_dataset(sample, PAR_ROWS, UPPER_WEIGHT)
    pars = run_gradient_descent(
        dataset, initial_pars, game_count, penalty=0, temperatures=(4, 1), seed=next(seeds)
    )
    optimizer, rules = RuleOptimizer(sample), [KeepRule("top open face")]
    for _ in range(8):
        rules = optimizer.insert_rule(rules)
    parameters = CardParameters(optimizer.replace_rules(rules), pars.round().astype(int))

    climber = _HillClimber(parameters, seeds)
    climber.try_update(_refit_pars, game_count)
    climber.try_update(_refit_rules_and_pars, game_count)
    climber.write_card("eight-rules", "eight rules")

    optimizer = RuleOptimizer(climber.draw_sample(game_count))
    variants = [("four", optimizer.remove_rule, 4), ("sixteen", optimizer.insert_rule, 8)]
    for numeral, edit_rules, edit_count in variants:
        rules = climber.parameters.rules
        for _ in range(edit_count):
            rules = edit_rules(rules)
        variant_climber = _HillClimber(climber.parameters._replace(rules=rules), seeds)
        variant_climber.try_update(_refit_rules_and_pars, game_count)
        variant_climber.write_card(f"{numeral}-rules", f"{numeral} rules")


def search_table_card(
    name: str, title: str, penalty: float, iteration_count: int, game_count: int
) -> None:
    """Fit tables to optimal play, and in each later iteration to the card's own decisions.

    `penalty` is the cost of a nonzero cell in points per game, so a higher one leaves fewer cells.
    """
    seeds = count(1001)
    sample = sample_decisions(
        evaluate_optimal_policy(), game_count, next(seeds), assume_optimal=True
    )
    keep_weights, box_weights = np.zeros(count_cells(KEEP_ROWS)), np.zeros(count_cells(BOX_ROWS))
    is_par = np.arange(len(box_weights)) < len(PAR_ROWS)
    box_penalties = np.where(is_par, 0, penalty)  # every box needs a par
    temperatures = (4.0, 0.4)
    for _ in range(iteration_count):
        keep_dataset = _build_keep_dataset(sample)
        box_dataset = _build_box_dataset(sample, BOX_ROWS)
        keep_weights = run_gradient_descent(
            keep_dataset, keep_weights, game_count, penalty, temperatures, next(seeds)
        )
        box_weights = run_gradient_descent(
            box_dataset, box_weights, game_count, box_penalties, temperatures, next(seeds)
        )
        temperatures = (1.0, 0.25)  # later iterations have a warm start
        parameters = CardParameters(
            FIXED_RULES,
            run_coordinate_descent(box_dataset, box_weights, box_penalties),
            run_coordinate_descent(keep_dataset, KEEP_SCALE * keep_weights, penalty),
        )
        climber = _HillClimber(parameters, seeds)
        if iteration_count > 1:
            sample = climber.draw_sample(game_count)

    def refit_tables(parameters: CardParameters, sample: Sample) -> CardParameters:
        _, box_weights, keep_weights = parameters
        assert keep_weights is not None
        box_dataset = _build_box_dataset(sample, BOX_ROWS)
        return CardParameters(
            FIXED_RULES,
            run_coordinate_descent(box_dataset, box_weights, box_penalties),
            run_coordinate_descent(_build_keep_dataset(sample), keep_weights, penalty),
        )

    if iteration_count > 1:
        climber.try_update(refit_tables, 2 * game_count)
    climber.write_card(name, title)


def search_cards() -> None:
    """Search for every Yahtzee card except the published one, and write each into the package."""
    search_table_card("page", "one page", penalty=0.02, iteration_count=2, game_count=25_000)
    search_table_card(
        "small-tables", "small tables", penalty=0.15, iteration_count=1, game_count=10_000
    )
    search_rule_cards()
