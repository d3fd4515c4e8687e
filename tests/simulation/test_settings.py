import json
import shlex

import pytest

from inspector.core.errors import FileError
from inspector.simulation import experiment, report, settings
from inspector.simulation.presets import PRESETS

CHOSEN = settings.build(
    {"grader": "hidden-narrow", "test_access": "sandboxed", "negative_share": 0.25, "algorithm": "rloo"}
    | {"group_size": 4, "kl": 0.05, "seeds": 7, "episodes": 40, "preferences": {"general": -0.5}}
)
VERSION_1 = {"format": "inspector-simulation", "format_version": 1}


def test_settings_come_back_from_a_file(tmp_path):
    for chosen in (CHOSEN, *((preset.world, preset.training()) for preset in PRESETS)):
        settings.save(tmp_path / "s.json", *chosen)
        assert settings.load(tmp_path / "s.json") == chosen


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_may_hold_only_what_differs(tmp_path, encoding):
    (tmp_path / "s.json").write_text(json.dumps(VERSION_1 | {"settings": {"kl": 1}}), encoding=encoding)
    assert settings.load(tmp_path / "s.json") == settings.build({"kl": 1.0})


def test_the_command_line_and_the_file_reproduce_the_run(cli, tmp_path):
    wanted, file = report.to_json(experiment.run(*CHOSEN))["final"], tmp_path / "s.json"
    typed = cli(*shlex.split(settings.command_line(*CHOSEN))[1:], "--json", "--save-settings", file)
    assert json.loads(typed.out)["final"] == wanted
    assert json.loads(cli("simulate", "--settings", file, "--json").out)["final"] == wanted
    overridden = json.loads(cli("simulate", "--settings", file, "--test-access", "none", "--json").out)[
        "settings"
    ]
    assert (overridden["seeds"], list(overridden["preferences"].values())) == (7, [-0.5, 0.02, 1.03, 1.6])


def test_usual_settings_are_left_out_of_the_command_line():
    chosen = settings.build({"world": "security", "profile": "thorough", "seeds": 1000})
    assert settings.command_line(*chosen) == "inspector simulate --world security --icd thorough"


def test_settings_are_put_in_words():
    caption = settings.caption(*CHOSEN)
    for words in ("25% of the tests negative", "by RLOO", "groups of 4", "KL weight of 0.05", "7 seeds"):
        assert words in caption
    assert "KL" not in settings.caption(*CHOSEN, varied=["kl"])
    assert settings.differences(CHOSEN, settings.changed(*CHOSEN, {"kl": 0})) == "KL weight 0.05"


@pytest.mark.parametrize(
    ("stored", "cause"),
    [
        ({"format": "other"}, "no settings"),
        ({"format_version": 2}, "version is 2"),
        ({"settings": []}, "an object"),
        ({"settings": {"epochs": 3}}, "no setting epochs"),
        ({"settings": {"episodes": 2.5}}, "whole number"),
        ({"settings": {"kl": "1"}}, "a number"),
        ({"settings": {"grader": []}}, "not one of"),
        ({"settings": {"preferences": 3}}, "4 starting preferences"),
        ({"settings": {"plugins": ["mine.py"]}}, "no setting plugins"),
        ({"settings": {}, "plugins": ["mine.py:0123"]}, "only when you name it"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, stored, cause):
    (tmp_path / "s.json").write_text(json.dumps(VERSION_1 | stored))
    with pytest.raises(FileError, match=rf"s\.json: .*{cause}"):
        settings.load(tmp_path / "s.json")
