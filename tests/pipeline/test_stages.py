"""dvc.yaml and params.yaml, without running the studies."""

import shutil
from pathlib import Path

import grimp
import pytest
from ruamel.yaml import YAML

from tests.pipeline.projects import edit_params, shrink
from tests.processes import ROOT, free_port
from tests.serving import archive_of, hosting
from wordprint import WordprintError
from wordprint.base.files import read_json
from wordprint.pipeline import sources

STAGES = {
    name: stage.get("do", stage)
    for name, stage in YAML(typ="safe").load(ROOT / "dvc.yaml")["stages"].items()
}
LISTING = Path("data/sources/corpora/toy.json")


@pytest.fixture(autouse=True)
def _params(project):
    shutil.copy(ROOT / "params.yaml", project)


def test_every_cached_stage_depends_on_all_the_code_that_it_imports():
    graph = grimp.build_graph("wordprint", exclude_type_checking_imports=True, cache_dir=None)
    for name, stage in STAGES.items():
        command = stage["cmd"] if isinstance(stage["cmd"], str) else stage["cmd"][0]
        module = f"wordprint.pipeline.{command.split()[1]}"
        if stage.get("always_changed"):
            continue
        shared = STAGES["code"]["deps"] if "data/code.json" in stage["deps"] else []
        for used in {module, *graph.find_upstream_modules(module)}:
            path = Path("src", *used.split(".")).with_suffix(".py")
            folders = {str(folder) for folder in [path, path.with_suffix(""), *path.parents]}
            assert used.count(".") < 2 or folders & {*stage["deps"], *shared}, (
                f"{name} lacks {path}"
            )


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
