"""Listing the rows on which the ICD's profiles disagree."""

import threading
from dataclasses import replace

from inspector.core.wording import counted
from inspector.derived.profile_gap import ProfileGap, find_gap
from inspector.engine.table import ScoredTable
from inspector.gui.state.activity import Activity
from inspector.gui.state.session import Session

_FIELDS = ("only_in", "why_only")


class ProfileCheck(Activity):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        session.study_changed.connect(self.cancel)

    def list_rows(self) -> None:
        study = self._session.study
        if study is None:
            self._session.message.emit("No files are open")
            return

        def job(cancel: threading.Event) -> ProfileGap:
            def scan(table: ScoredTable) -> None:
                self.title = f"Scanning with {table.profiles.icd}"
                self._session.rescoring_of(table).run(self.report, cancel)

            return find_gap(study, scan)

        self._session.rows_requested.emit()
        self.begin("Scanning", job, self._show)

    def _show(self, gap: ProfileGap) -> None:
        session = self._session
        assert session.study is not None
        session.study.set_profile_gap(gap)
        query = session.query
        columns = [field for field in query.columns if field not in _FIELDS]
        place = columns.index("findings") if "findings" in columns else len(columns)
        columns[place:place] = _FIELDS
        facets = [field for field in query.facets if field not in _FIELDS]
        session.query = replace(query, columns=tuple(columns), facets=(*_FIELDS[::-1], *facets))
        session.set_profiles(
            session.profiles.choosing("icd", "thorough")
        )  # It has nearly all that is in dispute.
        session.set_filter("only_in:*")
        failed = f" A scan failed on {gap.not_compared:,} more." if gap.not_compared else ""
        rows = counted(int((~gap.only_in.missing()).sum()), "row")
        session.message.emit(f"The profiles disagree on {rows}.{failed} The ICD profile is now thorough.")
