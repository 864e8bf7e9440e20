"""MLflow's own servers, PostgreSQL and Dask, as real processes on loopback."""

import base64
import os
import shutil
import sys
from pathlib import Path

import httpx
import pytest
from distributed import Client

from tests.processes import (
    WORDPRINT,
    free_port,
    predicted,
    run,
    started,
    wait_for,
    wordprint,
)

pytestmark = pytest.mark.slow

LIGHT = ["--features", "cepstra", "--json"]


def test_two_clones_share_a_registry_on_postgresql(on_server, recordings, project):
    one, two = ({"cwd": (project / name).mkdir() or project / name} for name in ("one", "two"))
    api = free_port()

    def served():
        return httpx.get(f"http://127.0.0.1:{api}/model", timeout=60).json()["model"]

    wordprint("train", recordings, "--name", "x", "--trials", 2, *LIGHT, **one)
    with started(*WORDPRINT, "serve", "--model", "x", "--port", api, port=api, **two):
        assert served() == "x/1"
        wordprint("train", recordings, "--name", "x", "--trials", 1, *LIGHT, **one)
        wordprint("promote", "x", **one)
        wait_for(lambda: served() == "x/2")
        answer = httpx.post(
            f"http://127.0.0.1:{api}/predict",
            files={"audio": (recordings / "ou/bo_0.wav").read_bytes()},
        )
        assert answer.json()[0]["word"] == "ou"
    assert not list(project.rglob("mlflow.db"))


def test_a_dask_cluster_does_the_work_and_gives_the_same_model(recordings, project):
    address = f"tcp://127.0.0.1:{(port := free_port())}"
    scheduler = [
        "dask",
        "scheduler",
        "--host",
        "127.0.0.1",
        "--port",
        port,
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]
    worker = [
        "dask",
        "worker",
        address,
        "--host",
        "127.0.0.1",
        "--nworkers",
        2,
        "--nthreads",
        1,
        "--no-dashboard",
    ]
    train = ["train", recordings, "--name", "x", "--set", "size=tiny", "--json"]
    with started(*scheduler, port=port), started(*worker), Client(address) as client:
        client.wait_for_workers(2)
        wordprint(
            *train,
            cwd=(project / "there").mkdir() or project / "there",
            env=os.environ | {"WORDPRINT_CLUSTER": address},
        )
        done = client.run(lambda dask_worker: dask_worker.state.executed_count)
    wordprint(*train, cwd=(project / "here").mkdir() or project / "here")
    assert sum(done.values()) > 50
    for name in "trials.csv", "model.json":
        assert (
            next(project.glob(f"there/**/{name}")).read_text()
            == next(project.glob(f"here/**/{name}")).read_text()
        )


def test_mlflow_serves_a_posted_wav(toy, recordings):
    port = free_port()
    clips = [(recordings / "ou/bo_0.wav").read_bytes(), b"junk"]
    rows = [{"audio": base64.b64encode(clip).decode()} for clip in clips]
    wordprint("models")
    with started(
        "mlflow",
        "models",
        "serve",
        "-m",
        f"models:/{toy}@champion",
        "--env-manager",
        "local",
        "-p",
        port,
        port=port,
    ):
        answer = httpx.post(
            f"http://127.0.0.1:{port}/invocations", json={"dataframe_records": rows}, timeout=60
        )
        named = httpx.post(
            f"http://127.0.0.1:{port}/invocations",
            content=f"audio\n{recordings}/ou/bo_0.wav\n",
            headers={"Content-Type": "text/csv"},
            timeout=60,
        )
    assert named.json()["predictions"][0]["status"] == "error"
    assert [(row["status"], row["word"]) for row in answer.json()["predictions"]] == [
        ("ok", "ou"),
        ("error", None),
    ]


def test_an_export_loads_in_mlflow_from_its_own_code_with_no_network(recordings, project):
    wordprint("train", recordings, "--name", "x", "--set", "size=tiny", "--trials", 1)
    wordprint("export", "x", "out")
    shutil.rmtree(project / "mlruns")
    bare = os.environ | {
        "HF_HUB_OFFLINE": "1",
        "HF_HOME": str(project / "no"),
        "WORDPRINT_CACHE": str(project / "no"),
    }
    code = f"""
import mlflow, pandas, sys
sys.modules.pop("wordprint", None)  # the environment imports it, to turn telemetry off
model = mlflow.pyfunc.load_model("out")
audio = open(r"{recordings}/ou/bo_0.wav", "rb").read()
answer = model.predict(pandas.DataFrame({{"audio": [audio]}}))
print(answer.word[0], sys.modules["wordprint"].__file__)
"""
    word, source = run(sys.executable, "-c", code, env=bare).stdout.split()
    assert (word, Path(source).resolve().is_relative_to(project / "out")) == ("ou", True)
    assert predicted(recordings / "ou/bo_0.wav", "out", env=bare) == "ou"
