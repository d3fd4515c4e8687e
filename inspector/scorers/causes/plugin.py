"""The causes and the audit of a task as a plug-in."""

from dataclasses import dataclass

from inspector.core.fields import Field
from inspector.core.records import Case
from inspector.core.scorer import Outcome
from inspector.scorers.causes import rules
from inspector.scorers.causes.provenance import text_sent
from inspector.scorers.causes.task_audit import NEEDED_NAMES, as_shown, audit_task, needed_names
from inspector.scorers.cceval import Cceval, UnderCceval


def _flag(name: str, title: str, help: str) -> Field:
    return Field(name, "flag", title, help, shown_in=(), group="Causes")


@dataclass(frozen=True)
class Causes(UnderCceval):
    name, title = "causes", "Causes"
    rides_with = Cceval.name
    reads = frozenset(("sent", "steps", "truncated"))
    fields = (
        Field(
            "cause",
            "label",
            "Cause",
            "Why the answer is no exact match: the first rule that applies.",
            group="Causes",
            width=16,
            meanings=rules.CAUSES,
        ),
        Field(
            "blame",
            "label",
            "Blame",
            "Whose failure it is, going by its cause.",
            shown_in=("facets",),
            group="Causes",
            meanings=rules.BLAMES,
        ),
        Field(
            "needed_names",
            "label",
            "Needed names",
            "Where the names of the reference are to be found.",
            shown_in=("facets",),
            group="Causes",
            meanings=NEEDED_NAMES,
        ),
        _flag(
            "invented", "Invented", "The answer uses a name that is neither in the task nor in the text sent."
        ),
        _flag("passes_cleaned", "Passes cleaned", "A format failure that matches without its wrapping."),
        _flag("reference_fails", "Reference fails", "The reference does not match itself."),
        _flag("empty_passes", "Empty passes", "An empty answer would match."),
        _flag("answer_leaked", "Answer leaked", "An excerpt holds the reference."),
    )

    def signature(self) -> str:
        return f"causes:{rules.RULES_VERSION}"

    def score_row(self, row: Case) -> Outcome:
        audit = audit_task(row.task, self.profile)
        sent = text_sent(row)
        shown = as_shown(row.task, self.profile, sent)
        diagnosis = rules.diagnose(
            row.task, row.completion or "", self.compare(row), self.profile, sent, row.truncated
        )
        return {
            "cause": diagnosis.cause,
            "blame": rules.OWNERS.get(diagnosis.cause or ""),
            "invented": None if shown.has_no_prompt else bool(diagnosis.invented),
            "passes_cleaned": diagnosis.passes_cleaned,
            "needed_names": needed_names(row.task, self.profile, sent),
            "reference_fails": audit.reference_fails,
            "empty_passes": audit.empty_passes,
            "answer_leaked": bool(audit.leaking_excerpts),
        }
