"""Real commands and servers, on loopback, that the tests start and stop."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
WORDPRINT = [sys.executable, "-m", "wordprint"]


def run(*command, status=0, timeout=1800, **options):
    """`timeout` is only there to end a command that hangs."""
    done = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, timeout=timeout, **options
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stdout + done.stderr
    return done


def wordprint(*arguments, **options):
    return run(*WORDPRINT, *arguments, **options)


def lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def predicted(path, model, **options):
    (answer,) = lines(wordprint("predict", path, "--model", model, "--json", **options))
    return answer["word"]


def lacking(program):
    """CI installs every program, so there a missing one is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {program}")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.01)
    return found


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def started(*command, port=None, **options):
    """A process and its children, which end with the block."""
    process = subprocess.Popen(list(map(str, command)), start_new_session=True, **options)
    try:
        if port:
            wait_for(lambda: listens(port) or process.poll() is not None)
            assert process.poll() is None, f"{command} ended"
        yield process
    finally:
        kill(process)


def kill(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
