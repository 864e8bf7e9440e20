"""each feature through the command, Python, HTTP, MLflow's server and DVC"""

import base64
import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from subprocess import DEVNULL

import httpx
import psutil

import wordprint
from benchmarks.timing import process, seconds, single
from tests.processes import free_port, started
from wordprint.audio.timeline import excerpts
from wordprint.audio.wav import to_wav


def run(shared: Path) -> None:
    folder = shared / "corpora/commands/_unknown_"
    a, b = sorted(folder.glob("seven_*"))[:2]
    talk = shared / "search/27.flac"
    commands(folder, a, b, talk)
    calls = {
        "predict": lambda: wordprint.predict(a, model="digits"),
        "compare": lambda: wordprint.compare(a, b),
        "practice": lambda: wordprint.practice(a, reference=b),
        "search, indexed": lambda: wordprint.search(talk, query=a),
    }
    for name, call in calls.items():
        single(f"Python, warm: {name}", seconds(call, 21))
    http(*(file.read_bytes() for file in (a, b, talk)))
    single("dvc repro, with nothing to do", seconds(lambda: process("dvc", "repro")))


def commands(folder: Path, a: Path, b: Path, talk: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        exported = wordprint.export("digits", Path(scratch) / "digits")
        lines = {
            "--help": ["--help"],
            "predict, registered": ["predict", a, "--model", "digits"],
            "predict, exported": ["predict", a, "--model", exported],
            f"predict, {len(list(folder.iterdir()))} clips": [
                "predict",
                folder,
                "--model",
                "digits",
            ],
            "evaluate, likewise": [
                "evaluate",
                folder,
                "--pattern",
                "{word}_*",
                "--model",
                "digits",
            ],
            "models": ["models"],
            "compare": ["compare", a, b],
            "practice": ["practice", a, "--reference", b],
            "search, indexed": ["search", talk, "--query", a],
        }
        for name, arguments in lines.items():
            single(f"command, cold: {name}", seconds(lambda a=arguments: process("wordprint", *a)))


def http(a: bytes, b: bytes, talk: bytes) -> None:
    port = free_port()
    with (
        started("wordprint", "serve", "--model", "digits", "--port", port, port=port) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60) as client,
    ):
        uploads = {
            "predict": {"audio": a},
            "compare": {"a": a, "b": b},
            "practice": {"attempt": a, "reference": b},
            "search": {"audio": talk, "query": a},
        }

        def post(route):
            return client.post(route, files=uploads[route]).raise_for_status()

        for route in uploads:
            single(
                f"HTTP, warm: {route}",
                seconds(lambda r=route: post(r), 3 if route == "search" else 21),
            )
        with ThreadPoolExecutor(8) as clients:
            for batch in "first", "next":
                time = seconds(lambda: list(clients.map(post, ["predict"] * 2000)), 1, warm=False)
                memory = psutil.Process(server.pid).memory_info().rss >> 20
                single(f"HTTP, 8 clients, the {batch} 2,000", time, f"then {memory} MB")
        uploads["predict"] = {"audio": to_wav(next(excerpts(talk, [(0, 115)])).samples)}
        with ThreadPoolExecutor(12) as clients:
            time = seconds(lambda: list(clients.map(post, ["predict"] * 12)), 1, warm=False)
        peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[0]
        single("HTTP, 12 clips of 115 s at once", time, f"a peak of {int(peak) >> 10} MB")

    port = free_port()
    serve = [
        "mlflow",
        "models",
        "serve",
        "-m",
        "models:/digits@champion",
        "--env-manager",
        "local",
        "-p",
        port,
    ]
    with (
        started(*serve, port=port, stdout=DEVNULL, stderr=DEVNULL),
        httpx.Client(timeout=60) as client,
    ):
        for count in 1, 200:
            body = {"dataframe_records": [{"audio": base64.b64encode(a).decode()}] * count}
            url = f"http://127.0.0.1:{port}/invocations"
            time = seconds(lambda u=url, b=body: client.post(u, json=b).raise_for_status(), 5)
            single(f"mlflow models serve, {count} clip(s)", time)
