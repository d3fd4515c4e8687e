"""Finds the delimiter and the header of a table, and tells a table from prose or source code."""

import csv
import io
import re
from itertools import islice
from typing import NamedTuple

from inspector.core.errors import InputError
from inspector.core.limits import MAX_COLUMNS
from inspector.read.containers.names import RUN_WORDS, is_field_name, word_of

_DELIMITERS = ",\t;"
_DECLARED_DELIMITER = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*[\r\n]', re.IGNORECASE)
_SAMPLE_ROWS = 200
_TITLE_ROWS = 20
_TAGGED_PROMPT = re.compile(r"\[[A-Za-z][^\]\n]*\] \S")  # promptfoo heads a column with a whole prompt.
_NOT_IN_A_NAME = re.compile(r"[{}=;\t]|\w\($|^\s*(import|from|def|return|using)\s|[.!:]$")


class Header(NamedTuple):
    delimiter: str
    names: list[str]
    last_line: int  # 1-based.
    spaced: bool = False  # Typed as `a, b, c`.

    @property
    def named_width(self) -> int:
        """The width less the blank names that a trailing delimiter leaves."""
        width = len(self.names)
        while not self.names[width - 1].strip():
            width -= 1
        return width


class _Candidate(NamedTuple):
    rank: tuple[int, float, int]
    header: Header


def find_header(head: str) -> Header:
    declared = _DECLARED_DELIMITER.match(head)
    candidates = [
        candidate
        for delimiter in (declared[1] if declared else _DELIMITERS)
        if (candidate := _best_header(head, delimiter))
    ]
    if not candidates:
        raise InputError("the file is not parquet, JSON, or a CSV or TSV table with a header row")
    header = max(candidates, key=lambda candidate: candidate.rank).header
    if len(header.names) > MAX_COLUMNS:
        raise InputError(f"the table has more than the limit of {MAX_COLUMNS:,} columns")
    return header


def _best_header(head: str, delimiter: str) -> _Candidate | None:
    reader = csv.reader(io.StringIO(head, newline=""), delimiter=delimiter)
    filled = ((cells, reader.line_num) for cells in reader if any(map(str.strip, cells)))
    rows = list(islice(filled, _SAMPLE_ROWS))
    best = None
    for place, (cells, line) in enumerate(rows[:_TITLE_ROWS]):
        header = Header(delimiter, cells, line)
        known = sum(is_field_name(cell) or word_of(cell) in RUN_WORDS for cell in cells)
        if not _could_be_header(cells, known):
            continue
        named_width = header.named_width
        below = [row for row, _ in rows[place + 1 :]]
        fitting = sum(len(row) >= named_width and not any(row[len(cells) :]) for row in below)
        share = fitting / len(below) if below else 0.0
        # The fewer usual names a row has, the more the rows below must look like its table.
        if not ((known >= 2 and (place == 0 or fitting)) or share >= (0.5 if known else 0.8)):
            continue
        if named_width == 1 and place > 0:
            continue
        if best is None or (known >= 2 and best.rank[0] < 2):
            spaced = (
                all(cell.startswith(" ") for cell in cells[1:])
                and _is_spaced(cells)
                and 2 * sum(map(_is_spaced, below)) >= len(below)
            )
            best = _Candidate((known, share, named_width), header._replace(spaced=spaced))
        elif known < 2 and best.rank[0] >= 2:
            break
    return best


def _is_spaced(cells: list[str]) -> bool:
    return len(cells) > 1 and cells[1].startswith(" ")


def _could_be_header(cells: list[str], known: int) -> bool:
    names = [cell.strip() for cell in cells if cell.strip()]
    if len(names) == 1:
        return known == 1  # Anything else alone on its line is a title.
    plain = sum(map(_is_plain_name, names))
    return plain == len(names) or (known >= 2 and plain > len(names) / 2 and _is_plain_name(names[0]))


def _is_plain_name(name: str) -> bool:
    return bool(_TAGGED_PROMPT.match(name)) or (
        len(name) <= 100
        and len(name.split()) <= 4
        and name.count("(") == name.count(")")
        and not _NOT_IN_A_NAME.search(name)
    )
