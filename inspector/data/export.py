"""Writing batches of rows to a file that appears whole or not at all."""

import contextlib
import csv
import json
import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from inspector.data import schemas
from inspector.data.errors import FileError

FORMAT_VERSION = 1
TABLE_SUFFIXES = (".parquet", ".jsonl", ".csv")

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")


@contextlib.contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Gives a path to write to, which takes the place of `path` once the writing has ended well."""
    partial = path.with_name(f".{path.stem[:80]}.{os.getpid()}.partial{path.suffix}")
    try:
        yield partial
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
        partial.replace(path)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else str(error)
        raise FileError(path, f"it cannot be written: {cause}") from error
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()


def check_target(path: Path, suffixes: Iterable[str], inputs: Iterable[Path] = ()) -> None:
    """Refuses a bad output path before any long work starts."""
    allowed = list(suffixes)
    if path.suffix.lower() not in allowed:
        raise FileError(path, f"the name must end in {' or '.join(allowed)}")
    if not path.parent.is_dir():
        raise FileError(path, "its folder does not exist")
    if path.is_dir():
        raise FileError(path, "it is a folder")
    if path.exists() and any(other.exists() and path.samefile(other) for other in inputs):
        raise FileError(path, "it is one of the input files; choose another name")


def csv_cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    if value is None or isinstance(value, int | float):
        return value
    text = schemas.plain_text(value)
    return f"'{text}" if _FORMULA.match(text) else text


def json_ready(value: object) -> object:
    """JSON has no NaN or infinity, so they become null."""
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if isinstance(value, dict):
        return {name: json_ready(member) for name, member in value.items()}
    return [json_ready(item) for item in value] if isinstance(value, list | tuple) else value


def _json_line(record: dict[str, object]) -> str:
    try:
        return json.dumps(record, allow_nan=False, default=schemas.plain_text)
    except ValueError:
        return json.dumps(json_ready(record), default=schemas.plain_text)


def write_table(
    path: Path, schema: pa.Schema, batches: Iterable[pa.RecordBatch], metadata: Mapping[str, str]
) -> None:
    suffix = path.suffix.lower()
    with whole_file(path) as partial:
        if suffix == ".parquet":
            stamped = schema.with_metadata({"format_version": str(FORMAT_VERSION), **metadata})
            with pq.ParquetWriter(partial, stamped, compression="zstd") as writer:
                for batch in batches:
                    writer.write_batch(batch)
            return
        with partial.open("w", encoding="utf-8", newline="") as file:
            records = (record for batch in batches for record in schemas.to_python(batch.to_struct_array()))
            if suffix == ".jsonl":
                file.writelines(_json_line(record) + "\n" for record in records)
            else:
                table = csv.writer(file)
                table.writerow(map(csv_cell, schema.names))
                table.writerows(map(csv_cell, record.values()) for record in records)
