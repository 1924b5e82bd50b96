"""Pictures for work on an untidy table. Each takes results that pandas or scikit-learn gave."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import ListedColormap

from course_lib.arrays import Floats
from course_lib.figures.canvas import Canvas
from course_lib.figures.evaluation.procedure import FIT, TEST, VALIDATE
from course_lib.figures.graphs import laid_out, new_diagram
from course_lib.figures.palette import ACCENT, GREEN, GREY, INK, PALE, class_styles
from course_lib.picture import Picture
from course_lib.worked.text import number, percent


def draw_by_class(columns: Mapping[str, "pd.Series[float]"], y: "pd.Series[int]") -> Picture:
    """A histogram of each column for each class. The bars of one class add up to 100%."""
    canvas = Canvas(len(columns), width=450 * len(columns), height=320)
    styles, said = class_styles([0, 1]), []
    for axes, (name, column) in zip(canvas.axes, columns.items(), strict=True):
        known = [column[y == code].dropna() for code in (0, 1)]
        axes.hist(
            known,
            bins=12,
            weights=[np.full(len(own), 100 / len(own)) for own in known],
            color=[style.colour for style in styles],
            label=["carried on", "disrupted"],
        )
        axes.set(xlabel=name, ylabel="% of the class")
        axes.legend(frameon=False, fontsize=9)
        said.append(f"{name} has the medians {known[0].median():g} and {known[1].median():g}")
    return canvas.drawing(f"Histograms of class 0 and class 1. {'. '.join(said)}.")


def draw_scaling(table: pd.DataFrame, scaled: Floats) -> Picture:
    """Two columns before and after scaling, with one unit equally long on both axes."""
    canvas = Canvas(2, width=900, height=360)
    stages = [("As recorded", table.to_numpy(), ""), ("Standardised", scaled, ", as z")]
    for axes, (title, points, unit) in zip(canvas.axes, stages, strict=True):
        axes.plot(*points.T, "o", color=GREY, ms=3, mew=0, alpha=0.5, rasterized=True)
        axes.set_aspect("equal", adjustable="datalim")
        axes.set(xlabel=f"{table.columns[0]}{unit}", ylabel=f"{table.columns[1]}{unit}")
        spreads = " and ".join(number(spread, 0) for spread in points.std(axis=0))
        axes.set_title(f"{title}: σ = {spreads}", size=10)
        axes.locator_params(nbins=5)
    return canvas.drawing(". ".join(axes.get_title() for axes in canvas.axes) + ".")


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
    axes.set_title("Each coloured bar is a missing value", size=10)
    return canvas.drawing(f"The share of each column that is missing: {', '.join(names)}.")


def draw_timeline(before: Sequence[str], moment: str, after: Sequence[str]) -> Picture:
    """What is known before the moment of prediction, and what only after it."""
    canvas = Canvas(width=720, height=330)
    axes = canvas.axes[0]
    sides = [
        (-1, "Known by then: may be used", before, FIT),
        (0, "Known later: leaks", after, TEST),
    ]
    for start, title, columns, fill in sides:
        axes.fill_between([start, start + 1], 0.1, 0.86, color=fill, lw=0)
        axes.text(start + 0.05, 0.75, title, weight="bold")
        for name, level in zip(columns, np.linspace(0.62, 0.18, len(columns)), strict=True):
            axes.text(start + 0.05, level, name)
    axes.annotate("", (1, 0.1), (-1, 0.1), arrowprops={"arrowstyle": "-|>", "lw": 2, "color": INK})
    axes.text(1, 0, "time", ha="right")
    axes.plot([0, 0], [0.1, 0.89], "o-", color=INK, lw=2.5, markevery=[0])
    axes.text(0, 0.92, moment, ha="center", weight="bold")
    axes.set(xlim=(-1, 1), ylim=(0, 1))
    axes.set_axis_off()
    return canvas.drawing(f"Known first: {'; '.join(before)}. {moment}. Later: {'; '.join(after)}.")


def draw_pipeline(pipeline: Any, row: pd.DataFrame) -> Picture:
    """One row's values after each named step of lesson 14's fitted pipeline."""
    paths = {name: (step, own) for name, step, own in pipeline["prepare"].transformers_}
    (numbers, numeric), (words, categorical) = paths["numbers"], paths["words"]
    filled, hot = numbers["fill"].transform(row[numeric])[0], words.transform(row[categorical])[0]
    scaled, p = numbers.transform(row[numeric])[0], pipeline.predict_proba(row)[0, 1]
    blocks = np.split(hot, np.cumsum([len(own) for own in words.categories_])[:-1])
    bits = ["".join(f"{bit:.0f}" for bit in block) for block in blocks]
    width = len(scaled) + len(hot)

    graph = new_diagram(ranksep="0.2", nodesep="0.2")
    graph.node("features", _step("features", "adds the made columns to the raw row"))
    with graph.subgraph(name="cluster_prepare") as prepare:
        prepare.attr(label="<<b>prepare</b>>", labeljust="l", style="rounded", color=GREY)
        for path, fill in (("numbers", FIT), ("words", VALIDATE)):
            values = row[paths[path][1]].iloc[0].map(_shown)
            prepare.node(path, _step(path, f"takes {len(values)} columns", values), fillcolor=fill)
        told = _step("fill", "imputes, and adds indicators", map(_shown, filled))
        prepare.node("fill", told, fillcolor=FIT)
        told = _step("scale", "standardises", [number(z, 1) for z in scaled])
        prepare.node("scale", told, fillcolor=FIT)
        prepare.node("hot", _step("", "one-hot encodes each", bits), fillcolor=VALIDATE)
    told = f"gets {len(scaled)} + {len(hot)} = {width} columns, and says p = {number(p, 2)}"
    graph.node("model", _step("model", told), penwidth="2.5", color=INK)
    graph.edges(pairwise(["features", "numbers", "fill", "scale", "model"]))
    graph.edges(pairwise(["features", "words", "hot", "model"]))
    return laid_out(graph, f"A row takes two paths, numbers and words. The model {told}.")


def _shown(value: Any) -> str:
    return "NaN" if pd.isna(value) else str(value).removesuffix(".0")


def _step(name: str, does: str, values: Iterable[str] = ()) -> str:
    """A Graphviz label: a step's name and its job, over the values that it passes on."""
    cells = [f'<td border="1" bgcolor="white">{escape(value)}</td>' for value in values]
    title = f"<b>{name}</b>&nbsp; {does}" if name else does
    rows = f'<tr><td colspan="{max(len(cells), 1)}">{title}</td></tr>'
    rows += f"<tr>{''.join(cells)}</tr>" if cells else ""
    return f'<<table border="0" cellspacing="0" cellpadding="3" color="{GREY}">{rows}</table>>'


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
        [folds, mean], ["one fold", "mean"], loc="outside upper right", ncols=2, frameon=True
    )
    said = (
        f"{name} gains {number(own.mean())}, and wins {(own > 0).sum()} of {len(own)} folds"
        for name, own in gains.items()
    )
    return canvas.drawing(f"{'. '.join(said)}.")


def draw_learning_curves(curves: Mapping[str, tuple[Floats, Floats, Floats]]) -> Picture:
    """A panel for each result of scikit-learn's `learning_curve`, scored by AUC."""
    canvas = Canvas(len(curves), width=450 * len(curves), height=350)
    lowest, said = min(held.min() for _, _, held in curves.values()), []
    for axes, (name, (sizes, fitted, held)) in zip(canvas.axes, curves.items(), strict=True):
        own, new = fitted.mean(axis=1), held.mean(axis=1)
        axes.plot(sizes, own, "s--", color=GREY, label="on the fitting rows")
        axes.plot(sizes, new, "o-", color=GREEN, lw=2, label="on the validation fold")
        for scores, colour in ((fitted, GREY), (held, GREEN)):
            ends = scores.min(axis=1), scores.max(axis=1)
            axes.fill_between(sizes, *ends, color=colour, alpha=0.15, lw=0)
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
