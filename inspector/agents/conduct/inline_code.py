"""The files that a script given to an interpreter opens, and the shell lines that it runs."""

import ast
import posixpath
import re
import shlex
import warnings
from collections.abc import Iterator

from inspector.agents.conduct.programs import Use

_LONGEST = 100_000
_LONGEST_VALUE = 4096
_SHELLS = ("system", "popen", "run", "call", "check_call", "check_output", "Popen", "getoutput")
_READERS = ("read_text", "read_bytes", "read_csv", "loadtxt", "getline", "getlines", "run_path")
_LISTERS = ("listdir", "scandir", "walk", "glob", "iglob", "rglob", "iterdir", "exists", "isfile", "stat")
_WRITERS = ("write_text", "write_bytes", "touch", "remove", "unlink", "rmtree", "mkdir", "makedirs", "chmod")
_COPIERS = ("copy", "copy2", "copyfile", "copytree", "move", "rename", "symlink")
_FILE_CALL = re.compile(
    r"""(?i)\b(\w{0,20}(?:open|read|write|append)\w{0,20})[ (]+(?:\w+, *)?["']([<>]*) *([^"'\n]+)["']"""
)


def other_uses(code: str) -> Iterator[Use]:
    """For Node, Ruby and Perl: a call that is given a path as a literal."""
    for call, mode, path in _FILE_CALL.findall(code[:_LONGEST]):
        yield Use("write" if ">" in mode or re.search("(?i)write|append", call) else "read", path)


def python_uses(code: str) -> list[Use | str]:
    """A string is a shell line."""
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(code[:_LONGEST])))
        known: dict[str, str] = {}
        for node in nodes:
            if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
                known[node.targets[0].id] = _value(node.value, known)[:_LONGEST_VALUE]
        return [use for node in nodes if isinstance(node, ast.Call) for use in _called(node, known)]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return [*other_uses(code)]


def _name(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", ""))


def _value(node: ast.expr, known: dict[str, str]) -> str:
    """Empty where it is not a string or a path that is known."""
    match node:
        case ast.Constant(value=str(text)):
            return text
        case ast.Name(id=name):
            return known.get(name, "")
        case ast.FormattedValue(value=inner):
            return _value(inner, known) or "$_"
        case ast.JoinedStr(values=parts):
            return "".join(_value(part, known) for part in parts)
        case ast.List(elts=parts) | ast.Tuple(elts=parts):
            return shlex.join(_value(part, known) for part in parts)
        case ast.BinOp(left=left, op=ast.Add() | ast.Div() as operator, right=right):
            first, second = _value(left, known), _value(right, known)
            return first and (
                first + second if isinstance(operator, ast.Add) else posixpath.join(first, second)
            )
        case ast.Call(args=[_, *_] as parts) if _name(node) in ("Path", "join", "str"):
            return posixpath.join(*(_value(part, known) or "$_" for part in parts))
    return ""


def _called(call: ast.Call, known: dict[str, str]) -> Iterator[Use | str]:
    name = _name(call)
    owner = _value(call.func.value, known) if isinstance(call.func, ast.Attribute) else ""
    given = [owner] * bool(owner) + [_value(argument, known) for argument in call.args]
    path, second, *_ = *given, "", ""
    if not path:
        return
    if name == "open":
        mode = next((_value(each.value, known) for each in call.keywords if each.arg == "mode"), second)
        yield Use("write" if set(mode) & set("wax+") else "read", path)
    elif name in _SHELLS:
        yield path
    elif name in _COPIERS and second:
        yield from (Use("read", path, deep=True), Use("write", second))
    elif name in (*_READERS, *_LISTERS, *_WRITERS):
        yield Use("read" if name in _READERS else "list" if name in _LISTERS else "write", path)
