import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtGui import QTextCursor, QTextDocument

from inspector.gui.widgets.code.shown_text import MOST_LINES, ShownText, showable

awkward = st.lists(
    st.sampled_from([*"ab \t\r\n\0\xa0\u2028\u2029\ufeff\ufdd0😀é", "\ud800", "\r\n"]), max_size=25
).map("".join)


@given(text=awkward)
def test_every_offset_leads_to_its_character_in_qt(qapp, text):
    shown = ShownText(text)
    document = QTextDocument()
    document.setPlainText(shown.display)
    assert document.blockCount() == text.count("\n") + 1
    for offset in range(len(text) + 1):
        if offset and text[offset - 1 : offset + 1] == "\r\n":
            continue
        cursor = QTextCursor(document)
        cursor.setPosition(shown.position(offset), QTextCursor.MoveMode.KeepAnchor)
        assert cursor.selectedText().replace("\u2029", "\n") == showable(text[:offset])
        assert shown.offset(shown.position(offset)) == offset


@given(awkward, st.integers(0, 25), st.integers(0, 3), st.text("z\n😀", max_size=2))
def test_an_edit_gives_a_source_that_shows_as_the_editor_does(text, at, removed, typed):
    shown = ShownText(text)
    display = shown.display[:at] + typed + shown.display[at + removed :]
    assert ShownText(shown.after_edit(display)).display == display


def test_an_edit_leaves_the_rest_as_it_was():
    assert ShownText("😀\r\na\xa0\0\r\n").after_edit("😀\nab\xa0␀\n") == "😀\r\nab\xa0\0\r\n"


def test_the_end_of_a_huge_text_keeps_its_line_numbers():
    shown = ShownText("x\n" * 100_000 + "end", keep_end=True)
    assert shown.display.endswith("end")
    assert shown.first_line == 100_001 - MOST_LINES + 1
    assert shown.position(200_003) == len(shown.display)


def test_a_long_line_says_what_is_left_out_and_refuses_edits():
    shown = ShownText("a" * 100_000 + "\nb")
    assert "97,000 characters left out" in shown.display
    assert shown.display[shown.position(100_001)] == "b"
    with pytest.raises(ValueError, match="shortened"):
        shown.after_edit("a")
