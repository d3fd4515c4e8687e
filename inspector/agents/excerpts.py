"""Which of a task's excerpts an agent opened."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from inspector.agents import steps
from inspector.agents.shell.syntax import Word
from inspector.agents.shell.terminal import Typed, replay, resolve
from inspector.core.records import Task, steps_from_json

CONTEXT_FOLDER = "setup_files/context"
_FOLDER = f"/{CONTEXT_FOLDER}"
_SEARCHERS = ("grep", "egrep", "fgrep", "rg")
_TAKE_A_SCRIPT = (*_SEARCHERS, "sed", "awk")
_READERS = (*_TAKE_A_SCRIPT, "cat", "head", "tail", "less", "more", "nl", "tac", "bat", "view", "vi", "vim")
_RECURSIVE = re.compile(r"-[A-Za-z]*[rR][A-Za-z]*|--recursive")
_WITH_A_NUMBER = ("-A", "-B", "-C", "-m")
_LONGEST_PATTERN = 500
_ALTERNATIVES = re.compile(r"\{([^{},]*,[^{}]*)\}")


def opened_excerpts(steps_json: str, task: Task) -> frozenset[int]:
    """Indices into `task.context`."""
    return frozenset().union(*openings(steps.keystrokes(steps_from_json(steps_json)), task).values())


def openings(keystrokes: Sequence[str], task: Task) -> dict[int, frozenset[int]]:
    """The excerpts that each keystroke opened, for those that opened any."""
    names = [f"{index:03}_{excerpt.path.replace('/', '__')}" for index, excerpt in enumerate(task.context)]
    found: dict[int, frozenset[int]] = {}
    loops: dict[str, list[Word]] = {}
    listed: list[Word] = []
    for typed in replay(keystrokes):
        if not isinstance(typed, Typed):
            continue
        texts = [word.text for word in typed.arguments]
        files = _files_read(typed)
        if typed.name == "for" and texts:
            loops[f"${texts[0]}"] = loops[f"${{{texts[0]}}}"] = typed.arguments[2:]
        if typed.name == "find":
            listed = _found_by(texts)
        if typed.name in ("find", "xargs") and any(text in _READERS for text in texts):
            files = listed
        words = [each for word in files for each in loops.get(word.text, [word])]
        if opened := frozenset(index for word in words for index in _matches(word, typed.folder, names)):
            for place in typed.keystrokes:
                found[place] = found.get(place, frozenset()) | opened
    return found


def _found_by(arguments: list[str]) -> list[Word]:
    pattern = arguments[arguments.index("-name") + 1] if "-name" in arguments[:-1] else "*"
    return [Word(posixpath.join(folder, pattern), literal=False) for folder in arguments[:1]]


def _files_read(typed: Typed) -> list[Word]:
    if typed.name not in _READERS:
        return []
    options = [word.text for word in typed.arguments]
    files = [
        word
        for before, word in zip(["", *options], typed.arguments, strict=False)
        if not word.text.startswith("-") and not (before in _WITH_A_NUMBER and word.text.isdigit())
    ][typed.name in _TAKE_A_SCRIPT :]
    if typed.name == "rg" or (typed.name in _SEARCHERS and any(map(_RECURSIVE.fullmatch, options))):
        for word in list(files) or ([] if typed.command.after == "|" else [Word(".")]):
            if resolve(typed.folder, word.text) in (_FOLDER, posixpath.dirname(_FOLDER)):
                files.append(Word(f"{_FOLDER}/*", literal=False))
    return files + [redirect.word for redirect in typed.command.redirects if redirect.operator == "<"]


def _matches(word: Word, folder: str | None, names: list[str]) -> Iterator[int]:
    if len(word.text) > _LONGEST_PATTERN:
        return
    parts = [word.text] if word.literal else _ALTERNATIVES.split(word.text, maxsplit=1)
    for text in [parts[0] + choice + parts[2] for choice in parts[1].split(",")] if parts[1:] else parts:
        parent, name = posixpath.split(resolve(folder, text) or "")
        if word.literal and parent == _FOLDER:
            yield from (index for index, known in enumerate(names) if known == name)
        elif not word.literal and parent.count("/") == _FOLDER.count("/") and fnmatchcase(_FOLDER, parent):
            yield from (index for index, known in enumerate(names) if fnmatchcase(known, name))
