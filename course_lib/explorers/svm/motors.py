"""Hands on the motors: place the boundary yourself, or move the rows that hold it."""

from typing import NamedTuple

import numpy as np

from course_lib.errors import CourseError
from course_lib.explorers.base import Frame
from course_lib.explorers.controls import choice, toggle
from course_lib.explorers.hands_on import HandsOn, Work
from course_lib.explorers.surface import Handle, Touch, on_axes
from course_lib.figures.canvas import Canvas, moving_line
from course_lib.figures.palette import ACCENT, GREEN, INK
from course_lib.figures.svm.motors import MotorPlot
from course_lib.svm import SVM
from course_lib.svm.examples import CONDITIONS, RIVALS, arrays, motors, signs, straight
from course_lib.svm.margins import line_through
from course_lib.worked.solution import Solution
from course_lib.worked.text import number, series, trimmed

MOST_MOTORS = 20

Point = tuple[float, float]


def _snapped(touch: Touch) -> Point:
    """To one decimal, so that a reader can reach a tidy answer and check it by hand."""
    return round(touch.x, 1), round(touch.y, 1)


def _named(numbers: list[int]) -> str:
    return f"motor{'s' * (len(numbers) > 1)} {series(list(map(str, numbers)))}"


class _MotorExplorer(HandsOn):
    def prepare(self, **look: object) -> None:
        """The plot, and over it the best line for the eight motors."""
        self.canvas = Canvas(width=450, height=400)
        self.plot = MotorPlot(self.canvas, self.canvas.axes[0], motors())
        self.best = straight(*arrays(motors()))
        self.best_line = moving_line(self.canvas, self.plot.axes, color=GREEN, lw=2.5, **look)
        self.best_line.set_data(*self.plot.straight(self.best.coef_[0], self.best.intercept_[0]).T)


class MarginExplorer(_MotorExplorer):
    """Place a line between the motors. How wide can you make its margin?"""

    def __init__(self) -> None:
        self.prepare(zorder=2.5)
        self.X, conditions = arrays(motors())
        self.y = signs(conditions)
        marks = {"ls": "", "zorder": 5, "mew": 2}
        axes = self.plot.axes
        self.grips = moving_line(self.canvas, axes, marker="s", ms=9, mfc="w", mec=INK, **marks)
        self.crosses = moving_line(self.canvas, axes, marker="x", ms=13, color=ACCENT, **marks)
        w, b = self.best.coef_[0], self.best.intercept_[0]
        widest = tuple((x1, round(float(-(b + w[0] * x1) / w[1]), 1)) for x1 in (2, 8))
        examples = {"line Q": RIVALS["Q"], "line R": RIVALS["R"], "the widest": widest}
        work = Work("Line", "Drag the two white squares to place the line.", examples)
        super().__init__(ends=work, reveal=toggle("Optimum in green"))

    def touched(self, touch: Touch) -> tuple[Point, ...]:
        ends = list(self.work.value)
        if touch.kind == "drag" and touch.handle and _snapped(touch) not in ends:
            ends[int(touch.handle)] = _snapped(touch)
        return tuple(ends)

    def frame(self, ends: tuple[Point, Point], reveal: bool) -> Frame:
        line = line_through(ends, self.X, self.y)
        widest = np.isclose(line.margin, self.best.margin_)
        self.plot.show_placed(line)
        self.plot.rings.set_data(*self.X[line.touching & widest].T)
        self.grips.set_data(*np.transpose(ends))
        self.crosses.set_data(*self.X[line.wrong].T)
        self.best_line.set_visible(reveal)
        rows = _named((np.flatnonzero(line.touching | line.wrong) + 1).tolist())
        if not line.margin:
            words = f"This line has **no margin**, because it is not right about {rows} (crossed)."
        else:
            words = f"The margin is **{number(line.margin, 2)}** wide, and touches {rows}."
        if widest:
            words += " No line has a wider one."
        if reveal:
            words += f" The optimum (green) has a margin of **{number(self.best.margin_, 2)}**."
        handles = [
            Handle(str(at), f"End {at + 1} of the line", *end) for at, end in enumerate(ends)
        ]
        picture = self.canvas.picture("A line between healthy and worn motors, and its margin.")
        return Frame([on_axes(picture, self.plot.axes, handles)], words)


class Motor(NamedTuple):
    number: int
    place: Point
    condition: str


class SupportExplorer(_MotorExplorer):
    """Drag, add or remove a motor. What happens to w, to the margin and to each α?"""

    def __init__(self) -> None:
        self.prepare(zorder=2.5, ls=":")
        self.arrow = moving_line(self.canvas, self.plot.axes, color=ACCENT, lw=2, zorder=2.6)
        self.arrow_name = self.canvas.moving(
            self.plot.axes.text(0, 0, "w", color=ACCENT, weight="bold", ha="center", va="center")
        )
        self.adding = choice("A new motor is", CONDITIONS)
        self.extras = [self.adding]
        start = tuple(Motor(n, (x1, x2), kind) for n, x1, x2, kind in motors().itertuples())
        examples = {
            "the eight motors": start,
            "motor 2 moved a little": _moved(start, 2, (2, 3)),
            "motor 2 among the worn": _moved(start, 2, (7, 6)),
            "motor 4 removed": start[:3] + start[4:],
            "motor 2 moved into the margin": _moved(start, 2, (2, 5)),
        }
        how = "Drag a motor. Press an empty place to add one. Double-click one to remove it."
        super().__init__(rows=Work("Motors", how, examples))

    def touched(self, touch: Touch) -> tuple[Motor, ...]:
        rows: tuple[Motor, ...] = self.work.value
        if touch.handle is None:
            if touch.kind != "press":
                return rows
            if len(rows) == MOST_MOTORS:
                raise CourseError(f"There is room for {MOST_MOTORS} motors; remove one first.")
            return (*rows, Motor(rows[-1].number + 1, _snapped(touch), self.adding.value))
        if touch.kind == "remove":
            rest = tuple(row for row in rows if row.number != int(touch.handle))
            if len({row.condition for row in rest}) < 2:
                raise CourseError("An SVM needs a motor of each class; add another one first.")
            return rest
        return _moved(rows, int(touch.handle), _snapped(touch)) if touch.kind == "drag" else rows

    def frame(self, rows: tuple[Motor, ...]) -> Frame:
        numbers, places, conditions = map(np.array, zip(*rows, strict=True))
        model = straight(places, conditions)
        self.plot.show_motors(numbers, places, conditions)
        separable, plot = model.slack_.max() < 1e-3, self.plot
        for artist in (
            plot.wash,
            plot.boundary,
            plot.edges,
            plot.rings,
            self.arrow,
            self.arrow_name,
        ):
            artist.set_visible(separable)
        if separable:
            plot.show_model(model)
            self._show_weights(model)
            same = np.allclose(
                [*model.coef_[0], *model.intercept_], [*self.best.coef_[0], *self.best.intercept_]
            )
            notes = _readings(model, numbers)
            news = "**has not moved**" if same else "**has moved** from the dotted line"
            words = f"The boundary {news}. The margin is **{number(model.margin_, 2)}** wide."
        else:
            notes = Solution().say("There is no w, and there are no multipliers.")
            words = "The classes touch or overlap, so there is **no hard margin**."
        handles = [Handle(str(row.number), f"Motor {row.number}", *row.place) for row in rows]
        picture = self.canvas.picture(f"{len(rows)} motors, and their widest margin if any.")
        return Frame([on_axes(picture, plot.axes, handles, open=True), notes], words)

    def _show_weights(self, model: SVM) -> None:
        """An arrow of fixed length, from the middle of the visible boundary."""
        foot = np.nanmean(np.asarray(self.plot.boundary.get_xydata()), axis=0)
        along = model.coef_[0] / np.linalg.norm(model.coef_[0])
        tip, side = foot + 1.2 * along, 0.18 * along[::-1] * (1, -1)
        barbs = tip - 0.35 * along
        self.arrow.set_data(*np.transpose([foot, tip, barbs + side, tip, barbs - side]))
        self.arrow_name.set_position(tuple(tip - 0.4 * along + 3 * side))


def _moved(rows: tuple[Motor, ...], which: int, place: Point) -> tuple[Motor, ...]:
    return tuple(row._replace(place=place) if row.number == which else row for row in rows)


def _readings(model: SVM, numbers: np.ndarray) -> Solution:
    machine = model.machines_[0]
    w1, w2 = map(trimmed, machine.weights)
    lines = [
        [numbers[at], f"{machine.problem.y[at]:+g}", trimmed(machine.alpha[at], 4)]
        for at in machine.support
    ]
    notes = Solution().say(f"w = **({w1}, {w2})** and b = **{trimmed(machine.bias)}**")
    return notes.table(["Motor", "y", "α"], lines).say("Every other motor has α = 0.")
