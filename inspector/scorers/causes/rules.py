"""Why an answer failed: the first rule that applies. docs/causes.md lists the rules.

Worker processes import this, so it stays free of Arrow, numpy and pygments.
"""

import re
from typing import NamedTuple

from inspector.core.records import Task
from inspector.scorers.causes.provenance import Shown, names
from inspector.scorers.causes.task_audit import TaskAudit, as_shown, audit_task, squeezed
from inspector.scorers.causes.wrapping import find_wrapping
from scoring import cceval
from scoring.cceval.quotes import string_spans

# Raise this with any change that can move a cause, an origin or a task's audit: caches are keyed on it.
RULES_VERSION = 4

CAUSES = {
    "reference_fails": "The reference itself would fail as an answer.",
    "token_limit": "The token limit stopped the answer while it was still right.",
    "empty": "Nothing is left to compare.",
    "format": "A fence, a label, a special token or the repeated prompt got into the statement.",
    "unterminated": "The statement never ends.",
    "spacing": "Only spacing or the kind of quotes differs.",
    "cut": "The answer begins with the whole reference, but was cut elsewhere.",
    "arguments": "The right names, with wrong arguments, order or literals.",
    "no_prompt": "A name is lacking, and there is no prompt to look for it in.",
    "declared": "The needed name is one that the reference makes up.",
    "ignored_prompt": "The needed name was sent, in the prompt.",
    "ignored_context": "The needed name was sent, in an excerpt, a path or the right context.",
    "not_sent": "The task has the needed name, but the model was not sent it.",
    "library": "The needed name is a member of an imported library.",
    "retrieval_miss": "The needed name was neither sent nor in the task.",
    "other": "No rule applies.",
}
BLAMES = {
    "task": "The task asks for what cannot be known or cannot pass.",
    "format": "The answer's wrapping, spacing or end is at fault.",
    "budget": "The context or the answer was given too little room.",
    "retrieval": "Nothing retrieved holds the needed name.",
    "model": "The model was shown what it needed.",
    "unknown": "No origin is claimed.",
}
OWNERS = {
    **dict.fromkeys(("reference_fails", "declared", "library"), "task"),
    **dict.fromkeys(("format", "spacing", "cut"), "format"),
    **dict.fromkeys(("not_sent", "token_limit"), "budget"),
    "retrieval_miss": "retrieval",
    **dict.fromkeys(("empty", "unterminated", "arguments", "ignored_prompt", "ignored_context"), "model"),
    **dict.fromkeys(("no_prompt", "other"), "unknown"),
}
_WORD_OR_SIGN = re.compile(r"\w+|\S")


class Diagnosis(NamedTuple):
    cause: str | None  # None for a pass.
    subject: str = ""  # The needed name, or what wraps the code.
    passes_cleaned: bool | None = None
    invented: tuple[str, ...] = ()


def diagnose(
    task: Task,
    completion: str,
    score: cceval.Score,
    profile: str,
    sent: str | None = None,
    truncated: bool | None = None,
) -> Diagnosis:
    """`sent` is the text that the model was sent, where that is known."""
    if score.em:
        return Diagnosis(None)
    audit = audit_task(task, profile)
    shown = as_shown(task, profile, sent)
    is_empty = not score.scored_completion.strip()
    wrapping = None if is_empty else find_wrapping(task, completion, score.cut)
    cleaned = wrapping and cceval.score(
        task.prompt, wrapping.cleaned, task.reference or "", task.language, profile
    )
    given = names((cleaned or score).scored_completion, task.language)
    invented = _invented(given, audit, shown)
    passes_cleaned = bool(cleaned.em) if cleaned else None
    if audit.reference_fails and not passes_cleaned:
        return Diagnosis("reference_fails", invented=invented)
    if truncated and _is_right_so_far(completion, score):
        return Diagnosis("token_limit")
    if is_empty:
        return Diagnosis("empty")
    if wrapping:
        return Diagnosis("format", wrapping.what, passes_cleaned, invented)
    return Diagnosis(*_cause(task, completion, score, profile, given, shown), invented=invented)


def _is_right_so_far(completion: str, score: cceval.Score) -> bool:
    given, wanted = squeezed(score.scored_completion), squeezed(score.scored_reference)
    return not completion[score.cut :].strip() and given != wanted and wanted.startswith(given)


def _invented(given: list[str], audit: TaskAudit, shown: Shown) -> tuple[str, ...]:
    if shown.has_no_prompt:
        return ()
    wanted = set(audit.names)
    return tuple(n for n in given if n not in wanted and shown.origin(n) == "nowhere")


def _cause(
    task: Task, completion: str, score: cceval.Score, profile: str, given: list[str], shown: Shown
) -> tuple[str, str]:
    audit = audit_task(task, profile)
    # Where not even the reference ends a statement, the answer is not to blame for running on.
    if not score.terminated and audit.reference_terminates:
        return "unterminated", ""
    present = set(given)
    missing = [name for name in audit.names if name not in present]
    wanted = tokens(score.scored_reference)
    if not missing and tokens(score.scored_completion) == wanted:
        return "spacing", ""
    if wanted and (not missing or missing[0] in completion):  # A quick test spares most rows the rest.
        whole = cceval.remove_comments(completion, task.language, profile)
        if tokens(whole)[: len(wanted)] == wanted:
            return "cut", ""
    if not missing:
        return "arguments" if audit.names or not given else "other", ""
    if shown.has_no_prompt:
        return "no_prompt", missing[0]
    for name in missing:
        if cause := audit.cause_of_lacking(name, shown):
            return cause, name
    return "other", missing[0]


def tokens(code: str) -> list[str]:
    """Words, strings and signs, with every string in double quotes."""
    found: list[str] = []
    position = 0
    for start, end in string_spans(code, multiline=False):
        found += _WORD_OR_SIGN.findall(code, position, start)
        found.append(f'"{code[start + 1 : end - 1]}"')
        position = end
    return found + _WORD_OR_SIGN.findall(code, position)
