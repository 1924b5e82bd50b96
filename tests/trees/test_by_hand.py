"""A tree built by hand is scored as scikit-learn would score it, and can equal the algorithm's."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier

from course_lib import datasets
from course_lib.trees import CART, ID3
from course_lib.trees.by_hand import Builder, Choice, choosing, without

TENNIS = datasets.play_tennis()


@st.composite
def tables(draw, numeric):
    """Small tables with ties, missing values and up to four classes."""
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    n = draw(st.integers(4, 30))
    X = pd.DataFrame({name: random.choice(list("pqr"), n) for name in "ab"})
    if numeric:
        X["c"], X["d"] = random.integers(0, 6, (2, n)) / 2
    y = random.integers(0, draw(st.integers(2, 4)), n)
    assume(len(set(y)) > 1)
    return X.mask(random.random(X.shape) < draw(st.sampled_from([0, 0.2]))), y


def test_the_offers_at_the_root_are_the_mutual_information():
    X, y = TENNIS.iloc[:, :-1], TENNIS.iloc[:, -1]
    root = Builder(ID3().fit(X, y)).root
    expected = [mutual_info_score(X[name], y) / np.log(2) for name in X]
    assert [offer.gain for offer in root.offers.values()] == pytest.approx(expected)
    assert root.ranking == [0, 2, 3, 1]
    assert [root.is_best(offer) for offer in root.offers.values()] == [True, False, False, False]


@pytest.mark.parametrize("kind", [ID3, CART])
@given(data=st.data())
def test_the_algorithms_choice_at_every_node_gives_its_tree(kind, data):
    model = kind().fit(*data.draw(tables(numeric=kind is CART)))
    builder = Builder(model)
    assert builder.as_model(builder.continued((), model.depth_ + 1)).rules() == model.rules()


@given(tables(numeric=True), st.lists(st.tuples(*[st.integers(0, 99)] * 3), max_size=8))
def test_any_choices_keep_every_row_and_predict_as_they_counted(table, steps):
    builder, plan = Builder(CART().fit(*table)), ()
    for node, attribute, cut in steps:
        places, j = list(builder.build(plan)), attribute % 4
        plan = choosing(plan, Choice(places[node % len(places)], j, cut / 33 if j > 1 else None))
    leaves = [node for node in builder.build(plan).values() if node.is_leaf]
    assert sum(leaf.weight for leaf in leaves) == len(table[1])
    assert all(leaf.weight for leaf in leaves)
    right = sum(leaf.counts.max() for leaf in leaves)
    assert builder.as_model(plan).score(*table) == pytest.approx(right / len(table[1]))


@pytest.mark.parametrize("threshold", [180.5, 206.5, 222.5])
def test_a_cuts_gain_is_scikit_learns(threshold):
    penguins = datasets.penguins().dropna(subset="flipper length (mm)")
    X, y = penguins[["flipper length (mm)"]], penguins["species"]
    theirs = DecisionTreeClassifier().fit(threshold < X, y).tree_
    left = np.average(theirs.impurity[1:], weights=theirs.n_node_samples[1:])
    root = Builder(CART().fit(X, y)).root
    offer, _ = root.divided(Choice((), 0, threshold))
    assert offer.gain == pytest.approx(theirs.impurity[0] - left)
    assert dict(zip(*root.sweep(0), strict=True))[threshold] == pytest.approx(left)
    assert root.is_best(offer) == (threshold == 206.5)


def test_moving_a_cut_keeps_those_below_and_changing_the_attribute_does_not():
    plan = (Choice((), 0, 1.5), Choice((1,), 1, 2.5), Choice((1, 0), 0, 3.5))
    assert choosing(plan, Choice((), 0, 0.5)) == (Choice((), 0, 0.5), *plan[1:])
    assert choosing(plan, Choice((), 1, 0.5)) == (Choice((), 1, 0.5),)
    assert without(plan, (1,)) == plan[:1]
