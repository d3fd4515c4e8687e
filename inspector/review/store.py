"""The verdicts file: SQLite, append-only, and never touched unless it is whole and of a known version."""

import contextlib
import sqlite3
import time
from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass
from pathlib import Path

from inspector.core.errors import FileError
from inspector.core.folders import data_folder
from inspector.review.verdicts import LAST_MOMENT, Entry, Ledger, time_text

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"CGIV")
_WAIT_FOR_OTHERS_SECONDS = 20
_SCHEMA = (
    """CREATE TABLE verdicts (
        id INTEGER PRIMARY KEY, key TEXT NOT NULL, verdict TEXT NOT NULL, reviewer TEXT NOT NULL,
        time TEXT NOT NULL, note TEXT NOT NULL, microseconds INTEGER NOT NULL,
        UNIQUE (key, reviewer, microseconds, verdict, note))""",
    """CREATE TABLE samples (
        id INTEGER PRIMARY KEY, population TEXT NOT NULL, seed INTEGER NOT NULL, flagged INTEGER NOT NULL,
        unflagged INTEGER NOT NULL, reviewer TEXT NOT NULL, time TEXT NOT NULL)""",
    *(
        f"CREATE TRIGGER no_{action}_{table} BEFORE {action} ON {table} BEGIN SELECT RAISE(ABORT, 'append-only'); END"
        for table in ("verdicts", "samples")
        for action in ("update", "delete")
    ),
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)
_MARK = "SELECT id, key, microseconds FROM verdicts"
_INSERT = "INSERT OR IGNORE INTO verdicts (key, verdict, reviewer, time, note, microseconds) VALUES (?, ?, ?, ?, ?, ?)"


@dataclass(frozen=True, slots=True)
class SamplePlan:
    """With the rows that `population` stands for, this fixes the sample."""

    population: str
    seed: int
    flagged: int
    unflagged: int


def default_path() -> Path:
    return data_folder() / "verdicts.sqlite"


class VerdictStore:
    """Each call is one transaction. A write is on disk when it returns, and otherwise raises FileError."""

    def __init__(self, path: Path | None = None, must_exist: bool = False) -> None:
        self.path = path or default_path()
        self.must_exist = must_exist  # Also once it has been seen: a lost file is never begun again.
        self._newest: tuple[int, str, int] | None = None  # The last entry seen, which can never go away.
        self._checked: tuple[int, int] | None = None

    @contextlib.contextmanager
    def _transaction(self, writing: bool) -> Iterator[sqlite3.Connection | None]:
        """Gives None for reading a file that holds nothing yet."""
        try:
            if self.must_exist and not (self.path.exists() and self.path.stat().st_size):
                raise self._loss("moved, deleted or emptied")
            if not writing and not self.path.exists():
                yield None
                return
            if writing:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            connection = sqlite3.connect(self.path.absolute(), _WAIT_FOR_OTHERS_SECONDS, isolation_level=None)
            with contextlib.closing(connection):
                connection.text_factory = bytes.decode  # So that bad text is a UnicodeDecodeError.
                connection.execute("PRAGMA synchronous = EXTRA")
                connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                is_new = self._check(connection)
                for statement in _SCHEMA if is_new and writing else ():
                    connection.execute(statement)
                is_empty = is_new and not writing
                yield None if is_empty else connection
                newest = (
                    None if is_empty else connection.execute(f"{_MARK} ORDER BY id DESC LIMIT 1").fetchone()
                )
                connection.execute("COMMIT")
            self._checked, self._newest, self.must_exist = self._state(), newest, not is_empty
        except UnicodeDecodeError as error:
            raise self._refusal("it is damaged") from error
        except (sqlite3.Error, OSError) as error:
            if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT")):
                raise self._refusal("it is damaged, or is not a verdicts file") from error
            doing = "nothing was saved" if writing else "the verdicts cannot be read"
            raise FileError(self.path, f"{doing}: {getattr(error, 'strerror', None) or error}") from error

    def _state(self) -> tuple[int, int]:
        status = self.path.stat()
        return status.st_size, status.st_mtime_ns

    def has_changed(self) -> bool:
        """Whether someone else has written or removed the file since this object last used it."""
        try:
            return self._state() != self._checked
        except OSError:
            return self.must_exist

    def _loss(self, how: str) -> FileError:
        advice = "put it back, or choose a file with Triage › Use another verdicts file"
        return FileError(self.path, f"it was {how}, and nothing is saved until you {advice}")

    def _refusal(self, cause: str) -> FileError:
        return FileError(self.path, f"{cause}; it was left untouched")

    def _check(self, connection: sqlite3.Connection) -> bool:
        """Whether the file is still empty."""
        owner, version = (
            connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")
        )
        if self.path.stat().st_size == 0:
            return True
        if owner != _APPLICATION_ID or version < 1:
            raise self._refusal("it is not a verdicts file")
        if version > FORMAT_VERSION:
            raise self._refusal(
                f"it is from a newer version (format {version}; this one reads {FORMAT_VERSION})"
            )
        if self._checked != self._state():
            connection.execute("SELECT * FROM sqlite_master").fetchall()  # The check below passes bad text.
            if connection.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
                raise self._refusal("it is damaged")
        if (seen := self._newest) and connection.execute(
            f"{_MARK} WHERE id = ?", seen[:1]
        ).fetchone() != seen:
            raise self._loss("replaced by a file that lacks some of its verdicts")
        return False

    def history(self) -> list[Entry]:
        """Every entry, oldest first."""
        with self._transaction(writing=False) as connection:
            query = "SELECT key, verdict, reviewer, time, note FROM verdicts ORDER BY microseconds, id"
            return [Entry(*row) for row in connection.execute(query)] if connection else []

    def ledger(self) -> Ledger:
        return Ledger().updated(self.history())

    def record(self, reviewer: str, said: Iterable[tuple[str, str, str]]) -> list[Entry]:
        """Adds (key, verdict, note) as of now, and after the reviewer's last word even if the clock is behind."""
        entries = []
        with self._transaction(writing=True) as connection:
            assert connection
            for key, verdict, note in said:
                query = "SELECT max(microseconds) FROM verdicts WHERE key = ? AND reviewer = ?"
                last = connection.execute(query, (key, reviewer)).fetchone()[0] or 0
                moment = max(time.time_ns() // 1000, last + 1)
                if moment > LAST_MOMENT:
                    raise self._refusal(
                        f"{reviewer}'s verdict on {key} has the last possible date, so none can follow"
                    )
                entries.append(Entry(key, verdict, reviewer, time_text(moment), note))
                connection.execute(_INSERT, (*astuple(entries[-1]), moment))
        return entries

    def merge(self, entries: Iterable[Entry]) -> int:
        """Adds entries with their own reviewers and times, and gives how many were new."""
        with self._transaction(writing=True) as connection:
            assert connection
            return connection.executemany(_INSERT, ((*astuple(e), e.microseconds) for e in entries)).rowcount

    def plans(self) -> list[SamplePlan]:
        with self._transaction(writing=False) as connection:
            query = "SELECT population, seed, flagged, unflagged FROM samples ORDER BY id"
            return [SamplePlan(*row) for row in connection.execute(query)] if connection else []

    def record_plan(self, reviewer: str, plan: SamplePlan) -> None:
        with self._transaction(writing=True) as connection:
            assert connection
            values = (*astuple(plan), reviewer, time_text(time.time_ns() // 1000))
            connection.execute("INSERT INTO samples VALUES (NULL, ?, ?, ?, ?, ?, ?)", values)
