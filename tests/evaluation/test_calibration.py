import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss

from course_lib.errors import CourseError
from course_lib.evaluation import brier_score, reliability

P = [0.1, 0.1, 0.2, 0.3, 0.3, 0.7, 0.7, 0.8, 0.9, 0.9]
Y = [0, 0, 0, 1, 0, 0, 1, 1, 0, 1]
ROWS = st.lists(st.tuples(st.integers(0, 1), st.integers(0, 16)), min_size=1, max_size=40)


def test_ten_cases_by_hand():
    points = reliability(Y, P, n_bins=2)
    assert list(points.rows) == [5, 5]
    assert points.predicted == pytest.approx([1 / 5, 4 / 5])
    assert points.observed == pytest.approx([1 / 5, 3 / 5])
    assert brier_score(Y, P) == pytest.approx((0.64 + 1.44) / 10)


@given(ROWS, st.sampled_from([1, 2, 4, 8]), st.sampled_from(["uniform", "quantile"]))
def test_scikit_learn_agrees_even_on_the_edges_of_bins(rows, n_bins, strategy):
    y, p = [label for label, _ in rows], [sixteenths / 16 for _, sixteenths in rows]
    observed, predicted = calibration_curve(y, p, n_bins=n_bins, strategy=strategy)
    points = reliability(y, p, n_bins, strategy)
    assert points.observed == pytest.approx(observed)
    assert points.predicted == pytest.approx(predicted)
    assert brier_score(y, p) == pytest.approx(brier_score_loss(y, p, pos_label=1))


@pytest.mark.parametrize("measure", [brier_score, reliability])
@pytest.mark.parametrize(
    ("actual", "p", "advice"),
    [
        (["no", "yes"], [0.1, 0.9], "actual == 'yes'"),
        ([0, 1], [-1.5, 0.9], "holds -1.5"),
        ([0, 1], [0.5], "2 rows but probabilities has 1"),
    ],
)
def test_bad_columns_are_refused(measure, actual, p, advice):
    with pytest.raises(CourseError, match=advice):
        measure(actual, p)
