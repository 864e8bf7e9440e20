import unicodedata

import pytest

from wordprint import WordprintError
from wordprint.datasets.layouts import list_recordings
from wordprint.datasets.listing import Entry, select

WORDS, SPEAKERS = ["yes", "lights on", "01"], ["anna", "bo"]


def touch(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return folder


def fill(folder, form, speakers=SPEAKERS):
    return touch(
        folder,
        [form.format(word=w, speaker=s, take=t) for w in WORDS for s in speakers for t in (1, 2)],
    )


def labels(listing):
    return {(entry.word, entry.speaker) for entry in listing.entries}


@pytest.mark.parametrize(
    ("form", "speakers"),
    [
        ("{word}/{speaker}_{take}.wav", SPEAKERS),
        ("{word}/{speaker}-{take}.M4A", SPEAKERS),
        ("{word}/{speaker}{take}.wav", SPEAKERS),
        ("{word}/{speaker} ({take}).mp3", SPEAKERS),
        ("{word}/{take}_{speaker}.wav", SPEAKERS),
        ("{word}/{word}_{speaker}_{take}.wav", SPEAKERS),
        ("{word}/{speaker}_{word}_take{take}.wav", SPEAKERS),
        ("{word}/rec_{speaker}_{take}.wav", SPEAKERS),
        ("{word}/{speaker}_{take}.wav", ["s01", "s02"]),
        ("{word}/{speaker}_NO_0{take}.flac", ["00000001", "00000002"]),
        ("{word}/{speaker}_nohash_{take}.wav", ["022cd682", "03401093"]),
        ("export/all/{word}/{speaker}_{take}.wav", SPEAKERS),
        ("recordings/{word}_{speaker}_{take}.wav", SPEAKERS),
    ],
)
def test_words_and_speakers_are_told_from_the_names(form, speakers, project):
    assert labels(list_recordings(fill(project, form, speakers))) == {
        (w, s) for w in WORDS for s in speakers
    }


@pytest.mark.parametrize(
    "form",
    [
        "{word}/{speaker}{take}.wav",
        "{word}/New Recording {speaker}{take}.m4a",
        "{word}/take{speaker}{take}.wav",
        "{word}/{word}{speaker}{take}.wav",
        "{word}/{word}_{speaker}{take}.wav",
        "{word}/2026010{speaker}_1200{take}.m4a",
        "{word}/WhatsApp Audio 2026-01-0{speaker} at 10.15.{take}.opus",
        "{word}_{speaker}{take}.wav",
    ],
)
def test_takes_and_dates_are_not_taken_for_speakers(form, project):
    assert labels(list_recordings(fill(project, form, ["1", "2"]))) == {
        (word, "") for word in WORDS
    }


def test_two_levels_of_folders_need_a_pattern(project):
    fill(project, "{speaker}/{word}/{take}.wav")
    with pytest.raises(WordprintError, match=r"'{word}/{speaker}/\*'.*\n.*'{speaker}/{word}/\*'"):
        list_recordings(project)
    assert labels(list_recordings(project, ["{speaker}/{word}/*.wav"])) == {
        (w, s) for w in WORDS for s in SPEAKERS
    }


def test_clutter_is_passed_over_and_other_files_are_listed(project):
    clutter = [
        ".DS_Store",
        "yes/._anna_1.wav",
        "yes/Thumbs.db",
        "notes.txt",
        "__MACOSX/yes/anna_1.wav",
    ]
    touch(fill(project, "{word}/{speaker}_{take}.wav"), [*clutter, "loose.wav", "yes/anna_3.xyz"])
    listing = list_recordings(project)
    assert len(listing.entries) == 12
    assert {finding.path for finding in listing.findings} == {"loose.wav", "yes/anna_3.xyz"}


def test_a_table_finds_files_and_words_however_they_were_typed(project):
    composed, decomposed = (unicodedata.normalize(form, "süß") for form in ("NFC", "NFD"))
    touch(project, [f"data/clips/{decomposed}.wav", "data/clips/b.wav"])
    rows = f"path;word\nclips/{composed}.wav;{composed}\nCLIPS\\B.WAV;{decomposed}\n"
    rows += f"clips/b.wav;Süß \nclips/b.wav;{composed}"
    (project / "data/list.csv").write_text(rows)
    listing = list_recordings(project / "data/list.csv")
    assert all(entry.audio.exists() for entry in listing.entries)
    assert labels(listing) == {(composed, "")}


def test_selection_takes_each_speakers_first_clip_up_to_a_limit():
    names = ["a/x_1", "a/x_0", "a/z_0", "a/y_0", "b/x_0"]
    entries = [Entry(name, name[0], name[2], b"") for name in names]
    assert [e.path for e in select(entries, min_clips=2, max_clips=2, one_a_speaker=True)] == [
        "a/x_0",
        "a/y_0",
    ]


def test_negatives_are_never_words(project):
    negatives = ["_unknown_/anna_1.wav", "_Silence_/a.wav", "_background_noise_/street/b.flac"]
    hidden = [".unreviewed/yes/anna_9.wav", "yes.dvc", ".gitignore"]
    touch(fill(project, "{word}/{speaker}_{take}.wav"), [*negatives, *hidden])
    listing = list_recordings(project)
    assert labels(listing) == {(w, s) for w in WORDS for s in SPEAKERS}
    assert {entry.path for entry in listing.negatives} == set(negatives)
    assert (len(listing.entries), listing.findings) == (12, [])


def test_speech_commands_names_its_unknown_words(project):
    touch(project, ["go/a1_nohash_0.wav", "_unknown_/bed_b2_nohash_0.wav.wav", "_silence_/1.wav"])
    listing = list_recordings(project)
    assert labels(listing) == {("go", "a1"), ("bed", "b2")}
    assert [entry.path for entry in listing.negatives] == ["_silence_/1.wav"]
