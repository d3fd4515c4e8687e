"""RepoBench's predictions, which carry their reference, and its tasks."""

import re

from inspector.read import usual_names
from inspector.read.format import Format, Sample
from inspector.read.layout import Layout
from inspector.table.mapping import DEFAULT_LANGUAGE

_RESULTS_FOLDER = re.compile(r"-(python|java)$")  # The tool writes to MODEL-LANGUAGE/.


def recognise(sample: Sample) -> Layout | None:
    schema = sample.batch.schema
    if sample.has("idx", "pred", "gt"):
        fixed = {"completion": "pred", "reference": "gt"}
    elif sample.has("cropped_code", "next_line"):
        fixed = {"prompt": "cropped_code", "reference": "next_line"}
    else:
        return None
    columns = usual_names.find(schema, fixed | dict(sample.given))
    if sample.has("idx"):
        columns.setdefault("task_id", "idx")
    if folder := _RESULTS_FOLDER.search(sample.path.absolute().parent.name):
        columns.setdefault(DEFAULT_LANGUAGE, folder[1])
    return Layout(columns, prompt_is_code=True)


FORMAT = Format("RepoBench", layout=recognise)
