"""The files of the OpenAI and Anthropic batch APIs."""

from typing import Any

from inspector.read.format import Sample, own_fields
from inspector.read.layout import Layout
from inspector.read.loose_values import at, listed


def text_of(blocks: Any, kind: str, key: str = "text", between: str = "") -> str | None:
    """The joined text of the blocks of one type, or None if there is none."""
    texts = [str(at(block, key) or "") for block in listed(blocks) if at(block, "type") == kind]
    return between.join(texts) if texts else None


def one_run(sample: Sample) -> Layout:
    """A failed request names no model, and belongs with the others of its batch."""
    models = set(sample.batch.column("run").to_pylist()) - {None}
    return own_fields(sample, run=str(models.pop()) if len(models) == 1 else "")
