import pytest

from course_lib.errors import CourseError
from course_lib.explorers.trees.id3 import tennis_tree
from course_lib.figures.growth import draw_growth
from course_lib.trees import ID3


@pytest.mark.parametrize(
    ("depth", "said"),
    [(0, "1 region, 5 rows wrong"), (1, "3 regions, 4 rows wrong"), (2, "5 regions, 0 rows wrong")],
)
def test_each_stage_counts_its_regions_and_errors(depth, said):
    assert said in draw_growth(tennis_tree(), depth).alt


def test_a_leaf_and_its_region_share_a_letter():
    svg = draw_growth(tennis_tree(), 1).svg
    assert all(f">{text}<" in svg for text in ["A: Yes", "A", "C: No", "C"])


def test_a_tree_that_has_no_map_is_refused():
    with pytest.raises(CourseError, match="tests 3 attributes"):
        draw_growth(ID3().fit({"Sky": ["dry", "wet"]}, ["Yes", "No"]), 1)
