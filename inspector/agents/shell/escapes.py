"""Backslash escapes, and what `echo` and `printf` print. Bytes above 127 are held as surrogate escapes."""

import re
from collections.abc import Sequence
from typing import Literal

Dialect = Literal["quote", "format", "echo", "%b"]

_LETTERS = dict(zip("abeEfnrtv\\", "\a\b\x1b\x1b\f\n\r\t\v\\", strict=True))
_HEX = "x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{1,4}|U[0-9a-fA-F]{1,8}"
_CODES = {
    "quote": "[0-7]{1,3}|c[A-Za-z]",
    "format": "[0-7]{1,3}",
    "echo": "0[0-7]{0,3}",
    "%b": "0?[0-7]{1,3}",
}
_ESCAPE = {name: re.compile(rf"\\({codes}|{_HEX}|.)", re.DOTALL) for name, codes in _CODES.items()}
_CONVERSION = re.compile(r"(%.?)", re.DOTALL)
_ECHO_OPTION = re.compile(r"-[neE]+")
_DECIMAL = re.compile(r"0|-?[1-9][0-9]{0,17}")
_LONGEST_OUTPUT = 1 << 24  # A format is used again for each argument, so output can outgrow input.


def _character(code: str, dialect: Dialect) -> str:
    if code[0] in "01234567" and (dialect != "echo" or code[0] == "0"):
        return bytes([int(code, 8) & 255]).decode("ascii", "surrogateescape")
    if len(code) == 1:
        return code if code in "'\"?" and dialect in ("quote", "format") else _LETTERS.get(code, "\\" + code)
    if code[0] == "c":
        return chr(ord(code[1]) & 31)
    number = int(code[1:], 16)
    if code[0] == "x":
        return bytes([number]).decode("ascii", "surrogateescape")
    return "\ufffd" if number > 0x10FFFF or 0xD800 <= number <= 0xDFFF else chr(number)


def unescape(text: str, dialect: Dialect) -> tuple[str, bool]:
    """The text, and whether a `\\c` ended all output there."""
    parts = _ESCAPE[dialect].split(text)
    for place in range(1, len(parts), 2):
        if parts[place] == "c" and dialect in ("echo", "%b"):
            return "".join(parts[:place]), True
        parts[place] = _character(parts[place], dialect)
    return "".join(parts), False


def decoded(text: str) -> str:
    """Joins escaped bytes into the characters that they spell."""
    try:
        return text.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
    except UnicodeError:
        return text.encode("utf-8", "replace").decode()


def echo(arguments: Sequence[str]) -> str:
    count = next((n for n, word in enumerate(arguments) if not _ECHO_OPTION.fullmatch(word)), len(arguments))
    options, text, stopped = "".join(arguments[:count]), " ".join(arguments[count:]), False
    if options.rfind("e") > options.rfind("E"):
        text, stopped = unescape(text, "echo")
    return text if stopped or "n" in options else text + "\n"


def printf(arguments: Sequence[str]) -> str | None:
    """None for options, and for conversions other than %s, %b, %d and %%."""
    if arguments and arguments[0] == "--":
        arguments = arguments[1:]
    elif arguments and arguments[0].startswith("-") and arguments[0] != "-":
        return None
    if not arguments:
        return None
    pieces = _CONVERSION.split(arguments[0])
    slots = sum(piece != "%%" for piece in pieces[1::2])
    rounds = max(1, -(-(len(arguments) - 1) // slots)) if slots else 1
    if rounds * len(arguments[0]) > _LONGEST_OUTPUT:
        return None
    pieces[::2] = [unescape(piece, "format")[0] for piece in pieces[::2]]
    values, printed = iter(arguments[1:]), []
    for _ in range(rounds):
        for place, piece in enumerate(pieces):
            if place % 2 == 0:
                printed.append(piece)
            elif piece == "%%":
                printed.append("%")
            elif piece == "%s":
                printed.append(next(values, ""))
            elif piece == "%b":
                text, stopped = unescape(next(values, ""), "%b")
                printed.append(text)
                if stopped:
                    return "".join(printed)
            elif piece in ("%d", "%i") and _DECIMAL.fullmatch(number := next(values, "0")):
                printed.append(number)
            else:
                return None
    return "".join(printed)
