"""The regions of a tree on any table: a box for each leaf, as large as its share of the rows."""

from collections.abc import Iterator
from itertools import zip_longest
from math import ceil, sqrt

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.transforms import Bbox

from course_lib.arrays import first_best
from course_lib.figures.canvas import Canvas, moving_line
from course_lib.figures.palette import ACCENT, INK, class_styles, tint
from course_lib.models import Training
from course_lib.picture import Picture
from course_lib.trees.node import Node
from course_lib.worked.text import plural, shortened

WIDTH, HEIGHT = 350, 360
MOST_MARKS = 400
MOST_NUMBERED = 20
MOST_LABELS = 12
LETTER, LINE = 9, 20  # pixels


class Boxes:
    """The training rows as markers, in the leaves of a tree that was built by hand."""

    def __init__(self, training: Training) -> None:
        self.training, self.styles = training, class_styles(training.classes)
        self.canvas = canvas = Canvas(width=WIDTH + 10, height=HEIGHT + 40)
        axes, n_rows = canvas.axes[0], len(training.y)
        axes.set(xlim=(0, WIDTH), ylim=(HEIGHT, 0))
        axes.set_axis_off()
        self.each = ceil(n_rows / MOST_MARKS)
        title = "The rows in each leaf" if self.each == 1 else f"A marker for each {self.each} rows"
        axes.set_title(title, fontsize=10)
        self.boxes = PolyCollection([], edgecolors=INK, linewidths=1.2, clip_on=False)
        canvas.moving(axes.add_collection(self.boxes))
        self.outline = moving_line(canvas, axes, color=ACCENT, lw=3, clip_on=False, zorder=4)
        size = min(12, 75 / sqrt(n_rows / self.each))
        self.markers = [
            moving_line(canvas, axes, ls="", marker=marker, color=colour, ms=size, mew=0)
            for colour, marker in self.styles
        ]
        self.labels, self.numbers = (
            [canvas.moving(axes.text(0, 0, "", ha="center", va="top", size=9)) for _ in range(n)]
            for n in (MOST_LABELS, n_rows * (n_rows <= MOST_NUMBERED))
        )

    def picture(self, root: Node, selected: Node) -> Picture:
        boxes = dict(_boxes(root))
        leaves = sorted((node for node in boxes if node.is_leaf), key=lambda leaf: -leaf.weight)
        self.boxes.set_verts([outline(boxes[leaf]) for leaf in leaves])
        colours = [self.styles[int(first_best(leaf.probabilities))].colour for leaf in leaves]
        self.boxes.set_facecolor([tint(colour, 0.2) for colour in colours])
        self.outline.set_data(*outline(boxes[selected]).T)
        places = np.full((len(self.training.y), 2), np.nan)
        for leaf, label in zip_longest(leaves, self.labels):
            lines = _label(leaf, boxes[leaf]) if leaf and label else []
            if label:
                label.set_text("\n".join(lines))
            if lines:
                label.set_position((boxes[leaf].intervalx.mean(), boxes[leaf].y0 + 6))
            if leaf:
                rows = leaf.record.site.rows.positions
                rows = rows[np.argsort(self.training.y[rows], kind="stable")][:: self.each]
                places[rows] = _spread(len(rows), boxes[leaf], LINE * len(lines))
        for code, markers in enumerate(self.markers):
            markers.set_data(*places[self.training.y == code].T)
        names = self.training.row_names
        for at, (text, place) in enumerate(zip(self.numbers, places, strict=False)):
            text.set_text(str(at + 1 if names is None else names[at])[:4])
            text.set_position((place[0], place[1] + 13))
        alt = f"The {len(places)} rows, sorted into {plural(len(leaves), 'box', 'boxes')}."
        return self.canvas.picture(alt)


def outline(box: Bbox) -> np.ndarray:
    """The corners of a box, in order and back to the first."""
    return box.corners()[[0, 1, 3, 2, 0]]


def _boxes(root: Node) -> Iterator[tuple[Node, Bbox]]:
    """Each node's box is cut across its longer side, among its children."""
    waiting = [(root, Bbox.from_bounds(0, 0, WIDTH, HEIGHT))]
    for node, box in waiting:
        yield node, box
        if not node.is_leaf:
            edges = np.cumsum([child.weight for child in node.children[:-1]]) / node.weight
            cut = box.splitx if 1.1 * box.width >= box.height else box.splity
            waiting += zip(node.children, cut(*edges), strict=True)


def _label(leaf: Node, box: Bbox) -> list[str]:
    """The last answers on the way to a leaf, as many as its box has room for."""
    letters, n_lines = int(box.width / LETTER), min(int(box.height / (2.6 * LINE)), 3)
    texts = [node.condition.text for node in leaf.path if node.condition]
    if letters < 4 or not n_lines:
        return []
    return [shortened(text, letters) for text in texts[-n_lines:]]


def _spread(n: int, box: Bbox, top: float) -> np.ndarray:
    """Evenly spaced places in a box, below its label."""
    height = box.height - top
    across = min(n, max(1, round(sqrt(n * box.width / height))))
    down, (line, column) = ceil(n / across), np.divmod(np.arange(n), across)
    return np.column_stack(
        [box.x0 + box.width * (column + 0.5) / across, box.y0 + top + height * (line + 0.4) / down]
    )
