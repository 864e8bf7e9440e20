import re
import shlex

import httpx
import pytest

from tests.processes import ROOT, free_port, run, started
from tests.voices import say, write_corpus, write_wav

WORDS = {"lights on": "aia", "lights off": "ou", "kettle": "esi"}


@pytest.mark.slow
def test_the_walk_throughs_commands_run_as_written(project):
    write_corpus(project / "recordings", WORDS, ["anna", "bo"])
    write_corpus(project / "more", WORDS, ["cem"])
    write_corpus(project / "guests", WORDS, ["dara"])
    write_wav(project / "clip.wav", say("esi", "anna", 9))
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/walk-through.md").read_text(), re.DOTALL)
    port = free_port()
    *commands, serve, ask = "".join(blocks).replace("8000", str(port)).splitlines()
    for command in commands:
        run("sh", "-c", command)
    with started(*shlex.split(serve), port=port):
        assert '"word":"kettle"' in run("sh", "-c", ask).stdout
        assert httpx.get(f"http://127.0.0.1:{port}/model").json()["model"] == "kitchen/2"
