import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordprint.base.arrays import l2_normalise
from wordprint.matching.dtw import BY_ROW, StreamingDTW, accumulate, best_path
from wordprint.matching.index import SCALE, encode_stream
from wordprint.matching.search import find


def plain_total(cells, row, column):
    """The definition, by recursion."""
    if row < 0 or column < 0:
        return 0 if row == column == -1 else -np.inf
    here = cells[row, column]
    return max(
        plain_total(cells, row - 1, column - 1) + here,
        plain_total(cells, row - 1, column - 2) + 0.75 * (cells[row, column - 1] + here),
        plain_total(cells, row - 2, column - 1) + 0.75 * (cells[row - 1, column] + here),
    )


@given(seed=st.integers(0, 999), size=st.integers(1, 7))
def test_the_table_is_the_definition_and_is_symmetric(seed, size):
    cells = np.random.default_rng(seed).uniform(-1, 1, (size, size)).astype(np.float32)
    expected = pytest.approx(plain_total(cells, size - 1, size - 1), abs=1e-5)
    assert accumulate(cells)[-1, -1] == expected
    assert accumulate(cells.T)[-1, -1] == expected


@given(seed=st.integers(0, 999), cuts=st.integers(1, 9))
def test_a_stream_scores_as_the_whole_table_does(seed, cuts):
    rng = np.random.default_rng(seed)
    frames, *templates = (rng.normal(size=(n, 4)).astype(np.float32) for n in (30, 2, 7, 5))
    warping = StreamingDTW(templates)
    scores = np.concatenate([warping.advance(part) for part in np.array_split(frames, cuts)])
    for own, template in zip(scores.T, templates, strict=True):
        whole = accumulate(template @ frames.T, BY_ROW, anywhere=True)[-1, 2:] / len(template)
        assert own.clip(-99) == pytest.approx(whole.clip(-99), abs=1e-4)


def test_the_path_follows_a_planted_warp():
    planted = [(0, 0), (1, 1), (1, 2), (2, 3), (3, 4), (4, 4)]
    cells = np.zeros((5, 5), np.float32)
    cells[*np.transpose(planted)] = 1
    assert best_path(cells).tolist() == [list(cell) for cell in planted]


def test_each_planted_occurrence_is_found_once_even_across_a_chunks_edge():
    rng = np.random.default_rng(0)
    frames, query = rng.normal(size=(20_000, 192)), rng.normal(size=(20, 192)).astype(np.float32)
    starts = [0, 5000, 5020, 8192 - 10, 16_384 - 39, 20_000 - 20]
    for start in starts:
        said = query.repeat(2, axis=0) if start == starts[4] else query
        frames[start : start + len(said)] = said
    matches = find(query, (l2_normalise(frames) * SCALE).astype(np.int8), top=None, threshold=0.4)
    assert sorted(match.start for match in matches) == pytest.approx(
        [start / 50 for start in starts], abs=0.021
    )


def test_many_hits_have_their_own_starts():
    rng = np.random.default_rng(0)
    frames, query = rng.normal(size=(15_000, 192)), rng.normal(size=(10, 192)).astype(np.float32)
    spans = [(100 * hit, 100 * hit + 10 + hit % 11) for hit in range(150)]
    for start, end in spans:
        frames[start:end] = query[np.arange(end - start) * 10 // (end - start)]
    matches = find(query, (l2_normalise(frames) * SCALE).astype(np.int8), top=150)
    found = sorted((round(match.start * 50), round(match.end * 50)) for match in matches)
    assert np.abs(np.subtract(found, spans)).max() <= 1


@pytest.mark.parametrize("frames", [0, 3, 124, 125, 126, 3456])
def test_an_index_has_each_frame_once_and_in_order(frames):
    samples = (np.arange(frames * 320) // 320 % 100).astype(np.float32) / SCALE
    rows = encode_stream(np.array_split(samples, 7), lambda window: window[::320, None])
    assert [row for block in rows for row in block[:, 0]] == [
        frame % 100 for frame in range(frames)
    ]
