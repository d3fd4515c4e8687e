"""Asking for a tag or a note on a tab's selection."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCompleter, QLineEdit

from inspector.core.errors import InputError
from inspector.core.wording import counted
from inspector.gui.dialogs.messages import Button, Dialog
from inspector.gui.state.background import Background
from inspector.gui.state.session import Session
from inspector.gui.widgets.labels import ElidedLabel, plain_label
from inspector.review import tagging
from inspector.review.annotation_keys import Scope
from inspector.review.annotations import LONGEST_NOTE, NOTE, TAG, UNTAG
from inspector.study import Study
from inspector.table.rows import Rows

# A dialog's title, its button and its explanation.
_WORDS = {
    TAG: ("Tag", "Add", "Your own words, with commas between tags."),
    UNTAG: ("Remove a tag from", "Remove", "A tag that is on a task leaves all of that task's rows."),
    NOTE: ("Note on", "Save", "It replaces your earlier note. An empty one removes that."),
}


class TagDialog(Dialog):
    """It can be typed in at once, while the selection's keys are still being worked out."""

    def __init__(
        self, tab: Any, session: Session, study: Study, action: str, scope: Scope, rows: Rows
    ) -> None:
        title, verb, explanation = _WORDS[action]
        count = len(rows) if scope == "rows" else len(set(study.dataset.task_index[rows].tolist()))
        super().__init__(tab, f"{title} {counted(count, scope[:-1])}", explanation, Button.Ok | Button.Cancel)
        self._session, self._action = session, action
        self.buttons.button(Button.Ok).setText(verb)
        self.field = QLineEdit(maxLength=LONGEST_NOTE)
        self.field.setAccessibleName("Note" if action == NOTE else "Tags")
        self.field.returnPressed.connect(self.accept)  # The list of completions keeps Enter from the dialog.
        self.hint, self.mistake = ElidedLabel(role="muted"), plain_label(role="error")
        self.mistake.setWordWrap(True)
        self.mistake.hide()
        for widget in (self.field, self.hint, self.mistake):
            self.body.addWidget(widget)
        scopes: tuple[Scope, ...] = ("rows", "tasks") if action == UNTAG and scope == "rows" else (scope,)

        def keys() -> list[str]:
            return list(dict.fromkeys(key for each in scopes for key in study.tagging.keys_of(each, rows)))

        self._keys = keys
        self._known = session.desk.seen.annotations
        self._looking = Background(self)
        self._looking.start(lambda _cancel: self._suggestions(), self._suggest, self._refuse)
        self.finished.connect(self._looking.stop)

    def _suggestions(self) -> list[str]:
        known, keys = self._known, self._keys()
        if self._action == TAG:
            return known.words()
        if self._action == UNTAG:
            return sorted({word for key in keys for word in known.tags.get(key, ())})
        return sorted({known.present((key, NOTE, ""), self._session.desk.reviewer)[2] for key in keys})

    def _suggest(self, texts: list[str]) -> None:
        if self._action != TAG and len(texts) == 1 and not self.field.text():
            self.field.setText(texts[0])
            self.field.selectAll()
        if self._action == NOTE:
            self.hint.setText("Their notes differ, and all will be replaced." if len(texts) > 1 else "")
            return
        listed = "In use" if self._action == TAG else "On these"
        self.hint.setText(f"{listed}: {', '.join(texts) or 'no tags yet'}")
        completer = QCompleter(texts, self.field)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.field.setCompleter(completer)

    def _refuse(self, error: Exception) -> None:
        if not isinstance(error, InputError):
            raise error
        self.mistake.setText(str(error))
        self.mistake.show()

    def accept(self) -> None:
        if not self.isVisible():  # One Enter can arrive by both ways.
            return
        typed = self.field.text()
        words = [word for word in typed.split(",") if word.strip()]
        try:
            asked = tagging.requests(
                words if self._action == TAG else (),
                words if self._action == UNTAG else (),
                typed if self._action == NOTE else None,
            )
        except InputError as error:
            self._refuse(error)
            return
        self._session.desk.annotate(self._keys, asked, self._session.message.emit)
        super().accept()


def ask(tab: Any, session: Session, action: str, whole_tasks: bool = False) -> None:
    if (study := session.study) is None or session.is_preview:
        session.message.emit("No files are open yet, or they are still being read")
        return
    scope, rows = tab.selection_to_tag()
    if not len(rows):
        session.message.emit("Select something to tag first")
        return
    dialog = TagDialog(tab, session, study, action, "tasks" if whole_tasks else scope, rows)
    dialog.open()
    dialog.field.setFocus()
