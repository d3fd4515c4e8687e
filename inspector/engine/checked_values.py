"""A plug-in's results as its fields declare them. Anything else is an error, never a zero."""

import math
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from inspector.core.fields import Field
from inspector.core.records import Case
from inspector.core.scorer import Outcome, Scorer
from scoring import icd
from scoring.icd.records import Match, to_findings

_EXACT_INTEGERS = 2**53


def checked(scorer: Scorer, row: Case, result: object) -> Outcome:
    if result is None:
        return {}
    if not isinstance(result, Mapping):
        raise TypeError(f"it gave a {type(result).__name__}, not a dict by field name")
    if result.get("error"):
        return scorer.failure(_text(str(result["error"])))
    if unknown := result.keys() - {field.name for field in scorer.fields} - {"error"}:
        raise ValueError(f"it gave {unknown.pop()!r}, which is not one of its fields")
    values = {field.name: _value(field, result.get(field.name), scorer, row) for field in scorer.fields}
    return {name: value for name, value in values.items() if value is not None}


def _text(text: str) -> str:
    return text.encode(errors="replace").decode()


def _value(field: Field, value: Any, scorer: Scorer, row: Case) -> object:
    if getattr(value, "ndim", None) == 0:  # A numpy or torch scalar.
        value = value.item()
    if value is None or value != value:
        return None
    if field.type == "findings":
        matches = [_match(scorer.name, row.completion or "", **finding) for finding in value]
        return list(map(asdict, to_findings(row.completion or "", matches)))
    if field.type == "tags" and isinstance(value, list | tuple | set | frozenset):
        return sorted({_text(str(tag)) for tag in value})
    if field.type in ("label", "text", "any") and isinstance(value, str):
        return _text(value)
    if (field.is_numeric or field.type == "any") and isinstance(value, int | float):
        return _number(field, value)
    wanted = "a number, True or False, or a label" if field.type == "any" else f"of type {field.type}"
    raise TypeError(f"{field.name} must be {wanted}, not a {type(value).__name__}")


def _number(field: Field, value: float) -> float:
    low, high = field.bounds or (-math.inf, math.inf)
    if not math.isfinite(value) or not low <= value <= high:
        raise ValueError(f"{field.name} is {value}, outside its bounds")
    if field.type in ("flag", "integer"):
        if value != int(value) or abs(value) > _EXACT_INTEGERS:
            raise ValueError(f"{field.name} is {value}, which does not fit the type {field.type}")
        return bool(value) if field.type == "flag" else int(value)
    return float(value) if field.type == "number" or abs(value) > _EXACT_INTEGERS else value


def _match(
    analyzer: str,
    completion: str,
    rule: str,
    start: int = 0,
    end: int | None = None,
    message: str = "",
    cwe: str = "",
    severity: str = "WARNING",
) -> Match:
    texts = {"id": rule, "analyzer": analyzer, "cwe": cwe, "severity": severity.upper(), "message": message}
    made = icd.Rule(language="", source="", **{name: _text(text) for name, text in texts.items()})
    return Match(made, start, len(completion) if end is None else end)
