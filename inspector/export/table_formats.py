"""A table as Markdown, CSV or LaTeX, with the note that says how its numbers were made."""

import csv
import io
import re
from collections.abc import Callable, Sequence

from inspector.core.printable import printable
from inspector.write.files import csv_cell

Cells = Sequence[Sequence[str]]

_LATEX = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "–": "--",
    "→": r"$\to$",
}
_FIGURE = re.compile(r"[-+]?[\d.]+(e[-+]?\d+)?")


def _flat(text: str) -> str:
    return printable(" ".join(text.split()))


def as_markdown(header: Sequence[str], body: Cells, labels: int, note: str) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"([\\`*_|<>$&~]|\](?=\())", r"\\\1", _flat(text))

    rule = ["---" if index < labels else "--:" for index in range(len(header))]
    lines = [map(escaped, header), rule, *(map(escaped, row) for row in body)]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines) + f"\n{escaped(note)}\n"


def as_csv(header: Sequence[str], body: Cells, labels: int, note: str) -> str:
    """The note stands on every row, so that the table stays a rectangle."""
    text = io.StringIO()
    for row in ([*header, "note"], *([*row, note] for row in body)):
        csv.writer(text).writerow(cell if _FIGURE.fullmatch(cell) else csv_cell(cell) for cell in row)
    return text.getvalue()


def as_latex(header: Sequence[str], body: Cells, labels: int, note: str) -> str:
    def escaped(text: str) -> str:
        return "".join(_LATEX.get(sign, sign) for sign in _flat(text))

    def line(row: Sequence[str]) -> str:
        text = " & ".join(map(escaped, row))
        return ("{}" if text.startswith(("[", "*")) else "") + text + r" \\"  # Or the last \\ would take it.

    return "\n".join(
        [
            r"\begin{table} % needs \usepackage{booktabs}",
            r"\centering",
            rf"\begin{{tabular}}{{{'l' * labels}{'r' * (len(header) - labels)}}}",
            r"\toprule",
            line(header),
            r"\midrule",
            *map(line, body),
            r"\bottomrule",
            r"\end{tabular}",
            rf"\caption{{{escaped(note)}}}",
            "\\end{table}\n",
        ]
    )


FORMATS: dict[str, Callable[[Sequence[str], Cells, int, str], str]] = {
    "Markdown": as_markdown,
    "CSV": as_csv,
    "LaTeX": as_latex,
}
