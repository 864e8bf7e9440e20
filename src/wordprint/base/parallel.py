"""Spread work over this machine's cores or, if `WORDPRINT_CLUSTER` names one, a Dask cluster."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any, TypeVar

from wordprint.base.errors import WordprintError

Item = TypeVar("Item")
Result = TypeVar("Result")

# A failure abandons the tasks after it, which is no news beside the failure itself.
warnings.filterwarnings("ignore", ".*You could benefit from adjusting the input task iterator")


def parallel_map(
    work: Callable[..., Result], items: Iterable[Any], *shared: Any, local: bool = False
) -> Iterator[Result]:
    """`work(item, *shared)` for each item, in parallel and in order. `here` keeps it off a cluster.

    Threads suffice, as the costly calls release the GIL. Each keeps to one BLAS thread, which is
    faster and makes the sums, and so the results, independent of the number of cores.
    """
    if isinstance(items, Sequence) and len(items) < 2:
        yield from (work(item, *shared) for item in items)
        return
    from joblib import Parallel, delayed, parallel_config
    from threadpoolctl import threadpool_limits

    if not local and (address := os.environ.get("WORDPRINT_CLUSTER")):
        _connect(address)
        tasks = (delayed(_on_one_core)(work, item, *shared) for item in items)
        with parallel_config("dask"):
            parallel = Parallel(-1, return_as="generator", batch_size=1)
        yield from parallel(tasks)
        return
    with threadpool_limits(1):
        tasks = (delayed(work)(item, *shared) for item in items)
        yield from Parallel(-1, "threading", return_as="generator")(tasks)


def batches(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def progress(items: Iterable[Item], label: str, total: float | None = None) -> Iterable[Item]:
    """Draw a bar on standard error, where that is a terminal and the work takes a while."""
    from tqdm import tqdm

    class Bar(tqdm):
        monitor_interval = 0  # that thread would live on, and rule out `forked`

    return Bar(items, label, total, leave=False, disable=None, delay=0.5)


def _on_one_core(work: Callable[..., Result], *arguments: Any) -> Result:
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        return work(*arguments)


@cache
def _connect(address: str) -> Any:
    try:
        from distributed import Client

        return Client(address, timeout=10)
    except ImportError:
        raise WordprintError("WORDPRINT_CLUSTER needs the `dask` extra of wordprint") from None
    except (OSError, ValueError):
        raise WordprintError(f"WORDPRINT_CLUSTER: no Dask scheduler answers at {address}") from None
