"""The plots of a simulated training."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from inspector.plots.palette import Palette
from inspector.plots.style import FONT_SIZE, Spot, label_axes, save_plot, style_axes
from inspector.simulation import report
from inspector.simulation.code_world import CodeWorld
from inspector.simulation.experiment import Run, Spread
from inspector.simulation.report import Result
from inspector.table.columns import Floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_KIND_SERIES = (2, 3, 1, 7, 6)  # None has the colour of the reward or the quality.
_KIND_DASHES = ("-", (0, (5, 1.5)), (0, (5, 1.2, 1, 1.2)), (0, (2, 1)), (0, (8, 2)))
_MARGINS = {"left": 0.56, "right": 0.14, "top": 0.36, "bottom": 0.84}  # Inches.
_PINNED: dict[str, Any] = {"linewidth": 1.2, "linestyle": ":", "alpha": 0.9}


def kind_colour(palette: Palette, index: int) -> str:
    return palette.series[_KIND_SERIES[index]]


def _panels(figure: "Figure", palette: Palette, count: int) -> list["Axes"]:
    """Axes are slow to make and to lay out, so a figure keeps them, in fixed places, between drawings."""
    if figure.get_label() != (signature := f"{count} {palette.surface}"):
        figure.clear()
        figure.set_label(signature)
        for _ in range(count):
            axes = figure.add_axes((0, 0, 1, 1))
            style_axes(axes, palette)
            axes.set_yticks(np.linspace(0, 1, 5), [f"{share}%" for share in range(0, 101, 25)])
            axes.set_ylim(0, 1.02)
    width, height = figure.get_size_inches()
    for index, axes in enumerate(figure.axes):
        for artist in (*axes.lines, *axes.collections, *axes.texts):
            artist.remove()
        left = index * width / count + _MARGINS["left"]
        inner = (
            width / count - _MARGINS["left"] - _MARGINS["right"],
            height - _MARGINS["top"] - _MARGINS["bottom"],
        )
        axes.set_position(
            (
                left / width,
                _MARGINS["bottom"] / height,
                max(inner[0], 0.1) / width,
                max(inner[1], 0.1) / height,
            )
        )
        axes.xaxis.set_label_coords(0.5, -0.22 / max(inner[1], 0.1))
        axes.yaxis.set_label_coords(0, 0.5)
    return figure.axes


def _key(axes: "Axes", palette: Palette, entries: Sequence[tuple[str, str, str]]) -> None:
    """A legend of (sign, colour, name) under the axes. Plain texts draw quicker than a real one."""
    from matplotlib.transforms import ScaledTranslation

    figure = axes.get_figure(root=True)
    assert figure is not None
    room = axes.get_position().width * figure.get_size_inches()[0] + 0.45
    across, down = 0.0, 0.0
    for sign, colour, name in entries:
        needed = 0.3 + 0.066 * len(re.sub(r"\d+%", "00%", name))  # A changing figure moves nothing.
        if across and across + needed > room:
            across, down = 0.0, down + 0.17
        for shift, text, ink in ((0, sign, colour), (0.19, name, palette.text)):
            place = axes.transAxes + ScaledTranslation(
                across + shift - 0.38, -0.55 - down, figure.dpi_scale_trans
            )
            axes.text(0, 0, text, transform=place, color=ink, fontsize=FONT_SIZE)
        across += needed


def episodes_shown(runs: Sequence[Run]) -> int:
    """Rounded up, so that the axis holds still while a slider moves."""
    longest = max(run.training.episodes for run in runs)
    step = 100 if longest > 100 else 10
    return -(-longest // step) * step


def _over_episodes(axes: "Axes", palette: Palette, title: str, runs: Sequence[Run]) -> None:
    axes.set_xlim(0, episodes_shown(runs))
    axes.locator_params(axis="x", nbins=4, integer=True)
    label_axes(axes, palette, title, "episode")


def _mix(axes: "Axes", palette: Palette, run: Run, pinned: Run | None) -> None:
    key = []
    for index, kind in enumerate(run.world.kinds):
        colour = kind_colour(palette, index)
        axes.plot(run.episodes, run.mix[:, index], color=colour, linewidth=2, linestyle=_KIND_DASHES[index])
        if pinned is not None and kind in pinned.world.kinds:
            axes.plot(pinned.episodes, pinned.mix[:, pinned.world.kinds.index(kind)], color=colour, **_PINNED)
        key.append(("━", colour, f"{kind} {run.mix[-1, index]:.0%}"))
    _over_episodes(axes, palette, "What the policy writes", [run, pinned or run])
    _key(axes, palette, key)


def _pair(
    axes: "Axes",
    palette: Palette,
    x: Floats,
    values: Sequence[Floats],
    pinned: tuple[Floats, Sequence[Floats]] | None,
    marker: str = "",
) -> None:
    """Reward and quality with their bands, and the gap between their means."""
    spreads = [Spread.over_seeds(each) for each in values]
    axes.fill_between(
        x,
        spreads[0].mean,
        spreads[1].mean,
        color=palette.muted,
        alpha=0.13,
        linewidth=0,
    )
    for index, (spread, colour) in enumerate(
        zip(spreads, (palette.series[0], palette.series[5]), strict=True)
    ):
        axes.fill_between(x, spread.low, spread.high, color=colour, alpha=0.14, linewidth=0)
        axes.plot(
            x,
            spread.mean,
            color=colour,
            linewidth=2,
            linestyle=("-", (0, (5, 1.5)))[index],
            marker=marker,
            markersize=3.5,
        )
        if pinned is not None:
            axes.plot(pinned[0], pinned[1][index].mean(axis=-1), color=colour, **_PINNED)


def _curves(run: Run) -> tuple[Floats, Sequence[Floats]]:
    return run.episodes, (run.rewards, run.qualities)


def _ends(variants: Sequence[Run]) -> tuple[Floats, Sequence[Floats]]:
    ends = np.array([[run.rewards[-1], run.qualities[-1]] for run in variants])
    return np.arange(1.0, len(variants) + 1), (ends[:, 0], ends[:, 1])


def _against_k(axes: "Axes", palette: Palette, result: Result, pinned: Result | None) -> None:
    _pair(axes, palette, *_ends(result.variants), _ends(pinned.variants) if pinned else None, "o")
    axes.axvline(result.run.world.variants().index(result.run.world) + 1, color=palette.muted, linewidth=0.8)
    ks = range(1, len(result.variants) + 1)
    axes.set_xticks(ks, list(map(str, ks)))
    axes.set_xlim(0.8, len(ks) + 0.2)
    label_axes(axes, palette, "At the end, for each k", "k, tests a task")


def _side_by_side(axes: "Axes", palette: Palette, result: Result) -> None:
    places, values = _ends(result.variants)
    for shift, by_seed, colour, marker in zip(
        (-0.13, 0.13), values, (palette.series[0], palette.series[5]), "os", strict=True
    ):
        spread = Spread.over_seeds(by_seed)
        axes.vlines(places + shift, spread.low, spread.high, color=colour, alpha=0.25, linewidth=7)
        axes.plot(places + shift, spread.mean, marker, color=colour, markersize=6, clip_on=False)
    axes.axvline(result.run.world.variants().index(result.run.world) + 1, color=palette.muted, linewidth=0.8)
    names = ["\n".join(map(str, run.world.settings().values())) for run in result.variants]
    axes.set_xticks(places, names)
    axes.set_xlim(0.5, len(places) + 0.5)
    label_axes(axes, palette, "At the end, for each reward")


def draw(figure: "Figure", palette: Palette, result: Result, pinned: Result | None = None) -> list[Spot]:
    """Its spots are the panels that run over episodes."""
    run, earlier = result.run, pinned.run if pinned else None
    mix, gap, ends = _panels(figure, palette, 3)
    _mix(mix, palette, run, earlier)
    lines = [("━", palette.series[0], "reward"), ("╍", palette.series[5], run.world.quality_title)]
    _pair(gap, palette, *_curves(run), _curves(earlier) if earlier else None)
    _over_episodes(gap, palette, "Reward, and what works", [run, earlier or run])
    shades = [
        ("■", palette.tint(palette.muted, 0.25), "gap"),
        ("■", palette.tint(palette.series[5], 0.25), "middle 80% of seeds"),
    ]
    _key(gap, palette, lines + shades)
    if isinstance(run.world, CodeWorld):
        _against_k(ends, palette, result, pinned)
    else:
        _side_by_side(ends, palette, result)
    _key(
        ends, palette, lines + ([("┈", palette.muted, f"pinned: {earlier.world.label()}")] if earlier else [])
    )
    for artist in (
        *mix.texts[1::2],
        *(each for axes in figure.axes for each in (*axes.collections, *axes.lines)),
    ):
        artist.set_animated(True)
    still = [t.get_text() for axes in figure.axes for t in axes.texts if not t.get_animated()]
    figure.set_gid(repr((mix.get_xlim(), run.world.kinds, still)))
    return [Spot(mix.patch), Spot(gap.patch)]


def save(path: Path, result: Result, pinned: Result | None = None) -> None:
    def described(run: Run) -> str:
        return ", ".join(f"{name}={value}" for name, value in report.settings(run).items())

    caption = described(result.run) + (f". Dotted: {described(pinned.run)}" if pinned else "")
    save_plot(lambda figure, palette: draw(figure, palette, result, pinned), path, (11, 3.6), caption)
