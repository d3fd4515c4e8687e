"""Passes that hold only because real code was left out of the comparison."""

import re

from scoring.cceval.comments import blank_comments_and_literals, remove_true_comments
from scoring.cceval.statements import one_line_groups

_MARK = re.compile(r"[;{}]")


def cut_hides_a_difference(prompt: str, completion: str, reference: str, cut: int, language: str) -> bool:
    """Whether `harbor` cuts the reference amid a statement whose rest the completion does not have."""
    if language == "python" or not reference[cut:].strip():
        return False
    end = _true_end(blank_comments_and_literals(prompt, reference, language), cut, language)
    if end == cut:
        return False
    given, wanted = (
        "".join(remove_true_comments(prompt, text, language).split())
        for text in (completion, reference[:end])
    )
    return not given.startswith(wanted)


def _true_end(code: str, cut: int, language: str) -> int:
    """Where the statement ends, at the cut or after it, in code whose comments and literals are blank."""
    marks = [(found.start(), found[0]) for found in _MARK.finditer(code)]
    groups = one_line_groups(code, marks)
    semicolon = passed = -1
    leading = len(code) - len(code.lstrip())
    leading_is_open = False
    for position, mark in marks:
        if position <= passed:
            continue
        if semicolon < position:
            semicolon = code.find(";", position) % (len(code) + 1)
        # Outside TypeScript, braces around a `;` are a block, and its header is a statement of its own.
        if position in groups and (language == "typescript" or groups[position] < semicolon):
            passed = groups[position]
        elif position == leading and mark == "{":
            leading_is_open = True
        elif mark == "}" and leading_is_open:
            leading_is_open = False
        elif position + 1 >= cut:
            return position + 1
    return len(code)
