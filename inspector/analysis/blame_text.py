"""Failures by whose they are, as cells of text."""

from collections.abc import Sequence

from inspector.analysis.blame import Failures
from inspector.scorers.causes.rules import BLAMES, CAUSES, OWNERS

CLEANED = "The exact match if the answers that pass without their wrapping were cleaned."
SIDES_HEADER = ("Whose", "Cause", "Meaning", "A", "B", "B less A, points")
SIDES_LABELS = 3


def owners(found: Sequence[Failures]) -> list[str]:
    return [name for name in BLAMES if name != "unknown" or any(each.blame[name] for each in found)]


def assumption(found: Sequence[Failures]) -> str:
    assumed, failed = sum(each.assumed_shown for each in found), sum(each.failed for each in found)
    if not assumed:
        return ""
    which = "" if assumed == failed else f" for {assumed:,} of {failed:,} failures"
    return f"The text sent is unknown{which}, so causes assume that all was shown."


def cells(found: Sequence[Failures], by: Sequence[str]) -> tuple[list[str], list[list[str]]]:
    shown = owners(found)
    body = [
        [
            *("(none)" if value is None else value for value in each.group.values()),
            f"{each.failed:,}",
            *(f"{each.blame[owner]:,}" for owner in shown),
            "{:.1f} [{:.1f}, {:.1f}]".format(
                *(100 * end for end in (each.em_cleaned.mean, each.em_cleaned.low, each.em_cleaned.high))
            ),
        ]
        for each in found
    ]
    return [*by, "Failed", *map(str.capitalize, shown), "EM if cleaned"], body


def side_by_side(a: Failures, b: Failures) -> list[tuple[list[str], str]]:
    """Each owner and then its causes: the cells, and the filter's term for their rows."""

    def figures(first: int, second: int) -> list[str]:
        shares = 100 * first / a.rows, 100 * second / b.rows
        return [
            f"{first:,} ({shares[0]:.1f}%)",
            f"{second:,} ({shares[1]:.1f}%)",
            f"{shares[1] - shares[0]:+.1f}",
        ]

    lines = []
    for owner, meaning in BLAMES.items():
        causes = [name for name in CAUSES if OWNERS[name] == owner and (a.causes[name] or b.causes[name])]
        if causes:
            total = figures(a.blame[owner], b.blame[owner])
            lines.append(([owner.capitalize(), "all", meaning, *total], f"{a.blame_field}:{owner}"))
        lines += [
            (["", name, CAUSES[name], *figures(a.causes[name], b.causes[name])], f"cause:{name}")
            for name in causes
        ]
    return lines
