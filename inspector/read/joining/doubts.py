"""Things in a file that may not mean what they are taken to mean."""

import re
from collections import Counter

import pyarrow.compute as pc

from inspector.core.wording import counted
from inspector.read import field_values
from inspector.read.chunks import Chunk
from inspector.read.containers.parquet import find_shards
from inspector.read.source import Source
from inspector.table import schemas

_NUMBERING = re.compile(r"[0-9a-f]*[0-9][0-9a-f]*|[\W_]|\b[a-f]{4}\b")
_EMPTY_CELLS = {
    "completion": "scored as empty answers",
    "reference": "matched by an empty answer, unless a task file has the reference",
}


class Doubts:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._empty: Counter[str] = Counter()

    def look_at(self, chunk: Chunk) -> None:
        columns = self._source.layout.columns
        references = schemas.at_path(chunk.batch, columns.get("reference"))
        if schemas.is_list(references.type):
            for row, value in zip(chunk.rows.tolist(), references.to_pylist(), strict=True):
                if value and len(value) > 1 and field_values.reference(value) is None:
                    self._source.warn(
                        f"not compared: it has {len(value)} references, and cceval takes one", row
                    )
        for field in _EMPTY_CELLS if chunk.untyped else ():
            if schemas.is_text((cells := schemas.at_path(chunk.batch, columns.get(field))).type):
                self._empty[field] += pc.sum(pc.equal(cells, ""), min_count=0).as_py()

    def report(self) -> None:
        source = self._source
        for field, count in (+self._empty).items():
            source.warn(
                f"CSV cannot tell empty from missing: {counted(count, f'empty {field} cell')} {_EMPTY_CELLS[field]}"
            )
        if source.path.is_dir() and source.layout.has_answers and not source.layout.columns.get("run"):
            shards = find_shards(source.path)
            if len({_NUMBERING.sub("", shard.stem) for shard in shards}) > 1:
                source.warn(f"its {len(shards)} files were read as one run; for a run each, name the files")
