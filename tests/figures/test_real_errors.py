import numpy as np

from course_lib.figures.evaluation.errors import draw_confused, draw_trade_off


def test_thresholds_and_rivals_are_placed_by_their_counts():
    actual, probabilities = np.array([True, True, False, False]), np.array([0.9, 0.4, 0.5, 0.1])
    alt = draw_trade_off(actual, probabilities, [0.5, 0.4], {"perfect": actual}).alt
    assert "threshold 0.5: recall 0.500, precision 0.500" in alt
    assert "threshold 0.4: recall 1.000, precision 0.667" in alt
    assert "perfect: recall 1.000, precision 1.000" in alt


def test_only_the_chosen_mistake_is_shown():
    actual, predicted = np.array([8, 8, 8, 8, 1, 1]), np.array([8, 8, 8, 1, 8, 3])
    picture = draw_confused(np.arange(24.0).reshape(6, 2, 2), actual, predicted, (8, 1), n=2)
    assert picture.alt.endswith(
        "2 of the 3 with 8 predicted as 8; 1 of the 1 with 8 predicted as 1; "
        "0 of the 0 with 1 predicted as 1."
    )
