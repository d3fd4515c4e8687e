"""Steps into one large JSON document, for formats that know where its records are."""

import contextlib
import io
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from inspector.core.errors import InputError
from inspector.read.chunks import Warn
from inspector.read.containers.json_files.json_cursor import BadValue, Cursor
from inspector.read.containers.opened import open_bytes


@contextlib.contextmanager
def document(path: Path, warn: Warn) -> Iterator[tuple[Cursor, Callable[[], float]]]:
    """A cursor at the start of the file, and the share read so far. The caller reads one whole value."""
    with open_bytes(path) as file:
        cursor = Cursor(file.as_text(warn).stream)
        cursor.peek_past_remarks()
        try:
            yield cursor, file.progress
        except BadValue as error:
            raise InputError(f"the value on line {cursor.line()} {error}") from None
        if cursor.peek_past_remarks():
            raise InputError(f"line {cursor.line()} follows the end of the JSON document")


def _expect(cursor: Cursor, mark: str) -> None:
    if not cursor.take(mark):
        raise BadValue(f"lacks a {mark!r}" if cursor.peek() else "is cut off by the end of the file")


def _entries(cursor: Cursor, opening: str, closing: str) -> Iterator[None]:
    _expect(cursor, opening)
    while not cursor.take(closing):
        yield
        if cursor.peek() != closing:
            _expect(cursor, ",")


def keys(cursor: Cursor) -> Iterator[str]:
    """Each key of an object, with the cursor at its value, which the caller must read."""
    for _ in _entries(cursor, "{", "}"):
        key = str(cursor.value()[0])
        _expect(cursor, ":")
        yield key


def items(cursor: Cursor) -> Iterator[Any]:
    for _ in _entries(cursor, "[", "]"):
        yield cursor.value()[0]


def first_members(head: str) -> dict[str, Any]:
    """The members of the object that a file's head starts with. One that the head cuts off is None."""
    cursor = Cursor(io.StringIO(head, newline=""))
    members: dict[str, Any] = {}
    with contextlib.suppress(BadValue):
        for key in keys(cursor):
            members[key] = None
            members[key] = cursor.value()[0]
    return members


def is_one_value(head: str) -> bool:
    """False for JSON Lines, as far as a file's head shows."""
    cursor = Cursor(io.StringIO(head, newline=""))
    with contextlib.suppress(BadValue):
        cursor.value()
        return not cursor.peek_past_remarks()
    return True
