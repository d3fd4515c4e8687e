"""Harbor trials with an ATIF trajectory each: a table of them, or a job folder read as one."""

from dataclasses import replace

import pyarrow as pa

from inspector.agents import turns
from inspector.agents.json_values import loaded, member
from inspector.read.chunks import Chunk, Warn
from inspector.read.format import Format, Precedence, Sample
from inspector.read.harbor import agent_runs, evidence
from inspector.read.harbor.agent_runs import ANSWER_FROM, OVERRULED, VERIFIER_ANSWER, Answer, column, values
from inspector.read.layout import Layout
from inspector.table import schemas
from inspector.table.mapping import derived


def _by_the_verifier(
    chunk: Chunk, found: list[Answer], warn: Warn
) -> tuple[list[Answer], dict[str, pa.Array]]:
    """The verifier's text is cut, so an answer that agrees with it is kept whole."""
    answers, origins, replaced = [], [], []
    for row, answer, seen in zip(
        chunk.rows.tolist(), found, values(chunk.batch, VERIFIER_ANSWER), strict=True
    ):
        recovered = answer.completion
        origin = None if recovered is None else "commands"
        if isinstance(seen, str) and (recovered is None or not evidence.agrees(recovered, seen)):
            origin = "verifier" if recovered is None else OVERRULED
            warn(
                f"scored as the verifier recorded it: {answer.note or 'The commands give another answer.'}",
                row,
            )
            answer = answer._replace(completion=seen, note=None)
        answers.append(answer)
        origins.append(origin)
        replaced.append(recovered if origin == OVERRULED else None)
    return answers, {ANSWER_FROM: agent_runs.texts(origins), "recovered_answer": agent_runs.texts(replaced)}


def _prepare(chunk: Chunk, warn: Warn) -> Chunk:
    batch = chunk.batch
    answers = [agent_runs.recover(turns.from_trajectory, cell) for cell in values(batch, "trajectory")]
    if column(batch.schema, VERIFIER_ANSWER):
        answers, added = _by_the_verifier(chunk, answers, warn)
        batch = schemas.with_columns(batch, {k: v for k, v in added.items() if not column(batch.schema, k)})
    if not column(batch.schema, "path", "task_id", "task_name", "task"):
        names = [member(loaded(r), "task_name") for r in values(batch, "result")]
        batch = schemas.with_columns(batch, {derived("task_id"): agent_runs.texts(names)})
    return replace(chunk, batch=agent_runs.with_answers(batch, answers, "trajectory"))


def _is_atif(cell: object) -> bool:
    return isinstance(member(loaded(cell), "steps"), list)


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
