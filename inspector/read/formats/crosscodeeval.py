"""CrossCodeEval's tasks, with or without a prediction beside each."""

import pyarrow as pa

from inspector.read.formats import usual_names
from inspector.read.formats.layout import Layout
from inspector.table.mapping import Columns


def recognise(sample: pa.RecordBatch, given: Columns) -> Layout | None:
    if not usual_names.named(sample.schema, "crossfile_context", "right_context"):
        return None
    return Layout("CrossCodeEval", usual_names.find(sample.schema, given), prompt_is_code=True)
