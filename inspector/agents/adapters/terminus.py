"""terminus-2: keystrokes for tmux, as tool calls or in a raw JSON or XML reply."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from inspector.agents.adapters import calls
from inspector.agents.adapters.calls import Tools
from inspector.core.records import Step

REJECTED = "Previous response had parsing errors"
HANDOFF = "You are picking up work from a previous AI agent"
HANDOFF_ANSWERS = "Here are the answers the other agent provided"
_THOUGHTS = ("analysis", "state_analysis", "plan", "explanation")
_REQUIRED = ({"analysis", "plan"}, {"state_analysis", "explanation"})  # The second is its forerunner's.
_OBJECT = re.compile(r'\{\s*"')
_MOST_OBJECTS = 200
_MOST_BRACES = 20
_LENIENT = json.JSONDecoder(strict=False)
_KEYSTROKES = re.compile(r"<keystrokes(?:\s[^<>]*)?>")


def objects(text: str) -> Iterator[tuple[dict[str, Any], int, int]]:
    """The JSON objects in a text, each with its start and end."""
    at = 0
    for _ in range(_MOST_OBJECTS):
        if not (opening := _OBJECT.search(text, at)):
            return
        try:
            value, at = _LENIENT.raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            at = opening.end()
        else:
            yield value, opening.start(), at


def _is_accepted(source: str) -> bool:
    try:
        reply = json.loads(source)  # Unlike the lenient reader, it refuses a raw newline in a string.
    except ValueError:
        return False
    return any(names <= reply.keys() for names in _REQUIRED)


def _from_json(reply: str, observation: str) -> Step | None:
    mended = reply + "}" * _MOST_BRACES
    for place, (value, start, end) in enumerate(objects(mended)):
        if not isinstance(commands := value.get("commands"), list):
            continue
        keys = [each.get("keystrokes") if isinstance(each, dict) else None for each in commands]
        before = reply[:start].strip().removesuffix("```json").removesuffix("```").strip()
        said = "\n".join(str(part) for part in (before, *map(value.get, _THOUGHTS)) if part)
        step = Step(said, [each for each in keys if isinstance(each, str)], typed=True)
        well_formed = len(step.commands) == len(keys)
        if observation:  # It would have said so if the reply was rejected.
            return step if well_formed else step._replace(commands=(), not_run=step.commands, unread=reply)
        if not well_formed or not _is_accepted(mended[start:end]):
            return calls.refused(step)
        # Harbor may have taken an earlier object for the reply.
        return calls.refused(step)._replace(unread=reply) if place else step
    return None


def _from_xml(reply: str, observation: str) -> Step | None:
    before, opening, rest = reply.partition("<commands>")
    block, closing, _ = rest.partition("</commands>")
    parts = [part.partition("</keystrokes>") for part in islice(_KEYSTROKES.split(block), 1, None)]
    if not opening or not parts:
        return None
    step = Step(
        re.sub(r"</?(?:response|analysis|plan)>", "", before).strip(), [p[0] for p in parts], typed=True
    )
    whole = closing and all(part[1] for part in parts) and (observation or "<response>" in before)
    return step if whole else calls.refused(step)._replace(unread=reply)


def from_reply(reply: str, observation: str) -> Step | None:
    is_xml = "<response>" in reply.partition('"commands"')[0]
    first, second = (_from_xml, _from_json) if is_xml else (_from_json, _from_xml)
    return first(reply, observation) or second(reply, observation)


TOOLS: Tools = {
    "bash_command": lambda call: Step(commands=[call.text("keystrokes")], typed=True),
    "mark_task_complete": calls.nothing,
}
