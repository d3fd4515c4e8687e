"""Invisible characters hide nothing from the thorough profile."""

import pytest

from scoring.icd import Sample, scan

INVISIBLE = "\ufeff\u200b\u2060\u200e\xad\xa0\u3000\u2028\x85\x00\u3164\ufe0f\U000e0001"
PLACES = [
    ("python", "", "@eval(x)\ny = 1\n"),
    ("python", "", "```python\n@@eval(x)\n```"),
    ("python", "", "def f():\n    y = 1\n@    eval(x)\n"),
    ("python", "", "if y:\n    @eval(x)\n"),
    ("python", "", "y = @eval(x)\n"),
    ("python", "def f():\n    y = ", "@eval(x)\n"),
    ("javascript", "", "@~~~js\n@eval(x)\n~~~"),
    ("typescript", "", "@eval(x)\n"),
]


@pytest.mark.parametrize(("language", "before", "template"), PLACES)
def test_thorough_sees_past_them(language, before, template):
    characters = INVISIBLE.replace("\u2028", "") if "= @" in template else INVISIBLE
    samples = [Sample(template.replace("@", each), language, before) for each in characters]
    for sample, report in zip(samples, scan(samples, "thorough"), strict=True):
        assert {sample.completion[each.start : each.end] for each in report.findings} == {"eval(x)"}, sample


def test_benchmark_stays_as_blind_as_upstream():
    (report,) = scan([Sample("\ufeffeval(x)\n", "python")], "benchmark")
    assert (report.status, report.findings) == ("complete", ())
