"""Carrying out an export of tasks: all of its files appear, or none."""

import contextlib
import shutil
import tempfile
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from inspector.core.errors import Cancelled, FileError
from inspector.core.wording import counted
from inspector.export.tasks import harbor
from inspector.export.tasks.copying import between, copy_records
from inspector.export.tasks.plan import Holder, Plan, is_unpacked
from inspector.read import field_values, registry
from inspector.read.chunks import ignore
from inspector.read.containers import arrow, parquet
from inspector.read.containers.opened import open_bytes
from inspector.read.containers.reader import naming_the_file
from inspector.read.formats.harbor.task_folder import find_tasks
from inspector.table import schemas
from inspector.table.rows import Mask, Rows
from inspector.write.files import TABLE_SUFFIXES, check_target, whole_file
from inspector.write.overwriting import refuse_loss

_CHANGED = "it has changed since it was opened; open it again"
_NO_LAYOUT = "tasks cannot be written back in its layout ({}); export its rows instead"


@dataclass(frozen=True)
class Exported:
    kept: int
    dropped: int
    archived: int  # Before this export.
    paths: tuple[Path, ...]
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        before = f"; {self.archived:,} archived before stay so" if self.archived else ""
        wrote = ", ".join(map(str, self.paths)) if len(self.paths) < 3 else counted(len(self.paths), "file")
        return f"Kept {counted(self.kept, 'task')} and dropped {self.dropped:,}{before}. Wrote {wrote}"


def _tasks_by_position(plan: Plan, holder: Holder) -> Rows:
    """-1 where a record could not be read."""
    file, positions = holder.file, holder.positions
    if positions is None:
        found = registry.recognise(file.path, frozenset(), lambda _: file.given, ignore)
        places, ids = [], []
        for chunk in found.chunks:
            places.append(chunk.rows)
            ids += field_values.ids(schemas.at_path(chunk.batch, file.columns.get("task_id")))
        positions = np.concatenate(places)
        store = plan.study.dataset.tasks
        known = dict(
            zip(
                plan.numbers.tolist(),
                store.labels("id").to_arrow(np.arange(len(store))).to_pylist(),
                strict=True,
            )
        )
        if len(ids) != len(holder.tasks) or any(
            name and name != known[task] for name, task in zip(ids, holder.tasks.tolist(), strict=True)
        ):
            raise FileError(file.path, _CHANGED)
    tasks = np.full(positions.max(initial=-1) + 1, -1)
    tasks[positions] = holder.tasks
    if (plan.kept[tasks[positions]] != plan.kept[holder.tasks]).any():  # One record holds several tasks.
        raise FileError(file.path, _NO_LAYOUT.format(file.layout))
    return tasks


def _parts(plan: Plan, holder: Holder) -> list[tuple[Path, Rows]]:
    """The files behind a holder, each with the task of every record."""
    path = holder.file.path
    with naming_the_file(path):
        if path.is_dir():
            own = registry.folder_format(path)[0]
        else:
            with open_bytes(path) as file:
                own = None if file.head.startswith(arrow.MAGICS) else registry.file_format(path)
        if own and not is_unpacked(path):
            raise FileError(path, _NO_LAYOUT.format(holder.file.layout))
        tasks = _tasks_by_position(plan, holder)
        if not path.is_dir():
            return [(path, tasks)]
        if own:
            return [(task, tasks[place : place + 1]) for place, task in enumerate(find_tasks(path))]
        shards = parquet.find_shards(path)
        ends = np.cumsum([pq.read_metadata(shard).num_rows for shard in shards])
        return list(zip(shards, np.split(tasks, ends[:-1]), strict=True))


def _check(output: Path, targets: Sequence[Path], inputs: Sequence[Path]) -> None:
    for folder in (each for each in inputs if each.is_dir()):
        if output.resolve().is_relative_to(folder.resolve()):
            raise FileError(output, f"it is in the input folder {folder}; choose another place")
    if len(set(targets)) < len(targets):
        raise FileError(output, "two of the files that hold the tasks have one name; export each alone")
    for target in targets:
        refuse_loss(target, inputs)


def _copy_folders(
    plan: Plan, parts: Sequence[tuple[Path, Rows]], output: Path, advance: Callable[[int], None]
) -> None:
    if output.exists() and any(output.iterdir()):
        raise FileError(output, "the folder is not empty; unpacked tasks need a new one")
    with tempfile.TemporaryDirectory(prefix=".", dir=output.parent) as scratch:
        staged = Path(scratch, "tasks")
        for folder, tasks in parts:
            advance(1)
            if plan.kept[tasks[tasks >= 0]].any():
                shutil.copytree(folder, staged / folder.name, symlinks=True)
        staged.replace(output)


def _copy_file(plan: Plan, source: Path, tasks: Rows, target: Path, advance: Callable[[int], None]) -> None:
    keep = plan.kept[tasks] & (tasks >= 0)

    def wanted(start: int, end: int) -> Mask:
        advance(end - start)
        return between(keep, start, end, False).astype(bool)

    if copy_records(source, target, wanted) < len(keep):
        raise FileError(source, _CHANGED)


def _harbor_notes(parts: Sequence[tuple[Path, Rows]]) -> list[str]:
    opened = {path.resolve() for path, _ in parts}
    beside = {path.with_name(harbor.NAMES[1]) for path in opened} - opened
    return [
        f"{each} is not open, so its tasks are not in the new archive" for each in beside if each.is_file()
    ]


def check_output(plan: Plan, output: Path) -> None:
    """`output` is a folder if the plan needs one, and else a file with the ending of the original."""
    first = plan.holders[0].file.path
    if not plan.needs_folder:
        check_target(output, [first.suffix.lower()])
    elif output.is_file() or output.suffix.lower() in (*TABLE_SUFFIXES, ".json"):
        raise FileError(output, "these tasks are written as several files, so name a folder")
    elif not output.parent.is_dir():
        raise FileError(output, "its folder does not exist")


def export_tasks(
    plan: Plan,
    output: Path,
    *,
    reason: str = "",
    filter_text: str = "",
    progress: Callable[[int, int], None] | None = None,
    cancel: threading.Event | None = None,
) -> Exported:
    check_output(plan, output)
    first = plan.holders[0].file.path
    held = [(holder, part) for holder in plan.holders for part in _parts(plan, holder)]
    parts, inputs = [part for _, part in held], plan.study.dataset.paths
    done, total = 0, sum(len(tasks) for _, tasks in parts)

    def advance(records: int) -> None:
        nonlocal done
        if cancel is not None and cancel.is_set():
            raise Cancelled
        if progress is not None and (done + records) // 256 > done // 256:
            progress(min(done + records, total), total)
        done += records

    result = partial(Exported, int(plan.kept.sum()), int(plan.dropped.sum()), int(plan.archived.sum()))
    if any(path.is_dir() for path, _ in parts):
        if not all(path.is_dir() for path, _ in parts):
            raise FileError(first, "packed and unpacked tasks are open; export each set alone")
        _check(output, [], inputs)
        _copy_folders(plan, parts, output, advance)
        return result((output,))
    if plan.is_harbor:
        targets = [output / name for name in harbor.NAMES]
    elif plan.needs_folder:
        # A folder that is alone keeps its inside; among others it also keeps its name.
        roots = (h.file.path if len(plan.holders) == 1 else h.file.path.parent for h, _ in held)
        targets = [output / path.relative_to(root) for root, (path, _) in zip(roots, parts, strict=True)]
    else:
        targets = [output]
    _check(output, targets, inputs)
    notes: list[str] = []
    with contextlib.ExitStack() as stack:
        for target in targets:
            target.parent.mkdir(parents=True, exist_ok=True)
        if plan.is_harbor:
            own = {} if reason.strip() else plan.own_reasons()
            usual = reason.strip() or f"did not pass the filter {filter_text.strip()}".strip()
            harbor.write_set(
                plan,
                parts,
                [stack.enter_context(whole_file(target)) for target in targets],
                lambda task: own.get(task, usual) if task >= 0 else "could not be read",
                advance,
            )
            return result(tuple(targets), tuple(_harbor_notes(parts)))
        written = []
        for (holder, (source, tasks)), target in zip(held, targets, strict=True):
            if plan.kept[tasks[tasks >= 0]].any():  # A file with no records would not open.
                staged = stack.enter_context(whole_file(target))
                _copy_file(plan, source, tasks, staged, advance)
                _refuse_other_layout(holder, staged)
                written.append(target)
            elif target.exists():
                raise FileError(
                    target, "it is left from another export, and none of its tasks passes; remove it"
                )
    if reason.strip():
        notes.append("only a Harbor set has an archive, so the reason was not written")
    return result(tuple(written), tuple(notes))


def _refuse_other_layout(holder: Holder, staged: Path) -> None:
    """A tool's log may be known by what surrounds its records, and that is not copied."""
    file = holder.file
    if not file.path.is_dir():
        try:
            name = registry.recognise(staged, frozenset(), lambda _: file.given, ignore).layout.name
        except FileError:
            name = ""
        if name != file.layout:
            raise FileError(file.path, _NO_LAYOUT.format(file.layout))
