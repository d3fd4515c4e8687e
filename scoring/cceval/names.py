"""The identifiers of a piece of code."""

import keyword
import re

from scoring.cceval.profiles import check_language
from scoring.cceval.quotes import string_spans

_JAVA = """abstract assert boolean break byte case catch char class const continue default do double else enum
extends final finally float for goto if implements import instanceof int interface long native new package
private protected public return short static strictfp super switch synchronized this throw throws transient
try var void volatile while"""
_CSHARP = """abstract as base bool break byte case catch char checked class const continue decimal default
delegate do double else enum event explicit extern finally fixed float for foreach goto if implicit in int
interface internal is lock long namespace new null object operator out override params private protected
public readonly ref return sbyte sealed short sizeof stackalloc static string struct switch this throw try
typeof uint ulong unchecked unsafe ushort using virtual void volatile while"""
_TYPESCRIPT = """break case catch class const continue debugger default delete do else enum export extends
finally for function if implements import in instanceof interface let new package private protected public
return static super switch this throw try typeof var void while with yield"""
_KEYWORDS = {
    "python": frozenset(keyword.kwlist) - {"True", "False"},
    "java": frozenset(_JAVA.split()),
    "csharp": frozenset(_CSHARP.split()),
    "typescript": frozenset(_TYPESCRIPT.split()),
}

_NAME = re.compile(r"\b[A-Za-z_]\w*")


def keywords(language: str) -> frozenset[str]:
    """The words that do not count as identifiers."""
    check_language(language)
    return _KEYWORDS[language]


def _without_strings(text: str) -> str:
    if '"' not in text and "'" not in text:
        return text
    kept, position = [], 0
    for start, end in string_spans(text, multiline=True):
        kept.append(text[position:start])
        position = end
    return "".join(kept) + text[position:]


def identifiers(text: str, language: str) -> list[str]:
    """The identifiers outside quoted strings, in order, with repeats."""
    reserved = keywords(language)
    return [name for name in _NAME.findall(_without_strings(text)) if name not in reserved]


def identifier_spans(text: str, language: str) -> list[tuple[int, int, str]]:
    """Each of `identifiers` as (start, end, name), in code points of `text`.

    Deleting a string joins its neighbours, so `f"x"if` is the one name `fif`, whose span covers the string.
    """
    reserved = keywords(language)
    origins: list[int] = []
    position = 0
    for start, end in string_spans(text, multiline=True):
        origins.extend(range(position, start))
        position = end
    origins.extend(range(position, len(text)))
    return [
        (origins[name.start()], origins[name.end() - 1] + 1, name[0])
        for name in _NAME.finditer(_without_strings(text))
        if name[0] not in reserved
    ]
