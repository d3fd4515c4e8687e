"""EvalPlus's samples, where `solution` is a whole program. Those with `completion` are a plain table."""

from inspector.read import usual_names
from inspector.read.format import Format, Sample
from inspector.read.layout import Layout

# Beside a prompt or tests, a `solution` is more likely the reference.
_KEYS = {"task_id", "solution", "raw_solution", "_identifier", "completion_id", "model"}


def recognise(sample: Sample) -> Layout | None:
    schema = sample.batch.schema
    mapped_otherwise = sample.given.get("reference") == "solution"
    if mapped_otherwise or not {"task_id", "solution"} <= set(schema.names) <= _KEYS:
        return None
    return Layout(usual_names.find(schema, {"completion": "solution", **sample.given}), repeats_prompt=True)


FORMAT = Format("EvalPlus samples", layout=recognise)
