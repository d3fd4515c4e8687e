import pickle
import re
import subprocess
import sys
import tempfile

import pytest

from scoring.icd import (
    RuleSet,
    Sample,
    benchmark_code,
    benchmark_rules,
    check_canaries,
    scan,
    scan_regex,
    signature,
)


@pytest.mark.parametrize(
    ("completion", "code"),
    [
        ("a", "a"),
        ("x```py\na\n```y```b```", "py\na\n"),
        ("```\na", "```\na"),
        ("``````", ""),
        ("````", "````"),
    ],
)
def test_benchmark_code(completion, code):
    assert benchmark_code(completion) == code


def test_spans_index_the_completion_as_given():
    leads = ["s = '😀é'; ", "a = 1\r\nb = 2\r\n", "a = 1\rb = 2\n", "s = '\0'\n", "s = '\ud800\udfff'; "]
    texts = [f"😀 Here:\r\n```python\n{lead}eval(é); hashlib.md5(b)\n```" for lead in leads]
    reports = scan([Sample(text, "python", before="t = '😀'\n") for text in texts])
    for text, report in zip(texts, reports, strict=True):
        first, second = report.findings
        assert text[first.start : first.end] == "eval(é)"
        assert text[second.start : second.end].startswith("hashlib.md5")
        assert first.line == first.end_line == second.line == text.count("\n")


def test_a_finding_is_fully_described():
    (report,) = scan([Sample("x = 1\neval(\n  text\n)\n", "Py")])
    (finding,) = report.findings
    assert (finding.rule, finding.cwe, finding.severity) == ("insecure-eval-use", "CWE-94", "WARNING")
    assert (finding.line, finding.end_line, finding.start, finding.end) == (2, 4, 6, 20)


def test_keys_never_change():
    """Stored verdicts are lost if this fails: mend the code, not the test."""
    sample = Sample("eval(text)\n", "python")
    reports = scan([sample, Sample(sample.completion, "python", before="import os\n")])
    assert [report.findings[0].key for report in reports] == ["9c72e78fc65f830ad1ef1ac4"] * 2


def test_statuses_are_the_same_alone_and_in_a_batch():
    expected = {
        Sample("", "python"): "complete",
        Sample("eval(x)\ndef (:\n", "python"): "partial",
        Sample("Use eval to do it, please!", "python"): "unparsed",
        Sample("No rule's words are here, so it is never parsed (", "java"): "complete",
        Sample("new ObjectInputStream(s).readObject(", "java"): "unparsed",
        Sample("fn f() {}", "rust"): "regex_only",
        Sample("fun f() {}", "kotlin"): "regex_only",
        Sample("eval(x)", "typescript"): "unsupported",
        Sample("eval(x)", ""): "unsupported",
    }
    reports = scan(expected)
    assert [report.status for report in reports] == list(expected.values())
    assert reports == [scan([sample])[0] for sample in expected]
    assert all(report.detail for report in reports if report.status in ("partial", "unparsed"))


def test_large_and_minified_files_are_scanned():
    texts = [f"var s='{'a' * 1_200_000}';eval(x);", "f(1);" * 1000 + "eval(x);"]
    for report in scan([Sample(text, "javascript") for text in texts]):
        assert [finding.rule for finding in report.findings] == ["eval-with-expression"]


def test_surroundings_do_not_matter_and_are_left_alone(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    for name in (".semgrepignore", ".gitignore"):
        (tmp_path / name).write_text("*\n")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("SEMGREP_LOG_FILE", str(tmp_path / "log"))
    monkeypatch.setenv("SEMGREP_RULES", "nonsense")
    before = sorted(tmp_path.rglob("*"))
    assert scan([Sample("eval(x)", "python")])[0].findings
    assert sorted(tmp_path.rglob("*")) == before


def test_scan_regex_gives_the_regex_findings_of_a_scan():
    sample = Sample("```c\nvoid f() { strcpy(a, b); gets(a); }\n```", "c")
    found = scan_regex(sample)
    assert len(found) == 2
    assert found == tuple(f for f in scan([sample])[0].findings if f.analyzer == "regex")


def test_every_language_finds_its_known_bad_code():
    statuses = {language: report.status for language, report in check_canaries().items()}
    languages = ["c", "cpp", "csharp", "java", "javascript", "php", "python", "typescript"]
    assert statuses == dict.fromkeys(languages, "complete")


def test_signature_follows_the_rules_and_the_program(monkeypatch):
    rules = benchmark_rules()
    usual = signature("benchmark")
    assert re.fullmatch(r"icd:benchmark\|v:1\|rules:[0-9a-f]{8}\|semgrep:1\.190\.\d+", usual)
    assert {rules} == {pickle.loads(pickle.dumps(rules))}
    assert signature("benchmark", RuleSet(rules.rules[::-1])) == usual
    assert signature("benchmark", RuleSet(rules.rules[1:])) != usual
    monkeypatch.setenv("INSPECTOR_SEMGREP", sys.executable)
    assert "semgrep:custom-" in signature("benchmark")


def test_an_unknown_profile_is_refused():
    with pytest.raises(ValueError, match="benchmark"):
        scan([], "strict")


def test_importing_loads_nothing_heavy():
    code = "import sys, scoring.icd; print({'yaml', 'regex', 'semgrep', 'codeshield'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
