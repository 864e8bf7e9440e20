"""The package as users install it: in a new environment, outside the checkout."""

import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.processes import ROOT, free_port, lines, run, started

pytestmark = pytest.mark.slow


def newer_python():
    for python in [
        shutil.which("python3.13"),
        *Path.home().glob(".pyenv/versions/3.13*/bin/python"),
    ]:
        if python and subprocess.run([python, "-V"], capture_output=True).returncode == 0:
            return python
    return pytest.skip("needs Python 3.13")


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_package_trains_predicts_and_shows_its_ui(
    source, recordings, project, monkeypatch
):
    monkeypatch.setenv("WORDPRINT_CACHE", str(project / "cache"))
    if source == "wheel":
        run("uv", "build", "--wheel", "--out-dir", project, ROOT)
        python, package = newer_python(), next(project.glob("*.whl"))
    else:
        python, package = sys.executable, f"git+{ROOT.as_uri()}"
    run(python, "-m", "venv", "--without-pip", "env")
    run("uv", "pip", "install", "--python", "env/bin/python", package)
    command, port, clip = project / "env/bin/wordprint", free_port(), recordings / "ou/bo_0.wav"
    assert "without background words" in run(command, "train", recordings, "--name", "x").stderr
    assert lines(run(command, "predict", clip, "--model", "x", "--json"))[0]["word"] == "ou"
    assert lines(run(command, "compare", clip, clip, "--json"))[0]["same"]
    with started(command, "ui", "--port", port, port=port):
        found = httpx.get(
            f"http://127.0.0.1:{port}/api/2.0/mlflow/registered-models/search", timeout=120
        )
    assert [model["name"] for model in found.json()["registered_models"]] == ["x"]
    shutil.rmtree(project / "env")
