"""A strategy card as a player reads it, and the cards that ship with hotdice."""

from dataclasses import dataclass
from pathlib import Path

from hotdice._common import files, rendering
from hotdice._common.files import FilePath
from hotdice._common.rendering import Blocks
from hotdice.player.results import printing

SHIPPED_DIRECTORY = Path(__file__).with_name("shipped")  # holds GAME/NAME.toml

type CardSource = FilePath | Card  # a string is a path, a shipped card's name, or TOML text


@dataclass(frozen=True, repr=False)
class Card:
    """A strategy for a `game` that a person can follow, under the `rules` named. It prints as plain
    sentences, which `words` holds, and `toml` is the text of its file. `notes` warns if it was made
    for other rules. `evaluate` and `simulate` accept it as a strategy."""

    game: str
    title: str
    toml: str
    rules: str
    notes: tuple[str, ...]
    _goal_text: str
    _instructions: Blocks

    @property
    def words(self) -> str:
        """The printed text of the card."""
        return rendering.render_text(self._build_blocks())

    def save(self, file: FilePath, replace: bool = False) -> None:
        """Write the card as .toml to edit, or as one A4 page at 10 pt: .pdf or .png. An existing
        file with other contents is overwritten only if `replace` is true."""
        file_format = get_card_format(file)
        if file_format == "toml":
            files.save_file(file, self.toml, replace)
        else:
            blocks = [self._format_subtitle(), *self._instructions]
            printing.save_card_page(file, self.title, blocks, file_format, replace)

    def _format_subtitle(self) -> str:
        summary = f"{self.game.title()}, rules: {self.rules}. Goal: {self._goal_text}."
        return "\n".join([summary, *(f"Note: {note}" for note in self.notes)])

    def _build_blocks(self) -> Blocks:
        return [f"{self.title}\n{self._format_subtitle()}", *self._instructions]

    def __repr__(self) -> str:
        return self.words

    def _repr_html_(self) -> str:
        return rendering.render_html(self._build_blocks())


def get_card_format(file: FilePath) -> str:
    """Return the format that the suffix of `file` selects: "pdf", "png" or "toml"."""
    return files.validate_suffix(file, "a card", *printing.PAGE_FORMATS, "toml")


def list_shipped_cards(game: str) -> list[str]:
    """Return the sorted names of the shipped cards for `game`."""
    return sorted(path.stem for path in (SHIPPED_DIRECTORY / game).glob("*.toml"))
