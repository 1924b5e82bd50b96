import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC

from course_lib.errors import CourseError
from course_lib.explorers.choosing import DrawDataExplorer
from course_lib.explorers.choosing.drawings import DRAWINGS, EDGE, SPRAY, Dab, sprayed
from course_lib.explorers.surface import Touch
from course_lib.svm import SVM

KERNELS = {
    "linear": SVM(kernel="linear"),
    "polynomial": SVM(kernel="poly", degree=2, coef0=1),
    "RBF": SVM(gamma=1),
}
PLACES = st.floats(-EDGE, EDGE)


def won(explorer):
    return ["Won" in line for line in explorer.current.caption.splitlines()[1:]]


def paint(explorer, brush, *places):
    explorer.brush.value = brush
    for at, place in enumerate(places):
        explorer.touch(Touch("drag" if at else "press", None, *place), gesture=str(places))


@pytest.mark.parametrize(
    ("models", "winning"),
    [(None, ["a slope", "four stripes", "a ring"]), (KERNELS, ["four corners", "four stripes"])],
)
def test_each_challenge_can_be_won_and_none_is_won_at_the_start(models, winning):
    explorer = DrawDataExplorer(models)
    assert won(explorer) == [False] * len(winning)
    for at, name in enumerate(winning):
        explorer.move(drawing=DRAWINGS[name])
        assert won(explorer)[at]


def test_a_few_points_win_nothing_and_more_strokes_do():
    explorer = DrawDataExplorer(KERNELS, [("RBF", "linear")])
    explorer.work.take(())
    assert "needs two classes" in explorer.current.caption
    for brush, x in [("blue", -2), ("orange", 0), ("blue", 2)]:
        paint(explorer, brush, (x, 0), (x, 0.6))
    assert re.search(r"linear [3-7]\d%.*RBF 100%", explorer.current.panels[1].alt)
    assert won(explorer) == [False]
    for brush, x in [("blue", -2), ("orange", 0), ("blue", 2)]:
        paint(explorer, brush, (x, -0.6), (x, -1.2), (x, 1.2))
    assert won(explorer) == [True]


@pytest.mark.parametrize("name", DRAWINGS)
def test_the_accuracies_are_those_of_scikit_learn(name):
    training, validation, y = sprayed(DRAWINGS[name])
    alt = DrawDataExplorer().move(drawing=DRAWINGS[name]).panels[1].alt
    peers = {"regression": LogisticRegression(tol=1e-8), "Bayes": GaussianNB(), "SVM": SVC()}
    for word, peer in peers.items():
        assert f"{word} {peer.fit(training, y).score(validation, y):.0%}" in alt


def test_a_drag_spaces_its_dabs_and_is_undone_at_once():
    explorer = DrawDataExplorer()
    start = explorer.work.value
    paint(explorer, "orange", (0, 2), (0.2, 2), (0.6, 2))
    assert explorer.work.value == (*start, Dab(0, 2, 1), Dab(0.6, 2, 1))
    paint(explorer, "rub out", (0.8, 2))
    assert explorer.work.value == (*start, Dab(0, 2, 1))
    explorer.work.undo()
    explorer.work.undo()
    assert explorer.work.value == start


def test_a_full_picture_says_what_to_do():
    explorer = DrawDataExplorer()
    explorer.work.take(tuple(Dab(at / 40, 0, at % 2) for at in range(80)))
    paint(explorer, "blue", (-2, -2))
    assert len(explorer.work.value) == 80
    assert "press Clear" in str(explorer.error)


@given(st.lists(st.builds(Dab, PLACES, PLACES, st.integers(0, 1)), min_size=1, max_size=5))
def test_points_land_near_their_dab_whatever_else_is_drawn(dabs):
    training, validation, codes = sprayed(tuple(dabs))
    centres = np.repeat([dab[:2] for dab in dabs], 2, axis=0)
    assert np.abs(np.array([training, validation]) - centres).max() <= SPRAY
    assert codes[::2].tolist() == [dab.code for dab in dabs]
    assert (sprayed(tuple(dabs[-1:]))[0] == training[-2:]).all()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"models": {}}, "give from 1 to 6"),
        ({"models": {"theirs": SVC()}}, "'theirs' is a SVC"),
        ({"models": KERNELS, "challenges": [("rbf", "linear")]}, "The closest is 'RBF'"),
        ({"models": KERNELS, "challenges": ("RBF", "linear")}, "names of two models"),
        ({"examples": ["two clouds", "ring"]}, "The closest is 'a ring'"),
        ({"examples": ["a ring"]}, "two or more"),
    ],
)
def test_bad_arguments_are_named(arguments, words):
    with pytest.raises(CourseError, match=words):
        DrawDataExplorer(**arguments)


def test_examples_stand_side_by_side_and_leave_the_drawing_alone():
    explorer = DrawDataExplorer()
    (title, ring), _ = explorer.side_by_side(["a ring", "a slope"]).frames
    assert explorer.work.value == DRAWINGS["two clouds"]
    assert title == "Drawing: a ring"
    (row,) = ring.panels
    assert row.alt == explorer.move(drawing=DRAWINGS["a ring"]).panels[1].alt
    with pytest.raises(CourseError, match="No example is called 'ring'"):
        explorer.side_by_side(["ring"])
