"""The stage that fingerprints each stage's code: its module, and all that this imports.

A stage depends on that one file, so it reruns when its code changes and for no comment.
"""

from pathlib import Path

from wordprint.base.source import code_fingerprint


def run() -> None:
    Path("data/code").mkdir(parents=True, exist_ok=True)
    for module in Path(__file__).parent.glob("[a-z]*.py"):
        code = code_fingerprint(f"wordprint.pipeline.{module.stem}")
        Path("data/code", module.stem).write_text(code, encoding="ascii")
