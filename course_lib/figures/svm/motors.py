"""Lesson 9's motors: rival lines, the parts of an SVM, a wrong guess, an outlier, and slack."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from course_lib.arrays import Floats, Labels
from course_lib.errors import CourseError
from course_lib.figures.canvas import Canvas
from course_lib.figures.palette import ACCENT, GREEN, GREY, INK
from course_lib.figures.svm.plot import MarginPlot, slack_sticks
from course_lib.picture import Picture
from course_lib.svm import SVM, hinge_loss
from course_lib.svm.examples import (
    CONDITIONS,
    HARD,
    NEW_MOTOR,
    RIVALS,
    arrays,
    motors,
    signs,
    straight,
)
from course_lib.svm.margins import Line, line_through
from course_lib.worked.text import number, trimmed

CORNERS = [(0, 0), (10, 9)]
_CARD = {"fc": "white", "ec": "none", "boxstyle": "round,pad=0.15"}


class MotorPlot(MarginPlot):
    """Numbered motors, on axes that are the same in every picture."""

    def __init__(self, canvas: Canvas, axes: Axes, table: pd.DataFrame) -> None:
        super().__init__(canvas, axes, CORNERS, CONDITIONS, resolution=100, margin=0, size=7.5)
        axes.set(aspect="equal", xlabel="x₁: vibration (mm/s)", ylabel="x₂: extra heat (°C)")
        axes.set(xticks=range(0, 11, 2), yticks=range(0, 10, 2))
        self._canvas, self._numbers = canvas, list[Any]()
        self.show_motors(table.index, *arrays(table))

    def show_motors(self, numbers: Iterable[int], X: Floats, conditions: Labels) -> None:
        self.show_points(X, (signs(conditions) > 0).astype(np.intp))
        while len(self._numbers) < len(X):
            label = self.axes.text(0, 0, "", size=9, ha="center", va="center", clip_on=True)
            self._numbers.append(self._canvas.moving(label))
        for label in self._numbers:
            label.set_text("")
        for label, name, row, y in zip(self._numbers, numbers, X, signs(conditions), strict=False):
            label.set(
                text=str(name), position=np.clip(row + np.array([0.65 * y, 0]), 0.3, (9.7, 8.7))
            )

    def show_placed(self, line: Line) -> None:
        """A line with its own margin."""
        half = max(line.margin / 2, 1e-6)  # so that z is -1 and +1 at the edges
        self.show_line(line.weights / half, line.bias / half)

    def mark_new_motor(self) -> None:
        self.axes.plot(*NEW_MOTOR, marker="*", ms=13, color=INK, mec="white", mew=0.5, zorder=5)

    def write(self, place: Floats, words: str, **look: Any) -> None:
        self.axes.text(place[0], place[1], words, **look)

    def point_at(self, words: str, target: Any, place: Any, colour: str = INK) -> None:
        arrow = {"arrowstyle": "->", "color": colour, "shrinkB": 9}
        look: Any = {"color": colour, "ha": "center", "va": "center", "bbox": _CARD}
        self.axes.annotate(words, target, place, arrowprops=arrow, **look)


def _panels(tables: Sequence[pd.DataFrame]) -> tuple[Canvas, list[MotorPlot]]:
    width, height = {1: (540, 480), 2: (860, 450), 3: (1020, 370)}[len(tables)]
    canvas = Canvas(len(tables), width, height)
    return canvas, [MotorPlot(canvas, *pair) for pair in zip(canvas.axes, tables, strict=True)]


def _titled(plot: MotorPlot, title: str) -> str:
    plot.axes.set_title(title, size=11, pad=20)
    return f"{title}."


def _rivals() -> dict[str, Line]:
    X, conditions = arrays(motors())
    return {name: line_through(ends, X, signs(conditions)) for name, ends in RIVALS.items()}


def _hyperplane(model: SVM) -> tuple[Floats, float]:
    return model.coef_[0], float(model.intercept_[0])


def draw_rival_lines() -> Picture:
    """Three lines that are right about every motor, and a new motor on which they disagree."""
    canvas, (plot,) = _panels([motors()])
    verdicts = []
    for (name, line), dashes in zip(_rivals().items(), ("-", "--", "-."), strict=True):
        ends = plot.straight(line.weights, line.bias)
        plot.axes.plot(*ends.T, color=INK, ls=dashes, lw=1.5)
        left = ends[ends[:, 0].argmin()]
        plot.axes.text(left[0] + 0.45, min(left[1] + 0.05, 8.45), name, weight="bold", size=12)
        verdicts.append(
            f"{name} calls it {CONDITIONS[int(line.weights @ NEW_MOTOR + line.bias > 0)]}"
        )
    plot.mark_new_motor()
    plot.point_at("new motor", NEW_MOTOR, (8.8, 2.2))
    return canvas.drawing(
        "Four healthy and four worn motors, and three lines that separate them. A new motor is at "
        f"{NEW_MOTOR}: {', '.join(verdicts)}."
    )


def draw_rival_margins() -> Picture:
    """The same three lines, each widened until it touches a motor."""
    canvas, plots = _panels([motors()] * 3)
    titles = []
    for plot, (name, line) in zip(plots, _rivals().items(), strict=True):
        plot.show_placed(line)
        plot.mark_new_motor()
        titles.append(_titled(plot, f"Line {name}: margin {number(line.margin, 2)}"))
    return canvas.drawing(f"Each line in the middle of an empty strip. {' '.join(titles)}")


def draw_deletions() -> Picture:
    """The widest margin without the rows that do not touch it, and without one that does."""
    table = motors()
    support = table.index[straight(*arrays(table)).support_]
    tables = {
        "Only the support vectors": table.loc[support],
        f"All but motor {support[0]}": table.drop(support[0]),
    }
    canvas, plots = _panels([*tables.values()])
    titles = []
    for plot, (name, rows) in zip(plots, tables.items(), strict=True):
        plot.show_model(model := straight(*arrays(rows)))
        titles.append(_titled(plot, f"{name}: margin {number(model.margin_, 2)}"))
    return canvas.drawing(f"The SVM is trained again on fewer motors. {' '.join(titles)}")


def draw_geometry() -> Picture:
    """The diagram for an exam: w, the three lines, the width and the support vectors."""
    canvas, (plot,) = _panels([motors().rename(lambda _: "")])
    plot.show_model(model := straight(*arrays(motors())))
    axes, (w, b) = plot.axes, _hyperplane(model)

    def at(z: float, x1: float) -> Floats:
        return np.array([x1, (z - b - w[0] * x1) / w[1]])

    def arrow(start: Any, end: Any, style: str, colour: str) -> None:
        look = {"arrowstyle": style, "color": colour, "lw": 2, "shrinkA": 0, "shrinkB": 0}
        axes.annotate("", end, start, arrowprops=look)

    for z, x1, words in ((-1, 0.3, "z = −1"), (0, 0.3, "boundary: z = 0"), (1, 2.2, "z = +1")):
        plot.write(at(z + 0.06, x1), words, va="bottom", **_slant(w))
    across = model.margin_ * w / np.linalg.norm(w)
    low, *high = model.support_vectors_
    start = at(-1, 3)
    arrow(start, start + across, "<|-|>", GREEN)
    plot.write(at(0.5, 6), "width\n2 / ‖w‖", ha="center", va="center", color=INK)
    plot.write(start - (0.05, 0.45), "x₋", ha="right", weight="bold", size=12)
    plot.write(start + across + 0.1, "x₊", weight="bold", size=12)
    arrow(at(0, 7.6), at(0, 7.6) + 0.35 * across, "-|>", ACCENT)
    plot.write(at(0.3, 9.05), "direction\nof w", color=ACCENT, ha="center", size=9)
    plot.point_at("support vector", low, (3.9, 0.3), GREY)
    for vector in high:
        plot.point_at("support vectors", vector, (7.9, 8.4), GREY)
    return canvas.drawing(
        "The boundary z = 0 lies between the dashed edges z = -1 and z = +1. The vector w is at "
        f"right angles to them. The width is 2 over the length of w: {trimmed(model.margin_)}."
    )


def draw_guesses(*guesses: list[int]) -> Picture:
    """The margin that each guess of the support vectors gives, and the motors that break it."""
    table = motors()
    if not 1 <= len(guesses) <= 3 or not all(set(guess) <= set(table.index) for guess in guesses):
        raise CourseError(f"The guesses are {guesses}; give one to three lists of motors, 1 to 8.")
    canvas, plots = _panels([table] * len(guesses))
    (X, conditions), titles = arrays(table), []
    for plot, guess in zip(plots, guesses, strict=True):
        plot.show_model(model := straight(*arrays(table.loc[guess])))
        inside = X[hinge_loss(signs(conditions), model.decision_function(X)) > 1e-6]
        for row in inside:
            plot.point_at("inside the\nmargin", row, row + np.array([-2.4, -1.6]), ACCENT)
        verdict = "right" if not len(inside) and len(model.support_) == len(guess) else "wrong"
        titles.append(_titled(plot, f"Guess {', '.join(map(str, guess))}: {verdict}"))
    return canvas.drawing(f"The margins of the guessed support vectors. {' '.join(titles)}")


def draw_outlier(C: float) -> Picture:
    """One healthy motor close to the worn ones, under a hard margin and under a soft one."""
    outlier = pd.DataFrame({"x1": 6, "x2": 5, "class": CONDITIONS[0]}, index=[9])
    table = pd.concat([motors(), outlier])
    canvas, plots = _panels([table] * 2)
    titles = []
    for plot, name, price in zip(plots, ("Hard", "Soft"), (HARD, C), strict=True):
        plot.show_model(model := straight(*arrays(table), price))
        plot.mark_new_motor()
        plot.point_at("outlier", (6, 5), (6, 8.3), ACCENT)
        titles.append(_titled(plot, f"{name} margin: width {number(model.margin_, 2)}"))
    return canvas.drawing(f"A ninth motor, at (6, 5), is healthy. {' '.join(titles)}")


def draw_slack(*rows: tuple[float, float]) -> Picture:
    """Worn motors at these places, each joined to its own edge of the eight motors' margin."""
    X, y = np.array(rows, dtype=float), np.ones(len(rows))
    canvas = Canvas(width=440, height=390)
    plot = MotorPlot(canvas, canvas.axes[0], motors().iloc[:0])
    plot.show_points(X, y.astype(np.intp))
    w, b = _hyperplane(straight(*arrays(motors())))
    plot.show_line(w, b)
    labels = [f"ξ = {trimmed(slack)}" for slack in hinge_loss(y, X @ w + b)]
    for stick, label in zip(slack_sticks(X, y, w, b), labels, strict=True):
        plot.axes.plot(*stick.T, color=ACCENT, lw=2)
        plot.write(stick[0] + np.array([w[1], -w[0]]), label, va="center", **_slant(w))
    return canvas.drawing(f"Worn motors at {', '.join(map(str, rows))} have {', '.join(labels)}.")


def _slant(w: Floats) -> dict[str, Any]:
    """Options for text that runs along the boundary, and so crosses none of the three lines."""
    return {"rotation": np.degrees(np.arctan2(-w[0], w[1])), "rotation_mode": "anchor"}
