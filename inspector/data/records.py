"""Tasks and answers as plain records. Worker processes import this, so it stays free of Arrow."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

TaskKind = Literal["plain", "harbor", "cyberseceval"]


class Excerpt(NamedTuple):
    """A piece of another file, retrieved as context."""

    path: str
    text: str
    score: float | None = None


@dataclass(frozen=True, slots=True)
class Task:
    id: str
    language: str = ""
    prompt: str = ""
    reference: str | None = None
    context: tuple[Excerpt, ...] = ()
    kind: TaskKind = "plain"
    prompt_is_code: bool = True
    before: str = ""  # The code that the ICD puts in front of an answer.
    origin: str | None = None  # What CyberSecEval computes BLEU against.
    file: str = ""
    repository: str = ""
    excluded: str = ""  # Why a Harbor set archived the task.


@dataclass(frozen=True, slots=True)
class Case:
    """One answer with its task. `completion` is None where there is nothing to score."""

    task: Task
    completion: str | None
    note: str = ""  # Why there is no completion.
