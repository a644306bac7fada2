"""`map_parallel`: result order, errors and forking."""

import multiprocessing
import threading

import pytest

from hotdice._numerics import parallel


@pytest.fixture
def two_threads(monkeypatch):
    monkeypatch.setattr(parallel, "thread_count", 2)


def assert_two_threads_run():
    """Pass a barrier that times out unless two tasks run concurrently."""
    barrier = threading.Barrier(2, timeout=20)
    assert sorted(parallel.map_parallel(lambda _: barrier.wait(), range(2))) == [0, 1]


def test_map_parallel_preserves_order_when_nested(two_threads):
    def list_strings(count):
        return parallel.map_parallel(str, range(count))

    expected = [[*map(str, range(count))] for count in range(20)]
    assert parallel.map_parallel(list_strings, range(20)) == expected


def test_map_parallel_propagates_worker_error(two_threads):
    barrier, caller_id = threading.Barrier(2, timeout=20), threading.get_ident()

    def raise_on_worker(_):
        barrier.wait()
        return 1 / (threading.get_ident() == caller_id)

    with pytest.raises(ZeroDivisionError):
        parallel.map_parallel(raise_on_worker, range(2))


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_map_parallel_uses_threads_after_fork(two_threads):
    assert_two_threads_run()
    child = multiprocessing.get_context("fork").Process(target=assert_two_threads_run, daemon=True)
    child.start()
    child.join(30)
    assert child.exitcode == 0
