import shutil
from dataclasses import replace

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from inspector.gui.dialogs import messages
from inspector.gui.dialogs.messages import Dialog
from inspector.gui.state.settings import Settings


def arrange(window, settle):
    session = window.session
    session.set_query(replace(session.query, sort="es", descending=True, columns=("task_id", "es")))
    session.set_filter("em:0")
    session.study.samples = ("temperature",)
    settle(window)
    window.built_tabs["browse"].rows.go_to(1)
    compare = window.show_tab("compare")
    settle(window)
    compare.swap()
    compare.metric_box.setCurrentIndex(compare.metric_box.findData("es"))
    settle(window)
    return window.navigator.place()


def assert_back_at(window, place, settle):
    settle(window)
    assert window.navigator.place() == place
    assert window.built_tabs["browse"].rows.current_row == place.row
    assert window.session.query.filter == "em:0"
    assert window.pages.currentWidget()._choices() == ("run:b", "run:a", "es")


def save(window, path, monkeypatch, settle):
    monkeypatch.setattr(messages, "ask_save_path", lambda *_: path)
    window.menus.actions["save_view"].trigger()
    settle(window)
    window.close()


def test_a_restart_returns_to_the_same_place(open_window, small_files, settle):
    first = open_window(*small_files)
    place = arrange(first, settle)
    first.close()
    assert_back_at(open_window(), place, settle)


def test_a_view_opens_elsewhere_with_no_settings(
    open_window, small_files, settle, monkeypatch, tmp_path, tmp_path_factory
):
    first = open_window(*small_files)
    place = arrange(first, settle)
    save(first, tmp_path / "a.view", monkeypatch, settle)
    assert Settings().recent_views() == [tmp_path / "a.view"]
    moved = shutil.move(tmp_path, tmp_path_factory.mktemp("colleague") / "sent")
    monkeypatch.setenv("INSPECTOR_HOME", str(tmp_path_factory.mktemp("empty")))
    window = open_window(moved / "a.view")
    assert_back_at(window, place, settle)
    assert not window.opener.view_notices
    (moved / small_files[0].name).unlink()
    window.opener.add([moved / "a.view"])
    settle(window)
    assert f"{small_files[0].name} is missing" in window.notice.label.text()


def test_a_views_mapping_applies_and_its_plugin_waits_for_consent(
    open_window, write, settle, monkeypatch, tmp_path, tmp_path_factory
):
    path, plugin, ran = write("a.jsonl", [{"one": "x", "two": "yy"}]), tmp_path / "p.py", tmp_path / "ran"
    plugin.write_text(
        f"import inspector\nopen({str(ran)!r}, 'w').close()\n"
        "@inspector.scorer()\ndef size(row):\n    return len(row.completion)\n"
    )
    Settings().remember_mapping(["one", "two"], {"completion": "two"})
    save(open_window(path, plugins=(plugin,)), tmp_path / "a.view", monkeypatch, settle)
    ran.unlink()
    monkeypatch.setenv("INSPECTOR_HOME", str(tmp_path_factory.mktemp("empty")))
    window = open_window(tmp_path / "a.view")
    assert str(plugin) in window.findChild(Dialog).text.text()
    assert not ran.exists()
    window.findChild(Dialog).accept()
    settle(window)
    assert window.session.study.numbers("size").tolist() == [2]


def test_back_and_forward_retrace_a_jump(open_window, small_files, settle):
    window = open_window(*small_files)
    rows = window.built_tabs["browse"].rows
    rows.go_to(4)
    overview = window.show_tab("overview")
    window.session.show_rows("run:a")
    settle(window)
    QTest.keyClick(window, Qt.Key.Key_Left, Qt.KeyboardModifier.AltModifier)
    assert (window.pages.currentWidget(), window.session.query.filter) == (overview, "")
    QTest.mouseClick(window.windowHandle(), Qt.MouseButton.BackButton, pos=QPoint(400, 200))
    settle(window)
    assert (rows.isVisible(), rows.current_row) == (True, 4)
    for _ in range(3):
        window.menus.actions["forward"].trigger()
    assert (rows.isVisible(), window.session.query.filter) == (True, "run:a")


def test_a_view_goes_to_its_tab_whichever_was_chosen_meanwhile(
    open_window, small_files, settle, monkeypatch, tmp_path
):
    first = open_window(*small_files)
    place = arrange(first, settle)
    save(first, tmp_path / "a.view", monkeypatch, settle)
    window = open_window(tmp_path / "a.view", wait=False)
    window.show_tab("tasks")
    settle(window)
    assert window.navigator.place().tab == place.tab
