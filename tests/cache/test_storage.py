"""Atomic writes, locks and the size limit of the cache directory."""

import os

import pytest

from hotdice._cache import storage
from hotdice._common import files


def test_failed_write_keeps_old_file_and_leaves_no_temporary_file(tmp_path):
    resource = pytest.importorskip("resource")
    files.write_atomically(tmp_path / "a", "old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, limits[1]))  # simulates a full disk
    try:
        with pytest.raises(OSError):
            files.write_atomically(tmp_path / "a", bytes(2 << 20))
        storage.write_entry(tmp_path / f"entry-{'0' * 32}", bytes(2 << 20))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("setting", "expected_bytes"),
    [("", 2e9), ("0.5", 5e8), ("10", 1e10), (" 3 GB", 3e9), ("0", 0)],
)
def test_get_size_limit_parses_gigabytes(monkeypatch, setting, expected_bytes):
    monkeypatch.setenv("HOTDICE_CACHE_GB", setting)
    assert storage.get_size_limit() == expected_bytes


@pytest.mark.parametrize("has_orphaned_lock", [False, True])
@pytest.mark.usefixtures("unsupported_flock")
def test_acquire_lock_without_flock_runs_block_and_leaves_no_file(tmp_path, has_orphaned_lock):
    path = tmp_path / f"entry-{'0' * 32}"
    if has_orphaned_lock:
        path.with_suffix(".lock").write_text("1\nanother-host\n")
    with storage.acquire_lock(path):
        storage.write_entry(path, b"table")
    assert os.listdir(tmp_path) == [path.name]
