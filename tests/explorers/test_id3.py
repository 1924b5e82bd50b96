import re

import pytest

from course_lib import CourseError, datasets
from course_lib.explorers.controls import positions
from course_lib.explorers.trees import EntropyExplorer, GainExplorer, ID3Explorer, PathExplorer
from course_lib.trees import CART, ID3


def test_entropy():
    explorer = EntropyExplorer()
    assert "= 1.000" in explorer.move(yes=3, no=3).caption
    assert "= 0.811" in explorer.move(yes=1).caption
    assert "No days" in explorer.move(yes=0, no=0).caption


def test_gain():
    assert "**0.152**" in GainExplorer().move(attribute="Humidity").caption


def test_each_subtraction_is_right_as_printed():
    explorer = GainExplorer()
    for attribute in explorer.trials:
        sums = str(explorer.move(attribute=attribute).panels[1])
        before, after, gain = map(float, re.findall(r"([\d.]+) - ([\d.]+) = ([\d.]+)", sums)[-1])
        assert before - after == pytest.approx(gain)


def test_a_days_path():
    caption = PathExplorer().move(x0="Rainy", x3="Strong").caption
    assert caption == "Outlook = Rainy and Windy = Strong, so Play Tennis is **No**."


@pytest.mark.parametrize("kind", [GainExplorer, ID3Explorer, PathExplorer])
def test_a_table_of_ones_own(kind):
    heart = datasets.heart_disease().select_dtypes(exclude="number")
    explorer = kind(ID3(max_depth=2).fit(heart.iloc[:, :-1], heart.iloc[:, -1]))
    seen = {
        explorer.move(**{name: value}).caption
        for name, control in explorer.controls.items()
        for value in positions(control)[:20]
    }
    assert any("thallium scan" in caption for caption in seen)
    with pytest.raises(CourseError, match="Give a fitted"):
        kind(ID3)


def test_every_leaf_of_a_numeric_tree_can_be_reached():
    explorer = PathExplorer(CART().fit([1, 2, 3], list("abc")))
    ends = [explorer.move(x0=value).caption[-6:] for value in positions(explorer.controls["x0"])]
    assert ends == ["**a**.", "**b**.", "**c**."]
