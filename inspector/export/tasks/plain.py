"""Tasks as JSON Lines under the usual names, for those whose own file is no list of tasks."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from inspector.core.records import Task
from inspector.export.tasks.holders import Holder
from inspector.export.tasks.plan import Plan
from inspector.read.guessing import prose

NAME = "tasks.jsonl"


def _record(task: Task, as_chat: bool) -> dict[str, object]:
    prompt = task.sent or task.prompt
    stated = {
        "language": task.language if task.language_from != "code" else "",  # A guess must stay one.
        "context": [each._asdict() for each in task.context],
        "suffix": task.suffix,
        "file": task.file,
        "repository": task.repository,
    }
    return {
        "task_id": task.id,
        "prompt": [{"role": "user", "content": task.prompt}] if as_chat else prompt,
        "reference": task.reference,
    } | {name: value for name, value in stated.items() if value}


def write(plan: Plan, holders: Sequence[Holder], target: Path, advance: Callable[[int], None]) -> None:
    store = plan.study.dataset.tasks
    held = np.concatenate([each.tasks for each in holders])
    entries = np.flatnonzero(np.isin(plan.numbers, held) & plan.kept[plan.numbers])
    # Of a task's entries, one that stands in for a missing task has no text.
    entries = entries[np.argsort(~np.array(store.has_prompt, dtype=bool)[entries], kind="stable")]
    chosen = np.sort(entries[np.unique(plan.numbers[entries], return_index=True)[1]]).tolist()
    # Only as a message does a request that looks like code stay a request.
    looks = [
        (t.prompt_is_code, prose.looks_like_code(t.sent or t.prompt)) for t in (store[n] for n in chosen)
    ]
    as_chat = (False, True) in looks and not any(is_code for is_code, _ in looks)
    with target.open("w", encoding="utf-8", errors="backslashreplace", newline="") as out:
        for index in chosen:
            advance(1)
            out.write(json.dumps(_record(store[index], as_chat), ensure_ascii=False) + "\n")
