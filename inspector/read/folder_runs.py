"""Which files of a folder make one run. A run is given as the names that lead to it from the folder."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

Place = tuple[str, ...]


class Answers(NamedTuple):
    place: Place
    tasks: tuple[int, ...]  # Hashes of the first that it answers.


def _answered_twice(files: Sequence[Answers]) -> bool:
    """Files of one task each that lie side by side are samples, not runs."""
    owners: dict[int, Place] = {}
    for file in files:
        owner = file.place if len(file.tasks) > 1 else file.place[:-1]
        if any(owners.setdefault(task, owner) != owner for task in file.tasks):
            return True
    return False


def _task_count(files: Sequence[Answers]) -> int:
    return len({task for file in files for task in file.tasks})


def runs_of(files: Sequence[Answers], run: Place = ()) -> Iterator[tuple[Place, Place]]:
    """Each file's run: its sub-folder, divided further for as long as a task is answered twice."""
    depth = len(run)
    below: dict[str, list[Answers]] = defaultdict(list)
    for file in files:
        below[file.place[depth] if depth < len(file.place) else ""].append(file)
    one_task_each = all(_task_count(each) == 1 for each in below.values()) and _task_count(files) > 1
    twice = _answered_twice(files)
    loose = [file for file in files if len(file.place) <= depth + 1]
    if one_task_each or (depth and not twice):
        yield from ((file.place, run) for file in files)
        return
    apart = _answered_twice(loose)
    for name, each in below.items():
        if len(each[0].place) > depth + 1:
            yield from runs_of(each, (*run, name))
        else:
            yield from ((file.place, file.place if apart and len(file.tasks) > 1 else run) for file in each)


def run_depth(code: Sequence[Place]) -> int:
    """How many leading folders of a source file's path name its run, and so are no part of its id.

    Sub-folders are runs if they mostly hold the same names, and are no more than those names:
    many folders that each hold a `solution.py` are tasks.
    """
    depth = 0
    while all(len(place) > depth + 1 for place in code):
        folders = {place[depth] for place in code}
        depth += 1
        if len(folders) > 1:
            names = len({place[depth:] for place in code})
            return depth if len(folders) <= names <= len(code) * 0.75 else 0
    return 0
