"""What lies in a folder of any files, at any depth."""

import itertools
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from inspector.core.errors import InputError
from inspector.read import registry
from inspector.read.chunks import ignore
from inspector.read.containers.folders import is_hidden, natural_order
from inspector.read.containers.parquet import find_shards
from inspector.read.containers.reader import separate_tables
from inspector.read.formats.source_code import is_source

TABLE_ENDINGS = (".parquet", ".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".eval", ".arrow")
_INSTALLED = ("__pycache__", "node_modules", "site-packages")
_MOST_TRIED = 20


@dataclass(slots=True)
class Tree:
    tables: list[Path] = field(default_factory=list)  # Files, and folders that are read as one.
    code: list[Path] = field(default_factory=list)
    others: list[Path] = field(default_factory=list)


def _is_table(path: Path) -> bool:
    return path.name.lower().removesuffix(".gz").endswith(TABLE_ENDINGS)


def _shown(path: Path) -> bool:
    return not is_hidden(Path(path.name)) and path.name not in _INSTALLED


def _holds_answers(path: Path) -> bool:
    try:
        return registry.recognise(path, frozenset(), lambda _: {}, ignore).layout.has_answers
    except InputError:
        return False


def _files_outside(folder: Path, taken: set[str]) -> Iterator[Path]:
    for entry in folder.iterdir():
        if entry.name not in taken and _shown(entry):
            yield from entry.rglob("[!.]*") if entry.is_dir() else [entry]


def is_mixed(path: Path) -> bool:
    """Whether it is a folder that no one format reads, or one whose format would leave answers out."""
    if not path.is_dir():
        return False
    parts = registry.folder_format(path)[1] or find_shards(path)
    if not parts:
        return True
    if any(not part.is_relative_to(path) or path in (part, part.parent) for part in parts):
        return False
    taken = {part.relative_to(path).parts[0] for part in parts}
    tables = (file for file in _files_outside(path, taken) if _is_table(file) and file.is_file())
    return any(map(_holds_answers, itertools.islice(tables, _MOST_TRIED)))


def _is_one_table(folder: Path) -> bool:
    claimed = registry.folder_format(folder)[1] or any(folder.glob("[!.]*.parquet"))
    return bool(claimed or any(folder.glob("*=*/*.parquet"))) and not is_mixed(folder)


def walk(root: Path) -> Tree:
    """In natural order. A folder that links reach twice is entered once."""
    tree, entered = Tree(), {os.path.realpath(root)}
    waiting = _entries(root)
    while waiting:
        path = waiting.pop()
        if not path.is_dir():
            kind = tree.tables if _is_table(path) else tree.code if is_source(path) else tree.others
            (kind if path.is_file() else tree.others).append(path)
        elif (real := os.path.realpath(path)) not in entered and not _leads_back(path, real, root):
            entered.add(real)
            try:
                if _is_one_table(path):
                    tree.tables += [path] if registry.folder_format(path)[0] else separate_tables(path)
                else:
                    waiting += _entries(path)
            except OSError:
                tree.tables.append(path)  # Reading it fails, and says why.
    return tree


def _leads_back(path: Path, real: str, root: Path) -> bool:
    """A link such as `latest` must not name a run, and one to a parent must not widen the folder."""
    if not path.is_symlink():
        return False
    return Path(real).is_relative_to(root.resolve()) or root.resolve().is_relative_to(real)


def _entries(folder: Path) -> list[Path]:
    return sorted(filter(_shown, folder.iterdir()), key=lambda p: natural_order(Path(p.name)), reverse=True)
