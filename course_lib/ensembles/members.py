"""The members of a voting ensemble. Trees are kept together, so that they can vote together."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import reduce
from itertools import accumulate

import numpy as np

from course_lib.arrays import Floats, Ints, first_best
from course_lib.ensembles.base import first_trees, tree_importances
from course_lib.errors import CourseError
from course_lib.models import Classifier, Training
from course_lib.trees.cart import CART
from course_lib.trees.model import TreeModel
from course_lib.trees.predict import Walker, total
from course_lib.trees.tree import Tree


@dataclass(frozen=True)
class TreeMembers:
    """CART trees, in groves. A ballot is 1 for one class, or if `soft` the probabilities."""

    groves: list[Tree]
    template: CART
    soft: bool = False

    def ballots(self, X: Floats) -> Iterator[Floats]:
        """Each member's ballot, shaped (row, class)."""
        for grove in self.groves:
            at_nodes = self._ballots_at_nodes(grove)
            for ends in Walker(grove, X).ends(grove.roots):
                yield at_nodes.take(ends, axis=0)

    def count(self, X: Floats, votes: Floats | None = None) -> Floats:
        """The sum of the ballots, each multiplied by its member's vote."""
        starts = accumulate((len(grove.roots) for grove in self.groves), initial=0)

        def count_of(grove: Tree, start: int) -> Floats:
            amounts = self._ballots_at_nodes(grove)
            if votes is not None:
                amounts = amounts * votes[start + grove.root_of, None]
            return total(grove, X, amounts)

        return reduce(np.add, map(count_of, self.groves, starts))

    def first(self, n: int) -> "TreeMembers":
        return replace(self, groves=first_trees(self.groves, n))

    def models(self, training_of: Callable[[int], Training]) -> list[Classifier]:
        trees = (grove.cut(roots=root) for grove in self.groves for root in grove.roots[:, None])
        return [self.template.holding(tree, training_of(i)) for i, tree in enumerate(trees)]

    def importances(self, votes: Floats) -> Floats:
        return tree_importances(self.groves, votes)

    def _ballots_at_nodes(self, grove: Tree) -> Floats:
        if self.soft:
            return np.ascontiguousarray(grove.value)
        return _one_hot(first_best(grove.value), len(grove.classes))


@dataclass(frozen=True)
class ModelMembers:
    """Any classifiers. One that was trained on a sample may know only some of the classes."""

    fitted: list[Classifier]
    training: Training
    soft: bool = False

    def ballots(self, X: Floats) -> Iterator[Floats]:
        classes = self.training.classes
        for model in self.fitted:
            known = classes.searchsorted(model.classes_)
            if self.soft:
                ballot = np.zeros((len(X), len(classes)))
                ballot[:, known] = model._predict_proba(X)
                yield ballot
            else:
                yield _one_hot(known[model._predict_codes(X)], len(classes))

    def count(self, X: Floats, votes: Floats | None = None) -> Floats:
        votes = np.ones(len(self.fitted)) if votes is None else votes
        ballots = zip(votes, self.ballots(X), strict=True)
        return sum((vote * ballot for vote, ballot in ballots), np.zeros((1, 1)))

    def first(self, n: int) -> "ModelMembers":
        return replace(self, fitted=self.fitted[:n])

    def models(self, training_of: Callable[[int], Training]) -> list[Classifier]:
        return self.fitted

    def importances(self, votes: Floats) -> Floats:
        trees = [model.tree_ for model in self.fitted if isinstance(model, TreeModel)]
        if len(trees) < len(self.fitted):
            raise NoImportancesError(
                "Only trees have impurity importances; use permutation_importance(model, X, y)."
            )
        return tree_importances(trees, votes)


class NoImportancesError(CourseError, AttributeError):
    """`feature_importances_` was asked of an ensemble whose members are not trees."""


Members = TreeMembers | ModelMembers


def seeded_copy(template: Classifier, seed: int) -> Classifier:
    """A new member. If it makes random choices, the ensemble's seed decides them."""
    member = template.unfitted_copy()
    return member.set_params(random_state=seed) if hasattr(member, "random_state") else member


def _one_hot(codes: Ints, n_classes: int) -> Floats:
    return np.eye(n_classes).take(codes, axis=0)
