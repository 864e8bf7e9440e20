import socket
from pathlib import Path

import numpy as np
import pytest
import soxr
from numpy.testing import assert_allclose

from tests.voices import FORMATS, RATE, encode, say, write_wav
from wordprint.audio.decode import load, stream
from wordprint.base.errors import AudioError, TooLongError

WORD = say("aia")


def likeness(samples):
    """The best correlation with WORD at any delay, which codecs add."""
    return (
        np.abs(np.correlate(samples, WORD, "full")).max()
        / np.linalg.norm(samples)
        / np.linalg.norm(WORD)
    )


@pytest.mark.parametrize(("name", "codec", "rate"), FORMATS)
def test_every_format_gives_the_word_back(name, codec, rate, project):
    recording = load(encode(project / name, WORD, codec, rate))
    assert recording.rate == rate
    assert likeness(recording.samples) > 0.95


def test_a_short_wav_reads_as_ffmpeg_reads_it_even_if_cut_off(project):
    wav = encode(project / "a.wav", WORD, "pcm_s16le", 22_050)
    expected = load(encode(project / "a.aiff", WORD, "pcm_s16be", 22_050)).samples
    assert_allclose(load(wav).samples, expected)
    assert_allclose(load(wav.read_bytes()[:-1001]).samples[:5000], expected[:5000])


def test_a_path_its_bytes_an_open_file_and_an_array_agree(project):
    path = write_wav(project / "tcp:a.wav", WORD)
    with path.open("rb") as file:
        for source in "tcp:a.wav", path.read_bytes(), file, ((WORD * 32767).astype(np.int16), RATE):
            assert_allclose(load(source).samples, WORD, atol=1e-4)


@pytest.mark.parametrize("gains", [(1, 1), (1, -1), (0, 1), (0, 0, 1, 0, 0.1, -0.1)])
def test_no_channel_cancels_another(gains):
    for array in np.outer(gains, WORD), np.outer(WORD, gains):
        samples = load((array, RATE)).samples
        assert likeness(samples) > 0.999
        assert samples.std() > 0.8 * WORD.std()


def test_a_stream_has_no_seams():
    long = np.random.default_rng(0).standard_normal(44_100 * 25).astype(np.float32)
    assert_allclose(
        np.concatenate(list(stream((long, 44_100)))), soxr.resample(long, 44_100, RATE), atol=1e-4
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b"version https://git-lfs.github.com/spec/v1\n", "not audio, but a Git LFS pointer"),
        (b"<html>404</html>", "not audio"),
        (b"RIFF\x24\0\0\0WAVEfmt ", "not audio"),
    ],
)
def test_an_unreadable_file_is_named_with_its_cause(content, cause):
    Path("x.wav").write_bytes(content)
    with pytest.raises(AudioError, match=f"^x.wav: {cause}"):
        load("x.wav")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("gone.wav", "no such file"),
        (".", "a folder"),
        ((np.array([0.0, np.nan]), RATE), "finite"),
        ((WORD, 0), "sample rate"),
        ((np.zeros((3, 3, 3)), RATE), "not samples by channels"),
    ],
)
def test_bad_sources(source, cause):
    with pytest.raises(AudioError, match=cause):
        load(source)


def test_a_clip_past_the_limit_is_refused():
    with pytest.raises(TooLongError, match="search"):
        load((np.zeros(8000 * 121, np.int16), 8000))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n"),
        ("list.wav", "ffconcat version 1.0\nfile '{}'\n"),
    ],
)
def test_a_playlist_is_refused_and_nothing_it_names_is_opened(name, text, project):
    encode(project / "word.mp3", WORD, "mp3")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        for target in "word.mp3", f"http://127.0.0.1:{listener.getsockname()[1]}/word.mp3":
            Path(name).write_text(text.format(target))
            with pytest.raises(AudioError, match="not audio"):
                load(name)
        with pytest.raises(BlockingIOError):
            listener.accept()
