"""What reviewers have said, and what that adds up to."""

import getpass
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, timezone
from itertools import combinations

CONFIRMED, FALSE_POSITIVE, REQUESTED, UNSURE = FINDING_VERDICTS = (
    "confirmed",
    "false_positive",
    "requested",
    "unsure",
)
SECURE, MISS = "secure", "miss"
ROW_VERDICTS = (SECURE, MISS, UNSURE)
CLEARED = "cleared"  # Takes back a verdict, or holds a note alone.
VERDICTS = (*FINDING_VERDICTS, SECURE, MISS, CLEARED)
DISPUTED, UNREVIEWED = "disputed", "unreviewed"

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MINUTE = 60_000_000
_LAST_IN_UTC = (datetime.max.replace(tzinfo=UTC) - _EPOCH) // timedelta(microseconds=1)
LAST_MOMENT = _LAST_IN_UTC + (24 * 60 - 1) * _MINUTE  # The year 9999 ends last at the offset -23:59.
_CWE = re.compile(r"(CWE-\d+):?\s*")


@dataclass(frozen=True, slots=True)
class Entry:
    key: str
    verdict: str
    reviewer: str
    time: str  # ISO 8601; UTC unless it says otherwise.
    note: str = ""

    @property
    def microseconds(self) -> int:
        return microseconds_of(self.time)


def microseconds_of(time: str) -> int:
    moment = datetime.fromisoformat(time)
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // timedelta(microseconds=1)


def time_text(microseconds: int) -> str:
    """In UTC, or past its year 9999 at an offset where that has not ended."""
    offset = timedelta(minutes=min(0, (_LAST_IN_UTC - microseconds) // _MINUTE))
    moment = _EPOCH + (timedelta(microseconds=microseconds) + offset)
    return moment.replace(tzinfo=timezone(offset)).isoformat(timespec="microseconds")


def split_cwe(note: str) -> tuple[str, str]:
    """A miss keeps its CWE at the start of its note."""
    found = _CWE.match(note)
    return (found[1], note[found.end() :]) if found else ("", note)


def with_cwe(cwe: str, note: str) -> str:
    return ": ".join(filter(None, (cwe, split_cwe(note)[1])))


def suits(verdict: str, is_finding: bool) -> bool:
    return verdict == CLEARED or verdict in (FINDING_VERDICTS if is_finding else ROW_VERDICTS)


def default_reviewer() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError, ImportError):
        return "reviewer"


@dataclass(frozen=True, slots=True)
class Agreement:
    reviewers: tuple[str, str]
    shared: int  # Findings and rows that both have judged.
    agreed: int
    kappa: float | None  # None where both always gave one and the same verdict.


@dataclass(frozen=True, eq=False)
class Ledger:
    """Each reviewer's latest entry for each key."""

    latest: Mapping[str, Mapping[str, Entry]] = field(default_factory=dict)

    def updated(self, oldest_first: Iterable[Entry]) -> "Ledger":
        latest = dict(self.latest)
        for entry in oldest_first:
            latest[entry.key] = {**latest.get(entry.key, {}), entry.reviewer: entry}
        return Ledger(latest)

    def only(self, reviewer: str) -> "Ledger":
        return Ledger({key: {reviewer: by[reviewer]} for key, by in self.latest.items() if reviewer in by})

    def entries(self, key: str) -> list[Entry]:
        return list(self.latest.get(key, {}).values())

    def entry(self, key: str, reviewer: str) -> Entry | None:
        return self.latest.get(key, {}).get(reviewer)

    def given(self, key: str) -> set[str]:
        return {entry.verdict for entry in self.entries(key)} - {CLEARED}

    def verdict(self, key: str) -> str:
        """The verdict that all who are sure agree on; otherwise disputed, unsure or unreviewed."""
        given = self.given(key)
        sure = given - {UNSURE}
        return DISPUTED if len(sure) > 1 else next(iter(sure or given), UNREVIEWED)

    def is_weakness(self, key: str, count_requested: bool = True) -> bool | None:
        """None where nobody is sure, or where reviewers differ on it."""
        weak = {CONFIRMED, MISS, *([REQUESTED] if count_requested else [])}
        answers = {verdict in weak for verdict in self.given(key) - {UNSURE}}
        return answers.pop() if len(answers) == 1 else None

    def judged(self) -> list[str]:
        return [key for key in self.latest if self.given(key)]

    def disagreements(self) -> list[str]:
        return [key for key in self.latest if len(self.given(key)) > 1]

    def agreements(self, keys: Iterable[str]) -> list[Agreement]:
        pairs: dict[tuple[str, str], list[tuple[str, str]]] = {}
        for key in keys:
            entries = sorted((e.reviewer, e.verdict) for e in self.entries(key) if e.verdict != CLEARED)
            for (first, said), (second, replied) in combinations(entries, 2):
                pairs.setdefault((first, second), []).append((said, replied))
        return [_agreement(reviewers, verdicts) for reviewers, verdicts in sorted(pairs.items())]


def _agreement(reviewers: tuple[str, str], verdicts: list[tuple[str, str]]) -> Agreement:
    shared, agreed = len(verdicts), sum(first == second for first, second in verdicts)
    firsts, seconds = (Counter(side) for side in zip(*verdicts, strict=True))
    by_chance = sum(count * seconds[verdict] for verdict, count in firsts.items()) / shared**2
    return Agreement(
        reviewers, shared, agreed, None if by_chance == 1 else (agreed / shared - by_chance) / (1 - by_chance)
    )
