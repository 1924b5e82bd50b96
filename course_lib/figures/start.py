"""The first lesson's diagrams: a measured penguin, fit and predict, and the ways to divide rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Ellipse, Polygon, Rectangle

from course_lib.encoding import Column, Table, encode_labels
from course_lib.errors import listed
from course_lib.figures.canvas import Canvas
from course_lib.figures.graphs import laid_out, new_diagram
from course_lib.figures.palette import ACCENT, GREY, INK, PALE, PINK, YELLOW, class_styles, tint
from course_lib.figures.regions import Regions
from course_lib.picture import Picture

TRAINING, VALIDATION, TEST = tint(PALE, 0.5), tint(YELLOW, 0.55), tint(PINK, 0.35)


def draw_penguin() -> Picture:
    """Where the three lengths are measured."""
    canvas = Canvas(width=480, height=300)
    axes = _sheet(canvas, 16, 10)
    for centre, width, height, angle, colour in [
        ((7.8, 0.4), 2, 0.5, 0, "#e8a9a0"),
        ((6.8, 3.9), 4.4, 7, 0, INK),
        ((7.55, 3.6), 2.7, 5.9, 0, tint(PALE, 0.4)),
        ((7.3, 7.9), 3, 2.7, 0, INK),
        ((5.7, 4.1), 1.1, 3.8, -6, GREY),
        ((7.9, 8.3), 0.42, 0.42, 0, "white"),
        ((7.93, 8.3), 0.2, 0.2, 0, INK),
    ]:
        axes.add_patch(Ellipse(centre, width, height, angle=angle, color=colour))
    axes.add_patch(Polygon([(5, 2.4), (3.8, 0.5), (6, 0.9)], color=INK))
    axes.add_patch(
        Polygon([(8.7, 8.25), (10, 8.15), (10.7, 7.75), (9.9, 7.5), (8.7, 7.45)], color=GREY)
    )
    for name, start, end, place, side in [
        ("flipper\nlength", (3.9, 2.2), (3.9, 6), (3.4, 4.1), "right"),
        ("bill length", (8.7, 8.8), (10.7, 8.8), (8.4, 9.55), "left"),
        ("bill depth", (11.2, 7.45), (11.2, 8.25), (11.7, 7.85), "left"),
    ]:
        ruler = {"arrowstyle": "|-|,widthA=0.3,widthB=0.3", "shrinkA": 0, "shrinkB": 0}
        axes.annotate("", start, end, arrowprops=ruler | {"color": ACCENT, "lw": 1.5})
        axes.text(*place, name, ha=side, va="center", size=11)
    return canvas.drawing(
        "A penguin from the side. Flipper length runs along the wing, bill length from the face "
        "to the tip of the beak, and bill depth from the top of the beak to its underside."
    )


def draw_fit_and_predict() -> Picture:
    """Examples become a model, and the model turns a new row into a class."""
    graph = new_diagram(ranksep="0.5", nodesep="0.6")
    graph.node("rows", "training rows:\nattributes X and classes y", fillcolor=TRAINING)
    graph.edge("rows", "model", "  fit")
    with graph.subgraph(graph_attr={"rank": "same"}) as use:
        use.node("new", "a new row:\nattributes only")
        use.node("model", penwidth="2.5", color=INK)
        use.node("class", "its predicted\nclass")
        use.edge("new", "model")
        use.edge("model", "class", "predict")
    return laid_out(
        graph, "Fitting turns training rows into a model. The model predicts a new row's class."
    )


def draw_split(training: Column, validation: Column, test: Column) -> Picture:
    """The classes of the three sets of rows, one marker for each row, beside each set's job."""
    across, parts = 24, [np.asarray(part) for part in (training, validation, test)]
    classes, _ = encode_labels(np.concatenate(parts))
    heights = [max(4, -(-len(part) // across)) + 1 for part in parts]
    canvas = Canvas(width=600, height=400)
    top = sum(heights) + 1.4
    axes = _sheet(canvas, 43, top)
    jobs = {
        "training": ("to fit each model", TRAINING),
        "validation": ("to choose among models", VALIDATION),
        "test": ("to judge our choice, once", TEST),
    }
    for (name, (job, fill)), part, height in zip(jobs.items(), parts, heights, strict=True):
        axes.add_patch(Rectangle((0, top - height), 43, height, color=fill, lw=0))
        for label, (colour, marker) in zip(classes, class_styles(classes), strict=True):
            down, along = np.divmod(np.flatnonzero(part == label), across)
            axes.plot(along + 1, top - 1 - down, marker, color=colour, ms=5, label=label)
        middle = top - height / 2
        axes.text(25.5, middle + 0.3, f"{len(part)} {name} rows", weight="bold")
        axes.text(25.5, middle - 1.1, job, size=9.5)
        top -= height + 0.7
    key: dict[str, Any] = {"frameon": False, "handletextpad": 0, "borderpad": 0, "ncols": 4}
    axes.legend(handles=axes.lines[: len(classes)], loc="lower left", bbox_to_anchor=(0, 1), **key)
    words = (
        f"{len(p)} {n} rows {job}" for (n, (job, _)), p in zip(jobs.items(), parts, strict=True)
    )
    return canvas.drawing("; ".join(words) + ".")


def draw_folds(accuracies: Sequence[float]) -> Picture:
    """Cross-validation: each fold's turn as the validation rows, and the accuracy on it."""
    k, mean = len(accuracies), np.mean(accuracies)
    canvas = Canvas(width=600, height=110 + 44 * k)
    axes, wide = _sheet(canvas, 60, k + 1.9), 40 / k
    centred: dict[str, Any] = {"ha": "center", "va": "center", "size": 9}
    for turn, accuracy in enumerate(accuracies):
        level = k - turn
        axes.text(wide * (turn + 0.5), k + 1.35, f"fold {turn + 1}", **centred)
        for fold in range(k):
            word, fill = ("validate", VALIDATION) if fold == turn else ("fit", TRAINING)
            axes.add_patch(Rectangle((wide * fold, level), wide, 0.8, fc=fill, ec=GREY, lw=0.6))
            axes.text(wide * (fold + 0.5), level + 0.4, word, **centred)
        axes.text(45.5, level + 0.4, f"{accuracy:.1%}", **centred)
    axes.text(45.5, k + 1.35, "accuracy", **centred)
    axes.text(48.5, 0.4, f"mean {mean:.1%}", ha="right", va="center", weight="bold")
    axes.add_patch(Rectangle((51.5, 1), 8.5, k - 0.2, color=TEST, lw=0))
    axes.text(55.75, 0.9 + k / 2, "test\nrows:\nnot\nused", **centred)
    return canvas.drawing(
        f"Each of {k} folds is held out in turn, while the rest are fitted. The accuracies are "
        f"{listed(f'{each:.1%}' for each in accuracies)}, with a mean of {mean:.1%}."
    )


def draw_depths(trees: Sequence[Any], X: Table, y: Column) -> Picture:
    """The regions of scikit-learn trees, side by side, under the rows that they were fitted on."""
    canvas, titles = Canvas(len(trees), width=420 * len(trees), height=430), []
    for axes, tree in zip(canvas.axes, trees, strict=True):
        paint_tree(Regions(canvas, axes, X, y, resolution=400, margin=0.03, size=3.2), tree)
        titles.append(f"tree depth {tree.get_depth()}: {tree.score(X, y):.1%} right")
        axes.set_title(titles[-1], pad=22, size=10.5, weight="bold")
    return canvas.drawing(f"Regions of trees, over their training rows. {'; '.join(titles)}.")


def paint_tree(regions: Regions, tree: Any) -> None:
    """Colour the regions of a scikit-learn tree that was fitted on their attributes and classes."""
    leaves = tree.tree_.apply(np.ascontiguousarray(regions.grid, dtype=np.float32))
    regions.paint(tree.tree_.value[:, 0].argmax(axis=1)[leaves])


def _sheet(canvas: Canvas, width: float, height: float) -> Axes:
    axes = canvas.axes[0]
    axes.set(xlim=(-0.1, width), ylim=(0, height))
    axes.set_axis_off()
    return axes
