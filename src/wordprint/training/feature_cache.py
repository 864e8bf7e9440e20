"""Features of whole corpora, in parallel, with the costly step of a family never done twice."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from wordprint.audio.clip import Clip
from wordprint.base.arrays import Floats, Matrix
from wordprint.base.files import atomic_write, fingerprint, project_cache
from wordprint.base.parallel import batches, parallel_map, progress
from wordprint.base.source import code_fingerprint
from wordprint.datasets.corpus import Corpus
from wordprint.features.family import Family

_BATCH = 32


@dataclass(frozen=True)
class FeatureCache:
    """Analyses on disk, each in a folder named by its clips, its settings and its code."""

    folder: Path = field(default_factory=lambda: project_cache("features"))
    also: Sequence[Path] = ()  # other caches to read from, such as the pipeline's outputs

    def extract(self, family: Family, corpus: Corpus) -> Matrix:
        """One row a clip, before any projection."""
        if family.base() is family:
            return extract_clips(family, corpus)
        return family.stack(_read(self.analyse(family, corpus)))

    def analyse(self, family: Family, corpus: Corpus) -> Path:
        """The folder with the analyses that serve this family, made first if there is none."""
        base = family.base()
        code = code_fingerprint(type(base).__module__, __name__)
        name = f"{base.name}-{fingerprint(base.get_params(), corpus.fingerprint, code)}"
        for folder in self.folder, *self.also:
            if (folder / name).exists():
                return folder / name
        work = parallel_map(_analyse, _batches(corpus), base)
        with atomic_write(self.folder / name, keep_first=True) as partial:
            _write(
                partial,
                itertools.chain.from_iterable(progress(work, base.name, -(-len(corpus) // _BATCH))),
            )
        return self.folder / name


def extract_clips(family: Family, clips: Corpus | Sequence[Clip], *, local: bool = False) -> Matrix:
    """One row a clip, without keeping anything."""
    return join(list(parallel_map(family.extract, _batches(clips), local=local)))


def join(matrices: Sequence[Matrix]) -> Matrix:
    if isinstance(matrices[0], np.ndarray):
        return np.concatenate(matrices)
    from scipy.sparse import vstack

    return vstack(matrices, "csr")


def save_matrix(path: Path, matrix: Matrix) -> None:
    """As `.npy`, or as SciPy's `.npz` where it is sparse."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(matrix, np.ndarray):
        np.save(path.with_suffix(".npy"), matrix)
    else:
        from scipy.sparse import save_npz

        save_npz(path.with_suffix(".npz"), matrix, compressed=False)


def _batches(clips: Corpus | Sequence[Clip]) -> Iterator[list[Clip]]:
    return ([clips[row] for row in rows] for rows in batches(range(len(clips)), _BATCH))


def _analyse(clips: Sequence[Clip], family: Family) -> list[Floats]:
    return [family.analyse(clip) for clip in clips]


def _write(folder: Path, analyses: Iterable[Floats]) -> None:
    folder.mkdir()
    ends = [0]
    with (folder / "values.bin").open("wb") as file:
        for analysis in analyses:
            file.write(analysis.tobytes())
            ends.append(ends[-1] + len(analysis))
    np.savez(folder / "index.npz", ends=ends, like=analysis[:0])


def _read(folder: Path) -> Iterator[Floats]:
    with np.load(folder / "index.npz") as index:
        ends, like = index["ends"].tolist(), index["like"]
    mapped = np.memmap(folder / "values.bin", like.dtype, "r")
    values = np.asarray(mapped).reshape(-1, *like.shape[1:])
    return (values[start:end] for start, end in itertools.pairwise(ends))
