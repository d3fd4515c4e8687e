import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QApplication, QComboBox, QFileDialog, QSlider

from inspector.gui.dialogs import messages
from inspector.gui.tabs.simulation.export_dialog import ExportDialog
from inspector.plots.palette import DARK
from inspector.simulation import narration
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
    assert tab.controls.presets.currentText() == "Your own settings"
    assert narration.difference(tab.result.run, tab.pinned.run) == "tests a task 3, grader visible"
    tab.pin.click()
    window.menus.actions["reset"].trigger()
    settle(window)
    assert tab.tiles.tiles == first


def test_every_preset_opens_on_the_episode_that_makes_its_point(window, qtbot):
    tab = window.built_tabs["simulation"]
    for index, preset in enumerate(PRESETS):
        with qtbot.waitSignal(tab._runner.drafted, timeout=60_000):
            tab.controls.choose_preset(index)
        assert (tab.result.run.world, tab.controls.lesson.text()) == (preset.world, preset.lesson)
        assert tab.player.bars.episode.kind == preset.shows


def test_the_first_view_is_a_guide_with_few_controls_and_the_documented_figures(window):
    tab = window.built_tabs["simulation"]
    kinds = (QAbstractButton, QAbstractSpinBox, QComboBox, QSlider)
    assert sum(each.isVisible() for kind in kinds for each in tab.findChildren(kind)) <= 16
    assert tab.guide.isVisible()
    assert "fitted" in tab.guide.learning.text()
    assert "“nonnegative” 76%" in tab.sentence.text()
    window.notice.show_notices(["2 rows did not join"])
    assert not window.notice.isVisible()
    window.show_tab("browse")
    assert window.notice.isVisible()


def test_the_player_plays_after_typing_and_goes_where_it_is_clicked(window, qtbot):
    tab = window.built_tabs["simulation"]
    player, box = tab.player, tab.controls.numbers["visible_tests"].box
    box.setFocus()
    box.selectAll()
    qtbot.keyClicks(box, "4 ")
    assert tab.controls.current.world.visible_tests == 4
    assert "Pause" in player.button.text()
    assert player.isVisible()
    player.toggle()
    qtbot.mouseClick(player.slider, Qt.MouseButton.LeftButton, pos=player.slider.rect().center())
    assert player.slider.value() == pytest.approx(150, abs=3)
    assert player.source.text().startswith("def f(x):")
    qtbot.keyClick(box, "n")
    assert tab.controls.presets.currentIndex() == 0


def test_own_settings_survive_a_preset_and_a_restart_and_copy_as_a_command(window, open_window):
    controls = window.built_tabs["simulation"].controls
    controls.numbers["baseline_step"].box.setValue(0.3)
    controls.choices["algorithm"].setCurrentText("RLOO")
    controls.choose_preset(1)
    window.close()
    again = open_window()
    controls = again.show_tab("simulation").controls
    assert controls.presets.currentIndex() == 1
    controls.choose_preset(len(PRESETS))
    again.menus.actions["copy_simulation"].trigger()
    assert QApplication.clipboard().text() == "inspector simulate --baseline-step 0.3 --algorithm rloo"


def test_a_cell_of_the_map_runs_and_leaves_the_map_as_it_is(window, settle):
    tab = window.built_tabs["simulation"]
    tab.controls.numbers["seeds"].box.setValue(10)
    tab.map_button.click()
    settle(window)
    cells = tab.map.cells
    tab.map.plot.clicked.emit("1,2")
    settle(window)
    assert tab.map.complete
    assert tab.map.cells is cells
    assert tab.result.run.qualities[-1].mean() == pytest.approx(
        next(c.quality for c in cells if c[:2] == (1, 2))
    )


def test_a_plugin_adds_a_kind_and_settings_go_through_a_file(window, settle, tmp_path, monkeypatch):
    tab, plugin = window.built_tabs["simulation"], tmp_path / "mine.py"
    plugin.write_text("import inspector\n@inspector.program_kind\ndef slope(a, b, x):\n    return a * x\n")
    tab.controls.numbers["seeds"].box.setValue(10)
    answers = iter([plugin, tmp_path / "s.json"])
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(next(answers)), ""))
    monkeypatch.setattr(messages, "ask_save_path", lambda *_: tmp_path / "s.json")
    for command in ("simulation_plugin", "save_simulation"):
        window.menus.actions[command].trigger()
        settle(window)
    saved = tab.controls.current
    assert tab.result.run.world.kinds[-1] == "slope"
    tab.controls.numbers["kl"].box.setValue(0.2)
    window.menus.actions["open_simulation"].trigger()
    settle(window)
    assert tab.controls.current == saved


def test_exports_wait_for_every_seed_and_have_the_chosen_size(window, tmp_path, monkeypatch, settle):
    tab, paths = window.built_tabs["simulation"], iter([tmp_path / "c.csv", tmp_path / "p.png"])
    monkeypatch.setattr(messages, "ask_save_path", lambda *_: next(paths))
    tab.controls.choose_preset(7)
    window.menus.actions["save_curves"].trigger()
    settle(window)
    assert ",1000," in (tmp_path / "c.csv").read_text()
    assert "outside the middle 80%" in tab.sentence.text()
    window.menus.actions["save_training_plots"].trigger()
    dialog = window.findChild(ExportDialog)
    assert dialog.title.text() == "Tests in a sandbox"
    assert "{" not in dialog.caption.toPlainText()
    for box in (dialog.plot, dialog.sizes, dialog.colours):
        box.setCurrentIndex(1)
    dialog.accept()
    settle(window)
    image = QImage(str(tmp_path / "p.png"))
    assert (image.width(), image.pixelColor(0, 0).name()) == (1020, DARK.surface)
