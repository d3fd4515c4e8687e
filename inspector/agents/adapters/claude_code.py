"""claude-code: one lasting shell, and tools for files."""

from inspector.agents.adapters import calls
from inspector.agents.adapters.calls import Call, Tools
from inspector.core.records import Step

REFUSAL = r"<tool_use_error>"


def _edit(call: Call) -> Step:
    path, old, new = call.text("file_path"), call.text("old_string"), call.text("new_string")
    if not old:
        return calls.write(path, new)
    return calls.edit(path, old, new, bool(call.arguments.get("replace_all")))


def _edits(call: Call) -> Step:
    edits = call.arguments.get("edits")
    if not isinstance(edits, list) or not all(isinstance(each, dict) for each in edits):
        raise calls.Malformed
    return calls.joined([_edit(call._replace(arguments={**call.arguments, **each})) for each in edits])


def _folder(call: Call) -> str:
    return str(call.arguments.get("path") or ".")


def _grep(call: Call) -> Step:
    return calls.line("grep", "-r", "-e", call.text("pattern"), _folder(call))


def _glob(call: Call) -> Step:
    pattern = call.text("pattern")
    fixed, _, name = pattern.rpartition("/")
    fixed = fixed.partition("*")[0]
    folder = fixed if pattern.startswith("/") else f"{_folder(call)}/{fixed}".removesuffix("/")
    return calls.line("find", folder or "/", "-name", name)


TOOLS: Tools = {
    "Bash": lambda call: calls.script(call.text("command"), call.result),
    "Write": lambda call: calls.write(call.text("file_path"), call.text("content")),
    "Edit": _edit,
    "MultiEdit": _edits,
    "Read": lambda call: calls.line("cat", call.text("file_path")),
    "Grep": _grep,
    "Glob": _glob,
    "LS": lambda call: calls.line("ls", _folder(call)),
    "TodoWrite": calls.nothing,
    "Task": calls.delegate,
    "Agent": calls.delegate,
}
