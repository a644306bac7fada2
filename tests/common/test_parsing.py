"""The decoding of text files, and box aliases."""

import random
import unicodedata

import pytest

from hotdice import InputError
from hotdice._common import parsing
from hotdice.yahtzee.rules import BOXES, LOWER, UPPER

NAMES = ["Bob", "José", "Zoë", "Ann’s", "große Straße", "李", "Анна", "⚀⚀⚂⚃⚅", "€5", "CAFÉ", "½"]


def generate_logs():
    generator = random.Random(0)
    for _ in range(60):
        names = generator.choices(NAMES, k=generator.choice([1, 2, 20]))
        yield "".join(f"{name}: {generator.randrange(11111, 66666)} bank\n" for name in names)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
def test_decode_text_detects_encoding(encoding):
    for log in generate_logs():
        data = log.encode(encoding, errors="replace")
        assert parsing.decode_text(data) == data.decode(encoding)


@pytest.mark.parametrize("invalid_byte", [b"\xe9", b"\xff", b"\x81"])
def test_decode_text_rejects_utf8_with_invalid_byte(invalid_byte):
    for log in generate_logs():
        if not log.isascii():
            with pytest.raises(InputError, match="stray bytes"):
                parsing.decode_text(log.encode() + b"# " + invalid_byte)


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (
            "Einser, Zweier, Dreier, Vierer, Fünfer, Sechser, Dreierpasch, Viererpasch, "
            "Full House, kleine Straße, große Straße, Kniffel, Chance",
            UPPER + LOWER,
        ),
        (
            "Ettor, Tvåor, Treor, Fyror, Femmor, Sexor, Ett par, Två par, Tretal, Fyrtal, Kåk, "
            "Liten stege, Stor stege, Yatzy, Chans",
            BOXES,
        ),
        (
            "1:or, 2:or, 3:or, 4:or, 5:or, 6:or, Par, 2 par, Triss, 4 lika, Kak, Liten straight, "
            "Stor straight, Yatzy, Chans",
            BOXES,
        ),
        (
            "As, Deux, Trois, Quatre, Cinq, Six, Paire, Double paire, Brelan, Carré, Full, "
            "Petite suite, Grande suite, Yam’s, Chance",
            BOXES,
        ),
    ],
    ids=["german", "swedish", "swedish-short", "french"],
)
def test_parse_box_accepts_translated_names(names, expected):
    for raw_names in (names, names.upper(), unicodedata.normalize("NFD", names)):
        assert tuple(map(parsing.parse_box, raw_names.split(","))) == expected
