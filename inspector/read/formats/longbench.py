"""LongBench's predictions, which carry their references but neither an id nor a prompt."""

from inspector.read import usual_names
from inspector.read.format import Format, Sample
from inspector.read.layout import Layout


def recognise(sample: Sample) -> Layout | None:
    if not (sample.has("pred", "answers", "all_classes") or sample.has("pred", "answers", "length")):
        return None
    fixed = {"completion": "pred", "reference": "answers"}
    return Layout(usual_names.find(sample.batch.schema, fixed | dict(sample.given)))


FORMAT = Format("LongBench", layout=recognise)
