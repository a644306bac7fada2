"""The base class of `Farkle` and `Yahtzee`: a named rule set."""

from typing import Any

from hotdice import rulebook
from hotdice._common.tables import Table
from hotdice.player.results.result import ResultMetadata, format_position_fields


class DiceGame[RulesT: rulebook.AnyRules]:
    """A game under one rule set."""

    def __init__(self, rule_set: rulebook.Book[RulesT]) -> None:
        self._rule_set: rulebook.Book[Any] = rule_set  # mypy infers `Book` to be invariant

    def __repr__(self) -> str:
        return f"<{self._rule_set.game.title()}: {self.name}>"

    @property
    def rules(self) -> RulesT:
        """The frozen rule set, which the modules of `hotdice.farkle` or `hotdice.yahtzee` take."""
        return self._rule_set.rules

    @property
    def name(self) -> str:
        """The name of the rule set, as results show it."""
        return self._rule_set.name

    def _extend_title[TableT: Table](
        self, table: TableT, metadata: ResultMetadata | None = None
    ) -> TableT:
        """Append the rules' name, the position and the notes to `table.title`; return `table`."""
        parts = [table.title, f"rules: {self.name}"]
        if metadata:
            parts += [*format_position_fields(metadata["position"]), *metadata["notes"]]
        table.title = "; ".join(parts)
        return table
