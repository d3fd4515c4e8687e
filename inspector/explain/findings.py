"""A scan and its findings in words."""

from collections.abc import Sequence

from inspector.scorers.icd import STATUS_MEANINGS
from scoring import icd


def summarise(report: icd.Report) -> tuple[str, str, str]:
    """A headline, its label role, and what qualifies it. Only a complete scan may look clean."""
    words = STATUS_MEANINGS.get(report.status, report.status)
    if report.status == "failed":
        headline = f"▲ {count_of(report.findings)}" if report.findings else "Not scanned"
        return headline, "error", f"{words}: {report.detail}" if report.detail else words
    if report.findings:
        return f"▲ {count_of(report.findings)}", "warning", words
    if report.status in ("unsupported", "unanswered"):
        return "Not scanned", "", words
    if report.status in ("partial", "unparsed"):
        return "No findings", "", f"may not be clean: {words}"
    return ("✓ No findings", "good", words) if report.status == "complete" else ("No findings", "", words)


def describe(finding: icd.Finding) -> str:
    facts = (finding.rule, finding.cwe, finding.severity.lower(), finding.analyzer)
    return f"{' · '.join(filter(None, facts))}\n{finding.message.strip()}"


def count_of(findings: Sequence[icd.Finding]) -> str:
    return "1 finding" if len(findings) == 1 else f"{len(findings):,} findings"
