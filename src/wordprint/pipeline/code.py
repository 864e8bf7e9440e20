"""The stage that stands for the code that all the others share.

DVC rewrites dvc.lock after every stage. Naming these files in each would double it, and that time.
"""

from pathlib import Path

from ruamel.yaml import YAML

from wordprint.base.files import file_hash, write_json


def list_shared() -> None:
    paths = map(Path, YAML(typ="safe").load(Path("dvc.yaml"))["stages"]["code"]["deps"])
    files = (file for path in paths for file in (path.rglob("*") if path.is_dir() else [path]))
    sources = sorted(file for file in files if file.is_file() and file.suffix != ".pyc")
    write_json(Path("data/code.json"), {file.as_posix(): file_hash(file) for file in sources})
