"""How a command speaks on standard error, and ends: one line for a failure, and no traceback."""

import gc
import logging
import os
import sys
from collections.abc import Callable

from wordprint.base.errors import WordprintError

_YOUNG_OBJECTS = 100_000  # at the default of 700, imports spend a tenth of their time collecting


def run_command(command: Callable[[], int | None]) -> int:
    """The exit status: what `command` returns, 1 on a failure, 130 on Ctrl-C."""
    log = logging.getLogger("wordprint")
    log.handlers, log.propagate = [logging.StreamHandler()], False
    log.setLevel(logging.INFO)
    gc.set_threshold(_YOUNG_OBJECTS)
    try:
        status = command() or 0
        sys.stdout.flush()
    except KeyboardInterrupt:
        log.error("Interrupted. What was finished is kept.")
        return 130
    except BrokenPipeError:  # the reader has seen enough, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        log.error(
            "error: %s%s", f"{error.filename}: " if error.filename else "", error.strerror or error
        )
        return 1
    except WordprintError as error:
        log.error("error: %s", error)
        return 1
    gc.freeze()  # the collector need not walk every library's objects on the way out
    return status
