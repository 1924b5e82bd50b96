"""What lessons 09 and 10 say will happen when a slider or a point moves."""

import re
from functools import cache

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.optimize import linprog
from sklearn.svm import SVC

from course_lib.errors import CourseError
from course_lib.explorers import svm
from course_lib.explorers.surface import Touch
from course_lib.svm.examples import motors


def bold_numbers(frame):
    return [float(text) for text in re.findall(r"\*\*([\d.]+)%?\*\*", frame.caption)]


def dragged(explorer, handle, x, y):
    explorer.touch(Touch("drag", str(handle), x, y))
    assert explorer.error is None
    return explorer.current


def test_a_line_is_dragged_to_the_widest_margin():
    explorer = svm.MarginExplorer()
    # Motor 6, at (4, 7), is 2 / √5 from line Q, which is 2 x₁ + x₂ = 13.
    assert "**1.79** wide, and touches motor 6." in explorer.current.caption
    dragged(explorer, 0, 2.03, 5.98)
    best = dragged(explorer, 1, 6, 3).caption  # 3 x₁ + 4 x₂ = 30
    assert "**4.00** wide, and touches motors 4, 5 and 6. No line has a wider one" in best
    assert "not right about motor 5 " in dragged(explorer, 1, 9, 5).caption
    assert "optimum (green) has a margin of **4.00**" in explorer.move(reveal=True).caption


def test_the_two_ends_of_the_line_cannot_meet():
    explorer = svm.MarginExplorer()
    before = explorer.work.value
    dragged(explorer, 0, *before[1])
    assert explorer.work.value == before


def test_only_a_support_vector_moves_the_boundary():
    explorer = svm.SupportExplorer()
    safe = dragged(explorer, 2, 2, 3)
    assert "**has not moved**" in safe.caption
    assert "| 4 | -1 | 0.125 |\n| 5 | +1 | 0.075 |\n| 6 | +1 | 0.05 |" in str(safe.panels[1])
    inside = dragged(explorer, 2, 2, 5)  # √8 from motor 6, so α = 2 / 8
    assert "**has moved** from the dotted line. The margin is **2.83**" in inside.caption
    assert "| 2 | -1 | 0.25 |\n| 6 | +1 | 0.25 |" in str(inside.panels[1])
    assert "no hard margin" in dragged(explorer, 2, 7, 6).caption
    assert dragged(explorer, 2, 2, 3).panels[0].data == safe.panels[0].data


def test_motors_are_added_and_removed_within_limits():
    explorer = svm.SupportExplorer()
    explorer.adding.value = "worn"
    explorer.touch(Touch("press", None, 5, 2))
    assert "| 9 | +1 |" in str(explorer.current.panels[1])
    assert explorer.work.value[-1] == (9, (5, 2), "worn")
    for number in (1, 2, 3, 4):
        explorer.touch(Touch("remove", str(number), 0, 0))
    assert "a motor of each class" in str(explorer.error)
    assert [row.number for row in explorer.work.value] == [4, 5, 6, 7, 8, 9]
    for step in range(15):
        explorer.touch(Touch("press", None, 9, step / 2))
    assert "room for 20 motors" in str(explorer.error)


@cache
def one_explorer():
    return svm.SupportExplorer()


@given(st.sampled_from(range(1, 9)), st.integers(0, 100), st.integers(0, 90))
@example(2, 40, 70)  # on top of a motor of the other class
@example(2, 60, 55)  # exactly between motors 5 and 6
def test_a_dragged_motor_gives_the_margin_of_scikit_learn(which, across, up):
    explorer, table = one_explorer(), motors().astype({"x1": float, "x2": float})
    explorer.move(rows=explorer.work.stages["the eight motors"])
    frame = dragged(explorer, which, across / 10, up / 10)
    table.loc[which, ["x1", "x2"]] = across / 10, up / 10
    X, y = table[["x1", "x2"]].to_numpy(), np.repeat([-1, 1], 4)
    sides = -y[:, None] * np.column_stack([X, np.ones(8)])
    if linprog(np.zeros(3), sides, -np.ones(8), bounds=(None, None)).success:
        width = 2 / np.linalg.norm(SVC(kernel="linear", C=1e7, tol=1e-6).fit(X, y).coef_)
        assert (bold_numbers(frame) or [0])[0] == pytest.approx(width, abs=0.03)
    else:
        assert "no hard margin" in frame.caption


def test_an_unknown_shape_is_named():
    with pytest.raises(CourseError, match="spiral"):
        svm.RbfExplorer("spiral")


def test_cheap_slack_widens_the_margin():
    explorer = svm.SlackExplorer()
    cheap, dear = explorer.move(C=0.01), explorer.move(C=100)
    assert all(a > b for a, b in zip(bold_numbers(cheap), bold_numbers(dear), strict=True))
    assert "40 support vectors" in cheap.caption


def test_units_matter_until_standardised():
    explorer = svm.ScalingExplorer()
    assert bold_numbers(explorer.move(unit=1000))[0] < 70
    assert "bill as 0.045;" in explorer.current.caption
    metres, millimetres = explorer.move(standardise=True), explorer.move(unit=1)
    assert metres.caption == millimetres.caption
    bills = explorer.X[:, 0]
    assert f"bill as {(45 - bills.mean()) / bills.std():.3f};" in metres.caption


def test_the_lift_parts_the_rings():
    explorer = svm.LiftExplorer()
    assert "60 of 120" in explorer.move(lift=0.0).caption
    assert "120 of 120" in explorer.move(lift=1.0).caption


def test_each_shape_needs_its_degree():
    explorer = svm.PolynomialExplorer()
    for shape, degree in {"moons": 3, "rings": 2, "xor": 2}.items():
        low, enough = (explorer.move(shape=shape, degree=d) for d in (degree - 1, degree))
        assert bold_numbers(enough)[1] > bold_numbers(low)[1] + 5


def test_a_large_gamma_overfits():
    explorer = svm.RbfExplorer()
    good, large = (bold_numbers(explorer.move(gamma=gamma)) for gamma in (1, 100))
    assert large[0] > good[0]
    assert large[1] < good[1] - 5
