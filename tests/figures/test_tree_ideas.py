import pandas as pd
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

from course_lib.explorers.trees.id3 import tennis_tree
from course_lib.figures.tree_ideas import (
    draw_chord,
    draw_one_hot_tree,
    draw_outline,
    draw_parts,
    draw_rows,
)


def test_each_part_of_a_tree_is_named():
    svg = draw_parts(tennis_tree()).data.decode()
    parts = ["root node", "decision node", "leaf", "branch", "depth 2", "depth 3"]
    assert [svg.count(f">{part}<") for part in parts] == [1, 2, 5, 3, 1, 0]


def test_the_days_go_down_their_branches():
    picture = draw_rows(tennis_tree(), 1)
    assert "Outlook = Sunny: ?, 5 rows" in picture.alt
    for days in ["Yes: rows 3, 7, 12, 13", "Yes: rows 9, 11", "No: rows 1, 2, 8"]:
        assert f">{days}<" in picture.data.decode()


def test_a_worse_root_needs_more_and_smaller_leaves():
    own, forced = draw_outline(tennis_tree()), draw_outline(tennis_tree(), "Humidity")
    assert own.alt == "A tree of 5 leaves. The root tests Outlook."
    assert forced.alt == "A tree of 8 leaves. The root tests Humidity."
    assert [picture.data.decode().count(">1 row<") for picture in (own, forced)] == [0, 3]


def test_a_one_hot_test_is_put_into_words():
    X, y = pd.DataFrame({"Colour": ["red", "red", "blue", "green", "blue"]}), list("aabbb")
    pipeline = make_pipeline(OneHotEncoder(), DecisionTreeClassifier()).fit(X, y)
    svg = draw_one_hot_tree(pipeline).data.decode()
    # Node 1 is the left child, where the column for red is 0.
    for node, text in {
        "0": "Colour",
        "to1": "not red",
        "1": "3 b",
        "to2": "red",
        "2": "2 a",
    }.items():
        assert f">{text}<" in svg.split(f"<title>{node}</title>")[1].split("</g>")[0]


def test_the_chord_passes_below_the_curve():
    alt = draw_chord({"High": [3, 4], "Normal": [6, 1]}).alt
    assert "curve is at 0.940" in alt
    assert "below it, at 0.788" in alt
