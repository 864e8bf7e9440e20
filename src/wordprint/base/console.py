"""How a command speaks on standard error, and ends: one line for a failure, and no traceback."""

import gc
import logging
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from wordprint.base.errors import WordprintError
from wordprint.base.install import missing_install

_YOUNG_OBJECTS = 100_000  # at the default of 700, imports spend a tenth of their time collecting


def run_command(command: Callable[[], int | None]) -> int:
    """What `command` returns. A failure ends the process with status 1, and Ctrl-C with 130."""
    log = logging.getLogger("wordprint")
    log.handlers, log.propagate = [logging.StreamHandler()], False
    log.setLevel(logging.INFO)
    gc.set_threshold(_YOUNG_OBJECTS)
    # After `_abandon`, multiprocessing's helper frees the thread pools' locks, and would say so.
    filters = os.environ.get("PYTHONWARNINGS"), "ignore:resource_tracker"
    os.environ["PYTHONWARNINGS"] = ",".join(filter(None, filters))
    try:
        status = command() or 0
        sys.stdout.flush()
    except KeyboardInterrupt:
        log.error("Interrupted. What was finished is kept.")
        _abandon(130)
    except BrokenPipeError:  # the reader has seen enough, as `head` does
        _abandon(1)
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        log.error("error: %s%s", where, error.strerror or error)
        _abandon(1)
    except ModuleNotFoundError as error:
        log.error("error: %s", missing_install(error))
        _abandon(1)
    except WordprintError as error:
        log.error("error: %s", error)
        _abandon(1)
    gc.freeze()  # the collector need not walk every library's objects on the way out
    return status


def _abandon(status: int) -> NoReturn:
    """End at once: Python's own shutdown aborts if a thread is still at work in a C++ library."""
    with suppress(OSError):
        sys.stdout.flush()
    os._exit(status)
