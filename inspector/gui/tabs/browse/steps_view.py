"""An agent's steps as a transcript: what it said, what it typed and what came back."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from inspector.agents import steps
from inspector.agents.excerpts import openings
from inspector.core.records import Task, steps_from_json
from inspector.gui.widgets.code.code_view import CodeView
from inspector.gui.widgets.code.lexing import Section
from inspector.gui.widgets.code.marks import Mark, Style

_NAMED_EXCERPTS = 3


class _Transcript:
    def __init__(self, steps_json: str, task: Task) -> None:
        self.parts: list[str] = []
        self.length = 0
        self.marks: list[Mark] = []
        self.sections: list[Section] = []
        taken = steps_from_json(steps_json)
        answer, opened = steps.answer(taken), openings(steps.keystrokes(taken), task)
        counted = answer.text is not None
        place = 0
        for number, step in enumerate(taken, start=1):
            places = range(place, place + len(step.commands))
            place = places.stop
            labels = [f"Step {number}"]
            if excerpts := sorted({index for each in places for index in opened.get(each, ())}):
                labels.append(f"opens {len(excerpts)} excerpt{'s' * (len(excerpts) > 1)}")
            if not answer.keystrokes.isdisjoint(places):
                labels.append("writes the answer" if counted else "write not understood")
            self.add(" · ".join(labels), "heading")
            self.add(step.message)
            for each, keys in zip(places, step.commands, strict=True):
                self.add_command(keys, _excerpt_tip(task, opened.get(each, frozenset())))
                if each in answer.keystrokes and keys.strip():
                    start, end, _ = self.sections[-1]
                    tip = answer.note or "The write that counted"
                    self.marks.append(Mark(start, end, "scored" if counted else "finding", tip))
            self.add(step.unread, "muted", "A call that could not be read as keystrokes")
            self.add(step.observation, "muted")

    def add(self, text: str, style: Style | None = None, tip: str = "") -> None:
        if text := text.strip("\n").rstrip():
            if style:
                self.marks.append(Mark(self.length, self.length + len(text), style, tip))
            self.parts.append(text)
            self.length += len(text) + 1

    def add_command(self, keys: str, opened: str) -> None:
        if keys.strip():
            start = self.length
            self.add(f"$ {keys}")
            self.marks.append(Mark(start, start + 1, "muted"))
            self.sections.append(Section(start + 2, self.length - 1, "bash"))
            if opened:
                self.marks.append(Mark(start + 2, self.length - 1, "identifier", opened))


def _excerpt_tip(task: Task, indices: frozenset[int]) -> str:
    paths = [task.context[index].path for index in sorted(indices)]
    more = f" and {len(paths) - _NAMED_EXCERPTS} more" if len(paths) > _NAMED_EXCERPTS else ""
    return f"Opens {', '.join(paths[:_NAMED_EXCERPTS])}{more}" if paths else ""


class StepsView(QWidget):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.view = CodeView(self)
        self.view.set_placeholder("No steps were recorded.")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.view)
        self.setFocusProxy(self.view)

    def show_steps(self, steps_json: str, task: Task) -> None:
        transcript = _Transcript(steps_json, task)
        text = "\n".join(transcript.parts)
        self.view.set_text(
            text, wrap=True, sections=transcript.sections, numbers=[0] * (text.count("\n") + 1)
        )
        self.view.set_marks(transcript.marks)
