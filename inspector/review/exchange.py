"""Verdicts as JSON Lines, to share with a colleague."""

import json
from dataclasses import asdict
from pathlib import Path

from inspector.core.errors import FileError
from inspector.read.containers.reader import read_chunks
from inspector.review.store import VerdictStore
from inspector.review.verdicts import VERDICTS, Entry
from inspector.write import files

SUFFIXES = (".jsonl",)
FORMAT_VERSION = 1  # A line that names no version is of this one.
_REQUIRED = ("key", "verdict", "reviewer", "time")


def export_verdicts(store: VerdictStore, path: Path) -> int:
    """The whole history, so that a changed mind travels too."""
    files.check_target(path, SUFFIXES, [store.path])
    if path.exists():
        _refuse_unless_export(path)
    entries = store.history()
    with files.whole_file(path) as partial, partial.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(json.dumps(asdict(entry)) + "\n" for entry in entries)
    return len(entries)


def _refuse_unless_export(path: Path) -> None:
    try:
        read_verdicts(path)
    except FileError as error:
        raise FileError(path, "it exists and is not an export of verdicts; choose another name") from error


def _entry(record: dict[str, object]) -> Entry:
    if record.get("format_version") not in (None, FORMAT_VERSION, str(FORMAT_VERSION)):
        raise ValueError(f"it is from a newer version (format {record['format_version']})")
    values = {name: "" if record.get(name) is None else str(record[name]) for name in (*_REQUIRED, "note")}
    values |= {name: values[name].strip() for name in _REQUIRED}
    if missing := [name for name in _REQUIRED if not values[name]]:
        raise ValueError(f"it has no {missing[0]}")
    entry = Entry(**values | {"verdict": values["verdict"].lower()})
    if entry.verdict not in VERDICTS:
        raise ValueError(f"its verdict {entry.verdict!r} is not one of {', '.join(VERDICTS)}")
    try:
        entry.microseconds  # noqa: B018
    except (ValueError, OverflowError):
        raise ValueError(f"its time {entry.time!r} is not ISO 8601, as in 2026-01-31T09:30:00Z") from None
    return entry


def read_verdicts(path: Path) -> list[Entry]:
    """All or nothing: a verdict that was skipped would be lost without anyone noticing."""

    def refuse(cause: str, row: int | None) -> None:
        if row is not None:
            raise FileError(path, f"{cause}; nothing was imported")

    if path.is_file() and path.stat().st_size == 0:  # The export of an empty store.
        return []
    entries = []
    for chunk in read_chunks(path, refuse):
        for row, record in zip(chunk.rows.tolist(), chunk.batch.to_pylist(), strict=True):
            try:
                entries.append(_entry({name.lower(): value for name, value in record.items()}))
            except ValueError as error:
                refuse(f"record {row + 1}: {error}", row)
    return entries


def import_verdicts(store: VerdictStore, path: Path) -> str:
    entries = read_verdicts(path)
    added = store.merge(entries) if entries else 0
    return f"Imported {added:,} new of {len(entries):,} entries into {store.path}"
