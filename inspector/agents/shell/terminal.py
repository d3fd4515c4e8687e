"""From keystrokes to the commands that a shell took from them, each with its working folder."""

import posixpath
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from inspector.agents.shell.syntax import Command, Word, parse

HOME = "/app"
_KEYS = {"Enter": "\n", "C-m": "\n", "C-j": "\n", "Space": " ", "Tab": "\t", "C-d": "\x04", "C-l": ""}
_INTERRUPTS = ("C-c", "C-c\n", "^C", "\x03", "\x03\n")
_WRAPPERS = ("sudo", "command", "builtin", "env")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_PAGERS = ("less", "more", "man")
_LONGEST_PATH = 4096


class Typed(NamedTuple):
    command: Command
    name: str
    arguments: list[Word]
    folder: str | None  # None after a `cd` that cannot be followed.
    keystrokes: range  # Those that typed it.


class Unentered(NamedTuple):
    """What was still at the prompt when the run ended."""

    text: str
    keystrokes: range


def resolve(folder: str | None, path: str) -> str | None:
    if folder is None and not path.startswith("/"):
        return None
    return "/" + posixpath.normpath(posixpath.join(folder or "/", path)).lstrip("/")


def _split(command: Command) -> tuple[str, list[Word]]:
    for place, word in enumerate(command.words):
        if word.text not in _WRAPPERS and not _ASSIGNMENT.match(word.text):
            return posixpath.basename(word.text), command.words[place + 1 :]
    return "", []


def _moved(typed: Typed) -> str | None:
    targets = [word for word in typed.arguments if word.text not in ("--", "-P", "-L")]
    if typed.command.nested or len(targets) != 1 or not targets[0].literal or targets[0].text == "-":
        return None
    folder = resolve(typed.folder, targets[0].text)
    return folder if folder and len(folder) < _LONGEST_PATH else None


def replay(keystrokes: Sequence[str]) -> Iterator[Typed | Unentered]:
    folder: str | None = HOME
    first = 0
    breaks = [place for place, keys in enumerate(keystrokes) if keys in _INTERRUPTS]
    for stop in (*breaks, len(keystrokes)):
        pieces = [_KEYS.get(keys, keys) for keys in keystrokes[first:stop]]
        for place in range(1, len(pieces)):
            # A pager takes its `q` without Enter, so it is no part of the next command.
            if pieces[place] == "\x04" or (pieces[place] == "q" and pieces[place - 1].startswith(_PAGERS)):
                pieces[place] = ""
        text, ends = "".join(pieces), list(accumulate(map(len, pieces)))
        script = parse(text)
        for command in script.commands:
            low, high = (first + bisect_right(ends, offset) for offset in (command.start, command.end))
            typed = Typed(command, *_split(command), folder, range(low, high + 1))
            yield typed
            if typed.name in ("cd", "pushd", "popd"):
                folder = _moved(typed)
        if stop == len(keystrokes) and text[script.entered :].strip():
            yield Unentered(text[script.entered :], range(first + bisect_right(ends, script.entered), stop))
        first = stop + 1
