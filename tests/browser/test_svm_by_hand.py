"""Lesson 9's line and motors, under a mouse, a finger and the keyboard."""

import numpy as np
import pytest
from pytest import approx
from sklearn.svm import SVC

from tests.browser.hand import WAYS, Hand, ask, opened

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def shown(browser, server, folder, request):
    cell = f"from course_lib.explorers import svm\n(explorer := svm.{request.param}())"
    with opened(browser, server, folder, cell) as notebook:
        yield notebook


def words(notebook):
    return notebook.explorers.inner_text()


@pytest.mark.parametrize("way", [*WAYS, "keys"])
@pytest.mark.parametrize("shown", ["MarginExplorer"], indirect=True)
def test_the_line_is_placed(notebook, way):
    if way == "keys":  # a step is 2% of the axis, or 10% with Shift
        hand = Hand(notebook)
        hand.keys("End 1 of the line", "ArrowLeft", "Shift+ArrowDown")
        assert ask(notebook, "explorer.work.value")[0] == approx([2.3, 7.1])
        # Motor 4, at (4, 2), is nearest: |3.7 × 5.1 - 6.1 × 1.7| / √(3.7² + 6.1²) = 1.191.
        assert "2.38 wide, and touches motor 4" in words(notebook)
    else:
        hand = Hand(notebook, way)
        hand.drag("End 1 of the line", (2, 6))
        hand.drag("End 2 of the line", (8, 1.5))
        assert "4.00 wide, and touches motors 4, 5 and 6" in words(notebook)


@pytest.mark.parametrize("way", [*WAYS, "keys"])
@pytest.mark.parametrize("shown", ["SupportExplorer"], indirect=True)
def test_motors_are_dragged_added_and_removed(notebook, way):
    if way == "keys":
        hand = Hand(notebook)
        hand.keys("Motor 2", "Shift+ArrowRight", "Shift+ArrowUp", "Shift+ArrowUp")
        to_corner = ["Shift+ArrowDown", "Shift+ArrowLeft"] * 10
        onwards = [*["Shift+ArrowRight"] * 5, "Shift+ArrowUp", "Enter"]
        hand.keys("A place in the picture", *to_corner, *onwards)
        hand.keys("Motor 4", "Delete")
    else:
        hand = Hand(notebook, way)
        hand.drag("Motor 2", (2, 4.8))
        hand.tap((5, 0.9))
        hand.double_tap("Motor 4")
    numbers, X, y = zip(*ask(notebook, "explorer.work.value"), strict=True)
    assert numbers == (1, 2, 3, 5, 6, 7, 8, 9)
    assert [X[1], X[-1]] == [approx([2, 4.8]), approx([5, 0.9])]
    theirs = SVC(kernel="linear", C=1e4, tol=1e-8).fit(X, y)
    assert f"{2 / np.linalg.norm(theirs.coef_):.2f} wide" in words(notebook)
    lines = notebook.explorers.locator("tbody tr").all_inner_texts()
    alphas = {int(line.split()[0]): float(line.split()[2]) for line in lines}
    expected = zip(np.take(numbers, theirs.support_), np.abs(theirs.dual_coef_[0]), strict=True)
    assert alphas == approx(dict(expected), abs=1e-4)
