"""The fields that every dataset has, and those of a user's columns."""

import pyarrow as pa

from inspector.core.fields import Field, FieldType, Place
from inspector.table import schemas

OWN_GROUP = "Row"


def _own(
    name: str, kind: FieldType, title: str, help: str, width: int = 0, shown_in: tuple[Place, ...] = ()
) -> Field:
    return Field(name, kind, title, help, shown_in=shown_in, group=OWN_GROUP, width=width)


OWN_FIELDS = (
    _own("task_id", "label", "Task", "The task's id.", 24, ("table",)),
    _own("run", "label", "Run", "The model column, or else the file's name.", 24, ("table", "facets")),
    _own("sample", "integer", "Sample", "Which of a run's answers to the task this is, from 0."),
    _own("language", "label", "Language", "It decides how code is scored.", 9, ("table", "facets")),
    _own("language_from", "label", "Language from", "What the language was inferred from, if it was.", 9),
    _own("file", "label", "File", "The file that the task is to complete.", 24),
    _own("repository", "label", "Repository", "Where the task comes from.", 24),
    _own("excluded", "label", "Excluded", "Why a Harbor task set archived the task.", 36),
    _own("source", "label", "Source", "The file that the row was read from.", 24),
    _own("row", "integer", "Row", "The row's position in its file, from 0."),
    _own("answered", "label", "Answered", "Whether the row has a completion.", 8, ("facets",)),
    _own("completion", "text", "Completion", "The answer as given."),
    _own("task_text", "text", "Task text", "The prompt, reference and context together."),
    _own("prompt", "text", "Prompt", "What comes before the answer."),
    _own("reference", "text", "Reference", "The right answer."),
    _own("context", "text", "Context", "The retrieved excerpts."),
)
# Only where a file records why its answers ended.
TRUNCATED = _own("truncated", "flag", "Truncated", "Whether the answer hit the token limit.", 9, ("facets",))


def users_field(path: str, kind: pa.DataType) -> Field:
    """Text may yet turn out to be long, or to be numbers from a CSV file."""
    found: FieldType = "tags" if schemas.is_list(kind) else "label"
    if schemas.is_number(kind):
        found = "flag" if pa.types.is_boolean(kind) else "integer" if pa.types.is_integer(kind) else "number"
    return Field(path, found, help="A column of your files.", shown_in=(), group="Your columns")
