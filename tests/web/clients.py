"""Clients of a real `wordprint serve`: HTTP, Wyoming and a browser."""

import shutil
from contextlib import contextmanager

import httpx
import numpy as np
import soxr
from playwright.sync_api import expect, sync_playwright
from wyoming.audio import AudioChunk, AudioStart, AudioStop
from wyoming.client import AsyncTcpClient
from wyoming.ping import Ping
from wyoming.wake import Detect

from tests.processes import WORDPRINT, free_port, lacking, started
from tests.voices import RATE


@contextmanager
def serving(*options, command=WORDPRINT, **how):
    """A client of a real `wordprint serve`, with the server's process as `client.process`."""
    port = free_port()
    with (
        started(*command, "serve", "--port", port, *options, port=port, **how) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120) as client,
    ):
        client.process = process
        client.get("/health")
        yield client


async def wake_words(port, samples, *, names=None, rate=RATE, width=2, channels=1, halfway=None):
    """What the `wyoming` package's own client is told of a stream, as (name, seconds)."""
    scaled = np.repeat(soxr.resample(samples, RATE, rate), channels).clip(-1, 0.999) * 2.0**31
    pcm = scaled.astype("<i4").view("u1").reshape(-1, 4)[:, -width:].tobytes()
    form, heard = (rate, width, channels), []
    async with AsyncTcpClient("127.0.0.1", port) as client:
        await client.write_event(Detect(names).event())
        await client.write_event(AudioStart(*form).event())
        for number, at in enumerate(starts := range(0, len(pcm), 2047)):  # which splits samples
            if halfway and number == len(starts) // 2:
                await client.write_event(Ping().event())
                await read_until_pong(client, heard)
                await halfway()
            await client.write_event(AudioChunk(*form, pcm[at : at + 2047]).event())
        await client.write_event(AudioStop().event())
        await client.write_event(Ping().event())
        await read_until_pong(client, heard)
    return heard


async def read_until_pong(client, heard):
    while (event := await client.read_event()).type != "pong":
        heard.append((event.data.get("name", event.type), event.data.get("timestamp", 0) / 1000))


@contextmanager
def browsing(server, microphone=None, **look):
    """The page in headless Chromium, with a file as its microphone."""
    names = ["chromium", "chromium-browser", "google-chrome"]
    chromium = next(filter(None, map(shutil.which, names)), None) or lacking("Chromium")
    flags = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    flags += [f"--use-file-for-fake-audio-capture={microphone}%noloop"] * bool(microphone)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=flags).new_page(**look)
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", errors.append)
        page.goto(str(server.base_url))
        expect.set_options(timeout=60_000)
        yield page
    assert errors == []
    assert all(url.startswith((str(server.base_url), "blob:", "data:")) for url in requests)


def record(page, name, seconds=2.2):
    button = page.locator(f"section:visible [name={name}] .record")
    button.click()
    expect(button).to_have_text("Stop")
    page.wait_for_timeout(1000 * seconds)
    button.click()


def choose(page, name, *paths):
    page.locator(f"section:visible [name={name}] input[type=file]").set_input_files(paths)
