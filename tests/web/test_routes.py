import base64
import itertools
import socket
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest

import wordprint
from tests.voices import WORDS, say, write_wav
from wordprint.web.guards import MAX_UPLOAD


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
