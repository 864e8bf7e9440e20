import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordprint import WordprintError
from wordprint.base.tables import read_table, save_table

CLEAN = [("a.wav", "01"), ("b, c.wav", "NA"), ("d.wav", "null")]


@pytest.mark.parametrize(
    "text",
    [
        'path,word\na.wav,01\n"b, c.wav",NA\nd.wav,null\n',
        "\ufeffPath;WORD\r\na.wav;01\r\nb, c.wav;NA\r\nd.wav;null",
        "My words\n\nword\tpath\tnote\n01\ta.wav\n\n\t\t\nNA\tb, c.wav\tok\nnull\td.wav\n",
        'sep=,\n path , word ,,\na.wav, 01,,\n,,,\n"b, c.wav", NA\npath,word,,\nd.wav,null\n',
        "path|word\ra.wav|01\rb, c.wav|NA\rd.wav|null\r",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text, project):
    (project / "t.csv").write_bytes(text.encode())
    assert [
        (line["path"], line["word"]) for line in read_table(project / "t.csv", ["path", "word"])
    ] == CLEAN


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"file,label\na,b\n", "no header row names the columns path and word"),
        (b"", "no header row"),
        (b"PK\5\6" + bytes(18), "a workbook, not a CSV"),
        (b"path,word\n,\n", "the table has no rows"),
        (b"path,word\na.wav,lights, on\n", "line 2: more cells than the header"),
        (b"path,word,Word\na,b,c\n", "two columns are called word"),
        ("path,word\na.wav,süß\n".encode("cp1252"), "not UTF-8"),
    ],
)
def test_an_ambiguous_table_names_its_fault(content, message, project):
    (project / "t.csv").write_bytes(content)
    with pytest.raises(WordprintError, match=message):
        read_table(project / "t.csv", ["path", "word"])


def test_a_formula_is_written_as_text(project):
    save_table(project / "t.csv", ["word", "n"], [["=1+1", -2], ["@x", 3], ["it's", 4]])
    assert (project / "t.csv").read_text().splitlines()[1:] == ["'=1+1,-2", "'@x,3", "it's,4"]


@given(word=st.text("=+-@'\",;a<七", min_size=1))
def test_written_text_reads_back(tmp_path_factory, word):
    path = tmp_path_factory.mktemp("table") / "t.csv"
    save_table(path, ["path", "word"], [["x", word]])
    assert read_table(path, ["path", "word"])[0]["word"] == word
