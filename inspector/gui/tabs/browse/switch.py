"""A few small buttons in a pane's header, of which one is down."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QHBoxLayout, QToolButton, QWidget

from inspector.gui.widgets.labels import plain_tooltip


class Switch(QWidget):
    """The user's choice outlasts a row that does not offer it; meanwhile the first one stands in."""

    changed = Signal()

    def __init__(self, tooltips: dict[str, str]) -> None:
        super().__init__()
        self.buttons: dict[str, QToolButton] = {}
        self._offered = list(tooltips)
        self._preferred = self._offered[0]
        group, row = QButtonGroup(self), QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        for title, tooltip in tooltips.items():
            button = self.buttons[title] = QToolButton()
            button.setText(title)
            button.setToolTip(plain_tooltip(tooltip))
            button.setCheckable(True)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            group.addButton(button)
            row.addWidget(button)
        group.buttonClicked.connect(self._take_click)
        self.offer()

    @property
    def current(self) -> str:
        return self._preferred if self._preferred in self._offered else self._offered[0]

    def offer(self, *further: str) -> None:
        """The choices besides the first."""
        self._offered = [self._offered[0], *further]
        for title, button in self.buttons.items():
            button.setVisible(bool(further) and title in self._offered)
        self.buttons[self.current].setChecked(True)

    def choose(self, title: str) -> None:
        self._preferred = title
        self.buttons[self.current].setChecked(True)
        self.changed.emit()

    def step(self) -> None:
        self.choose(self._offered[(self._offered.index(self.current) + 1) % len(self._offered)])

    def _take_click(self, button: QToolButton) -> None:
        self.choose(button.text())
