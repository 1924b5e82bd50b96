"""C4.5, release 8 (Quinlan, 1993 and 1996): gain ratio, thresholds, gaps and pruning."""

from dataclasses import dataclass

import numpy as np

from course_lib.arrays import Bools, Floats, Ints
from course_lib.errors import check_choice, check_number, check_whole
from course_lib.models import Training
from course_lib.trees.branching import Choice
from course_lib.trees.error_pruning import Pruner, Verdict, useless_subtrees
from course_lib.trees.impurity import entropy, minus_p_log_p
from course_lib.trees.node import Node
from course_lib.trees.skeleton import SkeletonTree, Stop, Trial, table_of
from course_lib.trees.tally import Level, Tables, highest
from course_lib.trees.thresholds import Candidates, Thresholds, average_entropy, midpoint
from course_lib.trees.tree import LEAF, Tree

EQUAL = 1e-6
"""Scores and weights this close are equal, as in Weka. Shared rows leave slivers of weight."""


@dataclass(frozen=True)
class Tests:
    """The one test that each attribute offers at each node. All are shaped (node, attribute)."""

    known: Floats  # the share of the node's rows that have no gap
    entropy: Floats  # H(S), of those rows
    average_information: Floats  # I(A), of those rows
    penalty: Floats  # for the choice of a threshold; 0 for a category
    split_information: Floats  # the gaps count as one more branch
    big_enough: Bools  # two branches have the least number of rows
    cuts: Thresholds


@dataclass(frozen=True)
class Ratios:
    """How the tests compare."""

    gain: Floats  # (node, attribute)
    gain_ratio: Floats
    usable: Bools
    averaged: Bools  # those that count towards the average
    average_gain: Floats  # (node,)
    eligible: Bools
    best: Ints  # (node,)


def highest_gain_ratio(tests: Tests, typical: Bools) -> Ratios:
    """C4.5's split rule: the highest gain ratio, among tests of at least average gain."""
    gain = tests.known * (tests.entropy - tests.average_information) - tests.penalty
    gain_ratio = gain / np.where(tests.big_enough, tests.split_information, np.inf)
    usable = tests.big_enough & ((tests.cuts.n_cuts == 0) | (gain > EQUAL))
    averaged = usable & typical
    average_gain = (gain * averaged).sum(axis=1) / np.maximum(averaged.sum(axis=1), 1)
    eligible = usable & (gain >= average_gain[:, None] - 1e-3) & averaged.any(axis=1)[:, None]
    best = highest(gain_ratio, among=eligible & (gain_ratio > EQUAL), tie=EQUAL)
    return Ratios(gain, gain_ratio, usable, averaged, average_gain, eligible, best)


def offer_tests(tables: Tables, least: int) -> Tests:
    """A category offers a branch for each value, and a number the cut with the highest gain."""
    level, known = tables.level, tables.known_counts
    n, n_known = np.add.reduce(level.counts, axis=1)[:, None], np.add.reduce(known, axis=-1)

    # Each side of a cut needs a tenth of an average class's rows, but never more than 25.
    side = np.maximum(least, np.minimum(0.1 * n_known / known.shape[-1], 25))
    cuts = Thresholds(tables, ~level.training.schema.categorical, average_entropy, side, EQUAL)
    average_information, big_enough = cuts.lowest, cuts.n_cuts > 0
    split_information = np.add.reduce(minus_p_log_p(cuts.sizes / n))
    if level.values.has_gaps:
        split_information += minus_p_log_p(tables.gaps / n)

    if level.values.has_categories:
        lines, table = tables.category_lines()
        branches, size = tables.counts.T.take(lines, axis=1).T, tables.size[lines]

        def total(of_branches: Floats | Bools) -> Floats:
            sums = np.bincount(table, of_branches, tables.first.size)
            return sums.astype(float).reshape(tables.shape)

        average_information = cuts.lowest + total(size * entropy(branches)) / n_known.clip(EQUAL)
        split_information += total(minus_p_log_p(size / n[table // tables.shape[1], 0]))
        big_enough |= total(size >= least - EQUAL) >= 2

    each = np.ones(tables.shape)
    return Tests(
        known=n_known / n * each,
        entropy=entropy(known) * each,
        average_information=average_information,
        penalty=np.log2(np.maximum(cuts.n_cuts, 1)) / n,
        split_information=split_information,
        big_enough=big_enough,
        cuts=cuts,
    )


@dataclass(frozen=True)
class RatioTrial(Trial):
    """An attribute's test at a node. gain = known × (entropy - average information) - penalty."""

    branches: Floats  # (branch, class): the rows without a gap; empty if no cut is allowed
    entropies: Floats  # (branch,)
    candidates: Candidates | None  # a number's thresholds, scored by I(A)
    threshold: float | None
    known: float
    entropy: float
    average_information: float
    penalty: float
    gain: float
    split_information: float
    gain_ratio: float
    big_enough: bool
    averaged: bool
    average_gain: float  # the same for all the trials at a node
    eligible: bool


class C45(SkeletonTree[RatioTrial]):
    """A pruned tree on categories and numbers. The defaults are Quinlan's, and those of J48.

    A lower `confidence` prunes more. A test must give two branches `min_samples_leaf` rows each.
    A row with a gap goes down every branch in part, in training and in prediction.

    `grown_` is the tree before any pruning, which `steps()` describes. `collapsed_` lists its
    nodes whose subtrees mend no training error, and `pruning_` the verdicts on the rest.
    """

    grown_: Tree
    collapsed_: list[Node]
    pruning_: list[Verdict]

    def __init__(
        self,
        confidence: float = 0.25,
        min_samples_leaf: int = 2,
        prune: bool = True,
        subtree_raising: bool = True,
        max_depth: int | None = None,
    ) -> None:
        self.confidence = confidence
        self.min_samples_leaf = min_samples_leaf
        self.prune = prune
        self.subtree_raising = subtree_raising
        self.max_depth = max_depth

    def _fit(self, training: Training) -> None:
        check_number("confidence", self.confidence, 0, 0.5, above=True)
        check_whole("min_samples_leaf", self.min_samples_leaf)
        check_choice("prune", self.prune, [True, False])
        check_choice("subtree_raising", self.subtree_raising, [True, False])
        # An attribute with very many values would lift the average gain out of the others' reach.
        widths = np.array([len(column.categories or ()) for column in training.schema.attributes])
        typical = widths < 0.3 * len(training.y)
        self._typical = typical if typical.any() else ~typical

        self.grown_ = self._grow(training)
        useless = useless_subtrees(self.grown_)
        self.collapsed_ = [Node(self.grown_, node) for node in np.flatnonzero(useless).tolist()]
        if self.prune:
            pruner = Pruner(training, self.confidence, self.subtree_raising)
            self.tree_, self.pruning_ = pruner.prune(self.grown_, useless), pruner.verdicts
        else:
            self.tree_, self.pruning_ = self.grown_.cut(useless), []

    def _grown_root(self) -> Node:
        return Node(self.grown_)

    def _split_rule(self, level: Level) -> Choice:
        tables = Tables(level)
        tests = offer_tests(tables, self.min_samples_leaf)
        best = highest_gain_ratio(tests, self._typical).best
        lines = tests.cuts.line.take(tables.of(best))
        return Choice(tables, best, _training_value(tests.cuts, best, lines), share_gaps=True)

    def _trials(self, tables: Tables, node: Node) -> tuple[list[RatioTrial], Stop | None]:
        if node.weight < 2 * self.min_samples_leaf - EQUAL:
            return [], "too_few_rows"
        tests = offer_tests(tables, self.min_samples_leaf)
        ratios = highest_gain_ratio(tests, self._typical)
        trials = [_trial(tables, tests, ratios, j) for j in range(tables.shape[1])]
        if ratios.best[0] != LEAF:
            return trials, None
        if not tables.varies.any():
            return trials, "identical"
        return trials, "no_gain" if tests.big_enough.any() else "too_few_rows"


def _training_value(cuts: Thresholds, attributes: Ints, lines: Ints) -> Floats:
    """C4.5's threshold: the highest value in the whole table that is not above the midpoint."""
    below, above = cuts.between(lines)
    limit = midpoint(below, above) + 1e-9 * (above / 2 - below / 2)  # 1.6 is midway in 1.5 to 1.7
    return cuts.tables.level.values.at_most(attributes, np.where(limit < above, limit, below))


def _trial(tables: Tables, tests: Tests, ratios: Ratios, j: int) -> RatioTrial:
    name, values, counts = table_of(tables, j)
    candidates, threshold = tests.cuts.candidates(j), None
    if candidates:
        branches = candidates.counts[candidates.best]
        threshold = float(_training_value(tests.cuts, np.array([j]), tests.cuts.line[:, j])[0])
    elif tables.level.training.schema.attributes[j].numeric:
        branches = counts[:0]
    else:
        branches = counts[[value is not None for value in values]]
    winner, ratio = ratios.best[0], ratios.gain_ratio[0]
    return RatioTrial(
        name,
        values,
        counts,
        usable=bool(ratios.usable[0, j]),
        best=bool(winner != LEAF and ratios.eligible[0, j] and ratio[j] >= ratio[winner] - EQUAL),
        branches=branches,
        entropies=entropy(branches),
        candidates=candidates,
        threshold=threshold,
        known=float(tests.known[0, j]),
        entropy=float(tests.entropy[0, j]),
        average_information=float(tests.average_information[0, j] if len(branches) else np.nan),
        penalty=float(tests.penalty[0, j]),
        gain=float(ratios.gain[0, j] if len(branches) else np.nan),
        split_information=float(tests.split_information[0, j]),
        gain_ratio=float(ratio[j] if tests.big_enough[0, j] else 0.0),
        big_enough=bool(tests.big_enough[0, j]),
        averaged=bool(ratios.averaged[0, j]),
        average_gain=float(ratios.average_gain[0]),
        eligible=bool(ratios.eligible[0, j]),
    )
