"""dvc.yaml and params.yaml, without running the studies."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from tests.pipeline.projects import edit_params, shrink
from tests.processes import ROOT, free_port
from tests.serving import archive_of, hosting
from wordprint import WordprintError
from wordprint.base.files import read_json
from wordprint.base.source import imported_files
from wordprint.pipeline import sources
from wordprint.pipeline.params import read_params
from wordprint.pipeline.recipes import read_recipe
from wordprint.training.recipe import Recipe

STAGES = {
    name: stage.get("do", stage)
    for name, stage in YAML(typ="safe").load(ROOT / "dvc.yaml")["stages"].items()
}
LISTING = Path("data/sources/corpora/toy.json")


@pytest.fixture(autouse=True)
def _params(project):
    shutil.copy(ROOT / "params.yaml", project)


def test_every_cached_stage_depends_on_all_the_code_that_it_imports():
    """tests/base/test_source.py holds that a module's fingerprint covers all that it imports."""
    cached = [stage for stage in STAGES.values() if not stage.get("always_changed")]
    assert cached[0]["deps"] == ["src/wordprint"]
    for stage in cached[1:]:
        command = stage["cmd"] if isinstance(stage["cmd"], str) else stage["cmd"][0]
        assert f"data/code/{command.split()[1]}" in stage["deps"], command


@pytest.mark.parametrize(
    "module", ["audio", "augmentation", "encoding", "tuning", "block_searches"]
)
def test_no_costly_stage_depends_on_drawing_or_tracking(module):
    files = imported_files(f"wordprint.pipeline.{module}")
    assert not [path for path in files if path.stem in ("drawing", "figures", "training_record")]


def test_the_pipeline_and_train_have_one_recipe():
    assert replace(read_recipe(read_params(), "digits"), searches={}) == Recipe()


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("blocks.forrest", {}, "blocks: there is no 'forrest'; did you mean 'forest'"),
        ("blocks.forest.depth", 3, "blocks.forest: .*no 'depth'; did you mean 'max_depth'"),
        ("blocks.svm.C", [1, -5], "blocks.svm: C: -5"),
        ("blocks.n", {"low": 9, "high": 2}, r"blocks.n: low \(9\) is above high"),
        ("blocks.n", {"low": 2, "high": 9, "stepp": 2}, "blocks.n.stepp: a range has only"),
        ("blocks.n", 0, "blocks.n: n_rho: 0"),
        ("blocks.corpus", "digit", "did you mean 'digits'"),
        ("blocks.joint.trials", 0, "blocks.joint: trials: 0"),
        ("pairs.families.haar", {}, "pairs.families.haar: no family is called 'haar'"),
        ("recognisers.false_accept", 10, "recognisers.false_accept: .*less than 1"),
        ("augmentation.effects.nosie", 0.5, "did you mean 'noise'"),
        ("corpora.digits.encoder", "huge", "corpora.digits.encoder"),
    ],
)
def test_a_bad_parameter_is_named_before_any_work(key, value, message, project):
    def change(params):
        *parents, last = key.split(".")
        for parent in parents:
            params = params[parent]
        params[last] = value

    edit_params(project, change)
    with pytest.raises(WordprintError, match=f"^params.yaml: .*{message}"):
        sources.run()
    assert not (project / "data").exists()


def use(project, url, sha256):
    edit_params(
        project,
        lambda p: p.update(
            corpora={"toy": {"url": url, "sha256": sha256, "vocabulary": ["a", "b"]}}
        ),
    )


def test_the_real_source_is_tried_again_and_is_never_replaced(recordings, project):
    edit_params(project, shrink)
    closed = f"http://127.0.0.1:{free_port()}/x.tar.gz"
    with hosting(archive_of(recordings)) as (url, sha256, _):
        use(project, closed, sha256)
        sources.run()
        assert read_json(LISTING)["synthetic"]
        use(project, url, "0" * 64)
        with pytest.raises(WordprintError, match="SHA-256"):
            sources.run()
        use(project, url, sha256)
        sources.run()
    real = read_json(LISTING)
    assert (real["synthetic"], len(real["clips"])) == (False, 36)
    shutil.rmtree(project / ".wordprint")
    sources.run()
    assert read_json(LISTING) == real
    shutil.copytree(recordings, project / "data/raw/toy")
    LISTING.unlink()
    sources.run()
    assert read_json(LISTING) == real
