"""lm-evaluation-harness's results_*.json. It holds no answers, but says which model gave each file of them."""

from collections.abc import Iterator

from inspector.read.chunks import Chunk
from inspector.read.containers.batching import chunks_of
from inspector.read.containers.json_files import json_steps
from inspector.read.format import Format, Precedence, Reading, Start
from inspector.read.formats.lm_eval import DATED
from inspector.read.layout import Layout
from inspector.read.loose_values import at, record, stated


def _claims(start: Start) -> bool:
    return (
        bool(DATED.search(start.path.name))
        and '"configs"' in start.json_text
        and {"results", "configs"} <= json_steps.first_members(start.json_text).keys()
    )


def _read(reading: Reading) -> Iterator[Chunk]:
    with json_steps.document(reading.path, reading.warn) as (cursor, _):
        results = cursor.value()[0]
    date = DATED.findall(reading.path.name)[-1]
    runs = [
        {"run": f"samples_{task}{date}", "benchmark": task}
        | stated(model=at(results, "model_name"), n_shot=at(results, "n-shot", task))
        for task in record(at(results, "configs"))
    ]
    return chunks_of(runs, reading.warn, len(runs))


FORMAT = Format(
    "lm-evaluation-harness results",
    Precedence.EXACT,
    patterns=("*.json",),
    claims=_claims,
    read=_read,
    layout=lambda _: Layout({"run": "run"}, columns_only=True),
)
