"""Made-up words in made-up voices, so that the tests need no recordings."""

import wave
import zlib

import av
import numpy as np
from scipy.signal import lfilter

from wordprint.audio.clip import Clip

RATE = 16_000
VOWELS = {
    "a": (780, 1250, 2600),
    "e": (480, 1950, 2650),
    "i": (280, 2350, 3050),
    "o": (480, 850, 2550),
    "u": (300, 720, 2300),
}
SPEAKERS = {"anna": (210, 1.08), "bo": (110, 0.94), "cem": (135, 1.0), "dara": (180, 1.04)}
WORDS = ("aia", "ou", "esi")
FORMATS = [
    ("a.wav", "pcm_u8", 16_000),
    ("a.wav", "pcm_s24le", 96_000),
    ("a.wav", "pcm_mulaw", 16_000),
    ("a.flac", "flac", 44_100),
    ("a.mp3", "mp3", 44_100),
    ("a.m4a", "aac", 48_000),
    ("a.webm", "libopus", 48_000),
    ("a.aiff", "pcm_s16be", 22_050),
    ("a.opus", "libopus", 48_000),
    ("a.caf", "alac", 44_100),
]


def say(word, speaker="anna", take=0, *, pause=0.2, slow=1.0):
    """Each letter is a vowel, or `s`. The same arguments give the same samples."""
    rng = np.random.default_rng(zlib.crc32(f"{word} {speaker} {take}".encode()))
    pitch, size = SPEAKERS[speaker]
    sounds = []
    for letter in word:
        length = int(RATE * 0.16 * slow * rng.uniform(0.85, 1.15))
        if letter == "s":
            sound, level = np.diff(rng.standard_normal(length + 2), 2), 0.3
        else:
            phase = np.cumsum(
                np.linspace(1.05, 0.95, length) * pitch * rng.uniform(0.95, 1.05) / RATE
            )
            sound, level = lfilter([1, -1], [1, -0.9], np.diff(phase.astype(int), prepend=0)), 1
            for hz in VOWELS[letter]:
                pole = 0.98 * np.exp(2j * np.pi * hz * size * rng.uniform(0.97, 1.03) / RATE)
                sound = lfilter([1], np.poly([pole, pole.conjugate()]).real, sound)
        sounds.append(level * sound / sound.std() * np.hanning(length) ** 0.3)
    samples = np.pad(np.concatenate(sounds), int(pause * RATE))
    return (0.1 * samples + 2e-4 * rng.standard_normal(len(samples))).astype(np.float32)


def talk(*words, speaker="bo", pause=0.5):
    """A stream of new takes of the words, and the middle of each in seconds."""
    parts = [say(word, speaker, 100 + take, pause=pause) for take, word in enumerate(words)]
    lengths = np.array(list(map(len, parts)))
    return np.concatenate(parts), (lengths.cumsum() - lengths / 2) / RATE


def clip(*arguments, **options):
    return Clip.from_samples(say(*arguments, **options))


def burst(hz, start, seconds=0.3, length=1.0):
    """A tone between two silences."""
    samples = np.zeros(int(length * RATE), np.float32)
    first, count = int(start * RATE), int(seconds * RATE)
    samples[first : first + count] = (
        np.sin(2 * np.pi * hz * np.arange(count) / RATE) * np.hanning(count) ** 0.2
    )
    return samples


def write_wav(path, samples, rate=RATE):
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes())
    return path


def encode(path, samples, codec, rate=RATE):
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate, layout="mono")
        frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), "flt", "mono")
        frame.sample_rate = RATE
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def write_corpus(
    folder, words=WORDS, speakers=SPEAKERS, takes=range(3), name="{word}/{speaker}_{take}.wav"
):
    """`words` may map each label to what is said."""
    for word in words:
        for speaker in speakers:
            for take in takes:
                said = words[word] if isinstance(words, dict) else word
                write_wav(
                    folder / name.format(word=word, speaker=speaker, take=take),
                    say(said, speaker, take),
                )
    return folder


def session(path, speaker, words=WORDS * 2):
    """Writes the words end to end, and gives the start, end and word of each."""
    clips = [say(word, speaker, take, pause=0.3) for take, word in enumerate(words)]
    write_wav(path, np.concatenate(clips))
    ends = np.cumsum([0, *map(len, clips)]) / RATE
    return [(float(a), float(b), word) for a, b, word in zip(ends, ends[1:], words, strict=False)]


def write_audacity(path, labels, line="{}\t{}\t{}\n"):
    path.with_suffix(".txt").write_bytes("".join(line.format(*each) for each in labels).encode())
