"""What reaches bash of the keystrokes that tmux is given, and where that is not certain."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from inspector.agents.shell.syntax import Script, parse

INTERRUPTS = ("C-c", "^C", "\x03", "\x03\n")
RECALL, EDIT = "\x10", "\x1b"  # Stand for keys that bring back an earlier line, and for other keys.
_KEYS = {"Enter": "\n", "KPEnter": "\n", "C-m": "\n", "C-j": "\n", "Space": " ", "Tab": "\t"}
_KEYS |= {"C-d": "", "\x04": "", "C-l": ""}
_RECALLS = ("Up", "Down", "C-p", "C-n", "C-r", "C-y", "C-o", "M-.")
_NAMED = (
    "Escape|BSpace|BTab|Left|Right|Home|End|DC|IC|Delete|Insert|[NP]Page|Page(?:Up|Down)|Pg(?:Up|Dn)|F[0-9]+"
)
_OTHER_KEY = re.compile(rf"(?:[CMS]-)*(?:{_NAMED})|(?:[CMS]-)+(?:.|Up|Down|Enter|Space|Tab)|\^[A-Za-z]")
_PAGERS = ("less", "more", "man")
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f]")
_TABBED_LINE = re.compile(r"^[^\t\n]*\t.*", re.MULTILINE)
_EVENT = re.compile(r"""![A-Za-z_][^\s:;&|()<>"'$*%^-]*""")
_MOST_DROPPED = 10  # Each costs another parse. Later ones count as not certain.


@dataclass
class Entry:
    """The text between two interrupts."""

    text: str
    owners: list[int]  # For each character, its keystroke.
    script: Script
    doubts: list[int] = field(default_factory=list)  # Where the effect of a character is not certain.


def _pressed(keystrokes: Sequence[str], places: range, interactive: bool) -> tuple[str, list[int]]:
    characters: list[str] = []
    owners: list[int] = []
    for place in places:
        keys = keystrokes[place]
        if keys in ("C-u", "\x15"):
            while characters and characters[-1] not in ("\n", RECALL, EDIT):
                del characters[-1], owners[-1]
            continue
        if keys == "q" and place and keystrokes[place - 1].startswith(_PAGERS):
            continue  # A pager takes its `q` without Enter, so it is no part of the next command.
        if keys in _KEYS:
            keys = _KEYS[keys]
        elif interactive and keys.endswith(";"):  # To tmux it ends a command, unless it is escaped.
            keys = keys[:-2] + ";" if keys.endswith("\\;") else keys[:-1]
        elif interactive:
            keys = RECALL if keys in _RECALLS else EDIT if _OTHER_KEY.fullmatch(keys) else keys
        keys = keys.replace("\r", "\n") if interactive else keys
        characters += keys
        owners += [place] * len(keys)
    return "".join(characters), owners


def _without_vanished_tabs(text: str, owners: list[int], screens: Sequence[str]) -> tuple[str, list[int]]:
    """A tab asks for completion. Only the echo can show that it completed nothing."""
    gone: set[int] = set()
    for line in _TABBED_LINE.finditer(text):
        echo = re.escape(line[0].replace("\t", "").rstrip())
        if re.search(rf"[>#$] {echo} *$", screens[owners[line.end() - 1]], re.MULTILINE):
            gone.update(place for place in range(*line.span()) if text[place] == "\t")
    if not gone:
        return text, owners
    kept = [place for place in range(len(text)) if place not in gone]
    return "".join(text[place] for place in kept), [owners[place] for place in kept]


def _is_not_found(text: str, bang: int, screen: str, history: str) -> bool:
    """Whether the `!` names no earlier command, which drops its line."""
    if re.search(rf"{re.escape(text[bang : bang + 2])}.*: event not found|!: event not found", screen):
        return True
    event = _EVENT.match(text, bang)
    if event is None or text[bang - 1 : bang] == "[" or text[bang:].partition("\n")[0] in screen:
        return False
    return f"\n{event[0][1:]}" not in f"\nclear\n{history}\n{text[:bang]}"


def entry(
    keystrokes: Sequence[str], places: range, screens: Sequence[str] | None, tabs_are_text: bool
) -> Entry:
    """With `screens`, what was seen after each keystroke, they were typed at an interactive bash."""
    text, owners = _pressed(keystrokes, places, screens is not None)
    if screens is None:
        return Entry(text, owners, parse(text))
    text, owners = _without_vanished_tabs(text, owners, screens)
    script = parse(text)
    history = "\n".join(keystrokes[: places.start]) if script.bangs else ""
    for _ in range(_MOST_DROPPED):
        failing = (
            b for b in script.bangs[:_MOST_DROPPED] if _is_not_found(text, b, screens[owners[b]], history)
        )
        bang = next(failing, None)
        if bang is None or not (end := text.find("\n", bang) + 1):
            break
        start = text.rfind("\n", 0, bang) + 1
        text, owners = text[:start] + text[end:], owners[:start] + owners[end:]
        script = parse(text)
    keys = [match.start() for match in _CONTROL.finditer(text) if match[0] != "\t" or not tabs_are_text]
    return Entry(text, owners, script, sorted([*script.bangs, *keys]))
