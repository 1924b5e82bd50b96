"""Lesson 10's diagrams: a feature map, rows for a sum by hand, and two ways to a dot product."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from course_lib.arrays import Floats
from course_lib.figures.canvas import Canvas
from course_lib.figures.graphs import laid_out, new_diagram
from course_lib.figures.palette import GREEN, GREY, INK, class_styles, tint
from course_lib.figures.regions import Regions
from course_lib.figures.svm.plot import MarginPlot
from course_lib.picture import Picture
from course_lib.svm.examples import arrays, shafts, straight
from course_lib.worked.text import trimmed


def _number_line(axes: Axes) -> None:
    X, results = arrays(shafts())
    names = np.unique(results)
    for name, (colour, marker) in zip(names, class_styles(names), strict=True):
        own = X[results == name, 0]
        axes.plot(own, 0 * own, ls="", marker=marker, color=colour, ms=11, label=name, zorder=3)
    axes.axhline(0, color=GREY, lw=1)
    axes.spines["left"].set_visible(False)
    axes.set(xlim=(-3.6, 3.6), ylim=(-1, 1), xticks=X[:, 0], yticks=[])
    axes.set_xlabel("x: error in diameter (0.01 mm)")
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, frameon=False, borderpad=0)


def _squared(x: Floats) -> Floats:
    return np.column_stack([x, x**2])


def draw_shafts() -> Picture:
    """One attribute, on which no single threshold separates the classes."""
    canvas = Canvas(width=560, height=170)
    _number_line(canvas.axes[0])
    return canvas.drawing("Seven shafts on a line. The three in the middle pass; the others fail.")


def draw_feature_map() -> Picture:
    """The shafts after x → (x, x²), where a line separates them, and that line seen from x."""
    canvas, (X, results) = Canvas(2, width=900, height=400), arrays(shafts())
    (line, mapped), model = canvas.axes, straight(_squared(X), results)
    plot = MarginPlot(canvas, mapped, _squared(X), results, resolution=100, margin=0.1, size=9)
    plot.show_model(model)
    x = np.linspace(-3.6, 3.6, 1441)
    mapped.plot(x, x**2, color=GREY, lw=0.8, ls=":")
    height = -model.intercept_[0] / model.coef_[0, 1]
    mapped.text(0, height + 0.2, f"x² = {trimmed(height)}", ha="center")
    mapped.set(xlabel="x", ylabel="x²", xticks=X[:, 0])
    mapped.set_title("Feature space: x → φ(x) = (x, x²)", size=11, pad=20)

    _number_line(line)
    cuts = x[model.decision_function(_squared(x)) > 0][[0, -1]]
    for left, right, code in zip([x[0], *cuts], [*cuts, x[-1]], (0, 1, 0), strict=True):
        line.axvspan(left, right, color=tint(plot.styles[code].colour, 0.2), lw=0)
    line.vlines(cuts, -1, 0.6, color=INK, lw=1.8)
    names = [f"x = {trimmed(cut, 2)}".replace("-", "−") for cut in cuts]
    for cut, name in zip(cuts, names, strict=True):
        line.text(cut, 0.66, name, ha="center")
    line.set_title("Input space: x", size=11, pad=20)
    return canvas.drawing(
        f"On the parabola, the level line x² = {trimmed(height)} separates the shafts. On the "
        f"original line it is two cuts, at {' and '.join(names)}."
    )


def draw_rows(table: pd.DataFrame) -> Picture:
    """A few rows of two attributes and a class, each labelled with its number and its values."""
    canvas, X = Canvas(width=400, height=340), table.iloc[:, :-1]
    plot = Regions(canvas, canvas.axes[0], X, table.iloc[:, -1], margin=0.4, size=10)
    labels = []
    for name, (x1, x2) in zip(table.index, plot.points, strict=True):
        labels.append(f"{name}: ({trimmed(x1)}, {trimmed(x2)})".replace("-", "−"))
        plot.axes.annotate(labels[-1], (x1, x2), (0, 9), textcoords="offset points", ha="center")
    return canvas.drawing(f"The rows as points. {'; '.join(labels)}.")


def draw_kernel_trick() -> Picture:
    """Two routes from a pair of rows to the dot product of their images."""
    graph = new_diagram(ranksep="0.45", nodesep="0.9")
    graph.node("rows", "Input space\ntwo rows, u and v")
    graph.node("mapped", "Feature space\ntwo long rows, φ(u) and φ(v)")
    graph.node("number", "One number\nφ(u) · φ(v) = K(u, v)", fillcolor=tint(GREEN))
    graph.edge("rows", "mapped", " the long way:\\l map both rows\\l")
    graph.edge("mapped", "number", " then take the\\l dot product\\l")
    graph.edge("rows", "number", " the short way:\\l the kernel K\\l", color=GREEN, penwidth="3")
    return laid_out(
        graph,
        "The long way maps two rows into the feature space, and takes their dot product there. "
        "The kernel goes from the two rows straight to the same number.",
    )
