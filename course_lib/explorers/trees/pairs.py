"""Drawings of trees side by side, or one above the other where the page is narrow."""

from collections.abc import Mapping

from course_lib.explorers.base import Frame
from course_lib.explorers.strip import Strip
from course_lib.figures.spaces import draw_regions
from course_lib.figures.trees import draw_tree
from course_lib.picture import Picture
from course_lib.trees import CART
from course_lib.trees.by_hand import Builder


def beside(pictures: Mapping[str, Picture]) -> Strip:
    """Pictures under their titles."""
    return Strip([(title, Frame([picture], "")) for title, picture in pictures.items()])


def tree_and_space(model: CART) -> Strip:
    """A tree on two numeric attributes, beside its regions."""
    tree = draw_tree(model.root_, measure=Builder(model).measure)
    return beside({"The tree": tree, "The space that it cuts": draw_regions({"": model})})
