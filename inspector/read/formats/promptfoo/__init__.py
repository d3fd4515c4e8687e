"""promptfoo's exports. A test's variables are the task, and a provider with a prompt is a run."""

import json
from collections.abc import Mapping
from typing import Any

from inspector.read.chunks import Record
from inspector.table.task_store import digest
from scoring import languages


def task_of(variables: Mapping[str, Any]) -> Record:
    """Tests have no ids, and their numbers change with the configuration."""
    texts = {
        k: v if isinstance(v, str) else json.dumps(v) for k, v in variables.items() if v not in ("", None)
    }
    task: Record = {f"var_{name}": text for name, text in texts.items()}
    if texts:
        task["task_id"] = (
            texts.get("task_id") or f"test-{digest(json.dumps(texts, sort_keys=True)).hex()[:12]}"
        )
    # A variable of this name is as often French as Python.
    if languages.normalise(texts.get("language", "")) in languages.KNOWN:
        task["language"] = texts["language"]
    return task


def run_name(provider: str, label: str, labels: list[str]) -> str:
    """`labels` are those of all the file's prompts, in order."""
    if len(labels) < 2:
        return provider
    short = len(label) <= 40 and "\n" not in label
    return f"{provider}, {label if short else f'prompt {labels.index(label) + 1}'}"
