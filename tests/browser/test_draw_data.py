"""Painting a table by mouse, finger and keyboard, in JupyterLab."""

import pytest
from playwright.sync_api import expect
from pytest import approx
from sklearn.naive_bayes import GaussianNB

from course_lib.explorers.choosing.drawings import DRAWINGS, Dab, sprayed
from tests.browser.hand import WAYS, Hand, ask, opened

pytestmark = pytest.mark.slow

CELL = """
from course_lib.explorers.choosing import DrawDataExplorer
(explorer := DrawDataExplorer())
"""


@pytest.fixture(scope="module")
def notebook(browser, server, folder):
    with opened(browser, server, folder, CELL) as shown:
        yield shown


def drawing(notebook):
    return tuple(Dab(*dab) for dab in ask(notebook, "explorer.work.value"))


@pytest.mark.parametrize("way", WAYS)
def test_painted_stripes_make_naive_bayes_lose_to_a_stump(notebook, way):
    hand, caption = Hand(notebook, way), notebook.explorers.locator(".course-caption")
    hand.click("Clear")
    expect(caption).to_contain_text("needs two classes")
    for brush, stripes in [("blue", (-2.4, 0.8)), ("orange", (-0.8, 2.4))]:
        hand.click(brush)
        for x in stripes:
            hand.drag((x, -2.4), (x, -1.8))
            for y in (-0.6, 0.6, 1.8):
                hand.tap((x, y))
    expect(caption).to_contain_text("lose to a stump: ✓ Won.")
    training, validation, y = sprayed(drawing(notebook))
    assert len(y) == 40
    accuracy = GaussianNB().fit(training, y).score(validation, y)
    title = notebook.explorers.locator("img.course-picture").get_attribute("title")
    assert f"naive Bayes {accuracy:.0%}" in title


def test_the_keyboard_paints_and_rubs_out(notebook):
    hand, place = Hand(notebook), "A place in the picture"
    hand.click("Start again")
    hand.click("orange")
    hand.keys(place, *["Shift+ArrowLeft", "Shift+ArrowUp"] * 10, "Shift+ArrowDown", "Enter")
    assert drawing(notebook)[-1] == approx((-3, 2.4, 1), abs=0.01)
    hand.click("rub out")
    hand.keys(place, "Enter")
    assert drawing(notebook) == DRAWINGS["two clouds"]
    hand.click("Next example")
    assert drawing(notebook) == DRAWINGS["a slope"]
