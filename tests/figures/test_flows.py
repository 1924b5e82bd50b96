import pytest

from course_lib.figures.ensembles import flows


def arrows(picture):
    titles = (part.split("</title>")[0] for part in picture.svg.split("<title>")[1:])
    return {tuple(title.split("&#45;&gt;")) for title in titles if "&gt;" in title}


@pytest.mark.parametrize("flow", [flows.draw_bagging_flow, flows.draw_forest_flow])
def test_each_tree_has_its_own_sample_and_no_tree_feeds_another(flow):
    into_trees = {arrow for arrow in arrows(flow()) if arrow[1].startswith("tree")}
    assert into_trees == {(f"sample {at}", f"tree {at}") for at in "12T"} | {("new", "tree 1")}
    assert flow().width <= 600


def test_the_final_model_of_a_stack_sees_only_predictions():
    picture = flows.draw_stacking_flow()
    assert {start for start, end in arrows(picture) if end == "final"} == {"table", "says"}
    assert ("rows", "table") not in arrows(picture)
    assert picture.width <= 600
