"""What the user asked to have opened and scored."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from inspector.scorers.registry import Profiles


@dataclass(frozen=True, slots=True)
class Inputs:
    files: tuple[Path, ...] = ()
    profiles: Profiles = field(default_factory=Profiles)
    mapping: dict[str, str] = field(default_factory=dict)
    language: str = ""
    filter: str = ""
    jobs: int | None = None
    use_cache: bool = True
    verdicts: Path | None = None
    plugins: tuple[Any, ...] = ()  # As the user named them; `profiles` has those that are loaded.
    rules_file: Path | None = None  # Where `profiles.rules` came from.
    # A view's mappings, by a file's set of columns.
    saved_mappings: Mapping[frozenset[str], Mapping[str, str]] = field(default_factory=dict)
    follow: bool = False  # The window reads new rows as they are written.
