"""A number that is set with a slider or typed."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QDoubleSpinBox, QHBoxLayout, QSlider, QWidget


class NumberField(QWidget):
    """The slider covers the usual range, and the box takes anything within the limits."""

    changed = Signal()

    def __init__(
        self, name: str, limits: tuple[float, float], usual: tuple[float, float], decimals: int = 0
    ) -> None:
        super().__init__()
        self._steps = 10**decimals
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(round(usual[0] * self._steps), round(usual[1] * self._steps))
        self.box = QDoubleSpinBox(decimals=decimals)
        self.box.setKeyboardTracking(False)
        self.box.setRange(max(limits[0], 1 / self._steps) if limits[0] > 0 else limits[0], limits[1])
        self.box.setSingleStep(0.1 if decimals else 1)
        self.box.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.box.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.box.setFixedWidth(self.fontMetrics().horizontalAdvance("10000") + 20)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for part in (self.slider, self.box):
            part.setAccessibleName(name)
            layout.addWidget(part)
        self.slider.valueChanged.connect(lambda position: self.box.setValue(position / self._steps))
        self.box.valueChanged.connect(self._follow)
        self._follow(self.box.value())

    def _follow(self, value: float) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(value * self._steps))
        self.changed.emit()
