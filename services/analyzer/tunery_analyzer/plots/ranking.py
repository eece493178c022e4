"""The critical-difference diagram."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from tunery_analyzer.document import Figure
from tunery_analyzer.plots.canvas import BLUE, GREY, INK, label_width, shortened
from tunery_analyzer.statistics import RankTest

_ROW = 0.24


def critical_difference(name: str, caption: str, contenders: list[str], test: RankTest) -> Figure:
    """One row per contender, which stays legible on a narrow screen, above the bars that link the groups."""
    order = np.argsort(test.mean_ranks, kind="stable")
    labels = [shortened(contenders[column]) for column in order]
    groups = test.groups()
    floor = len(order) + 0.45 * len(groups)

    def draw(axes: Axes) -> None:
        ranks, rows = test.mean_ranks[order], np.arange(len(order))
        axes.vlines(ranks, rows, floor, color=GREY, linewidth=0.6)
        axes.hlines(rows, 0, ranks, color=GREY, linewidth=0.5, linestyle=":")
        axes.plot(ranks, rows, "o", color=BLUE)
        for row, rank in enumerate(ranks):
            axes.annotate(
                f"{rank:.2f}", (rank, row), (6, 0), textcoords="offset points", va="center", size=9.5
            )
        for level, group in enumerate(groups):
            height = len(order) - 0.1 + 0.45 * level
            axes.plot(test.mean_ranks[[group[0], group[-1]]], [height] * 2, color=INK, linewidth=3)
        if test.critical_difference:
            end = min(1 + test.critical_difference, len(order))
            axes.plot([1, end], [-1.1, -1.1], color=INK, linewidth=1, marker="|")
            axes.text(1, -1.5, f"critical difference {test.critical_difference:.2f}", size=9.5)
        axes.set_yticks(rows, labels)
        axes.tick_params(axis="y", length=0)
        axes.spines["left"].set_visible(False)
        axes.xaxis.set_major_locator(MaxNLocator(8, integer=True))
        room = 0.04 * len(order)
        axes.set(xlim=(1 - room, len(order) + 2 * room), ylim=(floor, -2.2), xlabel="mean rank (1 is best)")

    left = label_width(labels)
    return Figure(name, caption, draw, height=0.6 + _ROW * (floor + 2.2), top=0.05, left=left)
