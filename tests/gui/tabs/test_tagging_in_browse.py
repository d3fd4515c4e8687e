from PySide6.QtCore import Qt

from inspector.gui.dialogs.tags import TagDialog
from inspector.review.store import VerdictStore
from inspector.scorers.registry import Profiles


def test_tagging_by_keyboard_with_undo(open_window, small_files, qtbot, settle):
    window = open_window(*small_files, profiles=Profiles(icd="off"), filter="run:a")
    tab = window.show_tab("browse")

    def press(key, modifier=Qt.KeyboardModifier.NoModifier, typed=None):
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        qtbot.keyClick(tab.rows, key, modifier)
        settle(window)
        if typed is not None:
            (dialog,) = (each for each in window.findChildren(TagDialog) if each.isVisible())
            dialog.field.setText(typed)
            qtbot.keyClick(dialog.field, Qt.Key.Key_Return)
            settle(window)

    def tagged():
        return window.session.study.select("tag:*").tolist()

    control = Qt.KeyboardModifier.ControlModifier
    press(Qt.Key.Key_A, control)
    press(Qt.Key.Key_L, typed="<b>odd")
    assert (tagged(), tab.detail.tags.text()) == ([0, 1, 2], "Row's tags: <b>odd")
    assert "tag" in tab.rows.row_model.fields
    press(Qt.Key.Key_Z, control)
    assert (tagged(), tab.detail.tags.isVisible()) == ([], False)
    press(Qt.Key.Key_Y, control)
    press(Qt.Key.Key_J)
    press(Qt.Key.Key_X, typed="<b>odd")
    assert tagged() == [0, 2]
    press(Qt.Key.Key_M, Qt.KeyboardModifier.ShiftModifier, typed="ambiguous")
    assert window.session.study.select("note:ambiguous").tolist() == [1, 4]
    assert VerdictStore().annotations().words() == ["<b>odd"]
