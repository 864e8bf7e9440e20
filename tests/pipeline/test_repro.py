"""`dvc repro` itself, on made-up recordings."""

import re
import shutil
import sqlite3
import sys
from collections import defaultdict
from contextlib import closing

import pytest
from mlflow import MlflowClient

from tests.pipeline.projects import commit, copy_project, edit_params, repro, shrink, stored
from tests.processes import ROOT, free_port, predicted, run, wordprint
from tests.voices import say, write_corpus, write_wav
from wordprint.base.files import read_json

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def reproduced(tmp_path_factory):
    folder = copy_project(tmp_path_factory.mktemp("pipeline"))
    write_corpus(folder / "data/raw/toy")
    edit_params(folder, shrink)
    commit(folder)
    repro(folder)
    commit(folder)
    return folder


@pytest.fixture
def done(reproduced, project):
    shutil.copytree(reproduced, project, dirs_exist_ok=True)
    return project


def test_it_leaves_the_contracts_files_and_champions(done):
    blocks = read_json(done / "reports/blocks/metrics.json")
    for method in "forest", "svm", "joint", "naive":
        assert {"holdout_f1", "official_accuracy", "unseen_speaker_accuracy"} <= set(blocks[method])
    assert {"train_error", "test_error", "test_error_std", "learning_rate"} <= set(
        read_json(done / "reports/pairs/metrics.json")["aligned"]
    )
    assert read_json(done / "reports/toy/metrics.json")["unseen_speaker_accuracy"] > 0.9
    runs, aliases = stored(done)
    assert aliases == [("toy", "champion", 1), ("toy-blocks", "champion", 1)]
    assert {"toy svm", "toy svm: sweep svm 1", "aligned (toy): aligned 0", "toy mfcc"} <= set(runs)
    assert predicted("data/raw/toy/ou/bo_0.wav", "toy-blocks") == "ou"
    pictures = [
        line.partition("](")[2][:-1]
        for line in (done / "reports/README.md").read_text().splitlines()
        if line[:2] == "!["
    ]
    assert sorted(pictures) == sorted(
        str(p.relative_to(done / "reports")) for p in done.glob("reports/**/*.png")
    )


def test_a_second_run_changes_nothing_and_a_deleted_store_is_refilled(done):
    before = stored(done)
    assert (repro(done).ran, stored(done)) == (set(), before)
    (done / "mlflow.db").unlink()
    shutil.rmtree(done / "mlruns")
    assert (repro(done).ran, stored(done)) == (set(), before)
    assert run("git", "status", "--porcelain").stdout == ""


def test_one_parameter_reruns_only_its_stages_and_makes_a_challenger(done):
    edit_params(done, lambda params: params["recognisers"].update(false_accept=0.02))
    again = repro(done)
    assert again.ran == {"recogniser@toy", "listening@toy", "report"}
    assert "wordprint promote toy" in again.stderr.strip().splitlines()[-1]
    assert ("toy", "challenger", 2) in stored(done)[1]


def test_a_new_clip_or_new_code_leaves_nothing_stale(done):
    write_wav(done / "data/raw/toy/ou/bo_9.wav", say("ou", "bo", 9))
    assert repro(done, "recogniser@toy").ran >= {"audio@toy", "tune@toy"}
    assert read_json(done / "reports/toy/metrics.json")["unseen_speaker_accuracy_clips"] == 37
    source = done / "src/wordprint/features/cepstra.py"
    source.write_text(source.read_text().replace("_LOW_HZ = 100", "_LOW_HZ = 7000"))
    before = (done / "data/trials/toy.json").read_text()
    repro(done, "tune@toy")
    assert (done / "data/trials/toy.json").read_text() != before


def test_an_edit_to_the_drawing_code_redraws_and_a_comment_does_not_even_that(done):
    def journals():
        return {path: path.read_bytes() for path in done.glob(".wordprint/journals/*.log")}

    source, trials, before = done / "src/wordprint/base/drawing.py", journals(), stored(done)
    source.write_text(source.read_text() + "\n# A comment.\n")
    assert (repro(done).ran, stored(done)) == ({"code"}, before)
    source.write_text(source.read_text().replace('"font.size": 9', '"font.size": 10'))
    assert repro(done, "recogniser@toy").ran == {"code", "recogniser@toy"}
    assert "speakers.png" in run("git", "status", "--porcelain").stdout
    run(sys.executable, "src/stage.py", "publish", "finish")
    assert (journals(), stored(done)) == (trials, before)


def test_an_experiment_logs_to_the_workspaces_store_and_registers_nothing(done):
    runs, aliases = stored(done)
    run("dvc", "exp", "run", "--temp", "-S", "blocks.n=4")
    assert stored(done)[0].count("toy svm") == runs.count("toy svm") + 1
    assert stored(done)[1] == aliases


def test_a_second_clone_pulls_recomputes_nothing_and_fills_its_own_store(done):
    run("dvc", "remote", "add", "-d", "shelf", done.parent / "remote")
    run("dvc", "push")
    commit(done)
    run("git", "clone", "-q", done, clone := done.parent / "clone")
    shutil.copytree(done / "data/raw", clone / "data/raw")
    run("dvc", "pull", cwd=clone)
    assert (repro(clone).ran, stored(clone)) == (set(), stored(done))


def test_a_run_from_nothing_gives_the_same_metrics(done):
    shutil.rmtree(done / ".wordprint")
    assert len(repro(done, "--force").ran) > 10
    assert run("git", "status", "--porcelain", "*/metrics.json").stdout == ""
    assert stored(done)[1] == [("toy", "champion", 1), ("toy-blocks", "champion", 1)]


def test_a_folder_too_small_for_the_studies_still_gets_a_recogniser(project):
    write_corpus(copy_project(project) / "data/raw/toy", speakers=["anna"], takes=range(2))
    edit_params(project, shrink)
    repro(project)
    assert (
        "the block study needs 6" in read_json(project / "reports/blocks/metrics.json")["skipped"]
    )
    report = (project / "reports/README.md").read_text()
    assert re.findall("## (.*)\n\nSkipped:", report) == ["Listening: toy", "Blocks", "Pairs"]
    assert stored(project)[1] == [("toy", "champion", 1)]


def test_with_no_corpus_to_be_had_typed_words_stand_in_and_say_so(project):
    entry = {
        "url": f"http://127.0.0.1:{free_port()}/x",
        "sha256": "0" * 64,
        "vocabulary": ["0", "1", "2"],
    }
    edit_params(copy_project(project), lambda params: shrink(params, "digits", entry))
    for _ in range(2):
        assert "SYNTHETIC SPEECH stands in for digits" in repro(project).stderr
    assert [name for name, _, _ in stored(project)[1]] == [
        "digits-blocks-synthetic",
        "digits-synthetic",
    ]
    assert [read_json(path)["synthetic"] for path in project.glob("reports/*/metrics.json")] == [
        True
    ] * 4
    assert "published" not in (project / "reports/README.md").read_text()


def test_the_experiment_loop_runs_as_its_page_says(done):
    """Add, reproduce, change, compare, be refused, improve, promote, roll back and restore."""
    said, beside = {"kettle": "esi", "lights on": "aia", "lights off": "ou"}, done.parent
    write_corpus(beside / "december", said, ["anna", "bo"], range(1, 3))
    write_corpus(
        beside / "january", said | {"lights on": "ou", "lights off": "aia"}, ["cem"], range(9)
    )
    write_corpus(beside / "january-corrected", said, ["cem"], range(9))
    write_corpus(beside / "guests", said, ["dara"], range(5))
    edit_params(done, lambda params: params["corpora"].update(kitchen={}))
    run("dvc", "add", "data/raw/toy")
    page = (ROOT / "docs/experiment-loop.md").read_text()
    heard = defaultdict(list)
    for command in "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL)).splitlines():
        outcome = run("sh", "-c", command, status=int(command.endswith("# refused")))
        heard[" ".join(command.split()[:2])].append(outcome.stdout + outcome.stderr)

    assert "data/raw" in heard["dvc status"][0]
    assert "Running stage 'tune@toy'" not in "".join(heard["dvc repro"])
    assert "reports/kitchen/headline.json" in heard["dvc metrics"][0]
    assert re.search("got worse: 'lights o\\w+', 'lights o\\w+'", heard["wordprint promote"][0])
    assert "version 3 is now the champion" in heard["wordprint promote"][2]
    assert "version 1 is the champion again" in heard["wordprint rollback"][0]
    assert len(list(beside.glob("version-2/*.wav"))) == 12 + 27 - 1

    def files(folder):
        return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*.*")}

    second = beside / "second"
    assert files(second / "data/raw/kitchen") == files(beside / "december")
    assert set(re.findall(r"Running stage '(.+)'", heard["cd ../second"][0])) <= {
        "sources",
        "publish",
    }
    wordprint("export", "kitchen/1", beside / "ours")
    wordprint("export", "kitchen", beside / "theirs", cwd=second)
    assert files(beside / "ours/data/model") == files(beside / "theirs/data/model")

    with closing(sqlite3.connect(done / "mlflow.db")) as store:
        query = "SELECT description FROM model_versions WHERE name = 'kitchen' AND version = 1"
        (description,) = store.execute(query).fetchone()
    run(
        "sh",
        "-c",
        "\n".join(re.findall(r"^    (md5=.*|rev=.*|dvc get.*)", description, re.MULTILINE)),
    )
    assert files(done / "originals") == files(beside / "december")


def test_dvc_spares_recordings_that_it_could_not_restore(done):
    run("dvc", "add", "data/raw/toy")
    new = write_wav(done / "data/raw/toy/ou/bo_9.wav", say("ou", "bo", 9))
    run("dvc", "checkout", "data/raw/toy.dvc", status=255, input="")
    assert new.exists()


def test_dvcs_own_views_fit_a_screen(done):
    assert max(map(len, run("dvc", "metrics", "show").stdout.splitlines())) <= 200
    (command,) = re.findall(
        "^dvc exp show.*", (ROOT / "docs/pipeline.md").read_text(), re.MULTILINE
    )
    header = run("sh", "-c", f"{command} --csv").stdout.splitlines()[0]
    assert "accuracy" in header
    assert len(header) <= 200


def test_each_searchs_winner_is_marked_and_is_the_model(done):
    client = MlflowClient(f"sqlite:///{done}/mlflow.db")
    runs = client.search_runs([client.get_experiment_by_name("blocks").experiment_id])
    assert all("mlflow.parentRunId" not in each.data.tags for each in runs[:4])
    (svm,) = (each for each in runs if each.info.run_name == "toy svm")
    trials = [t for t in runs if t.data.tags.get("mlflow.parentRunId") == svm.info.run_id]
    winners = {t.data.tags["search"]: t for t in trials if t.data.tags["winner"] == "true"}
    assert winners["sweep svm"].data.params["n_rho"] == svm.data.params["n_rho"]
    assert winners["table svm"].data.params.items() <= svm.data.params.items()
    scored = {t.data.tags["search"] for t in trials if "selection_score" in t.data.metrics}
    assert scored == {"table svm"}
