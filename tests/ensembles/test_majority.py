from itertools import combinations, product
from math import prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from pytest import approx

from course_lib.ensembles.majority import majority_error
from course_lib.ensembles.variance import bias_and_variance, disagreement
from course_lib.errors import CourseError

shares = st.floats(0, 1)


def test_votes_worked_by_hand():
    assert majority_error(3, 0.3) == approx(0.189 + 0.027)
    assert majority_error(5, 0.2) == approx(0.0512 + 0.0064 + 0.00032)
    assert majority_error(1001, 0.3, correlation=0.5) == approx(0.15)


@given(st.sampled_from([1, 3, 5, 7]), shares)
def test_the_error_adds_up_every_way_to_lose(n, error):
    lost = (wrong for wrong in product([0, 1], repeat=n) if sum(wrong) > n / 2)
    chances = (prod(error if each else 1 - error for each in wrong) for wrong in lost)
    assert majority_error(n, error) == approx(sum(chances))


def test_the_share_of_copied_rows_is_the_correlation():
    random = np.random.default_rng(0)
    wrong = random.random((5, 100_000)) < 0.3
    wrong = np.where(random.random(100_000) < 0.4, wrong[0], wrong)
    assert np.corrcoef(wrong)[1, 2] == approx(0.4, abs=0.01)
    assert majority_error(5, 0.3, 0.4) == approx(np.mean(wrong.sum(axis=0) > 2), abs=0.005)


@pytest.mark.parametrize(
    ("given", "named"),
    [((4, 0.3), "odd"), ((0, 0.3), "n_voters"), ((3, 30), "error"), ((3, 0.3, -1), "correlation")],
)
def test_bad_voters_are_refused(given, named):
    with pytest.raises(CourseError, match=named):
        majority_error(*given)


def test_bias_and_variance_by_hand():
    assert bias_and_variance(np.array([[0.2], [0.6]]), np.array([0.9])) == approx((0.25, 0.04))


@given(arrays(float, (4, 3), elements=shares), arrays(float, 3, elements=shares))
def test_bias_and_variance_add_up_to_the_squared_error(predicted, truth):
    assert sum(bias_and_variance(predicted, truth)) == approx(np.mean((predicted - truth) ** 2))


@given(arrays(int, (4, 6), elements=st.integers(0, 1)))
def test_disagreement_is_the_mean_over_pairs(said):
    assert disagreement(said) == approx(np.mean([a != b for a, b in combinations(said, 2)]))
