import shutil

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.voices import RATE, say, write_corpus, write_wav
from wordprint import WordprintError
from wordprint.api.inputs import read_data
from wordprint.audio.clip import Clip
from wordprint.datasets.corpus import Corpus
from wordprint.datasets.generated import EVERYDAY, augment_corpus, background_words
from wordprint.datasets.ingest import ingest, require_examples
from wordprint.datasets.layouts import list_recordings


def test_the_check_lists_each_fault_and_changes_no_file(project):
    data = write_corpus(project / "data", takes=[0])
    (data / "ou/empty.wav").touch()
    write_wav(data / "ou/silent.wav", np.zeros(RATE))
    write_wav(data / "ou/clipped.wav", 30 * say("ou", take=7))
    write_wav(data / "ou/lecture.wav", say("aiuesoa" * 5))
    shutil.copy(data / "ou/anna_0.wav", data / "ou/anna_1.wav")
    shutil.copy(data / "ou/bo_0.wav", data / "aia/bo_1.wav")
    before = {path: path.read_bytes() for path in data.rglob("*.wav")}
    corpus, findings = ingest(list_recordings(data), project / "out")
    assert {(f.path, f.problem, f.skipped) for f in findings} == {
        ("ou/empty.wav", "unreadable", True),
        ("ou/silent.wav", "silent", False),
        ("ou/clipped.wav", "clipped", False),
        ("ou/lecture.wav", "too long", True),
        ("ou/anna_1.wav", "duplicate", True),
        ("ou/bo_0.wav", "two words", True),
        ("aia/bo_1.wav", "two words", True),
    }
    assert len(corpus) + sum(finding.skipped for finding in findings) == len(before)
    assert {path: path.read_bytes() for path in data.rglob("*.wav")} == before


def test_a_stored_corpus_gives_back_its_labels_and_clips(project):
    words = {"=1+1": "aia", "NA": "ou", "it's, <b>": "esi"}
    written, _ = ingest(
        list_recordings(write_corpus(project / "data", words, takes=[0])), project / "out"
    )
    corpus = Corpus(project / "out")
    assert corpus.items == written.items
    assert set(corpus.words) == set(words)
    assert_allclose(
        corpus[5].samples, Clip.read(project / "data" / corpus.items[5].path).samples, atol=1e-4
    )


def test_too_few_recordings_name_the_word():
    with pytest.raises(
        WordprintError, match="'tree' has 1 usable recording; training needs at least 2"
    ):
        require_examples(["a", "a", "tree"])
    with pytest.raises(WordprintError, match="'gone' has no usable recording"):
        require_examples(["a", "a", "b", "b"], ["gone"])


def test_copies_know_their_source(corpus, project):
    copies = augment_corpus(corpus, project, copies=3, limit=50, chances=EVERYDAY, seed=0)
    assert 45 <= len(copies) <= 50
    assert [item.path for item in copies.items] == [
        corpus.items[row].path for row in copies.sources
    ]


def test_the_background_avoids_taught_words_and_their_homophones():
    words = background_words(["Water", "the SEA", "read_me"], 1000)
    assert len(words) > 200
    assert not {"water", "see", "red", "me"} & set(words)


def test_many_findings_of_one_kind_are_counted(project, caplog):
    (project / "t.csv").write_text("path,word\n" + "".join(f"{n}.wav,a\n" for n in range(300)))
    with pytest.raises(WordprintError, match="none of the recordings"):
        read_data(project / "t.csv", project / "out", None)
    assert len(caplog.messages) == 6
    assert caplog.messages[-1] == "And 295 more: unreadable."


def test_tuples_may_lack_a_speaker_and_give_the_rate_first(project):
    data = [((RATE, say("ou")), "a", None), ((say("aia"), RATE), "b", float("nan"))]
    corpus, *_ = read_data(data, project, None)
    assert [(item.word, item.speaker) for item in corpus.items] == [("a", ""), ("b", "")]
