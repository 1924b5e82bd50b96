"""The ideas behind naive Bayes: counts for Bayes' rule, the naive assumption, and what it hides."""

from typing import Any

import numpy as np
from matplotlib.patches import Ellipse

from course_lib.bayes import NaiveBayes
from course_lib.encoding import Table
from course_lib.errors import CourseError, check_number, listed
from course_lib.figures.bayes import plot_bells
from course_lib.figures.canvas import Canvas
from course_lib.figures.graphs import laid_out, new_diagram, wrapped
from course_lib.figures.linear import legend_above
from course_lib.figures.palette import ACCENT, BLUE, GREY, INK, ORANGE, PALE, class_styles, tint
from course_lib.figures.regions import Regions
from course_lib.picture import Picture
from course_lib.worked.text import number, trimmed

PEOPLE = 10_000


def screened(prevalence: float, detection: float, alarm: float) -> list[list[int]]:
    """Of 10,000 people, the ill and then the healthy, each as [positive, negative]."""
    for name, share in {"prevalence": prevalence, "detection": detection, "alarm": alarm}.items():
        check_number(name, share, 0, 1)
    ill = round(PEOPLE * prevalence)
    found, scared = round(ill * detection), round((PEOPLE - ill) * alarm)
    return [[found, ill - found], [scared, PEOPLE - ill - scared]]


def draw_screening(prevalence: float, detection: float, alarm: float) -> Picture:
    """10,000 people, divided by their health and then by the result of a medical test."""
    counts, graph, said = screened(prevalence, detection, alarm), new_diagram(nodesep="0.3"), []
    graph.node("all", f"{PEOPLE:,} people")
    kinds = ("ill", ORANGE, prevalence, detection), ("healthy", BLUE, 1 - prevalence, alarm)
    for (kind, colour, prior, rate), (positive, negative) in zip(kinds, counts, strict=True):
        graph.node(kind, f"{positive + negative:,} {kind}", fillcolor=tint(colour))
        graph.edge("all", kind, f"  {trimmed(100 * prior)}%  ")
        lit = {"color": ACCENT, "penwidth": "3", "fillcolor": tint(colour)}
        graph.node(f"{kind}+", f"<<b>{positive:,}<br/>positive</b>>", **lit)
        graph.node(f"{kind}-", f"{negative:,}\\nnegative", fillcolor=tint(colour))
        graph.edge(kind, f"{kind}+", f"  {trimmed(100 * rate)}%  ")
        graph.edge(kind, f"{kind}-", f"  {trimmed(100 * (1 - rate))}%  ")
        said.append(f"{positive + negative:,} are {kind}, and {positive:,} of those test positive")
    return laid_out(graph, f"A tree of counts. Of {PEOPLE:,} people, {'; '.join(said)}.")


def draw_assumption(model: NaiveBayes) -> Picture:
    """An arrow from the class to each attribute, and none between the attributes."""
    names, target = _attributes(model, most=6), model.training_.target
    graph = new_diagram(nodesep="0.15", ranksep="0.55")
    graph.node("y", f"<<b>{wrapped(target, 20)}</b><br/>P(y)>", fillcolor=tint(PALE, 0.6))
    for j, name in enumerate(names):
        graph.node(str(j), f"<<b>{wrapped(name, 12)}</b><br/>P(x{'₁₂₃₄₅₆'[j]} | y)>")
        graph.edge("y", str(j), headport="n")
    return laid_out(graph, f"Arrows lead from {target} to {listed(names)}, and none between them.")


def draw_densities(model: NaiveBayes, row: Table) -> Picture:
    """Each attribute's bell curves, with their heights at one row's values."""
    names = _attributes(model, most=3, numeric=True)
    canvas, said = Canvas(len(names), width=500 * len(names), height=340), []
    for axes, factor in zip(canvas.axes, model.product(row).factors, strict=True):
        if factor.skipped:
            raise CourseError(f"{factor.name!r} is {factor.skipped}, so it has no density to mark.")
        plot_bells(axes, model, factor.name)
        legend_above(axes)
        axes.axvline(x := float(factor.value), color=GREY, lw=1, ls=":")
        heights = np.exp(factor.log_likelihoods)
        # The labels stand to the right, in the order of the heights, so that no two lines cross.
        for rank, c in enumerate(heights.argsort()[::-1]):
            colour, marker = class_styles(model.classes_)[c]
            axes.plot(x, heights[c], marker, color=colour, mec=INK, ms=9)
            text, place = f"{model.classes_[c]}: {number(heights[c], 4)}", (0.6, 0.85 - 0.2 * rank)
            line = {"arrowstyle": "-", "color": GREY, "relpos": (0, 0.5), "shrinkB": 5}
            axes.annotate(text, (x, heights[c]), place, textcoords="axes fraction", arrowprops=line)
            said.append(f"{factor.name} {x:g}, {text}")
    return canvas.drawing(f"Bell curves, and their heights at the new row. {'; '.join(said)}.")


def draw_shuffled(model: NaiveBayes) -> Picture:
    """The rows of two numeric attributes, and the same with one shuffled within each class.

    Each panel has a model fitted to its own rows, with rings at 1 and 2 standard deviations.
    """
    names, training = _attributes(model, most=2, numeric=True), model.training_
    if len(names) < 2:
        raise CourseError(f"The model has only {names[0]!r}; fit it on two numeric attributes.")
    y, shuffled = training.classes[training.y], training.X.copy()
    for c in range(len(training.classes)):
        own = training.y == c
        shuffled[own, 1] = np.random.default_rng(c).permutation(shuffled[own, 1])

    canvas, errors = Canvas(2, width=1040, height=430), []
    titles = "The real rows", "One column shuffled within each class"
    for axes, title, cells in zip(canvas.axes, titles, (training.X, shuffled), strict=True):
        X: Any = dict(zip(names, cells.T, strict=True))
        fitted = NaiveBayes(**model.get_params()).fit(X, y)
        regions = Regions(canvas, axes, X, y, resolution=400, size=4.5)
        regions.paint_model(fitted)
        curves = fitted.gaussians_
        for mean, variance in zip(curves.means, curves.variances, strict=True):
            for reach in 1, 2:
                across, up = 2 * reach * np.sqrt(variance)
                axes.add_patch(Ellipse(mean, across, up, fill=False, ec=INK, lw=1.3, zorder=4))
        axes.set_title(title, loc="left", pad=22, size=10, weight="bold")
        errors.append(int((fitted.predict(X) != y).sum()))
    return canvas.drawing(
        f"{names[1]} against {names[0]}, for the real rows and for shuffled ones. The model's "
        f"rings and regions are the same in both. "
        f"It gets {errors[0]} of the {len(y)} real rows wrong."
    )


def _attributes(model: NaiveBayes, most: int, numeric: bool = False) -> list[str]:
    if not isinstance(model, NaiveBayes):
        raise CourseError(f"Give a fitted NaiveBayes, not {model!r:.40}.")
    names = list(model.schema_.names)
    if len(names) > most or (numeric and model.tables_):
        raise CourseError(
            f"The picture holds up to {most} {'numeric ' * numeric}attributes, and the model has "
            f"{listed(names)}; fit it on such columns alone."
        )
    return names
