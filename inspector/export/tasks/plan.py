"""Which records of which files an export of tasks keeps."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from inspector.core.errors import InputError
from inspector.study import Study
from inspector.table.join_report import FileReport
from inspector.table.rows import Mask, Rows

HARBOR = "Harbor tasks"
_OWN_WORDS = ("tag", "note")
_TASK_TEXTS = ("prompt", "reference", "before", "context")


@dataclass(frozen=True, eq=False)
class Holder:
    """A file with tasks in it, and the task of each record that was read from it."""

    file: FileReport
    tasks: Rows
    positions: Rows | None  # None for a file of tasks alone, whose records follow one another.


@dataclass(frozen=True, eq=False)
class Plan:
    study: Study
    holders: tuple[Holder, ...]
    numbers: Rows  # The task of each entry in the dataset's store.
    task_of_row: Rows
    # By task:
    kept: Mask
    dropped: Mask
    archived: Mask  # Before this export.

    @property
    def is_harbor(self) -> bool:
        """A packed set: unpacked tasks are folders, and are copied as such."""
        return all(each.file.layout == HARBOR and not is_unpacked(each.file.path) for each in self.holders)

    @property
    def needs_folder(self) -> bool:
        return self.is_harbor or len(self.holders) > 1 or self.holders[0].file.path.is_dir()

    def own_reasons(self) -> dict[int, str]:
        """What the user's tags and notes say of the dropped tasks."""
        study, words = self.study, dict[int, dict[str, None]]()
        rows = np.flatnonzero(self.dropped[self.task_of_row])
        for name in (name for name in map(study.own_name, _OWN_WORDS) if name in study.fields()):
            values = study.values(name, rows).to_pylist()
            for task, value in zip(self.task_of_row[rows].tolist(), values, strict=True):
                for each in filter(None, value if isinstance(value, list) else [value]):
                    words.setdefault(task, {})[each] = None
        return {task: "; ".join(said) for task, said in words.items()}


def is_unpacked(path: Path) -> bool:
    return path.is_dir() and (any(path.glob("*/instruction.md")) or (path / "instruction.md").is_file())


def _task_numbers(study: Study) -> Rows:
    """One number for all the store's entries that are the same task, as under several templates."""
    store = study.dataset.tasks
    ids, places = store.labels("id"), np.array(store.extra_position, dtype=np.int64)
    apart = len(ids.names) + np.where(places < 0, len(store.extras) + np.arange(len(store)), places)
    keys = np.where(ids.among(study.dataset.report.repeated), apart, ids.codes)
    return np.unique(keys, return_inverse=True)[1]


def _holders(study: Study, numbers: Rows) -> list[Holder]:
    dataset = study.dataset
    places = np.array(dataset.tasks.extra_position, dtype=np.int64)
    listed = np.zeros(len(dataset.tasks.extras), dtype=np.int64)
    listed[places[places >= 0]] = numbers[places >= 0]
    holders, start = [], 0
    for code, file in enumerate(dataset.report.files):
        if file.tasks:
            holders.append(Holder(file, listed[start : start + file.tasks], None))
            start += file.tasks
        elif any(map(file.columns.get, _TASK_TEXTS)):
            rows = np.flatnonzero(dataset.source.codes == code)
            tasks = numbers[dataset.task_index[rows]]
            if not np.isin(tasks, listed).all():
                holders.append(Holder(file, tasks, dataset.position[rows]))
    # Beside a Harbor set, an agent's answers to other tasks are no tasks of the set.
    return [each for each in holders if each.file.layout == HARBOR] or holders


def plan(study: Study, rows: Rows) -> Plan:
    """A task is kept if any of its rows is among `rows`. One that was archived stays so."""
    numbers = _task_numbers(study)
    holders = _holders(study, numbers)
    if not holders:
        raise InputError("the open files hold answers but no tasks; open the file of tasks with them")
    held, passing, archived = np.zeros((3, len(numbers)), dtype=bool)
    task_of_row = numbers[study.dataset.task_index]
    passing[task_of_row[rows]] = True
    archived[numbers[~study.dataset.tasks.labels("excluded").missing()]] = True
    for holder in holders:
        held[holder.tasks] = True
        if holder.file.layout == HARBOR and holder.file.path.name == "archive.parquet":
            archived[holder.tasks] = True
    live = held & ~archived
    if not (live & passing).any():
        raise InputError("no task passes the filter" + (", but for archived ones" if archived.any() else ""))
    return Plan(study, tuple(holders), numbers, task_of_row, live & passing, live & ~passing, held & archived)
