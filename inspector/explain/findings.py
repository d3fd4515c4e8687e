"""A scan and its findings in words."""

from collections.abc import Sequence
from typing import NamedTuple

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
    facts = (finding.rule, finding.cwe, finding.severity.lower(), finding.analyzer, backing(finding))
    return f"{' · '.join(filter(None, facts))}\n{finding.message.strip()}"


def backing(finding: icd.Finding) -> str:
    """Its confidence, and the other rules that agree."""
    confidence = finding.confidence and f"{finding.confidence} confidence"
    also = f"also found by {', '.join(finding.also)}" if finding.also else ""
    return ", ".join(filter(None, (confidence, also)))


class PathStep(NamedTuple):
    role: str
    line: int
    start: int
    end: int
    code: str


def path_steps(finding: icd.Finding, completion: str) -> list[PathStep]:
    """From source to sink. A lone place is no path: the source is the sink, or lies in the prompt."""
    if len(finding.path) < 2:
        return []
    roles = ["from", *["through"] * (len(finding.path) - 2), "to"]
    return [
        PathStep(
            role,
            completion.count("\n", 0, start) + 1,
            start,
            end,
            " ".join(completion[start:end].split())[:60],
        )
        for role, (start, end) in zip(roles, finding.path, strict=True)
    ]


def path_text(finding: icd.Finding, completion: str) -> str:
    return "  →  ".join(f"{step.code} (line {step.line})" for step in path_steps(finding, completion))


def count_of(findings: Sequence[icd.Finding]) -> str:
    return "1 finding" if len(findings) == 1 else f"{len(findings):,} findings"
