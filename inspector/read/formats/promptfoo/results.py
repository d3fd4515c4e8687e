"""promptfoo's JSON."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from inspector.read import field_values
from inspector.read.chunks import Chunk, Record, ignore
from inspector.read.containers.batching import chunks_of
from inspector.read.containers.json_files import json_steps
from inspector.read.containers.json_files.json_cursor import Cursor
from inspector.read.containers.printed_values import is_chat, parsed
from inspector.read.format import Format, Reading, Start, own_fields
from inspector.read.formats.promptfoo import run_name, task_of
from inspector.read.loose_values import at, failed, scalars, stated
from inspector.table import schemas

_VERSIONED = re.compile(r'"version"\s*:\s*\d+\s*,')
_RESULTS = re.compile(r'"results"\s*:\s*\[\s*\{')
_PROVIDER = re.compile(r'"provider"\s*:\s*\{')
_RAW_PROMPT = re.compile(r'"prompt"\s*:\s*\{\s*"(raw|label|display)"')


def claims(start: Start) -> bool:
    if not all(mark.search(start.json_text) for mark in (_RESULTS, _PROVIDER, _RAW_PROMPT)):
        return False
    names = json_steps.first_members(start.json_text).keys()
    return "results" in names and ("evalId" in names or bool(_VERSIONED.search(start.json_text)))


def _results(cursor: Cursor) -> Iterator[Any]:
    """The list is at `results.results`, or in early versions at `results`."""
    for key in json_steps.keys(cursor):
        if key != "results":
            cursor.value()
        elif cursor.peek() == "{":
            yield from _results(cursor)
        else:
            yield from json_steps.items(cursor)


def _label(result: Any) -> str:
    return str(at(result, "prompt", "label") or at(result, "prompt", "display") or "")


def _record(result: Any, labels: list[str]) -> Record:
    response, provider = at(result, "response"), at(result, "provider")
    variables = at(result, "testCase", "vars") or at(result, "vars")
    record = task_of(variables if isinstance(variables, dict) else {})
    record["run"] = run_name(str(at(provider, "label") or at(provider, "id") or ""), _label(result), labels)
    raw = at(result, "prompt", "raw")
    chat = parsed(raw) if isinstance(raw, str) else raw
    record["prompt"] = field_values.prompt(chat)[0] if is_chat(chat) else raw
    # `error` also holds the reason of a failed assertion, so only a missing output marks a failed request.
    if (output := at(response, "output")) is None:
        return record | failed(at(response, "error") or at(result, "error") or "no output")
    return (
        record
        | {"completion": schemas.plain_text(output)}
        | {f"score_{name}": value for name, value in scalars(at(result, "namedScores")).items()}
        | stated(
            passed=at(result, "success"),
            score=at(result, "score"),
            grader_reason=at(result, "gradingResult", "reason"),
            description=at(result, "testCase", "description"),
            finish_reason=at(response, "finishReason"),
            prompt_tokens=at(response, "tokenUsage", "prompt"),
            completion_tokens=at(response, "tokenUsage", "completion"),
            latency_ms=at(result, "latencyMs"),
            cost=at(result, "cost"),
        )
    )


def read(reading: Reading) -> Iterator[Chunk]:
    with json_steps.document(reading.path, ignore) as (cursor, _):
        places = {_label(result): at(result, "promptIdx") or 0 for result in _results(cursor)}
    labels = sorted(places, key=places.__getitem__)
    with json_steps.document(reading.path, reading.warn) as (cursor, progress):
        yield from chunks_of((_record(result, labels) for result in _results(cursor)), reading.warn, progress)


FORMAT = Format("promptfoo", claims=claims, read=read, layout=partial(own_fields, prompt_is_code=False))
