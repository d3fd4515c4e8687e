"""Tags and notes as fields of a table, and the changes that a request comes to."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from inspector.core.errors import InputError
from inspector.core.fields import Field
from inspector.core.wording import counted
from inspector.engine.table import ScoredTable
from inspector.review.annotation_keys import AnnotationKeys, Scope, is_task_key
from inspector.review.annotations import NOTE, TAG, UNTAG, Annotation, Annotations, Change, checked_text
from inspector.table.columns import Labels, Tags
from inspector.table.dataset import Dataset
from inspector.table.rows import Rows
from inspector.table.schemas import TEXT

MOST_AT_ONCE = 100_000
Request = tuple[str, str]  # An action and its text.
_GROUP = "Tags and notes"
TAG_FIELD = Field(
    "tag", "tags", "Tags", "Your tags on the row and its task.", shown_in=("facets",), group=_GROUP, width=18
)
NOTE_FIELD = Field(
    "note", "tags", "Notes", "Your notes on the row and its task.", shown_in=(), group=_GROUP, width=30
)


class Tagging:
    """One dataset's side of the annotations."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self.keys = AnnotationKeys(dataset)
        self._columns: dict[str, tuple[Annotations, Tags]] = {}

    def column(self, field: Field, annotations: Annotations) -> Tags:
        made = self._columns.get(field.name)
        if made is None or made[0] is not annotations:
            held = annotations.tags if field is TAG_FIELD else annotations.notes
            found = ((row, each.text) for row, key in self.keys.find(held) for each in held[key].values())
            pairs = sorted(set(found))
            rows = np.array([row for row, _ in pairs], dtype=np.int64)
            labels = Labels.encode(pa.array([text for _, text in pairs], TEXT))
            made = self._columns[field.name] = annotations, Tags(len(self._dataset), rows, labels)
        return made[1]

    def keys_of(self, scope: Scope, rows: Rows) -> list[str]:
        """Each once."""
        if scope == "tasks":
            rows = rows[np.unique(self._dataset.task_index[rows], return_index=True)[1]]
        if len(rows) > MOST_AT_ONCE:
            raise InputError(f"at most {MOST_AT_ONCE:,} {scope} can be tagged at once, not {len(rows):,}")
        return list(dict.fromkeys(self.keys.of(scope, rows)))

    def on_row(self, row: int, annotations: Annotations) -> list[Annotation]:
        """The row's own, and then its task's."""
        if all(self.column(field, annotations).value(row) is None for field in (TAG_FIELD, NOTE_FIELD)):
            return []
        keys = dict.fromkeys(
            [*self.keys.of("rows", np.array([row])), *self.keys.of("tasks", np.array([row]))]
        )
        return [each for key in keys for each in annotations.on(key)]

    def on_task(self, row: int, annotations: Annotations) -> list[Annotation]:
        return [each for each in self.on_row(row, annotations) if is_task_key(each.key)]


def requests(add: Sequence[str] = (), remove: Sequence[str] = (), note: str | None = None) -> list[Request]:
    asked = [*((TAG, word) for word in add), *((UNTAG, word) for word in remove)]
    asked += [] if note is None else [(NOTE, note)]
    checked = list(dict.fromkeys((action, checked_text(action, text)) for action, text in asked))
    if not checked:
        raise InputError("name a tag to add or remove, or a note")
    if both := [text for action, text in checked if action == TAG and (UNTAG, text) in checked]:
        raise InputError(f"{both[0]!r} cannot be both added and removed")
    return checked


def changes_for(keys: Sequence[str], asked: Sequence[Request], now: Annotations, author: str) -> list[Change]:
    """Without those that would change nothing."""
    wanted = ((key, action, text) for key in keys for action, text in asked)
    return [change for change in wanted if now.present(change, author) != change]


def targets_text(keys: Sequence[str]) -> str:
    tasks = sum(map(is_task_key, keys))
    counts = ((len(keys) - tasks, "row"), (tasks, "task"))
    return " and ".join(counted(count, noun) for count, noun in counts if count)


def changes_text(changes: Sequence[Change]) -> str:
    keys: dict[str, list[str]] = {}
    for key, action, text in changes:
        noting = "Wrote a note on" if text else "Removed the note from"
        done = {TAG: f"Added “{text}” to", UNTAG: f"Removed “{text}” from", NOTE: noting}[action]
        keys.setdefault(done, []).append(key)
    return ". ".join(f"{done} {targets_text(each)}" for done, each in keys.items()) or "Nothing changed"


def fields_in_use(table: ScoredTable) -> list[str]:
    """Those of the two fields that some open row has a value in."""
    names = (table.own_name(field.name) for field in (TAG_FIELD, NOTE_FIELD))
    return [name for name in names if isinstance(own := table.column(name), Tags) and len(own.rows)]
