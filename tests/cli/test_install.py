"""The package as users install it: in a new environment, outside the checkout."""

import shutil
import sys
import tomllib

import httpx
import pytest

from tests.processes import ROOT, SHARED, free_port, lines, run, started
from tests.voices import FORMATS, encode, say

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=["newest", "lowest"])
def command(request, tmp_path_factory):
    """The wheel with the newest versions that pyproject.toml allows, or Git's with the lowest."""
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "newest":
        run("uv", "build", "--wheel", "--out-dir", folder, ROOT)
        wanted = [next(folder.glob("*.whl"))]
    else:
        bounds = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
        wanted = [f"git+{ROOT.as_uri()}", "--resolution", "lowest-direct", *bounds]
    run(sys.executable, "-m", "venv", "--without-pip", folder / "env")
    run("uv", "pip", "install", "--no-config", "--python", folder / "env/bin/python", *wanted)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WORDPRINT_CACHE", str(folder / "cache"))
        patch.delenv("PYTHONPATH", raising=False)
        yield folder / "env/bin/wordprint"
    shutil.rmtree(folder)


def test_an_installed_package_trains_predicts_every_format_and_shows_its_ui(
    command, recordings, project
):
    trained = run(command, "train", recordings, "--name", "x", "--trials", 1)
    assert "without background words" in trained.stderr
    clips = [
        encode(project / f"{codec}{name}", say("ou", "bo", 9), codec, rate)
        for name, codec, rate in FORMATS
    ]
    answers = lines(run(command, "predict", *clips, "--model", "x", "--json"))
    assert [answer["word"] for answer in answers] == ["ou"] * len(FORMATS)
    assert lines(run(command, "compare", clips[0], clips[-1], "--json"))[0]["same"]
    port = free_port()
    with started(command, "ui", "--port", port, port=port):
        found = httpx.get(
            f"http://127.0.0.1:{port}/api/2.0/mlflow/registered-models/search", timeout=120
        )
    assert [model["name"] for model in found.json()["registered_models"]] == ["x"]


@pytest.mark.real
@pytest.mark.parametrize("command", ["newest"], indirect=True)
def test_the_newest_versions_read_real_files_of_every_format(command, project):
    sevens, digits = SHARED / "formats/same-word", SHARED / "corpora/digits/recordings"
    shutil.copytree(sevens, project / "data/7")
    for word in "146":
        (project / "data" / word).mkdir()
        for path in digits.glob(f"{word}_*_[01].wav"):
            shutil.copy(path, project / "data" / word)
    assert "unreadable" not in run(command, "train", "data", "--name", "x", "--trials", 1).stderr
    files = set(map(str, sevens.iterdir()))
    answers = lines(run(command, "predict", sevens, "--model", "x", "--json"))
    assert {answer["path"]: answer["word"] for answer in answers} == dict.fromkeys(files, "7")
    hits = lines(run(command, "search", sevens, "--query", sevens / "reference.wav", "--json"))
    assert {hit["path"] for hit in hits} == files
