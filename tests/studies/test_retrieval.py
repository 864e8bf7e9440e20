import numpy as np
import pytest

from tests.voices import RATE, say, write_wav
from wordprint.studies import markdown
from wordprint.studies.matching.methods import METHODS
from wordprint.studies.matching.retrieval import Ranking, rank_queries, read_spoken, search_metrics
from wordprint.studies.matching.same_different import score_pairs


def test_average_precision_counts_what_was_not_found():
    ranking = Ranking(np.array([0.9, 0.8, 0.7]), np.array([True, False, True]), 4, np.zeros(0), 0)
    assert ranking.average_precision == pytest.approx((1 + 2 / 3) / 4)


@pytest.mark.parametrize("method", METHODS)
def test_planted_words_score_perfectly(method, project):
    rows = ["recording,start,end,word"]
    for name, order in ("a", ["aia", "ou", "esi"]), ("b", ["esi", "aia", "ou", "aia"]):
        parts = [say(word, "cem", take) for take, word in enumerate(order)]
        edges = np.cumsum([0, *map(len, parts)]) / RATE
        write_wav(project / f"{name}.wav", np.concatenate(parts))
        rows += [
            f"{name}.wav,{edges[i] + 0.2},{edges[i + 1] - 0.2},{word}"
            for i, word in enumerate(order)
        ]
    (project / "words.csv").write_text("\n".join(rows))
    words = read_spoken(project / "words.csv")
    rankings = rank_queries(words, words[:3], METHODS[method])
    assert [ranking.right.sum() for ranking in rankings] == [2, 1, 1]
    assert search_metrics(rankings)["search_map"] == 1


@pytest.mark.parametrize("typed", ["1.25", "1,25", "+1.25", "1.25E+00", "125e-2"])
def test_seconds_as_spreadsheets_save_them(typed, project):
    (project / "words.csv").write_text(f"recording;start;end;word\na.wav;{typed};2;ou")
    assert read_spoken(project / "words.csv")[0].start == 1.25


def test_only_pairs_of_different_speakers_count(corpus):
    pairs = score_pairs(corpus, METHODS["encoder"])
    assert (len(pairs.same), pairs.same.sum()) == (36 * 27 // 2, 36 * 9 // 2)
    assert pairs.average_precision > 0.9


def test_words_stay_text_in_the_report():
    row = markdown.table(["word"], [["<b>x</b> | [y](z)"]]).splitlines()[-1]
    assert not set(row[1:-1]) & set("<>|[]")
