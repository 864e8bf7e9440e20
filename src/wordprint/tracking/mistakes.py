"""A table of a model's predictions, and a page on which its worst mistakes can be heard."""

import base64
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import NamedTuple

from wordprint.audio.decode import RATE
from wordprint.audio.wav import to_wav
from wordprint.base.tables import save_table
from wordprint.training.evaluation import Evaluated

TABLE, PAGE = "predictions.csv", "mistakes.html"

_HEADINGS = {  # of each outcome that is a mistake, the worst first
    "wrong word": "Accepted as another word",
    "false accept": "Accepted, though not a taught word",
    "no speech": "No speech found",
    "wrong and rejected": "Rejected, and closest to another word",
    "false reject": "Rejected, though closest to the right word",
}
_PLAYED = 15  # clips of each outcome
_MAX_SECONDS = 5
_STYLE = (
    "body{font:14px system-ui,sans-serif;margin:1.5em;background:#fff;color:#222}"
    "table{border-collapse:collapse}th{text-align:left}audio{height:32px;display:block}"
    "td,th{padding:.3em 1.2em .3em 0;border-bottom:1px solid #ddd}"
)


class _Row(NamedTuple):
    outcome: str
    word: str
    closest: str
    confidence: float
    speaker: str
    path: str
    clip: int  # its place in the corpus


def save_mistakes(folder: Path, scored: Evaluated, words: Sequence[str], title: str) -> None:
    """Write the table and the page, the surest mistakes first. The page holds its own audio."""
    order = [*_HEADINGS, "right", "rightly rejected"]
    rows = sorted(_rows(scored, words), key=lambda r: (order.index(r.outcome), -r.confidence))
    save_table(folder / TABLE, _Row._fields[:-1], (row[:-1] for row in rows))
    wrong = sum(row.outcome in _HEADINGS for row in rows)
    parts = [
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>Mistakes</title>'
        f"<style>{_STYLE}</style><h1>Mistakes of {escape(title)}</h1>"
        f"<p>{wrong:,} of {len(rows):,} clips that the model had not trained on went wrong. "
        f"{TABLE} lists every clip. A sure mistake is often a wrong label.</p>"
    ]
    for outcome, heading in _HEADINGS.items():
        if own := [row for row in rows if row.outcome == outcome]:
            shown = f", of which the first {_PLAYED}" * (len(own) > _PLAYED)
            parts += [
                f"<h2>{heading}: {len(own):,}{shown}</h2><table><tr><th>listen<th>label"
                "<th>closest word<th>confidence<th>speaker<th>file",
                *(_played(row, scored) for row in own[:_PLAYED]),
                "</table>",
            ]
    (folder / PAGE).write_text("\n".join(parts), encoding="utf-8", errors="backslashreplace")


def _rows(scored: Evaluated, words: Sequence[str]) -> list[_Row]:
    rows, spoken = [], scored.clips.spoken
    columns = zip(scored.clips.items, scored.truth, scored.right, scored.accepted, strict=True)
    for clip, (item, truth, right, accepted) in enumerate(columns):
        if truth < 0:
            outcome = "false accept" if accepted else "rightly rejected"
        elif not spoken[clip]:
            outcome = "no speech"
        elif accepted:
            outcome = "right" if right else "wrong word"
        else:
            outcome = "false reject" if right else "wrong and rejected"
        closest = scored.decisions.closest[clip]
        word = words[closest] if spoken[clip] and closest >= 0 else ""
        confidence = round(float(scored.decisions.confidence[clip]), 4) if word else 0.0
        rows.append(_Row(outcome, item.word, word, confidence, item.speaker, item.path, clip))
    return rows


def _played(row: _Row, scored: Evaluated) -> str:
    samples = scored.clips[row.clip].around_word(0.25).samples[: _MAX_SECONDS * RATE]
    audio = base64.b64encode(to_wav(samples)).decode()
    cells = row.word, row.closest, f"{row.confidence:.2f}", row.speaker, row.path
    player = f'<audio controls src="data:audio/wav;base64,{audio}"></audio>'
    return f"<tr><td>{player}" + "".join(f"<td>{escape(cell)}" for cell in cells)
