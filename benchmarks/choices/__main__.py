"""`make choices`: pick the defaults that no search picks, each on material that does not score it.

It prints every alternative's errors, and the settings that won. docs/methods.md has the table.
"""

import logging
import sys
from contextlib import chdir
from pathlib import Path

from benchmarks.choices import matching, recognisers, rejection, typed
from benchmarks.choices.corpora import Corpora
from wordprint.base.files import project_cache

CHOICES = [
    recognisers.tiny,
    recognisers.base,
    typed.typed,
    recognisers.fast,
    recognisers.light,
    rejection.threshold,
    matching.frames,
]

logging.getLogger("wordprint").setLevel(logging.ERROR)
shared, *chosen = sys.argv[1:]
corpora = Corpora(Path(shared).resolve(), project_cache("choices"))
with chdir(corpora.folder):
    for choose in (each for each in CHOICES if each.__name__ in chosen or not chosen):
        print(f"\n## {choose.__name__}: {choose.__doc__}", flush=True)
        choose(corpora)
