"""The hands-on logistic regressions, against scikit-learn."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from course_lib.explorers.logistic_plane import (
    STUDENTS,
    MoveStudentsExplorer,
    PlaceBoundaryExplorer,
    separable_students,
)
from course_lib.explorers.surface import Touch

ROWS = np.array(STUDENTS)
STUDY, SLEEP = st.floats(0, 10), st.floats(2, 10)


def best_weights(students):
    rows = np.array(students)
    model = LogisticRegression(C=1e12, solver="newton-cholesky", tol=1e-10)
    (w1, w2), b = model.fit(rows[:, :2], rows[:, 2]).coef_[0], model.intercept_[0]
    return f"w = ({w1:.2f}, {w2:.2f}), b = {b:.2f}"


@pytest.fixture(scope="module")
def placing():
    return PlaceBoundaryExplorer()


@pytest.fixture(scope="module")
def moving():
    return MoveStudentsExplorer()


def test_the_grips_are_where_p_is_a_half_and_nine_tenths(placing):
    # Each 2 hours of sleep above 5 multiply the odds by 9.
    odds = 9 ** ((ROWS[:, 1] - 5) / 2)
    expected = log_loss(ROWS[:, 2], odds / (1 + odds))
    assert f"**{expected:.3f}**" in placing.move(line=((4, 5), (4, 7))).caption


def test_the_best_line_is_scikit_learns(placing):
    assert best_weights(STUDENTS) in placing.move(line=placing.work.stages["the best"]).caption


@given(handle=st.sampled_from(["centre", "tip"]), x=STUDY, y=SLEEP)
def test_no_drag_beats_the_lowest_loss(placing, handle, x, y):
    placing.touch(Touch("drag", handle, x, y))
    assert placing.error is None
    assert float(placing.current.caption.split("**")[1]) >= 0.352


def test_one_grip_cannot_be_dropped_on_the_other(placing):
    placing.move(line=((4, 5), (4, 7)))
    placing.touch(Touch("drag", "tip", 4, 5))
    assert placing.work.value == ((4, 5), (4, 7))


@pytest.mark.parametrize("result", [0, 1])
def test_an_added_student_gives_scikit_learns_weights(moving, result):
    moving.move(students=STUDENTS)
    moving.adding.value = result
    moving.touch(Touch("press", None, 9, 9))
    assert best_weights([*STUDENTS, (9, 9, result)]) in moving.current.caption


def test_separable_students_have_no_best_weights(moving):
    assert "without limit" in moving.move(students=moving.work.stages["the other twelve"]).caption


def test_the_last_of_a_class_stays(moving):
    moving.move(students=((1, 3, 0), (8, 8, 1)))
    moving.touch(Touch("remove", "0", 1, 3))
    assert "last fail" in str(moving.error)
    assert len(moving.work.value) == 2


@given(st.lists(st.tuples(st.integers(0, 10), st.integers(2, 10)), min_size=2, max_size=6))
def test_any_students_can_be_drawn_even_at_one_place(moving, places):
    students = tuple((*place, at % 2) for at, place in enumerate(places))
    frame = moving.move(students=students)
    assert "nan" not in frame.caption
    assert len(frame.panels[0].handles) == len(students)


def test_the_separable_students_leave_out_the_two_on_the_wrong_side():
    kept = {(study, sleep) for study, sleep, _ in separable_students().to_numpy()}
    assert {(study, sleep) for study, sleep, _ in STUDENTS} - kept == {(6, 6), (2.5, 6.5)}
