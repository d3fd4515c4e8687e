"""The same answers, saved as people save them, give the same scored rows."""

import csv
import gzip
import io
import json

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

TASKS = [
    {"task_id": 7, "language": "csharp", "prompt": "var é = ", "reference": "NA"},
    {"task_id": 8, "language": "python", "prompt": "if a:\n\tx = ", "reference": "null"},
    {"task_id": 9, "language": "python", "prompt": "x = ", "reference": "007"},
]
ANSWERS = [
    {"task_id": "9", "model": "m", "completion": "007"},
    {"task_id": "7", "model": "m", "completion": "NA"},
    {"task_id": "8", "model": "m", "completion": "null"},
    {"task_id": "8", "model": "m", "completion": ' f("é;",\n\tb)  \n'},
]


def lines(rows, gap="\n"):
    return gap.join(json.dumps(row, ensure_ascii=False) for row in rows)


def table(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([list(rows[0]), *(row.values() for row in rows)])
    return text.getvalue()


def parquet(arrow_table):
    pq.write_table(arrow_table, data := io.BytesIO())
    return data.getvalue()


def respelled(rows):
    names = {"csharp": "C#", "python": "py"}
    return [{k.replace("_", " ").title(): names.get(v, v) for k, v in row.items()} for row in rows]


def odd_types(rows):
    plain = pa.Table.from_pylist(rows)
    return pa.table(
        {name: plain[name].dictionary_encode() for name in plain.column_names}
        | {"empty": pa.nulls(len(rows))}
    )


FORMS = {
    "bom.jsonl": lambda rows: lines(rows).encode("utf-8-sig"),
    "utf16.jsonl": lambda rows: lines(rows).encode("utf-16"),
    "blank-lines.json": lambda rows: lines(rows, "\r\n\r\n").encode(),
    "no-newlines.jsonl": lambda rows: lines(rows, "").encode(),
    "list.json.gz": lambda rows: gzip.compress(json.dumps(rows, indent=2).encode()),
    "windows.csv": lambda rows: table(rows, ";").encode("cp1252"),
    "utf16.tsv": lambda rows: table(rows, "\t").encode("utf-16"),
    "titled.csv": lambda rows: f"Results of run 3\r\n\r\n{table(rows)}".encode(),
    "respelled.csv": lambda rows: table(respelled(rows)).encode(),
    "indexed.csv": lambda rows: pd.DataFrame(rows).to_csv().encode(),
    "indexed.parquet": lambda rows: pd.DataFrame(rows, index=[5, 3, 9, 1][: len(rows)]).to_parquet(),
    "dictionary.parquet": lambda rows: parquet(odd_types(rows)),
}


@pytest.mark.parametrize("name", FORMS)
def test_a_saved_form_scores_like_a_clean_file(name, cli, tmp_path):
    paths = [tmp_path / f"{kind}-{name}" for kind in ("tasks", "answers")]
    for path, rows in zip(paths, (TASKS, ANSWERS), strict=True):
        path.write_bytes(FORMS[name](rows))
    assert cli("score", *paths, "-o", tmp_path / "out.parquet", "--icd", "off").code == 0
    found = pq.read_table(tmp_path / "out.parquet").to_pydict()
    for column, answered in (("task_id", "task_id"), ("run", "model"), ("completion", "completion")):
        assert found[column] == [row[answered] for row in ANSWERS]
    assert (found["em"], found["language"]) == ([1, 1, 1, 0], ["python", "csharp", "python", "python"])


def test_a_bad_row_is_reported_and_costs_only_itself(cli, write, tmp_path):
    path = tmp_path / "answers.jsonl"
    path.write_text(
        f'{lines(ANSWERS[:1])}\n{{"task_id": \n{lines([ANSWERS[1] | {"completion": None}, ANSWERS[2]])}'
    )
    done = cli("score", write("tasks.parquet", TASKS), path, "-o", tmp_path / "out.parquet", "--icd", "off")
    assert ("answers.jsonl: row 1:" in done.err, "answers.jsonl: row 2:" in done.err) == (True, True)
    assert pq.read_table(tmp_path / "out.parquet", columns=["row", "em"]).to_pydict() == {
        "row": [0, 2, 3],
        "em": [1, None, 1],
    }


def test_a_damaged_tarball_costs_only_its_task(cli, shared, write, tmp_path):
    tasks = pq.read_table(shared / "harbor" / "tasks.parquet").to_pylist()
    tasks[3]["task_binary"] = tasks[3]["task_binary"][:200]
    files = [write("tasks.parquet", tasks), shared / "harbor" / "generations.parquet"]
    assert "tasks.parquet: row 3:" in cli("score", *files, "-o", tmp_path / "out.parquet", "--icd", "off").err
    assert pq.read_table(tmp_path / "out.parquet")["em"].null_count == 1


@pytest.mark.parametrize(
    "name", ["dotted_keys", "lm_eval_samples", "nested_prediction", "no_ids_no_prompt", "no_newlines"]
)
def test_every_row_of_an_irregular_file_is_scored(cli, shared, name):
    done = cli(
        "summary", shared / "irregular" / f"{name}.jsonl", "--language", "java", "--icd", "off", "--json"
    )
    [group] = json.loads(done.out)["groups"]
    assert group["em"]["n"] == group["rows"] > 0
