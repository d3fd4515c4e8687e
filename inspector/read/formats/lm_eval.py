"""lm-evaluation-harness's samples_*.jsonl, from --log_samples."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from inspector.read import field_values
from inspector.read.chunks import Record, ignore, records_of
from inspector.read.containers.printed_values import is_chat, parsed
from inspector.read.containers.reader import read_chunks
from inspector.read.format import Format, Precedence, Reading, Sample, own_fields
from inspector.read.guessing.benchmarks import looks_like_test
from inspector.read.layout import Layout
from inspector.read.loose_values import listed, record

_Document = tuple[str, str, int]
_NOT_METRICS = {"doc_id", "doc", "target", "arguments", "resps", "filtered_resps", "filter", "metrics"}


def _responses(logged: Record) -> list[Any]:
    return [each for request in listed(logged.get("resps")) for each in listed(request)]


def _claims(sample: Sample) -> bool:
    """Multiple-choice tasks log likelihoods, not text."""
    return sample.has("doc_id", "resps", "filtered_resps") and any(
        isinstance(response, str) for logged in sample.records for response in _responses(logged)
    )


def _numbered(records: Iterable[Record]) -> Iterator[tuple[_Document, Record]]:
    """A document that comes again under one filter is another answer, as in files joined with `cat`."""
    seen: Counter[tuple[str, ...]] = Counter()
    for logged in records:
        key = tuple(str(logged.get(name)) for name in ("doc_id", "doc_hash", "filter"))
        seen[key] += 1
        yield (key[0], key[1], seen[key]), logged


def _metrics(logged: Record) -> Record:
    return {
        name: value
        for name, value in logged.items()
        if name not in _NOT_METRICS
        and (isinstance(value, int | float) or name in listed(logged.get("metrics")))
    }


def _prompt(logged: Record) -> str | None:
    asked = logged.get("arguments")
    if isinstance(asked, dict):  # Older versions keep the arguments in lists.
        asked = record(asked.get("gen_args_0")).get("arg_0")
    while isinstance(asked, list) and asked and not is_chat(asked):
        asked = asked[0]
    if isinstance(asked, str) and is_chat(chat := parsed(asked)):  # As it is sent to an API.
        asked = chat
    return field_values.prompt(asked or record(logged.get("doc")).get("prompt"))[0] or None


def _task(logged: Record) -> Record:
    doc, target = record(logged.get("doc")), field_values.reference(logged.get("target"))
    is_humaneval, is_mbpp = bool(doc.get("entry_point")), bool(doc.get("test_list"))
    tested = is_humaneval or is_mbpp or looks_like_test(target or "")
    return {
        "task_id": logged.get("doc_id") if doc.get("task_id") is None else doc["task_id"],
        "language": logged.get("language")
        or doc.get("language")
        or ("python" if is_mbpp or (is_humaneval and "def check(" in str(doc.get("test"))) else None),
        "prompt": _prompt(logged),
        "reference": (doc.get("canonical_solution") or (doc.get("code") if is_mbpp else None))
        if tested
        else target,
    }


def _reshape(records: Iterator[Record], reading: Reading) -> Iterator[Record]:
    # A document's lines for other filters may be anywhere in the file.
    by_filter: dict[_Document, dict[str, Record]] = defaultdict(dict)
    whole = (logged for chunk in read_chunks(reading.path, ignore) for logged in records_of(chunk.batch))
    for document, logged in _numbered(whole):
        by_filter[document][str(logged.get("filter"))] = _metrics(logged)
    filters = list(dict.fromkeys(name for each in by_filter.values() for name in each))
    if len(filters) > 1:
        reading.warn(
            f"each answer is logged once for each filter ({', '.join(filters)}) and was read once; "
            "a metric's column ends in the filter's name",
            None,
        )
    done: set[_Document] = set()
    for document, logged in _numbered(records):
        if document in done:
            continue
        done.add(document)
        dropped = {"filtered_resps", *(("filter", *_metrics(logged)) if len(filters) > 1 else ())}
        row = {name: value for name, value in logged.items() if name not in dropped} | _task(logged)
        if len(filters) > 1:
            row |= {f"{k}_{name}": v for name, each in by_filter[document].items() for k, v in each.items()}
        responses = _responses(logged)
        if len(responses) > 1:
            row.pop("resps")  # Each row would hold all the others' answers.
        for response in responses or [None]:
            yield row | {"completion": response}


def _layout(sample: Sample) -> Layout:
    layout = own_fields(sample)
    if sample.has("model") and not sample.has("run") and "run" not in sample.given:
        return Layout({**layout.columns, "run": "model"})
    return layout


FORMAT = Format(
    "lm-evaluation-harness", Precedence.EXACT, claims_records=_claims, reshape=_reshape, layout=_layout
)
