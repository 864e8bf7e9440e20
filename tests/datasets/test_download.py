import sys
import tarfile

import pytest

from tests.processes import ROOT, SHARED, free_port, kill, started, wait_for
from tests.serving import archive_of, hosting
from wordprint import WordprintError
from wordprint.datasets.download import UnreachableError, download, unpack
from wordprint.datasets.layouts import list_recordings


def test_a_download_retries_and_happens_once(recordings, project):
    with hosting(archive_of(recordings), ["busy", "cut"]) as (url, sha256, requests):
        assert download(url, sha256, project) == download(url, sha256, project)
        assert len(list_recordings(download(url, sha256, project)).entries) == 36
    assert requests == ["busy", "cut", None]


def test_a_wrong_checksum_is_an_error_and_not_an_outage(recordings, project):
    with (
        hosting(archive_of(recordings)) as (url, _, _),
        pytest.raises(WordprintError, match="SHA-256") as caught,
    ):
        download(url, "0" * 64, project, retries=0)
    assert not isinstance(caught.value, UnreachableError)
    assert not list(project.iterdir())


def test_a_closed_port_is_an_outage(project):
    with pytest.raises(UnreachableError):
        download(f"http://127.0.0.1:{free_port()}/x.tar.gz", "0" * 64, project, retries=0)


def test_a_killed_download_leaves_no_corpus_and_the_next_one_works(recordings, project):
    code = "import sys, pathlib, wordprint.datasets.download as d\n"
    code += "d.download(*sys.argv[1:], pathlib.Path())"
    with hosting(archive_of(recordings), ["stall"]) as (url, sha256, requests):
        with started(sys.executable, "-c", code, url, sha256) as process:
            wait_for(lambda: requests)
            kill(process)
        assert not list(project.glob("[!.]*"))
        assert len(list_recordings(download(url, sha256, project)).entries) == 36


def tar_with(path, **fields):
    member = tarfile.TarInfo()
    for name, value in fields.items():
        setattr(member, name, value)
    path.write_bytes(member.tobuf() + bytes(1024))
    return path


def test_nothing_is_unpacked_outside_the_folder(project):
    with pytest.raises(WordprintError, match="cannot be unpacked safely"):
        unpack(tar_with(project / "a.tar", name="../escaped"), project / "out", name="a")
    unpack(
        tar_with(project / "a.tar", name="link", type=tarfile.SYMTYPE, linkname=".."),
        project / "out",
        name="a",
    )
    assert [path.name for path in project.rglob("*") if path.name != "out"] == ["a.tar"]


def test_an_archive_past_the_limit_is_refused_from_its_header(project):
    with pytest.raises(WordprintError, match="more than the limit"):
        unpack(tar_with(project / "a.tar", name="huge", size=2**40), project / "out", name="a")


@pytest.mark.real
def test_the_digits_archive_holds_the_local_corpus(project):
    with hosting(next((SHARED / "downloads").glob("*.tar.gz")).read_bytes()) as (url, sha256, _):
        assert sha256 in (ROOT / "params.yaml").read_text()
        (folder,) = download(url, sha256, project).iterdir()
    fetched, local = (list_recordings(f).entries for f in (folder, SHARED / "corpora/digits"))
    assert [(e.path, e.word, e.speaker) for e in fetched] == [
        (e.path, e.word, e.speaker) for e in local
    ]


def test_an_absolute_name_without_permissions_is_unpacked_as_an_ordinary_file(project):
    unpack(tar_with(project / "a.tar", name="/a/b.wav", size=3, mode=0), project / "out", name="a")
    assert (project / "out/a/b.wav").read_bytes() == bytes(3)
