"""Bias and variance, seen in the boundaries of models that were fitted to different rows."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from course_lib import datasets
from course_lib.arrays import Bools, Floats, Ints
from course_lib.ensembles.variance import bias_and_variance
from course_lib.figures.canvas import Canvas, broken
from course_lib.figures.ensembles.stages import legend_above
from course_lib.figures.palette import ACCENT, GREEN, INK
from course_lib.figures.regions import Regions
from course_lib.picture import Picture
from course_lib.trees import CART
from course_lib.worked.text import number

N_ROWS, NOISE, N_SETS, N_DRAWN = 150, 0.3, 20, 10
FAINT: dict[str, Any] = {"c": INK, "lw": 0.9, "alpha": 0.3, "zorder": 1}


def training_set(at: int) -> tuple[pd.DataFrame, "pd.Series[str]"]:
    """One of an endless supply of tables from the same source. Seeds 0 and 1 are used elsewhere."""
    table = datasets.moons(N_ROWS, NOISE, seed=at + 2)
    return table[["x1", "x2"]], table["class"]


def true_probability(points: Floats) -> Floats:
    """P(class B), known because the rows are two half circles blurred by normal noise."""
    arcs = datasets.moons(600, noise=0)
    x1, x2 = arcs[["x1", "x2"]].to_numpy().T
    squared = (points[:, :1] - x1) ** 2 + (points[:, 1:] - x2) ** 2
    density = np.exp(-squared / (2 * NOISE**2))
    return density[:, arcs["class"] == "B"].sum(axis=1) / density.sum(axis=1)


def moons_panel(canvas: Canvas, axes: Axes, title: str) -> Regions:
    """Axes that hold any of the training sets, with the best possible boundary dashed."""
    corners = {"x1": [-2.2, 2.2], "x2": [-1.6, 1.6]}
    regions = Regions(canvas, axes, corners, ["A", "B"], resolution=120, margin=0, legend=False)
    regions.show_points(np.empty((0, 2)), np.empty(0, dtype=int))
    look: dict[str, Any] = {"colors": ACCENT, "linestyles": "--", "linewidths": 2.2, "zorder": 4}
    canvas.moving(axes.contour(*_true_field(), [0.5], **look))
    axes.plot([], [], "--", c=ACCENT, lw=2.2, label="best")
    legend_above(axes)
    for label, style, corner in zip("AB", regions.styles, [(-2, 1.2), (1.8, -1.4)], strict=True):
        axes.text(*corner, label, color=style.colour, size=14, weight="bold")
    axes.set_title(title, loc="right", fontsize=10.5)
    return regions


def boundary(regions: Regions, codes: Ints) -> Floats:
    """The x and y of a line that runs between the cells of the grid whose classes differ."""
    cells = codes.reshape(regions.shape)
    sides = regions.axes.get_xlim(), regions.axes.get_ylim()
    across, up = (np.linspace(*limits, regions.shape[0] + 1) for limits in sides)
    level = _runs(cells[1:] != cells[:-1], across, up)
    upright = _runs((cells[:, 1:] != cells[:, :-1]).T, up, across)[:, :, ::-1]
    return broken([*level, *upright])


def draw_boundaries() -> Picture:
    """The boundaries of 10 trees of one split, beside those of 10 full trees."""
    canvas = Canvas(2, 920, 380)
    titles = {"one split: high bias": 1, "full tree: high variance": None}
    for axes, (title, depth) in zip(canvas.axes, titles.items(), strict=True):
        regions = moons_panel(canvas, axes, title)
        for tree in _full_trees()[:N_DRAWN]:
            cut = tree.cut_at_depth(depth) if depth else tree
            axes.plot(*boundary(regions, cut._predict_codes(regions.grid)), **FAINT)
    return canvas.drawing(
        f"Boundaries from {N_DRAWN} training sets. Trees of one split give level lines that miss "
        "the best boundary, which is an S. Full trees follow the S, but scatter widely around it."
    )


def draw_bias_and_variance() -> Picture:
    """The two parts of the squared error in a tree's probabilities, against its depth."""
    points, depths = datasets.moons(1000, NOISE, seed=1)[["x1", "x2"]].to_numpy(), range(1, 11)
    truth, parts = true_probability(points), []
    for depth in depths:
        said = [tree.cut_at_depth(depth)._predict_proba(points)[:, 1] for tree in _full_trees()]
        parts.append(bias_and_variance(np.array(said), truth))
    bias, variance = np.transpose(parts)
    canvas = Canvas(width=600, height=340)
    (axes,) = canvas.axes
    axes.plot(depths, bias, "s--", c=GREEN, label="bias²")
    axes.plot(depths, variance, "^-.", c=ACCENT, label="variance")
    axes.plot(depths, bias + variance, "o-", c=INK, label="their sum")
    axes.set(xlabel="depth of the tree", ylabel="squared error of P(B)", xticks=depths, ylim=0)
    legend_above(axes)
    return canvas.drawing(
        f"From depth 1 to {depths[-1]}, the squared bias falls from {number(bias[0])} to "
        f"{number(bias[-1])} and the variance rises from {number(variance[0])} to "
        f"{number(variance[-1])}. Their sum is lowest at depth {(bias + variance).argmin() + 1}."
    )


@cache
def _full_trees() -> list[CART]:
    return [CART().fit(*training_set(at)) for at in range(N_SETS)]


@cache
def _true_field() -> tuple[Floats, Floats, Floats]:
    x1, x2 = np.meshgrid(np.linspace(-2.2, 2.2, 45), np.linspace(-1.6, 1.6, 33))
    return x1, x2, true_probability(np.column_stack([x1.ravel(), x2.ravel()])).reshape(x1.shape)


def _runs(differ: Bools, along: Floats, lines: Floats) -> Floats:
    """Each unbroken run of True in `differ` (line, cell), as a segment: (run, end, 2)."""
    steps = np.diff(differ.astype(int), prepend=0, append=0)
    (line, start), (_, stop) = np.nonzero(steps == 1), np.nonzero(steps == -1)
    ends = [[along[start], lines[line + 1]], [along[stop], lines[line + 1]]]
    return np.transpose(ends, (2, 0, 1))
