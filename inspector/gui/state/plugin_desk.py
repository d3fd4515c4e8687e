"""The window's plug-ins: loaded in the background, and again whenever their files change."""

import threading
from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from inspector.core.errors import InputError
from inspector.core.scorer import Scorer
from inspector.engine import plugins
from inspector.engine.inputs import Inputs
from inspector.engine.table import ScoredTable
from inspector.gui.state.activity import Activity
from inspector.scorers.imported.sarif import is_sarif
from inspector.scorers.registry import Profiles
from inspector.table.dataset import Dataset
from inspector.views.setup import sources

_LOOK_MS = 500  # Polling also sees a file that an editor replaces, or that comes back.

Loaded = tuple[tuple[Scorer, ...], list[str]]


def _stamp(source: str) -> object:
    try:
        status = Path(source).stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def _load(
    named: Iterable[Any], installed: Iterable[Scorer], dataset: Dataset, cancel: threading.Event
) -> Loaded:
    """One that fails is told of, and costs the others nothing."""
    found: tuple[Scorer, ...] = ()
    troubles = []
    for each in named:
        try:
            more = tuple(dict.fromkeys((*found, *plugins.load([each], cancel))))
            ScoredTable(dataset, Profiles(plugins=more))  # It refuses a name that is taken.
            found = more
        except (InputError, OSError) as error:
            troubles.append(f"{'Findings are' if is_sarif(each) else 'A plug-in is'} left out: {error}")
    taken = {name for each in found for name in (each.name, *(field.name for field in each.fields))}
    free = (each for each in installed if taken.isdisjoint((each.name, *(f.name for f in each.fields))))
    return (*found, *free), troubles


class PluginDesk(Activity):
    loaded = Signal()

    def __init__(self, inputs: Inputs, parent: QObject) -> None:
        super().__init__(parent)
        self.named = sources(inputs.plugins)  # A broken one stays, so that mending it brings it back.
        self.installed: tuple[Scorer, ...] = ()
        self.scorers: tuple[Scorer, ...] = ()
        self.troubles: list[str] = []
        objects = (each for each in inputs.plugins if not isinstance(each, str | PathLike))
        self._given = (*inputs.profiles.plugins, *objects)
        self._dataset: Dataset | None = None
        self._seen: object = ((), [], ()) if not self._given else None
        self._timer = QTimer(self, interval=_LOOK_MS)
        self._timer.timeout.connect(self._look)
        self._timer.start()

    def applied_to(self, profiles: Profiles) -> Profiles:
        return replace(profiles, plugins=self.scorers)

    def serve(self, dataset: Dataset | None) -> None:
        self._dataset = dataset
        self._look()

    def add(self, source: str | Path) -> None:
        self.named = sources((*self.named, source))
        self._seen = None
        self._look()

    def remove(self, source: str) -> None:
        self.named = tuple(each for each in self.named if each != source)
        self._look()

    def toggle(self, source: str) -> None:
        (self.remove if source in self.named else self.add)(source)

    def _look(self) -> None:
        named, installed, dataset = self.named, self.installed, self._dataset
        state = named, [_stamp(each) for each in named], installed
        if dataset is not None and state != self._seen:
            self._seen = state
            self.begin(
                "Loading plug-ins",
                lambda cancel: _load((*self._given, *named), installed, dataset, cancel),
                self._take,
            )

    def _take(self, loaded: Loaded) -> None:
        self.scorers, self.troubles = loaded
        self.loaded.emit()
