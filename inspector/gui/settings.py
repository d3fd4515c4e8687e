"""What the window remembers between runs, in one JSON file."""

import contextlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

from inspector.data.errors import FileError
from inspector.data.export import whole_file
from inspector.data.layouts.layout import Columns
from inspector.folders import config_folder

T = TypeVar("T")

FORMAT_VERSION = 1
_MOST_RECENT = 8


class Settings:
    """A file that is damaged gives the defaults; one from a newer version is also left as it is."""

    def __init__(self) -> None:
        self._path = config_folder() / "settings.json"
        self._values: dict[str, Any] = {}
        self._newer = False
        with contextlib.suppress(OSError, ValueError, TypeError, KeyError):
            stored = json.loads(self._path.read_text(encoding="utf-8"))
            self._newer = stored["format_version"] > FORMAT_VERSION
            self._values = {} if self._newer else stored

    def get(self, name: str, default: T) -> T:
        value = self._values.get(name)
        return value if isinstance(value, type(default)) else default

    def update(self, **values: object) -> None:
        self._values |= values | {"format_version": FORMAT_VERSION}
        if self._newer:
            return
        with contextlib.suppress(OSError, FileError):  # The window works in a read-only home too.
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with whole_file(self._path) as partial:
                partial.write_text(json.dumps(self._values, indent=1), encoding="utf-8")

    def recent(self) -> list[list[Path]]:
        """The sets of files that were open together, newest first."""
        stored: list[Any] = self.get("recent", [])
        return [[Path(str(path)) for path in files] for files in stored if isinstance(files, list)]

    def remember_files(self, paths: Sequence[Path]) -> None:
        files = [path.absolute() for path in paths]
        recent = [files, *(other for other in self.recent() if set(other) != set(files))][:_MOST_RECENT]
        self.update(recent=[list(map(str, each)) for each in recent], reopen=True)

    def mappings(self) -> dict[frozenset[str], Columns]:
        stored: list[Any] = self.get("mappings", [])
        with contextlib.suppress(TypeError, KeyError, ValueError):
            return {frozenset(each["columns"]): dict(each["mapping"]) for each in stored}
        return {}

    def remember_mapping(self, columns: Sequence[str], mapping: Columns) -> None:
        known = self.mappings() | {frozenset(columns): mapping}
        self.update(
            mappings=[{"columns": sorted(names), "mapping": dict(each)} for names, each in known.items()]
        )
