"""Share out work that is mostly Python, and so gains nothing from threads.

A forked worker starts in milliseconds with the model in its memory, where a spawned one would
import and load for longer than most batches take.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Any

from joblib import cpu_count

from wordprint.base.errors import WordprintError
from wordprint.base.parallel import one_blas_thread

_work: Callable[[int], Any]  # in a worker


def can_fork() -> bool:
    """Another thread might hold a lock that a worker would inherit, and wait on for ever.

    Only Python's threads can be seen here, so the caller must vouch for those of its libraries.
    """
    alone = threading.active_count() == 1 and not multiprocessing.current_process().daemon
    return alone and sys.platform == "linux"


def fork_map[Result](work: Callable[[int], Result], count: int) -> Iterator[Result]:
    """`work(0)` to `work(count - 1)`, in parallel and in order. Only the results are pickled."""
    context = multiprocessing.get_context("fork")
    workers = ProcessPoolExecutor(min(cpu_count(), count), context, _begin, (work,))
    with one_blas_thread(), workers:
        try:
            yield from workers.map(_do, range(count))
        except BrokenExecutor:
            raise WordprintError("a worker process was killed, perhaps for its memory") from None


def _begin(work: Callable[[int], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to answer
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
    os._exit(1)


def _do(index: int) -> Any:
    return _work(index)
