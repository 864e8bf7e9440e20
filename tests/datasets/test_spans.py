"""Long recordings: label files, times in a CSV, and takes between pauses."""

import numpy as np
import pytest
from praatio import textgrid

from tests.voices import RATE, WORDS, say, session, write_audacity, write_wav
from wordprint import WordprintError
from wordprint.audio import timeline
from wordprint.audio.clip import Clip
from wordprint.audio.takes import find_takes
from wordprint.datasets import splits
from wordprint.datasets.corpus import sound_hash
from wordprint.datasets.ingest import ingest
from wordprint.datasets.layouts import list_recordings
from wordprint.datasets.listing import recording_of

PEOPLE = ["anna", "bo", "cem"]


def write_textgrid(path, labels, tiers=("words",), form="long_textgrid", encoding="utf-8"):
    grid = textgrid.Textgrid()
    for name in tiers:
        grid.addTier(
            textgrid.IntervalTier(name, labels if name != "phones" else [(0, 1, "a")], 0, 99)
        )
    grid.save(str(path := path.with_suffix(".TextGrid")), form, includeBlankSpaces=True)
    path.write_text(path.read_text(encoding="utf-8"), encoding=encoding)


@pytest.mark.parametrize(
    "write",
    [
        write_audacity,
        lambda *a: write_audacity(*a, "{},{},{}\n"),
        lambda *a: write_audacity(*a, "{}\t{}\t{}\r\n\\\t100.0\t3500.0\r\n"),
        lambda *a: write_textgrid(*a, ["phones", "Words"], encoding="utf-16"),
        lambda *a: write_textgrid(*a, ["Mary"], "short_textgrid"),
    ],
)
def test_labelled_recordings_give_the_clips_that_cutting_would(write, project, monkeypatch):
    cut = []
    for speaker in PEOPLE:
        write(path := project / f"data/{speaker}.wav", session(path, speaker))
        for take, word in enumerate(WORDS * 2):
            clip = Clip.read(write_wav(project / "cut.wav", say(word, speaker, take, pause=0.3)))
            cut.append((word, "", sound_hash(clip)))
    opened, decode = [], timeline.recorded_blocks
    monkeypatch.setattr(timeline, "recorded_blocks", lambda s: opened.append(s) or decode(s))
    corpus, findings = ingest(list_recordings(project / "data"), project / "out")
    assert [(item.word, item.speaker, item.sound) for item in corpus.items] == cut
    assert (len(opened), findings) == (len(PEOPLE), [])
    assert len({item.sha256 for item in corpus.items}) == len(cut)
    folds = splits.cross_validation(corpus)
    assert {fold.protocol for fold in folds} == {splits.HELD_OUT}
    scored = [{recording_of(corpus.items[row].path) for row in fold.test} for fold in folds]
    assert sorted(map(sorted, scored)) == [[f"{speaker}.wav"] for speaker in PEOPLE]


def test_a_pattern_names_the_speaker_of_a_labelled_recording(project):
    write_audacity(path := project / "day1_anna.wav", session(path, "anna"))
    assert {e.speaker for e in list_recordings(project, ["*_{speaker}"]).entries} == {"anna"}


def test_what_cannot_be_cut_is_reported(project):
    labels = session(path := project / "data/a.wav", "anna", WORDS)
    odd = [(1, 1, "point"), (900, 901, "late"), (0, 1, ""), (2, 3, "_unknown_")]
    write_audacity(path, labels + odd)
    session(project / "data/b.wav", "bo")
    (project / "data/b.txt").write_text("Bo says each word twice")
    listing = list_recordings(project / "data")
    corpus, findings = ingest(listing, project / "out")
    assert corpus.words.tolist() == list(WORDS)
    assert [entry.span for entry in listing.negatives] == [(2, 3)]
    assert [(finding.path, finding.problem) for finding in findings] == [
        ("a.wav#t=0.000,1.000", "no word"),
        ("a.wav#t=1.000,1.000", "empty span"),
        ("a.wav#t=900.000,901.000", "empty span"),
        ("b.wav", "no word"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"1\t2\tyes\n3\tno\n", "line 2: expected a start, an end and a word"),
        ("a.txt", b"n/a\t2.5\tyes\n3\t4\tno\n", "line 1: expected a start"),
        ("a.txt", b"2\t1\tyes\n", "line 1: the end, 1, is before the start, 2"),
        ("a.txt", "1\t2\tsüß\n".encode("cp1252"), "not UTF-8"),
        ("a.txt", "1\t2\tyes\n".encode("utf-16"), "not UTF-8"),
        ("a.TextGrid", b"ooBinaryFile\x08TextGrid\xff", "not a TextGrid"),
        ("a.csv", b"path,word,start\na.wav,yes,1\n", "line 2: the end column is empty"),
        ("a.csv", b"path,word,start,end\na.wav,yes,soon,2\n", "'soon' is not a time"),
        ("a.csv", b"path,word,start_ms,end_ms\na.wav,yes,1,2\n", "start_ms is not understood"),
    ],
)
def test_faulty_labels_name_the_cause(name, content, message, project):
    (project / "a.wav").touch()
    (project / name).write_bytes(content)
    with pytest.raises(WordprintError, match=message):
        list_recordings(project / name if name.endswith("csv") else project)


@pytest.mark.parametrize(
    "text",
    [
        "path,start,end,word,speaker\na.wav,61.5,62,yes,bo",
        "File;Start (s);End (s);Label;speaker_id\na.wav;61,5;62;yes;bo",
        "filename,onset,offset,class,client_id\na.wav,1:01.5,0:01:02,yes,bo",
        "audio_filepath,offset,duration,text,speaker\na.wav,61.5,.5,yes,bo",
    ],
)
def test_a_table_gives_times_and_speakers_under_their_usual_headings(text, project):
    (project / "t.csv").write_text(text)
    [entry] = list_recordings(project / "t.csv").entries
    assert (entry.audio.name, entry.span, entry.word, entry.speaker) == (
        "a.wav",
        (61.5, 62),
        "yes",
        "bo",
    )


@pytest.mark.parametrize("people", [PEOPLE, PEOPLE[:1]])
def test_takes_between_pauses_are_clips(people, project):
    for word in WORDS:
        for speaker in people:
            session(project / f"data/{word}/{speaker}.wav", speaker, [word] * 4)
    corpus, findings = ingest(list_recordings(project / "data"), project / "out")
    assert (len(corpus), findings) == (4 * len(WORDS) * len(people), [])
    assert all(0.3 < (item.end - item.start) / RATE < 0.7 for item in corpus.items)
    for fold in splits.cross_validation(corpus):
        assert fold.protocol == (splits.UNSEEN if len(people) > 1 else splits.HELD_OUT)
        assert set(corpus.words[fold.train]) == set(WORDS)


@pytest.mark.parametrize(
    ("words", "pauses", "takes"),
    [
        (["aia", "esi"], [0.9], 0),  # a phrase with a long pause in it
        (["ou", "ou"], [0.35], 0),  # "bye bye"
        (["aia", "aia"], [1], 2),
        (["aia", "esi"] * 3, [0.5, 1.2, 0.4, 1, 0.5], 3),
        (["aia", "esi", "ou", "usa", "iso"], [0.6] * 4, 0),
    ],
)
def test_only_what_sounds_alike_is_cut_into_takes(words, pauses, takes):
    pieces = [say(word, take=take, pause=0) for take, word in enumerate(words)]
    spaced = [np.pad(p, (0, int(s * RATE))) for p, s in zip(pieces, [*pauses, 0.3], strict=True)]
    samples = np.concatenate(spaced)
    noise = 2e-4 * np.random.default_rng(0).standard_normal(len(samples), np.float32)
    assert len(find_takes(samples + noise)) == takes
