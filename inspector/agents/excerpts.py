"""Which of a task's excerpts an agent opened."""

from collections.abc import Iterable
from functools import cache

from inspector.agents.conduct.accesses import Access, Place, accesses, reaches
from inspector.agents.conduct.programs import Use
from inspector.core.records import Task, steps_from_json

CONTEXT_FOLDER = "setup_files/context"


def opened_excerpts(steps_json: str, task: Task) -> frozenset[int]:
    """Indices into `task.context`."""
    if not task.context:
        return frozenset()
    return frozenset().union(*openings(accesses(steps_from_json(steps_json)), task).values())


def openings(found: Iterable[Access], task: Task) -> dict[Place, frozenset[int]]:
    """The excerpts that each command opened, for those that opened any."""
    names = [f"{index:03}_{excerpt.path.replace('/', '__')}" for index, excerpt in enumerate(task.context)]
    folder = CONTEXT_FOLDER.split("/")

    @cache
    def read_by(use: Use) -> frozenset[int]:
        return frozenset(index for index, name in enumerate(names) if reaches(use, (*folder, name)))

    opened: dict[Place, frozenset[int]] = {}
    for use, place, _, ran in found:
        if ran and use.kind == "read" and read_by(use):
            opened[place] = opened.get(place, frozenset()) | read_by(use)
    return opened
