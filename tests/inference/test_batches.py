"""A large batch is answered by forked workers, which must change nothing but the time."""

import signal
import subprocess
import sys

import psutil
import pytest

from tests.processes import WORDPRINT, lines, started, wait_for, wordprint

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")


def test_a_large_batch_gets_the_answers_of_small_ones(toy, recordings):
    def answers(times):
        inputs = [recordings, "gone.wav"] * times
        return lines(wordprint("predict", *inputs, "--model", toy, "--json", status=1))

    few = [row | {"confidence": pytest.approx(row["confidence"], abs=2e-4)} for row in answers(1)]
    assert answers(20) == few * 20


@pytest.fixture
def predicting(toy, recordings):
    """A command in the middle of a long batch, and its workers."""
    with started(
        *WORDPRINT,
        *["predict", *[recordings] * 2000, "--model", toy],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        command = psutil.Process(process.pid)
        wait_for(lambda: any(worker.cpu_times().user > 0.2 for worker in command.children()))
        yield process, command.children()


def ended(worker):
    try:
        return worker.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_no_worker_outlives_the_command(sent, status, predicting):
    process, workers = predicting
    for each in [process, *workers * (sent == signal.SIGINT)]:  # as a terminal sends Ctrl-C
        each.send_signal(sent)
    assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == status
    wait_for(lambda: all(map(ended, workers)))


def test_a_killed_worker_is_an_error(predicting):
    process, workers = predicting
    workers[0].kill()
    assert process.communicate(timeout=60)[1].splitlines()[-1].startswith("error: a worker")
    assert process.returncode == 1
