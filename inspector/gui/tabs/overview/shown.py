"""All that Overview shows, made away from the GUI thread."""

import contextlib
from dataclasses import dataclass
from typing import NamedTuple

from inspector.analysis.overview import Overview, overview
from inspector.analysis.results import text
from inspector.analysis.results.table import Layout, Results, results, scorers_used, with_metric
from inspector.analysis.view import View
from inspector.core.errors import InputError


class Request(NamedTuple):
    study: int  # Its serial.
    filter: str
    layout: Layout
    sort: str
    descending: bool
    intervals: bool


@dataclass(frozen=True, eq=False)
class Shown:
    request: Request
    results: Results
    overview: Overview
    grid: text.Grid
    explanations: list[str]
    caption: text.Caption
    legend: str
    waiting: dict[str, int]  # The rows that each scorer that the table uses had still to do.
    scores_seen: int

    def is_reordering(self, earlier: "Shown | None") -> bool:
        """Whether only the order of the table's rows differs, which leaves the plots as they are."""
        if earlier is None or (earlier.request, earlier.scores_seen) == (self.request, self.scores_seen):
            return False
        unsorted = self.request._replace(sort=earlier.request.sort, descending=earlier.request.descending)
        return (unsorted, self.scores_seen) == (earlier.request, earlier.scores_seen)


def make(view: View, request: Request) -> Shown:
    table = view.table
    layout = with_metric(table, request.layout)
    used = scorers_used(table, layout, request.filter)
    found = results(table, view.rows, layout)
    if request.sort:
        with contextlib.suppress(InputError):  # The column may have gone since it was clicked.
            found = found.sorted_by(request.sort, request.descending)
    titles = [each.scorer.title for each in used]
    return Shown(
        request,
        found,
        overview(table, view.rows, found.summary),
        *text.screen_grid(found, request.intervals),
        text.Caption(text.signature(table, found, used), request.filter, layout.samples),
        f"{text.marks_note(found)} {'' if found.is_flat else text.gaps_note(found)}".strip(),
        {title: count for title, count in view.waiting.items() if title in titles},
        view.scores_seen,
    )
