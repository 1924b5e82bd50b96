"""Hunt's skeleton, which Hunt, ID3, C4.5 and CHAID share. They differ in the split rule.

Textbooks write the skeleton as a recursion. No node depends on its neighbours, so growing all
the nodes of one depth together gives the same tree, far sooner and at any depth.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Generic, Literal, TypeVar

import numpy as np

from course_lib.arrays import Bools, Floats, Ints
from course_lib.errors import CourseError, check_whole
from course_lib.models import Training
from course_lib.trees.branching import Choice, GrowingTree
from course_lib.trees.impurity import Impurity, entropy
from course_lib.trees.model import TreeClassifier
from course_lib.trees.node import Node
from course_lib.trees.tally import Level, Tables
from course_lib.trees.tree import LEAF, SHARE, Split, Tree
from course_lib.trees.values import Values

SplitRule = Callable[[Level], Choice]
Stop = Literal["pure", "max_depth", "identical", "too_few_rows", "no_gain", "not_significant"]


def grow(root: Level, split_rule: SplitRule, max_depth: int | None, impurity: Impurity) -> Tree:
    """Split every node that holds more than one class, then do the same to its children."""
    tree = GrowingTree(root)
    for nodes in tree.new_levels(max_depth):
        level = nodes.only(is_mixed(nodes.counts))  # a node of one class is a leaf
        if len(level) == 0:
            continue
        choice = split_rule(level)  # count the classes at each value, and choose a test
        tree.split(choice)  # send each row down its branch; a node with no test is a leaf
    return tree.finish(impurity)


def is_mixed(counts: Floats) -> Bools:
    """Does a node hold more than one class? A sliver of a shared row does not count."""
    return np.asarray(np.add.reduce(counts.T > 1e-6, dtype=np.intp) > 1)


@dataclass(frozen=True)
class Trial:
    """One attribute, tried at one node. Each algorithm adds its own sums."""

    attribute: str
    values: tuple[object, ...]  # the label of each line; None for the gaps
    counts: Floats  # (line, class)
    usable: bool  # could it have been chosen?
    best: bool  # does it win, or tie with the winner?


AnyTrial = TypeVar("AnyTrial", bound=Trial)


@dataclass(frozen=True)
class Step(Generic[AnyTrial]):
    """The work at one node."""

    node: Node
    rows: Ints  # positions in the training table
    weights: Floats  # 1, unless C4.5 has shared the row out
    trials: tuple[AnyTrial, ...]  # in column order; none if the node is pure or too deep
    stop: Stop | None  # why the node is a leaf

    @property
    def chosen(self) -> AnyTrial | None:
        return next((t for t in self.trials if t.attribute == self.node.attribute), None)

    @property
    def tied(self) -> tuple[AnyTrial, ...]:
        """The attributes that scored as well as the chosen one, but come later."""
        chosen = self.chosen
        return tuple(t for t in self.trials if chosen and t.best and t is not chosen)


class SkeletonTree(TreeClassifier, Generic[AnyTrial]):
    """A tree grown by `grow`. A fit keeps no working; `steps` replays it with the same rule."""

    max_depth: int | None

    def steps(self) -> Iterator[Step[AnyTrial]]:
        """Each node's work, depth first. Branches come in the order of their first rows."""
        values, everyone = self._values(self.training_), np.arange(len(self.training_.y))
        waiting = [(self._grown_root(), everyone, np.ones(len(everyone)))]
        while waiting:
            node, rows, weights = waiting.pop()
            yield self._replay(node, values, rows, weights)
            if split := node.split:
                parts = divide(split, self.training_.X[rows, split.attribute], rows, weights)
                below = [(child, *part) for child, part in zip(node.children, parts, strict=True)]
                waiting += sorted(below, key=lambda work: work[1].min())[::-1]

    def step(self, node: Node) -> Step[AnyTrial]:
        """The work at one node, which is found by the tests on the way to it."""
        grown, rows = self._grown_root(), np.arange(len(self.training_.y))
        weights = np.ones(len(rows))
        for above, below in pairwise(node.path):
            if (split := grown.split) is None or split != above.split:
                raise CourseError(
                    f"No node was grown where node {node.id} is: it is from another tree, or "
                    "pruning moved it. Take a node from steps()."
                )
            branch = above.children.index(below)
            cells = self.training_.X[rows, split.attribute]
            rows, weights = divide(split, cells, rows, weights)[branch]
            grown = grown.children[branch]
        return self._replay(grown, self._values(self.training_), rows, weights)

    def _fit(self, training: Training) -> None:
        self.tree_ = self._grow(training)

    def _grow(self, training: Training, impurity: Impurity = entropy) -> Tree:
        if self.max_depth is not None:
            check_whole("max_depth", self.max_depth, least=0)
        root = Level.root(training, self._values(training))
        return grow(root, self._split_rule, self.max_depth, impurity)

    def _values(self, training: Training) -> Values:
        return Values.of(training)

    def _grown_root(self) -> Node:
        return self.root_

    def _split_rule(self, level: Level) -> Choice:
        raise NotImplementedError

    def _trials(self, tables: Tables, node: Node) -> tuple[list[AnyTrial], Stop | None]:
        """The rule's sums at one node, and the reason if they give no test."""
        raise NotImplementedError

    def _replay(self, node: Node, values: Values, rows: Ints, weights: Floats) -> Step[AnyTrial]:
        if not is_mixed(node.counts):
            return Step(node, rows, weights, (), "pure")
        if node.depth == self.max_depth:
            return Step(node, rows, weights, (), "max_depth")
        tested = np.array([node.tree.attribute[node.parent.id] if node.parent else LEAF])
        ids, counts = np.array([node.id]), node.counts[None]
        level = Level(
            self.training_, values, rows, rows * 0, weights, ids, tested, counts, node.depth
        )
        trials, stop = self._trials(Tables(level), node)
        if node.is_leaf and stop is None:  # the tree came from `cut_at_depth`
            return Step(node, rows, weights, (), "max_depth")
        return Step(node, rows, weights, tuple(trials), stop)


def table_of(tables: Tables, attribute: int) -> tuple[str, tuple[object, ...], Floats]:
    """The name, labels and counts that a `Trial` starts with."""
    column, lines = tables.level.training.schema.attributes[attribute], tables.lines(attribute)
    labels = tuple(map(column.decode, tables.cells(lines)))
    return column.name, labels, tables.counts[lines].astype(float)


def divide(
    split: Split, cells: Floats, rows: Ints, weights: Floats, already: Floats | float = 0.0
) -> list[tuple[Ints, Floats]]:
    """The rows and weights of each branch. `already` is weight that the branches hold besides."""
    taken = _by_branch(split, cells)
    if split.gap != SHARE or sum(map(len, taken)) == len(cells):
        return [(rows[some], weights[some]) for some in taken]
    gaps = np.isnan(cells).nonzero()[0]
    known = np.array([weights[some].sum() for some in taken]) + already
    return [
        (rows[np.concatenate([some, gaps])], np.concatenate([weights[some], weights[gaps] * share]))
        for some, share in zip(taken, known / known.sum(), strict=True)
    ]


def _by_branch(split: Split, cells: Floats) -> list[Ints]:
    """The positions of the cells that take each branch."""
    if len(split.cuts) == 1 and split.gap < 0:  # the usual test, which needs no sorting
        return [(cells <= split.cuts[0]).nonzero()[0], (cells > split.cuts[0]).nonzero()[0]]
    branch = split.branch(cells)
    order = branch.argsort(kind="stable")
    edges = branch[order].searchsorted(np.arange(split.n_branches + 1)).tolist()
    return [order[start:stop] for start, stop in pairwise(edges)]
