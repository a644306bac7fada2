"""Compress a numeric table to text. `static/unpack.js` decodes it."""

import base64
import math
import zlib
from collections.abc import Sequence
from typing import TypedDict

import numpy as np
from numpy.typing import ArrayLike

from hotdice._common.noise import GUARD_DIGITS


class PackedTable(TypedDict):
    """A compressed table, with the parameters that `pack_table` used."""

    resolution: float
    lags: list[int]
    planeCount: int
    base64: str


def pack_table(table: ArrayLike, resolution: float = 1, lags: Sequence[int] = ()) -> PackedTable:
    """Flatten and compress `table`, with an absolute error of at most `resolution / 2`.

    `lags` are the distances, in the flattened table, at which elements tend to be similar:
    typically 1 and the row length.
    """
    # Quantize. Rounding to GUARD_DIGITS first keeps rounding error from deciding a halfway case.
    scaled = (np.ravel(table) / resolution).round(GUARD_DIGITS)
    integers = np.rint(scaled).astype(np.int32)

    # Delta encoding, once for each lag.
    for lag in lags:
        integers[lag:] = integers[lag:] - integers[:-lag]

    # Zigzag encoding: 0, -1, 1, -2, ... become 0, 1, 2, 3, ...
    zigzag = ((integers << 1) ^ (integers >> 31)).astype("<u4")

    # Split into byte planes, least significant first, and omit the high planes that are all zero.
    plane_count = max(1, math.ceil(int(zigzag.max()).bit_length() / 8))
    byte_planes = zigzag.view(np.uint8).reshape(-1, 4).T[:plane_count]  # [plane, element]

    compressed = zlib.compress(byte_planes.tobytes())
    return PackedTable(
        resolution=resolution,
        lags=list(lags),
        planeCount=plane_count,
        base64=base64.b64encode(compressed).decode(),
    )
