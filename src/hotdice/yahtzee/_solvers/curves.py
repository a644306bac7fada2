"""The win-probability curve of every state, cached on disk for `opponents.estimate`.

A state's *curve* is [n]: the maximum probability of scoring more than n further points, with a tie
counting half. A probability is quantized to a 16-bit *code* of its square root, which has an error
below 0.00002 and still separates small probabilities. The curves are concatenated, and cached in
chunks so that one query reads only a few megabytes.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hotdice._cache.memoization import cache_on_disk
from hotdice.yahtzee import solve, target
from hotdice.yahtzee._solvers.stages import FIXED_POINT, get_window_sizes
from hotdice.yahtzee._solvers.states import Array, encode_position
from hotdice.yahtzee.moves import FINISHED, Position, start
from hotdice.yahtzee.rules import Rules
lazy from hotdice.yahtzee._solvers.minimax import MinimaxSolver

MAX_CODE = 0xFFFF  # the code of probability 1
WIN_PAYOFF = np.array([0.5])  # for `MinimaxSolver`: 0 for a loss, 1/2 for a tie and 1 for a win
_CHUNK_SIZE = 1 << 20  # the number of codes that are loaded together


class _Curves(NamedTuple):
    initial_curve: Array  # the curve of the empty scorecard, not quantized
    codes: Array
    spans: Array  # [mask, upper total]: (start, stop) of its curve in `codes`


def _get_truncation_score(rules: Rules) -> int:
    """Return the maximum final score that the curves cover. Few games of any preset exceed 700."""
    return min(target.maximum(rules), max(700, round(2.5 * solve.value(rules))))


@lru_cache(maxsize=1)
def _solve_curves(rules: Rules) -> _Curves:
    """Solve the game against a finished opponent for every deficit, and quantize the values."""
    max_score = _get_truncation_score(rules)
    solver = MinimaxSolver(rules, start(rules), FINISHED, range(-max_score, 1), WIN_PAYOFF)
    codes, spans, code_count = np.empty(solver.value_count, np.uint16), [], 0
    task = "Solving every score to beat (once for these rules)"
    for stage in solver.generate_stages(task, FIXED_POINT):
        # A window is sorted by lead and a curve by deficit, so the stage is reversed.
        values = stage.values[::-1]
        lengths = get_window_sizes(stage.min_leads, stage.max_leads).ravel()
        starts = len(values) - lengths.cumsum()
        spans.append(code_count + np.column_stack([starts, starts + lengths]))
        for chunk in np.split(values, range(_CHUNK_SIZE, len(values), _CHUNK_SIZE)):
            chunk_codes = np.rint(np.sqrt(chunk / stage.scale) * MAX_CODE)
            codes[code_count : code_count + len(chunk)] = chunk_codes
            code_count += len(chunk)
    return _Curves(
        # The last stage has only the initial state.
        initial_curve=np.pad(values / stage.scale, (0, max_score + 1 - len(values))),
        codes=codes,
        spans=np.concatenate(spans).astype(np.int32)[solver.space.state_index],
    )


@cache_on_disk
def _load_initial_curve(rules: Rules) -> Array:
    return _solve_curves(rules).initial_curve


@cache_on_disk
def _load_chunk(rules: Rules, chunk_index: int) -> Array:
    return _solve_curves(rules).codes[chunk_index * _CHUNK_SIZE :][:_CHUNK_SIZE].copy()


@lru_cache(maxsize=2)
@cache_on_disk
def get_spans(rules: Rules) -> Array:
    """Return `_Curves.spans`. Every query calls this first, so on a cache miss it also writes the
    other cache entries, while the solution is in memory."""
    curves = _solve_curves(rules)
    for chunk_start in range(0, len(curves.codes), _CHUNK_SIZE):
        _load_chunk(rules, chunk_start // _CHUNK_SIZE)
    _load_initial_curve(rules)
    return curves.spans


def get_initial_curve(rules: Rules) -> Array:
    """Return `_Curves.initial_curve`."""
    get_spans(rules)
    return _load_initial_curve(rules).copy()


@lru_cache(maxsize=256)
def _get_chunk(rules: Rules, chunk_index: int) -> Array:
    return _load_chunk(rules, chunk_index)


def _read_codes(rules: Rules, start_index: int, stop_index: int) -> Array:
    """Return `_Curves.codes[start_index:stop_index]`, from the chunks that overlap it."""
    parts = [np.empty(0, np.uint16)]
    for chunk_start in range(start_index - start_index % _CHUNK_SIZE, stop_index, _CHUNK_SIZE):
        chunk = _get_chunk(rules, chunk_start // _CHUNK_SIZE)
        parts.append(chunk[max(start_index - chunk_start, 0) : stop_index - chunk_start])
    return np.concatenate(parts)


def read_all_codes(rules: Rules) -> Array:
    """Return `_Curves.codes`."""
    return _read_codes(rules, 0, get_spans(rules).max())


@lru_cache(maxsize=64)
def get_curve(rules: Rules, position: Position) -> Array:
    """Return the curve of `position`, as probabilities. Past its end the probability is 0."""
    start_index, stop_index = get_spans(rules)[encode_position(rules, position)].tolist()
    return (_read_codes(rules, start_index, stop_index) / MAX_CODE) ** 2
