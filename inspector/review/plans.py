"""What is stored of a drawn sample."""

import base64
import json
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Design:
    """What lets a sample serve for other rules and other rows."""

    by: tuple[str, ...]  # The fields over whose groups it is spread.
    quotas: tuple[int, int]  # Flagged and unflagged rows to draw from each group.
    cutoffs: tuple[tuple[str, int], ...]  # For each stratum, the highest rank that it would have taken.
    flagged: bytes = field(repr=False)  # The answers of each kind at the draw, as 64-bit identities.
    unflagged: bytes = field(repr=False)

    def to_text(self) -> str:
        answers = [base64.b64encode(each).decode() for each in (self.flagged, self.unflagged)]
        return json.dumps({"by": self.by, "quotas": self.quotas, "cutoffs": self.cutoffs, "answers": answers})

    @classmethod
    def from_text(cls, text: str) -> "Design":
        held = json.loads(text)
        cutoffs = tuple(map(tuple, held["cutoffs"]))
        return cls(tuple(held["by"]), tuple(held["quotas"]), cutoffs, *map(base64.b64decode, held["answers"]))


@dataclass(frozen=True, slots=True)
class SamplePlan:
    """One with no design, as format 1 has them, serves only for the very rows that `population` stands for."""

    population: str
    seed: int
    flagged: int
    unflagged: int
    design: Design | None = None
