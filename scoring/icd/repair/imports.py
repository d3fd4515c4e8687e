"""The imports that a fragment's names imply. A name that the code itself binds implies nothing."""

import re
from collections.abc import Iterator

from scoring.icd.repair import libraries

_DECLARES_TYPE = ("class", "interface", "enum", "struct", "record")


def implied_imports(tokens: list[str], language: str) -> list[str]:
    """Import statements, in the language's own syntax."""
    find = {"python": _python, "java": _java, "csharp": _csharp, "javascript": _node, "typescript": _node}
    return sorted(set(find[language](tokens))) if language in find else []


def _uses(tokens: list[str], names: set[str]) -> Iterator[tuple[str, str, str]]:
    """Each occurrence of one of the names, between its neighbours."""
    padded = ["", *tokens, ""]
    return ((padded[i], token, padded[i + 2]) for i, token in enumerate(tokens) if token in names)


def _free(tokens: list[str], names: set[str], follower: str) -> set[str]:
    """The names that only ever stand before `follower`: any other use may be what binds them."""
    uses = [use for use in _uses(tokens, names) if use[0] != "."]
    bound = {
        name for before, name, after in uses if after != follower or before in ("def", "class", "import")
    }
    return {name for _, name, _ in uses} - bound


def _python(tokens: list[str]) -> Iterator[str]:
    for name in _free(tokens, set(libraries.PYTHON_MODULES), "."):
        yield f"import {name}"
    if not any(after == "*" for _, _, after in _uses(tokens, {"import"})):
        for name in _free(tokens, set(libraries.PYTHON_FUNCTIONS), "("):
            yield f"from {libraries.PYTHON_FUNCTIONS[name]} import {name}"


def _node(tokens: list[str]) -> Iterator[str]:
    for name in _free(tokens, set(libraries.NODE), "."):
        yield f"const {name} = require('{libraries.NODE[name]}');"


def _java(tokens: list[str]) -> Iterator[str]:
    uses = list(_uses(tokens, set(libraries.JAVA)))
    bound = {
        name for before, name, after in uses if before in _DECLARES_TYPE or (before, after) == (".", ";")
    }
    for name in {name for before, name, _ in uses if before != "."} - bound:
        yield f"import {libraries.JAVA[name]}.{name};"
    for _, member, _ in _uses(tokens, set(libraries.JAVA_BY_MEMBER)):
        yield f"import {libraries.JAVA_BY_MEMBER[member]};"


def _csharp(tokens: list[str]) -> Iterator[str]:
    uses = list(_uses(tokens, set(libraries.CSHARP)))
    bound = {name for before, name, _ in uses if before in _DECLARES_TYPE}
    present = set(re.findall(r"using([\w.]{1,200});", "".join(tokens))) if uses else set()
    for name in {name for before, name, after in uses if before != "." or after == "("} - bound:
        if libraries.CSHARP[name] not in present:
            yield f"using {libraries.CSHARP[name]};"
