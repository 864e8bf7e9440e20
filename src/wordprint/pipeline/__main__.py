"""`python -m wordprint.pipeline MODULE FUNCTION [ARGUMENT...]` runs one stage."""

import importlib
import sys

from wordprint.base.console import run_command

module, function, *arguments = sys.argv[1:]
stage = getattr(importlib.import_module(f"wordprint.pipeline.{module}"), function)
raise SystemExit(run_command(lambda: stage(*arguments)))
