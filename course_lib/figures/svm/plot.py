"""Rows of two attributes, over an SVM's boundary and margin."""

from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from PIL import Image

from course_lib.arrays import TIE, Floats
from course_lib.encoding import Column, Table
from course_lib.figures.canvas import Canvas, broken, moving_line
from course_lib.figures.palette import GREY, INK, tint
from course_lib.figures.regions import Regions
from course_lib.svm import SVM, hinge_loss


class MarginPlot(Regions):
    """Rows over a score z: a solid boundary at 0, and a pale margin with dashed edges at ±1."""

    def __init__(self, canvas: Canvas, axes: Axes, X: Table, y: Column, **options: Any) -> None:
        super().__init__(canvas, axes, X, y, **options)
        self.boundary = moving_line(canvas, axes, color=INK, lw=1.8, zorder=2.1)
        self.edges = moving_line(canvas, axes, color=GREY, lw=1, ls="--")
        size = options.get("size", 5) * 1.8
        look = {"ls": "", "marker": "o", "ms": size, "mfc": "none", "mec": INK, "mew": 0.8}
        self.rings = moving_line(canvas, axes, zorder=4, **look)

    def show_scores(self, scores: Floats) -> None:
        """The scores of `grid`, which may be coarse: colours are smoothed between its points."""
        z = scores.reshape(self.shape)
        contours = contour_generator(self.across, self.up, z)
        self.boundary.set_data(*broken(contours.lines(TIE)))
        if self.edges.get_visible():
            self.edges.set_data(*broken([*contours.lines(-1), *contours.lines(1)]))
        image = Image.fromarray(z.astype(np.float32))
        fine = np.asarray(image.resize((320, 320), Image.Resampling.BILINEAR))
        zones = np.add(fine > -1, fine > TIE, dtype=np.uint8) + (fine > 1)
        first, second = (style.colour for style in self.styles)
        tints = [tint(first, 0.3), tint(first, 0.1), tint(second, 0.1), tint(second, 0.3)]
        self.wash.set_colours(zones, tints)

    def show_line(self, weights: Floats, bias: float) -> None:
        """As `show_scores` for z = w·x + b, with lines that reach the sides of the axes."""
        self.show_scores(self.grid @ weights + bias)
        self.boundary.set_data(*broken([self.straight(weights, bias)]))
        self.edges.set_data(*broken([self.straight(weights, bias + z) for z in (-1, 1)]))

    def straight(self, weights: Floats, bias: float) -> Floats:
        """The two ends of the part of w·x + b = 0 that the axes show."""
        across, up = np.array(self.axes.get_xlim()), np.array(self.axes.get_ylim())
        corners = weights[0] * across + weights[1] * up[:, None] + bias
        lines = contour_generator(across, up, corners).lines(0)
        return np.asarray(lines[0]) if len(lines) else np.empty((0, 2))

    def show_model(self, model: SVM) -> None:
        """A model fitted on these two attributes. Its support vectors get rings."""
        if len(model.classes_) > 2:
            self.paint_model(model)
        elif model.kernel_.name == "linear":
            weights, bias = model.preparation_.unscale(model.coef_[0], model.intercept_[0])
            self.show_line(weights, float(bias))
        else:
            self.show_scores(model.decision_function(self.grid))
        self.rings.set_data(*model.training_.X[model.support_].T)


def slack_sticks(X: Floats, y: Floats, weights: Floats, bias: float) -> Floats:
    """From each row to its own edge of the margin, if it has slack. Shaped (row, end, x or y)."""
    slack = hinge_loss(y, X @ weights + bias)
    edge = X + np.outer(y * slack, weights) / (weights @ weights)
    return np.stack([X, edge], axis=1)
