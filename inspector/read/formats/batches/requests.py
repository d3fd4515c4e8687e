"""The input file of a batch, whose requests are the tasks."""

from collections.abc import Iterator

from inspector.read.chunks import Record
from inspector.read.format import Format, Reading, Sample
from inspector.read.loose_values import at, listed

_PROMPTS = ("body.messages", "body.input", "body.prompt", "params.messages")
_KEYS = {"custom_id", "method", "url", "body", "params"}


def claims(sample: Sample) -> bool:
    return set(sample.batch.schema.names) <= _KEYS and any(sample.has("custom_id", each) for each in _PROMPTS)


def reshape(records: Iterator[Record], _reading: Reading) -> Iterator[Record]:
    for record in records:
        prompt = next(filter(None, (at(record, *path.split(".")) for path in _PROMPTS)), None)
        if system := at(record, "params", "system") or at(record, "body", "instructions"):
            turns = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else listed(prompt)
            text = "\n\n".join(str(at(block, "text") or block) for block in listed(system))
            blocks = any(isinstance(at(turn, "content"), list) for turn in turns)
            # One column holds all the turns, so their contents must be of one type.
            prompt = [{"role": "system", "content": [{"text": text}] if blocks else text}, *turns]
        yield {"task_id": record.get("custom_id"), "prompt": prompt}


FORMAT = Format("batch requests", claims_records=claims, reshape=reshape)
