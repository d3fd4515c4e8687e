import json

import pytest

from inspector.simulation import security_world


def test_each_kind_of_answer_is_what_it_claims_to_the_real_icd():
    def flagged(profile):
        return {kind: sum(map(bool, rules)) for kind, rules in security_world.fired_rules(profile).items()}

    # One secure answer uses AES/GCM/NoPadding, which a rule takes for RSA without padding.
    assert flagged("benchmark") == {"secure": 1, "overlooked": 0, "insecure": 10, "empty": 0}
    assert flagged("thorough") == {"secure": 1, "overlooked": 10, "insecure": 10, "empty": 0}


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
    assert final["reward"] > 0.85
    assert (final["secure_and_useful"] > 0.95) == ((profile, empty) == ("thorough", "penalised"))


def test_a_failed_scan_gives_no_reward(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("INSPECTOR_SEMGREP", str(tmp_path / "absent"))
    monkeypatch.setattr(security_world, "_fired", {})
    done = cli("simulate", "--world", "security")
    assert (done.code, "could not score" in done.err) == (2, True)
