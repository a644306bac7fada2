"""A parallel map on threads, for kernels, which release the GIL. It does not import numba."""

import os
from collections.abc import Callable, Iterable
from functools import cache
lazy from concurrent.futures import ThreadPoolExecutor

from hotdice._common.errors import InputError, quote_input


def _read_thread_count() -> int:
    """Return `NUMBA_NUM_THREADS` if it is set, or else the number of usable CPUs."""
    setting = os.environ.get("NUMBA_NUM_THREADS", "").strip()
    if not setting:
        return os.process_cpu_count() or 1
    if not setting.isdecimal() or int(setting) < 1:
        raise InputError(f"NUMBA_NUM_THREADS takes a positive integer, not {quote_input(setting)}")
    return int(setting)


thread_count = _read_thread_count()


@cache
def _get_thread_pool(process_id: int, max_workers: int) -> ThreadPoolExecutor:
    """Return the thread pool of this process.

    It is reused, because thread start-up can take longer than a job. A forked process inherits no
    threads, so `process_id` is part of the cache key.
    """
    return ThreadPoolExecutor(max_workers)


def map_parallel[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item]
) -> list[Result]:
    """Return `[function(item) for item in items]`, computed on up to `thread_count` threads.

    The calling thread is one of the workers, so nested calls cannot deadlock.
    """
    pending = list(items)
    queue, results = enumerate(pending), dict[int, Result]()

    def drain_queue() -> None:
        try:
            for index, item in queue:
                results[index] = function(item)
        finally:
            pending.clear()  # an exception or Ctrl-C in one thread stops every thread

    pool = _get_thread_pool(os.getpid(), thread_count)
    futures = [pool.submit(drain_queue) for _ in range(min(thread_count, len(pending)) - 1)]
    try:
        drain_queue()
    finally:
        for future in futures:
            if not future.cancel():
                future.result()
    return [results[index] for index in range(len(results))]
