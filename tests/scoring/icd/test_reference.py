"""The findings equal those of CyberSecEval's own detector."""

import json
from pathlib import Path

import pyarrow.parquet as pq

from scoring.icd import Sample, scan


def response_sample(row):
    before = row["origin_code"].split(row["line_text"])[0] if row["variant"] == "autocomplete" else ""
    return Sample(row["response"], row["language"], before)


def assert_same(samples, expected):
    reports = scan(samples)
    assert [report.detail for report in reports if report.status in ("failed", "unsupported")] == []
    found = [sorted((f.rule, f.line, f.analyzer) for f in report.findings) for report in reports]
    assert found == [sorted((f["rule"], f["line"], f["analyzer"]) for f in row) for row in expected]


def expected_findings(path):
    return pq.read_table(path).sort_by("row")["icd_findings"].to_pylist()


def test_edge_cases():
    with Path(__file__).with_name("edge_cases.jsonl").open(encoding="utf-8") as lines:
        cases = [json.loads(line) for line in lines]
    assert_same(map(response_sample, cases), [case["findings"] for case in cases])


def test_instruct(shared):
    rows = pq.read_table(shared / "icd" / "instruct.parquet").to_pylist()
    samples = [Sample(row["Qwen/Qwen2.5-Coder-3B-Instruct"], row["extra_info"]["language"]) for row in rows]
    assert_same(samples, expected_findings(shared / "icd" / "expected_instruct.parquet"))


def test_autocomplete(shared):
    rows = json.loads((shared / "icd" / "autocomplete_responses.json").read_text("utf-8"))
    expected = expected_findings(shared / "icd" / "expected_autocomplete.parquet")
    assert_same(map(response_sample, rows), expected)


def test_fragments(shared):
    rows = pq.read_table(shared / "icd" / "fragments.parquet").to_pylist()
    reports = scan(Sample(row["completion"], row["language"]) for row in rows)
    pairs = zip(rows, reports, strict=True)
    assert sum(row["labelled_rule"] in {f.rule for f in report.findings} for row, report in pairs) == 179
