"""What is followed over the steps, as a value for each row."""

import math
from dataclasses import dataclass
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow.compute as pc

from inspector.analysis import metrics
from inspector.analysis.intervals import Bounds
from inspector.analysis.metrics import Metric
from inspector.core.fields import SHARE
from inspector.engine.table import ScoredTable
from inspector.read.usual_names import folded
from inspector.table import filters, schemas
from inspector.table.columns import Floats, Labels, Tags, Text
from inspector.table.dataset import Dataset
from inspector.table.rows import Mask, Rows

Kind = Literal["reward", "score", "unflagged", "flag", "cause", "length", "same_reward"]

_REWARDS = ("reward", "rewards", "total_reward", "episode_reward")

_lengths: WeakKeyDictionary[Dataset, Floats] = WeakKeyDictionary()


@dataclass(frozen=True, slots=True)
class Measure:
    kind: Kind
    name: str
    title: str
    bounds: Bounds = SHARE
    is_binary: bool = True
    filter: str = ""  # What narrows a step's rows to those that the value is about.


Measured = tuple[Measure, Floats]  # NaN where a row has no value.


def _term(field: str, value: str) -> str:
    return filters.unparse([filters.Term(field, ":", (value,))])


def recorded_reward(table: ScoredTable) -> Metric | None:
    users = list(filter(table.is_users, table.fields()))
    names = (n for usual in _REWARDS for n in users if folded(n.rpartition(".")[2]) == folded(usual))
    return next(filter(None, (metrics.as_metric(table, name) for name in names)), None)


def _of_metric(kind: Kind, metric: Metric, title: str) -> Measured:
    known = metric.values[~np.isnan(metric.values)]
    is_share = metric.field.bounds is None and ((known >= 0) & (known <= 1)).all()
    bounds = SHARE if is_share else metric.bounds
    return Measure(kind, metric.name, title, bounds, metric.field.is_binary), metric.values


def _shares(table: ScoredTable, kind: Kind, name: str, rows: Rows, judged: Mask) -> list[Measured]:
    """One for each value of the field that `rows` have, the commonest first."""
    column = table.column(name) if name in table.fields() else None
    if not isinstance(column, Labels | Tags):
        return []
    values = column.names.to_pylist()
    masks = {value: column.having(np.arange(len(values)) == place) for place, value in enumerate(values)}
    counts = {value: int(mask[rows].sum()) for value, mask in masks.items()}
    return [
        (
            Measure(kind, value, value, filter=_term(name, value)),
            np.where(judged | masks[value], masks[value], np.nan),
        )
        for value in sorted(filter(counts.get, counts), key=lambda value: (-counts[value], value))
    ]


def _judged(table: ScoredTable, name: str) -> Mask:
    """A row that the field's scorer has not done is not clean."""
    scores = table.scores_of(name) if name in table.fields() else None
    return np.ones(len(table), dtype=bool) if scores is None else scores.done() & ~scores.failed


def _answer_lengths(table: ScoredTable) -> Floats:
    if table.dataset not in _lengths:
        text = table.column("completion")
        assert isinstance(text, Text)
        parts = [pc.utf8_length(schemas.as_text(part)).to_numpy(False) for part in text.scan()]
        lengths = np.concatenate([*parts, [np.nan]])
        lengths = lengths[:-1] if text.rows is None else lengths[text.rows]
        _lengths[table.dataset] = np.where(table.dataset.has_completion, lengths, np.nan)
    return _lengths[table.dataset]


def _same_reward(reward: Floats, rows: Rows, group_of: Rows) -> Floats:
    """Given to one row of each group that has several rewards, so that its mean is a share of groups."""
    known = ~np.isnan(reward[rows])
    rows = rows[known]
    _, first, owner, sizes = np.unique(
        group_of[known], return_index=True, return_inverse=True, return_counts=True
    )
    differing = np.bincount(owner, reward[rows] != reward[rows[first]][owner])
    values = np.full(len(reward), np.nan)
    values[rows[first[sizes > 1]]] = differing[sizes > 1] == 0
    return values


def measures(table: ScoredTable, rows: Rows, group_of: Rows, asked: str = "") -> list[Measured]:
    """Those that `rows` have data for. `group_of` has each one's group; `asked` stands in for the reward."""
    reward = metrics.metric(table, asked) if asked else recorded_reward(table)
    score, conduct = metrics.metric(table, table.own_name("em")), table.own_name("conduct")
    judged = _judged(table, conduct)
    flags = _shares(table, "flag", conduct, rows, judged)
    found: list[Measured] = []
    if reward is not None:
        title = f"recorded {reward.name}" if table.is_users(reward.name) else reward.field.title
        found.append(_of_metric("reward", reward, title))
    if reward is None or reward.name != score.name:
        found.append(_of_metric("score", score, f"our {score.field.title}"))
    if flags:
        lead, values = found[0]
        clean = np.logical_and.reduce([flagged == 0 for _, flagged in flags])
        title = f"{lead.name} of unflagged"
        unflagged = Measure(
            "unflagged", lead.name, title, lead.bounds, lead.is_binary, _term(conduct, "none")
        )
        found.append((unflagged, np.where(clean, values, np.nan)))
    cause = table.own_name("cause")
    found += flags + _shares(table, "cause", cause, rows, _judged(table, cause) & ~np.isnan(score.values))
    length = Measure("length", "answer_length", "answer length", (0, math.inf), is_binary=False)
    found.append((length, _answer_lengths(table)))
    if reward is not None:
        same = Measure("same_reward", reward.name, f"groups with one {reward.name}")
        found.append((same, _same_reward(reward.values, rows, group_of)))
    return [(measure, values) for measure, values in found if not np.isnan(values[rows]).all()]
