"""Harbor's trace export: a row for each episode of a trial, holding the conversation so far."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

import numpy as np
import pyarrow as pa

from inspector.agents import turns
from inspector.read.chunks import Chunk, Warn
from inspector.read.format import Format, Precedence, Sample
from inspector.read.harbor import agent_runs
from inspector.read.harbor.agent_runs import column, values
from inspector.read.layout import Layout

_TRIAL = ("trial_name", "task", "model", "run_id")
_NUMBER = re.compile(r"[0-9]{1,18}")


def _episodes(chunk: Chunk) -> Iterator[tuple[tuple[str, ...], int, int]]:
    """The trial, episode number and row of each row that names its trial."""
    cells = (values(chunk.batch, name) for name in ("episode", *_TRIAL))
    for row, episode, *trial in zip(chunk.rows.tolist(), *cells, strict=True):
        if trial[0] not in (None, ""):
            number = _NUMBER.search(str(episode))
            yield tuple(map(str, trial)), int(number[0]) if number else -1, row


def _superseded(chunks: Iterable[Chunk]) -> frozenset[int]:
    last: dict[tuple[str, ...], tuple[int, int]] = {}
    rows = set()
    for chunk in chunks:
        for trial, episode, row in _episodes(chunk):
            last[trial] = max(last.get(trial, (-1, -1)), (episode, row))
            rows.add(row)
    return frozenset(rows.difference(row for _, row in last.values()))


def recognise(sample: Sample) -> Layout | None:
    schema, given = sample.batch.schema, sample.given
    if given.get("completion") or not (
        column(schema, "conversations") and column(schema, "trial_name", "episode")
    ):
        return None
    superseded = cache(lambda: _superseded(sample.reread()))  # A trial's last episode can be anywhere.

    def prepare(chunk: Chunk, warn: Warn) -> Chunk:
        earlier = superseded()
        keep = np.array([row not in earlier for row in chunk.rows.tolist()], dtype=bool)
        if not keep.all() and min(earlier) in chunk.rows:
            count = f"{len(earlier):,} earlier episode{' was' if len(earlier) == 1 else 's were'}"
            warn(f"{count} set aside; each trial is scored on its last episode", None)
        batch = chunk.batch.filter(pa.array(keep))
        cells = values(batch, "conversations")
        answers = [agent_runs.recover(turns.from_conversation, cell) for cell in cells]
        batch = agent_runs.with_answers(batch, answers, "conversations")
        return replace(chunk, batch=batch, rows=chunk.rows[keep])

    columns = {
        "task_id": column(schema, "task", "task_name", "task_id", "path"),
        "run": column(schema, "model", "model_name"),
    }
    return Layout(columns | dict(given) | agent_runs.ANSWER_COLUMNS, "harbor", prepare=prepare)


FORMAT = Format("Harbor traces", Precedence.EXACT, layout=recognise)
