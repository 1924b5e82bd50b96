"""See variance: new training rows by mouse, finger and keyboard."""

from itertools import combinations

import numpy as np
import pytest

from course_lib import datasets
from course_lib.ensembles import RandomForest
from course_lib.trees import CART
from tests.browser.hand import WAYS, Hand, ask, opened

pytestmark = pytest.mark.slow

CELL = """
from course_lib.explorers.ensembles import VarianceExplorer
(explorer := VarianceExplorer())
"""
PICTURE = "Draw new rows"


@pytest.fixture(scope="module")
def shown(browser, server, folder):
    with opened(browser, server, folder, CELL) as notebook:
        yield notebook


def check(notebook, n_sets):
    """The page shows what the library's models give on that many training sets."""
    new = datasets.moons(2000, 0.3, seed=1)[["x1", "x2"]]
    tables = [datasets.moons(150, 0.3, seed=2 + at) for at in range(n_sets)]
    differ = []
    for model in (CART(), RandomForest(50, random_state=0)):
        said = [model.fit(table[["x1", "x2"]], table["class"]).predict(new) for table in tables]
        differ.append(100 * np.mean([a != b for a, b in combinations(said, 2)]))
    caption = notebook.page.locator(".course-caption strong").all_inner_texts()
    assert [float(text[:-1]) for text in caption[2:]] == pytest.approx(differ, abs=0.051)
    lines = "[sum(len(line.get_xdata()) > 0 for line in side.earlier) for side in explorer.sides]"
    assert ask(notebook, lines) == [n_sets - 1] * 2


@pytest.mark.parametrize("way", WAYS)
def test_either_panel_and_the_button_draw_new_rows(notebook, way):
    hand = Hand(notebook, way)
    hand.tap((-1.8, 1.2))
    hand.tap((6, 0))  # the forest's panel, in the units of the tree's
    hand.click("New rows")
    check(notebook, 4)
    hand.click("Undo")
    check(notebook, 3)


def test_the_keyboard_does_the_same(notebook):
    Hand(notebook).keys(PICTURE, "Enter", "Space", "Enter")
    check(notebook, 4)
