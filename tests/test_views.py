"""`draw` and `explain` say which arguments a subject's view takes."""

import pytest

from course_lib import draw, explain
from course_lib.bayes import NaiveBayes
from course_lib.errors import CourseError
from course_lib.linear import LogisticRegression

X, Y = [[1.0], [2.0], [4.0], [6.0]], ["a", "a", "b", "b"]


def test_an_option_of_another_model_is_named():
    with pytest.raises(CourseError, match="NaiveBayes takes only row, attribute; leave out 'full'"):
        explain(NaiveBayes().fit(X, Y), full=True)


def test_a_row_is_refused_by_a_drawing_that_shows_none():
    with pytest.raises(CourseError, match="takes nothing else; leave out the extra argument"):
        draw(LogisticRegression().fit(X, Y), X[0])
