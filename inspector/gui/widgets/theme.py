"""The look of the whole application: light or dark, the code font, zoom and wrapping."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication, QFileDialog, QHeaderView, QTreeView, QWidget

from inspector.gui.widgets.style_sheet import style_sheet
from inspector.plots.palette import DARK, LIGHT, Palette, blend

MODES = ("system", "light", "dark")
MIN_ZOOM, MAX_ZOOM = -3, 14
_WIDEST_FILE_CELLS = ("1,000.00 MiB", "plain text document", "00/00/0000 00:00 PM")


class Theme(QObject):
    """`changed` follows a change of palette, zoom or wrapping."""

    changed = Signal()
    _restyled = Signal(str)

    def __init__(self, application: QApplication) -> None:
        super().__init__(application)
        self._application = application
        self.mode = "system"
        self.zoom = 0
        self.wrap = False
        self.palette = self._wanted_palette()
        application.setStyle("Fusion")
        self._point_size = application.font().pointSizeF()
        if self._point_size <= 0:  # The system's font is sized in pixels.
            self._point_size = 9
        self._apply()
        application.styleHints().colorSchemeChanged.connect(self._follow_mode)
        application.focusWindowChanged.connect(self._fit_file_dialog)

    def set_mode(self, mode: str) -> None:
        if mode not in MODES:
            raise ValueError(f"{mode!r} is no theme; choose from {', '.join(MODES)}")
        self.mode = mode
        self._follow_mode()

    def set_zoom(self, steps: int) -> None:
        """Make code `steps` points larger than usual."""
        steps = max(MIN_ZOOM, min(steps, MAX_ZOOM))
        if steps != self.zoom:
            self.zoom = steps
            self.changed.emit()

    def set_wrap(self, wrap: bool) -> None:
        if wrap != self.wrap:
            self.wrap = wrap
            self.changed.emit()

    def dress(self, top: QWidget) -> None:
        """Styles a window or a popup that has no parent, now and after each change.

        With a sheet on the application, Qt restyles a widget each time it is nested in another,
        and a tab takes twice as long to build.
        """
        top.setStyleSheet(self._sheet)
        self._restyled.connect(top.setStyleSheet)

    def code_font(self) -> QFont:
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setStyleHint(QFont.StyleHint.Monospace)
        font.setPointSizeF(self._point_size + self.zoom)
        return font

    def _wanted_palette(self) -> Palette:
        if self.mode == "system":
            return DARK if self._application.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT
        return DARK if self.mode == "dark" else LIGHT

    def _follow_mode(self) -> None:
        wanted = self._wanted_palette()
        if wanted is not self.palette:
            self.palette = wanted
            self._apply()
            self.changed.emit()

    def _fit_file_dialog(self) -> None:
        """Qt's own dialog makes its columns too narrow, and on showing restores them over a style sheet's."""
        dialog = self._application.activeModalWidget()
        if isinstance(dialog, QFileDialog) and (files := dialog.findChild(QTreeView, "treeView")):
            files.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
            for column, text in enumerate(_WIDEST_FILE_CELLS, 1):
                wanted = files.fontMetrics().horizontalAdvance(text) + 12
                files.setColumnWidth(column, max(wanted, files.columnWidth(column)))

    def _apply(self) -> None:
        self._application.setPalette(_qt_palette(self.palette))
        self._sheet = style_sheet(self.palette, self._point_size)
        self._restyled.emit(self._sheet)


def theme() -> Theme:
    """The application's theme. The first call applies it."""
    global _theme
    application = QApplication.instance()
    if not isinstance(application, QApplication):
        raise RuntimeError("a theme needs a QApplication")
    if _theme is None or _theme._application is not application:
        _theme = Theme(application)
    return _theme


_theme: Theme | None = None


def _qt_palette(palette: Palette) -> QPalette:
    role = QPalette.ColorRole
    text_roles = (role.WindowText, role.Text, role.ButtonText)
    result = QPalette(QColor(palette.raised), QColor(palette.window))
    for colour, roles in (
        (palette.surface, (role.Base, role.ToolTipBase, role.Light)),
        (palette.raised, (role.AlternateBase, role.Midlight)),
        (palette.border, (role.Mid, role.Dark)),
        (palette.text, (*text_roles, role.ToolTipText, role.HighlightedText)),
        (palette.muted, (role.PlaceholderText,)),
        (palette.selection, (role.Highlight,)),
        (palette.accent, (role.Accent, role.Link, role.LinkVisited)),
    ):
        for each in roles:
            result.setColor(each, QColor(colour))
    faint = QColor(blend(palette.surface, palette.muted, 0.62))
    for each in text_roles:
        result.setColor(QPalette.ColorGroup.Disabled, each, faint)
    return result
