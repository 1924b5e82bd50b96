"""Building a tree with a real mouse, finger and keyboard, checked against scikit-learn."""

import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn.tree import DecisionTreeClassifier

from tests.browser.hand import WAYS, Hand, ask, opened

pytestmark = pytest.mark.slow

CELL = "from course_lib.explorers.trees import {0}\n(explorer := {0}())"
FLIPPER = "The root: cut flipper length (mm)"
BILL = "flipper length (mm) ≤ 206.5: cut bill length (mm)"


@pytest.fixture(scope="module")
def tennis(browser, server, folder):
    with opened(browser, server, folder, CELL.format("ID3Explorer")) as notebook:
        yield notebook


@pytest.fixture(scope="module")
def penguins(browser, server, folder):
    with opened(browser, server, folder, CELL.format("ThresholdExplorer")) as notebook:
        yield notebook


def says(notebook, words):
    expect(notebook.explorers.locator(".course-caption")).to_contain_text(words)


def n_leaves(notebook):
    return ask(notebook, "explorer.yours.n_leaves_")


@pytest.mark.parametrize("way", [*WAYS, "keys"])
def test_the_tennis_tree_is_built_node_by_node(tennis, way):
    cards, tree = (Hand(tennis, way, surface) for surface in (0, 1))

    def press(hand, label):
        hand.keys(label, "Enter") if way == "keys" else hand.tap(label)

    cards.click("Start again")
    press(cards, "Ask about Windy")
    says(tennis, "a gain of 0.048. ID3 asks about Outlook")
    cards.click("Undo")
    assert n_leaves(tennis) == 1
    press(cards, "Ask about Outlook")
    for value, attribute in [("Sunny", "Humidity"), ("Rainy", "Windy")]:
        press(tree, f"Outlook = {value}")
        press(cards, f"Ask about {attribute}")
        says(tennis, "a gain of 0.971. No split gains more")
    assert ask(tennis, "explorer.yours.rules() == explorer.model.rules()")
    cards.click("Compare")
    expect(tennis.explorers.get_by_role("row", name="Your tree 5 100%")).to_be_visible()


def scikit_learns_stump(notebook):
    X, y = (ask(notebook, f"explorer.model.training_.{name}.tolist()") for name in "Xy")
    return DecisionTreeClassifier(max_depth=1).fit(X, y).tree_


@pytest.mark.parametrize("way", WAYS)
def test_cuts_are_dragged_across_the_points(penguins, way):
    hand, theirs = Hand(penguins, way), scikit_learns_stump(penguins)
    hand.click("Start again")
    hand.drag(FLIPPER, (220, 55), (float(theirs.threshold[0]), 55))
    left = np.average(theirs.impurity[1:], weights=theirs.n_node_samples[1:])
    says(penguins, f"= {left:.3f}, a gain of {theirs.impurity[0] - left:.3f}. No split gains more")
    hand.tap((180, 52))
    hand.drag(BILL, (195, 45))
    cut = ask(penguins, "explorer.yours.root_.children[0].threshold")
    assert cut == pytest.approx(45, abs=0.4)
    hand.double_tap(FLIPPER)
    assert n_leaves(penguins) == 1
    for expected in (3, 2, 1):
        hand.click("Undo")
        assert n_leaves(penguins) == expected


def test_the_keyboard_moves_and_removes_a_cut(penguins):
    hand = Hand(penguins)
    hand.click("Start again")
    hand.keys(FLIPPER, *["Shift+ArrowRight"] * 5, "ArrowRight")
    low, high = ask(penguins, "explorer.plane.whole.intervalx.tolist()")
    cut = ask(penguins, "explorer.yours.root_.threshold")
    assert cut == pytest.approx(low + 0.52 * (high - low), abs=1)
    hand.keys(FLIPPER, "Delete")
    assert n_leaves(penguins) == 1


@pytest.mark.parametrize("n_cuts", [2, 4])
def test_carts_tree_is_legible_in_a_comparison(penguins, n_cuts):
    hand = Hand(penguins)
    hand.click("Start again")
    for label in ["Let CART choose"] * n_cuts + ["Compare"]:
        hand.click(label)
    drawing = penguins.explorers.locator("img.course-picture")
    scale = "i => Math.min(i.width / i.naturalWidth, i.height / i.naturalHeight)"
    assert 16 * drawing.evaluate(scale) > 11.5  # its smallest text, in pixels
