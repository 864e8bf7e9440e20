"""The pair report's three figures."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from wordprint.audio.clip import Clip
from wordprint.base.drawing import BLUE, GREY, RED, figure, label_words
from wordprint.features.spectrograms import Aligned, voiced_frames
from wordprint.studies.pairs.study import PairErrors
from wordprint.training.tuning import Trial


def draw_alignment(clip: Clip, word: str, family: Aligned, path: Path) -> None:
    analysis = family.analyse(clip)
    norms, amplitudes = analysis[:, 0], analysis[:, 1:]
    voiced = voiced_frames(norms, voice=family.voice)
    layout = {"origin": "lower", "aspect": "auto", "cmap": "magma"}
    with figure(path, 1, 3, size=(11, 3)) as (raw, level, aligned):
        raw.imshow(np.cbrt(amplitudes.T), **layout)
        raw.set(title=f"“{word}”, raw", xlabel="frame", ylabel="band")
        level.plot(norms / (norms.max() or 1), c=BLUE)
        level.axhline(family.voice, c=GREY, ls=":")
        level.set(title="frame norm and the voice threshold", xlabel="frame")
        for axes in raw, level:
            axes.axvline(voiced.start, c=RED)
            axes.axvline(voiced.stop - 1, c=RED)
        aligned.imshow(np.cbrt(family.picture(analysis).T), **layout)
        aligned.set(title="aligned, resized and thresholded", xlabel="frame", ylabel="band")


def draw_sweeps(sweeps: Mapping[str, Mapping[str, Sequence[Trial]]], path: Path) -> None:
    """`sweeps` holds, for each family, the trials that vary one setting at a time."""
    rows = len(next(iter(sweeps.values())))
    with figure(
        path, rows, len(sweeps), size=(4.5 * len(sweeps), 2.5 * rows), squeeze=False, sharey=True
    ) as grid:
        for column, (family, by_setting) in zip(grid.T, sweeps.items(), strict=True):
            for axes, (setting, trials) in zip(column, by_setting.items(), strict=True):
                values = [trial.settings[setting] for trial in trials]
                for key, label, colour in (
                    ("train_error", "training", BLUE),
                    ("error", "cross-validated", RED),
                ):
                    axes.plot(
                        values,
                        [t.metrics[f"selection/{key}"] for t in trials],
                        "o-",
                        c=colour,
                        label=label,
                    )
                axes.set(xlabel=setting, ylabel="error", xticks=values)
            column[0].set(title=family)
        grid[0, 0].legend()


def draw_errors(family: str, errors: PairErrors, path: Path) -> None:
    with figure(path, 1, 3, size=(12, 4.2), width_ratios=[1.5, 1, 1]) as panels:
        pairs, histogram, scatter = panels
        shown = np.where(np.eye(len(errors.words)), np.nan, errors.test)
        pairs.figure.colorbar(
            pairs.imshow(shown, cmap="viridis", vmin=0, vmax=0.6), label="test error", extend="max"
        )
        label_words(pairs, errors.words)
        pairs.set(title=family)
        histogram.hist(errors.by_pair, np.linspace(0, 1, 21), color=BLUE)
        histogram.set(
            xlabel="test error", ylabel="pairs", title=f"mean {errors.by_pair.mean():.1%}"
        )
        scatter.plot(errors.clips, errors.by_word, "o", c=BLUE, alpha=0.7)
        ends = np.array([errors.clips.min(), errors.clips.max()])
        scatter.plot(
            ends, errors.by_word.mean() - errors.learning_rate * (ends - errors.clips.mean()), c=RED
        )
        scatter.set(xlabel="clips of the word", ylabel="its mean test error", ylim=(0, None))
        scatter.set(title=f"learning rate {100 * errors.learning_rate:.2f} points a clip")
