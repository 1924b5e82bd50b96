"""Where a fitted model went wrong: each row's score, and misread digits."""

import numpy as np
from numpy.typing import ArrayLike

from course_lib.encoding import Column, encode_labels
from course_lib.errors import CourseError
from course_lib.figures.canvas import Canvas
from course_lib.figures.palette import GREY, INK, PALE, class_styles
from course_lib.picture import Picture
from course_lib.worked.text import number

GOLDEN = 0.618
"""Its multiples, less their whole parts, spread evenly from 0 to 1."""
ACROSS = 5


def draw_scores(scores: ArrayLike, y: Column) -> Picture:
    """A line of marks for each of two classes, at the rows' scores. Mistakes are crossed."""
    z, (classes, codes) = np.asarray(scores, dtype=float), encode_labels(y)
    if len(classes) != 2 or z.shape != codes.shape:
        raise CourseError("Give one score for each row, and rows of exactly two classes.")
    canvas, wrong = Canvas(width=760, height=320), (z > 0) != (codes == 1)
    axes, heights = canvas.axes[0], codes + 0.7 * (np.arange(len(z)) * GOLDEN % 1 - 0.5)
    axes.axvspan(-1, 1, color=PALE, alpha=0.5, lw=0, label="margin")
    axes.axvline(0, color=GREY, lw=1)
    for code, (colour, marker) in enumerate(class_styles(classes)):
        own = codes == code
        axes.plot(z[own], heights[own], ls="", marker=marker, color=colour, ms=3.5)
    axes.plot(z[wrong], heights[wrong], "x", color=INK, ms=8, mew=1.6, label="mistake")
    axes.set_yticks([0, 1], map(str, classes))
    axes.set(xlabel="score z", ylabel="actual class")
    axes.legend(loc="lower right", frameon=False)
    inside = np.abs(z) < 1
    return canvas.drawing(
        f"The scores of {len(z)} rows, of which {inside.sum()} lie inside the margin. The mistakes "
        f"score {', '.join(number(score, 1) for score in np.sort(z[wrong])) or 'nothing'}."
    )


def draw_digits(pixels: ArrayLike, actual: ArrayLike, predicted: ArrayLike) -> Picture:
    """Rows of 64 pixels as 8 by 8 pictures, each under its class and its prediction."""
    titles = [f"{a} read as {p}" for a, p in np.column_stack([actual, predicted])]
    if not titles or np.shape(pixels) != (len(titles), 64):
        raise CourseError("Give one or more rows of 64 pixels, each with a class and a prediction.")
    rows = -(-len(titles) // ACROSS)
    canvas = Canvas(ACROSS, 560, 150 * rows, rows)
    for axes in canvas.axes:
        axes.set_axis_off()
    for axes, row, title in zip(canvas.axes, np.asarray(pixels), titles, strict=False):
        axes.imshow(row.reshape(8, 8), cmap="gray_r")
        axes.set_title(title, size=9.5)
    return canvas.drawing(f"Handwritten digits: {', '.join(titles)}.")
