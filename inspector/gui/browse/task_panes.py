"""What the model was given: the prompt and the retrieved excerpts."""

from collections.abc import Sequence

from inspector.data.records import Excerpt, Task
from inspector.gui.widgets.code_view import CodeView
from inspector.gui.widgets.labels import plain_label, plain_tooltip
from inspector.gui.widgets.lexing import Section
from inspector.gui.widgets.marks import Mark
from inspector.gui.widgets.pane import Pane
from scoring import languages

_LONGEST_MEASURED = 500


class PromptPane(Pane):
    def __init__(self) -> None:
        super().__init__("Prompt")
        self.language = plain_label(role="caption")
        self.header.addWidget(self.language)
        self.excluded = plain_label(role="notice")
        self.excluded.setWordWrap(True)
        self.view = CodeView()
        self.view.set_placeholder("No prompt. Open the tasks file together with the generations to see it.")
        self.body.addWidget(self.excluded)
        self.body.addWidget(self.view, 1)

    def show_task(self, task: Task) -> None:
        self.subtitle.setText(task.file or task.id)
        self.subtitle.setToolTip(
            plain_tooltip("\n".join(filter(None, (task.id, task.repository, task.file))))
        )
        self.language.setText(task.language[:20])
        self.excluded.setText(f"Excluded from the task set: {task.excluded[:300]}")
        self.excluded.setVisible(bool(task.excluded))
        is_code = task.prompt_is_code
        # Scrolling sideways to a far cursor would leave the lines above it out of sight.
        cursor_line = task.prompt[-_LONGEST_MEASURED:].rpartition("\n")[2].expandtabs(4)
        editor = self.view.editor
        too_wide = editor.fontMetrics().horizontalAdvance(cursor_line + "    ") > editor.viewport().width()
        self.view.set_text(task.prompt, task.language, prose=not is_code, wrap=too_wide, keep_end=is_code)
        if is_code and task.prompt:
            end = len(task.prompt)
            self.view.set_marks([Mark(end, end, "cursor", "The completion starts here")])
            self.view.scroll_to(end)


class ContextPane(Pane):
    """All excerpts in one view, each below a heading, so that one search covers them."""

    def __init__(self) -> None:
        super().__init__("Context")
        self.view = CodeView()
        self.sections: list[Section] = []  # Where each excerpt's text stands in the view.
        self.body.addWidget(self.view, 1)

    def show_excerpts(self, excerpts: Sequence[Excerpt], language: str) -> None:
        count = "1 excerpt" if len(excerpts) == 1 else f"{len(excerpts):,} excerpts"
        scored = any(excerpt.score is not None for excerpt in excerpts)
        self.subtitle.setText(f"{count} with retrieval score" if scored else count)
        self.sections = []
        parts: list[str] = []
        numbers: list[int] = []
        marks: list[Mark] = []
        start = 0
        for excerpt in excerpts:
            path = " ".join(excerpt.path.splitlines()) or "Unnamed file"
            score = "" if excerpt.score is None else f"{excerpt.score:.3f}  "
            text = excerpt.text.rstrip("\r\n")
            code_start = start + len(path) + len(score) + 1
            marks += [
                Mark(start + len(score), code_start - 1, "heading", path),
                Mark(start, start + len(score), "muted", "The retrieval score" if score else ""),
            ]
            self.sections.append(
                Section(code_start, code_start + len(text), languages.from_path(path) or language)
            )
            parts.append(f"{score}{path}\n{text}\n")
            numbers += [0, *range(1, text.count("\n") + 2), 0]
            start += len(parts[-1]) + 1
        self.view.set_text("\n".join(parts), sections=self.sections, numbers=numbers)
        self.view.set_marks(marks)
