"""`make rounding`: rerun the pipeline on samples that differ by a rounding error, and compare."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import soundfile

LIMIT = 0.005
PROJECT = ["src", "dvc.yaml", "params.yaml", ".dvcignore", ".dvc/config"]


def disturb(corpora: Path, target: Path) -> None:
    """Copies in float32, with every sample off by about that format's last bit at full scale."""
    rng = np.random.default_rng(0)
    for path in sorted(corpora.glob("*/*/*.wav")):
        samples, rate = soundfile.read(path)
        (copy := target / path.relative_to(corpora)).parent.mkdir(parents=True, exist_ok=True)
        noise = rng.normal(0, 6e-8 * np.abs(samples).max(), samples.shape)
        soundfile.write(copy, samples + noise, rate, "FLOAT")


def figures(reports: Path) -> dict[str, float]:
    """The fractions among the metrics, without their intervals."""
    found = {}
    for path in reports.rglob("metrics.json"):
        for key, value in json.loads(path.read_bytes()).items():
            for name, figure in value.items() if isinstance(value, dict) else [("", value)]:
                label = f"{path.parent.relative_to(reports)} {key} {name}".strip()
                if type(figure) is float and figure <= 1 and not label.endswith(("_low", "_high")):
                    found[label] = figure
    return found


def main(shared: Path, stages: list[str]) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        (copy := Path(scratch, "project")).joinpath(".dvc").mkdir(parents=True)
        for name in PROJECT:
            (shutil.copytree if Path(name).is_dir() else shutil.copy)(name, copy / name)
        Path(scratch, "shared").symlink_to(shared.resolve())
        disturb(shared / "corpora", copy / "data/raw")
        for command in ["git", "init", "-q"], ["dvc", "repro", "-q", *stages]:
            subprocess.run(command, cwd=copy, check=True)
        before, after = figures(Path("reports")), figures(copy / "reports")
    moves = sorted((abs(after[name] - before[name]), name) for name in after)
    for move, name in moves[-10:]:
        print(f"{move:.4f}  {name}: {before[name]} to {after[name]}")
    print(f"{sum(move > LIMIT for move, _ in moves)} of {len(moves)} moved by more than {LIMIT}.")
    return moves[-1][0] > LIMIT


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
