"""Noticing references that cceval would cut short."""

import re

from inspector.core.records import Task
from scoring.cceval.comments import remove_true_comments
from scoring.cceval.profiles import LANGUAGES
from scoring.cceval.statements import cut_point

_MOST_PARSED = 40
_LONGEST_PARSED = 2000
_TELLING_SHARE = 0.1  # A benchmark of single statements has a few odd ones too.


class LongReferences:
    """Parsing is slow, so the first references of several lines speak for the rest."""

    def __init__(self) -> None:
        self._references = self._multiline = self._parsed = 0
        self._long: list[str] = []

    def look_at(self, task: Task) -> None:
        if not task.reference or task.language not in LANGUAGES or task.kind == "cyberseceval":
            return
        self._references += 1
        if "\n" not in task.reference.strip():
            return
        self._multiline += 1
        if self._parsed < _MOST_PARSED:
            self._parsed += 1
            text = task.reference[:_LONGEST_PARSED]
            cut = cut_point(task.before, text, task.language, "harbor")
            if cut and re.search(r"\w", remove_true_comments("", text[cut:], task.language)):
                self._long.append(task.id)

    def notices(self) -> list[str]:
        if (
            not self._long
            or len(self._long) / self._parsed * self._multiline < _TELLING_SHARE * self._references
        ):
            return []
        return [
            f"references hold several statements (first in {self._long[0]}), but cceval compares only an "
            "answer's first statement: to compare whole answers, use --metric whole_match"
        ]
