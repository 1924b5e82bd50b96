"""Still pictures for the lessons on trees: the space that a tree cuts, and measures of impurity."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from course_lib.arrays import Ints
from course_lib.encoding import Table
from course_lib.errors import CourseError
from course_lib.figures.canvas import Canvas
from course_lib.figures.cuts import Plane
from course_lib.figures.palette import ACCENT, BLUE, GREY, INK, class_styles, tint
from course_lib.picture import Picture
from course_lib.trees import CART, ID3
from course_lib.trees.candidates import best_of
from course_lib.trees.impurity import entropy, gini
from course_lib.trees.predict import classify, descend
from course_lib.worked.text import number, plural, trimmed

MOST_VALUES = 4
MOST_ROWS = 30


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
        if ringed is not None:
            points = model.training_.X[np.asarray(ringed, dtype=bool)]
            axes.plot(*points.T, "o", mfc="none", mec=INK, ms=8, mew=0.8, zorder=5)
        said.append(": ".join(filter(None, [name, plural(model.n_leaves_, "leaf", "leaves")])))
        if name:
            axes.set_title(said[-1], pad=24, fontsize=10, fontweight="bold")
    return canvas.drawing(f"The rectangles of a tree over its training rows. {'; '.join(said)}.")


def draw_cases(model: ID3, row: Table = None, attributes: Sequence[str] = ()) -> Picture:
    """A small table's numbered rows, in the regions of its tree. `row` is a star.

    The last two `attributes` run down and across a grid. If there are three, each value of the
    first has its own grid. Unless given, they are those that the tree tests.
    """
    training, schema = model.training_, model.schema_
    shown = _grid_attributes(model, attributes)
    *outer, down, across = (schema.attributes[j] for j in shown)
    sizes = [len(schema.attributes[j].categories or ()) for j in shown]
    cases = np.zeros((np.prod(sizes), len(schema.names)))
    cases[:, shown] = list(product(*map(range, sizes)))
    rows, ends, _ = descend(model.tree_, cases)
    leaves = ends[rows.argsort()].reshape(-1, *sizes[-2:])
    codes = classify(model.tree_, cases).reshape(leaves.shape)

    styles, points = class_styles(model.classes_), training.X
    names = training.row_names if training.row_names is not None else range(1, len(points) + 1)
    marks = [(str(name), *styles[code]) for name, code in zip(names, training.y, strict=True)]
    if row is not None:
        if not ((new := schema.encode(row)) >= 0).all():
            raise CourseError("The grid has no cell for this row; give it values from the table.")
        points, marks = np.r_[points, new], [*marks, ("new", INK, "*")]
    cells = np.ravel_multi_index(tuple(points[:, shown].T.astype(int)), sizes)

    canvas = Canvas(len(leaves), width=550, height=330, sharey=True)
    for at, axes in enumerate(canvas.axes):
        _paint_cells(axes, leaves[at], codes[at], [style.colour for style in styles])
        axes.set_xticks(range(sizes[-1]), map(str, across.categories or ()), fontsize=9)
        axes.set_yticks(range(sizes[-2]), map(str, down.categories or ()), fontsize=9)
        axes.set_xlabel(across.name)
        for attribute in outer:
            axes.set_title(f"{attribute.name}:\n{(attribute.categories or ())[at]}", fontsize=10)
    canvas.axes[0].set_ylabel(down.name)
    for cell in np.unique(cells):
        grid, y, x = np.unravel_index(cell, leaves.shape)
        own, axes = np.flatnonzero(cells == cell), canvas.axes[grid]
        for at, height in zip(own, y - 0.5 + (np.arange(len(own)) + 0.5) / len(own), strict=True):
            name, colour, marker = marks[at]
            axes.plot(x - 0.22, height, marker, color=colour, ms=10, mec=INK, mew=0.5)
            axes.text(x - 0.04, height, name, va="center", size=9)
    n_regions = plural(len(np.unique(leaves)), "region")
    return canvas.drawing(
        f"The {len(training.y)} rows in {len(cases)} cells, cut into {n_regions}."
    )


def _grid_attributes(model: ID3, names: Sequence[str]) -> list[int]:
    schema, X = model.schema_, model.training_.X
    tested = dict.fromkeys(str(node.attribute) for node in model.root_.walk() if not node.is_leaf)
    shown = [schema.index(name) for name in names or tested]
    if len(shown) not in (2, 3) or not set(tested) <= set(names or tested):
        raise CourseError(
            "A grid shows 2 or 3 attributes, which must include all that the tree tests. "
            "For any other tree, use ID3Explorer(model)."
        )
    if len(X) > MOST_ROWS or not (X[:, shown] < MOST_VALUES).all():
        raise CourseError(
            f"A grid holds {MOST_ROWS} rows and {MOST_VALUES} values of each attribute, with no "
            "missing value. For any other table, use ID3Explorer(model)."
        )
    return shown


def _paint_cells(axes: Axes, leaves: Ints, codes: Ints, colours: list[str]) -> None:
    """Each cell in the colour of its class, with a thick line around each leaf."""
    for (down, across), code in np.ndenumerate(codes):
        look: Any = {"fc": tint(colours[code]), "ec": "white"}
        axes.fill_between([across - 0.5, across + 0.5], down - 0.5, down + 0.5, **look)
    down_at, across_at = np.nonzero(leaves[1:] != leaves[:-1])
    axes.hlines(down_at + 0.5, across_at - 0.5, across_at + 0.5, color=INK, lw=2)
    down_at, across_at = np.nonzero(leaves[:, 1:] != leaves[:, :-1])
    axes.vlines(across_at + 0.5, down_at - 0.5, down_at + 0.5, color=INK, lw=2)
    axes.set(xlim=(-0.5, leaves.shape[1] - 0.5), ylim=(leaves.shape[0] - 0.5, -0.5))
    axes.spines[:].set(visible=True, color=INK, linewidth=2)
    axes.tick_params(length=0)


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
