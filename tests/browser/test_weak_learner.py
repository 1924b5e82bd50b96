"""Stumps placed by mouse, finger and keyboard, checked against sums that are done here."""

import numpy as np
import pytest
from pytest import approx
from sklearn.tree import DecisionTreeRegressor

from course_lib import datasets
from tests.browser.hand import WAYS, Hand, ask, opened

pytestmark = pytest.mark.slow

CELL = "from course_lib.explorers.ensembles import {0}\n(explorer := {0}())"


def cuts(notebook):
    return ask(notebook, "explorer.work.value")


def place(notebook, way, grip, to, keys):
    hand = Hand(notebook, "mouse" if way == "keyboard" else way)
    hand.click("Start again")
    if way == "keyboard":
        hand.keys(grip, *keys)
    else:
        hand.drag(grip, to)
    return hand


def press(hand, way, label):
    if way == "keyboard":
        hand.notebook.explorers.get_by_role("button", name=label, exact=True).press("Enter")
        hand.notebook.settle()
    else:
        hand.click(label)


def test_a_stump_on_weighted_rows(browser, server, folder):
    moons = datasets.moons(40, 0.2)
    with opened(browser, server, folder, CELL.format("AdaBoostExplorer")) as notebook:
        for way in (*WAYS, "keyboard"):
            hand = place(notebook, way, "Level cut", (1, 0.45), ["Shift+ArrowUp"] * 2)
            [(attribute, threshold)] = cuts(notebook)
            assert (attribute, threshold) == (1, approx(0.45, abs=0.1)), way
            wrong = ((moons["x2"] > threshold) != (moons["class"] == "A")).to_numpy()
            assert f"ε = {wrong.mean():.3f}" in notebook.explorers.inner_text()

            press(hand, way, "Accept this stump")
            halves = np.where(wrong, 0.5 / wrong.sum(), 0.5 / (~wrong).sum())
            shown = "explorer.turn(explorer.work.value[:-1]).weights.tolist()"
            assert ask(notebook, shown) == approx(halves)
            hand.tap((1, -0.6))
            assert cuts(notebook) == [[1, threshold], [1, approx(-0.6, abs=0.1)]]


def test_a_stump_on_residuals(browser, server, folder):
    with opened(browser, server, folder, CELL.format("ResidualExplorer")) as notebook:
        x, y = np.array(ask(notebook, "[explorer.cars.x.tolist(), explorer.cars.y.tolist()]"))
        for way in (*WAYS, "keyboard"):
            hand = place(notebook, way, "Upright cut", (2200, 0), ["Shift+ArrowLeft"] * 3)
            [(_, threshold)] = cuts(notebook)
            assert threshold == approx(2200, abs=60), way
            means = np.where(x <= threshold, y[x <= threshold].mean(), y[x > threshold].mean())
            residuals = y - (y.mean() + means) / 2
            assert f"to {np.mean(residuals**2):.1f}." in notebook.explorers.inner_text()

            press(hand, way, "Accept this stump")
            assert ask(notebook, "explorer.dots.get_ydata().tolist()") == approx(residuals)
            press(hand, way, "Move to the best")
            best = DecisionTreeRegressor(max_depth=1).fit(x[:, None], residuals)
            assert cuts(notebook)[1] == [0, approx(best.tree_.threshold[0])]
