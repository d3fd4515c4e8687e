"""Choosing which plot to export, and how it looks."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from inspector.gui.dialogs.messages import Button, Dialog
from inspector.plots.page import SIZES, Page


def choice_box(titles: Mapping[str, str], chosen: str = "") -> QComboBox:
    box = QComboBox()
    for name, title in titles.items():
        box.addItem(title, name)
    box.setCurrentIndex(max(0, box.findData(chosen)))
    return box


class ExportDialog(Dialog):
    def __init__(
        self, parent: QWidget, plots: Mapping[str, str], chosen: str, usual: Callable[[str], Page]
    ) -> None:
        """`usual` gives the page that is offered for a plot."""
        super().__init__(parent, "Export plots", buttons=Button.Save | Button.Cancel)
        self._usual, self._offered = usual, Page()
        self.plot = choice_box(plots, chosen)
        self.sizes = choice_box(SIZES, usual(chosen).size)
        self.colours = choice_box({"light": "Light", "dark": "Dark"}, "dark" if usual(chosen).dark else "")
        self.title, self.caption = QLineEdit(maxLength=200), QPlainTextEdit(tabChangesFocus=True)
        form = QFormLayout()
        form.addRow("Plot", self.plot)
        form.addRow("Size", self.sizes)
        form.addRow("Colours", self.colours)
        form.addRow("Title", self.title)
        form.addRow("Caption", self.caption)
        self.body.addLayout(form)
        self.plot.currentIndexChanged.connect(self._offer)
        self._offer()

    def _offer(self) -> None:
        """What the user has reworded stays."""
        offered = self._usual(self.plot.currentData())
        if self.title.text() == self._offered.title:
            self.title.setText(offered.title)
        if self.caption.toPlainText() == self._offered.caption:
            self.caption.setPlainText(offered.caption)
        self._offered = offered

    def page(self) -> Page:
        dark = self.colours.currentData() == "dark"
        return Page(self.sizes.currentData(), dark, self.title.text(), self.caption.toPlainText())
