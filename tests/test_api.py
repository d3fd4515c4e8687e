import pandas as pd
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMainWindow

import inspector


@pytest.fixture
def frames(small_files):
    return pd.read_parquet(small_files[0]), pd.read_json(small_files[1], lines=True)


def test_frames_give_what_their_files_do(small_files, frames):
    from_files, from_frames = (inspector.score(*each, icd="off") for each in (small_files, frames))
    pd.testing.assert_frame_equal(from_files.drop(columns="source"), from_frames.drop(columns="source"))
    assert set(from_frames["source"]) == {"frame2"}


def test_an_index_and_mixed_types_are_read(frames):
    tasks, answers = frames
    answers = answers.assign(note=[1, "a", None, 2.5, "b", "c"]).set_index("task_id")[::-1]
    assert inspector.score(tasks, answers, icd="off")["em"].tolist() == [0, 0, 1, 1, 0, 1]


def test_a_study_answers_as_dataframes(frames):
    study = inspector.open(*frames, icd="off")
    summary = study.summary(metric=["em", "temperature", "whole_match"]).set_index("run")
    assert summary["em"].tolist() == pytest.approx([2 / 3, 1 / 3])
    assert (summary["temperature_low"] < summary["temperature"]).all()
    assert summary["whole_match_n"].tolist() == [3, 3]
    compared = study.compare("run:a", "run:b", metric=["em", "es"])
    assert compared[["metric", "pairs", "broken"]].to_numpy().tolist() == [["em", 3, 1], ["es", 3, 2]]
    rows = study.rows("em:0 run:a", fields=["reference", "suspect", "rule", "answered"])
    assert rows[["reference", "suspect", "answered"]].to_numpy().tolist() == [["add(item)", False, "yes"]]
    assert rows.attrs["signature"].startswith("cceval:paper")


def test_a_star_import_leaves_the_built_in_open_alone():
    assert "open" not in inspector.__all__


def test_show_opens_the_window_with_the_scorers_and_returns(qapp, frames):
    def length(row):
        return len(row.completion)

    seen = []

    def look():
        for window in QApplication.topLevelWidgets():
            study = isinstance(window, QMainWindow) and window.isVisible() and window.session.study
            if study and "length" in study.scores and study.scores["length"].count:
                seen.append(study.numbers("length").tolist())
                window.close()

    timer = QTimer(interval=20)
    timer.timeout.connect(look)
    timer.start()
    inspector.open(*frames, icd="off", scorers=[length]).show()
    timer.stop()
    assert seen == [[17, 10, 7, 7, 0, 20]]
