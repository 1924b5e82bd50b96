"""Five made-up students, and the pictures that explain logistic regression on them."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from course_lib.arrays import Floats
from course_lib.figures.canvas import Canvas
from course_lib.figures.graphs import laid_out, new_diagram
from course_lib.figures.linear import plot_outcomes
from course_lib.figures.palette import ACCENT, GREY, INK, tint
from course_lib.linear import LogisticRegression, Objective, gradient_descent, row_losses, sigmoid
from course_lib.linear.objective import Path
from course_lib.picture import Picture

RESULTS = np.array(["fail", "pass"])
HOURS, PASSED = np.array([1.0, 2, 3, 4, 5]), np.array([0, 1, 0, 1, 1])


def plot_students(axes: Axes) -> None:
    plot_outcomes(axes, HOURS, PASSED, RESULTS, size=10)
    axes.axhline(0.5, color=GREY, lw=0.8, ls=":")
    for name, hours, passed in zip("ABCDE", HOURS, PASSED, strict=True):
        axes.text(hours, 1.12 if passed else -0.14, name, size=9, ha="center", va="center")
    axes.set(xlim=(0, 6), ylim=(-0.22, 1.2), xlabel="hours of study")


def best_fit(x: Floats = HOURS) -> LogisticRegression:
    return LogisticRegression(C=math.inf).fit(x, PASSED)


def descend(rate: float, steps: int, x: Floats = HOURS) -> Path:
    return gradient_descent(Objective.of(x[:, None], PASSED), rate, steps)


def plot_landscape(axes: Axes, x: Floats = HOURS) -> None:
    """The log loss at every weight and bias, darker where it is higher, and its lowest point."""
    w, b = np.meshgrid(np.linspace(-1, 4, 90), np.linspace(-4, 1.5, 90))
    heights = row_losses(PASSED, w[..., None] * x + b[..., None]).mean(axis=-1)
    levels = [0, 0.5, 0.55, 0.65, 0.8, 1.1, 1.6, 2.4, 99]
    greys = [tint(GREY, strength) for strength in np.linspace(0, 0.4, len(levels) - 1)]
    axes.contourf(w, b, heights, levels, colors=greys)
    lines = axes.contour(w, b, heights, [0.55, 0.8, 1.6], colors=GREY, linewidths=0.5)
    axes.clabel(lines, fmt="%g", fontsize=9, colors=INK)
    axes.plot(*best_fit(x).path_.weights[-1, 0], "*", color=INK, ms=13)
    axes.set(xlabel="weight w", ylabel="bias b", xlim=(-1, 4), ylim=(-4, 1.5))


def draw_line_and_curve() -> Picture:
    """The least-squares line leaves the range of a probability, and the sigmoid does not."""
    canvas, hours = Canvas(2, width=940, height=370), np.linspace(0, 8, 100)
    line = np.polyval(np.polyfit(HOURS, PASSED, 1), hours)
    curves = {"a straight line": line, "an S-shaped curve": best_fit().predict_proba(hours)[:, 1]}
    for axes, (name, heights) in zip(canvas.axes, curves.items(), strict=True):
        plot_students(axes)
        axes.plot(hours, heights, color=INK, lw=2.5)
        axes.axhspan(1, 1.7, color=tint(ACCENT, 0.13), lw=0)
        axes.text(0.2, 1.48, "above 1: impossible", color=INK)
        axes.set(xlim=(0, 8), ylim=(-0.25, 1.7), yticks=[0, 0.5, 1, 1.5])
        axes.set_title(name, loc="right", size=11, weight="bold")
    return canvas.drawing(
        f"A straight line through the students reaches {line[-1]:.1f} at 8 hours. "
        "An S-shaped curve levels off below 1."
    )


def draw_sigmoid() -> Picture:
    """The sigmoid, with its value at a few scores."""
    canvas, z, marked = Canvas(width=600, height=320), np.linspace(-6, 6, 200), [-3, -1, 0, 1, 3]
    axes = canvas.axes[0]
    axes.hlines([0, 1], -6, 6, color=GREY, lw=0.8, ls=":")
    axes.plot(z, sigmoid(z), color=INK, lw=2.5)
    axes.plot(marked, sigmoid(marked), "o", color=ACCENT)
    labels = [f"σ({at}) = {sigmoid(at):.3f}".replace("-", "−") for at in marked]
    for at, label in zip(marked, labels, strict=True):
        shift, side = ((-5, 5), "right") if at < 0 else ((6, -11), "left")
        axes.annotate(label, (at, sigmoid(at)), shift, textcoords="offset points", ha=side, size=9)
    axes.set(xlabel="score z", ylabel="probability σ(z)", yticks=[0, 0.5, 1], xlim=(-6.5, 6.5))
    return canvas.drawing(f"The sigmoid rises from 0 to 1. {', '.join(labels)}.")


def draw_losses() -> Picture:
    """What three losses charge a student who passed, against the probability and the score."""
    canvas, z = Canvas(2, width=940, height=370), np.linspace(-5, 5, 401)
    p = sigmoid(z)
    for axes, x in zip(canvas.axes, (p, z), strict=True):
        axes.plot(x, row_losses(1, z), color=ACCENT, lw=2.5, label="log loss, −ln p")
        axes.plot(x, (1 - p) ** 2, "--", color=INK, label="squared error, (1 − p)²")
        axes.plot(x, z <= 0, ":", color=GREY, lw=2, label="1 if wrong, 0 if right")
        axes.set(ylabel="loss of a student who passed", ylim=(-0.15, 5))
        axes.legend(frameon=False, fontsize=9)
    left, right = canvas.axes
    left.set(xlabel="probability p given to a pass")
    right.set(xlabel="score z")
    right.text(-5, 1.15, "flat", color=INK)
    right.text(-2.7, 2.9, "still steep", color=ACCENT)
    return canvas.drawing(
        "As p falls to 0 the log loss grows without limit. The squared error and the count of "
        "mistakes level off at 1, so they are flat at very negative scores."
    )


def draw_chain() -> Picture:
    """How the weight reaches the loss, with the derivative of each link."""
    graph = new_diagram(rankdir="LR", ranksep="0.15")
    graph.edge("weight\nw", "score\nz", " ∂z/∂w ")
    graph.edge("score\nz", "probability\np", " dp/dz ")
    graph.edge("probability\np", "loss\nℓ", " dℓ/dp ")
    return laid_out(graph, "The weight sets the score, which sets p, which sets the loss.")


def draw_rates(rates: Sequence[float], steps: int) -> Picture:
    """For each learning rate, the path of gradient descent above its loss at each step."""
    canvas = Canvas(len(rates), 370 * len(rates), 500, rows=2, height_ratios=[5, 3])
    titles, paths = [], [descend(rate, steps) for rate in rates]
    for at, (rate, path) in enumerate(zip(rates, paths, strict=True)):
        land, history = canvas.axes[at :: len(rates)]
        titles.append(_plot_path(land, f"η = {rate:g}", path, HOURS))
        history.axhline(best_fit().path_.losses[-1], color=INK, lw=1, ls=":")
        history.plot(path.losses, color=ACCENT, lw=1.2)
        history.set(xlabel="step", ylabel="log loss", ylim=_span(path.losses))
    return canvas.drawing(f"Paths of {steps} steps. {'; '.join(titles)}.")


def draw_scaling(rate: float, steps: int) -> Picture:
    """The same descent on the hours as they are, and standardised."""
    canvas = Canvas(2, width=860, height=380)
    columns = {"raw hours": HOURS, "standardised": (HOURS - HOURS.mean()) / HOURS.std()}
    titles = [
        _plot_path(axes, name, descend(rate, steps, x), x)
        for axes, (name, x) in zip(canvas.axes, columns.items(), strict=True)
    ]
    return canvas.drawing(f"Paths of {steps} steps at η = {rate:g}. {'; '.join(titles)}.")


def _span(losses: Floats) -> tuple[float, float]:
    """One scale for every descent that stays low, and a taller one for any that does not."""
    return (0.45, 0.8) if losses.max() < 0.8 else (0, 1.05 * losses.max())


def _plot_path(axes: Axes, name: str, path: Path, x: Floats) -> str:
    plot_landscape(axes, x)
    axes.plot(*path.weights[:, 0].T, ".-", color=ACCENT, lw=0.8, ms=3)
    axes.plot(*path.weights[-1, 0], "D", color=ACCENT, mec="white", ms=7)
    title = f"{name}: final loss {path.losses[-1]:.3f}"
    axes.set_title(title, size=11, weight="bold")
    return title
