"""The tokenizer: it splits a line into digit tokens and keyword tokens.

It has two passes. The first splits the text into *atoms*, which are maximal sequences of digits or
of letters. The second merges consecutive atoms into keywords by longest match, so the four atoms of
"3 of a kind" become one token. Spaces and the characters in `PUNCTUATION` are not tokens: each
token stores the separator that precedes it. Every other character belongs to a token.
"""

import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from typing import Literal, NamedTuple

from hotdice._common.parsing import DIE_FACE_TRANSLATION

type TokenKind = Literal[
    "digits", "keep", "reroll", "roll", "all", "none", "dice", "score", "scratch", "plus", "filler",
    "final", "lost", "terminator", "unknown",
]  # fmt: skip

MOVE_KINDS = {"keep", "reroll", "scratch", "terminator"}
# These three are the contents of character classes. Punctuation includes arrows and a few emoji.
DASHES = r"\-‐‑‒–—―−"
CROSSES = "×✕✖✗✘❌❎"
PUNCTUATION = (
    rf"\s{DASHES},;:.!'\"`‘’“”„«»()\[\]{{}}<>|/\\=+*_~&•·←-⇿─-╿➔-➾\ufe0f✓✔✅⭐🎲🎉🔥👍😀-🙏"
)
ANSI_COLOR_PATTERN = re.compile(r"\x1b\[[\d;]*m")  # in text pasted from a terminal
INVISIBLE_PATTERN = re.compile(rf"{ANSI_COLOR_PATTERN.pattern}|[\x00-\x08\x1b\u200b-\u200f]")

# The keywords of both games. They have no spaces, because atoms are joined without separators.
_KEYWORDS_BY_KIND: dict[TokenKind, str] = {
    "keep": "keep keeps kept keeping hold holds held take takes took save saved setaside "
    "behöll sparade jegarde",
    "reroll": "reroll rerolls rerolled",
    "roll": "roll rolls rolled throw throws threw rollon rollagain got slog",
    "all": "all allfive allsix",
    "none": "none nothing",
    "dice": "die dice",
    "score": "score scores scored putit jemarque",
    "scratch": "scratch scratched crossout crossedout",
    "plus": "plus",
    "final": "final",
    "lost": "lost",
    "filler": "and then in for at på points point pts hotdice asajoker joker",
}
_KIND_BY_KEYWORD = {
    keyword: kind for kind, keywords in _KEYWORDS_BY_KIND.items() for keyword in keywords.split()
}
_MAX_KEYWORD_LENGTH = 6  # atoms
_ATOM_PATTERN = re.compile(rf"([{PUNCTUATION}]*)(\d+|[^\W\d_]+|.|$)")  # groups: separator, atom
# A cross anywhere, or dashes that are alone or follow the words of a move, as in "Aces: -".
_MARK_PATTERN = re.compile(rf"[{CROSSES}]+|^((?![{DASHES}])\d?\D*[\s:])?[{DASHES}]+$")
_DICE_LIST_PATTERN = re.compile(r"[\[({][ '\"]*\d(?:[ ,'\"]+\d)++[ ,'\"]*[\])}]")  # "[6, 6]"


class Token(NamedTuple):
    kind: TokenKind
    text: str  # for a terminator, the canonical name: a box, "bank" or "farkle"
    separator: str  # the spaces and punctuation before the token

    @property
    def is_dice(self) -> bool:
        """Whether the token consists of digits from 1 to 6."""
        return self.kind == "digits" and not self.text.strip("123456")

    def is_preceded_by(self, characters: str) -> bool:
        """Return whether the separator contains any of `characters`."""
        return any(character in self.separator for character in characters)


class Dialect(NamedTuple):
    """The game-specific parameters of the grammar."""

    dice_count: int
    terminators: Mapping[str, str]  # each keyword that ends a turn -> its canonical name
    valid_terminators: Collection[str]  # the canonical names that the rules accept
    # (dice thrown, dice kept) -> the numbers of dice that the next throw may list
    get_next_dice_counts: Callable[[int, int], Collection[int]]
    point_range: range  # includes the points of every turn that scores
    game_name_points: int  # of the move "Yahtzee" or "Farkle"

    @property
    def has_bank_move(self) -> bool:
        return "bank" in self.terminators


def clean_text(text: str) -> str:
    """Return `text` in Unicode form NFKC, with single spaces and no invisible characters."""
    return " ".join(INVISIBLE_PATTERN.sub("", unicodedata.normalize("NFKC", text)).split())


def has_content(text: str) -> bool:
    """Return whether `text` has a character that is not punctuation."""
    return re.search(f"[^{PUNCTUATION}]", text) is not None


def tokenize(text: str, dialect: Dialect) -> list[Token]:
    """Return the tokens of `text`. A word that is no keyword has the kind "unknown"."""
    atoms = _split_atoms(text)
    tokens: list[Token] = []
    start = 0
    while start < len(atoms):
        atom, length = atoms[start], _count_keyword_atoms(atoms, start, dialect)
        if length < 2 or _stands_alone(atoms, start, dialect):
            length = 1
        word = "".join(part.text for part in atoms[start : start + length])
        kind = _KIND_BY_KEYWORD.get(
            word, "terminator" if word in dialect.terminators else atom.kind
        )
        tokens.append(Token(kind, dialect.terminators.get(word, word), atom.separator))
        start += length
    return tokens


def has_dice_and_move(text: str, dialect: Dialect) -> bool:
    """Return whether `text` contains a move, and five or more digits that can be dice."""
    tokens = tokenize(text, dialect)
    dice_count = sum(len(token.text) for token in tokens if token.is_dice)
    return dice_count >= 5 and any(token.kind in MOVE_KINDS for token in tokens)


def _split_atoms(text: str) -> list[Token]:
    """Return the atoms of `text`. A mark becomes "x", and commas in a list of dice spaces."""
    text = _MARK_PATTERN.sub(r"\1 x ", text.lower().translate(DIE_FACE_TRANSLATION))
    text = _DICE_LIST_PATTERN.sub(lambda match: re.sub("[ ,'\"]+", " ", match[0]), text)
    return [
        Token("digits" if atom.isdecimal() else "unknown", atom, separator)
        for separator, atom in _ATOM_PATTERN.findall(text)
        if atom
    ]


def _count_keyword_atoms(atoms: list[Token], start: int, dialect: Dialect) -> int:
    """Return the number of atoms in the longest keyword at `start`, or 0 if there is none."""
    longest_length, prefix = 0, ""
    for length, atom in enumerate(atoms[start : start + _MAX_KEYWORD_LENGTH], 1):
        if prefix.isdecimal() and atom.is_preceded_by("])};"):
            break
        prefix += atom.text
        if prefix in _KIND_BY_KEYWORD or prefix in dialect.terminators:
            longest_length = length
    return longest_length


def _stands_alone(atoms: list[Token], start: int, dialect: Dialect) -> bool:
    """Return whether `atoms[start]`, which starts a keyword of several atoms, is a token itself.

    "all, five of a kind" is not "all five". "1 pair" is the name of a box, but in "2 2 3 3 1 pair"
    the 1 is the fifth die.
    """
    atom, next_length = atoms[start], _count_keyword_atoms(atoms, start + 1, dialect)
    if atom.kind != "digits" or not next_length:
        return atom.text in _KIND_BY_KEYWORD and next_length > 1
    preceding_dice_count = 0
    for index in range(start, max(start - dialect.dice_count, 0), -1):
        if not atoms[index - 1].is_dice or atoms[index].separator != atom.separator:
            break
        preceding_dice_count += len(atoms[index - 1].text)
    return preceding_dice_count == dialect.dice_count - 1
