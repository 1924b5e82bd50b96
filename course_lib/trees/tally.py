"""The count tables that a student would draw up, for all the nodes of one depth at once.

A node has a table for each attribute. A table has a line for each value that the node's rows
hold, in order, with any gaps last. A line is the number of rows of each class.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from course_lib.arrays import TIE, Bools, Floats, Ints
from course_lib.models import Training
from course_lib.trees.tree import LEAF, spans
from course_lib.trees.values import Values

CELLS_AT_ONCE = 200_000
"""A level of shared rows is tallied in batches of about this many cells, to save memory."""


@dataclass(slots=True)
class Level:
    """Some nodes of one depth, and the rows that have reached them."""

    training: Training
    values: Values
    rows: Ints  # (visit,)
    node: Ints  # (visit,): which of this level's nodes the row is at
    weights: Floats | None  # (visit,), once C4.5 has shared a row out
    ids: Ints  # (node,): its number in the tree
    tested: Ints  # (node,): the attribute that its parent tested; LEAF at the root
    counts: Floats  # (node, class)
    depth: int

    @classmethod
    def root(cls, training: Training, values: Values) -> "Level":
        rows = np.arange(len(training.y))
        counts = class_counts(training, rows, rows * 0, None, 1)
        return cls(training, values, rows, rows * 0, None, rows[:1], np.array([LEAF]), counts, 0)

    def __len__(self) -> int:
        return len(self.ids)

    def only(self, wanted: Bools) -> "Level":
        """The level with only some of its nodes."""
        if len(kept := wanted.nonzero()[0]) == len(wanted):
            return self
        number = np.empty(len(wanted), dtype=np.intp)
        number[kept] = np.arange(len(kept))
        stay = wanted[self.node].nonzero()[0]
        rows, node = self.rows[stay], number[self.node[stay]]
        weights = None if self.weights is None else self.weights[stay]
        nodes = self.ids[kept], self.tested[kept], self.counts.take(kept, axis=0)
        return Level(self.training, self.values, rows, node, weights, *nodes, self.depth)

    def batches(self) -> list["Level"]:
        """The level in pieces, if sharing rows out has made it larger than the training table."""
        n_rows, n_attributes = self.values.codes.shape
        most = max(n_rows, CELLS_AT_ONCE // n_attributes)
        if len(self.rows) <= most:
            return [self]
        visits = np.bincount(self.node)
        batch = (visits.cumsum() - visits) // most
        return [self.only(batch == number) for number in np.unique(batch)]

    def varies(self) -> Bools:
        """For each node and attribute: do the rows differ? This needs no tables."""
        one_row = np.empty(len(self.ids), dtype=np.intp)
        one_row[self.node] = self.rows
        codes = self.values.codes
        differs = codes.take(self.rows, axis=0) != codes.take(one_row[self.node], axis=0)
        order, sizes = self.node.argsort(), np.bincount(self.node)
        starts = np.add.accumulate(sizes) - sizes
        return np.asarray(np.logical_or.reduceat(differs.take(order, axis=0), starts))


class Tables:
    """The lines of all a level's tables, end to end: by node, then attribute, then value.

    Given an `attribute` for each node, only that one's table is drawn up.
    """

    def __init__(self, level: Level, attribute: Ints | None = None) -> None:
        values, offsets = level.values, np.arange(len(level.ids)) * len(level.values.cell)
        if attribute is None:
            codes, starts = values.codes.take(level.rows, axis=0), values.starts[:-1]
        else:
            codes = values.codes[level.rows, attribute[level.node]][:, None]
            starts = values.starts[:-1][attribute][:, None]
        self.level, self.shape = level, (len(offsets), codes.shape[1])  # (node, attribute)
        self._keys, self.counts = _count(level, codes)  # (line,) and (line, class)
        self.first = self._keys.searchsorted(offsets[:, None] + starts)
        ends = np.empty(self.first.size, dtype=np.intp)
        ends[:-1], ends[-1] = self.first.ravel()[1:], len(self._keys)
        self.n_lines = ends.reshape(self.shape) - self.first

    def __len__(self) -> int:
        """The number of lines."""
        return len(self._keys)

    def cells(self, lines: Ints | slice) -> Floats:
        """The values that these lines stand for."""
        cell = self.level.values.cell
        return cell[self._keys[lines] % len(cell)]

    def of(self, attribute: Ints) -> Ints:
        """For each node, the table of this attribute, counting through the nodes."""
        n_nodes, width = self.shape
        return np.arange(n_nodes) if width == 1 else np.arange(n_nodes) * width + attribute

    @cached_property
    def size(self) -> Floats:
        """The number of rows on each line."""
        return np.add.reduce(self.counts, axis=1, dtype=float)

    @cached_property
    def gaps(self) -> Floats:
        """For each table, the number of rows that have a gap."""
        if not self.level.values.has_gaps:
            return np.zeros(self.shape)
        last = self.first + self.n_lines - 1
        return self.counts[last].sum(axis=-1, dtype=float) * np.isnan(self.cells(last))

    @property
    def n_known(self) -> Ints:
        """For each table, the number of its lines that are not the gaps."""
        return self.n_lines - (self.gaps > 0) if self.level.values.has_gaps else self.n_lines

    @property
    def known_counts(self) -> Floats:
        """The class counts of the rows without a gap, to broadcast to (node, attribute, class)."""
        if not self.level.values.has_gaps:
            return self.level.counts[:, None]
        gaps = self.counts[self.first + self.n_lines - 1] * (self.gaps > 0)[..., None]
        return np.maximum(self.level.counts[:, None] - gaps, 0)

    def category_lines(self) -> tuple[Ints, Ints]:
        """The lines that stand for a category, not a number or the gaps, and their tables."""
        named = (self.n_known * self.level.training.schema.categorical).ravel()
        return spans(self.first.ravel(), named), np.arange(len(named)).repeat(named)

    @property
    def varies(self) -> Bools:
        """For each table: do the node's rows differ in this attribute?"""
        return self.n_lines > 1

    def average(self, of_lines: Floats) -> Floats:
        """A quantity over the lines of each table, each weighted by its share of the rows."""
        totals = np.add.reduceat(self.size * of_lines, self.first.ravel()).reshape(self.shape)
        return totals / np.add.reduce(self.level.counts, axis=1, keepdims=True)

    def lines(self, attribute: int) -> slice:
        """Where the first node's table for an attribute lies."""
        first = int(self.first[0, attribute])
        return slice(first, first + int(self.n_lines[0, attribute]))


def highest(scores: Floats | Ints, among: Bools, tie: float = TIE) -> Ints:
    """For each node, the first attribute with the highest score; LEAF if there is none."""
    scores = np.where(among, scores, -np.inf)
    top = np.maximum.reduce(scores, axis=1)
    best = (scores >= (top - tie)[:, None]).argmax(axis=1)
    best[top == -np.inf] = LEAF
    return best


def class_counts(
    training: Training, rows: Ints, group: Ints, weights: Floats | None, n_groups: int
) -> Floats:
    """The weight of each class in each group of rows: (group, class)."""
    n_classes = len(training.classes)
    counts = np.bincount(group * n_classes + training.y[rows], weights, n_groups * n_classes)
    return counts.reshape(n_groups, n_classes).astype(float, copy=False)


def _count(level: Level, codes: Ints) -> tuple[Ints, Any]:
    """From codes (visit, attribute), the sorted key (node and code) of each line, and its counts.

    The counts are whole numbers until rows are shared. Each class's counts lie together in
    memory, which keeps NumPy's inner loops long.
    """
    width, n_classes = len(level.values.cell), len(level.training.classes)
    n_keys, classes = len(level.ids) * width, level.training.y[level.rows]
    weights = None if level.weights is None else level.weights.repeat(codes.shape[1])

    if n_keys * n_classes <= max(4 * codes.size, 4000):  # few values, so count every possible line
        slots = codes + (classes * n_keys + level.node * width)[:, None]
        counts = np.bincount(slots.ravel(), weights, n_keys * n_classes).reshape(n_classes, -1)
        keys = (np.add.reduce(counts) > 0).nonzero()[0]
        return keys, counts.take(keys, axis=1).T

    # Sort the cells, each as one whole number: its key and, in the last bits, its class.
    bits = (n_classes - 1).bit_length()
    kind = np.int32 if n_keys << bits < 2**31 else np.intp
    cells: Ints = np.left_shift(codes, bits, dtype=kind)
    cells += (level.node * (width << bits) + classes).astype(kind)[:, None]
    cells = cells.ravel()
    if weights is None:
        cells.sort()
    else:
        order = cells.argsort()
        cells, weights = cells[order], weights[order]
    cell_keys, new = cells >> bits, np.zeros(len(cells), dtype=bool)
    np.not_equal(cell_keys[1:], cell_keys[:-1], out=new[1:])
    slots, new[0] = np.add.accumulate(new.astype(np.intp)), True
    keys = cell_keys.compress(new).astype(np.intp)
    slots += (cells & (1 << bits) - 1) * np.intp(len(keys))
    return keys, np.bincount(slots, weights, len(keys) * n_classes).reshape(n_classes, -1).T
