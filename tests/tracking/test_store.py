"""Finding the store and its models, wherever the project is."""

import shutil
import sys
from pathlib import Path, PureWindowsPath

import httpx
import pytest

import wordprint
from tests.processes import WORDPRINT, free_port, listens, run, started, wait_for
from wordprint.tracking.model_uri import locate, path_of

LIGHT = {"features": "cepstra", "trials": 1}


@pytest.mark.parametrize(
    ("uri", "path"),
    [
        ("file:///C:/my%20project/mlruns", r"C:\my project\mlruns"),
        ("file://server/share/mlruns", r"\\server\share\mlruns"),
        ("file:///home/a%3Fb", r"\home\a?b"),
    ],
)
def test_a_file_uri_keeps_its_drive(uri, path):
    assert PureWindowsPath(str(path_of(uri))) == PureWindowsPath(path)


def test_training_in_a_subfolder_of_an_oddly_named_project(recordings, project, monkeypatch):
    root = project / "what? 100% a%41"
    (root / "sub").mkdir(parents=True)
    (root / "dvc.yaml").touch()
    monkeypatch.chdir(root / "sub")
    assert wordprint.train(recordings, name="x", **LIGHT).alias == "champion"
    assert locate("x").folder.is_relative_to(root / "mlruns")
    assert (list(project.iterdir()), list(Path().iterdir())) == ([root], [])


def test_a_registered_name_wins_over_an_export_of_that_name(toy, project):
    wordprint.export(toy, toy)
    assert [locate(model).label for model in (toy, f"./{toy}", Path(toy))] == [
        "toy/1",
        "./toy",
        "toy",
    ]


def test_a_moved_project_predicts_without_mlflow_and_without_a_write(trained_project, project):
    shutil.copytree(trained_project, project, dirs_exist_ok=True)

    def state():
        return {path: path.stat().st_mtime_ns for path in project.rglob("*")}

    before, (logged,) = state(), project.glob("mlruns/train/models/*")
    code = f"""
import sys, wordprint
from wordprint.tracking.model_uri import locate
for model in "toy", "toy/1", "models:/toy/latest", "models:/{logged.name}":
    wordprint.load(model)
    print(locate(model).folder)
assert "mlflow" not in sys.modules
"""
    folders = run(sys.executable, "-c", code).stdout.splitlines()
    assert folders == [str(logged / "artifacts/data/model")] * 4
    assert state() == before


@pytest.mark.slow
def test_ending_the_ui_frees_its_port(toy):
    with started(*WORDPRINT, "ui", "--port", port := free_port(), port=port) as process:
        process.terminate()
        process.wait(60)
        wait_for(lambda: not listens(port), 30)


@pytest.mark.slow
def test_optunas_dashboard_shows_each_search_by_name(toy):
    with started(*WORDPRINT, "ui", "--optuna", "--port", port := free_port(), port=port):
        studies = httpx.get(f"http://127.0.0.1:{port}/api/studies", timeout=60).json()
    assert [study["study_name"] for study in studies["study_summaries"]] == ["train / toy: cepstra"]
