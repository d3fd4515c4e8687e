"""What tells one task from another."""

from weakref import WeakKeyDictionary

import numpy as np

from inspector.table.dataset import Dataset
from inspector.table.rows import Rows
from inspector.table.task_store import digest

_keys: WeakKeyDictionary[Dataset, Rows] = WeakKeyDictionary()


def task_keys(dataset: Dataset) -> Rows:
    """A number for each row's task: by id, or by prompt for CyberSecEval, whose ids are only positions."""
    if dataset not in _keys:
        ids = dataset.tasks.labels("id")
        keys = ids.codes.astype(np.int64)
        prompts: dict[bytes, int] = {}
        for index in np.flatnonzero(dataset.tasks.labels("kind").among(["cyberseceval"])).tolist():
            if words := dataset.tasks[index].prompt.split():
                keys[index] = len(ids.names) + prompts.setdefault(digest(" ".join(words)), len(prompts))
        _keys[dataset] = keys[dataset.task_index]
    return _keys[dataset]
