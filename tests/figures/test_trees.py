from xml.etree import ElementTree

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from course_lib import datasets, draw
from course_lib.figures.palette import ACCENT, BLUE, ORANGE
from course_lib.trees import CART, ID3, CARTRegressor, WrittenTree

SVG = "{http://www.w3.org/2000/svg}"
TENNIS = datasets.play_tennis()
X, y = TENNIS.iloc[:, :-1], TENNIS.iloc[:, -1]


def words(element):
    return [text.text for text in element.iter(f"{SVG}text")]


def boxes(picture):
    groups = ElementTree.fromstring(picture.svg).iter(f"{SVG}g")
    return [group for group in groups if group.get("class") == "node"]


def test_the_text_form_is_the_lectures_tree():
    assert repr(draw(ID3().fit(X, y))).splitlines() == [
        "Outlook? (9 Yes, 5 No)",
        "├─ Overcast: Yes (4 Yes)",
        "├─ Rainy: Windy? (3 Yes, 2 No)",
        "│  ├─ Strong: No (2 No)",
        "│  └─ Weak: Yes (3 Yes)",
        "└─ Sunny: Humidity? (2 Yes, 3 No)",
        "   ├─ High: No (3 No)",
        "   └─ Normal: Yes (2 Yes)",
    ]


def test_a_bar_is_divided_as_the_counts_are():
    root = boxes(draw(ID3().fit(X, y)))[0]
    widths = {
        shape.get("fill"): np.ptp([float(p.split(",")[0]) for p in shape.get("points").split()])
        for shape in root.iter(f"{SVG}polygon")
    }
    assert abs(widths[ORANGE] / (widths[ORANGE] + widths[BLUE]) - 9 / 14) < 0.01


def test_only_the_rows_path_is_highlighted():
    picture = draw(ID3().fit(X, y), X.iloc[0])
    lit = [box for box in boxes(picture) if any(part.get("stroke") == ACCENT for part in box)]
    assert [words(box)[0] for box in lit] == ["Outlook", "Humidity", "No"]


@given(st.lists(st.sampled_from([*"\\\"'<>&${};N", "हि", "<b>", "&lt;"]), min_size=1, max_size=3))
def test_names_are_drawn_as_typed(pieces):
    name = "".join(pieces)
    tree = ID3().fit(pd.DataFrame({name: [name + "1", "z"]}), [name + "2", "z"])
    assert {name, name + "1", name + "2"} <= set(words(ElementTree.fromstring(draw(tree).svg)))


def test_a_large_tree_is_cut_and_says_so():
    table = datasets.moons(600, label_noise=0.3)
    tree = CART().fit(table.iloc[:, :-1], table.iloc[:, -1])
    picture = draw(tree)
    assert f"of {2 * tree.n_leaves_ - 1} nodes." in picture.svg
    assert len(boxes(picture)) < 40
    assert "Showing 3 of" in draw(tree, max_depth=1).svg


def test_a_path_is_kept_among_very_many_branches():
    table = pd.DataFrame({"id": [f"v{at:04}" for at in range(2000)]})
    picture = draw(ID3().fit(table, np.arange(2000) % 2), table.iloc[1500])
    assert "v1500" in picture.svg
    assert "1992 smaller" in picture.svg


def test_other_kinds_of_tree():
    written = WrittenTree({"Colour": {"Red": "Decline", "Blue": "Buy"}})
    assert repr(draw(written)) == "Colour?\n├─ Red: Decline\n└─ Blue: Buy"
    numbers = CARTRegressor(max_depth=1).fit([1, 2, 9], [1.0, 2.0, 30.0])
    assert "≤ 5.5: 1.5 (2 rows)" in repr(draw(numbers))
