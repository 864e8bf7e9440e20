"""Teach, train, listen, correct, train again and promote, through the page."""

import shlex

import numpy as np
import pytest
from playwright.sync_api import expect

import wordprint
from tests.processes import wordprint as command
from tests.voices import RATE, write_wav
from tests.web.clients import browsing, record, serving
from wordprint.audio import synthesis

pytestmark = pytest.mark.slow

# A live microphone never gives the same samples twice, so this pair lies far from each threshold.
PHRASE, NEAR = "hey kettle", "hey castle"


def speak(microphone, *takes):
    """Put phrases into the file that the browser's microphone plays; their length in seconds."""
    pause = np.zeros(RATE * 7 // 10)
    said = [synthesis.speak(text, synthesis.VOICES[0], take) for text, take in takes]
    samples = np.concatenate([part for each in said for part in (pause, 0.5 * each)] + [pause] * 2)
    write_wav(microphone, samples + np.random.default_rng(0).normal(0, 3e-4, len(samples)))
    return len(samples) / RATE


def listen(page, seconds):
    page.get_by_role("link", name="Listen").click()
    page.evaluate("heard.replaceChildren()")
    page.get_by_role("button", name="Listen").click()
    page.wait_for_function("() => level.value > -40")
    page.wait_for_timeout(1000 * seconds)
    page.get_by_role("button", name="Stop").click()


def test_a_false_alarm_that_is_marked_is_gone_after_the_next_promotion(project):
    microphone = project / "microphone.wav"
    seconds = speak(microphone, *[(PHRASE, take) for take in range(6)])
    with serving("--collect", "my words") as server, browsing(server, microphone) as page:
        page.get_by_role("link", name="Teach").click()
        expect(page.locator("aside")).to_contain_text("Audio is being kept")
        page.get_by_label("Word", exact=True).fill("<b>kettle")
        page.get_by_label("Speaker").fill("../anna")
        record(page, "audio", seconds)
        expect(page.locator("#takes li")).to_have_text(["▶<b>kettle, by ../annaDiscard"] * 6)
        page.get_by_label("Play").first.click()
        expect(page.locator("#player")).to_have_js_property("ended", True)
        page.get_by_role("button", name="Discard").first.click()
        expect(page.locator("#taught")).to_contain_text("<b>kettle (5)")
        command(*shlex.split(page.locator("#train").inner_text())[1:])

    options = "--collect", "my words", "--model", "my-words"
    seconds = speak(microphone, (NEAR, 0), (PHRASE, 6))
    with serving(*options) as server, browsing(server, microphone) as page:
        listen(page, seconds)
        expect(page.locator("#heard li span")).to_have_text(["<b>kettle"] * 2)
        page.get_by_role("link", name="Review").click()
        expect(rows := page.locator("#unreviewed li")).to_have_count(2)
        rows.first.get_by_role("button", name="No word").click()
        expect(rows).to_have_count(1)
        wordprint.train("my words", name="my-words")
        wordprint.promote("my-words")
        expect(page.locator("#model")).to_contain_text("my-words/2 knows")

        listen(page, seconds)
        expect(page.locator("#heard li span")).to_have_text(["<b>kettle"])
    heard = wordprint.listen(microphone, model="my-words")
    assert [each.start > seconds / 3 for each in heard] == [True]
