"""Parts of the ensembles' explorers: rows sized by weight, and curves that grow with a slider."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from course_lib.arrays import Bools, Floats
from course_lib.encoding import Column, Table
from course_lib.figures.canvas import Canvas, moving_line
from course_lib.figures.ensembles.stages import LOOKS, legend_above
from course_lib.figures.palette import INK
from course_lib.figures.regions import Regions

LEAST_AREA = 10
"""In square points, so that the lightest rows stay visible."""


class WeightedRegions(Regions):
    """Regions in which a point's area is its row's weight. A row of weight 0 is hollow."""

    def __init__(
        self,
        canvas: Canvas,
        axes: Axes,
        X: Table,
        y: Column,
        area: float = 22,
        edge: str = "white",
        **layout: Any,
    ) -> None:
        super().__init__(canvas, axes, X, y, **layout)
        self.area = area  # of a row of average weight, in square points
        self.dots = []
        for code, (colour, marker) in enumerate(self.styles):
            self.markers[code].set(mfc="none", mec=colour, mew=0.7, ms=4)
            look: dict[str, Any] = {"c": colour, "marker": marker, "ec": edge, "lw": 0.4}
            self.dots.append(canvas.moving(axes.scatter([], [], zorder=3, **look)))
        self.rings = canvas.moving(axes.scatter([], [], fc="none", ec=INK, lw=1, zorder=4))

    def weigh(self, weights: Floats, ringed: Bools | None = None) -> None:
        present = weights > 0
        areas = np.maximum(self.area * weights / weights[present].mean(), LEAST_AREA)
        self.show_points(self.points[~present], self.codes[~present])
        for code, dots in enumerate(self.dots):
            rows = present & (self.codes == code)
            dots.set(offsets=self.points[rows], sizes=areas[rows])
        rows = np.zeros_like(present) if ringed is None else ringed
        self.rings.set(offsets=self.points[rows], sizes=(1.25 * np.sqrt(areas[rows]) + 3) ** 2)


class StagePlot:
    """Named curves over the number of trees, drawn as far as the slider has come."""

    def __init__(
        self, canvas: Canvas, axes: Axes, names: Sequence[str], share: bool = True, **limits: Any
    ) -> None:
        axes.set(**limits)
        if share:
            axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        self.lines: list[Line2D] = [
            moving_line(canvas, axes, c=colour, ls=dashes, lw=2, label=name)
            for name, (colour, dashes) in zip(names, LOOKS, strict=False)
        ]
        legend_above(axes)
        for line in self.lines:
            line.set(marker="o", ms=6, markevery=[-1])

    def show(self, n: int, *curves: Floats) -> list[float]:
        """Draw the first n values of each curve, and give the last of them."""
        for line, values in zip(self.lines, curves, strict=True):
            line.set_data(np.arange(len(values[:n])) + 1, values[:n])
        return [float(values[:n][-1]) for values in curves]
