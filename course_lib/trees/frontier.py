"""What SLIQ and SPRINT share: the leaves that are still growing, and the fit around them."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np

from course_lib.arrays import Floats, Ints
from course_lib.errors import check_choice, check_whole
from course_lib.models import Training
from course_lib.trees.criteria import Gini
from course_lib.trees.grower import Level, assemble
from course_lib.trees.histograms import Cursor
from course_lib.trees.mdl import CodeLengths, code_lengths
from course_lib.trees.model import TreeClassifier
from course_lib.trees.router import Router
from course_lib.trees.search import ENTRIES_AT_ONCE, Splits
from course_lib.trees.tally import class_counts
from course_lib.trees.tree import Tree

if TYPE_CHECKING:
    from course_lib.trees.passes import Pass

Reader = Callable[[slice], tuple[Floats, Ints]]
"""Gives the values and classes of some lists, leaf after leaf: each (attribute, entry)."""


class Frontier:
    """The deepest leaves of a growing tree. Nodes are numbered breadth first, from 0."""

    def __init__(self, model: "ListTree[Any]", counts: Floats, first: int = 0, depth: int = 0):
        self.model, self.first, self.depth = model, first, depth
        self.counts, sizes = counts, np.add.reduce(counts, axis=1)
        growing = np.maximum.reduce(counts, axis=1) < sizes
        if (least := max(model.min_samples_split, 2 * model.min_samples_leaf)) > 2:
            growing &= sizes >= least
        if depth == model.max_depth:
            growing[:] = False
        at = growing.nonzero()[0]
        self.nodes, self.sizes = at + first, sizes[at].astype(np.intp)
        self._next = first + len(counts)  # the number of the first child
        # A place for every node so far, and a last one for the node -1, which is nowhere.
        self._places = np.full(self._next + 1, len(at), np.min_scalar_type(len(at)))
        self._places[self.nodes] = np.arange(len(at))

    @classmethod
    def root(cls, model: "ListTree[Any]") -> "Frontier":
        counts = np.bincount(model.training_.y, minlength=len(model.classes_))
        return cls(model, counts[None].astype(float))

    def __len__(self) -> int:
        """The number of leaves that are still growing."""
        return len(self.nodes)

    def place(self, nodes: Ints) -> Ints:
        """Each node's position among the growing leaves; `len(self)` if it has finished."""
        return self._places.take(nodes)

    def best_splits(self, read: Reader) -> Splits:
        """Each growing leaf's best split, from one sweep of every list."""
        width = max(1, ENTRIES_AT_ONCE // int(np.add.reduce(self.sizes)))
        best = self.splits_on(slice(0, width), read)
        for start in range(width, self.model.training_.X.shape[1], width):
            best.improve(self.splits_on(slice(start, start + width), read))
        return best

    def splits_on(self, attributes: slice, read: Reader) -> Splits:
        splits = self.cursor(attributes, read).best_of_each_leaf(len(self))
        if attributes.start:
            splits.attribute += attributes.start
        return splits

    def cursor(self, attributes: slice, read: Reader) -> Cursor:
        categorical, criterion = self.model.schema_.categorical, Gini(len(self.model.classes_))
        values, classes = read(attributes)
        rules = categorical[attributes], criterion, self.model.min_samples_leaf
        with np.errstate(invalid="ignore", divide="ignore"):  # the last cut leaves nothing above
            return Cursor(values, classes, self.sizes, *rules)

    def child(self, splits: Splits, places: Ints, cells: Floats) -> Ints:
        """The node that each cell leads to; its own leaf, if that found no split."""
        router = Router(splits.cut[:, None], splits.gap, splits.routes)
        branch = router.branches(places, cells, bool(np.count_nonzero(np.isnan(cells))))
        found, left = splits.found, self.nodes.copy()
        left[found] = np.arange(self._next, self._next + 2 * len(found), 2)
        if len(found) < len(left):
            branch *= (splits.gain >= 0)[places]
        return left[places] + branch

    def children(self, splits: Splits, nodes: Ints) -> "Frontier":
        """The next frontier, given the node that each training row is now at."""
        rows, n_children = (nodes >= self._next).nonzero()[0], 2 * len(splits.found)
        training = self.model.training_
        counts = class_counts(training, rows, nodes[rows] - self._next, None, n_children)
        return Frontier(self.model, counts, self._next, self.depth + 1)


AnyPass = TypeVar("AnyPass", bound="Pass")


class ListTree(TreeClassifier, Generic[AnyPass]):
    """A binary Gini tree, grown breadth first from presorted lists and pruned by MDL.

    `grown_` is the tree before pruning, and `pruning_` holds the code lengths of its nodes.
    """

    grown_: Tree
    pruning_: CodeLengths | None

    def __init__(
        self,
        max_depth: int | None = None,
        min_samples_split: int = 2,
        min_samples_leaf: int = 1,
        prune: bool = True,
    ) -> None:
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.prune = prune

    def passes(self) -> Iterator[AnyPass]:
        """Grow the tree, and give each pass as it ends. `fit` runs this very loop."""
        raise NotImplementedError

    def _fit(self, training: Training) -> None:
        if self.max_depth is not None:
            check_whole("max_depth", self.max_depth, least=0)
        check_whole("min_samples_split", self.min_samples_split, least=2)
        check_whole("min_samples_leaf", self.min_samples_leaf)
        check_choice("prune", self.prune, [True, False])
        last = Frontier.root(self)
        levels = []
        for sweep in self.passes():
            found = sweep.splits.found
            if len(found):
                tested = last.nodes[found] - last.first
                levels.append(Level(last.counts.T, tested, sweep.splits.only(found)))
                last = sweep.following
        levels.append(Level(last.counts.T))
        criterion = Gini(len(training.classes))
        self.tree_ = self.grown_ = assemble(levels, criterion, training.schema, training.classes)
        self.pruning_ = code_lengths(self.grown_) if self.prune else None
        if self.pruning_:
            self.tree_ = self.grown_.cut(self.pruning_.pruned)
