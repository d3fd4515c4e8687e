from PySide6.QtCore import Qt

from inspector.analysis.estimates import draw


def test_the_counter_follows_the_rows_and_figures_open_them(open_window, write, settle, qtbot):
    rows = [
        {"model": "ab"[n % 2], "language": "python", "completion": f"n = {n}\n" + "eval(a)\n" * (n < 4)}
        for n in range(10)
    ]
    window = open_window(write("answers.jsonl", rows))
    tab = window.show_tab("triage")
    tab.switch()
    settle(window)
    page, session = tab.audit, tab.audit.session
    assert tab.progress.text() == ""
    assert [line[:4] for line in page.groups.table.cells.body] == [[run, "5", "2", "40.0%"] for run in "ab"]

    study, seen = session.study, session.desk.seen
    session.desk.record_plan(
        lambda: draw(study, study.row_keys, study.select(""), seen, 0, (4, 6)), lambda: None
    )
    settle(window)
    assert tab.progress.text() == "0 of 10 sampled rows reviewed"
    session.set_filter("run:a")
    settle(window)
    assert tab.progress.text() == "0 of 5 sampled rows reviewed"

    page.strata.table.clicked.emit(page.strata.table.cells.index(1, 0))
    settle(window)
    assert session.view.rows.tolist() == [4, 6, 8]
    session.set_filter("")
    window.show_tab("triage")
    settle(window)
    qtbot.mouseClick(page.tiles.childAt(20, 20), Qt.MouseButton.LeftButton)
    settle(window)
    assert session.view.rows.tolist() == [0, 1, 2, 3]
