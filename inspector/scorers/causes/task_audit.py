"""What is true of a task whatever the answer: the names it needs, and whether it is a fair test."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from inspector.core.records import Task
from inspector.scorers.causes.declarations import is_declared
from inspector.scorers.causes.libraries import Libraries
from inspector.scorers.causes.provenance import Shown, Sources, excerpt_words, name_spans, names
from scoring import cceval

NEEDED_NAMES = {
    "in_prompt": "The reference needs no name beyond the prompt as sent, the language and its libraries.",
    "retrieved": "Every other name that it needs was sent, in an excerpt or other context.",
    "not_sent": "It needs a name that the task has, but that was not sent.",
    "not_retrieved": "It needs a name that is nowhere.",
}
_NEED = {"ignored_context": "retrieved", "not_sent": "not_sent", "retrieval_miss": "not_retrieved"}
_NEARBY = 120  # Characters on each side of a name that tell its role.
_TELLING_LENGTH = 20  # A shorter reference, such as `size();`, turns up in other files by chance.


@dataclass(frozen=True)
class TaskAudit:
    sources: Sources
    names: list[str]  # Of the reference, as scored.
    reference: str  # As scored.
    reference_fails: bool
    reference_terminates: bool
    empty_passes: bool
    leaking_excerpts: list[int]
    _declared: dict[str, bool] = field(default_factory=dict)

    def cause_of_lacking(self, name: str, shown: Shown) -> str | None:
        """For a name of the reference. None for a built-in, which nobody has to be shown."""
        origin = shown.origin(name)
        if origin == "built_in":
            return None
        # Another file's variable of the same name is no clue, but a use further down in this one is.
        if origin != "prompt" and self._declares(name) and not shown.is_in_suffix(name):
            return "declared"
        if origin != "nowhere":
            if shown.is_withheld(name):
                return "not_sent"
            return "ignored_prompt" if shown.is_in_prompt(name) else "ignored_context"
        return "library" if self.library_of(name) else "retrieval_miss"

    def _declares(self, name: str) -> bool:
        if name not in self._declared:
            self._declared[name] = is_declared(name, *self._around(name), self.sources.task.language)
        return self._declared[name]

    def library_of(self, name: str) -> str:
        return self._libraries.owner(self._around(name)[0])

    @cached_property
    def _libraries(self) -> Libraries:
        return Libraries(self.sources.task)

    @cached_property
    def _first_uses(self) -> dict[str, int]:
        spans = name_spans(self.reference, self.sources.task.language)
        return {name: start for start, _, name in reversed(spans)}

    def _around(self, name: str) -> tuple[str, str]:
        start = self._first_uses.get(name, 0)
        before = self.sources.task.prompt[-_NEARBY:] + self.reference[max(0, start - _NEARBY) : start]
        return before[-_NEARBY:], self.reference[start + len(name) : start + len(name) + _NEARBY]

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
    return TaskAudit(
        sources,
        wanted,
        own.scored_reference,
        reference_fails=not own.em,
        reference_terminates=own.terminated,
        empty_passes=not own.scored_reference.strip(),
        leaking_excerpts=_leaks(task, own.scored_reference, wanted) if wanted else [],
    )


@lru_cache(maxsize=16)
def as_shown(task: Task, profile: str, sent: str | None) -> Shown:
    """Samples, and often models, share a text sent."""
    return Shown(audit_task(task, profile).sources, sent)


@lru_cache(maxsize=16)
def needed_names(task: Task, profile: str, sent: str | None) -> str | None:
    audit, shown = audit_task(task, profile), as_shown(task, profile, sent)
    if shown.has_no_prompt:
        return None
    found = "in_prompt"
    # The worst case first, which spares a search of the text sent for the other names.
    for name in sorted(audit.names, key=lambda name: audit.sources.origin(name) != "nowhere"):
        found = _NEED.get(audit.cause_of_lacking(name, shown) or "", found)
        if found in ("not_retrieved", "not_sent"):
            break
    return found


def _leaks(task: Task, reference: str, wanted: list[str]) -> list[int]:
    answer = squeezed(reference)
    if len(answer) < _TELLING_LENGTH:
        answer = squeezed(task.prompt.rpartition("\n")[2]) + answer
    longest = max(wanted, key=len)
    return [
        index
        for index, excerpt in enumerate(task.context)
        if longest in excerpt.text and answer in squeezed(excerpt.text)
    ]


def squeezed(text: str) -> str:
    return "".join(text.split())
