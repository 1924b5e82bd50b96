"""Pictures for a rare class: its remedies, and whether the probabilities can be believed."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from course_lib.arrays import Floats
from course_lib.encoding import Column
from course_lib.evaluation import Reliability, brier_score, precision_recall_curve, reliability
from course_lib.figures.canvas import Canvas
from course_lib.figures.evaluation.curves import GUESS, precision_steps, unit_square
from course_lib.figures.palette import ACCENT, GREEN, GREY, INK, PINK, SKY, class_styles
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


def draw_operating_points(actual: Column, models: Mapping[str, tuple[Floats, float]]) -> Picture:
    """Up to five models' precision-recall curves, each marked at its own threshold."""
    canvas = Canvas(width=560, height=400)
    axes, said = canvas.axes[0], []
    for (name, (p, threshold)), (colour, marker, size) in zip(models.items(), _LOOKS, strict=False):
        curve = precision_recall_curve(actual, p)
        at, label = curve.step_at(threshold), f"{name} at {threshold:g}"
        recall, precision = curve.recall[at], curve.precision[at]
        axes.plot(*precision_steps(curve), color=colour, lw=1, alpha=0.7, zorder=1)
        axes.plot(recall, precision, marker, c=colour, mfc="none", mew=2, ms=size, label=label)
        said.append(f"{label}: recall {number(recall, 2)}, precision {number(precision, 2)}")
    axes.axhline(curve.prevalence, **GUESS)
    axes.text(0.01, curve.prevalence + 0.02, "guessing", color=GREY, size=9)
    axes.set(xlim=(0, 1), ylim=(0, 1.02), xlabel="Recall", ylabel="Precision")
    axes.legend(loc="upper right", frameon=False, fontsize=9, labelspacing=0.9)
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


def draw_reliabilities(
    actual: Column, models: Mapping[str, Floats], calibrated: Mapping[str, Floats] | None = None
) -> Picture:
    """A reliability diagram of ten equal groups for each model, and for its calibrated form."""
    canvas = Canvas(len(models), width=350 * len(models), height=380)
    said = []
    for axes, (name, p) in zip(canvas.axes, models.items(), strict=True):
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
    return canvas.drawing(f"Reliability diagrams. {'. '.join(said)}.")
