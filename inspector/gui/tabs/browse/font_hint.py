"""A line that says why some of a row's text is drawn as boxes."""

from collections.abc import Iterable

from PySide6.QtGui import QFont, QFontMetrics

from inspector.core.records import Case
from inspector.gui.widgets.labels import ElidedLabel
from inspector.gui.widgets.theme import theme

# Asking for a glyph can load a font, and this runs on the GUI thread.
_MOST_READ, _MOST_ASKED = 50_000, 40


def first_undrawable(texts: Iterable[str], font: QFont) -> str | None:
    """A character that neither this font nor any that Qt falls back on has."""
    unusual = {each for text in texts if not text.isascii() for each in set(text[:_MOST_READ])}
    printed = sorted(each for each in unusual if not each.isascii() and each.isprintable())
    metrics = QFontMetrics(font)
    spread = printed[:: 1 + len(printed) // _MOST_ASKED]
    return next((each for each in spread if not metrics.inFontUcs4(ord(each))), None)


class FontHint(ElidedLabel):
    def __init__(self) -> None:
        super().__init__(role="muted")
        self.setContentsMargins(6, 0, 6, 4)
        self.hide()

    def show_case(self, case: Case) -> None:
        task = case.task
        texts = [task.prompt[-_MOST_READ:], task.reference or "", case.completion or ""]
        missing = first_undrawable([*texts, *(each.text for each in task.context)], theme().code_font())
        if missing:
            self.setText(
                f"No installed font has some of this row's characters, such as U+{ord(missing):04X}, so they "
                "show as boxes. Scores are not affected. For Chinese, Japanese or Korean, “inspector doctor” "
                "names a font."
            )
        self.setVisible(missing is not None)
