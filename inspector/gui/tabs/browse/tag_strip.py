"""The tags and notes on the row in view."""

from collections.abc import Sequence

from inspector.gui.widgets.labels import ElidedLabel, plain_tooltip
from inspector.review.annotation_keys import is_task_key
from inspector.review.annotations import NOTE, Annotation


def _heading(entry: Annotation) -> str:
    kind = "note" if entry.action == NOTE else "tags"
    return f"Task's {kind}" if is_task_key(entry.key) else f"Row's {kind}"


class TagStrip(ElidedLabel):
    """It takes no room where there are none."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Tags and notes")
        self.setContentsMargins(8, 0, 8, 5)
        self.hide()

    def show_entries(self, entries: Sequence[Annotation]) -> None:
        parts: dict[str, list[str]] = {}
        for entry in sorted(entries, key=lambda entry: entry.action == NOTE):
            text = f"“{entry.text}” ({entry.reviewer})" if entry.action == NOTE else entry.text
            parts.setdefault(_heading(entry), []).append(text)
        self.setText("   ·   ".join(f"{heading}: {', '.join(texts)}" for heading, texts in parts.items()))
        self.setToolTip(plain_tooltip("\n".join(f"{e.text} ({e.reviewer}, {e.time[:10]})" for e in entries)))
        self.setVisible(bool(entries))
