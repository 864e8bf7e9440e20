from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import soxr
from hypothesis import given, settings
from hypothesis import strategies as st

import wordprint
from tests.voices import RATE, talk
from wordprint import Listener, WordprintError
from wordprint.matching.streaming import HISTORY, HOP_SAMPLES, Hops

SAID = ["esi", "ss", "aia", "ou", "esi"]
TAUGHT = [0, 2, 3, 4]
STREAM, MIDDLES = talk(*SAID)


def hear(model, samples=STREAM, rate=RATE, cuts=1, **options):
    listener = Listener(model, **options)
    chunks = np.array_split(samples, cuts)
    return [found for chunk in chunks for found in listener.feed(chunk, rate)] + listener.flush()


def middles(found):
    return [(each.start + each.end) / 2 for each in found]


@pytest.fixture(scope="module")
def heard(listening_model):
    return hear(listening_model)


def test_each_taught_word_is_heard_once_where_it_is_said(heard):
    assert [each.word for each in heard] == [SAID[place] for place in TAUGHT]
    assert middles(heard) == pytest.approx(MIDDLES[TAUGHT], abs=0.1)
    assert all(0 < each.heard_at - each.end < 0.6 for each in heard)


def test_a_detection_holds_its_own_sound(heard):
    first = round((heard[0].start - 0.1) * RATE)
    assert len(heard[0].samples) == round((heard[0].end - heard[0].start + 0.2) * RATE)
    assert (heard[0].samples == STREAM[first : first + len(heard[0].samples)]).all()


@settings(max_examples=4)
@given(cuts=st.lists(st.integers(0, len(STREAM)), max_size=300))
def test_chunks_leave_no_trace(listening_model, heard, cuts):
    assert hear(listening_model, cuts=sorted(cuts)) == heard


@pytest.mark.parametrize(
    ("samples", "rate", "shift"),
    [
        (STREAM / 300, RATE, 0),
        (STREAM + 0.2, RATE, 0),
        (np.pad(STREAM, (600 * RATE + 1234, 0)), RATE, 600 + 1234 / RATE),
        (np.c_[2 * [(soxr.resample(STREAM, RATE, 44_100) * 30_000).astype(np.int16)]].T, 44_100, 0),
    ],
    ids=["faint", "offset", "late", "stereo"],
)
def test_gain_position_and_format_do_not_matter(listening_model, heard, samples, rate, shift):
    found = hear(listening_model, samples, rate, 50)
    assert [each.word for each in found] == [each.word for each in heard]
    assert np.subtract(middles(found), shift) == pytest.approx(middles(heard), abs=0.07)


def test_bytes_may_be_cut_within_a_sample(listening_model):
    pcm, listener = (STREAM * 32767).astype("<i2"), Listener(listening_model)
    data = pcm.tobytes()
    found = [d for at in range(0, len(data), 999) for d in listener.feed(data[at : at + 999], RATE)]
    assert found + listener.flush() == hear(listening_model, pcm)


def test_a_stream_may_begin_and_end_on_a_word(listening_model):
    samples, _ = talk("esi", pause=0)
    (found,) = hear(listening_model, samples)
    assert (found.word, found.heard_at) == ("esi", round(len(samples) / RATE, 3))


def test_a_listener_may_report_only_some_words(listening_model, heard):
    assert hear(listening_model, words=["ou"]) == [each for each in heard if each.word == "ou"]
    with pytest.raises(WordprintError, match="did you mean 'esi'"):
        Listener(listening_model, words="essi")


def test_near_misses_are_given_only_when_asked_for(listening_model):
    model, (samples, _) = wordprint.load(listening_model), talk("aia")
    while found := hear(model, samples):
        strict = [replace(k, threshold=found[0].score + 0.02) for k in model.detector.keywords]
        model = replace(model, detector=replace(model.detector, keywords=strict))
    (near,) = hear(model, samples, near_misses=True)
    assert (near.word, near.accepted, near.score < near.threshold) == ("aia", False, True)


def test_threads_share_a_model(listening_model, heard):
    with ThreadPoolExecutor(3) as pool:
        assert (
            list(pool.map(lambda cuts: hear(listening_model, cuts=cuts), [9, 90, 900]))
            == [heard] * 3
        )


def test_steady_noise_is_not_encoded_and_the_past_is_forgotten():
    noise = np.random.default_rng(0).normal(0, 0.01, 100 * HOP_SAMPLES)
    word, _ = talk("ou", pause=0)
    noise[50 * HOP_SAMPLES :][: len(word)] += word
    hops = Hops(None).push(noise)
    assert [place for place, hop in enumerate(hops) if hop.active and place > 10] == [
        50,
        51,
        52,
        53,
    ]
    assert len(hops[-1].sounds) == len(hops[-1].spectra) == HISTORY


@pytest.mark.parametrize(("words", "isolated"), [(["aia"], True), (["aia"] * 6, False)])
def test_only_a_short_sound_between_pauses_is_isolated(words, isolated):
    samples = np.pad(talk(*words, pause=0)[0], 2 * RATE)
    noisy = samples + np.random.default_rng(0).normal(0, 0.005, len(samples))
    hops = Hops(None).push(noisy)[8:]
    assert any(hop.isolated for hop in hops) == isolated


@pytest.mark.parametrize(
    ("samples", "rate", "message"),
    [([np.nan], RATE, "finite"), (["a"], RATE, "not samples"), ([0.0], 16, "rate of 16 Hz")],
)
def test_a_bad_chunk_is_refused(listening_model, samples, rate, message):
    with pytest.raises(WordprintError, match=message):
        Listener(listening_model).feed(samples, rate)


def test_a_model_without_a_detector_says_how_to_get_one(toy):
    released = next(Path(__file__).parent.glob("format-2/**/model.json")).parent
    for model in toy, released:
        with pytest.raises(WordprintError, match=r"predict but not listen.*wordprint train"):
            wordprint.listen(model=model)
