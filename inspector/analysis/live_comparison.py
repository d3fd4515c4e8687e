"""All that the window shows of one answer against its reference."""

import threading
from concurrent.futures import wait
from typing import NamedTuple

from inspector.analysis.comparison import Comparison, compare
from inspector.analysis.explanation import Explanation, explain
from inspector.analysis.stages import Stage, stages
from inspector.data.errors import Cancelled
from inspector.data.records import Task
from inspector.rescoring import live
from inspector.rescoring.pool import LocalPool
from inspector.rescoring.profiles import Profiles
from scoring import cceval

_MOST_CHARACTERS_HERE = 60_000
_POLL_SECONDS = 0.02


class Compared(NamedTuple):
    score: cceval.Score
    comparison: Comparison
    explanation: Explanation
    stages: list[Stage]


def _compared(task: Task, text: str, profiles: Profiles, sent: str | None) -> Compared | None:
    score = live.cceval_score(task, text, profiles)
    if score is None:
        return None
    profile = profiles.cceval_for(task.kind)
    return Compared(
        score,
        compare(text, task.reference or "", score),
        explain(task, text, score, profile, sent),
        stages(task, text, score, profile),
    )


def live_comparison(
    task: Task, text: str, profiles: Profiles, sent: str | None, cancel: threading.Event
) -> Compared | None:
    """Parsing holds Python's lock and cannot be interrupted, so a huge row gets a process of its own."""
    if len(task.prompt) + len(text) <= _MOST_CHARACTERS_HERE:
        return _compared(task, text, profiles, sent)
    pool = LocalPool(1, polite=True)
    try:
        future = pool.submit(_compared, task, text, profiles, sent)
        while not wait([future], _POLL_SECONDS).done:
            if cancel.is_set():
                raise Cancelled
        return future.result()
    finally:
        pool.shutdown(cancel_futures=True)
