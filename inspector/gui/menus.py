"""Making the menus from the tables of commands."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from inspector.gui.commands import Command, TabSpec

if TYPE_CHECKING:
    from inspector.gui.window import MainWindow

_FIRST_MENUS = ("File", "View", "Score")


class Menus(QObject):
    def __init__(self, window: "MainWindow", commands: Sequence[Command], tabs: Sequence[TabSpec]) -> None:
        super().__init__(window)
        self._window = window
        self._menus: dict[str, QMenu] = {}
        self.actions: dict[str, QAction] = {}
        self._commands: list[tuple[Command, TabSpec | None]] = [(command, None) for command in commands]
        self._commands += [(command, tab) for tab in tabs for command in tab.commands]
        for name in (
            *_FIRST_MENUS,
            *(command.menu.partition("/")[0] for tab in tabs for command in tab.commands),
        ):
            self.menu(name)
        for command, tab in self._commands:
            menu = self.menu(command.menu)
            if command.starts_group:
                menu.addSeparator()
            action = self.actions[command.id] = menu.addAction(command.title)
            action.setCheckable(command.checked is not None)
            action.triggered.connect(partial(self._run, command, tab))

    def menu(self, path: str) -> QMenu:
        if path not in self._menus:
            parent, _, title = path.rpartition("/")
            taken = {name[0] for name in self._menus if "/" not in name}
            if parent:
                menu = self.menu(parent).addMenu(title)
            else:
                menu = self._window.menuBar().addMenu(
                    f"{title[0]}&{title[1:]}" if title[0] in taken else f"&{title}"
                )
            menu.aboutToShow.connect(self._show_checks)
            self._menus[path] = menu
        return self._menus[path]

    def _run(self, command: Command, tab: TabSpec | None, _checked: bool = False) -> None:
        command.run(self._window if tab is None else self._window.show_tab(tab.id))

    def _show_checks(self) -> None:
        for command, tab in self._commands:
            if command.checked is not None:
                subject = self._window if tab is None else self._window.built_tabs.get(tab.id)
                self.actions[command.id].setChecked(subject is not None and command.checked(subject))

    def give_keys_to(self, current: TabSpec) -> None:
        for command, tab in self._commands:
            action, keys = self.actions[command.id], [QKeySequence(key) for key in command.keys]
            active = tab is None or tab is current
            action.setShortcuts(keys if active else [])
            shown = (
                "" if active or not keys else "\t" + keys[0].toString(QKeySequence.SequenceFormat.NativeText)
            )
            action.setText(command.title + shown)

    def shortcuts(self) -> Iterator[tuple[str, str, tuple[str, ...]]]:
        return (("Anywhere" if tab is None else tab.title, c.title, c.keys) for c, tab in self._commands)
