"""`make reference`: remake the statistics that compare, search and practice ship with."""

import logging
from pathlib import Path

from wordprint.pipeline.outputs import open_corpus
from wordprint.studies.matching.reference import make_projection, make_thresholds

log = logging.getLogger(__name__)


def make(search: str) -> None:
    make_projection()
    log.info("%s", make_thresholds(open_corpus("digits"), Path(search)))
