import threading

import pytest

from inspector.analysis.live_comparison import live_comparison
from inspector.data.errors import Cancelled
from inspector.data.records import Task
from inspector.rescoring.profiles import Profiles


def test_a_huge_row_is_scored_like_any_other_and_can_be_given_up():
    small, huge = (Task("t", "python", "y = 1\n" * lines + "x = ", "f(a)") for lines in (1, 20_000))
    cancel = threading.Event()
    first, second = (live_comparison(task, "f(b)\nz = 2", Profiles(), None, cancel) for task in (small, huge))
    assert (first.score, first.explanation.cause) == (second.score, second.explanation.cause)
    cancel.set()
    with pytest.raises(Cancelled):
        live_comparison(huge, "f(b)", Profiles(), None, cancel)
