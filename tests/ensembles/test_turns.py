"""Boosting with stumps that someone else places."""

import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx
from sklearn import ensemble

from course_lib.ensembles import AdaBoost, GradientBoostingRegressor
from course_lib.ensembles.turns import AdaBoostTurn, Cut, ResidualTurn
from course_lib.errors import CourseError

HOURS = np.arange(1.0, 7)[:, None]
PASSED, MARKS = [0, 0, 1, 1, 0, 1], [30, 40, 60, 70, 70, 90]


def residual_turn(X, y):
    return ResidualTurn(GradientBoostingRegressor(1, 0.5, max_depth=1).fit(X, y).round(1))


def test_the_second_round_of_the_six_students():
    turn = AdaBoostTurn(AdaBoost().fit(HOURS, PASSED)).accepting(Cut(0, 2.5))
    assert turn.weights == approx([0.1, 0.1, 0.1, 0.1, 0.5, 0.1])
    ginis = [0.36 / 0.9, 0.3 / 0.8, 0.04 / 0.3 + 0.2 / 0.7, 0.2 + 0.1 / 0.6, 0.28 / 0.9]
    assert [one.impurity for one in turn.candidates.values()] == approx(ginis)
    assert [turn.trying(cut).error for cut in turn.candidates] == approx([0.3] * 4 + [0.2])
    assert turn.best_cut == turn.nearest_cut(0, 99) == (0, 5.5)


def test_a_poor_stump_is_kept_with_a_small_vote():
    turn = AdaBoostTurn(AdaBoost().fit(HOURS, PASSED)).accepting(Cut(0, 3.5))
    assert turn.weights == approx([1 / 8, 1 / 8, 1 / 4, 1 / 8, 1 / 4, 1 / 8])
    assert turn.model.decision_function([[3], [4]]) == approx([-math.log(2) / 2, math.log(2) / 2])


def test_a_poor_cut_of_the_marks():
    turn = residual_turn(HOURS, MARKS).accepting(Cut(0, 1.5))
    assert turn.predict(HOURS) == approx([45, 63, 63, 63, 63, 63])
    assert turn.coming.residuals[0] == approx([-15, -23, -3, 7, 7, 27])


def test_the_best_cuts_give_scikit_learns_adaboost(numeric):
    turn = AdaBoostTurn(AdaBoost(n_estimators=1).fit(*numeric))
    for _ in range(4):
        turn = turn.accepting(turn.best_cut)
    theirs = ensemble.AdaBoostClassifier(n_estimators=4, random_state=0).fit(*numeric)
    assert turn.model.estimator_errors_ == approx(theirs.estimator_errors_)
    assert (turn.model.predict(numeric[0]) == theirs.predict(numeric[0])).all()


def test_the_best_cuts_give_scikit_learns_gradient_boosting(numeric):
    X, y = numeric[0][:, 1:], numeric[0][:, 0]
    turn = residual_turn(X, y)
    for _ in range(4):
        turn = turn.accepting(turn.best_cut)
    theirs = ensemble.GradientBoostingRegressor(n_estimators=4, learning_rate=0.5, max_depth=1)
    assert turn.predict(X) == approx(theirs.fit(X, y).predict(X))


def test_rows_that_cannot_be_cut_are_refused():
    turn = AdaBoostTurn(AdaBoost().fit([[1], [1], [1]], [0, 1, 1]))
    with pytest.raises(CourseError, match="two values"):
        turn.nearest_cut(0, 1)


ROWS = st.lists(st.tuples(st.integers(0, 6), st.integers(0, 1)), min_size=4, max_size=12)
PLACES = st.lists(st.floats(-1, 7), min_size=1, max_size=5)


@given(ROWS, PLACES)
def test_any_cuts_leave_the_weights_as_the_exponential_losses(rows, places):
    x, y = np.array(rows).T
    assume(len(set(x)) > 1 and len(set(y)) > 1)
    turn = first = AdaBoostTurn(AdaBoost(n_estimators=1).fit(x[:, None], y))
    for place in places:
        cut = first.nearest_cut(0, place)
        assume(turn.trying(cut).error > 0)
        turn = turn.accepting(cut)
    losses = np.exp(-(2 * y - 1) * turn.model.decision_function(x[:, None]))
    assert turn.weights == approx(losses / losses.sum())


@given(st.lists(st.integers(0, 100), min_size=6, max_size=6, unique=True), PLACES)
def test_no_cut_raises_the_squared_error_or_beats_the_best(marks, places):
    turn = residual_turn(HOURS, marks)
    for place in places:
        best = turn.trying(turn.best_cut)
        turn = turn.accepting(turn.nearest_cut(0, place))
        error = np.mean((marks - turn.predict(HOURS)) ** 2)
        assert best.loss_after - 1e-9 <= error <= best.loss_before + 1e-9
