"""What an SVM minimises: a cost under a constraint, and the hinge loss."""

import numpy as np

from course_lib.figures.canvas import Canvas
from course_lib.figures.palette import ACCENT, BLUE, INK, PALE
from course_lib.linear import row_losses
from course_lib.picture import Picture
from course_lib.svm import hinge_loss


def draw_constraints() -> Picture:
    """The bowl ½ w² under a constraint that holds the answer back, and under one that does not."""
    canvas, w = Canvas(2, width=860, height=320), np.linspace(-3, 3.5, 131)
    facts = []
    for axes, limit in zip(canvas.axes, (2, -1), strict=True):
        best = max(limit, 0)  # the slope of ½ w² is w, so this is α too
        axes.axvspan(w[0], limit, color=PALE, lw=0)
        axes.axvline(limit, color=INK, lw=2)
        axes.plot(w, w**2 / 2, color=BLUE, lw=2)
        axes.plot(best, best**2 / 2, "o", color=ACCENT, ms=10, zorder=3)
        axes.text((w[0] + limit) / 2, 5.3, "forbidden", ha="center", color=INK)
        axes.text(best + 0.2, best**2 / 2 - 0.75, f"α = {best}", color=ACCENT, weight="bold")
        axes.set(xlim=(w[0], w[-1]), ylim=(-1, 6.2), xlabel="w", ylabel="cost ½ w²")
        axes.set_title(f"Constraint: w ≥ {limit}".replace("-", "−"), size=11)
        facts.append(f"With w at least {limit}, the lowest point is w = {best}, and α = {best}.")
    return canvas.drawing(f"A bowl with a wall across it. {' '.join(facts)}")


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
