import json


def test_summary_gives_the_failures_by_owner_and_says_what_it_assumes(cli, write):
    row = {"language": "python", "prompt": "def f(): pass\nx = ", "reference": "f()"}
    answers = [("f()", None), ("```python\nf()\n```", None), ("g()", None), ("g()", "x = ")]
    rows = [
        row | {"task_id": n, "completion": text, "templated": sent} for n, (text, sent) in enumerate(answers)
    ]
    file = write("rows.jsonl", rows)
    [found] = json.loads(cli("summary", file, "--icd", "off", "--json").out)["failures"]
    assert {owner: n for owner, n in found["blame"].items() if n} == {"format": 1, "model": 1, "budget": 1}
    assert (found["failed"], found["assumed_shown"], found["em_cleaned"]["mean"]) == (3, 2, 0.5)
    assert "unknown for 2 of 3 failures" in cli("summary", file, "--icd", "off").out
