"""OpenHands: one lasting shell, and an editor."""

from inspector.agents.adapters import calls
from inspector.agents.adapters.calls import Call, Tools
from inspector.core.records import Step

REFUSAL = (
    r"\A(?:ERROR:\s*)?(?:Invalid `\w+` parameter|No replacement was performed|Parameter `\w+` is required)"
)


def _shell(call: Call) -> Step:
    text = call.text("command")
    if str(call.arguments.get("is_input")).lower() == "true":  # For a program that is still running.
        return Step(unread=text)
    return calls.script(text, call.result)


def _editor(call: Call) -> Step:
    action, path = call.text("command"), call.text("path")
    if action == "view":
        return calls.line("cat", path)
    if action == "create":
        return calls.write(path, call.text("file_text"))
    if action == "str_replace":
        return calls.edit(path, call.text("old_str"), str(call.arguments.get("new_str") or ""))
    return calls.line("sed", "-i", f"# {action}", path)  # A change that is not followed.


TOOLS: Tools = {
    "execute_bash": _shell,
    "terminal": _shell,
    "str_replace_editor": _editor,
    "file_editor": _editor,
    "think": calls.nothing,
    "task_tracker": calls.nothing,
    "finish": calls.nothing,
    "delegate": calls.delegate,
}
