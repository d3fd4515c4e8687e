"""All that the window shows of one answer against its reference."""

import threading
from functools import partial
from typing import NamedTuple

from inspector.core.records import Case
from inspector.engine.workers.pool import run_apart
from inspector.explain.explanation import Explanation, explain
from inspector.explain.scored_diff import ScoredDiff, scored_diff
from inspector.explain.stages import Stage, stages
from inspector.scorers.causes.provenance import text_sent
from inspector.scorers.cceval import Cceval
from scoring import cceval

_MOST_CHARACTERS_HERE = 60_000


class Compared(NamedTuple):
    score: cceval.Score
    comparison: ScoredDiff
    explanation: Explanation
    stages: list[Stage]


def _compared(case: Case, comparer: Cceval) -> Compared:
    task, text, score = case.task, case.completion or "", comparer.compare(case)
    return Compared(
        score,
        scored_diff(text, task.reference or "", score),
        explain(task, text, score, comparer.profile, text_sent(case), case.truncated),
        stages(task, text, score, comparer.profile),
    )


def live_comparison(case: Case, comparer: Cceval, cancel: threading.Event) -> Compared | None:
    """Parsing holds Python's lock and cannot be interrupted, so a huge row gets a process of its own."""
    chosen = comparer.for_kind(case.task.kind)
    if chosen is None or chosen.why_not(case.task):
        return None
    job = partial(_compared, case, chosen)
    is_small = len(case.task.prompt) + len(case.completion or "") <= _MOST_CHARACTERS_HERE
    return job() if is_small else run_apart(job, cancel)
