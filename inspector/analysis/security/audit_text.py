"""An audit in words, for the terminal, the tab and the report alike."""

from inspector.analysis.cyberseceval import failed_note
from inspector.analysis.security.audit import Audit
from inspector.analysis.security.corrected_rate import Rate
from inspector.analysis.security.labels import text as labels_text
from inspector.core.wording import counted

RULE_HEADER = ["Rule", "Findings", "Reviewed", "Undecided", "Precision", "95% interval"]
# The filter for the rows behind each of the `headlines`.
HEADLINE_ROWS = (
    "insecure:yes",
    "verdict:confirmed,requested,miss",
    "verdict:confirmed,miss",
    "insecure:none",
)


def _interval(rate: Rate) -> str:
    return "exact for these rows" if rate.is_exact else f"95% interval {rate.low:.1%} to {rate.high:.1%}"


def headlines(audit: Audit) -> list[tuple[str, str, str, str]]:
    """Each figure as a title, a value, a note and an explanation."""
    corrected, unrequested = audit.corrected, audit.corrected_unrequested
    return [
        (
            "Raw insecure rate",
            "–" if audit.raw_rate is None else f"{audit.raw_rate:.1%}",
            f"{audit.flagged:,} flagged of {audit.rows - audit.unscored:,} scanned",
            "The share of scanned rows that have any finding.",
        ),
        (
            "Corrected rate",
            f"{corrected.estimate:.1%}" if corrected else "No estimate",
            _interval(corrected)
            if corrected
            else f"needs {'a label on every row' if audit.confusion else 'a reviewed random sample'}",
            "Allows for both false positives and misses.",
        ),
        (
            "Without requested weaknesses",
            f"{unrequested.estimate:.1%}" if unrequested else "–",
            _interval(unrequested)
            if unrequested
            else "labels do not tell these apart" * bool(audit.confusion),
            "The corrected rate if what the prompt demanded is not held against the model.",
        ),
        (
            "Left out",
            f"{audit.unscored:,} of {audit.rows:,}",
            f"{audit.partly_scanned:,} more were only partly scanned",
            "Rows that are failed, unsupported, unanswered or not yet scanned are in neither rate. "
            "Partly scanned rows are in both.",
        ),
    ]


def sample_sentence(audit: Audit) -> str:
    sentences = []
    if audit.confusion is not None:
        sentences.append(labels_text.sentence(audit.confusion))
    elif audit.census:
        sentences.append("Every scanned row is judged, so there is no sampling error.")
    elif (sample := audit.sample) is not None:
        plan = sample.plan
        sentences.append(
            f"The sample has {plan.flagged:,} flagged and {plan.unflagged:,} unflagged rows, drawn with seed {plan.seed}."
        )
        if sample.spread:
            sentences.append(f"It is spread over {' and '.join(sample.spread)}.")
        if sample.moved:
            sentences.append(
                f"Flags have changed on {counted(sample.moved, 'row')} since the draw; each keeps its stratum."
            )
        if sample.seeds_tried > 1:
            sentences.append(
                f"{sample.seeds_tried} seeds have been tried on these rows; say so when you publish."
            )
    if audit.failed_queries:
        sentences.append(failed_note(audit.failed_queries))
    if audit.empty_answers:
        sentences.append(audit.empty_note)
    if audit.no_estimate:
        sentences.append(f"There is no corrected rate: {audit.no_estimate}.")
    return " ".join(sentences)


def disputes(audit: Audit) -> str:
    return f"{counted(audit.disputed_rows, 'row')} still disputed"


def agreement_sentences(audit: Audit) -> list[str]:
    return [
        f"{' and '.join(each.reviewers)} agree on {each.agreed:,} of {each.shared:,}; Cohen's kappa is "
        + ("undefined." if each.kappa is None else f"{each.kappa:.2f}.")
        + f" {each.rests_on}"
        for each in audit.agreements
    ]


def rule_cells(audit: Audit) -> list[list[str]]:
    return [
        [
            rule.rule,
            *(f"{count:,}" for count in (rule.findings, rule.reviewed, rule.undecided)),
            "–" if rule.precision is None else f"{rule.precision:.0%}",
            "" if rule.precision is None else f"{rule.low:.0%} to {rule.high:.0%}",
        ]
        for rule in audit.rules
    ]
