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
    name: str, caption: str, names: list[str], shares: Floats, series: dict[str, Floats], measure: str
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
    return Figure(name, caption, draw, height=2.9 + top, top=top)


def points(
    name: str,
    caption: str,
    names: list[str],
    series: dict[str, tuple[Floats, Floats]],
    labels: tuple[str, str],
) -> Figure | None:
    if (span := _span([values for pair in series.values() for values in pair])) is None:
        return None
    size = 5.0 if sum(len(across) for across, _ in series.values()) < 400 else 2.5

    def draw(axes: Axes) -> None:
        scale(axes.xaxis, *span, logarithmic_from=4)
        limits = scale(axes.yaxis, *span, logarithmic_from=4)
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
    return Figure(name, caption, draw, height=3.1 + top, top=top)


def spread(name: str, caption: str, series: dict[str, Floats], measure: str) -> Figure | None:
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

    return Figure(name, caption, draw, height=0.7 + 0.42 * len(labels), left=label_width(labels))


def _span(arrays: list[Floats]) -> tuple[float, float] | None:
    values = np.concatenate([[], *arrays])
    values = values[np.isfinite(values)]
    return (float(values.min()), float(values.max())) if len(values) else None
