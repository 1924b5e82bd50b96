import numpy as np

from course_lib.figures.evaluation.errors import draw_confused


def test_only_the_chosen_mistake_is_shown():
    actual, predicted = np.array([8, 8, 8, 8, 1, 1]), np.array([8, 8, 8, 1, 8, 3])
    picture = draw_confused(np.arange(24.0).reshape(6, 2, 2), actual, predicted, (8, 1), n=2)
    assert picture.alt.endswith(
        "2 of the 3 with 8 predicted as 8; 1 of the 1 with 8 predicted as 1; "
        "0 of the 0 with 1 predicted as 1."
    )
