"""From a split rule's choice to branches: sending the rows down, and assembling the tree."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from course_lib.arrays import Floats, Ints
from course_lib.errors import CourseError
from course_lib.models import Training
from course_lib.trees.impurity import Impurity
from course_lib.trees.router import Router
from course_lib.trees.tally import Level, Tables, class_counts
from course_lib.trees.tree import LEAF, NO_ROUTES, SHARE, STOP, Tree, spans

MOST_SHARED = 20_000_000
"""The most extra parts that C4.5 may share the training rows out into."""


class Choice(NamedTuple):
    """What a split rule decides. With only `attribute`, each value gets a branch of its own."""

    tables: Tables
    attribute: Ints  # (node,): LEAF where the rule finds no test
    threshold: Floats | None = None  # (node,): where to cut a number in two
    groups: Ints | None = None  # (line,): or else, each value's branch
    share_gaps: bool = False  # a row with a gap goes down every branch, in part


class Branches:
    """The tests that a level's nodes make, in the form that `Tree` keeps."""

    def __init__(self, choice: Choice) -> None:
        self.choice, self.level, self.attribute = choice, choice.tables.level, choice.attribute
        n_nodes, tested = len(self.attribute), self.attribute != LEAF
        self.cuts, self.routes = np.full((n_nodes, 1), np.inf), NO_ROUTES
        self.gap = np.where(tested, SHARE if choice.share_gaps else STOP, STOP)
        self.n_children = np.zeros(n_nodes, dtype=np.intp)
        if choice.threshold is None:
            self._branch_by_line(tested.nonzero()[0])
        elif self.level.values.has_categories:
            named = self.level.training.schema.categorical[self.attribute]
            self._branch_by_line((tested & named).nonzero()[0])
            self._cut_in_two((tested & ~named).nonzero()[0], choice.threshold)
        else:
            self._cut_in_two(tested.nonzero()[0], choice.threshold)

    def _cut_in_two(self, nodes: Ints, thresholds: Floats) -> None:
        """An infinite threshold leaves one branch for the numbers, beside that of the gaps."""
        self.cuts[nodes, 0] = thresholds[nodes]
        self.n_children[nodes] = 2
        if self.level.values.has_gaps and not self.choice.share_gaps:
            tables = self.choice.tables
            nodes = nodes[tables.gaps.take(tables.of(self.attribute)[nodes]) > 0]
            self.gap[nodes] = 1 + (thresholds[nodes] < np.inf)
            self.n_children[nodes] = self.gap[nodes] + 1

    def _branch_by_line(self, nodes: Ints) -> None:
        """Each line of the chosen table has a branch of its own, or that of its group."""
        tables, groups = self.choice.tables, self.choice.groups
        chosen = tables.of(self.attribute)[nodes]
        first = tables.first.take(chosen)
        n_lines = (tables.n_known if self.choice.share_gaps else tables.n_lines).take(chosen)
        lines, node = spans(first, n_lines), nodes.repeat(n_lines)
        branch = lines - first.repeat(n_lines) if groups is None else groups[lines]
        np.maximum.at(self.n_children, node, branch + 1)
        cell = tables.cells(lines)
        if self.level.values.has_gaps:
            gap = np.isnan(cell)
            self.gap[node[gap]] = branch[gap]
            node, cell, branch = node[~gap], cell[~gap], branch[~gap]

        named = self.level.training.schema.categorical[self.attribute][node]
        self.routes = np.array([node, cell * named, branch], dtype=np.intp).T[named]
        if len(self.routes) < len(node):  # a number is cut after the last line of each branch
            ends = ~named[1:] & (node[:-1] == node[1:]) & (branch[:-1] < branch[1:])
            last = ends.nonzero()[0]
            self.cuts = np.full((len(self.attribute), branch[last].max(initial=0) + 1), np.inf)
            self.cuts[node[last], branch[last]] = cell[last]

    def children(self, first_id: int, count_parts: Callable[[Ints, Ints], None]) -> Level:
        """The next level: each row moves to the child that its value leads to."""
        level, attribute = self.level, self.attribute
        rows, node, weights = level.rows, level.node, level.weights
        if np.count_nonzero(self.n_children) < len(attribute):  # the rows of new leaves stay
            moving = (attribute != LEAF)[node].nonzero()[0]
            rows, node = rows[moving], node[moving]
            weights = None if weights is None else weights[moving]
        cells, has_gaps = level.training.X[rows, attribute[node]], level.values.has_gaps
        branch = Router(self.cuts, self.gap, self.routes).branches(node, cells, has_gaps)

        parent = np.arange(len(attribute)).repeat(self.n_children)
        child = (np.add.accumulate(self.n_children) - self.n_children)[node] + branch
        if has_gaps and (shared := branch == SHARE).any():
            child[shared] -= SHARE  # such a row starts from the first child
            weights = np.ones(len(rows)) if weights is None else weights
            known = np.bincount(child, weights * ~shared, len(parent))
            share = known / np.bincount(parent, known)[parent]
            copies = np.where(shared, self.n_children[node], 1)
            count_parts(copies, attribute[node])
            rows, child = rows.repeat(copies), spans(child, copies)
            weights = weights.repeat(copies) * np.where(shared.repeat(copies), share[child], 1)

        counts = class_counts(level.training, rows, child, weights, len(parent))
        ids, tested = np.arange(first_id, first_id + len(parent)), attribute[parent]
        return Level(
            level.training, level.values, rows, child, weights, ids, tested, counts, level.depth + 1
        )


class GrowingTree:
    """A tree that gains a level at a time."""

    def __init__(self, root: Level) -> None:
        self.training: Training = root.training
        self.n_nodes = 1
        self._waiting, self._batched, self._n_parts = [root], False, len(root.rows)
        self._counts = [root.counts]
        none = root.ids[:0]
        self._tests = [(none, none, none, none)]
        self._cuts, self._routes = [np.empty((0, 1))], [NO_ROUTES]

    def new_levels(self, max_depth: int | None) -> Iterator[Level]:
        """The root, and then the children of each `split`. A very large level comes in batches."""
        while self._waiting:
            if (level := self._waiting.pop()).depth != max_depth:
                yield level

    def split(self, choice: Choice) -> None:
        """Give the nodes their tests and their children."""
        if not np.count_nonzero(choice.attribute != LEAF):
            return
        branches, ids = Branches(choice), choice.tables.level.ids
        children = branches.children(self.n_nodes, self._count_parts)
        self.n_nodes += len(children)
        self._counts.append(children.counts)
        self._tests.append((ids, choice.attribute, branches.gap, branches.n_children))
        self._cuts.append(branches.cuts)
        if len(routes := branches.routes):
            routes[:, 0] = ids[routes[:, 0]]
            self._routes.append(routes)
        self._waiting += (batches := children.batches())
        self._batched |= len(batches) > 1

    def finish(self, impurity: Impurity) -> Tree:
        counts = np.concatenate(self._counts)
        ids, *tests = map(np.concatenate, zip(*self._tests, strict=True))
        tests.append((1 + tests[-1].cumsum() - tests[-1]) * (tests[-1] > 0))
        columns = np.array([[LEAF], [STOP], [0], [0]]).repeat(self.n_nodes, axis=1)
        columns[:, ids] = tests
        attribute, gap, n_children, first_child = columns
        cuts = np.full((self.n_nodes, max(some.shape[1] for some in self._cuts)), np.inf)
        for (nodes, *_), some in zip(self._tests, self._cuts, strict=True):
            cuts[nodes, : some.shape[1]] = some
        tree = Tree(
            self.training.schema,
            self.training.classes,
            attribute=attribute,
            cuts=cuts,
            gap=gap,
            routes=np.concatenate(self._routes),
            first_child=first_child,
            n_children=n_children,
            counts=counts,
            value=counts / counts.sum(axis=1, keepdims=True),
            impurity=impurity(counts),
        )
        return tree.cut() if self._batched else tree  # which numbers it a level at a time

    def _count_parts(self, copies: Ints, tested: Ints) -> None:
        """Pruning will hold every part of every row, so there is a limit to them."""
        self._n_parts += int(copies.sum()) - len(copies)
        if self._n_parts > MOST_SHARED + (n_rows := len(self.training.y)):
            name = self.training.schema.names[np.bincount(tested, copies - 1).argmax()]
            raise CourseError(
                f"Sharing out the gaps, such as those in {name!r}, would turn {n_rows:,} rows into "
                f"over {MOST_SHARED:,} parts, which is too many; fill the gaps in, or use CART."
            )
