"""Bias and variance as shots at a target."""

import numpy as np
from matplotlib.patches import Circle

from course_lib.figures.canvas import Canvas
from course_lib.figures.palette import ACCENT, GREY, INK, PALE, tint
from course_lib.picture import Picture

AIMS = {"low bias": (0, 0), "high bias": (0.38, 0.32)}
SPREADS = {"low variance": 0.17, "high variance": 0.55}
N_SHOTS = 9


def draw_targets() -> Picture:
    """Four targets. A shot is one model's prediction, and the centre is the truth."""
    canvas = Canvas(2, 520, 400, rows=2)
    turns = np.arange(N_SHOTS)
    shots = np.sqrt((turns + 0.5) / N_SHOTS) * np.array([np.cos(2.4 * turns), np.sin(2.4 * turns)])
    shots -= shots.mean(axis=1, keepdims=True)
    cases = [(bias, variance) for bias in AIMS for variance in SPREADS]
    for axes, (bias, variance) in zip(canvas.axes, cases, strict=True):
        for radius, fill in ((1, "white"), (0.62, tint(PALE, 0.6)), (0.24, tint(ACCENT, 0.45))):
            axes.add_patch(Circle((0, 0), radius, fc=fill, ec=GREY))
        axes.plot(*(SPREADS[variance] * shots.T + AIMS[bias]).T, "o", c=INK, ms=4)
        axes.set(xlim=(-1.05, 1.05), ylim=(-1.05, 1.05), xticks=[], yticks=[], aspect=1)
        axes.set_title(f"{bias}, {variance}", fontsize=10)
        axes.spines[:].set_visible(False)
    return canvas.drawing(
        "Four targets. With low bias the shots lie around the centre, and with high bias around "
        "another point. With low variance they are close together, and with high variance spread."
    )
