"""C4.5's pruning: from the leaves up, keep whichever is expected to make the fewest errors."""

import math
from dataclasses import dataclass, field, replace
from functools import lru_cache
from statistics import NormalDist
from typing import Any, Literal

import numpy as np

from course_lib.arrays import Bools, Floats, Ints
from course_lib.models import Training
from course_lib.trees.draft import Draft, finish
from course_lib.trees.impurity import entropy
from course_lib.trees.node import Node
from course_lib.trees.predict import descend
from course_lib.trees.skeleton import divide
from course_lib.trees.tree import Tree

Rows = tuple[Ints, Floats]
"""Positions in the training table, and their weights."""

MARGIN = 0.1
"""The simpler tree wins unless it is expected to make this many more errors."""

MOST_PARTS = 5_000
"""Past this many, the parts of each row are joined, or every part would be shared out again."""


@lru_cache(maxsize=4096)
def estimated_errors(n: float, errors: float, confidence: float = 0.25) -> float:
    """n × the upper confidence limit of the error rate, for a leaf with `errors` in n rows."""
    if n < 1e-6:
        return 0.0
    if errors < 1:  # the limit is exact for no errors, and interpolated from there to one
        none = n * (1 - confidence ** (1 / n))
        one = max(1.0, estimated_errors(n, 1, confidence)) if errors > 0 else none
        return none + errors * (one - none)
    if errors + 0.5 >= n:
        return max(n, errors)
    z, rate = -NormalDist().inv_cdf(confidence), (errors + 0.5) / n
    spread = z * math.sqrt(rate * (1 - rate) / n + (z / (2 * n)) ** 2)
    return n * (rate + z * z / (2 * n) + spread) / (1 + z * z / n)


def useless_subtrees(tree: Tree) -> Bools:
    """The topmost nodes whose subtrees make no fewer training errors than a leaf would."""
    as_leaf = tree.weight - tree.counts.max(axis=1)
    useless = ~tree.is_leaf & (tree.sum_of_leaves(as_leaf) >= as_leaf - 1e-3)
    marked, below = useless.tolist(), [False]
    for parent in tree.parent[1:].tolist():  # children come after their parent
        below.append(below[parent] or marked[parent])
    return np.asarray(useless & ~np.array(below))


@dataclass(frozen=True)
class Verdict:
    """The three estimates of errors at one node, and which was taken."""

    node: Node  # in the grown tree. After a raising it holds more rows than it did there
    counts: Floats  # (class,)
    as_leaf: float
    branches: tuple[float, ...]  # each branch's estimate, once it has been pruned
    largest: int  # the branch with the most rows
    as_largest: float | None  # if that branch took all the rows; None if it was not tried
    decision: Literal["leaf", "raise", "keep"]

    @property
    def as_subtree(self) -> float:
        return sum(self.branches)


@dataclass(eq=False, repr=False)
class Twig(Draft):
    """A node while it is being pruned. Only the leaves hold rows."""

    counts: Floats
    children: list["Twig"] = field(default_factory=list)  # type: ignore[assignment]
    rows: list[Rows] = field(default_factory=list)
    errors: float | None = None  # the estimate, once the subtree has been pruned
    shares: bool = False  # does it hold parts of rows?

    def copy(self) -> "Twig":
        return Twig(
            self.counts, self.split, self.children, self.record, self.rows, None, self.shares
        )


class Pruner:
    """Prunes one tree, and notes each verdict."""

    def __init__(self, training: Training, confidence: float, raising: bool) -> None:
        self.training, self.confidence, self.raising = training, confidence, raising
        self.verdicts: list[Verdict] = []
        self.columns = list(training.X.T)
        self.has_gaps = bool(np.isnan(training.X).any())

    def prune(self, tree: Tree, new_leaves: Bools) -> Tree:
        root = self._twigs(tree, new_leaves)
        waiting = [root] if root.split else []
        while waiting:
            node = waiting[-1]
            if unpruned := [child for child in node.children if child.errors is None]:
                waiting += reversed(unpruned)
            elif self.judge(node) != "raise":  # a raised subtree has new rows, so is pruned again
                waiting.pop()
        return replace(finish(root, tree.schema, tree.classes, entropy), records=None)

    def judge(self, node: Twig) -> str:
        """Make the node a leaf, replace it by its largest branch, or keep it."""
        branches = tuple(child.errors or 0.0 for child in node.children)
        as_leaf, as_subtree = self._estimate(node.counts), sum(branches)
        largest, node.shares = _largest(node), any(child.shares for child in node.children)
        raised, as_largest = self._raised(node, largest)

        decision: Literal["leaf", "raise", "keep"]
        if as_leaf <= min(as_subtree, as_largest) + MARGIN:
            decision = "leaf"
        else:
            decision = "raise" if raised and as_largest <= as_subtree + MARGIN else "keep"
        tried = as_largest if raised else None
        self.verdicts.append(
            Verdict(node.record, node.counts, as_leaf, branches, largest, tried, decision)
        )

        if decision == "leaf":
            node.rows, node.errors = [_rows_of(node.children, node.shares)], as_leaf
            node.split, node.children = None, []
        elif decision == "raise":
            vars(node).update(vars(raised))
        else:
            node.errors = as_subtree
        return decision

    def _estimate(self, counts: Floats) -> float:
        n = sum(weights := counts.tolist())
        return estimated_errors(n, n - max(weights), self.confidence)

    def _raised(self, node: Twig, largest: int) -> tuple[Twig | None, float]:
        """The largest branch with all the node's rows sent down it, and its estimated errors."""
        branch = node.children[largest]
        if not self.raising or not branch.split:  # a raised leaf is the node as a leaf
            return None, math.inf
        # The branch's own rows stay where they are, unless some are shared: shares can change.
        afresh = branch.shares
        moving = [child for child in node.children if afresh or child is not branch]
        rows, weights = _rows_of(moving, node.shares)
        raised, errors = branch.copy(), 0.0
        waiting = [(raised, rows, weights)]
        while waiting:
            twig, rows, weights = waiting.pop()
            added: Any = np.bincount(self.training.y[rows], weights, len(twig.counts))
            twig.counts = added if afresh else twig.counts + added
            if not twig.split:
                twig.rows = [(rows, weights)] if afresh else [*twig.rows, (rows, weights)]
                twig.errors = self._estimate(twig.counts)
                twig.shares = twig.shares or (self.has_gaps and bool((weights < 1).any()))
                errors += twig.errors
                continue
            parts = self._divide(twig, rows, weights, afresh)
            for at, (child, part) in enumerate(zip(twig.children, parts, strict=True)):
                if len(part[0]):
                    twig.children[at] = child.copy()
                    waiting.append((twig.children[at], *part))
                else:
                    errors += child.errors or 0.0
        return raised, errors

    def _divide(self, twig: Twig, rows: Ints, weights: Floats, afresh: bool) -> list[Rows]:
        """Each branch's part of the rows. A category that is new here gets a new leaf."""
        assert twig.split
        split, twig.children = twig.split, list(twig.children)
        cells = self.columns[split.attribute][rows]
        if split.groups and (new := set(cells[cells >= 0].tolist()).difference(*split.groups)):
            groups = [*split.groups, *((int(code),) for code in new)]
            children = twig.children + [Twig(twig.counts * 0) for _ in new]
            order = sorted(range(len(groups)), key=groups.__getitem__)
            twig.split = split = replace(split, groups=tuple(groups[at] for at in order))
            twig.children = [children[at] for at in order]
        if afresh or not self.has_gaps:
            return divide(split, cells, rows, weights)
        already = np.array([child.counts.sum() for child in twig.children])
        return divide(split, cells, rows, weights, already)

    def _twigs(self, tree: Tree, new_leaves: Bools) -> Twig:
        """The grown tree as linked nodes, with each leaf holding its rows."""
        grown, tree = tree, replace(tree, records=tuple(range(len(tree)))).cut(new_leaves)
        rows, ends, weights = descend(tree, self.training.X)
        order = ends.argsort(kind="stable")
        rows, weights = rows[order], weights[order]
        edges = ends[order].searchsorted(np.arange(len(tree) + 1)).tolist()
        twigs = [Twig(counts) for counts in tree.counts]
        families = zip(tree.first_child.tolist(), tree.n_children.tolist(), strict=True)
        for at, (twig, (first, n_children)) in enumerate(zip(twigs, families, strict=True)):
            if n_children:
                assert tree.records
                twig.split, twig.record = tree.split(at), Node(grown, tree.records[at])
                twig.children = twigs[first : first + n_children]
            else:
                here = slice(edges[at], edges[at + 1])
                twig.rows, twig.errors = [(rows[here], weights[here])], self._estimate(twig.counts)
                twig.shares = bool(len(rows) > len(self.training.y) and (weights[here] < 1).any())
        return twigs[0]


def _largest(node: Twig) -> int:
    """The branch with the most rows; of equals, the last, as in Quinlan's program."""
    sizes = [sum(child.counts.tolist()) for child in node.children]
    enough = max(sizes) - 1e-6
    return max(at for at, size in enumerate(sizes) if size >= enough)


def _rows_of(twigs: list[Twig], shared: bool) -> Rows:
    """The rows at the leaves below."""
    held, waiting = [], list(twigs)
    while waiting:
        twig = waiting.pop()
        held += twig.rows
        waiting += twig.children
    rows, weights = map(np.concatenate, zip(*held, strict=True))
    if shared and len(rows) > MOST_PARTS:
        rows, part_of = np.unique(rows, return_inverse=True)
        weights = np.bincount(part_of, weights)
    return rows, weights
