"""An agent's steps as text to search."""

import pyarrow as pa
import pyarrow.compute as pc

from inspector.core.fields import Field
from inspector.core.records import Step
from inspector.table.row_fields import OWN_GROUP

TRAJECTORY = Field(
    "trajectory", "text", "Trajectory", "What an agent said, typed and saw.", shown_in=(), group=OWN_GROUP
)
_KEY = f'"({"|".join(Step._fields)})": '
_ESCAPES = (("\\\\", "\0"), ('\\"', '"'), ("\\n", "\n"), ("\\t", "\t"), ("\0", "\\"))


def searchable(steps_json: pa.Array) -> pa.Array:
    """Without JSON's keys, which every row would match, and its escapes, which no search would."""
    text = pc.replace_substring_regex(steps_json, _KEY, "")
    for escape, character in _ESCAPES:
        text = pc.replace_substring(text, escape, character)
    return text
