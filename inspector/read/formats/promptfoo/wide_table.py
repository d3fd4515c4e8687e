"""promptfoo's CSV: the variables, then a column for each provider and prompt.

The verdict is in the columns that follow each, or in older versions in the cell itself.
"""

import contextlib
import re
from collections.abc import Iterator

from inspector.read.chunks import Record
from inspector.read.format import Format, Reading, Sample
from inspector.read.formats.promptfoo import run_name, task_of
from inspector.read.loose_values import failed, stated

_HEADING = re.compile(r"\[([^\]\n]+)\] (.*)", re.DOTALL)
_MARK = re.compile(r"\[(PASS|FAIL|ERROR)\] ?(?:\((-?\d+\.\d\d)(?:, [^\n]*?)?\)(?:\n\n| |$))?")
_REASON = re.compile(r"(.*)\n\n(?:Pass|Fail) Reason: (.*)", re.DOTALL)
_FOLLOWING = ("Status", "Score", "Grader Reason")  # A repeated heading has been given an ending.
_ESCAPED_FORMULA = re.compile(r"^'(?=\s*[=@+-])")


def _groups(names: list[str]) -> dict[str, dict[str, str]]:
    """Each column of answers, with the columns of its verdict."""
    groups: dict[str, dict[str, str]] = {}
    for name in names:
        if _HEADING.match(name):
            groups[name] = {}
        elif groups and (kind := next(filter(name.startswith, _FOLLOWING), None)):
            groups[next(reversed(groups))].setdefault(kind, name)
    return groups


def claims(sample: Sample) -> bool:
    return any(
        "Status" in following or any(_MARK.match(str(record[name])) for record in sample.records)
        for name, following in _groups(sample.batch.schema.names).items()
    )


def _answer(cell: str, following: Record) -> Record:
    status, score, reason = (following.get(kind) or None for kind in _FOLLOWING)
    if not status and (mark := _MARK.match(cell)):
        status, score, cell = mark[1], score or mark[2], cell[mark.end() :]
        if ending := _REASON.fullmatch(cell):
            cell, reason = ending.groups()
    if status == "ERROR":
        return failed(cell.strip() or reason or "no output")
    if not status and not cell:
        return {"completion": None, "note": "the test was not run with this provider and prompt"}
    cell = _ESCAPED_FORMULA.sub("", cell.removeprefix(f"{reason}\n---\n"))
    fields = {"completion": cell} | stated(passed=status and status == "PASS", grader_reason=reason)
    with contextlib.suppress(ValueError):
        fields["score"] = float(score or "")
    return fields


def reshape(records: Iterator[Record], _reading: Reading) -> Iterator[Record]:
    for record in records:
        names = list(record)
        groups = _groups(names)
        if not groups:
            continue
        variables = {name: record[name] for name in names[: names.index(next(iter(groups)))]}
        description = stated(description=variables.pop("Description", None))
        task = task_of(variables) | description
        headings = {name: found for name in groups if (found := _HEADING.match(name))}
        labels = list(dict.fromkeys(found[2] for found in headings.values()))
        for name, found in headings.items():
            following = {kind: record[column] for kind, column in groups[name].items()}
            run = run_name(found[1], found[2], labels)
            yield task | {"run": run} | _answer(str(record[name] or ""), following)


FORMAT = Format("promptfoo table", claims_records=claims, reshape=reshape)
