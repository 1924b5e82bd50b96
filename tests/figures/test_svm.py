import numpy as np
import pandas as pd
import pytest

from course_lib import datasets, draw
from course_lib.errors import CourseError
from course_lib.figures import svm as figures
from course_lib.figures.canvas import Canvas
from course_lib.figures.svm import MarginPlot
from course_lib.svm import SVM


@pytest.mark.parametrize("standardise", [False, True])
def test_the_lines_and_rings_are_where_the_hand_puts_them(standardise):
    X, y, canvas = [[1, 1], [3, 3], [4, 4]], list("abb"), Canvas()
    plot = MarginPlot(canvas, canvas.axes[0], X, y)
    plot.show_model(SVM(kernel="linear", C=1000, standardise=standardise).fit(X, y))

    def sums(line):
        totals = line.get_xydata().sum(axis=1)
        return set(totals[~np.isnan(totals)].round(6))

    assert sums(plot.boundary) == {4}
    assert sums(plot.edges) == sums(plot.rings) == {2, 6}


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (datasets.moons(40), "the margin"),
        (datasets.blobs(40, classes=3), "drawn with rings"),
        (datasets.play_tennis(), "on the wrong side of 0"),
        (datasets.penguins(), "of the 344 rows are support vectors"),
    ],
)
def test_any_table_can_be_drawn(table, words):
    picture = draw(SVM(standardise=True).fit(table.iloc[:, :-1], table.iloc[:, -1]))
    assert words in picture.alt
    assert all(str(label) in picture.svg for label in table.iloc[:, -1].unique())


def test_names_show_as_typed():
    svg = draw(SVM().fit(pd.DataFrame({"x": [1, 3]}), ["_R&D <5", r"$5_a\b$"])).svg
    assert "_R&amp;D &lt;5" in svg
    assert r"$5_a\b$" in svg


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("draw_rival_lines", [], "P calls it healthy, Q calls it worn, R calls it worn"),
        ("draw_rival_margins", [], "Line R: margin 3.44"),  # motor 6 is 11 / √41 from it
        ("draw_deletions", [], "margin 4.00. All but motor 4: margin 5.00"),
        ("draw_geometry", [], "length of w: 4."),
        ("draw_guesses", [[4, 5], [4, 5, 6]], "Guess 4, 5: wrong. Guess 4, 5, 6: right."),
        ("draw_outlier", [0.2], "Hard margin: width 0.40. Soft margin: width 4.00"),
        ("draw_slack", [(7, 7), (6, 4), (3, 4)], "ξ = 0, ξ = 0.6, ξ = 1.5"),
        ("draw_floor", [], "D = 1.5. The floor D is highest at α = 2, where it equals"),
        ("draw_scores", [[-2, 0.5, -1.5, 3], list("aabb")], "1 lie inside the margin"),
        ("draw_scores", [[-2, 0.5, -1.5, 3], list("aabb")], "mistakes score -1.5, 0.5."),
        ("draw_digits", [np.eye(64)[:2], [3, 8], [7, 1]], "3 read as 7, 8 read as 1"),
        ("draw_rows", [pd.DataFrame([[1, -2, "a"], [3, 4, "b"]])], "0: (1, −2); 1: (3, 4)"),
        ("draw_feature_map", [], "x² = 2.5"),
        ("draw_feature_map", [], "x = −1.58 and x = 1.58"),
    ],
)
def test_a_diagram_has_the_numbers_of_the_sum_by_hand(name, arguments, words):
    assert words in getattr(figures, name)(*arguments).alt


def test_a_guess_with_a_needless_or_an_unknown_motor_is_not_right():
    assert "Guess 1, 4, 5, 6: wrong" in figures.draw_guesses([1, 4, 5, 6]).alt
    with pytest.raises(CourseError, match="motors, 1 to 8"):
        figures.draw_guesses([4, 9])


def test_machines_stand_side_by_side_under_their_titles():
    model = SVM(kernel="linear", C=1000).fit([[1, 1], [3, 3], [4, 4]], list("abb"))
    picture = figures.draw_machines(dict.fromkeys(["$a$", "b", "c"], model), columns=2)
    assert "$a$" in picture.svg
    assert "c: 2 of 3 rows are support vectors" in picture.alt
    validation = [[0, 0], [1, 2], [2, 3], [5, 5]], list("aaab")  # the boundary is x₁ + x₂ = 4
    assert "validation: 75%" in figures.draw_machines({"a": model}, validation=validation).svg
    for models in ({}, {"one attribute": SVM().fit([1, 2], ["a", "b"])}):
        with pytest.raises(CourseError, match="two numeric attributes"):
            figures.draw_machines(models)


def test_scores_and_digits_must_match_their_rows():
    with pytest.raises(CourseError, match="exactly two classes"):
        figures.draw_scores([1, 2, 3], list("abc"))
    with pytest.raises(CourseError, match="64 pixels"):
        figures.draw_digits(np.eye(3), [1, 2, 3], [1, 2, 3])
