"""Logistic regression on two attributes, by hand: place the boundary, or move the rows."""

import math
from typing import Any

import numpy as np
import pandas as pd

from course_lib.arrays import Floats
from course_lib.errors import CourseError
from course_lib.explorers.base import Frame
from course_lib.explorers.controls import choice
from course_lib.explorers.hands_on import HandsOn, Work
from course_lib.explorers.surface import Handle, Surface, Touch, on_axes
from course_lib.figures.canvas import Canvas, broken, moving_line
from course_lib.figures.palette import ACCENT, GREY, INK
from course_lib.figures.regions import Regions, outline
from course_lib.figures.students import RESULTS
from course_lib.linear import LogisticRegression, logit, row_losses, sigmoid
from course_lib.worked.text import number, plural

Place = tuple[float, float]
Students = tuple[tuple[float, float, int], ...]
"""Each one's hours of study, hours of sleep, and 1 for a pass. They are made up."""

FAILED = ((1, 4), (1, 7), (2, 5.5), (3, 3), (3.5, 5), (5.5, 3), (6, 6))
PASSED = ((2.5, 6.5), (3.5, 8), (5, 7), (5.5, 5), (7, 7.5), (7.5, 4), (8, 6))
STUDENTS: Students = tuple(
    (study, sleep, result) for result, rows in enumerate([FAILED, PASSED]) for study, sleep in rows
)
LOW, HIGH = np.array([0, 2]), np.array([10, 10])
SURE = logit(0.9)


def fitted(students: Students) -> LogisticRegression:
    rows = np.array(students)
    return LogisticRegression(C=math.inf).fit(rows[:, :2], rows[:, 2].astype(int))


def separable_students() -> pd.DataFrame:
    """The students who lie on their own side of the best boundary."""
    rows = np.array(STUDENTS)
    table = pd.DataFrame(rows[:, :2], columns=["hours of study", "hours of sleep"])
    table["result"] = RESULTS[rows[:, 2].astype(int)]
    return table[fitted(STUDENTS).predict(rows[:, :2]) == rows[:, 2]]


class _Plane:
    """Students over the shaded probabilities of a score w·x + b, and its boundary."""

    def __init__(self) -> None:
        self.canvas = Canvas(width=500, height=400)
        self.axes = self.canvas.axes[0]
        corners = {"hours of study x₁": [LOW[0], HIGH[0]], "hours of sleep x₂": [LOW[1], HIGH[1]]}
        self.regions = Regions(
            self.canvas, self.axes, corners, RESULTS, resolution=120, margin=0, size=8
        )
        outline(self.regions)
        self.axes.set_aspect("equal")  # so that a right angle looks like one
        self.boundary = self.line(color=INK, lw=2)

    def line(self, **look: Any) -> Any:
        return moving_line(self.canvas, self.axes, **look)

    def surface(
        self, rows: Floats, w: Floats, b: float, handles: list[Handle], *, open: bool = False
    ) -> Surface:
        p = sigmoid(self.regions.grid @ w + b)
        self.regions.shade(np.array([1 - p, p]).T)
        self.regions.show_points(rows[:, :2], rows[:, 2].astype(np.intp))
        self.boundary.set_data(*_level(w, b).T)
        picture = self.canvas.picture("Students' hours of sleep and study, and a boundary.")
        return on_axes(picture, self.axes, handles, open=open)


class PlaceBoundaryExplorer(HandsOn):
    """The work is two places: one on the boundary, and the nearest place to it where p = 0.9."""

    CLOSEST = 0.2

    def __init__(self) -> None:
        self.plane, self.rows = _Plane(), np.array(STUDENTS)
        self.sure = self.plane.line(color=INK, lw=1, ls="--")
        self.grips = [
            self.plane.line(color=ACCENT, lw=1.2, marker=marker, ms=8, markevery=[0], zorder=5)
            for marker in "Ds"
        ]
        self.rings = self.plane.canvas.moving(
            self.plane.axes.scatter(*self.rows[:, :2].T, fc="none", ec=INK, lw=0.8, zorder=4)
        )
        model = fitted(STUDENTS)
        self.lowest, w = model.path_.losses[-1], model.coef_[0]
        centre = _foot(w, model.intercept_[0])
        best = _place(centre), _place(centre + SURE * w / (w @ w))
        examples = {
            "study alone": ((3.25, 9), (5.25, 9)),
            "too sure": ((8.1, 2.9), (8.3, 3.2)),
            "the best": best,
        }
        self.extras = [self.action("Show the best", lambda: best)]
        how = "Drag the diamond to shift the line. Drag the square to turn it or make it steeper."
        super().__init__(line=Work("line", how, examples))

    def touched(self, touch: Touch) -> Any:
        if touch.kind != "drag":
            return self.work.value
        (centre, tip), here = np.array(self.work.value), np.array([touch.x, touch.y])
        if touch.handle == "centre":
            centre, tip = here, np.clip(tip + here - centre, LOW, HIGH)
        else:
            tip = here
        apart = math.dist(centre, tip) >= self.CLOSEST
        return (_place(centre), _place(tip)) if apart else self.work.value

    def frame(self, line: tuple[Place, Place]) -> Frame:
        centre, tip = np.array(line)
        w = SURE * (tip - centre) / math.dist(tip, centre) ** 2
        b = -w @ centre
        z, y = self.rows[:, :2] @ w + b, self.rows[:, 2]
        losses = row_losses(y, z)
        self.sure.set_data(*broken([_level(w, b - SURE), _level(w, b + SURE)]))
        self.grips[0].set_data(*np.array([centre, tip]).T)
        self.grips[1].set_data(*tip[:, None])
        self.rings.set_sizes(64 + 260 * np.minimum(losses, 12))
        handles = [Handle("centre", "The boundary", *centre), Handle("tip", "p = 0.9", *tip)]
        caption = (
            f"{_weights(w, b)}: {plural(int(((z > 0) != y).sum()), 'mistake')}, and a log loss of "
            f"**{number(losses.mean())}**. The lowest possible is {number(self.lowest)}."
        )
        return Frame([self.plane.surface(self.rows, w, b, handles)], caption)


class MoveStudentsExplorer(HandsOn):
    """The best boundary is fitted again whenever a student is moved, added or removed."""

    MOST = 40

    def __init__(self) -> None:
        self.plane, first = _Plane(), fitted(STUDENTS)
        before = _level(first.coef_[0], first.intercept_[0])
        self.plane.line(color=GREY, lw=1.2, ls="--").set_data(*before.T)
        self.arrow = self.plane.line(color=ACCENT, lw=2, zorder=5)
        self.name = self.plane.axes.text(0, 0, "w", color=ACCENT, weight="bold", clip_on=True)
        self.plane.canvas.moving(self.name).set(ha="center", va="center", zorder=5)
        self.added = self.plane.line(marker="o", ls="", ms=15, mfc="none", mec=INK, zorder=4)
        self.adding = choice("a new student will", {"fail": 0, "pass": 1})
        self.extras = [self.adding]
        examples = {
            "the fourteen": STUDENTS,
            "one more passes": (*STUDENTS, (9, 9, 1)),
            "one more fails": (*STUDENTS, (9, 9, 0)),
            "the other twelve": tuple(STUDENTS[at] for at in separable_students().index),
        }
        how = "Drag a student. Press an empty place to add one; double-click one to remove it."
        super().__init__(students=Work("students", how, examples))

    def touched(self, touch: Touch) -> Any:
        students = list(self.work.value)
        if touch.handle is None:
            if touch.kind == "press":
                if len(students) == self.MOST:
                    raise CourseError(f"There is room for {self.MOST} students; remove one first.")
                students.append((touch.x, touch.y, self.adding.value))
        elif (at := int(touch.handle)) < len(students):
            result = students[at][2]
            if touch.kind == "drag":
                students[at] = (touch.x, touch.y, result)
            elif touch.kind == "remove":
                del students[at]
                if all(other != result for *_, other in students):
                    raise CourseError(f"That is the last {RESULTS[result]}; add another first.")
        return tuple(students)

    def frame(self, students: Students) -> Frame:
        model, rows = fitted(students), np.array(students)
        w, b = model.coef_[0], model.intercept_[0]
        hidden = model.separated_ or not np.isfinite(_level(w, b)).all()
        self.arrow.set_visible(not hidden)
        self.name.set_visible(not hidden)
        if not hidden:
            foot, unit = _foot(w, b), w / np.hypot(*w)
            tip, side = foot + w, np.array([-unit[1], unit[0]])
            barbs = [tip - 0.25 * unit + 0.15 * side, tip, tip - 0.25 * unit - 0.15 * side]
            self.arrow.set_data(*broken([[foot, tip], barbs]))
            self.name.set_position(tuple(tip + 0.35 * unit))
        self.added.set_data(*rows[[student not in STUDENTS for student in students], :2].T)
        if model.separated_:
            caption = "A line separates these students, so **the weights grow without limit**."
        else:
            caption = f"**{_weights(w, b)}**. The log loss is {number(model.path_.losses[-1])}."
        handles = [
            Handle(str(at), f"Student {at + 1}, {RESULTS[result]}", study, sleep)
            for at, (study, sleep, result) in enumerate(students)
        ]
        surface = self.plane.surface(rows, w, b, handles, open=True)
        return Frame([surface], f"{caption} The boundary of the first fourteen is dashed.")


def _foot(w: Floats, b: float) -> Floats:
    """The place on the line w·x + b = 0 that is nearest to the middle of the picture."""
    middle = (LOW + HIGH) / 2
    return np.asarray(middle - (w @ middle + b) * w / (w @ w))


def _level(w: Floats, b: float) -> Floats:
    """Two ends of the line w·x + b = 0, beyond the picture. With no weights there is no line."""
    if np.hypot(*w) < 1e-6:
        return np.full((2, 2), np.nan)
    along = np.array([-w[1], w[0]]) * math.dist(LOW, HIGH) / np.hypot(*w)
    return _foot(w, b) + np.array([along, -along])


def _place(point: Floats) -> Place:
    return float(point[0]), float(point[1])


def _weights(w: Floats, b: float) -> str:
    return f"w = ({number(w[0], 2)}, {number(w[1], 2)}), b = {number(b, 2)}"
