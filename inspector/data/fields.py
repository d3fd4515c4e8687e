"""Reading each field from the shapes that it comes in."""

import ast
import contextlib
import json
import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from inspector.data import schemas
from inspector.data.chunks import Rows
from inspector.data.records import Excerpt
from scoring import languages

_CHAT_TURN = re.compile(r"<\|im_start\|>user\n(.*?)<\|im_end\|>", re.DOTALL)
_CODE_OPENERS = (
    "import from using package namespace public private protected internal static def class async export "
    "const let var function fn use if for while with try return void int type interface assert"
)
_PROSE = re.compile(
    rf"\s*(?!(?:{'|'.join(_CODE_OPENERS.split())})\b)[^\W\d_][\w'-]*[,:]?(?: [\w'#+`-]+[,.:]?){{3}}"
)
_LANGUAGE_IN_ID = re.compile(r"(?:^|[_-])([a-z]+)[/-]", re.IGNORECASE)
_EXCERPT_TEXT = ("retrieved_chunk", "text", "content", "chunk", "snippet", "code")
_EXCERPT_PATH = ("filename", "path", "file", "file_path", "filepath")
_LONGEST_LITERAL = 1 << 20


def ids(array: pa.Array) -> list[str | None]:
    """Ids as text, so that 7, 7.0 and "7" are one."""
    if pa.types.is_floating(array.type):
        values = array.to_pylist()
        return [None if v is None or v != v else str(int(v) if v.is_integer() else v) for v in values]
    return [value or None for value in pc.utf8_trim_whitespace(schemas.as_text(array)).to_pylist()]


def _is_chat(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, dict) and "role" in v for v in value)


def _content(message: Mapping[str, Any]) -> str:
    content = message.get("content")
    if isinstance(content, list):
        return "".join(
            str(part.get("text") or "") if isinstance(part, dict) else str(part) for part in content
        )
    return "" if content is None else schemas.plain_text(content)


def prompt(value: Any) -> tuple[str, bool]:
    """The prompt's text, and whether it came as chat messages."""
    if not _is_chat(value):
        return text(value) or "", False
    asked = "\n\n".join(_content(turn) for turn in value if turn["role"] != "assistant")
    return "\n\n".join(_CHAT_TURN.findall(asked)) or asked, True


def text(value: object) -> str | None:
    if isinstance(value, list) and len(value) <= 1:
        value = value[0] if value else None
    return None if value is None else schemas.plain_text(value)


def looks_like_code(text: str) -> bool:
    """False for a prompt that opens with a sentence."""
    return not _PROSE.match(text)


def language_of(task_id: str, file: str) -> str:
    """The language named in an id such as project_cc_python/397, or else by the file's ending."""
    for word in _LANGUAGE_IN_ID.findall(task_id):
        if word.lower() in languages.KNOWN:
            return str(word).lower()
    return languages.from_path(file)


def _first(record: Mapping[str, Any], names: tuple[str, ...]) -> str | None:
    return next((schemas.plain_text(record[name]) for name in names if record.get(name) is not None), None)


def _nested(cell: str) -> object:
    """A CSV cell holds a list as JSON or as Python prints it. Both are only parsed."""
    if cell.startswith(("[", "{")) and len(cell) < _LONGEST_LITERAL:
        for parse in (json.loads, ast.literal_eval):
            with contextlib.suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return parse(cell)
    return cell


def excerpts(value: Any) -> tuple[Excerpt, ...]:
    if isinstance(value, str):
        value = _nested(value)
    if isinstance(value, dict):
        value = value.get("list") or [value]
    found = []
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, dict):
            record = {str(name).lower(): member for name, member in item.items()}
            score = float(record["score"]) if isinstance(record.get("score"), int | float) else None
            found.append(
                Excerpt(_first(record, _EXCERPT_PATH) or "", _first(record, _EXCERPT_TEXT) or "", score)
            )
        elif item is not None:
            found.append(Excerpt("", schemas.plain_text(item)))
    return tuple(excerpt for excerpt in found if excerpt.text or excerpt.path)


def _samples(value: Any) -> list[str | None]:
    if _is_chat(value):
        return [next((_content(turn) for turn in reversed(value) if turn["role"] == "assistant"), None)]
    if isinstance(value, list):
        return [sample for item in value for sample in _samples(item)] or [None]
    if isinstance(value, dict):
        return [_first(value, ("text", "content", "completion", "generated_text"))]
    return [text(value)]


def completions(array: pa.Array) -> tuple[pa.Array, Rows]:
    """One completion a sample, and the record that each came from."""
    if not pa.types.is_nested(array.type):
        return schemas.as_text(array), np.arange(len(array))
    samples = [_samples(value) for value in array.to_pylist()]
    flat = pa.array([sample for record in samples for sample in record], schemas.TEXT)
    return flat, np.repeat(np.arange(len(array)), [len(record) for record in samples])


def sample_numbers(array: pa.Array) -> Rows:
    """The file's own sample numbers; -1 where it has none, or something else under that name."""
    digits = schemas.as_text(array)
    whole = pc.if_else(pc.match_substring_regex(digits, r"^\d{1,9}$"), digits, None)
    return np.asarray(whole.cast(pa.int64()).fill_null(-1).to_numpy())
