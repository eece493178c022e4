"""The figures of a study. Each is None if it would be empty. A series' look follows its place in `names`."""

import numpy as np
from matplotlib.axes import Axes

from tunery_analyzer.document import Figure
from tunery_analyzer.plots.canvas import (
    BLUE,
    GREY,
    INK,
    label_width,
    legend,
    legend_height,
    scale,
    shortened,
    style,
)
from tunery_core.arrays import Floats


def curves(
    name: str, title: str, names: list[str], shares: Floats, series: dict[str, Floats], measure: str
) -> Figure | None:
    if (span := _span(list(series.values()))) is None:
        return None

    def draw(axes: Axes) -> None:
        lines = [
            axes.plot(shares, values, linewidth=1.3, markersize=4, **style(names.index(label)))[0]
            for label, values in series.items()
        ]
        axes.set_xticks([0, 25, 50, 75, 100])
        scale(axes.yaxis, *span, logarithmic_from=4)
        axes.set(xlabel="budget spent (%)", ylabel=measure)
        legend(axes, lines, list(series))

    top = legend_height(list(series))
    return Figure(name, "", draw, height=2.9 + top, top=top, title=title)


def points(
    name: str,
    title: str,
    names: list[str],
    series: dict[str, tuple[Floats, Floats]],
    labels: tuple[str, str],
) -> Figure | None:
    """With a diagonal, unless the two axes' ranges lie apart."""
    across, up = (_span([pair[side] for pair in series.values()]) for side in (0, 1))
    if across is None or up is None:
        return None
    if diagonal := across[0] <= up[1] and up[0] <= across[1]:
        across = up = min(across[0], up[0]), max(across[1], up[1])
    size = 5.0 if sum(len(pair[0]) for pair in series.values()) < 400 else 2.5

    def draw(axes: Axes) -> None:
        scale(axes.xaxis, *across, logarithmic_from=4)
        limits = scale(axes.yaxis, *up, logarithmic_from=4)
        if diagonal:
            axes.plot(limits, limits, color=GREY, linewidth=1)
        marks = [
            axes.plot(
                *pair,
                linestyle="",
                markersize=size,
                markeredgewidth=0,
                alpha=0.75,
                **style(names.index(label)),
            )[0]
            for label, pair in series.items()
        ]
        axes.set(xlabel=labels[0], ylabel=labels[1])
        legend(axes, marks, list(series), marker_scale=6 / size)

    top = legend_height(list(series))
    return Figure(name, "", draw, height=3.1 + top, top=top, title=title)


def spread(name: str, title: str, series: dict[str, Floats], measure: str) -> Figure | None:
    if (span := _span(list(series.values()))) is None:
        return None
    labels = list(map(shortened, series))

    def draw(axes: Axes) -> None:
        for row, values in enumerate(series.values()):
            heights = row + np.linspace(-0.2, 0.2, len(values))
            axes.plot(values, heights, "o", color=BLUE, markersize=4.5, alpha=0.6, markeredgewidth=0)
            axes.plot([np.median(values)] * 2, [row - 0.33, row + 0.33], color=INK, linewidth=2)
        axes.set_yticks(range(len(labels)), labels)
        axes.tick_params(axis="y", length=0)
        scale(axes.xaxis, *span, logarithmic_from=4)
        axes.set(ylim=(len(labels) - 0.5, -0.5), xlabel=measure)

    return Figure(name, "", draw, height=0.7 + 0.42 * len(labels), left=label_width(labels), title=title)


def _span(arrays: list[Floats]) -> tuple[float, float] | None:
    values = np.concatenate([[], *arrays])
    values = values[np.isfinite(values)]
    return (float(values.min()), float(values.max())) if len(values) else None
