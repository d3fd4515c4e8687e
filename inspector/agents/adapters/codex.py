"""codex: a new shell for each call, and patches."""

import re
import shlex

from inspector.agents.adapters import calls
from inspector.agents.adapters.calls import Call, Tools
from inspector.core.records import Step

REFUSAL = r"\Aapply_patch verification failed|\Apatch rejected|\Afailed to parse function arguments"
_FILE = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.+)\n", re.MULTILINE)
_HUNK = re.compile(r"^@@.*\n", re.MULTILINE)
_MOVE = re.compile(r"\*\*\* Move to: (.+)")
_PATCH_IN_SHELL = re.compile(r"\s*apply_patch\s*<<\s*(['\"])(\w+)\1\n(.*\n)\2\s*", re.DOTALL)


def _side(hunk: str, marks: str) -> str:
    """An empty line counts as context."""
    return "".join(line[1:] + "\n" for line in hunk.split("\n")[:-1] if (line[:1] or " ") in marks)


def _patch(text: str) -> Step:
    body, end, _ = text.rpartition("*** End Patch")
    start, *files = _FILE.split(body)
    if not end or not files or start.strip() != "*** Begin Patch":
        raise calls.Malformed
    parts = []
    for action, name, lines in zip(files[::3], files[1::3], files[2::3], strict=True):
        path = name.strip()
        if action == "Add":
            parts.append(calls.write(path, _side(lines, "+")))
        elif action == "Delete":
            parts.append(calls.line("rm", path))
        else:
            for hunk in _HUNK.split(lines):
                old, new = _side(hunk, " -"), _side(hunk, " +")
                if old != new:
                    parts.append(calls.edit(path, old, new) if old else calls.write(path, new, ">>"))
            if moved := _MOVE.match(lines):
                parts.append(calls.line("mv", path, moved[1].strip()))
    return calls.joined(parts)


def _shell(call: Call) -> Step:
    words = call.arguments.get("command")
    if not isinstance(words, list):
        text = call.text("cmd", "command")
    elif len(words) > 2 and words[1] in ("-lc", "-c"):
        text = str(words[2])
    elif len(words) == 2 and words[0] == "apply_patch":
        return calls.in_new_shell(_patch(str(words[1])), call.arguments.get("workdir"))
    else:
        text = shlex.join(map(str, words))
    patch = _PATCH_IN_SHELL.fullmatch(text)
    step = _patch(patch[3]) if patch else calls.script(text, call.result)
    return calls.in_new_shell(step, call.arguments.get("workdir"))


TOOLS: Tools = {
    "exec_command": _shell,
    "shell": _shell,
    "shell_command": _shell,
    "apply_patch": lambda call: _patch(call.text("input", "patch")),
    "update_plan": calls.nothing,
    "wait": calls.nothing,
    "wait_agent": calls.nothing,
    "close_agent": calls.nothing,
    "spawn_agent": calls.delegate,
}
