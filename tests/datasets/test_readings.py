"""Names that only the sound can settle."""

import functools

import pytest

from tests.voices import say, write_wav
from wordprint import WordprintError
from wordprint.datasets import likeness
from wordprint.datasets.layouts import list_recordings

WORDS = {"kettle": "aia", "lamp": "ou", "door": "esi"}
PHRASES = {"lights_on": "aiaou", "lights_off": "aiaesi", "fan_on": "usuou"}
PEOPLE = ["anna", "bo", "cem"]

said = functools.cache(say)


def record(folder, form, speakers=PEOPLE, words=WORDS):
    """Each file's word and speaker. `split`, `day` and the like alternate between takes."""
    truth = {}
    for take in 1, 2:
        for word, sound in words.items():
            for speaker in speakers:
                name = form.format(
                    word=word,
                    Word=word.title(),
                    speaker=speaker,
                    who=speakers.index(speaker),
                    take=take,
                    n=len(truth) + 10,
                    split=["train", "test"][take - 1],
                    day=["Monday", "Friday"][take - 1],
                    device=["laptop", "phone"][take - 1],
                    manner=["loud_1", "a"][take - 1],
                    unlisted=["hier", "dort"][take - 1],
                    recorder=["IMG_00", "WhatsApp Audio 2026-03-01 at 10.15."][take - 1],
                )
                write_wav(folder / name, said(sound, speaker, take))
                truth[name] = word, speaker if len(speakers) > 1 else ""
    return truth


def read(folder, *patterns):
    return {e.path: (e.word.lower(), e.speaker) for e in list_recordings(folder, patterns).entries}


@pytest.fixture
def offline(monkeypatch):
    def refuse(*_):
        raise WordprintError("no connection")

    monkeypatch.setattr(likeness, "word_frames", refuse)


@pytest.mark.parametrize(
    "form",
    [
        "{word}/Voice 26030{take}_1015{n}.wav",
        "{word}/0{take}-03-2026 10.15.{n}.wav",
        "{word}/{day} at 10-{n}.wav",
        "{word}/{recorder}{n}.wav",
        "{word}/{word}_{manner}.wav",
        "{word}/{unlisted}_{n}.wav",
        "{word}_2026030{take}_1015{n}.wav",
        "{word} ({take}).wav",
        "{day}/{word}{take}.wav",
    ],
)
def test_one_person_is_not_taken_for_several(form, project):
    assert record(project, form, ["anna"]) == read(project)


@pytest.mark.parametrize(
    "form",
    [
        "{word}/{device}_{speaker}_{take}.wav",
        "{word}/{speaker}1 ({take}).wav",
        "{word}/{speaker}{take}_{n}.wav",
        "{split}/{word}/{speaker}_{take}.wav",
        "{split}/{word}_{speaker}_{take}.wav",
        "{speaker}/{word}_{take}.wav",
        "{speaker}_{word}_{take}.wav",
        "{speaker}{Word}{take}.wav",
        "{n}-{word}-{speaker}.wav",
        "{word}/{speaker}/{take}.wav",
    ],
)
def test_the_sound_tells_the_word_from_the_speaker(form, project):
    assert record(project, form) == read(project)


@pytest.mark.parametrize(
    "form", ["A_{who}/03-01-0{word}-0{take}-0{who}.wav", "R1S{who}T{take}D{word}.wav"]
)
def test_codes_are_told_apart(form, project):
    truth = record(project, form, words=dict(zip("123", WORDS.values(), strict=True)))
    found = read(project)
    assert all(found[path][0].lstrip("0") == word for path, (word, _) in truth.items())
    assert len({(found[path][1], speaker) for path, (_, speaker) in truth.items()}) == len(PEOPLE)


def test_a_flat_folder_names_even_one_speaker(project):
    record(project, "{word}_{speaker}_{take}.wav", ["bo"])
    assert set(read(project).values()) == {(word, "bo") for word in WORDS}


def test_a_stray_file_does_not_make_people_words(project):
    truth = record(project, "{speaker}/{word}/{take}.wav")
    write_wav(project / "anna/mic test.wav", say("i"))
    assert read(project) == truth
    assert [finding.path for finding in list_recordings(project).findings] == ["anna/mic test.wav"]


def test_phrases_that_share_a_word_stay_whole(project):
    assert record(project, "{word}_{take}.wav", ["bo"], PHRASES) == read(project)


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("data", "{word}/{speaker}_{take}.wav"),
        ("kettle", "{speaker}_{take}.wav"),
        ("mine", "{word}_{speaker}_{take}.wav"),
    ],
)
def test_one_word_by_several_people_is_one_word(name, form, project):
    assert record(project / name, form, words={"kettle": "aia"}) == read(project / name)


@pytest.mark.parametrize("form", ["{speaker}/{take}.wav", "{word}_{speaker}/{take}.wav"])
def test_folders_that_sound_like_one_word_are_asked_about(form, project):
    words = WORDS if "{word}" in form else {"kettle": "aia"}
    truth = record(project / "kettle", form, words=words)
    with pytest.raises(WordprintError, match="--pattern") as asked:
        read(project / "kettle")
    offered = [line.split("'")[1] for line in str(asked.value).splitlines() if "--pattern" in line]
    assert truth in [read(project / "kettle", pattern) for pattern in offered]


@pytest.mark.parametrize(
    "form", ["IMG_00{n}.wav", "{speaker}/{n}.wav", "{word}{speaker}{take}.wav"]
)
def test_names_that_do_not_set_the_word_apart_are_refused(form, project):
    record(project, form)
    with pytest.raises(WordprintError, match="in a folder of its own"):
        read(project)


@pytest.mark.parametrize("form", ["{word}/{speaker}_{take}.wav", "{word}_{speaker}_{take}.wav"])
@pytest.mark.usefixtures("offline")
def test_the_usual_layouts_need_no_encoder(form, project, caplog):
    assert record(project, form) == read(project)
    assert not caplog.records


@pytest.mark.parametrize("form", ["{speaker}/{word}_{take}.wav", "{speaker}_{word}{take}.wav"])
@pytest.mark.usefixtures("offline")
def test_without_the_encoder_doubt_is_a_question(form, project):
    truth = record(project, form)
    pattern = form.replace("_{take}", "_*").removesuffix(".wav")
    with pytest.raises(WordprintError) as asked:
        read(project)
    assert f"--pattern '{pattern}' for the words door, kettle, lamp" in str(asked.value)
    assert read(project, pattern) == truth
