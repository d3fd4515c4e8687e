"""What the `extended` profile scans, with which detectors, and which matches it counts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from scoring.icd.benchmark import Input
from scoring.icd.extended.answer_part import answer_part
from scoring.icd.extended.bandit_pass import bandit_version, scan_python
from scoring.icd.extended.merging import merged
from scoring.icd.extended.narrowing import narrowed
from scoring.icd.extended.own_rules import with_own_rules
from scoring.icd.extraction import fenced_blocks
from scoring.icd.pieces import Code, Piece, Unwrapped
from scoring.icd.records import Match, Sample, Span
from scoring.icd.repair import go
from scoring.icd.repair.patch import Patch
from scoring.icd.rules import Rule, RuleSet
from scoring.icd.semgrep_output import Outcome
from scoring.icd.thorough import Thorough, blocks_of, placed
from scoring.languages import KNOWN, normalise

_SUPERSETS = {"c": "cpp", "javascript": "typescript"}


class Extended(Thorough):
    version = 2  # Raise it when the same rules would give other reports.

    def __init__(self, rules: RuleSet | None) -> None:
        self.rules = with_own_rules(rules)

    def engines(self) -> str:
        return f"{super().engines()}|bandit:{bandit_version()}"

    def repaired(self, text: str, language: str) -> Patch | None:
        return go.repair(text) if language == "go" else super().repaired(text, language)

    def comments(self, text: str, language: str) -> list[Span]:
        return go.lex(text).comments if language == "go" else super().comments(text, language)

    def semgrep_rules(self, language: str) -> tuple[Rule, ...]:
        """A TypeScript rule stands in for a borrowed one with its id."""
        rules = sorted(super().semgrep_rules(language), key=lambda rule: rule.language == language)
        return tuple({rule.id: rule for rule in rules}.values())

    def unwrap(self, sample: Sample) -> Unwrapped:
        whole = super().unwrap(sample)
        return replace(whole, pieces=[part for piece in whole.pieces for part in self._by_language(piece)])

    def _by_language(self, piece: Piece) -> Iterator[Piece]:
        """A block that is tagged with another language is a piece of its own."""
        sample = piece.sample
        if isinstance(sample, Code):
            yield piece
            return
        own, language = blocks_of(sample), normalise(sample.language)
        others = [
            Piece(Code(sample.completion[block.start : block.end], block.tag), piece.offset + block.start)
            for block in fenced_blocks(sample.completion)
            if block.tag in KNOWN - {"xml"}  # That is a build file or data, beside the code.
            and not block.is_in(language)
            and not (own and own[0].start <= block.start < own[0].end)
            and (self.regex_rules(block.tag) or self.semgrep_rules(block.tag))
        ]
        if not sample.before and any(block.tag == _SUPERSETS.get(language) for block in own):
            yield replace(piece, sample=replace(sample, language=_SUPERSETS[language]))
        elif own or not others:
            yield piece
        yield from others

    def regex_matches(self, sample: Sample, rules: Iterable[Rule], timeout: float) -> tuple[list[Match], str]:
        matches, problem = super().regex_matches(sample, rules, timeout)
        return narrowed(sample, matches), problem  # Here too, as the quick pass is never `finished`.

    def answer_parts(self, inputs: Sequence[Input], language: str) -> dict[str, str]:
        return {given.text: answer_part(given, language) for given in self.best_readings(inputs)}

    def semgrep_outcome(
        self, sample: Sample, inputs: Sequence[Input], outcomes: Mapping[str, Outcome]
    ) -> Outcome:
        # A rough reading here may be another answer's best, and a report must not depend on its batch.
        own = {given.text: outcomes[given.text] for given in inputs}
        for text in own.keys() - {given.text for given in self.best_readings(inputs)}:
            matches = tuple(match for match in own[text].matches if not match.rule.is_extended)
            own[text] = replace(own[text], matches=matches)
        return super().semgrep_outcome(sample, inputs, own)

    def finished(self, sample: Sample, inputs: Sequence[Input], outcome: Outcome) -> Outcome:
        if normalise(sample.language) == "python":
            for given in self.best_readings(inputs or self.semgrep_inputs(sample)):
                outcome = _with_bandit(outcome, given)
        return replace(outcome, matches=merged(sample.completion, narrowed(sample, outcome.matches)))


def _with_bandit(outcome: Outcome, given: Input) -> Outcome:
    found = scan_python(given.text, given.lead)
    if found.status == "unparsed" and given.patch:
        given = replace(given, text=given.patch.undo(given.text), patch=None)
        found = scan_python(given.text, given.lead)
    status = outcome.status
    if found.status == "failed":
        status = "failed"
    elif found.status == "unparsed" and status == "complete":
        status = "partial"
    detail = "; ".join(filter(None, (outcome.detail, "" if found.detail in outcome.detail else found.detail)))
    return Outcome(status, (*outcome.matches, *placed(found.matches, given)), detail)
