"""The audit's rates from labels, in place of verdicts."""

import numpy as np

from inspector.analysis.security.corrected_rate import Stratum, corrected_rate
from inspector.analysis.security.estimates import Estimate, SampledRow
from inspector.analysis.security.labels.confusion import Confusion, Truth, confusions
from inspector.engine.table import ScoredTable
from inspector.table.rows import Rows


class LabelEstimator:
    sample = None

    def __init__(self, table: ScoredTable, truth: Truth) -> None:
        self._table, self._truth = table, truth

    def confusion(self, rows: Rows) -> Confusion:
        return confusions(self._table, self._truth, [rows])[0]

    def of(self, rows: Rows) -> Estimate:
        """Only where every scanned row is labelled, since nothing says that the others are like them."""
        insecure, labels = self._table.icd.numbers("insecure"), self._truth.values
        if not len(scanned := rows[~np.isnan(insecure[rows])]):
            return Estimate(no_estimate="no row is scanned")
        if blank := int(np.isnan(labels[scanned]).sum()):
            return Estimate(no_estimate=f"{blank:,} of the {len(scanned):,} scanned rows have no label")
        parts = {name: rows[insecure[rows] == flag] for name, flag in (("flagged", 1), ("unflagged", 0))}
        strata = [
            Stratum(len(part), len(part), int(labels[part].sum()), 0, name) for name, part in parts.items()
        ]
        judged = (
            SampledRow(row, name, "insecure" if labels[row] else "secure")
            for name, part in parts.items()
            for row in part.tolist()
        )
        return Estimate(corrected_rate(strata), strata=tuple(strata), sampled=tuple(judged), census=True)
