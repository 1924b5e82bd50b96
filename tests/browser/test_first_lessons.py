"""The hands-on pictures of lessons 0 and 1, by mouse, finger and keyboard."""

import pytest
from pytest import approx

from course_lib.explorers.logistic_plane import STUDENTS
from tests.browser.hand import WAYS, Hand, ask, opened
from tests.explorers.test_logistic_plane import best_weights

pytestmark = pytest.mark.slow


def showing(module, name):
    return f"from course_lib.explorers.{module} import {name}\n(explorer := {name}())"


def work(notebook):
    return ask(notebook, "explorer.work.value")


def caption(notebook):
    return notebook.explorers.locator(".course-caption").inner_text()


def test_the_first_rule_is_dragged(browser, server, folder):
    with opened(browser, server, folder, showing("start", "FirstRuleExplorer")) as notebook:
        for way in WAYS:
            hand = Hand(notebook, way)
            hand.drag("The limit", (206.5, 17))
            assert work(notebook) == 206
            assert "202 of the 256" in caption(notebook)
            hand.click("Start again")
        hand.keys("The limit", "Shift+ArrowRight")
        assert work(notebook) == 192  # a tenth of the axis, which spans 68 mm


def test_the_boundary_is_placed(browser, server, folder):
    code = showing("logistic_plane", "PlaceBoundaryExplorer")
    with opened(browser, server, folder, code) as notebook:
        for way in WAYS:
            hand = Hand(notebook, way)
            hand.click("Start again")
            hand.drag("The boundary", (4, 5))
            hand.drag("p = 0.9", (4, 7))
            assert work(notebook) == [approx([4, 5], abs=0.05), approx([4, 7], abs=0.05)]
        hand.keys("The boundary", "Shift+ArrowRight")
        assert work(notebook) == [approx([5, 5], abs=0.05), approx([5, 7], abs=0.05)]
        hand.click("Show the best")
        assert best_weights(STUDENTS) in caption(notebook)


def test_students_are_moved_added_and_removed(browser, server, folder):
    code = showing("logistic_plane", "MoveStudentsExplorer")
    with opened(browser, server, folder, code) as notebook:
        for way in WAYS:
            hand = Hand(notebook, way)
            hand.drag("Student 1, fail", (1, 9))
            hand.tap((9, 9))
            hand.double_tap("Student 2, fail")
            students = work(notebook)
            assert len(students) == 14
            assert students[0] == approx([1, 9, 0], abs=0.05)
            assert students[-1] == approx([9, 9, 0], abs=0.05)
            assert best_weights(students) in caption(notebook)
            hand.click("Start again")
        hand.click("pass")
        hand.keys("Student 1, fail", "Shift+ArrowRight")
        hand.keys("Student 2, fail", "Delete")
        hand.keys("A place in the picture", "ArrowLeft", "Enter")
        students = work(notebook)
        assert (len(students), students[0], students[-1][2]) == (14, approx([2, 4, 0]), 1)
        assert best_weights(students) in caption(notebook)
