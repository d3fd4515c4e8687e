import threading

import pytest

from inspector.core.errors import Cancelled
from inspector.core.records import Case, Task
from inspector.explain.live import live_comparison
from inspector.scorers.cceval import Cceval


def test_a_huge_row_is_scored_like_any_other_and_can_be_given_up():
    small, huge = (Task("t", "python", "y = 1\n" * lines + "x = ", "f(a)") for lines in (1, 20_000))
    cancel = threading.Event()
    first, second = (live_comparison(Case(task, "f(b)\nz = 2"), Cceval(), cancel) for task in (small, huge))
    assert (first.score, first.explanation.cause) == (second.score, second.explanation.cause)
    cancel.set()
    with pytest.raises(Cancelled):
        live_comparison(Case(huge, "f(b)"), Cceval(), cancel)
