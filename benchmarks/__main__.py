"""`make bench`: each feature through each interface, beside its peers, in one run."""

import logging
import sys
import warnings
from pathlib import Path

from benchmarks import interfaces, listening, matching, peers, scale, studies

SECTIONS = {
    section.__name__.rpartition(".")[2]: section
    for section in (studies, peers, interfaces, listening, matching, scale)
}

warnings.filterwarnings("ignore", "Liblinear failed to converge")  # the plain loop's
logging.getLogger("wordprint").setLevel(logging.ERROR)
shared, *chosen = sys.argv[1:]
for name in chosen or SECTIONS:
    print(f"\n## {name}: {SECTIONS[name].__doc__}", flush=True)
    SECTIONS[name].run(Path(shared).resolve())
