"""A real model's errors: what the mistaken pictures look like."""

from matplotlib.patches import Rectangle

from course_lib.arrays import Floats, Ints
from course_lib.figures.canvas import Canvas
from course_lib.figures.palette import ACCENT, INK
from course_lib.picture import Picture


def draw_confused(
    images: Floats, actual: Ints, predicted: Ints, pair: tuple[int, int], n: int = 5
) -> Picture:
    """Up to n pictures of one class taken for another, between right answers of each class.

    `images` is shaped (row, height, width), and `pair` is the actual and the predicted class.
    """
    one, other = pair
    canvas, words, lines = Canvas(width=600, height=300), [], [(one, one), pair, (other, other)]
    (axes,) = canvas.axes
    for line, (truth, said) in enumerate(lines):
        found = images[(actual == truth) & (predicted == said)]
        colour = INK if truth == said else ACCENT
        for at, image in enumerate(found[:n]):
            extent = (at, at + 0.9, line + 0.9, line)
            axes.imshow(image, cmap="gray_r", interpolation="nearest", extent=extent)
            axes.add_patch(Rectangle((at, line), 0.9, 0.9, fill=False, ec=colour))
        name = f"actual {truth}\npredicted {said}"
        axes.text(-0.1, line + 0.45, name, ha="right", va="center", color=colour)
        words.append(f"{min(n, len(found))} of the {len(found)} with {truth} predicted as {said}")
    axes.set(xlim=(-1.4, n), ylim=(3, -0.1))
    axes.set_axis_off()
    return canvas.drawing(f"Three lines of pictures: {'; '.join(words)}.")
