"""Measurement and reporting for the benchmarks: each figure is a median with its range."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from statistics import median

if sys.platform == "win32":
    sys.exit("The benchmarks measure memory with `resource`, which Windows lacks; use WSL.")

import resource

RUN_COUNT = 3

# A job takes `is_warm_up`: True for a small input that only compiles its kernels.
type Job = Callable[[bool], object]


def measure_seconds(function: Callable[[], object]) -> float:
    start_time = time.perf_counter()
    function()
    return time.perf_counter() - start_time


def time_interleaved(*functions: Callable[[], object], run_count: int) -> list[list[float]]:
    """Return the times of each function. The runs alternate, so machine load affects all alike."""
    rounds = [[measure_seconds(function) for function in functions] for _ in range(run_count)]
    return [list(times) for times in zip(*rounds)]


def format_samples(samples: list[float], unit: str = " s") -> str:
    return f"{median(samples):.3g}{unit} ({min(samples):.3g} to {max(samples):.3g})"


def print_row(label: str, *cells: str) -> None:
    print(f"{label:<46}" + "".join(f"{cell:>29}" for cell in cells), flush=True)


def print_comparison(label: str, our_times: list[float], peer_times: list[float]) -> None:
    """Print both programs' times, and the speedup within each round."""
    speedups = [peer_time / our_time for our_time, peer_time in zip(our_times, peer_times)]
    print_row(
        label, format_samples(our_times), format_samples(peer_times), format_samples(speedups, "x")
    )


def _run_script(cache_directory: str, *arguments: str) -> bytes:
    environment = os.environ | {"HOTDICE_CACHE": cache_directory}
    return subprocess.check_output([sys.executable, sys.argv[0], *arguments], env=environment)


def _measure_job(name: str, warm_cache_directory: str) -> tuple[float, float]:
    """Return a job's seconds and peak megabytes, in a new process with a copy of the cache."""
    with tempfile.TemporaryDirectory() as cache_directory:
        shutil.copytree(warm_cache_directory, cache_directory, dirs_exist_ok=True)
        seconds, megabytes = map(float, _run_script(cache_directory, "measure", name).split())
    return seconds, megabytes


def run_jobs(jobs: dict[str, Job]) -> None:
    """Print the time and peak memory of each job, with compiled kernels and no cached table.

    Each measurement restarts the calling script, which must therefore call this function first.
    """
    match sys.argv[1:]:
        case ["compile"]:
            for job in jobs.values():
                job(True)
            sys.exit()
        case ["measure", name]:
            jobs[name](True)
            seconds = measure_seconds(partial(jobs[name], False))
            peak_memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            print(seconds, peak_memory / (1e6 if sys.platform == "darwin" else 1e3))
            sys.exit()
    with tempfile.TemporaryDirectory() as cache_directory:
        _run_script(cache_directory, "compile")
        print_row("", "Time", "Memory")
        for name in jobs:
            times, memory = zip(*(_measure_job(name, cache_directory) for _ in range(RUN_COUNT)))
            print_row(name, format_samples(list(times)), f"{max(memory):.0f} MB")
