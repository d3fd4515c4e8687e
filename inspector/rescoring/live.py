"""Scoring one answer on the spot, as stored or as edited. Nothing here is cached or kept."""

import threading

from inspector.data.records import Task
from inspector.rescoring.profiles import OFF, Profiles
from scoring import cceval, icd


def why_no_cceval(task: Task, profiles: Profiles) -> str:
    """Empty when cceval applies."""
    if task.reference is None:
        return "this task has no reference"
    if profiles.cceval_for(task.kind) == OFF:
        return "it is switched off"
    if task.language not in cceval.LANGUAGES:
        return f"it does not cover {task.language}" if task.language else "the language is not known"
    return ""


def icd_applies(task: Task, profiles: Profiles) -> bool:
    return profiles.icd_for(task.kind) != OFF


def cceval_score(task: Task, completion: str, profiles: Profiles) -> cceval.Score | None:
    if task.reference is None or why_no_cceval(task, profiles):
        return None
    return cceval.score(
        task.prompt, completion, task.reference, task.language, profiles.cceval_for(task.kind)
    )


def regex_findings(task: Task, completion: str, profiles: Profiles) -> tuple[icd.Finding, ...]:
    """The quick half of the ICD. No finding here says nothing about semgrep's half."""
    sample = icd.Sample(completion, task.language, task.before)
    return icd.scan_regex(sample, profiles.icd_for(task.kind), rules=profiles.rules)


def icd_report(task: Task, completion: str, profiles: Profiles, cancel: threading.Event) -> icd.Report:
    sample = icd.Sample(completion, task.language, task.before)
    return icd.scan([sample], profiles.icd_for(task.kind), rules=profiles.rules, cancel=cancel)[0]
