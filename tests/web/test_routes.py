import base64
import itertools
import json
import os
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import numpy as np
import psutil
import pytest
import uvicorn
from prometheus_client.parser import text_string_to_metric_families

import wordprint
from tests.processes import free_port, listens, wait_for
from tests.voices import WORDS, say, write_wav
from tests.web.clients import serving
from wordprint.base.files import user_cache
from wordprint.web.app import create_app
from wordprint.web.guards import MAX_UPLOAD
from wordprint.web.service import Service


@pytest.fixture
def wav(project):
    return lambda samples: write_wav(project / "upload.wav", samples).read_bytes()


def test_each_route_answers_as_the_python_api_does(server, wav, toy):
    ou, again, esi = wav(say("ou", take=7)), wav(say("ou", take=8)), wav(say("esi", take=7))
    good, bad = server.post(
        "/predict", files=[("audio", ("<b>x</b>", ou)), ("audio", ("../y", b"junk"))]
    ).json()
    assert good == vars(wordprint.predict(ou, model=toy)[0]) | {"path": "<b>x</b>"}
    assert bad["error"].startswith("../y: not audio")
    assert (
        server.post("/compare", files={"a": ou, "b": again}).json()["score"]
        == wordprint.compare(ou, again).score
    )
    talk = wav(np.concatenate([say("aia"), say("esi"), say("ou")]))
    (hit,) = server.post("/search", files={"audio": talk, "query": esi}, data={"top": 1}).json()
    assert hit["start"] == pytest.approx(len(say("aia")) / 16_000 + 0.2, abs=0.1)
    practised = server.post(
        "/practice", files={"attempt": ou, "reference": again}, data={"picture": True}
    ).json()
    assert practised["score"] == wordprint.practice(ou, reference=again).score
    assert base64.b64decode(practised["picture"]).startswith(b"\x89PNG")
    assert {"/predict", "/compare", "/search", "/practice"} <= set(
        server.get("/openapi.json").json()["paths"]
    )


def test_what_is_refused(server, wav, recordings):
    files = {"audio": wav(say("ou"))}
    assert (
        server.post(
            "/predict", files=files, headers={"Origin": str(server.base_url).rstrip("/")}
        ).status_code
        == 200
    )
    for headers in (
        {"Host": "other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "null"},
    ):
        assert server.post("/predict", files=files, headers=headers).status_code == 403
    assert (
        server.post("/predict", data={"audio": str(recordings / "ou/bo_0.wav")}).status_code == 422
    )
    assert server.post("/compare", files={"a": b"junk", "b": files["audio"]}).status_code == 422
    assert {
        c.laddr.ip
        for c in psutil.Process(server.process.pid).net_connections()
        if c.status == "LISTEN"
    } == {"127.0.0.1"}


def test_an_upload_past_the_limit_is_refused_whether_declared_or_not(server):
    with socket.create_connection(("127.0.0.1", server.base_url.port)) as client:
        client.sendall(
            f"POST /predict HTTP/1.1\r\nHost: localhost\r\nContent-Length: {2**40}\r\n\r\n".encode()
        )
        assert b" 413 " in client.recv(1000)
    head = b'--x\r\nContent-Disposition: form-data; name="audio"; filename="a"\r\n\r\n'
    body = itertools.chain([head], itertools.repeat(bytes(2**20), MAX_UPLOAD // 2**20 + 1))
    assert (
        server.post(
            "/predict", content=body, headers={"Content-Type": "multipart/form-data; boundary=x"}
        ).status_code
        == 413
    )


@pytest.mark.slow
def test_eight_clients_get_2000_right_answers_through_a_promotion(server, wav, toy, recordings):
    wordprint.train(recordings, name=toy, features="cepstra", trials=1)
    clips = [wav(say(word, "bo", 9)) for word in WORDS]

    def ask(number):
        if number == 500:
            wordprint.promote(toy)
        return server.post("/predict", files={"audio": clips[number % 3]}).json()[0]["word"]

    with ThreadPoolExecutor(8) as clients:
        assert list(clients.map(ask, range(2000))) == [WORDS[number % 3] for number in range(2000)]
    assert server.get("/model").json()["model"] == f"{toy}/2"


def test_health_and_metrics_count_requests_and_answers(server, wav):
    for word in "ou", "ou", "esi":
        server.post("/predict", files={"audio": wav(say(word, take=7))})
    server.get("/some/text/of/a/client")
    assert server.get("/health").json() == {"status": "ok", "model": "toy/1"}
    families = text_string_to_metric_families(server.get("/metrics").text)
    found = {(s.name, *s.labels.values()): s.value for f in families for s in f.samples}
    assert found["wordprint_answers_total", "toy/1", "predict", "ok", "ou"] == 2
    assert found["wordprint_requests_total", "200", "/predict"] == 3
    assert found["wordprint_requests_total", "404", "other"] == 1
    assert found["wordprint_request_seconds_count", "/predict"] == 3


def test_without_collect_nothing_outlives_a_request(toy, wav, project, tmp_path):
    word, cache = wav(say("esi", take=7)), tmp_path / "cache"
    wordprint.compare(word, word)
    cache.mkdir()
    (cache / "encoders").symlink_to(user_cache("encoders"))
    own = os.environ | {"WORDPRINT_CACHE": str(cache), "TMPDIR": str(cache)}
    with serving("--model", toy, env=own) as server:
        before = {path for path in tmp_path.rglob("*") if path.is_file()}
        assert server.post("/search", files={"audio": word, "query": word}).json()
        assert server.post("/predict", files={"audio": word}).status_code == 200
        assert server.post("/teach", files={"audio": word}).status_code == 404
        assert server.get("/model").json()["collecting"] is None
        assert {path for path in tmp_path.rglob("*") if path.is_file()} == before


def test_a_search_reports_progress_and_stops_when_its_client_leaves(monkeypatch):
    def endless(*_, on_progress, **__):
        try:
            for seconds in itertools.count(60):
                on_progress(seconds)
                time.sleep(0.01)
        finally:
            stopped.set()

    monkeypatch.setattr("wordprint.api.matching.search", endless)
    stopped, files = threading.Event(), {"audio": b"a", "query": b"b"}
    app = create_app(Service(None, None), ["127.0.0.1"])
    running = uvicorn.Server(uvicorn.Config(app, port=(port := free_port()), log_level="error"))
    threading.Thread(target=running.run, daemon=True).start()
    wait_for(lambda: listens(port))
    address, lines = f"http://127.0.0.1:{port}/search", {"Accept": "application/x-ndjson"}
    with httpx.stream("POST", address, files=files, headers=lines, timeout=60) as answer:
        assert any(json.loads(line)["seconds"] >= 60 for line in answer.iter_lines())
    assert stopped.wait(60)
    stopped.clear()
    with pytest.raises(httpx.ReadTimeout):
        httpx.post(address, files=files, timeout=httpx.Timeout(60, read=2))
    assert stopped.wait(60)
    running.should_exit = True


def test_a_bad_clip_of_a_comparison_is_named(server, wav):
    answer = server.post("/compare", files={"a": ("x", wav(say("ou"))), "b": ("x", b"junk")})
    assert answer.json()["detail"].startswith("the second clip, x: not audio")
    assert server.get("/page/main.js").headers["content-type"].startswith("text/javascript")
