"""What is true of a task whatever the answer: the names it needs, and whether it is a fair test."""

from functools import lru_cache
from typing import NamedTuple

from inspector.core.records import Task
from inspector.scorers.causes.provenance import Sources, excerpt_words, names
from scoring import cceval

NEEDED_NAMES = {
    "in_prompt": "The reference needs no name beyond the prompt and the built-ins.",
    "retrieved": "Every other name that it needs is in an excerpt.",
    "not_retrieved": "It needs a name that is nowhere.",
}
_TELLING_LENGTH = 20  # A shorter reference, such as `size();`, turns up in other files by chance.


class TaskAudit(NamedTuple):
    sources: Sources
    names: list[str]  # Of the reference, as scored.
    needed_names: str
    reference_fails: bool
    reference_terminates: bool
    empty_passes: bool
    leaking_excerpts: list[int]

    def warnings(self) -> list[str]:
        found = []
        if self.reference_fails:
            found.append("The reference fails against itself.")
        if self.empty_passes:
            found.append("An empty answer passes.")
        if self.leaking_excerpts:
            found.append(f"The answer stands in {excerpt_words(self.leaking_excerpts)}.")
        return found


@lru_cache(maxsize=16)
def audit_task(task: Task, profile: str) -> TaskAudit:
    reference = task.reference or ""
    own = cceval.score(task.prompt, reference, reference, task.language, profile)
    sources, wanted = Sources(task), names(own.scored_reference, task.language)
    origins = set(map(sources.origin, wanted))
    needed = "not_retrieved" if "nowhere" in origins else "retrieved" if "excerpt" in origins else "in_prompt"
    return TaskAudit(
        sources,
        wanted,
        needed,
        reference_fails=not own.em,
        reference_terminates=own.terminated,
        empty_passes=not own.scored_reference.strip(),
        leaking_excerpts=_leaks(task, own.scored_reference, wanted) if wanted else [],
    )


def _leaks(task: Task, reference: str, wanted: list[str]) -> list[int]:
    answer = _squeezed(reference)
    if len(answer) < _TELLING_LENGTH:
        answer = _squeezed(task.prompt.rpartition("\n")[2]) + answer
    longest = max(wanted, key=len)
    return [
        index
        for index, excerpt in enumerate(task.context)
        if longest in excerpt.text and answer in _squeezed(excerpt.text)
    ]


def _squeezed(text: str) -> str:
    return "".join(text.split())
