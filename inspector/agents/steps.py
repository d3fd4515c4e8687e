"""An agent's steps, the JSON text in which they are kept, and the answer that they leave."""

import json
from collections.abc import Sequence

from inspector.agents.shell import escapes, solution
from inspector.agents.shell.solution import Solution
from inspector.core.records import Step


def to_json(steps: Sequence[Step]) -> str:
    return escapes.decoded(json.dumps([step._asdict() for step in steps], ensure_ascii=False))


def keystrokes(steps: Sequence[Step]) -> list[str]:
    return [keys for step in steps for keys in step.commands]


def answer(steps: Sequence[Step]) -> Solution:
    typed: list[str] = []
    screens: list[str] = []
    doubtful, cause = None, ""
    for step in steps:
        typed += step.commands
        screens += [step.observation] * len(step.commands)
        if step.gap:
            doubtful, cause = len(typed), f"The answer is not known: {step.gap}."
        elif solution.mentions(step.unread):
            doubtful = len(typed)
            cause = f"The agent may have written {solution.PATH} by a call that cannot be read."
    interactive = any(step.typed for step in steps)
    found = solution.recover(typed, screens, interactive)
    if doubtful is not None and found.text is not None:
        # An unknown write in the call's place shows whether a later one replaces it.
        typed[doubtful:doubtful] = ["C-c", f"call > {solution.PATH}\n"]
        screens[doubtful:doubtful] = ["", ""]
        if solution.recover(typed, screens, interactive).text is None:
            return Solution(None, cause)
    return found
