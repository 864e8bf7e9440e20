"""Timing, and the two kinds of line that the benchmarks print."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable

_LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def seconds(work: Callable[[], object], repeats: int = 3, *, warm: bool = True) -> float:
    """The median time of a call, after one that is not counted."""
    if warm:
        work()
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def race(*works: Callable[[], object], rounds: int = 5) -> list[float]:
    """Each one's median time. They take turns, so that a busy spell slows them all alike."""
    times = [[seconds(work, 1, warm=False) for work in works] for _ in range(rounds + 1)]
    return [statistics.median(own[1:]) for own in zip(*times, strict=True)]


def process(*command: object) -> None:
    subprocess.run(list(map(str, command)), check=True, capture_output=True)


def footprint(*command: object, cwd: str | None = None) -> tuple[float, float]:
    """The seconds and peak megabytes of a command.

    A child's peak starts at its parent's size, so a small process starts the command.
    """
    started = time.perf_counter()
    launch = [sys.executable, "-c", _LAUNCHER, *map(str, command)]
    kilobytes = int(subprocess.check_output(launch, cwd=cwd))
    return time.perf_counter() - started, kilobytes / 1024


def ratio(what: str, ours: float, other: float, name: str, remark: str = "") -> None:
    print(
        f"{what:<44} {other / ours:6.1f}x  {show(ours)} beside {show(other)} for {name}  {remark}",
        flush=True,
    )


def single(what: str, time: float, remark: str = "") -> None:
    print(f"{what:<44} {show(time):>9}  {remark}", flush=True)


def show(time: float) -> str:
    return f"{time:.3g} s" if time >= 1 else f"{1000 * time:.3g} ms"
