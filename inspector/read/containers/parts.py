"""What a path stands for on disk, so that nothing is read twice or written over."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from inspector.read.containers import harbor_folder, harbor_job, parquet


class Parts(NamedTuple):
    kind: Literal["tasks", "trials", "files"]
    paths: list[Path]

    def files(self) -> Iterator[Path]:
        for path in self.paths:
            if self.kind == "tasks":
                yield from harbor_folder.files_of(path)
            elif self.kind == "trials":
                yield from (path / name for name in harbor_job.FILES)
            else:
                yield path


def parts_of(path: Path) -> Parts:
    """A folder's tasks, trials or shards, or else the file itself."""
    if not path.is_dir():
        return Parts("files", [path])
    if tasks := harbor_folder.find_tasks(path):
        return Parts("tasks", tasks)
    if trials := harbor_job.find_trials(path):
        return Parts("trials", trials)
    return Parts("files", parquet.find_shards(path))


def identity(path: Path, follow_link: bool = True) -> object:
    """Equal for all names and links of one file, even one that does not exist yet."""
    try:
        status = path.stat(follow_symlinks=follow_link)
    except OSError:
        return os.path.realpath(path)
    # Some network drives number no file.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)


def without_repeats(paths: Sequence[Path]) -> dict[Path, frozenset[Path]]:
    """The paths that add something, in their order, each with the parts of it that are read elsewhere.

    A folder takes precedence over what is in it, so that the order of the paths does not name the runs.
    """
    found = {path: parts_of(path) for path in paths}
    any_file = not all(path.is_dir() for path in found)
    seen: set[object] = set()
    kept = {}
    for path in sorted(found, key=lambda path: (not path.is_dir(), -len(found[path].paths))):
        parts, repeats = found[path], set()
        for part in sorted(parts.paths, key=Path.is_symlink):
            own = identity(part, follow_link=parts.kind != "tasks")  # A link to a task is never read.
            if own in seen:
                repeats.add(part)
            seen.add(own)
        if any_file and parts.kind != "files":
            seen.update(identity(file) for file in parts.files() if file.exists())
        if not repeats or len(repeats) < len(parts.paths):
            kept[path] = frozenset(repeats)
    return {path: kept[path] for path in found if path in kept}
