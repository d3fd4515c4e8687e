"""From keystrokes to the commands that a shell took from them, each with its working folder."""

import posixpath
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from inspector.agents.shell import keyboard
from inspector.agents.shell.syntax import Command, Word

HOME = "/app"
_WRAPPERS = ("sudo", "command", "builtin", "env")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_COMPLAINT = re.compile(
    r"\b([\w.-]{1,40}): (?:command not found|(?:cannot access )?'?([^\s:']{1,300})'?: No such file or directory)"
)
_LONGEST_PATH = 4096


class Typed(NamedTuple):
    command: Command
    name: str
    arguments: list[Word]
    folder: str | None  # None after a `cd` that cannot be followed.
    keystrokes: range  # Those that typed it.
    failed: bool = False  # The output says that the program, or a file given to it, was not found.


class Unentered(NamedTuple):
    """What was still at the prompt when the run ended, or a line that keys may have changed."""

    text: str
    keystrokes: range
    doubt: str = ""  # The first character whose effect is not certain, if the line was entered.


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


def replay(
    keystrokes: Sequence[str], screens: Sequence[str] = (), interactive: bool = False
) -> Iterator[Typed | Unentered]:
    """`screens` has the output that followed each keystroke."""
    screens = screens or [""] * len(keystrokes)
    # A terminal would have shown something between one command and the next.
    no_terminal = len(keystrokes) > 1 and not any(screens)
    complaints = cache(lambda screen: frozenset(_COMPLAINT.findall(screen)))
    folder: str | None = HOME
    first = 0
    breaks = [place for place, keys in enumerate(keystrokes) if keys in keyboard.INTERRUPTS]
    for stop in (*breaks, len(keystrokes)):
        entry = keyboard.entry(keystrokes, range(first, stop), screens if interactive else None, no_terminal)
        text, owners, script = entry.text, entry.owners, entry.script
        lines: list[list[Command]] = [[] for _ in script.ends]
        for command in script.commands:
            lines[bisect_right(script.ends, command.start)].append(command)
        for start, end, commands in zip([0, *script.ends], script.ends, lines, strict=False):
            doubts = entry.doubts[bisect_left(entry.doubts, start) : bisect_left(entry.doubts, end)]
            for command in commands:
                name, arguments = _split(command)
                seen = complaints(screens[owners[end - 1]])
                failed = any((name, given) in seen for given in ("", *(word.text for word in arguments)))
                places = range(owners[command.start], owners[command.end] + 1)
                typed = Typed(command, name, arguments, folder, places, failed)
                yield typed
                if name in ("cd", "pushd", "popd") and not (failed or command.dropped):
                    folder = None if doubts else _moved(typed)
            if doubts:
                yield Unentered(text[start:end], range(owners[start], owners[end - 1] + 1), text[doubts[0]])
        if stop == len(keystrokes) and text[script.entered :].strip():
            yield Unentered(text[script.entered :], range(owners[script.entered], stop))
        first = stop + 1
