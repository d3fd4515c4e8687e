"""The plot of an audit."""

from typing import TYPE_CHECKING

from inspector.analysis.audit import Audit
from inspector.plots.palette import Palette
from inspector.plots.style import FONT_SIZE, Spot, label_axes, literal, note_on, style_axes
from inspector.table.filters import Term

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_RULES = 12

Line = tuple[str, float, float, float]  # A name, a share and its interval.


def _intervals(
    axes: "Axes", palette: Palette, lines: list[Line], colours: list[str], least_lines: int
) -> None:
    for place, ((_, share, low, high), colour) in enumerate(zip(lines, colours, strict=False)):
        axes.plot([low, high], [place, place], color=colour, linewidth=5, alpha=0.35, solid_capstyle="butt")
        axes.plot(share, place, "o", color=colour, markersize=6, clip_on=False)
        axes.text(1.03, place, f"{share:.1%}", va="center", color=palette.text, fontsize=FONT_SIZE)
    axes.set_yticks(range(len(lines)), [literal(line[0], 34) for line in lines], color=palette.text)
    axes.set_ylim(max(len(lines), least_lines) - 0.4, -0.6)
    axes.set_xticks([0, 0.25, 0.5, 0.75, 1], ["0%", "25%", "50%", "75%", "100%"])
    axes.set_xlim(0, 1)


def draw(figure: "Figure", palette: Palette, audit: Audit) -> list[Spot]:
    figure.clear()
    figure.set_layout_engine("constrained", h_pad=0.09, w_pad=0.09)
    rates, rules = figure.subplots(2, height_ratios=(1, 4))
    for axes in (rates, rules):
        style_axes(axes, palette, "x")
    lines: list[Line] = [] if audit.raw_rate is None else [("raw", *[audit.raw_rate] * 3)]  # type: ignore[list-item]
    if audit.corrected is not None:
        lines.append(("corrected", audit.corrected.estimate, audit.corrected.low, audit.corrected.high))
    _intervals(rates, palette, lines, [palette.series[7], palette.series[5]], 2)
    label_axes(rates, palette, "Insecure rate")

    judged = sorted((rule for rule in audit.rules if rule.reviewed), key=lambda rule: -rule.reviewed)[
        :_MOST_RULES
    ]
    lines = [(f"{r.rule} ({r.reviewed})", r.precision or 0, r.low or 0, r.high or 0) for r in judged]
    _intervals(rules, palette, lines, [palette.series[0]] * len(lines), 4)
    label_axes(
        rules,
        palette,
        "Precision of the most reviewed rules",
        "share of reviewed findings that are true, with 95% interval",
    )
    if not judged:
        note_on(rules, palette, "Judge some findings to see their rules' precision")
    labels = zip(rules.get_yticklabels(), judged, strict=True)
    return [Spot(label, rule.rule, str(Term("rule", ":", (rule.rule,)))) for label, rule in labels]
