"""What lesson 05 says that the reader will see."""

import re

import numpy as np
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


def test_the_vote_beats_one_tree_and_has_a_shorter_boundary(built):
    explorer = built(ensembles.VoteExplorer)
    assert bold(explorer, trees=100)[0] < 100 * explorer.alone - 1
    tree, vote = (np.nansum(abs(np.diff(edge.get_xydata(), axis=0))) for edge in explorer.edges)
    assert vote < 0.8 * tree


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
