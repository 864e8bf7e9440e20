"""One phrase, its fragments, and a near phrase that is given as a negative."""

from dataclasses import replace

import numpy as np
import pytest

import wordprint
from tests.voices import RATE, SPEAKERS, clip, say, talk, write_corpus, write_wav
from wordprint.base.files import file_hash
from wordprint.datasets.ingest import ingest
from wordprint.datasets.layouts import list_recordings
from wordprint.datasets.listing import UNKNOWN, Entry
from wordprint.inference.estimate import Rate
from wordprint.matching.background import background
from wordprint.training.data import TrainingData
from wordprint.training.feature_cache import FeatureCache
from wordprint.training.impostors import halves
from wordprint.training.presets import search_space, untuned
from wordprint.training.recipe import Recipe
from wordprint.training.train import train_recogniser

PHRASE, NEAR = "esiaou", "esiaoi"
RECIPE = Recipe({"encoder": untuned(search_space("encoder", {}, {}, 1))}, takes=20)


@pytest.fixture(scope="module")
def train(tmp_path_factory):
    folder = tmp_path_factory.mktemp("phrase")
    listing = list_recordings(write_corpus(folder / "clips", [PHRASE], takes=range(2)))
    corpus, cache = ingest(listing, folder / "corpus")[0], FeatureCache(folder / "features")

    def train(negatives=()):
        entries = [Entry(str(n), UNKNOWN, "", audio) for n, audio in enumerate(negatives)]
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(folder)
            return train_recogniser(TrainingData(corpus, cache=cache, negatives=entries), RECIPE)

    return train


@pytest.fixture(scope="module")
def model(train):
    return train().recogniser


def passes(model, sounds):
    """How many of the sounds are taken for the word: as clips, and in a stream."""
    clips = [(np.pad(samples, RATE // 2), RATE) for samples in sounds]
    accepted = sum(answer.status == "ok" for answer in wordprint.predict(clips, model=model))
    return accepted, len(list(wordprint.listen(clips, model=model)))


def takes(word):
    return [say(word, speaker, 50) for speaker in SPEAKERS]


def test_half_a_phrase_and_its_halves_swapped_do_not_pass(model):
    assert passes(model, takes(PHRASE)) == (4, 4)
    parts = [part.samples for who in ("anna", "bo") for part in halves(clip(PHRASE, who, 50))]
    assert passes(model, parts) == (0, 0)


def test_a_near_phrases_false_alarms_teach_the_model_to_refuse_it(model, train):
    assert min(passes(model, takes(NEAR))) >= 3
    streams = [(talk(NEAR, NEAR, speaker=who)[0], RATE) for who in SPEAKERS]
    fired = [(each.samples, RATE) for each in wordprint.listen(streams, model=model)]
    trained = train([*fired, (say(PHRASE)[:0], 3)])
    assert max(passes(trained.recogniser, takes(NEAR))) <= 1
    assert passes(trained.recogniser, takes(PHRASE)) == (4, 4)
    assert trained.recogniser.words == [PHRASE]
    assert trained.recogniser.card.metrics["false_alarms"] < len(fired) / 2
    assert [finding.problem for finding in trained.listening.findings] == ["unreadable"]


def test_a_lone_false_alarm_is_refused_and_raises_no_threshold(model, train):
    alarm = say(NEAR, "anna", 50)
    taught = train([(alarm, RATE)]).recogniser
    assert (passes(model, [alarm]), passes(taught, [alarm])) == ((1, 1), (0, 0))
    before, after = ([k.threshold for k in m.detector.keywords] for m in (model, taught))
    assert after == before


def test_evaluate_counts_negatives_as_clips_and_as_hours(model, project):
    write_corpus(project / "new", [PHRASE], speakers=["bo"], takes=[60, 61])
    write_wav(project / "new/_unknown_/1.wav", say("ss"))
    television = write_wav(project / "tv.wav", talk(PHRASE, "ss", PHRASE, pause=5.4)[0])
    done = wordprint.evaluate("new", model=model, negatives=television)
    assert [each.path for each in done.false_alarms.detections] == [str(television)] * 2
    assert done.false_alarms_per_hour == pytest.approx(2 * 3600 / 36, rel=0.05)
    figures = {name: (figure.value, figure.clips) for name, figure in done.figures.items()}
    assert (figures["false_accept"], figures["listening_missed"]) == ((0, 1), (0, 2))

    heard = replace(model, card=replace(model.card, clips=[file_hash(television)]))
    done = wordprint.evaluate("new", model=heard, negatives=television)
    assert (done.left_out, done.false_alarms.count) == (1, 0)


def test_a_smaller_budget_needs_a_higher_threshold(model):
    rows, budgets = model.detector.keywords[0].fine.rows, [0.05, 0.5, 5]
    thresholds = np.array([background("fine").threshold(rows, budget) for budget in budgets])
    assert (np.diff(thresholds) < 0).all()
    assert background("fine").per_hour(rows, thresholds) == pytest.approx(budgets, rel=0.02)


def test_a_rates_interval_is_poissons():
    assert Rate(10, 2).interval == pytest.approx((4.795 / 2, 18.39 / 2), rel=0.01)
    assert Rate(0, 2).interval == pytest.approx((0, 3.689 / 2), rel=0.01)
