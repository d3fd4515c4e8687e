"""What the layouts of agent runs share: from a trial's steps and result to columns."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import pyarrow as pa

from inspector.agents import steps
from inspector.agents.json_values import loaded, member
from inspector.core.errors import InputError
from inspector.core.records import Step
from inspector.read.harbor import evidence
from inspector.table import schemas
from inspector.table.arrow_values import to_arrow
from inspector.table.mapping import derived

VERIFIER_ANSWER = "verifier_pred"
REWARD_VALID = "reward_valid"
ANSWER_FROM, OVERRULED = "answer_from", "verifier_overruled"
_SCORES = ("reward", "es", "id_em", "id_precision", "id_recall", "id_f1")


class Answer(NamedTuple):
    completion: str | None
    note: str | None
    steps: str | None


ANSWER_COLUMNS = {field: derived(field) for field in Answer._fields}


def column(schema: pa.Schema, *names: str) -> str:
    """The first of `names` that is a top-level column, in the file's letter case; else empty."""
    spelled = {name.lower(): name for name in schema.names}
    return next((spelled[name] for name in names if name in spelled), "")


def values(batch: pa.RecordBatch, *names: str) -> list[object]:
    return schemas.to_python(schemas.at_path(batch, column(batch.schema, *names)))


def texts(cells: Sequence[object]) -> pa.Array:
    return schemas.as_text(to_arrow(cells))


def recover(read: Callable[[Any], list[Step]], value: object) -> Answer:
    try:
        taken = read(value)
    except InputError as error:
        return Answer(None, str(error), None)
    except RecursionError:
        return Answer(None, "The agent's steps are nested too deeply to read.", None)
    found = steps.answer(taken)
    return Answer(found.text, found.note or None, steps.to_json(taken))


def _number(value: object) -> float | None:
    try:
        number = float(str(int(value) if isinstance(value, bool) else value))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _outcome(result: object) -> dict[str, object]:
    """A result is Harbor's record, or only the reward, or only an exception's name."""
    if isinstance(record := loaded(result), dict):
        rewards = member(record, "verifier_result", "rewards")
        failure = record.get("exception_info")
        exception = member(failure, "exception_type") if isinstance(failure, dict) else failure
        scores = {name: _number(member(rewards, name)) for name in _SCORES}
        return {**scores, "exception": exception, REWARD_VALID: record.get(REWARD_VALID)}
    is_name = isinstance(result, str) and result.replace(".", "_").isidentifier()
    named = is_name and str(result).lower() not in ("none", "null", "nan")
    return {"reward": _number(result), "exception": result if named else None}


def with_answers(batch: pa.RecordBatch, answers: Sequence[Answer], bulky: str) -> pa.RecordBatch:
    """Adds the answers and what `result` recorded, and drops the column that held the steps."""
    outcomes = [_outcome(result) for result in values(batch, "result")]
    answers, validity = list(answers), []
    own = zip(outcomes, values(batch, REWARD_VALID), values(batch, "exception"), strict=True)
    for place, (outcome, stated, exception) in enumerate(own):
        exception = outcome.get("exception") or exception
        validity.append(evidence.is_reward_valid(outcome.get(REWARD_VALID, stated), exception))
        if validity[-1] is False:
            note = f"The infrastructure failed ({exception or 'no cause given'}), which says nothing of the model."
            answers[place] = answers[place]._replace(completion=None, note=note)
    added = {name: texts([getattr(a, field) for a in answers]) for field, name in ANSWER_COLUMNS.items()}
    if not column(batch.schema, REWARD_VALID) and any(valid is not None for valid in validity):
        added[REWARD_VALID] = pa.array(validity, pa.bool_())
    for name in (*_SCORES, "exception"):
        cells = [outcome.get(name) for outcome in outcomes]
        if not column(batch.schema, name) and any(cell is not None for cell in cells):
            added[name] = pa.array(cells, pa.float64()) if name in _SCORES else texts(cells)
    whole = schemas.with_columns(batch, added)
    return whole.select([name for name in whole.schema.names if name != column(batch.schema, bulky)])
