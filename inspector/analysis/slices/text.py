"""Weak slices in words, for the terminal and the window."""

from inspector.analysis.slices.search import LEVEL
from inspector.analysis.slices.weak import Slices
from inspector.core.wording import counted


def cells(found: Slices) -> tuple[list[str], list[list[str]]]:
    show, sign = found.metric.text, "+" if found.is_paired else ""
    figures = ["A", "B", "B - A"] if found.is_paired else [found.metric.field.title]
    body = [
        [
            each.terms,
            f"{each.rows:,}",
            f"{each.tasks:,}",
            *map(show, each.sides),
            show(each.estimate.mean, sign),
            f"[{show(each.estimate.low, sign)}, {show(each.estimate.high, sign)}]",
            show(each.rest, sign),
            f"{each.p_value:.3f}",
        ]
        for each in found.slices
    ]
    return ["Slice", "Rows", "Tasks", *figures, "95% interval", "Elsewhere", "Corrected p"], body


def why_none(found: Slices) -> str:
    if not found.fields:
        return "No field of the tasks and no column of yours divides these rows."
    if not found.tried:
        return "There are too few tasks, or the metric is the same for all of them."
    return f"No slice is worse than chance would explain among {counted(found.tasks, 'task')}."


def notes(found: Slices) -> list[str]:
    metric, sign = found.metric, "+" if found.is_paired else ""
    name = f"B - A in {metric.field.title}" if found.is_paired else metric.field.title
    overall = metric.text(found.overall, sign) + (" (in percent)" if metric.field.scale == 100 else "")
    lines = [f"{name} is {overall} over all, and {metric.field.better or 'higher'} counts as better."]
    if found.tried:
        lines.append(
            f"Tried {counted(found.tried, 'slice')} of {', '.join(found.fields)}. "
            f"Noise alone would list one in about {LEVEL:.0%} of studies."
        )
    for why in dict.fromkeys(found.left_out.values()):
        lines.append(f"Left out ({why}): {', '.join(n for n, w in found.left_out.items() if w == why)}.")
    return lines
