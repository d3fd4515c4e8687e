"""The table that the window, the command line and notebooks all work on."""

from collections.abc import Sequence

import numpy as np

from inspector.data import filters, selection
from inspector.data.chunks import Mask
from inspector.rescoring.table import ScoredTable


class Study(ScoredTable):
    def worth_scoring(self, filter_texts: Sequence[str]) -> Mask:
        """The rows that might pass any of the filters, going by what is known before scoring.

        A mistake in a filter is raised here, before the long work.
        """
        wanted = np.zeros(len(self), dtype=bool)
        for text in filter_texts:
            known = []
            for term in filters.parse(text):
                mask = selection.term_mask(self, term)
                if term.field is None or not self.is_live(selection.field_name(self, term.field)):
                    known.append(mask)
            wanted |= selection.all_of(known, len(self))
        return wanted
