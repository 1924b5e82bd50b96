"""What the level-wise grower keeps as it goes: the node that each row is at."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from course_lib.arrays import Ints


@dataclass(slots=True)
class ClassList:
    """The rows that are still being split, each with its outcome and its node on this level.

    When several trees grow together, a row has an entry for each tree that uses it.
    """

    rows: Ints
    y: Any
    weights: Any  # above 0; None if every entry weighs 1
    nodes: Ints
    n_nodes: int
    entries: Ints  # where each entry stood in the list that the growth began with

    @classmethod
    def at_roots(cls, y: Any, weights: Any = None) -> "ClassList":
        """One tree or several: y and weights are shaped (row,) or (tree, row).

        A row of weight 0 is left out of that tree.
        """
        n_rows = y.shape[-1]
        n_trees = max(y.size, 0 if weights is None else weights.size) // n_rows
        if weights is None:
            entries = np.arange(y.size)
        else:
            weights = _for_each_tree(weights, n_trees)
            entries = (weights > 0).nonzero()[0]
            weights = weights[entries]
        trees = entries // n_rows
        y = _for_each_tree(y, n_trees)[entries]
        return cls(entries - trees * n_rows, y, weights, trees, n_trees, entries)

    def only(self, nodes: Ints) -> "ClassList":
        """The entries at these nodes (ascending), which are numbered afresh from 0."""
        if len(nodes) == self.n_nodes:
            return self
        number = np.full(self.n_nodes, -1)
        number[nodes] = np.arange(len(nodes))
        renumbered = number[self.nodes]
        kept = (renumbered >= 0).nonzero()[0]
        weights = None if self.weights is None else self.weights[kept]
        return ClassList(
            self.rows[kept], self.y[kept], weights, renumbered[kept], len(nodes), self.entries[kept]
        )

    def find(self, rows: Ints, nodes: Ints, n_rows: int) -> Ints:
        """The position of each row's entry at the node given for it; -1 if it is not there."""
        tree_start = np.empty(self.n_nodes, dtype=np.intp)
        tree_start[self.nodes] = self.entries - self.rows
        position = np.full(tree_start.max() + n_rows, -1)
        position[self.entries] = np.arange(len(self.entries))
        found = position[tree_start[nodes] + rows]
        return np.where(self.nodes[found] == nodes, found, -1)

    def sent_down(self, branches: Ints) -> "ClassList":
        """The next level's list: the children of node i are 2i and 2i + 1."""
        nodes = self.nodes + self.nodes + branches
        return ClassList(self.rows, self.y, self.weights, nodes, 2 * self.n_nodes, self.entries)


def _for_each_tree(values: Any, n_trees: int) -> Any:
    """Values shaped (row,) or (tree, row), for all the trees end to end."""
    return np.tile(values, n_trees) if values.ndim == 1 and n_trees > 1 else values.ravel()


def distinct(keys: Ints, n_keys: int) -> tuple[Ints, Ints]:
    """As `np.unique(keys, return_inverse=True)`, for keys below `n_keys`, but much quicker."""
    if n_keys <= max(10 * len(keys), 60_000):  # few enough to tick off in a table
        seen = np.zeros(n_keys, dtype=bool)
        seen[keys] = True
        found = seen.nonzero()[0]
        number = np.empty(n_keys, dtype=np.intp)
        number[found] = np.arange(len(found))
        return found, number.take(keys)
    # Sorting is quicker than argsort, so each key carries its position in its low bits.
    bits = len(keys).bit_length()
    if n_keys.bit_length() + bits > 63:
        return np.unique(keys, return_inverse=True)
    packed = keys << bits
    packed |= np.arange(len(keys))
    if n_keys.bit_length() + bits < 32:  # narrower numbers sort sooner
        packed[:] = np.sort(packed.astype(np.int32))
    else:
        packed.sort()
    ordered = packed >> bits
    new = np.empty(len(keys), dtype=bool)
    new[0] = False
    np.not_equal(ordered[1:], ordered[:-1], out=new[1:])
    inverse = np.empty(len(keys), dtype=np.intp)
    packed &= (1 << bits) - 1
    inverse[packed] = np.add.accumulate(new.astype(np.intp))
    new[0] = True
    return ordered.compress(new), inverse
