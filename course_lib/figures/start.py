"""The first lesson's pictures: a measured penguin, the ways to divide rows, and trees' fits."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Ellipse, Polygon, Rectangle

from course_lib.arrays import Floats
from course_lib.encoding import Column, Table, encode_labels
from course_lib.errors import listed
from course_lib.figures.canvas import Canvas
from course_lib.figures.graphs import laid_out, new_diagram
from course_lib.figures.palette import ACCENT, GREY, INK, PALE, PINK, YELLOW, class_styles, tint
from course_lib.figures.regions import Regions, outline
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


def draw_tree_and_regions(tree: Any, X: Table, y: Column) -> Picture:
    """A small scikit-learn tree, and its regions under the rows X, y. Leaves are numbered."""
    canvas = Canvas(2, width=1060, height=430)
    sheet, plane = canvas.axes
    regions = outline(Regions(canvas, plane, X, y, resolution=400))
    paint_tree(regions, tree)
    nodes, reached = tree.tree_, _leaves(regions, tree)
    leaves = np.flatnonzero(nodes.children_left < 0).tolist()
    sheet.set(xlim=(-0.55, len(leaves) - 0.45), ylim=(-tree.get_depth() - 0.35, 0.35))
    sheet.set_axis_off()
    centred: dict[str, Any] = {"ha": "center", "va": "center", "size": 9.5, "zorder": 6}
    said = []

    def place(node: int, depth: int) -> float:
        """Draw a node and all below it, and give its position across the sheet."""
        if node in leaves:
            across, code = float(leaves.index(node)), nodes.value[node].argmax()
            mark = str(leaves.index(node) + 1)
            words, fill = f"{mark}\n{tree.classes_[code]}", tint(regions.styles[code].colour, 0.28)
            box = regions.grid[reached == node]
            low, high = box.min(axis=0), box.max(axis=0)
            plane.add_patch(Rectangle(low, *(high - low), fill=False, ec=GREY, lw=0.8))
            corner = low[0], high[1]
            disc = {"boxstyle": "circle,pad=0.2", "fc": "white", "ec": INK}
            plane.annotate(
                mark, corner, (11, -11), textcoords="offset points", bbox=disc, **centred
            )
        else:
            children = nodes.children_left[node], nodes.children_right[node]
            ends = [place(child, depth + 1) for child in children]
            across, fill = sum(ends) / 2, "white"
            name = tree.feature_names_in_[nodes.feature[node]]
            words = f"{name}\n≤ {nodes.threshold[node]:.4g}?"
            for end, answer in zip(ends, ["yes", "no"], strict=True):
                sheet.plot([across, end], [-depth, -depth - 1], color=GREY)
                clear = {"fc": "white", "ec": "none", "pad": 1}
                sheet.text((across + end) / 2, -depth - 0.5, answer, bbox=clear, **centred)
        frame = {"boxstyle": "round", "fc": fill, "ec": GREY}
        sheet.text(across, -depth, words, bbox=frame, **centred)
        said.append(words.replace("\n", " "))
        return across

    place(0, 0)
    return canvas.drawing(f"A tree beside its regions. From the leaves up: {'; '.join(said)}.")


def draw_close_up(tree: Any, X: Any, y: Any, classes: Sequence[str]) -> Picture:
    """The regions of a scikit-learn tree, around those of its training rows in some classes."""
    canvas, near = Canvas(width=640, height=470), y.isin(classes)
    regions = Regions(canvas, canvas.axes[0], X[near], y[near], resolution=600, margin=0.04, size=6)
    outline(regions).styles = class_styles(tree.classes_)
    paint_tree(regions, tree)
    title = f"depth {tree.get_depth()}: training accuracy {tree.score(X, y):.1%}"
    regions.axes.set_title(title, pad=24, size=11, weight="bold")
    return canvas.drawing(f"A tree's regions around its {listed(classes)} rows, at {title}.")


def draw_fit_sketch() -> Picture:
    """The usual shapes of training and validation accuracy, with no numbers."""
    canvas, flexibility = Canvas(width=600, height=330), np.linspace(0, 1, 101)
    training = 1 - 0.75 * np.exp(-5 * flexibility)
    validation = training - 0.03 - 0.42 * flexibility**2
    axes = canvas.axes[0]
    best = _plot_fit(axes, flexibility, training, validation, marker="")
    for zone, middle in [("underfits", 0.6 * best), ("overfits", (best + 1) / 2)]:
        axes.text(middle, 0.48, zone, ha="center", weight="bold")
    axes.set(xticks=[], yticks=[], xlabel="simple model  →  flexible model", ylabel="accuracy")
    return canvas.drawing(
        "Training accuracy keeps rising with flexibility. Validation accuracy rises while the "
        "model underfits, peaks, and falls as it overfits."
    )


def draw_search(search: Any) -> Picture:
    """The mean scores of a `GridSearchCV` over `max_depth` that kept its training scores."""
    canvas, results = Canvas(width=600, height=380), search.cv_results_
    depths, axes = np.array(results["param_max_depth"], dtype=int), canvas.axes[0]
    training, validation = (100 * results[f"mean_{rows}_score"] for rows in ("train", "test"))
    _plot_fit(axes, depths, training, validation, marker="o")
    measure = str(search.scoring or "accuracy").replace("_", " ")
    axes.set(xticks=depths, xlim=(0.6, depths[-1] + 0.4))
    axes.set(xlabel="max_depth", ylabel=f"{measure} (%)")
    scores = zip(depths, training, validation, strict=True)
    return canvas.drawing(
        f"Training and validation {measure}. "
        + "; ".join(f"depth {depth}: {fit:.1f}% and {held:.1f}%" for depth, fit, held in scores)
    )


def _plot_fit(axes: Axes, x: Any, training: Floats, validation: Floats, marker: str) -> float:
    """Two curves. Marks the first peak of the second, and gives its place."""
    axes.plot(x, training, "--", marker=marker, color=GREY, lw=2, label="training")
    axes.plot(x, validation, marker=marker, color=ACCENT, lw=2, label="validation")
    axes.legend(frameon=False, loc="lower right")
    best = x[validation.argmax()]
    axes.axvline(best, color=INK, lw=1, ls=":")
    top: dict[str, Any] = {"xycoords": ("data", "axes fraction"), "textcoords": "offset points"}
    axes.annotate("chosen", (best, 1), (0, 5), ha="center", weight="bold", **top)
    return float(best)


def paint_tree(regions: Regions, tree: Any) -> None:
    """Colour the regions of a scikit-learn tree that was fitted on their attributes and classes."""
    regions.paint(tree.tree_.value[:, 0].argmax(axis=1)[_leaves(regions, tree)])


def _leaves(regions: Regions, tree: Any) -> Any:
    return tree.tree_.apply(np.ascontiguousarray(regions.grid, dtype=np.float32))


def _sheet(canvas: Canvas, width: float, height: float) -> Axes:
    axes = canvas.axes[0]
    axes.set(xlim=(-0.1, width), ylim=(0, height))
    axes.set_axis_off()
    return axes
