"""The stages of scoring and the origin of each name, as one text under headings."""

from collections.abc import Sequence

from inspector.explain.explanation import Explanation, Use
from inspector.explain.stages import Stage
from inspector.gui.tabs.browse.name_marks import use_marks
from inspector.gui.widgets.code.code_view import CodeView
from inspector.gui.widgets.code.lexing import Section
from inspector.gui.widgets.code.marks import Mark

_MOST_RAW_LINES = 4  # The rest is on the Answer page, and would push the later stages out of sight.


class StagesView(CodeView):
    def __init__(self) -> None:
        super().__init__()
        self.uses: list[Use] = []

    def show_stages(self, stages: Sequence[Stage], explanation: Explanation, language: str) -> None:
        text, marks, sections = "", [], []
        numbers: list[int] = []
        for stage in (_shortened(stages[0]), *stages[1:]):
            marks += _heading_marks(len(text), stage.title, stage.note)
            text += f"{stage.title}  {stage.note}\n"
            numbers.append(0)
            if not stage.text:
                continue
            start = len(text)
            sections.append(Section(start, start + len(stage.text), language))
            if stage.wrong:
                marks.append(Mark(start + stage.wrong[0], start + stage.wrong[1], "wrong"))
            if stage.missing:
                marks.append(Mark(start + stage.missing[0], start + stage.missing[1], "missing"))
            text += stage.text + "\n"
            numbers += range(1, stage.text.count("\n") + 2)
        self.uses = []
        for title, uses in (("reference", explanation.wanted), ("answer", explanation.given)):
            names = {use.name.text: use.name for use in uses}.values()
            heading, note = f"Names of the {title}", "" if names else "none"
            marks += _heading_marks(len(text), heading, note)
            text += f"{heading}  {note}\n"
            for name in names:
                end = len(text) + len(name.text)
                self.uses.append(Use(len(text), end, name))
                text += f"{name.text}  {name.where}\n"
                marks.append(Mark(end, len(text) - 1, "muted"))
            numbers += [0] * (len(names) + 1)
        self.set_text(text[:-1], sections=sections, numbers=numbers, wrap=True)
        self.set_marks(marks + use_marks(self.uses))


def _shortened(raw: Stage) -> Stage:
    lines = raw.text.split("\n")
    if len(lines) <= _MOST_RAW_LINES:
        return raw
    shown = "\n".join(lines[:_MOST_RAW_LINES])
    return raw._replace(text=shown, note=f"the first {_MOST_RAW_LINES} of {len(lines):,} lines")


def _heading_marks(start: int, title: str, note: str) -> list[Mark]:
    end = start + len(title)
    return [Mark(start, end, "heading"), Mark(end, end + 2 + len(note), "muted")]
