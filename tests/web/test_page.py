"""The page in headless Chromium, with a file as its microphone."""

import io

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.signal import correlate

import wordprint
from tests.processes import kill
from tests.voices import FORMATS, RATE, encode, say, write_wav
from tests.web.clients import browsing, choose, record
from wordprint.audio.decode import load

pytestmark = pytest.mark.slow

# Remember each microphone track and each sound that is given to a player.
SPY = """() => {
  const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  const address = URL.createObjectURL;
  Object.assign(window, { tracks: [], blobs: {} });
  navigator.mediaDevices.getUserMedia = (how) => ask(how)
    .then((s) => (tracks.push(...s.getTracks()), s));
  URL.createObjectURL = (blob) => { const url = address(blob); blobs[url] = blob; return url };
}"""
LIVE = "tracks.filter((track) => track.readyState === 'live').length"


@pytest.fixture
def page(server, project):
    microphone = write_wav(project / "microphone.wav", say("esi", "anna", 9, pause=0.6))
    with browsing(server, microphone, viewport={"width": 360, "height": 700}) as page:
        page.evaluate(SPY)
        yield page


def played(page, button):
    """The samples that the page's player runs through when a button is clicked."""
    button.click()
    expect(page.locator("#player")).to_have_js_property("ended", True)
    data = page.evaluate("async () => [...new Uint8Array(await blobs[player.src].arrayBuffer())]")
    return load(io.BytesIO(bytes(data))).samples


def test_a_person_records_compares_and_practises(page, recordings, project):
    answer = page.locator("section:visible output")
    expect(page.locator("#model")).to_have_text("toy/1 knows: aia, esi, ou.")
    record(page, "audio")
    expect(answer).to_contain_text("esi")

    dropped = page.evaluate_handle(
        "name => { const d = new DataTransfer; d.items.add(new File(['no'], name)); return d }",
        "<b>x</b>" * 20,
    )
    page.dispatch_event("section:visible sound-input", "drop", {"dataTransfer": dropped})
    expect(answer).to_contain_text("<b>x</b>: not audio")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    page.get_by_role("link", name="Compare").click()
    choose(page, "a", recordings / "esi/anna_0.wav")
    choose(page, "b", silent := write_wav(project / "silent.wav", np.zeros(RATE)))
    expect(page.locator("[name=b] .error")).to_contain_text("Not used: silent.wav")
    record(page, "b")
    expect(answer).to_contain_text("The same word")
    expect(answer.locator(".scale")).to_be_visible()

    page.get_by_role("link", name="Practise").click()
    choose(page, "reference", recordings / "esi/anna_0.wav", silent)
    choose(page, "reference", recordings / "ou/cem_0.wav")
    choose(page, "attempt", recordings / "ou/dara_0.wav")
    expect(answer).to_contain_text("% close")
    expect(answer.locator("canvas")).to_have_count(2)
    expect(page.locator("[name=reference] li")).to_contain_text(["anna_0", "Not used", "cem_0"])
    assert (
        wordprint.predict((played(page, page.get_by_label("Play cem_0")), RATE), model="toy")[
            0
        ].word
        == "ou"
    )
    page.get_by_label("Remove anna_0.wav").last.click()
    alone = wordprint.practice(recordings / "ou/dara_0.wav", reference=recordings / "ou/cem_0.wav")
    expect(answer).to_contain_text(f"{round(100 * alone.score)}% close")


def test_a_clicked_hit_plays_its_own_sound_in_every_format(page, recordings, project):
    page.get_by_role("link", name="Search").click()
    choose(page, "query", recordings / "esi/anna_1.wav")
    before = np.concatenate([say("aia"), say("ou"), say("uo")])
    talk = np.concatenate([before, say("esi"), say("ea")])
    for name, codec, rate in FORMATS:
        choose(page, "audio", file := encode(project / f"{codec}{name}", talk, codec, rate))
        sound = played(page, page.locator("section:visible .hit").first)
        middle = correlate(load(file).samples, sound, "valid").argmax() + len(sound) / 2
        assert (middle - len(before)) / RATE == pytest.approx(0.45, abs=0.2), file.name
        assert 0.5 < len(sound) / RATE < 1.2


def test_one_box_records_at_a_time_by_keyboard_and_not_out_of_sight(page):
    page.get_by_role("link", name="Compare").click()
    first, second = page.locator("section:visible .record").all()
    first.focus()
    for label, live in ("Stop", 1), ("Record", 0), ("Stop", 1):
        page.keyboard.press("Enter")
        expect(first).to_have_text(label)
        assert page.evaluate(LIVE) == live
    second.click()
    expect(page.locator("section:visible .record")).to_have_text(["Record", "Stop"])
    assert page.evaluate(LIVE) == 1
    page.get_by_role("link", name="Search").click()
    expect(page.locator("#search-view")).to_be_visible()
    assert page.evaluate(LIVE) == 0


def test_the_page_follows_the_server_and_says_when_it_fails(page, server, toy, recordings):
    wordprint.train(recordings, name=toy, features="cepstra", trials=1)
    wordprint.promote(toy, force=True)
    expect(page.locator("#model")).to_contain_text("toy/2 knows")
    answer = page.locator("section:visible output")
    page.route("**/predict", lambda route: route.fulfill(status=502, body="<h1>Bad</h1>"), times=1)
    choose(page, "audio", recordings / "ou/bo_0.wav")
    expect(answer).to_contain_text("a proxy before it, answered with error 502")
    answer.get_by_role("button", name="Try again").click()
    expect(answer.locator("strong")).to_have_text("ou")
    kill(server.process)
    choose(page, "audio", recordings / "ou/bo_1.wav")
    expect(answer).to_contain_text("The server does not answer")
    expect(page.locator("#model")).to_contain_text("The server does not answer")
