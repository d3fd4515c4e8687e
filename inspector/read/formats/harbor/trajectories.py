"""Harbor trials with an ATIF trajectory each: a table of them, or a job folder read as one."""

from dataclasses import replace

from inspector.agents import turns
from inspector.read.chunks import Chunk, Warn
from inspector.read.format import Format, Precedence, Sample
from inspector.read.harbor import agent_runs
from inspector.read.harbor.agent_runs import VERIFIER_ANSWER, column, values
from inspector.read.layout import Layout
from inspector.table import schemas
from inspector.table.mapping import derived


def _prepare(chunk: Chunk, warn: Warn) -> Chunk:
    batch = chunk.batch
    answers = [agent_runs.recover(turns.from_trajectory, cell) for cell in values(batch, "trajectory")]
    for place, seen in enumerate(values(batch, VERIFIER_ANSWER)):
        if answers[place].completion is None and isinstance(seen, str):
            warn(f"scored as the verifier recorded it: {answers[place].note}", int(chunk.rows[place]))
            answers[place] = answers[place]._replace(completion=seen, note=None)
    if not column(batch.schema, "path", "task_id", "task_name", "task"):
        names = [turns.member(turns.loaded(r), "task_name") for r in values(batch, "result")]
        batch = schemas.with_columns(batch, {derived("task_id"): agent_runs.texts(names)})
    return replace(chunk, batch=agent_runs.with_answers(batch, answers, "trajectory"))


def _is_atif(cell: object) -> bool:
    return isinstance(turns.member(turns.loaded(cell), "steps"), list)


def recognise(sample: Sample) -> Layout | None:
    schema, given = sample.batch.schema, sample.given
    if given.get("completion") or not column(schema, "trajectory"):
        return None
    has_trials = column(schema, "trial", "trial_name") and column(schema, "result", "reward")
    if not has_trials and not any(map(_is_atif, values(sample.batch.slice(0, 50), "trajectory"))):
        return None
    columns = {
        "task_id": column(schema, "path", "task_id", "task_name", "task") or derived("task_id"),
        "run": column(schema, "model", "model_name"),
    }
    return Layout(columns | dict(given) | agent_runs.ANSWER_COLUMNS, "harbor", prepare=_prepare)


FORMAT = Format("Harbor trajectories", Precedence.EXACT + 1, layout=recognise)
