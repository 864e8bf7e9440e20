import json
import sys

import pytest

from wordprint import WordprintError
from wordprint.audio import synthesis
from wordprint.audio.scripts import check_script
from wordprint.base import hub

ENGLISH = synthesis.VOICES[0]


@pytest.mark.parametrize(
    ("word", "voice"),
    [("水", "zh_CN-huayan"), ("да", "ru_RU-irina"), ("نعم", "ar_JO-kareem"), ("はい", "ja_")],
)
def test_a_word_in_another_script_is_refused_with_a_voice_that_reads_it(word, voice):
    with pytest.raises(WordprintError, match=f"{ENGLISH} cannot say '{word}'.* {voice}"):
        synthesis.speak(word, ENGLISH, 0)
    check_script(word, voice)


def test_a_word_that_would_be_spelt_out_is_refused_but_an_accent_is_not():
    with pytest.raises(WordprintError, match="cannot say 'tiếng'"):
        synthesis.speak("tiếng", ENGLISH, 0)
    assert len(synthesis.speak("café", ENGLISH, 0)) > 4000


def test_a_voice_that_lacks_its_extra_says_so_and_keeps_out_of_the_folder(project, monkeypatch):
    """An English voice stands in, with a Chinese one's way of finding phonemes."""
    fetch, config = hub.fetch, project.parent / "voice.json"

    def stand_in(repository, file, *rest, **options):
        ending = file.partition(".")[2]
        path = fetch(repository, f"en/en_US/ljspeech/medium/{ENGLISH}.{ending}", *rest, **options)
        if ending == "onnx":
            return path
        config.write_text(json.dumps(json.loads(path.read_bytes()) | {"phoneme_type": "pinyin"}))
        return config

    monkeypatch.setattr(hub, "fetch", stand_in)
    monkeypatch.setitem(sys.modules, "piper_tts.phonemize_chinese", None)
    with pytest.raises(WordprintError, match=r"pip install 'piper-tts\[zh\]'"):
        synthesis.speak("水", "zh_CN-test-low", 0)
    assert synthesis._voice("zh_CN-test-low").download_dir.name == "piper"
