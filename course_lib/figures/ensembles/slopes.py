"""One row's loss against its prediction. Minus the slope is the row's pseudo-residual."""

import numpy as np

from course_lib.errors import CourseError
from course_lib.figures.canvas import Canvas
from course_lib.figures.palette import ACCENT, GREY, INK
from course_lib.picture import Picture
from course_lib.worked.text import trimmed


def draw_loss_slopes(y: float, prediction: float) -> Picture:
    """Squared and absolute error for a row whose target is y, with the slope at `prediction`."""
    miss = y - prediction
    if not miss:
        raise CourseError(f"The prediction is already {y:g}; give one that differs from y.")
    line = y + miss * np.linspace(-1.6, 1, 261)
    losses = {
        "Squared error ½(y − F)²": (lambda F: (y - F) ** 2 / 2, -miss),
        "Absolute error |y − F|": (lambda F: np.abs(y - F), -np.sign(miss)),
    }
    canvas, words = Canvas(2), []
    for axes, (name, (loss, slope)) in zip(canvas.axes, losses.items(), strict=True):
        here, near = loss(prediction), miss * np.array([-0.3, 0.3])
        axes.plot(line, loss(line), c=INK, lw=2)
        axes.plot(prediction + near, here + slope * near, c=ACCENT, lw=3)
        axes.plot(prediction, here, "o", c=ACCENT, ms=9)
        said = f"slope {trimmed(slope)}, so r = {trimmed(-slope)}".replace("-", "−")
        axes.annotate(said, (prediction, here), (9, 6), textcoords="offset points", c=ACCENT)
        low = 0.08 * loss(line[0])
        arrow = {"arrowstyle": "->", "color": GREY, "lw": 1.5}
        axes.annotate(
            "", (prediction + 0.1 * miss, low), (prediction - 0.5 * miss, low), arrowprops=arrow
        )
        axes.text(prediction - 0.2 * miss, 1.5 * low, "downhill", c=GREY, ha="center")
        axes.set_xticks([prediction, y], [f"now {prediction:g}", f"y = {y:g}"])
        axes.set(xlabel="prediction F", ylabel="loss L", ylim=(0, None))
        axes.set_title(name, fontsize=10, loc="left")
        words.append(f"{name}: {said}.")
    return canvas.drawing(f"A row with y = {y:g}, predicted {prediction:g}. {' '.join(words)}")
