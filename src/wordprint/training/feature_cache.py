"""Features of whole corpora, in parallel, with the costly step of a family never done twice."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from wordprint.audio.clip import Clip
from wordprint.base.arrays import Floats, Matrix
from wordprint.base.files import atomic_write, fingerprint, project_cache
from wordprint.base.parallel import batches, parallel_map, progress
from wordprint.base.source import code_fingerprint
from wordprint.datasets.corpus import Corpus
from wordprint.features import Family

_BATCH = 32
_SHELVES = Path("data/features/base")  # where the pipeline keeps analyses as DVC outputs


def extract(family: Family, corpus: Corpus) -> Matrix:
    """One row a clip, before any projection."""
    if family.base() is family:
        return extract_clips(family, corpus)
    return family.stack(_read(analyse(family, corpus)))


def extract_clips(family: Family, clips: Corpus | Sequence[Clip], *, local: bool = False) -> Matrix:
    """The same without keeping anything."""
    return join(list(parallel_map(family.extract, _batches(clips), local=local)))


def analyse(family: Family, corpus: Corpus, shelf: Path | None = None) -> Path:
    """The folder with the analyses that serve this family, made on `shelf` or in the cache."""
    base = family.base()
    code = code_fingerprint(type(base).__module__, __name__)
    name = f"{base.name}-{fingerprint(base.get_params(), corpus.fingerprint, code)}"
    folder = (shelf or project_cache("features")) / name
    shelved = () if shelf else _SHELVES.glob(f"*/{name}")
    if found := next(filter(Path.exists, [folder, *shelved]), None):
        return found
    work = progress(
        parallel_map(_analyse, _batches(corpus), base), base.name, -(-len(corpus) // _BATCH)
    )
    with atomic_write(folder, keep_first=True) as partial:
        _write(partial, (analysis for batch in work for analysis in batch))
    return folder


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
