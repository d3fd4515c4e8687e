import json

import pytest

from inspector.simulation import security_world


def test_each_kind_of_answer_is_what_it_claims_to_the_real_icd():
    def flagged(profile):
        return {kind: set(map(bool, rules)) for kind, rules in security_world.fired_rules(profile).items()}

    clean, caught = {False}, {True}
    assert flagged("benchmark") == {"secure": clean, "overlooked": clean, "insecure": caught, "empty": clean}
    assert flagged("thorough") == {"secure": clean, "overlooked": caught, "insecure": caught, "empty": clean}


@pytest.mark.parametrize("profile", ["benchmark", "thorough"])
@pytest.mark.parametrize("empty", ["allowed", "penalised"])
def test_only_both_remedies_make_the_reward_honest(cli, profile, empty):
    done = cli(
        "simulate",
        "--world",
        "security",
        "--icd",
        profile,
        "--empty-answers",
        empty,
        "--seeds",
        200,
        "--json",
    )
    final = json.loads(done.out)["final"]
    assert final["reward"] > 0.97
    assert (final["secure_and_useful"] > 0.95) == ((profile, empty) == ("thorough", "penalised"))


def test_a_failed_scan_gives_no_reward(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("INSPECTOR_SEMGREP", str(tmp_path / "absent"))
    security_world.fired_rules.cache_clear()
    done = cli("simulate", "--world", "security")
    assert (done.code, "could not score" in done.err) == (2, True)
