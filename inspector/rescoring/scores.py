"""One scorer's outcomes for a dataset. One thread adds them while others read."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from inspector.data import schemas
from inspector.data.chunks import Mask, Rows
from inspector.data.columns import Column, Floats, Labels, Numbers, Tags
from inspector.data.courtesy import give_way
from inspector.data.spool import RowStore
from inspector.data.task_store import Vocabulary
from inspector.rescoring.scorers import Outcome

LABEL = pa.string()  # A short value, which is also kept in memory to filter by.


class Scores:
    def __init__(self, length: int, types: Mapping[str, pa.DataType]) -> None:
        self.types = {**types, "error": schemas.TEXT}
        self.failed = np.zeros(length, dtype=bool)
        self.errors: Counter[str] = Counter()
        self.count = 0
        self._store = RowStore(self.types)
        self._position = np.full(length, -1, dtype=np.int32)
        self._numbers = {
            name: np.full(length, np.nan) for name, kind in types.items() if schemas.is_number(kind)
        }
        self._labels = {
            name: (Vocabulary(), np.full(length, -1, dtype=np.int16))
            for name, kind in types.items()
            if kind == LABEL
        }

    def put(self, rows: Rows, outcomes: Sequence[Outcome]) -> dict[str, pa.Array]:
        arrays = {}
        for name, kind in self.types.items():
            give_way()
            arrays[name] = pa.array([outcome.get(name) for outcome in outcomes], kind)
        first = len(self._store)
        self._store.append(arrays, len(rows))
        for name, values in self._numbers.items():
            values[rows] = arrays[name].cast(pa.float64()).to_numpy(False)
        for name, (vocabulary, codes) in self._labels.items():
            codes[rows] = vocabulary.encode(arrays[name])
        self.failed[rows] = arrays["error"].is_valid().to_numpy(False)
        self.errors.update(arrays["error"].drop_null().to_pylist())
        self._position[rows] = np.arange(first, first + len(rows))
        self.count += len(rows)
        return arrays

    def done(self) -> Mask:
        return self._position >= 0

    def is_done(self, row: int) -> bool:
        return bool(self._position[row] >= 0)

    def fields(self) -> list[str]:
        return [name for name in self.types if name in self._numbers or name in self._labels]

    def numbers(self, name: str) -> Floats:
        return self._numbers[name]

    def column(self, name: str) -> Column:
        if name in self._numbers:
            return Numbers(self._numbers[name])
        vocabulary, codes = self._labels[name]
        snapshot = codes.copy()  # Before the names, which may grow meanwhile.
        return Labels.of(snapshot, list(vocabulary.codes))

    def take(self, rows: Rows, names: Sequence[str]) -> dict[str, pa.Array]:
        return self._store.take(self._position[rows], names)

    def outcome(self, row: int) -> dict[str, Any] | None:
        if not self.is_done(row):
            return None
        return {
            name: values[0].as_py() for name, values in self.take(np.array([row]), list(self.types)).items()
        }


class IcdScores(Scores):
    """Also lists every finding, in memory, without its message."""

    TAG_FIELDS = ("rule", "cwe", "severity", "analyzer")
    _LISTED = ("key", *TAG_FIELDS)

    def __init__(self, length: int, types: Mapping[str, pa.DataType]) -> None:
        super().__init__(length, types)
        self._schema = pa.schema({"row": pa.int64()} | dict.fromkeys(self._LISTED, schemas.TEXT))
        self._findings: list[pa.RecordBatch] = []
        self._tags: dict[str, tuple[int, Tags]] = {}

    def put(self, rows: Rows, outcomes: Sequence[Outcome]) -> dict[str, pa.Array]:
        arrays = super().put(rows, outcomes)
        flat = pc.list_flatten(arrays["icd_findings"])
        if len(flat):
            owners = rows[pc.list_parent_indices(arrays["icd_findings"]).to_numpy()]
            self._findings.append(
                pa.record_batch([owners, *map(flat.field, self._LISTED)], schema=self._schema)
            )
        return arrays

    def findings(self) -> pa.Table:
        """row, key, rule, cwe, severity and analyzer. A row's findings stand together, in their order."""
        return pa.Table.from_batches(list(self._findings), self._schema)

    def fields(self) -> list[str]:
        return [*super().fields(), *self.TAG_FIELDS]

    def column(self, name: str) -> Column:
        if name not in self.TAG_FIELDS:
            return super().column(name)
        findings = self.findings()
        if self._tags.get(name, (-1,))[0] != len(findings):
            values = findings[name].combine_chunks()
            labels = Labels.encode(pc.if_else(pc.equal(values, ""), None, values))
            self._tags[name] = len(findings), Tags(len(self.failed), findings["row"].to_numpy(), labels)
        return self._tags[name][1]
