"""Filter terms on tags, notes and verdicts, which a view's reader may not have."""

import contextlib
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from inspector.core.errors import InputError
from inspector.core.wording import counted
from inspector.study import Study
from inspector.table.filtering import filters, selection
from inspector.table.filtering.filters import Either, Term
from inspector.table.rows import Mask

_FIELDS = ("tag", "note", "verdict")
_MOST_LISTED = 2000


@dataclass(frozen=True, slots=True)
class PersonalTerm:
    term: str  # Never negated.
    rows: int
    digest: str  # Of the rows that it chose.
    stand_in: str  # A term on the data alone that chooses the same rows, if there is one.


def _digest(mask: Mask) -> str:
    return hashlib.sha256(np.packbits(mask).tobytes()).hexdigest()[:16]


def _stand_in(study: Study, mask: Mask) -> str:
    identities = study.dataset.identities(np.flatnonzero(mask))
    for name in ("task_id", "row"):
        values = identities[name].drop_null().unique()
        if 0 < len(values) <= _MOST_LISTED:
            term = Term(name, ":", tuple(map(str, values.to_pylist())))
            if np.array_equal(selection.term_mask(study, term), mask):
                return str(term)
    return ""


def record(study: Study, filter_text: str) -> tuple[PersonalTerm, ...]:
    personal = {study.own_name(name) for name in _FIELDS}
    found = []
    for term in dict.fromkeys(replace(each, negated=False) for each in filters.terms_in(filter_text)):
        with contextlib.suppress(filters.FilterError):  # It may be a field of a plug-in that is not loaded.
            name = selection.field_name(study, term.field) if term.field else ""
            if name in personal and not study.is_users(name):
                mask = selection.term_mask(study, term)
                found.append(PersonalTerm(str(term), int(mask.sum()), _digest(mask), _stand_in(study, mask)))
    return tuple(found)


def _holds(study: Study, saved: PersonalTerm) -> bool:
    try:
        return _digest(selection.term_mask(study, filters.terms_in(saved.term)[0])) == saved.digest
    except InputError:
        return False


def as_saved(filter_text: str, terms: Sequence[PersonalTerm], study: Study | None) -> tuple[str, list[str]]:
    """The filter that gives the author's rows, and what to say of it.

    A term stays as it is if it still chooses those rows in `study`.
    """
    used = {str(replace(term, negated=False)) for term in filters.terms_in(filter_text)} if terms else set()
    changed = [each for each in terms if each.term in used and (study is None or not _holds(study, each))]
    stand_ins = {each.term: filters.terms_in(each.stand_in)[0] for each in changed if each.stand_in}

    def swapped(term: Term) -> Term:
        other = stand_ins.get(str(replace(term, negated=False)))
        return term if other is None else replace(other, negated=term.negated)

    if stand_ins:
        clauses = map(filters.alternatives, filters.parse(filter_text))
        filter_text = filters.unparse(Either(tuple(map(swapped, each))) for each in clauses)
    return filter_text, [
        f"a view holds no tags or verdicts, so {each.term} in its filter is replaced by the "
        f"{counted(each.rows, 'row')} that it chose for the author"
        if each.stand_in
        else f"{each.term} chose {counted(each.rows, 'row')} when the view was saved, and now goes by your "
        "own tags and verdicts; import the author's to get the same rows"
        for each in changed
    ]
