import csv
import logging
import shutil

import numpy as np
import pytest

import wordprint
from tests.voices import RATE, SPEAKERS, WORDS, say, write_corpus, write_wav
from wordprint import WordprintError
from wordprint.audio import synthesis


@pytest.fixture(autouse=True)
def _messages(caplog):
    caplog.set_level(logging.INFO, "wordprint")


def test_a_folder_gives_a_model_that_names_rejects_and_explains(recordings, caplog):
    done = wordprint.train(recordings, name="küche's")
    assert (done.version, done.alias, done.protocol) == (1, "champion", "unseen_speaker")
    assert (done.accuracy.value, done.accuracy.clips) == (1, 36)
    assert "3 words, 4 speakers, 36 clips" in caplog.text
    sounds = [
        say("ou", "bo", 9),
        synthesis.speak("elephant", synthesis.VOICES[0], 0),
        np.zeros(RATE),
        np.tile(say("ou"), 20),
    ]
    known, other, silence, lecture, junk = wordprint.predict(
        [*((s, RATE) for s in sounds), b"junk"], model="küche's"
    )
    assert (known.status, known.word, known.confidence > 0.8) == ("ok", "ou", True)
    assert (other.status, other.word, other.confidence < 0.3) == ("unknown", None, True)
    assert other.closest in WORDS
    assert (silence.status, junk.status) == ("no_speech", "error")
    assert (lecture.status, lecture.closest, "search" in lecture.note) == ("too_long", None, True)


def test_two_clips_a_word_by_one_speaker_given_as_arrays(caplog):
    words = {"01": "aia", "NA": "ou", "=1+1": "esi", "../七": "sos"}
    data = [
        ((say(said, take=take), RATE), word) for word, said in words.items() for take in range(2)
    ]
    done = wordprint.train([*data, ((say("aia", take=2), RATE), "01")], name="few")
    assert done.protocol == "held_out_clip"
    assert "Too few clips to tune" in caplog.text
    answers = wordprint.predict([(say(said, take=7), RATE) for said in words.values()], model="few")
    assert [answer.closest for answer in answers] == list(words)


def test_a_wrong_label_is_pointed_out(project):
    data = write_corpus(project / "data", takes=range(5))
    write_wav(data / "ou/bo_9.wav", say("esi", "bo", 9))
    done = wordprint.train(data, name="x", features="cepstra", trials=1)
    assert [(f.path, f.problem) for f in done.findings] == [("ou/bo_9.wav", "likely wrong label")]
    assert "ou/bo_9.wav" in next(project.rglob("data-check.csv")).read_text()


def test_clips_without_speech_are_errors_of_the_model(toy, project):
    data = write_corpus(project / "data", takes=[5, 6])
    for index, word in enumerate(WORDS * 8):
        write_wav(
            data / word / f"{list(SPEAKERS)[index % 4]}_{index + 10}.wav",
            np.random.default_rng(index).normal(0, 0.1, RATE),
        )
    figures = wordprint.evaluate(data, model=toy).figures
    assert (figures["accuracy"].value, figures["accuracy"].clips) == (0.5, 48)
    assert figures["false_reject"].value >= 0.5
    done = wordprint.train(data, name="half", features="cepstra", trials=1)
    assert (done.accuracy.value, done.accuracy.clips) == (0.5, 48)
    assert done.metrics["unseen_speaker_false_reject"] >= 0.5


def test_a_list_of_classifiers_is_searched(recordings, project):
    settings = {"classifier": ["svm", "prototypes"], "steps": 6, "coefficients": 8}
    wordprint.train(recordings, name="x", features="cepstra", settings=settings)
    with next(project.rglob("trials.csv")).open() as table:
        assert [row["classifier"] for row in csv.DictReader(table)] == [
            "svm",
            "prototypes",
            "prototypes",
        ]


def test_evaluate_leaves_out_what_was_trained_on(toy, recordings, project):
    shutil.copytree(recordings, project / "data")
    write_corpus(project / "data", [*WORDS, "sos"], ["bo"], takes=[8, 9])
    done = wordprint.evaluate("data", model=toy)
    assert (done.clips, done.left_out, done.shared_speakers) == (8, 36, ["bo"])
    assert (done.figures["accuracy"].value, done.figures["accuracy"].clips) == (1, 6)
    assert done.figures["false_accept"].clips == 2
    with pytest.raises(WordprintError, match="all 36 clips were trained on"):
        wordprint.evaluate(recordings, model=toy)


@pytest.mark.slow
def test_typed_words_say_that_they_are_synthetic():
    done = wordprint.train(words="yes, no,lights on", name="typed", voices=synthesis.VOICES[:2])
    assert done.accuracy is None
    measured = wordprint.models()[0].metrics.keys() - {"estimated_false_alarms_per_hour"}
    assert all(name.startswith("synthetic_") for name in measured)
    assert wordprint.load("typed").card.synthetic == "all"
    stranger = synthesis.speak("lights on", synthesis.VOICES[2], 0), RATE
    assert wordprint.predict(stranger, model="typed")[0].closest == "lights on"


@pytest.mark.slow
def test_typed_words_top_up_recordings_and_are_never_scored(recordings):
    done = wordprint.train(
        recordings,
        words=["kettle"],
        name="both",
        features="cepstra",
        trials=1,
        voices=synthesis.VOICES[:1],
    )
    assert done.accuracy.clips == len(WORDS) * len(SPEAKERS) * 3
    assert wordprint.load("both").card.synthetic == "some"
    assert "kettle" in wordprint.load("both").words


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"name": "a/b"}, "cannot name a model"),
        ({"features": "mfc"}, "did you mean 'mfcc'"),
        ({"settings": {"layer": 9}}, "the base encoder has 6"),
        ({"false_accept": 5}, "between 0 and 1"),
        ({"pattern": "{speaker}"}, "needs a {word} field"),
    ],
)
def test_bad_options_are_refused_before_any_work(options, message, recordings, project):
    with pytest.raises(WordprintError, match=message):
        wordprint.train(recordings, **{"name": "x", **options})
    assert not (project / "mlflow.db").exists()


def test_typed_words_take_a_layer_under_their_default_span():
    wordprint.train(words="yes,no", name="shallow", settings={"layer": 2})
    assert wordprint.load("shallow").setup.family.layer == 2
