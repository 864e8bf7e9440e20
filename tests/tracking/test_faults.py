"""Whatever stops a training, nothing is lost or half-written, and the next one finishes it."""

import os
import resource
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing, suppress

import pytest

from tests.processes import (
    WORDPRINT,
    free_port,
    kill,
    lines,
    predicted,
    run,
    started,
    wait_for,
    wordprint,
)
from wordprint.base.files import user_cache

pytestmark = pytest.mark.slow


def training(recordings, name="x"):
    return [
        "train",
        recordings,
        "--name",
        name,
        "--features",
        "cepstra",
        "--set",
        "C=[1,2,3,4,5]",
        "--trials",
        20,
        "--json",
    ]


def ask(project, query):
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect(f"file:{project}/mlflow.db?mode=ro", uri=True)) as store,
    ):
        return [row[0] for row in store.execute(query)]
    return []


def assert_tidy(project, runs):
    assert (
        ask(project, "SELECT status FROM runs WHERE lifecycle_stage = 'active'")
        == ["FINISHED"] * runs
    )
    assert not ask(project, "SELECT 1 FROM runs WHERE status = 'RUNNING'")
    assert not list(project.glob("mlruns/pending/[!.]*"))


@pytest.fixture(scope="module")
def unbroken(recordings, tmp_path_factory):
    return lines(wordprint(*training(recordings), cwd=tmp_path_factory.mktemp("unbroken")))[0][
        "metrics"
    ]


MOMENTS = {
    "extraction": lambda project: list(project.glob("cache/features/.partial-*")),
    "tuning": lambda project: (
        sum(log.read_text().count("metrics") for log in project.glob(".wordprint/journals/*.log"))
        > 2
    ),
    "creating the store": lambda project: list(project.glob(".partial-*/mlflow.db")),
    "logging": lambda project: len(ask(project, "SELECT 1 FROM runs")) > 3,
    "registration": lambda project: ask(project, "SELECT 1 FROM registered_models"),
}


@pytest.fixture
def no_shared_features(project, monkeypatch):
    """A user's cache without the background words' features, whose making can be interrupted."""
    (cache := project / "cache").mkdir()
    for kind in "background", "speech":
        (cache / kind).symlink_to(user_cache(kind))
    monkeypatch.setenv("WORDPRINT_CACHE", str(cache))


@pytest.mark.parametrize("moment", MOMENTS)
def test_kill_9(moment, recordings, unbroken, project, request):
    if moment == "extraction":
        request.getfixturevalue("no_shared_features")
    with started(*WORDPRINT, *training(recordings), stdout=subprocess.PIPE) as process:
        wait_for(lambda: MOMENTS[moment](project))
        kill(process)
    assert process.returncode == -signal.SIGKILL
    (done,) = lines(wordprint(*training(recordings)))
    assert (done["metrics"], done["version"]) == (unbroken, 1)
    assert ask(project, "SELECT alias FROM registered_model_aliases") == ["champion"]
    assert_tidy(project, runs=21)


@pytest.mark.parametrize("moment", ["tuning", "logging"])
def test_ctrl_c(moment, recordings, unbroken, project):
    def as_in_a_terminal():
        signal.signal(signal.SIGINT, signal.default_int_handler)

    with started(
        *WORDPRINT,
        *training(recordings),
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=as_in_a_terminal,
    ) as process:
        wait_for(lambda: MOMENTS[moment](project))
        process.send_signal(signal.SIGINT)
        message = process.communicate()[1]
    assert (process.returncode, "Traceback" in message) == (130, False)
    assert lines(wordprint(*training(recordings)))[0]["metrics"] == unbroken
    assert_tidy(project, runs=21)


@pytest.mark.parametrize("megabytes", [0.3, 5])
def test_a_disk_that_takes_no_more(megabytes, toy, recordings, unbroken, project):
    """A limit on file size fails writes as a full disk does, and needs no rights to mount one."""

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, [int(megabytes * 2**20)] * 2)

    shutil.rmtree(project / ".wordprint")
    failed = wordprint(*training(recordings), preexec_fn=limit, status=1)
    assert failed.stderr.splitlines()[-1].startswith("error:")
    assert predicted(recordings / "ou/bo_0.wav", toy) == "ou"
    assert lines(wordprint(*training(recordings)))[0]["metrics"] == unbroken
    assert_tidy(project, runs=3 + 21)


@pytest.fixture
def small_disk(tmp_path):
    """A real file system in memory, and a function that leaves some megabytes of it free."""
    (disk := tmp_path / "disk").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "tmpfs", disk], capture_output=True).returncode:
        pytest.skip("needs the right to mount a tmpfs")

    def leave(megabytes):
        size = shutil.disk_usage(disk).used + int(megabytes * 2**20)
        run("mount", "-o", f"remount,size={size}", disk)

    yield disk, leave
    run("umount", disk)


@pytest.mark.parametrize("megabytes", [0.3, 5, 20])
def test_a_full_disk(megabytes, small_disk, toy, recordings, unbroken, project):
    disk, leave = small_disk
    shutil.copytree(project, disk, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".wordprint"))
    wordprint("models", cwd=disk)  # the store follows its move
    leave(megabytes)
    failed = wordprint(*training(recordings), cwd=disk, status=1)
    assert failed.stderr.splitlines()[-1].startswith("error:")
    assert predicted(recordings / "ou/bo_0.wav", toy, cwd=disk) == "ou"
    leave(500)
    assert lines(wordprint(*training(recordings), cwd=disk))[0]["metrics"] == unbroken
    assert_tidy(disk, runs=3 + 21)


def test_two_trainings_at_once_on_a_new_store(recordings, project):
    with (
        started(*WORDPRINT, *training(recordings, "a")) as a,
        started(*WORDPRINT, *training(recordings, "b")) as b,
    ):
        assert (a.wait(300), b.wait(300)) == (0, 0)
    assert [(m["name"], m["aliases"]) for m in lines(wordprint("models", "--json"))] == [
        ("a", ["champion"]),
        ("b", ["champion"]),
    ]
    assert_tidy(project, runs=42)


def test_work_done_while_the_server_is_down_is_kept_and_logged_later(recordings, unbroken, project):
    down = os.environ | {"MLFLOW_TRACKING_URI": f"http://127.0.0.1:{free_port()}"}
    assert "wordprint sync" in wordprint(*training(recordings), env=down, status=1).stderr
    (kept,) = project.glob("mlruns/pending/*/model")
    assert predicted(recordings / "ou/bo_0.wav", kept) == "ou"
    assert lines(wordprint("sync", "--json"))[0]["alias"] == "champion"
    assert lines(wordprint("models", "--json"))[0]["metrics"] == unbroken
    assert_tidy(project, runs=21)


def test_a_moved_project_keeps_its_runs_and_its_champion(recordings, project):
    wordprint(*training(recordings), cwd=(project / "old").mkdir() or project / "old")
    new = (project / "old").rename(project / "new plâce #1")
    assert predicted(recordings / "ou/bo_0.wav", "x", cwd=new) == "ou"
    wordprint("register", "x: cepstra 3", "--name", "refit", cwd=new)  # opens the old run's files
    assert not (project / "old").exists()
    assert (new / "mlruns/before-move.db").exists()
