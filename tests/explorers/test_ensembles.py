"""What lessons 05 to 07 say that the reader will see."""

import re

import pytest

from course_lib.explorers import ensembles
from course_lib.models import Model


def bold(explorer, **values):
    """The numbers that the caption stresses, once the controls are moved."""
    return [float(n) for n in re.findall(r"\*\*(-?\d[\d.]*)", explorer.move(**values).caption)]


@pytest.fixture
def built(monkeypatch):
    """Build an explorer, and from then on let any fit fail."""

    def build(kind, *table):
        explorer = kind(*table)
        monkeypatch.setattr(Model, "fit", lambda *_: pytest.fail("A control refitted a model."))
        return explorer

    return build


def test_about_37_percent_are_out_of_bag():
    explorer = ensembles.BootstrapExplorer()
    left_out = [bold(explorer, n=200, sample=sample)[0] for sample in range(1, 21)]
    assert sum(left_out) / 20 / 200 == pytest.approx(0.367, abs=0.02)
    assert "= 25.0%" in explorer.move(n=2).caption


def test_the_vote_beats_the_average_tree(built):
    explorer = built(ensembles.VoteExplorer)
    assert bold(explorer, trees=100)[0] == pytest.approx(100 / 7, abs=0.5)
    assert explorer.alone.mean() == pytest.approx(1 / 6, abs=0.005)


def test_the_out_of_bag_error_is_near_the_test_error(built):
    training, test, out_of_bag = built(ensembles.OutOfBagExplorer).errors
    assert training[-1] == 0
    assert test[-1] - out_of_bag[-1] == pytest.approx(0.02, abs=0.005)


def test_fewer_attributes_give_worse_trees_and_a_better_vote(built):
    explorer = built(ensembles.ForestExplorer)
    (tree_13, vote_13), (tree_1, vote_1) = bold(explorer, size=13), bold(explorer, size=1)
    assert (round(tree_1 - tree_13), round(vote_13 - vote_1)) == (2, 4)


def test_importances_mislead(built):
    explorer = built(ensembles.ImportanceExplorer)
    plain, copy = explorer.importances.values()
    noise, coin, absent = plain[0, 13:]
    assert (plain[0, :13] < noise).sum() > 13 / 2
    assert absent == 0 < coin < noise / 2
    assert plain[1, 13:].max() < 0.005
    assert (copy[:, explorer.copied] < 0.9 * plain[:, explorer.copied]).all()


def test_five_stumps_fit_the_moons(built):
    explorer = built(ensembles.AdaBoostExplorer)
    assert bold(explorer, count=1) == [0.15, 0.867, 6]  # 6/40, and half of ln(34/6)
    assert not (explorer.model.rounds_[0].wrong & explorer.model.rounds_[1].wrong).any()
    assert explorer.model.rounds_[3].wrong.sum() > 20
    assert bold(explorer, count=5)[-1] == 0


def test_a_table_of_ones_own_that_one_stump_fits(built):
    explorer = built(ensembles.AdaBoostExplorer, [[1, 1], [2, 3], [3, 2], [4, 4]], list("aabb"))
    assert "0 of 4" in explorer.current.caption


def test_the_wrong_rows_always_end_with_half_the_weight():
    explorer = ensembles.ReweightExplorer()
    assert bold(explorer, n_wrong=4) == [0.693, 0.5]
    assert bold(explorer, n_wrong=10) == [0, 0.5]


def test_wrong_labels_take_the_weight_and_double_the_test_error(built):
    explorer = built(ensembles.LabelNoiseExplorer)
    (early, _), (late, weight) = bold(explorer, share=0.1, rounds=30), bold(explorer, rounds=300)
    assert late > 1.8 * early
    assert weight == pytest.approx(40, abs=3)


def test_residuals_start_as_the_variance_and_shrink(built):
    explorer = built(ensembles.ResidualExplorer)
    errors = [bold(explorer, done=done)[0] for done in (0, 1, 5, 30)]
    assert errors[0] == pytest.approx(explorer.cars.y.var(ddof=0), abs=0.05)
    assert errors == sorted(errors, reverse=True)


def test_rate_trades_against_rounds(built):
    errors = built(ensembles.LearningRateExplorer).errors
    assert [errors[rate][1].argmin() + 1 for rate in (1, 0.1, 0.01)] == [2, 25, 250]
    assert errors[1][1].min() > errors[0.1][1].min()


def test_the_score_starts_as_the_log_odds(built):
    explorer = built(ensembles.ScoreExplorer)
    assert "score is -0.66" in explorer.current.caption  # ln(28/54)
    assert bold(explorer, done=100) < bold(explorer, done=10)


def test_bag_deep_trees_and_boost_shallow_ones(built):
    explorer = built(ensembles.ContestExplorer)
    bagging, forest, boosting = bold(explorer, table="penguins", depth=1)
    assert min(bagging, forest) > 20 > 5 > boosting
    bagging, forest, boosting = bold(explorer, table="breast cancer", depth=8)
    assert boosting > max(bagging, forest)
