"""The pipeline on long recordings with label files."""

import shutil
from pathlib import Path

from tests.pipeline.projects import edit_params, shrink
from tests.processes import ROOT
from tests.voices import session, write_audacity
from wordprint.datasets.corpus import Corpus
from wordprint.pipeline import audio, sources

LISTING = Path("data/sources/corpora/toy.json")


def test_a_changed_label_file_changes_what_the_audio_stage_depends_on(project):
    shutil.copy(ROOT / "params.yaml", project)
    edit_params(project, shrink)
    for speaker in "anna", "bo", "cem":
        path = project / f"data/raw/toy/{speaker}.wav"
        write_audacity(path, labels := session(path, speaker))
    (start, end, word), *rest = labels
    listings = []
    for first in (
        (start, end, word),
        (start, end, word),
        (start + 0.1, end, word),
        (start, end, "ou"),
    ):
        write_audacity(path, [first, *rest])
        sources.run()
        listings.append(LISTING.read_text())
    assert listings[0] == listings[1]
    assert len(set(listings)) == 3
    audio.decode("toy")
    assert sorted(Corpus(Path("data/audio/toy")).words) == 5 * ["aia"] + 6 * ["esi"] + 7 * ["ou"]
