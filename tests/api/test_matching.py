import io
from collections import Counter

import numpy as np
import pytest

import wordprint
from tests.processes import SHARED, lines
from tests.processes import wordprint as command
from tests.voices import RATE, say, write_wav
from wordprint.audio import synthesis
from wordprint.audio.decode import load

ORDER = ["ou", "aia", "esi", "uo", "sos", "esi", "ea"] * 3


def heard(*arguments, **options):
    return say(*arguments, **options), RATE


@pytest.fixture
def lecture(project, monkeypatch):
    """A recording, and the middle of each `esi` in it."""
    parts = [say(word, "bo", take) for take, word in enumerate(ORDER)]
    edges = np.cumsum([0, *map(len, parts)]) / RATE
    middles = [(edges[i] + edges[i + 1]) / 2 for i, word in enumerate(ORDER) if word == "esi"]
    return write_wav(project / "talks/lecture.wav", np.concatenate(parts)), middles


def test_the_same_word_in_another_voice_beats_another_word_in_the_same():
    same = wordprint.compare(heard("esi"), heard("esi", "cem", slow=1.2))
    other = wordprint.compare(heard("esi"), heard("oua"))
    assert (same.same, other.same) == (True, False)
    assert wordprint.compare(heard("esi"), heard("esi")).score == pytest.approx(1)


def test_a_pairs_score_depends_on_neither_the_batch_nor_the_order():
    a, b, phrase = heard("esi"), heard("aia", "bo"), heard("aiaesiouaiaesi")
    batch = wordprint.compare_pairs([(phrase, a), (a, b), (b, a), (a, b"junk")])
    assert batch[1].score == batch[2].score == wordprint.compare(a, b).score
    assert (batch[3].score, batch[3].same) == (None, None)
    assert "not audio" in batch[3].error


def test_each_file_is_read_once(project):
    reads = Counter()

    class Watched(io.BytesIO):
        def read(self, size=-1):
            reads[id(self)] += 1
            return super().read(size)

    a, b, c = (
        Watched(write_wav(project / "x.wav", say(word)).read_bytes())
        for word in ("ou", "aia", "esi")
    )
    wordprint.compare_pairs([(a, b), (a, c), (a, a), (c, a)])
    assert reads[id(a)] == reads[id(b)] > 0


def test_pairs_from_a_spreadsheet(recordings, project):
    rows = [
        f"{recordings}/ou/anna_0.wav;{recordings}/ou/anna_1.wav",
        "",
        f"{recordings}/ou/anna_0.wav;gone.wav",
    ]
    (project / "pairs.csv").write_text("\n".join(["\ufeffMy pairs", "A;B", *rows]))
    first, second = lines(command("compare", "--pairs", "pairs.csv", "--json", status=1))
    assert (first["same"], first["error"]) == (True, None)
    assert second == {
        "a": f"{recordings}/ou/anna_0.wav",
        "b": "gone.wav",
        "score": None,
        "same": None,
        "error": "gone.wav: no such file or directory",
    }


def test_search_finds_every_occurrence_and_its_extent(lecture):
    path, middles = lecture
    hits = wordprint.search(
        path.parent, query=[heard("esi", speaker) for speaker in ("anna", "cem")], top=6
    )
    assert sorted((hit.start + hit.end) / 2 for hit in hits) == pytest.approx(middles, abs=0.1)
    assert [hit.end - hit.start for hit in hits] == pytest.approx([0.48] * 6, abs=0.2)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)


def test_an_index_is_kept_by_content(lecture, project, monkeypatch):
    monkeypatch.setenv("WORDPRINT_CACHE", str(project / "cache"))
    path, _ = lecture
    first = wordprint.search(path, query=heard("esi"), top=1)
    wordprint.search(path.read_bytes(), query=heard("ou"), top=1)
    assert len(list(project.glob("cache/indexes/*.i8"))) == 1
    write_wav(path, np.pad(load(path).samples, (2 * RATE, 0)))
    moved = wordprint.search(path, query=heard("esi"), top=6)
    assert first[0].start + 2 in [pytest.approx(hit.start, abs=0.06) for hit in moved]


def test_a_search_may_keep_nothing_and_be_abandoned(lecture, project, monkeypatch):
    monkeypatch.setattr("wordprint.matching.index.user_cache", lambda kind: project / kind)
    path, seconds = lecture[0], []
    hits = wordprint.search(path, query=heard("esi"), keep_index=False, on_progress=seconds.append)
    assert seconds == [pytest.approx(len(load(path).samples) / RATE, abs=0.02)]
    assert not (project / "indexes").exists()
    with pytest.raises(ZeroDivisionError):
        wordprint.search(path, query=heard("esi"), on_progress=lambda seconds: seconds / 0)
    assert not list(project.glob("indexes/*.i8"))
    assert hits == wordprint.search(path, query=heard("esi"))


def test_a_folder_of_words_folders_is_a_query_for_each(lecture, recordings):
    path, middles = lecture
    hits = {hit.query: hit for hit in wordprint.search(path, query=recordings, top=1)}
    assert list(hits) == [str(recordings / word) for word in ("aia", "esi", "ou")]
    assert any(
        hits[str(recordings / "esi")].start < at < hits[str(recordings / "esi")].end
        for at in middles
    )


def test_hits_are_written_as_csv_labels_and_clips_and_a_bad_file_costs_only_itself(
    lecture, project
):
    write_wav(project / "=q.wav", say("esi", "bo", 99))
    (project / "talks/broken.mp3").write_text("no")
    done = command(
        "search",
        "talks",
        "--query",
        "=q.wav",
        "--top",
        2,
        "--csv",
        "--labels",
        "l",
        "--clips",
        "c",
        status=1,
    )
    header, *rows = done.stdout.splitlines()
    assert header == "query,path,start,end,score"
    assert [row.split(",")[:2] for row in rows] == [["'=q.wav", "talks/lecture.wav"]] * 2
    assert "talks/broken.mp3: not audio" in done.stderr
    labels = [line.split("\t") for line in (project / "l/lecture.txt").read_text().splitlines()]
    assert [float(label[0]) for label in labels] == sorted(float(row.split(",")[2]) for row in rows)
    assert [wordprint.compare(clip, "=q.wav").same for clip in (project / "c").iterdir()] == [
        True,
        True,
    ]


@pytest.mark.parametrize(("attempt", "part"), [("aaiiss", "end"), ("ssiiuu", "start")])
def test_practice_marks_the_part_that_differs(attempt, part):
    references = [heard("aaiiuu", speaker, slow=0.7) for speaker in ("anna", "cem", "dara")]
    good = wordprint.practice(heard("aaiiuu", "cem", 5, slow=0.8), reference=references)
    bad = wordprint.practice(heard(attempt, "cem", 5, slow=0.8), reference=references)
    assert good.score > bad.score
    assert good.differences == []
    assert [difference.part for difference in bad.differences] == [part]
    assert bad.picture().startswith(b"\x89PNG")


def test_silence_is_no_example():
    with pytest.raises(wordprint.WordprintError, match="no speech"):
        wordprint.practice(heard("ou"), reference=(np.zeros(RATE), RATE))


def test_where_nothing_passes_the_nearest_places_are_weak(lecture, project):
    path, middles = lecture
    query = write_wav(project / "esi.wav", say("esi"))
    hits = wordprint.search(path, query=query, threshold=0.999)
    assert (hits, [hit.weak for hit in hits.nearest]) == ([], [True] * 3)
    assert any(hits.nearest[0].start < at < hits.nearest[0].end for at in middles)
    search = "search", path, "--query", query, "--threshold", 0.999
    assert command(*search, "--json").stdout == ""
    assert [row["weak"] for row in lines(command(*search, "--json", "--weak"))] == [True] * 3


def test_a_typed_word_is_found_and_a_long_one_needs_a_lower_score():
    parts = [synthesis.speak(word, synthesis.VOICES[1], 0) for word in ("water", "umbrella")]
    audio, voices = (np.concatenate(parts), RATE), synthesis.VOICES[:1]
    hits = wordprint.search(audio, text=["umbrella", "at"], voices=voices)
    assert [(hit.query, hit.start > len(parts[0]) / RATE - 0.1) for hit in hits] == [
        ("umbrella", True)
    ]
    assert hits.thresholds["umbrella"] < hits.thresholds["at"]


@pytest.mark.real
def test_times_are_a_players():
    folder = SHARED / "formats/timeline"
    files = sorted(set(folder.iterdir()) - {folder / "query.wav"})
    early = "plain.m4a", "second-track-is-default.mkv", "two-joined.opus"
    for file in files * 2:  # the second time from the index
        (hit,) = wordprint.search(file, query=folder / "query.wav", top=1)
        assert hit.start == pytest.approx(5.74 if file.name in early else 8.74, abs=0.1), file
