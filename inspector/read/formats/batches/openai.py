"""The output or error file of an OpenAI batch, for the chat, completions and responses endpoints."""

from collections.abc import Iterator
from typing import Any

from inspector.read.chunks import Record
from inspector.read.format import Format, Reading, Sample
from inspector.read.formats.batches import one_run, text_of
from inspector.read.loose_values import answered, at, failed, listed, scalars, stated

# The API's own limit. The response holds every choice, so its copies grow with their square.
_MOST_CHOICES = 128


def claims(sample: Sample) -> bool:
    if sample.has("custom_id", "response.body") or sample.has("custom_id", "response.status_code"):
        return True
    return sample.has("custom_id", "response", "error") and all(
        record["response"] is None and record["error"] for record in sample.records
    )


def _answer(text: str | None, reasoning: str | None, refusal: str | None) -> Record:
    if refusal and not text:
        return answered(None, None, f"the model refused: {refusal}")
    return answered(text, reasoning)


def _choice(choice: Any) -> Record:
    message = at(choice, "message")
    content = at(message, "content") if message else at(choice, "text")
    text = text_of(content, "text") if isinstance(content, list) else content
    reasoning = at(message, "reasoning_content") or at(message, "reasoning")
    fields = _answer(text, reasoning, at(message, "refusal"))
    return fields | stated(finish_reason=at(choice, "finish_reason"))


def _response(body: Any) -> Record:
    items = listed(at(body, "output"))
    said = [item for item in items if at(item, "phase") != "commentary"]
    blocks = [block for item in said for block in listed(at(item, "content"))]
    summaries = [block for item in items for block in listed(at(item, "summary"))]
    reasoning = text_of(blocks, "reasoning_text", between="\n\n")
    reasoning = reasoning or text_of(summaries, "summary_text", between="\n\n")
    fields = _answer(text_of(blocks, "output_text"), reasoning, text_of(blocks, "refusal", "refusal"))
    return fields | stated(finish_reason=at(body, "incomplete_details", "reason") or at(body, "status"))


def _answers(record: Record) -> list[Record]:
    body, status = at(record, "response", "body"), at(record, "response", "status_code")
    if error := record.get("error") or at(body, "error"):
        return [failed(error)]
    if status not in (None, 200, "200") or not body:
        return [failed(f"status {status}" if status else "no response")]
    usage = at(body, "usage")
    details = at(usage, "completion_tokens_details") or at(usage, "output_tokens_details")
    counts = scalars(usage) | stated(reasoning_tokens=at(details, "reasoning_tokens"))
    answers = [_choice(choice) for choice in listed(at(body, "choices"))] or [_response(body)]
    return [answer | counts for answer in answers]


def reshape(records: Iterator[Record], _reading: Reading) -> Iterator[Record]:
    for record in records:
        own = {"task_id": record.get("custom_id"), "run": at(record, "response", "body", "model")}
        as_logged = stated(error=record.get("error"))
        for place, answer in enumerate(_answers(record)):
            response = record.get("response") if place < _MOST_CHOICES else None
            yield {"error": None} | scalars(record) | own | answer | as_logged | {"response": response}


FORMAT = Format("OpenAI batch", claims_records=claims, reshape=reshape, layout=one_run)
