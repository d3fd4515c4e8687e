"""Where a name could have come from: the prompt, an excerpt, the language itself, or nowhere."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal

from inspector.core.records import Task
from inspector.scorers.causes import built_ins
from scoring import cceval

Origin = Literal["prompt", "excerpt", "built_in", "nowhere"]

# To cceval the f of f"…" is an identifier, but nobody had to look it up.
_STRING_PREFIX = re.compile(r"""(?<![\w"'\\])(?:[fFbB][rR]?|[rR][fFbB]?|[uU])(?=["'])""")
_WORD_CHARACTER = re.compile(r"\w")
_WORD = re.compile(r"\w+")
_SEARCHES_BEFORE_INDEXING = 100


def _without_prefixes(code: str, language: str) -> str:
    if language != "python" or ('"' not in code and "'" not in code):
        return code
    return _STRING_PREFIX.sub(lambda prefix: " " * len(prefix[0]), code)


def names(code: str, language: str) -> list[str]:
    """The identifiers in order, each once, without literals such as `true`."""
    found = dict.fromkeys(cceval.identifiers(_without_prefixes(code, language), language))
    return [name for name in found if name not in built_ins.NOT_NAMES]


def name_spans(code: str, language: str) -> list[tuple[int, int, str]]:
    spans = cceval.identifier_spans(_without_prefixes(code, language), language)
    return [span for span in spans if span[2] not in built_ins.NOT_NAMES]


def occurrences(name: str, text: str) -> Iterator[int]:
    """Where `name` starts as a whole word. Comments and strings count: a model reads them too."""
    start = text.find(name)
    while start >= 0:
        end = start + len(name)
        if not _WORD_CHARACTER.match(text, end) and not (start and _WORD_CHARACTER.match(text, start - 1)):
            yield start
        start = text.find(name, end)


def occurs(name: str, text: str) -> bool:
    return next(occurrences(name, text), None) is not None


class _Words:
    """The words of some texts. A search is quicker for a few names, and an index for many."""

    def __init__(self, *texts: str) -> None:
        self._texts = texts
        self._searches = 0

    @cached_property
    def _index(self) -> set[str]:
        return {word for text in self._texts for word in _WORD.findall(text)}

    def __contains__(self, name: str) -> bool:
        self._searches += 1
        if self._searches > _SEARCHES_BEFORE_INDEXING:
            return name in self._index
        return any(occurs(name, text) for text in self._texts)


class Sources:
    """Looks names up in one task, and remembers the answers."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self._prompt = _Words(task.prompt)
        self._context = _Words(*(excerpt.text for excerpt in task.context))
        self._origins: dict[str, Origin] = {}

    def origin(self, name: str) -> Origin:
        if name not in self._origins:
            self._origins[name] = self._look_up(name)
        return self._origins[name]

    def _look_up(self, name: str) -> Origin:
        task = self._task
        if name in self._prompt:
            return "prompt"
        if name in built_ins.GLOBALS.get(task.language, ()):
            return "built_in"
        if name in self._context:
            return "excerpt"
        # After the excerpts, because a project's own classes have a `get` or an `update` too.
        return "built_in" if name in built_ins.MEMBERS.get(task.language, ()) else "nowhere"

    def excerpts(self, name: str) -> list[int]:
        """The indices of the excerpts that hold the name."""
        return [index for index, excerpt in enumerate(self._task.context) if occurs(name, excerpt.text)]

    def where(self, name: str) -> str:
        """Words to follow "is" or "was"."""
        origin = self.origin(name)
        if origin == "built_in":
            return "built into the language"
        if origin == "nowhere":
            return "in neither the prompt nor an excerpt" if self._task.context else "not in the prompt"
        return "in the prompt" if origin == "prompt" else f"in {excerpt_words(self.excerpts(name))}"


def excerpt_words(indices: Iterable[int]) -> str:
    *others, last = (str(index + 1) for index in indices)
    return f"excerpts {', '.join(others)} and {last}" if others else f"excerpt {last}"
