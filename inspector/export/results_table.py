"""The results table as the text of a file, or for the clipboard."""

from inspector.analysis import summary_text
from inspector.analysis.results import text
from inspector.analysis.results.table import Results
from inspector.export import table_formats

SUFFIXES = {".csv": "CSV", ".md": "Markdown", ".tex": "LaTeX"}


def render(results: Results, caption: text.Caption, name: str, intervals: bool) -> str:
    """CSV has no marks, and without `intervals` no note: only labels and one number a cell."""
    labels = len(results.labels)
    if name == "CSV":
        titles, values = text.numbers(results, intervals)
        body = [
            [*summary_text.key_cells(key), *("" if value is None else f"{value:.10g}" for value in row)]
            for key, row in zip(results.keys, values, strict=True)
        ]
        note = text.note(results, caption, intervals, best=None) if intervals else ""
        return table_formats.as_csv([*results.labels, *titles], body, labels, note)
    header, body, bold = text.grid(results, intervals)
    write = {"Markdown": table_formats.as_markdown, "LaTeX": table_formats.as_latex}[name]
    return write(header, body, labels, text.note(results, caption, intervals), bold)
