"""The drawings of lesson 5, against sums done by hand."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from course_lib import datasets
from course_lib.ensembles import Bagging
from course_lib.errors import CourseError
from course_lib.figures.canvas import Canvas
from course_lib.figures.ensembles import boundaries, members, node_draws, targets, votes


def six_students(fail="Fail"):
    results = [fail, fail, "Pass", "Pass", fail, "Pass"]
    return Bagging(n_estimators=3, random_state=0).fit({"Hours": [1, 2, 3, 4, 5, 6]}, results)


def test_only_mistakes_that_meet_are_lost():
    picture = votes.draw_mistakes({"Team": [[1, 4, 7], [2, 4, 7], [3, 6, 7]]})
    assert "the vote gets 2 wrong" in picture.alt
    assert picture.svg.count(">✗<") == 9 + 2


def test_the_curves_state_the_error_of_the_vote():
    assert "probability 0.216" in votes.draw_majority(3, 0.3).alt
    assert "0.300 at correlation 1, 0.150 at correlation 0.5" in votes.draw_correlation(0.3).alt


def test_the_inside_of_three_trees():
    bag = six_students()
    samples, left_out = members.draw_samples(bag), members.draw_out_of_bag(bag)
    assert "Sample 3 drew [2, 4, 5, 5, 5, 5] and left out [1, 3, 6]" in samples.alt
    assert "5 of the 6 rows have a vote. It is wrong for rows [3, 5, 6]" in left_out.alt
    trees = members.draw_members(bag, {"Hours": 2.8})
    assert trees.alt.endswith("Tree 1 votes Pass. Tree 2 votes Pass. Tree 3 votes Fail.")
    assert max(samples.width, left_out.width, trees.width) <= 600


def test_a_node_chooses_only_among_the_attributes_that_it_drew():
    columns = {"Perfect": "yyyn", "Fair": "yynn", "Poor": "ynyy", "Result": "PPPF"}
    sample = pd.DataFrame({name: list(values) for name, values in columns.items()})
    picture = node_draws.draw_node_draws(sample, [["Poor", "Fair"], ["Poor", "Perfect"]])
    assert picture.alt == (
        "The node of rows 0, 1, 2, 3 compares Poor 0.333, Fair 0.250, and splits on Fair. "
        "The node of rows 2, 3 compares Poor 0.500, Perfect 0.000, and splits on Perfect."
    )
    assert picture.svg.count("not drawn") == 2


def test_each_target_has_its_own_title():
    svg = targets.draw_targets().svg
    for bias in ("low", "high"):
        assert f"{bias} bias, low variance" in svg
        assert f"{bias} bias, high variance" in svg


def test_a_class_name_stays_text():
    assert "votes &lt;b&gt;" in members.draw_members(six_students("<b>"), {"Hours": 1}).svg


def test_a_big_model_is_refused():
    model = Bagging(random_state=0).fit(*boundaries.training_set(0))
    with pytest.raises(CourseError, match="10 members and 150 rows"):
        members.draw_samples(model)


def test_a_boundary_goes_round_its_region():
    canvas = Canvas()
    regions = boundaries.moons_panel(canvas, canvas.axes[0], "")
    x1, x2 = regions.grid.T
    line = boundaries.boundary(regions, ((x1 > 1.1) & (x2 > 0.8)).astype(int)).T
    ends = line[~np.isnan(line[:, 0])]
    assert ends == approx(np.array([[1.1, 0.8], [2.2, 0.8], [1.1, 0.8], [1.1, 1.6]]))


def test_the_true_probability_is_the_share_of_class_b():
    table = datasets.moons(4000, boundaries.NOISE, seed=99)
    p = boundaries.true_probability(table[["x1", "x2"]].to_numpy())
    for low in (0, 0.25, 0.5, 0.75):
        band = (low <= p) & (p < low + 0.25)
        assert np.mean(table["class"][band] == "B") == approx(p[band].mean(), abs=0.06)
