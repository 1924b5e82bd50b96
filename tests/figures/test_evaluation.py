import re
from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import norm
from sklearn.metrics import roc_auc_score

from course_lib.errors import CourseError
from course_lib.evaluation import roc_curve
from course_lib.explorers.evaluation.examples import ten_patients, two_hundred_patients
from course_lib.figures.evaluation import procedure, roc_ideas

SCORES = st.lists(st.sampled_from([0.2, 0.4, 0.6, 0.8]), min_size=1, max_size=4)


def texts(picture):
    return [unescape(text) for text in re.findall(r">([^<>]+)</text>", picture.data.decode())]


def test_the_ten_patients_have_three_strips():
    alt = roc_ideas.draw_trapeziums(ten_patients()).alt
    assert f"{1 / 12:.3f} + {7 / 48:.3f} + {4 / 6:.3f} = {43 / 48:.3f}" in alt


@settings(max_examples=8)
@given(SCORES, SCORES)
def test_the_squares_and_the_strips_add_up_to_the_area(positives, negatives):
    actual, scores = [1] * len(positives) + [0] * len(negatives), positives + negatives
    curve, area = roc_curve(actual, scores), roc_auc_score(actual, scores)
    squares = texts(roc_ideas.draw_pairs(curve))
    in_order = squares.count("1") + squares.count("½") / 2
    assert in_order == pytest.approx(area * len(positives) * len(negatives))
    strips = [t for t in texts(roc_ideas.draw_trapeziums(curve)) if re.fullmatch(r"\d\.\d{3}", t)]
    assert sum(map(float, strips)) == pytest.approx(area, abs=0.003)


@pytest.mark.parametrize("drawing", [roc_ideas.draw_pairs, roc_ideas.draw_trapeziums])
def test_a_long_curve_is_refused(drawing):
    with pytest.raises(CourseError, match=r"120 rows.*use draw\(curve\)"):
        drawing(two_hundred_patients())


def test_a_threshold_is_marked_at_its_rates():
    assert "0.7 at (0.17, 0.75)" in roc_ideas.draw_landmarks(ten_patients(), [0.7]).alt


def test_two_bells_have_the_area_of_their_samples():
    bell = norm.ppf([(at + 0.5) / 500 for at in range(500)])
    areas = [roc_auc_score([1] * 500 + [0] * 500, [*bell + gap, *bell]) for gap in (1, -2)]
    assert "AUC {:.2f}, {:.2f}".format(*areas) in roc_ideas.draw_separations([1, -2]).alt


def test_the_expected_costs_cross_at_the_threshold():
    assert "cross at 0.100" in roc_ideas.draw_break_even(20, 180).alt


def test_a_model_that_is_too_sure_understates_a_low_chance():
    said = re.findall(r"says (0\.\d+), and 30%", roc_ideas.draw_calibration_shapes().alt)
    calibrated, sure, timid = map(float, said)
    assert sure < calibrated == 0.3 < timid < 0.5


def test_each_round_holds_out_one_fold():
    words = texts(procedure.draw_nested(n_outer=4, n_inner=3))
    assert [words.count(use) for use in ("validate", "try settings", "fit")] == [4, 3, 12 + 6]
    assert texts(procedure.draw_rounds(3)).count("validate") == 3


def test_the_test_rows_reach_only_the_last_step():
    edges = unescape(procedure.draw_procedure().data.decode())
    assert re.findall(r"<title>Test rows->(\d)", edges) == ["5"]
