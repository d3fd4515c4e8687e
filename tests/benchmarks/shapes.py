"""The real window on data that is large in some other way than its rows."""

import json

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from window import probe


def _answers(path, tasks, groups, column, samples=1):
    """Short answers, of which later groups get more right."""
    if not path.exists():
        group, task, _ = np.indices((groups, tasks, samples)).reshape(3, -1)
        right = np.random.default_rng(0).random(len(task)) < (task % 10 + 5 * group / groups) / 15
        columns = {
            "task_id": [f"task/{each}" for each in task],
            column: group * 10 if column == "step" else [f"run-{each}" for each in group],
            "completion": np.where(right, "total(items);", "sum(items);"),
            "reward": right.astype(float),
        }
        pq.write_table(pa.table(columns), path)
    task = {"language": "java", "prompt": "int x = cart.", "reference": "total(items);"}
    listed = path.with_suffix(".tasks.jsonl")
    listed.write_text("".join(json.dumps(task | {"task_id": f"task/{n}"}) + "\n" for n in range(tasks)))
    return listed, path


def _trajectory(path, count):
    def step(number):
        call = {"function_name": "bash_command", "arguments": {"keystrokes": f"cat src/part{number}.py\n"}}
        seen = {"results": [{"content": f"def part{number}():\n    return {number}\n" * 5}]}
        return {"source": "agent", "message": "Reading on.", "tool_calls": [call], "observation": seen}

    def row(steps):
        record = {"schema_version": "ATIF-v1.7", "agent": {"name": "terminus-2"}, "steps": steps}
        return json.dumps({"path": f"task-{len(steps)}", "model": "agent", "trajectory": json.dumps(record)})

    path.write_text(f"{row([step(0)])}\n{row([step(number) for number in range(count)])}\n")
    return path


def shapes(folder):
    for job, *files in (
        ("many_runs", *_answers(folder / "runs.parquet", 50, 2000, "model")),
        ("long_trajectory", _trajectory(folder / "trajectory.jsonl", 20_000)),
        ("task_matrix", *_answers(folder / "matrix.parquet", 20_000, 100, "model")),
        ("training_curves", *_answers(folder / "training.parquet", 64, 2000, "step", samples=4)),
    ):
        yield from probe(job, *files, script="shapes_probe.py")
