"""Parsers for user input: dice, points, JSON, box names and text files."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from math import inf
lazy import json

lazy from charset_normalizer import from_bytes

from hotdice._common import files
from hotdice._common.errors import InputError, format_value, make_unknown_name_error, quote_input
from hotdice._common.rendering import escape_control_characters
from hotdice._common.validation import is_iterable
from hotdice.dice import Dice

type DiceLike = str | int | Iterable[int]

MAX_FILE_BYTES = 1_000_000
DIE_FACE_TRANSLATION = str.maketrans("⚀⚁⚂⚃⚄⚅", "123456")
_MAX_DICE_INPUT_LENGTH = 1_000  # characters or items; the rest of a longer input is not read
_MAX_FACE_LENGTH = 20  # characters of an invalid face in a message
_MAX_PATH_LENGTH = 200  # characters of a path in a message
# Of the encodings that can decode a file, the one with the lowest rank is used.
_ENCODING_RANKS = {"utf_8": 0, "utf_16": 1, "cp1252": 2, "utf_16_le": 3, "utf_16_be": 3}
# A UTF-8 lead byte and its continuation bytes: one for a two-byte character, otherwise two.
_UTF8_MULTIBYTE_SEQUENCE = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xf4][\x80-\xbf]{2}")

# The aliases of each Yahtzee box, separated by spaces. An alias has no space or hyphen of its own.
_BOX_ALIASES = {
    "aces": "ace ones 1s",
    "twos": "deuces 2s",
    "threes": "treys 3s",
    "fours": "4s",
    "fives": "5s",
    "sixes": "6s",
    "one-pair": "pair 1pair 1p",
    "two-pairs": "twopair 2pairs 2pair 2p",
    "three-of-a-kind": "3ofakind 3kind threekind 3oak 3ok 3k 3x trips",
    "four-of-a-kind": "4ofakind 4kind fourkind 4oak 4ok 4k 4x quads",
    "full-house": "fh house",
    "small-straight": "ss small smstraight smstr sstraight "
    "shortstraight lowstraight littlestraight",
    "large-straight": "ls large lgstraight lgstr bstraight longstraight highstraight bigstraight",
    "yahtzee": "y yz yatzy yahtzy yatzee yacht kniffel yams fiveofakind 5ofakind 5kind 5oak 5k",
    "chance": "ch choice",
}
_GERMAN_BOX_ALIASES = {
    "aces": "einser einsen einer 1er",
    "twos": "zweier zweien 2er",
    "threes": "dreier dreien 3er",
    "fours": "vierer vieren 4er",
    "fives": "fünfer fuenfer funfer fünfen fuenfen 5er",
    "sixes": "sechser sechsen 6er",
    "three-of-a-kind": "dreierpasch 3erpasch",
    "four-of-a-kind": "viererpasch 4erpasch",
    "small-straight": "kleinestraße kleinestrasse klstraße klstrasse",
    "large-straight": "großestraße grossestrasse großestrasse grstraße grstrasse",
}
_SWEDISH_BOX_ALIASES = {
    "aces": "ettor 1or",
    "twos": "tvåor tvaor 2or",
    "threes": "treor 3or",
    "fours": "fyror 4or",
    "fives": "femmor 5or",
    "sixes": "sexor 6or",
    "one-pair": "par ettpar 1par",
    "two-pairs": "tvåpar tvapar 2par",
    "three-of-a-kind": "tretal triss trelika 3lika",
    "four-of-a-kind": "fyrtal fyralika 4lika",
    "full-house": "kåk kak",
    "small-straight": "litenstege litenstraight",
    "large-straight": "storstege storstraight",
    "chance": "chans",
}
_FRENCH_BOX_ALIASES = {
    "aces": "as un uns",
    "twos": "deux",
    "threes": "trois",
    "fours": "quatre",
    "fives": "cinq",
    "sixes": "six",
    "one-pair": "paire unepaire",
    "two-pairs": "doublepaire deuxpaires",
    "three-of-a-kind": "brelan",
    "four-of-a-kind": "carré carre",
    "full-house": "full",
    "small-straight": "petitesuite",
    "large-straight": "grandesuite",
    "yahtzee": "yam",
}
BOX_BY_ALIAS = {
    alias: box
    for aliases_by_box in (
        _BOX_ALIASES,
        _GERMAN_BOX_ALIASES,
        _SWEDISH_BOX_ALIASES,
        _FRENCH_BOX_ALIASES,
    )
    for box, aliases in aliases_by_box.items()
    for alias in (box.replace("-", ""), *aliases.split())
}


@contextmanager
def locate_errors(name: str, line: int | None = None) -> Iterator[None]:
    """Prefix the message of any `InputError` in the block with a file's `name` and `line`."""
    try:
        yield
    except InputError as error:
        location = f"{name}, line {line}" if line else name
        raise InputError(f"{location}: {error}") from None


def validate_keywords(
    keywords: Mapping[str, object], valid_keys: Iterable[str]
) -> dict[str, object]:
    """Return the `keywords` that are not None, ordered as `valid_keys`. Raise for any other key."""
    for key in keywords:
        if key not in valid_keys:
            raise make_unknown_name_error("keyword", key, valid_keys)
    return {key: keywords[key] for key in valid_keys if keywords.get(key) is not None}


def parse_dice(raw_dice: DiceLike, min_count: int, max_count: int) -> Dice:
    """Return the sorted faces of `min_count` to `max_count` dice.

    >>> {parse_dice(dice, 1, 6) for dice in (4113, "1 1 3 4", "1,1,3,4", [1, 4, 3, 1], "⚀⚀⚂⚃")}
    {(1, 1, 3, 4)}
    """
    if is_iterable(raw_dice) and not isinstance(raw_dice, str):
        faces = [_convert_to_text(face) for face in islice(raw_dice, _MAX_DICE_INPUT_LENGTH)]
    else:
        text = _convert_to_text(raw_dice)[:_MAX_DICE_INPUT_LENGTH]
        # Each character other than a separator is one die.
        faces = re.findall(r"[^\s,;]", text.translate(DIE_FACE_TRANSLATION))
    for face in faces:
        if not face.isdigit():
            raise InputError(f"{quote_input(raw_dice)} is not dice; write them as in 11346")
        if face not in set("123456"):
            raise InputError(f"a die shows 1 to 6, not {face[:_MAX_FACE_LENGTH]}")
    if not min_count <= len(faces) <= max_count:
        quantifier = "many" if len(faces) > max_count else "few"
        expected = max_count if min_count == max_count else f"{min_count or 1} to {max_count}"
        raise InputError(
            f"too {quantifier} dice: {quote_input(''.join(faces))} is {len(faces)}, not {expected}"
        )
    return tuple(sorted(map(int, faces)))


def _convert_to_text(value: object) -> str:
    """Return `str(value)`, or an abbreviation if `str` rejects the value."""
    try:
        return str(value)
    except ValueError:  # an integer with too many digits
        return format_value(value)


def parse_points(raw_text: str) -> int:
    """Parse an integer with optional thousands separators: commas, underscores or spaces."""
    text = unicodedata.normalize("NFKC", raw_text).strip().replace("\N{MINUS SIGN}", "-")
    # At most 30 digits: either ungrouped, or in groups of three.
    if not re.fullmatch(r"[-+]?(\d{1,30}|\d{1,3}([,_ ]\d{3}){1,9})", text):
        raise InputError(f"{quote_input(raw_text)} is not a whole number such as 10500 or 10,500")
    return int(re.sub("[,_ ]", "", text))


def parse_named_object(text: str) -> tuple[str, dict[str, object]]:
    """Parse a name, which may be a JSON string, then an optional JSON object and comment.

    >>> parse_named_object('Ann Lee {"score": 500}  # joined late')
    ('Ann Lee', {'score': 500})
    """
    if text.startswith('"'):
        name, remainder = _decode_json_prefix(text)
    else:
        unquoted_name, remainder = re.findall(r"^([^{#]*)(.*)", text, re.DOTALL)[0]
        name = unquoted_name.strip().strip("“”")
    if not remainder or remainder.startswith("#"):
        return str(name), {}
    keywords, trailing_text = _decode_json_prefix(remainder)
    if not isinstance(keywords, dict) or (trailing_text and not trailing_text.startswith("#")):
        raise InputError(
            f'expected keys and values, as in {{"score": 500}}, not {quote_input(remainder)}'
        )
    return str(name), keywords


def _decode_json_prefix(text: str) -> tuple[object, str]:
    """Return the JSON value at the start of `text`, and the text after it."""
    decoder = json.JSONDecoder(strict=False, object_pairs_hook=_build_json_object)
    try:
        value, end = decoder.raw_decode(text)
    except InputError:
        raise
    except ValueError, RecursionError:
        raise InputError(
            f'{quote_input(text)} is not JSON, which has the form {{"key": "text", "key2": 500}}'
        ) from None
    return value, text[end:].strip()


def _build_json_object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Return `pairs` as a dict. Raise for a key with two values, where `json` keeps the last."""
    values: dict[str, object] = {}
    for key, value in pairs:
        if values.setdefault(key, value) != value:
            raise InputError(f"the key {quote_input(key)} is set twice")
    return values


def find_box(raw_name: str) -> str | None:
    """Return the box with this name or alias, or None. Case, spaces and punctuation are ignored."""
    return BOX_BY_ALIAS.get(re.sub(r"[\W_]", "", unicodedata.normalize("NFC", raw_name).lower()))


def parse_box(raw_name: object, suggested_boxes: Iterable[str] = _BOX_ALIASES) -> str:
    """Return the box with this name or alias. The error for no match offers `suggested_boxes`."""
    box = find_box(_convert_to_text(raw_name))
    if box is None:
        raise make_unknown_name_error("box", raw_name, suggested_boxes)
    return box


def decode_text(data: bytes) -> str:
    """Decode `data` from UTF-8, UTF-16 or Windows-1252, and apply `normalize_text`."""
    _validate_size(len(data))
    # `cp_isolation` lists the encodings to try. A game log does not resemble natural language, so
    # `threshold` disables the plausibility filter.
    matches = from_bytes(data, cp_isolation=list(_ENCODING_RANKS), threshold=inf)
    candidates = [match for match in matches if "\0" not in str(match)]
    best_match = min(candidates, key=lambda match: _ENCODING_RANKS[match.encoding], default=None)
    # UTF-8 with one invalid byte decodes under another encoding, but corrupts all non-ASCII text.
    is_utf8 = best_match is not None and best_match.encoding == "utf_8"
    if not is_utf8 and b"\0" not in data and _UTF8_MULTIBYTE_SEQUENCE.search(data):
        raise InputError("this is UTF-8 with stray bytes in it; save it again as UTF-8")
    if best_match is None:
        raise InputError("this is not a text file")
    return normalize_text(str(best_match))


def normalize_text(text: str) -> str:
    """Convert line endings to LF, and remove byte order marks and a DOS end-of-file character."""
    _validate_size(len(text))
    if "\0" in text:
        raise InputError("this is not a text file")
    return re.sub(r"\r+\n|\r", "\n", text).replace("\ufeff", "").rstrip("\x1a")


def _validate_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"the file is too large: the limit is {MAX_FILE_BYTES:,} bytes")


def format_path(file: files.FilePath) -> str:
    """Return the path as the user wrote it, escaped and truncated for a message."""
    files.parse_path(file)  # raises if `file` is not a path
    text = escape_control_characters(os.fsdecode(file))
    return text if len(text) <= _MAX_PATH_LENGTH else f"...{text[-_MAX_PATH_LENGTH:]}"


def read_text(file: files.FilePath) -> str:
    """Return the decoded text of `file`. At most `MAX_FILE_BYTES + 1` bytes are read."""
    with locate_errors(format_path(file)):
        try:
            with files.parse_path(file).open("rb") as stream:
                return decode_text(stream.read(MAX_FILE_BYTES + 1))
        except OSError as error:
            raise InputError(f"cannot read it ({error.strerror})") from None
        except UnicodeEncodeError:
            raise InputError("cannot read it (no file can have this name)") from None
