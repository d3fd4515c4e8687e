"""Large inputs, made from the reference data. Every row differs from every other."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
ANSWER_COLUMN = "Qwen/Qwen2.5-Coder-3B-Instruct"


def _comment(task_id, number):
    return f"{'#' if 'python' in task_id else '//'} {number}\n"


def cceval_files(folder, task_count, runs, samples, language=""):
    """Copies of the real tasks, each with its own first line, answered `samples` times in a row by each run."""
    name = f"{language}{task_count}x{runs}x{samples}"
    paths = [folder / f"tasks-{name}.parquet", folder / f"generations-{name}.parquet"]
    if all(path.exists() for path in paths):
        return paths
    real = pq.read_table(DATA / "cceval" / "tasks.parquet").to_pylist()
    real = [task for task in real if language in task["metadata"]["task_id"]]
    answers = {}
    for row in pq.read_table(
        DATA / "cceval" / "generations.parquet", columns=["task_id", "output"]
    ).to_pylist():
        answers.setdefault(row["task_id"], []).append(row["output"])
    originals = [real[number % len(real)] for number in range(task_count)]
    old_ids = [task["metadata"]["task_id"] for task in originals]
    ids = [f"{old}-{number}" for number, old in enumerate(old_ids)]
    tasks = [
        task
        | {"prompt": _comment(new, new) + task["prompt"], "metadata": task["metadata"] | {"task_id": new}}
        for task, new in zip(originals, ids, strict=True)
    ]
    pq.write_table(pa.Table.from_pylist(tasks), paths[0])
    places = list(np.ndindex(runs, task_count, samples))
    outputs = [
        f"{answers[old_ids[task]][(run * samples + sample) % 16]}\n{_comment(ids[task], number)}"
        for number, (run, task, sample) in enumerate(places)
    ]
    columns = {
        "task_id": [ids[task] for _, task, _ in places],
        "model": [f"run-{run}" for run, _, _ in places],
    }
    pq.write_table(pa.table(columns | {"output": outputs}), paths[1])
    return paths


def instruct_file(folder, count):
    real = pq.read_table(DATA / "icd" / "instruct.parquet")
    if count == real.num_rows:
        return DATA / "icd" / "instruct.parquet"
    table = real.take(np.arange(count) % real.num_rows)
    # White space at the end of the first line, so that the scanned code differs and no finding moves.
    answers = [
        text.replace("\n", " " * (number // real.num_rows) + "\n", 1)
        for number, text in enumerate(table[ANSWER_COLUMN].to_pylist())
    ]
    table = table.set_column(table.column_names.index(ANSWER_COLUMN), ANSWER_COLUMN, pa.array(answers))
    pq.write_table(table, folder / "instruct.parquet")
    return folder / "instruct.parquet"
