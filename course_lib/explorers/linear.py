"""Sliders for the sigmoid and logistic regression. The students are made up."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from course_lib import datasets
from course_lib.evaluation import train_test_split
from course_lib.explorers.base import Explorer, Frame
from course_lib.explorers.controls import choice, ladder, slider
from course_lib.figures.canvas import Canvas
from course_lib.figures.linear import ProbabilityMap, plot_outcomes
from course_lib.figures.palette import ACCENT, BLUE, INK, ORANGE
from course_lib.figures.students import (
    HOURS,
    PASSED,
    RESULTS,
    best_fit,
    descend,
    plot_landscape,
    plot_students,
)
from course_lib.linear import (
    LogisticRegression,
    log_loss,
    logit,
    odds,
    row_losses,
    sigmoid,
)
from course_lib.worked.digits import significant
from course_lib.worked.text import number, percent, plural, trimmed

_ALL_HOURS = np.linspace(0, 6, 121)


def _students(canvas: Canvas, axes: Axes) -> Line2D:
    """The five students, and a curve to move over them."""
    plot_students(axes)
    return _line(canvas, axes, color=INK, lw=2.5)


def _line(canvas: Canvas, axes: Axes, style: str = "-", **look: object) -> Line2D:
    return canvas.moving(axes.plot([], [], style, **look)[0])  # type: ignore[arg-type]


class SigmoidExplorer(Explorer):
    """The weight sets how steep the curve is, and the bias shifts it."""

    def __init__(self) -> None:
        self.canvas = Canvas(width=560, height=340)
        (axes,) = self.canvas.axes
        self.curve = _students(self.canvas, axes)
        self.middle = _line(self.canvas, axes, "D", color=ACCENT, ms=8, zorder=4)
        super().__init__(
            w=slider("weight w", -2.0, 4.0, 1.0, 0.1), b=slider("bias b", -12.0, 6.0, -3.0, 0.1)
        )

    def frame(self, w: float, b: float) -> Frame:
        w, b = round(w, 6), round(b, 6)
        self.curve.set_data(_ALL_HOURS, sigmoid(w * _ALL_HOURS + b))
        self.middle.set_data([-b / w if w else np.nan], [0.5])
        if w:
            shape = (
                f"The curve **{'rises' if w > 0 else 'falls'}**, and crosses 0.5 at "
                f"x = −b/w = **{number(-b / w, 2)}** hours."
            )
        else:
            shape = "The curve is **flat**: the hours make no difference."
        caption = (
            f"{shape} For 4 hours, z = {number(4 * w + b, 1)} and p = {number(sigmoid(4 * w + b))}."
        )
        return Frame([self.canvas.picture("A sigmoid curve over five students.")], caption)


class OddsExplorer(Explorer):
    """One belief on three scales: score, odds and probability."""

    def __init__(self) -> None:
        self.canvas = Canvas(2, height=330)
        z, whole = np.linspace(-4, 4, 161), np.arange(-4, 5)
        self.dots = []
        curves = {"odds": odds(sigmoid(z)), "probability p": sigmoid(z)}
        for axes, (name, curve) in zip(self.canvas.axes, curves.items(), strict=True):
            axes.plot(z, curve, "o-", color=INK, lw=2, ms=4, markevery=20)  # a dot at each whole z
            axes.set(xlabel="score z", ylabel=name, xticks=whole)
            self.dots.append(_line(self.canvas, axes, "-D", color=ACCENT, ms=8, markevery=[0]))
        super().__init__(z=slider("score z", -4.0, 3.0, 2.0, 0.1))

    def frame(self, z: float) -> Frame:
        p, next_p = sigmoid(z), sigmoid(z + 1)
        for dot, (now, then) in zip(self.dots, [(odds(p), odds(next_p)), (p, next_p)], strict=True):
            dot.set_data([z, z + 1, z + 1], [now, now, then])
        caption = (
            f"z = {number(z, 1)} means odds of **{number(odds(p))}** and p = **{number(p)}**. "
            f"Add 1 to z (the red step): the odds are multiplied by "
            f"**{number(odds(next_p) / odds(p))}**, and p rises by **{number(next_p - p)}**."
        )
        return Frame([self.canvas.picture("The odds and the probability against z.")], caption)


class PassThresholdExplorer(Explorer):
    """Moving the threshold trades one kind of mistake for the other, on twenty students."""

    def __init__(self) -> None:
        self.hours = np.linspace(0.25, 5.75, 20)
        self.passed = np.array([0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1])
        self.model = LogisticRegression(C=math.inf).fit(self.hours, self.passed)
        self.p = self.model.predict_proba(self.hours)[:, 1]
        self.canvas = Canvas(width=560, height=320)
        (axes,) = self.canvas.axes
        axes.plot(_ALL_HOURS, self.model.predict_proba(_ALL_HOURS)[:, 1], color=INK, lw=2.5)
        plot_outcomes(axes, self.hours, self.passed, RESULTS)
        axes.set(xlim=(0, 6), xlabel="hours of study")
        self.zone = self.canvas.moving(axes.axvspan(3, 6, color=ORANGE, alpha=0.15, lw=0))
        self.level = _line(self.canvas, axes, "--", color=ACCENT)
        self.rings = _line(self.canvas, axes, "o", ms=14, mfc="none", mec=ACCENT, mew=1.8)
        super().__init__(threshold=slider("threshold", 0.05, 0.95, 0.5, 0.05))

    def frame(self, threshold: float) -> Frame:
        predicted = self.p > threshold
        wrong = predicted != self.passed
        boundary = (logit(threshold) - self.model.intercept_[0]) / self.model.coef_[0, 0]
        self.zone.set_bounds(boundary, 0, max(6 - boundary, 0), 1)
        self.level.set_data([0, 6], [threshold, threshold])
        self.rings.set_data(self.hours[wrong], self.passed[wrong])
        caption = (
            f"Predict pass above **{number(boundary, 1)}** hours (shaded). Mistakes (ringed): "
            f"**{(wrong & predicted).sum()}** predicted to pass but failed, and "
            f"**{(wrong & ~predicted).sum()}** predicted to fail but passed."
        )
        return Frame([self.canvas.picture("Twenty students, a curve and a threshold.")], caption)


class LogLossExplorer(Explorer):
    """Fit the curve by hand, and see what each student costs."""

    TALLEST = 4

    def __init__(self) -> None:
        self.canvas = Canvas(2, height=340)
        left, right = self.canvas.axes
        self.curve = _students(self.canvas, left)
        self.errors = _line(self.canvas, left, color=ACCENT, lw=1.5, zorder=1)
        bars = right.bar(HOURS, 0, 0.6, color=[(BLUE, ORANGE)[y] for y in PASSED])
        self.bars = [self.canvas.moving(bar) for bar in bars]
        self.mean = _line(self.canvas, right, "--", color=INK)
        right.set(xlim=(0, 6), ylim=(0, self.TALLEST), xlabel="hours of study", ylabel="loss")
        super().__init__(
            w=slider("weight w", -1.0, 3.0, 1.0, 0.1), b=slider("bias b", -8.0, 2.0, -3.0, 0.1)
        )

    def frame(self, w: float, b: float) -> Frame:
        z = w * HOURS + b
        losses, mean = row_losses(PASSED, z), log_loss(PASSED, z=z)
        self.curve.set_data(_ALL_HOURS, sigmoid(w * _ALL_HOURS + b))
        ends = np.column_stack([PASSED, sigmoid(z), np.full(len(z), np.nan)])
        self.errors.set_data(np.repeat(HOURS, 3), ends.ravel())
        for bar, loss in zip(self.bars, losses, strict=True):
            bar.set_height(loss)
        self.mean.set_data([0, 6], [mean, mean])
        terms = " + ".join(map(number, losses))
        caption = f"Log loss (dashed) = ({terms}) / 5 = **{number(mean)}**."
        if losses.max() > self.TALLEST:
            caption += f" The bars are cut off at {self.TALLEST}."
        return Frame([self.canvas.picture("The curve, and each student's loss.")], caption)


class DescentExplorer(Explorer):
    """Gradient descent on the five students, step by step."""

    RATES = (0.1, 0.5, 1, 2, 5)
    STEPS = (*range(11), 15, 20, 30, 40, 50, 75, 100, 150, 200)

    def __init__(self) -> None:
        self.paths = {rate: descend(rate, self.STEPS[-1]) for rate in self.RATES}
        self.lowest = best_fit().path_.losses[-1]
        self.canvas = Canvas(2, width=960, height=390)
        land, fit = self.canvas.axes
        plot_landscape(land)
        land.set_title("log loss: darker is higher", size=10)
        self.curve = _students(self.canvas, fit)
        self.trail = _line(self.canvas, land, ".-", color=ACCENT, lw=1, ms=4)
        self.here = _line(self.canvas, land, "D", color=ACCENT, mec="white", ms=8, zorder=4)
        super().__init__(
            step=ladder("step", self.STEPS, 50), rate=ladder("learning rate η", self.RATES, 0.5)
        )

    def frame(self, step: int, rate: float) -> Frame:
        path = self.paths[rate]
        trail, losses = path.weights[: step + 1, 0], path.losses[: step + 1]
        w, b = trail[-1]
        self.trail.set_data(*trail.T)
        self.here.set_data([w], [b])
        self.curve.set_data(_ALL_HOURS, sigmoid(w * _ALL_HOURS + b))
        caption = (
            f"After {plural(step, 'step')}: w = {number(w)}, b = {number(b)}, log loss "
            f"**{number(losses[-1])}**. The lowest possible, at the star, is {number(self.lowest)}."
        )
        if rises := int((np.diff(losses) > 1e-9).sum()):
            caption += f" The loss **went up** in {plural(rises, 'step')}."
        return Frame([self.canvas.picture("The path so far, and the curve at its end.")], caption)


class PenguinBoundaryExplorer(Explorer):
    """The boundary on the length and depth of the bill, as the penalty weakens."""

    def __init__(self) -> None:
        penguins = datasets.penguins().dropna(subset="bill length (mm)")
        self.problems = {}
        for count, rows in ((2, penguins[penguins["species"] != "Gentoo"]), (3, penguins)):
            X, X_valid, y, y_valid = train_test_split(rows.iloc[:, :2], rows["species"])
            canvas = Canvas(width=560, height=370)
            panel = ProbabilityMap(canvas, canvas.axes[0], X, y, "lower right")
            self.problems[count] = canvas, panel, (X.to_numpy(), y), (X_valid.to_numpy(), y_valid)
        steps = [size * 10.0**power for power in range(-4, 2) for size in (1, 3)]
        super().__init__(
            C=ladder("C", {trimmed(C, 4): round(C, 4) for C in [*steps, 100]}, 1),
            species=choice("species", {"two": 2, "three": 3}),
        )

    def frame(self, C: float, species: int) -> Frame:
        canvas, panel, train, valid = self.problems[species]
        model = LogisticRegression(C).fit(*train)
        panel.show(model)
        caption = (
            f"Accuracy: {percent(model.score(*train))} of the training rows (shown), "
            f"**{percent(model.score(*valid))}** of the validation rows. Paler means less sure."
        )
        if species == 2:
            length, depth = (significant(w, 2) for w in model.coef_[0])
            caption += f" Weights towards Chinstrap: length **{length}**, depth **{depth}**."
        return Frame([canvas.picture("Penguins over the regions of each species.")], caption)
