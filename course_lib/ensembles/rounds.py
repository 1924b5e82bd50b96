"""One round of gradient boosting, as the fit makes it and as a worked solution reads it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from course_lib.arrays import Bools, Floats, Ints
from course_lib.ensembles.losses import Loss
from course_lib.models import Training
from course_lib.trees.cart import CARTRegressor
from course_lib.trees.node import Node
from course_lib.trees.predict import Walker, descend
from course_lib.trees.tree import Tree


class FilledTree:
    """A round's tree, or its K trees side by side, with the training rows in the leaves."""

    def __init__(self, trees: Tree, X: Floats, weights: Floats | None) -> None:
        self.trees, self.weights = trees, weights
        n_trees = len(trees) - int(trees.n_children.sum())  # every node but a root is a child
        # Every pair of a tree and a row. The roots of one round are its first nodes: 0, 1, ...
        roots, rows = np.divmod(np.arange(n_trees * len(X)), len(X))
        self.leaf_of_each_row = Walker(trees, X).walk(rows, roots).reshape(n_trees, -1)

    def sums(self, amounts: Floats) -> Floats:
        """The sum of the rows' amounts at every node.

        Inner nodes need a step too, because a new row stops at one that has no branch for it.
        """
        weighted = amounts if self.weights is None else amounts * self.weights
        at_leaves = np.bincount(self.leaf_of_each_row.ravel(), weighted.ravel(), len(self.trees))
        return self.trees.sum_of_leaves(at_leaves)  # each node gets the total of those below it

    def with_values(self, values: Floats) -> Tree:
        """The trees, with these values in place of their nodes' mean residuals."""
        self.trees.value[:, 0] = values
        return self.trees


@dataclass(frozen=True)
class Leaf:
    """How a leaf came by its value: step_factor × residual_sum / curvature_sum."""

    node: Node
    rows: Ints  # the positions of its training rows
    residual_sum: float
    curvature_sum: float  # Σ p (1 - p); for squared error, the number of rows
    value: float  # before the learning rate shrinks it


@dataclass(frozen=True, repr=False)
class GradientRound:
    """Arrays are shaped (output, training row): one output, or one for each of 3+ classes."""

    number: int  # from 1
    training: Training
    loss: Loss
    learning_rate: float
    template: CARTRegressor
    grown: list[Tree]
    in_sample: Bools  # (row,): the rows that this round's trees were grown on
    scores: Floats  # before the round

    def __repr__(self) -> str:
        return f"<Round {self.number}: loss {self.loss_before:.4f} to {self.loss_after:.4f}>"

    @property
    def targets(self) -> Floats:
        """The numbers to predict; for classes, 1 or 0."""
        return self.loss.targets(self.training.y)

    @property
    def predictions(self) -> Floats:
        """Before the round: the scores themselves, or the probabilities that they stand for."""
        return self.loss.predictions(self.scores)

    @property
    def residuals(self) -> Floats:
        return self.targets - self.predictions

    @property
    def curvatures(self) -> Floats:
        return self.loss.curvatures(self.predictions)

    @cached_property
    def trees(self) -> list[CARTRegressor]:
        """Each output's tree, as a model fitted to the residuals. Leaves hold Newton steps."""
        rows = replace(self.training, classes=np.empty(0), weights=self._weights, target="step")
        pairs = zip(self.grown, self.residuals, strict=True)
        return [self.template.holding(tree, replace(rows, y=y)) for tree, y in pairs]

    @cached_property
    def ends(self) -> Ints:
        """The id of the node where each row ends."""
        return np.array([descend(tree, self.training.X)[1] for tree in self.grown])

    @property
    def steps(self) -> Floats:
        """What each tree predicts for each row, before the learning rate shrinks it."""
        return np.array([tree.value[at, 0] for tree, at in zip(self.grown, self.ends, strict=True)])

    @property
    def next_scores(self) -> Floats:
        return self.scores + self.learning_rate * self.steps

    @property
    def next_predictions(self) -> Floats:
        return self.loss.predictions(self.next_scores)

    @property
    def loss_before(self) -> float:
        return self._mean_loss(self.scores)

    @property
    def loss_after(self) -> float:
        return self._mean_loss(self.next_scores)

    def leaves(self, output: int = 0) -> list[Leaf]:
        """The leaves of one output's tree, from left to right."""
        weights, leaves = self._weights, []
        residuals, curvatures = self.residuals[output], self.curvatures[output]
        for node in Node(self.grown[output]).walk():
            if node.is_leaf:
                rows = np.flatnonzero((self.ends[output] == node.id) & (weights > 0))
                sums = weights[rows] @ residuals[rows], weights[rows] @ curvatures[rows]
                leaves.append(Leaf(node, rows, float(sums[0]), float(sums[1]), node.prediction))
        return leaves

    @property
    def _weights(self) -> Floats:
        weights = self.training.weights
        return np.where(self.in_sample, 1.0 if weights is None else weights, 0.0)

    def _mean_loss(self, scores: Floats) -> float:
        losses = self.loss.losses(self.targets, scores)
        return float(np.average(losses, weights=self.training.weights))
