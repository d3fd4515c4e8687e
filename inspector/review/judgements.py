"""A table's findings and rows beside the verdicts on them."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from inspector.core.fields import Field
from inspector.engine.scores import Scores
from inspector.engine.table import ScoredTable
from inspector.review.annotations import Annotations
from inspector.review.store import SamplePlan, VerdictStore
from inspector.review.verdicts import UNREVIEWED, Ledger
from inspector.table.columns import Labels, Tags
from inspector.table.dataset import Dataset
from inspector.table.rows import Mask, Rows, distinct
from inspector.table.schemas import TEXT

ROW_KEY_PREFIX = "row-"
VERDICT = Field(
    "verdict",
    "tags",
    "Verdict",
    "The verdicts given in Triage on the row and its findings.",
    shown_in=("table", "facets"),
    group="Findings",
    width=14,
)


def row_key(completion: str) -> str:
    """Verdicts on whole rows hang on this for ever."""
    return ROW_KEY_PREFIX + hashlib.sha256(completion.encode()).hexdigest()[:24]


def among(keys: pa.Array, wanted: list[str]) -> Mask:
    return np.asarray(pc.is_in(keys, pa.array(wanted, TEXT)).to_numpy(False))


def findings_of(source: ScoredTable | Scores, rows: Rows) -> pa.Table:
    """Every detector's or one's, in the order of their rows."""
    findings = source.findings()
    return findings.filter(np.isin(findings["row"].to_numpy(), rows)).sort_by("row")


class RowKeys:
    """Made on first use, since that reads every completion."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset

    @cached_property
    def keys(self) -> pa.Array:
        texts = (part.to_pylist() for part in self._dataset.answers.scan("completion"))
        parts = [pa.array([None if text is None else row_key(text) for text in part], TEXT) for part in texts]
        return pa.concat_arrays([pa.array([], TEXT), *parts])


@dataclass(frozen=True, eq=False)
class Judgements:
    """What a verdicts file holds."""

    ledger: Ledger
    plans: tuple[SamplePlan, ...] = ()
    annotations: Annotations = field(default_factory=Annotations)

    @classmethod
    def read(cls, store: VerdictStore) -> "Judgements":
        return cls(store.ledger(), tuple(store.plans()), store.annotations())


def disputed_rows(table: ScoredTable, row_keys: RowKeys, rows: Rows, ledger: Ledger) -> Rows:
    """Those of `rows` with a dispute that nobody has settled, on an ICD finding or on the row itself."""
    disputed, findings = ledger.disputed(), findings_of(table.icd, rows)
    found = findings["row"].to_numpy()[among(findings["key"], disputed)]
    if any(key.startswith(ROW_KEY_PREFIX) for key in disputed):
        found = np.append(found, rows[among(row_keys.keys.take(rows), disputed)])
    return distinct(found)


def verdict_column(table: ScoredTable, row_keys: RowKeys, ledger: Ledger) -> Tags:
    """The verdict on each of a row's findings, and any on the row itself."""
    judged = ledger.judged()
    said = Labels.encode(pa.array([*map(ledger.verdict, judged), UNREVIEWED], TEXT))

    def places(keys: pa.Array) -> np.ndarray:
        return np.asarray(pc.index_in(keys, pa.array(judged, TEXT)).fill_null(len(judged)).to_numpy())

    findings = table.findings()
    rows, found = findings["row"].to_numpy(), places(findings["key"])
    if any(key.startswith(ROW_KEY_PREFIX) for key in judged):
        own = places(row_keys.keys)
        reviewed = np.flatnonzero(own < len(judged))
        rows, found = np.concatenate([rows, reviewed]), np.concatenate([found, own[reviewed]])
    return Tags(len(table), rows, said.take(found))
