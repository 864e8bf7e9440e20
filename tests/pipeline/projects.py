"""Copies of the project, with parameters small enough for a test."""

import re
import shutil
import sqlite3
from contextlib import closing

from ruamel.yaml import YAML

from tests.processes import ROOT, run

FILES = [
    "src",
    "dvc.yaml",
    "params.yaml",
    ".gitignore",
    ".dvcignore",
    ".dvc/config",
    ".dvc/.gitignore",
]


def copy_project(folder):
    (folder / ".dvc").mkdir(parents=True, exist_ok=True)
    for name in FILES:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)
    run("git", "init", "-q", cwd=folder)
    for key, value in {"user.name": "test", "user.email": "test@example.org"}.items():
        run("git", "config", key, value, cwd=folder)
    return folder


def commit(folder):
    run("git", "add", "-A", cwd=folder)
    run("git", "commit", "-qm", "state", "--allow-empty", cwd=folder)


def edit_params(folder, change):
    params = YAML(typ="safe").load(folder / "params.yaml")
    change(params)
    YAML().dump(params, folder / "params.yaml")


def shrink(params, name="toy", entry=None):
    params.update(
        corpora={name: entry or {"official_takes": 1, "holdout_speakers": []}}, transfer={}
    )
    params["blocks"].update(
        corpus=name, n=[2, 6], forest={"max_depth": [None, 2], "trees": 10}, svm={"C": [1, 5]}
    )
    params["blocks"]["joint"]["trials"] = 2
    families = {
        family: params["pairs"]["families"][family] | {"trials": 2}
        for family in ("aligned", "kmeans_aligned")
    }
    params["pairs"].update(corpus=name, families=families, sweeps={"clusters": [2, 4]})
    params["recognisers"].update(
        background_words=8, searches={"light": {"family": "cepstra", "augmented": [False, True]}}
    )
    params["matching"]["corpus"] = name


def repro(folder, *arguments, **options):
    """The command's outcome, with the stages that ran as `ran`."""
    done = run("dvc", "repro", *arguments, cwd=folder, **options)
    done.ran = set(re.findall(r"Running stage '(.+)'", done.stdout)) - {"sources", "publish"}
    return done


def stored(folder):
    """The names of the store's runs, and its aliases."""
    with closing(sqlite3.connect(folder / "mlflow.db")) as store:
        runs = sorted(
            name
            for (name,) in store.execute("SELECT name FROM runs WHERE lifecycle_stage = 'active'")
        )
        return runs, sorted(
            store.execute("SELECT name, alias, version FROM registered_model_aliases")
        )
