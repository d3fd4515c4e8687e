"""Whether a name is a member of a library that the prompt imports, rather than of the project."""

import re
from functools import cached_property
from itertools import islice

from inspector.core.records import Task
from inspector.scorers.causes import built_ins
from inspector.scorers.causes.provenance import occurrences

_RECEIVER = re.compile(r"(?<![\w.])(?:this\.)?(\w+)(?:\??\.\w+)*\s*\??\.\Z")
_PYTHON_IMPORT = re.compile(r"^[ \t]*(?:from +([\w.]+) +)?import +(\([^()]*\)|.+)", re.MULTILINE)
_JAVA_IMPORT = re.compile(r"^import +(?:static +)?([\w.]+)\.(\w+);", re.MULTILINE)
_JAVA_PACKAGE = re.compile(r"^package +([\w.]+);", re.MULTILINE)
_SCRIPT_IMPORT = re.compile(r"""^import\s([\w\s{},*$]{1,2000}?)\bfrom\s*["']([^"'\n]+)""", re.MULTILINE)
_PROJECT_PATH = re.compile(r"[./~#$]|@/|(?:src|lib|app)/")
_USING = re.compile(r"\busing +(\w+)[\w.]*;")
_WORD = re.compile(r"\w+")
_TYPE = re.compile(r"\b([A-Z]\w*)(?:<[^;=()\n]*>)? +\Z")
_LONGEST_TYPE = 80
_MOST_USES = 5  # A variable is declared at one of its first.


class Libraries:
    def __init__(self, task: Task) -> None:
        self._task = task
        self._types: dict[str, str] = {}

    def owner(self, before: str) -> str:
        """The library's module or type that the code `before` a name takes a member of, if any."""
        receiver = _RECEIVER.search(before)
        if receiver is None:
            return ""
        name = receiver[1] if receiver[1] in self._names else self._type_of(receiver[1])
        # Further down a chain from a variable, the type may be the project's own.
        is_direct = name == receiver[1] or receiver[0].removeprefix("this.").count(".") == 1
        return name if is_direct and name in self._names else ""

    def _type_of(self, variable: str) -> str:
        if self._task.language not in ("java", "csharp"):
            return ""
        if variable not in self._types:
            prompt = self._task.prompt
            uses = islice(occurrences(variable, prompt), _MOST_USES)
            found = (_TYPE.search(prompt, max(0, start - _LONGEST_TYPE), start) for start in uses)
            self._types[variable] = next((each[1] for each in found if each), "")
        return self._types[variable]

    @cached_property
    def _names(self) -> set[str]:
        language = self._task.language
        types = {name for name in built_ins.GLOBALS.get(language, ()) if name[0].isupper()}
        return types | set(_WORD.findall(" ".join(self._imported())))

    def _imported(self) -> list[str]:
        prompt = self._task.prompt
        match self._task.language:
            case "python":
                parts = [
                    (module or part, part)
                    for module, listed in _PYTHON_IMPORT.findall(prompt)
                    for part in listed.partition("#")[0].strip("()").split(",")
                ]
                return [
                    part.rpartition(" as ")[2].partition(".")[0]
                    for module, part in parts
                    if re.split(r"[. ]", module.strip())[0] in built_ins.PYTHON_LIBRARIES
                ]
            case "java":
                own = _JAVA_PACKAGE.search(prompt)
                vendor = own[1].split(".")[:2] if own else []
                return [
                    name
                    for package, name in _JAVA_IMPORT.findall(prompt)
                    if package.startswith(built_ins.JAVA_LIBRARIES) and package.split(".")[:2] != vendor
                ]
            case "typescript":
                folders = {part for each in self._task.context for part in each.path.split("/")[:-1]}
                return [
                    listed
                    for listed, module in _SCRIPT_IMPORT.findall(prompt)
                    if not _PROJECT_PATH.match(module) and module.lstrip("@").partition("/")[0] not in folders
                ]
        return [built_ins.CSHARP_TYPES.get(namespace, "") for namespace in set(_USING.findall(prompt))]
