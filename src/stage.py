"""`python src/stage.py MODULE FUNCTION [ARGUMENT...]` runs one stage of dvc.yaml.

As a script it imports the code beside it, also where an experiment runs in a copy of the project.
"""

import importlib
import sys

sys.modules.pop("wordprint", None)  # the installed one, which `make` has Python import at start
module, function, *arguments = sys.argv[1:]
stage = getattr(importlib.import_module(f"wordprint.pipeline.{module}"), function)
console = importlib.import_module("wordprint.base.console")
raise SystemExit(console.run_command(lambda: stage(*arguments)))
