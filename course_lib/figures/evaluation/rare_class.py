"""Pictures for a rare class: its remedies, and whether the probabilities can be believed."""

from collections.abc import Callable, Mapping

import numpy as np
from matplotlib.axes import Axes

from course_lib.arrays import Floats
from course_lib.encoding import Column
from course_lib.evaluation import Reliability, brier_score, precision_recall_curve, reliability
from course_lib.figures.canvas import Canvas
from course_lib.figures.evaluation.curves import GUESS, precision_steps, unit_square
from course_lib.figures.palette import ACCENT, GREEN, GREY, INK, PINK, SKY, class_styles
from course_lib.linear import logit, sigmoid
from course_lib.picture import Picture
from course_lib.worked.text import number

_LOOKS = [(INK, "o", 19), (GREEN, "s", 12), (PINK, "D", 7), (SKY, "v", 5), (ACCENT, "x", 10)]


def draw_remedies(n_positive: int = 2, weight: int = 4) -> Picture:
    """A few rows in which negatives are `weight` times as common, balanced in three ways."""
    n_negative = n_positive * weight
    lanes = {  # negative rows, positive rows, and the weight of a positive row
        "The training rows": (n_negative, n_positive, 1),
        f"Class weight: each Yes counts {weight} times": (n_negative, n_positive, weight),
        "Oversampling: repeat the Yes rows": (n_negative, n_negative, 1),
        "Undersampling: drop most No rows": (n_positive, n_positive, 1),
    }
    canvas = Canvas(width=560, height=380)
    axes, (no, yes) = canvas.axes[0], class_styles(["No", "Yes"])
    for place, (title, (negatives, positives, size)) in enumerate(lanes.items()):
        axes.text(-0.4, place - 0.36, title)
        axes.scatter(range(negatives), [place] * negatives, 90, no.colour, marker=no.marker)
        across = n_negative + 0.7 + np.arange(positives) * size**0.5
        axes.scatter(across, [place] * positives, 90 * size, yes.colour, marker=yes.marker)
    axes.set(xlim=(-0.6, 2 * n_negative + 0.4), ylim=(len(lanes) - 0.7, -0.7))
    axes.set_axis_off()
    return canvas.drawing(f"{n_negative} No and {n_positive} Yes. {'. '.join(lanes)}.")


def draw_smote(share: float = 0.25) -> Picture:
    """A new positive row, `share` of the way from a positive row to its neighbour."""
    row, neighbour = np.array([2, 1]), np.array([6, 3])
    new = row + share * (neighbour - row)
    canvas = Canvas(width=560, height=320)
    axes, (no, yes) = canvas.axes[0], class_styles(["No", "Yes"])
    negatives = [0.5, 0.7, 1, 1.6, 2.3, 3, 3.4, 4.5], [0.5, 2.4, 3.9, 3, 4.4, 3.4, 4.2, 4.4]
    axes.plot(*negatives, no.marker, color=no.colour, ms=7)
    axes.plot(*np.c_[row, neighbour], f"{yes.marker}--", color=yes.colour, ms=10)
    axes.plot(*new, yes.marker, color=ACCENT, mfc="white", mew=2, ms=11)
    names = {"a Yes row": row, "its neighbour": neighbour, "new row": new}
    said = [f"{name} ({x:g}, {y:g})" for name, (x, y) in names.items()]
    for words, point in zip(said, names.values(), strict=True):
        axes.annotate(words, point, (7, -13), textcoords="offset points")
    axes.set(xlim=(0, 10), ylim=(0, 5), xlabel="First attribute", ylabel="Second attribute")
    return canvas.drawing(f"SMOTE: {', '.join(said)}.")


def draw_operating_points(actual: Column, models: Mapping[str, tuple[Floats, float]]) -> Picture:
    """Up to five models' precision-recall curves, each marked at its own threshold."""
    canvas = Canvas(width=560, height=400)
    axes, said, drawn = canvas.axes[0], [], set[int]()
    for (name, (p, threshold)), (colour, marker, size) in zip(models.items(), _LOOKS, strict=False):
        curve = precision_recall_curve(actual, p)
        at, label = curve.step_at(threshold), f"{name} at {threshold:g}"
        recall, precision = curve.recall[at], curve.precision[at]
        look = marker
        if id(p) not in drawn:  # one model at two thresholds has one curve
            axes.plot(*precision_steps(curve), color=colour, lw=1, zorder=1 / (1 + len(drawn)))
            drawn.add(id(p))
            look += "-"
        axes.plot(recall, precision, look, c=colour, mfc="none", mew=2, ms=size, label=label)
        said.append(f"{label}: recall {number(recall, 2)}, precision {number(precision, 2)}")
    axes.axhline(curve.prevalence, **GUESS)
    axes.text(0.01, curve.prevalence + 0.02, "guessing", color=GREY, size=9)
    axes.set(xlim=(0, 1), ylim=(0, 1.02), xlabel="Recall", ylabel="Precision")
    axes.legend(loc="upper right", frameon=False, fontsize=9, labelspacing=0.9, handlelength=3.5)
    return canvas.drawing(f"Precision-recall curves. {'. '.join(said)}.")


def reliability_axes(axes: Axes, stretched: bool) -> None:
    """The square and its diagonal. A square-root scale gives small probabilities more room."""
    unit_square(axes, "Mean predicted probability", "Share really positive")
    if stretched:
        roots = (lambda x: np.sign(x) * np.sqrt(np.abs(x)), lambda x: np.sign(x) * x**2)
        axes.set_xscale("function", functions=roots)
        axes.set_yscale("function", functions=roots)
        axes.set(xlim=(-0.001, 1), ylim=(-0.001, 1))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_ticks([0, 0.05, 0.2, 0.5, 1], ["0", "0.05", "0.2", "0.5", "1"])
    axes.plot([0, 1], [0, 1], **GUESS)


def draw_bins(points: Reliability) -> Picture:
    """A reliability diagram of a few bins, with each point's counts and its gap."""
    canvas = Canvas(width=440, height=400)
    axes, said = canvas.axes[0], []
    reliability_axes(axes, stretched=False)
    axes.vlines(points.predicted, points.predicted, points.observed, color=ACCENT, lw=2)
    axes.plot(points.predicted, points.observed, "o", color=INK, ms=8)
    for rows, p, share in zip(points.rows, points.predicted, points.observed, strict=True):
        counts = f"{round(rows * share)} of {rows}"
        axes.annotate(counts, (p, share), (6, -12), textcoords="offset points")
        said.append(f"{counts} at {number(p, 2)}")
    axes.text(0, 0.9, "risk understated", color=GREY, size=9)
    axes.text(1, 0, "risk overstated", color=GREY, size=9, ha="right")
    return canvas.drawing(f"A reliability diagram. Positive rows: {', '.join(said)}.")


def draw_shapes() -> Picture:
    """Made-up true probabilities, and two models that multiply their log-odds by a mistake."""
    truth = sigmoid(0.8 * logit(np.linspace(0.0005, 0.9995, 1000)))
    factors = {"Calibrated": 1, "Too sure": 3, "Too timid": 1 / 3}
    canvas = _over_histograms(len(factors))
    for at, (title, factor) in enumerate(factors.items()):
        axes, p = canvas.axes[at], sigmoid(factor * logit(truth))
        reliability_axes(axes, stretched=False)
        axes.plot(p, truth, color=INK, lw=2.5)
        axes.set_title(title, size=10)
        _histogram(canvas.axes[at + len(factors)], axes, p, np.linspace(0, 1, 21))
    return canvas.drawing(
        "A model that is too sure has a flat reliability curve, and probabilities near 0 and 1. "
        "One that is too timid has a steep curve, and probabilities near 0.5."
    )


def _over_histograms(n: int) -> Canvas:
    return Canvas(n, 350 * n, 450, rows=2, sharex="col", height_ratios=[3.5, 1])


def _histogram(axes: Axes, diagram: Axes, p: Floats, edges: Floats) -> None:
    """Where the probabilities lie, under their reliability diagram and on its scale."""
    axes.hist(p, list(edges), color=GREY, ec="white", lw=0.5)
    axes.set(xlabel="Predicted probability", ylabel="Rows")
    axes.locator_params(axis="y", nbins=2)
    diagram.set(xlabel="", aspect="auto")


def draw_calibrators(
    scores: Floats, actual: Column, curves: Mapping[str, Callable[[Floats], Floats]]
) -> Picture:
    """A few rows under each curve, which is a function from scores to probabilities."""
    canvas = Canvas(len(curves), width=420 * len(curves), height=310)
    across, said = np.linspace(scores.min() - 0.49, scores.max() + 0.49, 300), []
    for axes, (name, curve) in zip(canvas.axes, curves.items(), strict=True):
        axes.plot(across, curve(across), color=GREEN, lw=2.5)
        for code, (colour, marker) in enumerate(class_styles([0, 1])):
            own = scores[np.asarray(actual) == code]
            axes.plot(own, [code] * len(own), marker, color=colour, ms=9)
        axes.set(xlabel="Score", ylabel="Probability", xticks=scores, ylim=(-0.08, 1.08))
        axes.set_yticks([0, 1 / 3, 2 / 3, 1], ["0", "1/3", "2/3", "1"])
        axes.set_title(name, size=10)
        said.append(f"{name}: {', '.join(number(p, 2) for p in curve(scores))}")
    return canvas.drawing(f"{'. '.join(said)}.")


def draw_reliabilities(
    actual: Column, models: Mapping[str, Floats], calibrated: Mapping[str, Floats] | None = None
) -> Picture:
    """Each model's reliability in ten equal groups, with its histogram or its calibrated form."""
    n, said = len(models), []
    canvas = Canvas(n, width=350 * n, height=380) if calibrated else _over_histograms(n)
    for at, (name, p) in enumerate(models.items()):
        axes = canvas.axes[at]
        reliability_axes(axes, stretched=True)
        lines = [("as fitted", p, INK, "o-")]
        lines += [("calibrated", calibrated[name], GREEN, "s-")] if calibrated else []
        for label, own, colour, look in lines:
            points, brier = reliability(actual, own, 10, "quantile"), brier_score(actual, own)
            words = f"{label if calibrated else 'Brier'} {number(brier)}"
            axes.plot(points.predicted, points.observed, look, color=colour, ms=4, label=words)
            top = f"{number(points.predicted[-1], 2)}, {number(points.observed[-1], 2)}"
            said.append(f"{name}, {label}: Brier {number(brier)}, top group at ({top})")
        axes.set_title(name, size=10)
        axes.legend(loc="upper left", frameon=False, fontsize=9, handlelength=1.2, borderpad=0)
        if not calibrated:
            _histogram(canvas.axes[at + n], axes, p, np.linspace(0, 1, 21) ** 2)
    return canvas.drawing(f"Reliability diagrams. {'. '.join(said)}.")
