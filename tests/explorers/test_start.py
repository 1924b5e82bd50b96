"""Lesson 0's pictures, against counts from the table and against scikit-learn."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import GridSearchCV, cross_val_score, train_test_split
from sklearn.tree import DecisionTreeClassifier

from course_lib.explorers.start import DepthExplorer, FirstRuleExplorer, training_penguins
from course_lib.explorers.surface import Touch
from course_lib.figures.canvas import Canvas
from course_lib.figures.regions import Regions
from course_lib.figures.start import (
    draw_close_up,
    draw_folds,
    draw_search,
    draw_split,
    draw_tree_and_regions,
    paint_tree,
)

X, Y = training_penguins()


@pytest.fixture(scope="module")
def rule():
    return FirstRuleExplorer()


@given(x=st.floats(173, 231))
def test_the_dragged_rule_counts_every_penguin_once(rule, x):
    rule.touch(Touch("drag", "line", x, 18))
    limit = rule.work.value
    assert abs(limit + 0.5 - x) <= 0.5
    said = (X["flipper length (mm)"] > limit).map({True: "Gentoo", False: "Adelie"})
    assert f"right for {(said == Y).sum()} of the 256" in rule.current.caption


def test_the_best_limit_is_as_good_as_a_tree_of_one_question(rule):
    expected = DecisionTreeClassifier(max_depth=1).fit(X, Y).score(X, Y)
    assert f"{expected:.1%}" in rule.move(limit=rule.work.stages["the best"]).caption


@pytest.mark.parametrize("depth", [1, 3, 13])
def test_each_depth_is_judged_on_rows_that_it_was_not_fitted_on(depth):
    X_fit, X_valid, y_fit, y_valid = train_test_split(X, Y, stratify=Y, random_state=0)
    tree = DecisionTreeClassifier(max_depth=depth, random_state=0).fit(X_fit, y_fit)
    caption = DepthExplorer().move(depth=depth).caption
    assert f"**{tree.score(X_fit, y_fit):.1%}** of its training rows" in caption
    assert f"**{tree.score(X_valid, y_valid):.1%}** of the validation rows" in caption


def test_the_painted_regions_are_the_trees_predictions(monkeypatch):
    tree, canvas, painted = DecisionTreeClassifier(random_state=0), Canvas(), []
    regions = Regions(canvas, canvas.axes[0], X, Y, resolution=40)
    monkeypatch.setattr(regions, "paint", painted.append)
    paint_tree(regions, tree.fit(X.to_numpy(), Y))
    assert regions.classes[painted[0]].tolist() == tree.predict(regions.grid).tolist()


def test_a_drawn_tree_asks_the_fitted_trees_questions():
    tree = DecisionTreeClassifier(max_depth=1).fit(X, Y)
    alt = draw_tree_and_regions(tree, X, Y).alt
    assert "1 Adelie; 2 Gentoo; flipper length (mm) ≤ 206.5?" in alt


def test_a_close_up_gives_the_accuracy_on_every_row():
    tree = DecisionTreeClassifier(max_depth=1).fit(X, Y)
    assert f"{202 / 256:.1%}" in draw_close_up(tree, X, Y, ["Adelie", "Chinstrap"]).alt


def test_a_validation_curve_shows_the_cross_validated_scores():
    tree = DecisionTreeClassifier(max_depth=4, random_state=0)
    search = GridSearchCV(tree, {"max_depth": [1, 4]}, return_train_score=True).fit(X, Y)
    assert draw_search(search).alt.endswith(f"and {cross_val_score(tree, X, Y).mean():.1%}")


def test_the_diagrams_state_the_numbers_that_they_are_given():
    assert "mean of 70.0%" in draw_folds([0.5, 0.7, 0.9]).alt
    alt = draw_split(list("abab"), list("ab"), list("bab")).alt
    assert [part.split()[0] for part in alt.split("; ")] == ["4", "2", "3"]
