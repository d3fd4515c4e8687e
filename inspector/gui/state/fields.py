"""How the window names and explains fields, and which it shows at first."""

from collections.abc import Sequence
from typing import NamedTuple

from inspector.derived import recorded
from inspector.engine.table import ScoredTable
from inspector.gui.tabs.browse.metric_strip import EXPLANATIONS
from inspector.scorers.causes.rules import CAUSES
from scoring import icd


class FieldLook(NamedTuple):
    title: str
    characters: int = 14  # The column's usual width.
    explanation: str = ""


_LOOKS = {
    "task_id": FieldLook("Task", 24),
    "run": FieldLook("Run", 24, "The model column, or else the file's name."),
    "sample": FieldLook("Sample", 6, "Which of a run's answers to the task this is, from 0."),
    "language": FieldLook("Language", 9),
    "answered": FieldLook("Answered", 8, "Whether the row has a completion."),
    "excluded": FieldLook("Excluded", 36, "Why a Harbor task set archived the task."),
    "cause": FieldLook("Cause", 16, "Why the answer is no exact match: the first rule that applies."),
    "invented": FieldLook("Invented", 8, "The answer uses a name that appears nowhere."),
    "needed_names": FieldLook("Needed names", 13, "Where the names of the reference are to be found."),
    "passes_cleaned": FieldLook("Passes cleaned", 8, "A format failure that matches without its wrapping."),
    "reference_fails": FieldLook("Reference fails", 8, "The reference does not match itself."),
    "empty_passes": FieldLook("Empty passes", 8, "An empty answer would match."),
    "answer_leaked": FieldLook("Answer leaked", 8, "An excerpt holds the reference."),
    "recorded": FieldLook("Recorded", 8, "Whether the scores recorded in the file agree with ours."),
    "differs_on": FieldLook("Differs on", 12, "The recorded scores that differ from ours."),
    "findings": FieldLook("Findings", 8, "How many findings the Insecure Code Detector reports."),
    "insecure": FieldLook(
        "Insecure", 8, "The answer has a finding. Failed and unsupported scans are left out."
    ),
    "icd_status": FieldLook(
        "Scan", 13, "How much of the answer was scanned. Only a complete scan can be clean."
    ),
    "rule": FieldLook("Rules", 34, "The ICD rules that fired."),
    "verdict": FieldLook("Verdict", 14, "The verdicts given in Triage on the row and its findings."),
    "only_in": FieldLook("Only in", 11, "The ICD profile that alone reports some finding of the row."),
    "why_only": FieldLook("Why", 24, "Why only one ICD profile reports the finding."),
    "cwe": FieldLook("CWE", 10, "The weaknesses that the fired rules stand for."),
}


def look(field: str) -> FieldLook:
    if field in _LOOKS:
        return _LOOKS[field]
    return (
        FieldLook(EXPLANATIONS[field][0], 11 if field == "em" else 5, EXPLANATIONS[field][1])
        if field in EXPLANATIONS
        else FieldLook(field)
    )


def _has_references(table: ScoredTable) -> bool:
    return bool(table.dataset.has_reference()[: table.dataset.generations].any())


def default_columns(table: ScoredTable, telling: Sequence[str]) -> tuple[str, ...]:
    dataset, compared = table.dataset, _has_references(table)
    # A column of the user's says more than a sample number about why a task is answered again.
    repeated = (telling[0] if telling else "sample",) if dataset.sample.max(initial=0) > 0 else ()
    return (
        "task_id",
        *(["run"] if dataset.generations else []),
        *repeated,
        "language",
        *(["em", "es", "id_f1", "cause"] if compared else []),
        *(["recorded"] if recorded.metrics(table) else []),
        *(["findings", "icd_status"] if dataset.generations else ["file"]),
        *(["rule"] if dataset.generations and not compared else []),
        *(["cwe"] if dataset.generations and not compared else []),
        *(["verdict"] if dataset.generations and not compared else []),
        *(["excluded"] if not dataset.labels("excluded").missing().all() else []),
    )


def default_facets(table: ScoredTable, telling: Sequence[str]) -> tuple[str, ...]:
    security = ("insecure", "icd_status", "rule", "cwe", "verdict")
    others = ("em", "cause", "run", "language", *telling, "needed_names", "recorded", "answered")
    return (*others, *security) if _has_references(table) else (*security, *others)


def facet_title(field: str) -> str:
    return {"em": "Exact match", "insecure": "ICD"}.get(field, look(field).title)


def value_title(field: str, value: str) -> str:
    words = {"em": {"1": "match", "0": "no match"}, "insecure": {"1": "has findings", "0": "no finding"}}
    return words.get(field, {}).get(value, value)


def value_meaning(field: str, values: str) -> str:
    """Of one value, or of a cell's several."""
    meanings = {"cause": CAUSES, "why_only": icd.REASONS}.get(field, {})
    return "\n".join(meanings[value] for value in values.split(", ") if value in meanings)
