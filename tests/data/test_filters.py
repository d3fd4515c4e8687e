import pytest
from hypothesis import given
from hypothesis import strategies as st

from inspector.data import filters, selection
from inspector.data.filters import FilterError, Term

values = st.lists(st.text(max_size=8), min_size=1, max_size=3).map(tuple)
terms = st.builds(
    Term, st.text(max_size=6), st.sampled_from([":", ">=", "<=", ">", "<"]), values, st.booleans()
)
searches = st.builds(Term, st.none(), st.just(":"), st.tuples(st.text(max_size=8)), st.booleans())


@given(st.lists(terms | searches, max_size=4))
def test_terms_survive_being_written_and_parsed(written):
    assert filters.parse(filters.unparse(written)) == written


@given(st.text(alphabet="ab1:,-<>=!\"'\\ */"))
def test_any_text_parses_or_gets_a_clear_error(text):
    try:
        parsed = filters.parse(text)
    except FilterError as error:
        assert str(error)
    else:
        assert filters.parse(filters.unparse(parsed)) == parsed


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("", [0, 1, 2, 3, 4, 5]),
        ("em:0", [1, 4, 5]),
        ("EM:yes run:a", [0, 2]),
        ("-em:0 run!=a", [3]),
        ("es>=50 es<100", [1, 5]),
        ("language:py,java model:b", [3, 4, 5]),
        ("task_id:t/1", [0, 3]),
        ("task_id:T/1*", [0, 2, 3, 5]),
        ("rule:insecure-eval-use", [5]),
        ("rule:none run:b", [3, 4]),
        ("temperature>1", [0, 5]),
        ("PRINT", [0]),
        ('"add(item)"', [1, 4]),
        ("completion:eval", [5]),
        ("-reference:total", [1, 2, 4, 5]),
        ("std::vector", []),
        ("__import__('os')", []),
    ],
)
def test_a_filter_selects(text, rows, small_files, study_of):
    study = study_of(*small_files, icd="auto" if "rule" in text else "off")
    assert selection.select(study, text).tolist() == rows


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("emm:0", "did you mean em"),
        ("es>high", "takes a number"),
        ("em:", "needs a value"),
        ('"open', "must close"),
    ],
)
def test_a_mistake_is_named(text, cause, small_files, study_of):
    with pytest.raises(FilterError, match=cause):
        selection.select(study_of(*small_files, icd="off", cceval="off"), text)
