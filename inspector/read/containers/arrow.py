"""Arrow's stream and file forms."""

import struct
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import pyarrow as pa

from inspector.core.errors import FileError
from inspector.core.limits import MAX_FIELD_SIZE, megabytes
from inspector.read.chunks import Chunk, Warn
from inspector.read.containers import parquet
from inspector.read.containers.arrow_sizes import FILE_MAGIC, refuse_bomb
from inspector.read.containers.opened import OpenBytes, open_bytes
from inspector.read.containers.reader import naming_the_file

MAGICS = (FILE_MAGIC, b"\xff\xff\xff\xff")


def read_files(files: Mapping[Path, Mapping[str, str]], warn: Warn) -> Iterator[Chunk]:
    """Takes each file with the columns that its place implies. Rows are numbered on from one to the next."""
    first_row = 0
    for done, (path, implied) in enumerate(files.items()):
        with naming_the_file(path), open_bytes(path) as file:
            for batch in _plain_batches(file):
                for name in implied.keys() - set(batch.schema.names):
                    batch = batch.append_column(
                        name, pa.array([implied[name]] * len(batch), pa.large_string())
                    )
                rows = np.arange(first_row, first_row + len(batch), dtype=np.int64)
                first_row += len(batch)
                fits = parquet.within_field_limit(batch)
                for row in rows[~fits].tolist():
                    warn(f"a field is larger than the limit of {megabytes(MAX_FIELD_SIZE)}", row)
                yield Chunk(batch.filter(fits), rows[fits], (done + file.progress()) / len(files))


def _stored_batches(file: OpenBytes) -> Iterator[pa.RecordBatch]:
    if file.head.startswith(FILE_MAGIC):
        # This form is read from its end, which gzip cannot reach.
        reader = pa.ipc.open_file(file.stream.read() if file.gzipped else file.stream)
        return map(reader.get_batch, range(reader.num_record_batches))
    return (batch for batch in pa.ipc.open_stream(file.stream))


def _plain_batches(file: OpenBytes) -> Iterator[pa.RecordBatch]:
    try:
        refuse_bomb(file)
        for stored in _stored_batches(file):
            stored.validate(full=True)  # Arrow trusts a file's offsets, and would crash on wrong ones.
            kept, schema = parquet.plain_schema(stored.schema)
            step = parquet.rows_that_fit(stored.nbytes / max(len(stored), 1))
            for start in range(0, len(stored), step):
                yield parquet.cast_batch(stored.slice(start, step), kept, schema)
    except MemoryError as error:
        raise FileError(file.path, "the Arrow file holds rows too large for memory") from error
    except (pa.ArrowException, OSError, UnicodeError, struct.error) as error:
        raise FileError(file.path, f"the Arrow file is truncated or damaged: {str(error)[:200]}") from error
