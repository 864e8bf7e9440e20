import pytest

from wordprint.base.files import atomic_write, project_root


def test_a_failed_write_leaves_the_old_file_and_nothing_else(project):
    (project / "f").write_text("old")

    def fail():
        with atomic_write(project / "f") as partial:
            partial.write_text("half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail()
    assert {path.name: path.read_text() for path in project.iterdir()} == {"f": "old"}


def test_the_root_is_dvcs_else_the_nearest_project_else_here(project, monkeypatch):
    (deep := project / "a" / "b").mkdir(parents=True)
    monkeypatch.chdir(deep)
    assert project_root() == deep
    (project / "dvc.yaml").touch()
    assert project_root() == project
    (project / "a" / "mlflow.db").touch()
    assert project_root() == project / "a"
    monkeypatch.setenv("DVC_ROOT", str(project))
    assert project_root() == project


def test_a_folder_that_cannot_be_replaced_is_an_error_unless_it_is_a_cache(project):
    def write(name, **how):
        with atomic_write(project / "out", **how) as partial:
            (partial / name).mkdir(parents=True)

    (project / "out").mkdir()
    write("first")
    with pytest.raises(OSError, match="not empty"):
        write("second")
    write("third", keep_first=True)
    assert [path.name for path in (project / "out").iterdir()] == ["first"]
