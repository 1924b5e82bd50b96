"""A tree's prediction for rows that form a grid.

Each leaf covers a rectangle of the grid. Painting the rectangles takes time for each leaf and
for each point, where sending the rows down would take time for each point in each tree.
"""

from typing import Any, NamedTuple

import numpy as np

from course_lib.arrays import Ints
from course_lib.grid import Grid
from course_lib.trees.tree import LEAF, Tree


class Bands(NamedTuple):
    """A grid in which each run of like rows, and each run of like columns, is kept once."""

    cells: Ints  # (output, band down, band across)
    heights: Ints
    widths: Ints

    def spread(self, cells: Any) -> Any:
        """From values shaped (..., band down, band across), those of the points: (..., row)."""
        points = cells.repeat(self.widths, axis=-1).repeat(self.heights, axis=-2)
        return points.reshape(*cells.shape[:-2], -1)


def paint(grid: Grid, tree: Tree, amounts: Ints) -> Bands:
    """Add whole `amounts` (output, node) over each leaf's rectangle."""
    leaves = tree.is_leaf.nonzero()[0]
    boxes = np.abs(_rectangles(grid, tree).take(leaves, axis=1))
    np.maximum(boxes[:2], boxes[2:], out=boxes[2:])  # a leaf may hold no point
    # Nothing changes between one edge and the next, so each such band is painted as one line.
    (top, bottom), heights = _bands(boxes[0::2], len(grid.down))
    (left, right), widths = _bands(boxes[1::2], len(grid.across))
    # Mark the four corners with +, -, -, +; running totals then fill the rectangle.
    canvas = np.zeros((len(amounts), len(heights) + 1, len(widths) + 1), dtype=np.intp)
    top, bottom = top * canvas.shape[2], bottom * canvas.shape[2]
    corners = np.concatenate([top + left, top + right, bottom + left, bottom + right])
    for sheet, amount in zip(canvas, amounts.take(leaves, axis=1), strict=True):
        np.add.at(sheet.ravel(), corners, np.concatenate([amount, -amount, -amount, amount]))
    np.add.accumulate(canvas, axis=1, out=canvas)
    np.add.accumulate(canvas, axis=2, out=canvas)
    return Bands(canvas[:, :-1, :-1], heights, widths)


def _rectangles(grid: Grid, tree: Tree) -> Ints:
    """Each node's top, left, -bottom and -right, so that a maximum intersects two."""
    nodes = np.arange(len(tree))
    parent = np.where(tree.parent < 0, nodes, tree.parent)
    limits = np.full((len(tree), tree.cuts.shape[1] + 3), np.inf)
    limits[:, 0], limits[:, 1:-2] = -np.inf, tree.cuts
    branch = (nodes - tree.first_child[parent]) * (parent != nodes)
    low, high = limits[parent, branch], limits[parent, branch + 1]
    boxes = np.empty((4, len(tree)), dtype=np.intp)
    tested = np.where(parent == nodes, LEAF, tree.attribute[parent])
    for side, (j, ticks) in enumerate([(1 - grid.fast, grid.down), (grid.fast, grid.across)]):
        limited = tested == j
        boxes[side] = ticks.searchsorted(low, side="right") * limited
        boxes[side + 2] = -np.where(limited, ticks.searchsorted(high, side="right"), len(ticks))
    while True:  # take in the parent, then two more ancestors, then four more, ...
        boxes = np.maximum(boxes, boxes.take(parent, axis=1))
        above = parent[parent]
        if (above == parent).all():
            return boxes
        parent = above


def _bands(edges: Ints, size: int) -> tuple[Ints, Ints]:
    """Cut 0 to `size` at these edges: the band that starts at each edge, and the bands' lengths."""
    is_edge = np.zeros(size + 1, dtype=bool)
    is_edge[edges] = is_edge[0] = is_edge[size] = True
    starts = is_edge.nonzero()[0]
    return (is_edge.cumsum() - 1)[edges], starts[1:] - starts[:-1]
