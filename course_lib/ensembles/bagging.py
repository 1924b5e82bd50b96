"""Bagging (Breiman, 1996) and random forests (Breiman, 2001): train on resamples, then vote."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from numbers import Integral

import numpy as np

from course_lib.arrays import Floats, Ints, first_best
from course_lib.encoding import Schema, Table
from course_lib.ensembles.base import EnsembleClassifier, check_member, with_progress
from course_lib.ensembles.members import Members, ModelMembers, TreeMembers, seeded_copy
from course_lib.errors import CourseError, check_choice, check_number, check_whole
from course_lib.models import Classifier, Training
from course_lib.trees.cart import CART, MaxFeatures
from course_lib.trees.chance import Seeds, bootstraps, shuffles, tree_seeds
from course_lib.trees.grower import assemble
from course_lib.trees.lists import ClassList
from course_lib.trees.pruning import prune
from course_lib.trees.tree import side_by_side

ROWS_AT_ONCE = 120_000
"""Trees grow together in groves of about this many rows in all."""


class Bagging(EnsembleClassifier):
    """Copies of any course classifier (by default CART), each trained on a bootstrap sample.

    The members vote, and a probability is a share of the votes. With `voting="soft"` their
    probabilities are averaged, as in scikit-learn. Gaps and categories are left to the members.
    Out-of-bag figures are worked out when first asked for, or during `fit` if `oob_score` is set.
    """

    members_: Members

    def __init__(
        self,
        estimator: Classifier | None = None,
        n_estimators: int = 10,
        max_samples: float | None = None,
        bootstrap: bool = True,
        voting: str = "hard",
        oob_score: bool = False,
        random_state: int | None = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.max_samples = max_samples
        self.bootstrap = bootstrap
        self.voting = voting
        self.oob_score = oob_score
        self.random_state = random_state

    def _fit(self, training: Training) -> None:
        check_choice("voting", self.voting, ["hard", "soft"])
        check_choice("bootstrap", self.bootstrap, [True, False])
        self._size, self._with_replacement = self._sample_size(len(training.y)), self.bootstrap
        self._seeds = tree_seeds(self.random_state, self.n_estimators)
        self.n_estimators_, template = self.n_estimators, self._template()
        if isinstance(template, CART):
            self.members_ = self._grow_together(template, training)
        else:
            self.members_ = self._fit_one_by_one(template, training)
        if self.oob_score:
            _ = self.oob_score_

    def _fit_one_by_one(self, template: Classifier, training: Training) -> ModelMembers:
        members = []
        for i in with_progress(range(self.n_estimators), self):
            sample = training.take(self._draw(self._seeds[[i]])[0])
            present, y = np.unique(sample.y, return_inverse=True)
            # A sample of one class has nothing to learn: a single leaf predicts that class.
            member = seeded_copy(template, int(self._seeds[i])) if len(present) > 1 else CART()
            members.append(
                member.fit_encoded(replace(sample, y=y, classes=sample.classes[present]))
            )
        return ModelMembers(members, training, self.voting == "soft")

    def _grow_together(self, template: CART, training: Training) -> TreeMembers:
        """A row that a tree drew twice is one row of weight 2, so the columns are sorted once."""
        check_number("ccp_alpha", template.ccp_alpha)
        grower, groves = template.grower(training), []
        at_once = max(1, ROWS_AT_ONCE // len(training.y))
        for start in with_progress(range(0, self.n_estimators, at_once), self):
            seeds = self._seeds[start : start + at_once]
            levels = grower.grow(ClassList.at_roots(training.y, self._times_drawn(seeds)), seeds)
            grove = assemble(levels, grower.criterion, training.schema, training.classes)
            if template.ccp_alpha:
                trees = [grove.cut(roots=root) for root in grove.roots[:, None]]
                grove = side_by_side([prune(tree, template.ccp_alpha) for tree in trees])
            groves.append(grove)
        return TreeMembers(groves, template.unfitted_copy(), self.voting == "soft")

    @cached_property
    def estimators_(self) -> list[Classifier]:
        """The members, each a fitted model."""
        return self.members_.models(
            lambda i: replace(self.training_, weights=self.times_drawn_[i].astype(float))
        )

    @property
    def estimators_samples_(self) -> Ints:
        """The training rows that each member drew, in order: (member, draw)."""
        return self._draw(self._seeds[: self.n_estimators_])

    @cached_property
    def times_drawn_(self) -> Ints:
        """How often each member drew each row: (member, row). 0 means out of bag."""
        return self._times_drawn(self._seeds[: self.n_estimators_])

    @property
    def feature_importances_(self) -> Floats:
        """Each attribute's share of the impurity removed, averaged over the trees."""
        return self.members_.importances(np.ones(self.n_estimators_))

    def votes(self, X: Table) -> Floats:
        """The votes for each class: (row, class)."""
        return self.members_.count(self.schema_.encode(X))

    def ballots(self, X: Table) -> Floats:
        """What each member gives each class: (member, row, class)."""
        return np.array(list(self.members_.ballots(self.schema_.encode(X))))

    @property
    def oob_votes_(self) -> Floats:
        """For each training row, the votes of the members that did not draw it: (row, class)."""
        return self._out_of_bag[0]

    @property
    def oob_decision_function_(self) -> Floats:
        """`oob_votes_` as shares; NaN for a row that every member drew."""
        voters = self.oob_votes_.sum(axis=1, keepdims=True)
        return self.oob_votes_ / np.where(voters > 0, voters, np.nan)

    @property
    def staged_oob_error_(self) -> Floats:
        """The out-of-bag error after each member; NaN until some row has been left out."""
        return self._out_of_bag[1]

    @property
    def oob_error_(self) -> float:
        """The share of wrong out-of-bag votes, among the rows that some member left out."""
        if not self.oob_votes_.any():
            raise CourseError(
                "Every member drew every row, so no row is out of bag; use bootstrap=True, or "
                "more members."
            )
        return float(self.staged_oob_error_[-1])

    @property
    def oob_score_(self) -> float:
        return 1 - self.oob_error_

    @cached_property
    def _out_of_bag(self) -> tuple[Floats, Floats]:
        X, y = self.training_.X, self.training_.y
        votes, errors = np.zeros((len(y), len(self.classes_))), []
        judged = np.zeros(len(y), dtype=bool)
        for i, ballot in enumerate(self.members_.ballots(X)):
            left_out = self._times_drawn(self._seeds[[i]])[0] == 0
            votes += ballot * left_out[:, None]
            judged |= left_out
            wrong = (first_best(votes) != y) & judged
            errors.append(wrong.sum() / judged.sum() if judged.any() else np.nan)
        return votes, np.array(errors)

    def _predict_proba(self, matrix: Floats) -> Floats:
        votes = self.members_.count(matrix)
        votes /= self.n_estimators_
        return votes

    def _staged_proba(self, matrix: Floats) -> Iterator[Floats]:
        votes = np.zeros((len(matrix), len(self.classes_)))
        for n, ballot in enumerate(self.members_.ballots(matrix), start=1):
            votes += ballot
            yield votes / n

    def _keep_first(self, n: int) -> None:
        self.members_ = self.members_.first(n)

    def _template(self) -> Classifier:
        template = CART() if self.estimator is None else self.estimator
        check_member(template)
        return template

    def _learn_schema(self, X: Table) -> Schema:
        return self._template()._learn_schema(X)

    def _sample_size(self, n_rows: int) -> int:
        if self.max_samples is None:
            return n_rows
        if isinstance(self.max_samples, Integral):
            check_whole("max_samples", self.max_samples)
            check_number("max_samples", self.max_samples, 1, n_rows)
            return int(self.max_samples)
        check_number("max_samples", self.max_samples, 0, 1, above=True)
        return max(1, round(self.max_samples * n_rows))

    def _draw(self, seeds: Seeds) -> Ints:
        n_rows = len(self.training_.y)
        if self._with_replacement:
            return bootstraps(seeds, n_rows, self._size)
        return shuffles(seeds, n_rows)[:, : self._size]

    def _times_drawn(self, seeds: Seeds) -> Ints:
        n_rows = len(self.training_.y)
        cells = self._draw(seeds) + n_rows * np.arange(len(seeds))[:, None]
        return np.bincount(cells.ravel(), minlength=len(seeds) * n_rows).reshape(-1, n_rows)


class RandomForest(Bagging):
    """Bagged CART trees in which each node may use only `max_features` attributes, drawn anew.

    A tie between attributes goes to the one drawn first. Gaps and categories are as in `CART`.
    """

    def __init__(
        self,
        n_estimators: int = 100,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_split: int = 2,
        min_samples_leaf: int = 1,
        max_features: MaxFeatures = "sqrt",
        max_samples: float | None = None,
        bootstrap: bool = True,
        voting: str = "hard",
        oob_score: bool = False,
        random_state: int | None = None,
    ) -> None:
        super().__init__(
            None, n_estimators, max_samples, bootstrap, voting, oob_score, random_state
        )
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.max_features = max_features

    def _template(self) -> Classifier:
        limits = self.max_depth, self.min_samples_split, self.min_samples_leaf
        return CART(self.criterion, *limits, self.max_features)
