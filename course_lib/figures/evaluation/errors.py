"""A real model's errors: how a threshold trades them, and what the mistaken pictures look like."""

from collections.abc import Mapping, Sequence

from matplotlib.patches import Rectangle

from course_lib.arrays import Bools, Floats, Ints
from course_lib.evaluation import confusion_matrix, precision_recall_curve
from course_lib.figures.canvas import Canvas
from course_lib.figures.palette import ACCENT, GREEN, INK
from course_lib.picture import Picture
from course_lib.worked.text import number


def draw_trade_off(
    actual: Bools, probabilities: Floats, thresholds: Sequence[float], rivals: Mapping[str, Bools]
) -> Picture:
    """Precision against recall, with some thresholds marked, and a star for each rival."""
    canvas, words = Canvas(width=600, height=380), []
    (axes,) = canvas.axes
    sweep = precision_recall_curve(actual, probabilities).outcomes
    axes.plot(sweep.recall(), sweep.precision(), c=GREEN, lw=2)
    marks = [(f"threshold {cut:g}", probabilities >= cut, "o", INK, -1) for cut in thresholds]
    marks += [(name, predicted, "*", ACCENT, 1) for name, predicted in rivals.items()]
    for name, predicted, marker, colour, side in marks:
        four = confusion_matrix(actual, predicted).outcomes()
        place = four.recall(), four.precision()
        axes.plot(*place, marker, c=colour, ms=10 + 3 * side)
        offset, align = ((0, 9), "center") if side > 0 else ((-8, -11), "right")
        axes.annotate(name, place, offset, textcoords="offset points", ha=align, color=colour)
        words.append(f"{name}: recall {number(place[0])}, precision {number(place[1])}")
    axes.set(xlim=(0, 1.03), ylim=(0, 1.13), xlabel="recall", ylabel="precision")
    return canvas.drawing(f"Precision against recall. {'; '.join(words)}.")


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
