"""The default pipeline and the commands, on the real recordings, against the project's targets."""

import numpy as np
import pytest

import wordprint
from benchmarks import accuracy
from tests.pipeline.projects import copy_project, edit_params, repro
from tests.processes import SHARED, lines
from tests.processes import wordprint as command
from wordprint.base.files import read_json

pytestmark = [pytest.mark.real, pytest.mark.slow]

FORMATS = SHARED / "formats"


@pytest.fixture(scope="module")
def reproduced(tmp_path_factory):
    def point_at_shared(params):
        params["folders"], params["matching"]["search"] = (
            [str(SHARED / "corpora")],
            str(SHARED / "search"),
        )

    folder = copy_project(tmp_path_factory.mktemp("real"))
    edit_params(folder, point_at_shared)
    repro(folder, timeout=None)  # beside other tests on two old cores, it can take an hour
    return folder


def metrics(folder, study):
    return read_json(folder / "reports" / study / "metrics.json")


def test_the_block_study(reproduced):
    f1 = {
        method: found["holdout_f1"]
        for method, found in metrics(reproduced, "blocks").items()
        if method != "synthetic"
    }
    assert f1["forest"] >= 0.955
    assert f1["svm"] >= 0.97
    assert f1["joint"] >= 0.985
    assert 0.55 <= f1["naive"] <= 0.75


def test_the_pair_study(reproduced):
    found = metrics(reproduced, "pairs")
    assert [row["pairs"] for family, row in found.items() if family != "synthetic"] == [406] * 11
    assert found["aligned"]["test_error"] < found["raw"]["test_error"]
    assert found["haar_aligned"]["test_error"] <= 0.16
    assert found["encoder"]["test_error"] <= 0.03


def test_the_recognisers(reproduced):
    digits, strangers = metrics(reproduced, "digits"), metrics(reproduced, "transfer/digits")
    assert digits["holdout_f1"] >= 0.994
    assert digits["official_accuracy"] >= 0.993
    assert digits["unseen_speaker_accuracy"] >= 0.98
    assert digits["search/cepstra"] >= 0.87
    assert metrics(reproduced, "commands")["unseen_speaker_accuracy"] >= 0.945
    assert strangers["accuracy"] >= 0.95
    assert strangers["false_reject"] <= 0.15
    assert strangers["false_accept"] <= 0.1


def test_barks_and_sneezes_are_not_heard_as_short_words(reproduced):
    noises = SHARED / "listening/noise/test"
    heard = command("listen", noises, "--model", "digits", "--json", cwd=reproduced)
    assert len(lines(heard)) <= 2


def test_comparing_and_searching(reproduced):
    found = metrics(reproduced, "matching")["encoder"]
    assert found["average_precision"] >= 0.8
    assert found["search_map"] >= 0.82
    assert found["false_hits_an_hour"] <= 5


@pytest.mark.parametrize("model", ["digits", "digits-blocks"])
def test_every_format_is_answered_as_it_should_be(reproduced, model):
    def answers(kind, status=0):
        rows = lines(
            command(
                "predict", FORMATS / kind, "--model", model, "--json", cwd=reproduced, status=status
            )
        )
        assert len(rows) == len(list((FORMATS / kind).iterdir()))
        return rows

    assert [row["path"] for row in answers("same-word") if row["word"] != "7"] == []
    assert {row["status"] for row in answers("no-speech")} == {"no_speech"}
    assert {row["status"] for row in answers("public")} == {"too_long"}
    assert all(
        row["error"].startswith(row["path"]) and "\n" not in row["error"]
        for row in answers("unreadable", 1)
    )


def test_every_format_is_the_same_word_to_compare_search_and_practice():
    reference, files = (
        FORMATS / "same-word/reference.wav",
        sorted((FORMATS / "same-word").iterdir()),
    )
    assert [
        row.b
        for row in wordprint.compare_pairs((reference, file) for file in files)
        if not row.same
    ] == []
    assert sorted(hit.path for hit in wordprint.search(files, query=reference)) == sorted(
        map(str, files)
    )
    assert min(wordprint.practice(file, reference=reference).score for file in files) > 0.5


# docs/accuracy.md reports these as they are. They must at least not get worse.
SHORT_OF_TARGET = {"10 commands from 10 clips: right and accepted": 0.86}


@pytest.mark.long
@pytest.mark.parametrize("protocol", accuracy.PROTOCOLS)
def test_the_targets_outside_the_pipeline(protocol):
    for figure in protocol(SHARED):
        assert figure.met or figure.value >= SHORT_OF_TARGET.get(figure.name, np.inf), figure
