"""A drawing saved at the size of a slide or of a paper's column, under a title and over a caption."""

import textwrap
from pathlib import Path
from typing import NamedTuple

from inspector.plots.palette import DARK, LIGHT
from inspector.plots.style import DRAWING, FONT_SIZE, SUFFIXES, Draw, literal
from inspector.write import files

SIZES = {"slide": "Slide, 16:9", "column": "Column, 3.4 inches wide"}
_COLUMN_INCHES = 3.4
_PANEL_INCHES = 2.9  # The height of one plot in a column.
_MARGIN = 0.12
_DPI = {"slide": 240, "column": 300}


class Page(NamedTuple):
    size: str = "slide"
    dark: bool = False
    title: str = ""
    caption: str = ""


def _wrapped(text: str, width: float, points: float, em: float) -> tuple[str, float]:
    """The lines, and their height in inches. `em` is a generous mean width of a letter."""
    lines = textwrap.wrap(text, int((width - 2 * _MARGIN) * 72 / (points * em)))
    return "\n".join(literal(line, 400) for line in lines), len(lines) * points * 1.25 / 72 + _MARGIN


def save_page(draw: Draw, path: Path, page: Page, panels: int = 1) -> None:
    """A slide with one plot is smaller in inches, so that its text is larger on the screen."""
    from matplotlib.figure import Figure
    from matplotlib.transforms import Bbox

    files.check_target(path, SUFFIXES)
    palette, slide = DARK if page.dark else LIGHT, page.size == "slide"
    width = (8.0 if panels == 1 else 32 / 3) if slide else _COLUMN_INCHES
    large, small = FONT_SIZE + (5 if slide else 1.5), FONT_SIZE - (0 if slide else 1.5)
    title, above = _wrapped(page.title, width, large, 0.66)
    caption, below = _wrapped(page.caption, width, small, 0.57)
    height = max(width * 9 / 16 - above - below, 2.0) if slide else panels * _PANEL_INCHES
    with DRAWING, files.whole_file(path) as partial:
        figure = Figure((width, height), facecolor=palette.surface)
        draw(figure, palette)
        left = _MARGIN / width
        figure.text(left, 1, title, va="bottom", color=palette.text, fontsize=large, fontweight="bold")
        figure.text(left, 0, caption, va="top", color=palette.muted, fontsize=small)
        figure.savefig(partial, dpi=_DPI[page.size], bbox_inches=Bbox([[0, -below], [width, height + above]]))
