"""What cceval did to an answer, step by step."""

from itertools import zip_longest
from typing import NamedTuple

from inspector.core.records import Task
from inspector.explain.token_diff import Span
from scoring import cceval


class Stage(NamedTuple):
    title: str
    text: str = ""
    note: str = ""
    wrong: Span | None = None  # From the first difference to the end of its line.
    missing: Span | None = None


def stages(task: Task, completion: str, score: cceval.Score, profile: str) -> list[Stage]:
    statement, scored = completion[: score.cut], score.scored_completion
    uncut = "all of it" if score.terminated else "all of it: nothing ends it"
    given, wanted = (cceval.compared_lines(text, profile) for text in (scored, score.scored_reference))
    wrong, missing, verdict = _first_difference(given, wanted)
    found = [
        Stage("Raw completion", completion),
        Stage("First statement", note=uncut)
        if statement == completion
        else Stage("First statement", statement),
        Stage("Comments removed", note="none") if scored == statement else Stage("Comments removed", scored),
        Stage("Lines compared", "\n".join(given), verdict if given else "none", wrong=wrong),
        Stage("Against the reference", "\n".join(wanted), missing=missing),
    ]
    for name in cceval.PROFILES:
        if name != profile:
            other = cceval.score(task.prompt, completion, task.reference or "", task.language, name)
            if any(getattr(other, metric) != getattr(score, metric) for metric in cceval.METRICS):
                note = f"{'match' if other.em else 'no match'}, ES {other.es:.0f}, ID F1 {other.id_f1:.2f}"
                found.append(Stage(f"Under {name}", other.scored_completion, note))
    return found


def _first_difference(given: list[str], wanted: list[str]) -> tuple[Span | None, Span | None, str]:
    start = 0
    for number, (ours, theirs) in enumerate(zip_longest(given, wanted, fillvalue=""), 1):
        if ours != theirs:
            same = next(i for i, (a, b) in enumerate(zip_longest(ours, theirs)) if a != b)
            wrong, missing = (
                (start + same, start + len(line)) if len(line) > same else None for line in (ours, theirs)
            )
            return wrong, missing, f"differ from line {number}, column {same + 1}"
        start += len(ours) + 1
    return None, None, "equal"
