"""Streams the samples of an Inspect log: a zip of JSON files (.eval), or one JSON object."""

import json
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from inspector.core.errors import InputError
from inspector.core.limits import MAX_RECORD_PARTS
from inspector.read.chunks import Chunk, Record, Warn
from inspector.read.containers import zipped
from inspector.read.containers.batching import Bad, chunks_of
from inspector.read.containers.folders import natural_order
from inspector.read.containers.json_files import json_steps
from inspector.read.containers.json_files.json_cursor import BadValue, Cursor
from inspector.read.containers.opened import open_bytes
from inspector.read.format import Format, Precedence, Reading, Sample, Start, own_fields
from inspector.read.formats.inspect_ai.samples import rows_of
from inspector.read.layout import Layout
from inspector.read.loose_values import record

_HEADERS = ("header.json", "_journal/start.json")  # The first is written only when the run ends.
_SAMPLE = re.compile(r"samples/(.*)_epoch_(\d{1,9})(/sample)?\.json", re.DOTALL)
_SPEC = re.compile(r'"eval"\s*:\s*\{')
_ENDINGS = {"started": "had not finished", "cancelled": "was cancelled", "error": "ended in an error"}
_AS_LOGGED = ("target", "error")
_NO_SAMPLES = "the Inspect log holds no samples: the run logged none, or had not got that far"


def _claims(start: Start) -> bool:
    if start.head.startswith(zipped.MAGIC):
        first_name = start.head[30:60]
        if start.path.suffix.lower() == ".eval" or first_name.startswith(b"_journal/"):
            return True
        with zipped.open_zip(start.path) as archive:
            return _HEADERS[0] in archive.namelist() and any(map(_SAMPLE.fullmatch, archive.namelist()))
    if not _SPEC.search(start.json_text) or '"task"' not in start.json_text:
        return False
    members = json_steps.first_members(start.json_text)
    # A member that the head cuts off is None.
    is_spec = "eval" in members and (members["eval"] is None or "task" in record(members["eval"]))
    return is_spec and bool(members.keys() & {"version", "plan"})


def _read(reading: Reading) -> Iterator[Chunk]:
    with open_bytes(reading.path) as file:
        if not file.head.startswith(zipped.MAGIC):
            text = file.as_text(reading.warn)
            early = json_steps.first_members(Start(reading.path).json_text)  # The samples may come first.
            rows = _json_rows(Cursor(text.stream), {"eval": early.get("eval")}, reading.warn)
            yield from chunks_of(rows, reading.warn, text.progress)
            return
        if file.gzipped:
            raise InputError("the file is a gzipped zip archive: decompress it first")
    with zipped.open_zip(reading.path) as archive:
        # A sample that was run again is there twice, and the later one holds.
        members = {member.filename: member for member in archive.infolist()}
        if not (name := next((name for name in _HEADERS if name in members), None)):
            raise InputError("the zip archive has no header.json, so it is not an Inspect log")
        header = record(_parsed(archive, members[name]))
        if not (samples := sorted(filter(None, map(_SAMPLE.fullmatch, members)), key=_by_epoch_and_id)):
            raise InputError(_NO_SAMPLES)
        _warn_if_partial({"status": "started"} | header if name == _HEADERS[1] else header, reading.warn)
        rows = (row for each in samples for row in _member_rows(archive, members, each, header))
        yield from chunks_of(rows, reading.warn, len(samples))


def _by_epoch_and_id(name: re.Match[str]) -> tuple[int, tuple[list[str | int], str]]:
    return int(name[2]), natural_order(PurePosixPath(name[1]))


def _parsed(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Any:
    content = zipped.read_member(archive, member)
    if len(content) > MAX_RECORD_PARTS and sum(map(content.count, b",[{")) > MAX_RECORD_PARTS:
        raise zipped.BadMember(
            f"{member.filename} has more than the limit of {MAX_RECORD_PARTS:,} commas and brackets"
        )
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise zipped.BadMember(f"{member.filename} is not valid JSON") from error


def _member_rows(
    archive: zipfile.ZipFile, members: dict[str, zipfile.ZipInfo], name: re.Match[str], header: Record
) -> Iterator[Record | Bad]:
    try:
        sample = record(_parsed(archive, members[name[0]]))
        # In the chunked form a sample is a folder, with its metadata apart.
        if name[3] and (metadata := members.get(name[0].removesuffix("sample.json") + "metadata.json")):
            sample["metadata"] = _parsed(archive, metadata)
        yield from rows_of(sample, header)
    except zipped.BadMember as error:
        yield Bad(str(error))


def _json_rows(cursor: Cursor, header: Record, warn: Warn) -> Iterator[Record | Bad]:
    count = 0
    cursor.peek_past_remarks()
    try:
        for key in json_steps.keys(cursor):
            if cursor.peek() != "[":
                header[key] = cursor.value()[0]
                continue
            for item in json_steps.items(cursor):
                if key == "samples":
                    count += 1
                    yield from _with_members(rows_of(item, header), record(item))
    except BadValue as error:
        cause = f"the value on line {cursor.line()} {error}"
        if not count:
            raise InputError(cause) from None
        warn(f"{cause}; only the {count:,} samples before it were read", None)
    else:
        if cursor.peek_past_remarks():
            raise InputError(f"more text follows the log, on line {cursor.line()}: keep one log in a file")
    if not count:
        raise InputError(_NO_SAMPLES)
    _warn_if_partial(header, warn)


def _with_members(rows: Iterator[Record | Bad], sample: Record) -> Iterator[Record | Bad]:
    """The first release read a JSON log as a plain table, and scripts may use the columns that it gave."""
    members = {name: value for name, value in sample.items() if name != "input"}
    for row in rows:
        if isinstance(row, Bad):
            yield row
        else:
            yield row | {
                k: v for k, v in members.items() if k not in row or (k in _AS_LOGGED and v is not None)
            }
        # The others hold every choice, so the first row alone has them.
        members = {name: members.get(name) for name in _AS_LOGGED if name in members}


def _warn_if_partial(header: Record, warn: Warn) -> None:
    if ending := _ENDINGS.get(str(header.get("status"))):
        warn(f"the run {ending}, so samples may be missing", None)


def _layout(sample: Sample) -> Layout:
    """Inspect numbers the samples of every task from 1."""
    task = sample.batch.column("task")[0].as_py()
    return replace(own_fields(sample), id_scope="" if "task_id" in sample.given else str(task or ""))


FORMAT = Format("Inspect", Precedence.EXACT, claims=_claims, read=_read, layout=_layout)
