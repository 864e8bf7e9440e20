"""The stage that scores a corpus's recogniser on a stream of held-out clips, and on negatives."""

import time
from pathlib import Path

import numpy as np

from wordprint.audio.decode import timed_stream
from wordprint.audio.folders import find_audio
from wordprint.base.arrays import Floats, Ints
from wordprint.base.files import file_hash, fingerprint, project_root
from wordprint.base.parallel import parallel_map
from wordprint.datasets import splits
from wordprint.datasets.corpus import Corpus
from wordprint.datasets.negatives import Counted
from wordprint.inference.detector import Detector
from wordprint.inference.estimate import Estimate, Rate
from wordprint.inference.storage import DESCRIPTION, load_model
from wordprint.pipeline import outputs
from wordprint.pipeline.outputs import RUNS
from wordprint.pipeline.params import read_params
from wordprint.pipeline.recipes import read_recipe
from wordprint.studies.listening.curve import SHIFTS, Curve, listening_section
from wordprint.studies.listening.scoring import between_pauses, hear
from wordprint.tracking.provenance import profile
from wordprint.tracking.record import MODEL, RunRecord
from wordprint.training.data import TrainingData
from wordprint.training.detector import enrolled_rows
from wordprint.training.recipe import Recipe

_CURVE = ["false_alarms_per_hour", "missed", "threshold_shift"]


def score(name: str) -> None:
    params, study, started = read_params(), f"listening/{name}", time.monotonic()
    data = TrainingData(outputs.open_corpus(name), typed=Corpus(Path("data/typed", name)))
    detector = load_model(RUNS / name / MODEL).detector
    corpus, rows = data.corpus, _held_out(data, read_recipe(params, name))
    if not (detector and len(rows)):
        outputs.save_plot(study, "curve", _CURVE, [])
        cause = "every clip is in its templates" if detector else "only the encoder can listen"
        return outputs.skip(study, cause, synthetic=corpus.synthetic)
    rows = splits.at_most(corpus, rows, params.listening.clips)
    margins, delays = between_pauses(detector, corpus, rows, data.labels[rows])
    alarms, hours = _alarms(detector, params.listening.negatives)
    curve, missed = Curve.of(detector, margins, alarms, hours), Estimate.share(margins <= 0)

    estimate = round(curve.estimated[SHIFTS == 0].item(), 3)
    metrics = missed.named("listening_missed") | {"estimated_false_alarms_per_hour": estimate}
    shown = {"missed or misnamed": str(missed), "false alarms, estimated": f"{estimate} an hour"}
    if hours:
        metrics |= (rate := Rate(int(np.sum(alarms > 0)), hours)).named("false_alarms")
        shown["false alarms on the negatives"] = str(rate)
    if (margins > 0).any():
        metrics["median_delay"] = round(float(np.median(delays[margins > 0])), 3)
        shown["median delay"] = f"{metrics['median_delay']:.2f} s"

    title, picture = outputs.label(name, corpus), outputs.figure_folder(study) / "curve.png"
    curve.draw(picture, title)
    outputs.attach(RUNS / study, [picture])
    points = zip(curve.false_alarms, curve.missed, SHIFTS, strict=True)
    outputs.save_plot(study, "curve", _CURVE, points)
    clips = "clips that no template was made from, though their speakers' other clips may be in one"
    settings = {"false_alarms": detector.false_alarms, **dict(params.listening)}
    RunRecord(
        "listening",
        f"{title} listening",
        fingerprint(file_hash(RUNS / name / MODEL / DESCRIPTION), settings, metrics),
        settings,
        {"synthetic_" * corpus.synthetic + key: value for key, value in metrics.items()},
        {"data": name, "data_fingerprint": corpus.fingerprint},
        f"The recogniser on a stream of {clips}. Missed or misnamed: {missed}.",
        seconds=round(time.monotonic() - started, 1),
        dataset=profile(corpus),
    ).save(RUNS / study)
    outputs.save_results(
        study,
        metrics,
        listening_section(name, shown, clips, synthetic=corpus.synthetic),
        synthetic=corpus.synthetic,
        headline={key: metrics[key] for key in ("listening_missed", _CURVE[0]) if key in metrics},
    )


def _held_out(data: TrainingData, recipe: Recipe) -> Ints:
    enrolled = [enrolled_rows(data, word, recipe) for word in range(len(data.words))]
    return np.setdiff1d(np.flatnonzero(data.corpus.spoken), np.concatenate(enrolled))


def _alarms(detector: Detector, folder: str | None) -> tuple[Floats, float]:
    """The margins of the detections and near misses in a folder, and its hours."""

    def listen(path: Path) -> tuple[list[float], float]:
        blocks = Counted(timed_stream(path))
        (heard,) = hear((block.samples for block in blocks), [detector])
        return [each.margin for each in heard], blocks.hours

    files = find_audio(project_root() / folder) if folder else []
    parts = list(parallel_map(listen, files, local=True))
    return np.array([m for own, _ in parts for m in own]), sum(hours for _, hours in parts)
