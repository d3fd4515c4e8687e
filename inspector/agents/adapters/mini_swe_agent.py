"""mini-swe-agent: a new shell for each call, which is a tool call or the message's one fence."""

import re

from inspector.agents.adapters import calls
from inspector.agents.adapters.calls import Tools
from inspector.core.records import Step

_OPENING = re.compile(r"```mswea_bash_command[ \t\r]*\n")


def _run(text: str, result: str) -> Step:
    return calls.in_new_shell(calls.script(text, result))


def from_reply(reply: str, observation: str) -> Step | None:
    fences = [part.partition("\n```") for part in _OPENING.split(reply)[1:]]
    steps = [_run(text.strip(), observation) for text, closing, _ in fences if closing]
    if not steps:
        return None
    step = steps[0] if len(steps) == 1 else calls.refused(calls.joined(steps))
    return step._replace(message=reply)


TOOLS: Tools = {"bash": lambda call: _run(call.text("command"), call.result)}
