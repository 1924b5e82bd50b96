"""What lessons 06 and 07 say that the reader will see."""

import re

import numpy as np
import pytest
from pytest import approx

from course_lib.explorers import ensembles
from course_lib.explorers.surface import Touch


def bold(explorer, **values):
    """The numbers that the caption stresses, once the controls are moved."""
    return [float(n) for n in re.findall(r"\*\*(-?\d[\d.]*)", explorer.move(**values).caption)]


def press(explorer, label):
    next(button for button in explorer.extras if button.description == label).click()


def test_five_best_stumps_fit_the_moons():
    explorer, wrong = ensembles.AdaBoostExplorer(), []
    for _ in range(5):
        press(explorer, "Move to the best")
        yours, best, together = bold(explorer)
        assert yours == best
        wrong.append(together)
        press(explorer, "Accept this stump")
    assert wrong == [6, 8, 4, 1, 0]
    fourth = explorer.work.stages["round 4, best stump"]
    assert "wrong on 23 rows" in explorer.move(cuts=fourth).caption


def test_a_cut_snaps_between_rows_and_is_judged_beside_the_best():
    explorer = ensembles.AdaBoostExplorer([[1, 1], [2, 4], [3, 2], [4, 3], [5, 5]], list("aabba"))
    explorer.touch(Touch("drag", "Level cut", 0, 1.2))
    assert explorer.work.value == ((1, 1.5),)
    explorer.touch(Touch("press", None, 0, 4.4))  # the open picture moves the cut in hand
    assert explorer.work.value == ((1, 4.5),)
    assert bold(explorer) == [0.4, 0.2, 2]


@pytest.mark.parametrize(
    ("X", "y", "rounds", "words"),
    [
        ([[1, 1], [2, 3], [3, 2], [4, 4]], "aabb", 20, "no mistake"),
        ([[0, 0], [0, 1], [1, 0], [1, 1]], "abba", 20, "no better than guessing"),
        ([[1, 7], [2, 7], [3, 7], [4, 7]], "abab", 1, "Round 1 is the last"),
    ],
)
def test_a_stump_that_ends_boosting_is_explained(X, y, rounds, words):
    explorer = ensembles.AdaBoostExplorer(X, list(y), rounds)
    press(explorer, "Move to the best")
    press(explorer, "Accept this stump")
    assert words in str(explorer.error)
    assert len(explorer.work.value) == 1


def test_a_double_click_does_not_spend_a_round_on_the_same_cut():
    explorer = ensembles.AdaBoostExplorer()
    for _ in range(3):
        press(explorer, "Accept this stump")
    assert len(explorer.work.value) == 2
    assert "ε = 0.500, which is no better than guessing" in str(explorer.error)


def test_a_stump_with_almost_no_vote_is_refused():
    # At x1 = 100.5 each side has one row to spare: ε = 100/202, and α = ½ ln(102/100) < 0.01.
    X = [[row, row % 2] for row in range(202)]
    explorer = ensembles.AdaBoostExplorer(X, list("ab" * 101))
    press(explorer, "Accept this stump")
    assert "ε = 0.495, this stump is hardly better than guessing" in str(explorer.error)
    assert len(explorer.work.value) == 1


def test_a_cut_on_residuals_is_accepted_until_it_has_nothing_left_to_give():
    explorer = ensembles.ResidualExplorer()
    for _ in range(8):
        press(explorer, "Accept this stump")
    # Each fall is a quarter of the last: 16.8, 4.2, 1.05, 0.26, 0.066, and then too little.
    assert len(explorer.work.value) == 5 + 1
    assert "already close to 0 on both sides" in str(explorer.error)


def test_getting_every_row_right_is_announced():
    explorer = ensembles.AdaBoostExplorer()
    fourth, fifth = list(explorer.work.stages.values())[-2:]
    assert explorer.move(cuts=fourth).caption.startswith("Round 4.")
    assert explorer.move(cuts=fifth).caption.startswith("**With this stump, you get every training")
    press(explorer, "Accept this stump")
    assert explorer.current.caption.startswith("**Your accepted stumps get every training row")


def test_a_table_with_three_classes_and_a_missing_value():
    X = [[1, 1], [2, np.nan], [3, 2], [4, 4], [5, 3], [6, 6]]
    explorer = ensembles.AdaBoostExplorer(X, list("aabbcc"))
    first, *_, last = explorer.work.stages.values()
    assert bold(explorer, cuts=first)[1] == 0.333  # a stump can name only two of the three
    assert bold(explorer, cuts=last)[-1] == 0


def test_the_wrong_rows_always_end_with_half_the_weight():
    explorer = ensembles.ReweightExplorer()
    assert bold(explorer, n_wrong=4) == [0.693, 0.5]
    assert bold(explorer, n_wrong=10) == [0, 0.5]


def test_wrong_labels_take_the_weight_and_double_the_validation_error():
    explorer = ensembles.LabelNoiseExplorer()
    (early, _), (late, weight) = bold(explorer, share=0.1, rounds=30), bold(explorer, rounds=300)
    assert late > 1.8 * early
    assert weight == approx(40, abs=3)
    assert bold(explorer, share=0)[0] <= bold(explorer, rounds=30)[0]


def test_an_accepted_stump_halves_the_mean_residual_on_each_side():
    explorer = ensembles.ResidualExplorer()
    explorer.touch(Touch("drag", "Upright cut", 4000, 0))
    x, y = explorer.cars.x, explorer.cars.y.to_numpy()
    light = x <= explorer.work.value[0].threshold
    left = y - (y.mean() + np.where(light, y[light].mean(), y[~light].mean())) / 2
    yours, best = bold(explorer)
    assert best < yours == approx(np.mean(left**2), abs=0.05)
    press(explorer, "Accept this stump")
    assert explorer.dots.get_ydata() == approx(left)
    assert bold(explorer, cuts=explorer.work.stages["round 3, best stump"])[0] < y.var() / 2


def test_rate_trades_against_rounds():
    explorer = ensembles.LearningRateExplorer()
    assert re.findall(r"round (\d+)", explorer.side_by_side().alt) == ["2", "25", "250"]
    assert explorer.errors[1][1].min() > explorer.errors[0.1][1].min()


def test_the_score_starts_as_the_log_odds():
    explorer = ensembles.ScoreExplorer()
    assert "score is -0.66" in explorer.move(done=0).caption  # ln(28/54)
    assert bold(explorer, done=100) < bold(explorer, done=10)


def test_bag_deep_trees_and_boost_shallow_ones():
    explorer = ensembles.ContestExplorer()
    bagged_stumps, boosted_stumps = bold(explorer, depth=1)
    bagged_deep, boosted_deep = bold(explorer, depth=8)
    assert bagged_stumps > 1.8 * boosted_stumps
    assert boosted_deep > max(bagged_deep, boosted_stumps)
