"""The block report's six figures."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from wordprint.audio.decode import RATE
from wordprint.base.drawing import BLUE, RED, figure
from wordprint.datasets.splits import HOLDOUT
from wordprint.features import Blocks
from wordprint.features.blocks import block_statistics
from wordprint.studies.blocks.study import n_of, of_classifier
from wordprint.studies.searches import BLOCK_CLASSIFIERS
from wordprint.training.data import TrainingData
from wordprint.training.tuning import Trial

_GRID = 5
_WIDE = (7, 2.8)


def draw_data(data: TrainingData, family: Blocks, folder: Path) -> None:
    """Figures 1 to 5, on the longest clip but for the outliers."""
    corpus = data.corpus
    with figure(folder / "1-durations.png", size=_WIDE) as axes:
        axes.hist(corpus.seconds, bins=60, color=BLUE)
        axes.set(xlabel="duration (s)", ylabel="clips", title=f"mean {corpus.seconds.mean():.2f} s")
    row = int(np.argsort(corpus.seconds, kind="stable")[int(0.9 * len(corpus))])
    clip, title = corpus[row], f"“{corpus.items[row].word}”"
    with figure(folder / "2-waveform.png", size=_WIDE) as axes:
        axes.plot(np.arange(len(clip.samples)) / RATE, clip.samples, c=BLUE, lw=0.5)
        axes.set(xlabel="time (s)", ylabel="amplitude (peak = 1)", title=title)
    hz = np.fft.rfftfreq(len(clip.samples), 1 / RATE)
    magnitude = np.abs(np.fft.rfft(clip.samples))[hz < 0.95 * family.band_hz]
    with figure(folder / "3-spectrum.png", 1, 2, size=_WIDE) as pair:
        scales = {"magnitude": magnitude, "magnitude (dB)": 20 * np.log10(magnitude + 1e-3)}
        for axes, (label, values) in zip(pair, scales.items(), strict=True):
            axes.plot(hz[: len(values)], values, c=BLUE, lw=0.5)
            axes.set(xlabel="frequency (Hz)", ylabel=label, title=title)
    spectrogram = family.spectrogram(family.analyse(clip))
    extent = (0, len(clip.samples) / RATE, 0, family.band_hz)
    layout = {"origin": "lower", "aspect": "auto", "extent": extent, "cmap": "magma"}
    with figure(folder / "4-spectrogram.png", size=_WIDE) as axes:
        axes.figure.colorbar(axes.imshow(spectrogram.T, **layout), label="dB above the mean")
        axes.set(xlabel="time (s)", ylabel="frequency (Hz)", title=title)
    means, deviations = block_statistics(spectrogram, _GRID, _GRID).reshape(2, _GRID, _GRID)
    with figure(folder / "5-blocks.png", 1, 3, size=(10, 2.8), sharey=True) as trio:
        panels = {
            f"{_GRID} x {_GRID} blocks": spectrogram,
            "their means": means,
            "their deviations": deviations,
        }
        for axes, (label, values) in zip(trio, panels.items(), strict=True):
            axes.figure.colorbar(axes.imshow(values.T, **layout), label="dB")
            axes.vlines(np.linspace(0, extent[1], _GRID + 1), 0, extent[3], "white", lw=0.8)
            axes.hlines(np.linspace(0, extent[3], _GRID + 1), 0, extent[1], "white", lw=0.8)
            axes.set(xlabel="time (s)", title=label)
        trio[0].set(ylabel="frequency (Hz)")


def draw_sweep(sweep: Sequence[Trial], folder: Path) -> None:
    with figure(folder / "6-sweep.png", size=(7, 3.2)) as axes:
        for name, colour in zip(BLOCK_CLASSIFIERS, (BLUE, RED), strict=True):
            trials = sorted(of_classifier(sweep, name), key=n_of)
            scores = np.array([[v for k, v in t.metrics.items() if HOLDOUT in k] for t in trials])
            sizes = [n_of(trial) for trial in trials]
            axes.plot(sizes, scores.mean(axis=1), "o-", c=colour, label=name)
            axes.fill_between(
                sizes, scores.min(axis=1), scores.max(axis=1), color=colour, alpha=0.15, lw=0
            )
        axes.set(xlabel="n (blocks along each axis)", ylabel="validation macro F1", xticks=sizes)
        axes.legend()
