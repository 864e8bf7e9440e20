"""Times are the ones that a player shows, whatever the container does with its timestamps."""

import io
from fractions import Fraction

import av
import numpy as np
import pytest
from scipy.signal import correlate

from tests.voices import RATE, say, write_wav
from wordprint.audio.decode import load, timed_stream
from wordprint.audio.timeline import Timeline, excerpts
from wordprint.base.errors import AudioError

WORD = say("esi", pause=0)
OTHER = np.resize(say("aia", "bo"), RATE)  # one second
SPEECH = np.concatenate([OTHER, OTHER, WORD, OTHER])  # the word is at 2 s


def write(path, codec, *tracks, default=0, layout="mono", clock=lambda second: second, video=False):
    """`clock` gives the timestamp of each second of sound. A video track starts at 0."""
    with av.open(str(path), "w") as container:
        streams = [container.add_stream(codec, RATE, layout=layout) for _ in tracks]
        for index, stream in enumerate(streams):
            stream.disposition = av.stream.Disposition.default.value * (index == default)
        if video:
            picture = container.add_stream("mpeg4", 1, width=16, height=16)
            container.mux([*picture.encode(av.VideoFrame(16, 16)), *picture.encode(None)])
        for stream, samples in zip(streams, tracks, strict=True):
            frame = av.AudioFrame.from_ndarray(samples[None], "flt", "mono")
            frame.sample_rate, frame.pts, frame.time_base = RATE, 0, Fraction(1, RATE)
            for packet in [*stream.encode(frame), *stream.encode(None)]:
                stamp = clock(float(packet.pts * packet.time_base))
                packet.pts = packet.dts = round(stamp / packet.time_base)
                container.mux(packet)
    return path


class Trickle(io.RawIOBase):
    """A pipe that gives a little at a time."""

    def __init__(self, content):
        self.file = io.BytesIO(content)

    def read(self, size):
        return self.file.read(min(size, 500))


def heard_at(source, seconds=10):
    timeline = Timeline()
    samples = np.concatenate(list(timeline.follow(timed_stream(source, seconds))))
    return timeline.time(correlate(samples.clip(-1, 1), WORD, "valid").argmax() / RATE)


def about(seconds):
    return pytest.approx(seconds, abs=0.07)  # AAC adds 1,024 samples where no edit list hides them


@pytest.mark.parametrize(("name", "codec"), [("a.mkv", "libopus"), ("a.mp4", "aac")])
def test_sound_that_starts_after_the_picture_is_late(name, codec, project):
    assert heard_at(write(project / name, codec, SPEECH, video=True)) == about(2)
    late = write(project / name, codec, SPEECH, clock=lambda at: at + 3, video=True)
    assert heard_at(late) == about(5)


@pytest.mark.parametrize("gap", [3, 10**6])
def test_a_gap_counts_as_time_but_is_not_filled(gap, project):
    path = write(project / "a.webm", "libopus", SPEECH, clock=lambda at: at + gap * (at > 1))
    assert heard_at(path) == heard_at(Trickle(path.read_bytes()), 0.08) == about(2 + gap)
    assert len(load(path).samples) < len(SPEECH) + 0.6 * RATE
    silent, word = excerpts(path, [(2, 3), (2 + gap, 2 + gap + len(WORD) / RATE)])
    assert not len(silent.samples)
    assert correlate(word.samples, WORD).max() > 0.8 * WORD @ WORD


def test_many_gaps_cost_no_more_than_the_sound_does(project):
    path = write(project / "a.webm", "libopus", SPEECH, clock=lambda at: at + 3600 * (at // 0.1))
    assert len(load(path).samples) < 2 * len(SPEECH) + RATE


@pytest.mark.parametrize("default", [0, 1])
def test_the_default_track_is_read(default, project):
    path = write(project / "a.mkv", "libopus", SPEECH[RATE:], SPEECH, default=default)
    assert heard_at(path) == about(1 + default)


@pytest.mark.parametrize("layout", ["mono", "stereo"])
def test_joined_ogg_files_follow_each_other(layout, project):
    first = write(project / "a.opus", "libopus", OTHER, layout=layout).read_bytes()
    joined = first + write(project / "b.opus", "libopus", SPEECH).read_bytes()
    assert heard_at(joined) == heard_at(Trickle(joined), 0.08) == about(3)


@pytest.mark.parametrize(
    ("name", "codec"), [("a.m4a", "aac"), ("a.mkv", "aac"), ("a.flac", "flac")]
)
def test_a_damaged_frame_loses_neither_the_rest_nor_the_time(name, codec, project):
    path = write(project / name, codec, SPEECH)
    with av.open(str(path)) as container:
        frame = bytes(next(p for p in container.demux() if p.pts * p.time_base > 0.5))
    damaged = path.read_bytes().replace(frame, b"\xff" * len(frame), 1)
    assert damaged != path.read_bytes()
    assert heard_at(damaged) == pytest.approx(heard_at(path), abs=0.01)


def test_a_pipe_gives_its_first_block_before_it_ends(project):
    wav = write_wav(project / "a.wav", SPEECH).read_bytes()
    for pipe, raw_rate in (Trickle(wav), None), (Trickle(wav[44:]), RATE):
        blocks = timed_stream(pipe, 0.1, raw_rate=raw_rate)
        first = next(blocks)
        assert pipe.file.tell() < 0.2 * 2 * RATE
        samples = np.concatenate([block.samples for block in (first, *blocks)])
        assert np.array_equal(samples, load(wav).samples)


def test_a_pipe_says_why_it_cannot_give_an_mp4(project):
    long = write(project / "a.m4a", "aac", np.tile(SPEECH, 4))
    with pytest.raises(AudioError, match=r"MP4.*name the file"):
        list(timed_stream(Trickle(long.read_bytes())))
