"""The Wyoming service, driven by that package's own client, and the WebSocket."""

import asyncio
import json
import socket
import struct
from pathlib import Path

import numpy as np
import psutil
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect
from wyoming.audio import AudioChunk
from wyoming.client import AsyncTcpClient
from wyoming.info import Describe, Info

import wordprint
from tests.processes import free_port, wait_for
from tests.processes import wordprint as command
from tests.voices import RATE, SPEAKERS, WORDS, say, talk, write_wav
from tests.web.clients import serving, wake_words

FORMS = [(16_000, 2, 1), (48_000, 2, 2), (44_100, 3, 1), (22_050, 4, 3)]  # rate, width, channels


@pytest.fixture(scope="module")
def service(listening_model, tmp_path_factory):
    port, folder = free_port(), tmp_path_factory.mktemp("collected")
    with serving("--model", listening_model, "--wyoming", port, "--collect", folder) as server:
        server.wyoming = port
        yield server


async def ask(port, *events):
    async with AsyncTcpClient("127.0.0.1", port) as client:
        for event in events:
            await client.write_event(event.event())
        return await client.read_event()


def names(heard):
    return [name for name, _ in heard]


def test_it_describes_its_words_on_loopback(service):
    (program,) = Info.from_event(asyncio.run(ask(service.wyoming, Describe()))).wake
    assert [(model.name, model.phrase) for model in program.models] == [
        (w, w) for w in sorted(WORDS)
    ]
    connections = psutil.Process(service.process.pid).net_connections()
    assert [c.laddr.ip for c in connections if c.status == "LISTEN"] == ["127.0.0.1"] * 2


def test_it_reports_the_names_asked_for_and_keeps_them_for_review(service):
    samples, middles = talk("esi", "ou", "esi")
    heard = asyncio.run(wake_words(service.wyoming, samples, names=["ESI", "alexa"]))
    assert names(heard) == ["esi", "esi"]
    assert [at for _, at in heard] == pytest.approx(middles[::2] + 0.55, abs=0.35)
    assert names(asyncio.run(wake_words(service.wyoming, samples, names=["aia"]))) == [
        "not-detected"
    ]
    assert names(asyncio.run(wake_words(service.wyoming, 2 * samples, width=1))) == [
        "esi",
        "ou",
        "esi",
    ]
    service.post(
        "/predict", files={"audio": write_wav(Path("a.wav"), say("aia", "bo", 9)).read_bytes()}
    )
    kept = {
        (clip["source"], clip["word"]) for clip in service.get("/review").json() if clip["accepted"]
    }
    assert kept >= {("wyoming", "esi"), ("predict", "aia")}
    assert 'source="wyoming",status="ok",word="esi"' in service.get("/metrics").text


@pytest.mark.parametrize(
    ("chunk", "message"),
    [
        (AudioChunk(0, 2, 1, b"xx"), "a sample rate of 0"),
        (AudioChunk(RATE, 9, 1, b"xx"), "is not PCM"),
        (AudioChunk(RATE, 2, 0, b"xx"), "is not PCM"),
    ],
)
def test_a_format_that_is_not_audio_gets_an_error_event(chunk, message, service):
    assert message in asyncio.run(ask(service.wyoming, chunk)).data["text"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ({"type": "audio-chunk", "payload_length": 2**40}, b"over the limit"),
        ({"type": "audio-chunk"}, b"well-formed"),
    ],
)
def test_a_malformed_event_ends_its_own_connection(line, message, service):
    with socket.create_connection(("127.0.0.1", service.wyoming)) as client:
        client.sendall(json.dumps(line).encode() + b"\n")
        assert message in client.makefile("rb").read()


def test_a_websocket_hears_what_the_python_api_does_and_only_from_its_own_site(
    service, listening_model
):
    pcm, port = (talk("ou", "aia")[0] * 32767).astype("<i2"), service.base_url.port
    with connect(f"ws://127.0.0.1:{port}/listen") as stream:
        for chunk in [*np.array_split(pcm, 30), pcm[:0]]:
            stream.send(chunk.tobytes())
        heard = [(each["word"], each["start"], each["score"]) for each in map(json.loads, stream)]
    assert heard == [
        (d.word, d.start, d.score) for d in wordprint.listen((pcm, RATE), model=listening_model)
    ]
    assert len(heard) == 2
    for host, origin in ("other.example", None), ("127.0.0.1", "http://other.example"):
        own = socket.create_connection(("127.0.0.1", port))
        with pytest.raises(InvalidStatus, match="403"):
            connect(f"ws://{host}:{port}/listen", sock=own, origin=origin)


def test_a_model_that_cannot_listen_is_refused_at_the_start(toy):
    refused = command(
        "serve", "--model", toy, "--port", free_port(), "--wyoming", free_port(), status=1
    )
    assert "can predict but not listen" in refused.stderr


@pytest.mark.slow
def test_eight_streams_get_their_own_words_across_a_promotion_and_a_vanished_client(recordings):
    for budget in 0.5, 0.6:
        wordprint.train(recordings, name="x", fast=True, trials=1, false_alarms=budget)
    said = [np.random.default_rng(number).choice(WORDS, 5).tolist() for number in range(8)]
    port, everyone = free_port(), asyncio.Barrier(8)

    async def halfway():  # which is in the middle of each stream's third word
        if await everyone.wait() == 0:
            vanishing = socket.create_connection(("127.0.0.1", port))
            vanishing.sendall(b'{"type": "audio-chunk", "payload_length": 4000}\nabc')
            vanishing.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            vanishing.close()
            wordprint.promote("x", force=True)
            wait_for(lambda: server.get("/health").json()["model"] == "x/2")
        await everyone.wait()

    async def stream(number):
        (rate, width, channels), speaker = FORMS[number % 4], list(SPEAKERS)[number // 2]
        samples, _ = talk(*said[number], speaker=speaker)
        return await wake_words(
            port, samples, rate=rate, width=width, channels=channels, halfway=halfway
        )

    async def streams():
        return await asyncio.gather(*map(stream, range(8)))

    with serving(
        "--model", "x", "--wyoming", port, stderr=(log := Path("log")).open("w")
    ) as server:
        assert list(map(names, asyncio.run(streams()))) == said
        wait_for(lambda: "wordprint_streams 0" in server.get("/metrics").text)
        assert all(
            f'model="x/{n}",source="wyoming",status="ok"' in server.get("/metrics").text
            for n in (1, 2)
        )
    assert "Traceback" not in log.read_text()
