from course_lib.explorers.trees.id3 import tennis_tree
from course_lib.figures.tree_ideas import draw_chord, draw_parts, draw_rows


def test_each_part_of_a_tree_is_named():
    svg = draw_parts(tennis_tree()).data.decode()
    parts = ["root node", "decision node", "leaf", "branch", "depth 2", "depth 3"]
    assert [svg.count(f">{part}<") for part in parts] == [1, 2, 5, 3, 1, 0]


def test_the_days_go_down_their_branches():
    picture = draw_rows(tennis_tree(), 1)
    assert "Outlook = Sunny: ?, 5 rows" in picture.alt
    for days in ["Yes: 3, 7, 12, 13", "Yes: 9, 11", "No: 1, 2, 8", "No: 6, 14"]:
        assert f">{days}<" in picture.data.decode()


def test_the_chord_passes_below_the_curve():
    alt = draw_chord({"High": [3, 4], "Normal": [6, 1]}).alt
    assert "curve is at 0.940" in alt
    assert "below it, at 0.788" in alt
