"""The figures of lessons 06 and 07, against the sums by hand."""

import pandas as pd
import pytest

from course_lib import datasets
from course_lib.ensembles import AdaBoost, GradientBoosting, GradientBoostingRegressor
from course_lib.errors import CourseError
from course_lib.figures.ensembles.adaboost import draw_adaboost_rounds, draw_exponential_loss
from course_lib.figures.ensembles.boosting_flows import (
    draw_adaboost_flow,
    draw_gradient_flow,
    draw_sum_of_stumps,
)
from course_lib.figures.ensembles.residuals import draw_boosted, draw_gradient_round
from course_lib.figures.ensembles.slopes import draw_loss_slopes

HOURS = pd.DataFrame({"$Hours$": range(1, 7)})
RESULTS, MARKS = ["Fail", "Fail", "Pass", "Pass", "Fail", "Pass"], [30, 40, 60, 70, 70, 90]
MOONS = datasets.moons(40, 0.2)
POINTS = MOONS[["x1", "x2"]], MOONS["class"]


def test_three_rounds_as_bars_and_the_loss_of_the_first():
    model = AdaBoost().fit(HOURS, RESULTS)
    picture = draw_adaboost_rounds(model)
    assert "ε = 0.200, α = 0.693. Round 3: ε = 0.188, α = 0.733. Together: 0 of 6" in picture.alt
    assert ">$Hours$<" in picture.svg
    assert "lowest, 0.745, at α = 0.805" in draw_exponential_loss(model.rounds_[0]).alt  # √5 / 3


def test_one_round_as_points():
    alt = draw_adaboost_rounds(AdaBoost(n_estimators=1).fit(*POINTS)).alt
    assert alt.endswith("ε = 0.150, α = 0.867. Together: 6 of 40 wrong.")  # half of ln(34/6)


def test_a_round_of_the_marks():
    picture = draw_gradient_round(GradientBoostingRegressor(2, 0.5, 1).fit(HOURS, MARKS), 2)
    assert "MSE 165.6" in picture.alt
    assert "leaves −4.75 and +23.75. F₂ = F₁ + 0.5 h₂: MSE 81.0" in picture.alt
    assert ">−17.5<" in picture.svg


def test_the_marks_as_a_sum_of_stumps():
    picture = draw_sum_of_stumps(GradientBoostingRegressor(3, 0.5, 1).fit(HOURS, MARKS))
    assert picture.alt.startswith("The first guess is 60. Stump 1 gives −25 where $Hours$ ≤ 2.5.")
    assert picture.alt.endswith("Stump 2 gives 23.75 where $Hours$ > 5.5.")
    assert picture.width <= 600


def test_probabilities_and_regions_after_some_rounds():
    picture = draw_boosted(GradientBoosting(1, 0.5, 1).fit(HOURS, RESULTS), [0, 1])
    assert "log loss 0.693" in picture.alt
    assert ">−0.62<" in picture.svg  # 0 - σ(0.5)
    assert ">x₂<" in draw_boosted(GradientBoosting(2).fit(*POINTS), [2]).svg


def test_the_slopes_of_a_prediction_that_is_too_high():
    assert "slope 20, so r = −20. Absolute" in draw_loss_slopes(40, 60).alt
    assert draw_loss_slopes(40, 60).alt.endswith("slope 1, so r = −1.")


@pytest.mark.parametrize("draw", [draw_adaboost_flow, draw_gradient_flow])
def test_a_flow_fits_a_phone_and_each_model_feeds_the_next(draw):
    picture = draw()
    assert picture.width <= 600
    assert "model 1&#45;&gt;rows 2" in picture.svg


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: draw_adaboost_rounds(AdaBoost().fit(HOURS, list("aabbcc"))), "two classes"),
        (lambda: draw_gradient_round(GradientBoosting(1).fit(HOURS, RESULTS), 1), "regressor"),
        (lambda: draw_boosted(GradientBoosting(1).fit(HOURS, RESULTS), [2]), "rounds"),
        (lambda: draw_boosted(GradientBoosting(1).fit(HOURS, list("aabbcc")), [1]), "two classes"),
        (lambda: draw_sum_of_stumps(GradientBoostingRegressor(1).fit(HOURS, MARKS)), "max_depth=1"),
        (lambda: draw_loss_slopes(3, 3), "differs"),
    ],
)
def test_what_cannot_be_drawn_is_refused(call, words):
    with pytest.raises(CourseError, match=words):
        call()
