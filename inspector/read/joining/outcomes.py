"""How each request ended: in an error, or at the token limit."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from inspector.read import nested_samples, usual_names
from inspector.table import schemas
from inspector.table.mapping import derived
from inspector.table.rows import Rows

FAILED = "the request failed: "
_REASON_NAMES = frozenset(
    name + plural for name in ("finishreason", "stopreason", "donereason", "stoptype") for plural in ("", "s")
)
_AT_LIMIT = r"(?i)(^|\.)((max_|model_)?length|limit|max\w*tokens|model_context_window_exceeded)$"
# Beside an empty answer, any other error may have come of running it, and the answer still counts.
_OF_A_REQUEST = r"(?i)rate.?limit|\bapi|http|connection|request|overloaded|quota|\b(429|50[0234])\b"


def truncated(batch: pa.RecordBatch, records: Rows) -> np.ndarray:
    """For each sample 1 if it hit the token limit, 0 if not, -1 if unknown. `records` are the samples' rows."""
    own, nested = np.full((2, len(records)), -1)
    wanted = np.bincount(records, minlength=batch.num_rows)
    place = np.arange(len(records)) - np.searchsorted(records, records)
    for path, _ in nested_samples.paths(batch.schema):
        names = [usual_names.folded(name) for name in path.removesuffix(".type").split(".")]
        if names[-1] not in _REASON_NAMES or any("judge" in name or "grad" in name for name in names):
            continue
        values, owners = nested_samples.values_at(batch, path)
        if pa.types.is_nested(values.type):
            continue
        words = schemas.as_text(values)
        hit = pc.match_substring_regex(pc.if_else(pc.equal(words, ""), None, words), _AT_LIMIT)
        flags = hit.cast(pa.int8()).fill_null(-1).to_numpy()
        given = np.bincount(owners, minlength=batch.num_rows)[records]
        last = np.searchsorted(owners, records, side="right") - 1
        # A reason for each sample; else one for them all, or one for each turn of a single answer.
        paired = given == wanted[records]
        chosen = flags[np.where(paired, last - given + 1 + place, last)]
        found = nested if len(names) > 1 else own
        np.maximum(found, np.where(paired | (given == 1) | (wanted[records] == 1), chosen, -1), out=found)
    return np.asarray(
        np.where(own >= 0, own, nested)
    )  # A nested reason may be that of another choice or turn.


def with_failures(batch: pa.RecordBatch, completions: pa.Array, notes: pa.Array) -> tuple[pa.Array, pa.Array]:
    """The completions and notes, once a row that has an error in place of an answer says so."""
    path = usual_names.named(batch.schema, "error", "error_message", "api_error", "exception")
    if path is None or derived("steps") in batch.schema.names:  # A trial's errors follow Harbor's rules.
        return completions, notes
    given = schemas.at_path(batch, path)
    if pa.types.is_struct(given.type) and given.type.get_field_index("message") >= 0:
        given = schemas.descend(given, "message")
    errors = schemas.as_text(given).fill_null("")
    stated = pc.invert(pc.match_substring_regex(errors, r"(?i)^(|false|0|none|null|nan|\{\}|\[\])$"))
    blank = pc.and_(pc.equal(completions, ""), pc.match_substring_regex(errors, _OF_A_REQUEST))
    failed = pc.and_(pc.and_(stated, notes.is_null()), blank.fill_null(True))
    failed = pc.and_(failed, pc.equal(completions, "").fill_null(True))
    said = pc.utf8_replace_slice(pc.utf8_slice_codeunits(errors, 0, 500), 0, 0, FAILED)
    return pc.if_else(failed, None, completions), pc.if_else(failed, said, notes)
