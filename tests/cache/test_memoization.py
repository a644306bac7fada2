"""Cached tables: hits, corruption, locking, eviction and the deletion of stale files."""

import hashlib
import os
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from hotdice import InputError
from hotdice._cache import memoization, storage
from hotdice._common import files

KEY_HASH = "0123456789abcdef" * 2


@pytest.fixture
def solver_calls(tmp_path, monkeypatch):
    """The argument of each cache miss, in an empty cache at `tmp_path`."""
    monkeypatch.setenv("HOTDICE_CACHE", str(tmp_path))
    monkeypatch.delenv("HOTDICE_CACHE_GB", raising=False)
    return []


@pytest.fixture
def solver(solver_calls):
    """A cached function that returns the first `count` squares."""

    @memoization.cache_on_disk
    def compute_squares(count, delay_seconds=0):
        solver_calls.append(count)
        time.sleep(delay_seconds)
        return np.arange(count) ** 2

    return compute_squares


def list_table_entries(directory):
    return list(directory.glob("*-compute_squares-*"))


def get_total_size(directory):
    return sum(path.stat().st_size for path in directory.iterdir())


def test_cache_on_disk_solves_once_per_argument(solver, solver_calls):
    assert [solver(3)[-1], solver(count=3)[-1], solver(4)[-1]] == [4, 4, 9]
    with memoization.bypass_cache():
        solver(3)
    assert solver_calls == [3, 4, 3]


@pytest.mark.parametrize(
    "corrupt",
    [lambda data: b"", lambda data: data[:-8], lambda data: data[:-1] + b"\1"],
    ids=["empty", "truncated", "bit flip"],
)
def test_cache_on_disk_recomputes_corrupt_entry(solver, solver_calls, tmp_path, corrupt):
    solver(3)
    (path,) = list_table_entries(tmp_path)
    path.write_bytes(corrupt(path.read_bytes()))
    assert list(solver(3)) == list(solver(3)) == [0, 1, 4]
    assert solver_calls == [3, 3]


def test_cache_on_disk_rejects_entry_copied_to_other_name(solver, tmp_path):
    solver(3), solver(4)
    destination, source = list_table_entries(tmp_path)
    destination.write_bytes(source.read_bytes())
    assert [len(solver(3)), len(solver(4))] == [3, 4]


def test_concurrent_calls_solve_once_and_delete_lock(solver, solver_calls, tmp_path):
    with ThreadPoolExecutor(2) as pool:
        assert [list(table) for table in pool.map(solver, [2, 2], [0.1, 0.1])] == [[0, 1]] * 2
    assert solver_calls == [2] and not list(tmp_path.glob("*.lock"))


def test_cache_on_disk_works_without_writable_directory(solver, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("HOTDICE_CACHE", str(tmp_path / "file" / "cache"))
    assert list(solver(3)) == [0, 1, 4]


@pytest.mark.parametrize("setting", ["lots", "-1", "500MB", "nan", "1,5"])
def test_invalid_size_limit_raises_before_solving(solver, solver_calls, monkeypatch, setting):
    monkeypatch.setenv("HOTDICE_CACHE_GB", setting)
    with pytest.raises(InputError, match="HOTDICE_CACHE_GB"):
        solver(3)
    assert solver_calls == []


def test_eviction_deletes_least_recently_used_entry(solver, solver_calls, tmp_path, monkeypatch):
    monkeypatch.setenv("HOTDICE_CACHE_GB", "0.002")
    first, second, third, oversized = 100_000, 100_001, 100_002, 300_000  # elements of 8 bytes
    for count in (first, second):
        solver(count)
        for path in list_table_entries(tmp_path):  # age every entry by 60 seconds
            os.utime(path, (path.stat().st_mtime - 60,) * 2)
    for count in (first, third, oversized, first, third, second):
        assert len(solver(count)) == count
        assert get_total_size(tmp_path) <= 2e6
    assert solver_calls == [first, second, third, oversized, second]


def test_concurrent_eviction_returns_correct_tables(solver, tmp_path, monkeypatch):
    monkeypatch.setenv("HOTDICE_CACHE_GB", "0.0001")
    counts = [5_000 + index % 7 for index in range(100)]
    with ThreadPoolExecutor(4) as pool:
        assert [len(table) for table in pool.map(solver, counts)] == counts
    assert get_total_size(tmp_path) <= 1e5


def test_first_write_deletes_stale_entries_and_orphaned_files(solver, tmp_path):
    stale_names = [f"farkle-race-{KEY_HASH}", f"_engine-aligned-{KEY_HASH}"]
    stale_names += [
        f"hotdice.{module}-{KEY_HASH[:16]}-table-{KEY_HASH}" for module in ("dice", "deleted")
    ]
    for name in stale_names:
        checksum = hashlib.sha256(name.encode() + b"table").digest()
        files.write_atomically(tmp_path / name, checksum + b"table")
    orphan_names = [f"farkle-race-{KEY_HASH}.lock", f".farkle-race-{KEY_HASH}.0123abcd.partial"]
    for name in orphan_names:
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (0, 0))
    with storage.acquire_lock(tmp_path / f"locked-{KEY_HASH}"):
        solver(3)
        assert (tmp_path / f"locked-{KEY_HASH}.lock").exists()
    assert not [name for name in [*stale_names, *orphan_names] if (tmp_path / name).exists()]


def test_cleanup_never_deletes_user_files(solver, tmp_path, monkeypatch):
    monkeypatch.setenv("HOTDICE_CACHE_GB", "0")
    names = ["thesis.tex", "poetry.lock", f"farkle-race-{KEY_HASH}", f"notes-{KEY_HASH}.lock"]
    names += [f"sources/{KEY_HASH}", "sources/paper.pdf", ".film.0123abcd.partial"]
    for name in names:
        files.write_atomically(tmp_path / name, "user data")
        os.utime(tmp_path / name, (0, 0))
    (tmp_path / "empty.lock").touch()
    solver(3)
    assert [(tmp_path / name).read_text() for name in names] == ["user data"] * len(names)
    assert (tmp_path / "empty.lock").exists() and not list_table_entries(tmp_path)
