"""The page in headless Chromium, with a file as its microphone."""

import shutil

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.processes import lacking
from tests.voices import say, write_wav

pytestmark = pytest.mark.slow


@pytest.fixture
def page(server, project):
    chromium = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if not chromium:
        lacking("Chromium")
    microphone = write_wav(project / "microphone.wav", say("esi", "anna", 9, pause=0.6))
    flags = [
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={microphone}%noloop",
    ]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=flags).new_page()
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", errors.append)
        page.goto(str(server.base_url))
        expect.set_options(timeout=60_000)
        yield page
    assert errors == []
    assert all(url.startswith((str(server.base_url), "blob:", "data:")) for url in requests)


def record(page, name):
    button = page.locator(f"section:visible [name={name}] .record")
    button.click()
    expect(button).to_have_text("Stop")
    page.wait_for_timeout(2200)
    button.click()


def choose(page, name, *paths):
    page.locator(f"section:visible [name={name}] input").set_input_files(paths)


def test_a_person_records_compares_practises_and_hears_a_hit(page, recordings, project):
    answer = page.locator("section:visible output")
    expect(page.locator("#model")).to_have_text("toy/1 knows: aia, esi, ou.")
    record(page, "audio")
    expect(answer).to_contain_text("esi")

    dropped = page.evaluate_handle(
        "() => { const d = new DataTransfer; d.items.add(new File(['no'], '<b>x</b>')); return d }"
    )
    page.dispatch_event("section:visible sound-input", "drop", {"dataTransfer": dropped})
    expect(answer).to_contain_text("<b>x</b>: not audio")

    page.get_by_role("link", name="Compare").click()
    choose(page, "a", recordings / "esi/anna_0.wav")
    record(page, "b")
    expect(answer).to_contain_text("The same word")

    page.get_by_role("link", name="Practise").click()
    choose(page, "reference", recordings / "esi/anna_0.wav", recordings / "esi/cem_0.wav")
    choose(page, "attempt", recordings / "esi/dara_0.wav")
    expect(answer).to_contain_text("% close")
    expect(answer.locator("img")).to_have_js_property("naturalWidth", 700)

    page.get_by_role("link", name="Search").click()
    before = np.concatenate([say("aia"), say("ou"), say("uo")])
    choose(
        page,
        "audio",
        write_wav(project / "talk.wav", np.concatenate([before, say("esi"), say("ea")])),
    )
    choose(page, "query", recordings / "esi/anna_1.wav")
    answer.get_by_role("button").first.click()
    player = page.locator("section:visible [name=audio] audio")
    expect(player).to_have_js_property("paused", True)
    played = player.evaluate("audio => [audio.played.start(0), audio.played.end(0)]")
    assert np.mean(played) == pytest.approx(len(before) / 16_000 + 0.45, abs=0.3)
