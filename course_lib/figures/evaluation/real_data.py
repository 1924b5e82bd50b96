"""Pictures for work on an untidy table. Each takes results that pandas or scikit-learn gave."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from matplotlib.colors import ListedColormap

from course_lib.arrays import Floats
from course_lib.figures.canvas import Canvas
from course_lib.figures.evaluation.procedure import FIT, TEST, VALIDATE
from course_lib.figures.graphs import laid_out, new_diagram
from course_lib.figures.palette import ACCENT, GREEN, GREY, INK, PALE
from course_lib.picture import Picture
from course_lib.worked.text import number, percent


def draw_missing(table: pd.DataFrame, n_rows: int = 100) -> Picture:
    """Where the first rows lack a value, for each column that lacks any, with its whole share."""
    shares = table.isna().mean().sort_values(ascending=False, kind="stable")
    shares = shares[shares > 0]
    names = [f"{name} {percent(share)}" for name, share in shares.items()]
    canvas = Canvas(width=560, height=110 + 27 * len(names))
    axes, holes = canvas.axes[0], table[shares.index].head(n_rows).isna().to_numpy().T
    axes.pcolormesh(holes, cmap=ListedColormap([PALE, ACCENT]), vmin=0, vmax=1, rasterized=True)
    axes.hlines(range(1, len(names)), 0, holes.shape[1], color="white", lw=3)
    axes.set_yticks(np.arange(len(names)) + 0.5, names)
    axes.set(xlabel=f"The first {holes.shape[1]} rows", ylim=(len(names), 0), frame_on=False)
    axes.set_title("Red marks a missing value", size=10)
    return canvas.drawing(f"The share of each column that is missing: {', '.join(names)}.")


def draw_timeline(before: Sequence[str], moment: str, after: Sequence[str]) -> Picture:
    """What is known before the moment of prediction, and what only after it."""
    graph = new_diagram(ranksep="0.3")
    graph.node("before", "\\n".join(["KNOWN BY THEN: may be used", *before]), fillcolor=FIT)
    graph.node("moment", moment, penwidth="2.5", color=INK)
    graph.node("after", "\\n".join(["KNOWN LATER: would leak", *after]), fillcolor=TEST)
    graph.edges(pairwise(["before", "moment", "after"]))
    return laid_out(
        graph, f"Known first: {'; '.join(before)}. {moment}. Later: {'; '.join(after)}."
    )


def draw_fit_and_transform() -> Picture:
    """A transformer learns from the training rows alone, and is applied to every row."""
    graph = new_diagram(ranksep="0.4", nodesep="0.35")
    learned = "Learned: medians,\\nmeans, categories"
    graph.node("Training rows", fillcolor=FIT)
    graph.node("Any other rows", "Validation, test\\nor new rows", fillcolor=VALIDATE)
    graph.node("learned", learned, penwidth="2.5", color=INK)
    graph.edge("Training rows", "learned", " fit")
    for rows, fill in (("Training rows", FIT), ("Any other rows", VALIDATE)):
        graph.node(f"{rows} done", "Numbers for\\nthe model", fillcolor=fill)
        graph.edge(rows, f"{rows} done", " transform ", weight="5")
        graph.edge("learned", f"{rows} done", style="dashed")
    return laid_out(graph, "Only the training rows go to fit. All rows go through transform.")


def draw_encodings(shares: "pd.Series[float]", fitted: Mapping[str, Floats]) -> Picture:
    """Each category's share of positive rows, under the probabilities that each encoding gave."""
    canvas = Canvas(len(fitted), width=460 * len(fitted), height=380)
    names, said = [f"{code} {name}" for code, name in enumerate(shares.index)], []
    for axes, (title, p) in zip(canvas.axes, fitted.items(), strict=True):
        axes.barh(names, shares, color=PALE, label="real share")
        axes.plot(p, names, "D", color=ACCENT, label="model")
        axes.set(xlabel="Probability of disruption", ylim=(len(names) - 0.5, -0.5))
        axes.set_xlim(0, 1.5 * shares.max())
        axes.set_title(title, size=10)
        axes.legend(loc="upper right", frameon=True, fontsize=9, handlelength=1, borderaxespad=0)
        said.append(f"{title}: {', '.join(number(value, 2) for value in p)}")
    real = ", ".join(f"{name} {number(share, 2)}" for name, share in shares.items())
    return canvas.drawing(f"The real shares are {real}. {'. '.join(said)}.")


def draw_gains(gains: Mapping[str, Floats], xlabel: str) -> Picture:
    """For each change to a model, its gain in every fold, and the mean of those gains."""
    canvas = Canvas(width=560, height=150 + 50 * len(gains))
    axes = canvas.axes[0]
    for place, own in enumerate(gains.values()):
        (folds,) = axes.plot(own, place + np.linspace(-0.2, 0.2, len(own)), "o", c=GREY, ms=5)
        (mean,) = axes.plot(own.mean(), place, "D", color=ACCENT, ms=8)
    axes.axvline(0, color=INK, lw=1)
    axes.set_yticks(range(len(gains)), list(gains))
    axes.set(xlabel=xlabel, ylim=(len(gains) - 0.5, -0.5))
    axes.locator_params(axis="x", nbins=5)
    canvas.figure.legend(
        [folds, mean], ["one fold", "mean"], loc="outside upper right", ncols=2, frameon=False
    )
    said = (
        f"{name} gains {number(own.mean())}, and wins {(own > 0).sum()} of {len(own)} folds"
        for name, own in gains.items()
    )
    return canvas.drawing(f"{'. '.join(said)}.")


def draw_learning_curves(curves: Mapping[str, tuple[Floats, Floats, Floats]]) -> Picture:
    """A panel for each result of scikit-learn's `learning_curve`, scored by AUC."""
    canvas = Canvas(len(curves), width=450 * len(curves), height=350)
    lowest, said = min(held.mean(axis=1).min() for _, _, held in curves.values()), []
    for axes, (name, (sizes, fitted, held)) in zip(canvas.axes, curves.items(), strict=True):
        own, new = fitted.mean(axis=1), held.mean(axis=1)
        axes.plot(sizes, own, "s--", color=GREY, label="on the fitting rows")
        axes.plot(sizes, new, "o-", color=GREEN, lw=2, label="on the validation fold")
        axes.set(xlabel="Fitting rows", ylabel="AUC", ylim=(lowest - 0.06, 1.01))
        axes.set_title(name, size=10)
        axes.legend(loc="lower right", frameon=False, fontsize=9)
        said += [
            f"{name} on {sizes[at]} rows: {number(own[at], 2)} and {number(new[at], 2)}"
            for at in (0, -1)
        ]
    return canvas.drawing(f"AUC on the fitting rows and in validation. {'. '.join(said)}.")


def draw_bootstrap(areas: Sequence[float], low: float, high: float) -> Picture:
    """The AUCs of many bootstrap samples, with the ends of their interval."""
    canvas = Canvas(width=560, height=320)
    axes = canvas.axes[0]
    tallest = np.max(axes.hist(areas, bins=20, color=PALE, ec=GREY)[0])
    for end in (low, high):
        axes.vlines(end, 0, 1.08 * tallest, color=ACCENT, lw=2)
        axes.text(end, 1.1 * tallest, number(end, 2), ha="center", color=ACCENT)
    axes.annotate(
        "", (low, 1.05 * tallest), (high, 1.05 * tallest), arrowprops={"arrowstyle": "<->"}
    )
    axes.locator_params(axis="x", nbins=5)
    axes.text((low + high) / 2, 1.1 * tallest, "the middle 95%", ha="center")
    axes.set(xlabel="AUC of a bootstrap sample", ylabel="Samples", ylim=(0, 1.25 * tallest))
    return canvas.drawing(
        f"A histogram of {len(areas)} AUCs. The middle 95% run from {number(low, 2)} to "
        f"{number(high, 2)}."
    )
