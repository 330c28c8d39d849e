"""Timing, and the rows of the benchmark's tables."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

Timer = Callable[[], float]
Command = Sequence[str | Path]

# The settings that spare PyTorch its page faults are not those that a user runs tilecalc with.
PLAIN_ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("MALLOC_")}


@dataclass
class Target:
    measure: str
    ratio: float
    bound: float
    at_least: bool = True

    def row(self) -> list[str]:
        met = self.ratio >= self.bound if self.at_least else self.ratio <= self.bound
        wanted = f"{'≥' if self.at_least else '≤'} {self.bound:g}"
        return [self.measure, f"{self.ratio:.2f}", wanted, "yes" if met else "**no**"]


def fastest_in_turn(timers: Sequence[Timer], rounds: int) -> list[float]:
    """Each side takes its turn in every round, so that a slow minute of the machine's costs all alike."""
    times = [[timer() for timer in timers] for _ in range(rounds)]
    return [min(side) for side in zip(*times, strict=True)]


def seconds_of(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def process_timer(command: Command, text: str = "", most_code: int = 0) -> Timer:
    """Of the whole process, with `text` as its input and its output discarded."""

    def call() -> None:
        done = subprocess.run(
            command, input=text.encode(), stdout=subprocess.DEVNULL, env=PLAIN_ENVIRONMENT, check=False
        )
        if not 0 <= done.returncode <= most_code:
            done.check_returncode()

    return lambda: seconds_of(call)


def reported_timer(command: Command, text: str = "") -> Timer:
    """For a program that prints the seconds that it measured."""
    return lambda: float(subprocess.run(command, input=text, text=True, stdout=subprocess.PIPE, check=True).stdout)


def peak_kib(command: Command) -> int:
    """By GNU time, because a child of this process would start out with PyTorch's memory."""
    with tempfile.NamedTemporaryFile() as report:
        process_timer(["time", "-f", "%M", "-o", report.name, *command])()
        return int(report.read())


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:.3g}" if seconds < 0.1 else f"{seconds * 1000:.0f}"


def print_row(cells: Sequence[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_header(*cells: str) -> None:
    print()
    print_row(cells)
    print_row(["---"] * len(cells))
