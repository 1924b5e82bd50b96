"""Diagrams of the procedure for choosing a classifier: which rows are used for what."""

from itertools import pairwise

from matplotlib.axes import Axes

from course_lib.figures.canvas import Canvas
from course_lib.figures.graphs import laid_out, new_diagram
from course_lib.figures.palette import ACCENT, GREEN, PALE, SKY, tint
from course_lib.picture import Picture

FIT, VALIDATE, TUNE, TEST = PALE, tint(SKY, 0.7), tint(GREEN, 0.45), tint(ACCENT, 0.45)


def draw_procedure() -> Picture:
    """The steps from a table to a report. The test rows pass by all but the last."""
    graph = new_diagram(ranksep="0.22", nodesep="0.5")
    steps = [
        "1. Look at the data; find a baseline",
        "2. Build a pipeline for each candidate",
        "3. Tune and compare by cross-validation",
        "4. Fit the chosen one on all training rows",
        "5. Test once, and report an interval",
    ]
    graph.node("All the rows")
    graph.node("Training rows", fillcolor=FIT, group="steps")
    graph.node("Test rows", fillcolor=TEST)
    graph.edges([("All the rows", "Training rows"), ("All the rows", "Test rows")])
    for step in steps:
        graph.node(step, fillcolor=TEST if step == steps[-1] else FIT, group="steps", height="0.4")
    graph.edges(pairwise(["Training rows", *steps]))
    graph.edge("Test rows", steps[-1], " locked\\l away\\l", style="dashed", headport="e")
    return laid_out(graph, f"{'. '.join(steps)}. The test rows are used in the last step alone.")


def draw_rounds(n_folds: int = 5) -> Picture:
    """The rounds of a cross-validation. The test rows take no part."""
    canvas = Canvas(width=600, height=300)
    axes = canvas.axes[0]
    _rounds(axes, n_folds, "validate", VALIDATE)
    axes.barh((n_folds - 1) / 2, 1.2, n_folds - 0.2, left=n_folds + 0.2, color=TEST)
    axes.text(n_folds + 0.8, (n_folds - 1) / 2, "test rows:\nnot used", ha="center", size=9)
    return canvas.drawing(
        f"{n_folds} rounds. Each validates on another fold and fits on the other {n_folds - 1}."
    )


def draw_nested(n_outer: int = 5, n_inner: int = 3) -> Picture:
    """The outer rounds, beside the inner rounds that are run within the first of them."""
    canvas = Canvas(2, width=980, height=300, width_ratios=(5, 4))
    canvas.figure.set_layout_engine("constrained", wspace=0.08)
    outer, inner = canvas.axes
    _rounds(outer, n_outer, "validate", VALIDATE)
    outer.barh(0, n_outer - 1, 0.86, left=1, fill=False, ec=ACCENT, lw=2.5, clip_on=False)
    outer.set_title("Outer rounds judge the tuned model", size=10)
    _rounds(inner, n_inner, "try settings", TUNE, part="Part")
    inner.barh((n_inner - 1) / 2, n_inner, n_inner, fill=False, ec=ACCENT, lw=2.5, clip_on=False)
    inner.set_title("Inner rounds tune, on the outlined rows", size=10)
    return canvas.drawing(
        f"Nested cross-validation. The fitting rows of each of {n_outer} outer rounds are cut into "
        f"{n_inner} parts, on which inner rounds try the settings."
    )


def _rounds(axes: Axes, n_folds: int, use: str, colour: str, part: str = "Fold") -> None:
    places = range(n_folds)
    for row in places:
        for fold in places:
            words, fill = (use, colour) if fold == row else ("fit", FIT)
            axes.barh(row, 0.96, left=fold + 0.02, color=fill)
            axes.text(fold + 0.5, row, words, ha="center", va="center", size=9)
    axes.set_yticks(places, [f"Round {at + 1}" for at in places], size=9)
    axes.set_xticks([at + 0.5 for at in places], [f"{part} {at + 1}" for at in places], size=9)
    axes.set(ylim=(n_folds - 0.5, -0.5), xmargin=0, frame_on=False)
    axes.tick_params(length=0)
