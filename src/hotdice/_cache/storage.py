"""The cache directory: checksummed entries of bytes, with least-recently-used eviction.

An entry's name ends in 32 hexadecimal digits. Its checksum covers its name and its data, so a
corrupt entry is never returned. A file is also verified before it is evicted, because the directory
may hold the user's own files. If the directory is not writable, writes are skipped with no error.
"""

import hashlib
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from platformdirs import user_cache_path
lazy from filelock import FileLock, Timeout

from hotdice._common.errors import InputError

DEFAULT_GIGABYTES = 2

_CHECKSUM_BYTES = 32
_ENTRY_NAME = re.compile(r"[^.].*-[0-9a-f]{32}")
_LOCK_NAME = re.compile(_ENTRY_NAME.pattern + r"\.lock")
_TEMPORARY_NAME = re.compile(rf"\.{_ENTRY_NAME.pattern}\.[0-9a-f]{{8}}\.partial")
_WRITE_TIMEOUT_SECONDS = 3600  # an older temporary file belongs to a process that was killed


def get_cache_directory() -> Path:
    """Return `HOTDICE_CACHE` if it is set, or else the platform's user cache directory."""
    return Path(os.path.expanduser(os.environ.get("HOTDICE_CACHE") or user_cache_path("hotdice")))


def get_size_limit() -> float:
    """Return the maximum total size of the entries in bytes, from `HOTDICE_CACHE_GB`."""
    setting = os.environ.get("HOTDICE_CACHE_GB") or str(DEFAULT_GIGABYTES)
    match = re.fullmatch(r"\s*(\d+\.?\d*|\.\d+)\s*(gb?)?\s*", setting, re.IGNORECASE)
    if not match:
        raise InputError(f"HOTDICE_CACHE_GB takes gigabytes, such as 2 or 0.5, not {setting!r}")
    return float(match[1]) * 1e9


def _compute_checksum(path: Path, data: bytes) -> bytes:
    digest = hashlib.sha256(os.fsencode(path.name))
    digest.update(data)
    return digest.digest()


def _read_verified(path: Path) -> bytes | None:
    """Return the data at `path`, or None if the file is unreadable or fails its checksum."""
    try:
        with path.open("rb", buffering=0) as file:
            checksum, data = file.read(_CHECKSUM_BYTES), file.read()
    except OSError:
        return None
    return data if checksum == _compute_checksum(path, data) else None


def read_entry(path: Path) -> bytes | None:
    """Return the entry's data, or None if it is missing or corrupt. A hit updates its mtime."""
    data = _read_verified(path)
    if data is not None:
        with suppress(OSError):
            os.utime(path)
    return data


def write_entry(path: Path, data: bytes) -> None:
    """Write an entry atomically, then evict to the size limit. An oversized entry is skipped."""
    if _CHECKSUM_BYTES + len(data) <= get_size_limit():
        temporary_path = path.with_name(f".{path.name}.{os.urandom(4).hex()}.partial")
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                with temporary_path.open("wb") as file:
                    file.writelines([_compute_checksum(path, data), data])
                temporary_path.replace(path)
            finally:
                temporary_path.unlink(missing_ok=True)
    _evict_entries(path.parent)


def _scan_files(directory: Path, name_pattern: re.Pattern[str]) -> dict[str, os.stat_result]:
    """Return the stat of each matching regular file. Another process may delete one at any time."""
    stats = {}
    with suppress(OSError), os.scandir(directory) as items:
        for item in items:
            if name_pattern.fullmatch(item.name) and item.is_file(follow_symlinks=False):
                with suppress(OSError):
                    stats[item.name] = item.stat()
    return stats


def _delete_file(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _delete_entry(path: Path) -> None:
    """Delete the file only if its checksum shows that it is a cache entry."""
    if _read_verified(path) is not None:
        _delete_file(path)


def _evict_entries(directory: Path) -> None:
    """Delete the least recently used entries until the total size is within the limit."""
    stats = _scan_files(directory, _ENTRY_NAME)
    excess_bytes = sum(stat.st_size for stat in stats.values()) - get_size_limit()
    for name in sorted(stats, key=lambda name: stats[name].st_mtime_ns):
        if excess_bytes <= 0:
            break
        _delete_entry(directory / name)
        excess_bytes -= stats[name].st_size


@contextmanager
def acquire_lock(path: Path, blocking: bool = True) -> Iterator[None]:
    """Hold the interprocess lock of the entry at `path`, and delete the lock file on exit.

    The lock only prevents duplicate work. The block runs even if the lock cannot be acquired, and
    two simultaneous holders are harmless. A file system without `flock` gets no lock, because a
    soft lock that a killed process left behind would block forever.
    """
    lock_path = path.with_name(f"{path.name}.lock")
    with ExitStack() as stack:
        try:
            lock_path.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(lock_path, blocking=blocking, fallback_to_soft=False))
            stack.callback(_delete_file, lock_path)
        except Timeout:
            pass  # the lock file belongs to the process that holds the lock
        except OSError, NotImplementedError:
            _delete_file(lock_path)
        yield


def delete_stale_files(directory: Path, is_stale: Callable[[str], bool]) -> None:
    """Delete the entries whose names are stale, and orphaned lock files and temporary files."""
    for name in filter(is_stale, _scan_files(directory, _ENTRY_NAME)):
        _delete_entry(directory / name)
    for name, stat in _scan_files(directory, _LOCK_NAME).items():
        if stat.st_size == 0:
            with acquire_lock(directory / name.removesuffix(".lock"), blocking=False):
                pass  # if no process holds the lock, releasing it deletes its file
    for name, stat in _scan_files(directory, _TEMPORARY_NAME).items():
        if time.time() - stat.st_mtime > _WRITE_TIMEOUT_SECONDS:
            _delete_file(directory / name)
