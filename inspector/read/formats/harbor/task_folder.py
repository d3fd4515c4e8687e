"""Unpacked Harbor tasks, presented as the `path` and `task_binary` columns of a packed set."""

import io
import tarfile
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from inspector.agents.excerpts import CONTEXT_FOLDER
from inspector.core.errors import InputError
from inspector.read.chunks import Chunk
from inspector.read.containers.batching import Bad, gather
from inspector.read.containers.folders import is_hidden, natural_order
from inspector.read.format import Format, Precedence, Reading
from inspector.read.formats.harbor.tasks import recognise
from inspector.read.harbor.tarball import INSTRUCTION, NAMED_MEMBERS, check_size

_SCHEMA = pa.schema([("path", pa.large_string()), ("task_binary", pa.large_binary())])


def find_tasks(folder: Path) -> list[Path]:
    """The folder itself if it is a task, or else the tasks directly in it."""
    if (folder / INSTRUCTION).is_file():
        return [folder.resolve()]
    # task.toml also marks a task, so that one that has lost its instruction is reported.
    tasks = {path.parent for marker in (INSTRUCTION, "task.toml") for path in folder.glob(f"*/{marker}")}
    return sorted((task for task in tasks if not is_hidden(task.relative_to(folder))), key=natural_order)


def files_of(task: Path) -> list[Path]:
    return [*(task / name for name in NAMED_MEMBERS), *task.glob(f"{CONTEXT_FOLDER}/*")]


def read_tasks(reading: Reading) -> Iterator[Chunk]:
    tasks, warn = reading.parts, reading.warn
    done = 0

    def records() -> Iterator[tuple[dict[str, object], int] | Bad]:
        nonlocal done
        for task in tasks:
            name = task.name.encode(errors="replace").decode()
            try:
                blob = _pack(task)
            except InputError as error:
                yield Bad(f"{name}: {error}")
            except OSError as error:
                yield Bad(f"{name} cannot be read: {error.strerror or error}")
            else:
                yield {"path": name, "task_binary": blob}, len(blob)
            done += 1

    return gather(
        records(), lambda held: pa.RecordBatch.from_pylist(held, _SCHEMA), lambda: done / len(tasks), warn
    )


def _pack(task: Path) -> bytes:
    if task.is_symlink():
        raise InputError("the folder is a symbolic link, and links are not followed")
    if not (task / INSTRUCTION).exists():
        raise InputError(f"the task has no {INSTRUCTION}")
    names = list(NAMED_MEMBERS)
    if _is_linked(task, CONTEXT_FOLDER):
        raise InputError(f"{CONTEXT_FOLDER} is behind a symbolic link, and links are not followed")
    if (task / CONTEXT_FOLDER).is_dir():
        names += sorted(f"{CONTEXT_FOLDER}/{path.name}" for path in (task / CONTEXT_FOLDER).iterdir())
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as tar:
        for count, name in enumerate(names, start=1):
            if _is_linked(task, name):
                raise InputError(f"{name} is behind a symbolic link, and links are not followed")
            if (path := task / name).is_file():
                member = tarfile.TarInfo(name)
                member.size = path.stat().st_size
                check_size(count, packed.tell() + member.size)
                with path.open("rb") as content:
                    tar.addfile(member, content)
    return packed.getvalue()


def _is_linked(task: Path, name: str) -> bool:
    parts = name.split("/")
    return any(task.joinpath(*parts[:count]).is_symlink() for count in range(1, len(parts) + 1))


FORMAT = Format(
    "Harbor tasks",
    Precedence.EXACT,
    parts=find_tasks,
    files_of=files_of,
    follows_links=False,
    read=read_tasks,
    layout=recognise,
)
