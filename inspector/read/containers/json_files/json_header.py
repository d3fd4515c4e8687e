"""What a JSON object says around its records: the model, the language and the errors."""

import re
from typing import Any

from inspector.core.wording import counted
from inspector.read.chunks import Warn
from inspector.read.containers.names import RUN_WORDS, word_of

_STATED = {
    "language": ("language", "lang", "programminglanguage"),
    "model": ("model", "modelname", "modelid", "modelnameorpath", "run", "runname", "runid"),
}
_OF_ANOTHER_MODEL = re.compile(r"judge|grad|embed|retriev|reward|tokeni", re.IGNORECASE)
_ERROR_LIST = re.compile(r"(api|request)?(errors?|errored|exceptions)|failedrequests")


def is_error_list(key: str) -> bool:
    return bool(_ERROR_LIST.fullmatch(word_of(key)))


def tell_of_errors(key: str, value: object, warn: Warn) -> None:
    if is_error_list(key) and isinstance(value, list) and value:
        warn(
            f"it lists {counted(len(value), 'error')} under {key!r}, apart from its rows and in no score",
            None,
        )


def _stated(header: dict[str, Any], words: tuple[str, ...]) -> str | None:
    """The shallowest value under one of `words`, unless several differ."""
    level = [header]
    while level:
        members = [pair for each in level for pair in each.items() if not _OF_ANOTHER_MODEL.search(pair[0])]
        for word in words:
            values = (
                value.get("name") if isinstance(value, dict) else value
                for key, value in members
                if word_of(key) == word
            )
            if found := {value for value in values if isinstance(value, str) and value}:
                return found.pop() if len(found) == 1 else None
        level = [value for _, value in members if isinstance(value, dict)]
    return None


def shared_fields(header: dict[str, Any], first: object) -> dict[str, Any]:
    """The model and language that are stated once for all records, of which `first` is one."""
    shared = {k: value for k, value in header.items() if word_of(k) in RUN_WORDS and isinstance(value, str)}
    own = shared | first if isinstance(first, dict) else shared
    for name, words in _STATED.items():
        if not _stated(own, words) and (value := _stated(header, words)):
            shared[name] = value
    return shared
