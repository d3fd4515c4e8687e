"""A file of just an id and columns, laid beside every row that has the id."""

from collections.abc import Collection, Iterable, Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from inspector.core.wording import counted
from inspector.read import field_values
from inspector.read.chunks import Chunk
from inspector.read.containers.names import unique_names
from inspector.read.source import Source
from inspector.table import schemas
from inspector.table.rows import Mask
from inspector.table.spool import RowStore

Key = tuple[str | None, ...]


def _keys(arrays: Iterable[pa.Array]) -> list[Key]:
    return list(zip(*map(field_values.ids, arrays), strict=True))


def _listed(keys: Collection[Key], what: str) -> str:
    examples = ", ".join(" ".join(part or "(blank)" for part in key) for key in list(keys)[:3])
    return f"{counted(len(keys), what)} ({examples}{', ...' if len(keys) > 3 else ''})"


def join_columns(
    source: Source,
    chunks: Iterable[Chunk],
    rows: Mapping[str, pa.Array],
    extras: RowStore,
    taken: Iterable[str],
    filled: dict[str, Mask],
) -> None:
    """Adds the file's columns to `extras`. `rows` holds each row's task_id, run and sample.

    `filled` has the rows that each column of such files reached so far. Files for other rows share a column.
    """
    key_paths = source.layout.columns
    store = RowStore()
    positions: dict[Key, int] = {}
    for chunk in chunks:
        batch = chunk.batch
        keys = _keys(schemas.at_path(batch, path) for path in key_paths.values())
        for position, key in enumerate(keys, start=len(store)):
            positions[key] = -1 if key in positions else position
        names = [name for name in batch.schema.names if name not in key_paths.values()]
        store.append({name: batch.column(name) for name in names}, batch.num_rows)

    wanted = _keys(rows[field] for field in key_paths)
    if repeated := [key for key, position in positions.items() if position < 0]:
        source.warn(f"{_listed(repeated, 'repeated key')}: none of their values is used")
    known = set(wanted)
    if unmatched := [key for key in positions if key not in known]:
        source.warn(f"{_listed(unmatched, 'key')} with no row to join")

    found = np.array([positions.get(key, -1) for key in wanted], dtype=np.int64)
    shared = [name for name in store.types if name in filled and not (filled[name] & (found >= 0)).any()]
    taken = [name for name in dict.fromkeys(taken) if name not in shared]
    renamed = dict(zip(store.types, unique_names([*taken, *store.types])[len(taken) :], strict=True))
    for name, new in renamed.items():
        filled[new] = (found >= 0) | filled.get(new, False)
        if new != name:
            source.warn(f"another file has a column {name}, so this one is called {new}")

    def columns(start: int, end: int) -> dict[str, pa.Array]:
        own = store.take(found[start:end], list(renamed))
        for name, earlier in extras.take(np.arange(start, end), shared).items():
            kind = schemas.common_type(earlier.type, own[name].type)
            own[name] = pc.coalesce(schemas.conform(earlier, kind), schemas.conform(own[name], kind))
        return {renamed[name]: values for name, values in own.items()}

    extras.widen(columns)
