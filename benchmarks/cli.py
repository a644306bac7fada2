"""The latency of the `hotdice` command, measured over whole processes."""

import os
import subprocess
import sys
import tempfile
from functools import partial

from timing import format_samples, measure_seconds, print_row, time_interleaved

RUN_COUNT = 11
COLD_COMMAND = "yahtzee advise 11346 --rerolls 2"
COMMANDS = [
    "--help",
    "farkle advise 114 --held 150 --rules classic",
    COLD_COMMAND,
    "yahtzee advise 44455 --open fours,fh",
]


def run_command(command: str, cache_directory: str) -> None:
    arguments = [sys.executable, "-m", "hotdice", *command.split()]
    environment = os.environ | {"HOTDICE_CACHE": cache_directory}
    subprocess.run(arguments, env=environment, check=True, capture_output=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as cache_directory:
        cold_seconds = measure_seconds(partial(run_command, COLD_COMMAND, cache_directory))
        print_row("yahtzee advise, from an empty cache", f"{cold_seconds:.1f} s")
        runs = [partial(run_command, command, cache_directory) for command in COMMANDS]
        time_interleaved(*runs, run_count=1)  # caches the tables and the bytecode
        for command, times in zip(COMMANDS, time_interleaved(*runs, run_count=RUN_COUNT)):
            print_row(command, format_samples(times))


if __name__ == "__main__":
    main()
