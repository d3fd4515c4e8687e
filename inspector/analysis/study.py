"""The table that the window, the command line and notebooks all work on."""

import weakref
from collections.abc import Callable, Sequence
from typing import ClassVar

import numpy as np
import pyarrow as pa

from inspector.analysis import recorded
from inspector.analysis.causes import ExplainingScorer
from inspector.analysis.profile_gap import ProfileGap
from inspector.data import filters, selection
from inspector.data.chunks import Mask
from inspector.data.columns import Column
from inspector.data.dataset import Dataset
from inspector.rescoring.profiles import Profiles
from inspector.rescoring.scorers import Scorer
from inspector.rescoring.scores import LABEL
from inspector.rescoring.table import CCEVAL_TYPES, ScoredTable
from inspector.triage.review import RowKeys, verdict_column
from inspector.triage.store import VerdictStore
from inspector.triage.verdicts import Ledger

_FLAGS = ("invented", "passes_cleaned", "reference_fails", "empty_passes", "answer_leaked")


class Study(ScoredTable):
    cceval_scorer: ClassVar[Callable[[str], Scorer]] = ExplainingScorer
    cceval_types = CCEVAL_TYPES | {"needed_names": LABEL} | dict.fromkeys(_FLAGS, pa.bool_())

    def __init__(
        self, dataset: Dataset, profiles: Profiles | None = None, keep: "Study | None" = None
    ) -> None:
        super().__init__(dataset, profiles, keep)
        self.row_keys: RowKeys = keep.row_keys if keep else RowKeys(dataset)
        # The columns that the user says are samples, though they look like conditions.
        self.samples: tuple[str, ...] = keep.samples if keep else ()
        # Called only when verdicts are wanted, so that a damaged verdicts file stops nothing else.
        self.ledger: Callable[[], Ledger] = lambda: VerdictStore().ledger()
        self._derive("verdict", lambda study: verdict_column(study, study.row_keys, study.ledger()))
        recorded.add_fields(self)
        self.profile_gap: ProfileGap | None = None
        if keep and keep.profile_gap and keep.profiles.rules == self.profiles.rules:
            self.set_profile_gap(keep.profile_gap)

    def set_profile_gap(self, gap: ProfileGap) -> None:
        self.profile_gap = gap
        self.add_field("only_in", lambda: gap.only_in)
        self.add_field("why_only", lambda: gap.why)

    def _derive(self, name: str, make: Callable[["Study"], Column]) -> None:
        own = weakref.proxy(self)  # A cycle would keep a closed study's memory until some later collection.
        self.add_field(name, lambda: make(own))

    def worth_scoring(self, filter_texts: Sequence[str]) -> Mask:
        """The rows that might pass any of the filters, going by what is known before scoring.

        A mistake in a filter is raised here, before the long work.
        """
        wanted = np.zeros(len(self), dtype=bool)
        for text in filter_texts:
            known = []
            for clause in filters.parse(text):
                mask = selection.clause_mask(self, clause)
                if not any(map(self.can_change, filters.alternatives(clause))):
                    known.append(mask)
            wanted |= selection.all_of(known, len(self))
        return wanted
