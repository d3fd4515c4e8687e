"""Choosing columns: the fields by group, with a search. A tick takes effect at once."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from inspector.core.fields import Field
from inspector.gui.widgets.labels import plain_tooltip


class ColumnChooser(QDialog):
    toggled = Signal(str)

    def __init__(self, fields: Sequence[Field], shown: Collection[str], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Columns")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(760, 560)
        self.search = QLineEdit()
        self.search.setPlaceholderText("Search by title, name or meaning")
        self.search.setAccessibleName("Search the columns")
        self.search.setClearButtonEnabled(True)
        self.tree = QTreeWidget()
        self.tree.setAccessibleName("Columns")
        self.tree.setHeaderLabels(["Column", "What it holds"])
        self._nothing = QLabel("No column matches. Try fewer letters.")
        self.items: dict[str, QTreeWidgetItem] = {}
        self._groups: dict[str, QTreeWidgetItem] = {}
        for field in fields:
            item = self.items[field.name] = QTreeWidgetItem(
                self._group(field.group), [field.title, field.help]
            )
            item.setData(0, Qt.ItemDataRole.UserRole, field.name)
            item.setCheckState(0, Qt.CheckState.Checked if field.name in shown else Qt.CheckState.Unchecked)
            for column in (0, 1):
                item.setToolTip(column, plain_tooltip(f"{field.help}\nIn a filter: {field.name}".strip()))
        self.tree.expandAll()
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        buttons = QDialogButtonBox()
        buttons.addButton("Close", QDialogButtonBox.ButtonRole.RejectRole).setAutoDefault(False)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        for widget in (self.search, self.tree, self._nothing, buttons):
            layout.addWidget(widget)
        self._nothing.hide()
        self.search.textChanged.connect(self._narrow)
        self.tree.itemChanged.connect(lambda item: self.toggled.emit(item.data(0, Qt.ItemDataRole.UserRole)))

    def _group(self, title: str) -> QTreeWidgetItem:
        if title not in self._groups:
            group = self._groups[title] = QTreeWidgetItem(self.tree, [title or "Other"])
            font = group.font(0)
            font.setBold(True)
            group.setFont(0, font)
            group.setFlags(Qt.ItemFlag.ItemIsEnabled)
        return self._groups[title]

    def _narrow(self, text: str) -> None:
        words, in_use = text.casefold().split(), set()
        for name, item in self.items.items():
            group = (item.parent() or item).text(0)
            said = " ".join((name, item.text(0), item.text(1), group)).casefold()
            item.setHidden(not all(word in said for word in words))
            if not item.isHidden():
                in_use.add(group)
        for heading in self._groups.values():
            heading.setHidden(heading.text(0) not in in_use)
        self._nothing.setVisible(not in_use)
