"""One scorer's outcomes for a dataset. One thread adds them while others read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from inspector.core.fields import Field, FieldType
from inspector.core.scorer import Outcome, Scorer
from inspector.table import schemas
from inspector.table.columns import Column, Floats, Labels, Numbers, Tags, Text
from inspector.table.rows import Mask, Rows
from inspector.table.schemas import TEXT
from inspector.table.spool import RowStore
from inspector.table.task_store import Vocabulary

FINDING = pa.struct(
    dict.fromkeys(("key", "rule", "analyzer", "cwe", "severity", "message"), TEXT)
    | dict.fromkeys(("line", "end_line", "start", "end"), pa.int64())
    | {"confidence": TEXT, "path": pa.list_(pa.list_(pa.int64())), "also": pa.list_(TEXT)}
)
LISTED_FINDING = pa.schema(
    {"row": pa.int64()} | dict.fromkeys(("key", "rule", "cwe", "severity", "analyzer", "confidence"), TEXT)
)
ARROW_TYPES: dict[FieldType, pa.DataType] = {
    "flag": pa.bool_(),
    "integer": pa.int64(),
    "number": pa.float64(),
    "label": pa.string(),
    "tags": pa.list_(TEXT),
    "text": TEXT,
    "findings": pa.list_(FINDING),
    "any": TEXT,
}
_WIDENING: tuple[tuple[type, FieldType], ...] = (
    (bool, "flag"),
    (int, "integer"),
    (float, "number"),
    (str, "label"),
)


class Scores:
    """Numbers, labels, tags and findings are kept in memory too, to filter by."""

    def __init__(self, scorer: Scorer, length: int) -> None:
        self.scorer = scorer
        self.failed = np.zeros(length, dtype=bool)
        self.errors: Counter[str] = Counter()
        self.count = 0
        self._declared = {f.name: replace(f, group=f.group or scorer.title) for f in scorer.fields}
        self._store = RowStore({f.name: ARROW_TYPES[f.type] for f in scorer.fields} | {"error": TEXT})
        self._position = np.full(length, -1, dtype=np.int32)
        self._numbers = {
            f.name: np.full(length, np.nan) for f in scorer.fields if f.is_numeric or f.type == "any"
        }
        self._labels = {
            f.name: (Vocabulary(), np.full(length, -1, dtype=np.int32))
            for f in scorer.fields
            if f.type in ("label", "any")
        }
        self._seen: dict[str, set[type]] = {f.name: set() for f in scorer.fields if f.type == "any"}
        self._tags: dict[str, list[tuple[Rows, pa.Array]]] = {
            f.name: [] for f in scorer.fields if f.type == "tags"
        }
        self._presumed: set[str] = set()
        self._findings: list[pa.RecordBatch] = []

    def names(self) -> list[str]:
        return list(self._declared)

    def field(self, name: str) -> Field:
        """A field of any type has the widest among its values so far."""
        seen = [kind for python_type, kind in _WIDENING if python_type in self._seen.get(name, ())]
        return replace(self._declared[name], type=seen[-1]) if seen else self._declared[name]

    def presume_no(self, rows: Mask) -> None:
        """For rows that the scorer need not see to know that none of its flags is raised."""
        self._presumed = {name for name, field in self._declared.items() if field.type == "flag"}
        for name in self._presumed:
            self._numbers[name][rows] = 0

    def put(self, rows: Rows, outcomes: Sequence[Outcome]) -> None:
        arrays = {}
        for name, kind in self._store.types.items():
            values = [outcome.get(name) for outcome in outcomes]
            if name in self._seen:
                self._numbers[name][rows] = [np.nan if isinstance(v, str | None) else v for v in values]
                self._seen[name] = self._seen[name] | set(map(type, values))
                values = [None if value is None else schemas.plain_text(value) for value in values]
            arrays[name] = pa.array(values, kind)
        first = len(self._store)
        self._store.append(arrays, len(rows))
        for name, field in self._declared.items():
            self._index(field, rows, arrays[name])
        self.failed[rows] = arrays["error"].is_valid().to_numpy(False)
        self.errors.update(arrays["error"].drop_null().to_pylist())
        self._position[rows] = np.arange(first, first + len(rows))
        self.count += len(rows)

    def _index(self, field: Field, rows: Rows, values: pa.Array) -> None:
        if field.is_numeric:
            self._numbers[field.name][rows] = values.cast(pa.float64()).to_numpy(False)
        elif field.name in self._labels:
            vocabulary, codes = self._labels[field.name]
            codes[rows] = vocabulary.encode(values)
        elif field.type != "text" and len(flat := pc.list_flatten(values)):
            owners = rows[pc.list_parent_indices(values).to_numpy()]
            if field.type == "tags":
                self._tags[field.name].append((owners, flat))
            else:
                listed = [owners, *(flat.field(name).fill_null("") for name in LISTED_FINDING.names[1:])]
                self._findings.append(pa.record_batch(listed, schema=LISTED_FINDING))

    def done(self) -> Mask:
        return self._position >= 0

    def is_done(self, row: int) -> bool:
        return bool(self._position[row] >= 0)

    def numbers(self, name: str) -> Floats:
        return self._numbers[name]

    def findings(self) -> pa.Table:
        """Without their messages. A row's findings stand together, in their order."""
        return pa.Table.from_batches(list(self._findings), LISTED_FINDING)

    def column(self, name: str) -> Column:
        if self.field(name).is_numeric:
            return Numbers(self._numbers[name])
        if name in self._labels:
            vocabulary, codes = self._labels[name]
            snapshot = codes.copy()  # Before the names, which may grow meanwhile.
            return Labels.of(snapshot, list(vocabulary.codes))
        if name in self._tags:
            none = (np.empty(0, dtype=np.int64), pa.array([], TEXT))
            owners, tags = zip(none, *self._tags[name], strict=True)
            return Tags(len(self.failed), np.concatenate(owners), Labels.encode(pa.concat_arrays(tags)))
        return Text(lambda: self._store.scan(name), self._position.copy())

    def take(self, rows: Rows, names: Sequence[str]) -> dict[str, pa.Array]:
        taken = self._store.take(self._position[rows], names)
        for name in (self._seen.keys() | self._presumed) & set(names):
            field = self.field(name)
            values = (
                pa.array(self._numbers[name][rows], from_pandas=True) if field.is_numeric else taken[name]
            )
            taken[name] = values.cast(ARROW_TYPES[field.type])
        return taken

    def outcome(self, row: int) -> dict[str, Any] | None:
        if not self.is_done(row):
            return None
        taken = self.take(np.array([row]), list(self._store.types))
        return {name: values[0].as_py() for name, values in taken.items()}
