"""The numbers that the explorers of lessons 03 and 04 state, and the claims made about them."""

import re

import numpy as np
import pytest

from course_lib import datasets
from course_lib.errors import CourseError
from course_lib.explorers import trees
from course_lib.figures.canvas import Canvas
from course_lib.figures.palette import class_styles
from course_lib.figures.sketch import TreeSketch
from course_lib.trees import CART, CHAID, SLIQ, SPRINT


def bold_numbers(frame):
    return [float(found) for found in re.findall(r"\*\*(\d[\d.]*)", frame.caption)]


def test_tickets_fool_the_gain_from_100_on_and_never_the_ratio():
    explorer = trees.ManyValuesExplorer()
    for k in explorer.N_VALUES:
        picks = re.findall(r"\*\*(.+?)\*\*", explorer.move(k=k).caption)
        assert picks == ["ticket" if k >= 100 else "thallium scan", "thallium scan"]
    assert r"\frac{0.995}{8.243}" in explorer.current.caption  # H(164, 139) and log2(303)


def test_depth_and_pruning_give_the_errors_that_the_lesson_quotes():
    depth, pruning = trees.DepthExplorer(), trees.PruningExplorer()
    assert bold_numbers(depth.move(depth=3)) == [6, 23.0, 26.7]
    assert bold_numbers(depth.move(depth=16)) == bold_numbers(pruning.current) == [49, 0, 39.6]
    assert bold_numbers(pruning.move(alpha=0.02)) == [5, 20.5, 29.6]
    assert depth.families[0.0].trees[-1].depth_ == 7


def test_five_rows_change_the_root_in_draw_6():
    explorer = trees.ResampleExplorer()
    assert "**flipper" in explorer.move(draw=0).caption
    assert "**0%**" in explorer.move(draw=1).caption
    assert "**bill" in explorer.move(draw=6).caption


def test_the_regression_tree_is_best_at_depth_3():
    test_errors = trees.RegressionTreeExplorer().errors[:, 1]
    assert test_errors.argmin() == 3
    assert test_errors[-1] > 2 * test_errors[3]


def test_hunts_tree_depends_on_the_order():
    explorer = trees.HuntExplorer()
    last = explorer.controls["step"].max
    leaves = [bold_numbers(explorer.move(step=last, first=name)) for name in explorer.models]
    assert leaves == [[10], [12], [9], [9]]


def test_merging_ends_in_the_groups_that_the_lesson_names():
    explorer = trees.MergeExplorer("max heart rate (bpm)")
    final = str(explorer.move(step=explorer.controls["step"].max).to_solution())
    assert "| ≤ 146 | 86 | 36 |" in final
    assert "stops at 3 groups" in final


@pytest.mark.parametrize("attribute", ["thallium scan", "major vessels", "sex"])
def test_each_group_is_one_block_of_the_picture(attribute):
    explorer = trees.MergeExplorer(attribute)
    for group in (group for stage in explorer.trial.rounds for group in stage.groups):
        assert np.ptp([explorer.lines.index(line) for line in group]) == len(group) - 1


def test_sliq_looks_each_entry_up_in_the_class_list():
    _, income, class_list, sums, _ = trees.SLIQExplorer().move(step=32).panels
    assert "| 50 | *1* |" in str(income)
    assert "| 1 | No | *N2* |" in str(class_list)
    assert "| Below | 0 | 1 |\n| Above | 1 | 2 |" in str(sums)
    assert "Cut at 55: Gini **0.333**" in str(sums)


def test_sprint_fills_the_row_table_and_then_divides_the_lists():
    explorer = trees.SPRINTExplorer()
    assert "Empty" in str(explorer.move(step=17).panels[2])
    assert "| 3 | N3 |" in str(explorer.move(step=18).panels[2])
    incomes = re.findall(r"\| (\d0) \|", str(explorer.move(step=19).panels[1]))
    assert incomes == ["50", "60", "80", "90", "20", "30", "40", "70"]


@pytest.mark.parametrize(
    ("kind", "model"), [(trees.SLIQExplorer, SLIQ), (trees.SPRINTExplorer, SPRINT)]
)
def test_the_lists_of_your_own_table_are_stepped_to_the_end(kind, model):
    X = [[1, 5], [1, 5], [2, np.nan], [3, 4], [3, 7], [4, 7]]
    explorer = kind(model().fit(X, list("abcabb")))
    captions = [explorer.move(step=at + 1).caption for at in range(len(explorer.moments))]
    assert ["The tree is grown" in caption for caption in captions].index(True) == len(captions) - 1


def test_a_model_that_cannot_be_shown_is_refused_with_the_mend():
    heart = datasets.heart_disease()
    X, y = heart.iloc[:, :-1], heart.iloc[:, -1]
    with pytest.raises(CourseError, match="up to 14 rows"):
        trees.SLIQExplorer(SLIQ(max_depth=1).fit(X, y))
    with pytest.raises(CourseError, match="Give a fitted SPRINT"):
        trees.SPRINTExplorer(CART(max_depth=1).fit(X, y))
    with pytest.raises(CourseError, match="chest pain"):
        trees.MergeExplorer("chest pane", CHAID(max_depth=1).fit(X, y))


def test_a_sketch_spaces_the_leaves_evenly_in_order():
    model, canvas = CART().fit([[1], [2], [3], [4], [5]], list("aabaa")), Canvas()
    TreeSketch(canvas, canvas.axes[0], class_styles("ab"), max_depth=2).show(model.tree_)
    *_, a, b = canvas.axes[0].lines
    assert a.get_xydata() == pytest.approx(np.array([[1 / 6, 1], [5 / 6, 2]]))
    assert b.get_xydata() == pytest.approx(np.array([[3 / 6, 2]]))
