"""A tree on two numeric attributes as cuts across the points, and the impurity of each cut."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from course_lib.arrays import Floats
from course_lib.figures.canvas import Canvas, broken, moving_line
from course_lib.figures.palette import ACCENT, GREY, INK
from course_lib.figures.regions import Regions, points_of
from course_lib.figures.trees import MEASURES
from course_lib.models import Training
from course_lib.picture import Picture
from course_lib.trees.node import Node
from course_lib.trees.predict import classify

MOST_IN_LEGEND = 8
FEW_ROWS = 30


class Plane:
    """The training rows on `axes`, over the rectangles of a tree."""

    def __init__(self, canvas: Canvas, axes: Axes, training: Training) -> None:
        legend = len(training.classes) <= MOST_IN_LEGEND
        size = 9 if len(training.y) <= FEW_ROWS else 5
        self.regions = Regions(canvas, axes, *points_of(training), legend=legend, size=size)
        self.whole = axes.viewLim.frozen()
        self.cuts = moving_line(canvas, axes, color=INK, lw=1.3, zorder=4)

    def show(self, root: Node) -> dict[Node, Bbox]:
        """Paint the tree, and give the rectangle of each of its nodes."""
        self.regions.paint(classify(root.tree, self.regions.grid))
        boxes = rectangles(root, self.whole)
        self.cuts.set_data(*cut_lines(boxes))
        return boxes


def rectangles(root: Node, whole: Bbox) -> dict[Node, Bbox]:
    """The part of the plane that reaches each node. A branch for missing values has no width."""
    boxes = {root: whole}
    for node in root.walk():
        for asked, child in node.branches:
            corners, j = boxes[node].get_points().copy(), node.tree.attribute[node.id]
            high = asked.high if asked.categories is None else -np.inf
            corners[:, j] = np.clip([asked.low, high], *corners[:, j])
            boxes[child] = Bbox(corners)
    return boxes


def segment(box: Bbox, attribute: int, threshold: float) -> Floats:
    """The two ends of a cut across a rectangle."""
    ends = box.get_points().copy()
    ends[:, attribute] = threshold
    return ends


def cut_lines(boxes: dict[Node, Bbox]) -> Floats:
    return broken(
        segment(box, node.tree.attribute[node.id], node.threshold)
        for node, box in boxes.items()
        if node.threshold is not None
    )


class Sweep:
    """The impurity that each threshold leaves, traced from the lowest as far as the reader's."""

    def __init__(self, name: str, limits: Any, measure: str, n_classes: int) -> None:
        self.canvas = canvas = Canvas(width=330, height=400)
        axes, self.name = canvas.axes[0], name
        shown, formula = MEASURES[measure]
        self.top = 1.12 * float(formula(np.ones(n_classes)))
        axes.set(xlim=limits, ylim=(0, self.top), xlabel=name[:28], ylabel=f"weighted {shown}")
        self.trace = moving_line(canvas, axes, color=INK, lw=2)
        self.here = moving_line(canvas, axes, marker="o", color=ACCENT, ms=9, clip_on=False)
        self.levels = [
            (
                canvas.moving(axes.axhline(0, color=colour, ls="--", lw=1)),
                canvas.moving(axes.text(limits[1], 0, f"{words} ", c=colour, ha="right", va=side)),
            )
            for words, colour, side in [("no cut", GREY, "bottom"), ("CART's cut", ACCENT, "top")]
        ]

    def picture(
        self, sweep: tuple[Floats, Floats], before: float, lowest: float, at: Any = None
    ) -> Picture:
        """`at` is the reader's threshold and the impurity that it leaves, if there is a cut."""
        thresholds, impurities = sweep
        passed = thresholds <= (at[0] if at else -np.inf)
        self.trace.set_data(thresholds[passed], impurities[passed])
        self.here.set_data(*np.reshape(at or [], (-1, 2)).T)
        for (line, text), level, side in zip(self.levels, (before, lowest), (1, -1), strict=True):
            line.set_ydata([level, level])
            text.set_y(max(level + side * 0.015 * self.top, 0.07 * self.top))
        self.levels[1][1].set_visible(lowest < before)
        self.levels[0][1].set_y(max(before + 0.015 * self.top, 0.08 * self.top))
        return self.canvas.picture(f"The impurity left by {passed.sum()} cuts of {self.name}.")
