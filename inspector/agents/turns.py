"""Reads an agent's own turns from an ATIF trajectory or a conversation."""

import contextlib
import json
import re
from typing import Any

from inspector.core.errors import InputError
from inspector.core.records import Step
from inspector.table import schemas

_THOUGHTS = ("analysis", "state_analysis", "plan", "explanation")
_SHELL_TOOLS = ("bash", "shell", "bash_command", "execute_bash", "run_shell_command")
_OBJECT = re.compile(r'\{\s*"')
_CALL = re.compile(r'"(?:keystrokes|commands?)"|<keystrokes|<tool_call>')
_MOST_OBJECTS = 200
_DECODER = json.JSONDecoder(strict=False)


def loaded(value: object) -> Any:
    """JSON text as its value, or None if it is broken. Anything else stays as it is."""
    if not isinstance(value, str | bytes):
        return value
    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(value)
    return None


def member(value: object, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _text(content: object) -> str:
    if isinstance(content, list):
        return "\n".join(filter(None, map(_text, content)))
    if isinstance(content, dict):
        return _text(content.get("text") or content.get("content") or content.get("results"))
    return "" if content is None else schemas.plain_text(content)


def _from_calls(message: str, calls: object) -> Step:
    commands, unread = [], []
    for call in calls if isinstance(calls, list) else [calls]:
        call = member(call, "function") or call
        name = str(member(call, "function_name") or member(call, "name")).lower()
        arguments = loaded(member(call, "arguments")) or call
        if isinstance(keys := member(arguments, "keystrokes"), str):
            commands.append(keys)
        elif name in _SHELL_TOOLS and isinstance(line := member(arguments, "command"), str):
            commands.append(line.removesuffix("\n") + "\n")
        elif name not in ("mark_task_complete", "finish"):
            unread.append(schemas.plain_text(call))
    return Step(message, commands, unread="\n".join(unread))


def _from_message(message: str) -> Step:
    """Models put their JSON in a fence, in tags or after their thoughts."""
    at = message.find("</think>") + 1
    calls: list[object] = []
    start = end = 0
    for _ in range(_MOST_OBJECTS):
        if not (opening := _OBJECT.search(message, at)):
            break
        try:
            value, at = _DECODER.raw_decode(message, opening.start())
        except (ValueError, RecursionError):
            at = opening.end()
            continue
        if isinstance(value.get("commands"), list):
            before = message[: opening.start()].strip().removesuffix("```json").removesuffix("```").strip()
            said = [before, *(_text(value.get(key)) for key in _THOUGHTS)]
            return _from_calls("\n".join(filter(None, said)), value["commands"])
        if "arguments" in value:
            start, end = start if calls else opening.start(), at
            calls.append(value)
    if calls and not _CALL.search(message, end):
        return _from_calls(message[:start].strip().removesuffix("<tool_call>"), calls)
    if _CALL.search(message, message.find("</think>") + 1):
        return Step(unread=message)
    return Step(message)


def _step(turn: dict[str, Any], content: object) -> Step:
    message = json.dumps(content) if member(content, "commands") else _text(content)
    step = _from_message(message)
    if calls := turn.get("tool_calls"):
        step = _from_calls(step.message or step.unread, loaded(calls) or calls)
    return step._replace(observation=_text(turn.get("observation")))


def _turns(value: object, what: str) -> list[dict[str, Any]]:
    if not isinstance(value, list) or not value:
        raise InputError(f"The {what} holds no steps.")
    if not all(isinstance(turn, dict) and (turn.get("source") or turn.get("role")) for turn in value):
        raise InputError(f"The {what} has a step that does not say whose it is.")
    return value


def from_trajectory(value: object) -> list[Step]:
    """Raises InputError, with a sentence for the row's note, if the trajectory is missing or broken."""
    if value is None:
        raise InputError("The trial has no trajectory.")
    if (trajectory := loaded(value)) is None:
        raise InputError("The trajectory is not valid JSON.")
    if member(trajectory, "continued_trajectory_ref"):
        raise InputError("The trajectory continues in another file.")
    turns = _turns(member(trajectory, "steps"), "trajectory")
    return [_step(turn, turn.get("message")) for turn in turns if turn.get("source") == "agent"]


def from_conversation(value: object) -> list[Step]:
    """The turn after each of the agent's is the terminal's reply."""
    steps: list[Step] = []
    for turn in _turns(loaded(value), "conversation"):
        if turn.get("role") in ("assistant", "agent"):
            steps.append(_step(turn, turn.get("content")))
        elif steps:
            seen = filter(None, (steps[-1].observation, _text(turn.get("content"))))
            steps[-1] = steps[-1]._replace(observation="\n".join(seen))
    return steps
