import pytest

from inspector.gui.dialogs import messages
from inspector.simulation.presets import PRESETS


@pytest.fixture
def window(open_window, small_files, settle):
    window = open_window(small_files[0])
    window.show_tab("simulation")
    settle(window)
    return window


def test_settings_drive_the_figures_and_reset_brings_them_back(window, settle):
    tab = window.built_tabs["simulation"]
    first = tab.tiles.tiles
    tab.pin.click()
    tab.controls.choices["grader"].setCurrentText("hidden-wide")
    tab.controls.numbers["visible_tests"].slider.setValue(5)
    settle(window)
    assert tab.result.run.world.label() == "hidden-wide grader, k = 5"
    assert tab.tiles.tiles[3].value == "general"
    assert "pinned 5" in tab.tiles.tiles[1].value
    assert tab.controls.presets.currentIndex() == -1
    tab.pin.click()
    window.menus.actions["reset"].trigger()
    settle(window)
    assert tab.tiles.tiles == first


def test_every_preset_runs_and_says_what_it_shows(window, settle):
    tab = window.built_tabs["simulation"]
    for index, preset in enumerate(PRESETS):
        tab.controls.choose_preset(index)
        settle(window)
        assert (tab.result.run.world, tab.controls.lesson.text()) == (preset.world, preset.lesson)


def test_the_player_plays_pauses_and_scrubs(window, qtbot):
    player = window.built_tabs["simulation"].player
    qtbot.keyClick(window.built_tabs["simulation"], " ")
    qtbot.waitUntil(lambda: player.slider.value() > 1)
    player.toggle()
    player.slider.setValue(120)
    assert "episode 120" in player.subtitle.text()
    assert player.source.text().startswith("def f(x):")
    assert len(player.strip.scene.tested) == 3
    assert not player.grab().isNull()


@pytest.mark.parametrize(
    ("name", "start"), [("p.png", b"\x89PNG"), ("p.pdf", b"%PDF"), ("c.csv", b"episode,reward")]
)
def test_exports(window, name, start, tmp_path, monkeypatch, settle):
    monkeypatch.setattr(messages, "ask_save_path", lambda *_: tmp_path / name)
    window.menus.actions["save_curves" if name.endswith("csv") else "save_training_plots"].trigger()
    settle(window)
    assert (tmp_path / name).read_bytes().startswith(start)
