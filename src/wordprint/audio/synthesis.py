"""Typed words, spoken by Piper. The same text, voice and take always give the same samples."""

import importlib.util
import json
import re
import threading
from functools import cache
from typing import Any

import numpy as np

from wordprint.audio.decode import load
from wordprint.audio.scripts import check_not_spelt, check_script
from wordprint.base import hub
from wordprint.base.arrays import Floats
from wordprint.base.errors import WordprintError
from wordprint.base.files import atomic_write, fingerprint, user_cache

VOICES = ("en_US-ljspeech-medium", "en_US-john-medium", "en_GB-cori-high")
# How a word is said: the punctuation sets its melody, and the factor its length.
TAKES = tuple((mark, length) for length in (1.25, 0.9) for mark in ".?,!")

_REVISION = "787e2bde51f316fdd6727dbe37b765f37c766413"
_ESPEAK = threading.Lock()  # eSpeak, which finds the phonemes, has one state for the process


def available() -> bool:
    return importlib.util.find_spec("piper_tts") is not None


def speak(text: str, voice: str, take: int) -> Floats:
    """Samples of `text` in one of the `TAKES`, kept in the user's cache."""
    check_script(text, voice)
    path = user_cache("speech") / f"{fingerprint(text, voice, TAKES[take], _REVISION)}.npy"
    if not path.exists():
        with atomic_write(path, keep_first=True) as partial:
            np.save(partial, _synthesise(text, voice, *TAKES[take]))
    return np.load(path)


def _synthesise(text: str, voice: str, mark: str, length: float) -> Floats:
    with _ESPEAK:
        speaker = _voice(voice)
        try:
            phonemes = [each for sentence in speaker.phonemize(text + mark) for each in sentence]
        except ImportError as error:
            extra = f"piper-tts[{voice.partition('_')[0]}]"
            raise WordprintError(
                f"{voice} needs more of Piper ({error}): pip install '{extra}'"
            ) from None
    check_not_spelt(text, voice, phonemes)
    if not any(phoneme.isalpha() for phoneme in phonemes):
        raise WordprintError(f"{voice} finds nothing to say in {text!r}")
    from piper_tts import SynthesisConfig

    # Piper's own noise cannot be seeded; augmentation supplies the variety instead.
    manner = SynthesisConfig(length_scale=length, noise_scale=0.0, noise_w_scale=0.0)
    samples = speaker.phoneme_ids_to_audio(speaker.phonemes_to_ids(phonemes), manner)
    return load((samples, speaker.config.sample_rate)).samples


@cache
def _voice(name: str) -> Any:
    if not available():
        raise WordprintError("typed words need Piper: install wordprint with its `speech` extra")
    parts = re.fullmatch(r"(([a-z]+)_[A-Z]+)-(\w+)-(\w+)", name)
    if not parts:
        raise WordprintError(f"{name!r} is not the name of a Piper voice, such as {VOICES[0]}")
    import onnxruntime
    from piper_tts import PiperConfig, PiperVoice

    locale, language, speaker, quality = parts.groups()
    stem = f"{language}/{locale}/{speaker}/{quality}/{name}"
    otherwise = "check the voice's name and the connection, or use recordings"
    weights, config = (
        hub.fetch("rhasspy/piper-voices", stem + ending, _REVISION, otherwise=otherwise)
        for ending in (".onnx", ".onnx.json")
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(weights, options)
    settings = PiperConfig.from_dict(json.loads(config.read_bytes()))
    # Some languages fetch a model of their own, by default into the current folder.
    return PiperVoice(session, settings, download_dir=user_cache("piper"))
