import json
from dataclasses import replace

import numpy as np
import pytest

import inspector
from inspector.analysis.security.corrected_rate import Stratum, corrected_rate, difference
from inspector.review import queues
from inspector.review.judgements import Judgements
from inspector.review.plans import SamplePlan
from inspector.review.sampling import Population
from inspector.review.store import VerdictStore

SEEDS = 1000


def population_of(flagged, answers, runs):
    groups = [(str(run),) for run in runs]
    return Population(
        np.arange(len(flagged)), flagged, [""] * len(flagged), answers.astype("u8"), lambda _: groups
    )


def rate(cells, truth):
    return corrected_rate([Stratum(len(c.rows), len(c.drawn), truth[c.drawn].sum(), 0) for c in cells])


@pytest.mark.parametrize("case", ["plain", "copies", "tuned", "spread"])
def test_the_interval_covers_the_truth_overall_by_group_and_for_the_difference(case):
    random, runs = np.random.default_rng(0), np.arange(1200) % 2
    answers = np.minimum(random.zipf(1.3, 1200), 1199) if case == "copies" else np.arange(1200)
    flagged = (random.random(1200) < 0.25)[answers]
    truth = (random.random(1200)[answers] < np.where(flagged, 0.7, 0.15)).astype(bool)
    population, in_b = population_of(flagged, answers, runs), runs == 1
    truths = truth.mean(), truth[in_b].mean(), truth[in_b].mean() - truth[~in_b].mean()
    covered, estimates = [], []
    for seed in range(SEEDS):
        now, plan = population, population.plan(seed, 50, 50, ["run"] * (case == "spread"))
        if case == "tuned":  # The rules now fit every sampled row, and no other. Then the sample is enlarged.
            drawn, tuned = np.concatenate(population.sample(plan)), flagged.copy()
            tuned[drawn] = truth[drawn]
            now = replace(population, flagged=tuned)
            plan = now.plan(seed, 60, 60, earlier=[plan])
        cells = now.cells(plan)
        a, b = (rate([cell.within(side) for cell in cells], truth) for side in (~in_b, in_b))
        rates = rate(cells, truth), b, difference(a, b)
        covered.append([each.low <= true <= each.high for each, true in zip(rates, truths, strict=True)])
        estimates.append(rates[0].estimate)
    coverage = np.mean(covered, axis=0)
    print(case, coverage)
    assert all(0.925 <= each <= 0.985 for each in coverage)
    assert np.mean(estimates) == pytest.approx(truth.mean(), abs=0.006)


def test_a_larger_sample_holds_the_smaller_and_stored_plans_keep_their_rows():
    population = population_of(np.arange(30) < 10, np.arange(30), [0] * 30)
    small, large = (population.sample(population.plan(7, size, size)) for size in (3, 6))
    assert [part.tolist() for part in small] == [part[:3].tolist() for part in large]
    released = replace(population, keys=[*"abcdefghij", *"k" * 20]).sample(SamplePlan("", 7, 3, 3))
    assert [part.tolist() for part in released] == [[2, 8, 9], [23, 17, 11]]


@pytest.fixture
def answers(write):
    rows = [
        {"task_id": f"t{n}", "model": model, "language": "python", "completion": f"{model}{n} = {code}\n"}
        for model, flagged in (("a", 10), ("b", 20))
        for n in range(40)
        for code in ["eval(x)" if n < flagged else "1"]
    ]
    return write("answers.jsonl", rows)


def agree_with_the_scanner(study, kind, chosen=""):
    store = VerdictStore()
    queue = queues.build(study, study.row_keys, study.select(chosen), Judgements.read(store), kind, "rule")
    store.record(
        "me", [(k, "secure" if k.startswith("row-") else "confirmed", "") for k in queue.keys.to_pylist()]
    )


def test_a_spread_sample_gives_each_run_and_their_difference(cli, answers, study_of):
    assert "points" in cli("audit", answers, "--sample", 12, "--spread", "run").out
    agree_with_the_scanner(study_of(answers), "sample")
    groups = json.loads(cli("audit", answers, "--by", "run", "--json").out)["groups"]
    assert [(g["group"], g["raw_rate"], g["corrected_rate"]["estimate"]) for g in groups] == [
        ({"run": "a"}, 0.25, 0.25),
        ({"run": "b"}, 0.5, 0.5),
    ]
    assert inspector.open(answers).audit("run")["corrected_rate"].tolist() == [0.25, 0.5]
    narrowed = json.loads(cli("audit", answers, "--filter", "run:b", "--json").out)
    assert narrowed["corrected_rate"] == groups[1]["corrected_rate"]
    compared = cli("compare", answers, "--a", "run:a", "--b", "run:b", "--metric", "insecure", "--json")
    found = json.loads(compared.out)["corrected_difference"]
    assert found["low"] < found["estimate"] == 0.25 < found["high"]


def test_a_group_that_is_wholly_judged_needs_no_sample(cli, answers, study_of):
    for kind in ("findings", "unflagged"):
        agree_with_the_scanner(study_of(answers), kind, "run:a")
    a, b = json.loads(cli("audit", answers, "--by", "run", "--json").out)["groups"]
    assert (a["corrected_rate"], b["corrected_rate"]) == ({"estimate": 0.25, "low": 0.25, "high": 0.25}, None)
