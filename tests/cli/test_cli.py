import csv
import os
import resource
import shutil
import sys

import numpy as np
import pytest

from tests.processes import lines, run, wordprint
from tests.voices import RATE, write_wav


def test_one_bad_file_costs_one_row(toy, recordings, project):
    shutil.copy(recordings / "ou/bo_0.wav", "=1+1.WAV")
    (project / "empty.wav").touch()
    arguments = ["predict", "=1+1.WAV", "empty.wav", "gone.wav", recordings / "esi", "--model", toy]
    first, empty, gone, *folder = lines(wordprint(*arguments, "--json", status=1))
    assert {
        "path": "=1+1.WAV",
        "status": "ok",
        "word": "ou",
        "closest": "ou",
        "error": None,
    }.items() <= first.items()
    assert (empty["error"], gone["status"]) == ("empty.wav: the file is empty", "error")
    assert [row["word"] for row in folder] == ["esi"] * 12
    rows = list(csv.DictReader(wordprint(*arguments, "--csv", status=1).stdout.splitlines()))
    assert (len(rows), rows[0]["path"], rows[0]["word"]) == (15, "'=1+1.WAV", "ou")
    assert wordprint(*arguments, status=1).stdout.split()[:3] == ["path", "status", "word"]


def test_models_lists_the_contracts_fields(toy):
    (row,) = lines(wordprint("models", "--json"))
    assert {
        "name": toy,
        "version": 1,
        "aliases": ["champion"],
        "features": "cepstra",
    }.items() <= row.items()
    assert row["metrics"]["unseen_speaker_accuracy"] == 1


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["train", "--name", "x"],
        ["compare", "a.wav"],
        ["search", "a", "--query", "b", "--top", "0"],
        ["models", "--json", "--csv"],
    ],
)
def test_wrong_usage_is_status_2(arguments):
    assert "usage:" in wordprint(*arguments, status=2).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["predict", "a.wav", "--model", "x"], "train one first"),
        (["train", "nowhere", "--name", "x"], "nowhere: no such folder"),
        (["train", ".", "--name", "x"], "no audio files"),
        (["promote", "x"], "train one first"),
        (["compare", "--pairs", "p.csv"], "p.csv: No such file"),
        (["practice", "a.wav", "--reference", "b.wav"], "a.wav: no such file"),
    ],
)
def test_a_failure_is_one_line_and_status_1(arguments, message, project):
    done = wordprint(*arguments, status=1)
    assert (done.stdout, len(done.stderr.splitlines())) == ("", 1)
    assert message in done.stderr
    assert not (project / "mlflow.db").exists()


def test_predicting_imports_nothing_heavy_and_telemetry_is_off(toy, recordings):
    code = f"""
import os, sys, wordprint
wordprint.predict(r"{recordings}/ou/bo_0.wav", model="{toy}")
print(*{{"mlflow", "sklearn", "librosa", "pandas", "scipy", "optuna"}} & set(sys.modules))
from mlflow.telemetry.utils import is_telemetry_disabled
print(is_telemetry_disabled())
"""
    plain = {name: value for name, value in os.environ.items() if name in ("PATH", "HOME")}
    assert run(sys.executable, "-c", code, env=plain).stdout.split() == ["True"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps a process's data")
def test_a_day_long_file_is_refused_under_a_memory_cap(toy, project):
    path = write_wav(project / "day.wav", np.zeros(RATE))
    with path.open("r+b") as file:
        file.seek(40)
        file.write(b"\xff\xff\xff\xff")
        file.truncate(24 * 3600 * RATE * 2)

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))

    single = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    assert (
        lines(wordprint("predict", path, "--model", toy, "--json", preexec_fn=cap, env=single))[0][
            "status"
        ]
        == "too_long"
    )
    assert "120 s" in wordprint("compare", path, path, preexec_fn=cap, env=single, status=1).stdout
