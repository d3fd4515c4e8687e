"""The two small pictures of an episode: the inputs, and the policy."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from inspector.gui.widgets.text_table import LEFT, RIGHT
from inspector.gui.widgets.theme import theme
from inspector.plots.simulation import kind_colour
from inspector.simulation.experiment import Scene
from inspector.simulation.replay import Episode

_CENTRE = Qt.AlignmentFlag.AlignCenter
_KEY = "✓ right    ✗ wrong    ▲ tested by the grader"


class InputStrip(QWidget):
    """A compact one numbers only its ends and 0, and has no key."""

    def __init__(self, compact: bool = False) -> None:
        super().__init__()
        self.scene: Scene | None = None
        self._compact = compact
        line = self.fontMetrics().height()
        self.setFixedHeight(3 * line + 2 if compact else 4 * line + 14)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.scene is None or not self.scene.right:
            return
        palette, line = theme().palette, self.fontMetrics().height()
        width = self.width() / len(self.scene.right)
        inset, height = (0.5, line + 2) if self._compact else (1.5, line + 8)
        numbered = (min(self.scene.right), 0, max(self.scene.right)) if self._compact else self.scene.right
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, (x, right) in enumerate(self.scene.right.items()):
                colour, tested = palette.good if right else palette.bad, x in self.scene.tested
                cell = QRectF(place * width + inset, line + 2, width - 2 * inset, height)
                painter.setPen(QPen(QColor(palette.text), 1.4) if tested else Qt.PenStyle.NoPen)
                painter.setBrush(QColor(palette.tint(colour, 0.16)))
                painter.drawRoundedRect(cell, 4, 4)
                painter.setPen(QColor(colour))
                painter.drawText(cell, _CENTRE, "✓" if right else "✗")
                painter.setPen(QColor(palette.text if tested else palette.muted))
                if x in numbered:
                    room = self.fontMetrics().horizontalAdvance(str(x)) + 2
                    painter.drawText(
                        QRectF(max(0, cell.center().x() - room / 2), 0, room, line), _CENTRE, str(x)
                    )
                painter.drawText(
                    QRectF(cell.left(), cell.bottom(), cell.width(), line), _CENTRE, "▲" if tested else ""
                )
            if not self._compact:
                painter.setPen(QColor(palette.muted))
                painter.drawText(
                    QRectF(2, self.height() - line, self.width(), line), LEFT, f"Inputs x:    {_KEY}"
                )


class PolicyBars(QWidget):
    """Each kind's probability before the episode, and the change to its preference."""

    def __init__(self) -> None:
        super().__init__()
        self.kinds: Sequence[str] = ()
        self.episode: Episode | None = None
        self.setMinimumHeight(6 * (self.fontMetrics().height() + 3))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.episode is None:
            return
        palette, metrics = theme().palette, self.fontMetrics()
        line = min(metrics.height() + 9, self.height() / (len(self.kinds) + 1))
        name_width = max(metrics.horizontalAdvance(f"▶ {kind}") for kind in self.kinds) + 10
        share_width, change_width = (
            metrics.horizontalAdvance(" 100%"),
            metrics.horizontalAdvance("  preference"),
        )
        bar_width = self.width() - name_width - share_width - change_width
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(palette.muted))
            painter.drawText(QRectF(name_width, 0, bar_width, line), LEFT, "probability")
            painter.drawText(QRectF(0, 0, self.width(), line), RIGHT, "change to preference")
            for index, kind in enumerate(self.kinds):
                top, share, change = (
                    (index + 1) * line,
                    self.episode.policy[index],
                    self.episode.change[index],
                )
                painter.setPen(Qt.PenStyle.NoPen)
                for length, colour in (
                    (1, palette.tint(palette.muted, 0.12)),
                    (share, kind_colour(palette, index)),
                ):
                    painter.setBrush(QColor(colour))
                    painter.drawRoundedRect(
                        QRectF(name_width, top + line / 2 - 4, bar_width * length, 8), 4, 4
                    )
                painter.setPen(QColor(palette.text))
                painter.drawText(
                    QRectF(0, top, name_width, line), LEFT, "▶" if kind == self.episode.kind else ""
                )
                painter.drawText(QRectF(metrics.horizontalAdvance("▶ "), top, name_width, line), LEFT, kind)
                painter.drawText(QRectF(0, top, self.width() - change_width, line), RIGHT, f"{share:.0%}")
                painter.setPen(
                    QColor(
                        palette.muted if abs(change) < 5e-4 else palette.good if change > 0 else palette.bad
                    )
                )
                painter.drawText(QRectF(0, top, self.width(), line), RIGHT, f"{change:+z.3f}")
