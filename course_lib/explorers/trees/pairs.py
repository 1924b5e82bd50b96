"""Drawings of trees side by side, or one above the other where the page is narrow."""

from collections.abc import Mapping

from course_lib.encoding import Table
from course_lib.explorers.base import Frame
from course_lib.explorers.strip import Strip
from course_lib.figures.spaces import draw_cases, draw_regions
from course_lib.figures.trees import draw_tree
from course_lib.picture import Picture
from course_lib.trees import CART, ID3
from course_lib.trees.by_hand import Builder


def beside(pictures: Mapping[str, Picture]) -> Strip:
    """Pictures under their titles."""
    return Strip([(title, Frame([picture], "")) for title, picture in pictures.items()])


def tree_and_space(model: ID3 | CART, row: Table = None) -> Strip:
    """A tree beside its regions. For ID3, `row` is marked in both."""
    path = () if row is None else model.path(row)
    tree = draw_tree(model.root_, path=path, measure=Builder(model).measure)
    space = draw_cases(model, row) if isinstance(model, ID3) else draw_regions({"": model})
    return beside({"The tree": tree, "The space that it cuts": space})
