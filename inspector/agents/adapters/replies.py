"""From one reply of any agent, and what came back, to a step."""

import re
from collections.abc import Sequence

from inspector.agents.adapters import calls, claude_code, codex, mini_swe_agent, openhands, terminus
from inspector.agents.adapters.calls import Call
from inspector.agents.json_values import loaded, member
from inspector.core.records import Step
from inspector.table import schemas

_TOOLS = {**terminus.TOOLS, **claude_code.TOOLS, **codex.TOOLS, **openhands.TOOLS, **mini_swe_agent.TOOLS}
_REFUSAL = re.compile("|".join((claude_code.REFUSAL, codex.REFUSAL, openhands.REFUSAL)))
_OTHER_SHELLS = ("bash", "bash_command", "run_shell_command")
_CALL = re.compile(r'"(?:keystrokes|commands?)"|<keystrokes|<tool_call>')

Results = Sequence[tuple[object, str]]
"""What came back, each with the id of its call where the record has one."""


def _from_call(record: object, result: str) -> Step:
    record = member(record, "function") or record
    name = str(member(record, "function_name") or member(record, "name"))
    given = member(record, "arguments")
    arguments = loaded(given) or ({"input": given} if isinstance(given, str) else record)
    call = Call(name, arguments if isinstance(arguments, dict) else {}, result)
    try:
        if "keystrokes" in call.arguments:
            return terminus.TOOLS["bash_command"](call)
        if name not in _TOOLS or name == "bash_command":
            if name.lower() not in _OTHER_SHELLS:
                raise calls.Malformed
            return calls.script(call.text("command"), result)
        return _TOOLS[name](call)
    except calls.Malformed:
        return Step(unread=schemas.plain_text(record))


def _from_calls(records: list[object], results: Results) -> Step:
    by_id = {str(key): text for key, text in results if key is not None}
    everything = "\n".join(text for _, text in results)
    any_refused = any(_REFUSAL.search(text) for _, text in results)
    parts = []
    for place, record in enumerate(records):
        result = by_id.get(str(member(record, "tool_call_id") or member(record, "id")))
        if result is None and not by_id and len(records) in (1, len(results)):
            result = everything if len(records) == 1 else results[place][1]
        step = _from_call(record, result or "")
        if not step.typed and _REFUSAL.search(result or ""):
            step = calls.refused(step)
        elif not step.typed and result is None and not by_id and any_refused:  # One failed, but which?
            step = step._replace(unread=step.unread + "".join(step.commands))
        parts.append(step)
    return calls.joined(parts)


def _from_text(message: str, results: Results, observation: str) -> Step:
    """Models put their reply in a fence, in tags or after their thoughts."""
    thoughts, end, reply = message.partition("</think>")
    thoughts, reply = (thoughts + end, reply) if end else ("", message)
    written = [found for found in terminus.objects(reply) if "arguments" in found[0]]
    tagged = written and reply[: written[0][1]].rstrip().endswith("<tool_call>")
    step = None
    if not tagged:
        step = terminus.from_reply(reply, observation) if "```mswea_bash_command" not in reply else None
        step = step or mini_swe_agent.from_reply(reply, observation)
    if step is None and written and not _CALL.search(reply, written[-1][2]):
        said = reply[: written[0][1]].strip().removesuffix("<tool_call>")
        step = _from_calls([found[0] for found in written], results)._replace(message=said)
    if step is None:
        return Step(unread=message) if _CALL.search(reply) else Step(message)
    return step._replace(message="\n".join(filter(None, (thoughts, step.message))))


def to_step(message: str, tool_calls: object, results: Results) -> Step:
    observation = "\n".join(text for _, text in results if text)
    if tool_calls:
        records = loaded(tool_calls) or tool_calls
        step = _from_calls(records if isinstance(records, list) else [records], results)
        step = step._replace(message=message)
    else:
        step = _from_text(message, results, observation)
    if observation.lstrip().startswith(terminus.REJECTED):
        step = calls.refused(step)._replace(message=step.message or step.unread)
    return step._replace(observation=observation)
