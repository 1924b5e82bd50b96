"""What a binary split tries to reduce: Gini impurity, entropy or squared error.

A criterion takes *measures* of each node, from which come its prediction and its impurity. To
score cuts, it adds entries up into *sums*, shaped (sum, group), of which the first is the weight.
Sums are whole numbers, so running totals are exact.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from course_lib.arrays import Bools, Floats, Ints
from course_lib.trees.impurity import entropy, gini
from course_lib.trees.lists import ClassList

UNITS = 2.0**52
"""A node's weight is divided into this many units when its rows' weights are fractional."""

AddUp = Callable[[Ints | slice, Ints, int], Ints]
"""Given some entries, their groups (attribute, entry) and the number of groups: their sums."""


class Summary(NamedTuple):
    """The nodes of one level, as in `Tree`."""

    counts: Floats
    value: Floats
    impurity: Floats


@dataclass(frozen=True)
class Gini:
    """The chance that two rows drawn from a node differ in class."""

    n_classes: int

    def impurity(self, counts: Floats) -> Floats:
        return gini(counts)

    def measure(self, entries: ClassList) -> Floats:
        """The weight of each class at each node: (class, node)."""
        cells = entries.y * entries.n_nodes + entries.nodes
        counts = np.bincount(cells, entries.weights, self.n_classes * entries.n_nodes)
        return counts.reshape(self.n_classes, -1).astype(float, copy=False)

    def impure(self, measures: Floats) -> Bools:
        return np.add.reduce(np.sign(measures)) > 1

    def summarise(self, measures: Floats) -> Summary:
        return Summary(measures.T, (measures / measures.sum(axis=0)).T, self.impurity(measures.T))

    def adder(self, entries: ClassList, measures: Floats) -> AddUp:
        """The sums are the weight of all the classes, then that of each class but the first."""
        weights = _whole_weights(entries)

        def add_up(some: Ints | slice, groups: Ints, n_groups: int) -> Ints:
            cells = groups + entries.y[some] * n_groups
            sums = _add_at(cells, weights, some, self.n_classes * n_groups).reshape(-1, n_groups)
            for one_class in sums[1:]:
                sums[0] += one_class
            return sums

        return add_up

    def gain(self, left: Floats, total: Floats) -> Floats:
        """`information_gain(counts, gini)`, rearranged so that it needs only the left sums."""
        if self.n_classes == 2:  # what one class has too much of, the other lacks
            return 2 * _spread(left, total)
        surplus = _surplus(left[1:], total[1:], left[0] / total[0])
        squares = np.einsum("k...,k...->...", surplus, surplus) + surplus.sum(axis=0) ** 2
        return squares / (left[0] * (total[0] - left[0]))


class Entropy(Gini):
    """The bits needed to tell the class of a row drawn from a node."""

    def impurity(self, counts: Floats) -> Floats:
        return entropy(counts)

    def gain(self, left: Floats, total: Floats) -> Floats:
        """`information_gain`, rearranged as Σ count × log₂(count / expected count) / weight."""
        counts = np.empty((2, *left.shape))  # (branch, sum, ...)
        counts[0] = left
        np.subtract(total, left, out=counts[1])
        weights = counts[:, :1] / total[0]
        counts[:, 0] -= np.add.reduce(counts[:, 1:], axis=1)
        terms = counts / (weights * (counts[0] + counts[1]))
        np.log2(np.fmax(terms, 1e-300, out=terms), out=terms)  # a count of 0 adds nothing
        terms *= counts
        return np.maximum(np.add.reduce(terms, axis=(0, 1)) / total[0], 0)


class SquaredError:
    """The variance of the outcomes at a node."""

    def measure(self, entries: ClassList) -> Floats:
        """Each node's origin and weight, and the sums of its offsets and of their squares.

        The origin is one of the node's own outcomes, so large outcomes lose no precision.
        """
        nodes, weights = entries.nodes, entries.weights
        measures = np.empty((4, entries.n_nodes))
        origin = measures[0]
        origin[nodes] = entries.y
        offsets = entries.y - origin[nodes]
        weighted = offsets if weights is None else weights * offsets
        measures[1] = np.bincount(nodes, weights)
        measures[2] = np.bincount(nodes, weighted)
        measures[3] = np.bincount(nodes, weighted * offsets)
        return measures

    def impure(self, measures: Floats) -> Bools:
        """Do the outcomes differ by more than rounding?"""
        origin = measures[0]
        return measures[3] > 1e-26 * (origin * origin) * measures[1]

    def summarise(self, measures: Floats) -> Summary:
        origin, weight, offsets, squares = measures
        shift = offsets / weight
        variance = np.maximum(squares / weight - shift * shift, 0) * self.impure(measures)
        return Summary(weight[:, None], (origin + shift)[:, None], variance)

    def adder(self, entries: ClassList, measures: Floats) -> AddUp:
        """The sums are the weight and the weighted offset, on a scale of the node's own."""
        nodes, weights = entries.nodes, _whole_weights(entries)
        amounts = entries.y - measures[0][nodes]
        if entries.weights is not None:
            amounts *= entries.weights
        amounts *= (UNITS / np.sqrt(measures[1]) / np.sqrt(measures[3]))[nodes]
        whole = amounts.astype(np.intp)

        def add_up(some: Ints | slice, groups: Ints, n_groups: int) -> Ints:
            return np.array([_add_at(groups, each, some, n_groups) for each in (weights, whole)])

        return add_up

    def gain(self, left: Floats, total: Floats) -> Floats:
        """The variance that a split removes, times a factor that depends only on the node."""
        return _spread(left, total)


Criterion = Gini | SquaredError
CLASS_CRITERIA = {"gini": Gini, "entropy": Entropy}


def _surplus(left: Floats, total: Floats, share: Floats) -> Floats:
    """How far the left branch's sums exceed its fair share of the node's."""
    return left - total * share


def _spread(left: Floats, total: Floats) -> Floats:
    """The one sum's surplus, squared, over the product of the two branches' weights."""
    weight, whole = left[0], total[0]
    surplus = _surplus(left[1], total[1], weight / whole)
    surplus *= surplus
    surplus /= weight * (whole - weight)
    return surplus


def _whole_weights(entries: ClassList) -> Ints | None:
    weights, nodes = entries.weights, entries.nodes
    if weights is None or weights.dtype.kind == "i":
        return weights
    return np.ceil(weights / np.bincount(nodes, weights)[nodes] * UNITS).astype(np.intp)


def _add_at(groups: Ints, amounts: Ints | None, some: Ints | slice, n_groups: int) -> Ints:
    if amounts is None:
        return np.bincount(groups.ravel(), minlength=n_groups)
    sums = np.zeros(n_groups, dtype=np.intp)
    np.add.at(sums, groups.ravel(), amounts[None, some].repeat(len(groups), axis=0).ravel())
    return sums
