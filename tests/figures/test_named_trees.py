"""Lesson 4's diagrams, against sums done by hand and SciPy."""

import re
from xml.etree import ElementTree

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chi2_contingency

from course_lib.errors import CourseError
from course_lib.explorers.trees import borrowers, loans
from course_lib.figures.attribute_lists import draw_class_list, draw_cursor, draw_divided_lists
from course_lib.figures.chaid import draw_merges, draw_test
from course_lib.figures.tree_algorithms import draw_family, draw_skeleton
from course_lib.trees import CART, CHAID, SLIQ, SPRINT


def fit(model, table):
    return model.fit(table.iloc[:, :-1], table.iloc[:, -1])


def words(picture):
    return " ".join(" ".join(ElementTree.fromstring(picture.svg).itertext()).split())


def test_the_diagrams_fit_a_phone():
    merges = draw_merges(fit(CHAID(), borrowers()), "Job")
    assert max(picture.width for picture in (draw_family(), draw_skeleton(), merges)) <= 600


def test_the_borrowers_tree_is_the_one_worked_by_hand():
    model = fit(CHAID(), borrowers())
    leaves = [node.counts.tolist() for node in model.root_.walk() if node.is_leaf]
    assert sorted(leaves) == [[5, 35], [15, 25], [28, 12]]
    merges = draw_merges(model, "Job")
    assert "Casual (12 Yes, 28 No); Retired, Salaried (60 Yes, 20 No)" in merges.alt
    assert "χ² = 22.5" in words(merges)  # 144/24 + 144/16 + 144/48 + 144/32
    assert "× 3 ways" in words(merges)


def test_the_marked_point_is_scipys():
    table = borrowers()
    test = chi2_contingency(pd.crosstab(table["Home"], table["Repays"]), correction=False)
    drawn = words(draw_test(fit(CHAID(), table), "Home"))
    assert f"χ² = {test.statistic:g} p = {test.pvalue:.3f}" in drawn
    assert "χ² ≥ 3.84" in drawn


def test_a_split_changes_only_sliqs_class_list():
    drawn = words(draw_class_list(fit(SLIQ(prune=False), loans())))
    assert drawn.count("Income Row 20 8 30 6 40 7 50 1 60 4 70 3 80 5 90 2") == 2
    assert "1 No N1 2 Yes N1 3 Yes N1" in drawn
    assert "1 No N2 2 Yes N2 3 Yes N3 4 No N2 5 No N2 6 Yes N3 7 Yes N3 8 No N3" in drawn


@pytest.mark.parametrize(
    ("entry", "n2", "n3"),
    [
        (1, "0 0 above (to come) 1 3 not touched", "0 1 above (to come) 3 0 one No"),
        (5, "0 2 above (to come) 1 1 one No moves to below cut at 70: Gini 0.250", "2 1 above"),
    ],
)
def test_the_cursor_updates_one_leaf(entry, n2, n3):
    drawn = words(draw_cursor(fit(SLIQ(prune=False), loans()), "Income", entry))
    assert f"Leaf N2 Yes No below (passed) {n2}" in drawn
    assert f"Leaf N3 Yes No below (passed) {n3}" in drawn


@settings(max_examples=4, deadline=None)
@given(st.permutations(range(10, 16)), st.integers(1, 5))
def test_sprints_children_get_their_own_rows_in_order(incomes, young):
    table = pd.DataFrame({"Age": range(6), "Income": incomes, "y": [a < young for a in range(6)]})
    alt = draw_divided_lists(fit(SPRINT(prune=False), table)).alt
    lists = [
        list(map(int, found.split(", "))) for found in re.findall(r"Income list: (.*?)\.", alt)
    ]
    assert lists == [sorted(incomes[:young]), sorted(incomes[young:])]


def test_a_users_text_stays_text():
    table = borrowers().replace({"Casual": '<b>"&\\N', "Yes": "$a$"})
    for picture in draw_merges, draw_test:
        assert '<b>"&\\N' in words(picture(fit(CHAID(), table), "Job"))


def test_what_cannot_be_drawn_is_refused_with_the_mend():
    with pytest.raises(CourseError, match="Give a fitted SLIQ"):
        draw_class_list(fit(CART(), loans()))
    with pytest.raises(CourseError, match="up to 14 rows, 2 numeric"):
        draw_divided_lists(fit(SPRINT(), borrowers()))
    with pytest.raises(CourseError, match="entry is 9, but the list has 8"):
        draw_cursor(fit(SLIQ(), loans()), "Age", 9)
    with pytest.raises(CourseError, match="grown in one pass"):
        draw_cursor(fit(SLIQ(max_depth=1), loans()), "Age", 1)
    with pytest.raises(CourseError, match="'Job' has one value"):
        draw_test(fit(CHAID(), borrowers().assign(Job="Casual")), "Job")
