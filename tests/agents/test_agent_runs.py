import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import inspector
from inspector.read.containers import batching
from inspector.read.joining.join import open_files


def reply(*keystrokes):
    return json.dumps({"analysis": "Looking.", "commands": [{"keystrokes": keys} for keys in keystrokes]})


def atif(*messages):
    steps = [{"source": "user", "message": reply("write_solution example\n")}]
    steps += [{"source": "agent", "message": message} for message in messages]
    return json.dumps({"agent": {"model_name": "m"}, "steps": steps})


@pytest.fixture
def score(tmp_path):
    tasks = tmp_path / "tasks.parquet"
    rows = [{"task_id": name, "prompt": "x = ", "groundtruth": "a", "language": "python"} for name in "tuvw"]
    pq.write_table(pa.Table.from_pylist(rows), tasks)

    def scored(path):
        with pytest.warns(UserWarning) as caught:
            frame = inspector.score(tasks, path, icd="off", jobs=1, cache=False)
        rows = frame.astype(object).where(frame.notna(), None).to_dict("list")
        return rows, "\n".join(str(warning.message) for warning in caught)

    return scored


def test_the_shared_trajectories_match(shared):
    folder = shared / "harbor"
    found = inspector.score(folder / "tasks.parquet", folder / "trajectories.parquet", icd="off", jobs=1)
    expected = pq.read_table(folder / "expected_trajectories.parquet").to_pandas()
    for name in ("task_id", "scored_completion"):
        assert list(found[name]) == list(expected[name])
    for name in ("em", "es", "id_em", "id_precision", "id_recall", "id_f1"):
        assert list(found[name]) == pytest.approx(list(expected[name]))


def test_a_bad_trajectory_costs_only_its_row(tmp_path, score):
    write = reply("write_solution a\n")
    cases = [
        (atif(f"<think>Hm.</think>```json\n{write}\n```"), "a\n"),
        (atif(reply("ls\n"), "I could call write_solution 'b'."), ""),
        (None, None),
        ('{"steps": [', None),
        ('{"steps": [1]}', None),
        (atif(write, write[:-2]), None),
        (atif(write[:-2], write), "a\n"),
    ]
    result = json.dumps({"exception_info": {"exception_type": "AgentTimeoutError"}})
    rows = [{"path": "t", "trial": "t__1", "trajectory": cell, "result": result} for cell, _ in cases]
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "run.parquet")
    found, _ = score(tmp_path / "run.parquet")
    assert found["completion"] == [written for _, written in cases]
    assert set(found["exception"]) == {"AgentTimeoutError"}
    assert "trajectory" not in found


def test_a_trace_export_gives_each_trials_last_episode(tmp_path, score, monkeypatch):
    monkeypatch.setattr(batching, "CHUNK_ROWS", 2)
    episodes = [("t", 1), ("u", 0), ("t", 10), ("u", 2), ("t", 9)]
    path = tmp_path / "traces.jsonl"
    with path.open("w") as file:
        for task, number in episodes:
            turns = [
                ("user", reply("write_solution no\n")),
                ("assistant", reply(f"write_solution {number}\n")),
            ]
            row = {"task": task, "model": "m", "trial_name": f"{task}__1", "episode": f"episode-{number}"}
            row["conversations"] = [{"role": role, "content": content} for role, content in turns]
            print(json.dumps(row | {"result": "1.0" if task == "t" else "AgentTimeoutError"}), file=file)
    found, warned = score(path)
    assert found["completion"] == ["10\n", "2\n"]
    assert (found["reward"], found["exception"]) == ([1, None], [None, "AgentTimeoutError"])
    assert "3 earlier episodes were set aside" in warned
    assert len(open_files([path], head=1)) == 0


def test_a_job_prefers_the_trajectory_to_the_verifier(tmp_path, score):
    rewards = {"rewards": {"reward": 1}}
    files = {
        "result.json": "{}",
        "t__1/result.json": json.dumps({"task_name": "t", "verifier_result": rewards}),
        "t__1/agent/trajectory.json": atif(reply("write_solution a\n")),
        "t__1/verifier/metrics.json": '{"pred": "cut"}',
        "u__1/result.json": '{"task_name": "u"}',
        "u__1/verifier/metrics.json": '{"pred": "cut"}',
        "v__1/result.json": "{",
    }
    for name, text in files.items():
        (tmp_path / "job" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "job" / name).write_text(text)
    found, warned = score(tmp_path / "job")
    assert (found["task_id"], found["completion"]) == (["t", "u", "v"], ["a\n", "cut", None])
    assert (found["run"], found["reward"]) == (["m"] * 3, [1, None, None])
    assert "as the verifier recorded it" in warned
    assert score(tmp_path / "job" / "t__1")[0]["completion"] == ["a\n"]
