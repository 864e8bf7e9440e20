"""Spread work over this machine's cores or, if `WORDPRINT_CLUSTER` names one, a Dask cluster."""

import os
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

from wordprint.base.errors import WordprintError

_lock = threading.RLock()
_limits: list[Any] = []  # the one limit in force, once for each block that wants it

# A failure abandons the tasks after it, which is no news beside the failure itself.
warnings.filterwarnings("ignore", ".*You could benefit from adjusting the input task iterator")


def parallel_map[Result](
    work: Callable[..., Result], items: Iterable[Any], *shared: Any, local: bool = False
) -> Iterator[Result]:
    """`work(item, *shared)` for each item, in parallel and in order. `local` uses no cluster.

    Threads suffice, as the costly calls release the GIL. Each keeps to one BLAS thread, which is
    faster and makes the sums, and so the results, independent of the number of cores.
    """
    if isinstance(items, Sequence) and len(items) < 2:
        yield from (work(item, *shared) for item in items)
        return
    from joblib import Parallel, delayed, parallel_config

    if not local and (address := os.environ.get("WORDPRINT_CLUSTER")):
        _connect(address)
        tasks = (delayed(_on_one_core)(work, item, *shared) for item in items)
        with parallel_config("dask"):
            parallel = Parallel(-1, return_as="generator", batch_size=1)
        yield from parallel(tasks)
        return
    with one_blas_thread():
        tasks = (delayed(work)(item, *shared) for item in items)
        yield from Parallel(-1, "threading", return_as="generator")(tasks)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit is the whole process's, so of overlapping blocks the last to end lifts it."""
    from threadpoolctl import threadpool_limits

    with _lock:
        _limits.append(_limits[0] if _limits else threadpool_limits(1))
    try:
        yield
    finally:
        with _lock:
            limit = _limits.pop()
            if not _limits:
                limit.restore_original_limits()


def batches[Item](items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def progress[Item](items: Iterable[Item], label: str, total: float | None = None) -> Iterable[Item]:
    """Draw a bar on standard error, where that is a terminal and the work takes a while."""
    from tqdm import tqdm

    class Bar(tqdm):
        monitor_interval = 0  # that thread would live on, and rule out forking

    return Bar(items, label, total, leave=False, disable=None, delay=0.5)


def _on_one_core[Result](work: Callable[..., Result], *arguments: Any) -> Result:
    with one_blas_thread():
        return work(*arguments)


@cache
def _connect(address: str) -> Any:
    try:
        from distributed import Client

        return Client(address, timeout=10)
    except ImportError:
        raise WordprintError("WORDPRINT_CLUSTER needs the `dask` extra of wordprint") from None
    except OSError, ValueError:
        raise WordprintError(f"WORDPRINT_CLUSTER: no Dask scheduler answers at {address}") from None
