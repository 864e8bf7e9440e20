"""`dvc repro` itself, on made-up recordings."""

import shutil

import pytest

from tests.pipeline.projects import commit, copy_project, edit_params, repro, shrink, stored
from tests.processes import free_port, predicted, run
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
    assert again.ran == {"recogniser@toy", "report"}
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
    assert (project / "reports/README.md").read_text().count("Skipped:") == 2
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
