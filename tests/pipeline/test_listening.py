import shutil
from pathlib import Path

import pytest

from tests.pipeline.projects import edit_params, shrink
from tests.processes import ROOT
from tests.voices import RATE, talk, write_corpus, write_wav
from wordprint.base.files import read_json
from wordprint.base.tables import read_table
from wordprint.datasets.corpus import Corpus
from wordprint.datasets.ingest import ingest
from wordprint.datasets.layouts import list_recordings
from wordprint.pipeline import listening
from wordprint.tracking.record import RunRecord


def test_the_stage_scores_clips_that_no_template_has_and_counts_false_alarms(
    listening_model, project
):
    def change(params):
        shrink(params)
        params["recognisers"]["takes"], params["listening"]["negatives"] = 54, "tv"

    shutil.copy(ROOT / "params.yaml", project)
    edit_params(project, change)
    shutil.copytree(listening_model, "data/runs/toy/model")
    ingest(list_recordings(write_corpus(project / "toy", takes=range(5))), Path("data/audio/toy"))
    Corpus.write(Path("data/typed/toy"), [])
    write_wav(project / "tv/show.wav", show := talk("ss", "esi", "ss", pause=2)[0])
    listening.score("toy")

    metrics = read_json(Path("reports/listening/toy/metrics.json"))
    assert (metrics["listening_missed"], metrics["listening_missed_clips"]) == (0, 3 * (20 - 18))
    assert metrics["false_alarms_per_hour"] == pytest.approx(3600 * RATE / len(show))
    assert RunRecord.load(Path("data/runs/listening/toy")).metrics["false_alarms"] == 1
    curve = read_table(Path("reports/listening/toy/curve.csv"), ["missed", "threshold_shift"])
    (own,) = (point for point in curve if float(point["threshold_shift"]) == 0)
    assert float(own["false_alarms_per_hour"]) == pytest.approx(metrics["false_alarms_per_hour"])
