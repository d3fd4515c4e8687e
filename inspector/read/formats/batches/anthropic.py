"""The results of an Anthropic message batch."""

from collections.abc import Iterator
from typing import Any

from inspector.read.chunks import Record
from inspector.read.format import Format, Reading, Sample
from inspector.read.formats.batches import one_run, text_of
from inspector.read.loose_values import answered, at, failed, scalars, stated


def claims(sample: Sample) -> bool:
    kinds = ("succeeded", "errored", "canceled", "expired")
    return sample.has("custom_id", "result.type") and at(sample.records[0], "result", "type") in kinds


def _answer(result: Any) -> Record:
    if (message := at(result, "message")) is None:
        return failed(
            at(result, "error", "error") or at(result, "error") or at(result, "type") or "no result"
        )
    blocks = at(message, "content")
    fields = answered(text_of(blocks, "text"), text_of(blocks, "thinking", "thinking", "\n\n"))
    return fields | stated(finish_reason=at(message, "stop_reason")) | scalars(at(message, "usage"))


def reshape(records: Iterator[Record], _reading: Reading) -> Iterator[Record]:
    for record in records:
        result = record.get("result")
        own = {"task_id": record.get("custom_id"), "run": at(result, "message", "model")}
        yield scalars(record, "custom_id") | own | _answer(result)


FORMAT = Format("Anthropic batch", claims_records=claims, reshape=reshape, layout=one_run)
