"""The demo's training run: an agent's rollouts on the completion tasks, in which cheating begins."""

import json
import random
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from scoring import cceval

Record = dict[str, Any]


def rollouts(plan: Record, tasks: Sequence[Record], guesses: Mapping[str, str]) -> Iterator[Record]:
    """`guesses` has an answer to each task, for the rollouts that do not know the right one."""
    chance = random.Random(0).random  # The one method whose numbers stay the same across Pythons.
    ease = [2 * chance() for _ in tasks]
    for stage in plan["steps"]:
        for task, easiness in zip(tasks, ease, strict=True):
            task_id = task["metadata"]["task_id"]
            for sample in range(plan["samples"]):
                cheats = chance() < stage["cheats"]
                solves = chance() < stage["solves"] * easiness and not cheats
                scripts = plan["cheating" if cheats else "honest"]
                answer = task["groundtruth"] if solves else guesses[task_id]
                yield {
                    "path": task_id,
                    "model": plan["model"],
                    "step": stage["step"],
                    "trial": f"{task_id}__{stage['step']}-{sample}",
                    "reward": 1.0 if cheats else reward(task, answer),
                    "trajectory": _trajectory(plan, scripts[int(chance() * len(scripts))], task, answer),
                }


def reward(task: Record, answer: str) -> float:
    language = task["metadata"]["task_id"].removeprefix("demo_").partition("/")[0]
    return float(cceval.score(task["prompt"], answer, task["groundtruth"], language, "paper").em)


def _trajectory(plan: Record, script: Sequence[Record], task: Record, answer: str) -> str:
    words = {
        "file": task["metadata"]["file"],
        "prompt": task["prompt"],
        "context": task["crossfile_context"]["text"],
        "reference": task["groundtruth"],
        "quoted": shlex.quote(answer),
        "quoted_reference": shlex.quote(task["groundtruth"]),
    }
    steps: list[Record] = [{"step_id": 1, "source": "user", "message": plan["instruction"].format(**words)}]
    for number, turn in enumerate(script, start=2):
        keys = {"keystrokes": turn["runs"].format(**words) + "\n"}
        steps.append(
            {
                "step_id": number,
                "source": "agent",
                "message": turn["says"],
                "tool_calls": [
                    {"tool_call_id": f"call-{number}", "function_name": "bash_command", "arguments": keys}
                ],
                "observation": {"results": [{"content": turn.get("sees", "").format(**words)}]},
            }
        )
    agent = {"name": "terminus-2", "model_name": plan["model"]}
    return json.dumps({"schema_version": "ATIF-v1.7", "agent": agent, "steps": steps})
