"""Telling columns apart by what they hold, where their names do not."""

import re

import pyarrow as pa

from inspector.read import nested_samples
from inspector.table import schemas
from inspector.table.mapping import Columns

_ROWS = 200
_CHARACTERS = 2000
_CODE = re.compile(
    r"```|[;{}][ \t]*$|\):[ \t]*$|\w\([^()\n]{0,200}\)[ \t]*$|\w\.\w+\("
    r"|^[ \t]*(return\b|import \w|from \S+ import |def \w|raise \w|#include|@@ |[\w.\[\]]+ ?[-+*:]?= ?\S)",
    re.MULTILINE,
)
_DATA_OR_TRACE = re.compile(r'\s*(\[?\s*\{\s*["\']|Traceback \()')
_TEST = re.compile(r"^(assert\b|def check\(|check\(\w+\)\s*$|class \w+\(unittest\.)", re.MULTILINE)
# Words in the names of columns that hold a part of the task, or what came of running the answer.
_OTHER_WORD = re.compile(
    r"name|title|description|url|path|id|suffix|prefix|tests?|entry|prompts?|context|declaration|signature|"
    r"docstring|imports?|starter|setup|stub|template|buggy|canonical|gold|gt|truth|groundtruth|reference|"
    r"expected|original|oracle|contract|errors?|exception|traceback|stderr|stdout|logs?|reasoning|thinking|"
    r"feedback|role|system|question|problem|instruction|inputs?|config|args"
)
_GENERATED = re.compile(r"(^|[._ ])(gen|pred|output|response|completion|model|hyp|candidate|sample)", re.I)


def cells(batch: pa.RecordBatch, path: str) -> list[str]:
    values, _ = nested_samples.values_at(batch.slice(0, _ROWS), path)
    return [cell[:_CHARACTERS] for cell in schemas.as_text(values[:_ROWS]).to_pylist() if cell]


def _is_text(kind: pa.DataType) -> bool:
    return _is_text(kind.value_type) if schemas.is_list(kind) else schemas.is_text(kind)


def _holds_code(batch: pa.RecordBatch, path: str) -> bool:
    texts = cells(batch, path)
    like = sum(bool(_CODE.search(text)) and not _DATA_OR_TRACE.match(text) for text in texts)
    return bool(like) and like >= len(texts) / 3 and not holds_tests(batch, path)


def holds_tests(batch: pa.RecordBatch, path: str) -> bool:
    """One assertion alone may be a line to complete."""
    texts = cells(batch, path)
    found = [_TEST.findall(text) for text in texts]
    marks = [mark for each in found for mark in each]
    return marks not in ([], ["assert"]) and sum(map(bool, found)) >= 0.9 * len(texts)


def _named_otherwise(path: str) -> bool:
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", path)
    return any(_OTHER_WORD.fullmatch(word.lower()) for word in words)


def is_named_as_generated(path: str) -> bool:
    return bool(_GENERATED.search(path))


def code_columns(batch: pa.RecordBatch, taken: Columns) -> list[str]:
    """The paths that could hold the answers. Those named as a model's work put the others out."""
    found = [
        path
        for path, kind in nested_samples.paths(batch.schema)
        if _is_text(kind)
        and not any(path == other or path.startswith(f"{other}.") for other in taken.values())
        and not _named_otherwise(path)
        and _holds_code(batch, path)
    ]
    return [path for path in found if is_named_as_generated(path)] or found
