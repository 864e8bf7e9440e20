"""Timing, and the two kinds of line that the benchmarks print."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable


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


def process(*command: object, **options: object) -> tuple[float, float]:
    """The seconds and peak megabytes of a command, which must succeed."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    started = time.perf_counter()
    child = subprocess.Popen(list(map(str, command)), **quiet, **options)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = status
    if status:
        raise SystemExit(f"{command} failed")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def ratio(what: str, ours: float, other: float, name: str, remark: str = "") -> None:
    print(
        f"{what:<44} {other / ours:6.1f}x  {show(ours)} beside {show(other)} for {name}  {remark}",
        flush=True,
    )


def single(what: str, time: float, remark: str = "") -> None:
    print(f"{what:<44} {show(time):>9}  {remark}", flush=True)


def show(time: float) -> str:
    return f"{time:.3g} s" if time >= 1 else f"{1000 * time:.3g} ms"
