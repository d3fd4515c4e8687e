"""Reading a run again when it has changed."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from inspector.engine import coverage
from inspector.engine.inputs import Inputs
from inspector.following import disk
from inspector.following.carrying import carry_scores, moved_rows
from inspector.read.containers.json_files.json_cursor import CUT_OFF
from inspector.read.joining.join import open_files
from inspector.read.sources import ReadOptions
from inspector.study import Study
from inspector.table.dataset import Dataset
from inspector.table.rows import Rows

_SHORTEST_REST = 2.0
_REST_PER_SECOND = 4  # So looking and reading take a fifth of the time at most.


def rest_after(seconds: float) -> float:
    return max(_SHORTEST_REST, _REST_PER_SECOND * seconds)


@dataclass(frozen=True, slots=True)
class Growth:
    study: Study
    moved: Rows  # Each earlier row's number in it, or -1.
    added: int  # Generations that are new or changed.


@dataclass(frozen=True, slots=True)
class Watch:
    """What is known of the files. A look gives a new one, so a look that is thrown away loses nothing."""

    paths: Sequence[Path]
    options: ReadOptions
    seen: disk.Stamps | None = None  # At the last look.
    read: disk.Stamps | None = None  # At the last reading that was taken.
    parts: frozenset[Path] = frozenset()
    unfinished: int = 0
    seconds: float = 0.0  # What the last look cost, apart from scoring.

    def look(
        self, study: Study, inputs: Inputs, cancel: threading.Event, failed: Callable[[str], object]
    ) -> tuple["Watch", Growth | None]:
        """The grown study comes scored. Files that cannot be read are tried again when they change."""
        start = time.monotonic()
        now = disk.stamps(self.paths)
        watch, growth = replace(self, seen=now), None
        try:
            if now != self.read and not self._is_being_rewritten(now):
                watch, growth = watch._read(study, now, cancel)
        except (ValueError, OSError) as error:
            watch = replace(watch, read=now)
            failed(str(error))
        watch = replace(watch, seconds=time.monotonic() - start)
        if growth is not None:
            among = np.ones(len(growth.study), dtype=bool)
            if coverage.waiting(study):  # The user stopped the scoring of those.
                among[growth.moved[growth.moved >= 0]] = False
            growth.study.rescoring(inputs, among, polite=True).run(cancel=cancel)
        return watch, growth

    def _is_being_rewritten(self, now: disk.Stamps) -> bool:
        shrunk = (now.get(name, (-1, 0))[0] < size for name, (size, _) in (self.read or {}).items())
        return now != self.seen and any(shrunk)

    def _read(self, study: Study, now: disk.Stamps, cancel: threading.Event) -> tuple["Watch", Growth | None]:
        unfinished = disk.Unfinished({*self.parts, *self.paths})
        if any(unfinished(path) for path in self.paths if not path.is_dir()):
            return replace(self, read=now, unfinished=len(unfinished.left)), None
        dataset = open_files(self.paths, replace(self.options, leave=unfinished), cancel=cancel)
        if unfinished.left & self.parts:  # Its rows would vanish until it is whole again.
            return replace(self, read=now, unfinished=len(unfinished.left)), None
        if unfinished.has_cut_line:
            forget_cut_lines(dataset)
        if self._was_overtaken(now, len(dataset.report.problems) > len(study.dataset.report.problems)):
            return self, None
        watch = replace(self, read=now, parts=frozenset(unfinished.taken), unfinished=len(unfinished.left))
        moved = moved_rows(study.dataset, dataset, cancel)
        grown = Study(dataset, study.profiles)
        carry_scores(study, grown, moved, cancel)
        same_rows = np.array_equal(moved, np.arange(len(dataset)))
        same_problems = dataset.report.problems == study.dataset.report.problems
        if same_rows and same_problems and grown.score_count() == study.score_count():
            return watch, None
        grown.ledger, grown.annotations = study.ledger, study.annotations
        grown.plugin_troubles = study.plugin_troubles
        kept = int((moved[: study.dataset.generations] >= 0).sum())
        return watch, Growth(grown, moved, dataset.generations - kept)

    def _was_overtaken(self, before: disk.Stamps, has_new_problems: bool) -> bool:
        """Whether a writer may have spoilt the reading. Cut JSON is a problem, but a cut cell is not."""
        changed = [name for name, stamp in disk.stamps(self.paths).items() if before.get(name) != stamp]
        return any(has_new_problems or name.lower().endswith((".csv", ".tsv")) for name in changed)


def forget_cut_lines(dataset: Dataset) -> None:
    """A line that is still being written is nothing to warn of."""
    others = tuple(each for each in dataset.report.problems if not each.cause.endswith(CUT_OFF))
    dataset.report = replace(dataset.report, problems=others)
