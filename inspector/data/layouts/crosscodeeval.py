"""CrossCodeEval's tasks, with or without a prediction beside each."""

import pyarrow as pa

from inspector.data.layouts import usual_names
from inspector.data.layouts.layout import Columns, Layout


def recognise(sample: pa.RecordBatch, given: Columns) -> Layout | None:
    if not usual_names.named(sample.schema, "crossfile_context", "right_context"):
        return None
    return Layout("CrossCodeEval", usual_names.find(sample.schema, given), prompt_is_code=True)
