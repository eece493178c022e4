"""Shapley values beside marginal contributions."""

import numpy as np
from matplotlib.axes import Axes

from tunery_analyzer.document import Figure
from tunery_analyzer.plots.canvas import BLUE, ORANGE, label_width, legend, legend_height, shortened
from tunery_core.arrays import Floats

_SERIES = ["Shapley value", "marginal"]


def contributions(
    name: str, caption: str, contenders: list[str], shapley: Floats, marginal: Floats
) -> Figure:
    order = np.argsort(-shapley, kind="stable")
    labels = [shortened(contenders[column]) for column in order]

    def draw(axes: Axes) -> None:
        rows = np.arange(len(order))
        bars = [
            axes.barh(rows - 0.16, shapley[order], 0.46, color=BLUE),
            axes.barh(rows + 0.22, marginal[order], 0.3, color=ORANGE),
        ]
        axes.set_yticks(rows, labels)
        axes.tick_params(axis="y", length=0)
        axes.set(ylim=(len(order) - 0.4, -0.6), xlabel="contribution, in scenarios")
        axes.locator_params(axis="x", nbins=5)
        legend(axes, bars, _SERIES)

    top, left = legend_height(_SERIES), label_width(labels)
    return Figure(name, caption, draw, height=0.6 + top + 0.33 * len(order), top=top, left=left)
