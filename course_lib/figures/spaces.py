"""Still pictures for the lessons on trees: the space that a tree cuts, and measures of impurity."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from course_lib.errors import CourseError
from course_lib.figures.canvas import Canvas
from course_lib.figures.cuts import Plane
from course_lib.figures.palette import ACCENT, BLUE, GREY, INK, class_styles
from course_lib.picture import Picture
from course_lib.trees import CART
from course_lib.trees.candidates import best_of
from course_lib.trees.impurity import entropy, gini
from course_lib.worked.text import number, plural, trimmed

FEW_ROWS = 20


def draw_regions(models: Mapping[str, CART], ringed: Any = None) -> Picture:
    """A panel for each named tree: its training rows, of two numeric attributes, in its regions.

    `ringed` is true for each row that should have a ring around it.
    """
    canvas = Canvas(len(models), width=min(480 * len(models), 1050), height=420)
    said = []
    for axes, (name, model) in zip(canvas.axes, models.items(), strict=True):
        plane = Plane(canvas, axes, model.training_)
        plane.show(model.root_)
        plane.cuts.set_linewidth(1.3 if model.n_leaves_ < 10 else 0.5)  # thin strips stay open
        few = len(model.training_.y) <= FEW_ROWS
        for markers in plane.regions.markers if few else ():
            markers.set(markersize=10, markeredgecolor=INK)
        if ringed is not None:
            points = model.training_.X[np.asarray(ringed, dtype=bool)]
            axes.plot(*points.T, "o", mfc="none", mec=INK, ms=18 if few else 8, mew=0.8, zorder=5)
        said.append(": ".join(filter(None, [name, plural(model.n_leaves_, "leaf", "leaves")])))
        if name:
            axes.set_title(said[-1], pad=24, fontsize=10, fontweight="bold")
    return canvas.drawing(f"The rectangles of a tree over its training rows. {'; '.join(said)}.")


def draw_impurities() -> Picture:
    """Entropy, Gini and the error rate of a set of two classes, against the share of one."""
    canvas, p = Canvas(width=560, height=360), np.linspace(0, 1, 201)
    axes, counts = canvas.axes[0], np.c_[p, 1 - p]
    curves = [
        ("entropy", entropy(counts), INK, "-"),
        ("Gini", gini(counts), ACCENT, "-"),
        ("error rate", counts.min(axis=1), BLUE, "--"),
    ]
    for (name, curve, colour, dashes), lift in zip(curves, (0.03, 0.03, -0.24), strict=True):
        axes.plot(p, curve, dashes, color=colour, lw=2)
        axes.text(0.5, curve.max() + lift, name, color=colour, ha="center")
    axes.set(xlim=(0, 1), ylim=(0, 1.12), xlabel="share of Yes rows", ylabel="impurity")
    peaks = ", ".join(f"{name} {trimmed(curve.max())}" for name, curve, *_ in curves)
    return canvas.drawing(
        f"Three curves that are 0 at both ends, and peak at an even mix: {peaks}."
    )


def draw_thresholds(model: CART, attribute: str) -> Picture:
    """A small table's rows along one numeric attribute, over the impurity of each threshold."""
    training, j = model.training_, model.schema_.index(attribute)
    cuts = [cut for cut in model.candidates(attribute) if cut.threshold is not None]
    if not cuts:
        raise CourseError(
            f"{attribute!r} has no threshold; choose a numeric attribute that varies."
        )
    best = best_of(cuts)[0]
    canvas = Canvas(rows=2, width=580, height=380, sharex=True, height_ratios=[1, 3])
    line, curve = canvas.axes
    for code, (colour, marker) in enumerate(class_styles(model.classes_)):
        values = training.X[training.y == code, j]
        line.plot(values, 0 * values, marker, c=colour, ms=11, label=str(model.classes_[code]))
    line.set(yticks=[])
    line.spines["left"].set_visible(False)
    _legend_above(line)
    thresholds, left = np.array([(cut.threshold, cut.impurity) for cut in cuts]).T
    for cut, threshold in zip(cuts, thresholds, strict=True):
        colour = ACCENT if cut is best else GREY
        line.axvline(threshold, color=colour, ls="-" if cut is best else ":")
        under = {"xytext": (0, -16), "textcoords": "offset points", "ha": "center", "size": 9}
        curve.annotate(trimmed(cut.impurity), (threshold, cut.impurity), color=colour, **under)  # type: ignore[arg-type]
    curve.plot(thresholds, left, "o", color=INK)
    curve.plot(best.threshold or 0, best.impurity, "o", color=ACCENT, ms=10)
    curve.set_xticks(thresholds, map(trimmed, thresholds))
    curve.margins(y=0.25)
    curve.set(xlabel=f"threshold on {attribute}", ylabel=f"weighted {model.criterion.title()}")
    lowest = f"The lowest is {number(best.impurity)}, for {best.conditions[0]}."
    return canvas.drawing(f"The rows in order, over the impurity of {len(cuts)} cuts. {lowest}")


def _legend_above(axes: Axes) -> None:
    look: Any = {"borderaxespad": 0.1, "handletextpad": 0.1, "columnspacing": 0.8}
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=4, frameon=False, **look)
