"""Recording and listening in Debian's Firefox, which is driven by WebDriver BiDi."""

import itertools
import json
import shutil
from contextlib import contextmanager

import pytest
from websockets.sync.client import connect

from tests.processes import free_port, lacking, run, started, wait_for
from tests.voices import talk, write_wav
from tests.web.clients import serving

pytestmark = pytest.mark.slow


@pytest.fixture
def _sound_server(tmp_path_factory, monkeypatch):
    """A PulseAudio of the test's own, whose microphone hears what `paplay` plays."""
    folder = tmp_path_factory.mktemp("pa")
    modules = [
        f"module-native-protocol-unix socket={folder}/s auth-anonymous=1",
        "module-null-sink sink_name=room norewinds=1",
        "module-remap-source master=room.monitor source_name=microphone",
    ]
    for name, value in {
        "PULSE_SERVER": f"unix:{folder}/s",
        "HOME": folder,
        "PULSE_RUNTIME_PATH": folder,
    }.items():
        monkeypatch.setenv(name, str(value))
    program = shutil.which("pulseaudio") or lacking("PulseAudio")
    with started(program, "-n", "--exit-idle-time=-1", *(f"--load={each}" for each in modules)):
        wait_for((folder / "s").exists)
        yield


@contextmanager
def firefox(url, profile):
    """Yields a function that evaluates JavaScript in the page."""
    program = shutil.which("firefox-esr") or shutil.which("firefox") or lacking("Firefox")
    port, numbers = free_port(), itertools.count()
    profile.mkdir()
    preferences = {"network.dns.disabled": True, "media.navigator.permission.disabled": True}
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in preferences.items())
    (profile / "user.js").write_text("".join(lines))
    command = program, "--headless", "--profile", profile, "--remote-debugging-port", port

    def call(method, **params):
        session.send(json.dumps({"id": next(numbers), "method": method, "params": params}))
        answer = json.loads(session.recv(120))
        assert "exceptionDetails" not in answer["result"], answer
        return answer["result"]

    def evaluate(expression):
        how = {"target": {"context": tab}, "awaitPromise": True, "userActivation": True}
        return call("script.evaluate", expression=expression, **how)["result"].get("value")

    with started(*command, port=port), connect(f"ws://127.0.0.1:{port}/session") as session:
        call("session.new", capabilities={})
        tab = call("browsingContext.create", type="tab")["context"]
        call("browsingContext.navigate", context=tab, url=url, wait="complete")
        yield evaluate


@pytest.mark.usefixtures("_sound_server")
def test_firefox_records_a_word_and_listens(listening_model, project):
    def speak(button, *words):
        page(f"document.querySelector('{button}').click()")
        wait_for(lambda: page(f"document.querySelector('{button}').textContent") == "Stop", 60)
        run("paplay", write_wav(project / "said.wav", talk(*words, pause=1.2)[0]))
        page(f"document.querySelector('{button}').click()")

    with (
        serving("--model", listening_model) as server,
        firefox(str(server.base_url), project / "profile") as page,
    ):
        speak("#predict-view .record", "esi")
        assert (
            wait_for(lambda: page("document.querySelector('output strong')?.textContent"), 60)
            == "esi"
        )
        page("location.hash = 'listen'")
        wait_for(lambda: page("!document.querySelector('#listen-view').hidden"))
        speak("#listen", "ou", "aia")
        wait_for(lambda: page("heard.children.length") == 2, 60)
        assert (
            page("[...heard.querySelectorAll('span')].map((s) => s.textContent).join()") == "aia,ou"
        )
