"""What an SVM minimises: a cost under a constraint, and the hinge loss."""

import numpy as np
from matplotlib.axes import Axes

from course_lib.arrays import Floats
from course_lib.figures.canvas import Canvas
from course_lib.figures.palette import ACCENT, BLUE, GREEN, GREY, INK, PALE
from course_lib.linear import row_losses
from course_lib.picture import Picture
from course_lib.svm import hinge_loss
from course_lib.worked.text import trimmed


def _bowl(axes: Axes, w: Floats, limit: float) -> None:
    """The cost ½ w², with a wall at `limit`."""
    axes.axvspan(w[0], limit, color=PALE, lw=0)
    axes.axvline(limit, color=INK, lw=2)
    axes.plot(w, w**2 / 2, color=BLUE, lw=2)
    axes.text((w[0] + limit) / 2, 5.3, "forbidden", ha="center", color=INK)


def draw_constraints() -> Picture:
    """The bowl ½ w² under a constraint that holds the answer back, and under one that does not."""
    canvas, w = Canvas(2, width=860, height=320), np.linspace(-3, 3.5, 131)
    facts = []
    for axes, limit in zip(canvas.axes, (2, -1), strict=True):
        best = max(limit, 0)  # the slope of ½ w² is w, so this is α too
        _bowl(axes, w, limit)
        axes.plot(best, best**2 / 2, "o", color=ACCENT, ms=10, zorder=3)
        axes.text(best + 0.2, best**2 / 2 - 0.75, f"α = {best}", color=ACCENT, weight="bold")
        axes.set(xlim=(w[0], w[-1]), ylim=(-1, 6.2), xlabel="w", ylabel="cost ½ w²")
        axes.set_title(f"Constraint: w ≥ {limit}".replace("-", "−"), size=11)
        facts.append(f"With w at least {limit}, the lowest point is w = {best}, and α = {best}.")
    return canvas.drawing(f"A bowl with a wall across it. {' '.join(facts)}")


def draw_floor() -> Picture:
    """The bowl with w ≥ 2 and its Lagrangian at α = 1, beside the dual D of every α."""

    def lagrangian(w: Floats | float, alpha: Floats | float) -> Floats:
        return np.asarray(w**2 / 2 - alpha * (w - 2))

    canvas, steps = Canvas(2, width=860, height=360), np.linspace(0, 4, 81)
    primal, dual = canvas.axes
    floors = lagrangian(steps, steps)  # L is lowest where w = α
    best, highest, tried = steps[floors.argmax()], floors.max(), float(lagrangian(1, 1))
    _bowl(primal, steps, 2)
    primal.plot(steps, lagrangian(steps, 1), color=GREEN, lw=2, ls="--")
    primal.text(3.05, 5.2, "cost", color=BLUE, ha="right")
    primal.text(2.9, 2.6, "L at α = 1", color=GREEN)
    dual.plot(steps, floors, color=GREEN, lw=2)
    dual.text(best, highest + 0.35, "highest floor = lowest cost", color=ACCENT, ha="center")
    titles = ("Primal: lower the cost", "Dual: raise the floor")
    for axes, title, across in zip(canvas.axes, titles, (0.65, 1.3), strict=True):
        axes.axhline(highest, color=GREY, lw=1, ls=":")
        axes.plot(best, highest, "o", color=ACCENT, ms=10, zorder=3)
        axes.plot(1, tried, "s", color=GREEN, ms=8, zorder=3)
        axes.text(across, tried - 0.62, f"D = {trimmed(tried)}", ha="center")
        axes.set(xlim=(0, 4), ylim=(0, 6.2))
        axes.set_title(title, size=11)
    primal.set(xlabel="w", ylabel="cost, or L")
    dual.set(xlabel="α", ylabel="floor D")
    return canvas.drawing(
        f"At α = 1, the lowest value of L is D = {trimmed(tried)}. The floor D is highest at "
        f"α = {trimmed(best)}, where it equals the lowest allowed cost, {trimmed(highest)}."
    )


def draw_losses() -> Picture:
    """The hinge loss beside the log loss and the plain count of mistakes."""
    canvas, margins = Canvas(width=600, height=360), np.linspace(-2, 3, 201)
    axes = canvas.axes[0]
    axes.plot(margins, hinge_loss(1, margins), color=ACCENT, lw=2.5, label="hinge loss")
    axes.plot(margins, row_losses(np.ones(201), margins), color=BLUE, ls="--", label="log loss")
    axes.plot([-2, 0, 0, 3], [1, 1, 0, 0], color=INK, ls=":", label="1 for a mistake")
    axes.set(xlabel="y z (above 0: on its own side)", ylabel="loss")
    axes.legend(frameon=False)
    return canvas.drawing(
        "Three losses against y z. The hinge loss falls in a straight line to 0 at y z = 1 and "
        "stays there. The log loss falls smoothly and never reaches 0."
    )
