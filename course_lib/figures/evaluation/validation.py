"""The folds of a cross-validation, and several models' scores side by side."""

import numpy as np

from course_lib.evaluation import Comparison, CrossValidation
from course_lib.figures import draw
from course_lib.figures.canvas import Canvas
from course_lib.figures.palette import ACCENT, GREY, INK, PALE
from course_lib.picture import Picture
from course_lib.worked.evaluation.validation import metric_name
from course_lib.worked.text import number

MOST_ROUNDS = 10


@draw.register
def draw_folds(result: CrossValidation) -> Picture:
    """A bar for each round: which rows trained, which were held out, and the score on those."""
    sizes, n_rows = result.fold_sizes, len(result.folds)
    rounds = np.arange(min(len(sizes), MOST_ROUNDS))
    canvas = Canvas(width=600, height=150 + 36 * len(rounds))
    axes = canvas.axes[0]
    axes.barh(rounds, n_rows, color=PALE, label="Training rows")
    starts = np.cumsum(sizes) - sizes
    axes.barh(rounds, sizes[rounds], left=starts[rounds], color=ACCENT, label="Held-out fold")
    scores = [number(score) for score in result.scores[rounds]]
    axes.set_yticks(rounds, [f"Round {at + 1}" for at in rounds])
    right = axes.secondary_yaxis("right")
    right.set_yticks(rounds, scores)
    right.set_ylabel(metric_name(result))
    axes.set(xlim=(0, n_rows), xlabel="Rows, grouped by fold")
    axes.invert_yaxis()
    title = f"{result.name}: mean {number(result.mean)}, standard deviation {number(result.std)}"
    if len(rounds) < len(sizes):
        title += f" (first {len(rounds)} of {len(sizes)} rounds)"
    axes.set_title(title, fontsize=9, wrap=True)
    canvas.figure.legend(loc="outside lower center", ncols=2, frameon=False)
    return canvas.drawing(f"{title}. {metric_name(result)} by fold: {', '.join(scores)}.")


def comparison_height(n_models: int) -> int:
    return 130 + 32 * n_models


@draw.register
def draw_comparison(comparison: Comparison) -> Picture:
    """Each model's folds as dots, with their mean and one standard deviation either side."""
    ranking = comparison.ranking
    canvas = Canvas(width=600, height=comparison_height(len(ranking)))
    axes, places = canvas.axes[0], np.arange(len(ranking))
    scores = np.array([result.scores for result in ranking])  # (model, fold)
    fanned = places[:, None] + np.linspace(-0.2, 0.2, scores.shape[1])  # so equal scores all show
    axes.plot(scores.ravel(), fanned.ravel(), "o", color=GREY, ms=3.5, alpha=0.7, label="One fold")
    means, spreads = [r.mean for r in ranking], [r.std for r in ranking]
    meaning = "Mean ± standard deviation"
    axes.errorbar(means, places, xerr=spreads, fmt="D", color=ACCENT, ms=6, label=meaning)
    summaries = [f"{number(result.mean)} ± {number(result.std)}" for result in ranking]
    summaries = ["undefined" if "undefined" in summary else summary for summary in summaries]
    axes.set_yticks(places, [result.name for result in ranking], color=INK)
    axes.secondary_yaxis("right").set_yticks(places, summaries)
    measure = f"{metric_name(ranking[0])} on {scores.shape[1]} held-out folds"
    axes.set(xlabel=measure, ylim=(len(ranking) - 0.5, -0.5))
    axes.grid(axis="y", color=PALE)
    canvas.figure.legend(loc="outside upper center", ncols=2, frameon=False, fontsize=9)
    listing = "; ".join(f"{r.name} {text}" for r, text in zip(ranking, summaries, strict=True))
    return canvas.drawing(f"{measure}: {listing}.")
