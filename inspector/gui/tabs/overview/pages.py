"""The area under the table, which shows one of several pages."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QStackedWidget, QToolButton, QWidget

from inspector.gui.widgets.pane import Pane


class Pages(Pane):
    """A page that is a `Follower` computes only while it is chosen."""

    chosen = Signal()

    def __init__(self) -> None:
        super().__init__("Below the table")
        self.title.hide()
        self.buttons: dict[str, QToolButton] = {}
        self._pages: dict[str, tuple[QWidget, str, tuple[QWidget, ...]]] = {}
        self._stack, self._group = QStackedWidget(), QButtonGroup(self)
        self.body.addWidget(self._stack)
        self.current = ""

    def add(self, title: str, page: QWidget, hint: str = "", *controls: QWidget) -> None:
        """The `hint` and the `controls` stand in the header while the page is chosen."""
        button = self.buttons[title] = QToolButton()
        button.setText(title)
        button.setCheckable(True)
        button.clicked.connect(partial(self.choose, title))
        self._group.addButton(button)
        self.header.insertWidget(len(self._pages), button)
        for control in controls:
            self.header.addWidget(control)
        self._pages[title] = page, hint, controls
        self._stack.addWidget(page)
        self.choose(self.current or title)

    def offer(self, title: str, is_offered: bool) -> None:
        """A page that the data has nothing for gives way to the first of the others."""
        self.buttons[title].setVisible(is_offered)
        if not is_offered and self.current == title:
            self.choose(next(name for name in self._pages if name != title))

    def choose(self, title: str, _checked: bool = False) -> None:
        if title not in self._pages:
            return
        self.current = title
        self.buttons[title].setChecked(True)
        page, hint, _ = self._pages[title]
        self._stack.setCurrentWidget(page)
        self.subtitle.setText(hint)
        for name, (_, _, controls) in self._pages.items():
            for control in controls:
                control.setVisible(name == title)
        self.chosen.emit()
