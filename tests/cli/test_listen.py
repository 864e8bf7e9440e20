import json
import re
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

import wordprint
from tests.processes import ROOT, WORDPRINT, lines, run, started
from tests.processes import wordprint as command
from tests.voices import RATE, say, talk, write_wav
from wordprint import WordprintError
from wordprint.audio import microphone

STREAM, MIDDLES = talk("esi", "ou")


def test_a_pipe_is_answered_while_it_is_open_and_as_a_file_is(listening_model, project):
    path = write_wav(project / "talk.wav", np.pad(STREAM, (0, RATE)))
    listen = [*WORDPRINT, "listen", "-", "--raw", RATE, "--model", listening_model, "--json"]
    with started(*listen, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(path.read_bytes()[44:])
        process.stdin.flush()
        live = [json.loads(process.stdout.readline()) for _ in MIDDLES]
        process.stdin.close()
        assert (process.stdout.read(), process.wait()) == (b"", 0)
    assert list(live[0]) == ["path", "word", "start", "end", "score", "heard_at"]
    assert live == [
        {key: vars(heard)[key] for key in live[0]} | {"path": "<stdin>"}
        for heard in wordprint.listen(path, model=listening_model)
    ]


def test_labels_and_clips_are_named_by_word_and_a_bad_file_costs_only_itself(
    listening_model, project
):
    write_wav(project / "day/talk.wav", STREAM)
    write_wav(project / "day/quiet.wav", np.zeros(RATE))
    (project / "day/broken.mp3").write_text("no")
    done = command("listen", "day", "--model", listening_model, "--labels=l", "--clips=c", status=1)
    assert [line.split()[5] for line in done.stdout.splitlines()] == ["esi", "ou"]
    assert "day/broken.mp3: not audio" in done.stderr
    labels = [line.split() for line in (project / "l/talk.txt").read_text().splitlines()]
    assert [label[2] for label in labels] == ["esi", "ou"]
    assert all(float(a) < at < float(b) for (a, b, *_), at in zip(labels, MIDDLES, strict=True))
    clips = sorted((project / "c").iterdir())
    named = [answer.word for answer in wordprint.predict(clips, model=listening_model)]
    assert named == [clip.name.split("_")[0] for clip in clips] == ["esi", "ou"]


@pytest.mark.slow
def test_the_readme_goes_from_ten_recordings_to_a_word_heard_in_a_pipe(project):
    for take in range(10):
        write_wav(project / f"hey_kettle/{take}.wav", say("esiaou", "anna", take))
    readme = (ROOT / "README.md").read_text()
    train = re.search("^wordprint train .*", readme, re.M)[0]
    listen = re.search(r"\| wordprint listen [^#]*", readme)[0]
    assert "0.5 false alarms an hour: an estimate" in run("sh", "-c", train).stderr
    samples, middles = talk("ss", "esiaou", "esi", speaker="anna")
    write_wav(project / "room.wav", samples)
    (heard,) = lines(run("sh", "-c", f"cat room.wav {listen} --json"))
    assert heard["word"] == "hey_kettle"
    assert heard["start"] < middles[1] < heard["end"]


class Device:
    """In place of PortAudio, as no test may open a real microphone. It gives `sound` at once."""

    def __init__(self, sound, names=("Built-in", "USB Mic")):
        self.sound, self.names, self.closed = sound, names, False

    def query_devices(self, device=None, kind=None):
        if not kind:
            return [{"name": name, "max_input_channels": 1} for name in self.names]
        for name in (name for name in self.names if (device or "") in name):
            return {"name": name, "default_samplerate": float(RATE)}
        raise ValueError(f"No input device matching {device!r}")

    def InputStream(self, rate, size, *_, callback):  # noqa: N802
        def start():
            for at in range(0, len(self.sound) - size, size):
                callback(
                    self.sound[at : at + size, None],
                    size,
                    None,
                    SimpleNamespace(input_overflow=False),
                )

        return SimpleNamespace(start=start, close=lambda: setattr(self, "closed", True))

    PortAudioError = OSError


@pytest.fixture
def plug_in(monkeypatch):
    monkeypatch.setattr(microphone, "_STALLED", 0.01)
    monkeypatch.setattr(microphone, "_SILENT", 1)
    return lambda device: monkeypatch.setitem(sys.modules, "sounddevice", device) or device


def test_a_microphone_is_heard_until_it_is_unplugged(listening_model, plug_in):
    device, heard = plug_in(Device(STREAM)), []
    with pytest.raises(WordprintError, match=r"USB Mic: .*unplugged"):
        heard.extend(wordprint.listen(model=listening_model, device="USB"))
    assert [(each.path, each.word) for each in heard] == [
        ("<microphone>", "esi"),
        ("<microphone>", "ou"),
    ]
    assert device.closed


@pytest.mark.parametrize(
    ("device", "name", "message"),
    [
        (Device(np.zeros(0), names=()), None, "no microphone was found"),
        (Device(np.zeros(0)), "Webcam", "--device takes 'Built-in', 'USB Mic'"),
        (Device(np.zeros(2 * RATE)), None, "gives only silence"),
        (Device(np.ones(9 * RATE)), None, "falling behind"),
    ],
)
def test_each_fault_of_a_microphone_is_named(device, name, message, plug_in, caplog):
    plug_in(device)
    with pytest.raises(WordprintError) as error:
        list(microphone.microphone(name, 0.04))
    assert message in caplog.text + str(error.value)
