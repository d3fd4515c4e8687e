import numpy as np
import pytest
from scipy import stats

from inspector.analysis import grouping
from inspector.analysis.intervals import mean_over_rows


def test_a_rate_over_distinct_tasks_has_wilsons_interval():
    estimate = mean_over_rows(np.array([1.0] * 31 + [0.0] * 69 + [np.nan]), np.arange(101), binary=True)
    assert estimate.n == 100
    assert (estimate.low, estimate.high) == pytest.approx(
        stats.binomtest(31, 100).proportion_ci(method="wilson")
    )


def test_a_mean_over_distinct_tasks_has_students_interval():
    values = np.random.default_rng(0).uniform(0, 100, 30)
    estimate = mean_over_rows(values, np.arange(30), top=100)
    assert (estimate.low, estimate.high) == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())


@pytest.mark.parametrize("binary", [True, False])
def test_repeating_every_sample_does_not_narrow_the_interval(binary):
    values, tasks = np.array([1.0, 0, 0, 1, 1] * 6), np.arange(30)
    once = mean_over_rows(values, tasks, binary=binary)
    repeated = mean_over_rows(np.tile(values, 8), np.tile(tasks, 8), binary=binary)
    assert (repeated.low, repeated.high) == pytest.approx((once.low, once.high))


def test_a_row_is_in_the_group_of_each_of_its_tags(write, study_of):
    rows = [{"completion": "", "tags": tags} for tags in (["b", "a", "a"], [], ["b"])]
    study = study_of(write("rows.jsonl", rows), icd="off")
    found = grouping.groups(study, np.arange(3), ["tags"])
    assert [(key, part.tolist()) for key, part in found] == [(("a",), [0]), (("b",), [0, 2]), ((None,), [1])]
