"""Turns one sample of an Inspect log into rows, leaving out its events and transcript."""

from collections.abc import Iterator
from statistics import fmean
from typing import Any

from inspector.read.chunks import Record
from inspector.read.containers.batching import Bad
from inspector.read.guessing.benchmarks import benchmark_language, looks_like_solution
from inspector.read.layout import SCOPED_ID
from inspector.read.loose_values import answered, listed, number, record, short_values

_GRADES = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}
_WORDS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
_TOKENS = ("input_tokens", "output_tokens", "reasoning_tokens")
_FIELDS = ("context", "file", "steps", "sent", "note", "error", "reasoning")  # Not for metadata to set.


def rows_of(sample: Any, header: Record) -> Iterator[Record | Bad]:
    if not isinstance(sample, dict) or "id" not in sample:
        yield Bad("the sample has no id")
        return
    spec, output, metadata = (
        record(each) for each in (header.get("eval"), *map(sample.get, ("output", "metadata")))
    )
    attachments = record(sample.get("attachments"))
    epoch = sample["epoch"] if isinstance(sample.get("epoch"), int) else 1
    targets = [str(target) for target in listed(sample.get("target")) if target != ""]
    choices = [record(choice) for choice in listed(output.get("choices"))] or [{}]
    for place, choice in enumerate(choices):
        row = {
            "task_id": str(sample["id"]),
            SCOPED_ID: sample["id"] if "/" in str(sample["id"]) else f"{spec.get('task')}/{sample['id']}",
            "run": spec.get("model") or output.get("model"),
            "sample": (epoch - 1) * len(choices) + place,
            "language": metadata.get("language")
            or metadata.get("lang")
            or benchmark_language(spec.get("task")),
            "prompt": _prompt(sample.get("input"), attachments),
            "reference": targets[0] if len(targets) == 1 and looks_like_solution(targets[0]) else None,
            **_answer(sample, choice, output.get("completion") if place == 0 else None, attachments),
            "finish_reason": choice.get("stop_reason"),
            "task": spec.get("task"),
            "epoch": epoch,
            "target": "\n".join(targets) or None,
        }
        if place == 0:  # Scorers see only the first choice.
            row |= _scores(record(sample.get("scores")), len(listed(spec.get("scorers")))) | _costs(sample)
        own = {name: value for name, value in short_values(metadata).items() if name not in _FIELDS}
        yield row | {name: value for name, value in own.items() if name not in row}


def _text(content: Any, attachments: Record, kind: str = "text") -> str:
    blocks = [
        {"type": "text", "text": each} if isinstance(each, str) else record(each) for each in listed(content)
    ]
    # Redacted reasoning is ciphertext.
    texts = (
        each.get("summary" if each.get("redacted") else kind) for each in blocks if each.get("type") == kind
    )
    return "\n".join(_resolved(str(text), attachments) for text in texts if text)


def _resolved(text: str, attachments: Record) -> str:
    return str(attachments.get(text.removeprefix("attachment://"), text)) if "://" in text[:13] else text


def _prompt(given: Any, attachments: Record) -> str:
    if not isinstance(given, list):
        return _text(given, attachments)
    asked = (turn for turn in map(record, given) if turn.get("role") != "assistant")
    return "\n\n".join(_text(turn.get("content"), attachments) for turn in asked)


def _answer(sample: Record, choice: Record, completion: Any, attachments: Record) -> Record:
    message = record(choice.get("message"))
    # An agent's submitted answer is in `completion` alone.
    text = _text(completion, attachments) or _text(message.get("content"), attachments)
    reasoning = _text(message.get("content"), attachments, "reasoning") or message.get("reasoning")
    failure = sample.get("error") or record(sample.get("output")).get("error")
    error = str(record(failure).get("message") or failure) if failure else None
    if text:  # Then it was a scorer or a tool that failed, and the answer can still be scored.
        return answered(text, reasoning) | ({"sample_error": error} if error else {})
    if error:
        cause = error.strip().partition("\n")[0][:200]
        return {"completion": None, "note": f"the request failed: {cause}", "error": error}
    if message.get("tool_calls"):
        return answered(None, reasoning) | {"note": "the last message holds tool calls and no text"}
    thought = any(record(block).get("type") == "reasoning" for block in listed(message.get("content")))
    return answered("" if message and not thought else None, reasoning)


def _as_number(value: Any) -> float | None:
    """As Inspect's own metrics read a value."""
    if isinstance(value, str) and (known := _GRADES.get(value, _WORDS.get(value.lower()))) is not None:
        return known
    return number(value)


def _is_verdict(value: Any) -> bool:
    return isinstance(value, bool) or (
        isinstance(value, str) and (value in _GRADES or value.lower() in _WORDS)
    )


def _scores(scores: Record, declared: int) -> Record:
    columns: Record = {}
    for scorer, score in scores.items():
        ending = f"_{scorer}" if max(declared, len(scores)) > 1 else ""
        value = record(score).get("value")
        named = {f"{ending}_{k}": v for k, v in value.items()} if isinstance(value, dict) else {ending: value}
        for name, each in named.items():
            items = listed(each)
            numbers = [found for found in map(_as_number, items) if found is not None]
            if numbers and len(numbers) == len(items):
                columns[f"score{name}"] = fmean(numbers)
                if all(map(_is_verdict, items)):
                    columns[f"passed{name}"] = min(numbers) == 1
            elif any(isinstance(item, str) for item in items):
                columns[f"grade{name}"] = ", ".join(map(str, items))
    return columns


def _costs(sample: Record) -> Record:
    usage = record(record(sample.get("output")).get("usage"))
    costs = {name: usage.get(name) for name in _TOKENS}
    costs |= {"total_time": sample.get("total_time"), "limit": record(sample.get("limit")).get("type")}
    return {name: value for name, value in costs.items() if value is not None}
