"""Any other table whose columns have the usual names, or that the user has mapped."""

import pyarrow as pa

from inspector.read.formats import usual_names
from inspector.read.formats.layout import Layout, Unclear
from inspector.table import schemas
from inspector.table.mapping import Columns

_SCORES = ("em", "es", "id_em", "id_f1", "icd_findings", "icd_result")
_NEVER_ANSWERS = "name title description source split difficulty category suffix test tests entry_point url"


def _could_be_answers(sample: pa.RecordBatch, columns: Columns) -> tuple[str, ...]:
    known = set(map(usual_names.folded, _NEVER_ANSWERS.split()))
    return tuple(
        field.name
        for field in sample.schema
        if schemas.is_text(field.type.value_type if schemas.is_list(field.type) else field.type)
        and field.name not in columns.values()
        and usual_names.folded(field.name) not in known
    )


def recognise(sample: pa.RecordBatch, given: Columns) -> Layout:
    if {"source", "row", "run", "scored_completion"} <= set(sample.schema.names):
        # Our own output, where the user's columns may repeat ours under their usual names.
        given = {
            name: name for name in ("task_id", "run", "completion") if name in sample.schema.names
        } | dict(given)
    layout = Layout("table", usual_names.find(sample.schema, given))
    if layout.has_answers or (layout.has_tasks and "completion" in given):
        return layout
    others = _could_be_answers(sample, layout.columns)
    if layout.has_tasks and not others:
        return layout
    if not layout.has_tasks and not others and usual_names.named(sample.schema, *_SCORES):
        return Layout("recorded scores", layout.columns, scores_only=True)
    raise Unclear("completion", "no column is named like a completion", others if len(others) == 1 else ())
