"""The audit as one HTML file, with no script and nothing to fetch. Every value is escaped."""

from collections.abc import Iterable, Iterator
from html import escape
from itertools import islice

from inspector.analysis import audit_text
from inspector.analysis.audit import Audit
from inspector.engine.flagged import Flagged
from inspector.review.verdicts import Ledger
from inspector.write.files import FORMAT_VERSION
from scoring.icd import Finding

MOST_ROWS = 2000
_LINES_AROUND = 3
_MOST_CHARACTERS = 2000

_HEAD = f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><title>ICD audit</title>
<meta name="viewport" content="width=device-width">
<meta name="format_version" content="{FORMAT_VERSION}">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root {{ color-scheme: light dark; --line: #8884; }}
body {{ font: 15px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; }}
.figures {{ display: flex; flex-wrap: wrap; gap: .6rem; }}
.figures div, article {{ border: 1px solid var(--line); border-radius: 8px; padding: .6rem .9rem; }}
.figures div {{ flex: 1 12rem; }} .figures b {{ display: block; font-size: 1.5rem; }}
small {{ opacity: .75; }} article {{ margin: .6rem 0; }} article p {{ margin: .2rem 0; }}
table {{ border-collapse: collapse; width: 100%; }}
td, th {{ border-bottom: 1px solid var(--line); padding: .2rem .5rem; text-align: right; }}
td:first-child, th:first-child {{ text-align: left; }}
pre {{ background: #8881; padding: .5rem; overflow-x: auto; font-size: 13px; }}
mark {{ background: #e69f0044; color: inherit; text-decoration: underline wavy; }}
</style>
<h1>ICD audit</h1>"""


def _cells(tag: str, texts: Iterable[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts) + "</tr>"


def _finding(row: Flagged, finding: Finding, ledger: Ledger) -> str:
    code = row.code
    before = "\n".join(code[: finding.start][-_MOST_CHARACTERS:].split("\n")[-_LINES_AROUND - 1 :])
    after = "\n".join(code[finding.end :][:_MOST_CHARACTERS].split("\n")[: _LINES_AROUND + 1])
    where = (
        f"{row.about['task_id']}, {row.about['run']}, line {finding.line}; {finding.cwe} {finding.message}"
    )
    said = "".join(
        f"<p>{escape(f'{e.reviewer}: {e.verdict}. {e.note}')} <small>{escape(e.time)}</small></p>"
        for e in ledger.entries(finding.key)
    )
    return (
        f"<article><p><b>{escape(finding.rule)}</b>: {escape(ledger.verdict(finding.key))}</p>"
        f"<p><small>{escape(where)}</small></p><pre>\n{escape(before)}"
        f"<mark>{escape(code[finding.start : finding.end])}</mark>{escape(after)}</pre>{said}</article>"
    )


def lines(audit: Audit, flagged: Iterable[Flagged], ledger: Ledger) -> Iterator[str]:
    yield _HEAD
    yield f'<p><small>{escape(audit.signature)}</small></p><div class="figures">'
    for title, value, note, explanation in (map(escape, each) for each in audit_text.headlines(audit)):
        yield f"<div>{title}<b>{value}</b>{note}<br><small>{explanation}</small></div>"
    yield "</div>"
    for sentence in (audit_text.sample_sentence(audit), *audit_text.agreement_sentences(audit)):
        yield f"<p>{escape(sentence)}</p>"
    yield "<h2>Precision by rule</h2><table>" + _cells("th", audit_text.RULE_HEADER)
    yield from (_cells("td", row) for row in audit_text.rule_cells(audit))
    yield "</table><h2>Findings</h2>"
    if audit.flagged > MOST_ROWS:
        yield f"<p>These are the first {MOST_ROWS:,} flagged rows. The CSV and SARIF exports hold them all.</p>"
    for row in islice(flagged, MOST_ROWS):
        yield from (_finding(row, finding, ledger) for finding in row.findings)
    yield "</html>"
