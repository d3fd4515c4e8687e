"""What all plots share: their look, their clickable parts, and saving them."""

import textwrap
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from inspector.core.printable import printable
from inspector.plots.palette import LIGHT, Palette
from inspector.write import files

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

SUFFIXES = (".png", ".svg", ".pdf")
FONT_SIZE = 8.5
DRAWING = threading.Lock()  # matplotlib's caches are shared between figures.
_SAVED_DPI = 200


class Spot(NamedTuple):
    """A part of a plot that answers the mouse. `target` is the filter for its rows, where it has rows."""

    artist: "Artist"
    tooltip: str = ""
    target: str = ""


Draw = Callable[["Figure", Palette], Sequence[Spot]]
"""A drawing that is repeated quickly marks what moves as animated, and names the rest in the figure's gid."""


def literal(text: str, longest: int = 40) -> str:
    """A user's text as a label: never maths, never hidden from a legend, and not too long."""
    text = printable(" ".join(text.split()))
    if len(text) > longest:
        text = f"{text[: longest // 2]}…{text[-(longest // 2 - 1) :]}"
    escaped = text.replace("$", r"\$")
    return f" {escaped}" if escaped.startswith("_") else escaped


def style_axes(axes: "Axes", palette: Palette, grid: str = "y") -> None:
    axes.set_facecolor(palette.surface)
    for side, spine in axes.spines.items():
        spine.set_visible(side == ("bottom" if grid == "y" else "left"))
        spine.set_color(palette.border)
    axes.tick_params(colors=palette.muted, labelsize=FONT_SIZE, length=0)
    axes.grid(axis="y" if grid == "y" else "x", color=palette.border, linewidth=0.6)
    axes.set_axisbelow(True)


def label_axes(
    axes: "Axes", palette: Palette, title: str, x: str = "", y: str = "", lines_below: int = 0
) -> None:
    """`lines_below` leaves room under the title for a legend or a header."""
    axes.set_title(
        title,
        loc="left",
        y=1,
        pad=6 + lines_below * (FONT_SIZE + 1.5),
        color=palette.text,
        fontsize=FONT_SIZE + 1,
        fontweight="bold",
    )
    axes.set_xlabel(x, color=palette.muted, fontsize=FONT_SIZE)
    axes.set_ylabel(y, color=palette.muted, fontsize=FONT_SIZE)


def save_plot(draw: Draw, path: Path, inches: tuple[float, float], caption: str = "") -> None:
    """Always in the light palette, as papers want it. The caption says how the figures were made."""
    from matplotlib.figure import Figure

    files.check_target(path, SUFFIXES)
    with DRAWING, files.whole_file(path) as partial:
        figure = Figure(inches, facecolor=LIGHT.surface)
        draw(figure, LIGHT)
        lines = "\n".join(literal(line, 400) for line in textwrap.wrap(caption, int(inches[0] * 17)))
        figure.text(0.01, 0, lines, va="top", color=LIGHT.muted, fontsize=FONT_SIZE - 1.5)
        figure.savefig(partial, dpi=_SAVED_DPI, bbox_inches="tight")


def note_on(axes: "Axes", palette: Palette, text: str) -> None:
    """Says why the axes are empty."""
    axes.grid(False)
    axes.text(
        0.5,
        0.5,
        text,
        transform=axes.transAxes,
        ha="center",
        va="center",
        color=palette.muted,
        fontsize=FONT_SIZE,
        wrap=True,
    )
