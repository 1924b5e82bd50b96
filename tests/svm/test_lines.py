"""A boundary that is placed by hand."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from course_lib.errors import CourseError
from course_lib.svm.examples import arrays, motors, signs
from course_lib.svm.margins import line_through

X, CONDITIONS = arrays(motors())
Y = signs(CONDITIONS)
PLACES = st.tuples(st.integers(0, 10), st.integers(0, 9))


def test_a_level_line_is_as_far_from_each_row_as_their_heights_differ():
    line = line_through([(9, 3.25), (0, 3.25)], X, Y)
    assert line.distances == pytest.approx([2.25, 0.25, 2.25, 1.25, 0.75, 3.75, 3.75, 2.75])
    assert line.margin == pytest.approx(0.5)
    assert np.flatnonzero(line.touching).tolist() == [1]


def test_a_row_on_the_line_leaves_no_margin():
    line = line_through([(0, 3), (9, 3)], X, Y)
    assert (line.margin, np.flatnonzero(line.wrong).tolist()) == (0, [1])
    assert not line.touching.any()


@given(PLACES, PLACES)
def test_no_line_beats_the_margin_found_by_hand_whichever_end_comes_first(first, second):
    assume(first != second)
    line = line_through([first, second], X, Y)
    assert line.margin == pytest.approx(line_through([second, first], X, Y).margin)
    assert line.margin <= 4 + 1e-9
    assert np.array([first, second]) @ line.weights + line.bias == pytest.approx([0, 0], abs=1e-9)


def test_one_point_is_not_a_line():
    with pytest.raises(CourseError, match="two different points"):
        line_through([(1, 2), (1, 2)], X, Y)
