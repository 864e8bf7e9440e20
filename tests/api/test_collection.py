import numpy as np
import pytest

from tests.voices import RATE, say, write_corpus
from wordprint.api import collection
from wordprint.api.collection import Collection, LabelError
from wordprint.base.errors import AudioError
from wordprint.datasets.layouts import list_recordings

ODD = ["../x", "<b>", "..", "a/b\\c", "con", "100%2F", ".hidden", "七 x.", "a_b_nohash_0", "~$x"]


def test_any_name_stays_text_and_inside_the_folder(project):
    kept = Collection(project / "kept")
    for take, name in enumerate(ODD):
        kept.teach(name, name, (say("ou", take=take), RATE))
    assert {path.parent.parent for path in project.parent.rglob("*.wav")} == {kept.folder}
    read = [(entry.word, entry.speaker) for entry in list_recordings(kept.folder).entries]
    assert sorted(read) == sorted(zip(ODD, ODD, strict=True))
    assert [take.word for take in kept.takes()] == ODD[::-1]
    for name in "", " ", "x" * 65, "_unknown_":
        with pytest.raises(LabelError):
            kept.teach(name, "anna", (say("ou"), RATE))
    for clip in "../kept", "*", "":
        with pytest.raises(FileNotFoundError):
            kept.discard(clip)


def test_a_recording_is_saved_take_by_take_and_silence_is_refused(project):
    kept = Collection(project)
    thrice = np.concatenate([say("esi", take=take, pause=0.5) for take in range(3)])
    first, *_ = takes = kept.teach("Esi", "anna", (thrice, RATE))
    assert len(takes) == 3
    kept.discard(first.id)
    assert kept.teach(" esi", "bo", (say("esi"), RATE))[0].word == "Esi"
    with pytest.raises(AudioError, match="no speech"):
        kept.teach("esi", "anna", (np.zeros(RATE), RATE))
    assert len(list_recordings(project).entries) == 3


def test_heard_clips_are_capped_and_train_only_once_marked(project, monkeypatch):
    monkeypatch.setattr(collection, "MAX_UNREVIEWED", 3)
    kept = Collection(write_corpus(project / "data"))
    for take in range(5):
        kept.keep(say("ou", take=take + 5), "ou", True, take, "toy/1", "listen")
    right, wrong, waiting = kept.unreviewed()
    assert [clip.score for clip in (right, wrong, waiting)] == [4, 3, 2]
    assert len(list(kept.folder.glob(".unreviewed/*"))) == 6
    assert len(list_recordings(kept.folder).entries) == 36
    kept.mark(right.id, "OU")
    kept.mark(wrong.id, None)
    listing = list_recordings(kept.folder)
    assert (len(listing.entries), len(listing.negatives), kept.unreviewed()) == (37, 1, [waiting])
    speakers = {e.speaker for e in listing.entries if e.word == "ou"}
    assert speakers == {"anna", "bo", "cem", "dara", ""}
