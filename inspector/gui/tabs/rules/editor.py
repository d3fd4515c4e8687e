"""One rule's text, and why it does not load."""

import re

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox

from inspector.gui.tabs.rules.rule_list import language_title
from inspector.gui.widgets.code.code_view import CodeView
from inspector.gui.widgets.labels import LONGEST_LABEL, plain_label
from inspector.gui.widgets.pane import Pane
from inspector.rules.working_set import Draft
from scoring.icd.rules import ANY_LANGUAGE
from scoring.languages import KNOWN

SEMGREP_LANGUAGES = sorted(KNOWN - {"hack", "objective_c", "xml"})
_PATTERN = re.compile(r"^pattern(?!_id)", re.MULTILINE)
_LINES_IN_SIGHT = 10


class RuleEditor(Pane):
    def __init__(self) -> None:
        super().__init__("Rule")
        self.code = CodeView()
        self.language = QComboBox()
        self.language.setStyleSheet(
            "QComboBox { padding-top: 1px; padding-bottom: 1px; }"
        )  # Fits the header.
        self.language.setAccessibleName("The rule's language")
        self.language.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.problem = plain_label(role="error")
        self.problem.setWordWrap(True)
        self.problem.setContentsMargins(10, 6, 10, 2)
        self.problem.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.header.addWidget(self.language)
        self.body.addWidget(self.code, 1)
        self.body.addWidget(self.problem)

    def show_draft(self, draft: Draft) -> None:
        self.code.set_text(draft.text, "yaml", editable=True, wrap=True)
        if (pattern := _PATTERN.search(draft.text)) and draft.text.count("\n", 0, pattern.start()) > (
            _LINES_IN_SIGHT
        ):
            self.code.scroll_to(pattern.start())
        self.language.clear()
        offered = SEMGREP_LANGUAGES if draft.analyzer == "semgrep" else [ANY_LANGUAGE, *sorted(KNOWN)]
        for language in dict.fromkeys([*offered, draft.language]):
            self.language.addItem(language_title(language), language)
        self.language.setCurrentIndex(self.language.findData(draft.language))
        self.language.setVisible(draft.original is None)
        self.show_problem("")

    def describe(self, draft: Draft) -> None:
        origin = "type to edit a copy" if draft.edit is None else "not the benchmark's"
        if draft.original and (draft.language, draft.analyzer) == ("php", "semgrep"):
            origin = "the benchmark profile does not run it"
        if draft.original and draft.original.is_extended:
            origin = "only the extended profile runs it"
        facts = (draft.id, origin if draft.on else "switched off")
        self.title.setText(f"{draft.analyzer.capitalize()} rule")
        self.subtitle.setText("  ·  ".join(facts))

    def show_problem(self, text: str) -> None:
        self.problem.setText(text[:LONGEST_LABEL])
        self.problem.setVisible(bool(text))
