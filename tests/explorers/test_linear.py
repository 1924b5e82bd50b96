"""What lesson 1 says the reader will see."""

import numpy as np
import pytest

from course_lib.explorers import linear
from course_lib.linear import LogisticRegression


def test_the_curve_crosses_a_half_at_minus_b_over_w():
    explorer = linear.SigmoidExplorer()
    assert "**2.50** hours" in explorer.move(w=2, b=-5).caption
    assert "flat" in explorer.move(w=0).caption


def test_a_high_threshold_misses_nobody_who_fails():
    caption = linear.PassThresholdExplorer().move(threshold=0.85).caption
    assert "**0** predicted to pass but failed, and **7** predicted to fail" in caption


@pytest.mark.parametrize("species", [2, 3])
def test_the_penguins_lines_lie_at_a_tie_and_at_nine_tenths(species):
    explorer = linear.PenguinBoundaryExplorer()
    explorer.move(C=0.1, species=species)
    _, panel, train, _ = explorer.problems[species]
    model = LogisticRegression(0.1).fit(*train)

    def ranked(line):
        points = line.get_xydata()
        return np.sort(model.predict_proba(points[np.isfinite(points[:, 0])]))

    tied, sure = ranked(panel.boundary), ranked(panel.sure)
    assert tied[:, -1] == pytest.approx(tied[:, -2], abs=0.02)
    assert sure[:, -1] == pytest.approx(0.9, abs=0.005)


def test_the_best_curve_by_hand():
    assert "**0.484**" in linear.LogLossExplorer().move(w=1.1, b=-2.7).caption


def test_learning_rates_crawl_arrive_bounce_and_diverge():
    losses = {rate: path.losses for rate, path in linear.DescentExplorer().paths.items()}
    assert losses[0.1][-1] > 0.51
    assert losses[1][-1] < 0.485
    assert abs(losses[2][-1] - losses[2][-2]) > 0.1
    assert (losses[5] > losses[5][0]).mean() > 0.5
