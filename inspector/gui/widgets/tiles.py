"""A row of headline figures."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout, QWidget

from inspector.gui.widgets.labels import ElidedLabel, plain_tooltip


class Tile(NamedTuple):
    title: str
    value: str
    note: str = ""
    explanation: str = ""
    target: str = ""  # What `clicked` says; a tile with none takes no click.


class Tiles(QWidget):
    clicked = Signal(str)

    def __init__(self, count: int) -> None:
        super().__init__()
        self.tiles: Sequence[Tile] = ()
        self._cards: list[tuple[QFrame, list[ElidedLabel]]] = []
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(6)
        for _ in range(count):
            card = QFrame()
            card.setProperty("role", "card")
            column = QVBoxLayout(card)
            column.setContentsMargins(12, 6, 10, 6)
            column.setSpacing(0)
            labels = [ElidedLabel(role=role) for role in ("muted", "title", "caption")]
            for label in labels:
                column.addWidget(label)
            row.addWidget(card)  # With no stretch they are equally wide, unless one needs more.
            self._cards.append((card, labels))

    def show_tiles(self, tiles: Sequence[Tile]) -> None:
        self.tiles = tiles
        for index, (card, labels) in enumerate(self._cards):
            card.setVisible(index < len(tiles))
            if index < len(tiles):
                card.setToolTip(plain_tooltip(tiles[index].explanation))
                pointing = Qt.CursorShape.PointingHandCursor
                card.setCursor(pointing if tiles[index].target else Qt.CursorShape.ArrowCursor)
                for label, text in zip(labels, tiles[index], strict=False):
                    label.setText(text)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        for tile, (card, _) in zip(self.tiles, self._cards, strict=False):
            inside = card.geometry().contains(event.position().toPoint())
            if tile.target and inside and event.button() == Qt.MouseButton.LeftButton:
                self.clicked.emit(tile.target)
