"""The runtime wheel, in a new environment outside the checkout."""

import asyncio
import os
import re
import shutil
import sys
import tomllib

import pytest

from tests.processes import ROOT, WORDPRINT, free_port, lines, run
from tests.voices import encode, say, talk, write_wav
from tests.web.clients import serving, wake_words

FULL = dict(os.environ)


def lower_bounds(folder):
    project = tomllib.loads((folder / "pyproject.toml").read_text())["project"]
    return {re.sub(r"\[.*\]|,<.*", "", each) for each in project["dependencies"]}


def test_its_libraries_are_some_of_the_full_installs():
    assert lower_bounds(ROOT / "runtime") < lower_bounds(ROOT)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runtime")
    run("uv", "build", "--wheel", "--out-dir", folder, ROOT / "runtime")
    run(sys.executable, "-m", "venv", "--without-pip", folder / "env")
    wheel = next(folder.glob("wordprint_runtime-*.whl"))
    run(
        "uv",
        "pip",
        "install",
        "--no-config",
        "--compile-bytecode",
        "--python",
        folder / "env/bin/python",
        wheel,
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WORDPRINT_CACHE", str(folder / "cache"))
        patch.delenv("PYTHONPATH", raising=False)
        yield folder / "env"
    shutil.rmtree(folder)


@pytest.mark.slow
def test_it_is_small_and_hears_what_the_full_install_does(listening_model, installed, project):
    assert sum(os.lstat(path).st_size for path in installed.rglob("*")) <= 300e6
    samples, runtime = talk("esi", "aia", "ou")[0], [installed / "bin/wordprint"]
    write_wav(project / "talk.wav", samples)
    piped = ["sh", "-c", 'cat talk.wav | "$@"', "sh"]
    small, full = (
        lines(run(*piped, *command, "listen", "-", "--model", listening_model, "--json", env=env))
        for command, env in [(runtime, None), (WORDPRINT, FULL)]
    )
    assert small == [row | {"score": pytest.approx(row["score"], abs=0.01)} for row in full]
    assert [row["word"] for row in small] == ["esi", "aia", "ou"]
    clip = encode(project / "a.mp3", say("ou", "bo", 9), "mp3")
    assert " ou " in run(*runtime, "predict", clip, "--model", listening_model).stdout
    port = free_port()
    with serving("--model", listening_model, "--wyoming", port, command=runtime) as server:
        assert [name for name, _ in asyncio.run(wake_words(port, samples))] == ["esi", "aia", "ou"]
        refused = server.post("/compare", files={"a": clip.read_bytes(), "b": clip.read_bytes()})
        assert "needs the full install" in refused.json()["detail"]
    for other in ["models"], ["train", ".", "--name", "x"], ["compare", clip, clip]:
        assert "needs the full install" in run(*runtime, *other, status=1).stderr
    assert sorted(path.name for path in project.iterdir()) == ["a.mp3", "talk.wav"]


@pytest.mark.slow
@pytest.mark.parametrize("platform", ["aarch64-manylinux_2_28", "aarch64-apple-darwin", "windows"])
def test_it_has_wheels_for_other_machines(platform, monkeypatch):
    monkeypatch.setenv("MACOSX_DEPLOYMENT_TARGET", "14.0")
    options = "--no-config", "--only-binary", ":all:", "--python-platform", platform
    assert (
        "onnxruntime=="
        in run("uv", "pip", "compile", *options, ROOT / "runtime/pyproject.toml").stdout
    )
