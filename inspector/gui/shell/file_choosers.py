"""Asking for files or a folder, beginning where the last ones were."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from inspector.gui.state.settings import Settings
from inspector.read.folder_tree import TABLE_ENDINGS
from inspector.views import SUFFIX
from scoring import languages

_PATTERNS = ";;".join(
    f"{title} ({' '.join(f'*{ending}' for ending in endings)})"
    for title, endings in (
        ("Tasks, generations and views", (*TABLE_ENDINGS, ".gz", SUFFIX)),
        ("Views", (SUFFIX,)),
        ("Source files", languages.ENDINGS),
        ("All files", ("",)),
    )
)


def _last_folder(settings: Settings) -> str:
    recent = settings.recent()
    return str(recent[0][0].parent) if recent and recent[0] else ""


def files(window: QWidget, settings: Settings) -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(
        window, "Open tasks and generations", _last_folder(settings), _PATTERNS
    )
    return list(map(Path, names))


def folder(window: QWidget, settings: Settings) -> Path | None:
    title = "Add a folder of results, tasks or source files"
    name = QFileDialog.getExistingDirectory(window, title, _last_folder(settings))
    return Path(name) if name else None
