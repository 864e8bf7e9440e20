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
