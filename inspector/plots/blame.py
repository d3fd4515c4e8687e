"""Failures by whose they are: a line for each group and a column for each owner, so no legend is needed."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from inspector.analysis import blame_text
from inspector.analysis.blame import Failures
from inspector.plots.palette import Palette
from inspector.plots.style import FONT_SIZE, Spot, label_axes, literal, style_axes
from inspector.scorers.causes.rules import BLAMES

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SERIES = {"task": 6, "format": 1, "budget": 3, "retrieval": 2, "model": 0, "unknown": 7}
_WIDTH, _HEIGHT = 0.94, 0.8
_FEWEST_LINES = 4


def owner_colour(palette: Palette, owner: str) -> str:
    return palette.series[_SERIES[owner]]


def draw_blame(axes: "Axes", palette: Palette, found: Sequence[Failures]) -> list[Spot]:
    from matplotlib.patches import Rectangle

    owners, spots = blame_text.owners(found), []
    largest = max(each.blame[owner] / each.rows for each in found for owner in owners) or 1

    def box(x: int, y: int, colour: str, share: float = 1) -> Any:
        part = Rectangle((x - _WIDTH / 2, y - _HEIGHT / 2), _WIDTH * share, _HEIGHT, color=colour, lw=0)
        part.set_in_layout(False)
        return axes.add_artist(part)

    def cell(x: int, y: int, text: str, tooltip: str, target: str) -> None:
        spots.append(Spot(box(x, y, palette.tint(palette.muted, 0.07)), tooltip, target))
        axes.text(x, y, text, ha="center", va="center", color=palette.text, size=FONT_SIZE, in_layout=False)

    for y, each in enumerate(found):
        for x, owner in enumerate(owners):
            count = each.blame[owner]
            tooltip = f"{each.name}: {count:,} of {each.rows:,} rows. {BLAMES[owner]}"
            cell(x, y, f"{count:,}", tooltip, each.blame_filter(owner) if count else "")
            box(x, y, palette.tint(owner_colour(palette, owner), 0.45), count / each.rows / largest)
        cleaned = each.em_cleaned
        cell(len(owners), y, f"{each.em:.1%}", f"{each.name}: the exact matches", each.filter_for("em:1"))
        cell(
            len(owners) + 1,
            y,
            f"{cleaned.mean:.1%}",
            f"{blame_text.CLEANED} 95% interval: {cleaned.low:.1%} to {cleaned.high:.1%}.",
            each.filter_for("em:1 OR passes_cleaned:1"),
        )
    style_axes(axes, palette)
    axes.grid(False)
    axes.spines["bottom"].set_visible(False)
    titles = [*owners, "EM", "EM if\ncleaned"]
    axes.set_xticks(range(len(titles)), titles, color=palette.text)
    axes.tick_params(labeltop=True, labelbottom=False, labelcolor=palette.text)
    names = (", ".join(literal(value or "(none)", 32) for value in each.group.values()) for each in found)
    axes.set_yticks(range(len(found)), [name or "All rows" for name in names])
    axes.set_xlim(-0.5, len(titles) - 0.5)
    axes.set_ylim(max(len(found), _FEWEST_LINES) - 0.5, -0.5)
    note = blame_text.assumption(found).replace(", so", ",\nso")
    caption = f"failed rows; the longest bar is the largest share of a line's rows\n{note}".strip()
    label_axes(axes, palette, "Whose failures", caption, lines_below=2)
    return spots
