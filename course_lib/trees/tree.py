"""The one tree type: flat arrays with an entry for each node.

A parent comes before its children, and the children of a node lie side by side. Nothing here
recurses, so a tree may be thousands of levels deep. An ensemble keeps all its trees in one
`Tree`, which then has several roots.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from course_lib.arrays import Bools, Floats, Ints, Labels
from course_lib.encoding import Schema

LEAF = -1
"""In place of an attribute: the node tests nothing."""

# What a node does with a gap, if it has no branch for one.
STOP = -1  # the row goes no further, and this node predicts
SHARE = -2  # the row goes down every branch, in the proportions of the training rows
LARGEST = -3  # the row follows the branch with the most training weight

NO_ROUTES = np.empty((0, 3), dtype=np.intp)


@dataclass(frozen=True)
class Split:
    """A node's test, on encoded cells. Give `cuts` for a number, `groups` for a category."""

    attribute: int
    cuts: tuple[float, ...] = ()  # ascending; a cell equal to a cut goes to the lower branch
    groups: tuple[tuple[int, ...], ...] = ()  # each branch's category codes
    gap: int = STOP  # a branch (perhaps an extra, last one), or STOP, SHARE or LARGEST

    @property
    def n_branches(self) -> int:
        return max(len(self.groups) or len(self.cuts) + 1, self.gap + 1)

    def branch(self, cells: Floats) -> Ints:
        """Each cell's branch: `gap` for a gap, and STOP for a category in no group."""
        if self.groups:
            of = {code: branch for branch, group in enumerate(self.groups) for code in group}
            codes = np.array(sorted(of))
            at = codes[:-1].searchsorted(cells)
            branches = np.array([of[code] for code in codes.tolist()])[at]
            branches[codes[at] != cells] = STOP
        else:
            branches = np.array(self.cuts).searchsorted(cells)
        branches[np.isnan(cells)] = self.gap
        return branches


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """Any of the course's trees. Arrays are shaped (node,) unless a comment says otherwise."""

    schema: Schema
    classes: Labels  # empty for a regression tree
    attribute: Ints  # LEAF at a leaf
    cuts: Floats  # (node, cut), padded with infinity
    gap: Ints  # as in Split
    routes: Ints  # (route, 3): a node, a category code and its branch; sorted
    first_child: Ints
    n_children: Ints
    counts: Floats  # (node, class) training weight; one column for a regression tree
    value: Floats  # (node, class) probabilities; or one column, the predicted number
    impurity: Floats
    records: tuple[Any, ...] | None = None  # whatever the grower noted at each node

    def __len__(self) -> int:
        return len(self.attribute)

    def __repr__(self) -> str:
        return f"<Tree of {len(self)} nodes, {self.n_leaves} of them leaves>"

    @cached_property
    def is_leaf(self) -> Bools:
        return np.asarray(self.attribute == LEAF)

    @property
    def n_leaves(self) -> int:
        return int(self.is_leaf.sum())

    @cached_property
    def weight(self) -> Floats:
        return self.counts @ np.ones(self.counts.shape[1])

    @cached_property
    def parent(self) -> Ints:
        """Each node's parent; -1 for a root."""
        nodes = np.arange(len(self))
        parent = np.full(len(self), -1)
        parent[self.children(nodes)] = nodes.repeat(self.n_children)
        return parent

    @cached_property
    def roots(self) -> Ints:
        return np.flatnonzero(self.parent < 0)

    @cached_property
    def levels(self) -> list[Ints]:
        """The nodes at depth 0, at depth 1, and so on."""
        return self._levels(self.roots, self.is_leaf)

    @cached_property
    def depth(self) -> Ints:
        depth = np.empty(len(self), dtype=np.intp)
        for level, nodes in enumerate(self.levels):
            depth[nodes] = level
        return depth

    @cached_property
    def root_of(self) -> Ints:
        """The tree that each node is in, as a position in `roots`."""
        root_of = np.empty(len(self), dtype=np.intp)
        root_of[self.roots] = np.arange(len(self.roots))
        for nodes in self.levels[1:]:
            root_of[nodes] = root_of[self.parent[nodes]]
        return root_of

    def children(self, nodes: Ints) -> Ints:
        """All the children of these nodes, in order."""
        return spans(self.first_child[nodes], self.n_children[nodes])

    def split(self, node: int) -> Split | None:
        """The node's test; None at a leaf."""
        attribute, gap = int(self.attribute[node]), int(self.gap[node])
        if attribute == LEAF:
            return None
        if self.schema.attributes[attribute].numeric:
            cuts = self.cuts[node]
            return Split(attribute, cuts=tuple(cuts[cuts < np.inf].tolist()), gap=gap)
        start, stop = np.searchsorted(self.routes[:, 0], [node, node + 1])
        groups: list[list[int]] = [[] for _ in range(self.n_children[node])]
        for _, code, branch in self.routes[start:stop].tolist():
            groups[branch].append(code)
        return Split(attribute, groups=tuple(map(tuple, groups)), gap=gap)

    def largest_branch(self, nodes: Ints) -> Ints:
        """The branch of each node with the most training weight; the first, if they tie."""
        best = np.zeros(len(nodes), dtype=np.intp)
        first, last = self.first_child[nodes], self.n_children[nodes] - 1
        for branch in range(1, last.max(initial=0) + 1):
            heavier = self.weight[first + np.minimum(branch, last)] > self.weight[first + best]
            best[heavier] = branch
        return best

    def sum_of_leaves(self, amounts: Floats) -> Floats:
        """For each node, the sum of `amounts` over the leaves below it."""
        sums = np.where(self.is_leaf, amounts, 0.0)
        for nodes in self.levels[:0:-1]:
            np.add.at(sums, self.parent[nodes], sums[nodes])
        return sums

    def importances(self) -> Floats:
        """The impurity that each attribute removes, weighted by rows: (root, attribute)."""
        cost, branches = self.weight * self.impurity, np.flatnonzero(self.parent >= 0)
        removed = cost - np.bincount(self.parent[branches], cost[branches], len(self))
        tests = ~self.is_leaf
        totals = np.zeros((len(self.roots), len(self.schema.attributes)))
        np.add.at(totals, (self.root_of[tests], self.attribute[tests]), removed[tests].clip(0))
        return totals / self.weight[self.roots, None]

    def cut(self, new_leaves: Bools | None = None, roots: Ints | None = None) -> "Tree":
        """The part below `roots` and not below `new_leaves`, numbered a level at a time."""
        is_leaf = self.is_leaf if new_leaves is None else self.is_leaf | new_leaves
        kept = np.concatenate(self._levels(self.roots if roots is None else roots, is_leaf))
        number = np.full(len(self), -1)
        number[kept] = np.arange(len(kept))
        routes = self.routes[(~is_leaf & (number >= 0))[self.routes[:, 0]]]
        routes[:, 0] = number[routes[:, 0]]
        leaf = is_leaf[kept]
        return replace(
            self,
            attribute=np.where(leaf, LEAF, self.attribute[kept]),
            cuts=np.where(leaf[:, None], np.inf, self.cuts[kept]),
            gap=np.where(leaf, STOP, self.gap[kept]),
            routes=routes[np.argsort(routes[:, 0], kind="stable")],
            first_child=np.where(leaf, 0, number[self.first_child[kept]]),
            n_children=np.where(leaf, 0, self.n_children[kept]),
            counts=self.counts[kept],
            value=self.value[kept],
            impurity=self.impurity[kept],
            records=self.records and tuple(self.records[node] for node in kept),
        )

    def _levels(self, nodes: Ints, is_leaf: Bools) -> list[Ints]:
        levels = []
        while len(nodes):
            levels.append(nodes)
            nodes = self.children(nodes[~is_leaf[nodes]])
        return levels


def side_by_side(trees: Sequence[Tree]) -> Tree:
    """Binary trees on the same attributes, as one `Tree` with all their roots."""
    starts = np.cumsum([0, *map(len, trees)])[:-1]
    fields = "attribute", "cuts", "gap", "routes", "first_child", "n_children"
    joined: dict[str, Any] = {
        name: np.concatenate([getattr(tree, name) for tree in trees])
        for name in (*fields, "counts", "value", "impurity")
    }
    joined["first_child"] += starts.repeat([len(tree) for tree in trees])
    joined["routes"][:, 0] += starts.repeat([len(tree.routes) for tree in trees])
    return replace(trees[0], **joined, records=None)


def spans(starts: Ints, lengths: Ints) -> Ints:
    """The runs start, start + 1, ... of the given lengths, end to end."""
    offsets = (starts + lengths - np.add.accumulate(lengths)).repeat(lengths)
    offsets += np.arange(len(offsets))
    return offsets
